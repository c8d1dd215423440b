/* sorter.c - an external merge sort. Items that arrive in order form one run, and need no sort. */
#include "sorter.h"

enum { BATCH_BYTES = 2 << 20, LEAST_WINDOW_ITEMS = 32 };

/* A sorted stretch of the file, and the part of it that is in memory during the merge. */
struct run {
    uint64_t offset, end;
    char *window;
    size_t at, length;
};

struct sorter {
    size_t size;
    int (*compare)(const void *, const void *);
    struct buffer batch;
    bool unsorted;      /* the batch needs sorting */
    char *last_spilled; /* a copy of the file's last item */
    FILE *file;
    size_t window_bytes;
    struct {
        struct run *items; /* a heap during the merge */
        size_t count, capacity;
    } runs;
};

struct sorter *sorter_new(size_t item_size, int (*compare)(const void *, const void *))
{
    struct sorter *sorter = allocate(1, sizeof *sorter);
    sorter->size = item_size;
    sorter->compare = compare;
    sorter->last_spilled = allocate(1, item_size);
    return sorter;
}

void sorter_free(struct sorter *sorter)
{
    if (!sorter)
        return;
    scratch_close(sorter->file);
    buffer_free(&sorter->batch);
    free(sorter->runs.items);
    free(sorter->last_spilled);
    free(sorter);
}

static void sort_batch(struct sorter *sorter)
{
    if (sorter->unsorted)
        qsort(sorter->batch.bytes, sorter->batch.length / sorter->size, sorter->size,
              sorter->compare);
    sorter->unsorted = false;
}

static void spill_batch(struct sorter *sorter)
{
    struct buffer *batch = &sorter->batch;
    sort_batch(sorter);
    if (!sorter->file) {
        sorter->file = scratch_open(NULL);
        APPEND(&sorter->runs, (struct run){ 0 });
    } else if (sorter->compare(sorter->last_spilled, batch->bytes) > 0) {
        const uint64_t end = sorter->runs.items[sorter->runs.count - 1].end;
        APPEND(&sorter->runs, (struct run){ .offset = end, .end = end });
    }
    scratch_write(sorter->file, batch->bytes, batch->length);
    sorter->runs.items[sorter->runs.count - 1].end += batch->length;
    memcpy(sorter->last_spilled, batch->bytes + batch->length - sorter->size, sorter->size);
    batch->length = 0;
}

void sorter_add(struct sorter *sorter, const void *item)
{
    struct buffer *batch = &sorter->batch;
    if (batch->length + sorter->size >= BATCH_BYTES)
        spill_batch(sorter);
    if (batch->length && !sorter->unsorted)
        sorter->unsorted = sorter->compare(batch->bytes + batch->length - sorter->size, item) > 0;
    buffer_add(batch, item, sorter->size);
}

/* False at the end of the run. */
static bool fill_window(const struct sorter *sorter, struct run *run)
{
    run->at = 0;
    run->length = (size_t)MIN(run->end - run->offset, sorter->window_bytes);
    scratch_seek(sorter->file, run->offset);
    scratch_read(sorter->file, run->window, run->length);
    run->offset += run->length;
    return run->length > 0;
}

static bool precedes(const struct sorter *sorter, const struct run *a, const struct run *b)
{
    return sorter->compare(a->window + a->at, b->window + b->at) < 0;
}

static void sift_down(struct sorter *sorter, size_t parent)
{
    struct run *heap = sorter->runs.items;
    for (size_t child; (child = 2 * parent + 1) < sorter->runs.count; parent = child) {
        if (child + 1 < sorter->runs.count && precedes(sorter, &heap[child + 1], &heap[child]))
            child++;
        if (!precedes(sorter, &heap[child], &heap[parent]))
            return;
        const struct run moved = heap[parent];
        heap[parent] = heap[child];
        heap[child] = moved;
    }
}

static void merge_runs(struct sorter *sorter, void (*visit)(void *, const void *), void *context)
{
    struct run *heap = sorter->runs.items;
    const size_t count = sorter->runs.count;
    sorter->window_bytes =
        sorter->size * MAX(BATCH_BYTES / sorter->size / count, (size_t)LEAST_WINDOW_ITEMS);
    char *windows = allocate(count, sorter->window_bytes);
    for (size_t i = count; i--;) {
        heap[i].window = windows + i * sorter->window_bytes;
        fill_window(sorter, &heap[i]);
        sift_down(sorter, i);
    }
    while (sorter->runs.count) {
        visit(context, heap->window + heap->at);
        heap->at += sorter->size;
        if (heap->at == heap->length && !fill_window(sorter, heap))
            *heap = heap[--sorter->runs.count];
        sift_down(sorter, 0);
    }
    free(windows);
}

void sorter_drain(struct sorter *sorter, void (*visit)(void *context, const void *item),
                  void *context)
{
    if (sorter->file) {
        spill_batch(sorter);
        buffer_free(&sorter->batch);
        merge_runs(sorter, visit, context);
        return;
    }
    sort_batch(sorter);
    for (size_t at = 0; at < sorter->batch.length; at += sorter->size)
        visit(context, sorter->batch.bytes + at);
}
