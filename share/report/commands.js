// commands.js - what to type for the rows that an explorer's table shows.
// A query is { listing, options, tests, search }: what the view adds to prof-memory's options and
// to its jq condition, and the search as in listings.js.

function shellWord(text) {
    return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

// What cannot be shown stands between single quotes, and is taken out of them into bash's $'...'.
// Bytes, unlike \u, mean the same in every locale.
function pasteable(command) {
    const inBytes = letter => encodeURIComponent(letter).replaceAll('%', '\\x');
    return command.replace(HIDDEN, letter => `'$'${ESCAPES[letter] ?? inBytes(letter)}''`);
}

const shellLine = words => words.flat().filter(Boolean).map(shellWord).join(' ');

// The search's sizes as a range of whole bytes, no less than `floor`.
function sizeRange({ least, most }, floor) {
    const end = (bytes, round) => (bytes === null ? '' : Math.max(floor, round(bytes)));
    return least === null && most === null
        ? ''
        : `${end(least, Math.ceil)}..${end(most, Math.floor)}`;
}

function cardCommand(card, { listing, options, tests, search }, more) {
    const condition = [...card.tests, ...tests].join(' and ');
    const words = [card.options, condition && ['-w', condition], options];
    const name = search.name && ['--name', search.name];
    const rest = shellLine([...words, name, ...more]);
    return `prof-memory ${listing.set} ${card.profile} ${rest}`.trim();
}

function singleCommand(card, query) {
    const { listing, search } = query;
    const sizes = sizeRange(search, 0);
    const command = cardCommand(card, query, [
        sizes && ['--size', sizes],
        search.span && listing.spanOptions(search.span),
        search.changed && '--changed',
    ]);
    return `${command} | prof-table`;
}

// The jq condition that each side of a difference meets the interval. jq orders null below numbers.
function bothSidesMeet([start, end], { span: [from, to], changed }) {
    const meets = (side, absent) =>
        changed
            ? `(.status == "${absent}" or any(.${side}_${start}, .${side}_${end}; ` +
              `${from} <= . and . <= ${to}))`
            : `.${side}_${start} <= ${to} and (.${side}_${end} // ${to}) >= ${from}`;
    return `${meets('base', 'added')} and ${meets('other', 'removed')}`;
}

// Only the name is searched before the pairing; any other cut would change which rows pair.
function comparingCommand(cards, query) {
    const { listing, search } = query;
    const sides = cards.map(
        card => `<(${cardCommand(card, query, [listing.least && ['--min-size', '0']])})`,
    );
    const sizes = sizeRange(search, -Infinity);
    const values = [
        listing.size,
        ...(listing.alsoCompared ?? []),
        ...(search.span ? listing.ends : []),
    ];
    const comparison = shellLine([
        ['--value', values.join(',')],
        sizes && `--delta=${sizes}`,
        listing.least && ['--min-size', `${listing.least / MIB}MiB`],
    ]);
    const table = ['prof-table', search.span && ['-w', bothSidesMeet(listing.ends, search)]];
    return `prof-diff ${sides.join(' ')} ${comparison} | ${shellLine(table)}`;
}

const commandFor = (cards, query) =>
    pasteable(cards.length > 1 ? comparingCommand(cards, query) : singleCommand(cards[0], query));
