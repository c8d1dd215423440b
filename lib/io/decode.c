/* decode.c - gzip through zlib, and encodings through iconv(3). Each holds one block. */
#include "decode.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS, LONGEST_CHARACTER = 4, EVIDENCE_BYTES = 64 << 10 };

struct gzip {
    struct source source;
    z_stream stream;
};

/* gzread() is not used, because it takes a damaged second member for the end of the file. */
static ssize_t fetch_gzip(struct source *source, char *to, size_t size)
{
    z_stream *stream = &((struct gzip *)source)->stream;
    stream->next_out = (Bytef *)to;
    stream->avail_out = (uInt)MIN(size, UINT_MAX);
    while (stream->next_out == (Bytef *)to) {
        const struct text packed = source_peek(source->below, 1);
        if (!packed.length && (!stream->total_in || source->below->failed))
            return 0;
        if (!stream->total_in && !packed.at[0]) {
            source_skip(source->below, 1); /* tar and dd pad a file with zeros */
            continue;
        }
        stream->next_in = (const Bytef *)packed.at;
        stream->avail_in = (uInt)packed.length;
        const int status = inflate(stream, Z_NO_FLUSH);
        source_skip(source->below, packed.length - stream->avail_in);
        if (status == Z_MEM_ERROR)
            exit_out_of_memory();
        if (status == Z_STREAM_END) {
            inflateReset(stream); /* cat joins gzip files into one */
        } else if (status != Z_OK) {
            diag_error("%s: the gzip data is %s; copy the file again", source->name,
                       status == Z_BUF_ERROR ? "cut off" : "damaged");
            return -1;
        }
    }
    return (char *)stream->next_out - to;
}

static void release_gzip(struct source *source)
{
    inflateEnd(&((struct gzip *)source)->stream);
}

struct source *decode_gzip(struct source *below)
{
    if (!text_starts(source_peek(below, 2), GZIP_MAGIC))
        return below;
    struct gzip *gzip = source_new(sizeof *gzip, below->name, below);
    if (inflateInit2(&gzip->stream, GZIP_WINDOW_BITS) != Z_OK)
        exit_out_of_memory();
    gzip->source.fetch = fetch_gzip;
    gzip->source.release = release_gzip;
    return &gzip->source;
}

struct decoder {
    struct source source;
    iconv_t converter;
    size_t unit; /* the bytes to pass over where a character is invalid */
};

static ssize_t fetch_converted(struct source *source, char *to, size_t size)
{
    const struct decoder *decoder = (struct decoder *)source;
    const struct text raw = source_peek(source->below, LONGEST_CHARACTER);
    char *from = (char *)raw.at, *end = to;
    size_t left = raw.length;
    const size_t status = iconv(decoder->converter, &from, &left, &end, &size);
    source_skip(source->below, raw.length - left);
    if (end > to || status != (size_t)-1 || source->below->failed)
        return end - to;
    if (errno == EINVAL) {
        diag_error("%s: the text is cut off inside a character", source->name);
        return -1;
    }
    source_skip(source->below, MIN(decoder->unit, left));
    *to = '\xff';
    return 1;
}

static void release_converter(struct source *source)
{
    iconv_close(((struct decoder *)source)->converter);
}

static void convert_from(struct source *source, const char *encoding, size_t unit)
{
    struct decoder *decoder = (struct decoder *)source;
    decoder->converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)decoder->converter == -1)
        diag_fatal("%s: this system's iconv cannot read %s", source->name, encoding);
    decoder->unit = unit;
    source->fetch = fetch_converted;
    source->release = release_converter;
    source->is_verbatim = false;
}

static ssize_t fetch_utf8(struct source *source, char *to, size_t size)
{
    return source_read_some(source->below, to, size);
}

/* Chinese in GBK is mostly invalid as UTF-8, and has both bytes of a character outside ASCII. The
 * second fact tells it from Latin-1, whose accents stand alone. */
static bool is_gbk(struct text text)
{
    size_t invalid = 0, chinese_in_utf8 = 0, pairs = 0, alone = 0;
    struct text rest = text;
    for (uint32_t code; rest.length;) {
        const size_t length = utf8_decode(rest, &code);
        invalid += length == 0;
        chinese_in_utf8 += length >= 3;
        rest = text_after(rest, MAX(length, 1));
    }
    for (size_t i = 0; i + 1 < text.length; i++)
        if ((uint8_t)text.at[i] >= 0x80)
            (uint8_t) text.at[++i] >= 0x80 ? pairs++ : alone++;
    return invalid > chinese_in_utf8 && pairs && pairs >= alone;
}

/* Whether a whole word of it is Chinese in UTF-8, which a word in GBK hardly ever is. */
static bool has_chinese_in_utf8(struct text text)
{
    while ((text = text_after(text, ascii_length(text))).length) {
        size_t word = 0, chinese = 0;
        while (word < text.length && (uint8_t)text.at[word] >= 0x80)
            word++;
        for (uint32_t code; chinese < word && utf8_decode(text_after(text, chinese), &code) == 3;)
            chinese += 3;
        if (chinese == word && word > 3)
            return true;
        text = text_after(text, word);
    }
    return false;
}

/* cat can append a file in UTF-8 to one in GBK, and nearly any bytes are valid GBK. */
static ssize_t fetch_gbk(struct source *source, char *to, size_t size)
{
    if (has_chinese_in_utf8(source_peek(source->below, LONGEST_CHARACTER))) {
        diag_warn("%s: the text is read as GBK, but some is UTF-8 and comes out garbled; give "
                  "joined files by name",
                  source->name);
        source->fetch = fetch_converted;
    }
    return fetch_converted(source, to, size);
}

/* ASCII is the same in UTF-8 and GBK, so nothing is decided until it ends. */
static ssize_t fetch_ascii(struct source *source, char *to, size_t size)
{
    const ssize_t got = source_read_some(source->below, to, size);
    const struct text bytes = { to, (size_t)MAX(got, 0) };
    const size_t ascii = ascii_length(bytes);
    if (ascii == bytes.length)
        return got;

    source_unread(source->below, text_after(bytes, ascii));
    struct text evidence = source_peek(source->below, EVIDENCE_BYTES);
    if (evidence.length >= EVIDENCE_BYTES) {
        const char *newline = memrchr(evidence.at, '\n', EVIDENCE_BYTES);
        evidence.length = newline ? (size_t)(newline - evidence.at) : EVIDENCE_BYTES;
    }
    source->fetch = fetch_utf8;
    if (is_gbk(evidence)) {
        convert_from(source, "GB18030", 1);
        source->fetch = fetch_gbk;
    }
    return ascii ? (ssize_t)ascii : source->fetch(source, to, size);
}

struct source *decode_text(struct source *below)
{
    struct source *source = source_new(sizeof(struct decoder), below->name, below);
    source->fetch = fetch_ascii;
    source->is_verbatim = below->is_verbatim;

    /* Without a byte order mark, UTF-16 shows as a zero in every other byte. */
    const struct text start = source_peek(below, 4);
    const char *at = start.at;
    if (text_starts(start, "\xff\xfe") || text_starts(start, "\xfe\xff") ||
        (start.length >= 4 && !at[0] != !at[1] && !at[0] == !at[2] && !at[1] == !at[3]))
        convert_from(source, at[0] == '\xfe' || !at[0] ? "UTF-16BE" : "UTF-16LE", 2);
    while (text_starts(source_peek(source, strlen("\ufeff")), "\ufeff"))
        source_skip(source, strlen("\ufeff"));
    return source;
}
