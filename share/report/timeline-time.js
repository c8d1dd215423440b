// timeline-time.js - where Go to leads: a time on the axis, or a stamp of the profile's own clock.

const TYPED_TIME = /^(-?\d+(?:\.\d*)?)(us|µs|ms|s)?$/;
// A timestamp in a finding of prof-advise, which names its rank earlier in the sentence.
const FINDING_STAMP = /(?<=\bat )(\d+\.\d{3} us)/;

// A BigInt, or null if the text is no time. `bareUnit` is for a number that names none.
function typedNanoseconds(text, bareUnit) {
    const [, number, unit = bareUnit] = TYPED_TIME.exec(text.replace(/[\s,]/g, '')) ?? [];
    return number ? exactNanoseconds(number, unit) : null;
}

// Gives the `words` to say and the `moments` to mark, one in each capture that has the stamp.
function findStamp(stamp, captures) {
    const moments = captures
        .map(capture => ({ capture, at: Number(stamp - capture.origin), outside: 0 }))
        .filter(({ capture, at }) => at >= 0 && at <= capture.length);
    const subject = `${exactMicroseconds(stamp)} us on the profile's clock`;
    if (!moments.length) return { words: `${subject} is outside the timeline.` };
    const [{ capture, at }] = moments;
    const place = showExactly(at + capture.shift);
    return { moments, words: `The line marks ${subject}: ${place} here, for ${capture.label}.` };
}

// The same for what was typed. A time that the axis has is not taken for a stamp.
function findTime(text, { captures, shown, bounds, view }) {
    const place = typedNanoseconds(text, axisUnit(view)[0]);
    if (place === null)
        return { words: 'Go to takes a time such as 22.5 ms, or a timestamp in microseconds.' };
    if (place >= bounds[0] && place <= bounds[1]) {
        const momentIn = capture => ({ capture, at: Number(place) - capture.shift, outside: 0 });
        const words = `The line marks ${showExactly(Number(place))}.`;
        return { moments: shown.map(momentIn), words };
    }
    const found = findStamp(typedNanoseconds(text, 'us'), [...new Set([...shown, ...captures])]);
    const axis = bounds.map(showExactly).join(' to ');
    const words = `${text.trim()} is neither on the axis, ${axis}, nor a timestamp within it.`;
    return found.moments ? found : { words };
}

// Makes each timestamp in a finding a link to that moment.
function linkStamps(timeline) {
    for (const finding of document.querySelectorAll('.finding')) {
        const [before, stamp, ...after] = finding.textContent.split(FINDING_STAMP);
        if (!stamp) continue;
        const [, rank] = /\brank (\d+)/.exec(before) ?? [];
        const captures = timeline.captures.filter(capture => !rank || capture.rank === rank);
        const click = event => {
            event.preventDefault();
            timeline.arrive(findStamp(typedNanoseconds(stamp), captures));
        };
        fill(finding, before, html('a', { href: '#timeline', click }, stamp), after);
    }
}
