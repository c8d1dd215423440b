# timeline.sh - the part of prof-report that has the pipeline of the timeline.
# shellcheck shell=sh disable=SC2154 # the options and $work are prof-report's

make_timeline() {
    has run kernels comm calls || return 0
    try_in_steps spans prof-plot spans "$run" -n "$max_rows" || return 0
    if has_records spans; then embed spans timeline; fi
}
