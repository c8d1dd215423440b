#!/bin/sh
# report.sh - one HTML page about a profile, composed from the other tools' output.
# Each tool's result becomes a file in $work, and share/report/page.html says where it goes;
# the scripts beside it have the pipelines.
# Memory is that of the hungriest tool; TMPDIR holds the records until the page is written.

set -eu
export LC_ALL=C

VERSION=@VERSION@ # make fills this in
SECTIONS=changes,findings,path,timeline,steps,idle,stragglers,links,kernels,operators,calls
SECTIONS=$SECTIONS,prediction,memory

usage() {
    cat <<USAGE
prof-report - one self-contained HTML page about a profile

Usage: prof-report [OPTION]... RUN

Examples:
  prof-report run -o report.html
  prof-report new --baseline old -o report.html
  prof-report run -r 0,2 --source 910B -o report.html

Options:
  -o, --output FILE    write FILE, only on success; the default is stdout
  -b, --baseline RUN   also show what changed since this run
      --per-step       compare kernels and calls for one step of one rank
  -s, --source CHIP    the chip that RUN was taken on: predict the others
      --target LIST    predict only these chips
  -d, --devices FILE   take the chips from this table
      --model NAME     predict with this model
      --title TEXT     the page's title; the default is RUN's name
      --without LIST   leave out some of the sections:
$(echo "$SECTIONS" | sed 's/,/, /g' | fold -sw 56 | sed 's/ $//; s/^/                       /')
      --max-points N   embed at most N points of curves ($max_points)
      --max-rows N     embed at most N rows of each table, N spans of the timeline,
                       and N tensors and components ($max_rows)
  -r, --rank LIST      keep these ranks, such as 0,2,4-7
      --step LIST      keep these steps
  -j, --jobs N         threads of each tool
      --skip-bad       bad rows only warn
      --strict         warnings fail
  -q, --quiet          no warnings or progress; the page still has the warnings
  -h, --help           print this help
  -V, --version        print the version
USAGE
}

# Messages

# progress [TEXT]: replaces the line on the terminal.
progress() {
    [ -n "$quiet" ] || [ ! -t 2 ] || printf '\r\033[K%s' "${1:+prof-report: $1}" >&2
}

# die STATUS MESSAGE
die() {
    progress
    printf 'prof-report: %s' "$2" | tr '\001-\037\177' '[?*]' >&2
    echo >&2
    exit "$1"
}

escape() {
    sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g; s/"/\&quot;/g'
}

# words WORD...: as they would be typed.
words() {
    gap=
    for word; do
        case $word in
        '' | *[!A-Za-z0-9@%+=:,./_-]*)
            word=$(printf '%s.' "$word" | sed "s/'/'\\\\''/g") && word="'${word%.}'"
            ;;
        esac
        printf '%s%s' "$gap" "$word"
        gap=' '
    done
}

# first_time LOG: passes on the lines that are not yet in the file LOG, and adds them to it.
first_time() {
    while IFS= read -r line; do
        grep -qsxF -e "$line" "$1" || printf '%s\n' "$line" | tee -a "$1"
    done
}

# The command line

set_option() {
    case $1 in
    -o | --output) output=$2 ;;
    -b | --baseline) baseline=$2 ;;
    -s | --source) source=$2 ;;
    --target) target=$2 ;;
    -d | --devices) devices=$2 ;;
    --model) model=$2 ;;
    --title) title=$2 ;;
    --without) without=$without,$2 ;;
    --max-points) max_points=$2 ;;
    --max-rows) max_rows=$2 ;;
    -r | --rank) ranks=$2 ;;
    --step) steps=$2 ;;
    -j | --jobs) jobs=$2 ;;
    *) die 2 "$1: no such option, or it takes no value; see --help" ;;
    esac
    [ -n "$2" ] || die 2 "$1 needs a value"
}

set_run() {
    [ -z "$run" ] || die 2 "$1: expected one RUN; put another after --baseline"
    run=$1
}

parse_options() {
    run='' output=- baseline='' source='' target='' devices='' model='' title='' without=''
    ranks='' steps='' jobs='' skip_bad='' strict='' quiet='' per_step=''
    max_points=1000000 max_rows=100000
    while [ $# -gt 0 ]; do
        case $1 in
        -h | --help) usage && exit ;;
        -V | --version) echo "prof-report $VERSION" && exit ;;
        -q | --quiet) quiet=$1 ;;
        -q[!-]*) quiet=-q && rest=-${1#-q} && shift && set -- "$rest" "$@" && continue ;;
        --skip-bad) skip_bad=$1 ;;
        --per-step) per_step=$1 ;;
        --strict) strict=$1 ;;
        --) shift && break ;;
        --*=*) set_option "${1%%=*}" "${1#*=}" ;;
        --* | -?) set_option "$1" "${2-}" && shift ;;
        -??*) set_option "${1%"${1#??}"}" "${1#??}" ;;
        *) set_run "$1" ;;
        esac
        shift
    done
    for operand; do set_run "$operand"; done
}

# A profile is read many times over, which a pipe does not allow.
check_profile() {
    [ "$1" = - ] || [ -e "$1" ] || die 1 "$1: No such file or directory"
    [ -d "$1" ] || [ -f "$1" ] || die 2 "$1: expected a directory or a file; save a stream first"
}

check_options() {
    [ -n "$run" ] || [ ! -t 0 ] || usage >&2
    [ -n "$run" ] || die 2 'expected a RUN, as in: prof-report run -o report.html; see --help'
    [ -n "$source" ] || [ -z "$target$devices$model" ] ||
        die 2 '--target, --devices and --model need --source'
    [ -n "$baseline" ] || [ -z "$per_step" ] || die 2 '--per-step needs --baseline'
    for count in "$max_points" "$max_rows"; do
        case $count in
        *[!0-9]* | 0* | ??????????*) die 2 "a budget is 1 to 999999999, not \"$count\"" ;;
        esac
    done
    rest=$without,
    while rest=${rest#*,} && name=${rest%%,*} && [ -n "$rest" ]; do
        case ,$SECTIONS, in
        *,"$name",*) ;;
        *) die 2 "--without: expected some of $SECTIONS; found \"$name\"" ;;
        esac
    done
    [ "$output" != - ] || [ ! -t 1 ] || die 2 'the page is not for a terminal; add -o report.html'
    case $run in -?*) run=./$run ;; esac
    case $baseline in -?*) baseline=./$baseline ;; esac
    check_profile "$run"
    [ -z "$baseline" ] || check_profile "$baseline"
}

# The output

# Sets $final to the file that the page will replace, unless it is written in place.
plan_output() {
    final=
    case $output in - | /dev/stdout | /dev/fd/*) return ;; esac
    [ ! -d "$output" ] || die 1 "$output: cannot write: Is a directory"
    [ -f "$output" ] || [ ! -e "$output" ] || return 0
    final=$(readlink -f -- "$output") || die 1 "$output: cannot write: No such directory"
    [ -w "${final%/*}/" ] || die 1 "$output: cannot write: its directory is read-only"
    for input in "$run" "$baseline" "$devices"; do
        [ "$(readlink -f -- "$input")" != "$final" ] || die 2 "$output: the output is an input"
    done
}

write_page() {
    progress
    awk -f "$share/fill.awk" "$share" "$work" >"$work/page" || die 1 'cannot assemble the page'
    if [ -n "$final" ]; then
        scratch=${final%/*}/.prof-report-${work##*.}.tmp
        cat "$work/page" >"$scratch" || die 1 "$output: cannot write"
        [ ! -e "$final" ] || chmod --reference "$final" "$scratch"
        mv -f "$scratch" "$final"
    elif [ "$output" = - ]; then
        cat "$work/page" || exit 1
    else
        cat "$work/page" >>"$output" || exit 1
    fi
}

# Running the tools. Records called NAME are in NAME.csv, and their pipeline is in NAME.sh.

# call TOOL ARGUMENT...: its messages go to $work/said, and its exit status to $status.
call() {
    tool=$1 status=0 && shift
    "$bin/$tool" "$@" ${jobs:+-j "$jobs"} 2>"$work/said" || status=$?
}

# tell: the lines of stdin go to stderr, each only once.
tell() {
    progress
    first_time "$work/told" >&2
}

# note: the lines of stdin go to the page under the $topic, each only once.
# If no steps are marked the page says so at its top, and need not say it again for each tool.
note() {
    sed 's/^prof-[a-z]*: //; s/^warning: //' | first_time "$work/$topic.noted" | escape | sed "
        $([ -n "$marked" ] || echo '/counts as one step/d')
        s|.*|<p class=\"note\">&</p>|" >>"$work/$topic-notes"
}

give_up() {
    tell <"$work/said"
    [ "$status" -eq 2 ] || status=1
    remedy=${section:+; --without $section leaves that section out}
    die "$status" "$tool failed, so there is no report$remedy"
}

# insist: the tool that was called must have succeeded. Its warnings are told and noted.
insist() {
    [ "$status" -eq 0 ] || give_up
    [ -s "$work/said" ] || return 0
    [ -n "$quiet" ] || tell <"$work/said"
    note <"$work/said"
}

# attempt TOOL ARGUMENT...: a failure ends the report.
attempt() {
    call "$@"
    insist
}

# probe NAME TOOL ARGUMENT...: records from a profile, in silence, for the script to choose by.
# Bad data makes it fail; misuse or a crash ends the report.
probe() {
    records=$work/$1 && shift
    set -- "$@" ${ranks:+-r "$ranks"} ${skip_bad:+"$skip_bad"}
    words "$@" >"$records.sh"
    call "$@" >"$records.csv" </dev/null
    [ "$status" -le 1 ] || give_up
    return "$status"
}

# ask NAME TOOL ARGUMENT...: records that the page cannot do without.
ask() {
    probe "$@" ${strict:+"$strict"} || give_up
    insist
}

ask_in_steps() {
    ask "$@" ${steps:+--step "$steps"}
}

# tolerate NAME: the tool that made the records has failed, and the report goes on. Several tools
# meet the same cut trace, and only the first one's section has the error. Warnings stay in `said`.
tolerate() {
    : >"$work/$topic-failed"
    sed '/^[^ ]* warning: /d' "$work/said" | first_time "$work/errors" >"$work/new-errors"
    sed -i '/^[^ ]* warning: /!d' "$work/said"
    [ -n "$quiet" ] || tell <"$work/new-errors"
    if [ -s "$work/new-errors" ]; then
        escape <"$work/new-errors" | sed 's|.*|<p class="note error">&</p>|' >>"$work/$topic-notes"
        [ "$(count "$1")" -le 0 ] || echo 'This lacks what could not be read.' | note
    else
        echo 'This lacks what could not be read; the error is further up.' | note
    fi
}

# try_in_steps NAME TOOL ARGUMENT...: records that not every profile can give. The tool's warnings
# are for the page alone. After an error the rows that it wrote are kept; with none, this fails.
try_in_steps() {
    probe "$@" ${steps:+--step "$steps"} || tolerate "$1"
    note <"$work/said"
    [ "$status" -eq 0 ] || [ "$(count "$1")" -gt 0 ]
}

# pipe FROM TO TOOL ARGUMENT...: the two may be the same.
pipe() {
    from=$work/$1 to=$work/$2 && shift 2
    before=$(cat "$from.sh")
    printf '%s | %s' "$before" "$(words "$@")" >"$to.sh"
    attempt "$@" <"$from.csv" >"$work/piped" && mv "$work/piped" "$to.csv"
}

# count NAME: a newline between quotes ends no record.
count() {
    awk '(quotes += gsub(/"/, "")) % 2 == 0 { n++ } END { print n - 1 }' "$work/$1.csv"
}

main() {
    parse_options "$@"
    check_options
    plan_output
    bin=$(dirname -- "$(readlink -f -- "$0")")
    share=$bin/../share/prof/report
    [ -d "$share" ] || die 1 "$share is missing; install the tools again"
    # shellcheck source=share/report/survey.sh
    . "$share/survey.sh"
    # shellcheck source=share/report/parts.sh
    . "$share/parts.sh"
    # shellcheck source=share/report/budget.sh
    . "$share/budget.sh"
    # shellcheck source=share/report/sections.sh
    . "$share/sections.sh"
    # shellcheck source=share/report/headlines.sh
    . "$share/headlines.sh"
    # shellcheck source=share/report/changes.sh
    . "$share/changes.sh"
    # shellcheck source=share/report/timeline.sh
    . "$share/timeline.sh"
    # shellcheck source=share/report/memory.sh
    . "$share/memory.sh"

    work='' scratch='' section='' marked='' topic=profile
    trap 'rm -rf -- ${work:+"$work"} ${scratch:+"$scratch"}' EXIT
    trap 'exit 1' HUP INT PIPE TERM
    work=$(mktemp -d --tmpdir prof-report.XXXXXX) || die 1 'set TMPDIR to a directory with room'
    case $work in /*) ;; *) work=$PWD/$work ;; esac

    text title "${title:-$(basename -- "$(readlink -f -- "$run")")}"
    text version "$VERSION"
    text max-points "$max_points"
    text max-rows "$max_rows"
    [ -z "$steps" ] || text step-list "$steps"
    [ -z "$ranks" ] || text rank-list "$ranks"
    survey run
    name_things
    table run-ranks 32
    name_settings
    if [ -n "$baseline" ]; then
        text baseline "$baseline"
        [ -z "$per_step" ] || : >"$work/per-step"
        survey baseline
    else
        without=$without,changes
    fi
    for section in $(echo "$SECTIONS" | tr , ' '); do
        case $without, in *,$section,*) continue ;; esac
        progress "$section"
        topic=$section
        : >"$work/$section"
        "make_$section"
    done
    write_page
}

main "$@"
