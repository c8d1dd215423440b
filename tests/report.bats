#!/usr/bin/env bats
# prof-report as a script. What the page does in a browser is tested in tests/browser.
# shellcheck disable=SC2016,SC2154

load helper
load report

KERNELS='Name,Type,Accelerator Core,Start Time(us),Duration(us)'

setup_file() {
    export PAGE=$BATS_FILE_TMPDIR/demo.html
    prof-report "$DEMO" --baseline "$DEMO" --source 910B -q -o "$PAGE"
}

# rank RUN N FILE LINE...
rank() {
    put "$1/rank$2_ascend_pt/profiler_info_$2.json" "{\"rank_id\": $2}"
    put "$1/rank$2_ascend_pt/ASCEND_PROFILER_OUTPUT/$3" "${@:4}"
}

tiny() {
    rank "$1" 0 kernel_details.csv "$KERNELS" a,Add,AI_CORE,100,30 "${@:2}"
}

# A rank with 200 points in each of its two curves, 50 tensors, and a graph of 20 more.
memory() {
    rank "$1" 0 memory_record.csv \
        'Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Device Type' \
        "$(seq 200 | awk '{ print "PTA," 1000 + $1 "," ($1 == 77 ? 900 : $1 % 13) ",1000,NPU:0" }')"
    rank "$1" 0 operator_memory.csv 'Name,Size(KB),Allocation Time(us),Release Time(us),Device Type' \
        "$(seq 50 | awk '{ print "\"two\nlines\"," $1 "," 1000 + $1 ",1200,NPU:0" }')"
    rank "$1" 0 static_op_mem.csv \
        'Device_id,Op Name,Model Name,Graph ID,Node Index Start,Node Index End,Size(KB)' \
        "$(seq 20 | awk '{ print "host,op,0,0," 2 * $1 "," 2 * $1 + 1 "," $1 }')"
}

# records PAGE SET...: how many the sets hold in all.
records() {
    local set
    for set in "${@:2}"; do
        embedded "$1" "$set" | prof-table --ndjson
    done | wc -l
}

# A copy of the installation under ./copy, whose tools a test may replace.
install_copy() {
    mkdir -p copy/bin copy/share
    ln -s "$BUILD"/bin/prof-* copy/bin
    cp --remove-destination "$BUILD/bin/prof-report" copy/bin
    cp -R "$BUILD/share/prof" copy/share
}

# replace TOOL LINE...
replace() {
    rm "copy/bin/$1"
    put "copy/bin/$1" '#!/bin/sh' "${@:2}"
    chmod +x "copy/bin/$1"
}

@test "a full profile fills every section" {
    same "$(figures "$PAGE" | xargs)" "$(echo overall-table changed-{kernels,calls,peaks}-table \
        {findings,path}-table steps-{plot,table} {gaps,causes,stragglers,ops}-table links-{plot,table} \
        {kernels,operators,sources,calls,prediction,holders,peaks,run-ranks}-table)"
    try 1 'grep -E "^ *<p class=\"(missing|note budget)\">|[{][{]" "$PAGE"'
}

@test "every table and picture is what the pipeline under it prints" {
    pipelines_agree "$PAGE"
}

@test "the page refers to no other file" {
    try 1 'grep -E " src=|href=\"[^#d]|url\([^#]|@import" "$PAGE"'
    holds "$(<"$PAGE")" "default-src 'none'"
}

@test "within the budget, the explorer has all of prof-memory's records" {
    export -f embedded
    agree 'embedded "$PAGE" run-global' 'prof-memory curve "$DEMO"'
    agree 'embedded "$PAGE" run-stream' 'prof-memory curve "$DEMO" --by stream'
    agree 'embedded "$PAGE" baseline-tensors' 'prof-memory tensors "$DEMO" -c +zero_at_us'
    same "${#lines[@]}" 289
}

@test "the page does not depend on jobs, locale, shell or where it is written" {
    tiny run
    memory run
    try 0 'prof-report run -j1 -o a.html'
    try 0 'LC_ALL=C.UTF-8 COLUMNS=20 bash --posix "$(command -v prof-report)" --jobs=3 -- run >b.html'
    cmp a.html b.html
}

@test "gawk and mawk make the same page" {
    for awk in gawk mawk; do
        command -v $awk >/dev/null || skip "$awk is not installed"
        mkdir $awk
        ln -s "$(command -v $awk)" $awk/awk
    done
    agree 'PATH=$PWD/gawk:$PATH prof-report "$DEMO" --baseline "$DEMO" --source 910B' \
        'PATH=$PWD/mawk:$PATH prof-report "$DEMO" --baseline "$DEMO" --source 910B'
    prints "$(<"$PAGE")"
}

@test "a section without data says what to collect" {
    tiny run
    try 0 'prof-report run --source 910B -o page.html'
    holds "$(section page.html stragglers)" 'class="missing"' communication.json
    holds "$(section page.html links)" 'class="missing"' communication_matrix.json
    holds "$(section page.html kernels)" '>Add<' PipeUtilization
    holds "$(section page.html calls)" 'class="missing"' api_statistic.csv
    holds "$(section page.html prediction)" 'class="missing"' PipeUtilization
    holds "$(section page.html memory)" 'class="missing"' profile_memory=True
}

@test "one file is enough" {
    put kernel_details.csv "$KERNELS" a,Add,AI_CORE,100,30
    try 0 'prof-report kernel_details.csv -o page.html'
    holds "$(figure page.html kernels-table)" '>Add<'
}

@test "a baseline gives this run minus it" {
    tiny old
    tiny new b,Mul,AI_CORE,200,12.5
    try 0 'prof-report new -b old -o page.html'
    holds "$(figure page.html changed-kernels-table)" '>Mul<' '>added<' 'data-value="12.500"'
    holds "$(section page.html changes)" 'To compare memory'
}

@test "a long table says how much of it is shown" {
    tiny run "$(seq 24 | sed 's/.*/k,Type&,AI_CORE,&000,1/')"
    try 0 'prof-report run -o page.html'
    holds "$(section page.html kernels)" 'The first 20 of 25 rows.'
}

@test "ranks and steps are chosen, and sections left out" {
    rank run 0 kernel_details.csv "Step Id,$KERNELS" 1,a,Zero,AI_CORE,100,30
    rank run 1 kernel_details.csv "Step Id,$KERNELS" 1,a,Early,AI_CORE,100,30 2,a,Late,AI_CORE,200,30
    try 0 'prof-report run -r 1 --step 2 --without links,memory --title "A & B" -o page.html'
    holds "$(tile page.html kernel)" 'time. Late 100.00% '
    same "$(section page.html links)$(section page.html memory)" ''
    holds "$(<page.html)" '<h1>A &amp; B</h1>' 'Only ranks 1' 'Only steps 2'
    pipelines_agree page.html
}

@test "the prediction is of the last step that is chosen" {
    generate run ranks=2 steps=3
    try 0 'prof-report run --step 0-2,99 -s 910B --target H200 --without memory -o page.html'
    holds "$(pipeline page.html prediction-table)" '--step 2 --target H200'
    holds "$(figure page.html prediction-table)" H200
}

@test "bounds are left out where a rank has only statistics" {
    tiny run
    rank run 1 op_statistic.csv \
        'OP Type,Core Type,Count,Total Time(us),Min Time(us),Avg Time(us),Max Time(us),Ratio(%)' \
        Add,AI_CORE,2,10,5,5,5,100
    try 0 'prof-report run -o page.html'
    holds "$(section page.html kernels)" 'No bounds.' 'data-value="40.000"'
}

@test "bounds are left out where a rank has no pipe times, and --strict does not mind" {
    rank run 0 kernel_details.csv "$KERNELS,aicore_time(us),aic_mac_time(us)" a,Add,AI_CORE,100,30,30,20
    try 0 'prof-report run --without steps -o page.html'
    holds "$(figure page.html kernels-table)" mac
    rank run 1 kernel_details.csv "$KERNELS" a,Add,AI_CORE,100,30
    try 0 'prof-report run --without steps --strict -o page.html'
    holds "$(section page.html kernels)" 'No bounds.' 'data-value="60.000"'
}

@test "a warning is in the page, and once on stderr unless -q; --strict fails on it" {
    tiny run
    memory run
    rank run 1 kernel_details.csv "$KERNELS" a,Add,AI_CORE,100,30
    try 0 'prof-report run -o loud.html'
    says 'warning: '
    same "$(sort <<<"$stderr" | uniq -d)" ''
    holds "$(section loud.html memory)" '<p class="note">'
    try 0 'prof-report run -qo quiet.html'
    says_nothing
    cmp loud.html quiet.html
    try 1 'prof-report run --strict -o strict.html'
    [ ! -e strict.html ]
}

@test "a bad row fails the report and keeps the old page, unless --skip-bad" {
    tiny run b,Mul,AI_CORE,200,oops
    put page.html old
    try 1 'prof-report run -q -o page.html'
    says kernel_details.csv:3 'there is no report'
    same "$(<page.html)" old
    try 0 'prof-report run --skip-bad -o page.html'
    holds "$(section page.html kernels)" kernel_details.csv:3 '>Add<'
}

@test "whichever tool fails, the report fails and leaves nothing behind" {
    mkdir tmp out
    for tool in export steps comm kernels api predict memory diff table plot; do
        rm -rf copy
        install_copy
        replace "prof-$tool" 'echo out of order >&2' 'exit 1'
        try 1 'TMPDIR=tmp copy/bin/prof-report "$DEMO" -r 0 -b "$DEMO" -s 910B -o out/page.html'
        says 'out of order' "prof-$tool failed"
        same "$(find tmp out -mindepth 1)" ''
    done
}

@test "misuse of a tool fails the report, even in a section that bad data would not" {
    tiny run
    for tool in advise replay; do
        rm -rf copy
        install_copy
        replace "prof-$tool" 'echo no such option >&2' 'exit 2'
        try 2 'copy/bin/prof-report run -o page.html'
        says 'no such option' "prof-$tool failed"
        [ ! -e page.html ]
    done
}

@test "a full TMPDIR is one error and leaves the old page, wherever it strikes" {
    generate run form=db kernels=400
    mkdir tmp
    put page.html old
    for blocks in 0 1 4 20 100; do
        try 1 "(trap '' XFSZ; ulimit -f $blocks; TMPDIR=tmp prof-report run -o page.html) 2>&1 | cat"
        prints "prof-report: cannot assemble the page: $PWD/tmp is full; set TMPDIR to a directory with room"
        same "$(<page.html)$(ls -A tmp)" old
    done
}

@test "a closed stderr and a caller's variables do no harm" {
    tiny run
    try 0 'prof-report run -q -o plain.html'
    try 0 'prof-report run -q -o closed.html 2>&-'
    cmp plain.html closed.html
    try 0 'lost=yes status=1 PROF_CACHE=nowhere prof-report run -q -o set.html'
    cmp plain.html set.html
}

@test "a signal leaves no file and no process behind" {
    tiny run
    mkdir tmp out
    install_copy
    replace prof-kernels 'mktemp >/dev/null' 'sleep 600 &' 'echo $$ $! >pids' 'kill -TERM $REPORT' wait
    try 1 'export REPORT=$$ TMPDIR=tmp; exec copy/bin/prof-report run -o out/page.html'
    says_nothing
    same "$(find tmp out -mindepth 1)" ''
    read -r tool child <pids
    same "$(cat /proc/{"$tool","$child"}/cmdline 2>/dev/null)" ''
}

@test "messages keep the order of the page, whichever section ends first" {
    tiny run
    mkfifo turn
    install_copy
    replace prof-advise 'read -r _ <turn' 'echo prof-advise: cut >&2' 'exit 1'
    replace prof-replay 'echo prof-replay: early >&2' 'echo prof-advise: cut >&2' 'exit 1'
    replace prof-kernels 'case $* in *op,source*) echo >turn ;; esac' \
        "exec '$BUILD/bin/prof-kernels' \"\$@\""
    try 0 'copy/bin/prof-report run -j2 --without steps -o page.html'
    same "$stderr" $'prof-advise: cut\nprof-replay: early'
    holds "$(section page.html findings)" 'prof-advise: cut'
    omits "$(section page.html path)" 'prof-advise: cut'
}

# Linux adds what a process has read to its parent's count. The padding outweighs all the rest.
@test "a trace is read once for each kind of record" {
    generate run form=gpu
    trace=run/rank0.pt.trace.json
    sed -i '0,/"traceEvents": *\[/s//&\n/' $trace
    { sed '/"traceEvents"/q' $trace && head -c 30M /dev/zero | tr '\0' '\n' &&
        sed '0,/"traceEvents"/d' $trace; } >padded
    mv padded $trace
    try 0 'prof-report run -q -j2 -o page.html && sed -n "s/^rchar: //p" /proc/$$/io'
    holds "$(figures page.html | xargs)" causes-table operators-table calls-table
    times=$((output / (30 << 20)))
    ((times >= 1 && times <= 9)) || fail "it was read $times times"
}

@test "the budgets hold at their edges, and the page says when they bite" {
    memory run
    try 0 'prof-report run --max-points 840 --max-rows 70 -o page.html'
    same "$(records page.html run-{global,stream,component,static-curve})" 840
    same "$(records page.html run-{tensors,static})" 70
    omits "$(section page.html memory)" 'note budget'

    try 0 'prof-report run --max-points 839 --max-rows 69 -o page.html'
    [ "$(records page.html run-{global,stream,component,static-curve})" -le 839 ]
    same "$(records page.html run-{tensors,static})" 69
    holds "$(section page.html memory)" 'budget of 839 points' 'budget of 69 rows'
}

@test "both runs share the budgets, and peaks and large tensors survive" {
    memory run
    try 0 'prof-report run -b run --max-points 120 --max-rows 8 -o page.html'
    [ "$(records page.html {run,baseline}-{global,stream,component,static-curve})" -le 120 ]
    same "$(records page.html {run,baseline}-{tensors,static})" 8
    holds "$(embedded page.html run-global)" ",76.000,$((900 << 20))"
    same "$(embedded page.html run-tensors | prof-table --csv -c bytes | xargs)" 'bytes 51200 50176'
    holds "$(section page.html memory)" thinned 'some are left out'
}

@test "markup, escapes and braces in names and paths stay text" {
    export run=$'-a "b" <i>it\'s $(touch ran) \\n & {{records}} 训练'
    tiny "./$run" $'b,"</script><b>&""\'\e[31m{{title}}",AI_CORE,200,50'
    mkdir 'my tmp'
    try 0 'TMPDIR="my tmp" prof-report -b "$run" -o "$run.html" -- "$run"'
    mv "./$run.html" page.html
    holds "$(figure page.html kernels-table)" '&lt;/script&gt;&lt;b&gt;&amp;' '\x1b[31m{{title}}'
    holds "$(<page.html)" $'<h1>-a &quot;b&quot; &lt;i&gt;it\'s $(touch ran) \\n &amp; {{records}} 训练</h1>'
    try 1 'grep -aE "<b>|<i>|$(printf "\033")" page.html'
    pipelines_agree page.html
    [ ! -e ran ]
}

@test "a path's control characters and stray bytes are spelled out in the pipelines" {
    path=$'a\tb\n\e[31m\r\'\\$\xff'
    tiny "$path"
    try 0 'prof-report a*b* --title t -q --without findings -o page.html'
    holds "$(pipeline page.html kernels-table)" "\$'a\\tb\\n\\033[31m\\r\\'\\\\\$\\377'"
    pipelines_agree page.html
}

@test "it finds its files and tools through a link, and not on PATH" {
    tiny run
    install_copy
    mv copy 'my copy'
    ln -s 'my copy/bin/prof-report' link
    put decoy/prof-export '#!/bin/sh' 'exit 1'
    chmod +x decoy/prof-export
    try 0 'PATH=$PWD/decoy:$PATH ./link run -o page.html'
    holds "$(figure page.html kernels-table)" '>Add<'
    rm 'my copy/share/prof/report/chart.js'
    try 1 './link run -o page.html'
    says chart.js
}

@test "the output keeps its link and its mode; a device is written in place" {
    tiny run
    put real.html old
    chmod 640 real.html
    ln -s real.html link.html
    try 0 'prof-report run -o link.html'
    same "$(stat -c '%F %a' link.html real.html | xargs)" 'symbolic link 777 regular file 640'
    try 0 'prof-report run -o /dev/stdout | cmp - real.html'
    try 1 'prof-report run -o /dev/full'
    says 'No space left'
}

@test "an output that cannot be, or is the input, is refused" {
    put k.csv "$KERNELS" a,Add,AI_CORE,100,30
    try 1 'prof-report k.csv -o nowhere/page.html'
    says 'nowhere/page.html: cannot write'
    try 1 'prof-report k.csv -o .'
    says 'Is a directory'
    try 2 'prof-report k.csv -o ./k.csv'
    says 'the output is an input'
    try 1 'TMPDIR=nowhere prof-report k.csv -o page.html'
    says TMPDIR
}

@test "what is no profile is refused" {
    mkdir empty
    try 1 'prof-report empty -o page.html'
    says empty
    put notes.txt a,b 1,2
    try 1 'prof-report notes.txt -o page.html'
    says notes.txt
    try 1 'prof-report "$(printf "gone\033[2J")" -o page.html'
    says 'gone?[2J: No such file'
    try 2 'prof-report - -o page.html'
    says 'save a stream first'
    try 1 'prof-report "$DEMO" -r 999 -o page.html'
    says 999
    prof-export comm "$DEMO" >comm.csv
    try 1 'prof-report comm.csv -r 9 -o page.html'
    [ ! -e page.html ]
}

@test "a capture that was never parsed is refused, and a file of 0 bytes is named" {
    put raw/rank0_ascend_pt/PROF_000001_20250101000000000_A/device_0/data/aicore.data.0.slice_0 x
    put raw/rank0_ascend_pt/profiler_info_0.json '{"rank_id": 0}'
    try 1 'prof-report raw -o page.html'
    says parse
    tiny run
    : >run/rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/memory_record.csv
    try 0 'prof-report run -o page.html'
    holds "$(section page.html overview)" 'memory_record.csv: the file is empty'
}

@test "misuse exits 2" {
    tiny run
    for options in '' 'run run' 'run --frob' 'run -o' 'run --title=' 'run --strict=1' 'run -r x' \
        'run -j 0' 'run --max-points 0' 'run --max-rows 1e3' 'run --max-rows 99999999999999999999' \
        'run --without steps,nope' 'run --target H200' '"$DEMO" --source nope'; do
        try 2 "prof-report $options"
        prints
        says 'prof-report: '
    done
}

@test "--help leads with examples, and the version is that of the other tools" {
    try 0 'prof-report --help'
    holds "$output" 'prof-report run -o report.html' --max-points
    same "$(prof-report -V)" "$(prof-table -V | sed s/prof-table/prof-report/)"
}
