// The explorer's chart, against prof-memory curve and static-curve.

import assert from 'node:assert/strict';
import { Explorer } from './explorer.mjs';
import { records, sh, shows, tab, testPage } from './harness.mjs';
import { writeProfile, writeTable } from './profile.mjs';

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
        assert.deepEqual((await memory.texts('.legend span')).slice(0, 2), [
            'Stream 2 allocated',
            'Stream 5 allocated',
        ]);
        await memory.lists(
            records('prof-memory tensors run -r 0').filter(({ stream }) => stream !== null),
        );
        await memory.switchTo('global');
        await memory.plots(curve('-r 0'));
    },
);

testPage(
    'grouping by component gives its curves and the peaks, which are searched by name',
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
        assert.deepEqual(await memory.texts('.search .bounds'), []);
        await tab.type(memory.field('name'), 'hc');
        assert.deepEqual(
            (await memory.rows()).map(({ name }) => name),
            ['HCCL'],
        );
        assert.deepEqual(
            records(await memory.command()).map(({ component }) => component),
            ['HCCL'],
        );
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

testPage('a locked interval stays as it is, also if it was never zoomed', 'run', async () => {
    const whole = await memory.interval();
    await tab.click(memory.field('lock'));
    await tab.choose(memory.field('card'), 'rank 1');
    await memory.switchTo('stream');
    await tab.click(memory.picture, 'right');
    await tab.focus(memory.picture);
    for (const key of ['+', 'ArrowRight', 'Backspace', '0']) await tab.press(key);
    await tab.click(memory.field('undo-zoom'));
    assert.deepEqual(await memory.interval(), whole);
    await tab.click(memory.field('lock'));
    assert.notDeepEqual(await memory.interval(), whole);
});

testPage('a right click under the lock uses up no zoom', 'run', async () => {
    await memory.setInterval(50, 120);
    await tab.drag(memory.picture, 0.3, 0.7);
    const inner = await memory.interval();
    await tab.click(memory.field('lock'));
    await tab.click(memory.picture, 'right');
    await tab.click(memory.field('lock'));
    assert.deepEqual(await memory.interval(), inner);
    await tab.click(memory.field('undo-zoom'));
    assert.deepEqual(await memory.interval(), [50, 120]);
});

testPage('an interval is typed end by end, wherever the last one lay', 'run', async () => {
    const whole = await memory.interval();
    await memory.setInterval(100, 120);
    await tab.type(memory.field('from'), 200);
    assert.match((await memory.texts('.reversed')).join(), /start is after the end/);
    await tab.type(memory.field('to'), 250);
    assert.deepEqual(await memory.interval(), [200, 250]);
    assert.deepEqual(await memory.texts('.reversed'), []);
    await memory.lists(records('prof-memory tensors run -r 0 --time 200ms..250ms'));

    await tab.type(memory.field('to'), 20);
    await tab.type(memory.field('from'), 10);
    assert.deepEqual(await memory.interval(), [10, 20]);
    for (const earlier of [[200, 250], [100, 120], whole]) {
        await tab.click(memory.field('undo-zoom'));
        assert.deepEqual(await memory.interval(), earlier);
    }
});

testPage('an interval can be one moment, and an empty end is open', 'run', async () => {
    const [, end] = await graphs.interval();
    await graphs.setInterval(12, 12);
    await graphs.lists(records('prof-memory static run -r 0 --graph 0 --nodes 12..12'));
    await tab.focus(graphs.field('to'));
    await tab.run(() => document.activeElement.select());
    for (const key of ['Backspace', 'Enter']) await tab.press(key);
    assert.deepEqual(await graphs.interval(), [12, end]);
});

testPage('adding a comparison keeps the interval', 'run', async () => {
    await memory.setInterval(50, 120);
    await tab.choose(memory.field('base'), 'rank 1');
    assert.deepEqual(await memory.interval(), [50, 120]);
});

testPage("pointing at a component's row or curve names only what there is", 'run', async () => {
    await memory.switchTo('component');
    await tab.point(memory.row(1));
    assert.deepEqual(await memory.texts('.marks text'), ['peak 50.000 ms']);
    await tab.choose(memory.field('base'), 'rank 1');
    await tab.point(memory.row(2));
    assert.deepEqual(await memory.texts('.marks text'), [
        'rank 1: peak 50.000 ms',
        'rank 0: peak 50.000 ms',
    ]);
    await tab.point(memory.picture);
    for (const figure of await memory.texts('.tip b')) assert.match(figure, /^[\d,.]+ MiB$/);
    assert.equal((await memory.texts('.tip b')).length, 8);
});

// Half a KiB comes and goes on top of 60 GiB.
writeTable(
    'fine',
    0,
    'memory_record.csv',
    'Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Device Type',
    [0, 1, 3, 2, 7, 4].map((halves, i) => [
        'PTA',
        1000 * (i + 1),
        61440 + halves / 2048,
        '',
        'NPU:0',
    ]),
);

for (const width of [1280, 390])
    testPage(
        `at ${width} px, zoomed heights are whole and tell small changes apart`,
        'fine',
        async () => {
            await memory.setInterval(0.5, 4.5);
            await memory.isLegible('.axes .height');
            const heights = await memory.texts('.axes .height');
            assert.ok(
                heights.length >= 4 && new Set(heights).size === heights.length,
                `${heights}`,
            );
            assert.ok(heights.includes('62,914,561.0 KiB'), `${heights}`);
            assert.deepEqual(await memory.texts('.legend b'), ['62,914,563.50 KiB']);
            await tab.point('#dynamic .frame', 0.5);
            assert.deepEqual(await memory.texts('.tip b'), ['62,914,561.50 KiB']);
        },
        { width },
    );

sh(`mkdir late && sqlite3 late/msprof_1.db "
    CREATE TABLE STRING_IDS (id INTEGER PRIMARY KEY, value TEXT);
    INSERT INTO STRING_IDS VALUES (1, 'GE');
    CREATE TABLE SESSION_TIME_INFO (startTimeNs, endTimeNs);
    INSERT INTO SESSION_TIME_INFO VALUES (1698220811000000000, 1698220813000000000);
    CREATE TABLE MEMORY_RECORD (component, timestamp, totalAllocated, totalReserved);
    INSERT INTO MEMORY_RECORD VALUES (1, 1710490360000000000, 1, 8), (1, 1710490360005000000, 2, 8)"`);

for (const [profile, end] of [
    ['late', 5],
    ['"$SAMPLES/msprof-db"', 1612.045],
])
    testPage(`${profile}: memory from outside the session fills the axis`, profile, async () => {
        assert.deepEqual(await memory.interval(), [0, end]);
        assert.match((await tab.texts('#memory .note')).join(), /within the profiling session/);
    });

testPage(
    '2025-level1: two streams have curves of their own',
    '"$SAMPLES/2025-level1"',
    async () => {
        await memory.switchTo('stream');
        for (const [rank, streams] of [
            [0, [897357296, 904703504]],
            [1, [1467268128, 1474614336]],
        ]) {
            await tab.choose(memory.field('card'), `rank ${rank}`);
            assert.deepEqual(
                await memory.texts('.legend span'),
                ['allocated', 'active', 'reserved'].flatMap(figure =>
                    streams.map(stream => `Stream ${stream} ${figure}`),
                ),
            );
            await memory.plots(
                records(`prof-memory curve "$SAMPLES/2025-level1" -r ${rank} --by stream`),
            );
            assert.equal((await memory.rows()).length, 127);
            await memory.lists(records(await memory.command()));
        }
    },
);

testPage('memory that names no streams is not grouped by them', 'fine', async () => {
    assert.deepEqual(await memory.texts('.switch button'), ['Global', 'Component']);
});

testPage('thinned points come back on zooming in, each in its place', 'run', async () => {
    const whole = await memory.points();
    assert.ok(whole.drawn < whole.of);
    assert.ok((await memory.corners()).every(corners => corners.length <= 1001));

    await memory.setInterval(100, 200);
    const inside = curve('-r 0').filter(({ time_us }) => time_us >= 1e5 && time_us <= 2e5);
    assert.deepEqual(await memory.points(), { drawn: inside.length, of: inside.length });

    // The line enters at the left edge and leaves at the right; between them are the points.
    const [label] = await memory.series();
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
    const [labels, figures] = [await memory.series(), await memory.texts('.tip b')];
    assert.deepEqual(await memory.texts('.tip span'), await memory.texts('.legend span'));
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

testPage(
    "the static table has the device, and says what lasts to the graph's end",
    'run',
    async () => {
        const rows = await graphs.rows();
        assert.deepEqual(new Set(rows.map(({ device }) => device)), new Set(['host']));
        assert.deepEqual(
            rows.filter(row => row.node_end === "graph's end").map(({ name }) => name),
            ['conv_4'],
        );
        await tab.point('#static td .term');
        assert.match((await tab.texts('#hint')).join(), /until its graph ends.*4294967295/);
    },
);

writeTable(
    'carded',
    0,
    'static_op_mem.csv',
    'Device_id,Op Name,Model Name,Graph ID,Node Index Start,Node Index End,Size(KB)',
    [[3, 'weight', 0, 0, 1, 4294967295, 8]],
);

testPage('a static tensor shows its card, and its end even if none has one', 'carded', async () => {
    const [{ device, node_end }] = await graphs.rows();
    assert.deepEqual([device, node_end], ['3', "graph's end"]);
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
