// harness.mjs - what each test file shares: a scratch directory, the tools, and a tab.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Tab } from './chromium.mjs';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const BIN = resolve(process.env.PROF_BUILD ?? join(ROOT, 'build'), 'bin');
const HANG_MS = 10 * 60 * 1000;

export const DEMO = join(ROOT, 'share/demo');
export const SAMPLES = process.env.PROF_SAMPLES && resolve(process.env.PROF_SAMPLES);
export const scratch = mkdtempSync(join(tmpdir(), 'prof-browser-'));
export const tab = new Tab();

let started;
after(async () => {
    await tab.stop();
    rmSync(scratch, { recursive: true, maxRetries: 10 });
});

// Runs a pipeline in the scratch directory; `values` are $1, $2 and so on.
export function sh(pipeline, ...values) {
    return execFileSync('bash', ['-o', 'pipefail', '-c', pipeline, 'bash', ...values], {
        cwd: scratch,
        encoding: 'utf8',
        stdio: ['ignore', 'pipe', 'pipe'],
        maxBuffer: Infinity,
        env: { ...process.env, PATH: `${BIN}:${process.env.PATH}`, DEMO, SAMPLES },
    });
}

export function records(pipeline, ...values) {
    return sh(`${pipeline} --ndjson`, ...values)
        .split('\n')
        .slice(0, -1)
        .map(line => JSON.parse(line));
}

const pages = new Map();
let opened = 0;

// A page is made once. Each test opens a copy, so that the browser remembers nothing about it.
function pageFor(options) {
    if (!pages.has(options)) {
        const path = join(scratch, `report-${pages.size}.html`);
        sh(`prof-report ${options} -o "$1"`, path);
        pages.set(options, path);
    }
    const copy = join(scratch, `opened-${opened++}.html`);
    copyFileSync(pages.get(options), copy);
    return copy;
}

// A test of the page that prof-report makes with these options, which also fails on any fault.
// `device` is as for Tab.emulate.
export function testPage(name, options, body, device = {}) {
    const skip = options.includes('$SAMPLES') && !SAMPLES && 'PROF_SAMPLES is not set';
    test(name, { skip, timeout: HANG_MS }, async () => {
        await (started ??= tab.start(scratch));
        await tab.emulate(device);
        tab.faults.length = 0;
        await tab.open(pageFor(options));
        assert.deepEqual(tab.faults, []);
        await body();
        assert.deepEqual(tab.faults, []);
    });
}

const UNITS = { B: 1, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30, us: 1, ms: 1e3, s: 1e6, '%': 1 };

// The text is the figure, rounded to its last digit. `unit` is for text that names none.
export function shows(text, figure, unit) {
    if (figure === null) return assert.equal(text, '–');
    const [, whole, fraction = '', named] = /^([-+]?[\d,]+)(?:\.(\d+))? ?(\S+)?$/.exec(text);
    const size = UNITS[named ?? unit] ?? 1;
    const error = Math.abs(`${whole.replaceAll(',', '')}.${fraction}` - figure / size);
    return assert.ok(error <= 0.5001 / 10 ** fraction.length, `${text} does not show ${figure}`);
}
