#!/usr/bin/env bats
# prof-export's memory kinds: every writer's header, the card's zero, and databases.
# shellcheck disable=SC2016
load helper

OUT=run/w_20250101000000000_ascend_pt/ASCEND_PROFILER_OUTPUT
MSPROF=run/PROF_000001_20250101000000000_ABC/mindstudio_profiler_output
LIFE=device,name,bytes,alloc_us,release_us,duration_us,alloc_allocated_bytes,release_allocated_bytes

totals() {
    echo "Allocation Total Allocated($1),Allocation Total Reserved($1),Release Total Allocated($1),Release Total Reserved($1)"
}

# database SQL: a main database with some strings and these further tables.
database() {
    mkdir -p $OUT
    sqlite3 $OUT/ascend_pytorch_profiler_3.db "
        CREATE TABLE STRING_IDS (id INTEGER PRIMARY KEY, value TEXT);
        INSERT INTO STRING_IDS VALUES (1, 'GE'), (2, 'app'), (3, 'device'), (4, 'Conv'), (5, 'aten::add'),
            (6, 'allocate'), (7, 'release'), (8, 'PTA');
        CREATE TABLE SESSION_TIME_INFO (startTimeNs, endTimeNs);
        INSERT INTO SESSION_TIME_INFO VALUES (1000, 9000);
        $1"
}

@test "PyTorch's older tensors keep every digit of their times" {
    put $OUT/operator_memory.csv "Name,Size(KB),Allocation Time(us),Release Time(us),Duration(us),$(totals MB),Device Type" \
        $'a,0.5,1700000000000000.001\t,1700000000000002.002\t,2.001,1.5,4,1,4,NPU:4\r'
    try 0 "prof-export tensors run -c $LIFE --no-header"
    prints 4,a,512,1700000000000000.001,1700000000000002.002,2.001,1572864,1048576
}

@test "MindSpore 2.3's tensors have a final comma, no card and no release column" {
    put profiler/operator_memory_2.csv "Name,Size(KB),Allocation Time(us),Duration(us),$(totals MB),Device," \
        freed,1,100.5,20,2,4,1,4,Ascend, held,2,110,,3,4,0,0,Ascend, ,1,120,0,3,4,2,4,Ascend,
    try 0 "prof-export tensors profiler -c rank,$LIFE --no-header"
    prints 2,,freed,1024,100.500,120.500,20.000,2097152,1048576 2,,held,2048,110.000,,,3145728, \
        2,,,1024,120.000,120.000,0.000,3145728,2097152
    says_nothing
    try 0 'prof-memory tensors --unreleased -c name --no-header <profiler/operator_memory_2.csv'
    prints held
}

@test "msprof's slices are read together, in KB, and a duration of 0 is never freed" {
    local header
    header="Device_id,Name,Size(KB),Allocation Time(us),Duration(us),$(totals KB),Device"
    put $MSPROF/operator_memory_slice_0_20250101000001.csv "$header" 1,a,1,100,5,2,4,1,4,NPU:1
    put $MSPROF/operator_memory_slice_1_20250101000002.csv "$header" 1,b,1,110,0,3,4,0,0,NPU:1
    put $MSPROF/memory_record_20250101000001.csv \
        'Device_id,Component,Timestamp(us),Total Allocated(KB),Total Reserved(KB),Device' 1,GE,90,2,4,NPU:1
    try 0 "prof-export tensors run -c $LIFE,origin_us --no-header"
    prints 1,a,1024,100.000,105.000,5.000,2048,1024,90.000 1,b,1024,110.000,,,3072,,90.000
    try 0 'prof-export memory run -c component,allocated_bytes,reserved_bytes --no-header'
    prints GE,2048,4096
}

@test "the MB of MindSpore's memory records are 1000 KB, and PyTorch's are not" {
    local header='Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Total Active(MB),Device Type'
    put mindspore.csv "$header" MindSpore,1,1.024,2.048,N/A,NPU:0
    put pytorch.csv "$header" PTA,1,1,2,,NPU:0
    for file in mindspore.csv pytorch.csv; do
        try 0 "prof-export memory $file -c allocated_bytes,reserved_bytes,active_bytes --no-header"
        prints 1048576,2097152,
    done
}

@test "MindSpore's pool events are in nanoseconds and bytes, and give holders its peak" {
    put profiler/cpu_ms_memory_record_0.txt 'Timestamp(ns),Total Allocated(Byte),Total Reserved(Byte),Total Active(Byte)' \
        1700000000000000001,512,4096,512 1700000000000002001,1536,4096,2048
    put profiler/operator_memory_0.csv "Name,Size(KB),Allocation Time(us),Duration(us),$(totals MB),Device," \
        Add,1,1700000000000002.001,,0,0,0,0,Ascend,
    try 0 'prof-export memory profiler -c component,time_us,allocated_bytes,active_bytes --no-header'
    prints MindSpore,1700000000000000.001,512,512 MindSpore,1700000000000002.001,1536,2048
    try 0 'prof-memory holders profiler -c name,bytes,at_us --no-header'
    prints Add,1024,2.000 '(unlisted),512,2.000'
}

@test "a card's zero is the earliest time in any of its three tables" {
    put $OUT/memory_record.csv 'Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Device Type' \
        PTA,50,1,1,NPU:0 PTA,60,1,1,NPU:1 PTA,5,1,1,NPU:2
    put $OUT/operator_memory.csv 'Name,Size(KB),Allocation Time(us),Release Time(us),Device Type' a,1,40,,NPU:0
    put $OUT/npu_module_mem.csv 'Device_id,Component,Timestamp(us),Total Reserved(MB),Device' 1,HCCL,30,1,NPU:1
    try 0 'prof-export memory run -c device,origin_us --no-header'
    prints 0,40.000 1,30.000 2,5.000
    agree 'prof-memory run' 'prof-export memory run | prof-memory'

    put $OUT/npu_module_mem.csv 'Component,Timestamp(us),Total Reserved(MB),Device'
    try 0 'prof-export memory run -c origin_us --no-header'
    prints 40.000 60.000 5.000
}

@test "a bad row is reported once, and only by its own table" {
    put $OUT/memory_record.csv 'Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Device Type' \
        PTA,soon,1,1,NPU:0 PTA,60,1,1,NPU:0
    put $OUT/operator_memory.csv 'Name,Size(KB),Allocation Time(us),Release Time(us),Device Type' a,1,70,,NPU:0
    try 1 'prof-export memory run 2>&1 >/dev/null | grep -c soon'
    prints 1
    try 0 'prof-export tensors run -c origin_us --no-header'
    prints 60.000
}

@test "a database gives the text files' records, from the start of its session" {
    database "
        CREATE TABLE NPU_MEM (type, ddr, hbm, timestampNs, deviceId);
        INSERT INTO NPU_MEM VALUES (2, 5, 70.0, 2000, 0), (3, 0, 999, 2000, 0);
        CREATE TABLE MEMORY_RECORD (component, timestamp, totalAllocated, totalReserved, totalActive, streamPtr, deviceId);
        INSERT INTO MEMORY_RECORD VALUES (1, 3000, 10, 20, 0, NULL, 0), (8, 4000, 0, 40, 0, 7, 0);
        CREATE TABLE OP_MEMORY (name, size, allocationTime, releaseTime, streamPtr, deviceId);
        INSERT INTO OP_MEMORY VALUES (4, 10, 3000, NULL, NULL, 0), (5, 30, NULL, 4000, 7, 0);
        CREATE TABLE ENUM_MODULE (id INTEGER PRIMARY KEY, name TEXT);
        INSERT INTO ENUM_MODULE VALUES (3, 'HCCL');
        CREATE TABLE NPU_MODULE_MEM (moduleId, timestampNs, totalReserved, deviceId);
        INSERT INTO NPU_MODULE_MEM VALUES (3, 5000, 64, 0), (99, 5000, 1, 0)"
    try 0 'prof-export memory run --no-header | cut -d, -f1,3-'
    prints 3,0,APP,,2.000,,75,,1.000 3,0,GE,,3.000,10,20,,1.000 3,0,PTA,7,4.000,0,40,0,1.000
    try 0 'prof-memory tensors run --time 2us..3us -c name,bytes,alloc_us,release_us --no-header'
    prints cann::Conv,10,2.000, aten::add,30,,3.000
    try 0 'prof-export modules run -c component,time_us,reserved_bytes,origin_us --no-header'
    prints HCCL,5.000,64,1.000 99,5.000,1,1.000
}

@test "memory that lies outside its database's session counts from its own earliest time" {
    local db=$OUT/ascend_pytorch_profiler_3.db
    database "
        CREATE TABLE MEMORY_RECORD (component, timestamp, totalAllocated, totalReserved);
        INSERT INTO MEMORY_RECORD VALUES (8, 70000, 10, 20), (8, 60000, 0, 20);
        CREATE TABLE OP_MEMORY (name, size, allocationTime, releaseTime);
        INSERT INTO OP_MEMORY VALUES (5, 10, NULL, 60000), (5, 10, 50000, NULL)"
    for session in 1000,9000 80000,90000 80000,NULL; do
        sqlite3 $db "UPDATE SESSION_TIME_INFO SET (startTimeNs, endTimeNs) = ($session)"
        try 0 'prof-export memory run -c origin_us --no-header --strict'
        prints 50.000 50.000
        says 'no memory record lies within the profiling session'
    done
    for session in 1000,50000 1000,NULL 1000,0; do
        sqlite3 $db "UPDATE SESSION_TIME_INFO SET (startTimeNs, endTimeNs) = ($session)"
        try 0 'prof-export memory run -c origin_us --no-header'
        prints 1.000 1.000
        says_nothing
    done
}

@test "msprof's raw events are paired by address" {
    database "
        CREATE TABLE NPU_OP_MEM (operatorName, addr, type, size, timestampNs, totalAllocate, totalReserve, component, deviceId);
        INSERT INTO NPU_OP_MEM VALUES (4, 64, 7, 1, 2000, 0, 8, 1, 0), (4, 64, 7, 2, 5000, 4, 8, 1, 0),
            (4, 64, 6, 2, 3000, 2, 8, 1, 0), (4, 96, 6, 4, 4000, 6, 8, 1, 0),
            (4, 32, 7, 1, 6000, 4, 8, 1, 0), (4, 32, 6, 1, 6000, 5, 8, 1, 0)"
    try 0 "prof-export tensors run -c $LIFE --no-header"
    prints 0,cann::Conv,1,,2.000,,,0 0,cann::Conv,2,3.000,5.000,2.000,2,4 \
        0,cann::Conv,1,6.000,6.000,0.000,5,4 0,cann::Conv,4,4.000,,,6,
    try 0 'prof-memory run -c component,allocated_bytes,allocated_at_us --no-header'
    prints GE,6,3.000
}

@test "a profile without memory files says how to collect them" {
    put $OUT/kernel_details.csv 'Name,Start Time(us),Duration(us)' Add,1,2
    try 1 'prof-memory run'
    says profile_memory=True
}

@test "a directory and a pipe give the same views" {
    for view in peak:memory curve:memory tensors:tensors components:modules; do
        agree "prof-memory ${view%:*} \"\$DEMO\" -j 1" "prof-export ${view#*:} \"\$DEMO\" | prof-memory ${view%:*} -j 3"
    done
    prof-export memory "$DEMO" >memory.csv
    agree 'prof-memory holders "$DEMO"' 'prof-export tensors "$DEMO" | prof-memory holders --memory-file memory.csv'
    agree 'prof-memory holders "$DEMO"' 'prof-memory tensors "$DEMO" | prof-memory holders --memory-file memory.csv'
}

@test "a generated run's database and text files give the same peaks, tensors and holders" {
    generate text ranks=2 form=text
    generate db ranks=2 form=db
    for view in peak components tensors holders; do
        agree "prof-memory $view text --absolute | cut -d, -f1-17" "prof-memory $view db --absolute | cut -d, -f1-17"
    done
}
