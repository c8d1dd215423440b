#!/usr/bin/env bash
# run.sh [PART]... - times the tools beside their peers; prof-speed(7) gives the method.
# A wrong answer fails the run. A missed goal is only reported: it depends on the machine.
set -euo pipefail
export LC_ALL=C PYTHONDONTWRITEBYTECODE=1

PARTS=(kernels export pipe directory where table database traces launches comm replay advise predict
    plot memory startup report)
HERE=$(cd "$(dirname "$0")" && pwd)
BUILD=${PROF_BUILD:-$HERE/../../build}
PATH=$BUILD/bin:$BUILD/tests/bin:$PATH
PYTHON=${PYTHON:-python3}
OUTPUT=rank0_ascend_pt/ASCEND_PROFILER_OUTPUT

# shellcheck source=tests/bench/measure.bash
. "$HERE/measure.bash"
# shellcheck source=tests/bench/traces.bash
. "$HERE/traces.bash"
# shellcheck source=tests/bench/memory.bash
. "$HERE/memory.bash"
# shellcheck source=tests/bench/launches.bash
. "$HERE/launches.bash"
# shellcheck source=tests/bench/replay.bash
. "$HERE/replay.bash"
# shellcheck source=tests/bench/scale.bash
. "$HERE/scale.bash"

# A million rows, in a file that belongs to no rank.
kernel_file() {
    profile kernels steps="$(sized 1000)" kernels=960 collectives=40 files=kernel_details
    ln -f "kernels/$OUTPUT/kernel_details.csv" kernels.csv
}

# Type, core, count, total, minimum and maximum.
summary() {
    awk -F, 'NR > 1 { printf "%s %s %d %.3f %.3f %.3f\n", $1, $2, $3, $4, $6, $7 }'
}

summary_peers() {
    local ANSWER=summary name
    for name in Polars DuckDB pandas; do
        peer "$name summary" "$1" "$PYTHON" "$HERE/peer_${name,,}.py" summary kernels.csv
    done
    # shellcheck disable=SC2016
    peer "Miller summary" "$1" mlr --csv cut -o -f 'Type,Accelerator Core,Duration(us)' \
        'then' label type,core,us 'then' filter '$core != "COMMUNICATION"' \
        'then' stats1 -a count,sum,mean,min,max,stddev -f us -g type,core \
        'then' fraction -p -f us_sum 'then' sort -nr us_sum kernels.csv
}

part_kernels() {
    kernel_file
    heading "kernels by type" kernels.csv
    ANSWER=summary measure prof-kernels prof-kernels kernels.csv
    summary_peers prof-kernels
    measure "libcsv counting cells" floor-cells kernels.csv
    same "libcsv" "$(floor-cells kernels.csv)" $((47 * $(wc -l <kernels.csv)))
    measure "wc -l" wc -l kernels.csv
    faster prof-kernels "$fastest" 6
    faster prof-kernels "libcsv counting cells" 4
    lighter prof-kernels 16
    echo "  $(ratio "${seconds[prof-kernels]}" "${seconds[wc -l]}") times the time of wc -l"
}

part_export() {
    local name
    kernel_file
    heading "every default column of the kernels" kernels.csv
    measure "prof-export kernels" prof-export kernels kernels.csv
    for name in Polars DuckDB; do
        peer "$name export" "prof-export kernels" \
            "$PYTHON" "$HERE/peer_${name,,}.py" export kernels.csv
    done
    faster "prof-export kernels" "$fastest" 2
}

part_pipe() {
    local ours="prof-export | prof-kernels"
    kernel_file
    heading "kernels by type, through a pipe" kernels.csv
    ANSWER=summary measure "$ours" bash -o pipefail -c 'prof-export kernels kernels.csv | prof-kernels'
    summary_peers "$ours"
    faster "$ours" "$fastest" 1.5
}

part_directory() {
    kernel_file
    heading "kernels by type, from a rank's directory" kernels
    ANSWER=summary measure "prof-kernels of a directory" prof-kernels kernels
    lighter "prof-kernels of a directory" 16
}

# selects EXPRESSION AWK-CONDITION [TIMES]: awk must select the same from the core and the duration.
selects() {
    local BASELINE='' name="-w '$1'"
    ANSWER=summary measure "$name" prof-kernels kernels.csv -w "$1"
    same "$name" "${answers[$name]}" "$(prof-export kernels kernels.csv -c core,duration_us,type |
        awk -F, "NR == 1 || $2" | prof-kernels | summary | cksum)"
    within "$name" prof-kernels "${3:-}"
}

# shellcheck disable=SC2016
part_where() {
    kernel_file
    heading "kernels by type, of those that an expression selects" kernels.csv
    BASELINE='' ANSWER=summary measure prof-kernels prof-kernels kernels.csv
    selects '.core == "AI_CORE"' '$1 == "AI_CORE"' 1.5
    selects '.duration_us > 1000' '$2 > 1000' 3
    selects '.duration_us / 2 > 500' '$2 > 1000'
}

part_table() {
    local BENCH_RUNS=${BENCH_RUNS:-5}
    kernel_file
    prof-export kernels kernels.csv -o records.csv
    heading "the kernels' records as a table" records.csv
    measure prof-table prof-table records.csv
    same "rows of the table" "$(prof-table records.csv | grep -c ' [mu]s ')" $(($(wc -l <records.csv) - 1))
    BASELINE='' measure "prof-export kernels" prof-export kernels kernels.csv
    within prof-table "prof-export kernels" 5
}

# The profile `database`: $DATABASE, or 600 MB that are generated.
DATABASE_FILE=database/$OUTPUT/ascend_pytorch_profiler_0.db
database() {
    if [ -n "${DATABASE:-}" ]; then
        rm -rf database database.recipe
        install -D -m 644 "$DATABASE" "$DATABASE_FILE"
    else
        profile database steps="$(sized 2000)" kernels=187 files=ascend_pytorch_profiler
    fi
}

part_database() {
    local file=$DATABASE_FILE
    database
    heading "export_summary of ${DATABASE:-a generated database}" "$file"
    floor-scan "$file" | awk '{ printf "%s %s %s", (NR > 1 ? "," : "  rows:"), $1, $2 } END { print "" }'
    rm -rf exported
    measure export_summary prof-export -q -m export_summary -d database --output-dir exported --overwrite
    measure "a bare scan" floor-scan "$file"

    same "exported kernels" \
        "$(prof-kernels "$(find exported -name kernel_details.csv)" --by none -c count,total_us --no-header)" \
        "$(sqlite3 -csv "$file" "SELECT count(*), printf('%.3f', sum(endNs - startNs) / 1e3)
            FROM TASK JOIN COMPUTE_TASK_INFO USING (globalTaskId)")"
    same "exported calls" \
        "$(awk -F, '{ calls += $2 } END { print calls }' "$(find exported -name api_statistic.csv)")" \
        "$(sqlite3 "$file" 'SELECT count(*) FROM CANN_API')"
    within export_summary "a bare scan" 1.0
    lighter export_summary 100
}

our_operations() {
    prof-table --csv --no-header -c step,kind,name,group_id,elapsed_us,bytes | operations
}

operations() {
    awk -F, '{ printf "%s %s %s %s %.3f %.0f\n", $1, $2, $3, $4, $5, $6 }'
}

part_comm() {
    local file=comm/$OUTPUT/communication.json
    profile comm steps="$(sized 100)" kernels=0 collectives=920 ranks=2 files=communication
    heading "the operations in communication.json" "$file"
    ANSWER=our_operations measure "prof-export comm" prof-export comm "$file"
    ANSWER=operations peer jq "prof-export comm" jq -r -f "$HERE/peer_jq.jq" "$file"
    faster "prof-export comm" "$fastest" 12
    lighter "prof-export comm" 16
}

# msprof-analyze's advisor takes 1.7 to 2 s for a rank of train-4rank; the goal is a tenth of that.
part_advise() {
    local BENCH_RUNS=${BENCH_RUNS:-5} run=${PROF_SAMPLES:+$PROF_SAMPLES/train-4rank/rank_0_ascend_pt}
    if [ -z "$run" ]; then
        run=advise
        profile advise steps=1 kernels="$(sized 2400)" collectives=20
    fi
    heading "the advice on ${run##*/}" "$run"
    measure prof-advise prof-advise -q "$run"
    goal "$(ratio "${seconds[prof-advise]}" 1) s" "${seconds[prof-advise]}" '<=' 0.2

    kernel_file
    heading "the advice on steps of a thousand kernels" kernels.csv
    measure "prof-advise of the kernels" prof-advise -q kernels.csv
    measure "prof-replay of the kernels" prof-replay -q kernels.csv
    echo "  $(ratio "${seconds[prof-advise of the kernels]}" "${seconds[prof-replay of the kernels]}") times the time of prof-replay"
}

part_predict() {
    kernel_file
    heading "the kernels on every chip" kernels.csv
    measure prof-predict prof-predict -q kernels.csv
    ANSWER=summary measure prof-kernels prof-kernels kernels.csv
    within prof-predict prof-kernels 2
    lighter prof-predict 16
}

part_startup() {
    profile ten steps=1 kernels=10 collectives=0 files=kernel_details
    ln -f "ten/$OUTPUT/kernel_details.csv" ten.csv
    heading "start-up on ten rows"
    measure "prof-kernels of ten rows" prof-kernels ten.csv
    measure cat cat ten.csv
    within "prof-kernels of ten rows" cat 3
}

part_report() {
    local run=${PROF_SAMPLES:+$PROF_SAMPLES/train-4rank} size
    if [ -z "$run" ]; then
        run=report
        profile report ranks=4 steps=1 kernels="$(sized 2400)" collectives=20
    fi
    heading "the report on ${run##*/}" "$run"
    measure prof-report prof-report -q "$run" --source 910B -o report.html
    size=$(ratio "$(wc -c <report.html)" 1e6)
    goal "a page of $size MB" "$size" '<' 5

    local BENCH_RUNS=${BENCH_RUNS:-3}
    database
    heading "the report on ${DATABASE:-a generated database}" "$DATABASE_FILE"
    SPEEDUP=3 measure "prof-report of the database" prof-report -q database -o report.html
}

[ $# -gt 0 ] || set -- "${PARTS[@]}"
for part; do
    declare -F "part_$part" >/dev/null || die "there is no part \"$part\"; choose from: ${PARTS[*]} scale"
done
for program in hyperfine time sqlite3; do
    type -P "$program" >/dev/null || die "$program is missing; run: tests/setup.sh test bench"
done
[ -z "${DATABASE:-}" ] || DATABASE=$(realpath -e "$DATABASE")
[ -z "${TRACE:-}" ] || TRACE=$(realpath -e "$TRACE")
[ -z "${BASELINE:-}" ] || BASELINE=$(realpath -e "$BASELINE")
[ -z "${PROF_SAMPLES:-}" ] || PROF_SAMPLES=$(realpath -e "$PROF_SAMPLES")
[[ $PYTHON != */* ]] || PYTHON=$(realpath -s "$PYTHON")

mkdir -p "$BUILD/bench"
cd "$BUILD/bench"
echo "$(nproc) cores of $(lscpu | sed -n '/^Model name: */{s///p;q}'); median time, peak memory"
for part; do
    fastest=
    "part_$part"
done
printf '\nEvery answer agreed. Goals missed: %d\n' "$missed"
