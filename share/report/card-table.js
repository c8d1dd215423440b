// card-table.js - a table of one card's rows, or of two cards' differences, and its command.

class CardTable {
    constructor(root, onPoint, gridOptions) {
        this.part = partsOf(root);
        this.grid = new Grid(this.part('grid'), onPoint, gridOptions);
    }

    gather(listing, cards, inView = () => true) {
        const sides = cards.map(card =>
            card
                .rows(listing.set)
                .filter(inView)
                .map(listing.prepare ?? (row => row)),
        );
        const known = ({ key, always }) =>
            always || sides.some(rows => rows.some(row => row[key] !== null));
        const [name, ...figures] = listing.columns.filter(known);
        const compared = sides.length > 1;
        const jumps = listing === TENSORS && cards.some(isInTimeline);
        Object.assign(this, { listing, cards });
        this.columns = [name, compared && STATUS, jumps && jumpColumn(cards), ...figures].filter(
            Boolean,
        );
        this.rows = compared ? differences(listing, ...sides) : sides[0];
        this.cut = cards.some(card => card.isCut(listing.set));
        this.obstacle = this.findObstacle(sides);
    }

    // Why there can be no table: rows that are missing would pass for differences.
    findObstacle(sides) {
        const { cut } = this;
        const { noun } = this.listing;
        if (cut && sides.length > 1)
            return `This page lacks some ${noun}, so it cannot pair them. Run the command below.`;
        const bare = this.cards.find((_, i) => !sides[i].length);
        if (!bare) return null;
        const source = cut ? 'This page' : 'The profile';
        return `${source} has no ${noun} for ${bare.label} in this view.`;
    }

    // Takes a query as in commands.js, less the listing.
    show({ options = [], tests = [], search = NO_SEARCH }) {
        const { listing, cards, obstacle } = this;
        const rows = this.rows.filter(row => isFound(listing, row, search));
        this.part('grid').hidden = Boolean(obstacle);
        fill(this.part('no-rows'), obstacle).hidden = !obstacle;
        const sideNames = cards.length > 1 && cards.map(({ label }) => label);
        this.grid.show(this.columns, rows, listing.noun, sideNames);
        const command = commandFor(cards, { listing, options, tests, search });
        fill(this.part('pipeline'), command).hidden = Boolean(obstacle) && !this.cut;
    }
}
