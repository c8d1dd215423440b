# Reading the pages of prof-report without a browser.

# section PAGE ID
section() {
    sed -n "/^<section id=\"$2\">/,/^<\/section>/p" "$1"
}

# embedded PAGE SET: the records that the page carries for its script.
embedded() {
    sed -n "/^<script .*data-set=\"$2\"/,/^<\/script>/p" "$1" | sed '1d;$d' | base64 -d | gzip -d
}

# figure PAGE ID: the table's first rows under their labels, or the picture in each of its widths.
figure() {
    sed -n "/<figure id=\"$2\">/,/^<\/div>/p" "$1" | sed '1d;$d'
}

# pipeline PAGE ID: the command shown under that figure.
pipeline() {
    sed -n "/<figure id=\"$2\">/,/^<\/figure>/s/^<pre class=\"pipeline\">\(.*\)<\/pre>/\1/p" "$1" |
        sed 's/&lt;/</g; s/&gt;/>/g; s/&quot;/"/g; s/&amp;/\&/g'
}

figures() {
    sed -n 's/.*<figure id="\([a-z-]*\)">.*/\1/p' "$1"
}

# words: the text of the HTML on stdin, on one line, without its pipelines.
words() {
    tr '\n' ' ' | sed 's/<pre class="pipeline">[^<]*<\/pre>//g; s/<[^>]*>/ /g; s/  */ /g'
}

# tile PAGE NAME: its words.
tile() {
    sed -n "/<a id=\"$2-tile\"/,/<\/a>/p" "$1" | words
}

# headline PAGE NAME: the large words of that tile.
headline() {
    sed -n "/<a id=\"$2-tile\"/,/<\/a>/s/.*class=\"headline[^>]*>\([^<]*\).*/\1/p" "$1"
}

# calls_a_step PAGE: the places where its words or hints speak of one step. Advice on how to mark
# steps does not count, nor do the names of tools and files.
calls_a_step() {
    sed '/^<style>/,/^<\/style>/d; /^<script/,/^<\/script>/d; s/ title="\([^"]*\)"/>\1</g' "$1" |
        words | grep -oiE '.{30}[ (]step[ .,;:].{30}' || true
}

# whole_figure PAGE ID: all the rows of a table, or the widest picture, as the tool wrote them.
whole_figure() {
    case $2 in
    *-plot) figure "$1" "$2" | sed -n '/^<svg .* width="1180"/,$p' ;;
    *)
        figure "$1" "$2" | grep '^<tr>'
        sed -n "/<figure id=\"$2\">/,/^<\/figure>/p" "$1" |
            sed -n '/^<script/,/^<\/script>/{/^</!p}' | base64 -d | gzip -df
        ;;
    esac
}

# Every figure of the page is what its pipeline prints.
pipelines_agree() {
    local id
    [ -n "$(figures "$1")" ] || fail "$1 has no figures" || return
    for id in $(figures "$1"); do
        try 0 "$(pipeline "$1" "$id") | sed -n '/^<tr>/p; /^<svg/,\$p'" || return
        prints "$(whole_figure "$1" "$id")" || return
    done
}
