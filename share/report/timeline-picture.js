// timeline-picture.js - draws the lanes that are in view.
