#!/usr/bin/env bats
# The cache that prof-report has prof-export keep: no answer or message may depend on it.
# shellcheck disable=SC2016,SC2154
load helper

# cached COMMAND: with every column of the kinds that are kept.
cached() {
    mkdir -p cache
    PROF_CACHE=cache PROF_CACHE_COLUMNS=$(prof-export kernels,calls,comm,links,memory,tensors \
        --list-columns | grep -o '^[a-z]*[.][a-z0-9_]*' | paste -sd,) "$@"
}

# is_unchanged_by_cache COMMAND: in its records, its messages and its status.
is_unchanged_by_cache() {
    try 0 "$1 2>&1; echo \$?"
    local plain=$output
    cached try 0 "$1 2>&1; echo \$?"
    same "$output" "$plain"
}

@test "threads: whichever question fills the cache, all get the answers of the profile" {
    for form in text db gpu; do
        generate $form ranks=2 form=$form
        for question in 'prof-steps gaps' 'prof-kernels --by op,source,module' 'prof-kernels -r 1' \
            'prof-steps gaps --by cause --step 2' 'prof-steps gaps --each' 'prof-replay path' \
            'prof-plot spans' 'prof-comm ops' 'prof-comm links' 'prof-memory holders' \
            'prof-memory tensors -n 3' 'prof-memory curve --by stream' 'prof-kernels --step 9'; do
            is_unchanged_by_cache "$question $form -j2"
        done
        [ -n "$(find cache -name 'kernels-*' -size +4k)" ]
        rm -r cache
    done
}

@test "the second question is answered from the cache, unless it needs more or the file changed" {
    generate run form=gpu
    trace=run/rank0.pt.trace.json
    mkdir cache
    export PROF_CACHE=cache PROF_CACHE_COLUMNS=kernels.name
    try 0 'prof-kernels run --by name'
    first=$output
    sed 's/gemm/GEMM/' $trace >changed
    touch -r $trace changed
    cat changed >$trace
    touch -r changed $trace
    try 0 'prof-kernels run --by name'
    prints "$first"
    try 0 'prof-kernels run --by name,stream | grep GEMM'
    touch -d 2001-01-01 $trace
    try 0 'prof-kernels run --by name | grep GEMM'
}

@test "a fault is reported to each who meets it, with the vendor's file and line" {
    generate run
    table=run/rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv
    cp $table whole.csv
    prof-export kernels whole.csv -c name,type,core,start_us,duration_us |
        sed '3s/,[0-9.]*$/,-1/' >$table
    is_unchanged_by_cache 'prof-kernels run --by op'
    [[ $output == *kernel_details.csv:3:* ]]

    rm -r cache
    cp whole.csv $table
    truncate -s -2000 "${table%/*}/trace_view.json"
    for question in 'prof-replay path' 'prof-kernels --by op' 'prof-kernels --by op --skip-bad'; do
        is_unchanged_by_cache "$question run"
        [[ $output == *trace_view.json* ]]
    done
}

@test "text that a table would not give back as it is takes the way through a table" {
    generate run form=db
    database=$(find run -name 'ascend_pytorch_profiler*.db')
    for name in "'#N/A'" "CAST(x'61ff62' AS TEXT)"; do
        rm -rf cache
        sqlite3 "$database" \
            "UPDATE STRING_IDS SET value = $name WHERE id = (SELECT min(name) FROM COMPUTE_TASK_INFO)"
        is_unchanged_by_cache 'prof-kernels run --by name'
    done
}

@test "threads: a long cache is shared among threads, and keeps its order" {
    generate run steps=4 kernels=2000 files=kernel_details
    for question in prof-kernels prof-advise 'prof-steps gaps --each'; do
        is_unchanged_by_cache "$question run -j3"
    done
    [ -n "$(find cache -name 'kernels-*' -size +300k)" ]
}

@test "a cache that its writer left unfinished is passed over" {
    generate run form=gpu
    is_unchanged_by_cache 'prof-kernels run --by name'
    file=$(echo cache/kernels-*)
    truncate -s -100 "$file"
    head -c 16 /dev/zero | dd of="$file" conv=notrunc status=none
    is_unchanged_by_cache 'prof-kernels run --by name'
    truncate -s 10 "$file"
    is_unchanged_by_cache 'prof-kernels run --by name'
    [ -n "$(find "$file" -size +4k)" ]
}

@test "threads: ranks that share one file do not get each other's records" {
    generate run ranks=2 files=kernel_details
    ln -f run/rank{0,1}_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv
    is_unchanged_by_cache 'prof-kernels run --by rank -j2'
    same "$(find cache -type f | wc -l)" 1
}
