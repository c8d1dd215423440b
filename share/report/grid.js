// grid.js - the page's one table: it sorts, searches and turns pages.
// Its rows are records, or the differences within pairs of them. A column is { key, title }, with:
//   hint                a sentence that explains the title
//   size, unit, digits  for a figure, which is shown in units of that size
//   unknown             where a missing figure sorts; without it, last in both directions
//   read(row)           the value to sort by, if it is not row[key]
//   kind                the class of its heading, if that is not the key
//   sortable: false     for a plain heading
//   cell(row, side)     a <td>, or what goes in one; undefined leaves the cell as it would be

const PAGE_SIZES = [10, 20, 50, 100, 1000];

function showCell(column, row, side, value = row[column.key]) {
    const own = column.cell?.(row, side);
    if (own instanceof HTMLTableCellElement) return own;
    if (!column.size) return html('td', { class: column.key }, own ?? value ?? UNKNOWN);
    const signed = Boolean(row.sides);
    const trend = signed && column.unit !== 'ms' && value ? (value > 0 ? ' more' : ' less') : '';
    const text = own ?? decimal(value === null ? null : value / column.size, column.digits, signed);
    return html('td', { class: `number${trend}` }, text);
}

function sortedBy({ key, size, read, unknown = null }, rows, descending) {
    const valueOf = read ?? (row => row[key] ?? (row.sides ? null : unknown));
    const compare = size ? (a, b) => (a > b) - (a < b) : compareTexts;
    return rows
        .map(row => ({ row, value: valueOf(row) }))
        .sort(({ value: a }, { value: b }) => {
            if (a === null || b === null) return (a === null) - (b === null);
            return descending ? compare(b, a) : compare(a, b);
        })
        .map(({ row }) => row);
}

class Grid {
    // `onPoint` is given the row under the pointer or the focus, or null. With `textOf`, which
    // gives what a row says, there is a field to search it.
    constructor(root, onPoint, { textOf, pageSize = PAGE_SIZES[0] } = {}) {
        Object.assign(this, { onPoint, textOf, pageSize, sort: null });
        this.head = html('tr', {});
        this.body = html('tbody', {});
        this.table = html('table', {}, html('thead', {}, this.head), this.body);
        this.finder = html('input', {
            type: 'search',
            name: 'find',
            placeholder: 'Search',
            'aria-label': 'Search this table',
            input: () => this.arrange(),
        });
        fill(
            root,
            textOf && this.finder,
            html('div', { class: 'scroll' }, this.table),
            this.makePager(),
        );
    }

    makePager() {
        const turn = (name, label, page) =>
            html(
                'button',
                { name, 'aria-label': `${name} page`, click: () => this.turnTo(page()) },
                label,
            );
        const resize = event => {
            this.pageSize = Number(event.target.value);
            this.turnTo(0);
        };
        const sizes = html(
            'select',
            { name: 'page-size', 'aria-label': 'Page size', change: resize },
            [...new Set([this.pageSize, ...PAGE_SIZES])]
                .sort((a, b) => a - b)
                .map(value => html('option', { value }, `${value} a page`)),
        );
        sizes.value = this.pageSize;
        this.back = [turn('first', '«', () => 0), turn('previous', '‹', () => this.page - 1)];
        this.forth = [turn('next', '›', () => this.page + 1), turn('last', '»', () => Infinity)];
        this.turners = html('span', { class: 'turners' }, sizes, this.back, this.forth);
        this.tally = html('span', { class: 'tally', role: 'status' });
        return html('div', { class: 'pager' }, this.tally, this.turners);
    }

    // The rows keep their order until sorted. With `sideNames`, each is a difference with `sides`.
    show(columns, rows, noun, sideNames) {
        Object.assign(this, { columns, allRows: rows, noun, sideNames });
        fill(
            this.head,
            columns.map(column => this.heading(column)),
        );
        this.arrange();
    }

    // A row is found if it has every word, in any case.
    search() {
        const words = this.finder.value.toLowerCase().match(/\S+/g);
        if (!words) return this.allRows;
        return this.allRows.filter(row => {
            const text = this.textOf(row).toLowerCase();
            return words.every(word => text.includes(word));
        });
    }

    arrange() {
        const { key, descending } = this.sort ?? {};
        const sorted = key && this.columns.find(column => column.key === key);
        this.rows = sorted ? sortedBy(sorted, this.search(), descending) : this.search();
        this.columns.forEach((column, i) => {
            const order = descending ? 'descending' : 'ascending';
            this.head.cells[i].ariaSort = column === sorted ? order : null;
        });
        this.turnTo(0);
    }

    // Figures start from the largest and text from A; the third click undoes the sort.
    sortBy({ key, size }) {
        const descending = Boolean(size);
        if (this.sort?.key !== key) this.sort = { key, descending };
        else if (this.sort.descending === descending) this.sort = { key, descending: !descending };
        else this.sort = null;
        this.arrange();
    }

    turnTo(page) {
        const last = Math.max(0, Math.ceil(this.rows.length / this.pageSize) - 1);
        this.page = Math.min(page, last);
        const first = this.page * this.pageSize;
        const rows = this.rows.slice(first, first + this.pageSize);
        fill(
            this.body,
            rows.map(row => this.line(row)),
        );
        skipRepeatedHints(this.body);
        fill(this.tally, this.describe(first, rows.length));
        this.enableTurners(last);
        this.onPoint?.(null);
    }

    describe(first, count) {
        const range = count ? `${decimal(first + 1)}–${decimal(first + count)} of ` : '';
        const searched = this.rows.length < this.allRows.length;
        const among = searched ? `, found among ${decimal(this.allRows.length)}` : '';
        const noun = this.rows.length === 1 ? this.noun.replace(/s\b/, '') : this.noun;
        return `${range}${decimal(this.rows.length)} ${noun}${among}`;
    }

    // A button that is disabled would lose the focus, so it hands it to the other direction.
    enableTurners(last) {
        const focused = document.activeElement;
        this.back.forEach(button => (button.disabled = this.page === 0));
        this.forth.forEach(button => (button.disabled = this.page === last));
        if (focused.disabled) (this.page ? this.back[1] : this.forth[0]).focus();
        this.turners.hidden = last === 0 && this.rows.length <= PAGE_SIZES[0];
    }

    heading(column) {
        const { key, title, hint, size, unit, kind = key, sortable = true } = column;
        const label = [title, unit && html('small', {}, `${this.sideNames ? 'Δ ' : ''}${unit}`)];
        const sorter = { name: key, click: () => this.sortBy(column) };
        return html(
            'th',
            { class: size ? 'number' : kind, scope: 'col', 'data-column': sortable && key },
            html(
                'div',
                {},
                sortable ? html('button', sorter, label) : html('span', {}, label),
                hint && hintMark(title, hint),
            ),
        );
    }

    // The listeners by which a line tells `onPoint` of its row.
    pointListeners(row) {
        if (!this.onPoint) return {};
        const [point, leave] = [() => this.onPoint(row), () => this.onPoint(null)];
        return { pointerenter: point, focusin: point, pointerleave: leave, focusout: leave };
    }

    line(row) {
        const line = html(
            'tr',
            { tabindex: this.onPoint ? 0 : false, ...this.pointListeners(row) },
            this.columns.map(column => showCell(column, row)),
        );
        if (row.sides) this.makeOpenable(line, row);
        return line;
    }

    sideLine(row, side) {
        const record = row.sides[side];
        const values = { ...record, status: '', name: this.sideNames[side] };
        return html(
            'tr',
            { class: 'side', ...this.pointListeners(row) },
            this.columns.map(column => showCell(column, record, side, values[column.key])),
        );
    }

    // A difference opens to show the two records behind it.
    makeOpenable(line, row) {
        const details = row.sides.flatMap((record, i) => (record ? this.sideLine(row, i) : []));
        const toggle = () => {
            const open = !details[0].isConnected;
            if (open) line.after(...details);
            else details.forEach(detail => detail.remove());
            line.setAttribute('aria-expanded', open);
        };
        line.setAttribute('aria-expanded', false);
        line.addEventListener('click', ({ target }) => target.closest('button, .term') || toggle());
        line.addEventListener('keydown', event => {
            if (event.target !== line || !['Enter', ' '].includes(event.key)) return;
            event.preventDefault();
            toggle();
        });
    }
}
