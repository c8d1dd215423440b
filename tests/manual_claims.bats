#!/usr/bin/env bats
# The exceptions that prof(7) makes to its own general rules.
# shellcheck disable=SC2016

load helper

@test "some tools need a kind, records or an operand" {
    try 2 'prof-export "$DEMO"'
    says 'expected a kind of record'
    for tool in prof-table 'prof-plot bars'; do
        try 1 "$tool \"\$DEMO\""
        says 'expected records, found a profile'
    done
    try 2 'prof-report - </dev/null'
    says 'save a stream first'
    agree 'prof-predict "$DEMO" -t H200' 'PROFILE_DIR=$DEMO prof-predict -t H200 </dev/null'
}

@test "a GPU's kernel names are quoted in CSV, and not in TSV" {
    try 1 'prof-export kernels "$DEMO" | grep -c \"'
    prints 0
    try 0 'prof-export kernels "$DEMO-gpu" -c name -n 1 --no-header'
    [[ $output == \"*,*\" ]]
    local quoted=$output
    try 0 'prof-export kernels "$DEMO-gpu" -c name -n 1 --no-header --tsv'
    same "\"$output\"" "$quoted"
}

@test "out of its directory, a table has no rank, and a database or a trace its own" {
    generate made ranks=2 steps=1 kernels=4 collectives=1 form=db
    cp made/rank1*/*/ascend_pytorch_profiler_1.db lone.db
    cp "$DEMO"/rank1*/*/kernel_details.csv lone.csv
    cp "$DEMO-gpu"/rank1* lone.json.gz
    for case in 'lone.csv:,' 'lone.db:1,' 'lone.json.gz:1,lone'; do
        try 0 "prof-export kernels ${case%:*} -c rank,capture -n 1 --no-header"
        prints "${case#*:}"
    done
}

@test "CSV and NDJSON go together as two files, and not in one stream" {
    prof-export kernels "$DEMO" -r 0 -o 0.csv
    prof-export kernels "$DEMO" -r 1 -o 1.json --ndjson
    agree 'prof-kernels "$DEMO" -r 0,1' 'prof-kernels 0.csv 1.json'
    try 1 'cat 0.csv 1.json | prof-kernels'
    try 1 'cat 1.json 0.csv | prof-kernels'
}

@test "the locale changes how a bar is drawn, and no record" {
    agree 'LC_ALL=C prof-kernels "$DEMO"' 'LC_ALL=C.UTF-8 prof-kernels "$DEMO"'
    put k.csv name,count a,1
    try 0 'LC_ALL=C.UTF-8 prof-table --bar count k.csv'
    [[ $output == *█* ]]
    try 0 'LC_ALL=C prof-table --bar count k.csv'
    [[ $output == *'#'* && $output != *█* ]]
}

@test "rankings come largest first, and steps by rank" {
    try 0 'prof-comm stragglers "$DEMO" -c rank --no-header'
    prints 2 3 1 0
    try 0 'prof-steps "$DEMO" -r 0,2 --step 1,2 -c rank,step --no-header'
    prints 0,1 0,2 2,1 2,2
}

@test "a stream with all its columns gives the advice of its profile" {
    agree 'prof-advise "$DEMO" -c rule,stake_us,gain_us,finding,remedy' \
        'prof-export kernels,steps,comm,links,calls,api,settings "$DEMO" -c all |
         prof-advise -c rule,stake_us,gain_us,finding,remedy'
}

@test "--time takes timestamps, and a choice that matches nothing draws no warning" {
    for choice in '--time 0..1s' '--name nothing' '--where false'; do
        try 0 "prof-kernels \"\$DEMO\" -c count --strict $choice"
        prints count
        says_nothing
    done
}

@test "--quiet shows the warning that fails the run" {
    try 0 'prof-kernels "$DEMO" -r 9 --quiet'
    says_nothing
    try 1 'prof-kernels "$DEMO" -r 9 --quiet --strict'
    says 'no rank 9'
}

@test "prof-export passes on the negative duration that a filter refuses" {
    put k.csv name,type,duration_us a,A,-1
    try 0 'prof-export kernels k.csv -c duration_us --no-header'
    prints -1.000
    try 1 'prof-kernels k.csv'
    says 'expected zero or more'
}
