/* spool.c - a temporary file of kernels: for each its split, its values, and then their text.
 * Holds one kernel in memory. */
#include "spool.h"

#include "diag.h"
#include "outfile.h"

#include <errno.h>
#include <stdio.h>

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
    char *path;
    struct buffer text;
};

static _Noreturn void fail(const struct spool *spool)
{
    diag_fatal("%s: %s; set TMPDIR to a directory with room", spool->path, strerror(errno));
}

struct spool *spool_new(void)
{
    struct spool *spool = allocate(1, sizeof *spool);
    const int descriptor = temporary_create(&spool->path);
    if (descriptor < 0)
        diag_exit(EXIT_BAD_DATA);
    spool->file = fdopen(descriptor, "w+");
    if (!spool->file)
        fail(spool);
    return spool;
}

void spool_free(struct spool *spool)
{
    if (!spool)
        return;
    fclose(spool->file);
    temporary_remove(spool->path);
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
    if (batch->length && fwrite(batch->bytes, batch->length, 1, spool->file) != 1)
        fail(spool);
    batch->length = 0;
}

void spool_rewind(struct spool *spool)
{
    if (fseek(spool->file, 0, SEEK_SET) != 0)
        fail(spool);
}

bool spool_next(struct spool *spool, struct value *kernel, struct split *split)
{
    struct head head;
    if (fread(&head, sizeof head, 1, spool->file) != 1) {
        if (ferror(spool->file))
            fail(spool);
        return false;
    }
    char *text = buffer_room(&spool->text, head.text_length);
    if (fread(text, 1, head.text_length, spool->file) != head.text_length)
        fail(spool);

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
