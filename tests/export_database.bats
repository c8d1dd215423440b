#!/usr/bin/env bats
# prof-export: kernels and calls from databases and traces, faults in those, and export_summary.
# shellcheck disable=SC2016,SC2154

load helper

OUT=ASCEND_PROFILER_OUTPUT
DB=run/a/$OUT/ascend_pytorch_profiler_0.db

# database FILE [SQL]: two steps. The second kernel of step 1 runs after the host's step has ended.
database() {
    mkdir -p "$(dirname "$1")"
    sqlite3 "$1" >/dev/null <<EOF
PRAGMA synchronous = OFF;
BEGIN;
CREATE TABLE STRING_IDS (id INTEGER PRIMARY KEY, value TEXT);
INSERT INTO STRING_IDS VALUES (1, 'add'), (2, 'Add'), (3, 'AI_CORE'), (4, '"2,3;3"'), (5, 'N/A'),
    (6, 'hcom_allReduce__1_0_1'), (7, 'hcom_allReduce_'), (8, 'launch'), (9, 'aclnnAdd'),
    (10, 'aic_total_time'), (11, 'aic_mac_ratio'), (12, 'aic_mac_time'), (268435456, 'launch'),
    (268435457, 'aten::add');
CREATE TABLE ENUM_API_TYPE (id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO ENUM_API_TYPE VALUES (10000, 'node'), (20000, 'acl');
CREATE TABLE STEP_TIME (id, startNs, endNs);
INSERT INTO STEP_TIME VALUES (1, 0, 10000), (2, 10000, 20000);
CREATE TABLE CANN_API (startNs, endNs, type, globalTid, connectionId, name);
INSERT INTO CANN_API VALUES (1000, 4000, 20000, 4294967303, 1, 9), (2000, 3000, 10000, 4294967303, 2, 8),
    (5000, 7000, 10000, 4294967303, 3, 268435456), (11000, 14000, 10000, 4294967303, 4, 8);
CREATE TABLE PYTORCH_API (startNs TEXT, endNs TEXT, globalTid, connectionId, name, type);
INSERT INTO PYTORCH_API VALUES (500, 8000, 4294967303, 0, 268435457, 50001),
    (600, 700, 4294967303, 0, 268435457, 50002);
CREATE TABLE TASK (startNs, endNs, deviceId, connectionId, globalTaskId, contextId, streamId, taskId,
    modelId);
INSERT INTO TASK VALUES (12000, 13000, 4, 3, 1, 4294967295, 2, 11, 4294967295),
    (3000, 5500, 4, 2, 0, 4294967295, 2, 10, 4294967295), (15000, 16000, 4, 4, 2, 0, 3, 1, 4294967295);
CREATE TABLE COMPUTE_TASK_INFO (globalTaskId INTEGER PRIMARY KEY, name, opType, taskType, blockDim,
    inputShapes);
INSERT INTO COMPUTE_TASK_INFO VALUES (0, 1, 2, 3, 8, 4), (1, 1, 2, 3, 8, 5);
CREATE TABLE COMMUNICATION_OP (opName, opType, startNs, endNs, connectionId);
INSERT INTO COMMUNICATION_OP VALUES (6, 7, 15000, 19000, 4);
CREATE TABLE TASK_PMU_INFO (globalTaskId, name, value);
INSERT INTO TASK_PMU_INFO VALUES (0, 10, 2000.4), (0, 11, 0.05), (0, 12, 100);
COMMIT;
${2:-}
EOF
}

# event NAME PROCESS START DURATION MORE
event() {
    printf '{"name": "%s", "pid": %s, "tid": 7, "ts": "%s", "dur": %s, %s, "ph": "X"},\n' "$@"
}

trace() {
    echo '['
    event Node@launch 2 1700000000000002.001 1.0000000000000002 '"args": {"Mode": "launch", "level": "node"}'
    event AscendCL@aclnnAdd 2 1700000000000001 3 '"args": {"level": "acl", "Mode": "ACL_NN", "x": [{}]}'
    event other@thing 3 1700000000000001 1 '"args": {"level": "acl"}'
    event frame 1 1700000000000000 5 '"cat": "python_function"'
    event 'ProfilerStep#4' 1 1700000000000000 9 '"cat": "cpu_op"'
    event Runtime@Sync 2 1700000000000020 2 '"args": {}'
    echo '{"name": "process_name", "pid": 2, "ph": "M", "args": {"name": "CANN"}}]'
}

@test "a database gives kernels and operations in order, with steps, waits and counters" {
    database $DB
    try 0 'prof-export kernels run -c rank,device,step,task,type,core,start_us,duration_us,wait_us,input_shapes,aic_us,aic_mac_us,aic_mac_ratio --no-header'
    prints '0,4,1,10,Add,AI_CORE,3.000,2.500,0.000,2x3;3,2.000,0.100,0.05' \
        0,4,1,11,Add,AI_CORE,12.000,1.000,6.500,,,, \
        0,4,2,,hcom_allReduce_,COMMUNICATION,15.000,4.000,2.000,,,,
    says_nothing
}

@test "the newer schema's columns and tables are read" {
    database $DB "ALTER TABLE COMPUTE_TASK_INFO ADD blockNum DEFAULT 24;
        ALTER TABLE COMPUTE_TASK_INFO ADD hf32Eligible DEFAULT 20;
        ALTER TABLE COMMUNICATION_OP ADD deviceId DEFAULT 5;
        INSERT INTO STRING_IDS VALUES (20, 'YES'), (21, 'allreduceAicpuKernel'), (22, 'AI_CPU');
        CREATE TABLE COMMUNICATION_SCHEDULE_TASK_INFO (name, globalTaskId, taskType, opType);
        INSERT INTO COMMUNICATION_SCHEDULE_TASK_INFO VALUES (21, 2, 22, 21);"
    try 0 'prof-export kernels run -c device,core,block_dim,hf32,wait_us --no-header'
    prints 4,AI_CORE,24,YES,0.000 4,AI_CORE,24,YES,6.500 4,AI_CPU,,,2.000 5,COMMUNICATION,0,,0.000
}

@test "a capture without steps, and an operation without tasks, lose no row" {
    database $DB 'DROP TABLE STEP_TIME; DELETE FROM TASK WHERE globalTaskId = 2'
    try 0 'prof-export kernels run -c device,step,core --no-header'
    prints 4,,AI_CORE 4,,AI_CORE 4,,COMMUNICATION
}

@test "a database without a rank in its name gives its own, also from a pipe" {
    database run/x/$OUT/ascend_pytorch_profiler.db \
        'CREATE TABLE RANK_DEVICE_MAP (rankId, deviceId); INSERT INTO RANK_DEVICE_MAP VALUES (6, 4)'
    cp run/x/$OUT/*.db 'what?#100%.bin'
    for command in 'prof-export kernels run' 'prof-export kernels what*' 'cat what* | prof-export kernels'; do
        try 0 "$command -c rank,name -n 1"
        prints rank,name 6,add
    done
}

@test "databases side by side are a capture each" {
    database flat/ascend_pytorch_profiler_10.db
    cp flat/*_10.db flat/ascend_pytorch_profiler_9.db
    cp flat/*_10.db flat/msmonitor_55_20250101000000000_3.db
    cp flat/*_10.db flat/msmonitor_55_20250101000009000_3.db
    try 0 'prof-export kernels flat --name hcom -c rank,capture --no-header'
    prints 3,20250101000000000 3,20250101000009000 9,flat 10,flat
    try 1 'prof-export -m export_summary -d flat'
    says --output-dir
    try 0 'prof-export -m export_summary -d flat --output-dir out && prof-export ranks out -c rank'
    prints rank 3 3 9 10
}

@test "text comes before the database, and that before msprof's files; --using chooses" {
    database $DB
    put run/a/PROF_1/mindstudio_profiler_output/op_summary_1.csv 'Op Name,Task Duration(us)' msprof,1
    try 0 'prof-export kernels run -c name -n 1 --no-header'
    prints add
    try 0 'prof-export kernels run -c name --using text --no-header'
    prints msprof
    put run/a/$OUT/kernel_details.csv 'Name,Duration(us)' text,1
    try 0 'prof-export kernels run -c name --no-header'
    prints text
    try 0 'prof-export kernels run -c name -n 1 --using db --no-header'
    prints add
}

@test "a database gives calls with their self time, and statistics by text" {
    database $DB
    try 0 'prof-export calls run -c step,thread,level,name,start_us,self_us --no-header'
    prints 1,7,framework,aten::add,0.500,2.500 1,7,acl,aclnnAdd,1.000,2.000 1,7,node,launch,2.000,1.000 \
        1,7,node,launch,5.000,2.000 2,7,node,launch,11.000,3.000
    try 0 'prof-export api run -c +self_us | cut -d, -f4-'
    prints level,name,count,total_us,mean_us,min_us,max_us,variance_us2,self_us \
        acl,aclnnAdd,1,3.000,3.000,3.000,3.000,0.000,2.000 node,launch,3,6.000,2.000,1.000,3.000,0.667,6.000
}

@test "a trace gives CANN's calls and the framework's operators" {
    trace >trace.json
    try 0 'prof-export calls trace.json | cut -d, -f4-'
    prints step,thread,level,mode,name,start_us,duration_us,self_us \
        '4,7,framework,,ProfilerStep#4,1700000000000000.000,9.000,6.000' \
        4,7,acl,ACL_NN,aclnnAdd,1700000000000001.000,3.000,2.000 \
        4,7,node,launch,launch,1700000000000002.001,1.000,1.000 \
        ,7,runtime,,Sync,1700000000000020.000,2.000,2.000
    agree 'prof-export calls trace.json' \
        '{ echo "{\"traceEvents\":"; cat trace.json; echo ", \"unit\": 1}"; } | prof-export calls'
    try 0 'prof-export api trace.json -c name,total_us --no-header'
    prints Sync,2.000 aclnnAdd,3.000 launch,1.000
}

@test "a damaged trace is an error, and what can be read is" {
    trace | sed -n 1,4p >cut.json
    try 1 'cat cut.json | prof-export api --name launch -c name'
    prints name launch
    says stdin
    trace | sed 's/"dur": 3/"dur": "soon"/' >bad.json
    try 1 'prof-export api bad.json -c name --no-header'
    prints Sync launch
    says 'dur: expected microseconds, found "soon"'
}

@test "threads: a generated run gives the same records from text, trace and database" {
    generate run ranks=2 steps=3 form=both
    agree 'prof-export kernels run --using text' 'prof-export kernels run --using db -j 6'
    agree 'prof-export kernels run --using db -j 1' 'prof-export kernels run --using db -j 6'
    local columns=rank,step,thread,level,name,start_us,duration_us,self_us
    agree "prof-export calls run --using trace -c $columns" "prof-export calls run --using db -c $columns"
    agree 'prof-export api run --using trace' 'prof-export api run --using db'
    columns='-c rank,level,name,count,total_us,min_us,max_us --sort rank,level,name'
    agree "prof-export api run --using text $columns" "prof-export api run --using db $columns"
}

@test "a write-ahead log is read, and nothing is left or changed" {
    database live.db 'PRAGMA journal_mode = WAL'
    mkdir logged merged
    sqlite3 live.db "UPDATE STRING_IDS SET value = 'newer' WHERE id = 1" \
        '.system cp live.db live.db-wal logged'
    cp live.db merged
    local before
    before=$(cksum logged/* merged/*)
    for directory in logged merged; do
        try 0 "prof-export kernels $directory/live.db -c name -n 1"
        prints name newer
    done
    same "$(cksum logged/* merged/*)" "$before"
}

@test "a database that is being written is refused" {
    database $DB
    sqlite3 $DB 'BEGIN EXCLUSIVE' '.system prof-export kernels run >records 2>messages; echo $? >status'
    same "$(<status)" 1
    try 0 'cat messages >&2'
    says "$DB" locked
    printf '\xd9\xd5\x05\xf9' >$DB-journal
    try 1 'prof-export kernels run'
    says interrupted
}

@test "a corrupt database is named once, and the other ranks are read" {
    database whole.db
    database run/b/$OUT/ascend_pytorch_profiler_1.db
    mkdir -p "${DB%/*}"
    for size in 10 100 4096 20000; do
        head -c $size whole.db >$DB
        try 1 'prof-export kernels run -c rank --no-header'
        prints 1 1 1
        says "$DB: cannot read the database"
        same "$(wc -l <<<"$stderr")" 1
    done
}

@test "bad rows and missing columns are named" {
    database $DB "UPDATE TASK SET endNs = 'later' WHERE globalTaskId = 0;
        UPDATE TASK SET endNs = 1 WHERE globalTaskId = 1"
    try 1 'prof-export kernels run -c core'
    prints core COMMUNICATION
    says 'TASK, row 2: endNs: expected a number' 'TASK, row 1: expected a start'
    try 1 'prof-export -m export_summary -d run'
    same "$(ls run/a/$OUT)" "${DB##*/}"
    sqlite3 $DB 'ALTER TABLE TASK RENAME startNs TO begun'
    try 1 'prof-export kernels run'
    says 'TASK has no column startNs'
}

@test "a view that never ends is not run" {
    database $DB 'DROP TABLE TASK; CREATE VIEW TASK AS WITH RECURSIVE t(startNs) AS
        (SELECT 1 UNION ALL SELECT startNs FROM t) SELECT * FROM t'
    try 1 'prof-export kernels run'
    says 'no kernels'
}

@test "export_summary writes both files" {
    database $DB
    try 0 'prof-export cluster -m export_summary -d run'
    says_nothing
    try 0 "cat run/a/$OUT/*.csv"
    prints 'API Name,Count,Total Time(us),Avg Time(us),Min Time(us),Max Time(us)' \
        launch,3,6.000,2.000,1.000,3.000 aclnnAdd,1,3.000,3.000,3.000,3.000 \
        op_name,op_type,task_type,task_duration,input_shapes,output_shapes,block_dim,input_data_types,output_data_types,mix_block_dim,input_formats,output_formats,task_start_time,device_id,model_id,stream_id,context_id,task_id,aic_mac_ratio,aic_mac_time,aicore_time,task_wait_time,step_id \
        'add,Add,AI_CORE,2.500,"""2,3;3""",N/A,8,N/A,N/A,N/A,N/A,N/A,3.000,4,4294967295,2,N/A,10,0.05,0.1,2.0004,0.000,1' \
        add,Add,AI_CORE,1.000,N/A,N/A,8,N/A,N/A,N/A,N/A,N/A,12.000,4,4294967295,2,N/A,11,N/A,N/A,N/A,6.500,1 \
        hcom_allReduce__1_0_1,hcom_allReduce_,COMMUNICATION,4.000,N/A,N/A,N/A,N/A,N/A,N/A,N/A,N/A,15.000,4,4294967295,N/A,N/A,N/A,N/A,N/A,N/A,2.000,2
}

@test "export_summary's files read back, and rank below the database" {
    database $DB
    prof-export -m export_summary -d run
    agree 'prof-export kernels run -w .task' 'prof-export kernels run -w .task --using text'
    sqlite3 $DB "UPDATE STRING_IDS SET value = 'newer' WHERE id IN (1, 9)"
    try 0 'prof-export kernels run -c name -n 1 && prof-export api run -c level,name --name new'
    prints name newer level,name acl,newer
    rm $DB
    try 0 'prof-export kernels run -c name -n 1 && prof-export api run -c level,name -n 1'
    prints name add level,name ,launch
}

@test "export_summary keeps a file that exists, unless told to overwrite it" {
    database $DB
    put run/a/$OUT/kernel_details.csv mine
    try 0 'prof-export --mode export_summary --profiling_path run'
    says 'kernel_details.csv exists and is kept'
    same "$(<run/a/$OUT/kernel_details.csv)" mine
    [ -s run/a/$OUT/api_statistic.csv ]
    try 0 "prof-export -m export_summary -d run --overwrite && wc -l <run/a/$OUT/kernel_details.csv"
    prints 4
}

@test "threads: export_summary names bad ranks, and writes the others to a parallel tree" {
    database $DB
    database run/deep/b/$OUT/ascend_pytorch_profiler_1.db
    put run/c/profiler_info_2.json '{}'
    put run/d/$OUT/ascend_pytorch_profiler_3.db 'not a database'
    try 1 'prof-export -m export_summary -d run/ --output-dir out -j 8'
    says 'rank 2 has no database' 'profiler_3.db: cannot read'
    try 0 'find run -name "*.csv"; prof-export ranks out -c rank,has,path --no-header'
    prints '0,kernels;api,out/a' '1,kernels;api,out/deep/b'
    try 0 'prof-export -m export_summary -d run --output-dir some --rank_list 1 && ls some'
    prints deep
    try 1 'prof-export -m export_summary -d run --rank_list 9'
    says 'no rank 9'
}

@test "threads: export_summary leaves no half of a file, and is the same for any --jobs" {
    generate run kernels=2000 form=db
    try 1 'ulimit -f 64; prof-export -m export_summary -d run --output-dir full -j 4'
    says 'kernel_details.csv: cannot write'
    same "$(ls -A full/*/$OUT)" api_statistic.csv
    try 0 'for jobs in 1 4; do prof-export -m export_summary -d run --output-dir $jobs -j $jobs; done'
    diff -r 1 4
}

@test "export_summary refuses what it cannot honour" {
    database $DB
    for options in '-m slow_rank -d run' '-m export_summary' 'kernels -m export_summary -d run' \
        'kernels run --force' '-m export_summary -d run --step 1' \
        '-m export_summary -d run --rank_list x' '-m export_summary -d run other'; do
        try 2 "prof-export $options"
    done
    same "$(ls run/a/$OUT)" "${DB##*/}"
}
