#!/bin/sh
# report.sh - one HTML page about a profile, composed from the other tools' output.
# Each tool's result becomes a file in $work, and share/report/page.html says where it goes;
# the scripts beside it have the pipelines.
# Memory is that of the tools that run at one time; TMPDIR holds the records until the page is
# written.

set -eu
export LC_ALL=C

VERSION=@VERSION@ # make fills this in
SECTIONS=changes,findings,path,timeline,steps,idle,stragglers,links,kernels,operators,calls
SECTIONS=$SECTIONS,prediction,memory

terminal=2 # the descriptor that progress goes to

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
  -j, --jobs N         sections at a time, and threads of each tool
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
    [ -n "$quiet" ] || [ ! -t "$terminal" ] ||
        printf '\r\033[K%s' "${1:+prof-report: $1}" >&"$terminal"
}

# die STATUS MESSAGE
die() {
    progress
    printf 'prof-report: %s' "$2" | tr '\001-\037\177' '[?*]' >&2
    echo >&2
    exit "$1"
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

# The page

make_parts() {
    marked=''
    text title "${title:-$(basename -- "$(readlink -f -- "$run")")}"
    text version "$VERSION"
    text max-points "$max_points"
    text max-rows "$max_rows"
    [ -z "$steps" ] || text step-list "$steps"
    [ -z "$ranks" ] || text rank-list "$ranks"
    [ -n "$baseline" ] || without=$without,changes
    open_cache
    survey run
    name_things
    table run-ranks 32
    name_settings
    if [ -n "$baseline" ]; then
        text baseline "$baseline"
        [ -z "$per_step" ] || : >"$work/per-step"
        survey baseline
    fi
    make_sections
    close_cache
    gather records
    gather overview-pipelines
}

# Reads what make_parts reports, and prints the messages.
assemble_page() {
    awk -f "$share/messages.awk" "$work" "profile,$SECTIONS" "$quiet" || return
    awk -f "$share/fill.awk" "$share" "$work" >"$work/page" && return
    echo 'prof-report: cannot assemble the page'
    return 1
}

main() {
    parse_options "$@"
    check_options
    plan_output
    bin=$(dirname -- "$(readlink -f -- "$0")")
    share=$bin/../share/prof/report
    [ -d "$share" ] || die 1 "$share is missing; install the tools again"
    # shellcheck source=share/report/tools.sh
    . "$share/tools.sh"
    # shellcheck source=share/report/jobs.sh
    . "$share/jobs.sh"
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

    work='' scratch=''
    trap 'rm -rf -- ${work:+"$work"} ${scratch:+"$scratch"}' EXIT
    trap 'exit 1' HUP INT PIPE QUIT TERM
    work=$(mktemp -d --tmpdir prof-report.XXXXXX 2>/dev/null) ||
        die 1 "cannot make a directory in ${TMPDIR:-/tmp}; set TMPDIR to a directory with room"
    case $work in /*) ;; *) work=$PWD/$work ;; esac
    supervise make_parts assemble_page
    write_page
}

main "$@"
