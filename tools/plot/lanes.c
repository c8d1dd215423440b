/* lanes.c - holds the end of each span that is still open, and a tree over the lanes' innermost
 * ends, which finds the first lane with room in logarithmic time. */
#include "lanes.h"

/* The least and the greatest innermost end of one lane, or of several neighbours. */
struct end_range {
    int64_t least, most;
};

/* An open span that holds others. */
struct outer_span {
    int64_t end;
    size_t outer; /* the index of the span around this one, or NOT_FOUND */
};

struct wanted {
    int64_t start, end;
    bool may_nest;
};

static bool may_have_room(struct end_range range, struct wanted span)
{
    return range.least <= span.start || (span.may_nest && span.end <= range.most);
}

/* The first lane whose innermost span has ended or can hold this one; else the number of lanes. */
static size_t first_candidate(const struct lanes *lanes, struct wanted span)
{
    size_t index = 0;

    for (size_t height = lanes->height; height--; index *= height ? LANE_FANOUT : 1) {
        const struct lane_level *level = &lanes->levels[height];
        while (index < level->count && !may_have_room(level->items[index], span))
            index++;
        if (index == level->count)
            return lanes->count;
    }
    return index;
}

static struct end_range range_of_group(const struct lane_level *level, size_t group)
{
    struct end_range range = { INT64_MAX, INT64_MIN };

    for (size_t i = group * LANE_FANOUT; i < MIN((group + 1) * LANE_FANOUT, level->count); i++)
        range = (struct end_range){ MIN(range.least, level->items[i].least),
                                    MAX(range.most, level->items[i].most) };
    return range;
}

/* The lane may be the next new one. The tree grows until its top level has one range. */
static void set_end(struct lanes *lanes, size_t index, int64_t end)
{
    struct end_range range = { end, end };

    for (struct lane_level *level = lanes->levels;; level++) {
        if (index == level->count)
            APPEND(level, range);
        level->items[index] = range;
        if (level->count == 1) {
            lanes->height = (size_t)(level - lanes->levels) + 1;
            return;
        }
        index /= LANE_FANOUT;
        range = range_of_group(level, index);
    }
}

/* Drops the lane's spans that have ended by `time`. Returns whether one is left, and its end. */
static bool close_spans(struct lanes *lanes, size_t lane, int64_t time, int64_t *end)
{
    *end = lanes->levels[0].items[lane].least;
    while (*end <= time && lanes->items[lane] != NOT_FOUND) {
        const size_t index = lanes->items[lane];
        *end = lanes->outer.items[index].end;
        lanes->items[lane] = lanes->outer.items[index].outer;
        APPEND(&lanes->unused, index);
    }
    return *end > time;
}

static void keep_as_outer(struct lanes *lanes, size_t lane, int64_t end)
{
    const struct outer_span span = { end, lanes->items[lane] };

    if (lanes->unused.count) {
        lanes->items[lane] = lanes->unused.items[--lanes->unused.count];
        lanes->outer.items[lanes->items[lane]] = span;
    } else {
        lanes->items[lane] = lanes->outer.count;
        APPEND(&lanes->outer, span);
    }
}

size_t lanes_place(struct lanes *lanes, int64_t start, int64_t end, bool may_nest)
{
    for (;;) {
        const size_t lane = first_candidate(lanes, (struct wanted){ start, end, may_nest });
        int64_t open_end;
        if (lane == lanes->count) {
            APPEND(lanes, NOT_FOUND);
        } else if (close_spans(lanes, lane, start, &open_end)) {
            /* The span that the inner ones have uncovered may end too soon to hold this one. */
            if (open_end < end) {
                set_end(lanes, lane, open_end);
                continue;
            }
            keep_as_outer(lanes, lane, open_end);
        }
        set_end(lanes, lane, end);
        return lane;
    }
}

void lanes_clear(struct lanes *lanes)
{
    for (size_t i = 0; i < lanes->height; i++)
        free(lanes->levels[i].items);
    free(lanes->items);
    free(lanes->outer.items);
    free(lanes->unused.items);
    *lanes = (struct lanes){ 0 };
}
