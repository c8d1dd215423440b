#!/usr/bin/env bats
# Streams that release 1.0.0 wrote still give the results that it gave for them.
# shellcheck disable=SC2016,SC2154

load helper

RELEASE=$ROOT/tests/release-1.0.0
export LC_ALL=C.UTF-8

# listed VERB: the name and the command of each such line of the list.
listed() {
    sed -n "s/^$1  *//p" "$RELEASE/commands"
}

# names VERB SUFFIX...: the files that those lines stand for.
names() {
    local suffix
    for suffix in "${@:2}"; do
        listed "$1" | sed "s/ .*/.$suffix/"
    done | sort
}

# reads_as_released FORMAT: names every command that differs, not only the first.
reads_as_released() {
    local name command count=0 failed=0
    cp "$RELEASE"/streams/*."$1" .
    while read -r name command; do
        count=$((count + 1))
        try 0 "F=$1; $command >found" </dev/null && says_nothing &&
            diff -u "$RELEASE/results/$name.txt" found || fail "$name differs: $command" || failed=1
    done < <(listed read)
    same "$count" 62
    return "$failed"
}

@test "no stream, result or command is missing, and every stream is read" {
    same "$(listed write | wc -l)" 27
    same "$(ls "$RELEASE/streams")" "$(names write csv tsv ndjson)"
    same "$(ls "$RELEASE/results")" "$(names read txt)"
    local stream readers
    readers=$(listed read)
    for stream in $(names write '$F'); do
        [[ $readers == *[\ \<]"$stream"* ]] || fail "nothing reads $stream"
    done
}

@test "the CSV of release 1.0.0 gives that release's results" {
    reads_as_released csv
}

@test "the TSV of release 1.0.0 gives that release's results" {
    reads_as_released tsv
}

@test "the NDJSON of release 1.0.0 gives that release's results" {
    reads_as_released ndjson
}
