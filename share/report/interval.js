// interval.js - the explorer's interval: its fields, its lock, and the zooms that can be undone.
