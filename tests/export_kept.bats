#!/usr/bin/env bats
# What people keep of a profile is a profile.
# shellcheck disable=SC2016

load helper

OUT=ASCEND_PROFILER_OUTPUT
CLUSTER=run/cluster_analysis_output
STEPS='Step,Type,Index,Computing,Communication(Not Overlapped),Overlapped,Communication,Free'

# took MILLISECONDS
took() {
    echo "{\"Communication Time Info\": {\"Elapse Time(ms)\": $1},
        \"Communication Bandwidth Info\": {\"RDMA\": {\"Transit Size(MB)\": 2}}}"
}

cluster() {
    put $CLUSTER/cluster_step_trace_time.csv "$STEPS" 3,rank,0,10,5,0,5,1 3,rank,8,20,5,0,5,1 '3,stage,"(0, 8)",20,5,0,5,1'
    put $CLUSTER/cluster_communication.json \
        "{\"(0, 8)\": {\"step3\": {\"hcom_allReduce__1_0_1@5\": {\"0\": $(took 4), \"8\": $(took 1)},
        \"Total Op Info\": {\"0\": $(took 4)}}}, \"p2p\": {\"step3\": {\"hcom_send__2_0_1@6\": {\"8\": $(took 2)}}}}"
    put $CLUSTER/cluster_communication_matrix.json '{"(0, 8)": {"step3": {"allreduce-total@5":' \
        '{"8-0": {"Transport Type": "RDMA", "Transit Time(ms)": 1, "Transit Size(MB)": 2}}}}}'
}

@test "a cluster's summary gives every rank's steps, operations and links" {
    cluster
    try 0 'prof-steps run -c rank,step,step_us --no-header --strict'
    prints 0,3,16.000 8,3,26.000
    try 0 'prof-export comm run -c rank,step,kind,op,group_size,elapsed_us,bytes --no-header'
    prints 0,3,collective,allReduce,2,4000.000,2000000 8,3,collective,allReduce,2,1000.000,2000000 8,3,p2p,send,,2000.000,2000000
    try 0 'prof-comm stragglers run -n 1 -c rank,caused_us --no-header'
    prints 8,3000.000
    try 0 'prof-comm links run -r 8 -c src,dst,bytes --no-header --strict'
    prints 8,0,2000000
    try 0 'prof-export ranks run -c rank,steps,has --no-header'
    prints '0,3,steps;comm;links' '8,3,steps;comm;links'
    agree 'prof-export comm run -c rank,name' "prof-export comm -c rank,name <$CLUSTER/cluster_communication.json"
    try 1 'prof-kernels run'
    says "the ranks' own directories"
    echo '3,node,"(0, 8)",20,5,0,5,1' >>$CLUSTER/cluster_step_trace_time.csv
    try 1 'prof-steps run'
    says 'cluster_step_trace_time.csv:5'
}

@test "a cluster's database gives what its text does" {
    cluster
    mkdir -p db/cluster_analysis_output
    sqlite3 db/cluster_analysis_output/cluster_analysis.db <<'EOF'
CREATE TABLE ClusterStepTraceTime (step, type, "index", computing, communication_not_overlapped, overlapped, communication, free);
INSERT INTO ClusterStepTraceTime VALUES ('3', 'rank', '0', 10, 5, 0, 5, 1), ('3', 'rank', '8', 20, 5, 0, 5, 1),
    ('3', 'stage', '(0, 8)', 20, 5, 0, 5, 1);
CREATE TABLE ClusterCommAnalyzerTime (rank_set, step, rank_id, hccl_op_name, group_name, elapsed_time);
INSERT INTO ClusterCommAnalyzerTime VALUES ('(0,8)', 'step3', 0, 'hcom_allReduce__1_0_1', '5', 4),
    ('(0,8)', 'step3', 8, 'hcom_allReduce__1_0_1', '5', 1), ('(0,8)', 'step3', 0, 'Total Op Info', '5', 4),
    ('p2p', 'step3', 8, 'hcom_send__2_0_1', '6', 2);
CREATE TABLE ClusterCommunicationBandwidth AS
    SELECT step, rank_id, hccl_op_name, group_name, 'RDMA' AS band_type, 2 AS transit_size FROM ClusterCommAnalyzerTime;
CREATE TABLE ClusterCommunicationMatrix (step, hccl_op_name, group_name, src_rank, dst_rank, transit_size, transit_time, transport_type);
INSERT INTO ClusterCommunicationMatrix VALUES ('step3', 'allreduce-total', '5', '8', '0', 2, 1, 'RDMA');
EOF
    agree 'prof-export steps,comm,links run' 'prof-export steps,comm,links db'
    agree 'prof-export ranks run -c rank,steps,has' 'prof-export ranks db -c rank,steps,has'
}

@test "beside the ranks' own directories, a cluster's summary gives only what they lack" {
    cluster
    put run/rank0_ascend_pt/$OUT/kernel_details.csv 'Step Id,Name,Type,Accelerator Core,Start Time(us),Duration(us)' 3,a,A,AI_CORE,0,7
    for operands in run 'run/*'; do
        try 0 "prof-steps $operands -c rank,step_us --no-header --strict"
        prints 0,7.000 8,26.000
        try 0 "prof-export comm $operands -c rank --no-header --strict"
        prints 0 8 8
        try 0 "prof-kernels $operands -c total_us --no-header --strict"
        prints 7.000
    done
    cp -R run/rank0_ascend_pt run/rank8_ascend_pt
    try 0 'prof-export ranks run -c path --no-header'
    prints run/rank0_ascend_pt run/rank8_ascend_pt
    mkdir old new
    mv $CLUSTER old
    mv run/rank0_ascend_pt new
    try 0 'prof-steps old new -c rank,step_us --no-header --sort step_us'
    prints 0,7.000 0,16.000 8,26.000
}

@test "a cluster's summary hides no rank that it lacks, and needs no table of steps" {
    cluster
    put run/rank0_ascend_pt/$OUT/communication.json "{\"hcom_send__2_0_1@6\": $(took 9)}"
    put run/rank0_ascend_pt/profiler_metadata.json '{"distributed_args": {"world_size": 9}}'
    mkdir -p run/rank1_ascend_pt/$OUT
    try 0 'prof-export steps run -c rank --no-header'
    prints 0 8
    says 'no steps in rank 1 ' 'ranks 2-7'
    rm $CLUSTER/cluster_step_trace_time.csv
    try 0 'prof-export comm run -c rank,elapsed_us --no-header'
    prints 0,9000.000 8,1000.000 8,2000.000
}

@test "task_time.csv gives kernels, unless something better does" {
    local out=run/PROF_1_x/mindstudio_profiler_output
    put $out/task_time_1.csv 'kernel_name,kernel_type,stream_id,task_id,task_time(us),task_start(us),task_stop(us)' \
        N/A,PROFILING_ENABLE,2,0,1,0,1 mm,AI_CORE,2,1,10,1,11 N/A,MEMCPY_ASYNC,2,2,3,11,14 add,KERNEL_AIVEC,2,3,4,14,18
    for input in run $out/task_time_1.csv; do
        try 0 "prof-kernels $input --by name,core -c name,core,total_us --no-header --strict"
        prints mm,AI_CORE,10.000 add,AI_VECTOR_CORE,4.000
    done
    try 0 'prof-steps gaps run'
    says 'lists no collectives'
    put $out/op_summary_1.csv 'Op Name,OP Type,Task Duration(us)' mm,MatMul,10
    try 0 'prof-export kernels run -c type --no-header'
    prints MatMul
}

@test "operator_details.csv gives the framework's calls, unless a trace has them" {
    local out=run/a_ascend_pt/$OUT figures='--level framework -c name,count,total_us,self_us --no-header --strict'
    put $out/operator_details.csv 'Name,Input Shapes,Call Stack,Host Self Duration(us),Host Total Duration(us),Device Total Duration(us)' \
        'aten::mm,"2,3;' '3,4",,1.5,4,9' aten::mm,,,2,6,9
    for input in run $out/operator_details.csv; do
        try 0 "prof-api $input $figures"
        prints aten::mm,2,10.000,3.500
    done
    try 0 'prof-api run'
    says '--level framework'
    try 1 'prof-api run --level framework --time 0..'
    says 'keep the trace or the database'
    put $out/api_statistic.csv 'Level,API Name,Time(us),Count' acl,aclnnMm,3,1
    try 0 'prof-api run --level all -c name,total_us --no-header --strict'
    prints aten::mm,10.000 aclnnMm,3.000
    put run/a_ascend_pt/PROF_1_x/mindstudio_profiler_output/msprof_1.json \
        '[{"name": "AscendCL@aclnnMm", "ph": "X", "ts": 1, "dur": 4, "args": {"level": "acl"}}]'
    try 0 'prof-export calls run -c name --no-header'
    prints aclnnMm aten::mm aten::mm
    put $out/trace_view.json '[{"name": "aten::mm", "cat": "cpu_op", "ph": "X", "ts": 1, "dur": 4}]'
    try 0 "prof-api run $figures"
    prints aten::mm,1,4.000,4.000
}

@test "the folders of msprof op are profiles, each of one kernel" {
    local header='Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,Current Freq,'
    local one=run/OPPROF_20260101120000_A nested=run/OPPROF_20260101130000_B/gelu/0
    put $one/OpBasicInfo.csv "$header" mm,cube,12,2,NA,1,100,1800,
    put $one/PipeUtilization.csv 'block_id,sub_block_id,aic_time(us),aic_total_cycles,aic_cube_time(us),aic_mte2_time(us),aiv_time(us),' \
        0,cube0,10,100,9,2,NA, 1,cube0,8,80,5,2,NA,
    put $nested/OpBasicInfo_20260101130001.csv "$header" gelu,vector,3,2,NA,1,100,1800,
    try 0 'prof-export kernels run -c capture,device,type,core,aic_us,aic_mac_us,aic_cycles,aiv_us --no-header'
    prints 20260101120000,1,mm,AI_CORE,9.000,7.000,180, 20260101130000,1,gelu,AI_VECTOR_CORE,,,,
    try 0 "prof-kernels $one -c type,bound --no-header --strict"
    prints mm,aic_mac
    try 0 'prof-report run -o page.html'
}

@test "the column dir tells roles apart, in every tool" {
    mkdir -p run/actor run/ref
    cp -R "$DEMO"/rank0_ascend_pt run/actor
    cp -R "$DEMO"/rank0_ascend_pt run/ref
    for tool in 'prof-kernels --by dir' 'prof-steps --by dir' 'prof-steps --derive --by dir' 'prof-steps gaps --by dir' \
        'prof-api --level acl --by dir' 'prof-memory' 'prof-export tensors' 'prof-export ranks'; do
        try 0 "$tool run/ -r 0 -c dir --no-header --strict | sort -u"
        prints actor/rank0_ascend_pt ref/rank0_ascend_pt
    done
    agree 'prof-kernels run -r 0 --by dir' 'prof-export kernels run -r 0 -c +dir | prof-kernels --by dir'
    try 0 'prof-export steps run/ref/* -c dir --no-header -n 1'
    prints .
    try 0 'prof-kernels run -r 0'
    says 'ask for the column dir'
}
