# The sources of prof-export's comm and links.
# shellcheck disable=SC2016

load helper

OUT=run/rank5/ASCEND_PROFILER_OUTPUT
# The hash of group_name_3.
GROUP=5862276106100383503

# operation KEY ELAPSED
operation() {
    printf '"%s": {"Communication Time Info": {"Start Timestamp(us)": 1764246877073569.641,
        "Elapse Time(ms)": %s, "Transit Time(ms)": 0.25, "Wait Time(ms)": 2e-05},
        "Communication Bandwidth Info": {"RDMA": {"Transit Size(MB)": 1},
        "HCCS": {"Size Distribution": {"1": [2, 3]}, "Transit Size(MB)": 2.0000000000004},
        "SDMA": {"Transit Size(MB)": 2, "Transit Time(ms)": 1}}}' "$1" "$2"
}

# link KEY TRANSPORT MEGABYTES
link() {
    printf '"%s": {"Transport Type": "%s", "Transit Size(MB)": %s, "Transit Time(ms)": 0.5}' "$@"
}

metadata() {
    put run/rank5/profiler_metadata.json \
        '{"parallel_group_info": {"group_name_3": {"group_name": "dp", "global_ranks": [2, 5]}}}'
}

@test "communication.json: exact times, named groups, and nothing counted twice" {
    metadata
    put $OUT/communication.json "{\"step13\": {\"p2p\": {}, \"collective\": {
        $(operation hcom_allReduce__503_2_1@$GROUP 1.5), $(operation 'Total Op Info' 1.5)}}}"
    try 0 'prof-export comm run --no-header'
    prints "5,rank5,,13,collective,allReduce,hcom_allReduce__503_2_1,dp,$GROUP,2,1764246877073569.641,1500.000,3000000,250.000,0.020,,"
    try 0 'prof-export comm run --ndjson -c group_id'
    prints "{\"group_id\":\"$GROUP\"}"
}

@test "a capture without steps, and msprof's file without steps or kinds" {
    put $OUT/communication.json "{\"step\": {\"p2p\": {$(operation hcom_send__1_0@7 1)}}}"
    try 0 'prof-export comm run -c step,kind,op,group,group_id --no-header'
    prints ,p2p,send,,7
    put $OUT/communication.json "{$(operation hcom_send__1_0@7 1)}"
    try 0 'prof-export comm run -c step,kind,op,group,group_id --no-header'
    prints ,p2p,send,,7
}

@test "an operation with Step in its name is no step" {
    put $OUT/communication.json "{$(operation Default/TrainOneStepCell/AllReduce-op1@7 1)}"
    try 0 'prof-export comm run -c step,name,elapsed_us --no-header'
    prints ,Default/TrainOneStepCell/AllReduce-op1,1000.000
}

@test "a bad number spoils only its own operation" {
    put $OUT/communication.json "{\"step1\": {\"collective\": {$(operation a@1 '"soon"'),
        $(operation b@1 1e99), \"c@1\": {}, $(operation d@1 null), $(operation e@1 2)}}}"
    try 1 'prof-export comm run -c name,elapsed_us --no-header'
    prints d, e,2000.000
    says 'a@1: Elapse Time(ms): expected a number' b@1 'c@1: Communication Time Info: missing'
}

@test "a document of another shape is refused" {
    for document in '[1]' '{"step1": 3}' '{"step1": {"collective": {"a@1": []}}}' '{"step1": {}} {}'; do
        put $OUT/communication.json "$document"
        put $OUT/communication_matrix.json "$document"
        for kind in comm links; do
            try 1 "prof-export $kind run"
            says communication byte
        done
    done
}

@test "a file cut anywhere keeps the whole records before the cut, and gives the offset" {
    local first whole size
    first="{\"step1\": {\"collective\": {$(operation a@1 1)"
    whole="$first, $(operation b@1 22)}}}"
    mkdir -p $OUT
    for ((size = ${#first}; size < ${#whole} - 3; size += 23)); do
        printf %s "${whole:0:size}" >$OUT/communication.json
        try 1 'prof-export comm run -c name --no-header'
        prints a
        says communication.json byte
    done
    printf %s "$first" >$OUT/communication.json
    try 1 'prof-export comm run'
    says "${#first}"
}

@test "a matrix gives its totals, with positions as global ranks" {
    metadata
    put $OUT/communication_matrix.json "{\"step1\": {\"collective\": {
        \"allreduce-top1@$GROUP\": {$(link 1-0 HCCS 1)}, \"allreduce-middle@$GROUP\": {$(link 1-0 HCCS 1)},
        \"allreduce-bottom2@$GROUP\": {$(link 1-0 HCCS 1)},
        \"allreduce-total@$GROUP\": {$(link 1-1 LOCAL 4), $(link 1-0 HCCS 3), $(link 1-9 HCCS 1)}}}}"
    try 0 'prof-export links run -c op,group,src,dst,src_index,dst_index,transport,bytes,transit_us --no-header'
    prints allreduce,dp,5,5,1,1,LOCAL,4000000,500.000 allreduce,dp,5,2,1,0,HCCS,3000000,500.000 \
        allreduce,dp,5,,1,9,HCCS,1000000,500.000
}

@test "metadata of another shape names no group and maps no rank" {
    local info
    put $OUT/communication_matrix.json "{\"step1\": {\"p2p\": {\"a@$GROUP\": {$(link 1-0 HCCS 1)}}}}"
    for info in 3 '{"group_name": 3, "global_ranks": "all"}' '{"global_ranks": [null, -1]}'; do
        put run/rank5/profiler_metadata.json "{\"parallel_group_info\": {\"group_name_3\": $info}}"
        try 0 'prof-export links run -c group,src,dst --no-header'
        prints ,5,
    done
}

@test "a group of 100,000 ranks is mapped; cut off, its metadata is left out with a warning" {
    put $OUT/communication_matrix.json "{\"step1\": {\"p2p\": {\"a@$GROUP\": {$(link 1-99999 HCCS 1)}}}}"
    local start='{"x": {"parallel_group_info": 1}, "parallel_group_info": {"other": {"global_ranks": [7]},
        "group_name_3": {"global_ranks": ['
    put run/rank5/profiler_metadata.json "$start$(seq -s, 4 100003)], \"group_name\": \"all\"}}}"
    try 0 'prof-export links run -c group,src,dst --no-header'
    prints all,5,100003
    says_nothing
    truncate -s -2 run/rank5/profiler_metadata.json
    try 0 'prof-export links run -c group,src,dst --no-header'
    prints ,5,
    says 'profiler_metadata.json: damaged JSON'
}

@test "an old matrix gives its single operations" {
    put $OUT/communication_matrix.json "{\"step2\": {\"p2p\": {
        \"hcom_send__822_0@7\": {$(link 0-0 LOCAL 1), $(link 0-8 RDMA 2), $(link up RDMA 2)},
        \"Total Op Info\": {$(link 0-8 RDMA 2)}}}}"
    try 1 'prof-export links run -c name,src,dst,bytes --no-header'
    prints hcom_send__822_0,5,5,1000000 hcom_send__822_0,5,,2000000
    says 'up: expected a link such as 0-1'
}

@test "communication_analyzer.db has no steps or kinds, and a row for each packet size" {
    mkdir -p $OUT
    sqlite3 $OUT/communication_analyzer.db "
        CREATE TABLE CommAnalyzerTime (hccl_op_name, group_name, start_timestamp, elapse_time);
        INSERT INTO CommAnalyzerTime VALUES ('hcom_send__1_0', '18446744073709551615', 5.5, 2),
            ('Total Op Info', '', 0, 2);
        CREATE TABLE CommAnalyzerBandwidth (hccl_op_name, group_name, transport_type, transit_size);
        INSERT INTO CommAnalyzerBandwidth SELECT 'hcom_send__1_0', '18446744073709551615', column1, 3
            FROM (VALUES ('HCCS'), ('HCCS'), ('SDMA'));
        CREATE TABLE CommAnalyzerMatrix (hccl_op_name, group_name, src_rank, dst_rank,
            transport_type, transit_size, transit_time);
        INSERT INTO CommAnalyzerMatrix VALUES ('hcom_send__1_0', '7', '0', '1', 'HCCS', 3, 1)"
    try 0 'prof-export comm run -c step,kind,group_id,start_us,elapsed_us,bytes --no-header'
    prints ,p2p,18446744073709551615,5.500,2000.000,3000000
    try 0 'prof-export links run -c kind,src,dst_index,bytes,transit_us --no-header'
    prints p2p,5,1,3000000,1000.000
}

@test "threads: JSON, analysis.db and the main database agree" {
    generate run ranks=4 steps=2 slow-link=0-1 form=both
    local view
    for view in ops stragglers; do
        agree "prof-comm $view run" "prof-export comm run --using db -j 4 | prof-comm $view"
    done
    agree 'prof-comm links run' 'prof-export links run --using db -j 4 | prof-comm links'
    rm run/*/*/analysis.db
    agree 'prof-comm stragglers run' 'prof-export comm run --using db -j 4 | prof-comm stragglers'
}

# A reduceScatter on two planes, of which the second is the master, and a send over RDMA.
main_database() {
    mkdir -p $OUT
    sqlite3 $OUT/ascend_pytorch_profiler_5.db "
        CREATE TABLE STRING_IDS (id INTEGER PRIMARY KEY, value);
        INSERT INTO STRING_IDS VALUES (1, 'hcom_reduceScatter__503_0_1'), (2, 'hcom_send__503_1_1'),
            (3, 'group_name_3'), (4, 'Memcpy'), (5, 'Notify_Wait'), (6, 'RDMASend'), (7, 'N/A');
        CREATE TABLE ENUM_HCCL_LINK_TYPE (id, name);
        INSERT INTO ENUM_HCCL_LINK_TYPE VALUES (0, 'ON_CHIP'), (1, 'HCCS'), (3, 'ROCE'), (5, 'HCCS_SW');
        CREATE TABLE ENUM_HCCL_RDMA_TYPE (id, name);
        INSERT INTO ENUM_HCCL_RDMA_TYPE VALUES (0, 'RDMA_SEND_NOTIFY'), (1, 'RDMA_SEND_PAYLOAD');
        CREATE TABLE COMMUNICATION_OP (opId, opName, opType, groupName, startNs, endNs, connectionId,
            deviceId, rankSize);
        INSERT INTO COMMUNICATION_OP VALUES (1, 1, 7, 3, 0, 90000, 1, 3, 2), (2, 2, 7, 3, 90000, 99000, 2, 3, 2);
        CREATE TABLE COMMUNICATION_TASK_INFO (globalTaskId, opId, taskType, linkType, rdmaType,
            srcRank, dstRank, size, planeId, isMaster, began, ended);
        INSERT INTO COMMUNICATION_TASK_INFO VALUES
            (1, 1, 5, 9, 9, 1, 0, 0, 2, 1, 30000, 34000), (2, 1, 4, 1, 9, 1, 0, 100, 2, 1, 10000, 30000),
            (3, 1, 5, 9, 9, 1, 0, 0, 2, 1, 0, 1000), (4, 1, 4, 5, 9, 1, 0, 50, 1, 0, 0, 7000),
            (5, 1, 4, 0, 9, 1, 4294967295, 8, 2, 1, 40000, 42000),
            (6, 2, 6, 3, 1, 1, 0, 600, 1, 1, 90000, 90100), (7, 2, 6, 3, 0, 1, 0, 4, 1, 1, 90100, 90200);
        CREATE TABLE TASK AS SELECT globalTaskId, began AS startNs, ended AS endNs, 3 AS deviceId,
            opId AS connectionId, taskType, 0 AS contextId, 1 AS streamId, 1 AS taskId, 0 AS modelId
            FROM COMMUNICATION_TASK_INFO"
}

@test "the main database gives times from the master plane, and does not guess RDMA's" {
    main_database
    try 0 'prof-export comm run --no-header | cut -d, -f3,5,6,9-'
    prints "3,collective,reduceScatter,$GROUP,2,0.000,90.000,150,20.000,5.000,1.000,65.000" \
        "3,p2p,send,$GROUP,2,90.000,9.000,600,,,,"
    metadata
    try 0 'prof-export links run -c kind,name,src,dst,transport,bytes,transit_us --no-header'
    prints collective,reduce-total,5,2,HCCS,150,27.000 collective,reduce-total,5,5,LOCAL,8,2.000 \
        p2p,send-total,5,2,RDMA,600,
}

@test "operations and links that share the main database's subtasks are what each is alone" {
    main_database
    metadata
    agree 'echo "#links"; prof-export links run; echo "#comm"; prof-export comm run' \
        'prof-export links,comm run'
    agree 'echo "#comm"; prof-export comm run -c op; echo "#links"; prof-export links run' \
        'prof-export comm,links run -c comm.op'
}

@test "100 MB of communication.json take under 16 MB" {
    need_plain_build
    generate run ranks=1 steps=100 kernels=0 collectives=1100 files=communication
    [ "$(cat run/*/*/communication.json | wc -c)" -gt 100000000 ]
    peak_under 16000 prof-export comm run --no-header
    same "$(wc -l <peak.out)" 110000
}
