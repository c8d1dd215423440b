# prof-steps gaps: the cause of each gap.
# shellcheck disable=SC2016

load helper

PARTS=framework_us,dispatch_us,copy_us,event_us,device_us,unknown_us
KERNELS=rank,stream,name,core,start_us,duration_us,op,issue_us,launch_us
EVENTS=rank,stream,kind,start_us,duration_us
CALLS=rank,level,name,start_us,duration_us,syncs

# Each gap lasts 90 us, from 10 us after a multiple of 100.
one_of_each() {
    put k.csv "$KERNELS" 0,1,a,AI_CORE,0,10,aten::a,-9,-5 0,1,b,AI_CORE,100,10,aten::b,70,95 \
        0,1,c,AI_CORE,200,10,aten::b,75,190 0,1,d,AI_CORE,300,10,aten::d,80,200 \
        0,1,e,AI_CORE,400,10,aten::e,85,201 0,1,f,AI_CORE,500,10,aten::f,90,202 0,1,g,AI_CORE,600,10,,,
    put e.csv "$EVENTS" 0,2,copy,205,65 0,1,event,260,20 0,1,event,320,70 0,2,event,410,90
    put c.csv "$CALLS" 0,acl,aclrtSynchronizeStream,5,7,yes 0,acl,aclrtMemcpy,110,5,yes 0,node,launch,95,100,no
}

stream() {
    echo '#calls' && cat c.csv && echo '#kernels' && cat k.csv && echo '#device-events' && cat e.csv
}

@test "a gap's parts add up to it, and the largest is its cause" {
    one_of_each
    try 0 "prof-steps gaps k.csv e.csv c.csv --each -c after_op,cause,after_sync,$PARTS --no-header"
    prints aten::b,framework,yes,60.000,25.000,0.000,0.000,5.000,0.000 \
        aten::b,dispatch,no,0.000,80.000,0.000,0.000,10.000,0.000 \
        aten::d,copy,no,0.000,0.000,60.000,10.000,20.000,0.000 \
        aten::e,event,no,0.000,0.000,0.000,70.000,20.000,0.000 \
        aten::f,device,no,0.000,0.000,0.000,0.000,90.000,0.000 \
        ,unknown,,0.000,0.000,0.000,0.000,0.000,90.000
    try 0 "prof-steps gaps k.csv e.csv --by none -c total_us,$PARTS --no-header"
    prints 540.000,60.000,105.000,60.000,80.000,145.000,90.000
    try 0 'prof-steps gaps k.csv --by after_op -n 1'
    prints after_op,count,total_us,mean_us,max_us,share_pct aten::b,2,180.000,90.000,90.000,33.33
}

@test "the kinds may come in one stream, in files or in pipes, in any order" {
    one_of_each
    stream >run.csv
    local gaps="prof-steps gaps --by cause,after_sync -c +$PARTS"
    for input in run.csv '<run.csv' '< <(gzip <run.csv)' 'c.csv e.csv k.csv' '<(cat e.csv) - <(cat c.csv) <k.csv' \
        '<(sed /^#device/,\$d run.csv) e.csv'; do
        agree "$gaps k.csv e.csv c.csv" "$gaps $input"
    done
}

@test "a selection is among the kernels, and leaves events and calls alone" {
    one_of_each
    stream >run.csv
    for input in run.csv 'k.csv e.csv c.csv'; do
        try 0 "prof-steps gaps $input -w '.name == \"c\" or .name == \"d\"' --by cause,after_sync -c cause,copy_us --no-header"
        prints copy,60.000
        try 0 "prof-steps gaps $input --time 0..101 --by after_sync -c after_sync,count --no-header"
        prints yes,1
        try 0 "prof-steps gaps $input -w '.nome == 1' --by cause"
        says 'no column "nome"'
    done
}

@test "clocks that disagree make no part negative, and a tie goes to the first" {
    put k.csv "$KERNELS" 0,1,a,,0,10,,0,0 0,1,b,,20,10,,25,26 0,1,c,,40,10,,38,35 0,1,d,,60,10,,55,60
    put e.csv "$EVENTS"
    try 0 'prof-steps gaps k.csv e.csv --each -c cause,framework_us,dispatch_us,copy_us,device_us --no-header -q'
    prints framework,10.000,0.000,0.000,0.000 framework,5.000,0.000,0.000,5.000 framework,5.000,5.000,0.000,0.000
}

@test "a collective waits on any stream" {
    put k.csv "$KERNELS" 0,1,a,AI_CORE,0,10,,0,0 0,1,hcom_allReduce__1,COMMUNICATION,100,10,,1,2
    put e.csv "$EVENTS" 0,7,event,0,50 0,8,event,40,30
    try 0 'prof-steps gaps k.csv e.csv --each -c cause,event_us --no-header'
    prints event,60.000
}

@test "kernels alone leave copies, waits and syncs empty, and say so" {
    one_of_each
    try 0 "prof-steps gaps --by none -c total_us,$PARTS --no-header <k.csv"
    prints 540.000,60.000,105.000,,,285.000,90.000
    says 'no device-events for rank 0' 'count as device' 'as CSV, since NDJSON cannot'
    try 0 'prof-steps gaps --by after_sync -c after_sync,count --no-header <k.csv'
    prints ,6
    says 'after_sync is empty'
    sed '$d' k.csv >launched.csv
    try 0 'prof-steps gaps --by after_op -c framework_us,dispatch_us launched.csv'
    says_nothing
    try 0 "(echo '#kernels'; cat launched.csv; echo '#device-events'; echo $EVENTS) | prof-steps gaps --by none -c copy_us --no-header"
    prints 0.000
    says_nothing
}

@test "calls without the column syncs, or only the framework's, do not say no" {
    one_of_each
    cut -d, -f1-5 c.csv >plain.csv
    put operators.csv "$CALLS" 0,framework,aten::item,5,7,no
    for calls in plain.csv operators.csv; do
        try 0 "prof-steps gaps k.csv $calls --by after_sync -c after_sync,count --no-header"
        prints ,6
        says 'after_sync is empty'
    done
}

@test "without the time of issue, the time before the launch is unknown" {
    put k.csv name,start_us,duration_us,launch_us a,0,10,0 b,100,10,70
    try 0 'prof-steps gaps k.csv --each -c cause,device_us,unknown_us --no-header'
    prints unknown,30.000,60.000
}

@test "events stay with their device, and calls with their process" {
    put k.csv rank,device,name,start_us,duration_us,issue_us,launch_us {'0,0','0,1','1,0'}{',a,0,10,0,0',',b,100,10,20,20'}
    put e.csv rank,device,stream,kind,start_us,duration_us 0,1,1,copy,0,200
    put c.csv "$CALLS" 0,acl,sync,5,7,yes 1,acl,sync,5,20,yes
    try 0 'prof-steps gaps k.csv e.csv c.csv --each -c rank,device,cause,after_sync --no-header'
    prints 0,0,device,yes 0,1,copy,yes 1,0,device,no
    says 'no device-events for ranks 0, 1'
}

@test "records that could be another rank's are refused" {
    put k.csv "$KERNELS" {0,1}{',1,a,,0,10,,0,0',',1,b,,100,10,,20,20'}
    put e.csv "$EVENTS" 0,1,copy,0,200 1,1,copy,0,5
    for input in 'k.csv <(cut -d, -f2- e.csv)' '<(cut -d, -f2- k.csv) e.csv'; do
        try 1 "prof-steps gaps $input --by cause"
        says 'cannot tell which kernels'
        prints
    done
}

@test "bad events and calls are named, and so is input without kernels" {
    one_of_each
    put bad.csv "$EVENTS" 0,1,fill,0,1 0,1,copy,,1 0,1,copy,0,-1
    try 1 'prof-steps gaps k.csv bad.csv --by cause'
    says 'bad.csv:2: kind: expected copy or event' 'bad.csv:3: start_us' 'bad.csv:4: duration_us'
    put bad.csv "$CALLS" 0,acl,a,0,1,maybe
    try 1 'prof-steps gaps k.csv bad.csv --by after_sync'
    says 'bad.csv:2: syncs: expected yes or no'
    try 1 'prof-steps gaps --by cause <e.csv'
    says 'expected kernels records'
    try 0 'prof-steps gaps e.csv e.csv --by cause'
    says 'no kernels'
}

@test "the parts equal a count of every microsecond" {
    awk -v kernels="$KERNELS" -v events="$EVENTS" -v calls="$CALLS" 'function upto(n) { return int(rand() * n) }
    BEGIN {
        srand(11); OFS = ","; print kernels >"k.csv"; print events >"e.csv"; print calls >"c.csv"
        for (i = 0; i < 900; i++) {
            start = upto(12000); span = upto(25); stream = upto(3); copies = rand() < 0.3
            print 0, stream, copies ? "copy" : "event", start, span >"e.csv"
            for (t = start; t < start + span; t++) if (copies) copy[t] = 1; else wait[stream, t] = wait["any", t] = 1
        }
        for (i = 0; i < 200; i++) {
            began[i] = upto(12000); ended[i] = began[i] + upto(60)
            print 0, "acl", "sync", began[i], ended[i] - began[i], "yes" >"c.csv"
        }
        for (k = 0; k < 400; k++) {
            b = a + 1 + upto(50); launch = b + 5 - upto(70); issue = launch - upto(20)
            stream = upto(3); talks = rand() < 0.2; span = 1 + upto(5)
            print 0, stream, "k", talks ? "HCCL" : "AI_CORE", b, span, "", issue, launch >"k.csv"
            split("", n); synced = "no"
            for (t = a; t < b; t++)
                n[t < issue ? 1 : t < launch ? 2 : t in copy ? 3 : ((talks ? "any" : stream), t) in wait ? 4 : 5]++
            for (i in began) if (began[i] < a && a <= ended[i] && ended[i] <= launch) synced = "yes"
            if (k) printf "%s,%.3f,%.3f,%.3f,%.3f,%.3f,0.000\n", synced, n[1], n[2], n[3], n[4], n[5]
            a = b + span
        }
    }' >counted
    grep -q ^yes counted
    try 0 "prof-steps gaps k.csv e.csv c.csv --each -c after_sync,$PARTS --no-header >found"
    diff counted found
}

@test "of kernels that start together, the order of the rows does not choose" {
    put k.csv "$KERNELS" 0,1,a,,0,10,,0,0 0,1,b,,100,10,x,1,2 0,2,b,,100,10,y,80,90 0,3,b,,100,10,,,
    agree 'prof-steps gaps k.csv --by cause,after_op' '(sed 1q k.csv; sed 1d k.csv | tac) | prof-steps gaps --by cause,after_op'
    same "${lines[1]}" framework,y,1,90.000,90.000,90.000,100.00
}

@test "memory grows with neither kernels, events nor calls" {
    need_plain_build
    awk -v kernels="$KERNELS" -v events="$EVENTS" -v calls="$CALLS" 'BEGIN {
        print kernels >"k.csv"; print events >"e.csv"; print calls >"c.csv"
        for (j = 0; j < 300007; j++) {
            t = j * 7919 % 300007 * 10
            print "0,1,k,," t ",2,op," t - 7 "," t - 5 >"k.csv"
            print "0,1,copy," t - 4 ",4" >"e.csv"
            print "0,acl,sync," t - 9 ",2,yes" >"c.csv"
        }
    }'
    peak_under 20000 prof-steps gaps k.csv e.csv c.csv -j 1 --by cause,after_sync -c cause,after_sync,count,copy_us --no-header
    same "$(<peak.out)" copy,yes,300006,1200024.000
}

@test "a profile's trace is read only for a column that needs it" {
    cp -R "$DEMO" run
    chmod -R u+w run
    agree 'prof-steps gaps run --by cause,after_op,after_sync' \
        'prof-export kernels,device-events,calls run -c +op,issue_us,launch_us,syncs | prof-steps gaps --by cause,after_op,after_sync'
    [[ $output == *framework,c10d::*,yes,* ]]
    find run -name 'trace_view.json*' -exec truncate -s 2000 {} +
    agree 'prof-steps gaps "$DEMO"' 'prof-steps gaps run'
    says_nothing
    try 1 'prof-steps gaps run --by cause'
    says trace_view.json
}

@test "single gaps tell the kinds of the tasks around them, and the length and line of the next" {
    put k.csv name,core,start_us,duration_us,source a,AI_CORE,0,10, hcom_b,COMMUNICATION,20,5, 'c,AI_CORE,30,7,m.py(3): f'
    try 0 'prof-steps gaps --each k.csv -c before_kind,after_kind,after_us,after_source --no-header'
    prints compute,comm,5.000, 'comm,compute,7.000,m.py(3): f'
}
