#!/usr/bin/env bats
# --where remembers libjq's answers. No record may get another's, unless libjq would agree.
# shellcheck disable=SC2016,SC2154

load helper

# as_jq INPUT EXPRESSION...: each keeps what it does when libjq is shown every record whole, which
# `. as $all` brings about. It must keep some records, and not all.
as_jq() {
    local expression
    for expression in "${@:2}"; do
        export expression
        agree "$1 -w \"\$expression\"" "$1 -w \". as \\\$all | \$expression\"" || return
        [ "${#lines[@]}" -lt "$(bash -c "$1" | wc -l)" ] || fail "$expression keeps all" || return
    done
}

durations() {
    put k.csv name,type,duration_us,wait_us a,A,5,1 b,A,4.999,2 c,B,5.001,2.5 d,B,5,6 e,A,,0 \
        f,B,7,7 g,A,0,1 hh,B,2.5,2.5 i,A,1000,1 j,A,6,1 k,B,3,9 l,B,9007199254740.993,1
}

@test "numbers share an answer only where every comparison is the same" {
    durations
    as_jq 'prof-export kernels k.csv -c name' '.duration_us > 5' '.duration_us >= 5' \
        '5 == .duration_us' '.duration_us != 5e0' '.duration_us < .5e1' '.duration_us == null' \
        '.duration_us > 2.5 and .duration_us <= 6 or .wait_us > 8' '.duration_us > 9007199254740' \
        'if .type == "A" then .duration_us > 5 else .wait_us < 3 end' '.duration_us > 5 | not'
}

@test "a number that is more than compared is told from every other" {
    durations
    as_jq 'prof-export kernels k.csv -c name' '.duration_us > 2 + 3' '.duration_us > 3 * .wait_us' \
        '.wait_us + .duration_us > 7' '.duration_us > .wait_us' '9 - 3 < .duration_us' \
        '.duration_us > 1 and .duration_us % 2 == 0' '-.wait_us > -2' '(.duration_us // 9) > 6' \
        '.duration_us > 0 and (.duration_us | floor == 4)' '.wait_us > 2 - 1e-9'
}

@test "a column is read in any spelling, and wherever the record is passed on" {
    durations
    as_jq 'prof-export kernels k.csv -c name' '.["type"] == "A"' '."wait_us" > 2' \
        'select(.type == "A") | .wait_us == 1' '(select(.type == "A")) | .wait_us == 1' \
        'select(.type == "A").wait_us == 1' '[select(.type == "A")][0].wait_us == 1' \
        'select(.type == "B") | to_entries | any(.value == 7)' '.type as $t | .wait_us > 2' \
        '(.name | length > 1) or .wait_us > 8' '"\(.type)" == "A"' '{type} == {type: "A"}' \
        '.["ty" + "pe"] == "A"' '.x = 1 | .type == "A"' 'getpath(["type"]) == "A"' \
        'if (.name | test("a")) then true else tojson | test("B") end' \
        $'.wait_us > 2 # "\n and .type == "B"' '.type | IN("A", "C")' \
        '.name |= ascii_upcase | .wait_us == 1' 'null[select(.wait_us == 1) | "x"] == null'
}

@test "a string does not get the answer of a number or an array with its text" {
    put r.ndjson '{"a":1}' '{"a":"1"}' '{"a":[1]}' '{"a":"[1]"}' '{"a":1}' '{"a":true}' '{"a":-3}'
    as_jq 'prof-table --csv r.ndjson' '.a == 1' '.a == "1"' '.a | type == "array"' '.a > 0'
}

@test "an operator sees all of a record that select() gives it" {
    put r.ndjson '{"a":{"b":1},"b":1}' '{"a":{"b":1},"b":2}' '{"a":{"a":1,"b":3},"b":3}' '{"a":{"a":1,"b":3},"b":4}'
    as_jq 'prof-table --csv r.ndjson' '.a < select(true)' '.a < (select(true))'
}

@test "every record on which --where fails is reported" {
    put k.csv name,duration_us a,1 a,1 a,1
    try 0 "prof-kernels k.csv --skip-bad -w '.name + 1'"
    says k.csv:{2,3,4}': --where'
}

@test "threads: --where over more values than it remembers" {
    awk 'BEGIN { print "name,duration_us"; for (i = 0; i < 60000; i++) print "k" i % 50000 "," i }' >k.csv
    try 0 "prof-kernels k.csv -j 2 -w '.name | endswith(\"7\")' --by none -c count,total_us --no-header"
    prints 6000,180012000.000
}
