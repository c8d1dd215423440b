# table.awk - puts plain labels on a table of prof-table --html, and keeps its first rows.
# Usage: awk -f table.awk TERMS TABLE REST HINTS NAME ROWS. The other rows go to the file REST, and
# the hints for this table's columns and cells go to HINTS, as the items of a <dl>.
# prof-table writes a row on each line, and escapes every < in a cell.

function read_terms(path,    line, field) {
    while ((getline line <path) > 0) {
        if (line !~ /^#/ && split(line, field, "\t") > 1) {
            label[field[1]] = field[2]
            hint[field[1]] = field[3]
        }
    }
}

# A comparison's columns mean what they do in the table that is compared.
function key_of(column,    compared) {
    if ((name "." column) in label)
        return name "." column
    compared = name
    sub(/^changed-/, "", compared)
    return (compared "." column) in label ? compared "." column : column
}

function explain(key, term, text) {
    if (text != "" && !(key in explained))
        printf "<dt data-key=\"%s\">%s</dt><dd>%s</dd>\n", key, term, text >hints
    explained[key]
}

# A column that has no term keeps prof-table's heading.
function relabel(cell, column,    key, side) {
    key = key_of(column)
    if (!(key in label) && match(column, /^(base|other|delta)_/)) {
        side = ", " tolower(label[substr(column, 1, RLENGTH - 1)])
        key = key_of(substr(column, RLENGTH + 1))
    }
    if (!(key in label))
        return cell
    explain(column, label[key] side, hint[key])
    sub(/>[^>]*$/, ">", cell)
    return cell label[key] side
}

function print_headings(line,    cell, i) {
    width = split(line, cell, "</th>") - 1
    for (i = 1; i <= width; i++) {
        if (match(cell[i], /data-column="[^"]*/)) {
            columns[i] = substr(cell[i], RSTART + 13, RLENGTH - 13)
            cell[i] = relabel(cell[i], columns[i])
        }
        printf "%s</th>", cell[i]
    }
    print cell[i]
}

function explain_cells(line,    cell, i, text) {
    split(line, cell, "</td>")
    for (i = 1; i <= width; i++) {
        if (cell[i] ~ /<td>/) {
            text = substr(cell[i], index(cell[i], "<td>") + 4)
            if ((columns[i] "=" text) in hint)
                explain(columns[i] "=" text, text, hint[columns[i] "=" text])
        }
    }
}

BEGIN {
    rest = ARGV[3]
    hints = ARGV[4]
    name = ARGV[5]
    read_terms(ARGV[1])
    printf "" >rest
    printf "" >hints
    while ((getline line <ARGV[2]) > 0) {
        if (line ~ /^<tr>/)
            explain_cells(line)
        if (line ~ /^<thead>/)
            print_headings(line)
        else if (line ~ /^<tr>/ && ++count > ARGV[6] + 0)
            print line >rest
        else
            print line
    }
}
