/* metadata.c - the small JSON files beside a rank's output. Holds one file. */
#include "capture.h"

#include "../db/database.h"

static bool is_whole_json(struct text text)
{
    struct json json = { 0 };
    json_over(&json, text);
    const enum json_token first = json_next(&json);
    const bool whole = first != JSON_END && json_skip(&json, first) && json_next(&json) == JSON_END;
    json_close(&json);
    return whole;
}

struct buffer metadata_load(const struct file *file)
{
    struct buffer copy = { 0 };
    struct source *source = file ? file_open(file) : NULL;
    if (!source)
        return copy;
    const struct text text = source_peek(source, MAX_RECORD_BYTES + 1);
    if (text.length > MAX_RECORD_BYTES)
        diag_warn("%s: over the limit of 16 MiB for metadata; going on without it", file->name);
    else if (!is_whole_json(text))
        diag_warn("%s: damaged JSON; going on without it", file->name);
    else
        buffer_add(&copy, text.at, text.length);
    source_close(source);
    return copy;
}

/* Copies the object under `key` as text. It is not parsed with libjq, because every rank lists
 * every other, and libjq 1.6 takes quadratic time to build an array. */
static void copy_from_file(struct buffer *copy, const struct file *file, const char *key)
{
    struct buffer whole = metadata_load(file);
    struct json json = { 0 };
    json_over(&json, buffer_text(&whole));
    for (enum json_token token; !copy->length && (token = json_next(&json)) > JSON_END;) {
        if (token != JSON_KEY || json.depth != 1 || !text_is(json.text, key) ||
            json_next(&json) != JSON_OBJECT)
            continue;
        const size_t brace = json_offset(&json) - 1;
        json_skip(&json, JSON_OBJECT);
        buffer_add(copy, buffer_text(&whole).at + brace, json_offset(&json) - brace);
    }
    json_close(&json);
    buffer_free(&whole);
}

static void copy_from_database(struct buffer *copy, const struct file *file, const char *key)
{
    struct muted muted;
    diag_mute(&muted);
    struct database *database = database_open(file);
    struct rows *rows = database ? rows_open(database, "META_DATA", "name value", NULL) : NULL;
    while (rows && !copy->length && rows_next(rows)) {
        if (text_is(value_text(row_text(rows, 0)), key)) {
            const struct text value = value_text(row_text(rows, 1));
            buffer_add(copy, value.at, value.length);
        }
    }
    rows_close(rows);
    database_close(database);
    diag_unmute(&muted);
}

struct buffer capture_metadata(const struct capture *capture, const char *key)
{
    struct buffer copy = { 0 };
    copy_from_file(&copy, capture->files[ROLE_METADATA], key);
    if (!copy.length && capture->files[ROLE_DATABASE])
        copy_from_database(&copy, capture->files[ROLE_DATABASE], key);
    return copy;
}
