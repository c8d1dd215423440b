/* scan.h - finds the cells and rows of CSV, 64 bytes at a time. */
#ifndef PROF_IO_SCAN_H
#define PROF_IO_SCAN_H

#include "base/base.h"

/* Bytes that must follow the text, and that the scanner overwrites. */
enum { SCAN_PADDING = 64 };

struct scan {
    /* A bit for each byte, set at the separators and at the newlines that are outside quotes. */
    uint64_t *cell_ends, *row_ends;
    size_t capacity;
    size_t length;  /* up to the end of the last whole row */
    uint64_t lines; /* newlines in that much */
    bool ascii, quoted_newlines;
    /* Quotes open only at the start of a cell and close only at its end, and every CR outside them
     * comes before an LF. If not, the rest means nothing, and libcsv must read the text. */
    bool regular;
};

enum scanner { SCANNER_PORTABLE, SCANNER_VECTOR };

/* The vector scanner where the processor has one, unless PROF_SCANNER is `portable`. */
enum scanner scanner_best(void);

/* The text starts at the start of a row. */
void scan_text(struct scan *scan, enum scanner scanner, char *bytes, size_t length, char separator);
void scan_free(struct scan *scan);

/* Writes where the first `wanted` cells of the row at `start` end, and perhaps up to SCAN_SPARE
 * more. Returns how many cells it has, and sets `end` to its newline. */
enum { SCAN_SPARE = 72 };
size_t scan_row(const struct scan *scan, enum scanner scanner, size_t start, uint32_t *cell_ends,
                size_t wanted, size_t *end);

#endif
