// chart.js - stepped curves of memory, with their axes, their legend and marks for a row's life.
// Positions are percentages, so the picture fits any window or paper with its text at full size.

const CURVE_BOX = 1000; // the curves' own coordinates, across and down
const COLOURS = 8;
const LETTER_WIDTH = 7.5; // in pixels, as are the next two
const LABEL_PITCH = 26;
const PAPER_WIDTH = 560; // the labels of the x axis must also fit in print

const percent = share => `${100 * share}%`;

class Chart {
    // `axis` is { unit, label(text), show(x) }.
    constructor(root, axis, interval) {
        Object.assign(this, { root, axis, interval, hidden: new Set(), series: [] });
        const box = { viewBox: `0 0 ${CURVE_BOX} ${CURVE_BOX}`, preserveAspectRatio: 'none' };
        this.layers = {
            frame: svg('rect', { class: 'frame', width: '100%', height: '100%' }),
            axes: svg('g', { class: 'axes' }),
            curves: svg('svg', { class: 'curves', ...box }),
            marks: svg('g', { class: 'marks' }),
            pointer: svg('g', { class: 'pointer' }),
        };
        this.part = partsOf(root);
        this.picture = fill(root.querySelector('svg'), Object.values(this.layers));
        this.cursor = new ChartCursor(this);
        new ResizeObserver(() => this.series.length && this.drawAxes()).observe(root.parentNode);
    }

    // Where the curves lie in the window: the picture less its margins.
    get frame() {
        return this.layers.frame.getBoundingClientRect();
    }

    show(series) {
        this.series = series;
        this.root.hidden = !series.length;
        this.root.classList.toggle('locked', this.interval.locked);
        if (!series.length) return;
        const [from, to] = this.interval.shown;
        this.span = from < to ? [from, to] : [from - 0.5, to + 0.5];
        this.draw();
    }

    draw() {
        const excerpts = this.series.map((series, i) => ({
            ...excerpt(series, this.span),
            style: `--nth: var(--series-${i % COLOURS}); --dashes: ${i < COLOURS ? 'none' : '6 4'}`,
        }));
        this.excerpts = excerpts.filter(({ series }) => !this.hidden.has(series.label));
        this.heights = this.findHeights();
        this.x = scale(this.span, 0, 1);
        this.y = scale(this.heights, 1, 0);
        this.drawAxes();
        // Allocated memory comes first, and would lie under active memory.
        fill(this.layers.curves, this.excerpts.map(each => this.curve(each)).reverse());
        fill(
            this.part('legend'),
            excerpts.map((each, i) => this.legendEntry(each, i)),
        );
        const sum = name => decimal(sumOf(this.excerpts, name));
        fill(this.part('drawn'), `${sum('drawn')} of ${sum('count')} points drawn.`);
        this.mark([]);
        this.cursor.hide();
    }

    // The whole curve stands on zero; a zoomed one fills the height.
    findHeights() {
        const ys = this.excerpts.flatMap(({ line }) => line.map(([, y]) => y));
        const high = ys.reduce((a, b) => Math.max(a, b), 0);
        const low = this.interval.showsAll ? 0 : ys.reduce((a, b) => Math.min(a, b), high);
        const margin = Math.max((high - low || high) / 25, 1);
        return [Math.max(0, low - margin), high + margin];
    }

    // The unit suits the differences in view, which are small beside the sizes once zoomed in.
    get sizeUnit() {
        return unitFor((this.heights[1] - this.heights[0]) / 3, SIZE_UNITS);
    }

    // A size, at least as finely as the axis shows it.
    showSize(bytes) {
        const largest = Math.min(this.sizeUnit[1], MIB);
        const units = SIZE_UNITS.filter(([, size]) => size <= largest);
        return quantity(bytes, units, 2);
    }

    // Each margin is as wide as the labels in it.
    drawAxes() {
        const { axes } = this.layers;
        const makeRoom = (side, selector, share) => {
            const widths = [...axes.querySelectorAll(selector)].map(text => text.getBBox().width);
            this.part('plot').style.setProperty(side, `${share * Math.max(0, ...widths)}px`);
        };
        const [name, size] = this.sizeUnit;
        const rule = y => svg('line', { x1: 0, x2: '100%', y1: y, y2: y });
        fill(
            axes,
            rule('100%'),
            ticks(this.heights, size, this.frame.height / LABEL_PITCH || 1).flatMap(
                ([bytes, text]) => [
                    rule(percent(this.y(bytes))),
                    svg(
                        'text',
                        { class: 'height', x: -6, y: percent(this.y(bytes)) },
                        `${text} ${name}`,
                    ),
                ],
            ),
        );
        makeRoom('--left', '.height', 1);
        for (const [at, text] of this.xTicks()) {
            const x = percent(this.x(at));
            axes.append(
                svg('line', { x1: x, x2: x, y1: '100%', y2: '102%' }),
                svg('text', { class: 'across', x, y: '100%', dy: 20 }, text),
            );
        }
        makeRoom('--right', '.across', 0.5);
    }

    // As many as have room for their labels.
    xTicks() {
        const width = Math.min(this.frame.width, PAPER_WIDTH);
        const choices = [10, 5, 3, 2].map(parts =>
            ticks(this.span, this.axis.unit, parts).map(([x, text]) => [x, this.axis.label(text)]),
        );
        const fits = marks => marks.length * (marks.at(-1)?.[1].length + 1) * LETTER_WIDTH <= width;
        return choices.find(fits) ?? choices.at(-1);
    }

    curve({ line, style }) {
        const steps = line.map(([x, y], i) => {
            const [across, down] = [this.x(x), this.y(y)].map(at => (CURVE_BOX * at).toFixed(2));
            return i ? `H${across}V${down}` : `M${across} ${down}`;
        });
        return svg('path', { d: steps.join(''), style });
    }

    legendEntry({ series: { label, name, hint }, line, style }, index) {
        const peak = line.length ? Math.max(...line.map(([, y]) => y)) : null;
        const click = () => {
            if (!this.hidden.delete(label)) this.hidden.add(label);
            this.draw();
            this.part('legend').children[index].focus({ preventScroll: true });
        };
        const entry = html(
            'button',
            { style, value: name, 'aria-pressed': String(!this.hidden.has(label)), click },
            html('span', {}, label),
            html('b', {}, this.showSize(peak)),
        );
        return giveHint(
            entry,
            `${hint} The figure is its peak in view; press to hide or show the curve.`,
        );
    }

    // Each life is { start, end, verbs }. A null end is not in the profile; an end needs a verb to
    // be labelled.
    mark(lives) {
        if (this.root.hidden) return;
        const [from, to] = this.span;
        fill(
            this.layers.marks,
            lives.map(({ start, end }) => this.band(start ?? from, end ?? to)),
        );
        lives
            .flatMap(({ start, end, verbs }) => verbs.map((verb, i) => [verb, [start, end][i]]))
            .filter(([, at]) => at !== null)
            .forEach(([verb, at], row, all) => this.labelMoment(verb, at, all.length - row));
    }

    band(...ends) {
        const [a, b] = ends.map(at => this.x(confine(at, this.span)));
        const place = { x: percent(Math.min(a, b)), width: percent(Math.abs(b - a)) };
        return svg('rect', { ...place, height: '100%' });
    }

    upright(at) {
        const x = percent(this.x(at));
        return svg('line', { x1: x, x2: x, y1: 0, y2: '100%' });
    }

    // Where something of this width starts: beside `at` if there is room, and within the picture.
    beside(at, width) {
        const [gap, room] = [8, this.frame.width];
        const x = this.x(confine(at, this.span)) * room;
        return confine(x + gap + width > room ? x - gap - width : x + gap, [0, room - width]);
    }

    // Each label has a row of its own, so that those of a short life do not collide. An arrow
    // points to a moment that is out of view.
    labelMoment(verb, at, row) {
        const [before, after] = [at < this.span[0] ? '← ' : '', at > this.span[1] ? ' →' : ''];
        const label = `${before}${verb} ${this.axis.show(at)}${after}`;
        const text = svg('text', { y: '100%', dy: 8 - 17 * row }, label);
        if (!before && !after)
            this.layers.marks.insertBefore(this.upright(at), this.part('marks text'));
        this.layers.marks.append(text);
        text.setAttribute('x', this.beside(at, text.getBBox().width));
    }
}
