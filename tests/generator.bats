# The generator of synthetic profiles, on which other tests and the benchmark rest.
# shellcheck disable=SC2016

load helper

OUT=rank0_ascend_pt/ASCEND_PROFILER_OUTPUT

@test "the demo is what the command in its README writes" {
    try 0 "$(grep '^ *generate ' "$DEMO/README")"
    try 0 'diff -r -x README demo "$DEMO"'
}

@test "a seed decides the run" {
    generate a seed=1
    generate b seed=1
    generate c seed=2
    try 0 'diff -r a b'
    try 1 'diff -r a c'
}

@test "kernel rows are as many as asked for, and as long as real ones" {
    generate run steps=5 kernels=196 collectives=4 files=kernel_details
    same "$(ls "run/$OUT")" kernel_details.csv
    same "$(wc -l <"run/$OUT/kernel_details.csv")" 1001
    same "$(awk -F, 'NR == 1 { print NF }' "run/$OUT/kernel_details.csv")" 47
    near "$(wc -c <"run/$OUT/kernel_details.csv")" 335000 10000
}

@test "a step may hold only kernels or only collectives" {
    generate kernels ranks=4 collectives=0 form=both
    generate collectives ranks=4 kernels=0 form=both
    try 0 "jq '.step2.collective | length' {kernels,collectives}/$OUT/communication.json"
    prints 0 5
}

@test "a wrong setting is refused" {
    for setting in rank=2 ranks=0 ranks=2x slow-rank=1 slow-link=0-0 form=xml files=kernels steps; do
        try 1 "generate run $setting"
        says "generate: "
    done
    [ ! -e run ]
}
