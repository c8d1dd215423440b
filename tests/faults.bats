#!/usr/bin/env bats
# Bad input and a hostile machine: a clear message, the right status, and nothing half written.
# shellcheck disable=SC2016,SC2154

load helper

@test "bad rows are named and the rest is processed; after ten, a count" {
    { printf '%s\n' type,duration_us A,1 A A,2,3 && seq 12 | sed 's/.*/A,x&/' && echo A,4; } >k.csv
    try 1 'prof-kernels k.csv -c total_us --no-header'
    prints 5.000
    says 'k.csv:3: expected 2 cells, found 1' 'k.csv:5: duration_us: expected a number, found "x1"' '14 bad rows'
    same "${#stderr_lines[@]}" 11
    try 0 'prof-kernels k.csv --skip-bad'
    says 'warning: k.csv:3'
    try 0 'prof-kernels k.csv --skip-bad -q'
    says_nothing
    try 1 'prof-kernels k.csv --skip-bad --strict'
}

@test "a message cannot act on the terminal" {
    put k.csv type,duration_us $'A,\e[2Jx'
    try 1 'prof-kernels k.csv'
    says 'found "\x1b[2Jx"'
}

@test "a file cut at any byte is never misread in silence" {
    put k.csv type,name,duration_us 'A,"a,b",12.5' 'A,c,100.25'
    prof-export kernels k.csv -c type,duration_us --ndjson >k.json
    for file in k.csv k.json; do
        try 0 "prof-kernels $file -c total_us --no-header"
        prints 112.750
        for ((size = 1; size < $(wc -c <$file); size++)); do
            head -c "$size" $file >cut.txt
            run --separate-stderr prof-kernels cut.txt -c total_us --no-header
            [ "$status" -le 1 ] || fail "$file at $size: status $status"
            [[ -n $stderr || $output =~ ^(|12.500|112.750)$ ]] || fail "$file at $size: $output"
        done
        try 0 "head -n -1 $file | prof-kernels -c total_us --no-header"
        prints 12.500
    done
}

@test "binary input is named, with the command that would work" {
    put k.csv type,duration_us
    tar -czf k.tar.gz k.csv
    printf 'PK\x03\x04rest' >k.xlsx
    printf 'ab\0\0\0c' >k.bin
    for case in 'k.tar.gz:tar xf' 'k.xlsx:save the sheet as CSV' 'k.bin:binary data' 'none.csv:No such file'; do
        try 1 "prof-kernels ${case%%:*}"
        says "${case%%:*}" "${case#*:}"
        prints ''
    done
}

@test "records of the wrong kind are named" {
    try 1 'prof-export comm "$DEMO" -o comm.csv && prof-kernels <comm.csv'
    says 'found comm records' 'prof-export kernels RUN | prof-kernels'
    put l2_cache.csv 'Stream Id,Task Id,Hit Rate,Victim Rate,Op Name' 2,1,0.5,0.1,a
    try 1 'prof-kernels l2_cache.csv'
    says 'expected kernels'
}

@test "input past a limit is refused, in little memory" {
    need_plain_build
    { printf 'type,duration_us\n"' && head -c 20000000 /dev/zero | tr '\0' x; } >long.csv
    tail -n 1 long.csv | tr -d '"' >header.csv
    seq -s , 5000 | sed 's/[0-9][0-9]*/c&/g' >wide.csv
    printf '{"duration_us":1,"a":%s1}\n' "$(printf '[%.0s' {1..70})" >deep.json
    for case in 'long.csv:16 MiB' 'header.csv:16 MiB' 'wide.csv:4096 columns' 'deep.json:limit of 64'; do
        try 1 "ulimit -v 400000; prof-kernels -j 2 ${case%%:*}"
        says "${case#*:}"
    done
}

@test "no memory left is a message" {
    need_plain_build
    { echo name,duration_us && seq 900000 | sed 's/$/,1/'; } >k.csv
    try 1 'ulimit -v 40000; prof-kernels k.csv --by name -o out.csv'
    says 'out of memory'
    [ ! -e out.csv ]
}

@test "numbers and sums that overflow are errors" {
    put k.csv type,duration_us A,1e30
    try 1 'prof-kernels k.csv'
    says 'fits in 64 bits'
    put k.csv type,duration_us A,9e15 A,9e15
    try 1 'prof-kernels k.csv'
    says overflows
    prints ''
}

@test "a full disk fails, and a closed pipe is silent" {
    try 1 'prof-kernels "$DEMO" >/dev/full'
    says 'No space left'
    { echo name,duration_us && seq 200000 | sed 's/$/,1/'; } >k.csv
    try 0 'set +o pipefail; prof-export kernels k.csv -c name | head -n 1'
    prints name
    says_nothing
    try 0 'set +o pipefail; trap "" PIPE; prof-export kernels k.csv -c name | head -n 1'
    says_nothing
}

@test "--output appears whole or not at all" {
    mkdir out
    put out/sum.csv old
    put bad.csv type,duration_us A,x
    try 1 'prof-kernels bad.csv -o out/sum.csv'
    try 1 'ulimit -f 1; prof-export kernels "$DEMO" -o out/sum.csv'
    says 'cannot write'
    same "$(<out/sum.csv)" old
    same "$(ls -A out)" sum.csv
    try 1 'prof-kernels "$DEMO" -o nowhere/sum.csv'
    says 'nowhere/sum.csv: cannot write'
}

@test "--output follows a link, keeps the mode, and writes a FIFO in place" {
    put k.csv type,duration_us A,1
    put real.csv old
    chmod 600 real.csv
    ln -s real.csv link.csv
    try 0 'prof-kernels k.csv -c type -o link.csv && cat real.csv && stat -c %a real.csv'
    prints type A 600
    mkfifo fifo
    try 0 'cat fifo & prof-kernels k.csv -c type -o fifo; wait'
    prints type A
    [ -p fifo ]
}

@test "--output never replaces an input" {
    put k.csv type,duration_us A,1
    try 2 'prof-kernels k.csv -o ./k.csv'
    says 'is also an input'
    try 2 'prof-kernels -o k.csv <k.csv'
    same "$(<k.csv)" $'type,duration_us\nA,1'
}

@test "a signal in the middle of a write leaves no file of that name" {
    mkfifo feed
    for signal in TERM KILL; do
        mkdir "$signal"
        prof-export kernels -o "$signal/k.csv" <feed 3>&- &
        local writer=$!
        exec 8>feed
        # This is more than a pipe holds, so the tool is well into its output when it returns.
        { echo name,duration_us && seq 400000 | sed 's/$/,1/'; } >&8
        kill -"$signal" "$writer"
        local code=0
        wait "$writer" || code=$?
        exec 8>&-
        same "$(kill -l "$code")" "$signal"
        same "$(ls "$signal")" ''
    done
    same "$(ls -A TERM)" ''
    try 0 'printf "name,duration_us\nk,1\n" | prof-export kernels -c name -o TERM/k.csv && cat TERM/k.csv'
    prints name k
}

@test "a failing or missing prof-export fails the filter" {
    mkdir bin empty
    try 1 'prof-kernels empty -o sum.csv'
    says prof-export empty
    [ ! -e sum.csv ]
    cp "$BUILD/bin/prof-kernels" bin
    try 1 'PATH=/nowhere bin/prof-kernels "$DEMO"'
    says 'cannot start prof-export'
    put bin/prof-export '#!/bin/sh' 'printf "type,duration_us\nA,1\n"' 'kill -KILL $$'
    chmod +x bin/prof-export
    try 1 'bin/prof-kernels "$DEMO"'
    says 'ended by a signal'
}

@test "on a terminal, no input gives the usage" {
    command -v script >/dev/null || skip "script is not installed"
    try 2 'script -qec prof-kernels /dev/null </dev/null'
    [[ $output == *Examples:* ]]
}

@test "a document on a filter's input is named as the user gave it" {
    mkdir rank3
    put t.json '[{"ph":"X","name":"AscendCL@copy","pid":1,"tid":2,"ts":"1.0","dur":3},'
    try 1 'cat t.json | TMPDIR=$PWD/rank3 prof-api --by rank,name -c rank,name --no-header'
    prints ,copy
    says 'prof-export: stdin: byte'
    try 1 'prof-api <(cat t.json)'
    says 'prof-export: /dev/fd/'
}

@test "a fault in a profile's record names the vendor's file and line" {
    put run/rank1/kernel_details.csv 'Name,Type,Duration(us)' a,A,2 b,B,-3
    try 1 'prof-kernels run -r 1'
    says 'run/rank1/kernel_details.csv:3: duration_us: expected zero or more'
}

# The pause begins when the FIFO is opened, which is after the first file has started the clock.
@test "long work shows progress on a terminal, and takes it away again" {
    command -v script >/dev/null || skip "script is not installed"
    put k.csv type,duration_us Add,1
    mkfifo late
    put slow.sh '{ sleep 1.1; cat k.csv; } >late &' 'prof-kernels k.csv late k.csv -c count "$@"'
    try 0 'script -qec "sh slow.sh" /dev/null </dev/null'
    [[ $output == *' MiB read'*$'\r\e[K'count*3* ]] || fail "$output"
    try 0 'script -qec "sh slow.sh -q" /dev/null </dev/null | tr -d "\r"'
    prints count 3
}

@test "--output never replaces a file of a profile" {
    put run/kernel_details.csv 'Name,Type,Duration(us)' a,A,2
    cp run/kernel_details.csv saved.csv
    for tool in 'prof-export kernels' prof-kernels; do
        try 2 "$tool run -o run/kernel_details.csv"
        says 'is a file of the profile'
        cmp saved.csv run/kernel_details.csv
        try 0 "$tool run -o run/result.csv"
    done
    try 0 'ls -A run'
    prints kernel_details.csv result.csv
}

@test "setup enables the repository CRB on RHEL, and names it if packages are still missing" {
    put mock/dnf '#!/bin/sh' \
        '[ "$1" != repolist ] || { echo "crb-source Sources"; echo "crb CodeReady Builder"; exit; }' \
        'echo "dnf $*"; exit 1'
    put mock/sudo '#!/bin/sh' 'exec "$@"'
    chmod +x mock/*
    ln -s "$(type -P bash)" "$(type -P awk)" mock
    try 1 'PATH=$PWD/mock CC=false "$ROOT/tests/setup.sh"'
    [[ $output == *'dnf install -y --enablerepo=crb gcc '*jq-devel* ]] || fail "$output"
    says CRB EPEL
}
