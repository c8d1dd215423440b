# headlines.sh - the part of prof-report that opens the page: what to do first, and the tiles.
# Their words are in templates, which prof-table fills in.
# shellcheck shell=sh disable=SC2034,SC2154 # the options, $work and $topic are prof-report's

FIRST_FINDINGS=4 # the rest are folded away, so that the critical path stays near the top

# fill_template NAME PART ARGUMENT...: makes the part from PART.html, unless there are no records.
fill_template() {
    shown=$1 part=$2 && shift 2
    attempt prof-table --template "$share/$part.html" "$@" <"$work/$shown.csv" >"$work/$part"
    [ -s "$work/$part" ] || rm "$work/$part"
}

# tile NAME TILE ARGUMENT...: the warnings so far of the $topic are its caveats.
tile() {
    shown=$1 tile=$2-tile && shift 2
    fill_template "$shown" "$tile" "$@"
    pipeline "$shown" >>"$work/$section.overview-pipelines"
    [ ! -e "$work/$tile" ] || report tile "$tile"
}

# A rank is held up by ranks that -r leaves out, so blame and paths go by the whole job.
whole_job() {
    chosen=$ranks ranks='' outcome=0
    "$@" || outcome=$?
    ranks=$chosen
    return "$outcome"
}

# Most rules read kernels, so without any it means little that nothing is found.
chose_kernels() {
    probe chosen prof-export kernels "$run" -c name -n 1 ${steps:+--step "$steps"} &&
        has_records chosen
}

make_findings() {
    has run kernels steps || return 0
    try_in_steps findings prof-advise "$run" -c +gain_pct || return 0
    pipeline findings >"$work/findings-pipeline"
    if ! has_records findings; then
        if chose_kernels; then : >"$work/healthy"; fi
        return
    fi
    table findings 32 -c rule,ranks,count,stake_us,stake_pct,gain_us
    pipe findings later prof-table --ndjson
    sed -i "1,${FIRST_FINDINGS}d" "$work/later.csv"
    if [ -s "$work/later.csv" ]; then
        text later-count "$(wc -l <"$work/later.csv")"
        fill_template later finding-list --width 0
        mv "$work/finding-list" "$work/later-findings"
    fi
    fill_template findings finding-list --width 0 -n "$FIRST_FINDINGS"
}

# find_blame: who is waited for, as `waited`. The section on stragglers has prof-comm's messages.
find_blame() {
    has run comm || return
    [ -e "$work/waited.csv" ] ||
        whole_job probe waited prof-comm stragglers "$run" --by "$member" \
            -c +between_stages_us,blame ${steps:+--step "$steps"} || : >"$work/waited.csv"
    [ -s "$work/waited.csv" ]
}

make_path() {
    has run kernels || return 0
    whole_job try_in_steps path prof-replay path "$run" --by "$member,kind,type" || return 0
    pipe path path-kinds prof-replay path
    fill_template path-kinds path-meters
    if find_blame; then fill_template waited absent-ranks-note; fi
    # The page shows the short way to the same rows.
    words_after '' prof-replay path "$run" ${steps:+--step "$steps"} ${skip_bad:+"$skip_bad"} \
        >"$work/path-kinds.sh"
    pipeline path-kinds >"$work/path-pipeline"
    table path 8 --bar share_pct
}

# A capture's last step is too short, so it counts only if it is all that was chosen.
headline_step() {
    ask_in_steps mean-step prof-steps "$run" --by none --whole -c +partial
    has_records mean-step || ask_in_steps mean-step prof-steps "$run" --by none -c +partial
    tile mean-step step --jq ". + {marked: \"$marked\"}"
}

headline_straggler() {
    find_blame || return 0
    tile waited straggler -n 3 --jq '{device} + .'
    fill_template waited stages-note
}
