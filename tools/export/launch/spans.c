/* spans.c - a sorted array in which each span points outwards, so that a question is one binary
 * search and a short walk. Spans need not nest properly. */
#include "spans.h"

void spans_add(struct spans *spans, struct range time, uint32_t label)
{
    if (time.min < time.max)
        APPEND(spans, (struct span){ time.min, time.max, label });
}

void spans_free(struct spans *spans)
{
    free(spans->items);
    *spans = (struct spans){ 0 };
}

static int compare_spans(const void *left, const void *right, void *context)
{
    (void)context;
    const struct span *a = left, *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->end, a->end);
}

/* The first span, from this one outwards, that has not ended by the time. */
static const struct span *open_at(const struct span *span, int64_t time)
{
    while (span->end <= time && span->outer)
        span -= span->outer;
    return span->end > time ? span : NULL;
}

void spans_nest(struct spans *spans)
{
    merge_sort(spans->items, spans->count,
               (struct ordering){ sizeof *spans->items, compare_spans });
    for (size_t i = 0; i < spans->count; i++) {
        struct span *span = &spans->items[i];
        const struct span *outer = i ? open_at(span - 1, span->start) : NULL;
        span->outer = outer ? (uint32_t)(span - outer) : 0;
    }
}

const struct span *span_at(const struct spans *spans, int64_t time)
{
    const size_t begun = COUNT_UP_TO(spans, start, time);
    return begun ? open_at(&spans->items[begun - 1], time) : NULL;
}

const struct span *span_around(const struct span *span, int64_t time)
{
    return span->outer ? open_at(span - span->outer, time) : NULL;
}
