// main.js - unpacks the records and starts the parts of the page that need them.

fill(
    document.querySelector('nav'),
    [...document.querySelectorAll('section > h2')].map(title =>
        html('a', { href: `#${title.parentNode.id}` }, title.textContent),
    ),
);

showOverview(await loadSets('[data-set$="-tile"]'));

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
document.body.removeAttribute('aria-busy');
