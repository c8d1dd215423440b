/* spool.c - a temporary file of kernels: for each its split, its values, and then their text.
 * Holds one kernel in memory. */
#include "spool.h"

#include "base/temporary.h"

static const size_t kept[] = { COL_RANK,    COL_CAPTURE,         COL_DEVICE,
                               KERNEL_STEP, KERNEL_NAME,         KERNEL_TYPE,
                               KERNEL_CORE, KERNEL_INPUT_DTYPES, KERNEL_DURATION };

struct head {
    struct split split;
    struct value values[COUNT_OF(kept)];
    size_t text_length;
};

struct spool {
    FILE *file;
    struct buffer text;
};

struct spool *spool_new(void)
{
    struct spool *spool = allocate(1, sizeof *spool);
    spool->file = scratch_open();
    return spool;
}

void spool_free(struct spool *spool)
{
    if (!spool)
        return;
    scratch_close(spool->file);
    buffer_free(&spool->text);
    free(spool);
}

void spool_encode(struct buffer *batch, const struct value *kernel, const struct split *split)
{
    struct head head = { .split = *split };
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        head.values[i] = kernel[kept[i]];
        head.text_length += value_text(head.values[i]).length;
    }
    buffer_add(batch, &head, sizeof head);
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        buffer_add(batch, value_text(head.values[i]).at, value_text(head.values[i]).length);
}

void spool_write(struct spool *spool, struct buffer *batch)
{
    scratch_write(spool->file, batch->bytes, batch->length);
    batch->length = 0;
}

void spool_rewind(struct spool *spool)
{
    scratch_seek(spool->file, 0);
}

bool spool_next(struct spool *spool, struct value *kernel, struct split *split)
{
    struct head head;
    if (!scratch_read(spool->file, &head, sizeof head))
        return false;
    char *text = buffer_room(&spool->text, head.text_length);
    scratch_read(spool->file, text, head.text_length);

    *split = head.split;
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        kernel[kept[i]] = head.values[i];
        if (holds_text(head.values[i])) {
            kernel[kept[i]].at = text;
            text += head.values[i].length;
        }
    }
    return true;
}
