# survey.sh - the part of prof-report that learns what the profiles hold.
# A side is `run` or `baseline`.
# shellcheck shell=sh disable=SC2034,SC2154 # the options, $work and $topic are prof-report's

profile_of() {
    if [ "$1" = run ]; then profile=$run; else profile=$baseline; fi
}

# A saved stream does not list its ranks, so only its records show whether it has the chosen ones.
is_stream_of_ranks() {
    [ -n "$ranks" ] && [ -f "$profile" ] || return
    whole_job probe listed prof-export ranks "$profile" -c rank,has --no-header || return
    kind=$(sed -n 's/^,\([a-z-]*\).*/\1/p' "$work/listed.csv")
    [ -n "$kind" ] && probe listed prof-export "$kind" "$profile" -n 1 && has_records listed
}

survey() {
    profile_of "$1"
    # prof-export knows the profile's own files, and calls an output that would replace one misuse.
    unshown=${final:+--callers-output=$output}
    if is_stream_of_ranks; then
        whole_job ask "$1-ranks" prof-export ranks "$profile"
    else
        ask "$1-ranks" prof-export ranks "$profile"
    fi
    unshown=
    pipe "$1-ranks" "$1-has" prof-table --csv --no-header -c has
    pipe "$1-ranks" "$1-profilers" prof-table --csv --no-header -c framework
    kinds=\;$(sort -u "$work/$1-has.csv" | tr '\n' ';')
    if [ "$1" = run ]; then run_kinds=$kinds baseline_kinds=''; else baseline_kinds=$kinds; fi
    ! grep -qvxE '(""|raw)?' "$work/$1-has.csv" || return 0
    ask nothing prof-export kernels "$profile" # to have it say what is there
    abandon 1 "$profile: there is nothing to report${ranks:+ in ranks $ranks}"
}

# has SIDE KIND...: whether some rank has one of them.
has() {
    if [ "$1" = run ]; then kinds=$run_kinds; else kinds=$baseline_kinds; fi
    shift
    for kind; do
        case $kinds in *";$kind;"*) return 0 ;; esac
    done
    return 1
}

# Statistics have no steps to choose from.
has_kernels() { has "$1" kernels || { [ -z "$steps" ] && has "$1" kernel-stats; }; }
has_calls() { has "$1" calls || { [ -z "$steps" ] && has "$1" api; }; }
# The kernels of `msprof op` have no start times.
has_steps() { has "$1" steps kernels && grep -qvx msprof-op "$work/$1-profilers.csv"; }

# has_values NAME COLUMN: whether any of the records has a value there.
has_values() {
    pipe "$1" "$topic-known" prof-table --csv --no-header -c "$2" --sort "$2" -n 1
    grep -qvx '""' "$work/$topic-known.csv"
}

# marks_steps SIDE: only a directory, a database or a trace lists its steps without being read.
marks_steps() {
    has_values "$1-ranks" steps && return
    has_steps "$1" || return 1
    profile_of "$1"
    probe numbered prof-steps "$profile" -c step && has_values numbered step
}

# What the page calls things. msprof's files may name no ranks; their devices then stand for them.
name_things() {
    if marks_steps run; then
        marked=yes
        : >"$work/marked"
    elif has_steps run; then
        : >"$work/unmarked"
    fi
    pipe run-ranks unranked prof-table --csv --no-header -c rank
    member=rank
    [ "$(grep -cx '""' "$work/unranked.csv")" -lt 2 ] || member=rank,device
}

# The settings that the page recommends, as the run's profiler spells them.
name_settings() {
    if grep -qv '^msprof' "$work/run-profilers.csv"; then
        text device-on ProfilerActivity.NPU
        text level-on profiler_level=ProfilerLevel.Level1
        text pipes-on aic_metrics=AiCMetrics.PipeUtilization
        text memory-on profile_memory=True
    else
        text device-on msprof
        text level-on --task-time=l1
        text pipes-on '--ai-core=on --aic-metrics=PipeUtilization'
        text memory-on '--task-memory=on --sys-hardware-mem=on'
    fi
}
