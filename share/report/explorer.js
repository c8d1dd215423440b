// explorer.js - the controls that choose a card, a view, an interval and a search, and keep the
// chart and the tables in step with them.

const LOCK_HINT = 'Keeps this interval, also when the rank or the view changes.';

class Explorer {
    // `onCards` is given the chosen card, after the one that it is compared with.
    constructor(root, subject, cards, onCards) {
        Object.assign(this, { subject, cards, onCards });
        fillFromTemplate(root, 'explorer');
        this.part = partsOf(root);
        const field = (this.field = fieldsOf(root));
        const { axis } = subject;
        this.interval = new Interval(field, this.part('reversed-ends'), axis.unit, () =>
            this.redraw(),
        );
        this.chart = new Chart(this.part('chart'), axis, this.interval);
        this.table = new CardTable(root, row => this.markLife(row));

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
        addEventListener('scroll', () => this.keepHeadingsInView());
        new ResizeObserver(() => this.keepHeadingsInView()).observe(this.part('grid'));
    }

    // CSS cannot make them stick below the chart, since their table is in a box that scrolls.
    keepHeadingsInView() {
        const { table } = this.table.grid;
        const { top, height } = table.getBoundingClientRect();
        const covered = this.part('plot').getBoundingClientRect().bottom - top;
        const drop = Math.max(0, Math.min(covered, height - table.tHead.offsetHeight));
        table.tHead.style.setProperty('--drop', `${drop}px`);
    }

    // Shows the chosen cards in the chosen view. Each card and each graph has a clock of its own.
    choose(newClock = false) {
        const { subject, field } = this;
        const [base, card] = [field.base, field.card].map(({ value }) => this.cards[value]);
        this.shown = base ? [base, card] : [card];
        this.showSwitch(subject.views(card));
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
        this.interval.setExtent(extentOf(this.series), newClock);
        this.onCards?.(this.shown);
    }

    showSwitch(views) {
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

    markLife(row) {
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

async function startExplorers() {
    const set = await loadSets('[data-profile]');
    for (const [id, subject] of [
        ['dynamic', DYNAMIC],
        ['static', STATIC],
    ]) {
        const root = document.getElementById(id);
        const cards = findCards(set, subject.sets);
        if (cards.length)
            new Explorer(root, subject, cards, subject === DYNAMIC ? startHolders() : null);
        else
            root?.replaceWith(
                html('p', { class: 'missing' }, 'No records of this kind are in the page.'),
            );
    }
}
