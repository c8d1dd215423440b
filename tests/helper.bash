# What every test file loads: the tools on PATH, an empty working directory, and assertions that
# say what they found.
# shellcheck disable=SC2034,SC2154 # variables shared with bats and the test files

bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${PROF_BUILD:-$ROOT/build}
PATH=$BUILD/bin:$BUILD/tests/bin:$PATH
DEMO=$ROOT/share/demo
SAMPLES=${PROF_SAMPLES:-}
EXPECTED=$SAMPLES/../expected
# The arguments of prof-export for a stream with all that prof-replay and prof-advise use.
FOR_ADVICE='kernels,steps,comm,links,calls,api,settings -c +op,source,issue_us,launch_us,syncs,group_rank'
unset COLUMNS # tables and pictures would be fitted to it

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

need_samples() {
    [ -n "$SAMPLES" ] || skip "PROF_SAMPLES is not set"
}

# Sanitizers reserve memory of their own, so limits and peaks mean nothing under them.
need_plain_build() {
    [ -z "${PROF_SANITIZED:-}" ] || skip "not under a sanitizer"
}

fail() {
    printf '%.2000s\n' "$@" >&2
    return 1
}

# try STATUS 'PIPELINE': runs it with pipefail, sets $output, $lines and $stderr, and checks the
# status. Never end a pipeline in a command that stops reading early (head, grep -q, awk with
# exit): whether the writer then dies of SIGPIPE is a matter of timing.
try() {
    export ROOT DEMO SAMPLES EXPECTED
    run --separate-stderr bash -o pipefail -c "$2"
    [ "$status" -eq "$1" ] || fail "$2" "status $status, not $1" "stdout: $output" "stderr: $stderr"
}

# same FOUND EXPECTED
same() {
    [ "$1" = "$2" ] || fail "found:" "$1" "expected:" "$2"
}

# prints LINE...: the whole of stdout.
prints() {
    same "$output" "$(printf '%s\n' "$@")"
}

# holds TEXT PART...: each is somewhere in the text.
holds() {
    local part
    for part in "${@:2}"; do
        [[ $1 == *"$part"* ]] || fail "lacks: $part" "in: $1" || return
    done
}

# omits TEXT PART...: there is a text, and none of them is in it.
omits() {
    local part
    [ -n "$1" ] || fail "there is no text to lack: $2" || return
    for part in "${@:2}"; do
        [[ $1 != *"$part"* ]] || fail "has: $part" "in: $1" || return
    done
}

# says TEXT...: each is somewhere in stderr.
says() {
    holds "$stderr" "$@"
}

says_nothing() {
    same "$stderr" ""
}

# put FILE LINE...: writes the lines, making the directory.
put() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

# agree 'PIPELINE' 'PIPELINE': both succeed and print the same, which is more than a header.
agree() {
    try 0 "$1" || return
    local first=$output
    [ "${#lines[@]}" -gt 1 ] || fail "$1" "printed no records: $output" || return
    try 0 "$2" || return
    [ "$output" = "$first" ] || fail "$(diff <(echo "$first") <(echo "$output") | sed 20q)"
}

# near FOUND EXPECTED TOLERANCE: both must be numbers, since awk takes other text for 0.
near() {
    awk -v a="$1" -v b="$2" -v t="$3" -v number='^-?[0-9]+([.][0-9]+)?(e[-+]?[0-9]+)?$' \
        'BEGIN { exit !(a ~ number && b ~ number && a - b <= t && b - a <= t) }' ||
        fail "found $1, expected $2 within $3"
}

# peak_under KB COMMAND...: it succeeds, writing to peak.out, in less memory than that.
peak_under() {
    command time -f %M -o peak.kb "${@:2}" >peak.out || fail "failed: ${*:2}" || return
    [ "$(<peak.kb)" -lt "$1" ] || fail "peak of $(<peak.kb) KB, not under $1"
}
