// series.js - the arithmetic of a chart: what a span shows of a series, and the marks of an axis.
