# prof-advise --rules and --list-rules.
# shellcheck disable=SC2016,SC2154

load helper

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    put k.csv rank,step,name,type,core,start_us,duration_us,block_dim,input_dtypes \
        "0,1,a,It's {cost},AI_CORE,0,60,2,FLOAT" 0,1,b,Sort,AI_CORE,60,30,,INT32 0,1,c,Cast,AI_CORE,90,10,8,FLOAT
}

# gives COLUMNS EXPECTED LINE...: the finding of the rule `mine`.
gives() {
    put my.rules 'rule: mine' "${@:3}"
    try 0 "prof-advise k.csv --rules my.rules --ndjson | jq -r 'select(.rule == \"mine\") | [$1] | join(\"|\")'" || return
    prints "$2"
}

# refuses MESSAGE LINE...
refuses() {
    put my.rules "${@:2}"
    try 2 'prof-advise k.csv --rules my.rules' || return
    prints
    says "$1"
}

@test "there are twenty rules, and the installed file of them is one that --rules takes" {
    try 0 'prof-advise --list-rules -c rule --no-header | xargs'
    prints 'host tiny sync stall compile alloc loader wait bubble exposed small slow-transfer imbalance aicpu layout cast fp32-cube cube-idle vector-idle fusible'
    agree 'prof-advise "$DEMO"' 'prof-advise "$DEMO" --rules "$ROOT/share/advice.rules"'
}

@test "a condition and a stake make a rule, with a gain, a finding and a command" {
    gives .count,.stake_us,.gain_us,.finding,.command \
        "1|15|15|The stake is 15.00 us (15.0% of the step) on rank 0; all of it in Sort.|prof-kernels k.csv -r 0 -w '.type == \"Sort\"' --by type -n 10 | prof-table" \
        'where: .type == "Sort"' 'stake: .duration_us / 2'
    try 0 'prof-advise --list-rules --rules my.rules -c rule,reads,gain | tail -n 1'
    prints mine,kernels,kernels
}

@test "a stake is cut to the nanosecond and to the kernel, and an unknown value gives none" {
    gives .count,.stake_us '3|33.333' 'stake: .duration_us / 3'
    gives .count,.stake_us '3|100' 'stake: 1000'
    gives .count,.stake_us '2|20' 'stake: .block_dim * 5 | if . > 10 then 10 else . end'
    gives .count,.stake_us '1|20' 'stake: (.duration_us - 40) as $over # the excess' '  | $over'
}

@test "a rule replaces the built-in one of its name, and can read other records" {
    put my.rules 'rule: cast' 'stake: 0' '' 'rule: long' 'reads: steps' 'stake: .step_us - 80' 'only: npu' \
        'rule: elsewhere' 'only: gpu' 'stake: 5'
    try 0 'prof-advise k.csv --rules my.rules -c rule,stake_us,gain_us --no-header'
    prints long,20.000,
}

@test "patterns: the first line that fits is used, and a value stays text" {
    gives .finding,.remedy,.command "60.00 us in It's {cost} on FLOAT, 2 blocks [sic]|second|echo 'It'\\''s {cost}' {a: 1}" \
        'stake: .duration_us' 'finding: {part} in {type}[ of {op}][ on {input_dtypes}],' '   {block_dim:block} [sic]' \
        'remedy: {?gpu}first' 'remedy: {?input_dtypes=FLO}second' 'remedy: third' 'command: echo {type} {a: 1}'
}

@test "patterns: a number can be tested, a bracket in a blank is text, and a finding is never empty" {
    gives .finding,.remedy 'The stake is 100.00 us (100.0% of the step) on rank 0.|3 ]s' '  stake: .duration_us' \
        '  finding: {op}' '  remedy: {?block_dim=8}no' '  remedy: {?block_dim=2}{count:]}'
}

@test "a word in a string or a comment is no column" {
    gives .count '' 'where: .type == "source" # not the op' 'stake: 1'
    [[ $stderr != *'mine could not run'* ]]
}

@test "a rule whose column is not recorded says so" {
    gives .count '' 'stake: .aic_mte2_us'
    says 'mine could not run: no pipe time is recorded'
}

@test "a file as an editor on Windows saves it is read" {
    printf '%s\r\n' '# 类型' 'Rule: mine' 'stake : .duration_us' 'remedy: 融合' | iconv -f UTF-8 -t UTF-16 >my.rules
    try 0 'prof-advise k.csv --rules my.rules -n 1 -c rule,stake_us,remedy --no-header'
    prints mine,100.000,融合
}

@test "a bad file gets its line and its cause" {
    refuses 'my.rules:3: where '\''.type =='\'': syntax error' '# mine' 'rule: a' 'where: .type ==' 'stake: 1'
    refuses 'my.rules:2: stake: kernels have no column "durration_us"; there are rank,' 'rule: a' 'stake: .durration_us'
    refuses 'my.rules:3: finding: gaps have no column "type"' 'rule: a' 'reads: gaps' 'finding: {type}' 'stake: 1'
    refuses 'my.rules:2: needs: kernels have no column "x"' 'rule: a' 'needs: type x' 'stake: 1'
    refuses 'my.rules:2: remedy: expected as many [ as ]' 'rule: a' 'remedy: [{type}' 'stake: 1'
    refuses 'my.rules:2: remedy: expected as many [ as ]' 'rule: a' 'remedy: [ {count:]}' 'stake: 1'
    refuses 'my.rules:5: remedy: kernels have no column "tpye"' 'rule: a' 'remedy: x' ' y' 'stake: 1' 'remedy: {?tpye=Cast}' 'remedy: z'
    refuses 'my.rules:2: expected a line that starts with one of rule: about:' 'rule: a' 'steak: 1'
    refuses 'my.rules:1: expected "rule: NAME" before' 'stake: 1'
    refuses 'my.rules:1: rule: a has no line such as "stake:' 'rule: a' 'where: true'
    refuses 'my.rules:2: stake: expected a value' 'rule: a' 'stake:'
    refuses 'my.rules:3: stake: a already has one, on line 2' 'rule: a' 'stake: 1' 'stake: 2'
    refuses 'my.rules:3: rule: a is already on line 1' 'rule: a' 'stake: 1' 'rule: a'
    refuses 'my.rules:2: reads: expected one of kernels gaps' 'rule: a' 'reads: tensors' 'stake: 1'
    refuses 'my.rules:3: gain: expected one of none host' 'rule: a' 'reads: gaps' 'gain: kernels' 'stake: 1'
    refuses 'my.rules: expected a line such as "rule: NAME", found no rules' '# nothing'
    try 1 'prof-advise k.csv --rules absent.rules'
    says 'absent.rules: No such file'
    try 2 'prof-advise k.csv --rules my.rules -o my.rules'
    same "$(<my.rules)" '# nothing'
}

@test "an expression that fails on a record is an error, given once" {
    put my.rules 'rule: a' 'stake: .type' 'rule: b' 'where: .type - 1' 'stake: 1' 'rule: c' 'stake: input'
    try 1 'prof-advise -q k.csv --rules my.rules -o out.csv'
    says 'my.rules:2: stake: expected a number of microseconds' 'my.rules:4: where: string' 'my.rules:7: stake: '
    [ "${#stderr_lines[@]}" -eq 3 ]
    [ ! -e out.csv ]
}

@test "threads: stakes are libjq's, whichever thread asks and whatever it remembers" {
    awk 'BEGIN {
        print "rank,step,name,type,core,start_us,duration_us"
        for (i = 0; i < 12000; i++) {
            printf "0,1,k,T%d,AI_CORE,%d,%d.%03d\n", i % 3, i * 20, i / 1000, i % 1000
            if (i > 6000 && i % 3) { count++; ns += i }
        }
        printf "%d,%d.%03d\n", count, ns / 1000, ns % 1000 >"expected"
    }' >many.csv
    local where='where: .duration_us > 6 and .type != "T0"' jobs
    put my.rules 'rule: plain' "$where" 'stake: .duration_us' 'rule: asked' "$where" 'stake: (.duration_us)' \
        'rule: fails' 'stake: if .duration_us > 11 then error("at \(.duration_us)") else 0 end'
    for jobs in 1 4; do
        try 1 "PROF_CHUNK_BYTES=4096 prof-advise -q many.csv --rules my.rules -j $jobs -c rule,count,stake_us"
        [[ $output == *"plain,$(<expected)"*"asked,$(<expected)"* ]] || fail "$output"
        same "$stderr" 'prof-advise: my.rules:8: stake: at 11.001'
    done
}

@test "threads: a user's expression sees its own columns and no other, on every thread" {
    awk 'BEGIN {
        print "rank,step,name,type,core,start_us,duration_us"
        for (i = 0; i < 9000; i++) printf "0,1,k,T,AI_CORE,%d,10\n", i * 20
    }' >many.csv
    put my.rules 'rule: mine' 'stake: .start_us * 0 + length'
    try 0 'PROF_CHUNK_BYTES=4096 prof-advise -q many.csv --rules my.rules -j 4 -c rule,count,stake_us'
    holds "$output" mine,9000,9000.000
}
