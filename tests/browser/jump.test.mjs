// What the explorer's Show in Timeline asks of the timeline.

import assert from 'node:assert/strict';
import { Explorer } from './explorer.mjs';
import { records, shows, tab, testPage } from './harness.mjs';
import { writeProfile, writeTable } from './profile.mjs';

writeProfile('run', 1);
writeProfile('old', 7);
for (const rank of [0, 1])
    writeTable(
        'run',
        rank,
        'kernel_details.csv',
        'Name,Type,Accelerator Core,Start Time(us),Duration(us)',
        [['a', 'Add', 'AI_CORE', 1700000000000100, 300000]],
    );
const memory = new Explorer('#dynamic');

// What the button in this row of the table asks of the timeline.
async function jumpFrom(row) {
    await tab.run(() =>
        document.addEventListener('show-in-timeline', ({ detail }) => (window.asked = detail)),
    );
    await tab.click(`#dynamic tbody tr:nth-child(${row}) .show-in-timeline`);
    return tab.run(() => window.asked);
}

testPage(
    'Show in Timeline names the tensor and its recorded moment',
    'run --baseline old',
    async () => {
        await tab.choose(memory.field('card'), 'rank 1');
        const [, , { name }] = records('prof-export tensors run -r 1');
        assert.deepEqual(await jumpFrom(3), {
            rank: '1',
            capture: 'rank1_ascend_pt',
            name,
            at_us: '1700000000000800.250',
            offset_us: 800,
        });
        assert.equal((await jumpFrom(1)).at_us, null);

        await tab.choose(memory.field('card'), 'baseline rank 1');
        assert.deepEqual(await memory.texts('.show-in-timeline'), []);
        await memory.compare('rank 0', 'baseline rank 0');
        await tab.type(memory.field('name'), 'aten::empty');
        assert.deepEqual(await memory.texts('.show-in-timeline'), []);
        await tab.click(memory.row(1));
        assert.deepEqual(await memory.texts('.show-in-timeline'), ['Show in Timeline']);
        const [, , side] = await memory.rows({ all: false });
        const { rank, name: opened, offset_us } = await jumpFrom(3);
        assert.deepEqual([rank, opened], ['0', 'aten::empty']);
        shows(side.alloc_us, offset_us, 'ms');
    },
);

testPage('without a timeline there is no way to it', 'run --without timeline', async () => {
    assert.equal((await memory.rows()).length, 700);
    assert.deepEqual(await memory.texts('.jump'), []);
});

testPage(
    'train-4rank: Show in Timeline keeps every digit of the moment',
    '"$SAMPLES/train-4rank"',
    async () => {
        const recorded = records('prof-export tensors "$SAMPLES/train-4rank" -r 0 -n 5');
        for (const [i, { alloc_us }] of recorded.entries())
            assert.equal((await jumpFrom(i + 1)).at_us, alloc_us);
    },
);
