// The page as a whole: its overview, its sections, and names that look like markup.

import assert from 'node:assert/strict';
import { Explorer } from './explorer.mjs';
import { records, sh, shows, tab, testPage } from './harness.mjs';
import { writeProfile, writeTable } from './profile.mjs';

const tile = async name => ({
    headline: (await tab.texts(`#${name}-tile .headline`))[0],
    caption: (await tab.texts(`#${name}-tile .caption`))[0],
    labels: await tab.texts(`#${name}-tile li span`),
    figures: await tab.texts(`#${name}-tile li strong`),
});

async function checkOverview(run) {
    const [step] = records(`prof-steps ${run} --by none --whole`);
    const split = await tile('step');
    shows(split.headline, step.step_us);
    ['computing_pct', 'comm_exposed_pct', 'free_pct'].forEach((part, i) =>
        shows(split.figures[i], step[part]),
    );

    const kernels = records(`prof-kernels ${run} --by type -n 3`);
    const top = await tile('kernel');
    assert.deepEqual(
        top.labels,
        kernels.map(({ type }) => type),
    );
    kernels.forEach(({ share_pct }, i) => shows(top.figures[i], share_pct));

    const peaks = records(`prof-memory peak ${run}`).map(peak => peak.allocated_bytes);
    shows((await tile('memory')).headline, Math.max(...peaks));
}

testPage(
    "the headlines give the tools' figures without JavaScript",
    '"$DEMO" --source 910B',
    async () => {
        await checkOverview('"$DEMO"');
        const [straggler] = records('prof-comm stragglers "$DEMO"');
        const waiting = await tile('straggler');
        assert.equal(waiting.headline, `Rank ${straggler.rank}`);
        shows(waiting.figures[0], straggler.caused_us);
    },
    { scripts: false },
);

testPage('train-4rank: the overview', '"$SAMPLES/train-4rank"', async () => {
    await checkOverview('"$SAMPLES/train-4rank"');
    assert.equal((await tile('straggler')).headline, 'Pipeline stages');
    assert.equal((await tile('memory')).caption, 'Allocated by PTA+GE on rank 2 at 387.44 ms.');
});

testPage(
    'the sections come in order, each with its pipeline, and fit the window',
    '"$DEMO" --source 910B',
    async () => {
        const titles = [
            'What to do first',
            'Critical path',
            'Timeline',
            'Steps',
            'Why the device is idle',
            'Stragglers',
            'Links',
            'Kernels',
            'Operators and source lines',
            'Host calls',
            'Prediction',
            'Memory',
            'Profile',
        ];
        assert.deepEqual(await tab.texts('h2'), titles);
        assert.deepEqual(await tab.texts('nav a'), titles);
        assert.deepEqual(await tab.texts('section:has(.pipeline) > h2'), titles);
        assert.deepEqual(await tab.texts('.missing'), []);
        assert.ok(
            (await tab.property('html', 'scrollWidth')) <=
                (await tab.property('html', 'clientWidth')),
        );
    },
);

testPage('a section that is left out has no tile', '"$DEMO" --without memory,steps', async () => {
    assert.deepEqual(await tab.texts('.tiles h3'), ['Causes most waiting', 'Top kernels']);
});

testPage(
    'a rank without its peers is not said to cause no waiting',
    '"$DEMO/rank0_ascend_pt"',
    async () => {
        assert.equal((await tile('straggler')).headline, 'Not known');
    },
);

const MARKUP = '</script><b>&"\'';
const ESCAPES = '\x1b[31mred\x07\n{{title}}';
const NAMES = [MARKUP, '\\x1b[31mred\\x07\\n{{title}}'];
const HEADER = 'Name,Type,Accelerator Core,Start Time(us),Duration(us)';
const RUN = 'a "b" <i>it\'s $HOME';
const QUOTED = `'${RUN.replaceAll("'", "'\\''")}'`;

writeProfile(RUN, 1, [MARKUP, ESCAPES]);
writeTable(RUN, 0, 'kernel_details.csv', HEADER, [
    [MARKUP, MARKUP, 'AI_CORE', 100, 30],
    [ESCAPES, ESCAPES, 'AI_CORE', 200, 20],
]);

testPage('names and paths that look like markup or escapes stay text', QUOTED, async () => {
    const memory = new Explorer('#dynamic');
    assert.deepEqual(await tab.texts('h1'), [RUN]);
    assert.deepEqual((await tile('kernel')).labels, NAMES);
    assert.deepEqual(await tab.texts('#kernels-table td:first-child'), NAMES);
    assert.deepEqual(
        new Set((await memory.rows()).map(({ name }) => name)),
        new Set([...NAMES, 'only_0']),
    );
    assert.deepEqual(await tab.texts('table b, h1 *, .caption *, .pipeline *'), []);

    await tab.type(memory.field('name'), MARKUP);
    await memory.lists(records('prof-memory tensors "$1" -r 0 --name "$2"', RUN, MARKUP));
    await memory.lists(records((await memory.texts('.pipeline'))[0]));
    assert.match(sh((await tab.texts('#kernels-table .pipeline'))[0]), /&lt;\/script&gt;/);
});

writeTable('bare', 0, 'kernel_details.csv', HEADER, [['a', 'Add', 'AI_CORE', 100, 30]]);

testPage('what is missing is said, and the rest is shown', 'bare', async () => {
    assert.equal((await tile('kernel')).headline, '100.00%');
    assert.equal((await tile('memory')).caption, 'Not in this profile.');
    assert.match((await tab.texts('#memory .missing'))[0], /profile_memory=True/);
});

for (const sample of [
    '2025-db/level2',
    '2025-level0',
    'five-steps',
    'mindspore-1.1',
    'mindspore-2.0',
])
    testPage(`${sample}: the page opens with its top kernel`, `"$SAMPLES/${sample}"`, async () => {
        const [top] = records(`prof-kernels "$SAMPLES/${sample}"`);
        shows((await tile('kernel')).headline, top.share_pct);
    });

sh(
    `{ echo name,type,core,start_us,duration_us; printf "k,$1%s$1,GPU,0,1\\n" _first_ _second_; } >long.csv`,
    'Alik_Bljk_'.repeat(100),
);

testPage('types of 2,000 characters stay apart, and within the page', 'long.csv', async () => {
    const { labels } = await tile('kernel');
    assert.deepEqual(
        labels.map(label => label.length <= 72 && /first|second/.exec(label)[0]),
        ['first', 'second'],
    );
    const table = '#kernels-table .scroll';
    assert.equal(await tab.property(table, 'scrollWidth'), await tab.property(table, 'clientWidth'));
});
