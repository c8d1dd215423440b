# prof-comm, on records written by hand and on generated runs.
# shellcheck disable=SC2016,SC2154

load helper

COMM=rank,capture,step,op,name,group_id,group_size,elapsed_us
LINKS=rank,step,name,group_id,src,dst,src_index,dst_index,transport,bytes,transit_us

# Rank 2 is late once and costs much; rank 0 is late twice and costs little.
three_ranks() {
    put "$1" "$COMM" 0,c,1,sum,a,9,3,100 1,c,1,sum,a,9,3,90 2,c,1,sum,a,9,3,10 \
        0,c,1,sum,b,9,3,5 1,c,1,sum,b,9,3,6 2,c,1,sum,b,9,3,7 \
        0,c,2,sum,a,9,3,5 1,c,2,sum,a,9,3,6 2,c,2,sum,a,9,3,7
}

@test "ops: the floor is the shortest member's time, and the rest is waiting" {
    three_ranks c.csv
    try 0 'prof-comm c.csv'
    prints rank,group,op,count,bytes,elapsed_us,floor_us,wait_us 0,,sum,3,,110.000,20.000,90.000 \
        1,,sum,3,,102.000,20.000,82.000 2,,sum,3,,24.000,20.000,4.000
    says_nothing
}

@test "stragglers are ordered by the time that they caused, not by how often" {
    three_ranks c.csv
    try 0 'prof-comm stragglers c.csv'
    prints rank,count,last_count,caused_us,wait_us 2,3,1,170.000,4.000 0,3,2,6.000,90.000 \
        1,3,0,0.000,82.000
}

@test "--rank and --time select after matching" {
    put c.csv rank,name,start_us,elapsed_us 0,a,0,100 1,a,500,10
    for selection in '-r 0' '--time ..200'; do
        try 0 "prof-comm c.csv $selection -c rank,wait_us --no-header"
        prints 0,90.000
    done
}

@test "the same name in two groups is two operations" {
    put c.csv "$COMM" 0,c,1,x,a,1,2,10 1,c,1,x,a,1,2,12 2,c,1,x,a,2,2,50 3,c,1,x,a,2,2,53
    try 0 'prof-comm c.csv --sort rank -c wait_us --no-header'
    prints 0.000 2.000 0.000 3.000
}

@test "a tie goes to the lowest rank, and nobody is last if nobody waited" {
    put c.csv "$COMM" 2,c,1,x,a,1,3,5 1,c,1,x,a,1,3,5 0,c,1,x,a,1,3,9 \
        0,c,1,x,b,1,3,5 1,c,1,x,b,1,3,5 2,c,1,x,b,1,3,5
    try 0 'prof-comm stragglers c.csv -c rank,last_count --no-header'
    prints 1,1 0,0 2,0
}

@test "without a peer, floor and wait are empty" {
    put c.csv "$COMM" 0,c,1,x,a,1,8,10
    try 0 'prof-comm c.csv -c elapsed_us,floor_us,wait_us --no-header'
    prints 10.000,,
    says_nothing
    try 0 'prof-comm stragglers c.csv --no-header'
    prints 0,1,,,
    says 'no operation has a peer'
}

@test "missing members draw one warning" {
    put c.csv "$COMM" 0,c,1,x,a,1,4,10 1,c,1,x,a,1,4,12 0,c,1,x,b,1,4,10 1,c,1,x,b,1,4,12
    try 0 'prof-comm c.csv 2>&1 >/dev/null | wc -l'
    prints 1
    try 1 'prof-comm --strict c.csv'
    says 'missing from 2 of 2' 'a of step 1 has 2 of 4'
}

@test "a lone member beside matched operations draws it too, unless its group is of one" {
    for size in 2 ''; do
        put c.csv "$COMM" 0,c,1,x,a,1,2,10 1,c,1,x,a,1,2,12 "0,c,1,x,b,2,$size,10"
        try 0 'prof-comm c.csv'
        says 'missing from 1 of 2' 'b of step 1 has 1 of'
    done
    put c.csv "$COMM" 0,c,1,x,a,1,2,10 1,c,1,x,a,1,2,12 0,c,1,x,b,2,1,10
    try 0 'prof-comm c.csv'
    says_nothing
}

@test "a rank that appears twice is an error that names both captures" {
    put c.csv "$COMM" 0,monday,1,x,a,1,2,10 1,monday,1,x,a,1,2,12 0,tuesday,1,x,a,1,2,3
    try 1 'prof-comm c.csv -r 1 -c rank,wait_us --no-header'
    prints 1,
    says 'rank 0 appears twice' 'monday and tuesday'
    three_ranks c.csv
    try 1 'cat c.csv c.csv | prof-comm'
    says 'both times in the capture c; give its records once'
}

@test "sends and receives are counted, and never matched" {
    put c.csv "$COMM" 0,c,1,send,hcom_send__1_0,1,4,10 1,c,1,send,hcom_send__1_0,1,4,99 \
        2,c,1,receive,hcom_receive__1_0,1,4,5 3,c,1,receive,hcom_receive__1_0,1,4,7
    try 0 'prof-comm c.csv --by op -c op,count,elapsed_us,wait_us --no-header'
    prints send,2,109.000, receive,2,12.000,
    says_nothing
}

@test "operations with no name are counted, left unmatched, and said to be" {
    put c.csv "$COMM" 0,,1,allReduce,,,,10 1,,1,allReduce,,,,99
    try 0 'prof-comm stragglers c.csv -c rank,count,caused_us,wait_us --no-header'
    prints 0,1,, 1,1,,
    says '2 of 2 operations have no name'
    same "$(wc -l <<<"$stderr")" 1
    printf '%s\n' 0,c,1,allGather,a,1,2,5 1,c,1,allGather,a,1,2,8 >>c.csv
    try 0 'prof-comm c.csv --by op -c op,count,matched_count,wait_us --no-header'
    prints allReduce,2,0, allGather,2,2,3.000
    says '2 of 4 operations have no name'
}

@test "a member without a sound elapsed time is named, and sets no floor" {
    put c.csv "$COMM" 0,c,1,x,a,1,2,10 1,c,1,x,a,1,2,12 2,c,1,x,a,1,2, 3,c,1,x,a,1,2,-4
    try 1 'prof-comm c.csv -c rank,wait_us --no-header'
    prints 1,2.000 0,0.000
    says c.csv:4 c.csv:5
}

@test "links are judged against the median of their own transport" {
    put l.csv "$LINKS" 0,1,t,9,0,1,0,1,HCCS,20000000,1000 1,1,t,9,1,0,1,0,HCCS,20000000,1000 \
        2,1,t,9,2,0,2,0,HCCS,20000000,4000 0,1,t,9,0,2,0,2,HCCS,96,2 \
        0,1,t,9,0,3,0,3,RDMA,20000000,4000 0,1,t,9,0,0,0,0,LOCAL,20000000,50
    try 0 'prof-comm links l.csv'
    prints src,dst,transport,bytes,transit_us,gb_per_s,relative,slow \
        2,0,HCCS,20000000,4000.000,5.000,0.250,yes 0,1,HCCS,20000000,1000.000,20.000,1.000,no \
        0,3,RDMA,20000000,4000.000,5.000,1.000,no 1,0,HCCS,20000000,1000.000,20.000,1.000,no \
        0,2,HCCS,96,2.000,0.048,0.002,
    try 0 'prof-comm links l.csv -r 2 -c relative,slow --no-header'
    prints 0.250,yes
    try 0 'prof-comm links l.csv -r 2 --slow-below 20 -c slow --no-header'
    prints no
    try 0 'prof-comm links l.csv -r 2 --min-bytes 1GiB -c src,slow --no-header'
    prints 2,
    try 0 'prof-comm links l.csv --local --by transport -c transport --sort transport --no-header'
    prints HCCS LOCAL RDMA
}

@test "self links finish the mapping, and what is left keeps its own rows" {
    put l.csv "$LINKS" 4,1,t,9,4,,0,1,HCCS,1,1 4,1,t,9,4,,0,2,HCCS,2,1 4,1,t,8,4,,0,2,HCCS,3,1 \
        6,1,t,9,6,6,1,1,LOCAL,4,1
    try 0 'prof-comm links l.csv | cut -d, -f1,2,4,9'
    prints src,dst,bytes,unmapped 4,6,1, 4,,3,8:0-2 4,,2,9:0-2
    says 'unknown rank: 2'
}

@test "a position that two ranks claim maps to neither" {
    put l.csv "$LINKS" 4,1,t,9,4,,0,1,HCCS,1,1 6,1,t,9,6,6,1,1,LOCAL,4,1 7,1,t,9,7,7,1,1,LOCAL,4,1
    try 0 'prof-comm links l.csv -c dst,unmapped --no-header'
    prints ,9:0-1
}

@test "transfer sums each operation's slowest link, without LOCAL" {
    put l.csv "$LINKS" 0,1,a,9,0,1,0,1,HCCS,10,5 0,1,b,9,0,1,0,1,HCCS,10,1 0,1,a,9,0,2,0,2,HCCS,10,7 \
        0,1,a,8,0,1,0,1,RDMA,10,2 0,1,a,9,0,0,0,0,LOCAL,99,99 0,2,a,9,0,0,0,0,LOCAL,99,99 \
        1,1,a,9,1,0,1,0,RDMA,10,
    try 0 'prof-comm transfer l.csv'
    prints rank,step,bytes,transit_us 0,1,40,10.000 0,2,0,0.000 1,1,10,
    try 2 'prof-comm transfer l.csv --by dst'
}

@test "transfer warns when it sums two captures of a step" {
    put l.csv rank,capture,step,name,transit_us 0,a,1,x,5 0,b,1,x,7
    try 0 'prof-comm transfer l.csv -c transit_us --no-header'
    prints 12.000
    says 'several captures'
    try 0 'prof-comm transfer l.csv --by rank,capture,step -c transit_us --no-header'
    prints 5.000 7.000
    says_nothing
}

@test "a link with a negative size or time is named, and not added" {
    put l.csv "$LINKS" 0,1,a,9,0,1,0,1,HCCS,10,5 0,1,b,9,0,1,0,1,HCCS,-1,5 0,1,c,9,0,1,0,1,HCCS,1,-5
    for view in links transfer; do
        try 1 "prof-comm $view l.csv -c bytes,transit_us --no-header"
        prints 10,5.000
        says l.csv:3:\ bytes l.csv:4:\ transit_us
    done
}

@test "among 64 ranks, a planted slow rank and slow link come first" {
    generate run ranks=64 steps=3 slow-rank=37 slow-link=10-13 files=communication,communication_matrix
    try 0 'prof-comm stragglers run -n 1 -c rank --no-header'
    prints 37
    says_nothing
    try 0 'prof-comm links run -n 2 -c src,dst,slow --no-header'
    same "${lines[0]}" 10,13,yes
    same "${lines[1]##*,}" no
}

@test "in the same run without them, no link is slow" {
    generate run ranks=64 steps=3 files=communication_matrix
    try 0 'prof-comm links run -c slow --no-header | sort -u'
    prints no
}

@test "exports that are mixed line by line give the directory's result" {
    generate run ranks=4 steps=3 slow-rank=1 files=communication,communication_matrix
    agree 'prof-comm stragglers run' \
        'parallel --will-cite prof-export comm ::: run/*_ascend_pt | prof-comm stragglers'
    agree 'prof-comm run' 'prof-export comm run --ndjson | sort -t, -k7 | prof-comm'
    agree 'prof-comm links run' 'prof-export links run --ndjson | tac | prof-comm links'
}

@test "without metadata, a profile's links show that ranks are missing" {
    generate run ranks=3 files=communication,communication_matrix
    rm -rf run/*/profiler_metadata.json run/rank2_*
    try 0 'prof-comm stragglers run'
    says 'has 2 of probably at least 3'
}

BLAME='-c rank,caused_us,between_stages_us,blame --no-header'

@test "blame: a rank itself, the others that it waits for, or nobody" {
    three_ranks c.csv
    put sent.csv "$COMM" 3,c,1,send,hcom_send_1,9,3,5
    try 0 "prof-comm stragglers c.csv sent.csv $BLAME"
    prints 2,170.000,0.000,self 0,6.000,0.000,others 1,0.000,0.000,none 3,,,
    put c.csv "$COMM" 0,c,1,sum,a,9,,100 1,c,1,sum,a,9,,90
    try 0 "prof-comm stragglers c.csv $BLAME -n 1"
    prints 1,10.000,0.000,maybe
}

@test "blame: stages are told by the pipeline's group, whatever group the waiting is in" {
    local header=rank,kind,name,group,group_id,group_size,group_rank,elapsed_us group
    for group in pp mesh_pp PIPELINE_MODEL_PARALLEL_GROUP; do
        put c.csv $header {0,1}",p2p,hcom_send_1,$group,1,2,,1" {2,3}",p2p,hcom_send_1,$group,2,2,,1" \
            0,collective,a,all,3,4,,50 1,collective,a,all,3,4,,10 2,collective,a,all,3,4,,40 \
            3,collective,a,all,3,4,,15
        try 0 "prof-comm stragglers c.csv $BLAME -r 1"
        prints 1,75.000,70.000,stage
    done
    sed -i '/^0,p2p/s/,,1$/,1,1/; /^1,p2p/s/,,1$/,0,1/' c.csv
    try 0 "prof-comm stragglers c.csv -c between_stages_us --no-header -r 1"
    prints 45.000
}

@test "blame: sends and receives are a pipeline's, unless their group has another name" {
    for case in :40.000,stage pp:40.000,stage cp:0.000,self; do
        put c.csv rank,kind,name,group,elapsed_us,group_size "0,p2p,a,${case%:*},50,2" "1,p2p,a,${case%:*},10,2"
        try 0 "prof-comm stragglers c.csv $BLAME -n 1"
        prints "1,40.000,${case#*:}"
    done
}

@test "blame: none is given if a member is missing, or a rank of the job though its groups are whole" {
    three_ranks c.csv
    try 0 "prof-comm stragglers c.csv -w '.rank != 1' -c blame --no-header"
    prints missing missing
    generate run ranks=2 slow-rank=1 files=communication
    try 0 'prof-comm stragglers run -c blame --no-header -n 1'
    prints self
    cp -R run larger
    sed -i 's/"world_size": *2/"world_size": 4/' larger/*/profiler_metadata.json
    put run/rank2_ascend_pt/profiler_info_2.json '{"rank_id": 2}'
    put run/rank2_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv 'Name,Start Time(us),Duration(us)' a,1,1
    for job in larger run; do
        try 0 "prof-comm stragglers $job -c blame --no-header"
        prints missing missing
    done
}

@test "where no rank is recorded, devices tell the members apart" {
    put c.csv rank,capture,device,step,op,name,elapsed_us ,a,0,1,x,n,10 ,b,1,1,x,n,14
    try 0 'prof-comm stragglers c.csv --by device -c device,caused_us,wait_us --no-header'
    prints 0,4.000,0.000 1,0.000,4.000
    says_nothing
    try 0 'prof-comm stragglers c.csv'
    says '--by device'
    echo ,c,1,1,x,n,12 >>c.csv
    try 1 'prof-comm c.csv'
    says 'appears twice without a rank'
}

@test "--each: a member's floor, wait and latecomer, and its operation's size and rate" {
    put c.csv rank,op,name,group_id,group_size,elapsed_us,bytes 0,sum,hcom_a,9,3,40,0 1,sum,hcom_a,9,3,10,1000 \
        0,all,hcom_b,9,3,30,1000 1,all,hcom_b,9,3,30,1000 0,sum,hcom_c,9,3,7,5 0,send,hcom_send_1,9,3,7,5 \
        0,sum,sum_0,8,2,30,1000 1,sum,sum_0,8,2,30,1000 0,all,all_1,8,2,10,1000 1,all,all_1,8,2,10,1000
    try 0 'prof-comm --each c.csv -r 0 -c name,floor_us,wait_us,last_rank,missing_count,max_bytes,best_us,relative --no-header'
    prints hcom_a,10.000,30.000,1,1,1000,10.000,1.000 hcom_b,30.000,0.000,,1,1000,10.000,0.333 hcom_c,,,,2,,, \
        hcom_send_1,,,,,,, sum_0,30.000,0.000,,0,1000,30.000,1.000 all_1,10.000,0.000,,0,1000,10.000,1.000
    try 2 'prof-comm --each c.csv --by rank'
    try 2 'prof-comm links --each c.csv'
}

@test "--each: exposed_us is the part of the floor that no kernel covers, by the kernels' clock" {
    put run.csv '#comm' rank,name,group_id,start_us,elapsed_us 0,hcom_a,9,0.25,100 1,hcom_a,9,60,40 0,hcom_b,9,200,10 \
        '#kernels' rank,name,core,start_us,duration_us 0,hcom_a,COMMUNICATION,0,100 0,x,AI_CORE,50,20 \
        0,y,AI_CORE,65,10 0,z,AI_CORE,95,108
    try 0 'prof-comm --each run.csv -c rank,name,exposed_us --no-header'
    prints 0,hcom_a,20.000 1,hcom_a, 0,hcom_b,7.000
    try 0 'prof-export comm run.csv | prof-comm --each -c exposed_us'
    says 'exposed_us needs kernels'
}
