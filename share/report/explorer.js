// explorer.js - the controls that choose a card, a view, an interval and a search, and keep the
// chart and the tables in step with them.

const LOCK_HINT = 'Keeps this interval, also when the rank or the view changes.';

const isInTimeline = card => card.run === 'run' && document.querySelector('#timeline .timeline');

// The sum of a timestamp, which has more digits than a double, and an offset; both in microseconds.
function addToStamp(stamp, offset) {
    const ns = BigInt(stamp.replace('.', '')) + BigInt(Math.round(1000 * offset));
    return `${ns / 1000n}.${String(ns % 1000n).padStart(3, '0')}`;
}

function showInTimeline({ rank, capture, device, name, alloc_us, zero_at_us }) {
    const at_us = alloc_us === null ? null : addToStamp(zero_at_us, alloc_us);
    const detail = { rank, capture, device, name, at_us, offset_us: alloc_us };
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

// A table of one card's rows, or of the differences between two cards', and its command.
class CardTable {
    // The last arguments are Grid's.
    constructor(root, set, ...grid) {
        Object.assign(this, { set, part: name => root.querySelector(`.${name}`) });
        this.grid = new Grid(this.part('grid'), ...grid);
    }

    gather(listing, cards, inView = () => true) {
        const sides = cards.map(card =>
            card
                .rows(listing.set)
                .filter(inView)
                .map(listing.adopt ?? (row => row)),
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
        this.cut = cards.some(({ run }) => this.set(`${run}-${listing.set}`).cut);
        this.obstacle = this.findObstacle(sides);
    }

    // Why there can be no table: rows that are missing would pass for differences.
    findObstacle(sides) {
        const [{ noun }, { cut }] = [this.listing, this];
        if (cut && sides.length > 1)
            return `This page lacks some ${noun}, so it cannot pair them. Run the command below.`;
        const bare = this.cards.find((_, i) => !sides[i].length);
        if (!bare) return null;
        const source = cut ? 'This page' : 'The profile';
        return `${source} has no ${noun} for ${bare.label} in this view.`;
    }

    // `query` is as in commands.js, less the listing.
    show({ options = [], tests = [], search = NO_SEARCH }) {
        const { listing, cards, obstacle } = this;
        const rows = this.rows.filter(row => found(listing, row, search));
        this.part('grid').hidden = Boolean(obstacle);
        fill(this.part('no-rows'), obstacle).hidden = !obstacle;
        const sideNames = cards.length > 1 && cards.map(({ label }) => label);
        this.grid.show(this.columns, rows, listing.noun, sideNames);
        const command = commandFor(cards, { listing, options, tests, search });
        fill(this.part('pipeline'), command).hidden = Boolean(obstacle) && !this.cut;
    }
}

class Explorer {
    // `onCards` is given the chosen card, after the one that it is compared with.
    constructor(root, subject, cards, set, onCards) {
        Object.assign(this, { subject, cards, onCards });
        fill(root, document.querySelector('#explorer').content.cloneNode(true));
        this.part = name => root.querySelector(`.${name}`);
        const field = (this.field = Object.fromEntries(
            [...root.querySelectorAll('[name]')].map(each => [each.name, each]),
        ));
        const { axis } = subject;
        this.interval = new Interval(field, this.part('reversed-ends'), axis.unit, () =>
            this.redraw(),
        );
        this.chart = new Chart(this.part('chart'), axis, this.interval);
        this.table = new CardTable(root, set, row => this.point(row));

        const options = () => cards.map(({ label }, value) => html('option', { value }, label));
        fill(field.card, options());
        field.base.append(...options());
        field.card.parentNode.hidden = cards.length < 2 && !cards[0].options.length;
        field.base.parentNode.hidden = cards.length < 2;
        fill(this.part('switch-name'), subject.switchName);
        this.part('switch').setAttribute('aria-label', subject.switchName);
        fill(this.part('unit'), axis.name);
        giveHint(field.lock, LOCK_HINT);
        this.listen();
        this.choose();
    }

    listen() {
        const on = (type, names, action) =>
            names.forEach(name => this.field[name].addEventListener(type, action));
        on('change', ['card'], () => this.choose(true));
        on('change', ['base'], () => this.choose());
        on('input', ['name', 'least', 'most', 'changed'], () => this.list());
        on('click', ['reset-search'], () => {
            ['name', 'least', 'most'].forEach(name => (this.field[name].value = ''));
            this.field.changed.checked = false;
            this.list();
        });
    }

    // Takes up the chosen cards and view.
    choose(newClock = false) {
        const { subject, field } = this;
        const [base, card] = [field.base, field.card].map(({ value }) => this.cards[value]);
        this.shown = base ? [base, card] : [card];
        this.offer(subject.views(card));
        this.series = this.shown
            .toReversed()
            .flatMap(each =>
                subject
                    .curves(each, this.view)
                    .map(series =>
                        base ? { ...series, label: `${each.label}: ${series.label}` } : series,
                    ),
            );
        const inView = row => subject.inView(row, this.view);
        this.table.gather(subject.listing(this.view), this.shown, inView);
        this.describeTable();
        this.interval.cover(extentOf(this.series), newClock);
        this.onCards?.(this.shown);
    }

    offer(views) {
        if (!views.some(({ view }) => view === this.view)) this.view = views[0].view;
        const button = ({ view, title, hint }) => {
            const click = () => {
                this.view = view;
                this.choose(this.subject === STATIC);
                this.part('switch [aria-pressed="true"]').focus();
            };
            const pressed = String(view === this.view);
            const choice = html('button', { value: view, 'aria-pressed': pressed, click }, title);
            return hint ? giveHint(choice, hint) : choice;
        };
        fill(this.part('switch'), views.map(button));
    }

    // The empty size fields show the least and the most that there is to find.
    describeTable() {
        const { listing, rows, obstacle } = this.table;
        const sizes = rows.map(row => row[listing.size]).filter(bytes => bytes !== null);
        const end = (pick, round) =>
            sizes.length ? round((100 * sizes.reduce((a, b) => pick(a, b))) / KIB) / 100 : '';
        this.field.least.placeholder = end(Math.min, Math.floor);
        this.field.most.placeholder = end(Math.max, Math.ceil);
        this.part('search').hidden = Boolean(obstacle);
        this.part('search').classList.toggle('by-name', !listing.ends);

        const [base, card] = this.shown;
        fill(this.part('size-name'), card ? 'Size difference' : 'Size');
        fill(
            this.part('pairing'),
            card && `${card.label} minus ${base.label}. Open a row to see both sides.`,
        ).hidden = Boolean(!card || obstacle);
    }

    redraw() {
        this.chart.show(this.series);
        this.part('no-curve').hidden = this.series.length > 0;
        this.list();
    }

    search() {
        const { name, least, most, changed } = this.field;
        if (!this.table.listing.ends) return { ...NO_SEARCH, name: name.value };
        return {
            name: name.value,
            least: figureIn(least, KIB),
            most: figureIn(most, KIB),
            span: changed.checked ? this.interval.shown : this.interval.span,
            changed: changed.checked,
        };
    }

    list() {
        const { least, most } = this.field;
        const search = this.search();
        flagReversal([least, most], [search.least, search.most], this.part('reversed-sizes'));
        this.table.show({ ...this.subject.selection(this.view), search });
    }

    point(row) {
        const sides = row ? (row.sides ?? [row]) : [];
        this.chart.mark(
            sides.flatMap((side, i) => {
                if (!side) return [];
                const life = this.table.listing.life(side);
                const owner = row.sides ? `${this.shown[i].label}: ` : '';
                return { ...life, verbs: life.verbs.map(verb => owner + verb) };
            }),
        );
    }
}

// Replaces the table of all cards' holders. Gives the function that shows those of some cards.
function startHolders(set) {
    const root = document.getElementById('holders');
    if (!root) return null;
    fill(root, document.querySelector('#card-holders').content.cloneNode(true));
    const table = new CardTable(root, set, null, { textOf: row => row.name ?? '' });
    const peakOf = card => {
        const rows = card.rows('holders');
        const total = showSize(rows.reduce((sum, { bytes }) => sum + bytes, 0));
        const whole = !set(`${card.run}-holders`).cut;
        if (!rows.length || rows[0].at_us === null) return card.label;
        return `${card.label} (${whole ? `${total} ` : ''}at ${DYNAMIC.axis.show(rows[0].at_us)})`;
    };
    return cards => {
        fill(table.part('whose'), `${cards.map(peakOf).reverse().join(' minus ')}.`);
        table.gather(HOLDERS, cards);
        table.show({});
    };
}

async function startExplorers() {
    const set = await loadSets('[data-profile]');
    for (const [id, subject] of [
        ['dynamic', DYNAMIC],
        ['static', STATIC],
    ]) {
        const root = document.getElementById(id);
        const cards = findCards(set, subject.sets);
        if (cards.length)
            new Explorer(root, subject, cards, set, subject === DYNAMIC ? startHolders(set) : null);
        else
            root?.replaceWith(
                html('p', { class: 'missing' }, 'No records of this kind are in the page.'),
            );
    }
}
