#!/usr/bin/env bats
# shellcheck disable=SC2016

load ../helper
load ../pictures

@test "the kernel table of train-4rank's rank 0" {
    need_samples
    try 0 'prof-export kernels "$SAMPLES/train-4rank" -r 0 | prof-kernels | prof-table -c type,core,count,total_us,share_pct --bar total_us'
    same "$(tr -s ' ' <<<"${lines[2]}")" \
        'FlashAttentionScoreGrad MIX_AIC 28 63.13 ms ████████████████████ 27.29%'
}

@test "real kernels go through every format and come back the same" {
    need_samples
    try 0 'prof-export kernels "$SAMPLES/train-4rank" -r 0 -o k.csv'
    agree 'cat k.csv' 'prof-table --ndjson k.csv | prof-table --tsv | prof-table --excel | prof-table --jq . --csv'
    shows 1764246877073569.640
}

@test "the memory curve has the peaks of the records" {
    need_samples
    try 0 'prof-memory curve "$SAMPLES/train-4rank" -r 0 | prof-plot line'
    shows 'PTA+GE allocated, peak 10.04 GiB' 'PTA+GE reserved, peak 10.13 GiB' 'APP reserved, peak 11.65 GiB'
    fits 28 80
}

@test "train-4rank's steps and links" {
    need_samples
    try 0 'prof-steps "$SAMPLES/train-4rank" | prof-plot bars --svg | xmllint -'
    shows 'rank 0, computing: 231.29 ms' 'rank 3, computing: 401.13 ms'
    try 0 'prof-comm links "$SAMPLES/train-4rank" | prof-plot heat'
    shows '18.94 ██ 19.10 ██'
}

@test "the output of each tool is drawn with no options" {
    need_samples
    for tool in kernels api steps 'steps gaps' comm 'comm stragglers' 'comm transfer' memory \
        'memory tensors' 'memory holders' 'memory components' 'export memory' 'export kernels'; do
        try 0 "prof-$tool \"\$SAMPLES/2025-level1\" | prof-plot"
        shows └
        fits 40 80
    done
}

@test "a real trace is sound, and has every kernel, call and tensor" {
    need_samples
    local rank=$SAMPLES/2025-level2/rank0_ascend_pt kind
    try 0 "prof-plot trace '$rank' >t.json"
    trace_is_sound t.json
    for kind in kernels calls tensors; do
        same "$(jq --arg kind $kind '[.traceEvents[] | select(.cat == $kind and .ph != "e")] | length' t.json)" \
            "$(prof-export $kind "$rank" -c rank --no-header | wc -l)"
    done
}

@test "a tensor's life starts inside the operator that allocated it" {
    need_samples
    try 0 'prof-plot trace "$SAMPLES/2025-level2/rank0_ascend_pt" >t.json'
    try 0 'jq -c "[.traceEvents[] | select(.cat == \"calls\")] as \$calls
        | [.traceEvents[] | select(.ph == \"b\" and (.name | startswith(\"aten::\"))) | . as \$tensor
            | any(\$calls[]; .name == \$tensor.name and .ts <= \$tensor.ts and \$tensor.ts <= .ts + .dur)]
        | unique" t.json'
    prints '[true]'
}
