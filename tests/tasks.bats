#!/usr/bin/env bats
# What a task is, from text and from a database: computing, a collective, its carrier, or nothing.
# shellcheck disable=SC2016

load helper
load tasks

HEADER='Step Id,Name,Type,Accelerator Core,Start Time(us),Duration(us)'
PARTS='-c computing_us,comm_exposed_us,free_us --no-header'

@test "a collective on the AI CPU counts once, and its launcher not at all" {
    put k.csv "$HEADER" 1,mm,MatMul,AI_CORE,0,10 1,hcomAicpuInit,hcomAicpuInit,AI_CPU,10,1 \
        1,allreduceAicpuKernel,allreduceAicpuKernel,AI_CPU,11,5 \
        1,hcom_allReduce_AicpuKernel_7_0_1,hcom_allReduce_AicpuKernel,COMMUNICATION,10,40
    try 0 "prof-steps k.csv $PARTS --strict"
    prints 10.000,40.000,0.000
    try 0 'prof-kernels k.csv --comm -c type,total_us --no-header --strict'
    prints hcom_allReduce_AicpuKernel,40.000 MatMul,10.000
}

@test "a user's own kernel computes, though it is named like a carrier" {
    put k.csv "$HEADER" 1,TopKAicpuKernel,TopKAicpuKernel,AI_CPU,0,10 1,hcom_send_1,hcom_send_,HCCL,5,20
    try 0 "prof-steps k.csv $PARTS --strict"
    prints 10.000,15.000,0.000
    try 0 'prof-kernels k.csv -c type,total_us --no-header --strict'
    prints TopKAicpuKernel,10.000
}

@test "a carrier without any collective has none to repeat" {
    put k.csv "$HEADER" 1,mm,MatMul,AI_CORE,0,10 1,reduceAicpuKernel,reduceAicpuKernel,AI_CPU,10,5
    try 0 "prof-steps k.csv $PARTS"
    prints 15.000,0.000,0.000
    try 0 'prof-kernels k.csv -c type,p50_us --no-header --strict'
    prints MatMul,10.000 reduceAicpuKernel,5.000
    agree 'prof-kernels k.csv' 'prof-export kernels k.csv | prof-kernels'
    says 'no collective has a row'
    echo 1,hcom_reduce_1,hcom_reduce_,HCCL,10,5 >>k.csv
    try 0 'prof-kernels k.csv -w ".core != \"COMMUNICATION\"" -c type,p50_us --no-header --strict'
    prints MatMul,10.000
}

@test "cores are known in any case, and housekeeping is nothing" {
    put k.csv "$HEADER" 1,a,A,ai_core,0,2 1,b,B,hccl,2,3 1,c,C,Communication,5,4 1,d,D,Write_Back,9,1 1,e,A,AI_CORE,10,1
    try 0 "prof-steps k.csv $PARTS"
    prints 3.000,7.000,1.000
    try 0 'prof-kernels k.csv --comm --by core -c core,total_us --no-header'
    prints COMMUNICATION,7.000 AI_CORE,3.000
}

@test "a database gives the tasks that the text files would" {
    tasks_database x.db "$(kernel 1 mm AI_CORE 0 10; kernel 2 wb WRITE_BACK 10 11; kernel 3 bad INVALID 11 12
        kernel 4 part COMMUNICATION 20 25; kernel 5 helper HCCL_AI_CPU 20 22
        kernel 6 allreduceAivKernel COMMUNICATION 20 30; collective 1 hcom_allReduce__1_0_1 20 30)"
    try 0 'prof-export kernels x.db -c name --no-header'
    prints mm hcom_allReduce__1_0_1 allreduceAivKernel
    try 0 "prof-steps x.db -q $PARTS"
    prints 10.000,10.000,10.000
}

@test "what a database lists as scheduling is no computing, but for a user's kernel" {
    tasks_database x.db "$(kernel 1 NewLauncher AI_CPU 0 5; scheduled 1 NewLauncher 5 6; scheduled 2 newopAicpuKernel 9 12
        collective 1 hcom_newop__1_0_1 10 30; scheduled 3 TopKAicpuKernel 40 44; ran 3 25 28)"
    try 0 'prof-kernels x.db -c type,total_us --no-header'
    prints TopKAicpuKernel,7.000
    agree 'prof-steps x.db -q' 'prof-export kernels x.db | prof-steps -q'
}

@test "steps say when their computing holds communication, whatever they are read from" {
    local source
    put derived/kernel_details.csv "$HEADER" 1,a,MoeDistributeCombineV2,MIX_AIC,0,10
    put listed/op_statistic.csv 'OP Type,Core Type,Count,Total Time(us)' AllGatherMatmul,MIX_AIC,1,10
    cp -R derived stored
    mkdir based
    tasks_database based/msprof_1.db "$(kernel 1 MatmulAllReduce MIX_AIC 0 10)"
    for source in stored listed based; do
        put $source/step_trace_time.csv 'Step,Computing,Communication(Not Overlapped),Free' 1,10,0,0
    done
    for source in derived stored listed based; do
        try 1 "prof-steps $source $PARTS --strict"
        prints 10.000,0.000,0.000
        says 'computing includes communication and waiting'
    done
    try 0 'prof-steps "$DEMO" --strict && prof-steps "$DEMO" --derive --strict'
}

@test "floats of eight bits are not scaled as fp32" {
    put k.csv 'Name,Type,Accelerator Core,Duration(us),Input Data Types,aicore_time(us),aic_mac_time(us)' \
        a,MatMul,AI_CORE,40,FLOAT,30,20 b,MatMul,AI_CORE,30,FLOAT8_E5M2,30,20 c,MatMul,AI_CORE,20,HIFLOAT8,20,10
    for model in classic refined; do
        try 0 "prof-predict k.csv -m $model -s 950PR -t H200 --detail -c name,precision --sort name --no-header | uniq"
        prints a,fp32 b,fp16 c,fp16
    done
}
