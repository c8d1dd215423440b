// audits.mjs - walks over the whole page. Each runs in the page, and gives the faults it finds.

import { tab } from './harness.mjs';

const placeOf = element => `#${element.closest('[id]')?.id} ${element.outerHTML.slice(0, 120)}`;

// A function reaches the page as its text, so what it calls must go with it.
export const run = (audit, ...values) =>
    tab.run(`(placeOf => ${audit})(${placeOf})`, ...values);

// Text that is smaller than `leastSize` pixels as it is drawn, that is too faint by WCAG's level
// AA, or that a picture's edge cuts off.
export function unreadableTexts(leastSize) {
    // A colour is rgb(), rgba() or none; a mixed one is color(), whose channels run to 1.
    const channels = colour =>
        [...(colour.match(/[\d.]+/g) ?? [0, 0, 0, 0]), 1].map(
            (value, i) => value * (i < 3 && colour.startsWith('color') ? 255 : 1),
        );
    const over = (under, colour, opacity = 1) => {
        const top = channels(colour);
        return under.map((value, i) => value + (top[i] - value) * top[3] * opacity);
    };
    const linear = value => (value <= 10 ? value / 3295 : ((value + 14) / 269) ** 2.4);
    const luminance = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
    const lineage = node => (node ? [...lineage(node.parentElement), getComputedStyle(node)] : []);

    // In a picture, that is the shapes under the text's middle, and then the text's own outline.
    function backdrop(element, { x, y, width, height }) {
        let colour = lineage(element).reduce(
            (under, style) => over(under, style.backgroundColor),
            [255, 255, 255],
        );
        for (const shape of element.ownerSVGElement?.querySelectorAll('rect, path') ?? []) {
            const middle = new DOMPoint(x + width / 2, y + height / 2);
            if (!shape.isPointInFill(middle.matrixTransform(shape.getScreenCTM().inverse())))
                continue;
            const { fill, opacity, fillOpacity } = getComputedStyle(shape);
            colour = over(colour, fill, opacity * fillOpacity);
        }
        const { paintOrder, stroke } = getComputedStyle(element);
        return paintOrder.startsWith('stroke') ? over(colour, stroke) : colour;
    }

    function faultsOf(element) {
        const picture = element.ownerSVGElement;
        const [style, box] = [getComputedStyle(element), element.getBoundingClientRect()];
        const size = parseFloat(style.fontSize) * (picture?.getScreenCTM().a ?? 1);
        const opacity = lineage(element).reduce((product, each) => product * each.opacity, 1);
        const paper = backdrop(element, box);
        const ink = over(paper, picture ? style.fill : style.color, opacity);
        const [dark, light] = [paper, ink].map(luminance).sort((a, b) => a - b);
        const contrast = (light + 0.05) / (dark + 0.05);
        const frame = picture?.getBoundingClientRect();
        return [
            size < leastSize && `${size.toFixed(1)} px`,
            contrast < 4.5 && `contrast ${contrast.toFixed(1)}`,
            frame && (box.left < frame.left - 1 || box.right > frame.right + 1) && 'cut off',
        ].filter(Boolean);
    }

    const hasText = element =>
        element.matches('select, input:not([type=checkbox])') ||
        [...element.childNodes].some(node => node instanceof Text && node.data.trim());
    const texts = [...document.body.querySelectorAll('*')].filter(
        element =>
            hasText(element) && element.getClientRects().length && !element.closest(':disabled'),
    );
    if (texts.length < 50) return ['the page has hardly any text'];
    return texts.flatMap(element =>
        faultsOf(element).map(fault => `${placeOf(element)}: ${fault}`),
    );
}

// What reaches beyond the window, or is cut at the side of its box. `scrollers` may scroll.
export function cutElements(scrollers) {
    const isCut = element => {
        const { left, right, width } = element.getBoundingClientRect();
        const clips = getComputedStyle(element).overflowX !== 'visible';
        if (!width || element.ownerSVGElement || element.parentElement.closest(scrollers))
            return false;
        if (left < -1 || right > innerWidth + 1) return true;
        const overflows = element.scrollWidth > element.clientWidth + 1;
        return clips && overflows && !element.matches(`input, ${scrollers}`);
    };
    return [...document.body.querySelectorAll('*')]
        .filter(element => isCut(element) && !isCut(element.parentElement))
        .map(placeOf);
}

// Boxes with a nearly white background.
export function brightElements() {
    const isBright = colour => /^rgba?\((2[2-5]\d(, |\))){3}(0\.[5-9].*)?$/.test(colour);
    return [...document.querySelectorAll('body, body *')]
        .filter(element => element.getClientRects().length)
        .filter(element => {
            const { backgroundColor, fill } = getComputedStyle(element);
            return isBright(element.matches('svg > .paper') ? fill : backgroundColor);
        })
        .map(placeOf);
}

// Notes that the focus has been here. Gives null once it has left the page or come round.
export function focusFaults() {
    const element = document.activeElement;
    if (element === document.body || element.visited) return null;
    element.visited = true;
    const { outlineStyle, outlineWidth } = getComputedStyle(element);
    // A row may be wider than the window.
    const isSeen = ({ left, right, top, bottom, width }) => {
        const across = width > innerWidth ? innerWidth / 2 : (left + right) / 2;
        return element.contains(document.elementFromPoint(across, (top + bottom) / 2));
    };
    return [
        (outlineStyle === 'none' || parseFloat(outlineWidth) < 2) && 'no ring',
        ![...element.getClientRects()].some(isSeen) && 'out of sight',
    ].flatMap(fault => (fault ? `${placeOf(element)}: ${fault}` : []));
}

// What answers the pointer, by its kind or its cursor, and has not had the focus.
export function unvisitedControls() {
    const visited = element => element && (element.visited || visited(element.parentElement));
    const isControl = element =>
        element.matches('a[href], button, input, select, summary') ||
        /pointer|crosshair|grab/.test(getComputedStyle(element).cursor);
    return [...document.body.querySelectorAll(':not(label, :disabled, :disabled *)')]
        .filter(element => element.checkVisibility() && isControl(element) && !visited(element))
        .map(placeOf);
}

// Words of up to `letters` in a table's cell that run over two lines, other than at a hyphen.
export function brokenWords(letters) {
    const isBroken = cell => {
        const range = new Range();
        range.selectNodeContents(cell);
        return new Set([...range.getClientRects()].map(({ top }) => Math.round(top))).size > 1;
    };
    return [...document.querySelectorAll('figure td')]
        .filter(({ textContent: text }) => /^\w+$/.test(text) && text.length <= letters)
        .filter(isBroken)
        .map(placeOf);
}

// The `leads` that a sheet of this height parts from what follows them. Columns break by the same
// rules as sheets, and can be measured.
export function partedPairs(height, leads) {
    document.querySelector('main').style =
        `height: ${height}px; columns: ${innerWidth}px; column-fill: auto; column-gap: 0`;
    const sheetOf = element => Math.floor(element.getClientRects()[0].left / innerWidth);
    const shown = elements => [...elements].filter(element => element.checkVisibility());
    const follower = lead =>
        shown(lead.parentNode.children).find((_, i, all) => all[i - 1] === lead);
    return shown(document.querySelectorAll(leads))
        .filter(lead => sheetOf(lead) !== sheetOf(follower(lead)))
        .map(placeOf);
}
