// jump.js - the column of a tensor's row that asks the timeline to show its allocation.

const isInTimeline = card => card.run === 'run' && document.querySelector('#timeline .timeline');

// `at_us` is the moment on the profile's clock, and `offset_us` the same on the memory chart.
function showInTimeline({ rank, capture, name, alloc_us: offset_us, zero_at_us }) {
    const stamp = () => exactNanoseconds(zero_at_us) + BigInt(Math.round(1000 * offset_us));
    const at_us = offset_us === null ? null : exactMicroseconds(stamp());
    const detail = { rank, capture, name, at_us, offset_us };
    document.dispatchEvent(new CustomEvent('show-in-timeline', { detail }));
}

// A difference has no moment, but each of its sides has.
const jumpColumn = cards => ({
    key: 'jump',
    title: 'Timeline',
    sortable: false,
    cell: (row, side = 0) =>
        row.sides || !isInTimeline(cards[side])
            ? ''
            : html(
                  'button',
                  { class: 'show-in-timeline', click: () => showInTimeline(row) },
                  'Show in Timeline',
              ),
});
