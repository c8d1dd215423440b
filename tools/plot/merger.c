/* merger.c - merges the short spans of a lane that start in the same slot of time.
 * Slots are a power of two long, so each span has a least level, or length of slot, at which it
 * joins the one before it. One pass counts the spans of each level, which tells the finest level
 * that fits the budget, and a second pass merges.
 * Holds one block for each lane; the spans wait in sorters. */
#include "merger.h"

enum { MAX_LANES = 32 };

/* At level n + 1 a slot is 2^n ns long. The first span of a lane has none to join. */
enum { LEVEL_ALWAYS = 0, LEVEL_COARSEST = 65, LEVEL_NEVER };

struct span_lane {
    int64_t last_start, end;
    struct block block; /* still growing, if it has a count */
};

struct placed {
    struct span span;
    uint8_t lane, level;
};

struct merger {
    struct sorter *spans, *placed, *blocks;
    uint64_t counts[SIDES][LEVEL_NEVER + 1];
    unsigned levels[SIDES];
    struct {
        struct span_track **items;
        size_t count, capacity;
    } tracks;
};

/* A call comes before those that it contains. */
static int by_time(const void *a, const void *b)
{
    const struct span *first = a, *second = b;

    if (first->track->side != second->track->side)
        return COMPARE(first->track->side, second->track->side);
    if (first->track->batch != second->track->batch)
        return COMPARE(first->track->batch, second->track->batch);
    if (first->start != second->start)
        return COMPARE(first->start, second->start);
    if (first->end != second->end)
        return COMPARE(second->end, first->end);
    return COMPARE(first->caption, second->caption);
}

static int as_added(const void *a, const void *b)
{
    (void)a, (void)b;
    return 0;
}

static int by_lane(const void *a, const void *b)
{
    const struct block *first = a, *second = b;

    if (first->longest.track != second->longest.track)
        return COMPARE(first->longest.track->order, second->longest.track->order);
    if (first->lane != second->lane)
        return COMPARE(first->lane, second->lane);
    if (first->start != second->start)
        return COMPARE(first->start, second->start);
    return COMPARE(first->end, second->end);
}

struct merger *merger_new(void)
{
    struct merger *merger = allocate(1, sizeof *merger);

    merger->spans = sorter_new(sizeof(struct span), by_time);
    merger->placed = sorter_new(sizeof(struct placed), as_added);
    merger->blocks = sorter_new(sizeof(struct block), by_lane);
    return merger;
}

void merger_free(struct merger *merger)
{
    for (size_t i = 0; i < merger->tracks.count; i++)
        free(merger->tracks.items[i]->lanes.items);
    free(merger->tracks.items);
    sorter_free(merger->spans);
    sorter_free(merger->placed);
    sorter_free(merger->blocks);
    free(merger);
}

void merger_add(struct merger *merger, const struct span *span)
{
    sorter_add(merger->spans, span);
}

static uint64_t distance(int64_t from, int64_t to)
{
    return (uint64_t)to - (uint64_t)from;
}

/* The least level whose slot holds the starts of both spans, and is longer than either. */
static uint8_t joining_level(const struct span_lane *lane, const struct span *span)
{
    if (span->start < lane->end)
        return LEVEL_ALWAYS;
    const uint64_t bits = ((uint64_t)lane->last_start ^ (uint64_t)span->start) |
                          distance(lane->last_start, lane->end) | distance(span->start, span->end);
    return (uint8_t)(bits ? 65 - __builtin_clzll(bits) : 1);
}

/* The first free lane puts a call just below the one that made it. The last lane takes whatever
 * finds no room. lanes_place() is for trace viewers, which stack nested calls within one lane and
 * can merge nothing, so it has no limit and keeps no lane's last span. */
static void place(void *context, const void *item)
{
    struct merger *merger = context;
    const struct span *span = item;
    struct span_track *track = span->track;
    struct placed placed = { *span, .level = LEVEL_NEVER };

    while (placed.lane < MIN(track->lanes.count, MAX_LANES - 1) &&
           track->lanes.items[placed.lane].end > span->start)
        placed.lane++;
    if (!track->lanes.count)
        APPEND(&merger->tracks, track);
    if (placed.lane < track->lanes.count)
        placed.level = joining_level(&track->lanes.items[placed.lane], span);
    else
        APPEND(&track->lanes, (struct span_lane){ .end = span->end });

    struct span_lane *lane = &track->lanes.items[placed.lane];
    lane->last_start = span->start;
    lane->end = MAX(lane->end, span->end);
    merger->counts[track->side][placed.level]++;
    sorter_add(merger->placed, &placed);
}

static uint64_t blocks_at(const uint64_t *counts, unsigned level)
{
    uint64_t blocks = 0;

    while (++level <= LEVEL_NEVER)
        blocks += counts[level];
    return blocks;
}

static unsigned finest_level(const uint64_t *counts, uint64_t taken, uint64_t budget)
{
    unsigned level = LEVEL_ALWAYS;

    while (level < LEVEL_COARSEST && taken + blocks_at(counts, level) > budget)
        level++;
    return level;
}

/* There are some ten calls to a kernel, so the device may claim half of the budget first. */
static void choose_levels(struct merger *merger, uint64_t budget)
{
    const uint64_t *device = merger->counts[SIDE_DEVICE], *host = merger->counts[SIDE_HOST];
    const uint64_t least = blocks_at(host, LEVEL_COARSEST), most = blocks_at(host, LEVEL_ALWAYS);
    const unsigned level = finest_level(device, MAX(least, MIN(most, budget / 2)), budget);

    merger->levels[SIDE_DEVICE] = level;
    merger->levels[SIDE_HOST] = finest_level(host, blocks_at(device, level), budget);
}

static void merge(void *context, const void *item)
{
    struct merger *merger = context;
    const struct placed *placed = item;
    const struct span *span = &placed->span;
    struct block *block = &span->track->lanes.items[placed->lane].block;
    const int64_t duration = checked_subtract(span->end, span->start);

    if (placed->level > merger->levels[span->track->side]) {
        if (block->count)
            sorter_add(merger->blocks, block);
        *block = (struct block){ *span, placed->lane, span->start, span->end };
    }
    if (duration > block->longest.end - block->longest.start)
        block->longest = *span;
    block->end = MAX(block->end, span->end);
    block->total = checked_add(block->total, duration);
    block->count++;
}

void merger_drain(struct merger *merger, uint64_t budget,
                  void (*visit)(void *context, const void *block), void *context)
{
    sorter_drain(merger->spans, place, merger);
    choose_levels(merger, budget);
    sorter_drain(merger->placed, merge, merger);
    for (size_t i = 0; i < merger->tracks.count; i++)
        for (size_t lane = 0; lane < merger->tracks.items[i]->lanes.count; lane++)
            sorter_add(merger->blocks, &merger->tracks.items[i]->lanes.items[lane].block);
    sorter_drain(merger->blocks, visit, context);
}
