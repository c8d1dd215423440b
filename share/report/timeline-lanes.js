// timeline-lanes.js - the embedded spans, sorted into captures, tracks and lanes.
