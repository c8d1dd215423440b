// timeline-tensor.js - where Show in Timeline leads: the operator that allocated a tensor, or else
// that moment.

// Memory is recorded from before a capture's first kernel, but not from much earlier.
const TENSOR_MARGIN_NS = 10e9;

// The moment in the tensor's capture, and how far `outside` its spans that is. Several directories
// can agree in rank and capture, and the nearest in time is then meant.
function momentOf(tensor, captures) {
    const agree = (ours, theirs) => ours === null || theirs === null || ours === String(theirs);
    const stamp = exactNanoseconds(tensor.at_us);
    return captures
        .filter(({ rank, name }) => agree(rank, tensor.rank) && agree(name, tensor.capture))
        .map(capture => {
            const at = Number(stamp - capture.origin);
            return { capture, at, outside: Math.max(-at, at - capture.length, 0) };
        })
        .sort((a, b) => a.outside - b.outside)[0];
}

function distanceWords({ at, outside }, steps) {
    const days = outside / 86400e9;
    const far = days < 2 ? showDuration(outside / 1000) : `${decimal(days)} days`;
    const scope = steps ? `, which has only steps ${steps}` : '';
    return `${far} ${at < 0 ? 'before the start' : 'after the end'} of its rank's timeline${scope}`;
}

// PyTorch names a tensor after its operator. The graph engine names one after a node, and allocates
// it on the queue's thread, while the operators on the other threads have nothing to do with it.
function operatorAt({ capture, at }, name) {
    const lanes = lanesOf(capture, 'host');
    const place = at + capture.shift;
    const running = lanes.flatMap(lane => spansWithin(lane, [place, place]));
    const [, node] = /^cann::(.*)/s.exec(name) ?? [];
    const isNamed = span => span.name === (node ?? name);
    const runsNode = span => node && /^acl(op|mdl)\w*Execute/.test(span.name);
    const whole = running.filter(span => span.count === 1);
    const [operator, call] = [isNamed, runsNode].map(test => whole.findLast(test));
    if (operator)
        return {
            span: operator,
            words: 'The timeline has jumped to the operator that allocated it.',
        };
    if (call)
        return {
            span: call,
            words: 'The timeline has jumped to the call of CANN that ran its operator.',
        };

    const merged = running.filter(span => span.count > 1);
    const isLikely = span => (span.level === 'framework') === !node;
    if (merged.length)
        return {
            span: merged.find(isNamed) ?? merged.find(isLikely),
            words: 'Its operator was merged away to fit the budget, so the line marks that moment.',
        };
    const lack = lanes.length
        ? 'No host call of that name runs then'
        : 'This capture has no host calls';
    return { words: `${lack}, so the line marks that moment.` };
}

// The memory chart counts from the start of a card's capture, and the timeline from its first span.
function bothTimes({ offset_us }, { at, capture }) {
    const [there, here] = [offset_us, (at + capture.shift) / 1000].map(showMilliseconds);
    return there === here ? here : `${there} on the memory chart, ${here} here`;
}

// Gives the `words` to say, and the `moments` and the `span` to show, if there are any.
// `steps` is the list of --step, or empty.
function findAllocation(tensor, captures, steps) {
    const subject = tensor.name ? `The tensor of ${tensor.name}` : 'The tensor';
    if (tensor.at_us === null) return { words: `${subject} was allocated before the capture.` };
    const moment = momentOf(tensor, captures);
    if (!moment) return { words: `${subject} is from a capture that has nothing in the timeline.` };
    if (moment.outside > TENSOR_MARGIN_NS)
        return { words: `${subject} was allocated ${distanceWords(moment, steps)}.` };

    const when = `${subject} was allocated at ${bothTimes(tensor, moment)}`;
    if (moment.outside)
        return {
            moments: [moment],
            words: `${when}, ${distanceWords(moment, steps)}. The line marks that moment.`,
        };
    const { span, words } = operatorAt(moment, tensor.name);
    return { moments: [moment], span, words: `${when}. ${words}` };
}
