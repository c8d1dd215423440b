/* source.c - reading ahead. Holds only what was peeked at. */
#include "source.h"

enum { BLOCK_BYTES = 64 << 10 };

void *source_new(size_t size, const char *name, struct source *below)
{
    struct source *source = allocate(1, size);
    source->name = format("%s", name);
    source->below = below;
    source->is_named_file = below && below->is_named_file;
    return source;
}

void source_close(struct source *source)
{
    if (!source)
        return;
    if (source->release)
        source->release(source);
    source_close(source->below);
    buffer_free(&source->ahead);
    free(source->name);
    free(source);
}

static size_t fetch(struct source *source, char *to, size_t size)
{
    const ssize_t got = source->ended ? 0 : source->fetch(source, to, size);
    source->failed |= got < 0 || (got == 0 && source->below && source->below->failed);
    source->ended = got <= 0;
    return (size_t)MAX(got, 0);
}

static struct text unread(const struct source *source)
{
    return text_after(buffer_text(&source->ahead), source->consumed);
}

struct text source_peek(struct source *source, size_t least)
{
    struct buffer *ahead = &source->ahead;
    while (unread(source).length < least && !source->ended) {
        const struct text kept = unread(source);
        if (source->consumed)
            memmove(ahead->bytes, kept.at, kept.length);
        ahead->length = kept.length;
        source->consumed = 0;
        ahead->length += fetch(source, buffer_room(ahead, BLOCK_BYTES), BLOCK_BYTES);
    }
    return unread(source);
}

void source_skip(struct source *source, size_t count)
{
    source->consumed += count;
}

ssize_t source_read_some(struct source *source, char *to, size_t size)
{
    size_t got;
    if (!unread(source).length && size >= BLOCK_BYTES / 16) {
        got = fetch(source, to, size);
    } else {
        const struct text ahead = source_peek(source, 1);
        got = MIN(ahead.length, size);
        memcpy(to, ahead.at, got);
        source_skip(source, got);
    }
    return !got && source->failed ? -1 : (ssize_t)got;
}

ssize_t source_read(struct source *source, char *to, size_t size)
{
    size_t done = 0;
    ssize_t got = 0;
    while (done < size && (got = source_read_some(source, to + done, size - done)) > 0)
        done += (size_t)got;
    return got < 0 ? -1 : (ssize_t)done;
}

void source_unread(struct source *source, struct text bytes)
{
    struct buffer joined = { 0 };
    buffer_add(&joined, bytes.at, bytes.length);
    buffer_add(&joined, unread(source).at, unread(source).length);
    buffer_free(&source->ahead);
    source->ahead = joined;
    source->consumed = 0;
}
