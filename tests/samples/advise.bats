# prof-advise on real profiles. The expected values were worked out apart from this code.
# shellcheck disable=SC2016,SC2154

load ../helper

# stakes 'PROFILE OPTIONS' RULE,COUNT,STAKE[,GAIN]...: every rule that has one, by name.
stakes() {
    try 0 "prof-advise --no-launches --min-stake 0 -c rule,count,stake_us,gain_us --sort rule --no-header \
        \"\$SAMPLES\"/$1 | sed 's/,\$//'" || return
    prints "${@:2}"
}

@test "train-4rank: every stake and gain of ranks 0 and 2" {
    need_samples
    stakes 'train-4rank -r 0' alloc,4,51.640 bubble,2,312202.680 cast,287,5998.280,26680.547 \
        cube-idle,175,1334.898,21025.452 exposed,15,101834.220,101801.580 fusible,198,3945.100,12613.291 \
        host,1280,157976.400,195493.894 slow-transfer,1,369.260 small,7,122.940 stall,6,11510.940 \
        sync,11,9249.420 tiny,469,37908.280 vector-idle,286,5499.485,5780.632 wait,8,6137.360
    says 'loader could not run'
    stakes 'train-4rank -r 2' alloc,4,32.370 bubble,1,70988.540 cast,302,26745.140,26680.547 \
        cube-idle,176,20851.847,21025.452 exposed,17,101852.660,101801.580 fusible,208,12991.120,12613.291 \
        host,1113,131115.020,195722.134 imbalance,1,84504.815,57532.857 layout,6,10367.220,10544.651 \
        slow-transfer,1,369.260 small,9,156.240 stall,5,9704.820 sync,11,11773.720 tiny,550,45999.880 \
        vector-idle,311,7039.376,5780.632 wait,11,104793.260
}

@test "five-steps: the host is all of it" {
    need_samples
    stakes five-steps fp32-cube,20,23.054,5.765 host,34,10187.280,10187.280 tiny,34,10187.280
    says 'wait, bubble, exposed, small, slow-transfer could not run'
}

@test "2025-level2: compiling and loading are found, and the missing ranks are named" {
    need_samples
    stakes '2025-level2 -r 0' cast,4,5.360,0.000 compile,19,14231.860 cube-idle,15,421.719,0.000 \
        exposed,4,94198.648,82683.009 fp32-cube,23,693.951,0.000 host,86,25022.690,26432.598 \
        layout,62,1509.402,0.000 loader,1,3562.460 slow-transfer,3,93462.340 stall,5,5763.635 \
        tiny,32,11137.687 vector-idle,45,805.015,0.000 wait,2,2521.371
    try 0 'prof-advise "$SAMPLES/2025-level2" -r 0 -c finding,remedy'
    [[ ${lines[1]} == *'lacks at least 6 members'*'Suspect the missing ranks first'* ]]
    [[ $output == *'before aten::addmm at '*'main.py(354): train.'* ]]
}

@test "train-4rank: the order, the ranks, and stages rather than cards" {
    need_samples
    try 0 'prof-advise "$SAMPLES/train-4rank" -n 5 -c rule,ranks --no-header'
    prints bubble,0-3 'host,0;2' wait,1-3 'exposed,0;2' imbalance,2-3
    try 0 'prof-advise "$SAMPLES/train-4rank" -c finding,remedy'
    [[ $output == *'stages are uneven: stage 1 (ranks 2, 3)'* && $output != *'for rank'* ]]
    [[ $output == *'in MatMulV3, on 4096x151936;151936x1024'* ]]
}

@test "the first stage of train-4rank is known to be one, without the second" {
    need_samples
    try 0 'prof-export comm "$SAMPLES/train-4rank" -w ".group == \"pp\"" -c rank,group_rank --no-header | sort -u'
    prints 0,0 1,0 2,1 3,1
    try 0 'prof-advise "$SAMPLES"/train-4rank/rank_[01]_ascend_pt -c finding'
    [[ $output == *'in the group dp_cp, within stage 0 (ranks 0, 1).'* ]]
    [[ $output == *'For 40.42 ms of it the peers are missing'* ]]
}

@test "level 0 has no comm records, and its exposed communication still comes first" {
    need_samples
    try 0 'prof-advise "$SAMPLES/2025-level0" -n 1 -c rule,stake_us --no-header'
    prints "exposed,$(prof-steps --derive "$SAMPLES/2025-level0" -c comm_exposed_us --sort -comm_exposed_us -n 1 --no-header)"
}

@test "one rank of train-4rank shows its bubble, its idle time and its communication" {
    need_samples
    try 0 'prof-advise "$SAMPLES/train-4rank/rank_0_ascend_pt" -n 3 -c rule,stake_us,gain_us --no-header'
    prints bubble,313877.800, host,157976.400,157976.400 exposed,106296.460,
}

@test "every source gives findings whose commands show something" {
    need_samples
    local run command
    for run in train-4rank 2025-db/level1 2023-iterations msprof-db mindspore-1.1 cluster-output gpu/a100-ddp.json.gz; do
        prof-advise -q "$SAMPLES/$run" --ndjson | jq -r .command >commands
        [ -s commands ] || fail "$run has no findings"
        while IFS= read -r command; do
            try 0 "$command" </dev/null
            [ "${#lines[@]}" -gt 2 ] || fail "no evidence: $command"
        done <commands
    done
}

@test "a GPU that replays a graph is healthy" {
    need_samples
    try 0 'prof-advise "$SAMPLES/gpu/vllm-graph.json.gz" --no-header'
    prints
    says 'no findings'
}
