# timeline.sh - the part of prof-report that has the pipelines of the timeline.
# shellcheck shell=sh

make_timeline() { :; }
