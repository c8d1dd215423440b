# tools.sh - the part of prof-report that runs a tool, and keeps its records and its messages.
# Records called NAME are in NAME.csv, and their pipeline is the one line of NAME.sh.
# shellcheck shell=sh disable=SC2034,SC2154 # the options, $work and $topic are prof-report's

unshown= # an argument that the tool gets, and the pipeline on the page does not

# Pipelines

# quote WORD: as it would be typed. Only bash's $'...' can spell a control character or a stray
# byte, and sed's command l writes just those escapes.
quote() {
    case $1 in
    *[!\ -~]* | *\'*) ;;
    '' | *[!A-Za-z0-9@%+=:,./_-]*) printf "'%s'" "$1" && return ;;
    *) printf '%s' "$1" && return ;;
    esac
    if printf '%s' "$1" | LC_ALL=C.UTF-8 grep -qzx '[[:print:]]*'; then
        printf '%s' "$1" | sed "s/'/'\\\\''/g; s/.*/'&'/"
    else
        printf '%s' "$1" | sed -zn 'l 0' | tr -d '\0\n' | sed "s/'/\\\\'/g; s/\(.*\)[\$]/\$'\1'/"
    fi
}

# words_after TEXT WORD...: a line of the text, and the words as they would be typed.
words_after() {
    printf '%s' "$1" && shift
    gap=
    for word; do
        printf '%s' "$gap"
        quote "$word"
        gap=' '
    done
    echo
}

# read_pipeline NAME: sets $pipeline.
read_pipeline() {
    IFS= read -r pipeline <"$work/$1.sh"
}

# Messages

# report EVENT TEXT: to messages.awk, which lists the events. One write keeps a line whole.
report() {
    printf '%s' "@$1 ${section:-profile} $topic $2$NEWLINE" >&9
}

# each_said COMMAND...: runs it for each line that the last tool said, as its last argument.
each_said() {
    unsaid=${said:+$said$NEWLINE}
    while [ -n "$unsaid" ]; do
        "$@" "${unsaid%%"$NEWLINE"*}"
        unsaid=${unsaid#*"$NEWLINE"}
    done
}

# If no steps are marked the page says so at its top, and need not say it again for each tool.
note() {
    case $marked:$1 in :*'counts as one step'*) ;; *) report note "$1" ;; esac
}

# abandon STATUS MESSAGE: there will be no page.
abandon() {
    report fatal "$1 $(printf '%s' "$2" | tr '\001-\037\177' '[?*]')"
    exit "$1"
}

give_up() {
    each_said report tell
    [ "$status" -eq 2 ] || status=1
    remedy=${section:+; --without $section leaves that section out}
    abandon "$status" "$tool failed, so there is no report$remedy"
}

# Tools

# call TOOL ARGUMENT...: its messages go to $said, and its exit status to $status.
# No section goes on without what a full TMPDIR has cost it.
call() {
    tool=$1 status=0 && shift
    { said=$("$bin/$tool" "$@" ${unshown:+"$unshown"} ${jobs:+-j "$jobs"} 2>&1 >&7 7>&-); } 7>&1 ||
        status=$?
    if [ "$status" -ne 0 ] && tells_of_no_room "$said"; then
        printf '%s\n' "$said" >&2
        exit 1
    fi
}

# insist: the tool that was called must have succeeded. Its warnings are told and noted.
insist() {
    [ "$status" -eq 0 ] || give_up
    [ -n "$quiet" ] || each_said report tell
    each_said note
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
    words_after '' "$@" >"$records.sh"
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

is_warning() { case ${1#* } in 'warning: '*) ;; *) return 1 ;; esac }
report_if_error() { is_warning "$1" || report error "$1"; }
note_if_warning() { ! is_warning "$1" || note "$1"; }

# try_in_steps NAME TOOL ARGUMENT...: records that not every profile can give. The tool's warnings
# are for the page alone. After an error the rows that it wrote are kept; with none, this fails.
try_in_steps() {
    if probe "$@" ${steps:+--step "$steps"}; then
        each_said note
        return
    fi
    : >"$work/$topic-failed"
    each_said report_if_error
    if has_records "$1"; then report lacks some; else report lacks all; fi
    each_said note_if_warning
    has_records "$1"
}

# pipe FROM TO TOOL ARGUMENT...: the two may be the same.
pipe() {
    read_pipeline "$1"
    from=$work/$1.csv to=$work/$2 && shift 2
    if [ "$from" = "$to.csv" ]; then
        mv "$from" "$to.before"
        from=$to.before
    fi
    words_after "$pipeline | " "$@" >"$to.sh"
    attempt "$@" <"$from" >"$to.csv"
}

has_records() {
    { read -r _ && read -r _; } <"$work/$1.csv"
}

# count NAME: a newline between quotes ends no record.
count() {
    if grep -q '"' "$work/$1.csv"; then
        awk '(quotes += gsub(/"/, "")) % 2 == 0 { n++ } END { print n - 1 }' "$work/$1.csv"
    else
        echo $(($(wc -l <"$work/$1.csv") - 1))
    fi
}
