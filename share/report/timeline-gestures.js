// timeline-gestures.js - what the mouse, fingers and keys do to the timeline.
