# The part "traces": 500 MB of Ascend's and of a GPU's, plain and gzipped.
# shellcheck disable=SC2154 # the figures are kept by measure.bash

# read_trace WHOSE FILE: release 1.0.0 reads only calls from a trace, so the baseline's time for
# those is the peer of both kinds.
read_trace() {
    local kind
    heading "the records of $1 trace" "$2"
    commands[the baseline]=
    SPEEDUP=2.5 measure "calls of $1 trace" prof-export calls "$2"
    BASELINE='' measure "kernels of $1 trace" prof-export kernels "$2"
    [ -z "${commands[the baseline]}" ] || faster "kernels of $1 trace" "the baseline" 2.5
    for kind in calls kernels; do
        echo "  $kind at $(ratio "$(wc -c <"$2") / 1e6" "${seconds[$kind of $1 trace]}") MB/s"
    done

    if [ "$2" -nt "$2.gz" ]; then gzip -kf "$2"; fi
    measure "gzip -dc of $1 trace" gzip -dc "$2.gz"
    for kind in calls kernels; do
        BASELINE='' measure "$kind of $1 gzipped" prof-export "$kind" "$2.gz"
        same "$kind of $1 gzipped" "${answers[$kind of $1 gzipped]}" "${answers[$kind of $1 trace]}"
        within "$kind of $1 gzipped" "gzip -dc of $1 trace" 1.5
    done
}

part_traces() {
    local BENCH_RUNS=${BENCH_RUNS:-5}
    if [ -n "${TRACE:-}" ]; then
        install -m 644 "$TRACE" given.json
        read_trace the given.json
        return
    fi
    profile ascend steps="$(sized 150)" kernels=960 collectives=40 files=trace_view
    ln -f "ascend/$OUTPUT/trace_view.json" ascend.json
    read_trace "Ascend's" ascend.json
    profile gpu steps="$(sized 310)" kernels=960 collectives=40 form=gpu
    ln -f gpu/rank0.pt.trace.json gpu.json
    read_trace "a GPU's" gpu.json
}
