// timeline.js - the timeline's state: which captures and interval are in view, and what is chosen.
// A place is a time on the axis, in nanoseconds; the view is [from, to].

const LEAST_VIEW_NS = 20;
const PRINTED_TIMELINE = { width: 660, height: 700 };

class Timeline {
    chosen = null; // a span
    moments = []; // each { capture, at }, where a line is drawn
    interval = null; // that a drag is marking
    paper = null; // the size to draw at, while printing

    constructor(root, spans) {
        Object.assign(this, { root, part: partsOf(root), field: fieldsOf(root) });
        this.captures = findCaptures(spans);
        this.picture = new TimelinePicture();
        this.frame = this.part('lanes');
        this.frame.firstChild.append(this.picture.node);
        root.hidden = false;
        this.showNotesAndControls(spans);
        this.listen();
        this.arrange();
    }

    showNotesAndControls(spans) {
        const { captures } = this;
        const showIf = (selector, applies) =>
            this.root.querySelectorAll(selector).forEach(node => (node.hidden = !applies));
        const merged = mergedWords(spans);
        const hasHost = spans.some(span => span.work === 'host');
        fill(this.part('merged span'), merged);
        showIf('.merged', merged);
        showIf('.apart', alignCaptures(captures, false) > 1);
        showIf('.several', captures.length > 1);
        showIf('.hosts', hasHost);
        showIf('.no-host', !hasHost);
        for (const [value, { label }] of captures.entries())
            this.field.capture.append(html('option', { value }, label));
    }

    listen() {
        const on = (name, type, act) => this.field[name].addEventListener(type, act);
        on('capture', 'change', () => this.arrange());
        on('from-zero', 'change', () => this.arrange());
        on('host', 'change', () => this.layOut());
        on('zoom-in', 'click', () => this.zoom(1 / 2));
        on('zoom-out', 'click', () => this.zoom(2));
        on('fit', 'click', () => this.fit());
        on('go-to', 'keydown', ({ key, target: { value } }) => {
            if (key === 'Enter') this.arrive(findTime(value, this));
        });
        linkStamps(this);
        new TimelineGestures(this);
        this.frame.addEventListener('scroll', () => this.draw());
        // A change of layout in the observer's own call would be reported as a loop.
        new ResizeObserver(() => requestAnimationFrame(() => this.layOut())).observe(this.frame);
        addEventListener('beforeprint', () => this.printOn(PRINTED_TIMELINE));
        addEventListener('afterprint', () => this.printOn(null));
        document.addEventListener('show-in-timeline', ({ detail }) =>
            this.arrive(findAllocation(detail, this.captures, this.root.dataset.steps)),
        );
    }

    printOn(paper) {
        const scroll = this.paper?.scroll;
        this.paper = paper && { ...paper, scroll: this.frame.scrollTop };
        this.layOut();
        if (!paper) this.frame.scrollTop = scroll;
    }

    // Drawing

    arrange() {
        const only = this.captures[this.field.capture.value];
        this.shown = only ? [only] : this.captures;
        alignCaptures(this.captures, this.field['from-zero'].checked);
        this.bounds = this.shown.reduce(
            ([from, to], { shift, length }) => [
                Math.min(from, shift),
                Math.max(to, shift + length),
            ],
            [Infinity, LEAST_VIEW_NS],
        );
        this.view = this.bounds;
        this.forgetArrival();
        this.layOut();
        this.choose(this.shown.includes(this.chosen?.lane.track.capture) ? this.chosen : null);
    }

    layOut() {
        const width = this.paper?.width ?? this.frame.clientWidth;
        this.picture.layOut(this.shown, this.field.host.checked, width);
        this.frame.firstChild.style.height = `${this.picture.fullHeight}px`;
        this.draw();
    }

    draw() {
        const { view, chosen, moments, interval, picture, paper, frame } = this;
        const height = Math.min(paper?.height ?? frame.clientHeight, picture.fullHeight);
        const scroll = Math.min(paper?.scroll ?? frame.scrollTop, picture.fullHeight - height);
        picture.draw({ view, chosen, moments, interval, height, scroll });
        fill(this.part('tally'), viewWords(picture));
        this.hover(null);
    }

    hover(span, point) {
        const tip = this.part('hover');
        tip.hidden = !span;
        if (!span) return;
        const beyond = this.picture.width - point.x;
        const side = point.x < beyond ? `left: ${point.x}px` : `right: ${beyond}px`;
        fill(tip, hoverText(span)).style.cssText = `${side}; top: ${point.y + LANES.lane}px`;
    }

    mark(interval) {
        this.interval = interval;
        this.draw();
    }

    // Moving

    show([from, to]) {
        const [least, most] = this.bounds;
        const length = Math.max(Math.min(to - from, most - least), LEAST_VIEW_NS);
        const start = Math.max(Math.min((from + to - length) / 2, most - length), least);
        this.view = [start, start + length];
        this.draw();
    }

    showAround(place, length) {
        this.show([place - length / 2, place + length / 2]);
    }

    fit() {
        this.show(this.bounds);
    }

    pan(share) {
        const [from, to] = this.view;
        this.show(this.view.map(place => place + share * (to - from)));
    }

    // The chosen span's start if that is in view; else the middle.
    pivot() {
        const [from, to] = this.view;
        const start = this.chosen ? placeOf(this.chosen)[0] : NaN;
        return start >= from && start <= to ? start : (from + to) / 2;
    }

    zoom(factor, pivot = this.pivot()) {
        const least = LEAST_VIEW_NS / (this.view[1] - this.view[0]);
        this.show(this.view.map(place => pivot + (place - pivot) * Math.max(factor, least)));
    }

    zoomToChosen(margin = 1.2) {
        if (!this.chosen) return;
        const [from, to] = placeOf(this.chosen);
        this.showAround((from + to) / 2, margin * (to - from));
    }

    // Scrolls as little as brings the row into view, below its capture's heading.
    scrollTo({ top, height }) {
        const least = top + height + LANES.ruler - this.frame.clientHeight;
        this.frame.scrollTop = confine(this.frame.scrollTop, [least, top - LANES.heading]);
    }

    // Choosing

    choose(span) {
        this.chosen = span;
        if (!span) this.forgetArrival();
        fill(this.part('chosen'), span && spanDetails(span));
        this.draw();
    }

    // Chooses the span, and moves to it if it is out of view.
    goTo(span) {
        const [[from, to], [start, end]] = [this.view, placeOf(span)];
        const row = this.picture.rows.find(({ lane }) => lane === span.lane);
        if (row) this.scrollTo(row);
        if (end <= from || start >= to) this.showAround(start, to - from);
        this.choose(span);
    }

    // Moves to the lane above or below; with nothing chosen, to the first lane in view.
    chooseLane(direction) {
        const { rows, shownRows } = this.picture;
        const lanes = rows.flatMap(row => row.lane ?? []);
        const index = lanes.indexOf(this.chosen?.lane);
        const lane = index < 0 ? shownRows.find(row => row.lane)?.lane : lanes[index + direction];
        if (lane) this.goTo(nearestSpan(lane, this.pivot()).span);
    }

    chooseNeighbour(direction) {
        if (!this.chosen) return this.chooseLane(direction);
        const { spans } = this.chosen.lane;
        this.goTo(spans[spans.indexOf(this.chosen) + direction] ?? this.chosen);
    }

    forgetArrival() {
        this.moments = [];
        this.part('arrival').hidden = true;
    }

    // Shows what was found for a tensor or a time.
    arrive({ words, moments, span }) {
        this.choose(null);
        if (moments) this.showMoments(moments, span);
        const arrival = fill(this.part('arrival'), words);
        arrival.hidden = false;
        if (document.activeElement === this.field['go-to']) return;
        arrival.scrollIntoView();
        this.frame.focus({ preventScroll: true });
    }

    showMoments(moments, span) {
        const [moment] = moments;
        const { capture } = moment;
        const place = moment.at + capture.shift;
        const length = Math.max(capture.length / 50, 2.4 * moment.outside);
        if (!this.shown.includes(capture))
            this.field.capture.value = this.captures.indexOf(capture);
        this.field.host.checked ||= Boolean(span);
        this.arrange();
        const [from, to] = this.bounds;
        this.bounds = [Math.min(from, place - length / 20), Math.max(to, place + length / 20)];
        this.frame.scrollTop = this.picture.rows.find(row => row.capture === capture).top;
        if (span) this.goTo(span);
        this.moments = moments;
        if (span) this.zoomToChosen(5);
        else this.showAround(place, length);
    }
}

async function startTimeline() {
    const root = document.querySelector('#timeline .timeline');
    if (root) new Timeline(root, (await loadSets('[data-set="spans"]'))('spans').records);
}
