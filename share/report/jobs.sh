# jobs.sh - the part of prof-report that makes the sections side by side, from one reading of the
# profile. Each section writes files of its own, and messages.awk puts what they say in order.
# shellcheck shell=sh disable=SC2034,SC2154 # the options and $work are prof-report's

NEWLINE='
'
MOST_JOBS=8 # by default, as in every tool

# The order in which sections are begun: the longest first, and then those that read other kinds,
# so that they need not wait for its records. Two that share a result are one task.
TASKS='findings memory calls steps timeline links path,stragglers changes operators prediction idle
    kernels'

is_left_out() {
    case $without, in *,"$1",*) ;; *) return 1 ;; esac
}

# The cache

# will_ask 'SECTION...' KIND COLUMN...: these sections' tools ask prof-export for those columns.
will_ask() {
    for asker in $1; do
        is_left_out "$asker" && continue
        kind=$2 && shift 2
        for column; do PROF_CACHE_COLUMNS=$PROF_CACHE_COLUMNS,$kind.$column; done
        return
    done
}

# The first tool to ask for a kind has prof-export read the columns of all. One that asks for a
# column which is not listed here may have the profile read again.
open_cache() {
    export TMPDIR="$work" PROF_CACHE="$work/cache" PROF_CACHE_COLUMNS=''
    mkdir "$PROF_CACHE"
    all='findings path timeline steps idle stragglers links kernels operators prediction'
    will_ask "$all" kernels rank capture device dir step stream name type core start_us \
        duration_us input_shapes input_dtypes input_formats output_shapes output_dtypes hf32
    will_ask 'findings kernels prediction' kernels aic_us aic_mac_us aic_scalar_us aic_mte1_us \
        aic_mte2_us aic_mte3_us aic_fixpipe_us aiv_us aiv_vec_us aiv_scalar_us aiv_mte2_us \
        aiv_mte3_us
    will_ask 'findings path idle' kernels issue_us launch_us
    will_ask 'findings operators' kernels op source
    will_ask "$all" steps rank capture device step computing_us comm_us comm_exposed_us \
        overlapped_us free_us bubble_us preparing_us
    will_ask "$all" comm rank capture device dir step kind op name group group_id group_size \
        group_rank start_us elapsed_us bytes
    will_ask "$all" links rank capture device step name group_id src dst src_index dst_index \
        transport bytes transit_us
    will_ask "$all" calls rank capture device dir step thread level name start_us duration_us syncs
    will_ask memory memory rank capture device component stream time_us allocated_bytes \
        reserved_bytes active_bytes origin_us
    will_ask memory tensors name
    will_ask memory modules component
}

close_cache() {
    rm -r "$PROF_CACHE"
}

# Side by side

# checked COMMAND...: in a subshell, which set -e ends. It would not in a condition.
checked() {
    set +e
    (
        set -e
        "$@"
    )
    # shellcheck disable=SC2181
    [ $? -eq 0 ] || report fatal '1 cannot assemble the page'
    set -e
}

make_section() {
    progress "$section"
    : >"$work/$section"
    "make_$section"
}

# To claim a task is to create its file.
claim() {
    [ ! -e "$work/$1.claimed" ] || return 1
    complaint=$(set -C && { true >"$work/$1.claimed"; } 2>&1) && return
    [ -e "$work/$1.claimed" ] || { echo "$complaint" >&2 && exit 1; }
    return 1
}

work_through_tasks() {
    for task in $TASKS; do
        claim "$task" || continue
        rest=$task,
        while [ -n "$rest" ]; do
            section=${rest%%,*} topic=${rest%%,*} rest=${rest#*,}
            is_left_out "$section" || checked make_section
        done
    done
}

make_sections() {
    most=${jobs:-$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)}
    [ -n "$jobs" ] || [ "$most" -le "$MOST_JOBS" ] || most=$MOST_JOBS
    set --
    for _ in $TASKS; do
        [ $# -lt "$most" ] || break
        work_through_tasks &
        set -- "$@" $!
    done
    status=0
    for worker; do wait "$worker" || status=$?; done
    return "$status"
}

# The whole

tells_of_no_room() {
    case $1 in
    *'No space left on device'* | *'Disk quota exceeded'* | *'File too large'*) ;;
    *'printf: I/O error'* | *'echo: I/O error'*) ;; # all that dash says of it
    *) return 1 ;;
    esac
}

# end_children PID [SPARED]: with their descendants. Each is stopped first, lest it start another.
end_children() {
    # shellcheck disable=SC2013 # they are numbers
    for child in $(grep -slx "PPid:.$1" /proc/[0-9]*/status | cut -d/ -f3); do
        [ "$child" != "${2-}" ] || continue
        kill -STOP "$child" 2>/dev/null || continue
        (end_children "$child")
        kill -KILL "$child" 2>/dev/null || :
    done
}

# Descriptor 8 is the user's stderr. 9 is the pipe to the consumer, and so is 2.
produce() {
    terminal=8 section='' topic=profile
    checked "$1"
    progress
    report end ''
}

consume() {
    status=0
    said=$("$1" 2>&1) || status=$?
    ! tells_of_no_room "$said" ||
        die 1 "cannot assemble the page: ${work%/*} is full; set TMPDIR to a directory with room"
    [ -z "$said" ] || printf '%s\n' "$said" >&2
    return "$status"
}

break_off() {
    trap '' HUP INT QUIT TERM
    end_children $$ "${!-}"
    wait
    progress
    exit 1
}

# supervise PRODUCER CONSUMER: the second reads what the first reports, and prints the messages.
# They run in the background, so that a signal is acted on at once. Every tool inherits the pipe
# between them, so the consumer ends only when the last of those is gone.
supervise() {
    true 8>&2 || exec 2>/dev/null # it was closed
    trap break_off HUP INT QUIT TERM
    produce "$1" 8>&2 9>&1 2>&1 | consume "$2" &
    wait $! || exit
    trap 'exit 1' HUP INT QUIT TERM
}
