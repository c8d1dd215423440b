#!/usr/bin/env bats
# Real MindSpore directories, against the tables that MindSpore itself wrote.
# shellcheck disable=SC2016
load ../helper

setup() {
    need_samples
    cd "$BATS_TEST_TMPDIR" || return
}

TYPES='--by type -c type,total_us,count,share_pct --no-header'

# own_table FILE: its names, times in microseconds and any frequencies, in order.
own_table() {
    tr -d '\r' <"$1" | LC_ALL=C awk -F, 'NR > 1 { printf "%s,%.3f%s\n", $1, $2 * 1000, (NF > 2 ? "," $3 : "") }' | LC_ALL=C sort
}

@test "1.1: the timeline, and the detail table from it" {
    try 0 'prof-kernels "$SAMPLES/mindspore-1.1" --by core -c core,count,total_us --no-header'
    prints AI_CORE,107,23137.320 AI_CPU,5,844.000
    try 0 'prof-kernels "$SAMPLES/mindspore-1.1" --by core,name -c core,name,mean_us | sed -n "s/^AI_CORE,//p" | LC_ALL=C sort'
    same "${#lines[@]}" 105
    same "$output" "$(own_table "$SAMPLES/mindspore-1.1/profiler/aicore_intermediate_1_detail.csv")"
}

@test "1.1: the type table sums the means of distinct names" {
    prof-export kernel-stats "$SAMPLES/mindspore-1.1" >stats.csv
    try 0 "prof-kernels stats.csv $TYPES"
    same "${#lines[@]} ${lines[0]}" '21 MatMul,20657.740,9,89.47'
    same "$(cut -d, -f1-3 <<<"$output" | LC_ALL=C sort)" "$(own_table "$SAMPLES/mindspore-1.1/profiler/aicore_intermediate_1_type.csv")"
    try 0 'prof-kernels stats.csv --by none -c total_us --no-header'
    prints 23088.095
}

@test "2.0, under its own and under edited headers: both tables, with the true share" {
    local profile
    for profile in "$SAMPLES"/mindspore-{2.0,2.3-edited}/profiler; do
        export profile
        try 0 "prof-kernels \"\$profile\" $TYPES"
        same "${#lines[@]} ${lines[0]}" '24 MatMul,2807.820,25,81.03'
        same "$(cut -d, -f1-3 <<<"$output" | LC_ALL=C sort)" "$(own_table "$profile/aicore_intermediate_1_type.csv")"
        try 0 'prof-kernels "$profile" --by name -c name,mean_us,count --no-header | LC_ALL=C sort'
        same "${#lines[@]}" 69
        same "$output" "$(own_table "$profile/aicore_intermediate_1_detail.csv")"
        try 0 'prof-kernels "$profile" --by none -c total_us --no-header'
        prints 3465.350
        try 0 'prof-export flops "$profile" -c cube_mflop,cube_gflop_per_s --no-header | uniq -c | xargs'
        prints '199 333,333'
    done
}

@test "AI CPU files of six and of seven columns" {
    local columns='-n 1 -c rank,serial,type,total_us,dispatch_us,execution_us,start_us,end_us --no-header'
    try 0 "prof-export aicpu \"\$SAMPLES/mindspore-1.1\" $columns"
    prints 1,1,InitData,7906.000,150.000,,154901853050.000,154901853210.000
    try 0 "prof-export aicpu \"\$SAMPLES/mindspore-2.3-edited/run_2\" $columns"
    prints 1,1,InitData,7906.000,150.000,220.000,154901853050.000,154901853210.000
}
