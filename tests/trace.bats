#!/usr/bin/env bats
# shellcheck disable=SC2016

load helper
load pictures

KERNELS=rank,stream,name,type,core,start_us,duration_us
CALLS=rank,thread,level,mode,name,start_us,duration_us,self_us
TENSORS=rank,name,bytes,alloc_us,release_us,origin_us

# events PHASES FIELDS: a line for each event of t.json.
events() {
    try 0 "jq -r '.traceEvents[] | select(.ph | inside(\"$1\")) | [$2] | map(tostring) | join(\" \")' t.json"
}

@test "kernels, calls and tensors share one clock, to the nanosecond" {
    put k.csv $KERNELS 0,2,Add,Add,AI_CORE,1764246877073569.640,2.001
    put c.csv $CALLS 0,9,framework,,aten::add,1764246877073560.001,5,5
    put m.csv $TENSORS 0,aten::add,512,1764246877073561.002,1764246877073580,1764246877000000
    try 0 'prof-plot trace k.csv c.csv m.csv -o t.json'
    says_nothing
    trace_is_sound t.json
    events Xbe '.ph, .pid, .name, (.ts * 1000 | round)'
    prints 'X 1 Add 9639' 'X 1 aten::add 0' 'b 1 aten::add 1001' 'e 1 aten::add 19999'
    same "$(jq -r .otherData.origin_us t.json)" 1764246877073560.001
}

@test "calls nest, and one that straddles another moves to a track of its own" {
    put c.csv $CALLS 0,9,acl,,inner,10,5,5 0,9,acl,,outer,10,20,15 0,9,acl,,astride,25,10,10 \
        0,9,acl,,next,30,1,1
    try 0 'prof-plot trace c.csv >t.json'
    trace_is_sound t.json
    events X '.name, .tid'
    prints 'outer 1' 'inner 1' 'astride 2' 'next 1'
}

@test "each of thousands of overlapping events takes the first track with room" {
    awk 'BEGIN { for (i = 0; i < 3000; i++) print i "," int(rand() ^ 2 * 1500) + 1 }' >spans
    first_fit='{
        for (lane = 1; ; lane++) {
            while (depth[lane] && open[lane, depth[lane]] <= $1) depth[lane]--
            if (!depth[lane] || (nests && $1 + $2 <= open[lane, depth[lane]])) break
        }
        open[lane, ++depth[lane]] = $1 + $2
        print lane
    }'
    { echo $KERNELS && sed 's/^/0,2,k,K,AI_CORE,/' spans; } >0.csv
    { echo $CALLS && sed 's/.*/0,9,acl,,c,&,0/' spans; } >1.csv
    for nests in 0 1; do
        agree "prof-plot trace $nests.csv | jq '.traceEvents[] | select(.ph == \"X\") | .tid'" \
            "awk -F, -v nests=$nests '$first_fit' spans"
    done
}

@test "memory does not grow with the names, and little with the tracks that overlaps need" {
    need_plain_build
    { echo $KERNELS && seq 200000 | sed 's/.*/0,2,a_name_of_its_own_&,K,AI_CORE,&,200000/'; } >k.csv
    peak_under 32000 prof-plot trace -j 1 k.csv
    agree "sed -n 's/.*\"X\",\"pid\":1,\"tid\":\([0-9]*\),.*_own_\1\".*/\1/p' peak.out" 'seq 200000'
}

@test "one launch is one slice, however many names come between its kernels" {
    {
        echo $KERNELS,op,thread,launch_us
        echo 0,2,first,K,AI_CORE,5,1,replay,9,1
        seq 10 50000 | sed 's/.*/0,2,a_name_of_its_own_&,K,AI_CORE,&,1,,,/'
        echo 0,2,last,K,AI_CORE,60000,1,replay,9,1
    } >k.csv
    try 0 'prof-plot trace k.csv | grep -c replay'
    prints 1
}

@test "ranks are processes, streams are tracks, and no kernel lies inside another" {
    put k.csv $KERNELS 1,2,a,A,AI_CORE,0,10 1,2,b,A,AI_CORE,2,1 0,3,c,A,AI_CORE,0,1
    try 0 'prof-plot trace <k.csv >t.json'
    events M '.args.name // empty'
    shows 'rank 0' 'rank 1' 'NPU stream 2 (2)' 'NPU stream 3'
}

@test "thousands of spans that overlap at random all nest, and none is lost" {
    awk -v header=$CALLS 'BEGIN {
        print header
        for (i = 0; i < 2000; i++) {
            seed = (seed * 75 + 74) % 65537
            print "0," i % 3 ",acl,,f," seed "." i % 1000 "," seed % 401 ",0"
        }
    }' >c.csv
    try 0 'prof-plot trace c.csv >t.json'
    trace_is_sound t.json
    events X .name
    same "${#lines[@]}" 2000
}

@test "a tensor with one end lives to the end of the trace, or from its start" {
    put m.csv $TENSORS 0,kept,8,12,,0 0,old,8,,15,0 0,brief,8,10,20,0
    try 0 'prof-plot trace m.csv >t.json'
    trace_is_sound t.json
    events be '.name, (.ts | round), .args'
    prints 'old 0 {"bytes":8,"allocated_before":true}' 'old 5 null' 'brief 0 {"bytes":8}' \
        'brief 10 null' 'kept 2 {"bytes":8,"never_released":true}' 'kept 10 null'
}

@test "relative times join the clock by their origin, and draw a warning without one" {
    put k.csv $KERNELS 0,2,Add,Add,AI_CORE,1764246877000000,2
    put m.csv $TENSORS 0,t,8,5,6,1764246877000000
    try 0 'prof-plot trace k.csv m.csv >t.json'
    events b '.ts | round'
    prints 5
    put m.csv $TENSORS 0,t,8,5,6,0
    try 0 'prof-plot trace k.csv m.csv >t.json'
    says 'do not line up' --absolute
}

@test "a name is carried exactly" {
    put k.csv $KERNELS "0,2,$ODD_CELL,A,AI_CORE,0,1"
    try 0 'prof-plot trace k.csv >t.json'
    events X .name
    prints $'</script><b>&"\'\e[31m'
}

@test "records with no time are counted, and other kinds are refused" {
    put k.csv $KERNELS 0,2,a,A,AI_CORE,,1 0,2,b,A,AI_CORE,5,1
    try 0 'prof-plot trace k.csv >t.json'
    says '1 of the records have no start'
    try 1 'prof-plot trace k.csv --name a -o none.json'
    [ ! -e none.json ]
    try 1 'printf "a,b\n1,2\n" | prof-plot trace'
    says kernels
    try 0 "echo $KERNELS | prof-plot trace | jq -c .traceEvents"
    prints '[]'
}

@test "a profile gives the trace of its three kinds" {
    for kind in calls tensors; do
        try 0 "prof-export $kind \"\$DEMO\" -r 0 -o $kind.csv"
    done
    try 0 'prof-export kernels "$DEMO" -r 0 -c all -o kernels.csv'
    agree 'prof-plot trace calls.csv kernels.csv tensors.csv' 'prof-plot trace "$DEMO" -r 0'
    shows '"cat":"kernels"' '"cat":"launches"' '"cat":"tensors"'
    mkdir empty
    try 1 'prof-plot trace empty'
}

@test "a database gives the same trace on standard input as by name" {
    generate run ranks=1 steps=1 kernels=10 form=db
    cp run/*/ASCEND_PROFILER_OUTPUT/ascend_*.db lone.db
    agree 'prof-plot trace lone.db' 'prof-plot trace <lone.db'
}

@test "an arrow leads from each launch to its kernel" {
    put k.csv $KERNELS,op,thread,launch_us,source '0,2,a,A,AI_CORE,10,5,aten::mm,7,4,net.py(3): f' \
        0,2,b,A,AI_CORE,20,5,,8,22.5, 0,2,unlaunched,A,AI_CORE,0,1,,,,
    try 0 'prof-plot trace k.csv >t.json'
    says_nothing
    trace_is_sound t.json
    events Xsf '.ph, .tid, .name, .ts + 0, .id // .args.source // .args.delay_us'
    prints 'X 1 aten::mm 4 net.py(3): f' 's 1 launch 4 1' 'X 2 launch 20 null' 's 2 launch 20 2' \
        'X 3 unlaunched 0 null' 'X 3 a 10 6' 'f 3 launch 10 1' 'X 3 b 20 -2.5' 'f 3 launch 20 2'
    try 0 'jq -r ".traceEvents[].args.name // empty" t.json'
    prints 'rank 0' 'launches thread 7' 'launches thread 8' 'NPU stream 2'
}

@test "the streams of a chip with other cores are not called an NPU's" {
    put k.csv $KERNELS 0,7,a,A,GPU,0,1 0,9,b,B,COMMUNICATION,0,1
    try 0 'prof-plot trace k.csv >t.json'
    try 0 'jq -r ".traceEvents[].args.name // empty" t.json'
    prints 'rank 0' 'stream 7' 'stream 9'
}
