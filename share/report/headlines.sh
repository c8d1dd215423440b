# headlines.sh - the part of prof-report that opens the page: what to do first, and the tiles.
# Their words are in templates, which prof-table fills in.
# shellcheck shell=sh disable=SC2034,SC2154 # the options, $work and $topic are prof-report's

# Megatron's groups whose members are in different stages of a pipeline.
ACROSS_STAGES='pp|embd|pos_embd|mp|default_group'
FIRST_FINDINGS=4 # the rest are folded away, so that the critical path stays near the top

# phrase NAME PART ARGUMENT...: fills in PART.html. The part is left unmade if there are no records.
phrase() {
    shown=$1 part=$2 && shift 2
    attempt prof-table --template "$share/$part.html" "$@" <"$work/$shown.csv" >"$work/$part"
    [ -s "$work/$part" ] || rm "$work/$part"
}

# tile NAME TILE ARGUMENT...: the warnings so far of the $topic are its caveats.
tile() {
    shown=$1 tile=$2-tile && shift 2
    phrase "$shown" "$tile" "$@"
    pipeline "$shown" >>"$work/overview-pipelines"
    [ ! -e "$work/$topic-notes" ] || cp "$work/$topic-notes" "$work/$tile-notes"
}

# A rank is held up by ranks that -r leaves out, so blame and paths go by the whole job.
whole_job() {
    chosen=$ranks ranks='' outcome=0
    "$@" || outcome=$?
    ranks=$chosen
    return "$outcome"
}

make_findings() {
    has run kernels steps || return 0
    optional ask_in_steps findings prof-advise "$run" || return 0
    if has run kernels && grep -q '^prof-advise: no findings' "$work/said"; then
        : >"$work/healthy"
    fi
    pipeline findings >"$work/findings-pipeline"
    table findings 32 -c rule,ranks,count,stake_us,stake_pct,gain_us
    [ "$(count findings)" -gt 0 ] || return 0
    pipe findings later prof-table --ndjson
    sed -i "1,${FIRST_FINDINGS}d" "$work/later.csv"
    if [ -s "$work/later.csv" ]; then
        text later-count "$(wc -l <"$work/later.csv")"
        phrase later finding-list --width 0
        mv "$work/finding-list" "$work/later-findings"
    fi
    phrase findings finding-list --width 0 -n "$FIRST_FINDINGS"
}

make_path() {
    has run kernels || return 0
    whole_job optional ask_in_steps path-kinds prof-replay path "$run" || return 0
    phrase path-kinds path-meters
    pipeline path-kinds >"$work/path-pipeline"
    whole_job optional ask_in_steps path prof-replay path "$run" --by "$member,kind,type" ||
        return 0
    table path 8 --bar share_pct
}

# A capture's last step is too short, so it counts only if it is all that was chosen.
headline_step() {
    ask_in_steps mean-step prof-steps "$run" --by none --whole -c +partial
    [ "$(count mean-step)" -gt 0 ] || ask_in_steps mean-step prof-steps "$run" --by none -c +partial
    tile mean-step step --jq ". + {marked: \"$marked\"}"
}

# waits_by KEYS: who is waited for in the whole job, as `waited`.
waits_by() {
    whole_job optional ask_in_steps waited prof-comm stragglers "$run" --by "$member$1"
}

# is_waited_in ROWS PATTERN: whether one of the first rows of `waited` has such a group and kind.
is_waited_in() {
    pipe waited groups prof-table --csv --no-header -c group,kind,caused_us -n "$1"
    grep -qE "^($2),(0[.]0*)?[1-9]" "$work/groups.csv"
}

# No rank is named if it may only have waited for an absent one, or for another pipeline stage.
# Sends and receives in a group with no name are taken to be a pipeline's.
headline_straggler() {
    waits_by ,group,kind,group_size || return 0
    if grep -qE 'warning: (members are missing|missing from this job|no comm in)' "$work/said"; then
        : >"$work/members-missing"
        pipeline waited >>"$work/overview-pipelines"
        return
    fi
    if knows waited group_size; then sized=true; else sized=false; fi
    if ! is_waited_in "$(count waited)" 'pp,.*|,p2p'; then
        rows=3
        waits_by '' || return 0
    elif is_waited_in 1 "($ACROSS_STAGES),.*|,p2p"; then
        tile waited stages --jq '{device} + .'
        return
    else
        rows=1
    fi
    tile waited straggler -n "$rows" --jq \
        "{device, group} + . + {sized: $sized, waits_more: (.wait_us > .caused_us)}"
}
