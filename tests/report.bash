# Reading the pages of prof-report without a browser.

# section PAGE ID
section() {
    sed -n "/^<section id=\"$2\">/,/^<\/section>/p" "$1"
}

# embedded PAGE SET: the records that the page carries for its script.
embedded() {
    sed -n "/^<script .*data-set=\"$2\"/,/^<\/script>/p" "$1" | sed '1d;$d' | base64 -d | gzip -d
}

# figure PAGE ID: the table or picture, as its tool wrote it.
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

# holds TEXT PART...
holds() {
    local part
    for part in "${@:2}"; do
        [[ $1 == *"$part"* ]] || fail "lacks: $part" "in: ${1:0:2000}" || return
    done
}

lacks() {
    [[ $1 != *"$2"* ]] || fail "has: $2"
}

# Every figure of the page is what its pipeline prints.
pipelines_agree() {
    local id
    [ -n "$(figures "$1")" ] || fail "$1 has no figures" || return
    for id in $(figures "$1"); do
        try 0 "$(pipeline "$1" "$id")" || return
        prints "$(figure "$1" "$id")" || return
    done
}
