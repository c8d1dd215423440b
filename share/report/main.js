// main.js - unpacks the records and starts the parts of the page that need them.

fill(
    document.querySelector('nav'),
    [...document.querySelectorAll('section > h2')].map(title =>
        html('a', { href: `#${title.parentNode.id}` }, title.textContent),
    ),
);

await startTables();
await startTimeline();
await startExplorers();
document.body.removeAttribute('aria-busy');
