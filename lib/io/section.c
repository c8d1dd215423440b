/* section.c - cutting a stream into its sections, as it passes. Holds one block. */
#include "section.h"

#include "file.h"

#include <inttypes.h>

enum { LONGEST_KIND = 31, LONGEST_MARKER = 32 << 10 };

/* What a line starts with. Its kind is empty if it is no marker. */
struct marker {
    struct text kind, file;
    size_t length; /* a whole line of CSV; in NDJSON, up to the next member */
};

struct section {
    struct source source;
    struct sections *sections;
    char kind[LONGEST_KIND + 1];
    bool is_copied;
    bool in_line, in_quotes; /* where the bytes that were fetched end */
};

/* The start of the next line, without waiting for what follows that line. */
static struct text peek_line(struct source *stream)
{
    for (size_t seen = 0;;) {
        const struct text ahead = source_peek(stream, seen + 1);
        const char *newline = memchr(ahead.at + seen, '\n', ahead.length - seen);
        if (newline)
            return (struct text){ ahead.at, (size_t)(newline + 1 - ahead.at) };
        if (ahead.length == seen || ahead.length > LONGEST_MARKER)
            return ahead;
        seen = ahead.length;
    }
}

/* Each of these two takes something off the front of `rest`. */

static struct text take_any_of(struct text *rest, const char *bytes)
{
    struct text taken = { rest->at, 0 };
    while (taken.length < rest->length && rest->at[taken.length] &&
           strchr(bytes, rest->at[taken.length]))
        taken.length++;
    *rest = text_after(*rest, taken.length);
    return taken;
}

static bool take_token(struct text *rest, const char *token)
{
    take_any_of(rest, " ");
    const bool found = text_starts(*rest, token);
    *rest = text_after(*rest, found ? strlen(token) : 0);
    return found;
}

static struct marker marker_of(struct text line, bool names_file)
{
    static const char kind_letters[] = "abcdefghijklmnopqrstuvwxyz-";
    struct marker marker = { 0 };
    struct text rest = line;
    bool valid = false;
    if (text_starts(line, "#") && take_token(&rest, "#")) {
        marker.kind = take_any_of(&rest, kind_letters);
        if (names_file && text_starts(rest, " ") && text_ends(rest, "\n"))
            marker.file = (struct text){ rest.at + 1, rest.length - 2 };
        take_any_of(&rest, ",;\t\r\n"); /* a spreadsheet pads every row */
        valid = marker.file.at || !rest.length;
        marker.length = line.length;
    } else if (take_token(&rest, "{") && take_token(&rest, "\"record\"") &&
               take_token(&rest, ":") && take_token(&rest, "\"")) {
        marker.kind = take_any_of(&rest, kind_letters);
        valid = take_token(&rest, "\"") && take_token(&rest, ",");
        marker.length = line.length - rest.length;
    }
    return valid && marker.kind.length <= LONGEST_KIND ? marker : (struct marker){ 0 };
}

struct text section_ahead(struct source *stream)
{
    return marker_of(peek_line(stream), false).kind;
}

/* Moves the stream past bytes of the section. */
static void consume(struct section *section, struct text bytes)
{
    struct sections *sections = section->sections;
    section->in_line = !text_ends(bytes, "\n");
    if (!sections->are_numbered)
        sections->lines += text_count(bytes, '\n');
    if (section->is_copied) {
        scratch_write(sections->copy, bytes.at, bytes.length);
        sections->lines_copied = sections->lines;
    }
    source_skip(sections->stream, bytes.length);
}

static size_t pass_bytes(struct section *section, char *to, struct text bytes)
{
    memcpy(to, bytes.at, bytes.length);
    consume(section, bytes);
    return bytes.length;
}

/* Passes on the bytes up to the next #, and ends if that starts a marker outside quotes. */
static ssize_t fetch_table(struct source *source, char *to, size_t size)
{
    struct section *section = (struct section *)source;
    struct source *stream = section->sections->stream;
    if (!section->in_line && !section->in_quotes && text_starts(source_peek(stream, 1), "#") &&
        marker_of(peek_line(stream), section->sections->are_numbered).kind.length)
        return 0;

    struct text bytes = source_peek(stream, 1);
    if (!bytes.length)
        return stream->failed ? -1 : 0;
    bytes.length = MIN(bytes.length, size);
    const char *hash = memchr(bytes.at + 1, '#', bytes.length - 1);
    bytes.length = hash ? (size_t)(hash - bytes.at) : bytes.length;
    section->in_quotes ^= text_count(bytes, '"') % 2;
    return (ssize_t)pass_bytes(section, to, bytes);
}

/* Passes on one line, or a part of it, without the member that names its kind. */
static ssize_t fetch_ndjson(struct source *source, char *to, size_t size)
{
    struct section *section = (struct section *)source;
    struct source *stream = section->sections->stream;
    struct text line = peek_line(stream);
    if (!line.length)
        return stream->failed ? -1 : 0;
    if (section->in_line || !text_trim(line).length)
        return (ssize_t)pass_bytes(section, to, (struct text){ line.at, MIN(line.length, size) });

    const struct marker marker = marker_of(line, false);
    if (!text_is(marker.kind, section->kind) || text_starts(line, "#"))
        return 0;
    consume(section, (struct text){ line.at, marker.length });
    *to = '{';
    return 1;
}

/* Passes over lines that belong to no section, which is a fault unless they are blank. */
static struct marker find_marker(struct sections *sections)
{
    struct source *stream = sections->stream;
    bool in_line = false;
    for (struct text line; (line = peek_line(stream)).length; source_skip(stream, line.length)) {
        const struct marker marker = marker_of(line, sections->are_numbered);
        if (marker.kind.length && !in_line)
            return marker;
        if (!in_line && text_trim(line).length)
            diag_bad("%s:%" PRIu64
                     ": expected a record that starts with its kind, as the others do",
                     stream->name, sections->lines + 1);
        in_line = !text_ends(line, "\n");
        sections->lines += !in_line;
    }
    return (struct marker){ 0 };
}

/* Readers pass over blank lines, so those stand for the sections that are left out. */
static void begin_copy(struct sections *sections)
{
    if (!sections->copy)
        sections->copy = scratch_open(&sections->copy_path);
    for (; sections->lines_copied < sections->lines; sections->lines_copied++)
        scratch_write(sections->copy, "\n", 1);
}

/* A stream that names no kind, appended with cat, becomes part of the last section. If nobody reads
 * that, only its header shows it. */
static void skip_section(struct source *section)
{
    static const char hint[] = "\nrank";
    struct buffer header = { 0 };
    uint64_t number = section->lines_before + 1;
    for (struct text line; (line = peek_line(section)).length;) {
        if (!header.length)
            buffer_add(&header, line.at, line.length);
        else if ((text_starts(line, "rank,capture") || text_starts(line, "rank\tcapture")) &&
                 !text_equal(line, buffer_text(&header)))
            diag_fatal("%s:%" PRIu64 ": a second header among the %s; give the files by name",
                       section->name, number, section->section);
        /* On to the next line that may be a header, or to the last that has begun. */
        struct text passed = source_peek(section, 1);
        const char *end = memmem(passed.at, passed.length, hint, sizeof hint - 1);
        end = end ? end : memrchr(passed.at, '\n', passed.length);
        passed.length = end ? (size_t)(end + 1 - passed.at) : passed.length;
        number += text_count(passed, '\n');
        source_skip(section, passed.length);
    }
    buffer_free(&header);
}

/* The first section of a kind, and how many there are. */
struct first_section {
    off_t offset; /* -1 if the stream cannot go there */
    uint64_t lines, count;
};

static void add_to_index(const struct sections *sections, struct text kind)
{
    struct section_index *index = sections->index;
    if (!index || index->is_complete)
        return;
    index->kinds = index->kinds ? index->kinds : groups_new(1, sizeof(struct first_section));
    struct first_section *first =
        groups_get(index->kinds, (struct value[]){ text_value(kind) }, NULL);
    if (!first->count)
        *first = (struct first_section){ source_tell(sections->stream), sections->lines };
    first->count++;
}

/* Goes straight to the first section of the sought kind, where the index and the stream allow it.
 * False if the index shows that none is left. */
static bool skip_to_sought(struct sections *sections)
{
    const struct section_index *index = sections->index;
    if (!index || !index->is_complete || !sections->sought)
        return true;
    const struct first_section *first =
        groups_find(index->kinds, (struct value[]){ string_value(sections->sought) }, NULL);
    if (!first || first->count == sections->sought_count)
        return false;
    if (!sections->current && first->offset > 0 && sections->stream->is_verbatim) {
        source_seek(sections->stream, first->offset);
        sections->lines = first->lines;
    }
    return true;
}

struct source *sections_next(struct sections *sections)
{
    if (!skip_to_sought(sections))
        return NULL;
    if (sections->current)
        skip_section(sections->current);
    source_close(sections->current);
    sections->current = NULL;
    const struct marker marker = find_marker(sections);
    struct source *stream = sections->stream;
    if (!marker.kind.length) {
        if (sections->index && sections->index->kinds && !stream->failed)
            sections->index->is_complete = true;
        return NULL;
    }
    add_to_index(sections, marker.kind);
    sections->sought_count += sections->sought && text_is(marker.kind, sections->sought);

    char *name = format("%.*s", TEXT_ARGS(marker.file.at ? marker.file : text_of(stream->name)));
    struct section *section = source_new(sizeof *section, name, NULL);
    free(name);
    section->sections = sections;
    memcpy(section->kind, marker.kind.at, marker.kind.length);
    struct buffer *met = sections->kinds_met;
    if (met && !list_has(met->bytes, ',', marker.kind))
        buffer_printf(met, "%s%s", met->length ? "," : "", section->kind);

    struct source *source = sections->current = &section->source;
    section->is_copied = list_has(sections->kinds_to_copy, ',', marker.kind);
    if (section->is_copied)
        begin_copy(sections);
    const struct text ahead = source_peek(stream, 1);
    const bool is_table = text_starts(ahead, "#");
    if (is_table)
        consume(section, (struct text){ ahead.at, marker.length });
    source->content = is_table ? CONTENT_TABLE : CONTENT_NDJSON;
    source->fetch = is_table ? fetch_table : fetch_ndjson;
    source->section = section->kind;
    source->lines_before = sections->lines;
    source->is_numbered = sections->are_numbered;
    return source;
}

void sections_close(struct sections *sections)
{
    if (sections->index && !sections->index->is_complete) {
        groups_free(sections->index->kinds);
        sections->index->kinds = NULL;
    }
    source_close(sections->current);
    if (sections->copy)
        scratch_seek(sections->copy, 0); /* which flushes it, and checks that */
    scratch_close(sections->copy);
    sections->current = NULL;
    sections->copy = NULL;
}

void section_mark(struct buffer *to, const char *kind, const char *file)
{
    buffer_printf(to, "#%s%s", kind, file ? " " : "");
    visible_append(to, text_of(file ? file : ""));
    buffer_add_char(to, '\n');
}
