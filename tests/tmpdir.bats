#!/usr/bin/env bats
# A TMPDIR without room. A limit on the size of files stands in for a full disk.
# shellcheck disable=SC2016,SC2154

load helper

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    generate run ranks=1 steps=70 kernels=960 collectives=40 \
        files=kernel_details,step_trace_time,memory_record
    generate packed ranks=1 steps=2 kernels=960 files=ascend_pytorch_profiler
    gzip packed/*/*/*.db
    prof-export kernels,steps run --sort -step >stream.csv
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

@test "a full TMPDIR is one error that names it, with no result and nothing left behind" {
    local command
    mkdir small
    for command in 'prof-export kernels run --sort name' 'prof-table stream.csv --sort name' \
        'prof-steps gaps stream.csv' 'prof-replay run' 'prof-advise run' 'prof-kernels packed' \
        'prof-memory curve run' 'prof-export kernels run | prof-plot trace' \
        'cat stream.csv | prof-predict' 'cat stream.csv | prof-diff --overall - run'; do
        try 1 "ulimit -f 64; export TMPDIR=small; $command -q"
        same "${stderr#prof-*: }" \
            'cannot use a temporary file in small: File too large; set TMPDIR to a directory with room'
        prints ''
        same "$(ls -A small)" ''
    done
}
