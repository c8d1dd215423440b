// The tables that prof-table writes: sorting, searching, pages, labels and hints.

import assert from 'node:assert/strict';
import { records, sh, tab, testPage } from './harness.mjs';
import { writeTable } from './profile.mjs';

const KERNELS = '#kernels-table';
const TYPES = 45;
const ODD = '<b>&amp;"\' </td>';

// Durations run from microseconds to seconds, so their texts sort otherwise than their values.
// Every fifth type has no pipe times, and so no bound.
writeTable(
    'run',
    0,
    'kernel_details.csv',
    'Name,Type,Accelerator Core,Start Time(us),Duration(us),aicore_time(us),aic_mac_time(us),' +
        'aic_mte2_time(us)',
    Array.from({ length: TYPES }, (_, i) => {
        const duration = Math.round(100 * 1.26 ** ((i * 7) % TYPES));
        const pipes = [duration, duration / 100, (duration * (i + 2)) / 100];
        const type = i === 0 ? ODD : `${i % 2 ? 'type' : 'Type'}${i}`;
        return ['k', type, 'AI_CORE', 1e7 * i, duration, ...pipes.map(us => (i % 5 ? us : ''))];
    }),
);

const kernels = (options = '') => records(`prof-kernels run -c +bound_pct ${options}`);
const typesOf = rows => rows.map(({ type }) => type);
const field = name => `${KERNELS} [name="${name}"]`;
const shownTypes = () => tab.texts(`${KERNELS} td:first-child`);
const tally = async () => (await tab.texts(`${KERNELS} .tally`)).join();
const hint = async () => (await tab.texts('#hint')).join();

async function allTypes() {
    const types = await shownTypes();
    while (!(await tab.property(field('next'), 'disabled'))) {
        await tab.click(field('next'));
        types.push(...(await shownTypes()));
    }
    return types;
}

testPage('the pages of a table hold all its rows', 'run', async () => {
    assert.equal(await tally(), '1–20 of 45 rows');
    assert.deepEqual(await allTypes(), typesOf(kernels()));
    await tab.choose(field('page-size'), '50 a page');
    assert.deepEqual(await shownTypes(), typesOf(kernels()));
    assert.deepEqual(await tab.texts(`${KERNELS} .budget, ${KERNELS} b`), []);
});

testPage('figures sort by value over all rows, and unknown ones come last', 'run', async () => {
    for (const column of ['mean_us', 'bound_pct']) {
        for (const [sign, order] of [
            ['-', 'descending'],
            ['', 'ascending'],
        ]) {
            await tab.click(field(column));
            assert.deepEqual(await allTypes(), typesOf(kernels(`--sort ${sign}${column}`)));
            assert.equal(await tab.property(`${KERNELS} [aria-sort]`, 'ariaSort'), order);
        }
    }
    assert.equal(kernels('--sort bound_pct').at(-1).bound_pct, null);
    await tab.click(field('bound_pct'));
    assert.deepEqual(await allTypes(), typesOf(kernels()));
});

testPage('names sort in any case, and by the numbers in them', 'run', async () => {
    await tab.click(field('type'));
    const numbers = (await allTypes()).map(type => Number(/\d*$/.exec(type)));
    assert.deepEqual(numbers, [...Array(TYPES).keys()]);
});

testPage('a search covers all rows, and wants every word', 'run', async () => {
    await tab.type(field('find'), 'TYPE4');
    const fours = kernels().filter(({ type }) => /ype4/.test(type));
    assert.deepEqual(await shownTypes(), typesOf(fours));
    assert.equal(await tally(), '1–6 of 6 rows, found among 45');
    await tab.type(field('find'), 'mte2 type4');
    assert.deepEqual(await shownTypes(), typesOf(fours.filter(row => row.bound_pct !== null)));
    await tab.type(field('find'), '&amp;"\'');
    assert.deepEqual(await shownTypes(), [ODD]);
    await tab.type(field('find'), 'value');
    assert.equal(await tally(), '0 rows, found among 45');
});

testPage('a table over the budget says so', 'run --max-rows 30', async () => {
    assert.deepEqual(await allTypes(), typesOf(kernels('-n 30')));
    assert.match((await tab.texts(`${KERNELS} .budget`))[0], /45 rows.*\s30\..*first 30/s);
});

testPage('the keyboard sorts, searches and turns pages, and keeps its place', 'run', async () => {
    const focused = () => tab.run(() => document.activeElement.name);
    await tab.focus(field('find'));
    await tab.press('y');
    await tab.press('Tab');
    await tab.press('Enter');
    assert.deepEqual([(await shownTypes())[0], await focused()], ['type1', 'type']);
    await tab.focus(field('last'));
    await tab.press(' ');
    assert.equal(await tally(), '41–44 of 44 rows, found among 45');
    assert.equal(await focused(), 'previous');
});

testPage(
    'without scripts, there are the first rows, plain labels and hints',
    'run',
    async () => {
        assert.deepEqual(await shownTypes(), typesOf(kernels('-n 20')));
        assert.equal(await tally(), 'The first 20 of 45 rows.');
        assert.deepEqual(await tab.texts(`${KERNELS} [data-column=total_us]`), ['Total time']);
        await tab.click(`${KERNELS} summary`);
        assert.match((await tab.texts('[data-key="bound=aic_mte2"] + dd'))[0], /^Loading data/);
    },
    { scripts: false },
);

const TERMS = [
    ['#ops-table [data-column=floor_us] .term', /quickest member/],
    ['#stragglers-table [data-column=caused_us] .term', /the others waited/],
    [`${KERNELS} [aria-description^="Loading data"]`, /^Loading data/],
];

testPage('a hint follows the pointer and the focus, and Escape ends it', '"$DEMO"', async () => {
    for (const [term, text] of TERMS) {
        await tab.point(term);
        assert.match(await hint(), text);
        await tab.pointAway();
        assert.equal(await hint(), '');
        await tab.focus(term);
        await tab.press('Tab', 'Shift');
        await tab.press('Tab');
        assert.match(await hint(), text);
        await tab.press('Escape');
        assert.equal(await hint(), '');
    }
});

testPage(
    'a tap shows a hint within a narrow window, and sorts nothing',
    '"$DEMO"',
    async () => {
        for (const [term, text] of TERMS) {
            await tab.tap(term);
            assert.match(await hint(), text);
            const { left, right } = await tab.box('#hint');
            assert.ok(left >= 0 && right <= 390, `the hint lies from ${left} to ${right}`);
            await tab.tap('h1');
            assert.equal(await hint(), '');
        }
        assert.deepEqual(await tab.texts('[aria-sort]'), []);
    },
    { width: 390, touch: true },
);

const LONG = `${'a'.repeat(300)}</td><b>`.repeat(2);
sh('echo "name,type,core,start_us,duration_us\nk,$1,GPU,0,1" >long.csv', LONG);

testPage('a shortened name is searched whole, and is its own hint', 'long.csv', async () => {
    await tab.type(field('find'), '</td><b>a');
    await tab.focus(`${KERNELS} td .term`);
    assert.ok((await shownTypes())[0].length < 200);
    assert.equal(await hint(), LONG);
});

// Runs in the page. prof-table's own headings are in lower case, with underscores.
function tableFaults() {
    const plain = /^[A-Z][^_]*$/;
    return [...document.querySelectorAll('table:not([hidden] *)')].flatMap(table => {
        const { id } = table.closest('[id]');
        const headings = [...table.querySelectorAll('th[data-column]')];
        const labels = headings.map(heading => heading.textContent);
        const owner = table.closest('.grid:has([name=find]), .explorer');
        const searches = owner?.querySelector('[type=search]').checkVisibility();
        return [
            ...labels.filter(label => !plain.test(label)).map(label => `${label} is not plain`),
            new Set(labels).size < labels.length && 'two columns have one label',
            !(headings.length && headings.every(th => th.querySelector('button'))) && 'no sorting',
            !searches && 'no search',
        ].flatMap(fault => (fault ? `${id}: ${fault}` : []));
    });
}

for (const options of [
    '"$DEMO" --baseline "$DEMO" --source 910B',
    '"$DEMO" --source 910B --model refined',
    '"$DEMO" --source 910B --model replay',
    '"$DEMO-gpu" --baseline "$DEMO"',
    'run --baseline run',
    '"$SAMPLES/2025-level1" --baseline "$SAMPLES/2025-level0"',
    '"$SAMPLES/2025-db/level2" --baseline "$SAMPLES/gpu/h100" --per-step',
    '"$SAMPLES/msprof-db"',
    '"$SAMPLES/static-graph"',
    '"$SAMPLES/cluster-output"',
])
    testPage(`${options}: every table has plain labels, sorts and searches`, options, async () => {
        await tab.run(() => document.querySelectorAll('details').forEach(it => (it.open = true)));
        assert.ok((await tab.texts('table')).length > 1);
        assert.deepEqual(await tab.run(tableFaults), []);
        for (const i of (await tab.texts('#dynamic .switch button')).keys()) {
            await tab.click(`#dynamic .switch button:nth-child(${i + 1})`);
            assert.deepEqual(await tab.run(tableFaults), []);
        }
    });
