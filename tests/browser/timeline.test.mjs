// The report's timeline: what it draws, and how it is moved.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { records, scratch, sh, tab, testPage } from './harness.mjs';
import { LANES, PICTURE, chosen, clickAt, control, pointAt } from './timeline.mjs';
import { said, stamp, view, viewIs, writeStream } from './timeline.mjs';

const ALONE = '--without steps,stragglers,links,kernels,calls,memory';
const MARKUP = '<img src=x onerror=alert(1)>';
const range = length => Array.from({ length }, (_, i) => i);
const kernel = (rank, at, length, name, { step = 1, capture = 'c', stream = 2 } = {}) => [
    ...[rank, capture, step, stream],
    ...[`aclnn${name}`, name, 'AI_CORE', stamp(at), length],
];

// It lasts 1000 us. Rank 1 has no kernels.
writeStream('small.csv', {
    kernels: [
        kernel(0, 100, 200, 'MatMul'),
        [0, 'c', 1, '', 'hcom_a', 'hcom_a', 'COMMUNICATION', stamp(300), 200],
        kernel(0, 320, 150, 'Cast', { stream: 5 }),
        kernel(0, 600, 400, MARKUP, { step: 2 }),
    ],
    comm: [[1, 'c', 1, 'allReduce', 'hcom_b', stamp(300), 200]],
    calls: [
        [0, 'c', 1, 7, 'framework', 'outer', stamp(0), 500],
        [0, 'c', 1, 7, 'framework', 'inner', stamp(20), 300],
        [0, 'c', 1, 8, 'acl', 'launch', stamp(40), 200],
    ],
});
writeStream('apart.csv', {
    kernels: [
        kernel(0, 0, 1000, 'First'),
        kernel(0, 5e9, 500, 'Again', { capture: 'd' }),
        kernel(1, 500, 500, 'Late'),
        kernel(2, 9e9, 800, 'Far'),
    ],
});
writeStream('wide.csv', {
    kernels: range(1024).flatMap(rank => range(8).map(i => kernel(rank, 100 * i, 90, `K${rank}`))),
});
writeStream('dense.csv', { kernels: range(5000).map(i => kernel(0, 10 * i, 4, 'Tiny')) });
writeStream('untimed.csv', { kernels: [[0, 'c', '', 2, 'k', 'K', 'AI_CORE', '', 5]] });

const SMALL = `small.csv ${ALONE}`;
const PHONE = { width: 390, height: 800, touch: true };

// How far across the picture a time of small.csv is, when all is shown.
const across = us => (164 + (us / 1000) * (1178 - 164)) / 1178;
const touch = (type, ...touchPoints) => tab.send('Input.dispatchTouchEvent', { type, touchPoints });

testPage('spans are drawn by rank, stream and thread, with calls nested', SMALL, async () => {
    assert.equal(await said('.heading'), 'Rank 0|Rank 1 · no kernels recorded');
    assert.equal(
        await said('.track'),
        'Steps|Stream 2|Stream 5|Communication|Host thread 7|Host thread 8|Steps|Communication',
    );
    assert.equal(
        await said('.name'),
        `Step 1|Step 2|MatMul|${MARKUP}|Cast|hcom_a|outer|inner|launch|` +
            'Step 1: first to last com…|hcom_b',
    );
    assert.equal((await pointAt('inner')).y - (await pointAt('outer')).y, 20);
    assert.equal((await pointAt('hcom_a')).left, (await pointAt('hcom_b')).left);
    assert.equal((await tab.texts(`${PICTURE} .step-mark`)).length, 3);
    assert.equal(await said(':is(.note, .missing)'), '');
    await tab.click(control('host'));
    assert.doesNotMatch(await said('.track'), /Host/);
});

testPage('a step without kernels is not called the whole step', SMALL, async () => {
    await clickAt(await pointAt('Step 1: first'));
    const details = await chosen();
    assert.equal(details.title, 'Step 1: first to last communication');
    assert.match(Object.keys(details)[1], /No kernels are recorded, so the step may be longer/);
    await clickAt(await pointAt('Step 2'));
    assert.equal((await chosen())["From the step's first task to its last"], 'Step 2');
});

async function goTo(time) {
    await tab.type(control('go-to'), time);
    await tab.focus(control('go-to'));
    await tab.press('Enter');
    return said('.arrival');
}
const lines = async () => (await tab.texts(`${PICTURE} .moment`)).length;

testPage('Go to takes a time on the axis, or a timestamp', SMALL, async () => {
    for (const time of ['0.4 ms', '400us', '0.0004 s']) {
        await tab.click(control('fit'));
        assert.equal(await goTo(time), 'The line marks 400.000 us.');
        await viewIs(390, 410);
        assert.equal(await lines(), 2);
    }
    assert.equal(await goTo('700'), 'The line marks 700.000 us.');
    assert.match(await goTo(`${stamp(550)} us`), /clock: 550.000 us here, for Rank 0/);
    await viewIs(540, 560);
    assert.equal(await lines(), 1);
    assert.match(await goTo(stamp(5000)), /neither on the axis, 0.000 us to 1.000000 ms, nor/);
    assert.match(await goTo('soon'), /takes a time such as/);
    assert.equal(await lines(), 0);
});

testPage('a timestamp finds its capture, even a hidden one', `apart.csv ${ALONE}`, async () => {
    await tab.choose(control('capture'), 'Rank 1');
    assert.match(await goTo(stamp(9e9 + 300)), /300.000 us here, for Rank 2/);
    assert.equal(await said('.heading'), 'Rank 2');
    assert.equal(await lines(), 1);
});

// Rank 1 stands still from 1000 us on.
writeStream('stall.csv', {
    kernels: [
        kernel(0, 0, 10000, 'Busy'),
        kernel(1, 0, 1000, 'Before'),
        kernel(1, 9000, 1000, 'After'),
    ],
});

testPage("a finding's timestamp leads to that moment", `stall.csv ${ALONE}`, async () => {
    assert.deepEqual(await tab.texts('.finding a'), [`${stamp(1000)} us`]);
    await tab.click('.finding a');
    assert.match(await said('.arrival'), /1.000000 ms here, for Rank 1/);
    await viewIs(900, 1100);
    const { top, bottom } = await tab.box(`${PICTURE} .moment`);
    assert.ok(top > 0 && bottom < 1000);
});

testPage('pointing names a span, and a click gives its exact details', SMALL, async () => {
    const { x, y } = await pointAt('MatMul');
    await tab.mouse('mouseMoved', { x, y });
    assert.equal(await said('.hover'), 'aclnnMatMul · 200.0 us');
    await clickAt({ x, y });
    assert.deepEqual(await chosen(), {
        title: 'aclnnMatMul',
        Kernel: 'aclnnMatMul',
        Where: 'Rank 0 · Stream 2',
        'Starts at': '100.000 us',
        Lasts: '200.000 us',
        Step: '1',
        Type: 'MatMul',
        Core: 'AI_CORE',
        "Start on the profile's clock": `${stamp(100)} us`,
    });
    await clickAt(await pointAt('<img'));
    assert.equal((await chosen()).Type, MARKUP);
    await clickAt({ x: x + 800, y: y + 20 });
    assert.equal((await chosen()).title, undefined);
});

testPage('the mouse zooms and pans, but not past the ends', SMALL, async () => {
    await tab.wheel(PICTURE, { deltaY: -200, across: across(800), keys: ['Control'] });
    await viewIs(400, 900);
    await tab.drag(PICTURE, across(200), across(600));
    await viewIs(200, 700);
    await tab.drag(PICTURE, across(100), across(900));
    await viewIs(0, 500);
    await tab.wheel(PICTURE, { deltaX: 507 });
    await viewIs(250, 750);
    await tab.click(control('fit'));
    await tab.drag(PICTURE, across(700), across(300), { down: 0.03 });
    await viewIs(300, 700);
    await tab.drag(PICTURE, across(0), across(500), { keys: ['Shift'] });
    await viewIs(300, 500);
    await tab.click(control('zoom-out'));
    await viewIs(200, 600);
    await tab.click(control('zoom-in'));
    await viewIs(300, 500);
    await tab.click(control('fit'));
    await clickAt(await pointAt('MatMul'), 2);
    await viewIs(80, 320);
});

testPage('keys zoom, pan and reach every span', SMALL, async () => {
    await tab.focus(control('fit'));
    await tab.press('Tab');
    await tab.press('+', 'Shift');
    await viewIs(250, 750);
    await tab.press('ArrowRight');
    await viewIs(350, 850);
    await tab.press('a');
    await tab.press('-');
    await viewIs(0, 1000);
    const visit = async (...key) => (await tab.press(...key), (await chosen()).title);
    assert.equal(await visit('ArrowDown'), 'Step 1');
    assert.equal(await visit('ArrowDown'), 'aclnnMatMul');
    await tab.press('Enter');
    await viewIs(80, 320);
    assert.equal(await visit('ArrowRight', 'Shift'), `aclnn${MARKUP}`);
    await viewIs(480, 720);
    assert.equal(await visit('ArrowUp'), 'Step 2');
    assert.equal(await visit('Escape'), undefined);
    for (const _ of range(30)) await tab.press('w');
    assert.match(await said('.ruler'), /^(\d+\.\d{3} us){4,}$/);
    await tab.press('0');
    await viewIs(0, 1000);
});

testPage(
    'on a phone, fingers choose, pinch and pan',
    SMALL,
    async () => {
        const { x, y } = await pointAt('MatMul');
        const { left, width, right } = await tab.box(PICTURE);
        const at = (share, id = 0) => ({ x: left + share * width, y, id });
        assert.ok(right <= 390 && width > 340);
        assert.match(await said('.track'), /Host thread 7/);
        await touch('touchStart', { x, y });
        await touch('touchEnd');
        assert.equal((await chosen()).title, 'aclnnMatMul');
        await touch('touchStart', at(0.2), at(0.5, 1));
        for (const share of [0.6, 0.7, 0.8]) await touch('touchMove', at(0.2), at(share, 1));
        await touch('touchEnd');
        await viewIs(100, 600);
        await touch('touchStart', at(0.8));
        for (const share of [0.6, 0.5, 0.4]) await touch('touchMove', at(share));
        await touch('touchEnd');
        await viewIs(300, 800);
        assert.equal((await chosen()).title, 'aclnnMatMul');
    },
    PHONE,
);

testPage(
    'captures that are far apart start at zero, and say so',
    `apart.csv ${ALONE}`,
    async () => {
        const starts = async (...names) => {
            const found = [];
            for (const name of names) {
                await clickAt(await pointAt(name));
                found.push((await chosen())['Starts at']);
            }
            return found;
        };
        assert.equal(await said('.heading'), 'Rank 0, c|Rank 0, d|Rank 1|Rank 2');
        assert.match(await said('.note'), /do not overlap in time/);
        await viewIs(0, 1000);
        assert.deepEqual(await starts('Again', 'Late', 'Far'), [
            '0.000 us',
            '500.000 us',
            '0.000 us',
        ]);
        assert.equal((await chosen())["Start on the profile's clock"], `${stamp(9e9)} us`);
        await tab.click(control('from-zero'));
        assert.deepEqual(await starts('Late'), ['0.000 us']);
        assert.match(await said('.missing'), /no host calls.*trace_view\.json/);
    },
);

testPage('merged detail says so', `dense.csv ${ALONE} --max-rows 20`, async () => {
    const blocks = records('prof-plot spans dense.csv -n 20 | prof-table -w ".count > 1"');
    assert.match(await said('.note'), /merged.*budget of 20 rows/);
    assert.equal(await said('.merged span'), `5,000 of 5,001 spans are drawn as ${blocks.length}`);
    await clickAt(await pointAt(`${blocks[1].count} `));
    const details = await chosen();
    assert.equal(details.Merged, `${blocks[1].count} kernels merged`);
    assert.equal(details['The longest'], 'aclnnTiny');
    assert.equal(parseFloat(details['Together they last']), (4 * blocks[1].count) / 1000);
});

testPage('small spans share bars, and come apart on zooming in', `dense.csv ${ALONE}`, async () => {
    const outline = await tab.run(() =>
        document.querySelector('.compute.strong').getAttribute('d'),
    );
    const heights = [...outline.matchAll(/v-([\d.]+)/g)].map(([, height]) => Number(height));
    assert.ok(heights.length < 520);
    assert.ok(Math.abs(heights.reduce((a, b) => a + b) / heights.length / 17 - 0.4) < 0.01);
    await tab.focus(LANES);
    for (const _ of range(10)) await tab.press('+');
    assert.match(await said('.name'), /^Step 1(\|Tiny){4,6}$/);
});

testPage('of 1024 ranks, only those in view are drawn', `wide.csv ${ALONE}`, async () => {
    assert.match(await said('.tally'), /in 20 of 2,048 lanes/);
    await tab.run(query => (document.querySelector(query).scrollTop = 1e6), LANES);
    await tab.settle();
    assert.match(await said('.heading'), /^Rank 101\d.*Rank 1023$/);
    await clickAt(await pointAt('K1023'));
    assert.equal((await chosen()).Where, 'Rank 1023 · Stream 2');
    await tab.choose(control('capture'), 'Rank 600');
    assert.equal(await said('.heading'), 'Rank 600');
    assert.equal((await chosen()).title, undefined);
});

testPage('-r and --step choose what is drawn', `"$DEMO" ${ALONE} -r 2 --step 2`, async () => {
    assert.equal(await said('.heading'), 'Rank 2');
    assert.deepEqual((await said('.name')).match(/\bStep \d+/g), ['Step 2']);
});

testPage('without start times, it says what to collect', `untimed.csv ${ALONE}`, async () => {
    assert.match(await said('.missing'), /^No kernel or call here has a start time.*Collect/);
    assert.deepEqual(await tab.texts(LANES), []);
});

sh(`cp -R "$DEMO"/rank0_ascend_pt cut && chmod -R u+w cut &&
    truncate -s 2000 cut/*/trace_view.json.gz`);
testPage('a trace that is cut off is named, and the kernels stay', `cut ${ALONE}`, async () => {
    assert.match((await tab.texts('.note.error')).join(), /trace_view\.json\.gz/);
    assert.match(await said('.note'), /lacks what could not be read/);
    assert.match(await said('.track'), /Stream 2/);
});

testPage('the colours follow the theme', SMALL, async () => {
    const colours = () =>
        tab.run(() =>
            ['.name', 'path.compute', '.heading rect', '.ruler rect'].map(
                query => getComputedStyle(document.querySelector(`#timeline ${query}`)).fill,
            ),
        );
    const light = await colours();
    await tab.emulate({ dark: true });
    (await colours()).forEach((colour, i) => assert.notEqual(colour, light[i]));
});

testPage('print has the lanes in view, drawn for paper', `wide.csv ${ALONE}`, async () => {
    await tab.run(query => {
        const picture = document.querySelector(`${query} svg`);
        document.querySelector(query).scrollTop = 62 * 500;
        addEventListener('beforeprint', () => {
            const { width } = picture.viewBox.baseVal;
            window.printed = [width, picture.querySelector('.heading').textContent];
        });
    }, LANES);
    await tab.printTo(join(scratch, 'timeline.pdf'));
    assert.deepEqual(await tab.run(() => window.printed), [660, 'Rank 500']);
    await tab.settle();
    assert.equal(
        await tab.run(() => document.querySelector('.lanes svg').viewBox.baseVal.width),
        1178,
    );
    assert.match(await said('.heading'), /^Rank 500/);
});

for (const [sample, headings] of Object.entries({
    'train-4rank': /^Rank 0\|Rank 1 · no kernels recorded\|Rank 2\|Rank 3 · no kernels recorded$/,
    '2025-level2': /^Rank 0\|Rank 1$/,
    '2025-db': /^Rank 0, level0\/rank0_ascend_pt\|/,
    '2023-iterations': /^20230818142704322\|20230818142704567$/,
    'cluster-output': /^Rank 0 · no kernels recorded\|/,
    'five-steps': /^20260601142437309$/,
    'gpu/two-of-128': /^Rank 0/,
    'gpu/mi300x': /^bert-small\|qwen$/,
    'mindspore-1.1': /^Rank 1$/,
    'msprof-db': /^msprof-db$/,
}))
    testPage(`the timeline of ${sample} is whole`, `"$SAMPLES"/${sample} ${ALONE}`, async () => {
        assert.match(await said('.heading'), headings);
        assert.equal(await said('.merged'), '');
        const ends = sh(`prof-plot spans "$SAMPLES"/${sample} | prof-table --csv --no-header \
            -c start_us,duration_us | awk -F, '{ printf "%.3f\\n", $1 + $2 }' | sort -n`);
        const longest = Number(ends.trim().split('\n').at(-1));
        const [, to] = await view();
        assert.ok(to > 0.99 * longest && to < 2 * longest, `${to} for ${longest}`);
    });
