#!/usr/bin/env bats
# prof-diff on real profiles.
# shellcheck disable=SC2016

load ../helper

setup() {
    need_samples
    cd "$BATS_TEST_TMPDIR" || return
    ln -s "$SAMPLES/train-4rank" run
}

# Rows, added, removed, grown, shrunk; then the least, the greatest and the sum of the KB gained.
tally_tensors() {
    try 0 "$1 --ndjson | jq -sc '
        def n(f): map(select(f)) | length;
        [length, n(.status == \"added\"), n(.status == \"removed\"), n(.delta_bytes > 0),
         n(.delta_bytes < 0), (map(.delta_bytes / 1024) | min, max, add)]'"
}

@test "train-4rank: the tensors of rank 2 against rank 0" {
    local expected='[3234,131,8,677,502,-640564,2430976,14110071]'
    tally_tensors 'prof-diff <(prof-memory tensors run -r 0) <(prof-memory tensors run -r 2)'
    prints "$expected"
    tally_tensors 'prof-diff <(prof-export tensors run -r 0) <(prof-export tensors run -r 2)'
    prints "$expected"
    tally_tensors 'prof-diff run/rank_{0,2}_ascend_pt/*/operator_memory.csv'
    prints "$expected"
}

@test "2025-level1: the two ranks have the same tensors" {
    tally_tensors 'prof-diff "$SAMPLES"/2025-level1/*/*/operator_memory.csv'
    prints '[184,0,0,0,0,0,0,0]'
}

@test "train-4rank: the kernels of rank 2 against rank 0, by type" {
    local profiles='prof-diff run/rank_{0,2}_ascend_pt'
    try 0 "$profiles --by none -c delta_total_us --no-header"
    prints 169158.160
    says_nothing
    try 0 "$profiles --by type -n 1 -c type,delta_total_us --no-header"
    prints MatMulV3,51556.600
    try 0 "$profiles --by type | grep -c ,added,"
    prints 14
    local keys='--by type,core,input_shapes'
    agree "$profiles --by type" \
        "prof-diff <(prof-kernels run -r 0 $keys) <(prof-kernels run -r 2 $keys) --by type"
    agree "$profiles | cut -d, -f-9" \
        'prof-diff run/rank_{0,2}_ascend_pt/*/op_statistic.csv | cut -d, -f-9'
    agree "$profiles" 'prof-diff --sum run/rank_{0,2}_ascend_pt/*/kernel_details.csv'
    try 3 "$profiles --fail-over 73%"
    try 0 "$profiles --fail-over 74%"
}

@test "train-4rank: speed and volume add up to the difference" {
    try 0 'prof-diff run/rank_{0,2}_ascend_pt -c delta_total_us,speed_us,volume_us --no-header |
        tr -d . | awk -F, "{ print \$1 - \$2 - \$3 }" | sort -u'
    prints 0
}

@test "train-4rank: rank 2 has more work than rank 0, and does it no slower" {
    local keys
    for keys in type,core type none; do
        try 0 "prof-diff run/rank_{0,2}_ascend_pt --by $keys -c speed_us --no-header |
            awk '{ sum += \$1 } END { print sum }'"
        prints -242.537
    done
}

@test "train-4rank: component peaks from the module files" {
    try 0 'prof-diff run/rank_{0,2}_ascend_pt/*/npu_module_mem.csv --min-size 100MiB --no-header |
        awk -F, "{ printf \"%s %.2f %.2f\n\", \$1, \$3 / 2^20, \$4 / 2^20 }"'
    prints 'APP 10372.00 10868.00' 'HCCL 1241.70 1488.96' 'SLOG 158.65 161.34'
}

@test "each of a rank's files, compared with itself, differs nowhere" {
    local file
    for file in run/rank_0_ascend_pt/*/*.csv "$SAMPLES/static-graph/static_op_mem.csv"; do
        try 0 "prof-diff '$file' '$file' -c status,delta_pct --no-header | grep -v ',$' | sort -u"
        same "$file $output" "$file both,0.00"
    done
}

@test "level 0 against level 1 falls back on names" {
    try 0 'prof-diff "$SAMPLES"/2025-level{0,1} -c name,status --no-header | cut -d, -f2 | sort -u'
    says 'by name'
    prints both
}

@test "level 0 against level 1: the step's gate trips, and the kernels' gate says that it missed" {
    local growth='step_us went from 108426.706 to 134246.813 (+23.81%)'
    try 3 'prof-diff --overall "$SAMPLES"/2025-level{0,1} --fail-over 5%'
    says "$growth" 'at level 0' 'at level 1' 'lacks the records for transfer, wait'
    same "${lines[4]}" transfer,us,,100369.566,,
    same "${lines[10]}" level,,0,1,,
    try 0 'prof-diff "$SAMPLES"/2025-level{0,1} --fail-over 5%'
    says "the kernels pass, but $growth"
}

@test "train-4rank: a figure is the mean of the ranks that have it" {
    try 0 'prof-diff --overall run run -c figure,base --no-header'
    prints step,809851.890 computing,315943.445 comm_exposed,350257.685 transfer,101811.210 \
        wait,248438.890 free,143650.760 kernels,2506 memory_peak,11343561216
    says 'kernels from 2, memory_peak from 2 of its 4 captures'
}

@test "a GPU's trace against an NPU's run, as wholes" {
    try 3 'prof-diff --overall "$SAMPLES"/{five-steps,gpu/a100-ddp.json.gz} --fail-over 5% \
        -c figure,base,other --no-header -n 9'
    prints step,2235.275,220893.483 computing,34.700,38467.914 comm_exposed,0.000,10351.686 \
        transfer,, wait,, free,2200.575,172073.884 kernels,7,893 memory_peak,, accelerator,,gpu
}
