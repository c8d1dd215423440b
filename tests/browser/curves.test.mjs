// The explorer's chart, against prof-memory curve and static-curve.

import assert from 'node:assert/strict';
import { Explorer } from './explorer.mjs';
import { records, shows, tab, testPage } from './harness.mjs';
import { writeProfile } from './profile.mjs';

writeProfile('run', 1);
const memory = new Explorer('#dynamic');
const graphs = new Explorer('#static');
const curve = options => records(`prof-memory curve run ${options}`);

testPage('the rank menu switches the curves', 'run', async () => {
    assert.deepEqual(
        await tab.run(
            query => [...document.querySelector(query).options].map(option => option.text),
            memory.field('card'),
        ),
        ['rank 0', 'rank 1'],
    );
    await memory.plots(curve('-r 0'));
    await tab.choose(memory.field('card'), 'rank 1');
    await memory.plots(curve('-r 1'));
    await memory.lists(records('prof-memory tensors run -r 1'));
});

testPage(
    'grouping by stream gives its curves, and the tensors that have a stream',
    'run',
    async () => {
        await memory.switchTo('stream');
        await memory.plots(curve('-r 0 --by stream'));
        await memory.lists(
            records('prof-memory tensors run -r 0').filter(({ stream }) => stream !== null),
        );
        await memory.switchTo('global');
        await memory.plots(curve('-r 0'));
    },
);

testPage(
    'grouping by component gives its curves and the peaks, with no search',
    'run',
    async () => {
        await memory.switchTo('component');
        await memory.plots(curve('-r 0 --by component'));
        await memory.lists(
            records('prof-memory components run -r 0').map(record => ({
                ...record,
                name: record.component,
            })),
        );
        assert.deepEqual(await memory.texts('.search'), []);
    },
);

testPage(
    'dragging zooms, a right click goes back one zoom, and reset goes back all',
    'run',
    async () => {
        const whole = await memory.interval();
        await tab.drag(memory.picture, 0.3, 0.7);
        const once = await memory.interval();
        assert.ok(whole[0] < once[0] && once[0] < once[1] && once[1] < whole[1]);
        await memory.lists(
            records('prof-memory tensors run -r 0 --time "$1"', await memory.time()),
        );

        await tab.drag(memory.picture, 0.6, 0.4);
        const twice = await memory.interval();
        assert.ok(once[0] < twice[0] && twice[0] < twice[1] && twice[1] < once[1]);
        await tab.click(memory.picture, 'right');
        assert.deepEqual(await memory.interval(), once);

        await tab.drag(memory.picture, 0.2, 0.3);
        await tab.click(memory.field('reset-zoom'));
        assert.deepEqual(await memory.interval(), whole);
        await tab.click(memory.picture);
        await tab.click(memory.picture, 'right');
        assert.deepEqual(await memory.interval(), whole);
        await memory.plots(curve('-r 0'));
    },
);

testPage('the lock holds the interval against the mouse and a change of rank', 'run', async () => {
    await memory.setInterval(50, 120);
    await tab.click(memory.field('lock'));
    await tab.drag(memory.picture, 0.3, 0.7);
    await tab.click(memory.picture, 'right');
    await tab.click(memory.field('reset-zoom'));
    await tab.choose(memory.field('card'), 'rank 1');
    assert.deepEqual(await memory.interval(), [50, 120]);
    await memory.lists(records('prof-memory tensors run -r 1 --time 50ms..120ms'));

    await tab.click(memory.field('lock'));
    await tab.choose(memory.field('card'), 'rank 0');
    assert.equal((await memory.interval())[0], 0);
});

testPage('thinned points come back on zooming in, each in its place', 'run', async () => {
    const whole = await memory.points();
    assert.ok(whole.drawn < whole.of);
    assert.ok((await memory.corners()).every(corners => corners.length <= 1001));

    await memory.setInterval(100, 200);
    const inside = curve('-r 0').filter(({ time_us }) => time_us >= 1e5 && time_us <= 2e5);
    assert.deepEqual(await memory.points(), { drawn: inside.length, of: inside.length });

    // The line enters at the left edge and leaves at the right; between them are the points.
    const [label] = await memory.texts('.legend span');
    const points = inside.filter(({ series }) => series === label);
    const [line] = await memory.corners();
    const [[left], [right], corners] = [line[0], line.at(-1), line.slice(1, -1)];
    assert.equal(corners.length, points.length);
    const bytes = points.map(point => point.bytes);
    const downs = corners.map(([, down]) => down);
    const place = (value, all) =>
        (value - Math.min(...all)) / (Math.max(...all) - Math.min(...all));
    corners.forEach(([across, down], i) => {
        assert.ok(
            Math.abs(place(across, [left, right]) - place(points[i].time_us, [1e5, 2e5])) < 1e-4,
        );
        assert.ok(Math.abs(1 - place(down, downs) - place(bytes[i], bytes)) < 1e-3);
    });
});

testPage('pointing at the curve gives the values at that time', 'run', async () => {
    await tab.point(memory.picture, 0.5);
    const us = parseFloat((await memory.texts('.tip p'))[0]) * 1000;
    const before = curve('-r 0').filter(({ time_us }) => time_us <= Math.round(us));
    const [labels, figures] = [await memory.texts('.tip span'), await memory.texts('.tip b')];
    assert.equal(labels.length, 4);
    labels.forEach((label, i) =>
        shows(figures[i], before.findLast(({ series }) => series === label).bytes),
    );
});

testPage('the legend hides a curve and shows it again', 'run', async () => {
    const all = await memory.corners();
    await tab.click('#dynamic .legend button');
    assert.equal((await memory.corners()).length, all.length - 1);
    await tab.click('#dynamic .legend button');
    assert.deepEqual(await memory.corners(), all);
});

const staticCurve = options => {
    const points = records(`prof-memory static-curve run ${options}`);
    return [
        ...points.map(({ bytes }) => ({ series: 'In use', bytes })),
        ...points.map(({ total_bytes }) => ({ series: 'Total size', bytes: total_bytes })),
    ];
};

testPage('each static graph has its curve and its table', 'run', async () => {
    await graphs.plots(staticCurve('-r 0 --graph 0'));
    await graphs.lists(records('prof-memory static run -r 0 --graph 0'));
    await tab.choose(graphs.field('card'), 'rank 1');
    await graphs.switchTo(1);
    await graphs.plots(staticCurve('-r 1 --graph 1'));
    await graphs.lists(records('prof-memory static run -r 1 --graph 1'));
});

testPage('a static graph is searched by nodes, name and size', 'run', async () => {
    await graphs.setInterval(11, 20);
    await graphs.lists(records('prof-memory static run -r 0 --graph 0 --nodes 11..20'));
    await tab.type(graphs.field('name'), 'CONV');
    await tab.type(graphs.field('most'), 90);
    await graphs.lists(
        records('prof-memory static run -r 0 --graph 0 --nodes 11..20 --name conv --size ..90KiB'),
    );
});

testPage(
    'over the budget, curves keep their peaks and the page says so',
    'run --max-points 900',
    async () => {
        assert.match((await tab.texts('.budget')).join(), /budget of 900 points/);
        const [{ allocated_bytes: peak }] = records(
            'prof-memory peak run -r 0 --sort -allocated_bytes',
        );
        shows((await memory.texts('.legend b'))[0], peak);
        assert.ok((await memory.points()).of < 900);
    },
);

testPage('with no room for curves, the tables still work', 'run --max-points 1', async () => {
    assert.match((await tab.texts('.budget')).join(), /some are left out/);
    assert.deepEqual(await memory.texts('.chart'), []);
    await memory.setInterval(50, 120);
    await tab.point(memory.row(1));
    await memory.lists(records('prof-memory tensors run -r 0 --time 50ms..120ms'));
});
