#!/usr/bin/env bats
# What prof-report's page says: its opening, its caveats, and the changes since a baseline.
# shellcheck disable=SC2016,SC2154

load helper
load report

KERNELS=rank,step,name,type,core,start_us,duration_us
COMM=rank,step,kind,op,name,group,group_id,group_size,elapsed_us
CALLS=rank,step,level,name,start_us,duration_us

SECTIONS=(changes findings path timeline steps idle stragglers links kernels operators calls
    prediction memory)

# only SECTIONS ARGUMENT...: a quick page.html with just these sections.
only() {
    local others
    others=$(printf '%s\n' "${SECTIONS[@]}" | grep -vxE "${1//,/|}" | paste -sd,)
    try 0 "prof-report ${*:2} --without $others -o page.html"
}

said() {
    section page.html "$1" | words
}

# Ranks 0 and 1 are the first stage, which waits for the second. Then rank 1 waits for rank 0.
stages() {
    put comm.csv "$COMM" 0,1,p2p,batchSendRecv,a,pp,1,2,500 \
        2,1,p2p,batchSendRecv,a,pp,1,2,100 1,1,p2p,batchSendRecv,b,pp,2,2,400 \
        3,1,p2p,batchSendRecv,b,pp,2,2,100 0,1,collective,allReduce,c,dp,3,2,10 \
        "1,1,collective,allReduce,c,dp,3,2,$1"
}

@test "the page opens with the step, the findings and the critical path" {
    try 0 'prof-report "$DEMO" --without memory,timeline | grep -oE "id=\"(step-tile|findings|path|headlines|steps)\""'
    prints 'id="'{step-tile,findings,path,headlines,steps}'"'
}

@test "a profile is called healthy only if the rules on kernels could run" {
    put k.csv "$KERNELS" 0,1,a,Conv,AI_CORE,0,100 0,1,a,Conv,AI_CORE,100,100
    only findings k.csv --strict
    says_nothing
    holds "$(said findings)" 'is healthy' 'could not run'
    put calls.csv "$CALLS" 0,1,acl,f,0,7
    put steps.csv rank,step,computing_us,comm_exposed_us,free_us {0,1},1,90,0,10
    for input in calls.csv steps.csv 'k.csv --step 9'; do
        only findings "$input"
        holds "$(said findings)" 'Too few rules'
        omits "$(said findings)" 'is healthy'
    done
}

@test "the step is the mean of whole steps, unless only a partial one is chosen" {
    put k.csv "$KERNELS" 0,1,a,Add,AI_CORE,0,30 0,2,a,Add,AI_CORE,100,30 0,3,a,Add,AI_CORE,300,30
    only steps k.csv
    holds "$(tile page.html step)" 'A step takes 150.00 us' 'Idle 80.00%' \
        'The mean over ranks and steps, from 100.00 us to 200.00 us' 'is left out'
    omits "$(tile page.html step)" short
    only steps k.csv --step 3
    holds "$(tile page.html step)" 'A step takes 30.00 us' 'a little short'
}

@test "a capture with no marked steps is not called a step" {
    prof-export kernels "$DEMO" -c all -w '.core != "COMMUNICATION"' |
        prof-table --csv --jq 'del(.step, .source)' >k.csv
    try 0 'prof-report k.csv -b k.csv -s 910B -o page.html'
    holds "$(tile page.html step)" 'The capture lasts'
    holds "$(tile page.html change)" 'The duration went from'
    holds "$(said prediction)" 'The whole capture'
    same "$(calls_a_step page.html)" ''
    pipelines_agree page.html
}

@test "the rank that is waited for is named, even if -r leaves it out" {
    only stragglers '"$DEMO"' -r 0,1
    same "$(headline page.html straggler)" 'Rank 2'
    holds "$(tile page.html straggler)" 'Among all ranks'
    holds "$(said stragglers)" 'need not be to blame'
}

@test "no rank is blamed when some are missing" {
    mkdir part
    cp -R "$DEMO"/rank[013]* part
    prof-export comm "$DEMO" -r 0,1,3 >part.csv
    for input in part part.csv; do
        only stragglers $input
        same "$(headline page.html straggler)" 'Not known'
        holds "$(tile page.html straggler)" 'ranks are missing'
    done
    only path part
    holds "$(said path)" 'ranks are missing'
    only path '"$DEMO"'
    omits "$(said path)" 'ranks are missing'
}

@test "blame is in doubt where the size of the groups is unknown" {
    put comm.csv "$COMM" 0,1,collective,allReduce,a,,1,,50 1,1,collective,allReduce,a,,1,,10
    only stragglers comm.csv
    same "$(headline page.html straggler)" 'Rank 1?'
    holds "$(tile page.html straggler)" 'may only have waited'
}

@test "waiting between pipeline stages blames no card, and waiting within one does" {
    stages 20
    for options in '' '-r 0,1'; do
        only stragglers comm.csv "$options"
        same "$(headline page.html straggler)" 'Pipeline stages'
        holds "$(tile page.html straggler)" 'stage of rank 2' '400.00 us by other stages'
        holds "$(said stragglers)" 'between pipeline stages'
    done
    stages 2010
    only stragglers comm.csv
    same "$(headline page.html straggler)" 'Rank 0'
    omits "$(said stragglers)" 'between pipeline stages'
}

@test "a rank that waits longer than it is waited for is not blamed, nor is any if none waits" {
    put comm.csv "$COMM" {0,1}',1,collective,allReduce,a,dp,1,2,10'
    only stragglers comm.csv
    same "$(headline page.html straggler)" Nobody
    put comm.csv "$COMM" 0,1,collective,allReduce,a,dp,1,2,10 1,1,collective,allReduce,a,dp,1,2,110 \
        0,1,collective,allReduce,b,tp,2,2,80 2,1,collective,allReduce,b,tp,2,2,10 \
        0,1,collective,allReduce,c,cp,3,2,80 3,1,collective,allReduce,c,cp,3,2,10
    only stragglers comm.csv
    same "$(headline page.html straggler)" 'No single rank'
}

@test "the top kernel is by type, whatever core ran it" {
    put k.csv "$KERNELS" 0,1,a,MatMul,AI_CORE,0,30 0,1,b,MatMul,MIX_AIC,30,30 0,1,c,Add,AI_CORE,60,40
    only kernels k.csv
    holds "$(tile page.html kernel)" 'MatMul 60.00% Add 40.00%'
}

@test "a headline has the warnings of the tool behind it" {
    mkdir run
    cp -R "$DEMO"/rank* run
    rm run/rank1*/*/{kernel_details.csv,op_statistic.csv,trace_view.json*}
    only kernels run
    holds "$(tile page.html kernel)" 'no kernels in rank 1'
}

@test "a warning is not both in the step's tile and right under it" {
    mkdir part
    cp -R "$DEMO"/rank[01]* part
    only steps part
    holds "$(tile page.html step)" 'missing from this job'
    same "$(section page.html overview | grep -c 'missing from this job')" 1
}

@test "the links to the sections are in the HTML, and are their headings" {
    put k.csv "$KERNELS" 0,,a,Add,AI_CORE,0,30
    for options in '"$DEMO" -b "$DEMO" --without memory' 'k.csv --without links'; do
        try 0 "prof-report $options -o page.html"
        same "$(sed -n '/^<nav/,/^<\/nav/s/.*"#\(.*\)">\(.*\)<.*/\1 \2/p' page.html)" \
            "$(awk -F'["<>]' '/^<section/ { id = $3 } /^ *<h2>/ { print id, $3 }' page.html)"
    done
}

@test "the prediction says of which step it is, and what it takes for granted" {
    only prediction '"$DEMO"' -s 910B --target H200
    holds "$(said prediction)" 'Step 3 took 11.67 ms on Huawei Ascend 910B' estimates \
        '1.09 ms of waiting for other ranks is taken to be the same'
    only prediction '"$DEMO"' -s 910B --target H200 --step 1 --model replay
    holds "$(said prediction)" 'Step 1 took' 'worked out anew'
}

@test "the critical path runs through ranks that -r leaves out" {
    only path '"$DEMO"' -r 0
    holds "$(said path)" 'through all ranks'
    same "$(pipeline page.html path-table | sed 's/ |.*//')" "prof-replay path $DEMO --by rank,kind,type"
}

@test "operators, lines and causes are shown where launches are recorded" {
    only operators,idle '"$DEMO"'
    for key in op:operators source:sources; do
        agree "$(pipeline page.html "${key#*:}-table" | sed 's/ | prof-table.*//')" \
            "prof-kernels \"\$DEMO\" --by ${key%:*} -c ${key%:*},count,total_us,mean_us,max_us,share_pct"
    done
    holds "$(figure page.html causes-table)" framework
    prof-export kernels "$DEMO" >k.csv
    only operators,idle k.csv --strict
    says_nothing
    same "$(figures page.html)" run-ranks-table
    holds "$(said operators)" "needs the kernels' launches"
    holds "$(said idle)" "needs the kernels' launches"
    omits "$(said idle)$(said operators)" 'is recorded'
}

@test "a section whose tool cannot work on the input says why, and the page is written" {
    put k.csv name,type,duration_us a,Add,30
    only findings,path,idle,kernels k.csv --strict
    says 'prof-replay: '
    holds "$(said findings)" 'an error kept prof-advise' 'expected a start time'
    holds "$(said path)" 'No critical path' prof-replay: 'start time'
    holds "$(said idle)" prof-steps: 'start times'
    holds "$(figure page.html kernels-table)" '>Add<'
}

@test "a cut trace keeps the findings, and its error is given once on stderr and once on the page" {
    generate run ranks=2 steps=3 slow-rank=1
    truncate -s 20000 run/rank0*/*/trace_view.json
    try 1 'prof-advise run -q -c finding --ndjson | wc -l'
    local count=$output error=$stderr
    [ "$count" -gt 0 ]
    only findings,path,timeline,idle,operators run --strict
    same "$stderr" "$error"
    same "$(grep -c 'class="note[^>]*>.*trace_view.json:' page.html)" 1
    same "$(grep -c 'class="finding"' page.html)" "$count"
    for name in findings path timeline; do
        holds "$(said $name)" 'lacks what could not be read'
    done
    only findings run -q
    says_nothing
}

@test "a baseline puts the change of the step first" {
    generate old ranks=2 steps=3
    generate new ranks=2 steps=3 slow-rank=1
    only changes,steps new -b old
    same "$(headline page.html change)" \
        "+$(prof-diff --overall old new -n 1 -c delta_pct --no-header)%"
    same "$(grep -oE 'id="[a-z]*-(tile|table)"' page.html | head -3 | xargs)" \
        'id=change-tile id=step-tile id=overall-table'
}

@test "--per-step compares runs of different lengths" {
    put old.csv '#kernels' "$KERNELS" 0,1,a,Add,AI_CORE,0,30 '#calls' "$CALLS" 0,1,acl,f,0,7
    put new.csv '#kernels' "$KERNELS" 0,1,a,Add,AI_CORE,0,30 0,2,a,Add,AI_CORE,50,30 \
        '#calls' "$CALLS" 0,1,acl,f,0,7 0,2,acl,f,50,7
    only changes new.csv -b old.csv
    holds "$(figure page.html changed-kernels-table | words)" '100.00%'
    only changes new.csv -b old.csv --per-step
    holds "$(figure page.html changed-kernels-table | words)" '30.00 us 30.00 us 0.00 us'
    holds "$(figure page.html changed-calls-table | words)" '7.00 us 7.00 us 0.00 us'
    pipelines_agree page.html
    try 2 'prof-report new.csv --per-step -o page.html'
    says --baseline
}

@test "--per-step divides the statistics of calls, which have no steps" {
    generate old ranks=2 steps=2
    generate new ranks=2 steps=4
    rm {old,new}/*/*/trace_view.json
    only changes new -b old --per-step
    local total
    total=$(prof-api new --name HcclAllReduce -c total_us --no-header)
    try 0 "$(pipeline page.html changed-calls-table | sed 's/--html.*/--csv/') |
        prof-table --csv --no-header -w '.name == \"HcclAllReduce\"' -c other_total_us"
    near "$output" "$(awk "BEGIN { print $total / 8 }")" 0.01
}

@test "no temporary path is on the page, in a warning or a pipeline" {
    mkdir scratch-dir
    put old.csv '#calls' "$CALLS" 0,1,acl,f,0,7
    put new.csv '#calls' "$CALLS"
    TMPDIR=scratch-dir only changes new.csv -b old.csv
    holds "$(said changes)" 'this run'
    omits "$(<page.html)$stderr" scratch-dir
}

@test "calls of a level that one run lacks are no change, and a new call of a shared level is" {
    put old.csv "$CALLS" 0,1,acl,aclrtSynchronizeStream,0,180
    put new.csv "$CALLS" 0,1,acl,aclrtSynchronizeStream,0,180 0,1,runtime,StreamSynchronize,0,179 \
        0,1,acl,aclopCompile,200,9
    only changes new.csv -b old.csv
    holds "$(said changes)" aclopCompile 'are left out'
    omits "$(said changes)" StreamSynchronize
    pipelines_agree page.html
}

@test "runs of different profiler levels compare only the calls that both have" {
    generate old ranks=1 steps=2
    cp -R old new
    sed -i '$a host,acl,aclOnlyHere,900000,1,900000,900000,900000,0' new/*/*/api_statistic.csv
    only changes new -b old
    holds "$(said changes)" aclOnlyHere
    sed -i s/Level2/Level1/ old/*/profiler_info*.json
    only changes new -b old
    omits "$(said changes)" aclOnlyHere
    holds "$(tile page.html change)" 'old was profiled at level 1 and new at level 2'
}

@test "two tables of kernels compare as profiles do" {
    put old.csv "$KERNELS" 0,1,a,Add,AI_CORE,0,30
    put new.csv "$KERNELS" 0,1,a,Add,AI_CORE,0,45
    only changes new.csv -b old.csv
    holds "$(figure page.html changed-kernels-table | words)" '15.00 us'
}
