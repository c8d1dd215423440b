// tables.js - sorting and searching in the page's tables.

async function startTables() {}
