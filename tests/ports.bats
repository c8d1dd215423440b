#!/usr/bin/env bats
# One job on GPUs and on NPUs, through prof-diff, prof-comm, prof-report and prof.mk.
# shellcheck disable=SC2016,SC2154

load helper
load report

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    unset MAKEFLAGS MAKELEVEL
    generate gpu ranks=2 steps=2 kernels=30 slow-rank=1 form=gpu
    generate npu ranks=2 steps=2 kernels=30 slow-rank=1
}

@test "a port meets its original by operator, as profiles or as summaries" {
    local summaries='prof-diff <(prof-kernels gpu --by top_op) <(prof-kernels npu --by top_op)'
    agree "$summaries" 'prof-diff gpu npu --by top_op'
    agree "$summaries" 'prof-kernels gpu --by top_op | prof-diff - npu'
    try 0 "$summaries -c status,top_op --no-header | grep -v ^both, | sort"
    prints added,npu::npu_apply_adam_w removed,aten::_fused_adamw_
    agree "$summaries -c top_op,other_total_us --sort top_op --no-header | grep -v _fused_adamw_" \
        'prof-kernels npu --by top_op -c top_op,total_us --sort top_op --no-header'
    try 0 'prof-diff gpu npu'
    says 'no kernel in common' '--by top_op'
}

@test "a launch column of a profile can be the figure that is compared" {
    try 0 'prof-diff gpu npu --by none --value delay_us -c other_delay_us --no-header'
    near "$output" "$(prof-export kernels npu -w '.core != "COMMUNICATION"' -c delay_us --no-header |
        awk '{ sum += $1 } END { printf "%.3f", sum }')" 0.001
}

@test "the report on GPUs names the slow rank, and its figures are its pipelines'" {
    try 0 'prof-report gpu --baseline npu -o page.html'
    same "$(headline page.html straggler)" 'Rank 1'
    pipelines_agree page.html
}

@test "prof.mk takes a folder of traces or a single one, and sees one change" {
    local make='make -s -f "$ROOT/share/prof.mk" PROFILES="gpu gpu/rank1.pt.trace.json"'
    local columns='-c type,count,total_us'
    try 0 "$make"
    agree "prof-kernels gpu $columns" "prof-table --csv $columns prof-out/gpu/kernels.csv"
    agree 'prof-comm stragglers gpu' 'cat prof-out/gpu/stragglers.csv'
    agree 'prof-steps gpu -r 1' 'cat prof-out/rank1.pt.trace.json/steps.csv'
    try 0 "$make -q"
    generate other ranks=2 steps=1 kernels=30 form=gpu
    cp other/rank1.pt.trace.json gpu
    try 0 "$make"
    agree "prof-kernels gpu $columns" "prof-table --csv $columns prof-out/gpu/kernels.csv"
    agree 'prof-steps other -r 1' 'cat prof-out/rank1.pt.trace.json/steps.csv'
}
