/* metadata.c - the small JSON files beside a rank's output. Holds one file. */
#include "capture.h"

#include "../db/database.h"

static void warn_of_damage(const struct file *file)
{
    diag_warn("%s: damaged JSON; going on without it", file->name);
}

/* The text lasts until the source is closed. NULL if there is no file to read. */
static struct source *open_whole(const struct file *file, struct text *text)
{
    struct source *source = file ? file_open(file) : NULL;
    if (source)
        *text = source_peek(source, MAX_RECORD_BYTES + 1);
    if (!source || text->length <= MAX_RECORD_BYTES)
        return source;
    diag_warn("%s: over the limit of 16 MiB for metadata; going on without it", file->name);
    source_close(source);
    return NULL;
}

jv metadata_load(const struct file *file)
{
    struct text text;
    struct source *source = open_whole(file, &text);
    if (!source)
        return jv_invalid();
    const jv value = jv_parse_sized(text.at, (int)text.length);
    if (!jv_is_valid(value))
        warn_of_damage(file);
    source_close(source);
    return value;
}

/* Copies the object under `key` as text. It is not parsed with libjq, because every rank lists
 * every other, and libjq 1.6 takes quadratic time to build an array. */
static void copy_from_file(struct buffer *copy, const struct file *file, const char *key)
{
    struct text text, found = { 0 };
    struct source *source = open_whole(file, &text);
    if (!source)
        return;
    struct json json = { 0 };
    json_over(&json, text);
    for (enum json_token token; (token = json_next(&json)) > JSON_END;) {
        if (token != JSON_KEY || json.depth != 1 || !text_is(json.text, key) ||
            json_next(&json) != JSON_OBJECT)
            continue;
        const size_t brace = json_offset(&json) - 1;
        json_skip(&json, JSON_OBJECT);
        found = (struct text){ text.at + brace, json_offset(&json) - brace };
    }
    if (json.error)
        warn_of_damage(file);
    else
        buffer_add(copy, found.at, found.length);
    json_close(&json);
    source_close(source);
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
