// explorer.js - the controls that choose a card, a view, an interval and a search, and keep the
// chart and the table in step with them.

const STATUS = { key: 'status', title: 'Status' };

const figureIn = (input, unit) => (input.value === '' ? null : input.valueAsNumber * unit);

class Explorer {
    constructor(root, subject, cards, set) {
        Object.assign(this, { subject, cards, set, zooms: [], view: undefined });
        fill(root, document.querySelector('#explorer').content.cloneNode(true));
        this.part = name => root.querySelector(`.${name}`);
        this.field = Object.fromEntries(
            [...root.querySelectorAll('[name]')].map(field => [field.name, field]),
        );
        this.chart = new Chart(this.part('chart'), subject.axis, this);
        this.grid = new Grid(this.part('grid'), row => this.point(row));

        const options = () => cards.map(({ label }, value) => html('option', { value }, label));
        fill(this.field.card, options());
        this.field.base.append(...options());
        this.field.base.disabled = cards.length < 2;
        fill(this.part('switch-name'), subject.switchName);
        fill(this.part('unit'), subject.axis.name);
        this.listen();
        this.choose();
    }

    listen() {
        const on = (type, names, action) =>
            names.forEach(name => this.field[name].addEventListener(type, action));
        on('change', ['card', 'base'], () => this.choose(true));
        on('change', ['lock'], () => this.redraw());
        on('change', ['from', 'to'], () => this.typeSpan());
        on('click', ['reset-zoom'], () => this.setZooms([]));
        on('input', ['name', 'least', 'most', 'changed'], () => this.list());
        on('click', ['reset-search'], () => {
            ['name', 'least', 'most'].forEach(name => (this.field[name].value = ''));
            this.field.changed.checked = false;
            this.list();
        });
    }

    get span() {
        return this.zooms.at(-1) ?? null;
    }

    get locked() {
        return this.field.lock.checked;
    }

    setZooms(zooms) {
        if (this.locked) return;
        this.zooms = zooms;
        this.redraw();
    }

    zoomTo(span) {
        this.setZooms(span[0] < span[1] ? [...this.zooms, span] : this.zooms);
    }

    zoomOut() {
        this.setZooms(this.zooms.slice(0, -1));
    }

    // An end that is left empty stays where it is.
    typeSpan() {
        const ends = [this.field.from, this.field.to].map((input, i) =>
            Math.round(figureIn(input, this.subject.axis.unit) ?? this.shownSpan[i]),
        );
        this.zoomTo(ends);
    }

    // Takes up the chosen cards and view. Another clock makes an unlocked interval meaningless.
    choose(newClock = false) {
        const { subject, field } = this;
        const [base, card] = [field.base, field.card].map(({ value }) => this.cards[value]);
        this.shown = base ? [base, card] : [card];
        const views = subject.views(card);
        if (!views.some(([view]) => view === this.view)) [[this.view]] = views;
        if (newClock && !this.locked) this.zooms = [];
        fill(
            this.part('switch'),
            views.map(([view, title]) =>
                html(
                    'button',
                    {
                        value: view,
                        'aria-pressed': String(view === this.view),
                        click: () => {
                            this.view = view;
                            this.choose(subject === STATIC);
                            this.part('switch [aria-pressed="true"]').focus();
                        },
                    },
                    title,
                ),
            ),
        );

        this.series = this.shown
            .toReversed()
            .flatMap(each =>
                subject
                    .curves(each, this.view)
                    .map(series =>
                        base ? { ...series, label: `${each.label}: ${series.label}` } : series,
                    ),
            );
        this.gather();
        this.redraw();
    }

    gather() {
        const listing = (this.listing = this.subject.listing(this.view));
        const sides = this.shown.map(card =>
            card
                .rows(listing.set)
                .filter(row => this.subject.inView(row, this.view))
                .map(listing.adopt ?? (row => row)),
        );
        const known = ({ key }) => key === 'name' || sides.flat().some(row => row[key] !== null);
        const [name, ...figures] = listing.columns.filter(known);
        const compared = sides.length > 1;
        this.columns = [name, ...(compared ? [STATUS] : []), ...figures];
        this.rows = compared ? differences(listing, ...sides) : sides[0];
        this.obstacle = this.findObstacle(sides);
    }

    // Why there can be no table: rows that are missing would pass for differences.
    findObstacle(sides) {
        const { set, noun } = this.listing;
        const cut = this.shown.some(({ run }) => this.set(`${run}-${set}`).cut);
        if (cut && sides.length > 1)
            return `Some ${noun} are left out of this page, so it cannot pair them. Run the command below.`;
        const bare = this.shown.find((_, i) => !sides[i].length);
        if (!bare) return null;
        return `${cut ? 'This page' : 'The profile'} has no ${noun} for ${bare.label} in this view.`;
    }

    redraw() {
        const { field, span, locked } = this;
        this.chart.show(this.series, span, locked);
        this.part('no-curve').hidden = this.series.length > 0;
        this.shownSpan =
            span ?? (this.series.length ? this.chart.span : [0, Number.MAX_SAFE_INTEGER]);
        [field.from, field.to].forEach((input, i) => {
            input.value =
                span || this.series.length ? this.shownSpan[i] / this.subject.axis.unit : '';
            input.disabled = locked;
        });
        field['reset-zoom'].disabled = locked || !span;
        this.list();
    }

    search() {
        const { name, least, most, changed } = this.field;
        return {
            name: name.value,
            least: figureIn(least, KIB),
            most: figureIn(most, KIB),
            span: this.span,
            changed: changed.checked,
        };
    }

    list() {
        const { listing, obstacle } = this;
        const search = this.search();
        const rows = this.rows.filter(listing.keeps ?? (row => found(listing, row, search)));
        this.part('search').hidden = Boolean(listing.keeps || obstacle);
        this.part('grid').hidden = Boolean(obstacle);
        fill(this.part('no-rows'), obstacle).hidden = !obstacle;
        const sideNames = this.shown.length > 1 && this.shown.map(({ label }) => label);
        this.grid.show(this.columns, rows, listing.noun, sideNames);
        fill(this.part('pipeline'), this.command(search));
    }

    point(row) {
        const sides = row ? (row.sides ?? [row]) : [];
        this.chart.mark(
            sides.flatMap((side, i) => {
                if (!side) return [];
                const life = this.listing.life(side);
                const owner = row.sides ? `${this.shown[i].label}: ` : '';
                return { ...life, verbs: life.verbs.map(verb => owner + verb) };
            }),
        );
    }

    // What to type for the same rows or, comparing, for all the differences of that name.
    command(search) {
        const { listing, subject, shown } = this;
        const bytes = (size, round) => (size === null ? '' : Math.max(0, round(size)));
        const sizes = `${bytes(search.least, Math.ceil)}..${bytes(search.most, Math.floor)}`;
        const compared = shown.length > 1;
        const span = !compared && search.span;
        const options =
            listing === COMPONENTS
                ? compared
                    ? ['--min-size', '0']
                    : []
                : [
                      ...(search.name ? ['--name', search.name] : []),
                      ...(sizes === '..' || compared ? [] : ['--size', sizes]),
                      ...subject.viewOptions(this.view),
                      ...(span ? subject.spanOptions(span) : []),
                      ...(span && search.changed ? ['--changed'] : []),
                  ];
        const [first, second] = shown.map(({ profile, selector }) =>
            ['prof-memory', listing.set, profile, ...[...selector, ...options].map(shellWord)].join(
                ' ',
            ),
        );
        return `${compared ? `prof-diff <(${first}) <(${second})` : first} | prof-table`;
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
        if (cards.length) new Explorer(root, subject, cards, set);
        else
            root?.replaceWith(
                html('p', { class: 'missing' }, 'No records of this kind are in the page.'),
            );
    }
}
