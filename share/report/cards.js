// cards.js - the embedded memory records, sorted out by the card that they describe.

const RUNS = ['run', 'baseline'];
const PLACE = ['rank', 'capture', 'device'];
const FIGURES = ['allocated', 'active', 'reserved'];

const byLabel = (a, b) => a.label.localeCompare(b.label, 'en', { numeric: true });

// A card is { run, profile, place, label, selector, rows(name) }. The label and the selector, which
// is the options that pick the card, name no more of its place than tells it from the others.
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
            ...describe(run, place, ranks.get(place.rank), ranks.size),
            run,
            profile: sets.find(({ profile }) => profile).profile,
            rows: name => groups[names.indexOf(name)].get(key) ?? [],
        }));
        return cards.sort(byLabel);
    });
}

function describe(run, place, sameRank, rankCount) {
    const telling = PLACE.filter(name =>
        name === 'rank'
            ? place.rank !== null || rankCount > 1
            : sameRank.some(other => other[name] !== place[name]),
    );
    const words = telling.map(name => `${name} ${place[name] ?? 'unknown'}`).join(', ');
    const literal = name => (name === 'capture' ? JSON.stringify(place[name]) : place[name]);
    const byRank = place.rank !== null;
    const tests = telling
        .slice(byRank)
        .map(name => `.${name} == ${literal(name)}`)
        .join(' and ');
    return {
        label: run === 'run' ? words || 'this run' : `baseline ${words}`.trim(),
        selector: [...(byRank ? ['-r', place.rank] : []), ...(tests ? ['-w', tests] : [])],
    };
}

function toSeries(label, records, x, y) {
    const known = records.filter(record => record[x] !== null && record[y] !== null);
    const [xs, ys] = [x, y].map(key => Float64Array.from(known, record => record[key]));
    return xs.length ? [{ label, xs, ys }] : [];
}

// A curve is named for its owner and its figure. This order keeps its colour from card to card.
function byFigure(a, b) {
    const place = ({ label }) => FIGURES.findIndex(figure => label.endsWith(figure));
    return place(a) - place(b) || byLabel(a, b);
}

// A subject is what one explorer shows. `views` are the choices of its switch for a card, and the
// other functions take a card and one of those.
const DYNAMIC = {
    sets: ['global', 'stream', 'component', 'tensors', 'components'],
    axis: {
        name: 'ms',
        unit: 1000,
        label: text => `${text} ms`,
        show: us => `${decimal(us / 1000, 3)} ms`,
    },
    switchName: 'Group by',
    views: () => [
        ['global', 'Global'],
        ['stream', 'Stream'],
        ['component', 'Component'],
    ],
    curves: (card, view) =>
        [...groupBy(card.rows(view), record => record.series)]
            .flatMap(([label, records]) => toSeries(label, records, 'time_us', 'bytes'))
            .sort(byFigure),
    listing: view => (view === 'component' ? COMPONENTS : TENSORS),
    inView: (row, view) => view !== 'stream' || row.stream !== null,
    viewOptions: view => (view === 'stream' ? ['-w', '.stream != null'] : []),
    spanOptions: ([from, to]) => ['--time', `${from}us..${to}us`],
};

const STATIC = {
    sets: ['static-curve', 'static'],
    axis: { name: 'node', unit: 1, label: text => text, show: index => `node ${decimal(index)}` },
    switchName: 'Graph',
    views: card =>
        [...new Set(STATIC.sets.flatMap(card.rows).map(row => row.graph))]
            .sort((a, b) => a - b)
            .map(graph => [graph, graph ?? UNKNOWN]),
    curves(card, view) {
        const records = card.rows('static-curve').filter(record => record.graph === view);
        const models = groupBy(records, record => record.model);
        return [...models].flatMap(([model, points]) => {
            const suffix = models.size > 1 ? ` in model ${model ?? UNKNOWN}` : '';
            return [
                ...toSeries(`In use${suffix}`, points, 'node', 'bytes'),
                ...toSeries(`Total size${suffix}`, points, 'node', 'total_bytes'),
            ];
        });
    },
    listing: () => STATIC_TENSORS,
    inView: (row, view) => row.graph === view,
    viewOptions: view => (view === null ? [] : ['--graph', view]),
    spanOptions: span => ['--nodes', span.join('..')],
};
