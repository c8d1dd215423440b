// holders.js - what holds the memory at the peak, on the cards that the explorer shows.

// Beside the whole process, the global curves are of the one component that has tensors.
function holdingComponent(card) {
    const curves = [...new Set(card.rows('global').map(point => point.series))].map(describeCurve);
    return curves.find(({ owner, figure }) => figure === 'allocated' && owner !== 'APP')?.owner;
}

// A set that is over the budget does not add up to the peak.
function peakWords(card, isCut) {
    const rows = card.rows('holders');
    if (!rows.length || rows[0].at_us === null) return card.label;
    const component = holdingComponent(card);
    const total = !isCut && showSize(rows.reduce((sum, { bytes }) => sum + bytes, 0));
    const words = [component && `peak of ${component}:`, total, 'at'].filter(Boolean);
    return `${card.label} (${words.join(' ')} ${showMilliseconds(rows[0].at_us)})`;
}

// Replaces the table of all cards' holders. Gives the function that shows those of some cards.
function startHolders(set) {
    const root = document.getElementById('holders');
    if (!root) return null;
    fill(root, document.querySelector('#card-holders').content.cloneNode(true));
    const table = new CardTable(root, set, null, { textOf: row => row.name ?? '' });
    return cards => {
        const peaks = cards.map(card => peakWords(card, set(`${card.run}-holders`).cut));
        fill(table.part('whose'), `${peaks.reverse().join(' minus ')}.`);
        table.gather(HOLDERS, cards);
        table.show({});
    };
}
