# parts.sh - the part of prof-report that turns records into the page's tables, pictures and data.
# shellcheck shell=sh disable=SC2154 # prof-report sets $work

pipeline() {
    printf '<pre class="pipeline">%s</pre>\n' "$(escape <"$work/$1.sh")"
}

# text PART TEXT
text() {
    printf '%s' "$2" | escape >"$work/$1"
}

# figure NAME PART TALLY TOOL ARGUMENT...: the part is left unmade if there are no records.
figure() {
    shown=$1 part=$2 tally=$3 && shift 3
    [ "$(count "$shown")" -gt 0 ] || return 0
    pipe "$shown" figure "$@"
    {
        echo "<figure id=\"$part\"><div class=\"scroll\">"
        cat "$work/figure.csv"
        echo "</div>${tally:+<p class=\"tally\">$tally</p>}"
        pipeline figure
        echo '</figure>'
    } >"$work/$part"
}

# table NAME ROWS ARGUMENT...
table() {
    shown=$1 rows=$2 total=$(count "$1") tally='' && shift 2
    if [ "$total" -gt "$rows" ]; then
        tally="The first $rows of $total rows."
        set -- "$@" -n "$rows"
    fi
    figure "$shown" "$shown-table" "$tally" prof-table --html "$@"
}

# plot NAME VIEW
plot() {
    figure "$1" "$1-plot" '' prof-plot "$2" --svg --width 1180
}

# embed NAME PLACE [ATTRIBUTES]: records for the page's script. No text can break out of base64.
embed() {
    gzip -n -4 <"$work/$1.csv" >"$work/packed"
    {
        printf '<script type="text/plain" data-set="%s"%s>\n' "$1" "${3:+ $3}"
        base64 <"$work/packed"
        echo '</script>'
    } >>"$work/records"
    pipeline "$1" >>"$work/$2-pipelines"
}

# tile NAME TILE ARGUMENT...
tile() {
    shown=$1 part=$2-tile && shift 2
    pipe "$shown" "$part" prof-table --csv "$@"
    embed "$part" overview
}
