#!/usr/bin/env bats
# shellcheck disable=SC2016

load helper

HEAD='Name,Type,Accelerator Core,Duration(us)'

@test "groups come by falling total, with the population's deviation" {
    put k.csv "$HEAD" a1,Add,AI_VECTOR_CORE,1 m1,MatMul,AI_CORE,2 m2,MatMul,AI_CORE,6 a2,Add,AI_VECTOR_CORE,1
    try 0 'prof-kernels k.csv'
    prints type,core,count,total_us,mean_us,min_us,max_us,stddev_us,share_pct \
        MatMul,AI_CORE,2,8.000,4.000,2.000,6.000,2.000,80.00 \
        Add,AI_VECTOR_CORE,2,2.000,1.000,1.000,1.000,0.000,20.00
    says_nothing
}

@test "ties are broken by key, numbers by size" {
    put k.csv step,type,duration_us 10,b,1 9,b,1 ,a,1 10,a,1
    try 0 'prof-kernels k.csv --by step,type -c step,type --no-header'
    prints 9,b 10,a 10,b ,a
}

@test "any column of the file is a key, under its tidied name" {
    put k.csv "$HEAD,cube_utilization(%)" a,A,AI_CORE,1,50.5 b,B,AI_CORE,2,50.5
    try 0 'prof-kernels k.csv --by cube_utilization_pct -c cube_utilization_pct,count --no-header'
    prints 50.5,2
    try 2 'prof-kernels k.csv --by colour'
    says 'no column "colour"'
}

@test "communication counts only on request, and then once" {
    put k.csv "$HEAD" a,Add,AI_CORE,1 hcom_allReduce__1,hcom_allReduce_,HCCL,10 \
        allreduceAivKernel,allreduceAivKernel,COMMUNICATION,9 x,batch_getAicpuKernel,AI_CPU,8
    try 0 'prof-kernels k.csv -c type,core,total_us --no-header'
    prints Add,AI_CORE,1.000
    try 0 'prof-kernels k.csv --comm -c type,core,total_us --no-header'
    prints hcom_allReduce_,COMMUNICATION,10.000 Add,AI_CORE,1.000
    agree 'prof-kernels k.csv --comm' 'prof-kernels k.csv --comm | prof-kernels'
}

@test "--type takes patterns" {
    put k.csv "$HEAD" a,MatMulV2,AI_CORE,3 b,BatchMatMul,AI_CORE,2 c,Conv2D,AI_CORE,1
    try 0 "prof-kernels k.csv --type 'matmul*,Conv?D' -c type,share_pct --no-header"
    prints MatMulV2,75.00 Conv2D,25.00
}

@test "level 0 is grouped by name, with a warning" {
    put k.csv "$HEAD" Cast1,N/A,N/A,1 Cast1,N/A,N/A,2 Add2,N/A,N/A,1 hcom_x,N/A,HCCL,9
    try 0 'prof-kernels k.csv -c type,count --no-header'
    prints Cast1,2 Add2,1
    says 'grouped by name' Level1
    try 1 'prof-kernels k.csv --strict'
}

@test "a kernel with no duration is counted in a warning, and a negative one is bad" {
    put k.csv "$HEAD" a,A,AI_CORE,N/A b,A,AI_CORE,2
    try 0 'prof-kernels k.csv -c count,mean_us --no-header'
    prints 1,2.000
    says 'no duration: 1'
    put k.csv "$HEAD" a,A,AI_CORE,-1
    try 1 'prof-kernels k.csv'
    says 'k.csv:2:' negative
}

@test "percentiles are exact, by nearest rank" {
    { echo type,duration_us && seq 200 -1 1 | sed 's/^/A,/'; } >k.csv
    try 0 'PROF_CHUNK_BYTES=99 prof-kernels k.csv -j 3 -c p50_us,p95_us,p99_us --no-header'
    prints 100.000,190.000,198.000
}

@test "summaries merge to the result of one process" {
    put a.csv rank,type,core,duration_us 0,A,X,1 0,A,X,3 0,B,X,5
    put b.csv rank,type,core,duration_us 1,A,X,10 1,A,X,20
    for form in --csv --tsv --ndjson; do
        agree 'prof-kernels a.csv b.csv' \
            "for f in a b; do prof-kernels \$f.csv --by rank,type,core $form; done | prof-kernels"
    done
    agree 'prof-kernels a.csv b.csv --by rank' 'prof-kernels <(prof-kernels a.csv --by rank,type) b.csv --by rank'
}

@test "what statistics lack is unknown, or an error if it is asked for" {
    put s.csv 'OP Type,Core Type,Count,Total Time(us)' A,AI_CORE,2,5
    try 0 'prof-kernels s.csv --no-header'
    prints A,AI_CORE,2,5.000,2.500,,,,100.00
    try 2 'prof-kernels s.csv -c +p99_us'
    says 'p99_us cannot be merged'
    try 1 'prof-kernels s.csv --by name'
    says 'not by name'
    try 1 'prof-kernels s.csv | prof-kernels --by rank'
    says 'not by rank'
    try 2 'prof-kernels s.csv --by step'
    says 'no column "step"'
}

@test "kernels and statistics from one folder draw a warning" {
    put a/k.csv "$HEAD" a,A,AI_CORE,5
    put a/s.csv 'OP Type,Core Type,Count,Total Time(us)' A,AI_CORE,1,5
    try 0 'prof-kernels a/k.csv a/s.csv'
    says 'both counted'
    try 0 'cp -R a b && prof-kernels a/k.csv b/s.csv'
    says_nothing
}

@test "bound is the pipe with the largest share of its own core" {
    put k.csv type,duration_us,aic_us,aic_mac_us,aic_mte2_us,aiv_us,aiv_vec_us \
        Mix,100,100,60,30,10,9 Cube,90,80,20,40,0,0 Unified,80,50,10,5,,40 Cpu,70,,,,, \
        Noise,1.76,0,0,0,26425,26000
    try 0 'prof-kernels k.csv -c type,bound,bound_pct --no-header'
    prints Mix,aiv_vec,90.00 Cube,aic_mte2,50.00 Unified,aiv_vec,80.00 Cpu,, Noise,,
    says 'far above their duration'
}

@test "tflops follows transposes, batches and blocked weights, and is empty otherwise" {
    put k.csv name,type,duration_us,input_shapes,input_formats,output_shapes,output_formats \
        'a,MatMulV2,1,100x500;500x10;10,ND;ND;ND,100x10,ND' \
        'b,MatMulV3,1,500x100;20x500,ND;ND,100x20,ND' \
        'c,BatchMatMul,1,3x100x500;3x500x10,ND;ND,3x100x10,ND' \
        'd,MatMul,1,1000x64;2x4x16x16,ND;FRACTAL_NZ,1000x32,ND' \
        'e,MatMul,1,100x500;400x10,ND;ND,100x10,ND' \
        'f,MatMul,1,,,,' \
        'g,GroupedMatmul,1,100x500;500x10,ND;ND,100x10,ND'
    try 0 'prof-kernels k.csv --by name -c name,tflops --no-header'
    prints a,1.000 b,2.000 c,3.000 d,4.096 e, f, g,
}

@test "a directory, a pipe and the rank's own file agree" {
    agree 'prof-kernels "$DEMO" -c all' 'prof-export kernels "$DEMO" | prof-kernels -c all'
    agree 'prof-kernels "$DEMO" --by rank,capture,device' \
        'prof-kernels "$DEMO"/*/ASCEND_PROFILER_OUTPUT/kernel_details.csv --by rank,capture,device'
    agree 'prof-kernels "$DEMO" -r 1 --name matmul -w ".duration_us > 5"' \
        'prof-export kernels "$DEMO" --ndjson | prof-kernels -r 1 --name matmul -w ".duration_us > 5"'
}

@test "memory stays flat" {
    need_plain_build
    peak_under 16384 prof-kernels -c count --no-header -j 8 \
        <(awk 'BEGIN { print "type,duration_us"; for (i = 0; i < 3e6; i++) print "MatMulV3,12.5" }')
    same "$(<peak.out)" 3000000
}

@test "a rank with only statistics lacks the data for a question about single kernels" {
    put run/rank0/kernel_details.csv 'Step Id,Name,Type,Duration(us),Input Shapes' 1,a,A,2,8
    put run/rank1/op_statistic.csv 'OP Type,Count,Total Time(us)' A,2,4
    try 0 'prof-kernels run -c count --no-header'
    prints 3
    for options in '--by step' '--by input_shapes' '-c +p50_us' '--step 1' '-w ".duration_us < 5"'; do
        agree "prof-export kernels run | prof-kernels $options" "prof-kernels run $options"
        says 'no kernels in rank 1'
    done
}
