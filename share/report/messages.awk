# messages.awk - puts the messages of sections that ran side by side in the order of the page.
# Usage: awk -f messages.awk WORK SECTIONS QUIET. What is to be told goes to stdout, and the notes
# on a topic to WORK/TOPIC-notes, each only once. A line of stdin is `@EVENT SECTION TOPIC TEXT`:
#
#   tell LINE           for the user
#   note LINE           for the page
#   error LINE          for both, of a tool whose section goes on
#   lacks some|all      follows that tool's errors: how much of its result is lost
#   tile PART           the topic's notes so far are added to this part
#   fatal STATUS TEXT   ends the report, so that later sections are not heard
#   end                 the sections are finished; without it, they were interrupted
#
# Any other line is a complaint of the shell's or of a utility's, and is passed on.

function tell(line) {
    if (!(line in told))
        print line
    told[line]
}

function paragraph(class, text) {
    gsub(/&/, "\\&amp;", text)
    gsub(/</, "\\&lt;", text)
    gsub(/>/, "\\&gt;", text)
    gsub(/"/, "\\&quot;", text)
    return "<p class=\"" class "\">" text "</p>"
}

function note(topic, text) {
    sub(/^prof-[a-z]*: /, "", text)
    sub(/^warning: /, "", text)
    if (!((topic, text) in noted))
        notes[topic, ++note_count[topic]] = paragraph("note", text)
    noted[topic, text]
}

# Several tools meet the same cut trace, and only the first one's section has the error.
function error(topic, line) {
    if (line in errors)
        return
    errors[line]
    has_new_error = 1
    notes[topic, ++note_count[topic]] = paragraph("note error", line)
    if (quiet == "")
        tell(line)
}

function lacks(topic, how_much) {
    if (!has_new_error)
        note(topic, "This lacks what could not be read; the error is further up.")
    else if (how_much == "some")
        note(topic, "This lacks what could not be read.")
    has_new_error = 0
}

# The profile's own notes stand right under the step's tile, and need not repeat it.
function tile(topic, part,    i) {
    for (i = 1; i <= note_count[topic]; i++) {
        if (notes[topic, i] ~ /^<p class="note error">/)
            continue
        print notes[topic, i] >>(work "/" part)
        if (part == "step-tile")
            omitted["profile", notes[topic, i]]
    }
}

function handle(line,    field, event, topic, text) {
    split(line, field, " ")
    event = substr(field[1], 2)
    topic = field[3]
    text = substr(line, length(field[1] field[2] topic) + 4)
    if (event == "tell")
        tell(text)
    else if (event == "note")
        note(topic, text)
    else if (event == "error")
        error(topic, text)
    else if (event == "lacks")
        lacks(topic, text)
    else if (event == "tile")
        tile(topic, text)
    else if (event == "fatal") {
        print "prof-report: " substr(text, 3)
        exit substr(text, 1, 1) + 0
    }
}

BEGIN {
    work = ARGV[1]
    section_count = split(ARGV[2], sections, ",")
    quiet = ARGV[3]
    ARGC = 1
}

$1 == "@end" { has_ended = 1 }
/^@/ { events[$2, ++event_count[$2]] = $0 }
!/^@/ { complaints = complaints $0 "\n" }

END {
    if (!has_ended)
        exit 1
    printf "%s", complaints
    for (s = 1; s <= section_count; s++)
        for (i = 1; i <= event_count[sections[s]]; i++)
            handle(events[sections[s], i])
    for (topic in note_count)
        for (i = 1; i <= note_count[topic]; i++)
            if (!((topic, notes[topic, i]) in omitted))
                print notes[topic, i] >(work "/" topic "-notes")
}
