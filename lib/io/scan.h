/* scan.h - finds the cells and rows of CSV, 64 bytes at a time. */
#ifndef PROF_IO_SCAN_H
#define PROF_IO_SCAN_H

#include "base/base.h"

/* Bytes that must follow the text, and that the scanner overwrites. */
enum { SCAN_PADDING = 256 };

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

/* Marks a function that runs only under the vector scanner, and may use its instructions. */
#if defined(__x86_64__)
#define VECTOR __attribute__((target("avx2,bmi,bmi2,popcnt")))
#else
#define VECTOR
#endif

/* Four words side by side, anywhere in memory. */
typedef uint64_t words __attribute__((vector_size(32), aligned(1), may_alias));

/* The vector scanner where the processor has one, unless PROF_SCANNER is `portable`. */
enum scanner scanner_best(void);

/* The text starts at the start of a row. */
void scan_text(struct scan *scan, enum scanner scanner, char *bytes, size_t length, char separator);
void scan_free(struct scan *scan);

/* For each value of a byte, where its bits are set. */
extern uint32_t bit_positions[256][8];

/* Writes eight positions for each byte of the mask, and keeps as many as it has bits. A loop over
 * the bits themselves would be mispredicted several times in each row. */
INLINE void list_cell_ends(const struct scan *scan, size_t start, uint32_t *to, size_t count)
{
    typedef uint32_t positions __attribute__((vector_size(32), aligned(4), may_alias));
    const uint32_t *const end = to + count;
    const char *masks = (const char *)scan->cell_ends + start / 8;
    positions base = (positions){ 0 } + (uint32_t)(start / 8 * 8);
    uint32_t mask = (uint32_t)load_word(masks) >> start % 8 << start % 8;
    while (to < end) {
        const uint32_t next = (uint32_t)load_word(masks += sizeof mask);
#pragma GCC unroll 4
        for (unsigned shift = 0; shift < 32; shift += 8) {
            const size_t offset = (mask >> shift & 0xff) * sizeof(positions);
            *(positions *)to = base + *(const positions *)((const char *)bit_positions + offset);
            to += __builtin_popcountll(offset);
            base += 8;
        }
        mask = next;
    }
}

enum { SCAN_SPARE = 32 };

/* Writes where the first `wanted` cells of the row at `start` end, and perhaps up to SCAN_SPARE
 * more. Returns how many cells it has, and sets `end` to its newline. */
INLINE size_t scan_row(const struct scan *scan, size_t start, uint32_t *cell_ends, size_t wanted,
                       size_t *end)
{
    size_t block = start / 64, count = 0;
    uint64_t separators = scan->cell_ends[block] >> start % 64 << start % 64;
    uint64_t newlines = scan->row_ends[block] >> start % 64 << start % 64;
    while (!newlines) {
        count += (size_t)__builtin_popcountll(separators);
        separators = scan->cell_ends[++block];
        newlines = scan->row_ends[block];
    }
    count += (size_t)__builtin_popcountll(separators & (newlines ^ (newlines - 1)));
    *end = block * 64 + (size_t)__builtin_ctzll(newlines);
    list_cell_ends(scan, start, cell_ends, MIN(count, wanted));
    if (count <= wanted)
        cell_ends[count] = (uint32_t)*end;
    return count + 1;
}

#endif
