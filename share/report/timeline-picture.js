// timeline-picture.js - draws the lanes that are in view, and tells what lies at a point.
// Its work grows with the size of the window, not with the ranks; spans that are too small to tell
// apart share a bar.

// Sizes in pixels.
const LANES = {
    ruler: 24,
    heading: 22,
    label: 16,
    lane: 20,
    gutter: 164,
    narrow: 620, // below this width, a track's label stands above its lanes
    named: 36, // the least width of a bar with a name
    cell: 2, // spans up to this width share a bar
    letter: 7.3,
    tick: 110, // the least distance between two ticks
};

function clipText(text, width) {
    const room = Math.floor(width / LANES.letter);
    const shown = visible(text.slice(0, room + 1));
    return shown.length <= room ? shown : room < 4 ? '' : `${shown.slice(0, room - 1)}…`;
}

function hueOf({ work, level }) {
    if (work !== 'host') return work;
    return level === 'framework' ? 'operator' : 'runtime';
}

// A row has a `top`, a `height` and a `capture`. All but a heading also have a `lane` or a `label`.
function stackRows(captures, showsHost, narrow) {
    const rows = [];
    let top = 0;
    const add = (height, row) => {
        rows.push({ ...row, top, height });
        top += height;
    };
    for (const capture of captures) {
        add(LANES.heading, { capture });
        for (const { work, label, lanes } of capture.tracks) {
            if (work === 'host' && !showsHost) continue;
            if (narrow && work !== 'step') add(LANES.label, { capture, label });
            for (const lane of lanes)
                add(LANES.lane, { capture, lane, label: !narrow && !lane.depth && label });
        }
    }
    return rows;
}

class TimelinePicture {
    constructor() {
        this.node = svg('svg', { 'aria-hidden': 'true' });
    }

    layOut(captures, showsHost, width) {
        const narrow = width < LANES.narrow;
        this.rows = stackRows(captures, showsHost, narrow);
        [this.left, this.width] = [narrow ? 0 : LANES.gutter, width];
        this.fullHeight = LANES.ruler + this.rows.at(-1).top + this.rows.at(-1).height;
    }

    // The scene is { view, scroll, height, moments, chosen, interval }; the last two may be null.
    draw(scene) {
        Object.assign(this, scene);
        const rows = this.rows.slice(
            countWhile(this.rows, row => this.bottom(row) <= LANES.ruler),
            countWhile(this.rows, row => this.y(row) < this.height),
        );
        const byCapture = [...groupBy(rows, row => row.capture)];
        const ticks = this.ticks();
        this.shownRows = rows;
        this.node.setAttribute('viewBox', `0 0 ${this.width} ${this.height}`);
        fill(
            this.node,
            ticks.map(([x]) => svg('line', { x1: x, x2: x, y1: 0, y2: this.height })),
            byCapture.flatMap(([capture, its]) => this.stepMarks(capture, its)),
            rows.flatMap(row => (row.label ? this.label(row) : [])),
            rows.flatMap(row => (row.lane ? this.lane(row) : [])),
            byCapture.flatMap(([capture, its]) => this.marks(capture, its)),
            byCapture.map(([capture, its]) => this.heading(capture, its)),
            this.ruler(ticks),
            this.interval && this.box('interval', this.interval, 0, this.height),
        );
    }

    x(place) {
        return scale(this.view, this.left, this.width)(place);
    }

    y(row) {
        return LANES.ruler + row.top - this.scroll;
    }

    bottom(row) {
        return this.y(row) + row.height;
    }

    placeAt(x) {
        return scale([this.left, this.width], ...this.view)(x);
    }

    // The span at a point, or within `reach` pixels of it; else null.
    spanAt({ x, y }, reach) {
        const row = this.shownRows.findLast(row => this.y(row) <= y);
        if (!row?.lane || x < this.left || y < LANES.ruler) return null;
        const { span, distance } = nearestSpan(row.lane, this.placeAt(x));
        return distance <= this.placeAt(x + reach) - this.placeAt(x) ? span : null;
    }

    // The left and right of an interval, cut to the lanes.
    sides(places) {
        return places.map(place => confine(this.x(place), [this.left, this.width]));
    }

    box(name, places, y, height) {
        const [left, right] = this.sides(places).sort((a, b) => a - b);
        return svg('rect', { class: name, x: left, width: Math.max(right - left, 2), y, height });
    }

    ticks() {
        const [from, to] = this.view;
        const parts = Math.max(2, (this.width - this.left) / LANES.tick);
        const step = Math.max(1, roundStep(to - from, parts));
        const ticks = [];
        for (let i = Math.ceil(from / step); i * step <= to; i++)
            ticks.push([this.x(i * step), showPlace(i * step, this.view, step)]);
        return ticks;
    }

    ruler(ticks) {
        const { ruler, letter } = LANES;
        const fits = ([x, text]) => x + text.length * letter < this.width;
        return svg(
            'g',
            { class: 'ruler' },
            svg('rect', { width: this.width, height: ruler }),
            ticks.map(([x]) => svg('line', { x1: x, x2: x, y1: 4, y2: ruler })),
            ticks.filter(fits).map(([x, text]) => svg('text', { x: x + 4, y: ruler / 2 }, text)),
        );
    }

    // It stays in view for as long as its lanes do.
    heading(capture, rows) {
        const y = confine(this.y(rows[0]), [LANES.ruler, this.bottom(rows.at(-1)) - LANES.heading]);
        const label = clipText(capture.label, this.width - 12);
        const remark = lanesOf(capture, 'compute').length ? '' : ' · no kernels recorded';
        const room = this.width - 12 - label.length * LANES.letter;
        return svg(
            'g',
            { class: 'heading' },
            svg('rect', { y, width: this.width, height: LANES.heading }),
            svg(
                'text',
                { x: 6, y: y + LANES.heading / 2 },
                label,
                svg('tspan', {}, clipText(remark, room)),
            ),
        );
    }

    label(row) {
        const text = clipText(row.label, this.left || this.width);
        return svg('text', { class: 'track', x: 6, y: this.y(row) + row.height / 2 }, text);
    }

    upright(name, place, rows) {
        const x = this.x(place);
        const [y1, y2] = [this.y(rows[0]), this.bottom(rows.at(-1))];
        return x < this.left || x > this.width
            ? []
            : svg('line', { class: name, x1: x, x2: x, y1, y2 });
    }

    // Marks that crowd each other would hide the lanes.
    stepMarks(capture, rows) {
        const steps = lanesOf(capture, 'step').flatMap(lane => spansWithin(lane, this.view));
        if (steps.length > this.width / 10) return [];
        return steps.flatMap(step => this.upright('step-mark', placeOf(step)[0], rows));
    }

    marks(capture, rows) {
        const { chosen, moments, view } = this;
        const moment = moments.find(each => each.capture === capture);
        const row = chosen && rows.find(({ lane }) => lane === chosen.lane);
        const inView = row && placeOf(chosen)[0] <= view[1] && placeOf(chosen)[1] >= view[0];
        return [
            inView && this.box('outline', placeOf(chosen), this.y(row) + 1, row.height - 2),
            moment && this.upright('moment', moment.at + capture.shift, rows),
        ].flat();
    }

    // A bar is { span, left, right, busy }, where `busy` is a share. Small spans add up in cells.
    bars(lane) {
        const [bars, cells] = [[], new Map()];
        const add = (span, left, pixels) => {
            if (!cells.has(left))
                cells.set(left, { span, left, right: left + LANES.cell, busy: 0 });
            cells.get(left).busy += pixels / LANES.cell;
        };
        for (const span of spansWithin(lane, this.view)) {
            const [left, right] = this.sides(placeOf(span));
            const busy = span.total_us < span.duration_us ? span.total_us / span.duration_us : 1;
            const border = left - (left % LANES.cell) + LANES.cell;
            if (right - left > LANES.cell) bars.push({ span, left, right, busy });
            else {
                add(span, border - LANES.cell, busy * (Math.min(right, border) - left));
                if (right > border) add(span, border, busy * (right - border));
            }
        }
        return [...cells.values(), ...bars];
    }

    // All the bars of one colour are one path. Those with room for a name are lighter.
    lane(row) {
        const [bottom, height] = [this.bottom(row) - 1.5, row.height - 3];
        const [extents, fills, names] = [new Map(), new Map(), []];
        for (const { span, left, right, busy } of this.bars(row.lane)) {
            const width = right - left > 2 * LANES.cell ? right - left - 1 : right - left;
            const add = (paths, shade, rise) => {
                const key = `${hueOf(span)} ${shade}`;
                const [x, across, up] = [left, width, rise].map(size => size.toFixed(1));
                paths.set(key, `${paths.get(key) ?? ''}M${x} ${bottom}v-${up}h${across}v${up}z`);
            };
            const isWide = width > LANES.named;
            if (busy < 1) add(extents, 'pale', height);
            add(fills, isWide ? 'light' : 'strong', Math.max(Math.min(busy, 1) * height, 2));
            if (!isWide) continue;
            const place = { class: 'name', x: left + 3, y: bottom - height / 2 };
            names.push(svg('text', place, clipText(shortName(span), width - 6)));
        }
        const paths = [...extents, ...fills].map(([key, d]) => svg('path', { class: key, d }));
        return [...paths, ...names];
    }
}
