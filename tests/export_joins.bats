#!/usr/bin/env bats
# prof-export: the joins and totals of serving, of jobs on several nodes, and of other writers.
# shellcheck disable=SC2016

load helper
load tasks

TIMES='-c bytes,vendor_transit_us,vendor_wait_us,vendor_sync_us,vendor_idle_us --no-header'

@test "each replay of a kernel has its own counters" {
    tasks_database x.db "$(kernel 1 mm AI_CORE 200 230; ran 1 0 10; ran 1 100 120; ran 1 300 340
        kernel 2 add AI_CORE 50 55; counted 1 aic_total_time 9; counted 2 aic_total_time 4
        counted 1 aic_total_time NULL 29; counted 1 aic_mac_time 1 2 3)"
    try 0 'prof-export kernels x.db -c name,duration_us,aic_us,aic_mac_us --no-header'
    prints mm,10.000,9.000,1.000 add,5.000,4.000, mm,20.000,,2.000 mm,30.000,29.000,3.000 mm,40.000,,
}

@test "each replay of a collective has the tasks that ran within it" {
    tasks_database x.db "$(collective 7 hcom_allReduce__1_0_2 100 190; collective 8 hcom_allReduce__1_0_1 0 30
        subtask 1 7 wait 100 150; subtask 2 7 copy 150 190 64; subtask 1 8 wait 0 10; subtask 2 8 copy 10 30 64
        ran 2 500 600)"
    try 0 "prof-export comm x.db $TIMES"
    prints 64,40.000,50.000,50.000,0.000 64,20.000,10.000,10.000,0.000
    try 0 'prof-export links x.db -c bytes,transit_us --no-header'
    prints 128,60.000
}

@test "a replay is of the step in which it ran, not of that in which the graph was captured" {
    tasks_database x.db "$(kernel 1 mm AI_CORE 210 220; ran 1 110 120)
        UPDATE TASK SET connectionId = 5, modelId = 1;
        CREATE TABLE STEP_TIME (id, startNs, endNs);
        INSERT INTO STEP_TIME VALUES (1, 0, 100000), (2, 100000, 200000), (3, 200000, 300000);
        CREATE TABLE CANN_API (startNs, endNs, type, globalTid, connectionId, name);
        INSERT INTO CANN_API VALUES (1000, 2000, 10000, 1, 5, 1);"
    try 0 'prof-export kernels x.db -c step --no-header'
    prints 2 3
}

@test "RDMA is in transit until the tasks that close it have ended, on each plane" {
    tasks_database x.db "$(collective 1 hcom_allGather__1_0_1 0 100; subtask 1 1 wait 0 10
        subtask 2 1 payload 10 11 300; subtask 3 1 payload 11 12 200; subtask 4 1 notify 12 13 4
        subtask 5 1 wait 13 70; subtask 6 1 notify 70 71 4; subtask 7 1 wait 71 80; subtask 8 1 wait 85 100
        subtask 9 1 payload 12 13 50 1 2; subtask 10 1 notify 13 14 4 1; subtask 11 1 wait 14 30 0 1
        subtask 12 1 notify 30 31 4 1; subtask 13 1 wait 31 32 0 1
        collective 2 hcom_receive__1_1_1 200 240; subtask 21 2 payload 200 201 7
        subtask 22 2 notify 201 202 4; subtask 23 2 wait 202 230; subtask 24 2 wait 230 240)"
    try 0 "prof-export comm x.db $TIMES"
    prints 550,70.000,25.000,10.000,5.000 7,30.000,10.000,0.000,0.000
    try 0 'prof-export links x.db -c op,dst_index,transport,bytes,transit_us --no-header'
    prints allgather,1,RDMA,500,70.000 allgather,2,RDMA,50,20.000 receive,1,RDMA,7,30.000
}

@test "sends that are under way together count once on their link" {
    tasks_database x.db "$(collective 1 hcom_send__1_0_1 0 100; subtask 1 1 payload 0 1 5 0 1; subtask 2 1 payload 1 2 5 0 2
        subtask 3 1 payload 2 3 5 0 1; subtask 4 1 notify 3 4; subtask 5 1 wait 4 100)"
    try 0 'prof-export links x.db -c dst_index,bytes,transit_us --no-header'
    prints 1,10,100.000 2,5,99.000
}

@test "replays that share an operation's id, or overrun it, keep their own tasks" {
    tasks_database x.db "$(collective 1 hcom_send__1_0_1 0 30; collective 1 hcom_send__1_0_2 100 130
        collective 1 hcom_send__1_0_3 200 230; subtask 1 1 copy 0 31 10; subtask 1 1 copy 100 131 20
        subtask 1 1 copy 200 230 30)"
    try 0 'prof-export comm x.db -c bytes,vendor_transit_us --no-header'
    prints 10,30.000 20,30.000 30,30.000
}

@test "RDMA whose end the capture lacks has bytes, and no times" {
    tasks_database x.db "$(collective 1 hcom_allGather__1_0_1 0 20; subtask 1 1 payload 0 1 300; subtask 2 1 wait 1 20)"
    try 0 "prof-export comm x.db $TIMES && prof-export links x.db -c bytes,transit_us --no-header"
    prints 300,,,, 300,
    says 'no end in the capture'
}

@test "UB moves data, beside SDMA" {
    tasks_database x.db "$(collective 1 hcom_allGather__1_0_1 0 50; subtask 1 1 wait 0 5; subtask 2 1 ub 5 45 900)"
    try 0 "prof-export comm x.db $TIMES && prof-export links x.db -c transport,bytes --no-header"
    prints 900,40.000,5.000,5.000,5.000 UB,900
    put communication.json '{"hcom_send__1_0_1@5": {"Communication Time Info": {"Elapse Time(ms)": 1},' \
        '"Communication Bandwidth Info": {"HCCS": {"Transit Size(MB)": 1}, "SDMA": {"Transit Size(MB)": 2},' \
        '"UB": {"Transit Size(MB)": 4}}}}'
    try 0 'prof-export comm communication.json -c bytes --no-header'
    prints 6000000
}

@test "msprof's total is no operation and no link" {
    local times='{"Communication Time Info": {"Elapse Time(ms)": 1}}'
    local link='{"0-1": {"Transport Type": "HCCS", "Transit Size(MB)": 1, "Transit Time(ms)": 1}}'
    put run/communication.json "{\"hcom_send__1_0_1@5\": $times, \"Total HCCL Operators\": $times}"
    put run/communication_matrix.json "{\"hcom_send__1_0_1@5\": $link, \"Total HCCL Operators\": $link}"
    try 0 'prof-export comm run -c op --no-header && prof-export links run -c op --no-header'
    prints send send
}

@test "msMonitor's databases need no tasks for their operations, and know no block counts" {
    tasks_database comm.db "$(collective 1 hcom_allGather_AicpuKernel_1_0_1 0 50) DROP TABLE TASK;"
    try 0 'prof-export comm comm.db -c op,elapsed_us,bytes --no-header'
    prints allGather,50.000,
    tasks_database kernels.db "$(kernel 1 mm KERNEL_AICORE 0 5) UPDATE COMPUTE_TASK_INFO SET blockNum = 4294967295;"
    try 0 'prof-export kernels kernels.db -c core,block_dim --no-header'
    prints AI_CORE,
}

@test "the first databases have columns in snake case, and their durations swapped" {
    tasks_database x.db "$(intern aten::empty)
        CREATE TABLE RANK_DEVICE_MAP (rank_id, device_id); INSERT INTO RANK_DEVICE_MAP VALUES (6, 2);
        CREATE TABLE OP_MEMORY (name, size, allocation_time, release_time, active_release_time,
            active_duration, duration, stream_ptr, device_id);
        INSERT INTO OP_MEMORY VALUES (1, 512, 1000, 4000, 6000, 3000, 5000, 9, 2);"
    try 0 'prof-export tensors x.db -c rank,device,bytes,duration_us,active_duration_us --no-header'
    prints 6,2,512,3.000,5.000
}

@test "a database that ends inside its last page is refused" {
    tasks_database whole.db "$(kernel 1 mm AI_CORE 0 5)"
    head -c -1 whole.db >cut.db
    try 1 'prof-export kernels cut.db'
    says cut.db 'cut short'
    prints ''
}

@test "MindSpore's steps in a trace have a prefix and no category" {
    put trace_view.json '[{"ph": "X", "name": "Python::PythonObserved::ProfilerStep#8", "pid": 1, "tid": 1, "ts": 0, "dur": 9, "cat": ""},' \
        '{"ph": "X", "name": "AscendCL@aclnnAdd", "pid": 2, "tid": 1, "ts": 3, "dur": 1, "args": {"level": "acl"}}]'
    try 0 'prof-export calls trace_view.json -c step,name --no-header'
    prints 8,aclnnAdd
}

@test "MindSpore's memory files have the rank where the device should be" {
    local out=run/x_ascend_ms/ASCEND_PROFILER_OUTPUT devices='prof-export memory,tensors run -c device | grep "^[0-9\"]" | uniq'
    put $out/memory_record.csv 'Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Total Active(MB),Device Type' \
        MindSpore,10,1,2,1,NPU:11
    put $out/operator_memory.csv 'Name,Size(KB),Allocation Time(us),Duration(us),Device Type' mm,4,10,5,NPU:3
    put run/x_ascend_ms/profiler_info_11.json '{"ms_version": "2.6.0"}'
    try 0 "$devices"
    prints 3
    try 0 "prof-memory $out/memory_record.csv -c rank,device --no-header"
    prints 11,
    put run/x_ascend_ms/profiler_info_11.json '{"ms_version": "2.4.10"}'
    sed -i s/NPU:3/NPU:11/ $out/operator_memory.csv
    try 0 "prof-memory holders run -c device --no-header | uniq"
    prints '""'
    echo GE,9,0,2,0,NPU:3 >>$out/memory_record.csv
    try 0 "$devices"
    prints 3
}

@test "a module's counter that wrapped is an unknown sample, however it was exported" {
    local unit size
    for size in KB:-1 KB:-0.0009765625 MB:-9.5367431640625e-07 KB:18014398509481983 MB:17592186044416.0; do
        unit=${size%:*}
        put npu_module_mem.csv "Component,Timestamp(us),Total Reserved($unit),Device" "HCCL,1,${size#*:},NPU:0" HCCL,2,0,NPU:0
        try 0 'prof-export modules npu_module_mem.csv -c time_us,reserved_bytes --no-header --strict'
        prints 1.000, 2.000,0
        try 0 'prof-memory components npu_module_mem.csv --strict'
    done
    tasks_database x.db 'CREATE TABLE NPU_MODULE_MEM (moduleId, timestampNs, totalReserved);
        INSERT INTO NPU_MODULE_MEM VALUES (3, 1000, -1), (3, 2000, 0);'
    try 0 'prof-export modules x.db -c time_us,reserved_bytes --no-header --strict'
    prints 1.000, 2.000,0
}

@test "a block of the graph engine that was never freed is still alive" {
    put operator_memory.csv \
        'Name,Size(KB),Allocation Time(us),Release Time(us),Duration(us),Release Total Allocated(MB),Release Total Reserved(MB)' \
        cann::kept,1,5,5,0,0,0 cann::brief,1,6,6,0,0,2
    tasks_database x.db "$(intern kept brief)
        CREATE TABLE OP_MEMORY (name, size, allocationTime, releaseTime, duration, releaseTotalReserved, streamPtr);
        INSERT INTO OP_MEMORY VALUES (1, 1024, 5000, 5000, 0, 0, NULL), (2, 1024, 6000, 6000, 0, 2, NULL);"
    for source in operator_memory.csv x.db; do
        try 0 "prof-export tensors $source -c name,release_us --no-header"
        prints cann::kept, cann::brief,6.000
        try 0 "prof-memory tensors $source --unreleased -c name --no-header"
        prints cann::kept
    done
}

@test "export_summary takes msprof-analyze's options, which change nothing" {
    mkdir -p run/a_ascend_pt/ASCEND_PROFILER_OUTPUT
    cd run/a_ascend_pt/ASCEND_PROFILER_OUTPUT
    tasks_database ascend_pytorch_profiler_0.db "$(kernel 1 mm AI_CORE 0 5)
        CREATE TABLE CANN_API (startNs, endNs, type, globalTid, name);"
    try 0 'prof-export -m export_summary -d ../..'
    mv kernel_details.csv first
    rm api_statistic.csv
    try 0 'prof-export cluster -m export_summary -d ../.. --force --agent --export_type db \
        --parallel_mode concurrent --step_id 4 -o there --output_path there'
    says_nothing
    cmp first kernel_details.csv
    [ ! -e there ]
}
