/* sorter.c - an external merge sort. Items that arrive in order form one run, and need no sort. */
#include "sorter.h"

/* Items whose sizes vary are whole records, and so several times as large. */
enum { BATCH_BYTES = 2 * MIB, VARYING_BATCH_BYTES = 8 * MIB, LEAST_WINDOW_BYTES = 2 * KIB };

/* A sorted stretch of the file, and the part of it that is in memory during the merge. */
struct run {
    uint64_t offset, end;
    struct buffer window;
    size_t at;
};

struct sorter {
    size_t item_size, batch_bytes;
    int (*compare)(const void *, const void *);
    struct buffer batch;
    size_t last;   /* where the batch's last item is */
    bool unsorted; /* the batch needs sorting */
    FILE *file;
    struct buffer last_spilled; /* a copy of the file's last item */
    size_t window_bytes;
    struct {
        struct run *items; /* a heap during the merge */
        size_t count, capacity;
    } runs;
};

struct sorter *sorter_new(size_t item_size, int (*compare)(const void *, const void *))
{
    struct sorter *sorter = allocate(1, sizeof *sorter);
    *sorter = (struct sorter){ item_size, item_size ? BATCH_BYTES : VARYING_BATCH_BYTES, compare };
    return sorter;
}

void sorter_free(struct sorter *sorter)
{
    if (!sorter)
        return;
    scratch_close(sorter->file);
    buffer_free(&sorter->batch);
    buffer_free(&sorter->last_spilled);
    free(sorter->runs.items);
    free(sorter);
}

static size_t size_of(const struct sorter *sorter, const void *item)
{
    return sorter->item_size ? sorter->item_size : *(const size_t *)item;
}

static int compare_pointed_at(const void *left, const void *right, void *context)
{
    const struct sorter *sorter = context;
    return sorter->compare(*(const void *const *)left, *(const void *const *)right);
}

/* Pointers are sorted, so that each item is moved only once. */
static void sort_batch(struct sorter *sorter)
{
    if (!sorter->unsorted)
        return;
    struct buffer unsorted = sorter->batch;
    struct {
        const char **items;
        size_t count, capacity;
    } order = { 0 };
    for (size_t at = 0; at <= sorter->last; at += size_of(sorter, unsorted.bytes + at))
        APPEND(&order, unsorted.bytes + at);
    merge_sort(order.items, order.count,
               (struct ordering){ sizeof *order.items, compare_pointed_at, sorter });

    sorter->batch = (struct buffer){ 0 };
    buffer_room(&sorter->batch, unsorted.length);
    for (size_t i = 0; i < order.count; i++) {
        sorter->last = sorter->batch.length;
        buffer_add(&sorter->batch, order.items[i], size_of(sorter, order.items[i]));
    }
    sorter->unsorted = false;
    buffer_free(&unsorted);
    free(order.items);
}

static void spill_batch(struct sorter *sorter)
{
    struct buffer *batch = &sorter->batch;
    sort_batch(sorter);
    if (!sorter->file) {
        sorter->file = scratch_open(NULL);
        APPEND(&sorter->runs, (struct run){ 0 });
    } else if (sorter->compare(sorter->last_spilled.bytes, batch->bytes) > 0) {
        const uint64_t end = sorter->runs.items[sorter->runs.count - 1].end;
        APPEND(&sorter->runs, (struct run){ .offset = end, .end = end });
    }
    scratch_write(sorter->file, batch->bytes, batch->length);
    sorter->runs.items[sorter->runs.count - 1].end += batch->length;
    sorter->last_spilled.length = 0;
    buffer_add(&sorter->last_spilled, batch->bytes + sorter->last, batch->length - sorter->last);
    batch->length = 0;
}

void sorter_add(struct sorter *sorter, const void *item)
{
    struct buffer *batch = &sorter->batch;
    const size_t size = size_of(sorter, item);
    if (batch->length && batch->length + size >= sorter->batch_bytes)
        spill_batch(sorter);
    if (batch->length && !sorter->unsorted)
        sorter->unsorted = sorter->compare(batch->bytes + sorter->last, item) > 0;
    sorter->last = batch->length;
    buffer_add(batch, item, size);
}

/* Reads the run from its next item on, which is `size` bytes long as far as is known. */
static void fill_window(const struct sorter *sorter, struct run *run, size_t size)
{
    run->offset += run->at;
    run->at = run->window.length = 0;
    const size_t length = (size_t)MIN(run->end - run->offset, MAX(sorter->window_bytes, size));
    scratch_seek(sorter->file, run->offset);
    scratch_read(sorter->file, buffer_room(&run->window, length), length);
    run->window.length = length;
}

/* Sees that the run's next item is whole in its window. False at the end of the run. */
static bool reach_item(const struct sorter *sorter, struct run *run)
{
    if (run->offset + run->at == run->end)
        return false;
    if (run->at + sizeof(size_t) > run->window.length)
        fill_window(sorter, run, sizeof(size_t));
    const size_t size = size_of(sorter, run->window.bytes + run->at);
    if (run->at + size > run->window.length)
        fill_window(sorter, run, size);
    return true;
}

static bool precedes(const struct sorter *sorter, const struct run *a, const struct run *b)
{
    return sorter->compare(a->window.bytes + a->at, b->window.bytes + b->at) < 0;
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
    sorter->window_bytes = MAX(BATCH_BYTES / sorter->runs.count, (size_t)LEAST_WINDOW_BYTES);
    for (size_t i = sorter->runs.count; i-- > 0;) {
        reach_item(sorter, &heap[i]);
        sift_down(sorter, i);
    }
    while (sorter->runs.count) {
        const char *item = heap->window.bytes + heap->at;
        visit(context, item);
        heap->at += size_of(sorter, item);
        if (!reach_item(sorter, heap)) {
            buffer_free(&heap->window);
            *heap = heap[--sorter->runs.count];
        }
        sift_down(sorter, 0);
    }
}

void sorter_drain(struct sorter *sorter, void (*visit)(void *context, const void *item),
                  void *context)
{
    struct buffer *batch = &sorter->batch;
    if (sorter->file) {
        spill_batch(sorter);
        buffer_free(batch);
        merge_runs(sorter, visit, context);
        return;
    }
    sort_batch(sorter);
    for (size_t at = 0; at < batch->length; at += size_of(sorter, batch->bytes + at))
        visit(context, batch->bytes + at);
}
