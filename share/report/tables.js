// tables.js - makes a Grid of each table that prof-table wrote.
// Cells stay as that tool wrote them. A row is a string of its markup, and becomes elements only
// on the page that is shown: 100,000 rows of elements would take seconds to make.

const ENTITIES = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#39;': "'" };

const LONG_WORD = /\S{21}/; // which may be broken to fit on paper

// A phone shows three or four columns without scrolling, so there these come first.
const PHONE = matchMedia('screen and (width < 760px)');
const KEY_COLUMNS = {
    'changed-kernels-table': ['type', 'name', 'delta_total_us', 'delta_pct'],
    'changed-calls-table': ['name', 'delta_total_us', 'delta_pct'],
    'changed-peaks-table': ['rank', 'component', 'delta_allocated_bytes'],
    'findings-table': ['rule', 'gain_us', 'stake_us'],
    'path-table': ['rank', 'kind', 'time_us', 'share_pct'],
    'steps-table': ['rank', 'step', 'step_us', 'capture_us', 'computing_us'],
    'gaps-table': ['before', 'after', 'total_us', 'share_pct'],
    'causes-table': ['cause', 'total_us', 'share_pct'],
    'ops-table': ['rank', 'group', 'op', 'wait_us'],
    'links-table': ['src', 'dst', 'gb_per_s', 'relative'],
    'kernels-table': ['type', 'name', 'total_us', 'share_pct'],
    'operators-table': ['op', 'total_us', 'share_pct'],
    'sources-table': ['source', 'total_us', 'share_pct'],
    'calls-table': ['name', 'total_us', 'share_pct'],
    'prediction-table': ['chip', 'total_us', 'speedup'],
    'peaks-table': ['rank', 'component', 'allocated_bytes', 'reserved_bytes'],
};

const unescaped = markup => markup.replace(/&[#\w]+;/g, name => ENTITIES[name] ?? name);
// Unlike outerHTML, this escapes the < of a name in an attribute, in every browser.
const markupOf = line => new XMLSerializer().serializeToString(line);
const cellOf = (row, i) => row.split('</td>', i + 1)[i];

// The whole of a shortened name is in its cell's title.
const textIn = markup =>
    unescaped(markup.replace(/<td[^>]* title="([^"]*)">[^<]*|<[^>]*>/g, ' $1')).trim();

// A figure's exact value is in data-value.
function figureInCell(cell) {
    const figure = parseFloat(/<td[^>]* data-value="([^"]*)"/.exec(cell)?.[1] ?? textIn(cell));
    return isNaN(figure) ? null : figure;
}

// 1,024 is also found as 1024.
function searchedText(row) {
    const text = textIn(row);
    return `${text} ${text.replaceAll(',', '')}`;
}

function makeCell(markup, hintFor) {
    const line = html('tr', {});
    line.innerHTML = markup;
    const [cell] = line.cells;
    const hint = cell.title || hintFor(cell.textContent);
    cell.removeAttribute('title');
    if (!LONG_WORD.test(cell.textContent)) cell.classList.add('short-words');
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
    return [...figure.querySelectorAll('th')].map(({ dataset, className, textContent }, i) => {
        const read = className === 'number' ? figureInCell : cell => textIn(cell) || null;
        return {
            key: dataset.column,
            kind: className,
            title: textContent,
            hint: hints.get(dataset.column),
            size: className === 'number' ? 1 : undefined,
            sortable: 'column' in dataset,
            read: row => read(cellOf(row, i)),
            cell: row => makeCell(cellOf(row, i), text => hints.get(`${dataset.column}=${text}`)),
        };
    });
}

function inScreenOrder(columns, keys = []) {
    if (!PHONE.matches) return columns;
    const leading = keys.flatMap(key => columns.filter(column => column.key === key));
    return [...new Set([...leading, ...columns])];
}

const titleOf = figure =>
    [...document.querySelectorAll('h2, h3')].findLast(
        title => title.compareDocumentPosition(figure) & Node.DOCUMENT_POSITION_FOLLOWING,
    )?.textContent;

async function startTable(figure) {
    const first = [...figure.querySelectorAll('tbody tr')].map(markupOf);
    const packed = figure.querySelector('.rest');
    const rest = packed ? (await unpack(packed.textContent)).trimEnd().split('\n') : [];

    const root = html('div', { class: 'grid', role: 'group', 'aria-label': titleOf(figure) });
    const pageSize = packed ? first.length : PAGE_SIZES.find(size => size >= first.length);
    const grid = new Grid(root, null, { textOf: searchedText, pageSize });
    const [columns, rows] = [readColumns(figure), first.concat(rest)];
    const show = () => grid.show(inScreenOrder(columns, KEY_COLUMNS[figure.id]), rows, 'rows');
    show();
    PHONE.addEventListener('change', show);
    figure.querySelector('.tally')?.remove();
    figure.querySelector('.scroll').replaceWith(root);
}

// A browser leaves a control where it is if the least bit of it shows.
function revealFocus({ target }) {
    if (target.matches(':is(.scroll, nav) :focus-visible'))
        target.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

async function startTables() {
    addEventListener('focusin', revealFocus);
    for (const table of document.querySelectorAll('figure .prof-table'))
        await startTable(table.closest('figure'));
}
