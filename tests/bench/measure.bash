# Inputs, timing and verdicts for run.sh. Everything happens in the working directory.

declare -A seconds megabytes answers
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

# measure NAME COMMAND...: the first run warms the cache, and gives the peak memory and the answer,
# which is the checksum of its output through the function $ANSWER. The next runs give the median.
measure() {
    local name=$1 words
    shift
    if [ -z "${seconds[$name]:-}" ]; then
        answers[$name]=$(command time -f %M -o peak "$@" | "${ANSWER:-cat}" | cksum) ||
            die "failed: $*"
        megabytes[$name]=$(awk '{ print $1 * 1024 / 1e6 }' peak)
        printf -v words '%q ' "$@"
        hyperfine --shell=none --style=none --min-runs "${BENCH_RUNS:-5}" --command-name - \
            ${BENCH_RUNS:+--max-runs "$BENCH_RUNS"} --export-csv times "$words" 2>hyperfine.log ||
            die "$(<hyperfine.log)"
        seconds[$name]=$(awk -F, 'NR == 2 { print $4 }' times)
    fi
    printf '  %-36s %9.4f s %8.1f MB\n' "$name" "${seconds[$name]}" "${megabytes[$name]}"
}

# same WHAT FOUND EXPECTED
same() {
    [ "$2" = "$3" ] || die "$1: the answers differ: $2, and $3"
}

# peer NAME OURS COMMAND...: it must answer as OURS did. Keeps the fastest in $fastest.
peer() {
    if ! installed "${1%% *}"; then
        printf '  %-36s %11s\n' "$1" absent
        return
    fi
    measure "$1" "${@:3}"
    same "$1" "${answers[$1]}" "${answers[$2]}"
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

# goal TEXT FIGURE RELATION LIMIT
goal() {
    local verdict=met
    holds "$2 $3 $4" || verdict=MISSED missed=$((missed + 1))
    printf '  %s; goal %s %s: %s\n' "$1" "$3" "$4" "$verdict"
}

# faster OURS OTHER TIMES
faster() {
    if [ -z "$2" ]; then
        echo "  no peer to compare with"
        return
    fi
    local times
    times=$(ratio "${seconds[$2]}" "${seconds[$1]}")
    goal "$times times as fast as $2" "$times" '>=' "$3"
}

# within OURS OTHER TIMES
within() {
    local times
    times=$(ratio "${seconds[$1]}" "${seconds[$2]}")
    goal "$times times the time of $2" "$times" '<=' "$3"
}

# lighter OURS MB
lighter() {
    goal "$(printf '%.1f MB' "${megabytes[$1]}")" "${megabytes[$1]}" '<' "$2"
}
