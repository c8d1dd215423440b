#!/usr/bin/env bats
# Completion in bash and zsh. Each case is put to both shells.
# shellcheck disable=SC2016

load helper

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    (: <>/dev/ptmx) 2>/dev/null || skip "this system gives zsh no pseudo-terminal"
}

# Calls the function as bash would, with the line split at blanks and around "=".
in_bash() {
    bash -c 'source "$1"
        read -ra COMP_WORDS <<<"${2//=/ = }"
        [[ $2 != *" " ]] || COMP_WORDS+=("")
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        read -r _ _ function _ < <(complete -p "${COMP_WORDS[0]}")
        "$function" "${COMP_WORDS[0]}" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        printf "%s\n" "${COMPREPLY[@]}"' - "$ROOT/share/completion/prof.bash" "$1" |
        sed -E 's/.*,[-+]?//; s/^\+//; s/^-([^-])/\1/'
}

# zsh completes only in its line editor, so it gets a terminal of its own. The line is put in place
# by a hook, nothing is typed, and the shell ends by itself.
in_zsh() {
    cat >.zshrc <<'EOF'
fpath=($COMPLETION $fpath)
autoload -U compinit && compinit -u -D
compadd() {
    local -a found
    (( ${@[(I)-[ODA]]} )) || { builtin compadd -O found "$@"; print -rl -- $found >>offers }
    builtin compadd "$@"
}
zle-line-init() { LBUFFER=$LINE; zle complete-word; kill -KILL $$ }
zle -N zle-line-init
EOF
    : >offers
    COMPLETION=$ROOT/share/completion LINE=$1 ZDOTDIR=$PWD TERM=vt100 timeout 120 zsh -f -c \
        'zmodload zsh/zpty; zpty shell zsh -d -i; while zpty -r shell text; do :; done' 3>&-
    cat offers
}

# offers LINE WORD...: both shells offer just these to complete the line.
offers() {
    local shell
    for shell in bash zsh; do
        same "$shell: $("in_$shell" "$1" | sed '/^$/d' | LC_ALL=C sort -u | paste -sd ' ')" \
            "$shell: ${*:2}" || return
    done
}

@test "views are completed, once" {
    offers 'prof-memory sta' static static-curve
    offers 'prof-export kern' kernel-stats kernels
    offers 'prof-memory peak sta'
}

@test "prof-export takes a list of kinds, and has the columns of each" {
    offers 'prof-export kernels,st' static steps
    offers 'prof-export kernels,steps,li' links
    offers 'prof-export kernels,steps -c steps.fr' steps.free_us
    offers 'prof-export kernels --among kernel-stats,kernels,ste' steps
    offers 'prof-comm ops,li'
}

@test "options are completed, the tool's own and the common ones" {
    offers 'prof-diff --p' --pair --per-step
    offers 'prof-kernels --nd' --ndjson
}

@test "columns are those of the view, also inside a list" {
    offers 'prof-kernels -c p9' p95_us p99_us
    offers 'prof-kernels -c +count,std' stddev_us
    offers 'prof-kernels --sort=-tot' total_us
    offers 'prof-comm stragglers --columns cau' caused_us
    offers 'prof-comm links --columns cau'
    offers 'prof-comm --each -c exp' exposed_us
    offers 'prof-diff --overall --sort fig' figure
    offers 'prof-advise -c +gain' gain_pct gain_us
    offers 'prof-replay -c repl' replayed_us
    offers 'prof-kernels -c al' all
    offers 'prof-kernels --sort al'
}

@test "keys are the columns of the records" {
    offers 'prof-kernels --by type,input_s' input_shapes
    offers 'prof-kernels --mean block_dim,aiv_v' aiv_vec_us
    offers 'prof-kernels --mean tot'
    offers 'prof-comm stragglers --by rank,group_i' group_id
    offers 'prof-comm links -g src_' src_index
    offers 'prof-memory holders --by stre' stream
    offers 'prof-api --by thr' thread
    offers 'prof-predict --by top' top_op
    offers 'prof-diff --by top' top_op
    offers 'prof-diff --value mea' mean_us
}

@test "a view that takes only certain keys offers only those" {
    offers 'prof-steps gaps --by cause,after_' after_name after_op after_sync
    offers 'prof-steps --by ' capture device dir none rank step
    offers 'prof-memory curve --by ' component stream
    offers 'prof-advise --by ' rank
}

@test "arguments that are one of a few words" {
    offers 'prof-export kernels --using ' db text trace
    offers 'prof-export -m ' export_summary
    offers 'prof-predict -m re' refined replay
    offers 'prof-plot --fold m' max mean min
    offers 'prof-kernels --shard s' slurm
    offers 'prof-report --without steps,p' path prediction
}

@test "a replay's rules, durations and keys" {
    offers 'prof-replay --scale tr' transfer
    offers 'prof-replay --durations aiv_v' aiv_vec_us
    offers 'prof-replay path --by rank,mod' module
}

@test "chips are those of the table" {
    offers 'prof-kernels --chip 950' 950DT 950PR
    offers 'prof-predict --source H2' H20 H200
    offers 'prof-predict -s au' auto
    offers 'prof-predict -t H20,950' 950DT 950PR
}

@test "paths are completed where a path can stand" {
    touch stage.csv
    offers 'prof-memory stag' stage.csv
    offers 'prof-kernels -o stag' stage.csv
    offers 'prof-kernels --top stag'
}

@test "every tool is known to both shells" {
    local tool
    for tool in "$BUILD"/bin/prof-*; do
        offers "${tool##*/} --hel" --help
    done
}
