#!/usr/bin/env bats
# prof-predict, on figures small enough to check in the head.
# shellcheck disable=SC2016,SC2154 # quoted pipelines; variables that bats sets

load helper

FIGURES=vendor,model,architecture_type,cube_fp16_tflops,cube_fp32_tflops,cube_tf32_tflops
FIGURES+=,vector_fp16_tflops,vector_fp32_tflops,hbm_bandwidth,interconnect_bandwidth,cpu
KERNELS=step,name,type,core,input_dtypes,duration_us,aic_mac_us,aic_mte1_us,aic_mte2_us
KERNELS+=,aiv_vec_us,aiv_mte2_us,aiv_mte3_us
STEPS=step,computing_us,comm_exposed_us,free_us
LINKS=step,kind,name,transport,transit_us

# Against the source, Fast has 2, 4 and 8 times the cube rates, 5 and 10 times the vector rates,
# 20 times the bandwidth, 4 times the interconnect and twice the host.
chips() {
    put chips.csv "$FIGURES" 'Huawei,Ascend 910B,NPU,100,50,50,10,5,1,100,1' \
        Acme,Fast,GPU,200,200,400,50,50,20,400,2 "$@"
}

# On Fast, the kernel takes 60/2 + 40/20 = 32 us.
profile() {
    chips
    put k.csv "$KERNELS" 1,a,Conv,AI_CORE,FLOAT16,100,30,5,20,0,0,0
    put steps.csv "$STEPS" 1,1000,500,200
    put links.csv "$LINKS" 1,collective,a-total,HCCS,100 1,collective,a-total,HCCS,80 \
        1,collective,b-total,LOCAL,20 1,p2p,send-total,HCCS,60
}

# rank_with N FILE...: a rank of `run` with kernels, steps and a matrix, as far as they are named.
rank_with() {
    local to=run/rank$1_ascend_pt/ASCEND_PROFILER_OUTPUT file
    put "$to/../profiler_info_$1.json" "{\"rank_id\": $1}"
    mkdir -p "$to"
    for file in "${@:2}"; do
        case $file in
        k*.csv) cp "$file" "$to/kernel_details.csv" ;;
        steps*.csv) cp "$file" "$to/step_trace_time.csv" ;;
        *) cp "$file" "$to/communication_matrix.json" ;;
        esac
    done
}

# matrix FILE MILLISECONDS
matrix() {
    put "$1" '{"step1": {"p2p": {}, "collective": {"allreduce-total@7": {"0-1":' \
        "{\"Transport Type\": \"HCCS\", \"Transit Time(ms)\": $2, \"Transit Size(MB)\": 1}}}}}"
}

@test "each part of the step is scaled by its own figure" {
    profile
    try 0 'prof-predict -d chips.csv k.csv --steps-file steps.csv --links-file links.csv'
    prints chip,role,architecture,computing_us,comm_exposed_us,transfer_us,wait_us,free_us,total_us,speedup \
        'Acme Fast,target,GPU,320.000,410.000,30.000,380.000,100.000,830.000,2.048' \
        'Huawei Ascend 910B,source,NPU,1000.000,500.000,120.000,380.000,200.000,1700.000,1.000'
    says_nothing
}

@test "kernels alone leave the rest of the step unknown" {
    profile
    try 0 'prof-predict -d chips.csv --no-header < k.csv'
    prints 'Acme Fast,target,GPU,32.000,,,,,32.000,3.125' \
        'Huawei Ascend 910B,source,NPU,100.000,,,,,100.000,1.000'
    says_nothing
}

@test "a kernel's core, pipes and first input choose its rates" {
    chips
    put k.csv "$KERNELS" 1,cube,T,AI_CORE,FLOAT,100,30,20,5,99,99,99 \
        1,vector,T,AI_VECTOR_CORE,DT_BF16,100,99,99,99,30,5,20 \
        '1,mac,T,MIX_AIC,INT32;FLOAT,100,30,1,1,30,1,20' 1,vec,T,mix_aiv,FLOAT,100,29,1,20,30,1,1 \
        1,cpu,T,AI_CPU,FLOAT,100,,,,,, 1,hcom_a,hcom_,HCCL,,100,,,,,, \
        1,allreduceAivKernel,T,AI_VECTOR_CORE,FLOAT,100,0,0,0,1,1,1
    try 0 'prof-predict -d chips.csv k.csv --detail -c name,class,precision,source_us,predicted_us'
    prints name,class,precision,source_us,predicted_us cube,cube,fp32,100.000,17.000 \
        vector,vector,fp16,100.000,14.000 mac,mix,fp16,100.000,32.000 vec,mix,fp32,100.000,8.000
    try 0 'prof-predict -d chips.csv k.csv -c total_us'
    prints total_us 71.000 400.000
}

@test "a kernel on a unified core is of class mix" {
    chips
    local header='Name,Type,Accelerator Core,Input Data Types,Duration(us),aicore_time(us)'
    put k.csv "$header,vec_time(us),mac_time(us),mte1_time(us),mte2_time(us),mte3_time(us)" \
        add,Add,AI_CORE,FLOAT16,100,50,30,0,0,5,20 conv,Conv,AI_CORE,FLOAT16,100,50,1,30,5,20,1
    try 0 'prof-predict -d chips.csv k.csv --detail -c name,class,predicted_us'
    prints name,class,predicted_us add,mix,14.000 conv,mix,32.000
    says_nothing
}

@test "--by type shows what gains and what loses" {
    chips Acme,Slow,GPU,50,50,50,5,5,1,100,1
    put k.csv "$KERNELS" 1,a,Add,AI_VECTOR_CORE,FLOAT16,50,0,0,0,1,0,0 \
        1,b,Conv,AI_CORE,FLOAT16,100,30,5,20,0,0,0 1,c,Conv,AI_CORE,FLOAT16,100,30,5,20,0,0,0 \
        1,d,hcom_,HCCL,,9,,,,,,
    try 0 'prof-predict -d chips.csv k.csv --by type'
    prints type,count,chip,source_us,predicted_us,delta_us,speedup \
        'Conv,2,Acme Fast,200.000,64.000,-136.000,3.125' 'Conv,2,Acme Slow,200.000,320.000,120.000,0.625' \
        'Add,1,Acme Fast,50.000,10.000,-40.000,5.000' 'Add,1,Acme Slow,50.000,100.000,50.000,0.500'
    agree 'prof-predict -d chips.csv k.csv --by type' 'prof-predict -d chips.csv k.csv --by chip,type'
}

@test "the last step is predicted, or the one asked for" {
    chips
    put k.csv "$KERNELS" 2,b,T,AI_CORE,FLOAT16,20,1,0,0,0,0,0 3,c,T,AI_CORE,FLOAT16,30,1,0,0,0,0,0 \
        ,outside,T,AI_CORE,FLOAT16,7,1,0,0,0,0,0 1,a,T,AI_CORE,FLOAT16,10,0,0,1,0,0,0
    try 0 'prof-predict -d chips.csv k.csv -c total_us'
    prints total_us 15.000 30.000
    try 0 'prof-predict -d chips.csv --step 2 --detail -c name < k.csv'
    prints name b
    try 1 'prof-predict -d chips.csv k.csv --step 4'
    says 'no kernel is of step 4' 'steps 1 to 3'

    put steps.csv "$STEPS" 1,1000,0,0 0,5,0,0
    try 0 'prof-predict -d chips.csv k.csv --steps-file steps.csv -c total_us'
    prints total_us 50.000 1000.000
    try 1 'prof-predict -d chips.csv k.csv --steps-file steps.csv --step 2'
    says 'no times of step 2' 'steps 0 to 1'
}

@test "kernels without step numbers stand for any step of the trace" {
    chips
    put k.csv "$KERNELS" ,a,T,AI_CORE,FLOAT16,10,1,0,0,0,0,0
    put steps.csv "$STEPS" 1,100,0,0 2,200,0,0
    try 0 'prof-predict -d chips.csv k.csv --steps-file steps.csv --step 1 -c total_us'
    prints total_us 50.000 100.000
    try 1 'prof-predict -d chips.csv k.csv --step 1'
    says 'no marked steps'
}

@test "without links, all exposed communication is waiting" {
    profile
    try 0 'prof-predict -d chips.csv k.csv --steps-file steps.csv -c transfer_us,wait_us'
    prints transfer_us,wait_us 0.000,500.000 0.000,500.000
    says 'no links of the step' --links-file
}

@test "transfer is at most the exposed communication" {
    profile
    put steps.csv "$STEPS" 1,1000,40,200
    try 0 'prof-predict -d chips.csv k.csv --steps-file steps.csv --links-file links.csv -c transfer_us,wait_us'
    prints transfer_us,wait_us 10.000,0.000 40.000,0.000
}

@test "an old matrix counts its single operations" {
    profile
    local link='{"0-1": {"Transport Type": "HCCS", "Transit Size(MB)": 1, "Transit Time(ms)":'
    put old.json "{\"step1\": {\"collective\": {\"hcom_allReduce__1_0\": $link 0.1}}," \
        "\"hcom_allReduce__1_1\": $link 0.2}}, \"Total Op Info\": $link 0.3}}}, \"p2p\": {}}}"
    rank_with 0 k.csv steps.csv old.json
    try 0 'prof-predict -d chips.csv run -c transfer_us'
    prints transfer_us 75.000 300.000
}

@test "a profile without cores or pipe times is refused with the setting that it needs" {
    put level0.csv 'Name,Type,Accelerator Core,Duration(us)' a,N/A,N/A,5 hcom_a,N/A,HCCL,5
    try 1 'prof-predict level0.csv'
    says 'level 0' profiler_level=Level1 aic_metrics=PipeUtilization
    same "$output" ""
    put other.csv 'Name,Type,Accelerator Core,Duration(us),aic_cube_fops' a,T,AI_CORE,5,100
    try 1 'prof-predict other.csv'
    says 'no kernel has pipe times' aic_metrics=PipeUtilization
}

@test "kernels that lack something are counted in warnings" {
    chips
    put k.csv "$KERNELS" 1,a,T,AI_CORE,FLOAT16,100,30,5,20,0,0,0 1,b,T,AI_CORE,FLOAT16,N/A,1,1,1,0,0,0 \
        1,c,T,AI_CORE,FLOAT16,50,N/A,N/A,N/A,,, 1,d,T,AI_CORE,FLOAT16,50,1,0,N/A,0,0,0
    try 0 'prof-predict -d chips.csv k.csv -c total_us'
    prints total_us 107.000 200.000
    says 'no duration: 1' '25% of kernel time has no pipe times' 'taken as 0: 1'
    try 1 'prof-predict -d chips.csv k.csv --strict'
}

@test "a bad row is named, and the rest is predicted" {
    profile
    printf '%s\n' 1,b,T,AI_CORE,FLOAT16,-5,1,1,1,0,0,0 1,c,T,AI_CORE,FLOAT16,9e15,1,1,1,0,0,0 >>k.csv
    try 1 'prof-predict -d chips.csv k.csv -c total_us --reference-files out'
    prints total_us 32.000 100.000
    says k.csv:3 k.csv:4
    [ ! -e out ]
    try 0 'prof-predict -d chips.csv k.csv --skip-bad'
}

@test "no kernels give a header and no rows" {
    put k.csv "$KERNELS"
    try 0 'prof-predict k.csv -c chip,speedup'
    prints chip,speedup
}

@test "a chip is found by its id, its model or the end of that" {
    profile
    chips 'Acme,Big Fast,GPU,1,1,1,1,1,1,1,1' 'Acme,Mark 2X,GPU,1,1,1,1,1,1,1,1'
    local name
    for name in 'Acme Mark 2X' acmemark2x ' 2x ' 'mark 2x' 'k 2X'; do
        try 0 "prof-predict -d chips.csv k.csv -s '$name' -t 910b -c chip,role"
        prints chip,role 'Huawei Ascend 910B,target' 'Acme Mark 2X,source'
    done
    try 2 'prof-predict -d chips.csv k.csv -s fast'
    says 'ambiguous chip "fast"; choose from Acme Fast, Acme Big Fast'
    try 2 'prof-predict -d chips.csv k.csv -t 2X,Z80'
    says 'unknown chip "Z80"' 'Huawei Ascend 910B, Acme Fast, Acme Big Fast, Acme Mark 2X'
    try 2 'prof-predict -d chips.csv k.csv -s ""'
    says 'unknown chip'
}

@test "missing figures have stand-ins, named only where they were used" {
    profile
    chips A,NoFP32,,200,,,50,,20,400,2 A,NoVector16,,200,200,,,50,20,400,2 A,NoVector,,200,200,,,,20,400,2 \
        A,NoLink,,200,200,,50,50,20,,0
    try 0 'prof-predict -d chips.csv k.csv'
    says_nothing

    put k2.csv "$KERNELS" 1,a,T,AI_CORE,FLOAT,100,1,0,0,0,0,0 1,b,T,AI_VECTOR_CORE,FLOAT16,100,0,0,0,1,0,0
    try 0 'prof-predict -d chips.csv k2.csv -t NoFP32,NoVector16,NoVector -c chip,total_us --no-header'
    prints 'A NoFP32,45.000' 'A NoVector16,45.000' 'A NoVector,125.000' 'Huawei Ascend 910B,200.000'
    says 'cube_fp32_tflops (fp16 rate used) of NoFP32; vector_fp16_tflops' 'of NoVector16, NoVector'
    same "${#stderr_lines[@]}" 1

    try 0 'prof-predict -d chips.csv k.csv -t NoLink --steps-file steps.csv --links-file links.csv -c transfer_us,free_us'
    prints transfer_us,free_us 120.000,200.000 120.000,200.000
    says 'interconnect_bandwidth (transfer left unscaled) of NoLink; cpu'
}

@test "an incomplete source is rejected, and a useless target left out" {
    profile
    chips A,NoHBM,,200,200,,50,50,,400,2 A,NoVector,,200,200,,,,20,400,2 A,NoFP32,,200,,,50,50,20,400,2
    try 0 'prof-predict -d chips.csv k.csv'
    says 'left out: A NoHBM (no hbm_bandwidth)'
    same "${#lines[@]}" 5
    try 1 'prof-predict -d chips.csv k.csv -t NoHBM'
    try 1 'prof-predict -d chips.csv k.csv -s NoHBM'
    says 'the source, A NoHBM, has no hbm_bandwidth'
    try 1 'prof-predict -d chips.csv k.csv -s NoVector'
    says 'has no vector_fp16_tflops'
    try 1 'sed s/FLOAT16/FLOAT/ k.csv | prof-predict -d chips.csv -s NoFP32'
    says 'the source, A NoFP32, has no cube_fp32_tflops'
    same "$output" ""
}

@test "a faulty device table is refused" {
    profile
    local row
    for row in 'A,X,,fast,1,1,1,1,1,1,1:cube_fp16_tflops' 'A,X,,-1,1,1,1,1,1,1,1:found -1' \
        'A,,,1,1,1,1,1,1,1,1:model' 'Acme,Fast,,1,1,1,1,1,1,1,1:twice'; do
        chips "${row%:*}"
        try 1 'prof-predict -d chips.csv k.csv'
        says chips.csv:4 "${row#*:}"
    done
    try 1 'prof-predict -d k.csv k.csv'
    says 'expected a device table'
    put chips.csv "$FIGURES"
    try 1 'prof-predict -d chips.csv k.csv'
    says 'no rows'
    chips A,Snail,,1e-9,1,1,1,1,1,1,1
    try 1 'sed s/,100,/,1e9,/ k.csv | prof-predict -d chips.csv'
    says 'does not fit'
}

@test "a device table may be saved by a spreadsheet" {
    profile
    chips Acme,Odd,GPU,123.5,1,1,1,1,1.25,1,1
    {
        printf '\xef\xbb\xbfOur chips\r\n\r\n'
        sed -e '1s/.*/\U&/; 1s/_/ /g' -e 's/,/;/g; s/\./,/g; s/$/\r/' chips.csv
    } >saved.csv
    agree 'prof-predict -d chips.csv k.csv' 'prof-predict -d saved.csv k.csv'
    iconv -f UTF-8 -t UTF-16 chips.csv >wide.csv
    agree 'prof-predict -d chips.csv k.csv' 'prof-predict -d wide.csv k.csv'
}

@test "the built-in table is share/devices.csv, travels with the program, and reads back" {
    profile
    cp "$BUILD/bin/prof-predict" copy
    agree './copy --list-devices' 'prof-predict --list-devices -d "$ROOT/share/devices.csv"'
    agree './copy k.csv' 'prof-predict --list-devices --ndjson | prof-predict -d - k.csv'
    try 0 'prof-predict --list-devices --ndjson | jq -s "all(.source)"'
    prints true
}

@test "a chip's rules are its cells, and only a table without them goes by names" {
    put k.csv "$KERNELS" 1,mm,MatMul,AI_CORE,FLOAT16,120,1,0,0,0,0,0 \
        1,fa,FlashAttentionScore,MIX_AIC,FLOAT16,120,2,0,0,1,0,0 1,copy,Cast,AI_VECTOR_CORE,FLOAT16,120,0,0,0,0,1,0
    local same=NPU,1,1,1,1,1 detail='prof-predict -d chips.csv k.csv --detail -c predicted_us --no-header'
    put chips.csv "$FIGURES" "Huawei,Ascend 910B,$same,2,1,1" "Huawei,Ascend 910C,$same,4,1,1" \
        "Huawei,Ascend 950PR,$same,1,1,1" "Other,X,$same,2,1,1"
    try 0 "$detail -t 950PR"
    prints 100.000 60.000 120.000
    try 0 "$detail -t 950PR -s 910C"
    prints 100.000 60.000 240.000
    try 0 "$detail -t 950PR -s X"
    prints 100.000 60.000 240.000

    put chips.csv "$FIGURES,matmul_boost,attention_boost,keeps_bandwidth_of" \
        "Huawei,Ascend 910B,$same,2,1,1,,," "Huawei,Ascend 950PR,$same,1,1,1,,," "A,B,$same,1,1,1,3,4,Huawei"
    try 0 "$detail -t 950PR"
    prints 120.000 120.000 240.000
    try 0 "$detail -t 'A B'"
    prints 40.000 30.000 120.000
}

@test "counters that belie the source draw a warning" {
    local case columns=$KERNELS,aic_us,aic_cycles,block_dim kernel=1,a,T,AI_CORE,FLOAT16,10,5,1,1,0,0,0,10
    for case in 432000,24:910B 432000,24:910C 432000,48:910B 288000,16:910B 360000,20:910B3; do
        put k.csv "$columns" "$kernel,${case%:*}"
        try 0 "prof-predict k.csv -s ${case#*:} -t H200"
        says_nothing
    done
    put k.csv "$columns" "$kernel,360000,20"
    try 0 'prof-predict k.csv -t H200'
    says 'not taken on Huawei Ascend 910B' '20 cores at 1800 MHz' "try --source 'Huawei Ascend 910B3'"
    put k.csv "$columns" "$kernel,264000,16"
    try 0 'prof-predict k.csv -t H200'
    says '16 cores at 1650 MHz' "try --source 'Huawei Ascend 910B4-1650' or 'Huawei Ascend 950DT'"
    put k.csv "$columns" "$kernel,200000,20"
    try 0 'prof-predict k.csv -t H200'
    says '20 cores at 1000 MHz' 'describe the chip'
}

# clocked CYCLES,BLOCKS: a mixed kernel that took these in 10 us.
clocked() {
    put k.csv "$KERNELS,aic_us,aic_cycles,block_dim" "1,a,T,MIX_AIC,FLOAT16,10,5,1,1,2,0,0,10,$1"
}

@test "--source auto says which chip fits the counters, and predicts as if it were named" {
    local case view
    for case in 432000,24:910B 444000,24:910B1 432000,48:910B 360000,20:910B3 330000,20:910B4-1650 \
        324000,18:910B 528000,32:950DT; do
        clocked "${case%:*}"
        try 0 'prof-predict -s auto -t H200 -c role,chip < k.csv'
        same "${lines[2]}" "source,Huawei Ascend ${case#*:}"
        says "the source is taken to be Huawei Ascend ${case#*:}"
    done
    clocked 330000,20
    for view in '' '-m refined' '-m refined --by type' '-m refined --detail'; do
        agree "prof-predict -s auto $view < k.csv" "prof-predict -s 910B4-1650 $view k.csv"
    done
    try 0 'prof-predict -s auto -t H200 k.csv --strict'
    says '20 cores at 1650 MHz'
    try 0 'prof-predict -s auto -t H200 k.csv -q'
    says_nothing
}

@test "--source auto warns of a guess, and fails without a fit" {
    clocked 300000,20
    try 1 'prof-predict -s auto -t H200 k.csv --strict'
    says 'taken to be Huawei Ascend 910B4,' "also fit 'Huawei Ascend 910B4-64G'"
    clocked 200000,20
    try 1 'prof-predict -s auto k.csv'
    says 'no chip of the table fits' '20 cores at 1000 MHz'
    same "$output" ""
    profile
    try 1 'prof-predict -s auto k.csv'
    says aic_cycles 'name the chip'
    put chips.csv "$FIGURES" Acme,Fast,GPU,354,1,1,1,1,1,1,1 Acme,NoVector,NPU,354,1,1,,,1,1,1
    clocked 432000,24
    try 1 'prof-predict -s auto -d chips.csv k.csv'
    says 'no chip of the table fits'
}

@test "a chip on request is a target only where it is named" {
    profile
    local same=NPU,1,1,1,1,1,1,1,1
    put chips.csv "$FIGURES,on_request" "A,910B,$same," "A,Rare,$same,Yes" "A,Common,$same,no"
    try 0 'prof-predict -d chips.csv k.csv -c chip'
    prints chip 'A Common' 'A 910B'
    try 0 'prof-predict -d chips.csv k.csv -c chip -t Rare'
    prints chip 'A Rare' 'A 910B'
    try 1 'sed s/Yes/1/ chips.csv | prof-predict -d - k.csv'
    says 'on_request: expected yes or no, found "1"'
    try 0 'prof-predict k.csv --no-header'
    same "${#lines[@]}" 19
}

@test "built-in chips of one design compute alike, and fewer cores are slower at every rate" {
    put k.csv "$KERNELS,hf32" 1,a,T,AI_CORE,FLOAT16,100,1,0,0,0,0,0,NO 1,b,T,AI_CORE,FLOAT,100,1,0,0,0,0,0,NO \
        1,c,T,AI_CORE,FLOAT,100,1,0,0,0,0,0,YES 1,d,T,AI_VECTOR_CORE,FLOAT16,100,0,0,0,1,0,0,NO \
        1,e,T,AI_VECTOR_CORE,FLOAT,100,0,0,0,1,0,0,NO
    local detail='prof-predict k.csv -m refined --detail --strict --no-header -c predicted_us -t'
    agree "$detail A100" "$detail A800"
    agree "$detail H100" "$detail H800"
    # 24 cores at 1800 MHz are 1.31 times 20 at 1650, and 1.44 times 20 at 1500.
    try 0 "$detail 910B4-1650 | cut -c1-2 | uniq -c | xargs"
    prints '5 13'
    try 0 "$detail 910B4 | head -3 | cut -c1-2 | uniq -c | xargs"
    prints '3 14'
    try 0 'prof-predict --list-devices --ndjson | jq -r "select(.vendor == \"Huawei\") |
        [to_entries[] | select(.key | test(\"tflops|^(hbm|inter|cpu)\")) | .value] | all" | uniq'
    prints true
}

@test "classic: the first rank that has kernels scales the mean of all ranks" {
    profile
    put steps2.csv "$STEPS" 1,3000,700,400
    put k2.csv "$KERNELS" 1,a,Copy,AI_VECTOR_CORE,FLOAT16,100,0,0,0,0,1,0
    matrix m1.json 0.1
    matrix m2.json 0.3
    rank_with 0 steps.csv
    rank_with 1 k.csv steps2.csv
    rank_with 2 k2.csv steps.csv m1.json
    rank_with 3 steps2.csv m2.json
    try 0 'prof-predict -d chips.csv run -c computing_us,transfer_us,wait_us,free_us --no-header'
    prints 640.000,25.000,500.000,150.000 2000.000,100.000,500.000,300.000
    agree 'prof-predict -d chips.csv run' 'PROFILE_DIR=run prof-predict -d chips.csv'
    agree 'prof-predict -d chips.csv run' 'prof-export kernels run | prof-predict -d chips.csv \
        --steps-file <(prof-export steps run) --links-file <(prof-export links run)'
    try 0 'prof-predict -d chips.csv run -r 2,3 -c computing_us --no-header'
    prints 100.000 2000.000
    try 2 'prof-predict -d chips.csv run --by rank'
    says '--model refined'
}

@test "a rank without step times is named, and a choice of kernels is not a step" {
    profile
    rank_with 0 k.csv steps.csv
    rank_with 1 k.csv steps.csv
    rank_with 2 k.csv
    try 0 'prof-predict -d chips.csv run -c computing_us'
    prints computing_us 320.000 1000.000
    says 'steps' 2
    try 0 'prof-predict -d chips.csv run -m refined -c computing_us'
    prints computing_us 320.000 1000.000
    says 'no times of the step for rank 2: left out'
    try 0 'prof-predict -d chips.csv run --name a -c computing_us,free_us'
    prints computing_us,free_us 32.000, 100.000,
    try 0 'prof-predict -d chips.csv run/rank2_ascend_pt -c total_us'
    says 'only the kernels are predicted'
}

@test "a bad row of the first rank is named once" {
    profile
    put kbad.csv "$KERNELS" 1,a,T,AI_CORE,FLOAT16,5,,,,,, 1,short
    rank_with 0 kbad.csv steps.csv
    rank_with 1 kbad.csv steps.csv
    try 1 'prof-predict run 2>&1 | grep -c rank0_ascend_pt'
    prints 1
}

@test "refined: each rank has its own prediction, and waits on its peers' work" {
    profile
    put steps.csv "$STEPS" 1,1000,1100,0
    put steps2.csv "$STEPS" 1,2000,100,0
    put k2.csv "$KERNELS" 1,a,Copy,AI_VECTOR_CORE,FLOAT16,100,0,0,0,0,1,0
    matrix none.json 0
    rank_with 0 k.csv steps.csv none.json
    rank_with 1 k2.csv steps2.csv none.json
    local refined='prof-predict -d chips.csv run -m refined --no-header'
    try 0 "$refined --by rank -c rank,role,computing_us,total_us,total_low_us,total_high_us"
    prints 0,target,320.000,1420.000,375.000,1420.000 0,source,1000.000,2100.000,2100.000,2100.000 \
        1,target,100.000,200.000,132.000,200.000 1,source,2000.000,2100.000,2100.000,2100.000
    try 0 "$refined -c total_us,total_low_us"
    prints 810.000,253.500 2100.000,2100.000
    try 0 "$refined -s Fast -r 1 -c total_us,total_low_us,total_high_us"
    prints 40100.000,40100.000,42000.000 2100.000,2100.000,2100.000
}

@test "refined: sends count as transfer, and copies within a card do not" {
    profile
    try 0 'prof-predict -d chips.csv k.csv -m refined --steps-file steps.csv --links-file links.csv -c transfer_us'
    prints transfer_us 40.000 160.000
}

@test "refined: if either chip lacks a TF32 rate, both are compared at fp32" {
    chips Acme,Blank,GPU,200,100,,50,50,20,400,2
    put k.csv "$KERNELS,hf32" 1,hf32,T,AI_CORE,FLOAT,100,1,0,0,0,0,0,YES
    local detail='prof-predict -d chips.csv k.csv -m refined --detail -c predicted_us --no-header'
    try 0 "$detail -s Fast -t Blank"
    prints 200.000
    says 'cube_tf32_tflops (fp32 rates compared) of Blank'
    try 0 "$detail -s Blank -t Fast"
    prints 50.000
}

@test "refined: precision is that of the first floating-point input, or HF32" {
    chips
    local pipes=100,1,0,0,0,0,0
    put k.csv "$KERNELS,hf32" "1,shape,T,AI_CORE,INT32;FLOAT,$pipes,NO" "1,hf32,T,AI_CORE,FLOAT,$pipes,YES" \
        "1,fp8,T,AI_CORE,DT_FLOAT8_E4M3FN;FLOAT,$pipes,NO" "1,quant,T,AI_CORE,INT8;INT8;FLOAT,$pipes,NO" \
        "1,half,T,AI_CORE,BOOL;DT_BF16;FLOAT,$pipes,YES"
    try 0 'prof-predict -d chips.csv k.csv -m refined --detail -c name,precision,predicted_us --no-header'
    prints shape,fp32,25.000 hf32,tf32,12.500 fp8,fp16,50.000 quant,fp16,50.000 half,fp16,50.000
}

@test "refined: the slower unit of a mixed kernel is chosen on the target" {
    chips
    put k.csv "$KERNELS" 1,a,T,MIX_AIC,FLOAT16,100,40,0,0,50,50,0
    try 0 'prof-predict -d chips.csv k.csv -c total_us'
    prints total_us 12.500 100.000
    try 0 'prof-predict -d chips.csv k.csv -m refined -c total_us'
    prints total_us 22.500 100.000
}

@test "refined: boosts go by type and cancel, and bandwidths hold both ways" {
    put k.csv "$KERNELS" 1,fa,FusedInferAttentionScore,MIX_AIC,FLOAT16,120,1,0,0,2,0,0 \
        1,mm,BatchMatMulV2,AI_CORE,FLOAT16,120,1,0,0,0,0,0 1,not,Gamma,AI_CORE,FLOAT16,120,1,0,0,0,0,0 \
        1,copy,Cast,AI_VECTOR_CORE,FLOAT16,120,0,0,0,0,1,0
    local same=NPU,1,1,1,1,1 detail='prof-predict -d chips.csv k.csv -m refined --detail -c predicted_us --no-header'
    put chips.csv "$FIGURES" "Huawei,Ascend 910B,$same,1.6,1,1" "Huawei,Ascend 950PR,$same,1.4,1,1" \
        "Huawei,Ascend 950DT,$same,4,1,1"
    try 0 "$detail -t 950PR"
    prints 60.000 100.000 120.000 120.000
    try 0 "$detail -s 950PR -t 910B"
    prints 240.000 144.000 120.000 120.000
    try 0 "$detail -s 950DT -t 950PR"
    prints 120.000 120.000 120.000 300.000
}

@test "refined: a rank ran on one die" {
    profile
    try 0 'prof-predict k.csv -s 910C -t 910B -c speedup'
    prints speedup 0.500 1.000
    try 0 'prof-predict k.csv -m refined -s 910C -t 910B -c speedup,note'
    prints speedup,note 1.000, 1.000,
    try 0 'prof-predict k.csv -m refined -t 910C -c speedup,note'
    prints speedup,note '2.000,assumes perfect scaling over 2 dies' 1.000,
}

@test "--reference-files writes the two sheets, and no formula" {
    profile
    put k.csv "$KERNELS" '1,"=a,b",Conv,AI_CORE,FLOAT16;INT8,100.5,30,5,20,0,0,0'
    try 0 'prof-predict -d chips.csv --steps-file steps.csv --links-file links.csv --reference-files a/b < k.csv'
    same "${#lines[@]}" 3
    try 0 'cat a/b/performance_prediction.csv a/b/kernel_prediction_detail.csv'
    prints $'\xef\xbb\xbf''设备,架构,Computing(us),Comm Not Overlapped(us),FreeTime(us),Total Time(us),Speedup,通信详情' \
        'Acme Fast,GPU,320.0,410.0,100.0,830.0,2.05,"通信=30.00us, 等待=380.00us"' \
        'Huawei Ascend 910B (基线),NPU,1000.0,500.0,200.0,1700.0,1.0,"通信=120.00us, 等待=380.00us"' \
        $'\xef\xbb\xbf''算子名称,类型(Type),Accelerator Core,核心分类,Input Data Types,精度,原始Duration(us),Acme Fast_Duration(us)' \
        "\"'=a,b\",Conv,AI_CORE,cube,FLOAT16;INT8,fp16,100.5,32.16"
    try 1 'prof-predict -d chips.csv k.csv --reference-files k.csv/out'
    says 'cannot make the directory'
}

@test "misuse is told apart from bad data" {
    profile
    local arguments
    for arguments in '--model best k.csv' '--detail --by type k.csv' '--step 1-3 k.csv' '--steps-file - < k.csv'; do
        try 2 "prof-predict $arguments"
    done
}

# random_case SEED: a device table, kernels, step times and a matrix. The table has the source, its
# twin, a target, and that target with each figure raised in turn.
random_case() {
    awk -v OFS=, -v seed="$1" -v figures="$FIGURES" -v kernels="$KERNELS" -v steps="$STEPS" '
        function draw(n) { seed = (seed * 16807 + 1) % 2147483647; return int(seed / 7) % n }
        function pick(list,    items) { return items[1 + draw(split(list, items, " "))] }
        function pipe() { return draw(4) ? draw(9000) / 100 : pick("0 N/A") }
        function chip(name, f, raised,    i, row) {
            for (i = 1; i <= 12; i++)
                row = row "," (i == raised && f[i] != "" ? f[i] * (1.1 + draw(30) / 10) : f[i])
            print "T," name ",NPU" row >"chips.csv"
        }
        BEGIN {
            print figures ",matmul_boost,attention_boost,effective_bandwidth,dies" >"chips.csv"
            for (i = 1; i <= 11; i++) {
                source[i] = i == 9 || i == 10 ? "" : 1 + draw(500)
                target[i] = i == 1 || i == 6 || draw(4) ? 1 + draw(500) : ""
            }
            source[12] = 1 + draw(2)
            chip("Source", source); chip("Twin", source); chip("Target", target)
            for (i = 1; i <= 11; i++)
                chip("Raised" i, target, i)

            print kernels ",hf32" >"k.csv"
            for (i = 0; i < 40; i++)
                print 1, "k" i, pick("MatMul FlashAttentionScore Add"),
                    pick("AI_CORE AI_VECTOR_CORE MIX_AIC MIX_AIV AI_CPU"),
                    pick("FLOAT DT_BF16 INT32;FLOAT INT8 N/A"), 1 + draw(100000) / 100,
                    pipe(), pipe(), pipe(), pipe(), pipe(), pipe(), pick("YES NO") >"k.csv"
            print steps >"steps.csv"
            print 1, 1 + draw(50000), draw(50000), draw(50000) >"steps.csv"
            print draw(50000) / 1000
        }'
}

@test "property: a twin changes nothing, and a higher figure never slows a chip" {
    local seed files model
    for seed in 1 2 3 4 5 6; do
        matrix m.json "$(random_case "$seed")"
        for files in k.csv 'k.csv steps.csv' 'k.csv m.json' 'k.csv steps.csv m.json'; do
            rm -rf run
            # shellcheck disable=SC2086 # a list of files
            rank_with 0 $files
            rank_with 1 k.csv
            for model in classic refined; do
                prof-predict -q run -d chips.csv -s Source -m "$model" --ndjson |
                    jq -sc --arg case "$seed $files $model" '{ $case, rows: INDEX(.chip[2:]) }'
            done
        done
    done >results.json
    cat >broken.jq <<'END'
def totals: [.total_us, .total_low_us // 0, .total_high_us // 0];
def excess($a; $b): [($a | totals), ($b | totals)] | transpose | map(.[0] - .[1]);
select(.rows | length != 14 or .Twin.speedup != 1
    or any(excess(.Twin; .Source)[]; fabs > 0.002)
    or any(excess(.["Raised\(range(1; 12))"]; .Target)[]; . > 0.002)
    or .Raised1.total_us == .Target.total_us) | .case
END
    same "$(wc -l <results.json)" 48
    try 0 'jq -r -f broken.jq results.json'
    same "$output" ""
}

many_kernels() {
    awk -v count="$1" -v header="$KERNELS" 'BEGIN {
        print "rank," header
        for (i = 0; i < count; i++)
            printf "%d,%d,k%d,T%d,%s,FLOAT16;%d,%d.%03d,%d,3,%d,%d,5,1\n", i % 2, i / 30000, i, i % 7,
                i % 3 ? "MIX_AIC" : "AI_CORE", i, 1 + i % 97, i % 1000, i % 13, i % 11, i % 17
    }' >k.csv
}

@test "threads: the result is the same for any number of jobs" {
    many_kernels 60000
    local view
    for view in '' '-m refined --by rank' '-m refined --by type' '--step 0 --detail -t H200'; do
        agree "prof-predict k.csv -j 1 $view | cksum && echo end" "prof-predict -j 4 $view < k.csv | cksum && echo end"
        [[ ${lines[0]#* } -gt 500 ]]
    done
}

@test "groups add up to the whole, and single kernels to the groups" {
    many_kernels 300
    local model sum='awk "{ sum += \$1 } END { printf \"%.3f\", sum }"' predict
    for model in classic refined; do
        predict="prof-predict k.csv -r 0 -m $model -t 950DT --no-header"
        try 0 "$predict -c total_us"
        local whole=${lines[0]}
        near "${lines[1]}" "$(awk 'BEGIN { for (i = 0; i < 300; i += 2) s += 1 + i % 97 + i / 1000; print s }')" 0.01
        try 0 "$predict --by type -c predicted_us | $sum"
        near "$output" "$whole" 0.01
        try 0 "$predict --detail -c predicted_us | $sum"
        near "$output" "$whole" 0.1
    done
}

@test "memory does not grow with the kernels" {
    need_plain_build
    many_kernels 300000
    peak_under 16384 prof-predict -q -j 2 k.csv -m refined --detail -t H200
    same "$(wc -l <peak.out)" 30001
}

@test "of a rank's repeated captures, the one with the step gives the kernels" {
    profile
    put k9.csv "$KERNELS" 9,a,Conv,AI_CORE,FLOAT16,100,50,0,0,0,0,0
    put steps9.csv "$STEPS" 9,1000,0,0
    rank_with 0 k.csv steps.csv
    mv run/rank0_ascend_pt run/early_ascend_pt
    rank_with 0 k9.csv steps9.csv
    for model in classic refined; do
        try 0 "prof-predict -d chips.csv run -m $model -c computing_us -n 1 --no-header"
        prints 500.000
        says_nothing
        try 0 "prof-predict -d chips.csv run -m $model --step 1 -c computing_us -n 1 --no-header"
        prints 320.000
    done
}

@test "kernels of a GPU are refused for having no pipe counters" {
    put k.csv name,type,core,duration_us gemm,gemm,GPU,5 nccl,nccl,COMMUNICATION,5
    try 1 'prof-predict k.csv'
    says 'needs the pipe counters' GPU
    same "$output" ""
}

@test "the step that is predicted is a column on request" {
    try 0 'prof-predict "$DEMO" -t H200 -c step --no-header'
    prints 3 3
    try 0 'prof-predict "$DEMO" -t H200 -m refined --step 2 -c step --no-header'
    prints 2 2
    chips
    put k.csv "${KERNELS#step,}" a,Conv,AI_CORE,FLOAT16,100,30,5,20,0,0,0
    try 0 'prof-predict -d chips.csv k.csv -c role,step --no-header'
    prints target, source,
}
