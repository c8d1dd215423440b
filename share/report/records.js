// records.js - the tools' output, which the page carries as CSV under gzip and base64.
// Holds every embedded record; prof-report's budget bounds their number.

// origin_us and zero_at_us are dates. They stay text, since they have more digits than a double.
const FIGURE = /((?<!^origin|^zero_at)_us|_pct|bytes|count)$|^node(_start|_end)?$/;

function* csvRows(text) {
    const cell = /(?:"([^"]*(?:""[^"]*)*)"|([^,\n]*))(,|\n|$)/y;
    let row = [];
    while (cell.lastIndex < text.length) {
        const [, quoted, plain, end] = cell.exec(text);
        row.push(plain ?? quoted.replaceAll('""', '"'));
        if (end !== ',') {
            yield row;
            row = [];
        }
    }
}

// An empty cell is unknown, and becomes null.
function parseRecords(text) {
    const rows = csvRows(text);
    const names = rows.next().value ?? [];
    const convert = names.map(name => (FIGURE.test(name) ? Number : String));
    return Array.from(rows, cells => {
        const record = {};
        names.forEach((name, i) => (record[name] = cells[i] === '' ? null : convert[i](cells[i])));
        return record;
    });
}

function unpack(base64) {
    const bytes = Uint8Array.from(atob(base64), letter => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
    return new Response(stream).text();
}

// Gives a function from a name to its data set, which is empty if the profile lacks it.
// A set has `records`, the `profile` operand as a shell word, and `cut` if it is over budget.
async function loadSets(selector) {
    const sets = new Map();
    for (const { dataset, textContent } of document.querySelectorAll(selector)) {
        const records = parseRecords(await unpack(textContent));
        sets.set(dataset.set, { records, profile: dataset.profile, cut: 'cut' in dataset });
    }
    return name => sets.get(name) ?? { records: [], cut: false };
}

const sumOf = (records, name) => records.reduce((sum, record) => sum + record[name], 0);

// A map from each key to its items, both in order of appearance.
function groupBy(items, keyOf) {
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item);
        if (!groups.has(key)) groups.set(key, []);
        groups.get(key).push(item);
    }
    return groups;
}
