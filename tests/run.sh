#!/usr/bin/env bash
# run.sh [BATS-OPTION]... FILE... - runs bats on the tools in $PROF_BUILD, a file on each core.
set -euo pipefail

# shellcheck source=tests/sanitizers.bash
. "$(dirname "$0")/sanitizers.bash"

if ! command -v bats >/dev/null; then
    echo "tests/run.sh: bats is missing; run: make setup" >&2
    exit 1
fi

# Tests change directory, and some run a make of their own.
[ -z "${PROF_SAMPLES:-}" ] || PROF_SAMPLES=$(realpath -e "$PROF_SAMPLES")
unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES MAKE_TERMOUT MAKE_TERMERR BUILD

bats=(bats)
jobs=${TEST_JOBS:-$(nproc)}
if [ "$jobs" -gt 1 ] && [[ $(parallel --version 2>/dev/null) == GNU* ]]; then
    bats+=(--jobs "$jobs" --no-parallelize-within-files)
fi

if [ -n "${PROF_SANITIZED:-}" ]; then
    at_fixed_addresses "${bats[@]}" "$@" </dev/null
else
    "${bats[@]}" "$@" </dev/null
fi
