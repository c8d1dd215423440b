/* captions.c - a caption is its size and its texts, each after its own length. Captions follow each
 * other, and a handle is an offset. Holds the latest few thousand, so that most are stored once and
 * read once; the rest wait in a temporary file. It cannot hold all, since every collective has a
 * name of its own. */
#include "captions.h"

enum { HELD = 16384, LATEST_BYTES = 2 * MIB, CACHE_BITS = 12 };

struct cached {
    uint64_t handle;
    struct buffer cells; /* empty if it has none */
};

struct captions {
    size_t width;
    struct groups *held; /* of handles */
    FILE *file;          /* made when it is needed */
    uint64_t file_size, position;
    struct buffer latest; /* what follows the file */
    struct cached *cache; /* of the file; made when that is first read */
};

struct captions *captions_new(size_t width)
{
    struct captions *captions = allocate(1, sizeof *captions);

    captions->width = width;
    captions->held = groups_new(width, sizeof(uint64_t));
    return captions;
}

void captions_free(struct captions *captions)
{
    for (size_t i = 0; captions->cache && i < 1 << CACHE_BITS; i++)
        buffer_free(&captions->cache[i].cells);
    free(captions->cache);
    groups_free(captions->held);
    scratch_close(captions->file);
    buffer_free(&captions->latest);
    free(captions);
}

static uint64_t store(struct captions *captions, const struct value *values)
{
    struct buffer *latest = &captions->latest;
    size_t size = 0;

    if (latest->length >= LATEST_BYTES) {
        captions->file = captions->file ? captions->file : scratch_open(NULL);
        scratch_write(captions->file, latest->bytes, latest->length);
        captions->position = captions->file_size += latest->length;
        latest->length = 0;
    }
    const uint64_t handle = captions->file_size + latest->length;
    for (size_t i = 0; i < captions->width; i++)
        size += sizeof(uint32_t) + value_text(values[i]).length;
    buffer_add(latest, &size, sizeof size);
    for (size_t i = 0; i < captions->width; i++) {
        const struct text text = value_text(values[i]);
        const uint32_t length = (uint32_t)text.length;
        buffer_add(latest, &length, sizeof length);
        buffer_add(latest, text.at, length);
    }
    return handle;
}

uint64_t captions_put(struct captions *captions, const struct value *values)
{
    uint64_t *handle = groups_find(captions->held, values, NULL);

    if (handle)
        return *handle;
    if (groups_count(captions->held) == HELD) {
        groups_free(captions->held);
        captions->held = groups_new(captions->width, sizeof *handle);
    }
    handle = groups_get(captions->held, values, NULL);
    return *handle = store(captions, values);
}

static struct text cells_of(struct captions *captions, uint64_t handle)
{
    size_t size;

    if (handle >= captions->file_size) {
        const char *at = captions->latest.bytes + (handle - captions->file_size);
        memcpy(&size, at, sizeof size);
        return (struct text){ at + sizeof size, size };
    }
    if (!captions->cache)
        captions->cache = allocate(1 << CACHE_BITS, sizeof *captions->cache);

    struct cached *cached = &captions->cache[handle * 0x9e3779b97f4a7c15 >> (64 - CACHE_BITS)];
    if (cached->handle != handle || !cached->cells.length) {
        if (captions->position != handle)
            scratch_seek(captions->file, handle);
        scratch_read(captions->file, &size, sizeof size);
        cached->cells.length = 0;
        scratch_read(captions->file, buffer_room(&cached->cells, size), size);
        cached->cells.length = size;
        captions->position = handle + sizeof size + size;
        cached->handle = handle;
    }
    return buffer_text(&cached->cells);
}

bool captions_equal(struct captions *captions, uint64_t first, uint64_t second)
{
    if (first == second)
        return true;
    struct buffer copy = { 0 };
    const struct text cells = cells_of(captions, first);
    buffer_add(&copy, cells.at, cells.length);
    const bool equal = text_equal(buffer_text(&copy), cells_of(captions, second));
    buffer_free(&copy);
    return equal;
}

void captions_get(struct captions *captions, uint64_t handle, struct value *values)
{
    const char *at = cells_of(captions, handle).at;

    for (size_t i = 0; i < captions->width; i++) {
        uint32_t length;
        memcpy(&length, at, sizeof length);
        values[i] = text_value((struct text){ at + sizeof length, length });
        at += sizeof length + length;
    }
}
