// series.js - the arithmetic of a chart: what a span shows of a series, and the ticks of an axis.
// A series is { label, xs, ys }, in order of x. A span is [from, to], ends included.

const POINTS_DRAWN = 1000;

const confine = (value, [low, high]) => Math.min(Math.max(value, low), high);

// The span that holds all the series, in whole units; null if there are none.
function extentOf(series) {
    if (!series.length) return null;
    const ends = series.flatMap(({ xs }) => [xs[0], xs.at(-1)]);
    return [Math.floor(Math.min(...ends)), Math.ceil(Math.max(...ends))];
}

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
function downsample(ys, first, end) {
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
    const points = downsample(ys, first, end).map(i => [xs[i], ys[i]]);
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

// The [position, label] of each tick. Positions are whole numbers, and labels count in `unit`.
function ticks([from, to], unit, parts) {
    const step = Math.max(roundStep((to - from) / unit, parts), roundStep(1 / unit, 1));
    const digits = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
    const marks = [];
    const pitch = Math.round(step * unit);
    for (let at = Math.ceil(from / pitch) * pitch; at <= to; at += pitch)
        marks.push([at, decimal(at / unit, digits)]);
    return marks;
}

// The linear function that takes `from` to `start`, and `to` to `end`.
const scale =
    ([from, to], start, end) =>
    value =>
        start + ((value - from) / (to - from)) * (end - start);
