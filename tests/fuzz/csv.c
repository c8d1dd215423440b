/* csv.c - the vector scanner, the portable one and libcsv find the same records, wherever the text
 * is cut. The first byte chooses the separator and the second the size of the pieces. */
#include "fuzz.h"

#include "io/cells.h"
#include "io/scan.h"

#include <csv.h>

static const char separators[] = { ',', ';', '\t' };

/* Records are compared as transcripts, in which every cell gives its length. */
struct transcript {
    struct buffer done, row;
    size_t cells;
};

static void note_cell(void *bytes, size_t length, void *context)
{
    struct transcript *transcript = context;
    buffer_add(&transcript->row, &length, sizeof length);
    buffer_add(&transcript->row, bytes, length);
    transcript->cells++;
}

static void note_row(int terminator, void *context)
{
    struct transcript *transcript = context;
    (void)terminator;
    buffer_add(&transcript->done, &transcript->cells, sizeof transcript->cells);
    buffer_add(&transcript->done, transcript->row.bytes, transcript->row.length);
    transcript->row.length = transcript->cells = 0;
}

static struct buffer read_with_libcsv(struct text text, char separator)
{
    struct transcript transcript = { 0 };
    struct csv_parser parser;
    CHECK(csv_init(&parser, 0) == 0);
    csv_set_delim(&parser, (unsigned char)separator);
    CHECK(csv_parse(&parser, text.at, text.length, note_cell, note_row, &transcript) ==
          text.length);
    csv_free(&parser);
    buffer_free(&transcript.row);
    return transcript.done;
}

static void note_scanned(struct transcript *transcript, const struct scan *scan, const char *bytes)
{
    uint32_t *ends = allocate(scan->length + SCAN_SPARE, sizeof *ends);
    struct arena arena = { 0 };
    uint64_t lines = 0;
    for (size_t start = 0, end; start < scan->length; start = end + 1) {
        const size_t count = scan_row(scan, start, ends, scan->length, &end);
        if (count == 1 && !text_trim((struct text){ bytes + start, end - start }).length)
            continue;
        for (size_t i = 0; i < count; start = ends[i++] + 1) {
            const struct text cell =
                cell_unquote((struct text){ bytes + start, ends[i] - start }, &arena);
            note_cell((void *)cell.at, cell.length, transcript);
        }
        note_row('\n', transcript);
    }
    for (size_t i = 0; i < scan->length; i++) {
        lines += bytes[i] == '\n';
        CHECK(!scan->ascii || (uint8_t)bytes[i] < 0x80);
    }
    CHECK(lines == scan->lines);
    arena_free(&arena);
    free(ends);
}

static struct buffer read_in_pieces(struct text text, char separator, enum scanner scanner,
                                    size_t piece)
{
    struct transcript transcript = { 0 };
    struct buffer copy = { 0 }, rewritten = { 0 };
    struct scan scan = { 0 };
    for (size_t start = 0, end = 0; end < text.length;) {
        end = MIN(end + MAX(piece, (end - start) / 2), text.length);
        copy.length = rewritten.length = 0;
        buffer_add(&copy, text.at + start, end - start);
        buffer_room(&copy, SCAN_PADDING);
        scan_text(&scan, scanner, copy.bytes, copy.length, separator);
        const bool regular = scan.regular;
        start +=
            regular ? scan.length : cells_regularize(buffer_text(&copy), separator, &rewritten);
        if (!regular) {
            buffer_room(&rewritten, SCAN_PADDING);
            scan_text(&scan, scanner, rewritten.bytes, rewritten.length, separator);
            CHECK(scan.regular && scan.length == rewritten.length);
        }
        note_scanned(&transcript, &scan, regular ? copy.bytes : rewritten.bytes);
    }
    scan_free(&scan);
    buffer_free(&copy);
    buffer_free(&rewritten);
    buffer_free(&transcript.row);
    return transcript.done;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    const char separator = separators[data[0] % sizeof separators];
    struct buffer text = { 0 };
    buffer_add(&text, data + 2, size - 2);
    buffer_add_char(&text, '\n');
    struct buffer expected = read_with_libcsv(buffer_text(&text), separator);
    const enum scanner scanners[] = { SCANNER_PORTABLE, scanner_best() };
    for (size_t i = 0; i < COUNT_OF(scanners); i++) {
        struct buffer found =
            read_in_pieces(buffer_text(&text), separator, scanners[i], 1 + (size_t)data[1] * 3);
        CHECK(text_equal(buffer_text(&found), buffer_text(&expected)));
        buffer_free(&found);
    }
    buffer_free(&expected);
    buffer_free(&text);
    return 0;
}

size_t fuzz_invent(uint8_t *to, size_t room, uint64_t seed)
{
    static const char *const cells[] = {
        "",
        "0",
        "12.5",
        "MatMulV3",
        " x ",
        "1764246877073569.640\t",
        "\"\"",
        "\"a,b;c\"",
        "\"\"\"8,2048;1\"\"\"",
        "\"two\nlines\"",
        "\"cr\r\nlf\"",
        "算子",
        "a cell that is long enough to run from one block of 64 bytes into the next one"
    };
    static const char *const faults[] = { "5\" disk", "\"a\"b\"", " \"a\" ", "\r", "\"" };
    const size_t separator = random_below(&seed, sizeof separators);
    const bool faulty = random_below(&seed, 3) == 0, crlf = random_below(&seed, 2);
    struct buffer text = { 0 };
    buffer_add_char(&text, (char)separator);
    buffer_add_char(&text, (char)random_word(&seed));
    for (size_t left = random_below(&seed, 200); left; left--) {
        const bool fault = faulty && random_below(&seed, 40) == 0;
        buffer_add_string(&text, fault ? RANDOM_ITEM(&seed, faults) : RANDOM_ITEM(&seed, cells));
        if (random_below(&seed, 12))
            buffer_add_char(&text, separators[separator]);
        else
            buffer_add_string(&text, crlf ? "\r\n" : "\n");
    }
    return hand_over(&text, to, room);
}
