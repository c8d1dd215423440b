# prof-steps on real profiles.
# shellcheck disable=SC2016

load ../helper

PARTS=step,step_us,computing_us,comm_exposed_us,free_us,overlapped_us

# derives_alike PATH: the derived steps equal the profiler's, whose length is its Stage.
derives_alike() {
    local vendor derived row column
    try 0 "prof-export steps '$1' -c ${PARTS/step_us/stage_us} --no-header"
    local expected=("${lines[@]}")
    try 0 "prof-steps --derive '$1' -c $PARTS --no-header"
    same "${#lines[@]}" "${#expected[@]}"
    for row in "${!expected[@]}"; do
        IFS=, read -ra vendor <<<"${expected[row]}"
        IFS=, read -ra derived <<<"${lines[row]}"
        same "${derived[0]}" "${vendor[0]}"
        near "${derived[1]}" "${vendor[1]}" 0.25
        for column in 2 3 4 5; do
            near "${derived[column]}" "${vendor[column]}" 0.03
        done
    done
}

@test "train-4rank: devices and computing, from the CSV files and from analysis.db" {
    need_samples
    for source in text db; do
        try 0 "prof-export steps \"\$SAMPLES/train-4rank\" --using $source |
            prof-steps -c rank,device,computing_us --no-header"
        prints 0,0,231290.100 1,1,230903.720 2,4,400448.260 3,5,401131.700
    done
}

@test "derived steps equal the profiler's" {
    need_samples
    derives_alike "$SAMPLES/2025-level0"
    derives_alike "$SAMPLES/2025-level1"
    derives_alike "$SAMPLES/train-4rank/rank_0_ascend_pt"
    derives_alike "$SAMPLES/train-4rank/rank_2_ascend_pt"
    derives_alike "$SAMPLES/five-steps"
    same "${#lines[@]}" 5
    try 0 'prof-steps --derive "$SAMPLES/five-steps" --step 3 -c free_us --no-header'
    prints 2214.720
}

@test "the main database gives analysis.db's steps to the nanosecond" {
    need_samples
    for level in 0 1 2; do
        cp -r --no-preserve=mode "$SAMPLES/2025-db/level$level" run$level
        rm run$level/*/*/analysis.db
        agree "prof-export steps \"\$SAMPLES/2025-db/level$level\" | cut -d, -f4-" \
            "prof-export steps run$level | cut -d, -f4-"
        agree "prof-steps run$level" "prof-steps --derive run$level"
    done
    try 0 'prof-steps --derive run2 -r 0 -c computing_us,overlapped_us --no-header'
    prints 8900.456,4026.822
}

@test "the gaps of train-4rank's rank 0 add up to its free time" {
    need_samples
    try 0 'prof-steps gaps "$SAMPLES/train-4rank" -r 0 --by none -c total_us --no-header'
    prints 158558.000
}
