/* points.c - sorted arrays of points. */
#include "points.h"

void points_free(struct points *points)
{
    free(points->items);
    *points = (struct points){ 0 };
}

static int compare_ids(const void *left, const void *right, void *context)
{
    (void)context;
    return COMPARE(((const struct host_point *)left)->id, ((const struct host_point *)right)->id);
}

static int compare_places(const void *left, const void *right, void *context)
{
    (void)context;
    const struct host_point *a = left, *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->thread, b->thread);
}

/* Leaves one point for each key. A mere copy does no harm: an arrow's start is written again for
 * each of its ends. */
INLINE void index_by(struct points *points, struct ordering order)
{
    merge_sort(points->items, points->count, order);
    size_t kept = 0;
    for (size_t i = 0; i < points->count; i++) {
        const struct host_point point = points->items[i];
        if (kept && order.compare(&points->items[kept - 1], &point, NULL) == 0) {
            struct host_point *first = &points->items[kept - 1];
            first->is_ambiguous |=
                compare_ids(first, &point, NULL) || compare_places(first, &point, NULL);
        } else {
            points->items[kept++] = point;
        }
    }
    points->count = kept;
}

void points_index_by_id(struct points *points)
{
    index_by(points, (struct ordering){ sizeof *points->items, compare_ids });
}

struct host_point *point_with_id(const struct points *points, int64_t id)
{
    const size_t count = COUNT_UP_TO(points, id, id);
    return count && points->items[count - 1].id == id ? &points->items[count - 1] : NULL;
}

void points_index_by_place(struct points *points)
{
    index_by(points, (struct ordering){ sizeof *points->items, compare_places });
}

struct host_point *point_at(const struct points *points, uint32_t thread, int64_t time)
{
    for (size_t i = COUNT_UP_TO(points, time, time); i-- && points->items[i].time == time;)
        if (points->items[i].thread == thread)
            return &points->items[i];
    return NULL;
}
