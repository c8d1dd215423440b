/* captions.c - a caption is its length and its texts, each after its own length, in a temporary
 * file. Its handle is its offset.
 * Holds the latest few thousand, so that most are written once. It cannot hold all, since every
 * collective has a name of its own. */
#include "captions.h"

enum { HELD = 16384 };

struct captions {
    size_t width;
    struct groups *held; /* of handles */
    FILE *file;
    uint64_t size;
    struct buffer cells;
};

struct captions *captions_new(size_t width)
{
    struct captions *captions = allocate(1, sizeof *captions);

    captions->width = width;
    captions->held = groups_new(width, sizeof(uint64_t));
    captions->file = scratch_open(NULL);
    return captions;
}

void captions_free(struct captions *captions)
{
    groups_free(captions->held);
    scratch_close(captions->file);
    buffer_free(&captions->cells);
    free(captions);
}

uint64_t captions_put(struct captions *captions, const struct value *values)
{
    struct buffer *cells = &captions->cells;
    uint64_t *handle = groups_find(captions->held, values, NULL);

    if (handle)
        return *handle;
    if (groups_count(captions->held) == HELD) {
        groups_free(captions->held);
        captions->held = groups_new(captions->width, sizeof *handle);
    }
    cells->length = 0;
    for (size_t i = 0; i < captions->width; i++) {
        const struct text text = value_text(values[i]);
        const uint32_t length = (uint32_t)text.length;
        buffer_add(cells, (const char *)&length, sizeof length);
        buffer_add(cells, text.at, length);
    }
    handle = groups_get(captions->held, values, NULL);
    *handle = captions->size;
    scratch_write(captions->file, &cells->length, sizeof cells->length);
    scratch_write(captions->file, cells->bytes, cells->length);
    captions->size += sizeof cells->length + cells->length;
    return *handle;
}

void captions_get(struct captions *captions, uint64_t handle, struct value *values)
{
    size_t size;

    scratch_seek(captions->file, handle);
    scratch_read(captions->file, &size, sizeof size);
    captions->cells.length = 0;
    char *at = buffer_room(&captions->cells, size);
    scratch_read(captions->file, at, size);
    for (size_t i = 0; i < captions->width; i++) {
        uint32_t length;
        memcpy(&length, at, sizeof length);
        at += sizeof length;
        values[i] = length ? text_value((struct text){ at, length }) : UNKNOWN;
        at += length;
    }
}
