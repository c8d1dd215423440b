// cards.js - the embedded memory records, sorted out by the card that they describe.

const RUNS = ['run', 'baseline'];
const PLACE = ['rank', 'capture', 'device'];

const OPERATORS_HINT = "The framework's allocator and CANN's graph engine together";
const OWNERS = new Map([
    ['PTA+GE', ['Operators', `${OPERATORS_HINT}: the profiler's PTA+GE.`]],
    ['MindSpore+GE', ['Operators', `${OPERATORS_HINT}: the profiler's MindSpore+GE.`]],
    ['PTA', ['PyTorch', "PyTorch's allocator on the NPU: the profiler's PTA."]],
    [
        'GE',
        ['Graph engine', "CANN's graph engine, the profiler's GE. Its tensors begin with cann::."],
    ],
    [
        'APP',
        [
            'Whole process',
            "All of the process on the card, sampled now and then: the profiler's APP.",
        ],
    ],
    ['WORKSPACE', ['Workspace', "Kernels' scratch memory, which has an allocator of its own."]],
]);
const STREAM_HINT =
    "A stream's curve is the whole card's total at that stream's events, not the stream's share.";

const byLabel = (a, b) => compareTexts(a.label, b.label);

// A card is { run, profile, label, options, tests, rows(name), isCut(name) }. `rows` gives its
// records in a data set, and `isCut` whether the page's budget left some of that set out.
function findCards(set, names) {
    return RUNS.flatMap(run => {
        const keyOf = record => `${record.rank},${record.device},${record.capture}`;
        const sets = names.map(name => set(`${run}-${name}`));
        const groups = sets.map(({ records }) => groupBy(records, keyOf));
        const places = new Map(
            groups.flatMap(group => [...group].map(([key, [place]]) => [key, place])),
        );
        const ranks = groupBy(places.values(), place => place.rank);
        const cards = [...places].map(([key, place]) => ({
            ...describeCard(run, place, ranks.get(place.rank), ranks.size),
            run,
            profile: sets.find(({ profile }) => profile).profile,
            rows: name => groups[names.indexOf(name)].get(key) ?? [],
            isCut: name => sets[names.indexOf(name)].cut,
        }));
        return cards.sort(byLabel);
    });
}

// The label, and the options and jq tests that select the card, name its rank, and its capture or
// device only where another card of that rank differs in it.
function describeCard(run, place, sameRank, rankCount) {
    const telling = PLACE.filter(name =>
        name === 'rank'
            ? place.rank !== null || rankCount > 1
            : sameRank.some(other => other[name] !== place[name]),
    );
    const words = telling.map(name => `${name} ${place[name] ?? 'unknown'}`).join(', ');
    const literal = name => (name === 'capture' ? JSON.stringify(place[name]) : place[name]);
    const byRank = place.rank !== null;
    const tested = telling.filter(name => !(name === 'rank' && byRank));
    return {
        label: run === 'run' ? words || 'this run' : `baseline ${words}`.trim(),
        options: byRank ? ['-r', place.rank] : [],
        tests: tested.map(name => `.${name} == ${literal(name)}`),
    };
}

function toSeries(description, records, x, y) {
    const known = records.filter(record => record[x] !== null && record[y] !== null);
    const [xs, ys] = [x, y].map(key => Float64Array.from(known, record => record[key]));
    return xs.length ? [{ ...description, xs, ys }] : [];
}

// prof-memory names a curve for its owner and its figure, as in "PTA+GE allocated".
function describeCurve(name) {
    const [, owner, figure] = /^(.*) (\S+)$/s.exec(name) ?? [name, name, ''];
    const [title, hint] = owner.startsWith('stream ')
        ? [owner.replace('s', 'S'), STREAM_HINT]
        : (OWNERS.get(owner) ?? [owner]);
    const hints = [hint, FIGURE_HINTS.get(figure)].filter(Boolean);
    return { name, owner, figure, label: `${title} ${figure}`, hint: hints.join(' ') };
}

// This order keeps a curve's colour from card to card.
function byFigure(a, b) {
    const place = ({ figure }) => [...FIGURE_HINTS.keys()].indexOf(figure);
    return place(a) - place(b) || byLabel(a, b);
}

const GROUPINGS = [
    {
        view: 'global',
        title: 'Global',
        hint: "All operators' memory together, beside that of the whole process.",
    },
    { view: 'stream', title: 'Stream', hint: `${STREAM_HINT} Tensors with no stream are hidden.` },
    {
        view: 'component',
        title: 'Component',
        hint: "Each allocator's own curves, and the most that each part of CANN reserved.",
    },
];

// A subject is what one explorer shows. `views` are the choices of its switch for a card, and the
// other functions take a card and one of those. A `selection` is what the view adds to a command.
const DYNAMIC = {
    sets: ['global', 'stream', 'component', 'tensors', 'components', 'holders'],
    axis: {
        name: 'ms',
        unit: 1000,
        label: text => `${text} ms`,
        show: showMilliseconds,
    },
    switchName: 'Group by',
    // A GPU's memory names no streams.
    views: card =>
        GROUPINGS.filter(
            ({ view }) =>
                view !== 'stream' ||
                card.rows(view).length ||
                card.rows('tensors').some(row => row.stream !== null),
        ),
    curves: (card, view) =>
        [...groupBy(card.rows(view), record => record.series)]
            .flatMap(([name, points]) => toSeries(describeCurve(name), points, 'time_us', 'bytes'))
            .sort(byFigure),
    listing: view => (view === 'component' ? COMPONENTS : TENSORS),
    inView: (row, view) => view !== 'stream' || row.stream !== null,
    selection: view => ({ tests: view === 'stream' ? ['.stream != null'] : [] }),
};

const STATIC_CURVES = [
    ['bytes', 'In use', "The sum of the graph's tensors that are alive at a node."],
    [
        'total_bytes',
        'Total size',
        "The profiler's TOTAL row, which is neither the sum nor the peak of its tensors.",
    ],
];

const STATIC = {
    sets: ['static-curve', 'static'],
    axis: { name: 'node', unit: 1, label: text => text, show: index => `node ${decimal(index)}` },
    switchName: 'Graph',
    views: card =>
        [...new Set(STATIC.sets.flatMap(card.rows).map(row => row.graph))]
            .sort((a, b) => a - b)
            .map(graph => ({ view: graph, title: graph ?? UNKNOWN })),
    curves(card, view) {
        const records = card.rows('static-curve').filter(record => record.graph === view);
        const models = groupBy(records, record => record.model);
        return [...models].flatMap(([model, points]) =>
            STATIC_CURVES.flatMap(([key, title, hint]) => {
                const name = models.size > 1 ? `${title} in model ${model ?? UNKNOWN}` : title;
                return toSeries({ name, label: name, hint }, points, 'node', key);
            }),
        );
    },
    listing: () => STATIC_TENSORS,
    inView: (row, view) => row.graph === view,
    selection: view => ({ options: view === null ? [] : ['--graph', view] }),
};
