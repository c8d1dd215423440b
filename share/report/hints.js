// hints.js - explains a term when it is pointed at, focused or tapped.
