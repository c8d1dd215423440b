/* sort.h - a stable merge sort. What a profiler writes is nearly in order already, and on that this
 * is several times as fast as qsort() and needs hardly any memory. At worst it holds one more copy.
 * It is inlined, so that the comparison and the copying are too. */
#ifndef PROF_BASE_SORT_H
#define PROF_BASE_SORT_H

#include "memory.h"

struct ordering {
    size_t size; /* of an item */
    int (*compare)(const void *left, const void *right, void *context);
    void *context;
};

/* Merges the sorted runs from `first` to `second` and from there to `end`. Only the items that
 * overlap are moved. Where they begin is sought backwards, in steps that double. */
INLINE void merge_neighbours(char *first, char *second, const char *end, struct ordering order,
                             struct buffer *aside)
{
    char *to = second;
    for (size_t step = order.size;
         to > first && order.compare(to - order.size, second, order.context) > 0; step *= 2)
        to -= MIN(step, (size_t)(to - first));
    if (to == second)
        return;
    aside->length = 0;
    buffer_add(aside, to, (size_t)(second - to));
    for (const char *left = aside->bytes; to < second; to += order.size) {
        if (second < end && order.compare(left, second, order.context) > 0) {
            memcpy(to, second, order.size);
            second += order.size;
        } else {
            memcpy(to, left, order.size);
            left += order.size;
        }
    }
}

/* The items so far form one run for each set bit of their number. A further item joins the runs
 * that a carry would clear, while those are still in the cache; the last item joins them all. */
INLINE void merge_sort(void *array, size_t count, struct ordering order)
{
    struct buffer aside = { 0 };
    char *items = array;
    for (size_t end = 2; end <= count; end++) {
        const size_t start = end == count ? 0 : end & (end - 1);
        for (size_t second = end - 1; second > start; second &= second - 1)
            merge_neighbours(items + (second & (second - 1)) * order.size,
                             items + second * order.size, items + end * order.size, order, &aside);
    }
    buffer_free(&aside);
}

#endif
