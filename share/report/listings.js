// listings.js - the explorer's tables: their columns, their search and their comparison.
// The rules are those of prof-memory and prof-diff, to which the browser tests hold them.
// A search is { name, least, most, span, changed }; sizes are bytes, and a null span is everything.
// A listing has the data `set` of its rows, a `noun` for them, Grid's `columns` (one that has no
// value is left out, unless it is marked `always`), the key of its `size`, and optionally:
//   ends, spanOptions(span)  the keys that bound a row's life, and the options that select a span;
//                            without them, it is searched only by name
//   life(row)                what the chart marks for the row
//   least                    the size below which a row is not listed
//   alsoCompared             further keys for prof-diff --value
//   prepare(row)             the record as the table shows it

const NO_SEARCH = { name: '', least: null, most: null, span: null, changed: false };

const FIGURE_TITLES = { allocated: 'In use', active: 'Active', reserved: 'Reserved' };
const FIGURE_HINTS = new Map([
    ['allocated', 'Allocated memory is what tensors hold.'],
    [
        'active',
        'Active memory cannot be reused yet: tensors or the streams that use them still hold it.',
    ],
    [
        'reserved',
        'Reserved memory has been taken from the device, whether in use or kept for later.',
    ],
]);

const inUnit = (unit, size, digits) => (key, title, hint, more) => ({
    key,
    title,
    hint,
    unit,
    size,
    digits,
    ...more,
});
const kib = inUnit('KiB', KIB, 2);
const mib = inUnit('MiB', MIB, 2);
const ms = inUnit('ms', 1000, 3);
const nodeIndex = inUnit('node', 1, 0);

const NAME = { key: 'name', title: 'Name', hint: 'The operator that allocated it.', always: true };
const STATUS = {
    key: 'status',
    title: 'Status',
    hint: 'Added is only on the chosen card, removed only on the one that it is compared with.',
};

const termSpan = (text, hint) => giveHint(html('span', {}, text), hint);

// A column whose cells explain these terms.
const explaining = (column, terms) => ({
    ...column,
    cell: ({ name }, side) =>
        side === undefined && terms.has(name) ? termSpan(name, terms.get(name)) : undefined,
});

const allocatorTotals = (event, moment) =>
    [...FIGURE_HINTS].map(([figure, meaning]) =>
        mib(
            `${event}_${figure}_bytes`,
            `${FIGURE_TITLES[figure]} at ${moment}`,
            `The total of the tensor's own allocator at its ${moment}. ${meaning}`,
        ),
    );

const TENSORS = {
    set: 'tensors',
    noun: 'tensors',
    size: 'bytes',
    ends: ['alloc_us', 'release_us'],
    spanOptions: ([from, to]) => ['--time', `${from}us..${to}us`],
    life: row => ({ start: row.alloc_us, end: row.release_us, verbs: ['allocated', 'released'] }),
    columns: [
        NAME,
        kib('bytes', 'Size'),
        ms('alloc_us', 'Allocated', 'A dash means before the capture began.', {
            unknown: -Infinity,
        }),
        ms('release_us', 'Released', 'A dash means not within the capture.', { unknown: Infinity }),
        ms('duration_us', 'Held', 'From allocation to release.', { unknown: Infinity }),
        ms('active_release_us', 'Active until', 'When its memory could be used again.'),
        ms(
            'active_duration_us',
            'Active for',
            'From allocation until its memory could be used again.',
        ),
        {
            key: 'stream',
            title: 'Stream',
            hint: "The stream's address, which is not its id in the timeline.",
        },
        ...allocatorTotals('alloc', 'allocation'),
        ...allocatorTotals('release', 'release'),
    ],
};

const LASTING_HINT =
    'It is held until its graph ends. The profiler writes that as node 4294967295.';

const STATIC_TENSORS = {
    set: 'static',
    noun: 'tensors',
    size: 'bytes',
    ends: ['node_start', 'node_end'],
    spanOptions: span => ['--nodes', span.join('..')],
    life: row => ({ start: row.node_start, end: row.node_end, verbs: ['from', 'until'] }),
    // msprof writes "host" for the device of a plan, which the records keep as no card.
    prepare: row => ({ ...row, device: row.device ?? 'host' }),
    columns: [
        NAME,
        { key: 'device', title: 'Device', hint: 'The card, or host if the profile names none.' },
        kib('bytes', 'Size'),
        nodeIndex('node_start', 'From', 'The node at which it is allocated.'),
        nodeIndex('node_end', 'Until', 'The node at which it is released.', {
            unknown: Infinity,
            always: true,
            cell: row =>
                !row.sides && row.node_end === null
                    ? termSpan("graph's end", LASTING_HINT)
                    : undefined,
        }),
        { key: 'model', title: 'Model', hint: '0, or the root of a static subgraph.' },
    ],
};

const COMPONENTS = {
    set: 'components',
    noun: 'components of 100 MiB or more',
    size: 'reserved_bytes',
    least: 100 * MIB,
    prepare: row => ({ ...row, name: row.component }),
    life: row => ({ start: row.time_us, end: row.time_us, verbs: ['peak'] }),
    columns: [
        explaining(
            {
                key: 'name',
                title: 'Component',
                hint: "A part of CANN, the NPU's software.",
                always: true,
            },
            new Map([
                ['APP', 'What the framework reserved. Unlike the curve, not the whole process.'],
                ['HCCL', 'The buffers of the library that communicates between cards.'],
                ['RUNTIME', "CANN's runtime, which runs streams and tasks."],
                ['SLOG', "CANN's logging."],
                ['GE', "CANN's graph engine."],
            ]),
        ),
        mib('reserved_bytes', 'Peak reserved', FIGURE_HINTS.get('reserved')),
        ms('time_us', 'First reached', 'The first sample at the peak.'),
    ],
};

// A share stands beside a bar of its length, but a difference of shares does not.
function shareCell({ share_pct: share, sides }) {
    if (sides || share === null) return undefined;
    return html('td', { class: 'number share', style: `--length: ${share}%` }, decimal(share, 2));
}

const HOLDERS = {
    set: 'holders',
    noun: 'holders',
    size: 'bytes',
    alsoCompared: ['count', 'share_pct'],
    columns: [
        explaining(
            { ...NAME, title: 'Allocated by', hint: null },
            new Map([
                ['(unlisted)', 'Memory of the peak that no tensor in the profile accounts for.'],
            ]),
        ),
        inUnit('count', 1, 0)('count', 'Tensors', 'How many of its tensors are alive at the peak.'),
        mib('bytes', 'Memory held'),
        inUnit('%', 1, 2)('share_pct', 'Share of the peak', null, { cell: shareCell }),
    ],
};

// A life with no start began before the profile, and one with no end outlasts it.
function lifeMeets({ start, end }, { span: [from, to], changed }) {
    if (changed) return [start, end].some(at => at !== null && at >= from && at <= to);
    return (start === null || start <= to) && (end === null || end >= from);
}

const foldCase = text => text.replace(/[A-Z]+/g, letters => letters.toLowerCase());

// Of a difference, the size is searched as it is, and each side must meet the interval.
// The listing's `least` is applied after pairing, so that 101 against 99 is a difference of 2.
function isFound(listing, row, search) {
    const sides = (row.sides ?? [row]).filter(Boolean);
    if (listing.least && !sides.some(side => side[listing.size] >= listing.least)) return false;
    const bytes = row[listing.size];
    const { least, most } = search;
    return (
        foldCase(row.name ?? '').includes(foldCase(search.name)) &&
        (least === null || (bytes !== null && bytes >= least)) &&
        (most === null || (bytes !== null && bytes <= most)) &&
        (!search.span || sides.every(side => lifeMeets(listing.life(side), search)))
    );
}

// Other minus base. A missing side has a size and a count of 0; its other figures are unknown.
function difference(listing, base, other) {
    const status = !base ? 'added' : !other ? 'removed' : 'both';
    const row = { ...(other ?? base), status, sides: [base, other] };
    for (const { key } of listing.columns.filter(column => column.size)) {
        const missing = [listing.size, 'count'].includes(key) ? 0 : null;
        const [a, b] = row.sides.map(side => (side ? side[key] : missing));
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
