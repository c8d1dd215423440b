# timeline.sh - the part of prof-report that has the pipeline of the timeline.
# shellcheck shell=sh disable=SC2154 # the options and $work are prof-report's

# Traces are often cut off. The kernels beside one are still read, and are worth drawing.
make_timeline() {
    has run kernels comm calls || return 0
    optional ask_in_steps spans prof-plot spans "$run" -n "$max_rows" || : >"$work/timeline-partial"
    [ "$(head -n 2 "$work/spans.csv" | wc -l)" -lt 2 ] || embed spans timeline
}
