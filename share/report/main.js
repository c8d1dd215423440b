// main.js - unpacks the records and starts the parts of the page that need them.

startHints();
await startTables();
await startTimeline();
await startExplorers();
document.body.removeAttribute('aria-busy');
