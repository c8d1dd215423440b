// tables.js - makes a Grid of each table that prof-table wrote.
// Cells stay as that tool wrote them. Rows are kept as markup, which is parsed only for the page
// that is shown: 100,000 rows of elements would take seconds.

const CELL = /<td([^>]*)>(.*?)<\/td>/gs;
const ENTITIES = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#39;': "'" };

const unescaped = markup => markup.replace(/&[#\w]+;/g, name => ENTITIES[name] ?? name);

// A figure's exact value is in data-value, and the whole of a shortened name is in title.
function readCell({ size }, [, attributes, shown]) {
    const whole = / title="([^"]*)"/.exec(attributes)?.[1] ?? shown;
    const text = unescaped(whole);
    if (!size) return { text, value: text || null };
    const value = parseFloat(/ data-value="([^"]*)"/.exec(attributes)?.[1] ?? text);
    return { text: `${text} ${text.replaceAll(',', '')}`, value: isNaN(value) ? null : value };
}

// `$markup` and `$text` cannot be the names of columns.
function readRow(columns, markup) {
    const row = { $markup: [], $text: '' };
    for (const cell of markup.matchAll(CELL)) {
        const column = columns[row.$markup.push(cell[0]) - 1];
        if (!column.sortable) continue;
        const { text, value } = readCell(column, cell);
        row[column.key] = value;
        row.$text += `${text}\n`;
    }
    return row;
}

function makeCell(markup, hintFor) {
    const line = html('tr', {});
    line.innerHTML = markup;
    const [cell] = line.cells;
    const hint = cell.title || hintFor(cell.textContent);
    cell.removeAttribute('title');
    if (hint) cell.replaceChildren(giveHint(html('span', {}, cell.textContent), hint));
    return cell;
}

function readColumns(figure) {
    const hints = new Map(
        [...figure.querySelectorAll('.terms dt')].map(term => [
            term.dataset.key,
            term.nextElementSibling.textContent,
        ]),
    );
    return [...figure.querySelectorAll('th')].map(({ dataset, className, textContent }, i) => ({
        key: dataset.column ?? className,
        title: textContent,
        hint: hints.get(dataset.column),
        size: className === 'number' ? 1 : undefined,
        sortable: 'column' in dataset,
        cell: row => makeCell(row.$markup[i], text => hints.get(`${dataset.column}=${text}`)),
    }));
}

const titleOf = figure =>
    [...document.querySelectorAll('h2, h3')].findLast(
        title => title.compareDocumentPosition(figure) & Node.DOCUMENT_POSITION_FOLLOWING,
    )?.textContent;

async function startTable(figure) {
    const first = [...figure.querySelectorAll('tbody tr')].map(line => line.innerHTML);
    const packed = figure.querySelector('.rest');
    const rest = packed ? (await unpack(packed.textContent)).trimEnd().split('\n') : [];
    const columns = readColumns(figure);
    const rows = [...first, ...rest].map(markup => readRow(columns, markup));

    const root = html('div', { class: 'grid', role: 'group', 'aria-label': titleOf(figure) });
    const pageSize = packed ? first.length : PAGE_SIZES.find(size => size >= first.length);
    new Grid(root, null, { textOf: row => row.$text, pageSize }).show(columns, rows, 'rows');
    figure.querySelector('.tally')?.remove();
    figure.querySelector('.scroll').replaceWith(root);
}

async function startTables() {
    startHints();
    for (const table of document.querySelectorAll('figure .prof-table'))
        await startTable(table.closest('figure'));
}
