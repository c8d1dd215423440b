# sections.sh - the part of prof-report that has each section's pipelines.
# A section whose data is missing makes no parts, and page.html then says what to collect.
# shellcheck shell=sh disable=SC2034,SC2154 # the options, $work and $topic are prof-report's

# Statistics have no steps to choose from.
has_kernels() { has "$1" kernels || { [ -z "$steps" ] && has "$1" kernel-stats; }; }
has_calls() { has "$1" calls || { [ -z "$steps" ] && has "$1" api; }; }
# The kernels of `msprof op` have no start times.
has_steps() { has "$1" steps kernels && grep -qvx msprof-op "$work/$1-profilers.csv"; }

make_changes() {
    if has_steps baseline && has_steps run; then
        ask_in_steps baseline-steps prof-steps "$baseline" --by none
        ask_in_steps steps prof-steps "$run" --by none
        compare steps --value step_us,computing_us,comm_exposed_us,free_us
        parts=delta_computing_us,delta_comm_exposed_us,delta_free_us
        table changed-steps 1 -c "base_step_us,other_step_us,delta_step_us,delta_pct,$parts"
    fi
    if has_kernels baseline && has_kernels run; then
        ask_in_steps changed-kernels prof-diff "$baseline" "$run"
        table changed-kernels 12 --bar delta_total_us
    fi
    if has_calls baseline && has_calls run; then
        ask_in_steps baseline-calls prof-api "$baseline"
        ask_in_steps calls prof-api "$run"
        compare calls --value total_us
        table changed-calls 8 --bar delta_total_us -c \
            level,name,status,base_total_us,other_total_us,delta_total_us,delta_pct
    fi
    if has baseline memory && has run memory; then
        ask baseline-peaks prof-memory peak "$baseline"
        ask peaks prof-memory peak "$run"
        compare peaks --value allocated_bytes,reserved_bytes
        table changed-peaks 8
    fi
}

make_steps() {
    has_steps run || return 0
    ask_in_steps step-tile prof-steps "$run" --by none
    embed step-tile overview
    ask_in_steps steps prof-steps "$run"
    plot steps bars
    parts=computing_us,comm_exposed_us,free_us
    table steps 16 -c "rank,capture,device,step,step_us,$parts,overlap_pct"
    has run kernels || return 0
    topic=gaps
    ask_in_steps gaps prof-steps gaps "$run"
    table gaps 8 --bar share_pct
}

# msprof's files may name no ranks, and their devices then stand for them.
make_stragglers() {
    has run comm || return 0
    pipe run-ranks unranked prof-table --csv -w '.rank == null'
    by=
    [ "$(count unranked)" -lt 2 ] || by=rank,device
    ask_in_steps stragglers prof-comm stragglers "$run" ${by:+--by "$by"}
    tile stragglers straggler -n 3
    table stragglers 16 --bar caused_us
    ask_in_steps ops prof-comm ops "$run" ${by:+--by "$by,group,op"}
    table ops 8 --sort -wait_us --bar wait_us
}

make_links() {
    has run links || return 0
    ask_in_steps links prof-comm links "$run"
    plot links heat
    table links 16 --sort -slow,relative
}

# A rank that has only statistics of its kernels, or no pipe times, has no bounds to add to those of
# the others.
make_kernels() {
    has_kernels run || return 0
    if ! grep kernel-stats "$work/run-has.csv" | grep -qv kernels; then
        unless='pipe time is recorded'
        ask_in_steps kernels prof-kernels "$run" -c +bound,bound_pct
    fi
    if [ -n "$unless" ]; then
        unless=
        pipe kernels bounded prof-table --csv -w '.bound != null'
        [ "$(count bounded)" -eq 0 ] || : >"$work/bounds"
    else
        ask_in_steps kernels prof-kernels "$run"
    fi
    tile kernels kernel -n 3
    table kernels 20 --bar share_pct
}

make_calls() {
    has_calls run || return 0
    ask_in_steps calls prof-api "$run"
    table calls 12 -c level,name,count,total_us,mean_us,max_us,share_pct --bar total_us
}

make_prediction() {
    [ -n "$source" ] || return 0
    : >"$work/source"
    has run kernels || return 0
    # Only one step is predicted, the last, and only from pipe counters.
    ask_in_steps last prof-export kernels "$run" --if-any --no-header \
        -c step,aic_mac_us,aiv_vec_us --sort -step,-aic_mac_us,-aiv_vec_us -n 1
    grep -q ',[0-9]' "$work/last.csv" || return 0
    last=$(cut -d, -f1 "$work/last.csv")
    ask prediction prof-predict "$run" -s "$source" ${steps:+--step "$last"} \
        ${target:+--target "$target"} ${devices:+--devices "$devices"} ${model:+--model "$model"}
    table prediction 100 --bar speedup
}
