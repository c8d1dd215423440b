// timeline-words.js - what the timeline says about its spans.
