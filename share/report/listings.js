// listings.js - the explorer's three tables: their columns, their search and their comparison.
// The rules are those of prof-memory and prof-diff, to which the browser tests hold them.
// A search is { name, least, most, span, changed }; sizes are bytes, and a null span is everything.

const COMPONENT_LEAST = 100 * MIB;

const kib = (key, title) => ({ key, title, unit: 'KiB', size: KIB, digits: 2 });
const mib = (key, title) => ({ key, title, unit: 'MiB', size: MIB, digits: 2 });
const ms = (key, title, unknown) => ({ key, title, unit: 'ms', size: 1000, digits: 3, unknown });
const node = (key, title, unknown) => ({ key, title, unit: 'node', size: 1, digits: 0, unknown });

const TENSORS = {
    set: 'tensors',
    noun: 'tensors',
    size: 'bytes',
    life: row => ({ start: row.alloc_us, end: row.release_us, verbs: ['allocated', 'released'] }),
    columns: [
        { key: 'name', title: 'Name' },
        kib('bytes', 'Size'),
        ms('alloc_us', 'Allocated', -Infinity),
        ms('release_us', 'Released', Infinity),
        ms('duration_us', 'Held', Infinity),
        ms('active_release_us', 'Active until'),
        ms('active_duration_us', 'Active for'),
        ...[
            ['alloc', 'allocation'],
            ['release', 'release'],
        ].flatMap(([event, title]) => [
            mib(`${event}_allocated_bytes`, `In use at ${title}`),
            mib(`${event}_reserved_bytes`, `Reserved at ${title}`),
            mib(`${event}_active_bytes`, `Active at ${title}`),
        ]),
        { key: 'stream', title: 'Stream' },
    ],
};

const STATIC_TENSORS = {
    set: 'static',
    noun: 'tensors',
    size: 'bytes',
    life: row => ({ start: row.node_start, end: row.node_end, verbs: ['from', 'until'] }),
    columns: [
        { key: 'name', title: 'Name' },
        kib('bytes', 'Size'),
        node('node_start', 'From'),
        node('node_end', 'Until', Infinity),
        { key: 'model', title: 'Model' },
    ],
};

const COMPONENTS = {
    set: 'components',
    noun: 'components of 100 MiB or more',
    size: 'reserved_bytes',
    adopt: row => ({ ...row, name: row.component }),
    life: row => ({ start: row.time_us, end: row.time_us, verbs: ['peak'] }),
    // Applied after pairing, so that 101 against 99 is a difference of 2.
    keeps: row => (row.sides ?? [row]).some(side => side?.reserved_bytes >= COMPONENT_LEAST),
    columns: [
        { key: 'name', title: 'Component' },
        mib('reserved_bytes', 'Peak reserved'),
        ms('time_us', 'First reached'),
    ],
};

// A life with no start began before the profile, and one with no end outlasts it.
function meets({ start, end }, { span, changed }) {
    const [from, to] = span ?? [-Infinity, Infinity];
    if (changed) return [start, end].some(at => at !== null && at >= from && at <= to);
    return (start === null || start <= to) && (end === null || end >= from);
}

const foldCase = text => text.replace(/[A-Z]+/g, letters => letters.toLowerCase());

// Of a difference, the size is searched as it is, and each side must meet the interval.
function found(listing, row, search) {
    const bytes = row[listing.size];
    const { least, most } = search;
    return (
        foldCase(row.name ?? '').includes(foldCase(search.name)) &&
        (least === null || (bytes !== null && bytes >= least)) &&
        (most === null || (bytes !== null && bytes <= most)) &&
        (row.sides ?? [row]).every(side => !side || meets(listing.life(side), search))
    );
}

// Other minus base. The size of a missing side is 0; its times and totals stay unknown.
function difference(listing, base, other) {
    const status = !base ? 'added' : !other ? 'removed' : 'both';
    const row = { ...(other ?? base), status, sides: [base, other] };
    for (const { key } of listing.columns.filter(column => column.size)) {
        const [a, b] = row.sides.map(side => (side ? side[key] : key === listing.size ? 0 : null));
        row[key] = a === null || b === null ? null : b - a;
    }
    return row;
}

// The k-th row of a name pairs with the other side's k-th. The largest differences come first.
function differences(listing, baseRows, otherRows) {
    const [bases, others] = [baseRows, otherRows].map(rows => groupBy(rows, row => row.name));
    const rows = [...new Set([...bases.keys(), ...others.keys()])].sort().flatMap(name => {
        const [base, other] = [bases.get(name) ?? [], others.get(name) ?? []];
        return Array.from({ length: Math.max(base.length, other.length) }, (_, k) =>
            difference(listing, base[k], other[k]),
        );
    });
    return rows.sort((a, b) => Math.abs(b[listing.size]) - Math.abs(a[listing.size]));
}
