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

# survey_curves SET: sets $size and $curves, the numbers of its points and of its curves.
survey_curves() {
    series=${1%%-*}-series
    profile_of "${1%%-*}"
    [ -e "$work/$series.csv" ] ||
        probe "$series" prof-memory series "$profile" -c by,points --no-header || give_up
    size=$(awk -F, -v by="${1#*-}" '$1 == (by == "global" ? "none" : by) { n++; sum += $2 }
        END { printf "%d %.0f", n, sum }' "$work/$series.csv")
    curves=${size% *} size=${size#* }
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

# measure SET LIMIT: sets $size, up to the limit. Curves are only counted; other sets are made.
measure() {
    if [ "$(kind_of "$1")" = memory ]; then
        survey_curves "$1"
        size=$((size < $2 ? size : $2))
    else
        ask_set "$1" -n "$2"
        size=$(count "$1")
    fi
}

# thin SET POINTS: its curves get equal shares of the points. A static curve cannot be thinned.
thin() {
    points=0
    if [ "$(kind_of "$1")" = memory ]; then
        survey_curves "$1"
        points=$(($2 / curves))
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
    left=$1 limit=$(($1 + 1)) shrink=$2 && shift 2
    for name; do
        for set in "run-$name" "baseline-$name"; do
            has "${set%%-*}" "$(kind_of "$set")" || continue
            [ "$name" != holders ] || has "${set%%-*}" memory || continue
            measure "$set" "$limit"
            # A GPU's records name no streams, and a curve by stream would only draw a warning.
            [ "$size $name" = '0 stream' ] || echo "$size $set"
        done
    done >"$work/sizes"
    sort -n -o "$work/sizes" "$work/sizes"
    sets=$(wc -l <"$work/sizes")
    while read -r size set; do
        cut=
        if [ "$size" -gt $((left / sets)) ]; then
            "$shrink" "$set" $((left / sets))
            size=$(count "$set") cut=' data-cut'
        elif [ ! -e "$work/$set.csv" ]; then
            ask_set "$set" -n "$limit"
        fi
        profile_of "${set%%-*}"
        operand=$(escape "$(words_after '' "$profile" ${skip_bad:+"$skip_bad"})")
        # A set without records still tells whether it was cut, but its pipeline shows nothing.
        if [ "$size" -gt 0 ]; then place=explorer; else place=empty; fi
        embed "$set" "$place" "data-profile=\"$operand\"$cut"
        case $set in *-static*) : >"$work/static" ;; *) : >"$work/dynamic" ;; esac
        left=$((left - size)) sets=$((sets - 1))
    done <"$work/sizes"
}
