// The whole page on a phone, in the dark, by keyboard and on paper.

import assert from 'node:assert/strict';
import * as audits from './audits.mjs';
import { tab, testPage } from './harness.mjs';

const A4 = 718; // pixels between the margins of page.css
const SCROLLERS = '.scroll, nav';
const PAGES = [
    '"$DEMO" --baseline "$DEMO" --source 910B',
    '"$SAMPLES/train-4rank" --source 910B --model refined',
    '"$SAMPLES/gpu/h100"',
    '"$SAMPLES/static-graph"',
];

const finds = async (audit, ...values) =>
    assert.deepEqual(await audits.run(audit, ...values), []);

// Shows what a reader can unfold, and the explorer at its widest.
async function unfold() {
    await tab.run(() => {
        document.querySelectorAll('details').forEach(details => (details.open = true));
        for (const menu of document.querySelectorAll('.explorer [name=base]:enabled')) {
            menu.selectedIndex = menu.length - 1;
            menu.dispatchEvent(new Event('change'));
        }
        document.querySelector('tr[aria-expanded]')?.click();
    });
    await tab.settle();
}

function testOn(device, name, options, body) {
    testPage(`${options}: ${name}`, options, body, device);
}

async function readable() {
    await finds(audits.unreadableTexts, 11);
    await finds(audits.cutElements, SCROLLERS);
}

async function tabThrough() {
    const faults = [];
    for (let found = []; found; found = await audits.run(audits.focusFaults)) {
        faults.push(...found);
        await tab.press('Tab');
    }
    return faults;
}

// What is within a picture goes by the picture's name.
async function namelessControls() {
    const { nodes } = await tab.send('Accessibility.getFullAXTree');
    const named = /button|link|box|image|application|slider/;
    const pictures = nodes.filter(({ role }) => role?.value === 'image').map(node => node.nodeId);
    return nodes
        .filter(({ ignored, parentId }) => !ignored && !pictures.includes(parentId))
        .filter(({ role, name }) => named.test(role.value) && !name?.value)
        .map(({ role }) => role.value);
}

for (const options of PAGES) {
    for (const width of [390, 1280]) {
        for (const dark of [false, true]) {
            const name = `readable at ${width} px in the ${dark ? 'dark' : 'light'} theme`;
            testOn({ width, dark }, name, options, async () => {
                await readable();
                await unfold();
                await readable();
                if (dark) await finds(audits.brightElements);
            });
        }
    }

    testOn({ width: A4, print: true, dark: true }, 'prints whole, on white', options, async () => {
        await finds(audits.cutElements, 'nav');
        await unfold();
        await finds(audits.cutElements, 'nav');
        await finds(audits.unreadableTexts, 8);
        const paper = await tab.run(() => getComputedStyle(document.body).backgroundColor);
        assert.equal(paper, 'rgb(255, 255, 255)');
    });
}

// The page's other tests would all pass if an audit found nothing, ever.
testOn({ width: 390, dark: true }, 'the audits find what is planted', PAGES[0], async () => {
    await tab.run(() => {
        document.querySelector('h1').style =
            'width: 500px; font-size: 4px; color: #ccc; background: #fff; cursor: pointer';
    });
    assert.match((await audits.run(audits.unreadableTexts, 11)).join(), /4.0 px.*contrast 1.6$/);
    for (const audit of [audits.cutElements, audits.brightElements, audits.unvisitedControls])
        assert.match((await audits.run(audit, SCROLLERS)).join(), /<h1/);
});

for (const width of [390, 1280])
    testOn({ width }, `Tab shows its way to each control at ${width} px`, PAGES[0], async () => {
        assert.deepEqual(await tabThrough(), []);
        await finds(audits.unvisitedControls);
        assert.deepEqual(await namelessControls(), []);
    });

testOn({ width: 390, scripts: false }, 'readable on a phone without scripts', PAGES[0], readable);

testOn({}, 'each picture follows the window, once and readably', PAGES[0], async () => {
    for (const width of [360, 600, 700, 1000, 1140, 1920]) {
        await tab.emulate({ width });
        assert.equal((await tab.texts('.prof-plot')).length, 2);
        await readable();
    }
});

testOn({}, "the pictures' labels are plain", PAGES[0], async () => {
    const labels = await tab.texts('.prof-plot text');
    assert.ok(labels.includes('exposed communication'));
    assert.deepEqual(
        labels.filter(label => /_|\b(src|dst)\b/.test(label)),
        [],
    );
});

const LEADS = '#findings summary, .note:has(+ .note), .explorer > .controls:first-child';
const KEY_FIGURES = {
    prediction: ['total_us', 'speedup'],
    path: ['time_us', 'share_pct'],
    gaps: ['total_us'],
    steps: ['step_us'],
    ops: ['wait_us'],
    links: ['gb_per_s'],
    kernels: ['total_us', 'share_pct'],
    calls: ['total_us'],
    peaks: ['allocated_bytes'],
};

for (const options of PAGES.slice(0, 2)) {
    testOn({}, 'a phone has the key figures in view, and loses no column', options, async () => {
        await unfold();
        const headings = await tab.texts('figure th');
        await tab.emulate({ width: 390 });
        for (const [table, keys] of Object.entries(KEY_FIGURES)) {
            const frame = await tab.box(`#${table}-table .scroll`);
            for (const key of keys) {
                const { right } = await tab.box(`#${table}-table [data-column="${key}"]`);
                assert.ok(right <= frame.right, `${key} of ${table} ends at ${right}`);
            }
        }
        assert.deepEqual((await tab.texts('figure th')).sort(), headings.toSorted());
        await tab.emulate({ width: 1280 });
        assert.deepEqual(await tab.texts('figure th'), headings);
    });

    testOn({ width: A4, print: true }, 'paper breaks no short word or pair', options, async () => {
        await finds(audits.brokenWords, 20);
        for (let height = 940; height < 1100; height += 20)
            await finds(audits.partedPairs, height, LEADS);
    });
}
