# budget.sh - the part of prof-report that embeds the explorer's records, within their budgets.
# A set of records is called SIDE-NAME, such as baseline-tensors. None is read past the budget.
# shellcheck shell=sh disable=SC2154 # prof-report sets $work and $profile

THIN_LEAST=4 # points that prof-memory needs for a curve

# kind_of SET: what a profile must hold to have it.
kind_of() {
    case ${1#*-} in
    global | stream | component) echo memory ;;
    components) echo modules ;;
    static*) echo static ;;
    tensors | holders) echo tensors ;;
    esac
}

# names_streams SIDE: whether any memory record does. A GPU's never do, and its curve by stream
# would only draw a warning. Unknown values sort last.
names_streams() {
    profile_of "$1"
    [ -e "$work/$1-streams.csv" ] ||
        ask "$1-streams" prof-export memory "$profile" -c stream --sort stream -n 1
    grep -q '[0-9]' "$work/$1-streams.csv"
}

# ask_set SET ARGUMENT...
ask_set() {
    set=$1 view=${1#*-} && shift
    profile_of "${set%%-*}"
    case $view in
    global) view=curve ;;
    component) set -- --by component "$@" && view=curve ;;
    stream) set -- --by stream "$@" && view=curve ;;
    tensors) set -- -c +zero_at_us "$@" ;;
    holders) set -- -c +at_us "$@" ;;
    components) set -- --min-size 0 "$@" ;;
    static-curve) set -- -c +rank,capture,device,model "$@" ;;
    esac
    ask "$set" prof-memory "$view" "$profile" "$@"
}

# measure SET LIMIT: sets $size, up to the limit. prof-memory holds all the points of a curve that
# it does not thin, so it is spared a profile whose records alone reach the limit.
measure() {
    if [ "$(kind_of "$1")" = memory ]; then
        events=${1%%-*}-events
        profile_of "${1%%-*}"
        [ -e "$work/$events.csv" ] || ask "$events" prof-export memory "$profile" -c time_us -n "$2"
        size=$(count "$events")
        [ "$size" -lt "$2" ] || return 0
    fi
    ask_set "$1" -n "$2"
    size=$(count "$1")
}

# thin SET POINTS: its curves get equal shares of the points. A static curve cannot be thinned.
thin() {
    points=0
    if [ "$(kind_of "$1")" = memory ]; then
        ask_set "$1" --points "$THIN_LEAST"
        pipe "$1" curves prof-table --tsv --no-header -c rank,capture,device,series
        [ -s "$work/curves.csv" ] || return 0
        points=$(($2 / $(sort -u "$work/curves.csv" | wc -l)))
    fi
    if [ "$points" -ge "$THIN_LEAST" ]; then
        ask_set "$1" --points "$points"
        : >"$work/thinned"
    else
        ask_set "$1" -n 0
        : >"$work/unplotted"
    fi
}

# keep_largest SET ROWS
keep_largest() {
    case $1 in
    *-components) ask_set "$1" --sort -reserved_bytes -n "$2" ;;
    *) ask_set "$1" --sort -bytes -n "$2" ;;
    esac
    : >"$work/shortened"
}

# embed_within BUDGET SHRINK NAME...: from the smallest up, each set may take an equal share of
# what is left. So none shrinks unless their sum is over the budget.
embed_within() {
    left=$1 shrink=$2 && shift 2
    for name; do
        for set in "run-$name" "baseline-$name"; do
            has "${set%%-*}" "$(kind_of "$set")" || continue
            [ "$name" != holders ] || has "${set%%-*}" memory || continue
            [ "$name" != stream ] || names_streams "${set%%-*}" || continue
            measure "$set" $((left + 1))
            echo "$size $set"
        done
    done >"$work/sizes"
    sort -n -o "$work/sizes" "$work/sizes"
    sets=$(wc -l <"$work/sizes")
    while read -r size set; do
        cut=
        if [ "$size" -gt $((left / sets)) ]; then
            "$shrink" "$set" $((left / sets))
            size=$(count "$set") cut=' data-cut'
        fi
        profile_of "${set%%-*}"
        operand=$(words "$profile" ${skip_bad:+"$skip_bad"} | escape | sed 's/\r/\&#13;/g')
        # A set without records still tells whether it was cut, but its pipeline shows nothing.
        if [ "$size" -gt 0 ]; then place=explorer; else place=empty; fi
        embed "$set" "$place" "data-profile=\"$operand\"$cut"
        case $set in *-static*) : >"$work/static" ;; *) : >"$work/dynamic" ;; esac
        left=$((left - size)) sets=$((sets - 1))
    done <"$work/sizes"
}
