/* spool.c - records in a file that has no name, so that nothing is left however the run ends.
 * The file is a row of blocks, each its length and then whole records. Holds one block. */
#include "spool.h"

#include "base/temporary.h"

enum { BLOCK_BYTES = 256 * KIB };

struct spool {
    FILE *file; /* made when the first block is full */
    size_t width;
    struct buffer block;
    const char *path; /* of the latest record, kept in `paths` */
    struct arena paths;
};

struct spool *spool_new(size_t width)
{
    struct spool *spool = allocate(1, sizeof *spool);
    spool->width = width;
    return spool;
}

void spool_free(struct spool *spool)
{
    if (!spool)
        return;
    scratch_close(spool->file);
    buffer_free(&spool->block);
    arena_free(&spool->paths);
    free(spool);
}

static void write_block(struct spool *spool)
{
    spool->file = spool->file ? spool->file : scratch_open();
    scratch_write(spool->file, &spool->block.length, sizeof spool->block.length);
    scratch_write(spool->file, spool->block.bytes, spool->block.length);
    spool->block.length = 0;
}

static bool read_block(struct spool *spool)
{
    size_t length;
    spool->block.length = 0;
    if (scratch_read(spool->file, &length, sizeof length) &&
        scratch_read(spool->file, buffer_room(&spool->block, length), length))
        spool->block.length = length;
    return spool->block.length > 0;
}

void spool_put(struct spool *spool, const struct record *record)
{
    struct buffer *block = &spool->block;
    if (block->length >= BLOCK_BYTES)
        write_block(spool);
    if (!spool->path || strcmp(spool->path, record->path) != 0)
        spool->path = text_copy(&spool->paths, text_of(record->path)).at;

    buffer_add(block, &(struct record){ NULL, spool->path, record->line }, sizeof *record);
    for (size_t column = 0; column < spool->width; column++) {
        const struct value *value = &record->values[column];
        buffer_add_char(block, (char)value->tag);
        if (holds_text(*value)) {
            buffer_add(block, &value->length, sizeof value->length);
            buffer_add(block, value->at, value->length);
        } else if (known(*value)) {
            buffer_add(block, &value->integer, sizeof value->integer);
        }
    }
}

static const char *unpack(const char *at, void *to, size_t size)
{
    memcpy(to, at, size);
    return at + size;
}

static const char *unpack_value(const char *at, struct value *value)
{
    *value = (struct value){ .tag = (enum tag)at[0] };
    at++;
    if (!holds_text(*value))
        return known(*value) ? unpack(at, &value->integer, sizeof value->integer) : at;
    value->at = unpack(at, &value->length, sizeof value->length);
    return value->at + value->length;
}

void spool_replay(struct spool *spool, void (*take)(void *context, const struct record *record),
                  void *context)
{
    if (spool->file) {
        write_block(spool);
        scratch_seek(spool->file, 0);
        read_block(spool);
    }
    struct value *values = allocate(spool->width, sizeof *values);
    do {
        const struct text block = buffer_text(&spool->block);
        for (const char *at = block.at; at < block.at + block.length;) {
            struct record record;
            at = unpack(at, &record, sizeof record);
            for (size_t column = 0; column < spool->width; column++)
                at = unpack_value(at, &values[column]);
            record.values = values;
            take(context, &record);
        }
    } while (spool->file && read_block(spool));
    free(values);
}
