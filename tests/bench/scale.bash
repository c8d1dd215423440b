# The part "scale": every tool on an input and on one ten times as large.
# shellcheck disable=SC2034,SC2154 # variables shared with measure.bash

# grows COMMAND...: with each @ as 1, then as 10.
grows() {
    local small=${*//@/1} large=${*//@/10}
    measure "$small" "${@//@/1}" >/dev/null
    measure "$large" "${@//@/10}" >/dev/null
    printf '  %7.3f %7.3f %6s %7.1f %7.1f %6s  %s\n' \
        "${seconds[$small]}" "${seconds[$large]}" "$(ratio "${seconds[$large]}" "${seconds[$small]}")" \
        "${megabytes[$small]}" "${megabytes[$large]}" \
        "$(ratio "${megabytes[$large]}" "${megabytes[$small]}")" "${*//@/}"
}

scale_heading() {
    heading "$1"
    printf '  %7s %7s %6s %7s %7s %6s\n' '1x s' '10x s' ratio '1x MB' '10x MB' ratio
}

scale_rows() {
    local n
    for n in 1 10; do
        profile "rows$n" steps=$((n * $(sized 1000))) kernels=960 collectives=40 files=kernel_details
        ln -f "rows$n/$OUTPUT/kernel_details.csv" "rows$n.csv"
    done
    scale_heading "$(sized 1000000) kernel rows, and ten times that"
    grows prof-export kernels rows@
    grows prof-kernels rows@.csv
    grows prof-kernels rows@.csv -c +p99_us
    grows prof-steps rows@.csv
    grows prof-steps gaps rows@.csv
    grows prof-predict -q rows@.csv
    grows prof-kernels rows@.csv -w '.duration_us > 1000'
    grows prof-export kernels rows@.csv --sort -duration_us
    grows prof-replay -q rows@.csv --scale compute:0.5
    grows prof-advise -q rows@.csv
    grows prof-diff rows@ rows@
    grows prof-table rows@.csv -c 'Name,Duration(us)'
    grows prof-plot line rows@.csv -x 'Start Time(us)' -y 'Duration(us)' --series Type
}

scale_host() {
    local n source
    for n in 1 10; do
        profile "host$n" steps=$((n * $(sized 100))) kernels=960 collectives=40 \
            files=kernel_details,trace_view,memory_record,operator_memory
        profile "traced$n" steps=$((n * $(sized 100))) kernels=960 collectives=40 form=gpu
        profile "db$n" steps=$((n * $(sized 100))) kernels=960 collectives=40 form=db
    done
    scale_heading "the traces, tensors and database of $(sized 100000) tasks, and ten times that"
    grows prof-api host@
    grows prof-memory host@
    grows prof-memory curve host@ --points 1000
    grows prof-memory holders host@
    grows prof-export kernels db@
    grows prof-export calls db@
    grows prof-kernels traced@
    for source in host db traced; do
        grows prof-kernels "$source@" --by op,source
    done
    grows prof-replay -q db@ --scale compute:0.5
    grows prof-advise -q db@
    grows prof-replay -q traced@ --scale compute:0.5
}

scale_ranks() (
    local few=$((2 * $(sized 51))) many=$((2 * $(sized 512)))
    profile ranks1 ranks="$few" kernels=120 collectives=20
    profile ranks10 ranks="$many" kernels=120 collectives=20
    profile gpus1 ranks="$few" kernels=120 collectives=20 form=gpu
    profile gpus10 ranks="$many" kernels=120 collectives=20 form=gpu
    scale_heading "$few ranks and $many, with 256 open files"
    ulimit -n 256
    grows prof-export kernels ranks@
    grows prof-kernels ranks@
    grows prof-steps ranks@
    grows prof-comm stragglers ranks@
    grows prof-comm links ranks@
    grows prof-predict -q ranks@
    grows prof-memory ranks@
    grows prof-kernels ranks@ --by op,source
    grows prof-replay -q ranks@ --scale compute:0.5
    grows prof-advise -q ranks@
    grows prof-comm stragglers gpus@
    grows prof-report -q ranks@
)

part_scale() {
    local BENCH_RUNS=${BENCH_RUNS:-3} BASELINE=''
    scale_rows
    scale_host
    scale_ranks
}
