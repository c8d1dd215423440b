#!/usr/bin/env bats
# prof-replay on jobs small enough to follow by hand.
# shellcheck disable=SC2016,SC2154

load helper

KERNELS=rank,step,name,type,core,start_us,duration_us
COMM=rank,step,op,name,group,group_id,group_size,start_us,elapsed_us
STEPS=rank,device,step,computing_us,comm_exposed_us,free_us

# task RANK NAME START END [MORE]: a row of step 1. A name that starts with hcom_ communicates.
task() {
    local core=AI_CORE
    [[ $2 != hcom_* ]] || core=COMMUNICATION
    echo "$1,1,$2,${2%_[0-9]},$core,$3,$(($4 - $3))${5:+,$5}"
}

# record RANK OP_N GROUP SIZE START END: the comm record of the task hcom_OP_N.
record() {
    echo "$1,1,${2%_[0-9]},hcom_$2,$3,id-$3,$4,$5,$(($6 - $5))"
}

straggler() {
    put kernels.csv $KERNELS "$(task 0 A 0 100 && task 0 hcom_allReduce_1 100 350 && task 0 B 350 400)" \
        "$(task 1 A 5000 5300 && task 1 hcom_allReduce_1 5300 5350 && task 1 B 5350 5400)"
    put comm.csv $COMM "$(record 0 allReduce_1 dp 2 100 350 && record 1 allReduce_1 dp 2 5300 5350)"
    { echo '#kernels' && cat kernels.csv && echo '#comm' && cat comm.csv; } >job.csv
}

overlap() {
    local rank
    {
        printf '%s\n' '#kernels' $KERNELS
        for rank in 0 1; do
            task $rank A 0 100 && task $rank hcom_allReduce_1 100 300 && task $rank B 100 400
            task $rank C 500 520 && task $rank D 600 700
        done
        printf '%s\n' '#comm' $COMM
        record 0 allReduce_1 dp 2 100 300 && record 1 allReduce_1 dp 2 100 300
    } >job.csv
}

# gives 'OPTIONS' MICROSECONDS...: the replayed steps of job.csv.
gives() {
    try 0 "prof-replay job.csv -c replayed_us --no-header $1" || return
    prints "$(printf '%.3f\n' "${@:2}")"
}

@test "a straggler on another clock: only its own kernels gain" {
    straggler
    try 0 'prof-replay job.csv --scale compute,rank=0:0.5'
    prints rank,capture,device,step,step_us,replayed_us,gain_us,gain_pct,basis \
        0,,,1,400.000,375.000,25.000,6.25,kernels 1,,,1,400.000,400.000,0.000,0.00,kernels
    says_nothing
    gives '' 400 400
    gives '--scale compute,rank=1:0.5' 250 225
    gives '--scale compute,rank=1:0.1' 200 155
    gives '--scale transfer:0.5' 375 375
    gives '--scale compute,rank=1:0.5 -r 0' 250
}

@test "the path goes through the straggler, and never through waiting" {
    straggler
    try 0 'prof-replay path job.csv --of 0 --each'
    prints rank,capture,device,step,kind,name,type,start_us,duration_us 1,,,1,compute,A,A,0.000,300.000 \
        1,,,1,transfer,hcom_allReduce_1,hcom_allReduce,300.000,50.000 0,,,1,compute,B,B,350.000,50.000
    try 0 'prof-replay path job.csv'
    prints kind,time_us,share_pct compute,350.000,87.50 transfer,50.000,12.50
    try 0 'prof-replay path job.csv --by rank,name -r 1'
    prints rank,name,time_us,share_pct 1,A,300.000,75.00 1,hcom_allReduce_1,50.000,12.50
    try 0 'prof-replay path job.csv --by rank,name --scale compute,rank=1:0.1 --no-header'
    prints 0,A,100.000,50.00 0,B,50.000,25.00 0,hcom_allReduce_1,50.000,25.00
    try 0 'prof-replay path job.csv --by rank --scale compute,rank=1,type=B:3 --no-header'
    prints 1,500.000,100.00
    try 1 'prof-replay path job.csv --of 7'
    says '--of: no step of rank 7'
}

@test "skew is how much earlier the path's first rank opened its step, and is no segment" {
    straggler
    sed -i 's/^0,1,A,A,AI_CORE,0,100/0,1,A,A,AI_CORE,30,70/' job.csv
    try 0 'prof-replay path job.csv --of 0 -c kind,time_us --no-header'
    prints compute,350.000 transfer,50.000 skew,-30.000
    try 0 'prof-replay path job.csv --of 0 --each -c start_us --no-header'
    prints 0.000 300.000 350.000
}

@test "overlap and a slow host, at the usual pace and at 0" {
    overlap
    local change rule usual unpaced
    for change in 'compute:1 700 700' 'compute:0.5 650 440' 'compute:2 1040 1220' 'transfer:2 700 700' \
        'transfer:4 900 900' 'host:0.5 520 610'; do
        read -r rule usual unpaced <<<"$change"
        gives "--scale $rule" "$usual" "$usual"
        gives "--scale $rule --pace 0" "$unpaced" "$unpaced"
    done
    gives '--scale compute:0.5 --pace 399us' 450 450
    gives '--scale compute:0.5 --pace 400us' 650 650
    try 0 'prof-replay path job.csv --by name -c name,time_us --no-header'
    prints host,600.000 D,100.000
    try 0 'prof-replay path job.csv --by name -c name,time_us --no-header --pace 0'
    prints B,300.000 host,180.000 A,100.000 D,100.000 C,20.000
}

@test "a task that starts beside a late kernel leaves the gap before both to the host" {
    put job.csv $KERNELS "$(task 0 A 0 10 && task 0 B 1000 1020 && task 0 C 1005 1025)"
    gives '--scale host:0' 30
    gives '--scale host:0 --pace 0' 35
    gives '--scale host:2 --pace 0' 2015
    try 0 'prof-replay path job.csv --pace 0 -c kind,time_us --no-header'
    prints host,990.000 compute,30.000 latency,5.000
}

@test "a rank with hardly a gap is taken to have its host well ahead" {
    local i
    for i in {0..9}; do task 0 K $((i * 100)) $((i * 100 + 100)); done >rows
    put job.csv $KERNELS "$(<rows)" "$(task 0 Late 1100 1200)"
    gives '--scale compute:0.5' 650
    sed -i 2d job.csv
    gives '--scale compute:0.5' 1050
}

@test "launches show how far ahead the host is, and when it waits" {
    put kernels.csv $KERNELS,launch_us "$(task 0 A 0 1000 -5 && task 0 B 1000 1100 800 && task 0 C 1300 1400 1280)"
    put calls.csv rank,level,name,start_us,duration_us,syncs 0,acl,aclrtSynchronizeStream,850,260,yes \
        0,acl,other,0,900,no
    { echo '#calls' && cat calls.csv && echo '#kernels' && cat kernels.csv; } >job.csv
    # B is launched at 800 and ends at 850; the call returns at 860, and 170 later C is launched.
    gives '--scale compute:0.5' 1100
    says_nothing
    gives '--scale host:0.5' 1315
    gives '--scale compute:0.5 --pace 10ms' 1100
    says 'rank 0: launches show the host, so --pace changes nothing without --no-launches'
    gives '--scale compute:0.5 --no-launches --pace 10ms' 1350
    says_nothing
    agree 'prof-replay job.csv --scale compute:0.5' 'prof-replay calls.csv - --scale compute:0.5 <kernels.csv'
    same "${lines[1]##*,}" launches
    try 0 'prof-replay path job.csv -c kind,time_us --no-header'
    prints compute,1200.000 host,170.000 latency,30.000

    try 0 'prof-replay kernels.csv --scale compute:0.5 -c replayed_us --no-header'
    prints 1350.000
    says 'rank 0: launches, but no calls of the runtime with the column syncs'
    try 0 'sed "s/,800$/,/" job.csv | prof-replay -c basis --no-header'
    prints kernels
    try 1 'sed s/,yes/,maybe/ job.csv | prof-replay'
    says 'syncs: expected yes or no, found "maybe"'
}

@test "an operation that queued waits for its input, and not for all that ended before it" {
    put job.csv $KERNELS,launch_us "$(for rank in 0 1; do
        task $rank A 0 100 0 && task $rank hcom_allReduce_1 100 400 1
        task $rank B 100 200 2 && task $rank hcom_allReduce_2 400 700 3
        task $rank C 200 300 4 && task $rank hcom_allReduce_3 700 1000 5
    done)"
    # B ends at 800 and C at 1200; waiting for C, the second all-reduce would end at 1500.
    gives '--scale compute:4' 1500 1500
    gives '--scale compute:4 --no-launches' 1500 1500
    # Only the launches show that the second needs B.
    gives '--scale compute,name=B:6' 1300 1300
    gives '--scale compute,name=B:6 --no-launches' 1100 1100
}

@test "launches show that an operation which ends in a gap kept no kernel waiting" {
    put job.csv '#calls' rank,level,name,start_us,duration_us,syncs {0,1},acl,other,0,1,no \
        '#kernels' $KERNELS,launch_us "$(for rank in 0 1; do
            task $rank hcom_allReduce_1 0 300 0 && task $rank A 100 200 100 && task $rank B 400 900 400
        done)"
    gives '--scale transfer:2' 900 900
    cp job.csv plain.csv
    # B had been in the queue since 150.
    sed 's/,400$/,150/' plain.csv >job.csv
    gives '--scale transfer:2' 1200 1200
    # The host waited from 150 until the all-reduce had ended.
    sed 's/other,0,1,no/aclrtSynchronizeDevice,150,160,yes/' plain.csv >job.csv
    gives '--scale transfer:2' 1200 1200
}

@test "rules multiply, round half up, and select by each key" {
    put job.csv $KERNELS,op,module 0,1,Cast_7,Cast,AI_VECTOR_CORE,0,100,aten::to,Norm_0 \
        0,1,aclnnMm,MatMul,AI_CORE,100,1000,aten::mm,Linear_0 5,1,Tiny,Tiny,AI_CORE,0,0.001,,
    gives '--scale compute,type=Cast:0' 1000 0.001
    gives '--scale compute,core=cube:0.5' 600 0.001
    gives '--scale compute,op=aten::mm:2 --scale compute,rank=0:0.25' 525 0.001
    gives '--scale compute,module=Norm_0,name=cast:3' 1300 0.001
    gives '--scale compute,rank=2,4-6,name=T:2.5' 1100 0.003
    gives '--scale compute:0.499999999 -r 5' 0
    says_nothing
    gives '--scale compute,type=Mat:0 --scale transfer:0 --scale host,rank=3:0' 1100 0.001
    says '--scale compute,type=Mat:0 selects nothing' 'transfer:0 selects nothing: no matched operation' \
        'host,rank=3:0 selects nothing: no rank'
    try 1 'prof-replay job.csv --strict --scale compute,type=Mat:0'

    straggler
    for rule in rank=0 rank=0-1 group=dp group=id-dp op=allReduce type=hcom_allReduce name=reduce; do
        gives "--scale transfer,$rule:0.5" 375 375
    done
    gives '--scale transfer,group=tp:0.5' 400 400
    gives '--scale compute,name=hcom:0.5' 400 400
}

@test "a faulty rule or option is misuse" {
    straggler
    local fault
    for fault in 'compute|WHAT[,KEY=VALUE]...:FACTOR' 'compute:|a factor' 'compute:-1|a factor' \
        'compute:-0.0000000001|a factor' 'compute:half|a factor' 'compute:nan|a factor' 'compute:1e99|a factor' \
        'compute:0.0000000004|at least 0.000000001' 'host:1e-30|at least 0.000000001' \
        'compute:0.5x|a factor' 'memory:2|compute, transfer or host' ':2|compute, transfer or host' \
        'compute,colour=red:2|found "colour"' 'compute,Cast:2|KEY=VALUE' 'compute,type=:2|KEY=VALUE' \
        'compute,:2|KEY=VALUE' 'compute,rank=one:2|ranks such as' 'host,type=Cast:2|host has no type' \
        'compute,group=dp:2|compute has no group' 'compute,type=A,type=B:2|type is given twice'; do
        try 2 "prof-replay job.csv --scale '${fault%|*}'"
        says "${fault#*|}"
    done
    try 2 'prof-replay job.csv --scale compute:0.00001 --scale compute,type=A:0.00001'
    says 'compute,type=A:0.00001: with the rules before it, the factor is too small'
    try 2 'prof-replay job.csv --scale transfer:1e6 --scale transfer:1e6'
    says 'the factor is too large'
    gives '--scale compute:0.0e5 --scale compute:0.00001' 50 50
    try 2 'prof-replay "$DEMO" --durations absent_us'
    says 'prof-export: no column "absent_us"'
    for fault in '--pace -1' '--pace soon' '--of 0' '--each' 'path --each --by kind' '--by type' \
        'path --by start_us' '--durations absent_us' '--durations name' '--durations ""' '--name A'; do
        try 2 "prof-replay $fault job.csv"
        same "$output" ''
    done
}

@test "--durations takes each kernel's time from a column" {
    straggler
    awk -F, -v OFS=, '{ print $0, NR == 1 ? "new_us" : $1 == 1 ? $7 / 2 : "" }' kernels.csv >job.csv
    gives '--durations new_us' 250 225
    gives '--durations new_us --scale compute,rank=1:0.2' 200 155
    try 0 'sed s/new_us/new_ms/ job.csv | prof-replay --durations new_ms -r 1 -c replayed_us --no-header'
    prints 175050.000
    try 0 'prof-table job.csv --ndjson | prof-replay --durations new_us -c replayed_us --no-header'
    prints 250.000 225.000
    for bad in -1 soon; do
        try 1 "sed 's/,150\$/,$bad/' job.csv | prof-replay --durations new_us"
        says "stdin:5: new_us: expected a duration of zero or more, found \"$bad\""
    done
    try 0 'sed "2,\$s/[^,]*\$//" job.csv | prof-replay --durations new_us'
    says 'no kernel has a value in new_us'
}

# Rank 1 has its operations and its step, and no kernels. Before them it takes twice as long as 0.
kernelless() {
    put job.csv '#kernels' $KERNELS,new_us "$(task 0 A 0 100 10 && task 0 hcom_allReduce_1 100 250 0 &&
        task 0 B 250 300 50)" '#comm' $COMM "$(record 0 allReduce_1 dp 2 100 250 &&
        record 1 allReduce_1 dp 2 7200 7250)" '#steps' $STEPS 1,4,1,250,50,0
}

@test "a rank without kernels borrows those of its twin, stretched to fit" {
    kernelless
    try 0 'prof-replay job.csv --scale compute,type=A:0.5 -c rank,device,step_us,replayed_us,basis --no-header'
    prints 0,,300.000,200.000,kernels 1,4,300.000,200.000,borrowed
    says 'rank 1: no kernels, so those of a rank with the same operations are borrowed'
    gives '--scale compute,rank=0:0.5' 275 300
    gives '--durations new_us' 120 120
    try 0 'prof-replay path job.csv --of 0 --each -c rank,kind,type,duration_us --no-header'
    prints 1,borrowed,A,200.000 1,transfer,hcom_allReduce,50.000 0,compute,B,50.000
}

@test "without a twin a rank is held, and only a rule for all its work gains" {
    kernelless
    gives '--hold --scale compute,type=A:0.5' 300 300
    says 'rank 1: no kernels and none borrowed'
    gives '--hold --scale compute,rank=1:0.8' 250 250
    try 0 'prof-replay path job.csv --hold --of 1 -c kind,time_us --no-header'
    prints unknown,250.000 transfer,50.000
    try 0 'sed "/^1,1,allReduce/s/,dp,/,tp,/" job.csv | prof-replay -c basis --no-header'
    prints kernels held
    try 0 'prof-replay job.csv --hold --by none -c count,basis --no-header'
    prints 2,held
    try 0 'sed /^#steps/,\$d job.csv | prof-replay -r 1 --scale transfer:0.5 --no-header'
    prints 1,,,1,,,25.000,,held
    says "the step's length is unknown"
    try 1 'sed "\$s/,250,/,-250,/" job.csv | prof-replay'
    says "expected a step's length of zero or more"
    try 0 'sed s/,7200,/,,/ job.csv | prof-replay -c rank --no-header'
    prints 0
    says 'rank 1: neither kernels nor the starts of operations'
}

@test "only the computing of a held rank is scaled, and it has no host" {
    kernelless
    # Of the 250 before its all-reduce, rank 1 computes for 100; 20 more are beside it.
    sed -i -e '/^rank,device/s/$/,overlapped_us/' -e '$s/.*/1,4,1,120,30,150,20/' job.csv
    gives '--hold --scale compute:0 -r 1' 200
    gives '--hold --scale compute,rank=1:2 -r 1' 400
    gives '--hold --scale host,rank=1:0' 300 300
    says 'host,rank=1:0 selects nothing'
    try 0 'sed /^#steps/,\$d job.csv | prof-replay'
    says 'overstates its gains; give steps too, which also allow borrowing'
}

@test "a rank or a step that has only a steps record is not said to be missing altogether" {
    kernelless
    printf '%s\n' 5,,1,250,50,0 1,4,2,250,50,0 >>job.csv
    try 0 'prof-replay job.csv -r 5 --step 2'
    says 'no rank 5 with kernels or operations, only ranks 0, 1' 'no step 2 with kernels or operations, only step 1'
}

@test "a twin whose operations overlap in another order lends nothing" {
    put job.csv '#kernels' $KERNELS "$(task 0 A 0 10 && task 0 hcom_a_1 10 50 && task 0 hcom_b_1 60 90)" \
        '#comm' $COMM "$(record 0 a_1 dp 2 10 50 && record 0 b_1 tp 2 60 90)" \
        "$(record 1 a_1 dp 2 10 50 && record 1 b_1 tp 2 40 90)" '#steps' $STEPS 1,,1,10,80,0
    try 0 'prof-replay job.csv -c replayed_us,basis --no-header'
    prints 90.000,kernels 90.000,held
}

# pipeline SIZE: rank 0 sends twice, and then receives.
pipeline() {
    put job.csv '#kernels' $KERNELS \
        "$(task 0 A 0 100 && task 0 hcom_send_1 100 110 && task 0 hcom_send_2 110 130 && task 0 hcom_receive_3 130 340)" \
        "$(task 1 hcom_receive_7 0 110 && task 1 hcom_receive_8 110 130 && task 1 B 130 330 && task 1 hcom_send_9 330 340)" \
        '#comm' $COMM "$(record 0 send_1 pp "$1" 100 110 && record 0 send_2 pp "$1" 110 130)" \
        "$(record 0 receive_3 pp "$1" 130 340 && record 1 receive_7 pp "$1" 0 110)" \
        "$(record 1 receive_8 pp "$1" 110 130 && record 1 send_9 pp "$1" 330 340)"
}

@test "in a group of two, sends pair with receives; in any other they keep their durations" {
    pipeline 2
    gives '--scale compute:0.5' 190 190
    says_nothing
    gives '--scale transfer:2' 380 380
    for size in 4 ''; do
        pipeline "$size"
        gives '--scale compute:0.5' 290 240
        says '6 of 6 operations are sends or receives that cannot be paired'
    done
    straggler
    sed -i s/allReduce/batchSendRecv/g job.csv
    gives '--scale compute,rank=1:0.5' 250 225
    sed -i s/id-dp,2/id-dp,3/ job.csv
    gives '--scale compute,rank=1:0.5' 400 225
    says 'cannot be paired'
}

@test "a group that is incomplete, or of unknown size, draws a warning" {
    straggler
    try 0 'sed s/id-dp,2/id-dp,8/ job.csv | prof-replay'
    says 'members are missing from 1 of 1 operations (hcom_allReduce_1 of step 1 has 2 of 8)'
    try 0 'prof-replay kernels.csv --scale compute,rank=1:0.5 -c replayed_us --no-header'
    prints 250.000 225.000
    says 'the size of the group is unknown'
    try 0 'grep -v ^1, job.csv | prof-replay path -c kind,time_us --no-header'
    prints unmatched,250.000 compute,150.000
    says 'has 1 of 2), so they keep their durations'
    try 0 'sed s/id-dp,2/id-dp,1/ job.csv | prof-replay --scale compute,rank=1:0.5 -c replayed_us --no-header'
    prints 400.000 225.000
    says_nothing
}

@test "operations of one name are told apart by their group, and never by their order" {
    straggler
    sed -i '/^1,1,allReduce/s/id-dp/other/' job.csv
    gives '--scale compute,rank=1:0.5' 400 225
    put job.csv $KERNELS "$(task 0 hcom_x 0 50 && task 0 hcom_x 50 60 && task 1 hcom_x 0 10 && task 1 hcom_x 10 60)"
    gives '--scale transfer:0' 60 60
    says '4 of 4 operations have no name, or one that their rank repeats'
    put job.csv capture,$KERNELS "a,$(task 0 hcom_x 0 50)" "b,$(task 0 hcom_x 0 10)"
    try 1 'prof-replay job.csv'
    says 'rank 0 appears twice in hcom_x of step 1, in the captures a and b'
}

@test "a record finds its row by name or by start, and stands in for one that is missing" {
    straggler
    cp job.csv whole.csv
    for edit in 's/hcom_allReduce_1,hcom_allReduce,/ncclKernel,ncclKernel,/' /COMMUNICATION/d \
        's/id-dp,2,5300,50/id-dp,2,,49/' '/AI_CORE\|COMMUNICATION/s/^\(.\),1,/\1,,/'; do
        sed "$edit" whole.csv >job.csv
        gives '--scale compute,rank=1:0.5 --scale transfer,group=dp:0.5' 225 200
    done
}

@test "ranks that end their operations in contradictory orders do not hang" {
    put job.csv $KERNELS "$(task 0 hcom_a 0 100 && task 0 hcom_b 100 200 && task 1 hcom_b 0 100 && task 1 hcom_a 100 200)"
    gives '' 200 200
    says 'contradictory orders, so 1 of 2 are left unmatched'
    gives '--scale transfer:0.5' 150 150
}

@test "each step is replayed alone, to the next one's first task" {
    put job.csv $KERNELS 0,,Old,Old,AI_CORE,0,40 0,2,A,A,AI_CORE,100,100 0,2,Empty,Empty,AI_CORE,200,0 \
        0,3,A,A,AI_CORE,500,200 0,3,x,x,INVALID,900,5
    gives '' 400 200 100
    gives '--scale compute:0.5' 350 100 80
    gives '--scale host:0 --step 2' 100
    try 0 'prof-replay job.csv --scale compute:0.5 --by rank -c +count'
    prints rank,step_us,replayed_us,gain_us,gain_pct,basis,count 0,300.000,225.000,75.000,25.00,kernels,2
    says 'the means leave out tasks that belong to no step'
    try 0 'prof-replay job.csv --step 9'
    says 'no step 9'
    try 0 'prof-replay job.csv -r 4'
    says 'no rank 4'
}

@test "the path leaves out what is in no step, and its steps follow each other" {
    put job.csv $KERNELS 0,,Old,Old,AI_CORE,0,40 0,2,A,A,AI_CORE,100,100 0,3,A,A,AI_CORE,500,200 \
        0,4,A,A,AI_CORE,700,50
    try 0 'prof-replay path job.csv -c kind,time_us --no-header'
    prints compute,350.000 host,300.000
    says 'leaves out tasks that belong to no step'
    try 0 'prof-replay path job.csv --by step -c step,time_us --no-header'
    prints 2,400.000 3,200.000 ,100.000 4,50.000
    says_nothing
    try 0 'prof-replay path job.csv --each --scale compute:2 -c start_us,duration_us --no-header'
    prints 100.000,200.000 300.000,300.000 600.000,400.000 1000.000,100.000
}

@test "the path warns of an independent capture that it passes over, and not of a job's other ranks" {
    put job.csv capture,$KERNELS "a,$(task 0 A 0 50)" "b,$(task 0 A 0 10)"
    try 0 'prof-replay path job.csv --by capture --no-header'
    prints a,50.000,100.00
    says 'independent captures such as b are passed over'
    try 0 'sed s/^b,0/b,1/ job.csv | prof-replay path'
    says_nothing
}

@test "steps that interleave keep the lengths that prof-steps derives" {
    put job.csv $KERNELS 0,1,A,A,AI_CORE,0,100 0,2,B,B,AI_CORE,100,100 0,1,Late,Late,AI_CORE,150,10 \
        0,,Stray,Stray,AI_CORE,170,5 0,2,C,C,AI_CORE,200,100 0,,Stray,Stray,AI_CORE,400,5
    agree 'prof-steps --derive job.csv -c step,step_us --no-header' 'prof-replay job.csv -c step,replayed_us --no-header'
    gives '--scale compute,type=A:0.5 --scale compute,type=C:0.5 --step 1,2' 70 200
}

@test "a carrier is not counted again beside its collective" {
    straggler
    sed -i '2a 0,1,allreduceAicpuKernel,allreduceAicpuKernel,AI_CPU,90,260' job.csv
    gives '--scale compute,rank=1:0.5' 250 225
}

@test "bad times are reported, and too large ones end the run" {
    put job.csv $KERNELS 0,1,A,A,AI_CORE,0,100 0,1,B,B,AI_CORE,,5 0,1,C,C,AI_CORE,100,-5
    try 1 'prof-replay job.csv -c replayed_us --no-header'
    prints 100.000
    says 'job.csv:3: start_us' 'job.csv:4: duration_us'
    put job.csv $KERNELS 0,1,A,A,AI_CORE,0,4000000000000001 0,1,B,B,AI_CORE,4000000000000001,4000000000000001
    try 1 'prof-replay job.csv --scale compute:2'
    says '64 bits'
    try 1 'prof-export steps "$DEMO" | prof-replay'
    says 'expected kernels or comm records, found only steps or calls'
    try 0 "echo $KERNELS | prof-replay path"
    prints kind,time_us,share_pct
}

@test "a profile, its stream and its files give one result, from text, a database or a GPU" {
    local options='--scale compute,rank=2:0.7 --scale transfer:1.5 --scale host:0.9' run
    generate text ranks=4 slow-rank=2 files=kernel_details,communication,trace_view
    generate db ranks=4 slow-rank=2 form=db
    for run in text db "$DEMO-gpu"; do
        prof-export kernels,comm,calls -c +launch_us,syncs "$run" >run.csv
        agree "prof-replay $run $options" "gzip <run.csv | prof-replay $options -j 1"
        [[ ${lines[1]} == *,launches && ${lines[1]} != *,0.000,* ]]
        agree "prof-replay path $run --each $options" \
            "prof-replay path --each $options <(prof-export calls $run -c +syncs) <(prof-export comm $run) \
            <(prof-export kernels $run -c +launch_us --sort name)"
        agree "prof-steps --derive $run -c rank,step,step_us --no-header" "prof-replay $run -c rank,step,replayed_us --no-header"
    done
}

@test "the path of a profile goes by operator, and prof-plot trace draws its segments" {
    try 0 'prof-replay path "$DEMO" --by rank,op -n 1 -c rank,op --no-header'
    prints 2,npu::npu_fusion_attention_grad
    says_nothing
    prof-replay path "$DEMO" --each --scale compute:0.9 >path.csv
    try 0 'prof-plot trace path.csv | jq -r ".traceEvents[] | select(.ph == \"X\") | .name" | sort'
    says_nothing
    prints "$(prof-table path.csv --csv -c name --no-header | sort)"
    [[ $output == *hcom_* && $output == *host* ]]
}

@test "prof-diff pairs the rows of two replays that rest on different things" {
    try 0 'prof-diff <(prof-replay "$DEMO") <(prof-replay "$DEMO" --no-launches) -c status --no-header | sort -u'
    prints both
}

@test "memory is that of one step" {
    need_plain_build
    generate run steps=100 kernels=3000 files=kernel_details
    peak_under 20000 prof-replay path run -q -j 2 --by step
    same "$(wc -l <peak.out)" 101
}

@test "a saved path is grouped again as a replay would group it" {
    generate run ranks=4 slow-rank=2
    prof-replay path run --by step,rank,kind,type -o fine.csv
    local by
    for by in kind rank type,step none; do
        agree "prof-replay path run --by $by" "prof-replay path fine.csv --by $by"
    done
    agree 'prof-replay path run' 'prof-replay path run --by kind,name --ndjson | prof-replay path'
    straggler
    sed -i 's/^0,1,A,A,AI_CORE,0,100/0,1,A,A,AI_CORE,30,70/' job.csv
    agree 'prof-replay path job.csv --of 0' 'prof-replay path job.csv --of 0 -g rank,kind | prof-replay path'
    [[ $output == *skew,-30.000* ]]
    same "$stderr" ''
    try 2 'prof-replay path fine.csv --by name'
    says 'fine.csv: this path is not by name'
    for by in '--scale host:0' '-r 1' '--of 0' --each; do
        try 2 "prof-replay path fine.csv $by"
        says 'a saved path can only be grouped again'
    done
    put bad.csv kind,time_us,share_pct host,,1
    try 1 'prof-replay path bad.csv'
    says 'bad.csv:2: time_us: expected a time'
}
