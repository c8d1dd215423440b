# prof-advise: each rule's stake and gain on a small input, and what it says of them.
# shellcheck disable=SC2016,SC2154

load helper

KERNELS=rank,step,stream,name,type,core,start_us,duration_us
COMM=rank,step,kind,op,name,group,group_id,group_size,start_us,elapsed_us,bytes
STEPS=rank,step,computing_us,comm_exposed_us,free_us

# finds 'ARGUMENTS' ROW...: as rule,ranks,count,stake_us,gain_us
finds() {
    try 0 "prof-advise -c rule,ranks,count,stake_us,gain_us --no-header $1" || return
    prints "${@:2}"
}

# sentence RULE COLUMN 'ARGUMENTS'
sentence() {
    try 0 "prof-advise --ndjson $3 | jq -r 'select(.rule == \"$1\") | .$2'"
}

@test "aicpu: the AI CPU's kernels count, but not those that launch communication" {
    put k.csv "$KERNELS,op,source" '0,1,1,a,IndexPut,AI_CPU,0,30,aten::index_put_,m.py(7): f' \
        0,1,1,b,NonZero,AI_CPU,30,10,, 0,1,1,c,TopKAicpuKernel,AI_CPU,40,20,, 0,1,1,d,Add,AI_CORE,60,40,,
    finds k.csv aicpu,0,2,40.000,40.000
    sentence aicpu finding k.csv
    prints 'Kernels on the slow AI CPU cost 40.00 us (40.0% of the step) on rank 0, in 2 calls; 30.00 us of it in IndexPut of aten::index_put_ at m.py(7): f.'
}

@test "a stake counts from 1% of the steps, or from --min-stake" {
    put k.csv "$KERNELS" 0,1,1,a,Cast,AI_CORE,0,1 0,1,1,b,Transpose,AI_CORE,1,0.999 0,1,1,c,Add,AI_CORE,1.999,98.001
    finds k.csv cast,0,1,1.000,1.000
    finds 'k.csv --min-stake 0.9%' cast,0,1,1.000,1.000 layout,0,1,0.999,0.999
    finds 'k.csv --min-stake 2'
    try 2 'prof-advise k.csv --min-stake much'
    says 'expected a percentage from 0 to 100, found "much"'
    try 2 'prof-advise k.csv --by type'
    says '--by: expected rank'
}

@test "rows come by gain, so a stake that another rank hides comes last" {
    put k.csv "$KERNELS" 0,1,1,a,Cast,AI_CORE,0,50 0,1,2,hcom_allReduce_1,,COMMUNICATION,50,50.5 \
        1,1,1,b,Transpose,AI_CORE,0,20 1,1,1,c,Add,AI_CORE,20,80 1,1,2,hcom_allReduce_1,,COMMUNICATION,100,0.5
    finds 'k.csv | grep -v ^exposed' imbalance,1,1,25.000,25.000 layout,1,1,20.000,20.000 cast,0,1,50.000,0.000
}

@test "the rules on gaps: late is over 10 us, tiny is under 10 us, and a stall is 1 ms or more" {
    put k.csv "$KERNELS" 0,1,1,a,A,AI_CORE,0,10 0,1,1,b,B,AI_CORE,20,5 0,1,1,c,C,AI_CORE,125,10 \
        0,1,1,d,D,AI_CORE,335,9 0,1,2,hcom_allReduce_1,,COMMUNICATION,744,1 0,1,1,e,E,AI_CORE,1745,255
    finds 'k.csv --sort rule' host,0,4,1700.000,1700.000 stall,0,1,1000.000, sync,0,1,1000.000, tiny,0,1,200.000,
    sentence stall finding k.csv
    [[ $output == *'the longest, at 745.000 us in step 1, lasts 1.00 ms, before E.' ]]
}

@test "with launches, the host has only the time before them, and sync needs a waiting call" {
    put k.csv "$KERNELS,op,issue_us,launch_us" 0,1,1,a,A,AI_CORE,0,10,aten::a,-9,-5 \
        0,1,1,b,B,AI_CORE,110,10,aten::b,40,60 0,1,1,c,C,AI_CORE,2120,10,aten::c,65,70
    put c.csv rank,level,name,start_us,duration_us,syncs 0,acl,aclrtSynchronizeStream,5,7,yes
    try 0 'prof-advise k.csv c.csv -c rule,count,stake_us --sort rule --no-header'
    prints host,1,50.000 stall,1,2000.000 sync,1,100.000
    sentence host finding 'k.csv c.csv'
    [[ $output == *'all of it before aten::b.' ]]
    sentence stall remedy 'k.csv c.csv'
    [[ $output == 'That task had been launched in time'* ]]
    try 0 'prof-advise k.csv c.csv --no-launches -c rule,count,stake_us --sort rule --no-header'
    prints host,2,2100.000 stall,1,2000.000
}

@test "the rules on calls take them or their statistics, and claim no more than the step" {
    put s.csv "$STEPS" 0,1,100,0,0
    put c.csv rank,level,name,start_us,duration_us 0,acl,aclopCompileAndExecute,0,5 0,acl,aclopCompile,5,2 \
        0,acl,aclrtMallocPhysical,7,3 0,runtime,aclrtMalloc,7,2 0,acl,aclMallocMemInner,10,1 \
        '0,framework,enumerate(DataLoader)#next,0,900'
    finds 's.csv c.csv' loader,0,1,100.000, compile,0,2,7.000, alloc,0,2,4.000,
    prof-api c.csv --by rank,level,name >api.csv
    finds 's.csv api.csv' compile,0,2,7.000, alloc,0,2,4.000,
    says 'loader could not run'
}

@test "a profile with operator_details.csv and no trace still shows its loader" {
    local out=run/rank0_ascend_pt/ASCEND_PROFILER_OUTPUT
    put $out/kernel_details.csv 'Name,Type,Accelerator Core,Start Time(us),Duration(us)' a,A,AI_CORE,0,100
    put $out/api_statistic.csv 'Level,API Name,Time(us),Count,Avg(us),Min(us),Max(us),Variance' acl,aclrtFree,4,2,2,2,2,0
    put $out/operator_details.csv 'Name,Input Shapes,Call Stack,Host Self Duration(us),Host Total Duration(us)' \
        'enumerate(DataLoader)#next,,,1,30'
    finds run loader,0,1,30.000, alloc,0,2,4.000,
}

@test "the rules on pipes" {
    local columns=input_dtypes,hf32,aic_us,aic_mac_us,aic_mte2_us,aiv_us,aiv_vec_us,aiv_mte2_us,aiv_mte3_us
    put k.csv "$KERNELS,$columns" '0,1,1,a,MatMulV2,AI_CORE,0,100,FLOAT;FLOAT,NO,100,80,10,,,,' \
        '0,1,1,b,Conv2D,AI_CORE,100,19,FLOAT;FLOAT;FLOAT,YES,19,2,1,,,,' \
        '0,1,1,c,BatchMatMul,AI_CORE,119,100,FLOAT16;FLOAT,NO,50,20,19,,,,' \
        0,1,1,d,Sort,AI_VECTOR_CORE,219,100,FLOAT,NO,,,,100,7,35,1 0,1,1,e,Sort,MIX_AIV,319,20,FLOAT,NO,,,,20,0,0,0 \
        0,1,1,f,Sort,AI_VECTOR_CORE,339,19,FLOAT,NO,,,,19,1,1,1
    finds 'k.csv --sort rule' cube-idle,0,1,50.000,50.000 fp32-cube,0,2,61.000,61.000 vector-idle,0,1,50.000,50.000
}

@test "fusible: a chain ends at another kernel, shape, stream or step, in any order of rows" {
    put k.csv "$KERNELS,input_shapes,output_shapes" '0,1,1,a,Add,AI_CORE,0,10,4;4,4' '0,1,1,b,Mul,AI_CORE,10,30,1;4,4' \
        0,1,1,c,Exp,AI_CORE,40,5,4,4 0,1,1,d,Exp,AI_CORE,45,7,8,8 0,1,1,e,Sort,AI_CORE,52,8,8,8 \
        0,1,1,f,Exp,AI_CORE,60,10,8,8 0,1,2,g,Exp,AI_CORE,70,10,8,8 0,2,2,h,Exp,AI_CORE,80,20,8,8
    finds k.csv fusible,0,2,15.000,15.000
    finds '<(prof-table --csv --sort -duration_us k.csv)' fusible,0,2,15.000,15.000
}

# Rank 1 is 300 us late for the first operation. The second is slow, and half hidden on rank 0.
two_ranks() {
    put k.csv "$KERNELS" 0,1,1,a,A,AI_CORE,0,100 0,1,1,b,B,AI_CORE,500,200 0,1,1,c,C,AI_CORE,950,50 \
        1,1,1,a,A,AI_CORE,0,400 1,1,1,c,C,AI_CORE,950,50
    put c.csv "$COMM" 0,1,collective,allReduce,hcom_a,dp,9,2,100,400,2097152 1,1,collective,allReduce,hcom_a,dp,9,2,400,100,2097152 \
        0,1,collective,allGather,hcom_b,dp,9,2,500,400,0 1,1,collective,allGather,hcom_b,dp,9,2,500,400,1048576 \
        0,1,collective,allReduce,hcom_c,dp,9,2,900,50,1048575 1,1,collective,allReduce,hcom_c,dp,9,2,900,50,8
}

@test "the rules on communication, for each rank" {
    two_ranks
    try 0 'prof-advise k.csv c.csv --by rank -c rule,rank,count,stake_us --sort rule,rank --no-header | grep -vE "^(host|imbalance)"'
    prints exposed,0,3,350.000 exposed,1,3,550.000 slow-transfer,0,1,350.000 slow-transfer,1,1,350.000 \
        small,0,1,50.000 small,1,1,50.000 wait,0,1,300.000
    sentence wait finding 'k.csv c.csv'
    [[ $output == *'on rank 0; all of it for rank 1, in the group dp.' ]]
}

@test "-r selects the findings after the ranks are compared" {
    two_ranks
    try 0 'prof-advise k.csv c.csv -r 0,7 -c rule,ranks,stake_us | grep -E "^(wait|exposed|imbalance)"'
    prints exposed,0,350.000 wait,0,300.000
    says 'the input has no rank 7'
}

@test "without its peers, a rank's communication is reported with that caveat, and has no gain" {
    two_ranks
    sed -i '/^1,/d' k.csv c.csv
    try 0 'prof-advise k.csv c.csv -c rule,stake_us,gain_us,finding | grep ^exposed'
    [[ $output == 'exposed,650.000,,'*'For all of it the peers are missing or unknown, so waiting counts too."' ]]
    says 'wait, small, slow-transfer, imbalance could not run: no peer is in the input'
}

# pipeline COMPUTING...: ranks 0 and 1 are the first stage, and wait for the second.
pipeline() {
    local rank=0 computing
    put s.csv "$STEPS"
    put c.csv "$COMM"
    for computing; do
        echo "$rank,1,$computing,$((1000 - computing)),0" >>s.csv
        echo "$rank,1,p2p,batchSendRecv,hcom_x,pp,$((rank % 2)),2,,$((rank < 2 ? 300 : 1)),8" >>c.csv
        echo "$rank,1,collective,allReduce,hcom_y,embd,e$((rank % 2)),2,,$((rank < 2 ? 101 : 1)),8" >>c.csv
        rank=$((rank + 1))
    done
}

@test "uneven stages are called that, and no card is blamed" {
    pipeline 200 200 400 402
    try 0 'prof-advise s.csv c.csv --ndjson | jq -r ".finding, .remedy"'
    [[ $output == *"stages are uneven: stage 1 (ranks 2, 3) computes for 101.50 us"* ]]
    [[ $output == *"bubble costs 299.00 us"*"waiting for stage 1 (ranks 2, 3)"* ]]
    [[ $output == *"all of it for stage 1 (ranks 2, 3), in the group embd"* ]]
    [[ $output != *"rank 2"* && $output != *"rank 3"* && $output != *clock* ]]

    printf '%s\n' 0,1,collective,allReduce,hcom_z,dp,d,2,,500,8 1,1,collective,allReduce,hcom_z,dp,d,2,,1,8 >>c.csv
    sentence wait 'finding, .remedy' 's.csv c.csv'
    [[ $output == *'499.00 us of it in the group dp, within stage 0 (ranks 0, 1).'* && $output != *'for rank'* ]]

    }

@test "exchanges in a group of another name are no pipeline's bubble" {
    pipeline 200 200 200 200
    sed -i 's/,pp,/,cp,/' c.csv
    sentence bubble 'finding, .remedy' 's.csv c.csv'
    [[ $output == 'Waiting in sends and receives costs 299.00 us'*'in the group cp.'* && $output != *stage* ]]
}

@test "in a part of a pipeline the stages come from group_rank, and without it are not guessed" {
    pipeline 200 400 400 400
    sed -i '/^[23],/d' s.csv c.csv
    sentence imbalance 'finding, .remedy' 's.csv c.csv'
    [[ $output == *'rank 1, or its stage of the pipeline, computes'*'Give every rank'* ]]
    sed -i '1s/$/,group_rank/; 2,$s/$/,0/' c.csv
    sentence imbalance finding 's.csv c.csv'
    [[ $output == 'The work is uneven within stage 0 (ranks 0, 1): rank 1 computes'* ]]
    sed -i '/^1,/s/0$/1/' c.csv
    sentence imbalance finding 's.csv c.csv'
    [[ $output == "The pipeline's stages are uneven: stage 1 (rank 1) computes"* ]]
}

@test "a rank that stands out from its own stage is named, as is one in a job with no pipeline" {
    pipeline 200 200 200 400
    sentence imbalance finding 's.csv c.csv'
    [[ $output == 'The work is uneven within stage 1 (ranks 2, 3): rank 3 computes for 150.00 us'* ]]
    pipeline 200 200 400 402
    sentence imbalance finding s.csv
    [[ $output == 'The work is uneven: rank 3 computes'* ]]
    put settings.csv rank,setting,value 0,pipeline_model_parallel_size,2
    sentence imbalance finding 's.csv settings.csv'
    [[ $output == 'The work is uneven: rank 3, or its stage of the pipeline,'* ]]
}

@test "figures are sums over the chosen steps, and tasks outside the steps are left out" {
    put k.csv "$KERNELS" 0,,1,a,Cast,AI_CORE,0,50 0,1,1,a,Cast,AI_CORE,9000,10 0,1,1,b,B,AI_CORE,9010,90 \
        0,2,1,a,Cast,AI_CORE,9100,30 0,2,1,b,B,AI_CORE,9130,70
    try 0 'prof-advise k.csv -c rule,count,stake_us,stake_pct,gain_us,gain_pct --no-header'
    prints cast,2,40.000,20.00,40.000,20.00
    finds 'k.csv --step 2,5' cast,0,1,30.000,30.000
    says 'the input has no step 5'
    sentence cast finding k.csv
    [[ $output == *'(20.0% of 2 steps)'* ]]
    sentence cast finding '<(cut -d, -f1,3- k.csv) --min-stake 0'
    [[ $output == *'% of the capture)'* ]]
}

@test "the longest stall is one gap, though shorter ones are equal and add up to more" {
    put k.csv "$KERNELS" 0,1,1,a,A,AI_CORE,0,1 0,1,1,b,B,AI_CORE,2001,1 0,1,1,c,C,AI_CORE,4002,1 0,1,1,d,D,AI_CORE,7003,1
    sentence stall finding k.csv
    [[ $output == *'at 4003.000 us in step 1, lasts 3.00 ms, before D.' ]]
}

@test "more distinct records than are remembered give the same sums" {
    awk -v header="$KERNELS" 'BEGIN { print header
        for (i = 0; i <= 10000; i++) { printf "0,1,1,a,A,AI_CORE,%d,10\n", at; at += 21 + i } }' >k.csv
    try 0 'prof-advise k.csv -c rule,count,stake_us --no-header'
    prints host,10000,50105000.000 stall,9011,49605555.000
}

@test "calls outside the marked steps are left out" {
    put k.csv "$KERNELS" 0,1,1,a,A,AI_CORE,1000,100
    put c.csv rank,step,level,name,start_us,duration_us 0,,acl,aclopCompile,0,800 0,1,acl,aclopCompile,990,7
    finds 'k.csv c.csv' compile,0,1,7.000,
}

@test "a rank's devices are compared one by one, and those without ranks are told apart" {
    put k.csv rank,device,step,name,type,start_us,duration_us 0,0,1,a,A,0,100 0,1,1,a,A,0,100 1,2,1,a,A,0,100
    finds k.csv
    put k.csv capture,device,step,name,type,start_us,duration_us x,0,1,a,Cast,0,100 x,1,1,a,Cast,0,70 x,1,1,b,B,70,30
    sentence cast 'finding, .command' k.csv
    [[ $output == *'on device 0 of x'*'--by capture,device,'* ]]
}

@test "without comm records, the steps still show exposed communication" {
    put s.csv "$STEPS" 0,1,40,60,0
    finds s.csv exposed,0,1,60.000,
    sentence exposed 'finding, .command' s.csv
    prints 'Communication that no kernel hides costs 60.00 us (60.0% of the step) on rank 0. For all of it the peers are missing or unknown, so waiting counts too.' \
        'prof-steps breakdown s.csv -r 0 -n 16 | prof-table'
}

@test "the profiler's own files can be given one by one" {
    agree 'prof-advise "$DEMO"/*/*/{kernel_details.csv,communication.json} -c rule,ranks,stake_us | grep -E "^(wait|exposed)"' \
        'prof-advise "$DEMO" -c rule,ranks,stake_us | grep -E "^(wait|exposed)"'
}

@test "a healthy profile gets no findings, says so, and passes --strict" {
    put k.csv "$KERNELS,input_shapes,input_dtypes,aic_mac_us,aiv_vec_us" {0,1},1,1,a,A,AI_CORE,0,1000,4,FLOAT,1,1
    put c.csv "$COMM" {0,1},1,collective,allReduce,hcom_a,dp,9,2,0,500,2097152
    put h.csv rank,level,name,start_us,duration_us {0,1},{acl,framework},work,0,5
    try 0 'prof-advise --strict k.csv c.csv h.csv'
    prints rule,ranks,count,stake_us,stake_pct,gain_us,finding,remedy,command
    same "$stderr" 'prof-advise: no findings: the stake is under 1% of the time for each of the 20 rules that ran'
    try 0 'prof-advise -q k.csv c.csv h.csv'
    says_nothing
}

@test "it says which rules could not run, on which ranks, and what to collect" {
    generate run ranks=2 files=kernel_details,step_trace_time
    rm run/rank1*/*/kernel_details.csv
    prof-export kernels run -r 0 -c rank,step,name,start_us,duration_us -o level0.csv
    try 0 'prof-advise run'
    says 'compile, alloc could not run: the input has no calls of the runtime; profile with profiler_level=Level1' \
        'loader could not run' 'wait, bubble, small, slow-transfer could not run: the input has no comm' \
        'vector-idle, fusible could not run on rank 1: the input has no kernels; profile with ProfilerActivity.NPU'
    try 1 'prof-advise --strict level0.csv'
    says 'layout, cast, fp32-cube, cube-idle, fusible could not run: no type is recorded; profile with'
}

@test "input that no rule can judge is not called healthy" {
    put k.csv name,duration_us a,5
    try 1 'prof-advise k.csv'
    says 'k.csv:2: expected a start time and a duration'
    put c.csv "$COMM" 0,1,collective,allReduce,hcom_a,dp,9,2,0,500,8
    try 0 'prof-advise c.csv'
    says 'no rule could run'
    put s.csv "$STEPS" {1,2},1,10,0,90
    try 0 'prof-advise s.csv c.csv'
    says 'no rule could run on rank 0' 'without kernels most faults cannot be seen'
    [[ $stderr != *'no findings'* ]]
    put k.csv "$KERNELS" 0,1,1,a,A,AI_CORE,0,10 0,1,1,a,Cast,AI_CORE,10,ten
    try 1 'prof-advise k.csv'
    says 'k.csv:3: duration_us'
    [[ $stderr != *'no findings'* ]]
}

@test "on a GPU only the rules that apply run, with remedies for a GPU" {
    try 0 'prof-advise "$DEMO-gpu" --min-stake 0'
    [[ $output == *'CUDA graphs'* ]]
    [[ ! $output$stderr =~ torch_npu|torchair|NPU|Level1|aicpu|cube|aclop ]]
    put k.csv "$KERNELS" 0,1,1,Cast,Cast,GPU,0,100
    put c.csv rank,level,name,start_us,duration_us 0,runtime,cudaMalloc,0,5 0,runtime,hipFree,5,2
    finds 'k.csv c.csv' alloc,0,2,7.000,
    sentence alloc remedy 'k.csv c.csv'
    [[ $output == 'Set PYTORCH_CUDA_ALLOC_CONF='* ]]
}

@test "remedies suit the framework and the settings" {
    put k.csv "$KERNELS" 0,1,1,a,A,AI_CORE,0,10 0,1,1,b,B,AI_CORE,100,10
    local setting expected
    while read -r setting expected; do
        put settings.csv rank,setting,value "0,$setting"
        sentence host remedy 'k.csv settings.csv'
        [[ $output == *"$expected"* ]] || fail "$setting: $output"
    done <<'EOF'
framework,pytorch torchair
framework,mindspore mindspore.jit
with_stack,true First profile without with_stack
ASCEND_LAUNCH_BLOCKING,1 Unset ASCEND_LAUNCH_BLOCKING
EOF
}

@test "every command runs as pasted, whatever the path holds" {
    local path command
    for path in "it's a \$(touch owned) \"run\"; *" $'-new\nline\xff\e[2J' gaps; do
        cp -R "$DEMO" "./$path"
        prof-advise -q --min-stake 0 --step 1-2 -c remedy,command -- "$path" | prof-table --width 60 |
            sed -n 's/^  command  //p' >commands
        [ "$(wc -l <commands)" -ge 10 ]
        while IFS= read -r command; do
            try 0 "$command" </dev/null
            [ "${#lines[@]}" -gt 2 ] || fail "no evidence: $command"
        done <commands
    done
    [ ! -e owned ]
}

@test "a directory, a database, a stream and any number of threads give the same findings" {
    generate run ranks=4 slow-rank=2 form=text
    generate db ranks=4 slow-rank=2 form=db
    local shown='--by rank --min-stake 0 -c rule,rank,count,stake_us,gain_us,finding,remedy'
    agree "prof-advise run $shown -j 1" "prof-advise run $shown -j 4"
    agree "prof-advise run $shown" "prof-export kernels,steps,comm,links,calls,api,settings run --ndjson \
        -c +op,source,issue_us,launch_us,syncs,group_rank | gzip | prof-advise $shown"
    agree 'prof-advise run -c rule,ranks,count --sort rule' 'prof-advise db -c rule,ranks,count --sort rule'
}

@test "it leaves nothing in TMPDIR, and names no temporary file" {
    mkdir scratch
    two_ranks
    cat c.csv c.csv >twice.csv
    try 1 'TMPDIR=$PWD/scratch prof-advise k.csv twice.csv'
    says 'appears twice'
    [[ $stderr != *scratch* ]]
    same "$(ls -A scratch)" ''
    try 1 'TMPDIR=$PWD/absent prof-advise k.csv'
    says TMPDIR
}

@test "prof-table prints the sentences beneath their row, folded, and the command whole" {
    put a.csv rule,count,finding,remedy,command 'x,1,one two three four five six,,a b c d e f g h i j k l m n' y,22,seven,eight,
    try 0 'prof-table --width 25 a.csv'
    prints 'rule  count' '----  -----' 'x         1' '  finding  one two three' '           four five six' \
        '  command  a b c d e f g h i j k l m n' '' 'y        22' '  finding  seven' '  remedy   eight'
    try 0 'prof-table a.csv -c rule,command -n 1 --no-header'
    prints 'x  a b c d e f g h i j k l m n'
}

@test "statistics stand for the calls of their own rank only, and a name's calls are one total" {
    put k.csv "$KERNELS" 0,1,1,a,A,AI_CORE,1000,100 1,1,1,a,A,AI_CORE,1000,100
    put api.csv rank,level,name,count,total_us,max_us 0,acl,aclopCompile,4,20,9
    put c.csv rank,step,level,name,start_us,duration_us,syncs 0,1,acl,aclopCompile,990,7,no \
        1,,acl,aclopCompile,0,800,no 1,1,acl,aclopCompile,990,7,no 1,1,acl,aclopCompile,997,3,yes
    put my.rules 'rule: spread' 'reads: calls' 'stake: .total_us - .max_us'
    finds 'k.csv api.csv c.csv --by rank --rules my.rules' compile,0,4,20.000, spread,0,4,11.000, \
        compile,1,2,10.000, spread,1,2,3.000,
}

@test "a call's fault is named by its own file and line" {
    put k.csv "$KERNELS" 0,1,1,a,A,AI_CORE,0,100
    put c.csv rank,level,name,start_us,duration_us,syncs 0,acl,a,0,1,no 0,acl,a,1,1,perhaps
    try 1 'prof-advise -q k.csv c.csv'
    same "$stderr" 'prof-advise: c.csv:3: syncs: expected yes or no, found "perhaps"'
}

@test "the calls' totals are those of prof-api, wherever a call of no step comes" {
    put k.csv "$KERNELS" 0,1,1,a,A,AI_CORE,1000,100
    put my.rules 'rule: mine' 'reads: calls' 'stake: .total_us'
    local outside=0,,acl,a,0,50,no inside=('0,1,acl,a,990,7,no' '0,1,acl,a,997,3,yes') rows
    for rows in "$outside ${inside[*]}" "${inside[*]} $outside"; do
        # shellcheck disable=SC2086
        put c.csv rank,step,level,name,start_us,duration_us,syncs $rows
        try 0 'prof-api c.csv --step 1 -c count,total_us --no-header'
        prints 2,10.000
        finds 'k.csv c.csv --rules my.rules' "mine,0,$output,"
    done
}
