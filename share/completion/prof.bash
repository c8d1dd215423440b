# Completion of the prof tools for bash. Views, options and columns are asked of the tool itself,
# through --help and --list-columns. Only what those do not tell is written here, and in _prof.

# _prof_section TITLES: the lines of $help under those titles.
_prof_section() {
    sed -nE "/^($1):\$/,/^\$/p" <<<"$help"
}

_prof_views() {
    _prof_section Views | sed -nE 's/^  ([a-z][-a-z]*)( .*)?$/\1/p'
}

# A line for each spelling of each option, with the label of its argument if it has one.
_prof_options() {
    _prof_section 'Options|Common options' |
        sed -nE 's/^  ((-.), |    )(--[^ ]+)( [^ ]+)?(  .*)?$/\3\4\n\2\4/p' | grep '^-'
}

_prof_list_columns() {
    "$@" --list-columns </dev/null 2>/dev/null | sed '1d; s/,.*//'
}

# The columns of the records that the view reads.
_prof_input_columns() {
    local kind=kernels
    case ${tool##*prof-}:$view in
    api:*) kind=calls ;;
    comm:links | comm:transfer) kind=links ;;
    comm:*) kind='comm' ;;
    memory:holders) kind=tensors ;;
    memory:components) kind=modules ;;
    memory:*) kind=memory ;;
    esac
    _prof_list_columns "${tool%prof-*}prof-export" "$kind"
}

# A view that takes only certain keys lists them when it refuses another.
_prof_keys() {
    local refusal
    refusal=$("$tool" ${view:+"$view"} --by '?' - </dev/null 2>&1)
    if [[ $refusal =~ --by:\ expected\ (.*),\ found ]]; then
        sed -E 's/ for .*//; s/,? or |, /\n/g' <<<"${BASH_REMATCH[1]}"
    else
        _prof_input_columns
        echo none
    fi
}

# The last word of each chip's model, which is enough to name it.
_prof_chips() {
    "${tool%prof-*}prof-predict" --list-devices -c model --no-header 2>/dev/null | sed 's/.* //'
}

# What the argument of $option can be, or an item of it if it is a list.
_prof_arguments() {
    case $option:$label in
    -g:* | --by:*) _prof_keys ;;
    --mean:*) _prof_input_columns ;;
    --durations:*) _prof_input_columns | grep '_us$' ;;
    --value:*) _prof_list_columns "${tool%prof-*}prof-kernels" ;;
    -c:* | --columns:*) echo all ;&
    --sort:*) _prof_list_columns "$tool" ${view:+"$view"} "${switches[@]}" ;;
    --among:*) _prof_views ;;
    *:CHIP) echo auto ;&
    --chip:* | -t:* | --target:*) _prof_chips ;;
    -m:NAME | --model:*) printf '%s\n' classic refined replay ;;
    -m:MODE | --mode:*) echo export_summary ;;
    --using:*) printf '%s\n' text db trace ;;
    --fold:*) printf '%s\n' sum mean min max ;;
    --scale:*) printf '%s\n' compute transfer host ;;
    --shard:*) echo slurm ;;
    --without:*) sed -n '/--without/,/--/{ /--/!p; }' <<<"$help" | tr -s ', ' '\n' ;;
    esac
}

# _prof_offer WORDS PREFIX: those that complete what follows the prefix.
_prof_offer() {
    local word
    while read -r word; do
        [[ $word && $2$word == "$current"* ]] && COMPREPLY+=("$2$word")
    done < <(sort -u <<<"$1")
    return 0
}

_prof() {
    local tool=${1/#\~\//$HOME/} current=$2 option=$3 view='' help label word views
    local switches=()
    COMPREPLY=()
    help=$("$tool" --help 2>/dev/null) || return 0
    # Bash splits --by=type into three words.
    [[ $current == = ]] && current=
    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
    views=$(_prof_views)
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $view || $'\n'$views$'\n' != *$'\n'"${word%%,*}"$'\n'* ]] || view=$word
        # These change the columns.
        [[ ! $word =~ ^--(each|detail|overall)$ ]] || switches+=("$word")
    done
    label=$(_prof_options | awk -v option="$option" '$1 == option { print $2 }')

    if [[ $label && ! $label =~ FILE|DIR|PATH|RUN ]]; then
        [[ $current =~ ^(.*,)?[-+]? ]]
        word=${BASH_REMATCH[0]}
        [[ $option != --scale || -z $word ]] || return 0
        _prof_offer "$(_prof_arguments)" "$word"
        [[ $option != --scale ]] || compopt -o nospace 2>/dev/null
    elif [[ -z $label && $current == -* ]]; then
        _prof_offer "$(_prof_options | grep -o '^--[^ ]*')" ''
    else
        # prof-export takes a list of kinds.
        [[ $tool == *prof-export && $current == *,* ]] && word=${current%,*}, || word=
        [[ $label || $view ]] || _prof_offer "$views" "$word"
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$current")
    fi
    return 0
}

complete -F _prof prof-{advise,api,comm,diff,export,kernels,memory,plot,predict,replay,report,steps,table}
