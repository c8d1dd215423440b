# sections.sh - the part of prof-report that has each section's pipelines.
# A section whose data is missing makes no parts, and page.html then says what to collect.
# shellcheck shell=sh disable=SC2034,SC2154 # the options, $work and $topic are prof-report's

make_steps() {
    has_steps run || return 0
    headline_step
    ask_in_steps steps prof-steps "$run"
    parts=computing_us,comm_exposed_us,free_us,overlap_pct
    labels='comm_exposed_us=exposed communication,free_us=idle'
    if [ -n "$marked" ]; then
        plot steps bars --label "$labels"
        table steps 16 -c "rank,capture,device,step,step_us,$parts"
    else
        plot steps bars --label "$labels" --title 'Where the time goes'
        table steps 16 --jq "{rank,capture,device,capture_us:.step_us,$parts}"
    fi
    has run kernels || return 0
    topic=gaps
    ask_in_steps gaps prof-steps gaps "$run"
    table gaps 8 --bar share_pct
}

make_idle() {
    has run kernels || return 0
    try_in_steps causes prof-steps gaps "$run" --by cause || return 0
    if sed 1d "$work/causes.csv" | grep -qv ^unknown,; then table causes 8 --bar share_pct; fi
}

make_stragglers() {
    has run comm || return 0
    by=
    [ "$member" = rank ] || by=$member
    ask_in_steps stragglers prof-comm stragglers "$run" ${by:+--by "$by"}
    headline_straggler
    table stragglers 16 --bar caused_us
    ask_in_steps ops prof-comm ops "$run" ${by:+--by "$by,group,op"}
    table ops 8 --sort -wait_us --bar wait_us
}

make_links() {
    has run links || return 0
    ask_in_steps links prof-comm links "$run"
    plot links heat --label dst=peer,src=rank
    table links 16 --sort -slow,relative
}

# A capture without pipe times has no bounds to add to those of the others.
all_have_bounds() {
    probe bounded prof-kernels "$run" --by rank,capture,dir -c bound --no-header \
        ${steps:+--step "$steps"} &&
        [ -s "$work/bounded.csv" ] && ! grep -qx '""' "$work/bounded.csv"
}

make_kernels() {
    has_kernels run || return 0
    set -- --by type
    if grep kernel-stats "$work/run-has.csv" | grep -qv kernels; then
        # A rank has only statistics, which have no bounds, and some of MindSpore's no types either.
        probe typed prof-kernels "$run" "$@" || set --
    elif all_have_bounds; then
        : >"$work/bounds"
        set -- "$@" -c +bound,bound_pct
    fi
    ask_in_steps kernels prof-kernels "$run" "$@"
    tile kernels kernel -n 3
    table kernels 20 --bar share_pct
}

# Finding the launches is the costly part, so it is done once for both tables.
make_operators() {
    has run kernels || return 0
    try_in_steps launched prof-kernels "$run" --by op,source || return 0
    has_values launched op || return 0
    figures=count,total_us,mean_us,max_us,share_pct
    pipe launched operators prof-kernels --by op -c "op,$figures" -q
    table operators 12 --bar share_pct
    has_values launched source || return 0
    pipe launched sources prof-kernels --by source -c "source,$figures" -q
    table sources 12 --bar share_pct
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
        ${target:+--target "$target"} ${devices:+--devices "$devices"} ${model:+--model "$model"} \
        ${marked:+-c +step}
    fill_template prediction predicted-from --jq 'select(.role == "source") | {step, basis} + .'
    table prediction 100 --bar speedup ${marked:+--jq 'del(.step)'}
}
