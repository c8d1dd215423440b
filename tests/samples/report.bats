#!/usr/bin/env bats
# prof-report on real profiles.
# shellcheck disable=SC2016,SC2154

load ../helper
load ../report

@test "train-4rank: every section, every point and every tensor, in under 5 MB" {
    need_samples
    try 0 'prof-report "$SAMPLES/train-4rank" --source 910B -o page.html'
    [ "$(wc -c <page.html)" -lt 5000000 ]
    try 0 'grep -E "^ *<p class=\"(missing|note budget)\">" page.html'
    same "$(grep -cv "kernels' launches\|That needs" <<<"$output")" 0
    same "$(headline page.html straggler)" 'Pipeline stages'
    holds "$(figure page.html kernels-table)" FlashAttentionScoreGrad
    holds "$(section page.html kernels)" '<p class="note">'
    same "$(embedded page.html run-tensors | wc -l)" $((1 + 3103 + 3226))
    pipelines_agree page.html
}

@test "train-4rank: a rank without kernels and memory still has its communication" {
    need_samples
    try 0 'prof-report "$SAMPLES/train-4rank" -r 1 --source 910B -o page.html'
    holds "$(figure page.html stragglers-table)" 'data-value="159695.'
    holds "$(section page.html kernels)" 'No kernels.'
    holds "$(section page.html memory)" 'No memory records.'
}

@test "a database against a text profile of level 0" {
    need_samples
    try 0 'prof-report "$SAMPLES/2025-db/level2" -b "$SAMPLES/2025-level0" -s 910B -o page.html'
    holds "$(figures page.html)" changed-kernels-table changed-peaks-table prediction-table
    pipelines_agree page.html
}

@test "level 0 says which setting a prediction needs" {
    need_samples
    try 0 'prof-report "$SAMPLES/2025-level0" --source 910B -o page.html'
    holds "$(section page.html prediction)" 'No prediction.' PipeUtilization
}

@test "MindSpore, msprof and lone files give their kernels" {
    need_samples
    for sample in mindspore-1.1 mindspore-2.0 msprof-db five-steps hand-picked/kernel_details.csv \
        mindspore-2.3-edited/profiler/aicore_intermediate_1_detail.csv; do
        try 0 "prof-report \"\$SAMPLES/$sample\" -o page.html"
        holds "$(figures page.html)" kernels-table
    done
}

@test "five-steps with its trace cut off keeps its findings, and tells the error once" {
    need_samples
    cp -R --no-preserve=mode "$SAMPLES/five-steps" cut
    truncate -s 20000 cut/*/*/trace_view.json
    try 0 'prof-report cut -o page.html'
    same "$(grep -c 'the JSON is cut off' <<<"$stderr") $(grep -c 'the JSON is cut off' page.html)" '1 1'
    holds "$(section page.html findings)" 'The device waits for the host' 'lacks what could not be read'
}

@test "a static graph alone gives its explorer" {
    need_samples
    try 0 'prof-report "$SAMPLES/static-graph/static_op_mem.csv" -o page.html'
    same "$(embedded page.html run-static | wc -l)" $((1 + 2 * 27))
    same "$(embedded page.html run-static-curve | wc -l)" $((1 + 24 + 26))
}

@test "train-4rank: no card is blamed for uneven stages, whichever ranks are shown or given" {
    need_samples
    try 0 'prof-report "$SAMPLES/train-4rank" -r 0,1 --without memory,timeline -o page.html'
    same "$(headline page.html straggler)" 'Pipeline stages'
    holds "$(tile page.html straggler)" 'stage of rank 3' 'Among all ranks'
    mkdir part
    cp -R "$SAMPLES"/train-4rank/rank_[01]_* part
    try 0 'prof-report part --without memory,timeline -o page.html'
    same "$(headline page.html straggler)" 'Not known'
}

@test "train-4rank: the top kernel is MatMulV3, on whichever core" {
    need_samples
    try 0 'prof-report "$SAMPLES/train-4rank" --without memory,timeline -o page.html'
    holds "$(tile page.html kernel)" 'time. MatMulV3 ' 'no kernels in ranks 1, 3'
}

@test "level 2 against level 1 shows no StreamSynchronize, and level 1 against 0 the longer step" {
    need_samples
    try 0 'prof-report "$SAMPLES/2025-level2" -b "$SAMPLES/2025-level1" --without memory -o page.html'
    holds "$(whole_figure page.html changed-calls-table)" aclopCompileAndExecute
    omits "$(whole_figure page.html changed-calls-table)" '>StreamSynchronize<'
    try 0 'prof-report "$SAMPLES/2025-level1" -b "$SAMPLES/2025-level0" --without memory -o page.html'
    same "$(headline page.html change)" +23.81%
}

@test "captures with no marked steps are not called steps" {
    need_samples
    for sample in msprof-db mindspore-1.1 gpu/vllm-graph.json.gz gpu/old-categories.json.gz; do
        try 0 "prof-report \"\$SAMPLES/$sample\" -s 910B -o page.html"
        holds "$(tile page.html step)" 'The capture lasts'
        same "$(calls_a_step page.html)" ''
    done
}
