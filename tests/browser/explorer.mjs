// explorer.mjs - reading one of the page's explorers, and holding it to a tool's records.

import assert from 'node:assert/strict';
import { records, shows, tab } from './harness.mjs';

// The columns that have words for an empty cell.
const NONE = { device: 'host', node_end: "graph's end" };

export class Explorer {
    // `sizeUnit` is that of the column `bytes`.
    constructor(root, sizeUnit = 'KiB') {
        Object.assign(this, { root, sizeUnit });
        this.picture = `${root} .plot > svg`;
    }

    unitOf(column) {
        if (column === 'bytes') return this.sizeUnit;
        return /_bytes$/.test(column) ? 'MiB' : /_us$/.test(column) ? 'ms' : null;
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

    // prof-memory's names of the curves in the legend; in a comparison, after their cards'.
    series() {
        return tab.run(
            query =>
                [...document.querySelectorAll(query)].map(
                    ({ textContent, value }) => (/^.*: /.exec(textContent)?.[0] ?? '') + value,
                ),
            `${this.root} .legend button`,
        );
    }

    async command() {
        return (await this.texts('.pipeline'))[0];
    }

    async compare(card, base) {
        await tab.choose(this.field('card'), card);
        await tab.choose(this.field('base'), base);
    }

    // Where each visible text of the chart is drawn.
    labels(selector) {
        return tab.run(
            query =>
                [...document.querySelectorAll(query)].map(node => ({
                    text: node.textContent,
                    ...node.getBoundingClientRect().toJSON(),
                })),
            `${this.root} ${selector}`,
        );
    }

    // The labels lie within the chart, clear of each other and at their full size.
    async isLegible(selector) {
        const [labels, plot] = [await this.labels(selector), await tab.box(`${this.root} .plot`)];
        assert.ok(labels.length >= 2, `too few of ${selector}`);
        const apart = (a, b) => a.right <= b.left || a.bottom <= b.top + 1;
        labels.forEach((label, i) => {
            assert.ok(label.height >= 12, `${label.text} is small`);
            assert.ok(label.left >= plot.left && label.right <= plot.right, `${label.text} is cut`);
            for (const other of labels.slice(0, i))
                assert.ok(apart(label, other) || apart(other, label), `${label.text} collides`);
        });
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
                const names = [...grid.querySelectorAll('th')].map(th => th.dataset.column);
                const page = () =>
                    [...grid.querySelectorAll('tbody tr')].map(row =>
                        Object.fromEntries(
                            names.flatMap((name, i) =>
                                name ? [[name, row.cells[i].textContent]] : [],
                            ),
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
    async lists(expected, options) {
        assert.ok(expected.length > 0, 'the tool found nothing, which proves nothing');
        const rows = await this.rows(options);
        assert.equal(rows.length, expected.length);
        rows.forEach((row, i) => {
            const columns = Object.keys(row).filter(column => column in expected[i]);
            assert.ok(columns.length >= 2, `too few of ${Object.keys(row)} to compare`);
            for (const column of columns) {
                const value = expected[i][column] ?? (row.status ? null : (NONE[column] ?? null));
                if (typeof value === 'string' && !this.unitOf(column))
                    assert.equal(row[column], value);
                else shows(row[column], value === null ? null : Number(value), this.unitOf(column));
            }
        });
    }

    // The command under a comparison gives the table's differences.
    async listsItsComparison(size = 'bytes') {
        await this.lists(
            records(await this.command()).map(record => ({
                name: record.name ?? record.component,
                status: record.status,
                [size]: record[`delta_${size}`],
            })),
        );
    }

    // The legend names the curves of these records with their peaks, and all points are counted.
    async plots(points) {
        const peaks = new Map();
        for (const { series, bytes } of points)
            peaks.set(series, Math.max(peaks.get(series) ?? 0, bytes));
        const labels = await this.series();
        assert.deepEqual([...labels].sort(), [...peaks.keys()].sort());
        (await this.texts('.legend b')).forEach((text, i) => shows(text, peaks.get(labels[i])));
        assert.equal((await this.points()).of, points.length);
    }
}
