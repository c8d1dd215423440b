#!/usr/bin/env bash
# write.sh BIN - writes streams/ and results/ with the tools of release 1.0.0, which are in BIN.
# The files are a record of that release: run this to add a command, never to make a test pass.
set -euo pipefail

die() {
    echo "write.sh: $*" >&2
    exit 1
}

[ $# -eq 1 ] || die "usage: write.sh BIN"
bin=$(realpath -e "$1")
[[ $("$bin/prof-export" --version) == *' 1.0.0' ]] || die "$1 does not hold release 1.0.0"
export PATH=$bin:$PATH LC_ALL=C.UTF-8
unset COLUMNS

cd "$(dirname "$0")"
rm -rf streams results
mkdir streams results

while read -r verb name command; do
    for format in csv tsv ndjson; do
        case $verb in
        write) (cd ../.. && bash -o pipefail -c "$command --$format") >"streams/$name.$format" ;;
        read)
            (cd streams && F=$format bash -o pipefail -c "$command") >results/new
            [ "$format" = csv ] || cmp results/new "results/$name.txt" || die "$name: $format differs"
            mv results/new "results/$name.txt"
            ;;
        esac </dev/null
    done
done <commands
