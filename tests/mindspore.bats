#!/usr/bin/env bats
# MindSpore's `profiler` directory in its four layouts. Each describes the same run: MatMul-op1
# takes 1 and 3 ms, Add-op2 takes 0.5 ms, and GetNext runs for 0.5 ms on the AI CPU.
# shellcheck disable=SC2016
load helper

GRAPH=task_id,stream_id,block_dim
STATS='-c count,total_us,share_pct --no-header'

# info KEY SHAPE: an op_info cell.
info() {
    local json="{'$1_0': {'format': 'ND', 'data_type': 'NUMBER_TYPE_FLOAT16', 'shape': $2}, '$1_1': {'shape': '4'},"
    json="$json 'output_0': {'format': 'NZ', 'data_type': 'FLOAT', 'shape': '2'}}"
    echo "\"${json//\'/\"\"}\""
}

old_timeline() {
    put "p/output_timeline_data_$1.txt" 'op_name, stream_id, start_time(ms), duration(ms)' \
        Default/MatMul-op1,5,1000.00001,1 Default/Add-op2,5,1002,5e-01 Default/MatMul-op1,5,1004,3
}

layout_a() {
    old_timeline "$1"
    put "p/framework_raw_$1.csv" $GRAPH,full_op_name,op_name,op_type,subgraph,op_info \
        "7,5,32,Default/MatMul-op1,MatMul-op1,MatMul,Default,$(info input "'2,4'")" 8,5,1,Default/Add-op2,Add-op2,Add,Default,{}
    put "p/aicore_intermediate_$1_detail.csv" full_op_name,execution_time Default/MatMul-op1,2 Default/Add-op2,0.5
    put "p/aicore_intermediate_$1_type.csv" op_type,execution_time,execution_frequency,percent MatMul,2,1,80 Add,0.5,1,20
    put "p/aicpu_intermediate_$1.csv" serial_number,op_type,total_time,dispatch_time,run_start,run_end \
        1,GetNext-op3,0.9,0.1,1003000,1003500
}

layout_b() {
    old_timeline 0
    put p/framework_raw_0.csv $GRAPH,full_op_name,op_name,op_type,subgraph,op_info,graph_id,kernel_type \
        "7,5,32,Default/MatMul-op1,MatMul-op1,MatMul,Default,$(info input '[2, 4]'),1,AI_CORE" \
        8,5,1,Default/Add-op2,Add-op2,Add,Default,{},1,AI_VECTOR_CORE
    put p/aicore_intermediate_0_detail.csv full_op_name,execution_time,execution_frequency Default/MatMul-op1,2,2 Default/Add-op2,0.5,1
    put p/aicore_intermediate_0_type.csv op_type,total_time,execution_frequency,percent MatMul,4,2,88.89 Add,0.5,1,11.11
    put p/aicpu_intermediate_0.csv serial_number,op_type,total_time,dispatch_time,execution_time,run_start,run_end \
        1,GetNext,0.9,0.1,0.5,1003000,1003500
}

layout_c() {
    put p/output_timeline_data_0.txt $'op_name,stream_id,start_time(us),duration(ms)\r' \
        $'MatMul-op1,5,1000.00001,1\r' $'MatMul-op1,5,1004,3\r'
    put p/framework_raw_0.csv $GRAPH,full_op_name,op_name,op_type,subgraph,op_info,model_id,kernel_type \
        "7,5,,MatMul-op1,MatMul-op1,MatMul,Default,$(info Input "'2,4'"),1,AI_CORE" \
        8,5,,Add-op2,Add-op2,Add,Default,{},1,AI_VECTOR_CORE 9,5,,GetNext-op3,GetNext-op3,GetNext,Default,{},1,AI_CPU
    put p/aicore_intermediate_0_detail.csv full_op_name,task_duration,execution_frequency,task_type \
        Add-op2,0.5,1,AI_VECTOR_CORE GetNext-op3,0.5,1,AI_CPU MatMul-op1,2,2,AI_CORE
    put p/aicore_intermediate_0_type.csv op_type,total_time,execution_frequency,percent Add,0.5,1,0.1 GetNext,0.5,1,0.1 MatMul,4,2,0.8
    put p/aicpu_intermediate_0.csv serial_number,op_type,total_time,dispatch_time,execution_time,run_start,run_end \
        1,GetNext,0.6,0.1,0.5,1003,1003.6
}

layout_d() {
    put p/output_timeline_data_0.txt 'kernel_name,stream_id,start_time(us),duration(ms)' MatMul-op1,5,1000.00001,1 MatMul-op1,5,1004,3
    put p/framework_raw_0.csv $GRAPH,full_kernel_name,op_name,kernel_name,kernel_type,subgraph,op_info,model_id,task_type \
        "7,5,,Dense/MatMul-op1,Dense,MatMul-op1,MatMul,Default,$(info Input "'2,4'"),1,AI_CORE" \
        8,5,,Bias/Add-op2,Bias,Add-op2,Add,Default,{},1,AI_VECTOR_CORE 9,5,,Data/GetNext-op3,Data,GetNext-op3,GetNext,Default,{},1,AI_CPU \
        "10,5,,Dense/MatMul-op1,Dense,MatMul-op1,MatMul,Default,$(info Input "'6,4'"),1,AI_CORE"
    put p/aicore_intermediate_0_detail.csv full_kernel_name,task_duration,execution_frequency,task_type \
        Dense/MatMul-op1,1,1,AI_CORE Bias/Add-op2,0.5,1,AI_VECTOR_CORE Data/GetNext-op3,0.5,1,AI_CPU Dense/MatMul-op1,3,1,AI_CORE
    put p/aicore_intermediate_0_type.csv kernel_type,total_time,execution_frequency,percent Add,0.5,1,0.1 GetNext,0.5,1,0.1 MatMul,4,2,0.8
    put p/aicpu_intermediate_0.csv serial_number,kernel_type,total_time,dispatch_time,execution_time,run_start,run_end \
        1,GetNext,0.6,0.1,0.5,1003,1003.6
}

@test "every layout gives the same type table, and a detail table" {
    for layout in a b c d; do
        rm -rf p
        "layout_$layout" 0
        try 0 'prof-kernels p --by type -c type,count,total_us,share_pct --no-header'
        prints MatMul,2,4000.000,80.00 Add,1,500.000,10.00 GetNext,1,500.000,10.00
        says_nothing
        try 0 'prof-kernels p --by name -n 1 -c name,count,mean_us --no-header | sed "s|.*/||"'
        prints MatMul-op1,2,2000.000
    done
}

@test "the timeline is joined with the framework file, and merged with the AI CPU's tasks" {
    layout_a 0
    try 0 'prof-export kernels p -c stream,task,name,type,core,start_us,duration_us,block_dim --no-header'
    prints 5,7,Default/MatMul-op1,MatMul,AI_CORE,1000000.010,1000.000,32 5,8,Default/Add-op2,Add,AI_CORE,1002000.000,500.000,1 \
        ,,GetNext-op3,GetNext,AI_CPU,1003000.000,500.000, 5,7,Default/MatMul-op1,MatMul,AI_CORE,1004000.000,3000.000,32
}

@test "starts are milliseconds whatever their label, and shapes are strings or arrays" {
    for layout in a b c d; do
        rm -rf p
        "layout_$layout" 0
        try 0 'prof-export kernels p -n 1 -c start_us,input_shapes,input_dtypes,output_shapes,output_formats --no-header'
        prints '1000000.010,2x4;4,FLOAT16;,2,NZ'
        try 0 'prof-export aicpu p -c serial,type,dispatch_us,start_us,end_us --no-header'
        prints 1,GetNext,100.000,1003000.000,1003500.000
    done
}

@test "with a framework row for each execution, each gets its own, and a partial timeline says so" {
    layout_d
    try 0 'prof-export kernels p --name matmul -c task,input_shapes --no-header'
    prints '7,2x4;4' '10,6x4;4'
    says 'lacks vector'
}

@test "the detail and the type file are never both read, and either serves" {
    layout_b
    try 0 "prof-export kernel-stats p | prof-kernels --by none $STATS"
    prints 3,4500.000,100.00
    rm p/{output,framework,aicpu}*
    try 0 'prof-kernels p --by type -c type,count,total_us --no-header'
    prints MatMul,2,4000.000 Add,1,500.000
    try 0 'prof-kernels p --by name -c name,count,total_us --no-header'
    prints Default/MatMul-op1,2,4000.000 Default/Add-op2,1,500.000
    rm p/*detail.csv
    try 0 "prof-kernels p --by none $STATS"
    prints 3,4500.000,100.00
}

@test "a total made from a mean is right to the nanosecond" {
    put p/aicore_intermediate_0_detail.csv full_op_name,execution_time,execution_frequency a,0.0033333333333333335,3000
    try 0 'prof-export kernel-stats p -c total_us,mean_us --no-header'
    prints 10000.000,3.333
}

@test "in layout A's statistics each name counts once, as in its type file" {
    layout_a 0
    agree "prof-export kernel-stats p | prof-kernels --by type $STATS" "prof-kernels p/*type.csv --by type $STATS"
}

@test "several ranks share a directory" {
    layout_a 0
    layout_a 12
    rm p/aicpu_intermediate_12.csv
    try 0 'prof-kernels p --by rank -c rank,count --no-header'
    prints 0,4 12,3
}

@test "a kernel with no framework row has no type, and a broken op_info is named" {
    layout_a 0
    put p/framework_raw_0.csv $GRAPH,full_op_name,op_name,op_type,subgraph,op_info '8,5,1,Default/Add-op2,Add-op2,Add,Default,{oops'
    try 1 'prof-export kernels p -n 2 -c type,input_shapes --no-header'
    prints , Add,
    says 'framework_raw_0.csv:2: op_info'
}

@test "the headers of the public field tables are accepted" {
    put p/aicpu_intermediate_0.csv serial_num,kernel_type,task_time,dispatch_time,execution_time,run_start,run_end 4,Dropout,0.6,0.1,0.5,1,1.6
    put p/aicore_intermediate_0_type.csv kernel_type,task_time,execution_frequency,percent MatMul,4,2,100
    try 0 'prof-export aicpu p --no-header -c serial,total_us,execution_us'
    prints 4,600.000,500.000
    try 0 "prof-kernels p $STATS"
    prints 2,4000.000,100.00
}

@test "flops under each header" {
    put p/flops_0.txt 'op_full_name, MFLOPs(10^6), GFLOPS(10^9), FLOPS utilization(%) ' 'a, 1.5, 2, 9'
    put p/flops_1.txt 'op_full_name, MFLOPs(10^6 cube), GFLOPS(10^9 cube), FLOPS utilization(% cube), MFLOPs(10^6 vec), GFLOPS(10^9 vec), FLOPS utilization(% vec) ' \
        'b, 1.5, 2, 9, 3, 4, 9'
    put p/flops_2.txt 'op_full_name,MFLOPs(10^6 cube),GFLOPS(10^9 cube),MFLOPs(10^6 vector),GFLOPS(10^9 vector)' c,1.5,2,3,4
    put p/flops_3.txt 'full_kernel_name,MFLOPs(10^6 cube),GFLOPS(10^9 cube),MFLOPs(10^6 vector),GFLOPS(10^9 vector)' d,15e-1,2,3,4
    put p/flops_4.txt 'full_kernel_name, FLOPs, FLOPS, FLOPS utilization' 'e, 1.5, 2, 9'
    try 0 'prof-export flops p | cut -d, -f1,4-'
    prints rank,name,cube_mflop,cube_gflop_per_s,vector_mflop,vector_gflop_per_s 0,a,1.5,2,, 1,b,1.5,2,3,4 2,c,1.5,2,3,4 3,d,1.5,2,3,4 4,e,1.5,2,,
}
