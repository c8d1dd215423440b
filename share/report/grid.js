// grid.js - a sortable, paged table of records, or of the differences within pairs of them.
// A column is { key, title } for text, with { unit, size, digits } for a figure. `unknown` is
// where a missing figure sorts; without it, such rows come last in both directions.

const PAGE_SIZES = [10, 20, 50, 100];

function showCell(column, value, signed) {
    if (!column.size) return html('td', { class: column.key }, value ?? UNKNOWN);
    const trend = signed && column.unit !== 'ms' && value ? (value > 0 ? ' more' : ' less') : '';
    const text = decimal(value === null ? null : value / column.size, column.digits, signed);
    return html('td', { class: `number${trend}` }, text);
}

function ordering({ key, unknown = null }, descending, compared) {
    const valueOf = row => row[key] ?? (compared ? null : unknown);
    return (first, second) => {
        const [a, b] = [valueOf(first), valueOf(second)];
        if (a === null || b === null) return (a === null) - (b === null);
        return ((a > b) - (a < b)) * (descending ? -1 : 1);
    };
}

class Grid {
    // `onPoint` is given the row under the pointer or the focus, or null.
    constructor(root, onPoint) {
        Object.assign(this, { onPoint, sort: null, pageSize: PAGE_SIZES[0] });
        this.table = html('table', {});
        this.tally = html('span', { class: 'tally' });
        const turn = (name, label, page) =>
            html(
                'button',
                { name, 'aria-label': `${name} page`, click: () => this.turnTo(page()) },
                label,
            );
        this.back = [turn('first', '«', () => 0), turn('previous', '‹', () => this.page - 1)];
        this.forth = [turn('next', '›', () => this.page + 1), turn('last', '»', () => Infinity)];
        const resize = event => {
            this.pageSize = Number(event.target.value);
            this.turnTo(0);
        };
        const sizes = html(
            'select',
            { name: 'page-size', 'aria-label': 'Page size', change: resize },
            PAGE_SIZES.map(value => html('option', { value }, `${value} a page`)),
        );
        fill(
            root,
            html('div', { class: 'scroll' }, this.table),
            html('div', { class: 'pager' }, this.tally, sizes, this.back, this.forth),
        );
    }

    // The rows come in their natural order. With `sideNames`, each is a difference with `sides`.
    show(columns, rows, noun, sideNames) {
        Object.assign(this, { columns, natural: rows, noun, sideNames });
        this.arrange();
    }

    arrange() {
        const column = this.columns.find(({ key }) => key === this.sort?.key);
        this.rows = [...this.natural];
        if (column) this.rows.sort(ordering(column, this.sort.descending, Boolean(this.sideNames)));
        this.turnTo(0);
    }

    // Figures start from the largest and text from A; the third click undoes the sort.
    sortBy({ key, size }) {
        const descending = Boolean(size);
        if (this.sort?.key !== key) this.sort = { key, descending };
        else if (this.sort.descending === descending) this.sort = { key, descending: !descending };
        else this.sort = null;
        this.arrange();
        this.table.querySelector(`th [name="${key}"]`).focus();
    }

    turnTo(page) {
        const last = Math.max(0, Math.ceil(this.rows.length / this.pageSize) - 1);
        this.page = Math.min(page, last);
        const first = this.page * this.pageSize;
        const rows = this.rows.slice(first, first + this.pageSize);
        fill(
            this.table,
            html(
                'thead',
                {},
                html(
                    'tr',
                    {},
                    this.columns.map(column => this.heading(column)),
                ),
            ),
            html(
                'tbody',
                {},
                rows.map(row => this.line(row)),
            ),
        );
        const range = rows.length
            ? `${decimal(first + 1)}–${decimal(first + rows.length)} of `
            : '';
        fill(this.tally, `${range}${decimal(this.rows.length)} ${this.noun}`);
        this.back.forEach(button => (button.disabled = this.page === 0));
        this.forth.forEach(button => (button.disabled = this.page === last));
        this.onPoint(null);
    }

    heading(column) {
        const { key, title, size, unit } = column;
        const order = this.sort?.key === key && (this.sort.descending ? 'descending' : 'ascending');
        return html(
            'th',
            { class: size ? 'number' : key, 'aria-sort': order },
            html(
                'button',
                { name: key, click: () => this.sortBy(column) },
                title,
                size && html('small', {}, `${this.sideNames ? 'Δ ' : ''}${unit}`),
            ),
        );
    }

    line(row) {
        const [point, leave] = [() => this.onPoint(row), () => this.onPoint(null)];
        const line = html(
            'tr',
            { tabindex: 0, pointerenter: point, focus: point, pointerleave: leave, blur: leave },
            this.columns.map(column => showCell(column, row[column.key], Boolean(row.sides))),
        );
        if (row.sides) this.makeOpenable(line, row.sides);
        return line;
    }

    // A difference opens to show the two records behind it.
    makeOpenable(line, sides) {
        const details = sides.flatMap((side, i) =>
            side
                ? html(
                      'tr',
                      { class: 'side' },
                      this.columns.map(column =>
                          showCell(
                              column,
                              { ...side, status: '', name: this.sideNames[i] }[column.key],
                              false,
                          ),
                      ),
                  )
                : [],
        );
        const toggle = () => {
            const open = !details[0].isConnected;
            if (open) line.after(...details);
            else details.forEach(detail => detail.remove());
            line.setAttribute('aria-expanded', open);
        };
        line.setAttribute('aria-expanded', false);
        line.addEventListener('click', toggle);
        line.addEventListener('keydown', event => event.key === 'Enter' && toggle());
    }
}
