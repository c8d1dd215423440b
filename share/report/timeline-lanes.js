// timeline-lanes.js - the records of prof-plot spans, sorted into captures, tracks and lanes.
// Times are whole nanoseconds. A capture's `origin` is a BigInt, since a double would round a date;
// a span's `start` and `end` count from there. The spans of a lane are in order, and never overlap.

// Cuts the records wherever one of the columns changes.
function runsOf(records, columns) {
    const runs = [];
    for (const record of records) {
        const run = runs.at(-1);
        if (run && columns.every(name => run[0][name] === record[name])) run.push(record);
        else runs.push([record]);
    }
    return runs;
}

function trackLabel({ work, device, stream, thread }, namesDevice) {
    if (work === 'step') return 'Steps';
    if (work === 'host') return thread === null ? 'Host' : `Host thread ${thread}`;
    const card = namesDevice && device !== null ? `, device ${device}` : '';
    if (stream === null) return (work === 'comm' ? 'Communication' : 'Kernels') + card;
    return `${work === 'comm' ? 'Comm. stream' : 'Stream'} ${stream}${card}`;
}

function toLane(spans, track) {
    const lane = { spans, track, depth: Number(spans[0].lane) };
    for (const span of spans) {
        span.lane = lane;
        span.start = Math.round(span.start_us * 1000);
        span.end = span.start + Math.round(span.duration_us * 1000);
    }
    return lane;
}

function toCapture(records) {
    const [{ rank, capture: name, dir, origin_us }] = records;
    const capture = { rank, name, dir, origin: exactNanoseconds(origin_us) };
    const runs = runsOf(records, ['work', 'device', 'stream', 'thread']);
    const devices = new Set(runs.map(([{ device }]) => device).filter(device => device !== null));
    capture.tracks = runs.map(run => {
        const track = { capture, work: run[0].work, label: trackLabel(run[0], devices.size > 1) };
        return Object.assign(track, { lanes: runsOf(run, ['lane']).map(on => toLane(on, track)) });
    });
    capture.length = records.reduce((last, span) => Math.max(last, span.end), 0);
    return capture;
}

const lanesOf = (capture, work) =>
    capture.tracks.filter(track => track.work === work).flatMap(track => track.lanes);

// A capture's label is its rank, with its name or directory only if the rank has several.
function findCaptures(records) {
    const captures = runsOf(records, ['rank', 'capture', 'dir', 'origin_us']).map(toCapture);
    for (const [rank, peers] of groupBy(captures, capture => capture.rank)) {
        const namesTell = new Set(peers.map(peer => peer.name)).size === peers.length;
        for (const capture of peers) {
            const which = namesTell ? capture.name : (capture.dir ?? capture.name);
            const words = rank === null ? [which] : [`Rank ${rank}`, peers.length > 1 && which];
            capture.label = words.filter(Boolean).join(', ') || 'This run';
        }
    }
    return captures;
}

// Gives each capture its `shift`, the place of its origin on the axis. Captures that overlap keep
// their distance, and one that overlaps no earlier one starts at zero. Returns how many do.
function alignCaptures(captures, allFromZero) {
    let [zero, reach, zeros] = [null, null, 0];
    for (const capture of captures.toSorted((a, b) => Number(a.origin - b.origin))) {
        const end = capture.origin + BigInt(capture.length);
        if (zero === null || allFromZero || capture.origin > reach)
            [zero, reach, zeros] = [capture.origin, end, zeros + 1];
        else if (end > reach) reach = end;
        capture.shift = Number(capture.origin - zero);
    }
    return zeros;
}

// A span's ends on the axis.
function placeOf({ start, end, lane }) {
    const { shift } = lane.track.capture;
    return [start + shift, end + shift];
}

// The lane's spans that meet an interval of the axis.
function spansWithin({ spans, track }, [from, to]) {
    const { shift } = track.capture;
    return spans.slice(
        countWhile(spans, span => span.end + shift < from),
        countWhile(spans, span => span.start + shift <= to),
    );
}

// The lane's span that is nearest to a place on the axis, and how far it is.
function nearestSpan({ spans, track }, place) {
    const at = place - track.capture.shift;
    const next = countWhile(spans, span => span.start <= at);
    return spans
        .slice(Math.max(next - 1, 0), next + 1)
        .map(span => ({ span, distance: Math.max(span.start - at, at - span.end, 0) }))
        .reduce((best, other) => (other.distance < best.distance ? other : best));
}
