#!/usr/bin/env bats
# An answer that is empty or partial says why, and the remedy fits the profiler and its settings.
# shellcheck disable=SC2016,SC2154

load helper

OUT=ASCEND_PROFILER_OUTPUT
HEADER='Step Id,Name,Type,Accelerator Core,Start Time(us),Duration(us),Input Shapes'
LEVEL_0=('1,mm,N/A,N/A,0,10,N/A' '1,hcom_send_1,N/A,HCCL,10,5,N/A')

# info DIRECTORY RANK ACTIVITIES LEVEL [METRICS]
info() {
    put "$1/profiler_info_$2.json" "{\"config\": {\"common_config\": {\"activities\": [$3]},
        \"experimental_config\": {\"_profiler_level\": \"$4\", \"_aic_metrics\": \"${5:-}\"}}}"
}

# warns_once PIPELINE TEXT...: and fails under --strict.
warns_once() {
    try 0 "$1"
    same "${#stderr_lines[@]}" 1
    says warning "${@:2}"
    try 1 "$1 --strict"
}

@test "what level 0 cannot fill names the setting, once" {
    put run/a_ascend_pt/$OUT/kernel_details.csv "$HEADER" "${LEVEL_0[@]}"
    for question in '--by core' '--by name,input_shapes' '-w ".core == \"AI_CPU\""' '--by name -c +tflops' '-c +bound'; do
        warns_once "prof-kernels run $question" Level1
        warns_once "prof-export kernels run | prof-kernels $question" Level1 --task-time=l1
    done
    warns_once 'prof-export kernels run -c name,input_shapes' shape Level1
    try 1 'prof-diff run run --by name,input_shapes --strict'
    says 'no shape is recorded' Level1
    try 0 'prof-kernels run --by name --strict && prof-export kernels run --strict && prof-steps run --strict'
}

@test "a question that the capture can answer draws no warning, even if nothing matches" {
    try 0 'prof-kernels "$DEMO" -w ".core == \"DVPP\"" --by type,input_dtypes -c +bound,tflops --strict'
    try 0 'prof-kernels "$DEMO" -r 1-3 --step 2 --name nothing --strict'
    try 0 'prof-export kernels "$DEMO" --step 1-3 -n 1 --strict'
    try 0 'prof-steps "$DEMO" -r 0,1 --shard 1/2 --strict'
}

@test "the first rows do not show that no step is marked" {
    { echo "$HEADER" && seq -f ',k%g,K,AI_CORE,0,1,2' 40000 && echo 1,k,K,AI_CORE,0,1,2; } >k.csv
    try 0 'prof-export kernels k.csv -c name,step -n 1 --strict'
}

@test "a capture of level 0 is found among others that have more" {
    put run/a/rank0/kernel_details.csv "$HEADER" 1,mm,MatMul,AI_CORE,0,10,2
    put run/b/rank0/kernel_details.csv "$HEADER" "${LEVEL_0[@]}"
    warns_once 'prof-kernels run --by dir,core' 'no core is recorded in rank 0 (run/b/rank0)'
    mv run/b/rank0 run/b/rank1
    warns_once 'prof-export kernels run | prof-kernels --by core' 'no core is recorded in rank 1'
}

@test "predictions and transfer times say when no step is marked" {
    cp -R "$DEMO" run
    chmod -R u+w run
    sed -i -E '2,$ s/^([^,]*),[0-9]+,/\1,,/' run/rank1*/*/step_trace_time.csv
    sed -i -E 's/"step[0-9]+"/"step"/' run/rank1*/*/communication_matrix.json
    try 1 'prof-predict run -t H200 --strict'
    says 'no step is marked in 1 of 4 captures'
    warns_once 'prof-comm transfer run' 'no step is recorded in rank 1'
}

@test "bound without pipe counters names the metrics" {
    put run/a_ascend_pt/$OUT/kernel_details.csv "$HEADER" 1,mm,MatMul,AI_CORE,0,10,2
    info run/a_ascend_pt 0 '"ProfilerActivity.NPU"' Level1 ACL_AICORE_L2_CACHE
    warns_once 'prof-kernels run -c +bound' aic_metrics=PipeUtilization
    try 0 'prof-report run --strict -o page.html'
    says_nothing
    info run/a_ascend_pt 0 '"ProfilerActivity.NPU"' Level1 ACL_AICORE_PIPE_UTILIZATION
    warns_once 'prof-kernels run -c +bound' 'was lost'
}

@test "msprof's captures get msprof's switches" {
    put run/PROF_1_x/mindstudio_profiler_output/op_summary_1.csv \
        'Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us)' mm,N/A,N/A,0,10
    for command in 'prof-kernels run' 'prof-diff run run' 'prof-predict run' 'prof-comm run' \
        'prof-memory run' 'prof-api run' 'prof-report run' 'prof-kernels run/*/*/*.csv' 'prof-export -m export_summary -d run'; do
        run bash -c "$command 2>&1"
        [[ $output == *'msprof --'* && $output != *profiler_level* && $output != *profile_memory=* ]] ||
            fail "$command" "$output"
    done
}

@test "a capture whose settings were right has lost its data" {
    put run/a_ascend_pt/$OUT/trace_view.json '[{"name": "aten::mm", "cat": "cpu_op", "ph": "X", "ts": 1, "dur": 4}]'
    info run/a_ascend_pt 0 '"ProfilerActivity.CPU"' Level1
    try 1 'prof-kernels run'
    says 'profile with ProfilerActivity.NPU'
    try 1 'prof-comm run'
    says 'profile with ProfilerActivity.NPU'
    info run/a_ascend_pt 0 '"ProfilerActivity.CPU", "ProfilerActivity.NPU"' Level1
    try 1 'prof-kernels run'
    says "the device's data was lost"
    [[ $stderr != *ProfilerActivity* ]]
}

@test "a rank or a step that was chosen and is not there is named" {
    prof-export kernels "$DEMO" >k.csv
    for input in '"$DEMO"' k.csv; do
        for tool in prof-kernels prof-steps 'prof-steps gaps' 'prof-export kernels'; do
            warns_once "$tool $input -r 0,9-4000000000" 'no ranks 9-4000000000, only ranks 0-3'
            warns_once "$tool $input --step 1,99" 'no step 99, only steps 1-3'
        done
    done
    try 1 'prof-report "$DEMO" --step 99 --strict -o page.html'
}

@test "a capture without steps says so, above all beside one that has them" {
    put run/rank0/kernel_details.csv "$HEADER" 1,a,A,AI_CORE,0,10,2 2,a,A,AI_CORE,10,10,2
    put run/rank1/kernel_details.csv "$HEADER" ,a,A,AI_CORE,0,10,2 ,a,A,AI_CORE,10,10,2
    warns_once 'prof-steps run --by none' 'no step is recorded in rank 1' 'even in a mean'
    warns_once 'prof-diff run/rank0 run --per-step' 'no step marked'
    warns_once 'prof-kernels run --by step' 'no step is recorded in rank 1'
    warns_once 'prof-kernels run --step 1' 'rank 1' '--step keeps nothing'
    try 0 'prof-kernels run --strict && prof-steps run -r 0 --strict'
}

@test "ranks that the job's size implies are missed in one short line" {
    local rank
    for rank in 0 7; do
        put run/r$rank/$OUT/kernel_details.csv "$HEADER" 1,a,A,AI_CORE,0,10,2
        put run/r$rank/profiler_metadata.json "{\"distributed_args\": {\"rank\": $rank, \"world_size\": 1024}}"
    done
    warns_once 'prof-kernels run' '1024 ranks' 'ranks 1-6, 8-1023'
    [ "${#stderr}" -lt 120 ]
    try 0 'prof-kernels run -r 0,7 --strict && prof-kernels run/r7 --strict && prof-kernels run/* --strict'
    mkdir rank7
    cp -R run/r7 rank7
    try 0 'prof-kernels rank7 --strict'
    put run/r0/profiler_info_0.json {}
    put run/r0/profiler_metadata.json '{"parallel_group_info": {"a": {"global_ranks": [0, 1], "group_name": "tp"},' \
        '"b": {"global_ranks": [0, 1, 2, 3, 4, 5, 6, 7], "group_rank": 0, "group_name": "default_group"}}}'
    warns_once 'prof-steps run' '8 ranks' 'ranks 1-6'
}

@test "prof-diff says when a side has no rows" {
    put empty.csv type,core,count,total_us
    put full.csv type,core,count,total_us A,AI_CORE,1,5.000
    warns_once 'prof-diff full.csv empty.csv' 'empty.csv has no rows' removed
    warns_once 'prof-diff empty.csv full.csv' 'empty.csv has no rows' added
}

@test "a call that lasts for days is a bad timestamp, and one of minutes is not" {
    local header='Level,API Name,Time(us),Count,Avg(us),Min(us),Max(us)'
    put slow.csv "$header" acl,sync,9e8,1,9e8,9e8,9e8
    put bad.csv "$header" acl,sync,2e11,2,1e11,1,2e11
    try 0 'prof-api slow.csv --strict'
    warns_once 'prof-api bad.csv' '55 hours'
}

@test "a broken trace gets its remedy, and the profiler's level is not blamed" {
    put run/trace_view.json '[{"name": "aten::mm", "cat": "cpu_op", "ph": "X", "ts": 1, "dur": 4}][{"name":'
    try 1 'prof-api run'
    says 'parse the profile again'
    [[ $stderr != *Level1* ]]
}

@test "starts that a spreadsheet rounded are gone, even if it wrote them in full" {
    { echo 'Name,Type,Stream ID,Start Time(us),Duration(us)' && seq -f 'k%g,K,2,1736412345678900,3' 9; } >k.csv
    try 0 'prof-kernels k.csv --by none -c total_us --no-header'
    prints 27.000
    try 1 'prof-steps k.csv'
    says rounded
}

@test "settings are one flat list, whoever wrote them" {
    put a_ascend_pt/profiler_info_0.json '{"config": {"common_config": {"activities": ["CPU", "NPU"], "schedule": {"active": 2},' \
        '"with_stack": false}, "experimental_config": {"_profiler_level": "Level2", "_host_sys": [], "_gc": null}},' \
        '"start_info": {"freq": 100}, "cann_version": "8.0", "rank_id": 0}'
    put a_ascend_pt/profiler_metadata.json '{"ENV_VARIABLES": {"HCCL_ALGO": "a,b", "UNSET": ""}, "distributed_args": {"world_size": 1}}'
    try 0 'prof-export settings a_ascend_pt -c setting,value --no-header --strict'
    prints framework,pytorch level,2 'activities,CPU;NPU' schedule.active,2 with_stack,false \
        profiler_level,Level2 cann_version,8.0 world_size,1 'HCCL_ALGO,"a,b"'
    agree 'prof-export settings a_ascend_pt' 'prof-export settings a_ascend_pt --ndjson | prof-export settings'
    put PROF_1_x/host/sample.json '{"profLevel": "l0", "app": "./secret", "ai_core_metrics": "PipeUtilization"}'
    try 0 'prof-export settings PROF_1_x -c setting,value --no-header'
    prints framework,msprof level,0 profLevel,l0 ai_core_metrics,PipeUtilization
    put b_ascend_ms/profiler_info.json '{"profiler_parameters": {"profiler_level": "Level1"}'
    warns_once 'prof-export settings b_ascend_ms -c value' 'damaged JSON'
}

@test "settings name a file of 0 bytes, though there is no other" {
    mkdir a_ascend_pt
    touch a_ascend_pt/profiler_metadata.json
    try 1 'prof-export settings a_ascend_pt -c setting,value --no-header'
    prints framework,pytorch
    says 'profiler_metadata.json: the file is empty'
}

@test "a key of directories needs them" {
    warns_once 'prof-export kernels "$DEMO" | prof-kernels --by dir' '-c +dir'
}
