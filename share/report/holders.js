// holders.js - what holds the memory at the peak, on the cards that the explorer shows.

// Beside the whole process, the global curves are of the one component that has tensors.
function holdingComponent(card) {
    const curves = [...new Set(card.rows('global').map(point => point.series))].map(describeCurve);
    return curves.find(({ owner, figure }) => figure === 'allocated' && owner !== 'APP')?.owner;
}

// Holders that were cut to the page's budget do not add up to the peak.
function peakWords(card) {
    const rows = card.rows('holders');
    if (!rows.length || rows[0].at_us === null) return card.label;
    const component = holdingComponent(card);
    const total = !card.isCut('holders') && showSize(sumOf(rows, 'bytes'));
    const words = [component && `peak of ${component}:`, total, 'at'].filter(Boolean);
    return `${card.label} (${words.join(' ')} ${showMilliseconds(rows[0].at_us)})`;
}

// Replaces the table of all cards' holders. Gives the function that shows those of some cards.
function startHolders() {
    const root = document.getElementById('holders');
    if (!root) return null;
    fillFromTemplate(root, 'card-holders');
    const table = new CardTable(root, null, { textOf: row => row.name ?? '' });
    return cards => {
        fill(table.part('whose'), `${cards.map(peakWords).reverse().join(' minus ')}.`);
        table.gather(HOLDERS, cards);
        table.show({});
    };
}
