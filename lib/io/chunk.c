/* chunk.c - what becomes of a converted record, and of a bad one. */
#include "chunk.h"

enum { QUOTED_BYTES = 60 };

RARE void keep(struct chunk *chunk)
{
    const struct reading *reading = chunk->reading;
    buffer_add(&chunk->kept, &chunk->record.line, sizeof chunk->record.line);
    for (size_t i = 0; i < reading->wanted.count; i++)
        buffer_add(&chunk->kept, &chunk->values[reading->wanted.items[i]], sizeof *chunk->values);
}

void chunk_emit(struct chunk *chunk)
{
    const struct reading *reading = chunk->reading;
    const struct consumer *consumer = reading->consumer;
    const struct read_settings *settings = &reading->settings;
    struct value *values = chunk->values;
    /* mend() may have filled these in for an earlier record. */
    for (size_t i = 0; i < reading->absent.count; i++)
        values[reading->absent.items[i]] = UNKNOWN;
    if (reading->mend && !reading->mend(values, &reading->header->layout))
        return;
    for (size_t i = 0; i < settings->default_count; i++)
        if (!known(values[i]))
            values[i] = settings->defaults[i];
    if (settings->keeps && !settings->keeps(settings->context, chunk->worker, &chunk->record))
        return;
    if (consumer->work)
        consumer->work(consumer->context, chunk->worker, &chunk->record);
    if (consumer->take)
        keep(chunk);
}

void chunk_pass_kept(struct chunk *chunk)
{
    const struct reading *reading = chunk->reading;
    struct record record = chunk->record;
    for (size_t at = 0; at < chunk->kept.length;) {
        memcpy(&record.line, chunk->kept.bytes + at, sizeof record.line);
        at += sizeof record.line;
        for (size_t i = 0; i < reading->wanted.count; i++, at += sizeof *chunk->values)
            memcpy(&chunk->values[reading->wanted.items[i]], chunk->kept.bytes + at,
                   sizeof *chunk->values);
        reading->consumer->take(reading->consumer->context, &record);
    }
    chunk->kept.length = 0;
}

void chunk_bad_cell(const struct chunk *chunk, const struct field *field, const char *expected,
                    struct text found)
{
    struct buffer shown = { 0 };
    visible_append(&shown, (struct text){ found.at, MIN(found.length, QUOTED_BYTES) });
    record_reject(&chunk->record, "%.*s: expected %s, found \"%s%s\"", TEXT_ARGS(field->header),
                  expected, buffer_string(&shown), found.length > QUOTED_BYTES ? "..." : "");
    buffer_free(&shown);
}
