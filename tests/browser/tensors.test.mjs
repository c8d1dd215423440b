// The explorer's table, against prof-memory tensors and prof-diff.

import assert from 'node:assert/strict';
import { Explorer } from './explorer.mjs';
import { records, sh, shows, tab, testPage } from './harness.mjs';
import { writeProfile, writeTable } from './profile.mjs';

writeProfile('run', 1);
writeProfile('old', 7);
const memory = new Explorer('#dynamic');
const graphs = new Explorer('#static');
const tensors = (options = '') => records(`prof-memory tensors run -r 0 ${options}`);

testPage('the search takes a name and sizes, and resets', 'run', async () => {
    await tab.type(memory.field('name'), 'ADD');
    await memory.lists(tensors('--name add'));
    await tab.type(memory.field('least'), 1.5);
    await tab.type(memory.field('most'), 65);
    await memory.lists(tensors('--name add --size 1.5KiB..65KiB'));
    await tab.click(memory.field('changed'));
    await tab.click(memory.field('reset-search'));
    await memory.lists(tensors());
    assert.equal(await tab.property(memory.field('changed'), 'checked'), false);
});

testPage('a name is searched literally', 'run', async () => {
    await tab.type(memory.field('name'), '"100%');
    await memory.lists(tensors("--name '\"100%'"));
    await tab.type(memory.field('name'), 'a.en');
    assert.deepEqual(await memory.rows(), []);
    assert.deepEqual(await memory.texts('.pager .tally'), ['0 tensors']);
});

testPage('an interval lists what is alive in it, or only what changes in it', 'run', async () => {
    await memory.setInterval(0.4, 60);
    await memory.lists(tensors('--time 0.4ms..60ms'));
    await memory.setInterval(40, 60);
    await tab.click(memory.field('changed'));
    const changed = tensors('--time 40ms..60ms --changed');
    assert.ok(changed.length < tensors('--time 40ms..60ms').length);
    await memory.lists(changed);
});

testPage('the command under the table gives its rows', 'run', async () => {
    await memory.switchTo('stream');
    await tab.drag(memory.picture, 0.2, 0.8);
    await tab.type(memory.field('name'), ', "1');
    await tab.type(memory.field('least'), 2);
    await tab.click(memory.field('changed'));
    await memory.lists(records(await memory.command()));
});

testPage('a heading sorts down, then up, then not at all', 'run', async () => {
    const all = tensors();
    await tab.click(memory.field('bytes'));
    await memory.lists([...all].sort((a, b) => b.bytes - a.bytes));
    await tab.click(memory.field('bytes'));
    await memory.lists([...all].sort((a, b) => a.bytes - b.bytes));
    await tab.click(memory.field('bytes'));
    await memory.lists(all);
});

testPage('no allocation sorts before every time, and no release after', 'run', async () => {
    for (const [column, unknown] of [
        ['alloc_us', -1e12],
        ['release_us', 1e12],
    ]) {
        await tab.click(memory.field(column));
        await tab.click(memory.field(column));
        await memory.lists(
            tensors().sort((a, b) => (a[column] ?? unknown) - (b[column] ?? unknown)),
        );
    }
});

testPage('the table turns pages', 'run', async () => {
    const all = tensors();
    await tab.click(memory.field('next'));
    await memory.lists(all.slice(10, 20), { all: false });
    assert.deepEqual(await memory.texts('.pager .tally'), ['11–20 of 700 tensors']);
    await tab.choose(memory.field('page-size'), '50 a page');
    await tab.click(memory.field('last'));
    await tab.click(memory.field('previous'));
    await memory.lists(all.slice(600, 650), { all: false });
    await tab.click(memory.field('first'));
    await memory.lists(all.slice(0, 50), { all: false });
});

testPage('pointing at a row marks its allocation and release on the curve', 'run', async () => {
    const [older, , tensor] = tensors();
    await tab.point(memory.row(3));
    const [allocated, released] = await memory.texts('.marks text');
    shows(allocated.replace('allocated ', ''), Number(tensor.alloc_us));
    shows(released.replace('released ', ''), Number(tensor.release_us));
    const lines = layer =>
        tab.run(
            query =>
                [...document.querySelectorAll(query)].map(({ x1, x2 }) => [
                    x1.baseVal.value,
                    x2.baseVal.value,
                ]),
            `#dynamic .${layer} line`,
        );
    const [[left, right]] = await lines('axes');
    const marks = (await lines('marks')).map(([across]) => across);
    const [, end] = await memory.interval();
    [tensor.alloc_us, tensor.release_us].forEach((us, i) =>
        assert.ok(Math.abs(left + ((right - left) * us) / 1000 / end - marks[i]) < 0.01),
    );

    await tab.point(memory.row(1));
    assert.equal(older.alloc_us, null);
    assert.match((await memory.texts('.marks text')).join('|'), /^released [^|]*$/);
    await tab.pointAway();
    assert.deepEqual(await memory.texts('.marks text'), []);
});

// prof-diff's rows as the explorer names them. Equal differences may come in either order.
function differences(base, other, values, options = '') {
    return records(
        `prof-diff <(prof-memory ${base}) <(prof-memory ${other}) --value ${values} ${options}`,
    ).map(record =>
        Object.fromEntries([
            ['name', record.name ?? record.component],
            ['status', record.status],
            ...values.split(',').map(value => [value, record[`delta_${value}`]]),
        ]),
    );
}

const RANKS = ['tensors run -r 0', 'tensors run -r 1', 'bytes,alloc_us,release_us,duration_us'];

testPage("comparing shows both cards' curves and the differences", 'run', async () => {
    await memory.compare('rank 1', 'rank 0');
    await memory.plots(
        [1, 0].flatMap(rank =>
            records(`prof-memory curve run -r ${rank}`).map(point => ({
                ...point,
                series: `rank ${rank}: ${point.series}`,
            })),
        ),
    );
    const rows = differences(...RANKS);
    assert.equal(new Set(rows.map(({ status }) => status)).size, 3);
    await memory.lists(rows);
    await tab.choose(memory.field('base'), 'nothing');
    await memory.lists(records('prof-memory tensors run -r 1'));
});

testPage('differences are searched with negative sizes', 'run', async () => {
    await memory.compare('rank 1', 'rank 0');
    await tab.type(memory.field('least'), -2000);
    await tab.type(memory.field('most'), -10.5);
    const rows = differences(...RANKS, '--delta=-2000KiB..-10.5KiB');
    await memory.lists(rows);
    await tab.type(memory.field('name'), 'cann');
    await memory.lists(rows.filter(({ name }) => name.startsWith('cann')));
});

testPage('a difference opens to both sides, and marks both on the curve', 'run', async () => {
    await memory.compare('rank 1', 'rank 0');
    await tab.type(memory.field('name'), 'aten::empty');
    const [row] = records(
        `prof-diff <(prof-memory ${RANKS[0]} --name aten::empty) ` +
            `<(prof-memory ${RANKS[1]} --name aten::empty) --value bytes,alloc_us`,
    );
    assert.equal(row.status, 'both');
    await tab.click(memory.row(1));
    const [, ...sides] = await memory.rows({ all: false });
    [
        ['rank 0', 'base'],
        ['rank 1', 'other'],
    ].forEach(([label, side], i) => {
        assert.equal(sides[i].name, label);
        shows(sides[i].bytes, row[`${side}_bytes`], 'KiB');
        shows(sides[i].alloc_us, Number(row[`${side}_alloc_us`]), 'ms');
    });
    assert.match(
        (await memory.texts('.marks text')).join(),
        /rank 0: allocated.*rank 1: allocated/,
    );
    await tab.click(memory.row(1));
    assert.deepEqual(await memory.texts('.side'), []);
});

testPage('a component just under the cut on one side is still paired', 'run', async () => {
    await memory.compare('rank 1', 'rank 0');
    await memory.switchTo('component');
    assert.deepEqual(
        (await memory.rows()).map(row => [row.name, row.status, row.reserved_bytes]),
        [
            ['HCCL', 'both', '+50.00'],
            ['RUNTIME', 'both', '+2.00'],
            ['APP', 'both', '0.00'],
        ],
    );
});

testPage('static graphs are compared', 'run', async () => {
    await graphs.compare('rank 1', 'rank 0');
    await graphs.lists(
        differences('static run -r 0 --graph 0', 'static run -r 1 --graph 0', 'bytes'),
    );
});

testPage("a comparison's command has every filter of its table", 'run', async () => {
    await memory.compare('rank 1', 'rank 0');
    let count = Infinity;
    for (const narrow of [
        () => memory.switchTo('stream'),
        () => tab.type(memory.field('name'), 'aten'),
        () => tab.type(memory.field('least'), -900.25),
        () => tab.type(memory.field('most'), 700),
        () => memory.setInterval(100, 160),
        () => tab.click(memory.field('changed')),
    ]) {
        await narrow();
        await memory.listsItsComparison();
        const { length } = await memory.rows();
        assert.ok(length < count, `${narrow} leaves out nothing`);
        count = length;
    }
    await tab.type(memory.field('name'), 'only');
    await memory.listsItsComparison();

    await tab.click(memory.field('reset-search'));
    await memory.switchTo('component');
    await memory.listsItsComparison('reserved_bytes');
    await graphs.compare('rank 1', 'rank 0');
    await graphs.setInterval(11, 20);
    await tab.type(graphs.field('least'), 70);
    await graphs.listsItsComparison();
});

testPage('the empty size fields show the range of the sizes', 'run', async () => {
    const range = () =>
        Promise.all(
            ['least', 'most'].map(async end =>
                Number(await tab.property(memory.field(end), 'placeholder')),
            ),
        );
    const rangeOf = rows =>
        [Math.min, Math.max].map(end => end(...rows.map(({ bytes }) => bytes / 1024)));
    assert.deepEqual(await range(), rangeOf(tensors()));
    await tab.choose(memory.field('card'), 'rank 1');
    assert.deepEqual(await range(), rangeOf(records('prof-memory tensors run -r 1')));
    await memory.compare('rank 1', 'rank 0');
    assert.deepEqual(await range(), rangeOf(differences(...RANKS)));

    await tab.type(memory.field('least'), 9);
    await tab.type(memory.field('most'), 8);
    assert.match((await memory.texts('.reversed')).join(), /least size is above/);
});

const holders = new Explorer('#holders', 'MiB');

testPage(
    'the holders are those of the chosen card, or the differences of two',
    'run --baseline old',
    async () => {
        for (const [card, selection] of [
            ['rank 0', 'run -r 0'],
            ['rank 1', 'run -r 1'],
            ['baseline rank 1', 'old -r 1'],
        ]) {
            await tab.choose(memory.field('card'), card);
            await holders.lists(records(`prof-memory holders ${selection}`));
            await holders.lists(records(await holders.command()));
            const [peak] = records(`prof-memory peak ${selection} -n 1`);
            const [, whose, size, time] = /^(.*) \(peak of PTA\+GE: (.*) at (.*)\)\.$/.exec(
                (await holders.texts('.whose'))[0],
            );
            assert.equal(whose, card);
            shows(size, peak.allocated_bytes);
            shows(time, Number(peak.allocated_at_us));
        }
        await memory.compare('rank 1', 'rank 0');
        await holders.lists(differences('holders run -r 0', 'holders run -r 1', 'bytes,count'));
        await holders.listsItsComparison();
    },
);

testPage('msprof-db: each peak names its component', '"$SAMPLES"/msprof-db', async () => {
    const [tile] = await tab.texts('#memory-tile');
    assert.match(tile, /576.13 MiB\s+Allocated by the whole process \(APP\) at 156/);
    assert.match((await holders.texts('.whose'))[0], /peak of PTA\+GE: 128.00 KiB at 1,611.983/);
});

const ODD_PATH = "a\tz\r'\n\x1b1\u202e";
sh('cp -r run "$1" && printf %s "$1" >odd-path', ODD_PATH);

testPage('commands run as pasted, whatever the path and name', '"$(cat odd-path)"', async () => {
    for (const table of [memory, holders]) await table.lists(records(await table.command()));
    await memory.compare('rank 1', 'rank 0');
    await memory.listsItsComparison();
    await memory.compare('rank 1', 'nothing');
    await tab.type(memory.field('name'), 'a\u200eb');
    const words = sh(
        `prof-memory() { printf '%s|' "$@"; }; prof-table() { cat; }; eval "$1"`,
        await memory.command(),
    );
    assert.equal(words, `tensors|${ODD_PATH}|-r|1|--name|a\u200eb|`);
});

for (const options of ['run --max-points 5', '"$SAMPLES"/gpu/h100', '"$SAMPLES"/msprof-db'])
    testPage(`${options}: each pipeline behind the explorer gives records`, options, async () => {
        await tab.click('#memory > details > summary');
        const pipelines = await tab.texts('#memory > details .pipeline');
        assert.ok(pipelines.length > 0);
        for (const pipeline of pipelines) assert.ok(records(pipeline).length > 0, pipeline);
    });

testPage('(unlisted) is explained above the holders and on its row', 'run', async () => {
    assert.match((await tab.texts('#memory > p')).join(), /\(unlisted\) is .* before the capture/);
    await tab.point('#holders td .term');
    assert.deepEqual(await holders.texts('td .term'), ['(unlisted)']);
    assert.match((await tab.texts('#hint')).join(), /no tensor in the profile accounts for/);
});

testPage('a card of the baseline can be compared', 'run --baseline old', async () => {
    await memory.compare('rank 0', 'baseline rank 0');
    await memory.lists(differences('tensors old -r 0', 'tensors run -r 0', 'bytes'));
    await memory.listsItsComparison();
});

testPage(
    'over the budget, the largest tensors stay and are not paired',
    'run --max-rows 200',
    async () => {
        assert.match((await tab.texts('.budget')).join(), /budget of 200 rows/);
        const { length } = await memory.rows();
        assert.ok(length < 200);
        await memory.lists(tensors(`--sort -bytes -n ${length}`));
        await memory.compare('rank 1', 'rank 0');
        assert.deepEqual(await memory.texts('.grid'), []);
        assert.match((await memory.texts('.no-rows'))[0], /cannot pair/);
    },
);

sh(
    'mkdir twice && cp -r run/rank0_ascend_pt twice/a_ascend_pt && cp -r old/rank0_ascend_pt twice/b_ascend_pt',
);

testPage('two captures of one rank are two cards', 'twice', async () => {
    await tab.choose(memory.field('card'), 'rank 0, capture b_ascend_pt');
    await memory.lists(records('prof-memory tensors old -r 0'));
    await memory.lists(records(await memory.command()));
    await memory.switchTo('stream');
    await memory.lists(records(await memory.command()));
});

testPage('train-4rank: the search and the comparison', '"$SAMPLES/train-4rank"', async () => {
    const tally = async () => (await memory.texts('.pager .tally'))[0].replace(/.* of /, '');
    await memory.plots(records('prof-memory curve "$SAMPLES/train-4rank" -r 0'));
    assert.equal(await tally(), '3,103 tensors');
    await tab.type(memory.field('name'), 'aten');
    await tab.type(memory.field('most'), 65);
    assert.equal(await tally(), '451 tensors');
    await memory.lists(
        records('prof-memory tensors "$SAMPLES/train-4rank" -r 0 --name aten --size 0..65KiB'),
    );
    await tab.click(memory.field('reset-search'));
    await memory.setInterval(100, 200);
    assert.equal(await tally(), '887 tensors');
    await tab.click(memory.field('changed'));
    assert.equal(await tally(), '487 tensors');
    await tab.click(memory.field('reset-search'));

    await memory.compare('rank 2', 'rank 0');
    assert.equal(await tally(), '3,234 tensors');
    await memory.lists(
        differences(
            'tensors "$SAMPLES/train-4rank" -r 0',
            'tensors "$SAMPLES/train-4rank" -r 2',
            'bytes,alloc_us',
        ),
    );
    await tab.type(memory.field('most'), -0.001);
    assert.equal(await tally(), '502 tensors');
});

writeTable(
    'flawed',
    0,
    'operator_memory.csv',
    'Name,Size(KB),Allocation Time(us),Release Time(us),Device Type',
    [
        ['good', 1, 10, 20, 'NPU:0'],
        ['bad', 'much', 10, 20, 'NPU:0'],
    ],
);

testPage(
    'a command skips bad rows as the page did, and needs records to read',
    'flawed --skip-bad',
    async () => {
        await memory.lists(records(await memory.command()));
        await memory.switchTo('component');
        assert.match((await memory.texts('.no-rows')).join(), /has no components/);
        assert.deepEqual(await memory.texts('.pipeline'), []);
    },
);
