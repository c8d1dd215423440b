#!/usr/bin/env bats
# prof-diff --overall, and what the gate on kernels says of the step.
# shellcheck disable=SC2016

load helper

# table RUN RANK FILE LINE...: one of the profiler's tables.
table() {
    put "$1/rank$2_ascend_pt/ASCEND_PROFILER_OUTPUT/$3" "${@:4}"
    [ -e "$1/rank$2_ascend_pt/profiler_info_$2.json" ] || config "$1" "$2" ''
}

# config RUN RANK MEMBERS
config() {
    put "$1/rank$2_ascend_pt/profiler_info_$2.json" "{\"config\": {\"experimental_config\": {$3}}}"
}

# steps RUN RANK ROW...: each as STEP,COMPUTING,EXPOSED,FREE.
steps() {
    table "$1" "$2" step_trace_time.csv 'Step,Computing,Communication(Not Overlapped),Free' "${@:3}"
}

# kernels RUN RANK ROW...: each as STEP,START,DURATION.
kernels() {
    local rows=("${@:3}")
    table "$1" "$2" kernel_details.csv 'Name,Type,Accelerator Core,Step Id,Start Time(us),Duration(us)' \
        "${rows[@]/#/a,Add,AI_CORE,}"
}

# The same kernels, and a step that grows from 100 to 124 us by idling.
idler() {
    kernels old 0 1,0,50 2,100,50
    kernels new 0 1,0,50 2,124,50
}

@test "figures are means over the whole steps of all ranks" {
    steps old 0 1,10,5,1 2,20,5,1 3,999,0,0
    steps old 1 1,30,7,1 2,40,7,1 3,999,0,0
    steps new 0 7,25,9,6 8,999,0,0
    try 0 'prof-diff --overall old new'
    prints figure,unit,base,other,delta,delta_pct step,us,32.000,40.000,8.000,25.00 \
        computing,us,25.000,25.000,0.000,0.00 comm_exposed,us,6.000,9.000,3.000,50.00 \
        transfer,us,,,, wait,us,,,, free,us,1.000,6.000,5.000,500.00 kernels,count,,,, \
        memory_peak,bytes,,,,
    says_nothing
    try 0 'prof-diff --overall old old -r 1 --step 2 -n 1 -c base --no-header'
    prints 48.000
    agree 'prof-diff --overall old new' 'prof-diff --overall --per-step old new'
}

@test "each figure is that of the tool which computes it" {
    local run whole mean='awk "{ sum += \$1 } END { printf \"%.3f\", sum / NR }"'
    for run in "$DEMO" "$DEMO-gpu"; do
        whole=$(prof-steps "$run" --whole -c step --no-header | sort -u | paste -sd,)
        try 0 "prof-diff --overall '$run' '$run' -c base --no-header"
        local found=("${lines[@]}")
        try 0 "prof-steps '$run' --whole --by none --no-header \
            -c step_us,computing_us,comm_exposed_us,free_us"
        prints "${found[0]},${found[1]},${found[2]},${found[5]}"
        try 0 "prof-comm '$run' --step $whole --by rank,step -c floor_us --no-header | $mean"
        near "${found[3]}" "$output" 0.0011
        try 0 "prof-comm '$run' --step $whole --by rank,step -c wait_us --no-header | $mean"
        near "${found[4]}" "$output" 0.0011
        try 0 "prof-kernels '$run' --step $whole --by rank,step -c count --no-header | $mean"
        near "${found[6]}" "$output" 0.0011
    done
    try 0 'prof-memory "$DEMO" --by none -c allocated_bytes --no-header'
    local peak=$output
    try 0 'prof-diff --overall "$DEMO" "$DEMO" -c figure,base | tail -n 1'
    prints "memory_peak,$peak"
}

@test "a rank that lacks the records is left out of that mean, and never counts as 0" {
    steps old 0 1,1,0,0 2,1,0,0 3,1,0,0
    steps old 1 1,1,0,0 2,1,0,0 3,1,0,0
    cp -R old new
    kernels new 0 1,0,1 1,1,1 2,2,1 3,3,1 3,4,1 3,5,1 ,9,1
    try 0 'prof-diff --overall old new | grep ^kernels'
    prints kernels,count,,1.5,,
    says 'old lacks the records for kernels' 'new gives kernels from 1 of its 2 captures'
    try 1 'prof-diff --overall old new --strict'
    try 0 'prof-diff --overall old new -q'
    says_nothing
}

@test "a step of unknown length is left out, with a warning" {
    steps run 0 1,10,0,0 2,N/A,0,5 3,1,0,0
    try 0 'prof-diff --overall run run -c base --no-header -n 1'
    prints 10.000
    says 'a part of their time is unknown: 1'
}

@test "kernels that name no step count only where there is just one" {
    steps one 0 5,1,0,0
    steps two 0 5,1,0,0 6,1,0,0
    kernels one 0 ,0,1 ,1,1
    kernels two 0 ,0,1 ,1,1
    try 0 'prof-diff --overall one two | grep ^kernels'
    prints kernels,count,2,,,
    says 'one has only one step'
}

@test "--comm counts the collectives among the kernels" {
    put k.csv step,name,type,core,start_us,duration_us 1,a,Add,AI_CORE,0,1 \
        1,hcom_x,hcom_x,COMMUNICATION,1,1
    try 0 'prof-diff --overall k.csv k.csv -c figure,base | grep ^kernels'
    prints kernels,1
    try 0 'prof-diff --overall k.csv k.csv -c figure,base --comm | grep ^kernels'
    prints kernels,2
}

@test "one rank has its waits only beside its peers" {
    try 0 'prof-comm "$DEMO" -r 1 --by step -c step,wait_us --sort step --no-header | sed "\$d" |
        awk -F, "{ sum += \$2 } END { printf \"%.3f\", sum / NR }"'
    local wait=$output
    try 0 'prof-diff --overall "$DEMO" "$DEMO" -r 1 -c base --no-header'
    near "${lines[4]}" "$wait" 0.0011
    try 0 'prof-diff --overall "$DEMO"/rank{0,1}_ascend_pt'
    same "${lines[4]} ${lines[5]}" 'transfer,us,,,, wait,us,,,,'
}

@test "settings that differ follow the figures, as text, and other levels draw a warning" {
    steps old 0 1,1,0,0
    steps old 1 1,1,0,0
    cp -R old new
    config old 0 '"_profiler_level": "Level0", "same": 1, "version": "2.1", "gone": "a,b"'
    config old 1 '"_profiler_level": "Level0", "same": 1, "version": "2.1"'
    config new 0 '"_profiler_level": "Level1", "same": 1, "version": "2.10"'
    config new 1 '"_profiler_level": "Level1", "same": 1, "version": "2.1"'
    try 0 'prof-diff --overall old new | sed 1,9d'
    prints 'gone,,"a,b",,,' level,,0,1,, profiler_level,,Level0,Level1,, 'version,,2.1,2.1 | 2.10,,'
    says 'old was profiled at level 0 and new at level 1'
    try 0 'prof-diff --overall old new -r 0 --ndjson | sed -n "1p;\$p"'
    prints '{"figure":"step","unit":"us","base":1.000,"other":1.000,"delta":0.000,"delta_pct":0.00}' \
        '{"figure":"version","unit":null,"base":"2.1","other":"2.10","delta":null,"delta_pct":null}'
    # A lone table has no settings, so none is known to differ.
    try 0 'prof-diff --overall old new/rank0*/*/step_trace_time.csv | sed 1,9d'
    prints
    says_nothing
}

@test "a saved stream stands for its profile, also gzipped and on a pipe" {
    local format kinds=steps,comm,kernels,memory,settings
    for format in --csv --ndjson; do
        prof-export $kinds "$DEMO" $format | gzip >saved.gz
        agree 'prof-diff --overall "$DEMO" "$DEMO-gpu"' 'prof-diff --overall saved.gz "$DEMO-gpu"'
        agree 'prof-diff --overall "$DEMO" "$DEMO"' 'prof-diff --overall - <(zcat saved.gz) <saved.gz'
    done
}

@test "lone tables give what they have, and messages name a pipe and not its copy" {
    idler
    prof-steps old -c +partial >steps.csv
    try 0 'prof-diff --overall steps.csv new/*/*/kernel_details.csv -c figure,base,other |
        grep -E "^(step|kernels),"'
    prints step,100.000,124.000 kernels,,1
    put unmarked.csv name,type,start_us,duration_us a,Add,0,10 a,Add,30,10
    mkdir tmp
    try 0 'TMPDIR=$PWD/tmp prof-diff --overall unmarked.csv - -c figure,other <unmarked.csv |
        grep -E "^(step|kernels),"'
    prints step,40.000 kernels,2
    says 'no step is recorded in stdin'
    same "$(ls -A tmp)" ''
}

@test "--fail-over judges the step, exactly, whatever is shown" {
    idler
    try 0 'prof-diff --overall old new --fail-over 24%'
    try 0 'prof-diff --overall new old --fail-over 0%'
    try 3 'prof-diff --overall old new --fail-over 23.999% -q --sort figure -n 1 -c figure'
    says 'step_us went from 100.000 to 124.000 (+24.00%), over the limit of 23.999%'
    try 3 'prof-diff --overall old new --fail-over 5% -o out.csv'
    [ ! -e out.csv ]
}

@test "the gate on kernels warns of a step that it missed, and passes even with --strict" {
    idler
    local operands
    for operands in 'old new' '{old,new}/*/*/kernel_details.csv' 'old new --per-step --strict'; do
        try 0 "prof-diff $operands --fail-over 5% -o out.csv && rm out.csv"
        says 'warning: the kernels pass, but step_us went from 100.000 to 124.000 (+24.00%)' --overall
    done
    for operands in 'old new --fail-over 24%' 'old new --fail-over 5% -q' 'old new'; do
        try 0 "prof-diff $operands"
        says_nothing
    done
    # Steps that cannot be had are no fault of a comparison of kernels.
    table new 0 step_trace_time.csv 'Step,Computing,Communication(Not Overlapped),Free' 1,many,0,0
    try 0 'prof-diff old new --fail-over 5% --strict'
    says_nothing
}

@test "what cannot be judged fails, and never passes" {
    idler
    put tensors.csv name,bytes,alloc_us x,1,1
    put header.csv step,computing_us,comm_exposed_us,free_us
    local gate='prof-diff --overall --fail-over 99% old'
    try 1 "$gate tensors.csv"
    says tensors.csv 'found tensors'
    prints
    try 1 "$gate header.csv"
    says 'header.csv: no whole step'
    try 1 "$gate - </dev/null"
    says 'stdin: no whole step'
    try 1 "$gate missing"
    try 1 "$gate new --step 2"
    says 'the last one is not whole'
    steps new 0 1,100,0,0 2,many,0,0 3,1,0,0
    try 1 "$gate new"
    says 'step_trace_time.csv:3' '"many"'
    try 0 "$gate new --skip-bad"
    says 'warning: ' '"many"'
    # Both prof-steps and prof-kernels meet this row.
    kernels old 0 1,0,50 1,60,long 2,100,50
    try 1 'prof-diff --overall old new --step 1 2>&1 | grep -c \"long\"'
    prints 1
}

@test "options that choose rows or kernels are refused, and so is an input as the output" {
    idler
    local option
    for option in --{by,value,name}=x --{sum,pair} --{delta,min-size,time}=1 --where=true; do
        try 2 "prof-diff --overall old new $option"
        says "takes no ${option%=*}"
    done
    try 2 'prof-diff --overall old new -o new/rank0_ascend_pt/*/kernel_details.csv'
    grep -q Duration new/*/*/kernel_details.csv
}

@test "a missing sibling is named" {
    idler
    mkdir bin
    cp "$BUILD"/bin/prof-{diff,export} bin
    try 1 'PATH=$PWD/bin prof-diff --overall old new'
    says 'cannot start prof-steps'
    try 0 'PATH=$PWD/bin prof-diff old new --fail-over 5%'
}

@test "the gate does not judge a step against a whole capture" {
    put whole.csv name,start_us,duration_us a,0,100 a,100,100 a,200,100
    put marked.csv step,name,start_us,duration_us 1,a,0,200 2,a,200,200 3,a,400,200
    try 1 'prof-diff --overall whole.csv marked.csv --fail-over 5%'
    says 'cannot judge a step against a whole capture'
    try 0 'prof-report -q marked.csv --baseline whole.csv'
    [[ $output == *'id="overall-table"'* && $output != *'id="change-tile"'* ]]
}

@test "a report takes a saved stream for its baseline, also by the step, and finds it profiled alike" {
    prof-export kernels,steps,calls,settings "$DEMO" -o calls.csv
    cp -R "$DEMO" statistics
    rm statistics/*/*/trace_view.json.gz
    try 0 'prof-report -q statistics --baseline calls.csv --per-step --without memory'
    [[ $output == *'id="changed-kernels-table"'* ]]
    try 0 'prof-report -q "$DEMO" --baseline calls.csv --without memory'
    [[ $output == *'id="changed-calls-table"'* && $output != *'profiled alike'* ]]
}

@test "a report says which run has no host calls, and pairs no GPU's allocator with an NPU's" {
    prof-export kernels,steps "$DEMO" -o bare.csv
    try 0 'prof-report -q "$DEMO" --baseline bare.csv --without memory'
    [[ $output == *'The baseline has no host calls to compare'* ]]
    put gpu.csv '#memory' rank,component,time_us,allocated_bytes,reserved_bytes 0,PyTorch,1,5,9
    try 0 'prof-report -q "$DEMO" --baseline gpu.csv --without memory'
    [[ $output == *'no card and allocator in common'* && $output != *'id="changed-peaks-table"'* ]]
}
