/* captions.c - a caption is its length and its cells in a temporary file; its handle is its offset.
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
        buffer_add_char(cells, ',');
        csv_append_cell(cells, value_text(values[i]), ',');
    }
    handle = groups_get(captions->held, values, NULL);
    *handle = captions->size;
    scratch_write(captions->file, &cells->length, sizeof cells->length);
    scratch_write(captions->file, cells->bytes, cells->length);
    captions->size += sizeof cells->length + cells->length;
    return *handle;
}

void captions_append(struct captions *captions, uint64_t handle, struct buffer *to)
{
    size_t length;

    scratch_seek(captions->file, handle);
    scratch_read(captions->file, &length, sizeof length);
    scratch_read(captions->file, buffer_room(to, length), length);
    to->length += length;
}
