#!/usr/bin/env bats
# prof-memory on records and on the vendor's files.
# shellcheck disable=SC2016
load helper

RECORD=component,stream,time_us,allocated_bytes,reserved_bytes,active_bytes
TENSOR=name,bytes,stream,alloc_us,release_us

# Zero is at 1000 us, and the rows are out of order, as in real files.
records() {
    put memory.csv $RECORD \
        PTA,7,1020,500,800,500 PTA+GE,7,1020,500,800,500 \
        GE,,1030,100,200, PTA+GE,7,1030,600,1000,500 \
        PTA,7,1010,300,800,300 PTA+GE,7,1010,300,800,300 \
        PTA,9,1040,200,800,200 PTA+GE,9,1040,300,1000,200 \
        APP,,1000,,2000,
}

tensors() {
    put tensors.csv $TENSOR \
        weight,40,7,,1035 aten::mul,60,7,1010,1040 aten::add_,200,7,1020,1040 \
        cann::Conv,100,,1030, aten::mul,5,9,1021,1030 cache,7,7,,
}

graphs() {
    put static.csv 'Device_id,Op Name,Model Name,Graph ID,Node Index Start,Node Index End,Size(KB)' \
        host,conv,0,0,1,9,2 host,data,0,0,0,4294967295,1 host,relu,0,0,4,5,4 host,empty,0,0,2,30,0 \
        host,TOTAL,0,0,1,4294967295,10 host,conv,0,1,0,1,8
}

@test "peak gives each figure's own maximum and its first time, largest first" {
    records
    try 0 'prof-memory memory.csv | cut -d, -f4-'
    prints component,allocated_bytes,allocated_at_us,reserved_bytes,reserved_at_us,active_bytes,active_at_us \
        PTA+GE,600,30.000,1000,30.000,500,20.000 PTA,500,20.000,800,10.000,500,20.000 \
        GE,100,30.000,200,30.000,, APP,,,2000,0.000,,
    says_nothing
}

@test "a search does not move the zero, and --absolute drops it" {
    records
    try 0 'prof-memory memory.csv --name pta+ --time 35us.. -c allocated_bytes,allocated_at_us --no-header'
    prints 300,40.000
    try 0 'prof-memory memory.csv --name pta+ --time 1035.. --absolute -c allocated_at_us --no-header'
    prints 1040.000
}

@test "each card has its own zero, which origin_us overrides" {
    put in.csv device,component,time_us,allocated_bytes,origin_us \
        0,PTA,100,1, 0,PTA,105,2, 1,PTA,300,1, 1,PTA,307,3, 2,PTA,500,4,490
    try 0 'prof-memory in.csv -c device,allocated_at_us --no-header'
    prints 2,10.000 1,7.000 0,5.000
    try 0 'prof-memory in.csv --by component -c component,allocated_bytes,allocated_at_us --no-header'
    prints PTA,4,10.000
}

@test "a time of 0 beside Unix times is a missing time, not the zero" {
    put in.csv $TENSOR a,1,,0,1700000000000009.001 b,1,,1700000000000002,
    try 0 'prof-memory tensors in.csv -c name,alloc_us,release_us --no-header'
    prints a,,7.001 b,0.000,
}

@test "the curve is the sum and the process, in time order" {
    records
    try 0 'prof-memory curve memory.csv --time ..20us -c series,time_us,bytes --no-header'
    prints 'APP reserved,0.000,2000' \
        'PTA+GE allocated,10.000,300' 'PTA+GE reserved,10.000,800' 'PTA+GE active,10.000,300' \
        'PTA+GE allocated,20.000,500' 'PTA+GE reserved,20.000,800' 'PTA+GE active,20.000,500'
}

@test "curves by component and by stream" {
    records
    try 0 'prof-memory curve memory.csv --by component -c series --no-header | LC_ALL=C sort -u'
    prints 'APP reserved' 'GE allocated' 'GE reserved' 'PTA active' 'PTA allocated' 'PTA reserved'
    try 0 'prof-memory curve memory.csv --by stream -c series,bytes | grep allocated'
    prints 'stream 7 allocated,'{300,500,600} 'stream 9 allocated,300'
    try 0 'prof-memory curve memory.csv --by stream --stream 9 -c series,bytes | grep allocated'
    prints 'stream 9 allocated,300'
}

@test "series counts the points of every curve, in each grouping" {
    records
    sed '/PTA+GE/d' memory.csv >parts.csv
    for file in memory.csv parts.csv; do
        for by in none component stream; do
            agree "prof-memory series $file -c by,points,series | sed -n 's/^$by,//p' | sort" \
                "prof-memory curve $file --by $by -c series --no-header | sort | uniq -c |
                    sed 's/^ *//; s/ /,/' | sort"
        done
    done
}

@test "a card without rows of the sum is drawn from its parts" {
    put in.csv $RECORD MindSpore,,1,5,,
    try 0 'prof-memory curve in.csv -c series,bytes --no-header'
    prints 'MindSpore allocated,5'
}

@test "--points keeps the ends and every spike, whatever the order of the rows" {
    awk 'BEGIN { for (i = 0; i < 20000; i++)
        print "PTA," i "," (i % 2000 == 700 ? 5000 + i : i % 2000 == 1700 ? i / 100 : 1000 + i % 7) }' >rows
    echo component,time_us,allocated_bytes >header
    try 0 'cat header rows | prof-memory curve --points 100 -c time_us,bytes --no-header | tee thin'
    [ "${#lines[@]}" -le 100 ]
    same "${lines[0]} ${lines[-1]}" '0.000,1000 19999.000,1000'
    sort -c -t, -k1,1n thin
    same "$(awk -F, '$2 > 2000 || $2 < 1000' thin | wc -l)" 20
    agree 'cat thin' '{ cat header; sort -t, -k3,3n rows; } | prof-memory curve --points 100 -c time_us,bytes --no-header'
}

@test "--points leaves a short series whole" {
    records
    agree 'prof-memory curve memory.csv' 'prof-memory curve memory.csv --points 4'
}

@test "tensors by name, size and stream" {
    tensors
    try 0 'prof-memory tensors tensors.csv --name ATEN --size 5..60 -c bytes --no-header'
    prints 60 5
    try 0 'prof-memory tensors tensors.csv --name _ -c name --no-header'
    prints aten::add_
    try 0 'prof-memory tensors tensors.csv --stream 9 -c name,alloc_us,origin_us --no-header'
    prints aten::mul,11.000,0.000
    try 0 'prof-memory tensors tensors.csv --unreleased -c name --no-header'
    prints cann::Conv cache
}

@test "on request a tensor has the zero that its times count from" {
    tensors
    try 0 'prof-memory tensors tensors.csv --stream 9 -c alloc_us,zero_at_us --no-header'
    prints 11.000,1010.000
    put late.csv name,bytes,alloc_us,release_us a,1,1700000000000002.001, b,1,1700000000000001.001,
    try 0 'prof-memory tensors late.csv -c zero_at_us --no-header'
    prints 1700000000000001.001 1700000000000001.001
    try 0 'prof-memory tensors late.csv --absolute -c alloc_us,zero_at_us --no-header -n 1'
    prints 1700000000000002.001,0.000
}

@test "a window keeps what is alive in it, or what changes in it" {
    tensors
    try 0 'prof-memory tensors tensors.csv --absolute --time 1000..1010 -c bytes --no-header'
    prints 40 60 7
    try 0 'prof-memory tensors tensors.csv --time 30us.. -c bytes --no-header'
    prints 60 200 100 7
    try 0 'prof-memory tensors tensors.csv --time 20us..25us --changed -c bytes --no-header'
    prints 40 100 5
}

@test "the outputs of tensors and static read back unchanged" {
    tensors
    graphs
    for format in csv ndjson; do
        agree 'prof-memory tensors tensors.csv --name mul' \
            "prof-memory tensors tensors.csv --$format | prof-memory tensors --name mul"
        agree 'prof-memory static static.csv' "prof-memory static static.csv --$format | prof-memory static"
    done
}

@test "records that wait on disk for their zero come back whole" {
    awk 'BEGIN { print "name,bytes,alloc_us"; for (i = 30000; i > 0; i--) print "op" i "," i "," 1000 + i }' >in.csv
    agree 'prof-memory tensors -c name,bytes,alloc_us --no-header <in.csv' \
        'awk -F, "NR > 1 { printf \"%s,%d,%d.000\n\", \$1, \$2, \$3 - 1001 }" in.csv'
    try 1 'TMPDIR=missing prof-memory tensors in.csv'
    says missing 'temporary file'
}

@test "holders add up to the peak" {
    records
    tensors
    try 0 'prof-memory holders tensors.csv --memory-file memory.csv -c name,count,bytes,share_pct,at_us'
    prints name,count,bytes,share_pct,at_us aten::add_,1,200,33.33,30.000 '(unlisted),,193,32.17,30.000' \
        cann::Conv,1,100,16.67,30.000 aten::mul,1,60,10.00,30.000 weight,1,40,6.67,30.000 cache,1,7,1.17,30.000
    says_nothing
}

@test "holders at a time, of a search, and of what was never freed" {
    records
    tensors
    try 0 'prof-memory holders tensors.csv --memory-file memory.csv --at 15us -c name,bytes --no-header'
    prints '(unlisted),193' aten::mul,60 weight,40 cache,7
    try 0 'prof-memory holders tensors.csv --memory-file memory.csv --name add -c name,share_pct --no-header'
    prints aten::add_,33.33
    try 0 'prof-memory holders tensors.csv --unreleased -c name,bytes --no-header'
    prints cann::Conv,100 cache,7
    says_nothing
}

@test "a tensor stops holding memory at the earlier of its release times" {
    put in.csv name,bytes,alloc_us,release_us,active_release_us a,1,0,10,5 b,2,0,5,10 c,4,0,10,10
    put memory.csv $RECORD PTA,,0,7,, PTA,,5,4,,
    try 0 'prof-memory holders in.csv --memory-file memory.csv --at 7us -c name,bytes --no-header'
    prints c,4 '(unlisted),0'
}

@test "holders warns when it has only tensors, or records of another run" {
    tensors
    try 0 'prof-memory holders tensors.csv --by none -c count,bytes,at_us --no-header'
    prints 5,407,20.000
    says 'may be too low'
    put in.csv name,bytes,alloc_us,release_us,alloc_allocated_bytes a,10,1,2,110 b,50,3,4,90
    try 0 'prof-memory holders in.csv -c name,bytes --no-header'
    prints '(unlisted),100' a,10
    put memory.csv $RECORD PTA,,3,20,,
    try 1 'prof-memory holders in.csv --memory-file memory.csv --strict'
    says 'same run'
}

@test "components keeps each card's own peak, from 100 MiB up" {
    put in.csv 'Component,Timestamp(us),Total Reserved(MB),Device' \
        HCCL,30,100,NPU:0 HCCL,20,100,NPU:0 SLOG,10,99.5,NPU:0 HCCL,50,200,NPU:1
    try 0 'prof-memory components in.csv'
    prints rank,capture,device,component,reserved_bytes,time_us ,,1,HCCL,209715200,0.000 ,,0,HCCL,104857600,10.000
    try 0 'prof-memory components in.csv --min-size 0 -c component --no-header'
    prints HCCL HCCL SLOG
}

@test "static finds the tensors that span a window, and hides the end marker" {
    graphs
    try 0 'prof-memory static static.csv --graph 0 --nodes 5..6 --size 1.. -c name,node_end --no-header'
    prints conv,9 data, relu,5
    try 0 'prof-memory static static.csv --nodes 5..6 --changed -c name --no-header'
    prints relu
    try 0 'prof-memory static static.csv --name CONV --size 8KiB -c graph --no-header'
    prints 1
}

@test "static-curve ends one node after the last" {
    graphs
    try 0 'prof-memory static-curve static.csv'
    prints graph,node,bytes,total_bytes 0,0,1024,10240 0,1,3072,10240 0,4,7168,10240 0,5,3072,10240 \
        0,9,1024,10240 0,10,0,10240 1,0,8192, 1,1,0,
    says_nothing
}

@test "subgraphs that share an id are not merged" {
    put in.csv graph,model,name,node_start,node_end,bytes 0,a,x,0,1,5 0,a,TOTAL,0,,50 0,b,x,0,1,7 0,b,TOTAL,0,,70
    try 0 'prof-memory static-curve in.csv --nodes 0 -c model,bytes,total_bytes --no-header'
    prints a,5,50 b,7,70
    says_nothing
    try 0 'prof-memory static-curve in.csv'
    says 'same graph id'
}

@test "rows that cannot be placed are named, and the rest is still processed" {
    put in.csv graph,name,node_start,node_end,bytes 0,a,5,2,1 0,b,1,2, 0,c,1,2,9
    try 1 'prof-memory static-curve in.csv --no-header'
    prints 0,1,9, 0,2,0,
    says 'in.csv:2: node_end' 'in.csv:3: bytes'
    put in.csv $RECORD PTA,,,1,, PTA,,4,2,,
    try 1 'prof-memory curve in.csv -c bytes --no-header'
    prints 2
    says 'in.csv:2: time_us'
}

@test "times that a spreadsheet rounded give sizes, but no lives" {
    put in.csv 'Name,Size(KB),Allocation Time(us),Release Time(us),Duration(us)' a,1,1.69512E+15,1.69512E+15,5
    try 0 'prof-memory tensors in.csv -c name,bytes --no-header'
    prints a,1024
    for question in holders 'tensors --unreleased' 'tensors --time 1ms..'; do
        try 1 "prof-memory $question in.csv"
        says 'rounded by a spreadsheet' 'in.csv:2: release_us'
    done
}

@test "tensors without a column of releases do not pass for never freed" {
    put in.csv name,bytes,alloc_us a,1,5
    try 1 'prof-memory holders in.csv --unreleased'
    says 'no column release_us'
}

@test "sums that overflow are an error" {
    put in.csv $TENSOR a,9000000000000000000,,1, a,9000000000000000000,,2,
    try 1 'prof-memory holders in.csv --unreleased'
    says '64 bits'
}

@test "misuse" {
    tensors
    try 2 'prof-memory tensors tensors.csv --changed'
    says --time
    try 2 'prof-memory curve tensors.csv --points 3'
    says '4 or more'
    try 2 'prof-memory curve tensors.csv --by name'
    says 'stream or component'
    try 2 'prof-memory holders tensors.csv --unreleased --at 1ms'
    says --at
    try 2 'prof-memory holders --memory-file - <tensors.csv'
    says stdin
    try 2 'prof-memory peak tensors.csv --points 10'
    says --points
}

@test "records of another kind are refused, and a bare header gives a bare header" {
    tensors
    try 1 'prof-memory peak tensors.csv'
    says tensors
    try 0 "echo $TENSOR | prof-memory holders"
    prints rank,capture,device,name,count,bytes,share_pct
}

@test "peak, components, tensors and curves hold flat memory" {
    need_plain_build
    awk 'BEGIN { print "component,time_us,reserved_bytes"; for (i = 0; i < 700000; i++) print "APP," i * 7919 % 700001 "," i }' >modules.csv
    sed '1s/reserved/allocated/' modules.csv >memory.csv
    sed '1s/.*/name,alloc_us,bytes/' modules.csv >tensors.csv
    peak_under 16000 prof-memory peak -j 2 --time 1ms.. memory.csv
    same "$(sed 1d peak.out)" ,,,APP,699999,684163.000,,,,
    peak_under 16000 prof-memory curve -j 2 --points 1000 memory.csv
    same "$(sed -n '/,699999$/p;$=' peak.out)" $',,,APP allocated,684163.000,699999\n1000'
    peak_under 24000 prof-memory curve -j 2 memory.csv
    same "$(sed -n '$p;$=' peak.out)" $',,,APP allocated,700000.000,119687\n700001'
    peak_under 16000 prof-memory components -j 2 --min-size 0 modules.csv
    same "$(sed 1d peak.out)" ,,,APP,699999,684163.000
    peak_under 24000 prof-memory tensors -j 2 tensors.csv
    same "$(cut -d, -f4,5,7 peak.out | sed -n '$p;$=')" $'APP,699999,684163.000\n700001'
}

@test "a figure cannot be a key as well" {
    records
    tensors
    for command in 'holders tensors.csv --by bytes' 'peak memory.csv --by active_bytes'; do
        try 2 "prof-memory $command"
        says 'cannot be a key'
    done
}

@test "a curve by stream says so if the records have no streams" {
    put in.csv component,time_us,allocated_bytes PTA,1,2
    for option in '--by stream' '--stream 7'; do
        try 0 "prof-memory curve in.csv $option --no-header"
        prints
        says 'no memory record names its stream'
    done
}

@test "holders doubts relative times that count from another zero" {
    records
    tensors
    try 0 'prof-memory tensors tensors.csv | prof-memory holders --memory-file memory.csv'
    says 'another zero'
    agree 'prof-memory holders tensors.csv --memory-file memory.csv' \
        'prof-memory tensors tensors.csv --absolute | prof-memory holders --memory-file memory.csv'
    says_nothing
}

@test "unused_bytes is reserved less allocated when reserved first peaks" {
    put m.csv component,time_us,allocated_bytes,reserved_bytes \
        PTA,30,90,100 PTA,10,45,50 PTA,20,60,100 PTA,40,0,100 APP,20,,500
    try 0 'prof-memory peak m.csv -c component,unused_bytes --no-header'
    prints PTA,40 APP,
    says_nothing
    try 0 'prof-memory peak m.csv -c unused_bytes --name PTA --time 15.. --no-header'
    prints 10
    put m.csv component,time_us,allocated_bytes,reserved_bytes PTA,20,99,100 PTA,10,30,100
    try 0 'prof-memory peak m.csv -c unused_bytes --no-header'
    prints 70
    says 'never grows' 'no sign of fragmentation'
    try 0 'prof-memory peak m.csv --strict'
}
