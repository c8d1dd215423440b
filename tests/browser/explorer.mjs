// explorer.mjs - reading one of the page's explorers, and holding it to a tool's records.

import assert from 'node:assert/strict';
import { shows, tab } from './harness.mjs';

const unitOf = column =>
    column === 'bytes' ? 'KiB' : /_bytes$/.test(column) ? 'MiB' : /_us$/.test(column) ? 'ms' : null;

export class Explorer {
    constructor(root) {
        this.root = root;
        this.picture = `${root} .chart svg`;
    }

    field(name) {
        return `${this.root} [name="${name}"]`;
    }

    row(number) {
        return `${this.root} .grid tbody tr:nth-child(${number}) td`;
    }

    texts(selector) {
        return tab.texts(`${this.root} ${selector}`);
    }

    switchTo(view) {
        return tab.click(`${this.root} .switch [value="${view}"]`);
    }

    async interval() {
        return Promise.all(
            ['from', 'to'].map(end => tab.property(this.field(end), 'valueAsNumber')),
        );
    }

    // The same, as the tools take it.
    async time() {
        return (await this.interval()).map(ms => `${ms}ms`).join('..');
    }

    async setInterval(from, to) {
        await tab.type(this.field('from'), from);
        await tab.type(this.field('to'), to);
    }

    async points() {
        const [tally] = await this.texts('.chart .tally');
        const [drawn, of] = tally.replaceAll(',', '').match(/\d+/g).map(Number);
        return { drawn, of };
    }

    // The corners of each curve, in the legend's order, as [across, down].
    corners() {
        return tab.run(
            query =>
                [...document.querySelectorAll(query)]
                    .reverse()
                    .map(path =>
                        [...path.getAttribute('d').matchAll(/[MH]([\d.]+)[ V]([\d.]+)/g)].map(
                            ([, x, y]) => [Number(x), Number(y)],
                        ),
                    ),
            `${this.root} .curves path`,
        );
    }

    // The rows of this page, or of this and all later pages, as objects of their cells' text.
    rows({ all = true } = {}) {
        return tab.run(
            (root, turn) => {
                const grid = document.querySelector(`${root} .grid`);
                const [next, first] = ['next', 'first'].map(name =>
                    grid.querySelector(`[name=${name}]`),
                );
                const names = [...grid.querySelectorAll('th button')].map(button => button.name);
                const page = () =>
                    [...grid.querySelectorAll('tbody tr')].map(row =>
                        Object.fromEntries(
                            names.map((name, i) => [name, row.cells[i].textContent]),
                        ),
                    );
                const rows = page();
                while (turn && !next.disabled) {
                    next.click();
                    rows.push(...page());
                }
                if (turn) first.click();
                return rows;
            },
            this.root,
            all,
        );
    }

    // The table is these records, in this order, in every column that both have.
    async lists(records, options) {
        assert.ok(records.length > 0, 'the tool found nothing, which proves nothing');
        const rows = await this.rows(options);
        assert.equal(rows.length, records.length);
        rows.forEach((row, i) => {
            const columns = Object.keys(row).filter(column => column in records[i]);
            assert.ok(columns.length >= 2, `too few of ${Object.keys(row)} to compare`);
            for (const column of columns) {
                const value = records[i][column];
                if (typeof value === 'string' && !unitOf(column)) assert.equal(row[column], value);
                else shows(row[column], value === null ? null : Number(value), unitOf(column));
            }
        });
    }

    // The legend names the curves of these records with their peaks, and all points are counted.
    async plots(records) {
        const peaks = new Map();
        for (const { series, bytes } of records)
            peaks.set(series, Math.max(peaks.get(series) ?? 0, bytes));
        const labels = await this.texts('.legend span');
        assert.deepEqual([...labels].sort(), [...peaks.keys()].sort());
        (await this.texts('.legend b')).forEach((text, i) => shows(text, peaks.get(labels[i])));
        assert.equal((await this.points()).of, records.length);
    }
}
