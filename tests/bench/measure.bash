# Inputs, timing and verdicts for run.sh. Everything happens in the working directory.

declare -A seconds megabytes answers commands
missed=0

die() {
    echo "bench: $*" >&2
    exit 1
}

# sized N: N at the scale that was asked for.
sized() {
    echo $((($1 * ${BENCH_PERCENT:-100} + 99) / 100))
}

# profile DIR SETTING...: generates it, unless the same generator already has.
profile() {
    local recipe
    recipe="$(cksum <"$(type -P generate)") ${*:2}"
    if [ ! -e "$1.recipe" ] || [ "$(<"$1.recipe")" != "$recipe" ]; then
        rm -rf "$1" "$1.recipe"
        generate "$@"
        echo "$recipe" >"$1.recipe"
    fi
}

# heading TITLE [INPUT]
heading() {
    printf '\n%s%s\n' "$1" "${2:+ ($(du -sbL "$2" | awk '{ printf "%.1f MB", $1 / 1e6 }'))}"
}

# timed HYPERFINE-ARGUMENT...: prints each command's median, on one line.
timed() {
    hyperfine --shell=none --style=none --export-csv times "$@" 2>hyperfine.log ||
        die "$(<hyperfine.log)"
    awk -F, 'NR > 1 { printf "%s%s", (NR > 2 ? " " : ""), $4 } END { print "" }' times
}

# measure NAME COMMAND...: the first run warms the cache, and gives the peak memory and the answer,
# which is the checksum of its output through the function $ANSWER. The next runs give the median.
measure() {
    local name=$1
    shift
    if [ -z "${seconds[$name]:-}" ]; then
        answers[$name]=$(command time -f %M -o peak "$@" | "${ANSWER:-cat}" | cksum) ||
            die "failed: $*"
        megabytes[$name]=$(awk '{ print $1 * 1024 / 1e6 }' peak)
        commands[$name]=$(printf '%q ' "$@")
        seconds[$name]=$(timed --min-runs "${BENCH_RUNS:-5}" ${BENCH_RUNS:+--max-runs "$BENCH_RUNS"} \
            --command-name - "${commands[$name]}")
    fi
    printf '  %-36s %9.4f s %8.1f MB\n' "$name" "${seconds[$name]}" "${megabytes[$name]}"
    if [ -n "${BASELINE:-}" ] && [[ $1 == prof-* || $1 == bash ]]; then against_baseline "$name" "$@"; fi
}

# against_baseline NAME COMMAND...: the same command with the binaries in $BASELINE must print the
# same, unless they cannot run it. The goal is $SPEEDUP, or else to be no slower; a twentieth is
# allowed for noise. Ours runs last, so that the files that are left are its own.
against_baseline() {
    local name=$1 older=(env "PATH=$BASELINE:${PATH#"$BUILD/bin:"}" "${@:2}") answer
    if ! answer=$("${older[@]}" 2>complaint | "${ANSWER:-cat}" | cksum); then
        echo "  the baseline cannot do this: $(tail -n 1 complaint)"
    else
        same "$name of the baseline" "$answer" "${answers[$name]}"
        commands[the baseline]=$(printf '%q ' "${older[@]}")
        faster "$name" "the baseline" "${SPEEDUP:-0.95}"
    fi
    "${@:2}" >/dev/null
}

# same WHAT FOUND EXPECTED
same() {
    [ "$2" = "$3" ] || die "$1: the answers differ: $2, and $3"
}

# peer NAME OURS COMMAND...: it must answer as OURS did, unless that is empty.
# Keeps the fastest in $fastest.
peer() {
    if ! installed "${1%% *}"; then
        printf '  %-36s %11s\n' "$1" absent
        return
    fi
    measure "$1" "${@:3}"
    [ -z "$2" ] || same "$1" "${answers[$1]}" "${answers[$2]}"
    if [ -z "$fastest" ] || holds "${seconds[$1]} < ${seconds[$fastest]}"; then
        fastest=$1
    fi
}

installed() {
    case $1 in
    Miller) type -P mlr ;;
    jq) type -P jq ;;
    *) "$PYTHON" -c "import ${1,,}" ;;
    esac >/dev/null 2>&1
}

holds() {
    awk "BEGIN { exit !($1) }"
}

ratio() {
    awk "BEGIN { printf \"%.2f\", $1 / $2 }"
}

# goal TEXT FIGURE RELATION LIMIT: an empty limit sets no goal.
goal() {
    local verdict=met
    if [ -z "$4" ]; then
        echo "  $1"
        return
    fi
    holds "$2 $3 $4" || verdict=MISSED missed=$((missed + 1))
    printf '  %s; goal %s %s: %s\n' "$1" "$3" "$4" "$verdict"
}

# median COLUMN FILE
median() {
    cut -d' ' -f"$1" "$2" | sort -g | awk '{ at[NR] = $1 } END { print at[int((NR + 1) / 2)] }'
}

# duel NAME NAME: times the two again, in turns, since a shared machine changes pace from one minute
# to the next. Sets $first and $second to their medians.
duel() {
    local round
    for ((round = 0; round < ${BENCH_RUNS:-15}; round++)); do
        timed --runs 1 --command-name a --command-name b "${commands[$1]}" "${commands[$2]}"
    done >rounds
    first=$(median 1 rounds) second=$(median 2 rounds)
    printf '  in turns, %.4f s against %.4f s:' "$first" "$second"
}

# faster OURS OTHER TIMES
faster() {
    if [ -z "$2" ]; then
        echo "  no peer to compare with"
        return
    fi
    local first second times
    duel "$1" "$2"
    times=$(ratio "$second" "$first")
    goal "$times times as fast as $2" "$times" '>=' "$3"
}

# within OURS OTHER TIMES
within() {
    local first second times
    duel "$1" "$2"
    times=$(ratio "$first" "$second")
    goal "$times times the time of $2" "$times" '<=' "$3"
}

# lighter OURS MB
lighter() {
    goal "$(printf '%.1f MB' "${megabytes[$1]}")" "${megabytes[$1]}" '<' "$2"
}
