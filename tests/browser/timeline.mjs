// timeline.mjs - what the tests of the timeline share: saved streams to draw, and ways to read it.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch, tab } from './harness.mjs';

export const LANES = '#timeline .lanes';
export const PICTURE = `${LANES} svg`;
export const control = name => `#timeline [name="${name}"]`;

const HEADERS = {
    kernels: 'rank,capture,step,stream,name,type,core,start_us,duration_us',
    calls: 'rank,capture,step,thread,level,name,start_us,duration_us',
    comm: 'rank,capture,step,op,name,start_us,elapsed_us',
    tensors: 'rank,capture,device,name,bytes,alloc_us,release_us,origin_us',
};
const US_IN = { us: 1, ms: 1e3, s: 1e6 };

// A date that a double cannot hold.
export const stamp = us => `${1700000000000000 + us}.001`;

// `sections` has the rows of each kind.
export function writeStream(name, sections) {
    const lines = Object.entries(sections).flatMap(([kind, rows]) => [
        `#${kind}`,
        HEADERS[kind],
        ...rows.map(row => row.join(',')),
    ]);
    writeFileSync(join(scratch, name), `${lines.join('\n')}\n`);
}

export const said = async selector =>
    (await tab.texts(`#timeline ${selector}`)).join('|').replace(/\s+/g, ' ');

// The interval in view, in microseconds.
export async function view() {
    const ends = (await said('.tally')).matchAll(/(-?[\d,.]+) (us|ms|s)\b/g);
    return [...ends].map(([, number, unit]) => number.replaceAll(',', '') * US_IN[unit]);
}

// To within the rounding of pixels and of the text.
export async function viewIs(from, to) {
    const found = await view();
    const near = (a, b) => Math.abs(a - b) <= (to - from) / 50;
    assert.ok(near(found[0], from) && near(found[1], to), `${found} is not ${from},${to}`);
}

// The chosen span's details by their terms; the first is also its `title`.
export async function chosen() {
    const [terms, values] = [await tab.texts('#timeline dt'), await tab.texts('#timeline dd')];
    return { title: values[0], ...Object.fromEntries(terms.map((term, i) => [term, values[i]])) };
}

// The middle of the picture's first text that starts so, in the window.
export async function pointAt(text) {
    await tab.locate(LANES);
    return tab.run(
        (query, start) => {
            const { left, top, width, height } = [...document.querySelectorAll(query)]
                .find(node => node.textContent.startsWith(start))
                .getBoundingClientRect();
            return { x: left + width / 2, y: top + height / 2, left };
        },
        `${PICTURE} text`,
        text,
    );
}

export async function clickAt({ x, y }, clickCount = 1) {
    await tab.mouse('mousePressed', { x, y }, 'left', { clickCount });
    await tab.mouse('mouseReleased', { x, y }, 'left', { clickCount });
}
