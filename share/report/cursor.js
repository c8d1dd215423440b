// cursor.js - reads a chart with the mouse, a finger or the keys, and asks for zooms.

const DRAG_MINIMUM = 4; // pixels
const CURSOR_STEPS = 50; // presses of an arrow key that cross the chart

class ChartCursor {
    constructor(chart) {
        Object.assign(this, { chart, interval: chart.interval, tip: chart.part('tip') });
        const listeners = {
            pointerdown: event => this.press(event),
            pointermove: event => this.moveTo(this.under(event)),
            pointerup: event => this.release(event),
            pointercancel: () => this.hide(),
            // A finger leaves as it is lifted, which is when the figures can be read.
            pointerleave: event => event.pointerType === 'touch' || this.hide(),
            blur: () => this.hide(),
            keydown: event => this.key(event),
            contextmenu: event => {
                event.preventDefault();
                // A long press opens the menu too, but is only a slow reading.
                if (event.pointerType !== 'touch') this.interval.undo();
            },
        };
        for (const [type, listener] of Object.entries(listeners))
            chart.picture.addEventListener(type, listener);
    }

    under({ clientX }) {
        const { frame, span } = this.chart;
        return Math.round(confine(scale([frame.left, frame.right], ...span)(clientX), span));
    }

    press(event) {
        if (event.button !== 0 || this.interval.locked) return;
        this.anchor = { at: this.under(event), clientX: event.clientX };
        this.chart.picture.setPointerCapture(event.pointerId);
    }

    release(event) {
        const { anchor } = this;
        const at = this.under(event);
        this.anchor = null;
        if (anchor && anchor.at !== at && Math.abs(event.clientX - anchor.clientX) >= DRAG_MINIMUM)
            this.interval.zoomTo([Math.min(anchor.at, at), Math.max(anchor.at, at)]);
        else this.moveTo(at);
    }

    key(event) {
        const { interval } = this;
        const [from, to] = interval.shown;
        const at = this.at ?? Math.round((from + to) / 2);
        const step = Math.ceil((to - from) / CURSOR_STEPS);
        const actions = {
            ArrowLeft: () => interval.reach(at - step),
            ArrowRight: () => interval.reach(at + step),
            '+': () => interval.magnify(at, 2),
            '=': () => interval.magnify(at, 2),
            '-': () => interval.magnify(at, 1 / 2),
            Backspace: () => interval.undo(),
            0: () => interval.reset(),
        };
        if (event.key === 'Escape') this.hide();
        if (!actions[event.key] || isShortcut(event)) return;
        event.preventDefault();
        this.moveTo(confine(actions[event.key]() ?? at, interval.shown));
    }

    moveTo(at) {
        const { chart, tip, anchor } = this;
        this.at = at;
        fill(chart.layers.pointer, anchor ? chart.band(anchor.at, at) : chart.upright(at));
        fill(
            tip,
            html('p', {}, chart.axis.show(at)),
            chart.excerpts.map(({ series: { label, xs, ys }, style }) => {
                const bytes = ys[countWhile(xs, x => x <= at) - 1] ?? null;
                const figure = html('b', {}, chart.showSize(bytes));
                return html('p', { style }, html('span', {}, label), figure);
            }),
        );
        tip.hidden = false;
        tip.style.setProperty('--across', `${chart.beside(at, tip.offsetWidth)}px`);
    }

    hide() {
        this.anchor = this.at = null;
        this.tip.hidden = true;
        fill(this.chart.layers.pointer);
    }
}
