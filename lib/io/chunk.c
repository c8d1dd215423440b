/* chunk.c - what becomes of a converted record, and of a bad one. */
#include "chunk.h"

#include "base/diag.h"

enum { QUOTED_BYTES = 60 };

static inline void fill(struct value *value, struct value fallback)
{
    if (!known(*value))
        *value = fallback;
}

static void keep(struct chunk *chunk)
{
    const struct reading *reading = chunk->reading;
    buffer_add(&chunk->kept, &chunk->line, sizeof chunk->line);
    for (size_t i = 0; i < reading->wanted.count; i++)
        buffer_add(&chunk->kept, &chunk->record[reading->wanted.items[i]], sizeof *chunk->record);
}

void chunk_emit(struct chunk *chunk)
{
    const struct reading *reading = chunk->reading;
    const struct consumer *consumer = reading->consumer;
    const struct layout *layout = &reading->header->layout;
    struct value *values = chunk->record;
    /* mend() may have filled these in for the record before. */
    for (size_t i = 0; i < reading->absent.count; i++)
        values[reading->absent.items[i]] = UNKNOWN;
    if (reading->mend)
        reading->mend(values, layout);
    if (reading->has_identity) {
        fill(&values[COL_RANK], reading->identity.rank);
        fill(&values[COL_CAPTURE], reading->identity.capture);
        fill(&values[COL_DEVICE], reading->identity.device);
    }
    if (chunk->selector && !selector_keeps(chunk->selector, values, layout->path, chunk->line))
        return;
    if (consumer->work)
        consumer->work(consumer->context, chunk->worker,
                       &(struct record){ values, layout->path, chunk->line });
    if (consumer->take)
        keep(chunk);
}

void chunk_pass_kept(struct chunk *chunk)
{
    const struct reading *reading = chunk->reading;
    struct record record = { chunk->record, reading->header->layout.path };
    for (size_t at = 0; at < chunk->kept.length;) {
        memcpy(&record.line, chunk->kept.bytes + at, sizeof record.line);
        at += sizeof record.line;
        for (size_t i = 0; i < reading->wanted.count; i++, at += sizeof *chunk->record)
            memcpy(&chunk->record[reading->wanted.items[i]], chunk->kept.bytes + at,
                   sizeof *chunk->record);
        reading->consumer->take(reading->consumer->context, &record);
    }
    chunk->kept.length = 0;
}

void chunk_bad_row(const struct chunk *chunk, const char *pattern, ...)
{
    struct buffer what = { 0 };
    va_list arguments;
    va_start(arguments, pattern);
    buffer_vprintf(&what, pattern, arguments);
    va_end(arguments);
    diag_bad("%s:%llu: %s", chunk->reading->header->layout.path, (unsigned long long)chunk->line,
             what.bytes);
    buffer_free(&what);
}

void chunk_bad_cell(const struct chunk *chunk, const struct field *field, const char *expected,
                    struct text found)
{
    struct buffer shown = { 0 };
    visible_append(&shown, (struct text){ found.at, MIN(found.length, QUOTED_BYTES) });
    chunk_bad_row(chunk, "%.*s: expected %s, found \"%s%s\"", TEXT_ARGS(field->header), expected,
                  buffer_string(&shown), found.length > QUOTED_BYTES ? "..." : "");
    buffer_free(&shown);
}
