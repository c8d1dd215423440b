// interval.js - the explorer's interval: its fields, its lock, and the zooms that can be undone.

const FAR_END = 1e15; // stands for no end; a double still counts in ones up to here

const figureIn = (input, unit) => (input.value === '' ? null : input.valueAsNumber * unit);

// Says whether a pair of fields is the wrong way round, and tells the reader if so.
function flagReversal(fields, [low, high], message) {
    const reversed = low !== null && high !== null && low > high;
    fields.forEach(input => input.setAttribute('aria-invalid', reversed));
    message.hidden = !reversed;
    return reversed;
}

class Interval {
    // The fields count in `unit`. `message` is shown while their ends are reversed.
    constructor(field, message, unit, onChange) {
        Object.assign(this, { field, message, unit, onChange, zooms: [], lockedSpan: null });
        this.ends = [field.from, field.to];
        this.ends.forEach(input => input.addEventListener('change', () => this.readEnds(input)));
        field['undo-zoom'].addEventListener('click', () => this.undo());
        field['reset-zoom'].addEventListener('click', () => this.reset());
        field.lock.addEventListener('change', () => {
            this.lockedSpan = this.locked ? this.shown : null;
            this.changed();
        });
    }

    get locked() {
        return this.field.lock.checked;
    }

    // Null is everything.
    get span() {
        return this.lockedSpan ?? this.zooms.at(-1) ?? null;
    }

    get shown() {
        return this.span ?? this.whole;
    }

    get showsAll() {
        return this.shown[0] <= this.whole[0] && this.shown[1] >= this.whole[1];
    }

    // The extent is that of the curves, or null if there are none. Zooms mean nothing on a new
    // clock, and are dropped unless the interval is locked.
    setExtent(extent, newClock) {
        this.whole = extent ?? [0, FAR_END];
        if (newClock) this.zooms = this.locked && this.zooms.length ? [this.lockedSpan] : [];
        this.changed();
    }

    changed() {
        const { field, locked, shown } = this;
        this.ends.forEach((input, i) => {
            input.value = shown[i] === FAR_END ? '' : shown[i] / this.unit;
            input.disabled = locked;
        });
        flagReversal(this.ends, shown, this.message);
        for (const button of [field['undo-zoom'], field['reset-zoom']])
            button.setAttribute('aria-disabled', locked || !this.zooms.length);
        this.onChange();
    }

    setZooms(zooms) {
        if (this.locked) return;
        this.zooms = zooms;
        this.changed();
    }

    zoomTo(span) {
        if (`${span}` !== `${this.shown}`) this.setZooms([...this.zooms, span]);
    }

    undo() {
        this.setZooms(this.zooms.slice(0, -1));
    }

    reset() {
        this.setZooms([]);
    }

    // Keeps `at` in its place in the picture.
    magnify(at, factor) {
        const [from, to] = this.shown.map(end => at + (end - at) / factor);
        const wider = factor < 1 ? 1 : 0; // so that a single moment widens too
        const span = [Math.ceil(from) - wider, Math.floor(to) + wider];
        this.zoomTo(span.map(end => confine(end, this.whole)));
    }

    // Slides the latest zoom until it shows `at` or the curves' end, and gives `at` back.
    reach(at) {
        const goal = confine(at, this.whole);
        const slide = goal - confine(goal, this.shown);
        if (slide && this.zooms.length)
            this.setZooms(
                this.zooms.with(
                    -1,
                    this.shown.map(end => end + slide),
                ),
            );
        return at;
    }

    // Reversed ends stay in their fields, since the other is yet to be typed. An empty end is the
    // curves' own. Typing a start and then an end counts as one zoom.
    readEnds(input) {
        const limits = [Math.min(0, this.whole[0]), FAR_END];
        const span = this.ends.map((end, i) =>
            confine(Math.round(figureIn(end, this.unit) ?? this.whole[i]), limits),
        );
        if (flagReversal(this.ends, span, this.message)) return;
        const completes = input === this.field.to && this.span && this.span === this.typedStart;
        this.typedStart = input === this.field.from ? span : null;
        this.setZooms([...(completes ? this.zooms.slice(0, -1) : this.zooms), span]);
    }
}
