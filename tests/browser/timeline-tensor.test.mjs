// Show in Timeline, from the button on a tensor's row.

import assert from 'node:assert/strict';
import { records, tab, testPage } from './harness.mjs';
import { LANES, PICTURE, chosen, control, said, stamp, view, writeStream } from './timeline.mjs';

const BOTH = '--without steps,stragglers,links,kernels,calls';
const DAY_US = 86400e6;
const call = (thread, level, name, at, length) => [
    0,
    'c',
    1,
    thread,
    level,
    name,
    stamp(at),
    length,
];
const tensor = (rank, name, at) => [
    ...[rank, 'c', 0, name, 512],
    ...[at === null ? '' : stamp(at), stamp(5 * DAY_US), stamp(-500)],
];

// Rank 1 starts 200 us later, and has no host calls; rank 2 has only tensors.
writeStream('tensors.csv', {
    kernels: [
        [0, 'c', 1, 2, 'Add', 'Add', 'AI_CORE', stamp(0), 9000],
        [1, 'c', 1, 2, 'Add', 'Add', 'AI_CORE', stamp(200), 9000],
    ],
    calls: [
        ...Array.from({ length: 100 }, (_, i) => call(7, 'framework', 'aten::add', 10 * i, 8)),
        call(7, 'framework', 'aten::linear', 2000, 900),
        call(7, 'framework', 'aten::mm', 2100, 600),
        call(7, 'framework', 'aten::empty', 2150, 100),
        call(8, 'acl', 'aclopCompileAndExecute', 2000, 800),
    ],
    tensors: [
        tensor(0, 'aten::mm', 2200),
        tensor(0, 'aten::add', 504),
        tensor(0, 'cann::Conv2D1', 2400),
        tensor(0, 'aten::nameless', 2500),
        tensor(0, 'aten::early', -300),
        tensor(0, 'aten::far', 3 * DAY_US),
        tensor(0, 'aten::old', null),
        tensor(1, 'aten::mm', 4000),
        tensor(2, 'aten::mm', 4000),
    ],
});
const RUN = `tensors.csv ${BOTH}`;

// Presses the button of the first tensor with that name, and gives what the timeline says.
async function jump(name, card) {
    if (card) await tab.choose('#dynamic [name="card"]', card);
    await tab.type('#dynamic [name="name"]', name);
    await tab.click('#dynamic .grid button.show-in-timeline');
    const { top, bottom } = await tab.box('#timeline .arrival');
    assert.ok(top >= 0 && bottom < 200, 'the page has scrolled to the timeline');
    return said('.arrival');
}

const drawn = async name => (await tab.texts(`${PICTURE} .${name}`)).length;

async function isCloseUpOn(us) {
    const [from, to] = await view();
    assert.ok(from < us && us < to && to - from < 4000, `${us} in ${from},${to}`);
    assert.equal(await drawn('moment'), 1);
}

testPage('a tensor leads to its operator, even one that was hidden', RUN, async () => {
    await tab.click(control('host'));
    await tab.choose(control('capture'), 'Rank 1');
    assert.equal(
        await jump('aten::mm'),
        'The tensor of aten::mm was allocated at 2.700 ms on the memory chart, 2.200 ms here. ' +
            'The timeline has jumped to the operator that allocated it.',
    );
    assert.equal((await chosen()).title, 'aten::mm');
    assert.equal(await drawn('outline'), 1);
    await isCloseUpOn(2200);
    assert.ok(await tab.run(query => document.activeElement.matches(query), LANES));
    await jump('aten::add');
    assert.equal((await chosen())['Starts at'], '500.000 us');
});

testPage("the graph engine's tensor leads to the call that ran its operator", RUN, async () => {
    assert.match(await jump('Conv2D1'), /jumped to the call of CANN that ran its operator/);
    assert.equal((await chosen()).title, 'aclopCompileAndExecute');
});

testPage('without its operator, a tensor leads to that moment', RUN, async () => {
    assert.match(await jump('nameless'), /No host call of that name runs then.*that moment/);
    assert.equal((await chosen()).title, undefined);
    await isCloseUpOn(2500);
    assert.match(await jump('early'), /300.0 us before the start.*marks that moment/);
    await isCloseUpOn(-300);
    assert.match(await jump('aten::mm', 'rank 1'), / 4.000 ms here.*no host calls.*that moment/);
    await isCloseUpOn(4000);
});

testPage('a tensor that is nowhere on the timeline says why', RUN, async () => {
    await jump('aten::mm');
    assert.match(await jump('far'), /3 days after the end/);
    assert.equal((await drawn('moment')) + (await drawn('outline')), 0);
    assert.match(await jump('old'), /allocated before the capture/);
    assert.match(await jump('aten::mm', 'rank 2'), /has nothing in the timeline/);
});

testPage('an operator that was merged away is called that', `${RUN} --max-rows 20`, async () => {
    assert.match(await jump('aten::add'), /merged away/);
    assert.match((await chosen()).title, /^\d+ calls merged$/);
    await isCloseUpOn(504);
    assert.match(await jump('aten::mm'), /jumped to the operator that allocated it/);
});

testPage(
    'on a phone, the line is in the window',
    RUN,
    async () => {
        await jump('aten::mm', 'rank 1');
        const { top, bottom, left } = await tab.box(`${PICTURE} .moment`);
        assert.ok(top > 0 && bottom < 800 && left > 20 && left < 370);
    },
    { width: 390, height: 800 },
);

for (const sample of ['2025-level2', '2025-db/level1', 'gpu/h100/bert-small.json.gz'])
    testPage(`${sample}: to the operator`, `"$SAMPLES"/${sample} ${BOTH}`, async () => {
        const name = sample.startsWith('gpu') ? 'aten::addmm' : 'aten::mm';
        assert.match(await jump(name), /jumped to the operator that allocated it/);
        const details = await chosen();
        const start = details["Start on the profile's clock"].replace(' us', '');
        const calls = records(`prof-export calls "$SAMPLES"/${sample} -q --time ${start}`);
        assert.deepEqual([details.title, calls[0].name], [name, name]);
    });

testPage("the row's own time is said too", `"$SAMPLES"/2025-db/level2 ${BOTH}`, async () => {
    await tab.click('#dynamic tbody tr:nth-child(6) .show-in-timeline');
    assert.equal((await tab.texts('#dynamic tbody tr:nth-child(6) td'))[3], '132.108');
    assert.match(await said('.arrival'), /132.108 ms on the memory chart, 22.128 ms here/);
});

testPage('train-4rank: to the moment', `"$SAMPLES"/train-4rank ${BOTH}`, async () => {
    assert.match(await jump('aten::mul', 'rank 2'), /no host calls/);
    assert.equal(await drawn('moment'), 1);
});

testPage('msprof-db: its memory is from another day', `"$SAMPLES"/msprof-db ${BOTH}`, async () => {
    assert.match(await jump('hcom'), /142 days after the end/);
});
