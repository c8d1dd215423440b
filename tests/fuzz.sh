#!/usr/bin/env bash
# fuzz.sh BUILD NAME [LIBFUZZER-FLAG]... - fuzzes one target, starting from the inputs that its
# seeded test invents. The corpus, the log and any finding are kept in BUILD/NAME.
set -euo pipefail

# shellcheck source=tests/sanitizers.bash
. "$(dirname "$0")/sanitizers.bash"

bin=$1/tests/bin name=$2 work=$1/$2
shift 2

fuzz() {
    at_fixed_addresses "$bin/seeded-$name" 200 "$work/seeds" || return
    # Listed by name: the order of a directory would make a run with -seed unrepeatable.
    printf '%s,' "$work"/seeds/* | sed 's/,$//' >"$work/seeds.list"
    at_fixed_addresses "$bin/fuzzer-$name" -seed_inputs="@$work/seeds.list" -reload=0 \
        -artifact_prefix="$work/" "$@" "$work/corpus"
}

mkdir -p "$work/seeds" "$work/corpus"
if fuzz "$@" >"$work/log" 2>&1; then
    echo "ok fuzz $name: $(grep -a '^#[0-9]*.DONE' "$work/log" | cut -d' ' -f1-7)"
else
    tail -n 80 "$work/log"
    echo "not ok fuzz $name: see $work/log"
    exit 1
fi
