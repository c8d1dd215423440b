# What the tests of prof-table and prof-plot share.
# shellcheck disable=SC2034,SC2154 # variables shared with bats and the test files

unset LC_ALL LC_CTYPE
export LANG=C.UTF-8

# A name that must stay text everywhere, as a CSV cell and as it is shown.
ODD_CELL=$'"</script><b>&""\'\e[31m"'
ODD_SHOWN='</script><b>&"'\''\x1b[31m'

# shows TEXT...: each is somewhere in stdout.
shows() {
    holds "$output" "$@"
}

# lacks TEXT...: none is in stdout.
lacks() {
    omits "$output" "$@"
}

# fits LINES CHARACTERS: stdout is no larger.
fits() {
    local widest
    widest=$(jq -Rn '[inputs | length] | max' <<<"$output")
    ((${#lines[@]} <= $1 && widest <= $2)) || fail "${#lines[@]} lines of $widest" "$output"
}

# xpath FILE EXPRESSION: fails unless the file is well-formed XML.
xpath() {
    xmllint --xpath "$2" "$1"
}

# trace_is_sound FILE: no time is negative, the slices of each track nest, every track has a name,
# and each async event ends once, after it began.
trace_is_sound() {
    same "$(jq -c '
        def ns: . * 1000 | round;
        def nests: reduce (sort_by([.start, -.stop])[]) as $slice ({ok: true, open: []};
            .open |= map(select(. > $slice.start))
            | .ok = (.ok and (.open == [] or $slice.stop <= .open[-1]))
            | .open += [$slice.stop]) | .ok;
        .traceEvents
        | map(select(.ph == "X") | {track: [.pid, .tid], start: (.ts | ns), stop: ((.ts | ns) + (.dur | ns))}) as $slices
        | [ all($slices[]; 0 <= .start and .start <= .stop),
            ($slices | group_by(.track) | all(nests)),
            ($slices | map(.track) | unique) == (map(select(.name == "thread_name") | [.pid, .tid]) | sort),
            (map(select(.id2)) | group_by([.pid, .id2]) | all(sort_by(.ph)
                | map(.ph) == ["b", "e"] and 0 <= .[0].ts and .[0].ts <= .[1].ts and .[0].name == .[1].name)) ]
    ' "$1")" '[true,true,true,true]'
}
