# fill.awk - prints page.html with its parts filled in, a line at a time.
# Usage: awk -f fill.awk SHARE WORK. A part is a file in WORK, else in SHARE.
#
#   {{part}}          the part's text, or nothing if there is none; a name with a dot must exist
#   {{part or other}} the other part if there is no such part
#   {{if part}}       alone on a line: what follows, up to {{else}} or {{end}}, needs the part
#   {{include file}}  alone on a line: another template
#
# A part is never searched for braces, so what a profile holds cannot steer the template.
#
# This is the language of page.html and of what it includes, and its names are those of parts. The
# templates that begin with a comment naming prof-table are in that tool's language, which looks
# alike; their names are columns, and each is filled in from records to make one part.

function locate(part,    i, path, line, status) {
    for (i = 2; i >= 1; i--) {
        path = ARGV[i] "/" part
        status = getline line <path
        close(path)
        if (status >= 0)
            return path
    }
    if (part ~ /[.]/) {
        print "prof-report: " ARGV[1] "/" part " is missing; install the tools again" >"/dev/stderr"
        exit 1
    }
    return ""
}

function insert(path,    line, gap) {
    while (path != "" && (getline line <path) > 0) {
        printf "%s%s", gap, line
        gap = "\n"
    }
    close(path)
}

function expand(text,    parts, path) {
    while (match(text, /[{][{][a-z.-]+( or [a-z.-]+)?[}][}]/)) {
        printf "%s", substr(text, 1, RSTART - 1)
        split(substr(text, RSTART + 2, RLENGTH - 4), parts, " or ")
        text = substr(text, RSTART + RLENGTH)
        path = locate(parts[1])
        insert(path == "" && 2 in parts ? locate(parts[2]) : path)
    }
    print text
}

function fill(name,    template, part) {
    template = locate(name)
    while ((getline <template) > 0) {
        part = substr($2, 1, length($2) - 2)
        if ($1 == "{{if") {
            depth++
            shown[depth] = shown[depth - 1] && locate(part) != ""
        } else if ($1 == "{{else}}")
            shown[depth] = shown[depth - 1] && !shown[depth]
        else if ($1 == "{{end}}")
            depth--
        else if (shown[depth] && $1 == "{{include")
            fill(part)
        else if (shown[depth])
            expand($0)
    }
    close(template)
}

BEGIN {
    shown[depth = 0] = 1
    fill("page.html")
}
