#!/usr/bin/env bats
# The documents are true: their examples run, and they name what the tools have, and no more.
# shellcheck disable=SC2016

load helper

# The lines of a document's code blocks, each block followed by a line of "~".
blocks_of() {
    case $1 in
    *.md) sed -E 's/^ *```.*/~/; s/^ {4}(\$ )/\1/' "$1" ;;
    *) sed -nE '/^\.Bd -literal/,/^\.Ed/{ s/^\.(Bd|Ed).*/~/; s/\\&//g; s/\\-/-/g
        s/\\\(aq/'\''/g; s/\\\(dq/"/g; s/\\\(ha/^/g; s/\\\(ti/~/g; s/\\e|\\\(rs/\\/g; p; }' "$1" ;;
    esac
}

is_whole_command() {
    [[ $1 != *\\ && -z $(bash -n <<<"$1" 2>&1) ]]
}

# A script of the document's examples. One starts at "$ ", and goes on until bash finds it whole.
# Failures go to descriptor 9, from any stage of a pipe and from <(...) too. A stage that ends on
# SIGPIPE has not failed: whether it meets the closed pipe is a matter of timing.
# An example that names a tool must also print something, write a file or set a variable.
# The lines that follow it in its block, if any, are what it must print.
script_of() {
    local line command='' shown='' is_after_command=
    cat <<'EOF'
judge() {
    for stage; do
        [[ $stage == 0 || $stage == 141 ]] || echo "status $stage: $example" >&9
    done
}
written() {
    find . ../out -type f -size +0 -printf '%p %s %T@\n'
}
judge_result() {
    [[ $example != *prof-* || $example =~ ^[a-z]+=\$ || $(written) != "$before" ]] || echo "no result: $example" >&9
    before=$(written)
}
judge_shown() {
    [[ $(<../printed) == "$1" ]] || printf '%s\n' "not as shown: $example" "$(<../printed)" >&9
}
before=$(written)
set -E -o pipefail
trap 'judge "${PIPESTATUS[@]}"' ERR
EOF
    while IFS= read -r line; do
        if [[ $command ]]; then
            command+=$'\n'$line
        elif [[ $line == '$ '* || $line == '~' ]]; then
            [[ -z ${shown//$'\n'/} ]] || printf 'judge_shown "$(printf %%s %q)"\n' "$shown"
            shown='' is_after_command=''
            [[ $line == '~' ]] || command=${line#'$ '}
        elif [[ $is_after_command ]]; then
            shown+=$line$'\n'
        fi
        if [[ $command ]] && is_whole_command "$command"; then
            printf 'example=%q\n{ %s\n} >../printed\n' "$command" "$command"
            printf '%s\n' 'judge $?' 'cat ../printed' judge_result
            command='' is_after_command=yes
        fi
    done < <(blocks_of "$1")
    [[ -z $command ]] || printf 'example=%q\njudge unfinished\n' "$command"
    echo 'echo finished >&9'
}

# Runs them in order in a new directory, where run, old, new and share/demo are the demo profile,
# and gpu the same job on GPUs.
run_examples() {
    local place report name
    place=$(mktemp -d "$BATS_TEST_TMPDIR/XXXXXX")
    mkdir -p "$place/work/share" "$place/share"
    ln -s "$ROOT/share" "$place/share/prof"
    for name in run old new share/demo; do
        cp -R "$DEMO" "$place/work/$name"
    done
    cp -R "$DEMO-gpu" "$place/work/gpu"
    chmod -R u+w "$place/work"
    script_of "$1" >"$place/script"
    report=$(cd "$place/work" && env --default-signal=PIPE -u MAKEFLAGS -u MAKELEVEL \
        HOME="$place" PREFIX="$place" bash ../script 9>&1 </dev/null >../out 2>../errors 3>&-) || true
    [ "$report" = finished ] || fail "$1:" "$report" "$(<"$place/errors")"
}

run_all_examples() {
    local document failed=0
    for document; do
        run_examples "$document" || failed=1
    done
    return "$failed"
}

tools() {
    (cd "$BUILD/bin" && printf '%s\n' prof-*)
}

# help_section TOOL TITLES
help_section() {
    "$1" --help | sed -nE "/^($2):\$/,/^\$/p"
}

views_of() {
    help_section "$1" Views | sed -nE 's/^  ([a-z][-a-z]*)( .*)?$/\1/p'
}

# options_of TOOL TITLES: both spellings.
options_of() {
    help_section "$1" "$2" | sed -nE 's/^  ((-.), |    )(--[^ ]+).*/\2 \3/p' | xargs -rn 1 printf '%s\n'
}

# The columns of every view, also those that one of the tool's switches brings.
columns_of() {
    local view switch switches
    switches=$(help_section "$1" Options | sed -nE 's/^ .{5}(--[^ ]+)  .*/\1/p')
    [ "$1" != prof-predict ] || switches+=' --model=refined'
    for view in '' $(views_of "$1"); do
        for switch in '' $switches; do
            "$1" ${view:+"$view"} ${switch:+"$switch"} --list-columns </dev/null 2>/dev/null || true
        done
    done | sed -nE 's/^([^,]+),(yes|no),.*/\1/p' | sort -u
}

# The words of pages as they are shown, one to a line. Examples explain nothing, and are left out.
words_of() {
    local page
    for page; do
        sed '/^\.Bd -literal/,/^\.Ed/d' "$page" | mandoc -mdoc -Tascii -Owidth=1000
    done | sed 's/.\x08//g' | tr -cs -- '-_a-zA-Z0-9' '\n' | sort -u
}

# The long options that a page defines, which is in the heading of a list item.
options_defined_in() {
    sed -nE 's/\\-/-/g; /^\.It /p' "$1" | grep -oE 'Fl -[-_a-z0-9]+' | sed 's/^Fl /-/' | sort -u
}

# lacking WHAT WORDS KNOWN: prints a line for each word that is not known.
lacking() {
    grep -vxFf <(echo "$3") <<<"$2" | sed "/^\$/d; s|^|$1: |"
}

page_of() {
    echo "$ROOT/man/man1/$1.1"
}

@test "the runner catches a failure anywhere in an example, and allows a closed pipe" {
    put good.md '$ yes | head -n 1' y '' '$ echo "a' 'b" |' '  cat >made' '$ test -s made'
    run_examples good.md
    local bad
    for bad in false 'false | cat' 'false | yes | head -n 1' 'cat <(false)' 'false && true' \
        'false; true' 'echo "unfinished' 'exit 0' 'true prof-table' 'true prof-table >empty'; do
        put bad.1 '.Bd -literal' "\$ $bad" '$ true' .Ed
        run -1 run_examples bad.1
    done
}

@test "the runner compares the output that is shown" {
    put good.1 '.Bd -literal' '$ seq 2' 1 2 .Ed
    run_examples good.1
    put bad.1 '.Bd -literal' '$ seq 2' 1 3 .Ed
    run -1 run_examples bad.1
    [[ $output == *'not as shown: seq 2'* ]]
}

@test "the examples of the README run, and print what it shows" {
    grep -qE '^ *\$ prof-' "$ROOT/README.md"
    run_examples "$ROOT/README.md"
    grep -q '^Where a step goes' ./*/out
    grep -qE '^MatMulV3 +AI_CORE +84 +17.97 ms' ./*/out
    grep -q '<figure id="kernels-table">' ./*/work/report.html
}

@test "every tool has a page with examples, and they run" {
    local tool
    for tool in $(tools); do
        grep -q '^\$ ' "$(page_of "$tool")" || fail "$tool has no examples"
    done
    run_all_examples "$ROOT"/man/man1/*.1
    grep -qE '^MatMulV3 +AI_CORE +84 +17.97 ms' ./*/out
}

@test "the examples of the guides run" {
    run_all_examples "$ROOT"/man/man7/*.7
}

@test "every view and option is in the tool's page, or a common one in prof(7)" {
    local tool own common
    common=$(words_of "$ROOT/man/man7/prof.7")
    for tool in $(tools); do
        own=$(words_of "$(page_of "$tool")")
        options_of "$tool" 'Options|Common options' | grep -c . >/dev/null
        lacking "$tool" "$(views_of "$tool" && options_of "$tool" Options)" "$own"
        lacking "$tool" "$(options_of "$tool" 'Common options')" "$own"$'\n'"$common"
    done >undocumented
    same "$(<undocumented)" ""
}

@test "every option that a page defines is in the help" {
    local tool help all=
    for tool in $(tools); do
        help=$("$tool" --help | grep -oE -- '--[-_a-z0-9]+')
        all+=$help$'\n'
        lacking "$tool" "$(options_defined_in "$(page_of "$tool")")" "$help"
    done >unknown
    lacking prof.7 "$(options_defined_in "$ROOT/man/man7/prof.7")" "$all" >>unknown
    same "$(<unknown)" ""
}

@test "every column is in its tool's page, and every column in a page exists" {
    local tool page
    for tool in $(tools); do
        columns_of "$tool" >"$tool.columns"
        lacking "$tool does not document" "$(<"$tool.columns")" "$(words_of "$(page_of "$tool")")"
    done >wrong
    grep -qx stddev_us prof-kernels.columns
    # A page may speak of the columns that its tool reads, so any tool's will do.
    for page in "$ROOT"/man/man?/*; do
        lacking "${page##*/} invents" "$(words_of "$page" | grep -E '^[a-z0-9_]+_(us|bytes|pct)$' |
            grep -v ^_)" "$(cat ./*.columns)"
    done >>wrong
    same "$(<wrong)" ""
}
