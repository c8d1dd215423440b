# changes.sh - the part of prof-report that compares the run with its baseline.
# shellcheck shell=sh disable=SC2034,SC2154 # the options, $work and $topic are prof-report's

# compare NAME ARGUMENT...: the records baseline-NAME against run-NAME, as changed-NAME.
# prof-diff names its inputs in warnings, so they get names that mean something to the reader.
compare() {
    name=$1 && shift
    set -- "$@" ${strict:+"$strict"}
    read_pipeline "baseline-$name" && before=$pipeline
    read_pipeline "run-$name"
    words_after "prof-diff <($before) <($pipeline) " "$@" >"$work/changed-$name.sh"
    cp "$work/baseline-$name.csv" "$work/the baseline"
    cp "$work/run-$name.csv" "$work/this run"
    (cd "$work" && attempt prof-diff 'the baseline' 'this run' "$@") >"$work/changed-$name.csv"
}

compare_wholes() {
    has baseline steps kernels && has run steps kernels || return 0
    try_in_steps overall prof-diff --overall "$baseline" "$run" || return 0
    labels='comm_exposed: "exposed communication", free: "idle", memory_peak: "memory peak"'
    if marks_steps baseline; then baseline_marked=yes; else baseline_marked=''; fi
    if [ -z "$marked" ] || [ -z "$baseline_marked" ]; then
        : >"$work/compares-captures"
        labels="$labels, step: \"duration\""
    fi
    pipe overall overall prof-table --csv --jq ".figure |= ({$labels}[.] // .)"
    # A step against a whole capture makes no headline.
    if [ "$marked" = "$baseline_marked" ]; then
        tile overall change --jq 'select(.delta and (.figure | IN("step", "duration")))
            | . + {grew: (.delta > 0)}'
    fi
    table overall 100
}

# divide_calls SIDE: statistics have no steps, so they are divided by the number of those.
divide_calls() {
    profile_of "$1"
    ask counted prof-export ranks "$profile" -c step_count -w '.has | test("api")' --no-header
    [ -s "$work/counted.csv" ] && ! grep -qv '^[1-9]' "$work/counted.csv" || return 1
    ask totals prof-api "$profile"
    pipe totals "$1-calls" prof-table --csv --jq \
        "{level, name, total_us: (.total_us / ($(paste -sd+ "$work/counted.csv")))}"
}

# Sets $by_step to the option that prof-diff then needs.
ask_both_calls() {
    by_step=
    if [ -n "$per_step" ] && [ -z "$steps" ] &&
        grep -h api "$work/run-has.csv" "$work/baseline-has.csv" | grep -qv calls; then
        divide_calls baseline && divide_calls run
    else
        by_step=$per_step
        set -- ${per_step:+--by rank,step,level,name}
        ask_in_steps baseline-calls prof-api "$baseline" "$@"
        ask_in_steps run-calls prof-api "$run" "$@"
    fi
}

# A call that only one run's profiler could record is no change in the job. So a call that one run
# lacks counts only if they were profiled alike, and both have calls of its level.
compare_calls() {
    ask_both_calls || return 0
    compare calls --by level --value total_us -c level,status --ndjson ${by_step:+"$by_step"}
    shared=$(sed -n 's/,"status":"both"//p' "$work/changed-calls.csv" | paste -sd, -)
    if [ -e "$work/levels-differ" ]; then shared=''; fi
    if [ -z "$shared" ] || grep -qv '"status":"both"' "$work/changed-calls.csv"; then
        : >"$work/calls-left-out"
    fi
    compare calls --by level,name --value total_us ${by_step:+"$by_step"}
    set -- -c level,name,status,base_total_us,other_total_us,delta_total_us,delta_pct
    [ ! -e "$work/calls-left-out" ] ||
        set -- "$@" -w ".status == \"both\"${shared:+ or ({level\} | IN($shared))}"
    pipe changed-calls changed-calls prof-table --csv "$@"
    table changed-calls 8 --bar delta_total_us
}

# Two lone tables have no settings, and pass for alike.
are_profiled_alike() {
    for side in run baseline; do
        profile_of "$side"
        probe "$side-levels" prof-export settings "$profile" --if-any -q --no-header \
            -c setting,value -w '.setting == "framework" or .setting == "level"' || return
    done
    [ "$(sort -u "$work/run-levels.csv")" = "$(sort -u "$work/baseline-levels.csv")" ]
}

make_changes() {
    # The cache would read the baseline's launches too, for nothing.
    unset PROF_CACHE
    are_profiled_alike || : >"$work/levels-differ"
    compare_wholes
    if has_kernels baseline && has_kernels run; then
        ask_in_steps changed-kernels prof-diff "$baseline" "$run" --sum ${per_step:+"$per_step"}
        table changed-kernels 12 --bar delta_total_us
    fi
    has_calls baseline || text lacks-calls 'The baseline'
    has_calls run || text lacks-calls 'This run'
    [ -e "$work/lacks-calls" ] || compare_calls
    if has baseline memory && has run memory; then
        ask baseline-peaks prof-memory peak "$baseline"
        ask run-peaks prof-memory peak "$run"
        compare peaks --value allocated_bytes,reserved_bytes
        # A GPU's allocator and an NPU's have different names.
        if grep -q ,both, "$work/changed-peaks.csv"; then
            table changed-peaks 8
        else
            : >"$work/peaks-unpaired"
        fi
    fi
}
