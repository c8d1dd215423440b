// timeline.js - the timeline of kernels, communication and host operators.

async function startTimeline() {}
