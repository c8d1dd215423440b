# parts.sh - the part of prof-report that turns records into the page's tables, pictures and data.
# shellcheck shell=sh disable=SC2154 # prof-report sets $work, $share and $max_rows

escape() {
    case $1 in
    *[\&\<\>\"]*) printf '%s' "$1" | sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g; s/"/\&quot;/g' ;;
    *) printf '%s' "$1" ;;
    esac
}

pipeline() {
    read_pipeline "$1"
    printf '<pre class="pipeline">'
    escape "$pipeline"
    echo '</pre>'
}

# text PART TEXT
text() {
    escape "$2" >"$work/$1"
}

# gather PART: joins what the sections have each added to SECTION.PART, in the order of the page.
gather() {
    part=$1 && shift
    for section in $(echo "$SECTIONS" | tr , ' '); do
        [ ! -e "$work/$section.$part" ] || set -- "$@" "$work/$section.$part"
    done
    [ $# -eq 0 ] || cat "$@" >"$work/$part"
}

# pack FILE: as the page carries data. No text can break out of base64.
pack() {
    gzip -n -4 <"$1" >"$1.gz"
    base64 <"$1.gz"
}

# table NAME ROWS ARGUMENT...: the first ROWS are markup, and the rest are packed for tables.js.
# The part is left unmade if there are no records, as is a picture's.
table() {
    shown=$1 rows=$2 figure=$1-figure total=$(count "$1") && shift 2
    [ "$total" -gt 0 ] || return 0
    kept=$((max_rows > rows ? max_rows : rows))
    [ "$total" -le "$kept" ] || set -- "$@" -n "$kept"
    pipe "$shown" "$figure" prof-table --html "$@"
    {
        echo "<figure id=\"$shown-table\"><div class=\"scroll\">"
        awk -f "$share/table.awk" "$share/terms.tsv" "$work/$figure.csv" "$work/$figure.rest" \
            "$work/$figure.hints" "$shown" "$rows"
        echo '</div>'
        table_foot
        pipeline "$figure"
        echo '</figure>'
    } >"$work/$shown-table"
}

table_foot() {
    [ "$total" -le "$rows" ] || echo "<p class=\"tally\">The first $rows of $total rows.</p>"
    if [ "$total" -gt "$kept" ]; then
        echo "<p class=\"note budget\">This table has $total rows, over the page's budget of"
        echo "$max_rows. Only the first $kept are here to sort and search. Choose ranks with"
        echo '<code>-r</code>, or raise <code>--max-rows</code>.</p>'
    fi
    if [ -s "$work/$figure.rest" ]; then
        echo '<script type="text/plain" class="rest">'
        pack "$work/$figure.rest"
        echo '</script>'
    fi
    if [ -s "$work/$figure.hints" ]; then
        echo '<details class="terms"><summary>What the terms mean</summary><dl>'
        cat "$work/$figure.hints"
        echo '</dl></details>'
    fi
}

# plot NAME VIEW ARGUMENT...: text would shrink with its picture, so there is one for a phone, one
# for paper and one for a desk, and plots.css shows the one that fits.
plot() {
    shown=$1 figure=$1-figure && shift
    has_records "$shown" || return 0
    {
        echo "<figure id=\"$shown-plot\"><div role=\"img\" aria-label=\"The $shown, drawn\">"
        for width in 340 700 1180; do
            pipe "$shown" "$figure" prof-plot "$@" --svg --width "$width"
            cat "$work/$figure.csv"
        done
        echo '</div>'
        pipeline "$figure"
        echo '</figure>'
    } >"$work/$shown-plot"
}

# embed NAME PLACE [ATTRIBUTES]: records for the page's script.
embed() {
    {
        printf '<script type="text/plain" data-set="%s"%s>\n' "$1" "${3:+ $3}"
        pack "$work/$1.csv"
        echo '</script>'
    } >>"$work/$section.records"
    pipeline "$1" >>"$work/$2-pipelines"
}
