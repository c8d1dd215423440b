# The parts "memory" and "plot": work that must see all its rows before it writes one.
# shellcheck disable=SC2034,SC2154 # variables shared with measure.bash

# rows_within MB NAME COMMAND...: it writes at least a million lines, in so much memory.
rows_within() {
    ANSWER=is_million measure "${@:2}"
    same "$2" "${answers[$2]}" "$(echo yes | cksum)"
    lighter "$2" "$1"
}

is_million() {
    awk -v least="$(sized 1000000)" 'END { print (NR >= least ? "yes" : NR) }'
}

part_memory() {
    local BENCH_RUNS=${BENCH_RUNS:-3} BASELINE=''
    kernel_file
    prof-export kernels kernels.csv -o records.csv
    heading "the kernels' records, sorted by name" records.csv
    measure "prof-export --sort" prof-export kernels records.csv --sort name --no-header
    measure "sort" bash -c 'sed 1d records.csv | sort -s -t, -k7,7'
    same sort "${answers[sort]}" "${answers[prof-export --sort]}"
    lighter "prof-export --sort" 64

    heading "a million rows"
    rows_within 100 "prof-plot trace" prof-plot trace records.csv
    profile tasks steps="$(sized 1000)" kernels=960 collectives=40 form=db
    rows_within 120 "kernels from a database" prof-export kernels tasks
    profile called steps="$(sized 200)" kernels=960 collectives=40 \
        files=trace_view,ascend_pytorch_profiler
    rows_within 100 "calls from a database" prof-export calls called/"$OUTPUT"/*.db
    rows_within 100 "calls from a trace" prof-export calls "called/$OUTPUT/trace_view.json"
}

# Each event starts within all those before it, and ends after them, so it needs a lane of its own.
# A sort takes 12 times as long for ten times as many; a quarter more is allowed for noise and caches.
part_plot() {
    local BENCH_RUNS=${BENCH_RUNS:-5} BASELINE='' few many events
    few=$(sized 200000) many=$((10 * few))
    heading "$few overlapping events as a trace, and $many"
    for events in "$few" "$many"; do
        seq "$events" | awk -v OFS=, -v n="$events" \
            'BEGIN { print "name,start_us,duration_us" } { print "k" $1 % 9, $1, n }' >"$events.csv"
        measure "$events events" prof-plot trace "$events.csv"
        same "$events events" "$(prof-plot trace "$events.csv" | grep -c '"ph":"X"')" "$events"
    done
    within "$many events" "$few events" 15
}
