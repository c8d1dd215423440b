#!/usr/bin/env bats
# prof-export on real profiles: kernels, calls, API statistics and export_summary.
# shellcheck disable=SC2016,SC2154

load ../helper

setup() {
    need_samples
    cd "$BATS_TEST_TMPDIR" || return
}

OUT=ASCEND_PROFILER_OUTPUT

# close_to 'PIPELINE' 'PIPELINE' TOLERANCE ROWS: CSV without quotes, equal cell by cell.
close_to() {
    try 0 "$1 >found && $2 >wanted" || return
    same "$(wc -l <found) $(wc -l <wanted)" "$4 $4" || return
    paste -d, found wanted | awk -F, -v tolerance="$3" '{
        for (i = 1; i <= NF / 2; i++) {
            a = $i; b = $(i + NF / 2)
            numbers = a ~ /^[0-9.e+-]+$/ && b ~ /^[0-9.e+-]+$/
            if (numbers ? a - b > tolerance || b - a > tolerance : a != b) {
                print "row " NR ", cell " i ": " a " and " b
                differ = 1
            }
        }
    } END { exit differ }'
}

@test "train-4rank: exact start times, and one warning for ranks 1 and 3" {
    try 0 'prof-export kernels "$SAMPLES/train-4rank" -c rank,start_us -n 1'
    prints rank,start_us 0,1764246877073569.640
    says 'warning: no kernels in ranks 1, 3'
    same "$(wc -l <<<"$stderr")" 1
    try 0 'prof-export kernels "$SAMPLES/train-4rank" -r 0 -w ".core != \"COMMUNICATION\"" -c duration_us \
        --no-header | awk "{ sum += \$1 } END { printf \"%d %.3f\n\", NR, sum }"'
    prints '2448 231290.100'
}

@test "train-4rank: a rank is not its device" {
    try 0 'prof-export ranks "$SAMPLES/train-4rank" -c rank,device,framework,level,steps --no-header'
    prints 0,0,pytorch,2,13 1,1,pytorch,2,13 2,4,pytorch,2,13 3,5,pytorch,2,13
}

@test "five-steps: 35 rows, not 70, and the same from op_summary" {
    try 0 'prof-export kernels "$SAMPLES/five-steps" --no-header | wc -l'
    prints 35
    agree 'prof-export kernels "$SAMPLES/five-steps" | cut -d, -f1-3,5-' \
        'prof-export kernels "$SAMPLES"/five-steps/*/PROF_* | cut -d, -f1-3,5-'
    try 0 'prof-export ranks "$SAMPLES/five-steps" -c rank,capture,host,steps --no-header'
    prints ,20260601142437309,hdspace-32g-outer-17,3-7
}

@test "empty-slices: files of 0 bytes are named" {
    try 1 'prof-export kernels "$SAMPLES/empty-slices"'
    says normal/ slice/ '0 bytes'
}

@test "2025-db: 191 kernels a rank, which agree with msprof-analyze's" {
    local columns=device,stream,task,name,type,core,duration_us,input_shapes,input_dtypes,input_formats
    columns+=,output_shapes,output_dtypes,output_formats,aic_us,aic_mac_us,aic_mte2_us,aiv_us,aiv_vec_us
    columns+=,aic_cycles,aiv_cycles,mix_block_dim
    for level in 0 1 2; do
        for rank in 0 1; do
            local ours="prof-export kernels \"\$SAMPLES/2025-db/level$level\" -r $rank --no-header"
            local theirs="prof-export kernels --no-header \
                \"\$EXPECTED/msprof-analyze/2025-db/level$level/export_summary/rank$rank/kernel_details.csv\""
            close_to "$ours -c $columns" "$theirs -c $columns" 0.0011 191
            close_to "$ours -c start_us" "$theirs -c start_us" 0.51 191
            try 0 "$ours -c step | uniq"
            prints 50
        done
    done
}

@test "2025-db: the kernels are those of the same workload's text files" {
    local columns='-r 0 -w .task -c name,type,core,block_dim,input_shapes,output_shapes --sort name,input_shapes'
    agree "prof-export kernels \"\$SAMPLES/2025-db/level2\" $columns" \
        "prof-export kernels \"\$SAMPLES/2025-level2\" $columns"
}

@test "2025-db: API statistics" {
    try 0 'prof-export api "$SAMPLES/2025-db/level2" -r 0 -w ".level == \"node\"" --no-header | cut -d, -f4-'
    prints node,launch,191,4380.680,22.935,3.850,966.260,10106.087
    try 0 'prof-export calls "$SAMPLES/2025-db/level2" -r 0 -w ".level == \"framework\"" --no-header | wc -l'
    prints 860
}

@test "the statistics of a trace equal the profiler's own" {
    local options='--sort level,name --no-header -c level,name,count,total_us,mean_us,min_us,max_us,variance_us2'
    close_to "prof-export api \"\$SAMPLES/2025-level2\" -r 0 --using trace $options" \
        "prof-export api \"\$SAMPLES/2025-level2\" -r 0 --using text $options" 0.002 75
    options=${options%,variance_us2}
    close_to "prof-export api \"\$SAMPLES/five-steps\" --using trace $options" \
        "prof-export api \"\$SAMPLES/five-steps\" --using text $options" 0.002 6
}

@test "2025-level2: self times add up to the step that holds them" {
    try 0 'prof-export calls "$SAMPLES/2025-level2" -r 0 -w ".thread == 3178231 and .step == 50" \
        -c self_us --no-header | awk "{ sum += \$1 } END { printf \"%.3f\n\", sum }"'
    prints 148786.100
}

@test "export_summary has msprof-analyze's columns, and reads back as the database" {
    for level in 0 1 2; do
        try 0 "prof-export -m export_summary -d \"\$SAMPLES/2025-db/level$level\" --output-dir $level"
        says_nothing
        agree "sed 1q $level/rank0_ascend_pt/$OUT/kernel_details.csv | tr , '\n' | sort" \
            "sed '1!d; s/\r//; s/\$/,step_id/' \"\$EXPECTED\"/msprof-analyze/2025-db/level$level/export_summary/rank0/k*.csv | tr , '\n' | sort"
        agree "prof-export kernels $level | cut -d, -f1-12,14-" \
            "prof-export kernels \"\$SAMPLES/2025-db/level$level\" | cut -d, -f1-12,14-"
    done
    try 0 "grep '^launch,' 2/rank0_ascend_pt/$OUT/api_statistic.csv"
    prints launch,191,4380.680,22.935,3.850,966.260
}

@test "msprof-analyze's API file draws a warning, and ranks below the database" {
    cp -R "$SAMPLES/2025-db/level2/rank0_ascend_pt" rank0
    chmod -R u+w rank0
    cp "$EXPECTED"/msprof-analyze/2025-db/level2/export_summary/rank0/*.csv rank0/$OUT
    local options='--name launch --sort -count -n 1 -c count --no-header'
    try 0 "prof-export api rank0 $options"
    prints 191
    says_nothing
    try 0 "prof-export api rank0 --using text $options"
    prints 500
    says 'msprof-analyze wrote this file'
    try 0 'prof-export kernels rank0 -n 1 -c start_us --no-header'
    prints 1736414119651037.828
}

@test "msprof-db: an edited database with other columns is read" {
    try 0 'prof-export kernels "$SAMPLES/msprof-db" --no-header | wc -l'
    prints 11
    says_nothing
}

@test "a cluster's summary is a profile" {
    need_samples
    try 0 'prof-steps "$SAMPLES/cluster-output" --by none -c count --no-header --strict'
    prints 16
    try 0 'prof-comm stragglers "$SAMPLES/cluster-output" -n 1 -c rank,caused_us --no-header'
    near "${output#0,}" 3988 1
}

@test "operator_details.csv and task_time.csv give what the trace and op_summary do" {
    need_samples
    local figures='--level framework --name aten:: -c name,count,total_us --sort name'
    agree "prof-api \"\$SAMPLES\"/five-steps $figures" "prof-api \"\$SAMPLES\"/five-steps/*/*/operator_details.csv $figures"
    agree 'prof-kernels "$SAMPLES"/five-steps/*/PROF_* --by core' 'prof-kernels "$SAMPLES"/five-steps/*/PROF_*/*/task_time*.csv --by core'
}
