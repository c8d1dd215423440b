#!/usr/bin/env bats
# Files as people save them give the clean file's result, or a message that names the cause.
# shellcheck disable=SC2016

load helper

READ='prof-export kernels -c name,start_us,duration_us,block_dim,input_shapes'

clean() {
    put clean.csv 'Name,Start Time(us),Duration(us),Block Dim,Input Shapes' \
        '矩阵乘,1764246877073569.640,1892.92,40,"""8,16;1"""' 'Add,1764246877075462.561,0.5,1,N/A'
}

# reads_clean FILE
reads_clean() {
    try 0 "$READ $1 --no-header" || return
    prints '矩阵乘,1764246877073569.640,1892.920,40,8x16;1' 'Add,1764246877075462.561,0.500,1,' || return
    says_nothing
}

@test "encodings" {
    clean
    reads_clean clean.csv
    { printf '\xef\xbb\xbf' && cat clean.csv; } >f.csv
    reads_clean f.csv
    for encoding in UTF-16 UTF-16LE UTF-16BE GBK; do
        iconv -f UTF-8 -t "$encoding" clean.csv >f.csv
        reads_clean f.csv
        reads_clean '<f.csv'
    done
}

@test "GBK that first shows far into a file" {
    { echo name,duration_us && seq 9000 | sed 's/^/plain,/' && echo 矩阵乘,0; } | iconv -f UTF-8 -t GBK >f.csv
    try 0 'prof-kernels f.csv --by name -c name,count --no-header'
    prints plain,9000 矩阵乘,1
}

@test "text in another encoding is refused" {
    printf 'name,duration_us\ncaf\xe9s,1\n' >f.csv
    try 1 'prof-kernels f.csv --by name'
    says 'f.csv:2: name: expected text in UTF-8' '\xe9'
}

@test "line ends" {
    clean
    sed 's/$/\r/' clean.csv >f.csv
    reads_clean f.csv
    tr '\n' '\r' <clean.csv >f.csv
    reads_clean f.csv
}

@test "a missing last newline matters only if the last cell does" {
    printf 'type,duration_us,note\nA,12,x' >f.csv
    try 0 'prof-kernels f.csv -c total_us --no-header'
    prints 12.000
    says_nothing
    printf 'type,duration_us\nA,12' >f.csv
    try 0 'prof-kernels f.csv -c total_us --no-header'
    prints 12.000
    says 'may be cut off'
}

@test "semicolons and decimal commas, with timestamps that kept their point" {
    put f.csv 'Name;Start Time(us);Duration(us);Block Dim;Input Shapes' \
        $'矩阵乘;1764246877073569.640\t;1.892,92;40;"""8,16;1"""' $'Add;1764246877075462.561\t;0,500;1;N/A'
    reads_clean f.csv
}

@test "tabs, and a sep= line" {
    put f.csv $'Name\tStart Time(us)\tDuration(us)\tBlock Dim\tInput Shapes' \
        $'矩阵乘\t1764246877073569,640\t1892,92\t40\t"""8,16;1"""' $'Add\t1764246877075462,561\t0,5\t1\t'
    reads_clean f.csv
    { echo 'sep=|' && tr '\t' '|' <f.csv; } >g.csv
    reads_clean g.csv
}

@test "thousands separators and exponents" {
    put f.csv 'Name,Start Time(us),Duration(us),Block Dim,Input Shapes' \
        '矩阵乘,"1,764,246,877,073,569.640","1,892.92",40.0,"""8,16;1"""' \
        'Add,1.764246877075462561E+15,5e-1,1,'
    reads_clean f.csv
}

@test "a number that can be read two ways is refused" {
    put f.csv type,duration_us 'A,"1,234"'
    try 1 'prof-kernels f.csv'
    says 'f.csv:2: duration_us:' 'two ways'
    put f.csv 'type;duration_us;block_dim' 'A;1;1.000'
    try 1 'prof-kernels f.csv --by block_dim'
    says 'two ways'
    put f.csv type,duration_us A,1.5 'A,"12,5"'
    try 1 'prof-kernels f.csv'
    says 'f.csv:3: duration_us: expected a number, found "12,5"'
}

@test "title rows, empty rows and trailing separators" {
    clean
    { printf '%s\n' 'Kernels of rank 0' 'Exported,2026' '' ',,,,' && sed 's/$/,,/; 2a ,,,,,,' clean.csv && echo; } >f.csv
    reads_clean f.csv
    sed '2,$s/$/,/' clean.csv >f.csv
    reads_clean f.csv
}

@test "one row with a cell too many is bad, even if its last is empty" {
    put f.csv name,duration_us,note a,1,x b,2,5, c,3,y
    try 1 'prof-kernels f.csv --by none -c total_us --no-header'
    prints 4.000
    says 'f.csv:3: expected 3 cells, found 4'
}

@test "headers in another case, spacing or unit" {
    clean
    sed '1s/.*/ NAME ,start time (US),Duration（us）,block_dim,INPUT SHAPES/' clean.csv >f.csv
    reads_clean f.csv
    put f.csv 'Op Name,Task Duration(ms)' a,1.5
    try 0 'prof-kernels f.csv --by name -c total_us --no-header'
    prints 1500.000
}

@test "a row of totals is not counted again" {
    put f.csv 'Name,Type,Duration(us)' a,A,1 Sum,Sum,2 Total,,3
    try 0 'prof-kernels f.csv --by none -c count,total_us --no-header'
    prints 2,3.000
    says 'f.csv:4: left out a row of totals'
}

@test "two columns of one name are refused" {
    put f.csv type,duration_us,duration_us A,1,2
    try 1 'prof-kernels f.csv'
    says 'two columns are named "duration_us"'
}

@test "rounded start times: totals work, and steps and gaps say why they do not" {
    put f.csv 'Name,Type,Accelerator Core,Start Time(us),Duration(us)' \
        a,A,AI_CORE,1.69512E+15,1 b,A,AI_CORE,1.69512E+15,2
    try 0 'prof-kernels f.csv -c total_us --no-header'
    prints 3.000
    says_nothing
    for command in 'prof-steps f.csv' 'prof-steps gaps f.csv' 'prof-export kernels f.csv | prof-steps'; do
        try 1 "$command"
        says 'rounded by a spreadsheet'
    done
}

@test "a bare Task Start Time is in ns or us, as its rows show" {
    local head='Op Name,Task Start Time,Task Duration(us)'
    put ns.csv "$head" a,5000000,10 b,5012000,10 c,5030000,1
    put us.csv "$head" a,5000,10 b,5012,10 c,5030,1
    agree 'prof-export kernels ns.csv' 'prof-export kernels us.csv'
    put ns.csv "$head" a,1690000000000000001,10
    try 0 'prof-export kernels ns.csv -c start_us --no-header'
    prints 1690000000000000.001
}

@test "quotes out of place are read as libcsv reads them" {
    put f.csv name,duration_us '5" disk,3' ' "a,b" ,2' '"x"y",1'
    try 0 'prof-kernels f.csv --by name -c name --no-header'
    prints '"5"" disk"' '"a,b"' '"x""y"'
}

@test "any locale, and paths with spaces, quotes and other scripts" {
    cp -R "$DEMO" "性能 \"a\" 'b' \$c"
    agree 'prof-kernels "$DEMO"' 'LC_ALL=de_DE.UTF-8 TZ=Asia/Shanghai prof-kernels 性能*'
}

@test "quotes and blanks inside a shape are dropped, however it is quoted" {
    put f.csv 'Name,Duration(us),Input Shapes' 'a,1,"""8, 16"";""1024,4096"""' 'b,1,"""N/A"""'
    try 0 'prof-export kernels f.csv -c name,input_shapes --no-header'
    prints 'a,8x16;1024x4096' b,
}

@test "a row of units is named, whichever columns are read" {
    for units in ',,ms,(%)' '-,-,-,-' ',-,[us],'; do
        put k.csv 'Name,Type,Duration(us),Load' "$units" a,A,2,5
        try 1 'prof-export kernels k.csv -c name,type --no-header'
        prints a,A
        says 'k.csv:2: expected a record, found a row of units'
        try 0 'prof-export kernels k.csv -c all --skip-bad --no-header | wc -l'
        prints 1
    done
}

@test "full-width brackets are brackets in any header" {
    put k.csv 'Name,Duration（us）,cube_utilization（%）,read_bw（GB/s）' a,2,50,7
    try 0 'prof-export kernels k.csv -c duration_us,cube_utilization_pct,read_bw_gb_per_s'
    prints duration_us,cube_utilization_pct,read_bw_gb_per_s 2.000,50,7
}

@test "another file's header in a stream is named as such" {
    put a.csv 'Name,Type,Duration(us)' a,A,2
    put b.csv 'Device_id,Name,Type,Duration(us)' 0,b,A,3
    try 1 'cat a.csv b.csv | prof-kernels'
    says "stdin:3: expected 3 cells, found 4; if this is another file's header"
    try 0 'prof-kernels a.csv b.csv -c total_us --no-header'
    prints 5.000
}
