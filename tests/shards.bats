#!/usr/bin/env bats
# Many processes give the result of one: under GNU parallel, and under make with prof.mk.
# shellcheck disable=SC2016,SC2154

load helper

# What merges exactly. A deviation is pooled from rounded ones.
export KERNELS='-c type,core,count,total_us,mean_us,min_us,max_us,share_pct'
export API='-c level,name,count,total_us,mean_us,min_us,max_us,share_pct'

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -R "$DEMO" run
    chmod -R u+w run
    export HOME=$PWD PARALLEL='--will-cite --halt soon,fail=1 -j 4' PARALLEL_SHELL=bash
    unset MAKEFLAGS MAKELEVEL PARALLEL_HOME XDG_CONFIG_HOME XDG_CACHE_HOME
    put Makefile 'PROFILES = run' 'include prof.mk'
    ln -s "$ROOT/share/prof.mk" .
}

# Deals out the files' lines in turn, as the worst mixing would.
mixed() {
    paste -d '\n' "$@" | sed '/^$/d'
}

# Moves the results into the past: no test has to wait for the clock.
age() {
    find prof-out -exec touch -d 2002-01-01 {} +
}

# The results that were written since age().
redone() {
    find prof-out -type f ! -name ".*" -newermt 2003-01-01 | LC_ALL=C sort | sed 's|^prof-out/run/||' | xargs
}

@test "parallel: ranks exported side by side are matched in one place" {
    agree 'prof-comm stragglers run' \
        'parallel prof-export comm ::: run/*_ascend_pt | prof-comm stragglers'
    agree 'prof-steps run --sort rank,step' \
        'parallel prof-export steps ::: run/*_ascend_pt | prof-steps --sort rank,step'
}

@test "parallel: output mixed by lines is read, as CSV and as NDJSON" {
    local format
    for format in --csv --ndjson; do
        agree 'prof-kernels run' \
            "parallel --line-buffer prof-export kernels $format ::: run/*_ascend_pt | prof-kernels"
        agree 'prof-kernels run' "parallel --ungroup prof-export kernels --line-buffered $format \
            ::: run/*_ascend_pt | prof-kernels"
    done
}

@test "streams that alternate at every line are read" {
    local format rank
    for format in --csv --tsv --ndjson; do
        for rank in 0 1 2 3; do
            prof-kernels run -r $rank --by rank,type,core $format >part$rank
        done
        mixed part? >all
        agree 'prof-kernels run $KERNELS' 'prof-kernels $KERNELS <all'
    done
}

@test "parallel: shards cover every rank once, and empty ones are no failure" {
    agree 'prof-export kernels run | sort -u' \
        'parallel prof-export kernels --shard {}/3 run ::: 0 1 2 | awk "!/^rank,/ || !n++" | sort'
    agree 'prof-kernels run $KERNELS' \
        'seq 0 5 | parallel --line-buffer prof-kernels --strict --shard {}/6 --ndjson run |
         prof-kernels $KERNELS'
    agree 'prof-api run $API' 'seq 0 5 | parallel prof-api --shard {}/6 run | prof-api $API'
    says_nothing
    try 0 'prof-kernels --shard 5/6 run -c count'
    prints count
}

@test "parallel: kernels find their operators and lines rank by rank, on Ascend and on GPUs" {
    export BY='--by op,source -c op,source,count,total_us,share_pct' GPU=$DEMO-gpu
    agree 'prof-kernels run $BY' \
        'parallel prof-kernels --by op,source ::: run/*_ascend_pt | prof-kernels $BY'
    agree 'prof-kernels "$GPU" $BY' \
        'parallel prof-kernels --by op,source ::: "$GPU"/*.gz | prof-kernels $BY'
    agree 'prof-comm stragglers "$GPU"' \
        'parallel prof-export comm --shard {}/3 "$GPU" ::: 0 1 2 | prof-comm stragglers'
}

@test "parallel: ranks exported side by side are replayed and advised on in one place" {
    local profile command
    for profile in run "$DEMO-gpu"; do
        try 0 "parallel prof-export $FOR_ADVICE --shard {}/3 $profile ::: 0 1 2 >whole-jobs"
        try 0 "parallel --line-buffer prof-export $FOR_ADVICE --ndjson --shard {}/3 $profile \
            ::: 0 1 2 >mixed"
        for command in 'prof-replay --scale compute,rank=2:0.5' 'prof-replay path' \
            'prof-advise -c rule,ranks,count,stake_us,gain_us,finding'; do
            agree "$command $profile" "$command <whole-jobs"
            agree "$command $profile" "cat mixed | $command"
        done
    done
}

@test "--shard deals out files of records whole, and refuses stdin" {
    local rank
    for rank in 0 1 2; do
        prof-export kernels,steps run -r "$rank" -o "$rank.csv"
    done
    try 0 'prof-kernels {0,1,2}.csv --shard 0/2 --by rank -c rank,count --sort rank'
    prints rank,count 0,72 2,72
    try 0 'prof-kernels {0,1,2}.csv --shard 1/2 --by rank -c rank,count'
    prints rank,count 1,72
    try 2 'prof-kernels --shard 0/2 <0.csv'
    says 'cannot divide stdin'
}

@test "merged deviations are those of one process, but for rounding" {
    try 0 'parallel prof-kernels ::: run/*_ascend_pt | prof-kernels >merged.csv'
    try 0 'prof-kernels run | prof-diff - merged.csv --value stddev_us -n 1 -c delta_stddev_us'
    near "${lines[1]}" 0 0.002
}

@test "prof.mk: the merged results are those of one process" {
    try 0 'make -s -j 4'
    says_nothing
    agree 'prof-kernels run $KERNELS' 'prof-table --csv $KERNELS prof-out/run/kernels.csv'
    agree 'prof-api run $API' 'prof-table --csv $API prof-out/run/api.csv'
    agree 'prof-steps run' 'cat prof-out/run/steps.csv'
    agree 'prof-memory run' 'cat prof-out/run/memory.csv'
    agree 'prof-comm run' 'cat prof-out/run/comm.csv'
    agree 'prof-comm stragglers run' 'cat prof-out/run/stragglers.csv'
    agree 'prof-comm links run' 'cat prof-out/run/links.csv'
}

@test "prof.mk: only what has changed is redone" {
    local target=prof-out/run/kernels.csv
    try 0 "make -j 4 $target"
    age
    try 0 "make -q $target"
    touch run/rank2_ascend_pt/*/kernel_details.csv
    try 0 "make $target"
    same "$(redone)" 'kernels.csv ranks/rank2_ascend_pt/kernels.sum'
    age
    rm -r run/rank1_ascend_pt
    try 0 "make $target"
    same "$(redone)" kernels.csv
    agree 'prof-kernels run $KERNELS' "prof-table --csv \$KERNELS $target"
    age
    try 0 "make $target PROF_FLAGS=\"--step 1 -w '.duration_us > 50'\""
    agree 'prof-kernels run $KERNELS --step 1 -w ".duration_us > 50"' \
        "prof-table --csv \$KERNELS $target"
}

@test "prof.mk: ranks that lack a kind are passed over, and a broken one leaves no result" {
    rm run/rank1_ascend_pt/*/{kernel_details.csv,op_statistic.csv,trace_view.json*}
    try 2 'make PROF_FLAGS=--strict PROF_OUT=strict strict/run/kernels.csv'
    says 'kernels.csv lacks'
    echo broken,row >>run/rank2_ascend_pt/ASCEND_PROFILER_OUTPUT/step_trace_time.csv
    try 2 'make -k -j 4 prof-out/run/{kernels,steps}.csv'
    says step_trace_time.csv 'kernels.csv lacks 1 of the folders, such as rank1_ascend_pt'
    [ ! -e prof-out/run/steps.csv ]
    agree 'prof-kernels run $KERNELS' 'prof-table --csv $KERNELS prof-out/run/kernels.csv'
}

@test "prof.mk: differences, tables, pictures and rules of one's own" {
    mkdir deep
    cp -R run/rank3_ascend_pt deep/one
    printf '%s\n' 'rows: $(call prof_records,run,kernels)' $'\tcat $^ | wc -l' >>Makefile
    try 0 'make -s -j 4 PROFILES="run/ $PWD/deep/one" \
        prof-out/one/diff.{csv,md} prof-out/run/{steps.svg,links.svg,steps.txt,report.html} rows'
    prints $(($(prof-export kernels run | wc -l) + 3))
    agree 'prof-diff run deep/one --per-step' 'cat prof-out/one/diff.csv'
    agree 'prof-table --markdown prof-out/one/diff.csv' 'cat prof-out/one/diff.md'
    grep -q '</html>' prof-out/run/report.html
    agree 'prof-steps run | prof-plot bars --svg' 'cat prof-out/run/steps.svg'
}

@test "prof.mk: the findings, for the ranks and steps of PROF_FLAGS" {
    try 0 'make -s prof-out/run/advice.{csv,md}'
    agree 'prof-advise run' 'cat prof-out/run/advice.csv'
    try 0 'make -s prof-out/run/advice.csv PROF_FLAGS="-r 0,1 --step 1 --name x"'
    agree 'prof-advise run -r 0,1 --step 1' 'cat prof-out/run/advice.csv'
}

@test "prof.mk: replays and predictions, which are redone when their own variable changes" {
    local both='prof-out/run/replay.csv prof-out/run/predict.csv'
    try 0 "make -s $both prof-out/run/path.csv PROF_FLAGS='--step 1' \
        PROF_SCALE='host:0 compute,type=Cast:0' PROF_PREDICT_FLAGS='-t H200'"
    agree 'prof-replay run --step 1 --scale host:0 --scale compute,type=Cast:0' \
        'cat prof-out/run/replay.csv'
    agree 'prof-replay path run --step 1' 'cat prof-out/run/path.csv'
    agree 'prof-predict run --step 1 -t H200' 'cat prof-out/run/predict.csv'

    age
    try 0 "make -s $both PROF_FLAGS='--step 1' PROF_SCALE=transfer:0.5 PROF_PREDICT_FLAGS='-t H200'"
    same "$(redone)" replay.csv
    agree 'prof-replay run --step 1 --scale transfer:0.5' 'cat prof-out/run/replay.csv'
    age
    try 0 'make -s prof-out/run/predict.csv PROF_FLAGS="--step 1" PROF_PREDICT_FLAGS="-t H20"'
    agree 'prof-predict run --step 1 -t H20' 'cat prof-out/run/predict.csv'
}

@test "prof.mk: every tool has a rule" {
    local tool
    for tool in "$BUILD"/bin/prof-*; do
        grep -qE "(^\s|&& |,)${tool##*/}\b" "$ROOT/share/prof.mk" || fail "no rule runs ${tool##*/}"
    done
}

@test "prof.mk: the gate judges each later profile's step against the first's" {
    local name
    for name in old:10 same:10 slow:20; do
        put "${name%:*}/step_trace_time.csv" 'Step,Computing,Communication(Not Overlapped),Free' \
            "1,90,0,${name#*:}"
    done
    try 0 'make -s PROFILES="old same" prof-gate'
    try 2 'make -s PROFILES="old same slow" prof-gate'
    says '(+10.00%), over the limit of 5%' prof-gate-slow
    try 0 'make -s PROFILES="old same slow" prof-gate PROF_FAIL_OVER=10%'
    try 2 'make -s prof-gate'
    says 'two or more PROFILES'
    try 0 'make -s PROFILES="old slow" prof-out/slow/overall.{csv,md} PROF_FLAGS="--step 1 --name x"'
    agree 'prof-diff --overall old slow' 'cat prof-out/slow/overall.csv'
    try 0 'make -s PROFILES="run slow" prof-out/slow/overall.csv'
    agree 'prof-diff --overall run slow' 'cat prof-out/slow/overall.csv'
}

@test "prof.mk: stray files, and a working directory with a blank, do no harm" {
    mkdir 'my work'
    touch run/rank0_ascend_pt/{'my notes.txt','a;b.txt','c:d.txt','$(e).txt','#f=.txt'}
    mv run Makefile prof.mk 'my work'
    cd 'my work'
    try 0 'make -s PROF_OUT=./out out/run/steps.csv'
    says_nothing
    agree 'prof-steps run' 'cat out/run/steps.csv'
}

@test "prof.mk: what make would misread is refused" {
    try 2 'make PROFILES='
    says 'set PROFILES'
    try 2 'make PROFILES="run ./run"'
    says 'must differ'
    try 2 'make PROFILES=missing'
    says 'cannot list its ranks'
    mv run/rank1_ascend_pt 'run/$(shell touch ran) 1_ascend_pt'
    try 2 make
    says 'make would misread'
    [ ! -e ran ]
}

@test "prof.mk: another baseline, and a capture with older times, redo what was made from them" {
    cp -Rp run other
    cp -Rp run/rank3_ascend_pt one
    find run other one -exec touch -d 2001-01-01 {} +
    try 0 'make -s PROFILES="other run" prof-out/run/{diff,kernels}.csv'
    try 0 'make -s PROFILES="one run" prof-out/run/diff.csv'
    agree 'prof-diff --per-step one run' 'cat prof-out/run/diff.csv'
    try 0 'make -s PROFILES="other run" prof-out/run/diff.csv'
    agree 'prof-diff --per-step other run' 'cat prof-out/run/diff.csv'
    # Neither the size nor the time of the file changes.
    sed -i s/MatMul/MatNul/g run/rank0_ascend_pt/*/kernel_details.csv
    find run -exec touch -d 2001-01-01 {} +
    try 0 'make -s prof-out/run/kernels.csv'
    grep -q MatNul prof-out/run/kernels.csv
    rm run/*/*/{kernel_details.csv,op_statistic.csv,trace_view.json*}
    try 2 'make -s prof-out/run/kernels.csv'
    says 'no folder has the records'
}

@test "prof.mk: a common option suits every rule, whatever a rank lacks" {
    local flags
    rm run/rank1_ascend_pt/*/{kernel_details.csv,trace_view.json*}
    for flags in '--step 1' --step=1 '-r 0,2' '--time 0..' '-q --skip-bad -j 1'; do
        try 0 "make -s -j 4 PROF_FLAGS='$flags'"
        same "$(grep -vE 'members are missing|(kernels|api).csv lacks' <<<"$stderr")" ""
        try 0 "make -s PROF_FLAGS='$flags' prof-out/run/report.html"
    done
    try 0 'make -s PROF_FLAGS="--step 1 -r 2"'
    agree 'prof-steps run --step 1 -r 2' 'cat prof-out/run/steps.csv'
    agree 'prof-memory run -r 2' 'cat prof-out/run/memory.csv'
}

@test "prof.mk: a cluster's summary gives the ranks that have no folder, and deep files are watched" {
    local deep=run/rank0_ascend_pt/PROF_1_x/device_0/summary/op_summary_0_1.csv
    put run/cluster_analysis_output/cluster_step_trace_time.csv \
        'Step,Type,Index,Computing,Communication(Not Overlapped),Free' 1,rank,0,1,1,1 1,rank,3,2,2,2
    rm -r run/rank3_ascend_pt run/rank0_ascend_pt/*/kernel_details.csv
    put $deep 'Op Name,OP Type,Task Duration(us)' a,Old,1
    try 0 'make -s prof-out/run/{steps,kernels}.csv'
    agree 'prof-steps run' 'cat prof-out/run/steps.csv'
    sed -i s/Old/New/ $deep
    try 0 'make -s prof-out/run/kernels.csv'
    grep -q ^New, prof-out/run/kernels.csv
}
