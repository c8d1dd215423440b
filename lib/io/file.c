/* file.c - the source at the bottom of every stack, and the stack that an input needs. */
#include "file.h"

#include "decode.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SNIFF_BYTES = 4 << 10, PIPE_BYTES = 1 << 20 };

/* How long the writer of a pipe is given to finish, once we have read enough of it. */
enum { GRACE_BYTES = 64 << 20, GRACE_MS = 1000 };

struct descriptor {
    struct source source;
    int number;
    bool is_pipe;
};

#define MAGIC(bytes)             \
    {                            \
        bytes, sizeof(bytes) - 1 \
    }

static const struct {
    struct text magic;
    const char *what;
} binary_formats[] = {
    { MAGIC(GZIP_MAGIC), "gzip data inside gzip data; pipe it through zcat" },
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
static ssize_t read_descriptor(const struct source *source, char *to, size_t size, off_t offset)
{
    const int number = ((const struct descriptor *)source)->number;
    ssize_t got;
    do
        got = offset < 0 ? read(number, to, size) : pread(number, to, size, offset);
    while (got < 0 && retry_after_waiting(number, POLLIN));
    if (got < 0)
        diag_error("%s: cannot read: %s", source->name, strerror(errno));
    else if (source->is_verbatim) /* in a pipeline, only the first tool shows progress */
        diag_progress((uint64_t)got);
    return got;
}

static ssize_t fetch_descriptor(struct source *source, char *to, size_t size)
{
    return read_descriptor(source, to, size, -1);
}

/* Closing a pipe early kills its writer, and that fails a script which has set pipefail. So a
 * writer that is nearly done may finish; an endless one is cut off, as by head(1). */
static void let_writer_finish(int number)
{
    char discarded[16 << 10];
    const int64_t deadline = clock_ms() + GRACE_MS;
    struct pollfd pipe = { .fd = number, .events = POLLIN };
    ssize_t got = 1;
    for (int64_t left = GRACE_BYTES; left > 0 && got > 0; left -= got) {
        const int64_t wait = deadline - clock_ms();
        const bool ready = wait > 0 && poll(&pipe, 1, (int)wait) > 0;
        got = ready ? read(number, discarded, sizeof discarded) : 0;
    }
}

static void release_descriptor(struct source *source)
{
    const struct descriptor *file = (struct descriptor *)source;
    if (file->is_pipe && !source->ended)
        let_writer_finish(file->number);
    close(file->number);
}

struct source *source_adopt(int descriptor, const char *name)
{
    struct descriptor *file = source_new(sizeof *file, name, NULL);
    struct stat status = { 0 };
    fstat(descriptor, &status);
    file->number = descriptor;
    file->source.fetch = fetch_descriptor;
    file->source.release = release_descriptor;
    file->source.is_verbatim = S_ISREG(status.st_mode);
    file->is_pipe = S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode);
    /* A wider pipe means fewer switches between its two ends. It may be refused. */
    if (file->is_pipe)
        fcntl(descriptor, F_SETPIPE_SZ, PIPE_BYTES);
    return &file->source;
}

/* Some writers, such as Java's Jackson, put a blank before the colon. */
static bool has_key(struct text json, const char *key)
{
    for (struct text quoted; text_split(&json, '"', &quoted);)
        if (text_is(quoted, key) && text_starts(text_trim(json), ":"))
            return true;
    return false;
}

/* A record starts with a member that is a plain value. Of the profilers' documents, only a trace
 * may. */
static enum content classify_object(struct text head)
{
    if (has_key(head, "traceEvents") || has_key(head, "deviceProperties") ||
        has_key(head, "distributedInfo"))
        return CONTENT_DOCUMENT;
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

static const char *binary_format(struct text head)
{
    for (size_t i = 0; i < COUNT_OF(binary_formats); i++) {
        const struct text magic = binary_formats[i].magic;
        if (text_equal((struct text){ head.at, MIN(head.length, magic.length) }, magic))
            return binary_formats[i].what;
    }
    const bool tar =
        head.length > 262 && text_starts(text_after(head, 257), "ustar") && !head.at[256];
    return tar ? "a tar archive; unpack it with tar xf" : NULL;
}

static struct text sniff(struct source *source)
{
    const struct text head = source_peek(source, SNIFF_BYTES);
    return (struct text){ head.at, MIN(head.length, SNIFF_BYTES) };
}

static struct source *identify(struct source *source)
{
    source = decode_gzip(source);
    const char *binary = binary_format(sniff(source));
    if (text_starts(sniff(source), "SQLite format 3")) {
        source->content = CONTENT_DATABASE;
    } else if (!binary) {
        source = decode_text(source);
        const struct text head = sniff(source);
        source->content = classify(head);
        if (memchr(head.at, '\0', head.length))
            binary = "binary data, not CSV or JSON; give the profile's directory to prof-export "
                     "ranks to see what can be read";
    }
    if (binary)
        diag_error("%s: this is %s", source->name, binary);
    if (!binary && !source->failed)
        return source;
    source_close(source);
    return NULL;
}

struct source *source_open(const char *path, const char *name)
{
    const bool standard = is_standard_stream(path);
    name = name ? name : standard ? "stdin" : path;
    const int descriptor =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        diag_error("%s: %s", name, strerror(errno));
        return NULL;
    }
    struct source *source = source_adopt(descriptor, name);
    source->is_named_file = source->is_verbatim && !standard;
    return identify(source);
}

struct source *source_from_memory(struct text bytes, const char *name)
{
    struct source *source = source_new(sizeof *source, name, NULL);
    source_unread(source, bytes);
    source->ended = true;
    return identify(source);
}

bool file_is_gzipped(const char *path)
{
    char start[sizeof GZIP_MAGIC] = "";
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const bool whole = read(descriptor, start, sizeof start - 1) > 0;
    close(descriptor);
    return whole && strcmp(start, GZIP_MAGIC) == 0;
}

char *source_save(struct source *source)
{
    char *path;
    FILE *copy = scratch_open(&path);
    for (struct text block; (block = source_peek(source, 1)).length;) {
        scratch_write(copy, block.at, block.length);
        source_skip(source, block.length);
    }
    scratch_seek(copy, 0);
    scratch_close(copy);
    if (!source->failed)
        return path;
    temporary_remove(path);
    return NULL;
}

off_t source_tell(const struct source *source)
{
    if (!source->is_verbatim || source->ended)
        return -1;
    const off_t fetched = source->below
                              ? source_tell(source->below)
                              : lseek(((const struct descriptor *)source)->number, 0, SEEK_CUR);
    return fetched < 0 ? -1 : fetched - (off_t)(source->ahead.length - source->consumed);
}

ssize_t source_read_at(struct source *source, char *to, size_t size, off_t offset)
{
    if (source->below)
        return source_read_at(source->below, to, size, offset);
    size_t done = 0;
    ssize_t got = 0;
    while (done < size &&
           (got = read_descriptor(source, to + done, size - done, offset + (off_t)done)) > 0)
        done += (size_t)got;
    return got < 0 ? -1 : (ssize_t)done;
}

void source_seek(struct source *source, off_t offset)
{
    source->ahead.length = source->consumed = 0;
    source->ended = false;
    if (source->below)
        source_seek(source->below, offset);
    else
        lseek(((struct descriptor *)source)->number, offset, SEEK_SET);
}

size_t chunk_bytes_or(size_t usual)
{
    const char *setting = getenv("PROF_CHUNK_BYTES");
    int64_t size;
    const bool set = setting && parse_integer(text_of(setting), &size) && size > 0;
    return set ? (size_t)MIN(size, MAX_RECORD_BYTES) : usual;
}
