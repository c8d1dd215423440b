// show.js - figures and names as people read them, and the elements that hold them.

const KIB = 1024;
const MIB = KIB * KIB;
const SIZE_UNITS = [
    ['B', 1],
    ['KiB', KIB],
    ['MiB', MIB],
    ['GiB', KIB * MIB],
    ['TiB', MIB * MIB],
];
const TIME_UNITS = [
    ['us', 1],
    ['ms', 1e3],
    ['s', 1e6],
];
const NS_DIGITS = { us: 3, µs: 3, ms: 6, s: 9 };
const UNKNOWN = '–';

// Type2 comes before Type10, and case does not count.
const compareTexts = new Intl.Collator('en', { numeric: true }).compare;

function decimal(number, digits = 0, signed = false) {
    if (number === null) return UNKNOWN;
    const [whole, fraction] = Math.abs(number).toFixed(digits).split('.');
    const text = whole.replace(/\B(?=(\d{3})+$)/g, ',') + (fraction ? `.${fraction}` : '');
    if (!/[1-9]/.test(text)) return text;
    return (number < 0 ? '-' : signed ? '+' : '') + text;
}

const unitFor = (number, units) => units.findLast(([, size]) => number >= size) ?? units[0];

function quantity(number, units, digits) {
    if (number === null) return UNKNOWN;
    const [name, size] = unitFor(Math.abs(number), units);
    return `${decimal(number / size, name === 'B' ? 0 : digits)} ${name}`;
}

const showSize = bytes => quantity(bytes, SIZE_UNITS, 2);
const showDuration = us => quantity(us, TIME_UNITS, 1);
const showMilliseconds = us => `${decimal(us / 1000, 3)} ms`;

// A timestamp has more digits than a double, so it is held as text or as a BigInt.
function exactNanoseconds(number, unit = 'us') {
    const [whole, fraction = ''] = number.split('.');
    return BigInt(whole + fraction.padEnd(NS_DIGITS[unit], '0').slice(0, NS_DIGITS[unit]));
}

function exactMicroseconds(ns) {
    const digits = String(ns < 0n ? -ns : ns).padStart(4, '0');
    return `${ns < 0n ? '-' : ''}${digits.slice(0, -3)}.${digits.slice(-3)}`;
}

// Control characters, and those that reorder text.
const HIDDEN = /[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
const ESCAPES = { '\n': '\\n', '\t': '\\t', '\r': '\\r' };

// Spells them out, as the other tools do.
function visible(text) {
    return text.replace(HIDDEN, letter => {
        const code = letter.charCodeAt(0);
        const [prefix, width] = code < 0x80 ? ['\\x', 2] : ['\\u', 4];
        return ESCAPES[letter] ?? prefix + code.toString(16).padStart(width, '0');
    });
}

// Strings become text nodes, never markup. A false child or attribute is left out.
function fill(node, ...children) {
    const kept = children.flat().filter(child => child);
    node.replaceChildren(...kept.map(child => (child instanceof Node ? child : visible(child))));
    return node;
}

function withContent(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === 'function') node.addEventListener(name, value);
        else if (value !== false) node.setAttribute(name, value);
    }
    return fill(node, ...children);
}

const html = (tag, attributes, ...children) =>
    withContent(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
    withContent(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

// A widget finds its parts by their classes, and its controls by their names.
const partsOf = root => name => root.querySelector(`.${name}`);
const fieldsOf = root =>
    Object.fromEntries([...root.querySelectorAll('[name]')].map(field => [field.name, field]));

const fillFromTemplate = (root, id) =>
    fill(root, document.getElementById(id).content.cloneNode(true));

// Keys that are pressed with these belong to the browser.
const isShortcut = event => event.ctrlKey || event.metaKey || event.altKey;
