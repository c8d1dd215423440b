# Completion of the prof tools for bash. Views, options and columns are asked of the tool itself,
# through --help and --list-columns, so nothing here changes when a tool does.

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

# The columns that the tool writes; for keys, those of the records that it reads.
_prof_columns() {
    local export=${tool%prof-*}prof-export
    if [[ $option == -g || $option == --by ]]; then
        _prof_list_columns "$export" "${view:-${tool##*prof-}}"
        [[ $view != path ]] || _prof_list_columns "$tool" path --each
        echo none
    elif [[ $option == --mean ]]; then
        _prof_list_columns "$export" "${tool##*prof-}"
        return
    elif [[ $option == --durations ]]; then
        _prof_list_columns "$export" kernels | grep '_us$'
        return
    else
        echo all
    fi
    _prof_list_columns "$tool" ${view:+"$view"}
}

# The last word of each chip's model, which is enough to name it.
_prof_chips() {
    "${tool%prof-*}prof-predict" --list-devices -c model --no-header 2>/dev/null | sed 's/.* //'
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
    local tool=${1/#\~\//$HOME/} current=$2 option=$3 view='' help label word
    COMPREPLY=()
    help=$("$tool" --help 2>/dev/null) || return 0
    # Bash splits --by=type into three words.
    [[ $current == = ]] && current=
    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
    for word in $(_prof_views); do
        [[ " ${COMP_WORDS[*]:1:COMP_CWORD-1} " == *" $word "* ]] && view=$word
    done
    label=$(_prof_options | awk -v option="$option" '$1 == option { print $2 }')

    if [[ $label == COL* ]]; then
        [[ $current =~ ^(.*,)?[-+]? ]]
        word=${BASH_REMATCH[0]}
        _prof_offer "$(_prof_columns)" "$word"
    elif [[ $label == CHIP || $option == --chip ]]; then
        _prof_offer "$(_prof_chips)" ''
    elif [[ $label == rank ]]; then
        _prof_offer rank ''
    elif [[ $option == --scale ]]; then
        _prof_offer "$(printf '%s\n' compute transfer host)" ''
        compopt -o nospace 2>/dev/null
    elif [[ -z $label && $current == -* ]]; then
        _prof_offer "$(_prof_options | grep -o '^--[^ ]*')" ''
    elif [[ -z $label || $label =~ FILE|DIR|PATH|RUN ]]; then
        [[ $label || $view ]] || _prof_offer "$(_prof_views)" ''
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$current")
    fi
    return 0
}

complete -F _prof prof-{advise,api,comm,diff,export,kernels,memory,plot,predict,replay,report,steps,table}
