#!/usr/bin/env bats
# Tasks under a real Slurm give the result of one process. Run by with-slurm.sh: make test-cluster.
# shellcheck disable=SC2016

load ../helper

# What merges exactly. A deviation is pooled from rounded ones.
export KERNELS='-c type,core,count,total_us,mean_us,min_us,max_us,share_pct'

setup_file() {
    [[ ${SLURM_CONF:-} == /tmp/prof-slurm.* ]] || fail "run these through tests/cluster/with-slurm.sh"
    generate "$BATS_FILE_TMPDIR/run" ranks=6 steps=2 kernels=600 slow-rank=4
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# on TASKS COMMAND...
on() {
    timeout 600 srun --quiet -O -n "$@" </dev/null
}
export -f on

@test "each task takes its own ranks from a shared directory" {
    try 0 'on 4 --label prof-export ranks --shard slurm -c rank --no-header run | sort'
    prints '0: 0' '0: 4' '1: 1' '1: 5' '2: 2' '3: 3'
}

@test "the tasks' summaries merge" {
    agree 'prof-kernels run $KERNELS' \
        'on 4 prof-kernels --shard slurm --by rank,type,core --ndjson run | prof-kernels $KERNELS'
}

@test "records that srun mixes are read" {
    agree 'prof-kernels run' 'on 4 prof-export kernels --shard slurm --line-buffered run | prof-kernels'
    agree 'prof-comm stragglers run' \
        'on 4 prof-export comm --shard slurm --line-buffered --ndjson run | prof-comm stragglers'
    same "${lines[1]%%,*}" 4
}

@test "each task joins its own kernels with their launches, on Ascend and on GPUs" {
    export BY='--by op,source -c op,source,count,total_us,share_pct'
    for profile in run "$DEMO-gpu"; do
        agree "prof-kernels $profile \$BY" \
            "on 3 prof-kernels --shard slurm --by op,source --ndjson $profile | prof-kernels \$BY"
    done
}

# srun cuts a line of over 1024 bytes, and mixes the pieces, so these wide records go into files.
@test "what the tasks export is replayed and advised on in one place" {
    for profile in run "$DEMO-gpu"; do
        try 0 "on 3 sh -c 'prof-export $FOR_ADVICE --shard slurm $profile -o part-\$SLURM_PROCID.csv'"
        for command in 'prof-replay --scale compute,rank=2:0.5' 'prof-replay path' \
            'prof-advise -c rule,ranks,count,stake_us,gain_us,finding'; do
            agree "$command $profile" "$command part-?.csv"
            agree "$command $profile" "cat part-?.csv | $command"
        done
    done
}

@test "each task reads a directory of its own" {
    agree 'prof-kernels run -r 0-3 $KERNELS' \
        'on 4 sh -c "prof-kernels --ndjson run/rank\${SLURM_PROCID}_ascend_pt" | prof-kernels $KERNELS'
}

@test "tasks without a rank are no failure" {
    agree 'prof-kernels run $KERNELS' \
        'on 8 prof-kernels --strict --shard slurm --ndjson run | prof-kernels $KERNELS'
}

@test "a task that fails fails the pipeline" {
    try 1 'on 2 prof-kernels --shard slurm --ndjson missing | prof-kernels'
    says missing
}
