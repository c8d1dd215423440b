#!/usr/bin/env bats
# prof-diff on small streams, and on generated profiles.
# shellcheck disable=SC2016

load helper

summaries() {
    put a.csv type,core,count,total_us,mean_us,share_pct \
        MatMul,AIC,10,100.000,10.000,50 Add,AIV,4,40.000,10.000,20 Gone,AIV,1,60.000,60.000,30
    put b.csv type,core,count,total_us,mean_us,share_pct \
        MatMul,AIC,20,300.000,15.000,88 Add,AIV,4,30.000,7.500,9 New,AIV,2,10.000,5.000,3
}

# profile DIR RANK ROW...: a rank's kernels, each as STEP,NAME,TYPE,CORE,DURATION.
profile() {
    put "$1/rank$2_ascend_pt/profiler_info_$2.json" '{}'
    put "$1/rank$2_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv" \
        'Step Id,Name,Type,Accelerator Core,Duration(us)' "${@:3}"
}

@test "summaries join on their keys, largest difference first" {
    summaries
    try 0 'prof-diff a.csv b.csv'
    prints type,core,status,base_total_us,other_total_us,delta_total_us,delta_pct,base_count,other_count,speed_us,volume_us \
        MatMul,AIC,both,100.000,300.000,200.000,200.00,10,20,100.000,100.000 \
        Gone,AIV,removed,60.000,0.000,-60.000,-100.00,1,0,0.000,-60.000 \
        Add,AIV,both,40.000,30.000,-10.000,-25.00,4,4,-10.000,0.000 \
        New,AIV,added,0.000,10.000,10.000,,0,2,0.000,10.000
    says_nothing
}

@test "either side may be stdin or a pipe, in any format" {
    summaries
    agree 'prof-diff a.csv b.csv' 'prof-diff - b.csv <a.csv'
    agree 'prof-diff a.csv b.csv' 'prof-table --ndjson b.csv | prof-diff <(tr , "\t" <a.csv) -'
}

@test "summaries are merged to --by, and means are worked out again" {
    summaries
    try 0 'prof-diff a.csv b.csv --by core --value mean_us,total_us --no-header'
    prints AIV,both,20.000,6.667,-13.333,100.000,40.000,-60.000,-66.67,5,6 \
        AIC,both,10.000,15.000,5.000,100.000,300.000,200.000,50.00,10,20
    try 0 'prof-diff a.csv b.csv --by none -c delta_total_us,speed_us,volume_us --no-header'
    prints 140.000,-6.667,146.667
}

@test "a figure that cannot be merged is refused" {
    summaries
    try 1 'prof-diff a.csv b.csv --by core --value share_pct'
    says a.csv share_pct 'cannot be merged'
    prints
}

@test "a missing total is 0, and a missing mean stays empty" {
    summaries
    try 0 'prof-diff a.csv b.csv --value total_us,mean_us -w ".type == \"New\"" \
        -c base_total_us,base_mean_us,other_mean_us,delta_mean_us --no-header'
    prints 0.000,,5.000,
}

@test "an unknown figure makes an unknown difference, which comes last" {
    put a.csv op,count,elapsed_us x,1, x,1,5 y,1,1
    put b.csv op,count,elapsed_us x,2,9 y,1,2
    try 0 'prof-diff a.csv b.csv -c op,base_elapsed_us,delta_elapsed_us,speed_us --no-header'
    prints y,1.000,1.000,1.000 x,,,
    try 1 'prof-diff a.csv b.csv --fail-over 1000%'
    says 'cannot add up elapsed_us'
}

@test "events pair in order within a key" {
    put a.csv name,bytes,alloc_us,duration_us x,100,1,7 y,5,2,7 x,300,3,7
    put b.csv name,bytes,alloc_us,duration_us x,300,2,7 x,100,4,8 x,50,6,9
    try 0 'prof-diff a.csv b.csv --value bytes,alloc_us,duration_us \
        -c name,nth,status,delta_bytes,base_alloc_us,delta_alloc_us,delta_duration_us --no-header'
    prints x,1,both,200,1.000,1.000,0.000 x,2,both,-200,3.000,1.000,1.000 x,3,added,50,,, \
        y,1,removed,-5,2.000,,
    try 0 'prof-diff a.csv b.csv --sum'
    prints name,status,base_bytes,other_bytes,delta_bytes,delta_pct,base_count,other_count \
        x,both,400,450,50,12.50,2,3 y,removed,5,0,-5,-100.00,1,0
}

@test "--pair keeps the rows of any table apart" {
    put a.csv name,bytes x,1 x,2
    put b.csv name,bytes x,2 x,1
    try 0 'prof-diff a.csv b.csv --pair -c delta_bytes --no-header'
    prints 1 -1
}

@test "points in time are exact, and count from each side's origin" {
    put a.csv name,bytes,alloc_us,origin_us x,1,1764246877073569.641,1764246877000000.000
    put b.csv name,bytes,alloc_us,origin_us x,1,1764246999073569.642,1764246999000000.000
    try 0 'prof-diff a.csv b.csv --value alloc_us --no-header'
    prints x,both,73569.641,73569.642,0.001,0.00
}

@test "a vendor's file meets our records, each in its own units" {
    put operator_memory.csv 'Name,Size(KB),Allocation Time(us),Release Time(us),Device Type' \
        'aten::add,2,10,20,NPU:3'
    put ours.csv rank,name,bytes,alloc_us 5,aten::add,3072,11
    try 0 'prof-diff operator_memory.csv ours.csv --no-header'
    prints aten::add,both,2048,3072,1024,50.00
    says_nothing
}

@test "step traces are compared by the whole step" {
    local header='Step,Computing,Communication(Not Overlapped),Free'
    put a.csv "$header" 1,10,5,1
    put b.csv "$header" 7,10,9,1
    try 0 'prof-diff a.csv b.csv'
    prints status,base_step_us,other_step_us,delta_step_us,delta_pct both,16.000,20.000,4.000,25.00
}

@test "means of steps are not taken for totals" {
    put a.csv rank,count,step_us 0,2,10 1,2,10
    put b.csv rank,count,step_us 0,9,11 1,9,10
    try 0 'prof-diff a.csv b.csv -n 1'
    prints rank,status,base_step_us,other_step_us,delta_step_us,delta_pct,base_count,other_count \
        0,both,10.000,11.000,1.000,10.00,2,9
    try 1 'prof-diff a.csv b.csv --by none'
    says 'step_us cannot be merged'
}

@test "rank and step are keys unless each side has only one" {
    put a.csv rank,capture,device,step,type,total_us 0,x,0,1,Add,1
    put b.csv rank,capture,device,step,type,total_us 2,y,4,9,Add,3
    try 0 'prof-diff a.csv b.csv -c status,delta_total_us --no-header'
    prints both,2.000
    says_nothing
    echo 0,y,0,9,Add,5 >>b.csv
    try 0 'prof-diff a.csv b.csv -c rank,status,delta_total_us --no-header'
    prints 0,both,4.000 2,added,3.000
    says 'a.csv has 1 rank and 1 step, but b.csv has 2 ranks and 1 step'
}

@test "a key that only one side knows is left out" {
    summaries
    put c.csv type,core,count,total_us MatMul,,10,110 Add,,4,40 Gone,,1,60
    try 0 'prof-diff a.csv c.csv -c type,status,delta_total_us --no-header'
    prints MatMul,both,10.000 Add,both,0.000 Gone,both,0.000
    says 'c.csv does not know its core'
    agree 'prof-diff a.csv c.csv' 'cut -d, -f1,3,4 c.csv | prof-diff a.csv -'
}

@test "a stranger's table is compared exactly by its first column of numbers" {
    put a.csv Model,Score,Id,Note x,0.1,9007199254740993,old
    put b.csv Model,Score,Id,Note x,0.3,9007199254740994,new
    try 0 'prof-diff a.csv b.csv'
    prints Model,status,base_Score,other_Score,delta_Score,delta_pct x,both,0.1,0.3,0.2,200.00
    try 0 'prof-diff a.csv b.csv --value id -c delta_id --no-header'
    prints 1
    agree 'prof-diff a.csv b.csv' 'prof-diff <(prof-table --ndjson a.csv) <(prof-table --ndjson b.csv)'
}

@test "a key may follow a figure, and a whole number may have a point" {
    put a.csv type,count,chip,rank,source_us,predicted_us x,1,A,3,9,1 x,1,B,4,9,2
    put b.csv type,count,chip,rank,source_us,predicted_us x,2.0,A,3.0,9,6 x,1.0,B,4.0,9,2
    try 0 'prof-diff a.csv b.csv -c chip,rank,delta_predicted_us,volume_us --no-header'
    prints A,3,5.000,1.000 B,4,0.000,0.000
}

@test "tables with no figure are compared by their number of rows" {
    put a.csv word x y y
    put b.csv word y z
    try 0 'prof-diff a.csv b.csv -c word,status,delta_count --no-header'
    prints x,removed,-1 y,both,-1 z,added,1
}

@test "--delta takes units and negative bounds" {
    summaries
    try 0 'prof-diff a.csv b.csv --delta -60..-10us -c type --no-header'
    prints Gone Add
    try 0 'prof-diff a.csv b.csv --delta 0.2ms.. -c type --no-header'
    prints MatMul
    try 2 'prof-diff a.csv b.csv --delta 1KiB..'
    says 'expected an amount of total_us'
    try 2 'prof-diff a.csv b.csv --delta 2..1'
}

@test "a component just under the size cut is not lost" {
    local header='Device_id,Component,Timestamp(us),Total Reserved(MB),Device'
    put a.csv "$header" 0,HCCL,1,99,NPU:0 0,HCCL,2,98,NPU:0 0,APP,1,500,NPU:0 0,SLOG,1,3,NPU:0
    put b.csv "$header" 4,HCCL,1,90,NPU:4 4,HCCL,2,101,NPU:4 4,APP,1,500,NPU:4 4,SLOG,1,4,NPU:4
    try 0 'prof-diff a.csv b.csv --min-size 100MiB -c component,status,delta_reserved_bytes'
    prints component,status,delta_reserved_bytes HCCL,both,2097152 APP,both,0
    says_nothing
    try 0 'prof-diff <(prof-memory components a.csv) <(prof-memory components b.csv)'
    says 'under the size cut' '--min-size 0'
}

@test "--fail-over judges the whole sum exactly, whatever is shown" {
    put a.csv type,total_us x,60 y,40
    put b.csv type,total_us x,50 y,55
    try 0 'prof-diff a.csv b.csv --fail-over 5%'
    try 0 'prof-diff b.csv a.csv --fail-over 0%'
    try 3 'prof-diff a.csv b.csv -q --fail-over 4.999% --delta ..0 -c type --no-header'
    prints x
    says 'total_us went from 100.000 to 105.000 (+5.00%), over the limit of 4.999%'
    try 3 'prof-diff a.csv b.csv --fail-over 1% -o out.csv'
    [ ! -e out.csv ]
    try 2 'prof-diff a.csv b.csv --fail-over much'
}

@test "an empty side is all added, and fails the gate" {
    summaries
    sed 1q a.csv >header.csv
    try 0 'prof-diff header.csv b.csv -c status --no-header'
    prints added added added
    agree 'prof-diff header.csv b.csv' 'prof-diff - b.csv </dev/null'
    says '0 bytes'
    try 1 'prof-diff a.csv header.csv --fail-over 5%'
    says 'header.csv: no records'
    try 1 'prof-diff a.csv <(true) --fail-over 5%'
    : >nothing.csv
    try 1 'prof-diff a.csv nothing.csv'
    says 'nothing.csv' '0 bytes'
}

@test "a bad row is named, the rest is compared, and the gate does not judge" {
    put a.csv model,score x,1 y,2
    put b.csv model,score x,9 y,many
    try 1 'prof-diff a.csv b.csv --fail-over 5% -c model,status --no-header'
    prints x,both y,removed
    says 'b.csv:3: score: expected a number, found "many"'
}

@test "sums that overflow are an error" {
    put a.csv name,bytes x,9223372036854775807 x,1
    try 1 'prof-diff a.csv a.csv'
    says 'overflows 64 bits'
    prints
}

@test "what cannot be compared is refused" {
    summaries
    put tensors.csv name,bytes,alloc_us x,1,1
    put names.csv name,count,total_us x,1,1
    put list.json '[{"name": 1}]'
    try 1 'prof-diff a.csv tensors.csv'
    says 'tensors.csv: expected a column total_us, found name,bytes,alloc_us'
    try 1 'prof-diff a.csv names.csv'
    says 'no key in common'
    try 1 'prof-diff a.csv b.csv --by colour'
    says 'expected a column colour'
    try 1 'prof-diff "$DEMO" tensors.csv'
    says 'found tensors'
    try 1 'prof-diff a.csv list.json'
    says prof-export
    try 1 'prof-diff a.csv missing.csv'
    try 2 'prof-diff a.csv b.csv --step 3'
    says 'needs the column step'
    try 2 'prof-diff a.csv'
    try 2 'prof-diff - -'
    try 2 'prof-diff a.csv b.csv --pair --sum'
}

@test "profiles are compared by their kernel summaries, without communication" {
    profile old 0 1,a,Add,AIV,10 1,hcom_x,hcom_x,COMMUNICATION,99
    profile new 0 1,a,Add,AIV,12 1,b,Add,AIV,12 1,hcom_x,hcom_x,COMMUNICATION,1
    try 0 'prof-diff old new --no-header'
    prints Add,AIV,both,10.000,24.000,14.000,140.00,1,2,4.000,10.000
    says_nothing
    agree 'prof-diff old new' 'prof-diff <(prof-kernels old) <(prof-kernels new)'
    agree 'prof-diff old new' 'prof-diff old/*/*/kernel_details.csv new'
    agree 'prof-diff old new' 'prof-diff --sum {old,new}/*/*/kernel_details.csv'
    agree 'prof-diff old new --by name' 'prof-kernels old --by name | prof-diff - new'
    agree 'prof-diff old new --comm' 'prof-diff <(prof-kernels old --comm) <(prof-kernels new --comm)'
}

@test "with shapes on both sides, a larger tensor is volume and not speed" {
    local header='Name,Type,Accelerator Core,Duration(us),Input Shapes'
    put old/kernel_details.csv "$header" a,Add,AIV,10,8 a,Add,AIV,100,80 a,Add,AIV,7,4 m,Mul,AIV,50,8
    put new/kernel_details.csv "$header" a,Add,AIV,11,8 a,Add,AIV,11,8 a,Add,AIV,100,80 \
        a,Add,AIV,900,800 m,Mul,AIV,50,8
    local split='-c delta_total_us,speed_us,volume_us --no-header'
    try 0 "prof-diff old new $split"
    prints 905.000,2.000,903.000 0.000,0.000,0.000
    says_nothing
    # A shape of Mul is not one of Add.
    try 0 "prof-diff old new --by none $split"
    prints 905.000,2.000,903.000
    agree 'prof-diff old new' 'prof-diff --sum {old,new}/kernel_details.csv'
    agree 'prof-diff old new --by type' \
        'prof-kernels old --by type,input_shapes | prof-diff - new --by type'
    # With none on one side, all calls of a type count alike: 4 at the old mean of 39.
    mkdir bare
    cut -d, -f-4 old/kernel_details.csv >bare/kernel_details.csv
    try 0 "prof-diff bare new $split -n 1"
    prints 905.000,866.000,39.000
    says_nothing
}

@test "shapes split the mean of a step too, and a trace's are those of its operators" {
    put a.csv step,type,duration_us,op,op_shapes 1,gemm,10,aten::mm,8 2,gemm,10,aten::mm,8
    put b.csv step,type,duration_us,op,op_shapes 5,gemm,13,aten::mm,8 5,gemm,90,aten::mm,80
    try 0 'prof-diff a.csv b.csv --per-step -c type,delta_total_us,speed_us,volume_us --no-header'
    prints gemm,93.000,3.000,90.000
    # An NPU does the same job with other operators, whether or not it recorded types and shapes.
    local npu
    for npu in 'MatMul,8' ','; do
        put npu.csv step,type,input_shapes,duration_us,op,op_shapes "1,$npu,13,aten::matmul,1x8"
        try 0 'prof-diff a.csv npu.csv --per-step --by none -c speed_us,volume_us --no-header'
        prints 3.000,0.000
    done
}

@test "a rank that has only statistics has no shapes to tell new work by" {
    put old/rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv \
        'Name,Type,Accelerator Core,Duration(us),Input Shapes' a,Add,AIV,10,8
    cp -R old new
    put new/rank1_ascend_pt/ASCEND_PROFILER_OUTPUT/op_statistic.csv \
        'OP Type,Core Type,Count,Total Time(us)' Add,AIV,1,30
    try 0 'prof-diff old new -c speed_us,volume_us --no-header'
    prints 20.000,10.000
}

@test "a profile without types is compared by name" {
    profile old 0 1,a,N/A,N/A,10
    profile new 0 1,a,Add,AIV,12
    try 0 'prof-diff old new -c name,status,delta_total_us --no-header'
    prints a,both,2.000
    says 'by name'
    try 0 'prof-kernels old | prof-diff - old -c type,status --no-header'
    prints a,both
}

@test "a profile with statistics alone is compared too" {
    profile old 0 1,a,Add,AIV,10
    put new/rank0_ascend_pt/profiler_info_0.json '{}'
    put new/rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/op_statistic.csv \
        'OP Type,Core Type,Count,Total Time(us)' Add,AIV,3,36
    try 0 'prof-diff old new --no-header'
    prints Add,AIV,both,10.000,36.000,26.000,260.00,1,3,6.000,20.000
}

@test "--per-step divides by steps and ranks" {
    profile old 0 1,a,Add,AIV,10
    profile new 0 1,a,Add,AIV,11 2,a,Add,AIV,11 3,a,Add,AIV,11 ,b,Mul,AIV,6
    profile new 1 1,a,Add,AIV,13 2,a,Add,AIV,13 3,a,Add,AIV,13
    try 3 'prof-diff old new --fail-over 30%'
    says 'old has 1 rank and 1 step, but new has 2 ranks and 3 steps; --per-step'
    try 0 'prof-diff old new --per-step --fail-over 30% --by type --no-header'
    prints Add,both,10.000,12.000,2.000,20.00,1,1,2.000,0.000
    says 'new has work outside its marked steps'
    try 0 'prof-diff old new --per-step --by rank -c rank,other_total_us --no-header'
    prints 1,13.000 0,11.000
    agree 'prof-diff old new --per-step' \
        'prof-kernels new --by rank,step,type,core | prof-diff old - --per-step --by type,core'
    try 0 'prof-kernels new | prof-diff old - --per-step'
    says 'stdin names no steps'
}

@test "--per-step warns of a summary that may add up several ranks" {
    profile run 0 1,a,Add,AIV,10
    profile run 1 1,a,Add,AIV,10
    try 0 'prof-kernels run --by step,type,core | prof-diff - run --per-step'
    says 'stdin names no ranks'
    try 0 'prof-kernels run --by rank,step,type,core | prof-diff - run --per-step'
    says_nothing
    profile one 0 1,a,Add,AIV,10
    try 0 'prof-kernels one --by step,type,core | prof-diff - one --per-step'
    says_nothing
}

@test "a run with fewer steps does not slip through the gate of --per-step" {
    put a.csv rank,step,step_us 0,1,100 0,2,100 0,3,100 1,1,100 1,2,100 1,3,100
    put b.csv rank,step,step_us 0,1,120 0,2,120
    try 3 'prof-diff a.csv b.csv --per-step --fail-over 10%'
    prints status,base_step_us,other_step_us,delta_step_us,delta_pct both,100.000,120.000,20.000,20.00
    for keys in rank step rank,step; do
        try 3 "prof-diff a.csv b.csv --per-step --by $keys --fail-over 10%"
        says 'from 100.000 to 120.000'
    done
    put means.csv rank,step_us,count 0,100,3 1,100,3
    try 0 'prof-diff means.csv means.csv --per-step -q -c rank,base_step_us --no-header'
    prints 0,100.000 1,100.000
}

@test "runs that recorded different steps draw a warning" {
    put a.csv step,step_us 1,100 2,100
    put b.csv step,step_us 11,120 12,120
    try 0 'prof-diff a.csv b.csv'
    says 'no row of a.csv meets one of b.csv'
    try 0 'prof-diff a.csv b.csv --per-step -c delta_pct --no-header'
    prints 20.00
    says_nothing
}

@test "links with an unknown rank keep their own rows" {
    put a.csv src,dst,transport,transit_us,gb_per_s,unmapped 0,1,HCCS,5,20, 0,,HCCS,5,20,7:0-2 0,,HCCS,5,20,7:0-3
    sed '$s/,20,/,8,/' a.csv >b.csv
    try 0 'prof-diff a.csv b.csv --value gb_per_s -c dst,unmapped,delta_gb_per_s --no-header'
    prints ,7:0-3,-12 1,,0 ,7:0-2,0
}

@test "every stream, compared with itself, differs nowhere" {
    local stream
    for stream in 'export '{ranks,kernels,kernel-stats,calls,api,steps,comm,links,memory,tensors,modules} \
        kernels api 'steps '{breakdown,gaps,'gaps --each'} 'comm '{ops,stragglers,links,transfer} \
        'memory '{peak,curve,tensors,holders,components} predict{,' --detail',' --by type'}; do
        try 0 "prof-$stream \"\$DEMO\" >s.csv && prof-diff s.csv s.csv --ndjson | jq -sc '
            [.[] | to_entries[] | select(.key | test(\"^(status|delta_|speed_|volume_)\")).value]
            | unique - [null] | map(if . == 0 then 0 else . end)'"
        same "$stream $output" "$stream [0,\"both\"]"
    done
}

@test "threads: the result is the same for any number of jobs" {
    awk 'BEGIN { print "name,bytes,alloc_us"; for (i = 0; i < 150000; i++) print "t" i % 97 "," i "," i }' >a.csv
    sed 2,50d a.csv >b.csv
    agree 'prof-diff a.csv b.csv -j 1 -n 200 -c +nth' 'prof-diff a.csv b.csv -j 4 -n 200 -c +nth'
}

@test "summaries take flat memory, and events little" {
    need_plain_build
    awk 'BEGIN { print "name,bytes,alloc_us"; for (i = 0; i < 500000; i++) print "t" i % 97 "," i "," i }' >a.csv
    peak_under 32000 prof-diff -j 1 --sum a.csv a.csv
    same "$(sed -n '2p;$=' peak.out)" $'t0,both,1288590195,1288590195,0,0.00,5155,5155\n98'
    peak_under 100000 prof-diff -j 1 -n 1 a.csv a.csv
    same "$(sed 1d peak.out)" t0,both,0,0,0,0.00
}

@test "a summary's key may be named like a figure" {
    put a.csv type,aic_mac_ratio,duration_us A,0.1,1 A,0.9,2
    put b.csv type,aic_mac_ratio,duration_us A,0.1,4 A,0.9,1
    try 0 'prof-diff <(prof-kernels a.csv -g type,aic_mac_ratio) <(prof-kernels b.csv -g type,aic_mac_ratio) \
        -c type,aic_mac_ratio,delta_total_us --no-header'
    prints A,0.1,3.000 A,0.9,-1.000
}

@test "time outside the marked steps draws a warning where it is added to a step" {
    put a.csv rank,step,step_us 0,6,10 0,,5
    put b.csv rank,step,step_us 0,50,12
    try 0 'prof-diff a.csv b.csv'
    says 'a.csv has time outside its marked steps'
    try 0 'prof-diff a.csv b.csv -w ".step != null" -c delta_step_us --no-header'
    prints 2.000
    says_nothing
}

@test "kernels that have no types, and only some cores, meet others by name" {
    put a.csv name,type,core,duration_us m,MatMul,AI_CORE,5 d,Drop,DSA_SQE,1
    put b.csv name,type,core,duration_us m,,,7 d,,DSA_SQE,1
    try 0 'prof-diff a.csv b.csv --sum -c name,status,delta_total_us --no-header'
    prints m,both,2.000 d,both,0.000
    says 'does not know its core'
}

@test "--per-step leaves out work in no step only where its capture has steps" {
    put a.csv rank,step,type,duration_us 0,,A,100 0,1,A,10 1,,A,3 1,,A,4
    try 0 'prof-diff a.csv a.csv --per-step --by rank -c rank,base_total_us --no-header'
    prints 0,10.000 1,7.000
    try 0 'prof-diff a.csv a.csv --per-step -r 0 --by step -c step,base_total_us --no-header'
    prints 1,10.000 ,100.000
    says_nothing
}

@test "no figure of prof-kernels becomes a key by standing before count" {
    local column
    for column in gflop moved_bytes gb_per_s roofline_pct mean_block_dim; do
        put a.csv "type,$column,count,total_us" A,1,1,5
        put b.csv "type,$column,count,total_us" A,2,1,7
        try 0 'prof-diff a.csv b.csv -c type,status,delta_total_us --no-header'
        prints A,both,2.000
    done
}
