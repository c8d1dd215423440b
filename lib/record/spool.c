/* spool.c - records in a file that has no name, so that nothing is left however the run ends.
 * The file is a series of blocks, each a length followed by whole records. Holds one block. */
#include "spool.h"

#include "packed.h"

enum { BLOCK_BYTES = 256 * KIB };

struct spool {
    FILE *file; /* made when the first block is full */
    size_t width;
    struct buffer block;
    size_t at; /* in the block, while reading */
    bool reading;
    struct value *values;
    struct record record; /* the one read last, with those values */
    const char *path;     /* of the latest record, kept in `paths` */
    struct arena paths;
};

struct spool *spool_new(size_t width)
{
    struct spool *spool = allocate(1, sizeof *spool);
    spool->width = width;
    spool->values = allocate(width, sizeof *spool->values);
    return spool;
}

void spool_free(struct spool *spool)
{
    if (!spool)
        return;
    scratch_close(spool->file);
    buffer_free(&spool->block);
    arena_free(&spool->paths);
    free(spool->values);
    free(spool);
}

static void write_block(struct spool *spool)
{
    spool->file = spool->file ? spool->file : scratch_open(NULL);
    scratch_write(spool->file, &spool->block.length, sizeof spool->block.length);
    scratch_write(spool->file, spool->block.bytes, spool->block.length);
    spool->block.length = 0;
}

static bool read_block(struct spool *spool)
{
    size_t length;
    spool->block.length = spool->at = 0;
    if (scratch_read(spool->file, &length, sizeof length) &&
        scratch_read(spool->file, buffer_room(&spool->block, length), length))
        spool->block.length = length;
    return spool->block.length > 0;
}

static void pack(const struct spool *spool, struct buffer *block, const struct record *record)
{
    buffer_add(block, &record->path, sizeof record->path);
    buffer_add(block, &record->line, sizeof record->line);
    for (size_t column = 0; column < spool->width; column++)
        value_pack(block, record->values[column]);
}

void spool_put(struct spool *spool, const struct record *record)
{
    if (spool->block.length >= BLOCK_BYTES)
        write_block(spool);
    if (!spool->path || strcmp(spool->path, record->path) != 0)
        spool->path = text_copy(&spool->paths, text_of(record->path)).at;
    pack(spool, &spool->block, &(struct record){ record->values, spool->path, record->line });
}

void spool_pack(const struct spool *spool, struct buffer *batch, const struct value *values)
{
    pack(spool, batch, &(struct record){ values });
}

void spool_put_batch(struct spool *spool, struct buffer *batch)
{
    if (spool->block.length >= BLOCK_BYTES)
        write_block(spool);
    buffer_add(&spool->block, batch->bytes, batch->length);
    batch->length = 0;
}

static const char *unpack(const char *at, void *to, size_t size)
{
    memcpy(to, at, size);
    return at + size;
}

void spool_rewind(struct spool *spool)
{
    spool->at = 0;
    if (spool->file) {
        if (!spool->reading && spool->block.length)
            write_block(spool);
        scratch_seek(spool->file, 0);
        read_block(spool);
    }
    spool->reading = true;
}

const struct record *spool_next(struct spool *spool)
{
    if (spool->at == spool->block.length && !(spool->file && read_block(spool)))
        return NULL;
    struct record *record = &spool->record;
    const char *at = unpack(spool->block.bytes + spool->at, &record->path, sizeof record->path);
    at = unpack(at, &record->line, sizeof record->line);
    for (size_t column = 0; column < spool->width; column++)
        spool->values[column] = value_unpack(&at);
    spool->at = (size_t)(at - spool->block.bytes);
    record->values = spool->values;
    return record;
}
