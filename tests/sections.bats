#!/usr/bin/env bats
# Several kinds in one stream, and the one prof-export that a filter starts for a profile.
# shellcheck disable=SC2016,SC2154

load helper

EVERY_KIND=kernels,kernel-stats,calls,api,steps,comm,links,memory,tensors,modules

# Each filter and view, with @ for its input.
QUESTIONS=(
    'prof-kernels @' 'prof-kernels @ --by rank,step -c +p95_us' 'prof-kernels @ -r 1 --name mul'
    'prof-api @' 'prof-api @ --level all -c +self_us' 'prof-steps @' 'prof-steps @ --derive'
    'prof-steps gaps @' 'prof-comm @' 'prof-comm stragglers @' 'prof-comm links @'
    'prof-comm transfer @' 'prof-memory @' 'prof-memory curve @' 'prof-memory holders @'
    'prof-memory tensors @' 'prof-memory components @ --min-size 1' 'prof-predict @ -q'
    'prof-predict @ -q -m refined --by rank' 'prof-predict @ -q --detail -t H200'
    'prof-diff @ "$DEMO" --per-step' 'prof-plot trace @ -r 0' 'prof-export links @'
)

small_run() {
    put run/rank0/kernel_details.csv 'Name,Type,Start Time(us),Duration(us)' a,A,1,2 b,B,4,3
    put run/rank0/step_trace_time.csv 'Step,Computing,Communication(Not Overlapped),Free' 7,5,0,1
}

@test "each kind is a section, in the order asked for" {
    small_run
    try 0 'prof-export steps,kernels run -c rank,name,free_us'
    prints '#steps' rank,free_us 0,1.000 '#kernels' rank,name 0,a 0,b
    try 0 'prof-export steps,kernels run -c rank,name,free_us --tsv'
    prints '#steps' $'rank\tfree_us' $'0\t1.000' '#kernels' $'rank\tname' $'0\ta' $'0\tb'
    try 0 'prof-export steps,kernels run -c name,free_us --ndjson'
    prints '{"record":"steps","free_us":1.000}' '{"record":"kernels","name":"a"}' '{"record":"kernels","name":"b"}'
    says_nothing
}

@test "a section is what its kind gives alone" {
    agree 'prof-export kernels,comm,tensors "$DEMO"' \
        'for kind in kernels comm tensors; do echo "#$kind"; prof-export $kind "$DEMO"; done'
}

@test "-c and --sort name one kind's column, or that of each kind which has it" {
    small_run
    try 0 'prof-export kernels,steps run -c kernels.name,step --sort -kernels.duration_us -n 1'
    prints '#kernels' name,step b, '#steps' step 7
    agree 'prof-export kernels,steps run -c +kernels.op_state' \
        'echo "#kernels"; prof-export kernels run -c +kernels.op_state; echo "#steps"; prof-export steps run'
    try 0 'prof-export kernels,steps --list-columns | grep -c -e ^kernels.name, -e ^steps.free_us,'
    prints 2
    for wrong in 'kernels,steps -c nme:"nme"' 'kernels,steps -c steps.name:"name"' \
        'kernels -c steps.step:"steps.step"' 'kernels,stepz:no kind "stepz"' 'steps,steps:twice'; do
        try 2 "prof-export ${wrong%%:*} run"
        says "${wrong#*:}"
        prints ''
    done
}

@test "a selection leaves whole the kinds that lack its column" {
    small_run
    try 0 "prof-export kernels,steps run -c name,step -w '.duration_us > 2'"
    prints '#kernels' name,step b, '#steps' step 7
    try 0 'prof-export kernels,steps run -c name,step --name a'
    prints '#kernels' name,step a, '#steps' step 7
    says_nothing
    try 0 "prof-export kernels,steps run -c step --no-header -w '.nothing'"
    prints '#kernels' '#steps'
    says 'no column "nothing"'
}

@test "a kind that the profile lacks has no section, and fails only if all do" {
    small_run
    try 0 'prof-export links,steps run -c step'
    prints '#steps' step 7
    says 'warning: no links' Level1
    try 1 'prof-export links,steps run --strict'
    try 1 'prof-export links,memory run'
    prints ''
    try 1 'prof-export links,steps run -q | prof-kernels'
    says 'stdin: expected kernels or kernel-stats records, found only steps'
}

@test "a saved stream stands for the profile in every filter" {
    local columns='-c +op,top_op,op_shapes,range,module,source,thread,launch_us,delay_us'
    try 0 "prof-export $EVERY_KIND \"\$DEMO\" $columns -o run.csv"
    try 0 "prof-export $EVERY_KIND \"\$DEMO\" $columns --tsv | gzip >run.tsv.gz"
    try 0 "prof-export $EVERY_KIND \"\$DEMO\" $columns --ndjson -o run.json"
    for question in "${QUESTIONS[@]}"; do
        for input in run.csv run.tsv.gz run.json '- <run.json' '<(cat run.csv)'; do
            agree "${question/@/\"\$DEMO\"}" "${question/@/$input}"
            says_nothing
        done
    done
}

@test "the order of the sections does not matter, and NDJSON may be mixed line by line" {
    try 0 "prof-export $(tr , '\n' <<<$EVERY_KIND | tac | paste -sd,) \"\$DEMO\" -o run.csv"
    try 0 'prof-export kernels,kernel-stats,steps,links "$DEMO" --ndjson | rev | sort | rev >mixed.json'
    for question in 'prof-kernels' 'prof-steps' 'prof-predict -q'; do
        agree "$question \"\$DEMO\"" "cat run.csv | $question"
        agree "$question \"\$DEMO\"" "cat mixed.json | $question"
    done
    agree 'prof-memory holders "$DEMO"' 'cat run.csv | prof-memory holders'
}

@test "threads: shards concatenate, whatever the chunks" {
    try 0 'for i in 0 1 2; do prof-export kernels,steps,links "$DEMO" --shard $i/3; done >run.csv'
    for question in 'prof-kernels' 'prof-steps' 'prof-predict -q -m refined'; do
        agree "$question \"\$DEMO\"" "PROF_CHUNK_BYTES=700 $question -j 4 run.csv"
    done
}

@test "each capture counts once, from the best kind that the stream has for it" {
    small_run
    put run/rank0/op_statistic.csv 'OP Type,Count,Total Time(us)' A,1,2 B,1,3
    put run/rank1/op_statistic.csv 'OP Type,Count,Total Time(us)' A,4,40
    for kinds in kernels,kernel-stats kernel-stats,kernels; do
        try 0 "prof-export $kinds run -q | prof-kernels --by rank -c rank,total_us --no-header"
        prints 1,40.000 0,5.000
        # A capture whose kernels are all selected away does not fall back on its statistics.
        try 0 "prof-export $kinds run -q | prof-kernels --by rank -c rank --no-header -w '.rank == 1 or .name == null'"
        prints 1
    done
}

@test "a stream on a pipe needs no temporary file for one kind, and leaves none for several" {
    small_run
    try 0 'prof-export steps,kernels run | TMPDIR=/nowhere prof-kernels --by none -c total_us --no-header'
    prints 5.000
    mkdir tmp
    try 0 'prof-export kernels,steps run | TMPDIR=tmp prof-steps -c step_us --no-header && ls -A tmp'
    prints 6.000
}

@test "text that looks like a marker stays text" {
    put k.csv name,duration_us '#steps,1' '"two' '#steps' 'lines",2' '#end 0,4'
    put run/kernel_details.csv "$(<k.csv)"
    put run/step_trace_time.csv 'Step,Computing,Communication(Not Overlapped),Free' 7,5,0,1
    agree 'prof-kernels k.csv --by name' 'prof-export kernels,steps run -c name,duration_us | prof-kernels --by name'
    agree 'prof-kernels k.csv --by name' 'prof-kernels run --by name'
    agree 'prof-table k.csv -c name --csv' 'prof-export kernels,steps run -c name | prof-table --csv -c name | sed "1d; s/^\"#\(.*\)\"$/#\1/" | sed -n 1,6p'
    try 0 '(echo "#notes"; cat k.csv) | prof-kernels --by none -c total_us --no-header'
    prints 7.000
}

@test "a fault in a section is named by its line in the stream" {
    put run.csv '#kernel-stats' rank,type,count,total_us 1,A,1,x '#later-kind' a 1 '#kernels' rank,type,duration_us 0,A,1 0,A,y
    for command in 'prof-kernels run.csv:run.csv' 'cat run.csv | prof-kernels:stdin'; do
        try 1 "${command%:*} -c total_us --no-header"
        prints 1.000
        says "${command#*:}:3: total_us" "${command#*:}:10: duration_us"
    done
    put run.json '{"record":"kernels","type":"A","duration_us":1}' '{"type":"A","duration_us":2}'
    try 1 'prof-kernels run.json -c total_us --no-header'
    prints 1.000
    says 'run.json:2: expected a record that starts with its kind'
    try 1 'prof-export kernels,steps "$DEMO" -c name,step | prof-kernels'
    says 'where it needs duration_us'
}

@test "prof-table gives each kind a table, and converts a stream whole" {
    small_run
    try 0 'prof-export kernels,steps run | prof-table -c name,steps.step -n 1'
    prints kernels: name ---- a '' steps: step ---- '   7'
    agree 'prof-export kernels,steps run --ndjson' 'prof-export kernels,steps run | prof-table --ndjson'
    agree 'prof-export kernels,steps run' 'prof-export kernels,steps run --ndjson | prof-table --csv'
    try 2 'prof-export kernels,steps run | prof-table -c nme'
    says '"nme"'
    try 1 'prof-export kernels,steps run | prof-plot'
    says 'holds kernels and steps'
}

@test "prof-report takes a saved stream" {
    try 0 "prof-export $EVERY_KIND \"\$DEMO\" -c +op,source,issue_us,launch_us -o run.csv"
    try 0 "prof-report -q run.csv | grep -o '<figure id=[^>]*'"
    local saved=$output
    try 0 "prof-report -q \"\$DEMO\" | grep -o '<figure id=[^>]*'"
    same "$saved" "$output"
}

# The filters start the prof-export beside them, which here counts its runs.
count_exports() {
    mkdir bin
    cp "$BUILD"/bin/prof-* bin
    put bin/prof-export '#!/bin/sh' 'echo >>runs' "exec '$BUILD/bin/prof-export' \"\$@\""
}

@test "a filter starts one prof-export for a profile" {
    count_exports
    cp -R "$DEMO" run
    rm run/*/profiler_metadata.json # so that prof-comm needs the links too
    for question in "${QUESTIONS[@]}"; do
        : >runs
        try 0 "bin/${question/@/run}"
        same "$question $(wc -l <runs)" "$question $([[ $question == prof-diff* ]] && echo 2 || echo 1)"
    done
}

@test "a file is read without prof-export, which is asked only for the ranks that paths imply" {
    count_exports
    small_run
    cp -R run/rank0 run/rank5
    try 0 'bin/prof-kernels run/*/kernel_details.csv --by none -c total_us --no-header'
    prints 10.000
    [ ! -e runs ]
    try 0 'bin/prof-kernels run/*/kernel_details.csv --by rank -c rank,total_us --no-header'
    prints 0,5.000 5,5.000
    same "$(wc -l <runs)" 1
}

@test "a fault that a filter finds names the vendor's file and line, in any rank and slice" {
    local folder=run/PROF_1/mindstudio_profiler_output
    put run/rank0/kernel_details.csv 'Name,Start Time(us),Duration(us)' a,1,2 '"b' 'b",2,1' '' c,3,-1
    put $folder/op_summary_slice_0_20250101000000.csv 'Op Name,Task Start Time(us),Task Duration(us)' a,1,2
    put $folder/op_summary_slice_1_20250101000000.csv 'Op Name,Task Start Time(us),Task Duration(us)' c,5,-2
    for command in 'prof-kernels run' 'prof-steps gaps run --name c' 'prof-diff run run -j 1' 'prof-plot trace run'; do
        try 1 "$command"
        says run/rank0/kernel_details.csv:6: $folder/op_summary_slice_1_20250101000000.csv:2:
        [[ $stderr != *'<('* ]] || fail "$stderr"
    done
}

@test "statistics cannot undo a selection among their events" {
    agree 'prof-api "$DEMO" --step 1 --by level' 'prof-export calls,api "$DEMO" --step 1 | prof-api --by level'
    try 0 'prof-export kernels,kernel-stats "$DEMO" -w ".duration_us < 0" | prof-kernels --no-header'
    prints ''
    says 'left out kernel-stats, since --where can select only among kernels'
    try 0 'prof-export kernels,kernel-stats "$DEMO" -r 1 | grep "^#"'
    prints '#kernels' '#kernel-stats'
}

@test "a selection that no kind of a stream has the columns for is misuse" {
    small_run
    prof-export kernels,steps run -c name,duration_us,free_us -o s.csv
    try 0 'prof-table s.csv --csv -w ".duration_us > 2"'
    prints '#kernels' name,duration_us b,3.000 '#steps' free_us 1.000
    try 2 'prof-table s.csv --csv -w ".duration_uss > 2"'
    says 's.csv: no kind has the columns that --where selects by'
    try 2 'prof-table s.csv --csv --step 1'
    says '--step selects by'
}

@test "records appended to a section that is passed over are not lost in silence" {
    small_run
    prof-export kernels,steps run -o s.csv
    try 1 '(cat s.csv; prof-export kernels run) | prof-kernels'
    says 'stdin:8: a second header among the steps'
    agree 'prof-kernels s.csv' '(cat s.csv; prof-export steps run) | prof-kernels'
}

@test "a section's line that cannot be taken for one is explained" {
    small_run
    try 1 '(echo Welcome; prof-export kernels,steps run) | prof-kernels'
    says 'if this line names a kind, the first must too'
}

@test "a file that is asked again gives every section of the kind, by its own line numbers" {
    local row
    {
        printf '%s\n' '#kernels' rank,step,name,core,start_us,duration_us
        seq 20000 | awk '{ print "0,1,ranked,AI_CORE," $1 "0,10" }'
        for row in 0,1,a,10,5 0,1,b,20,x; do
            printf '%s\n' '#comm' rank,step,name,start_us,elapsed_us "$row" '#settings' setting,value
            seq 20000 | sed 's/^/rank,/'
        done
    } >s.csv
    gzip -k s.csv
    try 1 'prof-replay s.csv'
    says 's.csv:40010: elapsed_us: expected' 'of 1 operations'
    agree 'prof-replay s.csv --skip-bad' 'prof-replay s.csv.gz --skip-bad'
    echo rank,capture,name >>s.csv
    try 1 'prof-replay s.csv'
    says 's.csv:60013: a second header among the settings'
}
