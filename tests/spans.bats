#!/usr/bin/env bats
# prof-plot spans: lanes, merging within the budget, and where collectives come from.
# shellcheck disable=SC2016

load helper

KERNELS=rank,step,stream,name,type,core,start_us,duration_us
CALLS=rank,step,thread,level,mode,name,start_us,duration_us,self_us
COMM=rank,step,op,name,group,start_us,elapsed_us

# spans ARGUMENTS COLUMNS
spans() {
    try 0 "prof-plot spans $1 | prof-table --csv --no-header -c $2"
}

@test "kernels, calls and steps count from their capture's first span, to the nanosecond" {
    put k.csv $KERNELS 1,7,2,Mul,Mul,AI_CORE,1764246877073500.001,1 \
        0,7,2,Add,Add,AI_CORE,1764246877073569.640,2.001
    put c.csv $CALLS 0,7,9,framework,,aten::add,1764246877073560.001,5,5
    spans 'k.csv c.csv' rank,origin_us,work,stream,thread,step,start_us,duration_us,name
    says_nothing
    prints 0,1764246877073560.001,step,,,7,9.639,2.001, \
        0,1764246877073560.001,compute,2,,7,9.639,2.001,Add \
        0,1764246877073560.001,host,,9,7,0.000,5.000,aten::add \
        1,1764246877073500.001,step,,,7,0.000,1.000, \
        1,1764246877073500.001,compute,2,,7,0.000,1.000,Mul
}

@test "a call lies below its caller, whatever their order, and its step is marked without kernels" {
    put c.csv $CALLS 0,1,9,acl,,leaf,11,1,1 0,1,9,acl,,inner,10,5,4 0,1,9,acl,,outer,10,20,10 \
        0,1,9,acl,,second,15,5,5 0,1,9,acl,,next,30,1,1
    spans c.csv work,lane,name,duration_us
    prints step,0,,21.000 host,0,outer,20.000 host,0,next,1.000 host,1,inner,5.000 \
        host,1,second,5.000 host,2,leaf,1.000
}

@test "times since boot do not share an origin with dates" {
    put k.csv $KERNELS 0,,2,a,A,AI_CORE,1764246877073569.640,2 0,,2,b,A,AI_CORE,56635854722.940,2
    spans k.csv origin_us,start_us,name
    prints 56635854722.940,0.000,b 1764246877073569.640,0.000,a
}

@test "short neighbours are merged only over the budget; long spans and gaps stay" {
    put k.csv $KERNELS 0,,2,a,A,AI_CORE,0,1 0,,2,b,A,AI_CORE,2,3 0,,2,c,A,AI_CORE,6,1 \
        0,,2,long,A,AI_CORE,8,500 0,,2,far,A,AI_CORE,9000,1
    spans 'k.csv -n 5' count
    prints 1 1 1 1 1
    spans 'k.csv -n 3' start_us,duration_us,count,total_us,name
    says_nothing
    prints 0.000,7.000,3,5.000,b 8.000,500.000,1,500.000,long 9000.000,1.000,1,1.000,far
}

@test "a crowd of calls does not merge the few kernels" {
    { echo $KERNELS && seq 40 | sed 's/.*/0,,2,k,K,AI_CORE,&,1/'; } >k.csv
    { echo $CALLS && seq 1000 | sed 's/.*/0,,9,acl,,f,&,1,1/'; } >c.csv
    try 0 'prof-plot spans k.csv c.csv -n 100 | cut -d, -f 5 | sed 1d | uniq -c | tr -d " "'
    prints 40compute 31host
}

@test "any budget is kept and well used, and loses no span and no time" {
    generate run ranks=2 steps=3 kernels=400 files=kernel_details,trace_view
    local budget overlaps
    local totals='awk -F, -v OFS=, "{ n[\$1] += \$2; t[\$1] += int(\$3 * 1000 + .5) }
        END { for (work in n) print work, n[work], sprintf(\"%.0f\", t[work]) }" | sort'
    local sums="prof-table --csv --no-header -c work,count,total_us | $totals"
    for budget in 100 1000 5000; do
        agree "prof-plot spans run | $sums" "prof-plot spans run -n $budget | $sums"
        spans "run -n $budget" rank,work,stream,thread,lane,start_us,duration_us
        ((${#lines[@]} <= budget && ${#lines[@]} > budget / 3)) || fail "${#lines[@]} of $budget"
        overlaps=$(awk -F, '{ lane = $1 FS $2 FS $3 FS $4 FS $5 }
            lane == last && $6 < end - .0005
            { last = lane; end = $6 + $7 }' <<<"$output")
        same "$overlaps" ''
    done
}

@test "lanes that outnumber the budget are left out, with a warning" {
    put k.csv $KERNELS 0,,2,a,A,AI_CORE,0,1 0,,2,b,A,AI_CORE,5,1 1,,2,c,A,AI_CORE,0,1
    spans 'k.csv -n 1' rank,count
    prints 0,2
    says 'only the first 1 of 2 lanes fit'
}

@test "spans that all overlap take 32 lanes" {
    { echo $KERNELS && seq 50000 | sed 's/.*/0,,2,k,K,AI_CORE,&,60000/'; } >k.csv
    spans k.csv lane,count
    same "${#lines[@]} ${lines[30]} ${lines[31]}" '32 30,1 31,49969'
}

@test "a collective is shown once: from the kernels, else from comm" {
    put run.csv '#kernels' $KERNELS 0,,,hcom_a,hcom_a,COMMUNICATION,0,9 1,,2,k,K,AI_CORE,0,1 \
        '#comm' $COMM 0,,allReduce,hcom_a,dp,0,9 1,,allReduce,hcom_a,dp,1,8 \
        2,,allReduce,hcom_a,dp,2,7
    spans run.csv rank,work,name,group,duration_us
    prints 0,comm,hcom_a,,9.000 1,compute,k,,1.000 1,comm,hcom_a,dp,8.000 2,comm,hcom_a,dp,7.000
    agree 'prof-plot spans run.csv' 'cat run.csv | prof-plot spans'
    try 0 'prof-export kernels run.csv >k.csv && prof-export comm run.csv >c.csv'
    spans 'c.csv k.csv' rank,work
    prints 0,comm 1,compute 1,comm 2,comm
}

@test "ranks and steps can be chosen, and the threads change nothing" {
    spans '"$DEMO" -r 1,3 --step 2' 'rank,step | sort -u'
    prints 1,2 3,2
    agree 'prof-plot spans "$DEMO" -n 500 -j 1' 'prof-plot spans "$DEMO" -n 500 -j 4'
}

@test "names keep their commas, quotes and lines" {
    put k.csv $KERNELS '0,,2,"a<b,""c""' 'd>",A,AI_CORE,0,1'
    try 0 'prof-plot spans k.csv | prof-table --ndjson -c name'
    prints '{"name":"a<b,\"c\"\nd>"}'
}

@test "records without a start are counted, and a profile without any says what to collect" {
    put k.csv $KERNELS 0,,2,a,A,AI_CORE,,1 0,,2,b,A,AI_CORE,,1 0,,2,c,A,AI_CORE,4,1
    spans k.csv name
    prints c
    says '2 records of kernels have no start'
    generate run files=memory_record
    try 1 'prof-plot spans run'
    prints
    says 'no kernels'
}

@test "memory does not grow with the spans, nor with their names" {
    need_plain_build
    { echo $KERNELS && seq 400000 | sed 's/.*/0,1,2,a_name_of_its_own_&,K,AI_CORE,&,1/'; } >k.csv
    peak_under 25000 prof-plot spans k.csv -j 1 -n 400001
    same "$(tail -n 1 peak.out | cut -d, -f 11,15)" 399999.000,a_name_of_its_own_400000
}

@test "a step's type tells what it reaches over" {
    put k.csv $KERNELS 0,1,2,Add,Add,AI_CORE,10,1 0,1,,hcom_a,hcom_a,COMMUNICATION,12,2 \
        0,2,,hcom_b,hcom_b,COMMUNICATION,20,3
    put c.csv $CALLS 0,2,9,acl,,launch,15,1,1 0,3,9,acl,,launch,30,5,5
    spans 'k.csv c.csv' 'work,step,duration_us,type | grep ^step'
    prints step,1,4.000,tasks step,2,3.000,comm step,3,5.000,calls
}

@test "--list-columns explains the columns that are written" {
    agree 'prof-plot spans --list-columns | sed 1d | cut -d, -f1' \
        'prof-plot spans "$DEMO" | sed -n 1p | tr , "\n"'
    try 2 'prof-plot bars --list-columns'
}
