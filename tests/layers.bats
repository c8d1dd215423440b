#!/usr/bin/env bats
# The check of includes that make lint runs.
# shellcheck disable=SC2016

load helper

@test "the includes follow the layers, and each sort of breach is caught" {
    try 0 '"$ROOT/tests/layers.sh"'
    says_nothing
    for breach in 'lib/io/scan.c ascend/ascend.h later layer' 'lib/cli/input.c io/scan.h private' \
        'tools/api.c ../lib/io/scan.h private' 'tools/plot/main.c ../table/table.h belongs to a tool' \
        'lib/base/memory.c diag.h loop' 'tools/plot/svg.c picture.h loop'; do
        read -r file header message <<<"$breach"
        cp -R "$ROOT/lib" "$ROOT/tools" .
        echo "#include \"$header\"" >>"$file"
        try 1 '"$ROOT/tests/layers.sh" .'
        says "$message"
    done
}
