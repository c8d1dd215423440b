# timeline.sh - the part of prof-report that has the pipeline of the timeline.
# shellcheck shell=sh disable=SC2154 # the options and $work are prof-report's

make_timeline() {
    has run kernels comm calls || return 0
    try_in_steps spans prof-plot spans "$run" -n "$max_rows" || return 0
    [ "$(head -n 2 "$work/spans.csv" | wc -l)" -lt 2 ] || embed spans timeline
}
