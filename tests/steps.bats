# prof-steps, and the steps that prof-export gives it.
# shellcheck disable=SC2016

load helper

TRACE='Step,Computing,Communication(Not Overlapped),Overlapped,Communication,Free,Stage,Bubble'
KERNELS=step,name,type,core,start_us,duration_us
OUT=ASCEND_PROFILER_OUTPUT

# Step 1 computes in 0-15 and 40-50 and communicates in 10-30; step 2 computes in 100-110.
two_steps() {
    put "$1" "$KERNELS" 1,a,Add,AI_CORE,0,10 1,m,Mul,AI_CORE,5,10 \
        1,hcom_allReduce__1_0,hcom_allReduce_,HCCL,10,20 1,a,Add,AI_CORE,40,10 2,m,Mul,AI_CORE,100,10
}

@test "a step trace gives the parts and their shares" {
    put t.csv "$TRACE" 7,59.99999999999,30,10,40,10,100.25,0
    try 0 'prof-steps t.csv'
    prints rank,capture,device,step,step_us,computing_us,comm_exposed_us,free_us,overlapped_us,computing_pct,comm_exposed_pct,free_pct,overlap_pct \
        ,,,7,100.000,60.000,30.000,10.000,10.000,60.00,30.00,10.00,25.00
    says_nothing
}

@test "--by gives means and extremes; without it, like steps keep their rows" {
    put t.csv "$TRACE" 1,60,30,0,30,10,100,0 1,100,50,0,50,50,200,0
    try 0 'prof-steps t.csv --by none -c step_us,free_pct,count,min_step_us,max_step_us --no-header'
    prints 150.000,20.00,2,100.000,200.000
    try 0 'prof-steps t.csv -c step,step_us --no-header'
    prints 1,100.000 1,200.000
    try 2 'prof-steps t.csv --by type'
    says 'rank, capture, device, dir, step, or none' '"type"'
}

@test "an unknown part leaves the step unknown, and no communication leaves no overlap" {
    put t.csv "$TRACE" 1,60,0,0,0,N/A,100,0
    try 0 'prof-steps t.csv -c step_us,computing_us,free_us,computing_pct,overlap_pct --no-header'
    prints ,60.000,,,
}

@test "a spreadsheet's rows of units and of totals are not steps" {
    put t.csv "Device_id,$TRACE" ,-,-,-,-,-,-,-,- 0,1,60,30,0,30,10,100,0 Total,1,60,30,0,30,10,100,0
    try 1 'prof-steps t.csv -c step_us --no-header'
    prints 100.000
    says 't.csv:2: expected a record, found a row of units' 't.csv:4: left out a row of totals'
}

@test "the stage rows of a cluster's step trace are not ranks" {
    put c.csv "Step,Type,Index,${TRACE#Step,}" 2,rank,0,10,5,0,5,5,20,0 2,rank,1,30,5,0,5,5,40,0 \
        '2,stage,"(0, 1)",30,5,0,5,5,40,0' 2,stage,all,30,5,0,5,5,40,0
    try 0 'prof-steps c.csv -c rank,step,step_us --no-header'
    prints 0,2,20.000 1,2,40.000
    agree 'prof-steps c.csv' 'prof-export steps c.csv | prof-steps'
}

@test "overlapping tasks count once, and the gap between steps is the earlier one's" {
    two_steps k.csv
    try 0 'prof-steps k.csv -c step,step_us,computing_us,comm_exposed_us,free_us,overlapped_us'
    prints step,step_us,computing_us,comm_exposed_us,free_us,overlapped_us \
        1,100.000,25.000,15.000,60.000,5.000 2,10.000,10.000,0.000,0.000,0.000
}

@test "--step changes no figure" {
    two_steps k.csv
    try 0 'prof-steps k.csv --step 1 -c free_us --no-header'
    prints 60.000
    try 0 'prof-steps gaps k.csv --step 1 --by none -c total_us --no-header'
    prints 60.000
}

@test "a task that runs on into the next step is split between the two" {
    put k.csv "$KERNELS" 1,hcom_receive__1_0,hcom_receive_,HCCL,0,30 2,a,Add,AI_CORE,20,20
    try 0 'prof-steps k.csv -c step_us,comm_exposed_us,overlapped_us,bubble_us --no-header'
    prints 20.000,20.000,0.000,30.000 20.000,0.000,10.000,0.000
}

@test "devices are apart, and a capture without steps is one step" {
    put k.csv device,name,start_us,duration_us 1,a,0,10 0,a,5,10 1,a,20,10
    try 0 'prof-steps k.csv -c device,step,step_us,free_us --no-header'
    prints 0,,10.000,0.000 1,,30.000,10.000
}

@test "tasks outside the marked steps have a row, and stay out of the means" {
    put k.csv "$KERNELS" ,a,Add,AI_CORE,0,1 1,a,Add,AI_CORE,2,10
    try 0 'prof-steps k.csv -c step,step_us --no-header'
    prints 1,10.000 ,2.000
    try 0 'prof-steps k.csv --by none -c count,step_us --no-header'
    prints 1,10.000
    says 'belong to no step'
}

@test "AivKernel and AicpuKernel rows are neither computing nor more communication" {
    put k.csv "$KERNELS" 1,hcom_allReduce__1_0,hcom_allReduce_,COMMUNICATION,0,10 \
        1,allreduceAivKernel,hcom_allReduce_,COMMUNICATION,1,8 \
        1,allreduceAicpuKernel,allreduceAicpuKernel,AI_CPU,2,5
    try 0 'prof-steps k.csv -c computing_us,comm_us --no-header'
    prints 0.000,10.000
}

@test "derived steps equal a count of every microsecond" {
    awk 'BEGIN {
        srand(7); print "name,core,start_us,duration_us" >"k.csv"; first = 1e9
        for (i = 0; i < 400; i++) {
            start = int(rand() * 5000); end = start + 1 + int(rand() * 30); talks = rand() < 0.4
            print "k," (talks ? "HCCL" : "AI_CORE") "," start "," end - start >"k.csv"
            for (t = start; t < end; t++) if (talks) comm[t] = 1; else work[t] = 1
            if (start < first) first = start
            if (end > last) last = end
        }
        for (t = first; t < last; t++) n[(t in work) + 2 * (t in comm)]++
        printf "%.3f,%.3f,%.3f,%.3f\n", n[1] + n[3], n[2], n[0], n[3]
    }' >counted
    try 0 'prof-steps k.csv -c computing_us,comm_exposed_us,free_us,overlapped_us --no-header'
    prints "$(<counted)"
    try 0 'prof-steps gaps k.csv --by none -c total_us --no-header'
    prints "$(cut -d, -f3 counted)"
}

@test "more rows than fit in memory give the same result in any order" {
    rows() {
        awk -v stride="$1" 'BEGIN {
            print "device,step,name,start_us,duration_us"
            for (j = 0; j < 200003; j++) {
                i = j * stride % 200003
                print i % 2 "," int(i / 50000) ",k" i % 3 "," i * 5 "," i % 11
            }
        }'
    }
    rows 1 >sorted.csv
    rows 7919 >shuffled.csv
    agree 'prof-steps sorted.csv' 'prof-steps <shuffled.csv'
    agree 'prof-steps gaps sorted.csv' 'prof-steps gaps shuffled.csv'
    try 0 'prof-steps gaps shuffled.csv --by none -c total_us --no-header'
    prints "$(awk 'BEGIN { for (i = 0; i < 200001; i++) s += 10 - i % 11; printf "%.3f", s }')"
    try 1 'TMPDIR=missing prof-steps sorted.csv'
    says 'temporary file'
    prints
}

@test "gaps by the types on either side, by size, and one by one" {
    two_steps k.csv
    try 0 'prof-steps gaps k.csv'
    prints before,after,count,total_us,mean_us,max_us,share_pct \
        Add,Mul,1,50.000,50.000,50.000,83.33 hcom_allReduce_,Add,1,10.000,10.000,10.000,16.67
    try 0 'prof-steps gaps k.csv --by size -c size,count --no-header'
    prints 10us..100us,2
    try 0 'prof-steps gaps k.csv --each -c step,before_name,start_us,duration_us --no-header'
    prints 1,hcom_allReduce__1_0,30.000,10.000 1,a,50.000,50.000
    try 2 'prof-steps gaps k.csv --each --by size'
}

@test "start times that a spreadsheet rounded are refused" {
    put k.csv 'Name,Type,Start Time(us),Duration(us)' a,Add,1.69512E+15,3 b,Mul,1.69512E+15,4
    for view in breakdown gaps 'gaps --skip-bad'; do
        try 1 "prof-steps $view k.csv"
        says 'need start times' spreadsheet
        prints
    done
}

@test "a task without a start or with a negative duration is named" {
    put k.csv name,start_us,duration_us a,0,10 b,,5 c,20,-1 d,30,10
    try 1 'prof-steps k.csv -c step_us --no-header'
    prints 40.000
    says k.csv:3 k.csv:4 negative
}

@test "times that overflow are an error" {
    put k.csv name,start_us,duration_us a,-9000000000000000,1 b,9000000000000000,1
    try 1 'prof-steps k.csv'
    says '64 bits'
}

@test "each rank gives its step trace, or else its kernels; --derive takes the kernels" {
    two_steps "run/rank0/$OUT/kernel_details.csv"
    two_steps "run/rank1/$OUT/kernel_details.csv"
    put "run/rank1/$OUT/step_trace_time.csv" "$TRACE" 1,1,2,0,2,3,6,0
    try 0 'prof-steps run --step 1 -c rank,step_us --no-header'
    prints 0,100.000 1,6.000
    says_nothing
    try 0 'prof-steps run --derive --step 1 -c rank,step_us --no-header'
    prints 0,100.000 1,100.000
}

@test "every source of a generated run gives the same steps" {
    generate run ranks=2 steps=3 form=both
    agree 'prof-steps run' 'prof-steps run --derive'
    agree 'prof-steps run' 'prof-export steps run --using db | prof-steps'
    rm run/*/$OUT/{analysis.db,step_trace_time.csv}
    agree 'prof-steps run --derive' 'prof-export steps run | prof-steps'
}

@test "memory does not grow with the tasks" {
    need_plain_build
    awk 'BEGIN { print "name,start_us,duration_us"; for (i = 0; i < 600000; i++) print "k," i * 3 ",2" }' >k.csv
    peak_under 16000 prof-steps gaps k.csv -j 1 -c count --no-header
    same "$(<peak.out)" 599999
}

@test "--by step keeps the order of the steps; other means come longest first" {
    put t.csv rank,step,computing_us,comm_exposed_us,free_us 0,10,9,0,0 0,9,1,0,0 1,9,30,0,0 1,10,99,0,0
    try 0 'prof-steps t.csv --by step -c step --no-header'
    prints 9 10
    try 0 'prof-steps t.csv --by rank -c rank --no-header'
    prints 1 0
}

@test "lone files that are taken as one timeline draw a warning" {
    two_steps a.csv
    two_steps b.csv
    try 0 'prof-steps a.csv b.csv'
    says 'a.csv and b.csv name no rank or capture'
    two_steps rank0/kernel_details.csv
    two_steps rank1/kernel_details.csv
    try 0 'prof-steps rank?/kernel_details.csv --step 1 -c rank --no-header'
    prints 0 1
    says_nothing
}

@test "each device's last step is partial, and --whole leaves it out where there are others" {
    put t.csv rank,step,computing_us,comm_exposed_us,free_us 0,10,6,0,0 0,8,10,0,0 0,9,12,0,0 1,8,5,0,0 2,,7,0,0
    try 0 'prof-steps t.csv -c rank,step,partial --no-header'
    prints 0,8,no 0,9,no 0,10,yes 1,8,yes 2,,yes
    try 0 'prof-steps t.csv --whole --by rank -c rank,count,step_us,partial --no-header'
    prints 0,2,11.000,no 2,1,7.000,yes 1,1,5.000,yes
    try 0 'prof-steps t.csv --by rank -r 0 -c count,partial --no-header'
    prints 3,yes
    two_steps k.csv
    try 0 'prof-steps k.csv --whole -c step,step_us,partial --no-header'
    prints 1,100.000,no
    try 2 'prof-steps gaps k.csv --whole'
}

@test "a selection among the steps makes no other step the last" {
    put "run/rank0/$OUT/step_trace_time.csv" "$TRACE" 1,9,0,0,0,1,10,0 2,9,0,0,0,2,11,0 3,5,0,0,0,0,5,0
    for input in run "run/rank0/$OUT/step_trace_time.csv" '<(prof-export steps run --ndjson)'; do
        for selection in '--step 1-2' "-w '.step < 3'" "-w '.free_us > 0'"; do
            try 0 "prof-steps $input --whole $selection -c step,partial --no-header"
            prints 1,no 2,no
            says_nothing
        done
    done
    two_steps k.csv
    try 0 "prof-steps k.csv --whole -w '.free_us > 0'"
    says 'no column "free_us"'
}

@test "lone step traces each have a last step" {
    put a.csv "$TRACE" 1,9,0,0,0,1,10,0 2,5,0,0,0,0,5,0
    put b.csv "$TRACE" 3,9,0,0,0,2,11,0 4,5,0,0,0,0,5,0
    put c.csv "$TRACE" ,7,0,0,0,0,7,0
    try 0 'prof-steps a.csv b.csv c.csv --whole -c step,step_us --no-header'
    prints 1,10.000 3,11.000 ,7.000
}

@test "a stored row without a step, among numbered ones, is the time outside them" {
    put t.csv rank,capture,device,step,computing_us,comm_exposed_us,free_us 0,c,0,,3,0,0 0,c,0,1,10,0,0 0,c,0,2,20,0,0
    try 0 'prof-steps t.csv -c step,step_us,partial --no-header'
    prints 1,10.000,no 2,20.000,yes ,3.000,
    try 0 'prof-steps t.csv --by none -c count,step_us --no-header'
    prints 2,15.000
    says 'belong to no step'
    try 0 'prof-steps t.csv --by none --whole -c count,step_us --no-header'
    prints 1,10.000
    says_nothing
}

@test "-c all has the released columns first" {
    two_steps k.csv
    try 0 'prof-steps k.csv -c all'
    [[ ${lines[0]} == *,count,min_step_us,max_step_us,partial ]]
    try 0 'prof-steps gaps k.csv --each -c all'
    [[ ${lines[0]} == *,size,before_name,after_name,start_us,duration_us,dir,cause,after_op,after_sync,framework_us,* ]]
    try 0 'prof-steps gaps k.csv --by cause -c all'
    [[ ${lines[0]} == cause,count,total_us,mean_us,max_us,share_pct,framework_us,* ]]
}

@test "a step that the input calls whole stays so" {
    put t.csv rank,step,computing_us,comm_exposed_us,free_us 0,1,6,0,0 0,2,6,0,0 0,3,4,0,0
    try 0 'prof-steps t.csv --whole -c +partial | prof-steps --whole -c step,partial --no-header'
    prints 1,no 2,no
}

@test "a stored step with a negative part draws a warning, which --strict lets pass" {
    put s.csv step,computing_us,comm_exposed_us,free_us 1,5,0,1 2,9,0,-1 3,-2,0,9
    try 0 'prof-steps s.csv --strict -c step_us --no-header'
    prints 6.000 8.000 7.000
    says 's.csv:3: a part of the step is negative' 'such steps: 2'
    try 0 'prof-diff --overall s.csv s.csv --strict'
    says 'prof-diff: warning: s.csv:3: a part of the step is negative'
    echo 4,x,0,1 >>s.csv
    try 1 'prof-diff --overall s.csv s.csv --strict --skip-bad -q'
    says 's.csv:5'
}
