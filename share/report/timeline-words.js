// timeline-words.js - what the timeline says about times and spans.

const WORK_NOUNS = {
    step: ['Step', 'steps'],
    compute: ['Kernel', 'kernels'],
    comm: ['Communication', 'operations'],
    host: ['Host call', 'calls'],
};

// A step's type says what its span reaches over. For each: a suffix for its name, and a caption.
const STEP_TYPES = {
    tasks: ['', "From the step's first task to its last"],
    comm: [': first to last communication', 'No kernels are recorded, so the step may be longer'],
    calls: [': first to last host call', 'No task on the device is recorded in this step'],
};

// To the nanosecond.
function showExactly(ns) {
    const [name, size] = unitFor(Math.abs(ns) / 1000, TIME_UNITS);
    return `${decimal(ns / 1000 / size, 3 + Math.round(Math.log10(size)))} ${name}`;
}

const axisUnit = view => unitFor(Math.max(...view.map(Math.abs)) / 1000, TIME_UNITS);

// A place on the axis, in the unit of the whole view, and with the digits that `step` needs.
function showPlace(place, view, step) {
    const [name, size] = axisUnit(view);
    const digits = Math.max(0, Math.ceil(Math.log10((1000 * size) / step) - 1e-9));
    return `${decimal(place / 1000 / size, digits)} ${name}`;
}

function fullName({ work, count, step, name, type }) {
    if (count > 1) return `${decimal(count)} ${WORK_NOUNS[work][1]} merged`;
    return work === 'step' ? `Step ${step}${STEP_TYPES[type][0]}` : (name ?? type ?? 'unnamed');
}

// Kernels' names often start alike, and their types do not.
function shortName(span) {
    return (span.work === 'compute' && span.count === 1 && span.type) || fullName(span);
}

function hoverText(span) {
    return `${clipText(fullName(span), 900)} · ${showDuration(span.duration_us)}`;
}

function factsAbout(span) {
    const { track } = span.lane;
    const [merged, isStep] = [span.count > 1, span.work === 'step'];
    const clock = exactMicroseconds(track.capture.origin + BigInt(span.start));
    const where = [
        ['Where', `${track.capture.label} · ${track.label}`],
        ['Starts at', showExactly(placeOf(span)[0])],
        [merged ? 'Stretches over' : 'Lasts', showExactly(span.end - span.start)],
    ];
    const own = merged
        ? [
              ['Together they last', showExactly(Math.round(span.total_us * 1000))],
              ['The longest', fullName({ ...span, count: 1 })],
          ]
        : [
              ['Step', isStep ? null : span.step],
              ['Type', isStep ? null : span.type],
              ['Core', span.core],
              ['Group', span.group],
              ['Level', span.level],
              ['Input shapes', span.input_shapes],
          ];
    const noun = isStep ? STEP_TYPES[span.type][1] : WORK_NOUNS[span.work][0];
    const title = [merged ? 'Merged' : noun, fullName(span)];
    return [title, ...where, ...own, ["Start on the profile's clock", `${clock} us`]];
}

function spanDetails(span) {
    const facts = factsAbout(span).filter(([, value]) => value !== null);
    return html(
        'dl',
        {},
        facts.map(([term, value]) => html('div', {}, html('dt', {}, term), html('dd', {}, value))),
    );
}

// Null if nothing is merged.
function mergedWords(spans) {
    const blocks = spans.filter(span => span.count > 1);
    const members = some => decimal(sumOf(some, 'count'));
    if (!blocks.length) return null;
    return `${members(blocks)} of ${members(spans)} spans are drawn as ${decimal(blocks.length)}`;
}

function viewWords({ view, rows, shownRows }) {
    const [from, to] = view.map(place => showPlace(place, view, (view[1] - view[0]) / 100));
    const [all, shown] = [rows, shownRows].map(some => some.filter(row => row.lane).length);
    const lanes = shown < all ? `, in ${decimal(shown)} of ${decimal(all)} lanes` : '';
    return `Showing ${from} to ${to}${lanes}.`;
}
