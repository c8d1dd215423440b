/* source.c - opening an input, telling what it is, and decoding UTF-16.
 * Holds only what was peeked at. */
#include "source.h"

#include "base/diag.h"
#include "base/outfile.h"
#include "base/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SNIFF_BYTES = 4 << 10, BLOCK_BYTES = 64 << 10, PIPE_BYTES = 1 << 20 };

enum encoding { BYTES, UTF16_LITTLE, UTF16_BIG };

struct source {
    int descriptor; /* -1 for memory */
    char *name, *spooled;
    bool regular, reopenable, ended, failed;
    off_t position; /* of the descriptor, if it is a regular file */
    enum content content;
    enum encoding encoding;
    struct buffer ahead, undecoded;
    size_t consumed; /* of `ahead` */
};

#define MAGIC(bytes)             \
    {                            \
        bytes, sizeof(bytes) - 1 \
    }

static const struct {
    struct text magic;
    const char *what;
} binary_formats[] = {
    { MAGIC("\x1f\x8b"), "gzip data; pipe it through zcat, or unpack an archive with tar xf" },
    { MAGIC("\x28\xb5\x2f\xfd"), "zstd data; pipe it through zstdcat" },
    { MAGIC("\xfd\x37zXZ"), "xz data; pipe it through xzcat" },
    { MAGIC("BZh91AY"), "bzip2 data; pipe it through bzcat" },
    { MAGIC("PK\x03\x04"),
      "a zip archive or an xlsx workbook; unzip it, or save the sheet as CSV" },
    { MAGIC("\xd0\xcf\x11\xe0"), "an xls workbook; save the sheet as CSV" },
    { MAGIC("PAR1\x15"), "a Parquet file; convert it to CSV, for instance with duckdb -csv" },
    { MAGIC("\xff\xfe\0\0"), "UTF-32 text; pipe it through iconv -f UTF-32 -t UTF-8" },
    { MAGIC("\0\0\xfe\xff"), "UTF-32 text; pipe it through iconv -f UTF-32 -t UTF-8" },
};

/* From the descriptor's own position if `offset` is negative. */
static ssize_t read_fully(const struct source *source, char *to, size_t size, off_t offset)
{
    size_t done = 0;
    while (done < size) {
        const ssize_t got =
            offset < 0 ? read(source->descriptor, to + done, size - done)
                       : pread(source->descriptor, to + done, size - done, offset + (off_t)done);
        if (got == 0)
            break;
        if (got > 0) {
            done += (size_t)got;
        } else if (!retry_after_waiting(source->descriptor, POLLIN)) {
            diag_error("%s: cannot read: %s", source->name, strerror(errno));
            return -1;
        }
    }
    /* In a pipeline, the first tool speaks for all. */
    if (source->regular)
        diag_progress(done);
    return (ssize_t)done;
}

static size_t read_raw(struct source *source, char *to, size_t size)
{
    const ssize_t got = source->ended ? 0 : read_fully(source, to, size, -1);
    source->failed |= got < 0;
    source->ended |= got < (ssize_t)size;
    source->position += MAX(got, 0);
    return (size_t)MAX(got, 0);
}

static uint32_t utf16_unit(const struct source *source, size_t at)
{
    const uint8_t *bytes = (const uint8_t *)source->undecoded.bytes + at;
    return source->encoding == UTF16_BIG ? bytes[0] << 8 | bytes[1] : bytes[1] << 8 | bytes[0];
}

static void decode_utf16(struct source *source)
{
    struct buffer *raw = &source->undecoded;
    size_t at = 0;
    for (; at + 2 <= raw->length; at += 2) {
        uint32_t code = utf16_unit(source, at);
        if (code >> 10 == 0xd800 >> 10) {
            if (at + 4 > raw->length)
                break;
            const uint32_t low = utf16_unit(source, at + 2);
            if (low >> 10 == 0xdc00 >> 10) {
                code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
                at += 2;
            }
        }
        /* Half a pair becomes invalid UTF-8, and is reported with its row. */
        utf8_append(&source->ahead, code);
    }
    raw->length -= at;
    memmove(raw->bytes, raw->bytes + at, raw->length);
    if (source->ended && raw->length && !source->failed) {
        diag_error("%s: the UTF-16 text is cut off inside a character", source->name);
        source->failed = true;
    }
}

static struct text unread(const struct source *source)
{
    return text_after(buffer_text(&source->ahead), source->consumed);
}

struct text source_peek(struct source *source, size_t least)
{
    while (unread(source).length < least && !source->ended) {
        const size_t kept = unread(source).length;
        if (source->consumed)
            memmove(source->ahead.bytes, unread(source).at, kept);
        source->ahead.length = kept;
        source->consumed = 0;
        struct buffer *to = source->encoding == BYTES ? &source->ahead : &source->undecoded;
        const size_t size = MAX(least - kept, SNIFF_BYTES);
        to->length += read_raw(source, buffer_room(to, size), size);
        if (source->encoding != BYTES)
            decode_utf16(source);
    }
    return unread(source);
}

void source_skip(struct source *source, size_t count)
{
    source->consumed += count;
}

ssize_t source_read(struct source *source, char *to, size_t size)
{
    const struct text ahead =
        source->encoding == BYTES ? unread(source) : source_peek(source, size);
    size_t done = MIN(ahead.length, size);
    memcpy(to, ahead.at, done);
    source_skip(source, done);
    if (done < size)
        done += read_raw(source, to + done, size - done);
    return source->failed ? -1 : (ssize_t)done;
}

bool source_is_seekable(const struct source *source)
{
    return source->regular && source->encoding == BYTES && !source->ended;
}

ssize_t source_read_at(const struct source *source, char *to, size_t size, uint64_t offset)
{
    const off_t start = source->position - (off_t)unread(source).length;
    return read_fully(source, to, size, start + (off_t)offset);
}

static void settle_encoding(struct source *source)
{
    const struct text head = unread(source);
    const bool marked = text_starts(head, "\xff\xfe") || text_starts(head, "\xfe\xff");
    /* Without a mark, ASCII shows as a zero in every other byte. */
    const bool unmarked = head.length >= 4 && !head.at[0] != !head.at[1] &&
                          !head.at[0] == !head.at[2] && !head.at[1] == !head.at[3];
    if (marked || unmarked) {
        source->encoding = head.at[0] == '\xfe' || !head.at[0] ? UTF16_BIG : UTF16_LITTLE;
        source->undecoded = source->ahead;
        source->ahead = (struct buffer){ 0 };
        decode_utf16(source);
    }
    while (text_starts(unread(source), "\ufeff"))
        source_skip(source, strlen("\ufeff"));
}

/* A record starts with a member that is a plain value; the profilers' documents do not. */
static enum content classify_object(struct text head)
{
    const char *colon = memchr(head.at, ':', head.length);
    if (!colon)
        return text_is(text_trim(text_after(head, 1)), "}") ? CONTENT_DOCUMENT : CONTENT_NDJSON;
    const struct text value = text_trim(text_after(head, (size_t)(colon - head.at) + 1));
    return text_starts(value, "{") || text_starts(value, "[") ? CONTENT_DOCUMENT : CONTENT_NDJSON;
}

static enum content classify(struct text head)
{
    if (!head.length)
        return CONTENT_EMPTY;
    head = text_trim(head);
    if (text_starts(head, "{"))
        return classify_object(head);
    if (!text_starts(head, "["))
        return CONTENT_TABLE;
    /* A title such as [INFO] is no array. */
    const struct text inside = text_trim(text_after(head, 1));
    return inside.length && is_letter(inside.at[0]) ? CONTENT_TABLE : CONTENT_DOCUMENT;
}

static const char *binary_format(struct source *source)
{
    struct text head = unread(source);
    for (size_t i = 0; i < COUNT_OF(binary_formats); i++) {
        const struct text magic = binary_formats[i].magic;
        if (text_equal((struct text){ head.at, MIN(head.length, magic.length) }, magic))
            return binary_formats[i].what;
    }
    if (head.length > 262 && text_starts(text_after(head, 257), "ustar") && !head.at[256])
        return "a tar archive; unpack it with tar xf";
    settle_encoding(source);
    head = unread(source);
    if (memchr(head.at, '\0', MIN(head.length, SNIFF_BYTES)))
        return "binary data, not CSV or JSON; give the profile's directory to prof-export ranks "
               "to see what can be read";
    return NULL;
}

static struct source *identify(struct source *source)
{
    if (text_starts(source_peek(source, SNIFF_BYTES), DATABASE_MAGIC)) {
        source->content = CONTENT_DATABASE;
        return source;
    }
    const char *binary = binary_format(source);
    if (binary)
        diag_error("%s: this is %s", source->name, binary);
    if (binary || source->failed) {
        source_close(source);
        return NULL;
    }
    source->content = classify(unread(source));
    return source;
}

struct source *source_adopt(int descriptor, const char *name)
{
    struct source *source = allocate(1, sizeof *source);
    struct stat status;
    source->descriptor = descriptor;
    source->name = format("%s", name);
    source->regular = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    if (source->regular)
        source->position = lseek(descriptor, 0, SEEK_CUR);
    else /* A wider pipe means fewer switches between its two ends. It may be refused. */
        fcntl(descriptor, F_SETPIPE_SZ, PIPE_BYTES);
    return identify(source);
}

struct source *source_open(const char *path)
{
    const bool standard = is_standard_stream(path);
    const int descriptor =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        diag_error("%s: %s", standard ? "stdin" : path, strerror(errno));
        return NULL;
    }
    struct source *source = source_adopt(descriptor, standard ? "stdin" : path);
    if (source)
        source->reopenable = source->regular && !standard;
    return source;
}

struct source *source_from_memory(struct text bytes, const char *name)
{
    struct source *source = allocate(1, sizeof *source);
    *source = (struct source){ .descriptor = -1, .name = format("%s", name), .ended = true };
    buffer_add(&source->ahead, bytes.at, bytes.length);
    return identify(source);
}

void source_close(struct source *source)
{
    if (!source)
        return;
    if (source->descriptor >= 0)
        close(source->descriptor);
    temporary_remove(source->spooled);
    buffer_free(&source->ahead);
    buffer_free(&source->undecoded);
    free(source->name);
    free(source);
}

const char *source_name(const struct source *source)
{
    return source->name;
}

bool source_is_named_file(const struct source *source)
{
    return source->reopenable;
}

enum content source_content(const struct source *source)
{
    return source->content;
}

const char *source_spool(struct source *source)
{
    if (source->reopenable || source->spooled)
        return source->spooled ? source->spooled : source->name;
    const int descriptor = temporary_create(&source->spooled);
    if (descriptor < 0)
        return NULL;
    struct outfile *copy = outfile_adopt(descriptor, source->spooled);
    for (struct text block; (block = source_peek(source, BLOCK_BYTES)).length;) {
        if (!outfile_write(copy, block.at, block.length))
            break;
        source_skip(source, block.length);
    }
    return outfile_close(copy, !source->failed) ? source->spooled : NULL;
}
