// cursor.js - reads a chart with the mouse, a finger or the keys, and asks for zooms.
