// timeline-gestures.js - what the mouse, fingers and keys do to a Timeline.
// The plain wheel and a finger's upward stroke are left to the browser, which scrolls the lanes.

const TIMELINE_KEYS = {
    '+': timeline => timeline.zoom(1 / 2),
    '-': timeline => timeline.zoom(2),
    0: timeline => timeline.fit(),
    ArrowLeft: timeline => timeline.pan(-1 / 5),
    ArrowRight: timeline => timeline.pan(1 / 5),
    ArrowUp: timeline => timeline.chooseLane(-1),
    ArrowDown: timeline => timeline.chooseLane(1),
    'Shift+ArrowLeft': timeline => timeline.chooseNeighbour(-1),
    'Shift+ArrowRight': timeline => timeline.chooseNeighbour(1),
    Enter: timeline => timeline.zoomToChosen(),
    Escape: timeline => timeline.choose(null),
};
// W, A, S and D are the keys of Perfetto and MindStudio Insight.
const TIMELINE_ALIASES = { '=': '+', w: '+', s: '-', a: 'ArrowLeft', d: 'ArrowRight' };

// In pixels: how far a click may slip, and may miss a span.
const SLACK = { mouse: 4, pen: 6, touch: 10 };
const WHEEL = { line: 16, doubling: 200 };

class TimelineGestures {
    pointers = new Map(); // where each that is down was last seen
    drag = null;

    constructor(timeline) {
        const { frame, picture } = timeline;
        Object.assign(this, { timeline, frame, picture });
        const on = (type, act) => picture.node.addEventListener(type, act, { passive: false });
        on('pointerdown', event => this.press(event));
        on('pointermove', event => this.move(event));
        on('pointerup', event => this.release(event));
        on('pointercancel', event => this.forget(event));
        on('pointerleave', () => timeline.hover(null));
        on('dblclick', () => timeline.zoomToChosen());
        on('wheel', event => this.wheel(event));
        frame.addEventListener('keydown', event => this.key(event));
    }

    pointOf({ clientX, clientY }) {
        const { left, top } = this.picture.node.getBoundingClientRect();
        return { x: clientX - left, y: clientY - top };
    }

    press(event) {
        if (event.button !== 0) return;
        const from = this.pointOf(event);
        this.picture.node.setPointerCapture(event.pointerId);
        this.pointers.set(event.pointerId, from);
        const pinches = this.pointers.size > 1;
        const marksInterval = !pinches && (event.shiftKey || from.y < LANES.ruler);
        this.drag = { from, marksInterval, moved: pinches };
        this.timeline.hover(null);
    }

    move(event) {
        const { timeline, picture, drag } = this;
        const [last, now] = [this.pointers.get(event.pointerId), this.pointOf(event)];
        if (!last) return timeline.hover(picture.spanAt(now, SLACK.mouse), now);
        drag.moved ||= Math.hypot(now.x - last.x, now.y - last.y) > SLACK[event.pointerType];
        if (!drag.moved) return;
        this.pointers.set(event.pointerId, now);
        const [, other] = [...this.pointers].find(([id]) => id !== event.pointerId) ?? [];
        if (other) this.pinch(other.x, last.x, now.x);
        else if (drag.marksInterval)
            timeline.mark([drag.from.x, now.x].map(x => picture.placeAt(x)));
        else {
            if (event.pointerType === 'mouse') this.frame.scrollTop += last.y - now.y;
            this.slide(last.x - now.x);
        }
    }

    slide(pixels) {
        this.timeline.pan(pixels / (this.picture.width - this.picture.left));
    }

    // What lies under the finger at rest stays there.
    pinch(still, last, now) {
        const [before, after] = [last, now].map(x =>
            Math.max(Math.abs(x - still), 2 * SLACK.touch),
        );
        this.timeline.zoom(before / after, this.picture.placeAt(still));
    }

    release(event) {
        const { timeline, picture, drag } = this;
        if (!this.pointers.has(event.pointerId)) return;
        if (!drag.moved) timeline.choose(picture.spanAt(drag.from, SLACK[event.pointerType]));
        else if (timeline.interval) timeline.show(timeline.interval.toSorted((a, b) => a - b));
        this.forget(event);
    }

    forget(event) {
        this.pointers.delete(event.pointerId);
        this.timeline.mark(null);
    }

    // A pinch on a touchpad comes as Ctrl+wheel.
    wheel(event) {
        const unit = event.deltaMode ? WHEEL.line : 1;
        const [across, down] = [event.deltaX * unit, event.deltaY * unit];
        const place = this.picture.placeAt(this.pointOf(event).x);
        if (event.ctrlKey || event.metaKey) this.timeline.zoom(2 ** (down / WHEEL.doubling), place);
        else if (event.shiftKey || Math.abs(across) > Math.abs(down)) this.slide(across || down);
        else return;
        event.preventDefault();
    }

    key(event) {
        const key = TIMELINE_ALIASES[event.key.toLowerCase()] ?? event.key;
        const act = (event.shiftKey && TIMELINE_KEYS[`Shift+${key}`]) || TIMELINE_KEYS[key];
        if (!act || isShortcut(event)) return;
        event.preventDefault();
        act(this.timeline);
    }
}
