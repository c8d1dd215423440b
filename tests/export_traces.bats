#!/usr/bin/env bats
# Ascend's traces as the only source of kernels, steps, communication and device-events.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154

load helper
load events

device() {
    task MatMul AI_CORE 1 100 110 '"Physic Stream Id":2,"Task Id":5'
    task Add KERNEL_AIVEC 2 115 120
    task MEMCPY_ASYNC PCIE_DMA_SQE 3 90 95 '"data size(Byte)":64'
    task EVENT_WAIT EVENT_WAIT_SQE 4 110 115
    task EVENT_RECORD EVENT_RECORD 5 120 121
    task 'Notify Wait' FFTS_PLUS 6 118 140
    span '' hcom_allReduce__1_0_1 4 0 118 140 '"connection_id":6'
    span '' Notify_Wait 4 1 118 140 '"task type":"Notify_Wait"'
    span '' Computing 5 0 100 110
    span '' Other 5 0 100 110
    span '' OnDpu 6 0 100 110 '"Task Type":"AI_CPU"'
    process 3 'Ascend Hardware'
    process 4 HCCL
    process 5 'Overlap Analysis'
    process 6 DPU
}

@test "a trace alone gives kernels, steps, collectives and device-events" {
    device | trace trace_view.json
    try 0 'prof-export kernels trace_view.json -c stream,task,name,core,start_us,duration_us,wait_us --no-header'
    says_nothing
    prints 2,5,MatMul,AI_CORE,100.000,10.000,0.000 7,,Add,AI_VECTOR_CORE,115.000,5.000,5.000 \
        ,,hcom_allReduce__1_0_1,COMMUNICATION,118.000,22.000,0.000
    try 0 'prof-export steps trace_view.json -c computing_us,comm_exposed_us,free_us --no-header'
    prints 15.000,20.000,5.000
    try 0 'prof-export comm trace_view.json -c op,name,elapsed_us,bytes --no-header'
    prints allReduce,hcom_allReduce__1_0_1,22.000,
    try 0 'prof-export device-events trace_view.json -c kind,name,start_us,bytes --no-header'
    prints copy,MEMCPY_ASYNC,90.000,64 event,EVENT_WAIT,110.000,
    agree 'prof-export kernels trace_view.json' 'gzip <trace_view.json | prof-export kernels'
    try 0 'prof-kernels trace_view.json'
    says 'no type is recorded' 'a trace has none'
}

@test "a core that the trace does not tell apart is unknown" {
    { task Add AI_CORE 1 1 2 && task Loss MIX_AIV 2 2 3 && task Mul Other 3 3 4 &&
        task PROFILING_ENABLE Other 4 4 5; } | trace t.json
    try 0 'prof-export kernels t.json -c name,core --no-header'
    prints Add, Loss,MIX_AIV Mul,
}

@test "a table or statistics are preferred to the trace, unless --using says otherwise" {
    device | trace run/trace_view.json
    put run/op_statistic.csv 'OP Type,Core Type,Count,Total Time(us)' MatMulV2,AI_CORE,1,10
    try 0 'prof-kernels run -c type,count --no-header'
    prints MatMulV2,1
    put run/kernel_details.csv 'Name,Type,Start Time(us),Duration(us)' MatMul,MatMulV2,100,10
    try 0 'prof-export ranks run -c has --no-header'
    prints 'kernels;kernel-stats;calls;api'
    try 0 'prof-export kernels run --using trace -c name --no-header'
    prints MatMul Add hcom_allReduce__1_0_1
    try 0 'prof-export kernels run --using trace -c type'
    says 'a trace has none'
    try 0 'prof-export comm run --using trace -c name --no-header'
    prints hcom_allReduce__1_0_1
}

@test "a trace without tasks or collectives lacks them, and is not an empty answer" {
    op aten::add 1 1 2 | trace run/rank0/trace_view.json
    try 1 'prof-kernels run'
    says 'no kernels in rank 0' ProfilerActivity.NPU
    task Add AI_CORE 1 1 2 | trace run/rank1/trace_view.json
    try 0 'prof-export kernels run -c rank,name --no-header'
    prints 1,Add
    says 'warning: no kernels in rank 0'
    try 1 'prof-comm run'
    says 'no comm in ranks 0, 1'
    try 0 'prof-export ranks run -c has --no-header'
    prints 'calls;api' 'kernels;calls;api;steps'
}

@test "a task is in the step that asked for it, and one without a launch in that of its neighbours" {
    { op ProfilerStep#1 1 10 20 && op ProfilerStep#2 1 20 90 && launch 1 12 1 && launch 2 18 1 &&
        launch 3 25 1 && task Before AI_CORE 9 11 12 && task A AI_CORE 1 30 31 &&
        task Between AI_CORE 9 31 32 && task B AI_CORE 2 32 33 && task C AI_CORE 3 40 41 &&
        task Last AI_CORE 9 41 42; } | trace t.json
    try 0 'prof-export kernels t.json -c name,step --no-header'
    prints Before, A,1 Between,1 B,1 C,2 Last,2
    try 0 'prof-export steps t.json -c step,computing_us,preparing_us --no-header'
    prints 1,3.000,20.000 2,2.000,20.000 ,1.000,
}

@test "the files of 2023 are one for each device and iteration" {
    local device step
    for device in 0 1; do
        for step in 1 2; do
            { span 'Iteration Time' "Iteration $step" 3 10036 "${step}00" "${step}50" &&
                task "K$device" AI_CORE 0 "${step}10" "${step}20"; } |
                trace "PROF_000001_20230818142704322_A/device_$device/timeline/msprof_${device}_2_$step.json"
        done
    done
    try 0 'prof-export kernels . -c device,step,name --no-header'
    prints 0,1,K0 1,1,K1 0,2,K0 1,2,K1
    agree 'prof-steps .' 'prof-steps */*/timeline/*.json'
    try 0 'prof-export ranks . -c steps --no-header'
    prints 1-2
}

@test "the devices of one trace are told apart by their labels" {
    { task A AI_CORE 1 10 20 && task B AI_CORE 2 10 20 | sed 's/"pid":3/"pid":8/' &&
        printf '{"ph":"M","name":"process_labels","pid":%s,"args":{"labels":"NPU %s"}}\n' 3 4 8 5; } |
        trace t.json
    try 0 'prof-export steps t.json -c device,computing_us --no-header'
    prints 4,10.000 5,10.000
}

@test "a task with a bad time is named, and the others are read" {
    { task A AI_CORE 1 10 20 && task B AI_CORE 2 30 25; } | trace t.json
    try 1 'prof-export kernels t.json -c name --no-header'
    prints A
    says 't.json: the event that ends at byte' 'dur: expected microseconds, found "-5"'
}

@test "a graph's replays, and its collectives, are in the steps that they ran in" {
    local step
    { launch 1 101 1 && launch 2 102 1 && launch 3 390 1 && task Sample AI_CORE 3 395 396 &&
        for step in 1 2 3; do
            op "ProfilerStep#$step" 1 "${step}00" "${step}99"
            task Graphed AI_CORE 1 "${step}10" "${step}20" '"Model Id":5'
            span '' "hcom_allReduce__1_0_$step" 4 0 "${step}20" "${step}30" '"connection_id":2,"model id":5'
        done; } | trace t.json
    try 0 'prof-export kernels t.json -q -c step,launch_us --no-header'
    prints 1, 1, 2, 2, 3, 3, 3,390.000
}

@test "each device has iterations of its own" {
    { span 'Iteration Time' 'Iteration 1' 3 1 0 100 && task A AI_CORE 1 80 81 &&
        span 'Iteration Time' 'Iteration 2' 8 1 70 160 && task B AI_CORE 1 82 83 | sed 's/"pid":3/"pid":8/' &&
        process 3 'Ascend Hardware' && process 8 'Ascend Hardware'; } | trace t.json
    try 0 'prof-export kernels t.json -c name,step --no-header'
    prints A,1 B,2
}

# alike STATUS ARGUMENTS: prof-export prints and says the same wherever its pieces end.
alike() {
    try "$1" "PROF_CHUNK_BYTES=1 prof-export $2 -j 1"
    local records=$output messages=$stderr size
    for size in 97 700 5000 300000; do
        try "$1" "PROF_CHUNK_BYTES=$size prof-export $2 -j 3"
        same "$output" "$records"
        same "$stderr" "$messages"
    done
}

@test "threads: a trace reads the same in pieces of any size" {
    generate npu steps=2 kernels=40 files=trace_view
    generate gpu steps=2 kernels=400 form=gpu
    alike 0 'kernels,calls,device-events npu -c kernels.+op,kernels.op_shapes,kernels.source'
    [ "${#lines[@]}" -gt 300 ]
    alike 0 'kernels gpu -c +op,op_shapes,source'
    [ "${#lines[@]}" -gt 800 ]
}

@test "threads: what looks like the end of an event misleads no piece, and a fault keeps its offset" {
    local i
    for i in $(seq 40); do
        op 'a},{' 1 "$i" $((i + 1)) '"list":[{"ph":"X"},{"ph":"X"}],"text":"},{\"ph\":\"X\"},{"'
    done >events
    trace trace_view.json <events
    alike 0 'calls trace_view.json -c name --no-header'
    same "$(uniq -c <<<"$output" | xargs)" '40 a},{'

    sed '20s/"ts":20/"ts":"x"/; 30s/"dur":/"dur"/' events | trace trace_view.json
    alike 1 'calls trace_view.json -c name --no-header'
    [ "${#lines[@]}" -eq 28 ]
    says "the event that ends at byte $(($(head -n 20 events | wc -c) + 1)): ts: expected microseconds" \
        "byte $(($(grep -bo '"dur"1' trace_view.json | cut -d: -f1) + 5)): expected a colon"
}

@test "threads: a packed trace that is cut fails in one place, and only if that is reached" {
    generate npu steps=2 kernels=400 files=trace_view
    gzip <npu/*/*/trace_view.json | head -c -5 >trace_view.json.gz
    alike 1 'api trace_view.json.gz'
    says 'the gzip data is cut off' 'the rest cannot be read'
    sed '400s/"ph":/"ph"/' npu/*/*/trace_view.json | gzip | head -c -5 >trace_view.json.gz
    alike 1 'api trace_view.json.gz'
    says 'expected a colon'
    [[ $stderr != *gzip* ]]
}

@test "threads: kinds that share a pass over a trace come out as they do alone" {
    generate run ranks=2 steps=2 kernels=40 form=gpu
    sed '0,/"cat": "cpu_op"/s/"cat": "cpu_op"\(.*\)"dur": /"cat": "cpu_op"\1"dur": -/' \
        run/rank1.pt.trace.json >bad.pt.trace.json
    local input
    for input in run run/rank1.pt.trace.json; do
        agree "prof-export kernels,steps,comm $input -c kernels.+op -j 2 | grep -v '^#'" \
            "prof-export kernels $input -c +op; prof-export steps $input; prof-export comm $input"
        agree "prof-export steps,kernels $input -c kernels.+op | grep -v '^#'" \
            "prof-export steps $input; prof-export kernels $input -c +op"
    done
    # Only the kernels' operators rest on the bad event.
    try 1 'prof-export kernels,steps bad.pt.trace.json -c kernels.+op'
    same "$(grep -c 'dur: expected microseconds' <<<"$stderr")" 1
}
