// hints.js - explains a term when it is pointed at, focused or tapped.
// A term's hint is its aria-description, which a screen reader says by itself.

const HINT_MARGIN = 8; // pixels from the window's edge

const hintOf = term => term.getAttribute('aria-description');

function giveHint(element, hint) {
    element.classList.add('term');
    element.setAttribute('aria-description', hint);
    element.removeAttribute('title');
    if (element.tabIndex < 0) element.tabIndex = 0;
    return element;
}

// A question mark, to stand beside a control that has a use of its own for a tap.
const hintMark = (term, hint) =>
    giveHint(html('span', { class: 'mark', role: 'note', 'aria-label': `About ${term}` }), hint);

// The Tab key stops once at each hint, however many cells have it.
function skipRepeatedHints(root) {
    const terms = [...root.querySelectorAll('span.term')];
    for (const [, ...repeats] of groupBy(terms, hintOf).values())
        repeats.forEach(term => (term.tabIndex = -1));
}

// Below the term, or above it if there is no room.
function placeHint(bubble, term) {
    const { left, top, bottom } = term.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    const { offsetWidth: width, offsetHeight: height } = bubble;
    const leftmost = Math.min(left, clientWidth - width - HINT_MARGIN);
    bubble.style.left = `${Math.max(HINT_MARGIN, leftmost)}px`;
    bubble.style.top = `${bottom + height + HINT_MARGIN > clientHeight ? top - height : bottom}px`;
}

function startHints() {
    const bubble = html('div', { id: 'hint', role: 'tooltip', hidden: '' });
    let explained = null;
    const explain = term => {
        explained = term;
        bubble.hidden = !term;
        if (term) placeHint(fill(bubble, hintOf(term)), term);
    };
    const follow = ({ target }) => explain(target.closest('.term'));

    document.body.append(bubble);
    document.querySelectorAll('.term[title]').forEach(term => giveHint(term, term.title));
    addEventListener('focusin', follow);
    addEventListener('click', follow);
    // Not pointerover, which also comes when the keyboard scrolls the page under a resting mouse.
    addEventListener('pointermove', event => event.target === bubble || follow(event));
    addEventListener('focusout', () => explain(null));
    addEventListener('keydown', ({ key }) => key === 'Escape' && explain(null));
    addEventListener('scroll', () => explain(explained), { capture: true });
}
