// The explorer by keyboard and by touch, in small windows, in the dark and on paper.

import assert from 'node:assert/strict';
import { Explorer } from './explorer.mjs';
import { records, shows, tab, testPage } from './harness.mjs';
import { writeProfile } from './profile.mjs';

writeProfile('run', 1);
const memory = new Explorer('#dynamic');
const PHONE = { width: 390, height: 760 };

const hasFocus = selector => tab.run(query => document.activeElement.matches(query), selector);

async function tabTo(selector, ...held) {
    for (let presses = 0; presses < 80 && !(await hasFocus(selector)); presses++)
        await tab.press('Tab', ...held);
    assert.ok(await hasFocus(selector), `Tab does not reach ${selector}`);
}

async function press(...keys) {
    for (const key of keys) await tab.press(key);
}

const cursorMs = async () => parseFloat((await memory.texts('.tip p'))[0]);

testPage('the keys read the curves, zoom, slide, undo and reset', 'run', async () => {
    const whole = await memory.interval();
    await tab.focus(memory.field('card'));
    await tabTo(memory.picture);
    await press('ArrowLeft', 'ArrowLeft');
    const at = await cursorMs();
    assert.ok(at < whole[1] / 2);
    const point = records('prof-memory curve run -r 0').findLast(
        ({ series, time_us }) => series === 'PTA+GE allocated' && time_us <= Math.round(1000 * at),
    );
    shows((await memory.texts('.tip b'))[0], point.bytes);

    await press('+');
    const once = await memory.interval();
    assert.ok(Math.abs(once[1] - once[0] - whole[1] / 2) < 0.01);
    assert.equal(await cursorMs(), at);
    await press('+', ...Array(40).fill('ArrowRight'));
    const slid = await memory.interval();
    assert.equal(await cursorMs(), slid[1]);
    assert.ok(slid[0] > at - whole[1] / 8 && Math.abs(slid[1] - slid[0] - whole[1] / 4) < 0.01);
    await memory.lists(records('prof-memory tensors run -r 0 --time "$1"', await memory.time()));

    await press('Backspace');
    assert.deepEqual(await memory.interval(), once);
    await press('-', '-', '-');
    assert.deepEqual(await memory.interval(), whole);
    await press('+', '+', '0');
    assert.deepEqual(await memory.interval(), whole);
});

testPage('the legend, the views and the undo button keep the focus', 'run', async () => {
    await memory.setInterval(40, 130);
    await memory.setInterval(50, 120);
    await tab.focus(memory.field('card'));
    await tabTo('[value="stream"]');
    await press('Enter');
    await tabTo('.legend button:nth-child(2)');
    await press(' ');
    assert.equal((await memory.corners()).length, 5);
    await press('Enter');
    assert.equal((await memory.corners()).length, 6);
    await tabTo(memory.field('undo-zoom'), 'Shift');
    await press('Enter');
    assert.deepEqual(await memory.interval(), [40, 130]);
    assert.ok(await hasFocus(memory.field('undo-zoom')));
});

testPage('curves have plain names, and terms have hints', 'run', async () => {
    assert.deepEqual(await memory.texts('.legend span'), [
        'Operators allocated',
        'Operators active',
        'Operators reserved',
        'Whole process reserved',
    ]);
    for (const [term, hint] of [
        ['.legend button', /PTA\+GE.*what tensors hold/],
        ['.switch [value="stream"]', /not the stream's share/],
        ['[name="lock"]', /Keeps this interval/],
        ['[data-column="release_us"] .term', /not within the capture/],
    ]) {
        await tab.focus(`#dynamic ${term}`);
        assert.match((await tab.texts('#hint')).join(), hint);
    }
});

// The element is in the window from top to bottom, and nothing covers it.
const isInView = selector =>
    tab.run(query => {
        const node = document.querySelector(query);
        const { left, top, width, height } = node.getBoundingClientRect();
        const places = [top + 2, top + height - 2];
        return places.every(y => node.contains(document.elementFromPoint(left + width / 8, y)));
    }, selector);

for (const device of [{ width: 1280, height: 640 }, PHONE])
    testPage(
        `at ${device.width} px, the chart and the headings stay in view with the row that it marks`,
        'run',
        async () => {
            await tab.choose(memory.field('page-size'), '100 a page');
            await tab.point(memory.row(80));
            assert.equal((await memory.texts('.marks text')).length, 2);
            assert.ok(await isInView(memory.picture));
            assert.ok(await isInView('#dynamic th'));
            const [plot, head] = [await tab.box('#dynamic .plot'), await tab.box('#dynamic thead')];
            assert.ok(Math.abs(head.top - plot.bottom) < 1);

            await tab.pointAway();
            await tab.focus('#dynamic tbody tr:nth-child(80)');
            for (let row = 79; row > 55; row--) {
                await tab.press('Tab', 'Shift');
                await tab.settle();
                assert.ok(await isInView(memory.row(row)), `row ${row} is covered`);
                assert.ok(await isInView(memory.picture));
            }
            assert.equal((await memory.texts('.marks text')).length, 2);
        },
        device,
    );

testPage(
    'on a phone, labels keep their size and the figures do not hide the curves',
    'run',
    async () => {
        await memory.compare('rank 1', 'rank 0');
        for (const ends of [
            [0, 300],
            [123.456, 123.471],
        ]) {
            await memory.setInterval(...ends);
            await memory.isLegible('.axes text');
        }
        await tab.tap(memory.picture, 0.9);
        const [tip, picture] = [await tab.box('#dynamic .tip'), await tab.box(memory.picture)];
        assert.ok(tip.height > 0 && tip.top >= picture.bottom && tip.left >= 0 && tip.right <= 390);
        await tab.click(memory.field('reset-zoom'));
        await tab.focus('#dynamic tbody tr');
        await memory.isLegible('.marks text');
        assert.equal(await tab.run(() => document.documentElement.scrollWidth), 390);
    },
    { ...PHONE, touch: true },
);

testPage('the chart follows a window that narrows', 'run', async () => {
    await tab.emulate(PHONE);
    await memory.isLegible('.axes text');
});

testPage(
    'in the dark, nothing of the explorer is left white',
    'run',
    async () => {
        await tab.point(memory.picture);
        const shades = await tab.run(() =>
            [
                ...document.querySelectorAll(
                    '#dynamic :is(.plot, .tip, select, [type=number], [name=undo-zoom])',
                ),
            ].map(node => Number(getComputedStyle(node).backgroundColor.match(/\d+/)[0])),
        );
        assert.ok(shades.length > 8 && shades.every(red => red < 64), `${shades}`);
    },
    { dark: true },
);

testPage(
    'on paper, the chart keeps its labels and the table all its columns',
    '"$DEMO"',
    async () => {
        await memory.compare('rank 1', 'rank 0');
        const columns = await memory.texts('th:not(.jump)');
        assert.equal(columns.length, 15);
        await tab.emulate({ width: 700, print: true });
        await memory.isLegible('.axes text');
        assert.deepEqual(await memory.texts('th'), columns);
        assert.ok((await memory.labels(':is(th, td)')).every(({ right }) => right <= 700));
        assert.deepEqual(await memory.texts('.controls button'), ['Global']);
    },
);
