// chart.js - stepped curves that can be zoomed, pointed at and marked.
// A series is { label, xs, ys }, in order of x. A span is [from, to], ends included.

const PLOT = { width: 1120, height: 340, left: 76, right: 1100, top: 22, bottom: 310 };
const POINTS_DRAWN = 1000;
const COLOURS = 8;
const DRAG_MINIMUM = 4;

// The number of leading items that pass the test, which no later item passes.
function countWhile(items, test) {
    let [low, high] = [0, items.length];
    while (low < high) {
        const middle = (low + high) >>> 1;
        if (test(items[middle])) low = middle + 1;
        else high = middle;
    }
    return low;
}

// The indexes to draw out of first..end-1: the lowest and the highest of each run, in order.
function thin(ys, first, end) {
    const count = end - first;
    const run = count <= POINTS_DRAWN ? 1 : Math.ceil((2 * count) / POINTS_DRAWN);
    const kept = [];
    for (let start = first; start < end; start += run) {
        let [low, high] = [start, start];
        for (let i = start; i < Math.min(start + run, end); i++) {
            if (ys[i] < ys[low]) low = i;
            if (ys[i] > ys[high]) high = i;
        }
        kept.push(...new Set([Math.min(low, high), Math.max(low, high)]));
    }
    return kept;
}

// What a span shows of a series. A value holds until the next point, so the one before the span
// counts, as `entry`.
function excerpt(series, [from, to]) {
    const { xs, ys } = series;
    const [first, end] = [countWhile(xs, x => x < from), countWhile(xs, x => x <= to)];
    const points = thin(ys, first, end).map(i => [xs[i], ys[i]]);
    const entry = first > 0 && first < xs.length ? [[from, ys[first - 1]]] : [];
    const exit = end > 0 ? [[Math.min(to, xs.at(-1)), ys[end - 1]]] : [];
    const line = entry.length || points.length ? [...entry, ...points, ...exit] : [];
    return { series, count: end - first, drawn: points.length, line };
}

// The round step that cuts `length` into at most `parts`.
function roundStep(length, parts) {
    const power = 10 ** Math.floor(Math.log10(length / parts));
    return [1, 2, 5, 10].find(factor => factor * power * parts >= length) * power;
}

// Marks for an axis whose labels count in `unit`, no closer than 1.
function ticks([from, to], unit, parts) {
    const step = Math.max(roundStep((to - from) / unit, parts), roundStep(1 / unit, 1));
    const digits = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
    const marks = [];
    for (let i = Math.ceil(from / unit / step); i * step * unit <= to; i++)
        marks.push([i * step * unit, decimal(i * step, digits)]);
    return marks;
}

const scale =
    ([from, to], start, end) =>
    value =>
        start + ((value - from) / (to - from)) * (end - start);

class Chart {
    // `axis` is { unit, label(text), show(x) }. `actions` is { zoomTo(span), zoomOut() }.
    constructor(root, axis, actions) {
        Object.assign(this, { axis, actions, hidden: new Set(), anchor: null });
        this.layers = Object.fromEntries(
            ['axes', 'curves', 'marks', 'pointer'].map(name => [name, svg('g', { class: name })]),
        );
        this.picture = svg(
            'svg',
            {
                viewBox: `0 0 ${PLOT.width} ${PLOT.height}`,
                role: 'img',
                'aria-label': 'Memory in use',
                pointerdown: event => this.press(event),
                pointermove: event => this.move(event),
                pointerup: event => this.release(event),
                pointercancel: () => this.rest(),
                pointerleave: () => this.rest(),
                contextmenu: event => {
                    event.preventDefault();
                    actions.zoomOut();
                },
            },
            Object.values(this.layers),
        );
        this.tip = html('div', { class: 'tip', hidden: '' });
        this.legend = html('div', { class: 'legend' });
        this.tally = html('p', { class: 'tally' });
        this.root = fill(root, this.legend, this.picture, this.tip, this.tally);
    }

    // A null span is everything.
    show(series, span, locked) {
        Object.assign(this, { series, zoom: span, locked });
        this.root.hidden = !series.length;
        this.root.classList.toggle('locked', locked);
        if (!series.length) return;
        const ends = series.flatMap(({ xs }) => [xs[0], xs.at(-1)]);
        this.span = span ?? [Math.floor(Math.min(0, ...ends)), Math.ceil(Math.max(1, ...ends))];
        this.draw();
    }

    draw() {
        const parts = this.series.map((series, i) => ({
            ...excerpt(series, this.span),
            style: `--nth: var(--series-${i % COLOURS})`,
        }));
        this.parts = parts.filter(part => !this.hidden.has(part.series.label));
        const heights = this.heights();
        this.x = scale(this.span, PLOT.left, PLOT.right);
        this.y = scale(heights, PLOT.bottom, PLOT.top);
        this.drawAxes(heights);
        // Allocated memory comes first, and would lie under active memory.
        fill(this.layers.curves, this.parts.map(part => this.curve(part)).reverse());
        fill(
            this.legend,
            parts.map(part => this.key(part)),
        );
        const sum = name => decimal(this.parts.reduce((total, part) => total + part[name], 0));
        fill(
            this.tally,
            `${sum('drawn')} of ${sum('count')} points drawn. ` +
                (this.locked
                    ? 'The interval is locked.'
                    : 'Drag to zoom in; right-click to zoom out.'),
        );
        this.mark([]);
        this.rest();
    }

    // The whole curve stands on zero; a zoomed one fills the height.
    heights() {
        const ys = this.parts.flatMap(part => part.line.map(([, y]) => y));
        const high = ys.reduce((a, b) => Math.max(a, b), 0);
        const low = this.zoom ? ys.reduce((a, b) => Math.min(a, b), high) : 0;
        const margin = Math.max((high - low || high) / 25, 1);
        return [Math.max(0, low - margin), high + margin];
    }

    drawAxes(heights) {
        const [name, size] = unitFor(heights[1], SIZE_UNITS);
        const rule = (x1, y1, x2, y2) => svg('line', { x1, y1, x2, y2 });
        fill(
            this.layers.axes,
            ticks(heights, size, 7).flatMap(([bytes, text]) => [
                rule(PLOT.left, this.y(bytes), PLOT.right, this.y(bytes)),
                svg(
                    'text',
                    { class: 'height', x: PLOT.left - 8, y: this.y(bytes) },
                    `${text} ${name}`,
                ),
            ]),
            ticks(this.span, this.axis.unit, 10).flatMap(([x, text]) => [
                rule(this.x(x), PLOT.bottom, this.x(x), PLOT.bottom + 5),
                svg('text', { x: this.x(x), y: PLOT.bottom + 20 }, this.axis.label(text)),
            ]),
            rule(PLOT.left, PLOT.bottom, PLOT.right, PLOT.bottom),
        );
    }

    curve({ line, style }) {
        const steps = line.map(([x, y], i) => {
            const [across, down] = [this.x(x).toFixed(2), this.y(y).toFixed(2)];
            return i ? `H${across}V${down}` : `M${across} ${down}`;
        });
        return svg('path', { d: steps.join(''), style });
    }

    key({ series: { label }, line, style }) {
        const peak = line.length ? Math.max(...line.map(([, y]) => y)) : null;
        const toggle = () => {
            if (!this.hidden.delete(label)) this.hidden.add(label);
            this.draw();
        };
        const attributes = {
            style,
            'aria-pressed': String(!this.hidden.has(label)),
            click: toggle,
        };
        return html(
            'button',
            { ...attributes, title: 'The peak in view. Click to hide or show.' },
            html('span', {}, label),
            html('b', {}, showSize(peak)),
        );
    }

    // Each life is { start, end, verbs }; a null end of it is not in the profile.
    mark(lives) {
        if (this.root.hidden) return;
        const [from, to] = this.span;
        const place = x => this.x(Math.min(Math.max(x, from), to));
        fill(
            this.layers.marks,
            lives.flatMap(({ start, end, verbs }, i) => [
                this.band(place(start ?? from), place(end ?? to)),
                ...[start, end].flatMap((x, side) =>
                    x === null || x < from || x > to
                        ? []
                        : this.flag(x, `${verbs[side]} ${this.axis.show(x)}`, 2 * i + side),
                ),
            ]),
        );
    }

    band(a, b) {
        const [y, height] = [PLOT.top, PLOT.bottom - PLOT.top];
        return svg('rect', { x: Math.min(a, b), width: Math.abs(b - a), y, height });
    }

    upright(x) {
        return svg('line', { x1: x, x2: x, y1: PLOT.top, y2: PLOT.bottom });
    }

    // Each label has a row of its own, so that those of a short life do not collide.
    flag(at, label, row) {
        const x = this.x(at);
        const leftward = x > PLOT.right - 240;
        const place = { x: x + (leftward ? -6 : 6), y: PLOT.bottom - 64 + 17 * row };
        return [
            this.upright(x),
            svg('text', { ...place, 'text-anchor': leftward ? 'end' : 'start' }, label),
        ];
    }

    across(event) {
        const { left, width } = this.picture.getBoundingClientRect();
        const x = ((event.clientX - left) / width) * PLOT.width;
        return Math.min(Math.max(x, PLOT.left), PLOT.right);
    }

    valueAt(across) {
        return Math.round(scale([PLOT.left, PLOT.right], ...this.span)(across));
    }

    press(event) {
        if (event.button !== 0 || this.locked) return;
        this.anchor = this.across(event);
        this.picture.setPointerCapture(event.pointerId);
    }

    move(event) {
        const across = this.across(event);
        const dragging = this.anchor !== null;
        fill(this.layers.pointer, dragging ? this.band(this.anchor, across) : this.upright(across));
        const at = this.valueAt(across);
        fill(
            this.tip,
            html('p', {}, this.axis.show(at)),
            this.parts.map(({ series, style }) => {
                const bytes = series.ys[countWhile(series.xs, x => x <= at) - 1] ?? null;
                return html(
                    'p',
                    { style },
                    html('span', {}, series.label),
                    html('b', {}, showSize(bytes)),
                );
            }),
        );
        this.tip.style.left = `${(100 * across) / PLOT.width}%`;
        this.tip.classList.toggle('leftward', across > PLOT.width / 2);
        this.tip.hidden = false;
    }

    release(event) {
        const ends = [this.anchor, this.across(event)];
        const dragged = this.anchor !== null && Math.abs(ends[1] - ends[0]) >= DRAG_MINIMUM;
        this.rest();
        if (dragged) this.actions.zoomTo(ends.map(x => this.valueAt(x)).sort((a, b) => a - b));
    }

    rest() {
        this.anchor = null;
        this.tip.hidden = true;
        fill(this.layers.pointer);
    }
}
