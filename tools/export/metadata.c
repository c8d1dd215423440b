/* metadata.c - the small JSON files beside a rank's output, through libjq. */
#include "capture.h"

#include "database.h"
#include "diag.h"

static jv parse(struct text text, const char *name)
{
    jv value = jv_parse_sized(text.at, (int)text.length);
    if (!jv_is_valid(value))
        diag_warn("%s: damaged JSON; going on without it", name);
    return value;
}

jv metadata_load(const struct file *file)
{
    if (file && file->size > MAX_RECORD_BYTES && file->size != STREAM_SIZE) {
        diag_warn("%s: over the limit of 16 MiB for metadata; going on without it", file->name);
        return jv_invalid();
    }
    struct source *source = file ? file_open(file) : NULL;
    if (!source)
        return jv_invalid();
    const jv value = parse(source_peek(source, MIN(file->size * 2, MAX_RECORD_BYTES)), file->name);
    source_close(source);
    return value;
}

static jv metadata_in_database(const struct file *file, const char *key)
{
    struct hush hush;
    hush_begin(&hush);
    jv value = jv_invalid();
    struct database *database = database_open(file);
    struct rows *rows = database ? rows_open(database, "META_DATA", "name value", NULL) : NULL;
    while (rows && !jv_is_valid(value) && rows_next(rows)) {
        if (text_is(value_text(row_text(rows, 0)), key)) {
            jv_free(value);
            value = parse(value_text(row_text(rows, 1)), file->name);
        }
    }
    rows_close(rows);
    database_close(database);
    hush_end(&hush);
    return value;
}

jv capture_metadata(const struct capture *capture, const char *key)
{
    jv all = metadata_load(capture->files[ROLE_METADATA]);
    if (jv_get_kind(all) == JV_KIND_OBJECT) {
        const jv value = jv_object_get(all, jv_string(key));
        if (jv_is_valid(value))
            return value;
        all = value;
    }
    jv_free(all);
    const struct file *database = capture->files[ROLE_DATABASE];
    return database ? metadata_in_database(database, key) : jv_invalid();
}
