#!/usr/bin/env bats
# shellcheck disable=SC2016

load helper
load pictures

kernels() {
    put k.csv type,count,total_us,share_pct \
        MatMul,12448,1263128.660,75.00 Add,28,63128.660,24.90 Cast,,0.020,0.10
}

@test "columns are aligned, with units and separators" {
    kernels
    try 0 'prof-table k.csv'
    prints 'type     count     total   share' \
        '------  ------  --------  ------' \
        'MatMul  12,448   1.26 s   75.00%' \
        'Add         28  63.13 ms  24.90%' \
        'Cast         -  20.00 ns   0.10%'
    says_nothing
}

@test "--raw shows numbers and headings as they came" {
    kernels
    try 0 'prof-table --raw -n 1 k.csv'
    prints 'type    count     total_us  share_pct' '------  -----  -----------  ---------' \
        'MatMul  12448  1263128.660      75.00'
}

@test "ids and dates keep their digits, and sizes get binary units" {
    put a.csv task,group_id,start_us,bytes 34473,12345678901234567890,1764246877073569.640,1610612736
    try 0 'prof-table --no-header a.csv'
    prints '34473  12345678901234567890  1764246877073569.640  1.50 GiB'
}

@test "a figure that rounds up takes the next unit" {
    try 0 'printf "%s\n" a_us,bytes 999.999,1048575 -2500,1023 | prof-table --no-header'
    prints ' 1.00 ms   1.00 MiB' '-2.50 ms  1,023 B'
}

@test "decimal points line up, and the dust of a division goes" {
    try 0 'printf "%s\n" v 1.5 1200 0.125 9018.380000000001 | prof-table --no-header'
    prints '    1.5' '1,200' '    0.125' '9,018.38'
}

@test "two headings never read the same" {
    try 0 'printf "%s\n" free_us,free_pct 1,2 | prof-table'
    same "${lines[0]}" '   free  free_pct'
}

@test "wide and combining characters are measured alike in any locale" {
    put a.csv name,n 矩阵乘法,1 $'e\xcc\x81,2' abc,3
    try 0 'LANG=C prof-table --no-header a.csv'
    prints '矩阵乘法  1' $'e\xcc\x81         2' 'abc       3'
    agree 'LANG=C prof-table a.csv' 'prof-table a.csv'
}

@test "control characters show as text, in cells and in headings" {
    put a.csv $'na\ame,n' "$ODD_CELL,1" $'"two\nlines",2'
    try 0 'prof-table a.csv'
    shows "$ODD_SHOWN" 'two\nlines' 'na\x07me'
    lacks $'\e'
}

@test "long text loses its middle to fit, and only if there is a width" {
    put a.csv name,total_us aclnnFlashAttentionScoreGrad_FlashAttentionScoreGrad_7,1 \
        矩阵乘法矩阵乘法矩阵乘法矩阵乘法矩阵乘法,2
    try 0 'COLUMNS=32 prof-table --no-header a.csv'
    prints 'aclnnFlashAtten…eGrad_7  1.00 us' '矩阵乘法矩阵乘…矩阵乘法  2.00 us'
    try 0 'LANG=C prof-table --width 32 a.csv'
    shows 'aclnnFlashAtten~eGrad_7'
    try 0 'COLUMNS=32 prof-table --width 0 a.csv'
    shows aclnnFlashAttentionScoreGrad_FlashAttentionScoreGrad_7
}

@test "columns that do not fit go into panels, which repeat the keys" {
    put a.csv rank,capture,a_us,b_us,c_us 0,x,1,2,3 1,y,4,5,6
    try 0 'prof-table --width 24 a.csv'
    prints 'rank  capture        a' '----  -------  -------' '   0  x        1.00 us' \
        '   1  y        4.00 us' '' 'rank        b        c' '----  -------  -------' \
        '   0  2.00 us  3.00 us' '   1  5.00 us  6.00 us'
    try 0 'prof-table --width 1 a.csv'
    shows '6.00 us'
}

@test "--bar draws from zero, in either direction" {
    put a.csv name,v a,16 b,2.5 c,-4 d,
    try 0 'prof-table --no-header --bar v a.csv'
    prints 'a  16        ████████████████' 'b   2.5      ██▌' 'c  -4    ▒▒▒▒' 'd     -'
    try 0 'LANG=C prof-table --no-header --bar v -c name -n 1 a.csv'
    prints 'a  ####################'
}

@test "--bar refuses what it cannot draw" {
    kernels
    try 2 'prof-table --bar nothing k.csv'
    says 'no column "nothing"'
    try 2 'prof-table --bar type k.csv'
    says 'holds text'
    try 2 'prof-table --bar count --csv k.csv'
    try 2 'prof-table --html --markdown k.csv'
    says 'choose one'
}

@test "--markdown keeps marks as text" {
    put a.csv op_name,total_us 'a|b *c* _d_ <i>,1500'
    try 0 'prof-table --markdown a.csv'
    prints '| op_name | total |' '| --- | ---: |' '| a\|b \*c\* \_d\_ \<i\> | 1.50 ms |'
}

@test "--html is one element, with text as text and exact figures" {
    put a.csv 'name,total_us,"<x>"""' "$ODD_CELL,1500.001,1" b,750.0005,2
    try 0 'prof-table --html --bar total_us a.csv -o a.html'
    same "$(xpath a.html 'string(/table/tbody/tr[1]/td[1])')" "$ODD_SHOWN"
    same "$(xpath a.html 'string(//tr[1]/td[2]/@data-value)')" 1500.001
    same "$(xpath a.html 'string(//th[4]/@data-column)')" '<x>"'
    same "$(xpath a.html 'count(//tr[2]//div[contains(@style, "width:50.0%")])')" 1
    same "$(xpath a.html 'count(//@id | //b)')" 0
}

@test "--excel keeps formulas, timestamps and leading zeros as text" {
    put a.csv '=name,v' '=1+1,-5' '@SUM(A1),1764246877073569.640' '-x,007' 'a;=b,1.5'
    try 0 'prof-table --excel a.csv'
    prints $'\xef\xbb\xbf\'=name,v\r' $'\'=1+1,-5\r' $'\'@SUM(A1),"1764246877073569.640\t"\r' \
        $'\'-x,"007\t"\r' $'"a;=b",1.5\r'
}

@test "every format converts back without changing a digit" {
    put a.csv name,start_us,v '"a,b",1764246877073569.640,1.50' 乘,1764246877073569.641,
    for format in csv tsv ndjson excel; do
        agree 'cat a.csv' "prof-table --$format a.csv | prof-table --csv"
    done
}

@test "--where, --sort, --top and --columns work together" {
    kernels
    try 0 'prof-table k.csv -w ".share_pct > 1" --sort count -n 1 --csv'
    prints type,count,total_us,share_pct Add,28,63128.660,24.90
    try 0 'prof-table k.csv --sort total_us -c type --no-header'
    prints Cast Add MatMul
}

@test "--jq makes records of objects, arrays and single values" {
    kernels
    try 0 'prof-table k.csv --csv --sort n --jq "select(.count) | {type, n: (.count / 8), big: (.count > 99)}"'
    prints type,n,big Add,3.5,false MatMul,1556,true
    try 0 'prof-table k.csv --csv -n 1 --jq "[.type, .count]"'
    prints 1,2 MatMul,12448
    try 0 'prof-table k.csv --csv -n 2 --jq ".type, .count"'
    prints value MatMul 12448
}

@test "--jq passes on a timestamp whole, also under another name" {
    put a.csv start_us,v 1764246877073569.640,1.50
    try 0 'prof-table a.csv --csv --jq ". + {at: .start_us}"'
    prints start_us,v,at 1764246877073569.640,1.50,1764246877073569.640
}

@test "--jq names the record on which it fails, and leaves no file" {
    put a.csv v 1 x 3
    try 1 'prof-table a.csv --csv --jq "{v: (.v + 1)}"'
    prints v 2 4
    says 'a.csv:3: --jq'
    try 1 'prof-table a.csv --jq ".v + 1" -o out'
    [ ! -e out ]
    try 2 'prof-table a.csv --jq "{"'
}

@test "inputs with different columns lose nothing" {
    put a.csv a,b 1,2
    put b.ndjson '{"c":3,"a":4}'
    try 0 'prof-table --csv a.csv b.ndjson'
    prints a,b,c 1,2, 4,,3
}

@test "a column that comes after the header was written is an error" {
    { echo a && seq 10001; } >a.csv
    put b.csv a,late 1,2
    try 1 'prof-table --csv a.csv b.csv >out'
    says 'b.csv: the column "late"'
    try 0 'prof-table --csv -c a a.csv b.csv | wc -l'
    prints 10003
}

@test "later pages widen their columns, and mark a bar that is off the scale" {
    { echo v && seq 10000 && echo 123456789; } >a.csv
    try 0 'LANG=C prof-table --bar v a.csv | tail -n 5'
    prints '10,000  ####################' '' '          v' '-----------' \
        '123,456,789  ###################>'
}

@test "no rows give a header, and no input gives nothing" {
    try 0 'echo name,total_us | prof-table'
    prints 'name  total' '----  -----'
    try 0 'echo name,total_us | prof-table --html >a.html'
    same "$(xpath a.html 'count(//th)')" 2
    try 0 'prof-table --sort x --bar x </dev/null'
    prints
    says 'no input'
}

@test "a bad row, a directory and a full disk fail" {
    put a.csv a,b 1,2 3 4,5
    try 1 'prof-table --no-header a.csv'
    prints '1  2' '4  5'
    says a.csv:3
    try 1 'prof-table .'
    says prof-export
    try 1 'echo a | prof-table >/dev/full'
}

@test "long input streams through" {
    need_plain_build
    awk 'BEGIN { print "name,total_us"; for (i = 0; i < 400000; i++) print "kernel_" i "," i }' >a.csv
    peak_under 16000 prof-table -j 1 --bar total_us a.csv
    same "$(grep -c kernel_ peak.out)" 400000
}

@test "threads: the table is the same for any number of jobs" {
    awk 'BEGIN { print "name,total_us"; for (i = 0; i < 2000; i++) print "kernel_" i "," i }' >a.csv
    agree 'prof-table -j 1 a.csv' 'PROF_CHUNK_BYTES=1000 prof-table -j 4 a.csv'
}

@test "threads: a page that widens a column widens those after it, in every format" {
    { echo v,名 && seq 60000 | sed 's/.*/1,字/; 20005s/1/1.25/; 30005s/1/1234/'; } >a.csv
    for jobs in 1 4; do
        try 0 "prof-table -j $jobs a.csv | uniq -c | cut -c 3-"
        prints '    1 v  名' '    1 -  --' '20000 1  字' '    1 ' \
            '    1    v  名' '    1 ----  --' '    4 1     字' '    1 1.25  字' ' 9995 1     字' \
            '    1 ' '    1        v  名' '    1 --------  --' '    4     1     字' \
            '    1 1,234     字' '29995     1     字'
    done
    for form in --markdown --html --excel --csv '--width 5'; do
        same "$(eval prof-table -j 4 "$form" a.csv | cksum)" \
            "$(eval prof-table -j 1 "$form" -n 60000 a.csv | cksum)"
    done
}

@test "threads: messages, and a fatal one too, come after the same pages with any --jobs" {
    # A fatal error ends the program without joining its threads.
    export TSAN_OPTIONS="${TSAN_OPTIONS:-} report_thread_leaks=0"
    { echo a,b && seq -f %.0f,1 55000 | sed '45000s/$/,1,1/' && printf 'b,a\n1,2\n'; } >a.csv
    for jobs in 1 2 8; do
        try 1 "prof-table -j $jobs a.csv >$jobs.txt 2>&1"
    done
    holds "$(tail -n 2 1.txt)" '50,001  1' 'a.csv:55002: a second header'
    cmp 1.txt 2.txt
    cmp 1.txt 8.txt
}

@test "threads: a full page is written while the input waits" {
    # The writer stops within the fourth page, until it has seen the third.
    mkfifo seen
    try 0 "{ echo name && seq -f n%.0f 39000 && cat seen; } |
        PROF_CHUNK_BYTES=4096 timeout 60 prof-table -j 4 |
        { grep -x -m 1 n25000; : >seen; cat >/dev/null; }"
    prints n25000
}

@test "threads: a write that fails in a later page is reported" {
    { echo name && seq -f n%.0f 60000; } >a.csv
    try 1 'ulimit -f 200; timeout 60 prof-table -j 4 a.csv >a.txt'
    says 'stdout: cannot write: File too large'
}

@test "threads: short records under many columns keep their order and their places" {
    seq -s , -f c%.0f 500 >wide.csv
    { echo c500,c2 && seq -f %.0f,x 30000; } >narrow.csv
    for form in --csv '--raw --no-header'; do
        agree "prof-table -j 4 $form -c c500,c2 wide.csv narrow.csv | tr -d ' '" \
            "prof-table $form narrow.csv | tr -d ' '"
    done
    need_plain_build
    peak_under 60000 prof-table -j 1 -c c2 wide.csv narrow.csv
}

@test "threads: a later page of over 16 MiB of text loses none" {
    { printf 'a,b,n\n%01000dx,%01000dx,0\n' 0 0 && seq -f x,x,%.0f 21000; } >a.csv
    agree 'prof-table -j 2 --raw --width 0 --no-header a.csv | tail -n +2 | tr -s " " ,' 'tail -n +3 a.csv'
}

# A minus sign takes a figure past the short cuts.
@test "figures read the same with a sign as without" {
    awk 'BEGIN {
        print "a_us,b_us,c_us,d_us,e_bytes,f_pct,n"
        for (i = 1; i < 30000; i++)
            printf "%.3f,%.6f,%.3f,%.2f,%.0f,%.3f,%." i % 4 "f\n", i / 1000, i / 30011,
                985 + i / 1000, 999700 + i / 100, 1.001 ^ i, i * 0.035, 1.001 ^ i
    }' >a.csv
    sed '2,$s/[^,]*/-&/g' a.csv >negative.csv
    for form in '' --markdown; do
        agree "prof-table $form --no-header a.csv | tr -s ' ' | sed 's/^ //'" \
            "prof-table $form --no-header negative.csv | tr -d - | tr -s ' ' | sed 's/^ //'"
    done
}

# A space after a cell takes it past the reader's short cut, and is trimmed.
@test "cells are told to be numbers or text alike, with a space after them and without" {
    for start in 0 00 01 7 1234567 12345678 012345678 1234567890123456 1234567890123456789012345; do
        for end in '' . .5 .0000001 .12345678 ..5 .5.5 -5 e5 x8 ';' ' 000' é; do
            printf '%s\n%s\t\n' "$start$end" "$start$end"
        done
    done >cells
    printf '%s\n' N/A a aé -1 +1 .5 '"""1,2"""' '""""""' '"""a""b"""' '"""a"' '"1"' >>cells
    agree "sed 's/.*/1.5,&,&/; 1i a,b,name' cells | prof-table --ndjson" \
        "sed 's/.*/1.5,& ,& /; 1i a,b,name' cells | prof-table --ndjson"
}

@test "a control character is escaped at any place in a text" {
    for length in $(seq 0 17); do
        printf "%${length}s\177%$((17 - length))s\n%${length}s\001\n" '' '' '' | tr ' ' a
    done | sed '1i name' >a.csv
    agree 'prof-table --no-header a.csv' "sed '1d; s/\x7f/\\\\x7f/; s/\x01/\\\\x01/' a.csv"
}

@test "a vendor's N/A is shown as it is, but sorts and selects as unknown" {
    put k.csv 'Name,Load(%)' a,N/A b,9 c,10
    try 0 'prof-table k.csv --sort "-Load(%)" --csv --no-header'
    prints c,10 b,9 a,N/A
    try 0 'prof-table k.csv -w ".[\"Load(%)\"] > 9" --csv --no-header'
    prints c,10
    says_nothing
    try 0 'prof-table k.csv -w ".load_pct > 9" --csv --no-header'
    prints
    says 'no column "load_pct" to select by'
}

@test "the figures of prof-diff --overall read in the unit of their row" {
    put a.csv figure,unit,base,delta_pct step,us,129862.874,5 peak,bytes,1610612736,5 \
        kernels,count,12448,5 version,,20250101,5 mode,,eager,5
    try 0 'prof-table a.csv --markdown --no-header'
    prints '| step | 129.86 ms | 5.00% |' '| peak | 1.50 GiB | 5.00% |' \
        '| kernels | 12,448 | 5.00% |' '| version | 20250101 | 5.00% |' '| mode | eager | 5.00% |'
    try 0 'prof-table a.csv --raw -n 1 --no-header'
    prints 'step  us  129862.874  5'
    try 0 'prof-table a.csv -c unit -n 1 --no-header'
    prints us
}

@test "a template's columns are checked even with no rows, and a condition can ask for unknown" {
    put t.html '{{each}}{{if x=}}none{{else}}{{x}}{{end}} {{end}}'
    try 0 'printf "x,y\n5,1\n,2\n" | prof-table --template t.html'
    prints '5 none '
    try 2 'echo y | prof-table --template t.html'
    says 'no column "x"'
}

@test "--template has the first record, and each in turn, as a table would show them" {
    put a.csv type,total_us,bound 'Add,1500,vec' '<b>{{type}}&",2500000,' $'\e[31m,3,mac'
    put t.html '<h1 data-us="{{raw total_us}}">{{ type }}: {{total_us}}</h1>' \
        '{{each}}{{if bound}}{{if bound=mac}}cube{{else}}{{type}}{{end}}{{else}}{{bound}}{{end}};{{end}}' \
        '{{each}}[{{type}}]{{end}} {{type}}'
    try 0 'prof-table a.csv --template t.html --sort -total_us'
    local name='&lt;b&gt;{{type}}&amp;&quot;'
    prints "<h1 data-us=\"2500000\">$name: 2.50 s</h1>" '–;Add;cube;' "[$name][Add][\\x1b[31m] $name"
    try 0 'prof-table a.csv --template t.html -w false'
    prints
}

@test "--template is filled once, however many records there are" {
    put t.html 'from {{n}}{{each}}' '{{raw n}}{{end}}'
    agree '{ echo n; seq 10002; } | prof-table --template t.html' 'echo from 1; seq 10002'
}

@test "a bad template gets its line and cause, and no output" {
    put a.csv type Add
    for case in '{{type|{{ has no }}' '{{nope}}|no column "nope"' '{{if type}}|no {{end}}' \
        '{{end}}|has no {{if}}' '{{each}}{{else}}{{end}}|{{else}} has no' '{{}}|no column' \
        "$(printf '{{each}}%.0s' {0..64})|nested"; do
        put t.html first "${case%|*}"
        try 2 'prof-table a.csv --template t.html -o out.html'
        says t.html:2 "${case#*|}"
        [ ! -e out.html ]
    done
    try 1 'prof-table a.csv --template gone.html'
    says gone.html
    try 2 'prof-table a.csv --template /dev/null'
    put t.html '{{type}}'
    for options in --html '--bar type' '-o t.html'; do
        try 2 "prof-table a.csv --template t.html $options"
    done
}

@test "--top keeps all its rows, also beyond those that are held" {
    { echo a && seq -f %070g 60000; } >a.csv
    try 0 'prof-table --csv --no-header -n 50000 <a.csv | wc -l'
    prints 50000
}
