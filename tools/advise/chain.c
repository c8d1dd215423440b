/* chain.c - one sweep over each stream, which keeps the largest kernel of the chain so far. */
#include "chain.h"

#include <limits.h>

static const size_t lane_key[] = { COL_RANK, COL_CAPTURE, COL_DEVICE, KERNEL_STEP, KERNEL_STREAM };
static const size_t shape_key[] = { KERNEL_INPUT_SHAPES, KERNEL_OUTPUT_SHAPES };

struct link {
    size_t lane;
    int64_t start, stake;
    uint64_t serial;
    struct lot *lot;
    const struct value *shapes; /* by shape_key, if it has a lot */
};

struct chain {
    struct groups *lanes, *shapes;
    struct sorter *links;
    struct link last, largest;
    struct buffer counted; /* a bit for each kernel */
};

void chain_want(struct schema *kernels)
{
    schema_want_list(kernels, lane_key, COUNT_OF(lane_key));
    SCHEMA_WANT(kernels, KERNEL_START);
    schema_want_list(kernels, shape_key, COUNT_OF(shape_key));
}

static int compare_links(const void *left, const void *right)
{
    const struct link *a = left, *b = right;
    if (a->lane != b->lane)
        return COMPARE(a->lane, b->lane);
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->serial, b->serial);
}

struct chain *chain_new(void)
{
    struct chain *chain = allocate(1, sizeof *chain);
    *chain = (struct chain){ groups_new(COUNT_OF(lane_key), sizeof(size_t)),
                             groups_new(COUNT_OF(shape_key), 0),
                             sorter_new(sizeof(struct link), compare_links) };
    return chain;
}

void chain_free(struct chain *chain)
{
    if (!chain)
        return;
    groups_free(chain->lanes);
    groups_free(chain->shapes);
    sorter_free(chain->links);
    buffer_free(&chain->counted);
    free(chain);
}

void chain_add(struct chain *chain, uint64_t serial, const struct value *kernel, struct lot *lot,
               int64_t stake)
{
    size_t *lane = groups_get(chain->lanes, kernel, lane_key);
    if (!*lane)
        *lane = groups_count(chain->lanes);
    struct link link = { *lane, kernel[KERNEL_START].integer, stake, serial, lot };
    if (lot)
        link.shapes = groups_key(chain->shapes, groups_get(chain->shapes, kernel, shape_key));
    sorter_add(chain->links, &link);
    while (chain->counted.length <= serial / CHAR_BIT)
        buffer_add_char(&chain->counted, 0);
}

static bool follows(const struct link *link, const struct link *last)
{
    if (!link->lot || !last->lot || link->lane != last->lane)
        return false;
    const struct text output = value_text(last->shapes[1]);
    for (struct text rest = value_text(link->shapes[0]), input; text_split(&rest, ';', &input);)
        if (output.length && text_equal(input, output))
            return true;
    return false;
}

static void take_link(void *context, const void *item)
{
    struct chain *chain = context;
    const struct link *link = item;
    const bool is_chained = follows(link, &chain->last);
    const bool is_largest = !is_chained || link->stake > chain->largest.stake;
    if (is_chained) {
        const struct link *smaller = is_largest ? &chain->largest : link;
        lot_add(smaller->lot, 1, smaller->stake);
        uint8_t *bits = (uint8_t *)chain->counted.bytes;
        bits[smaller->serial / CHAR_BIT] |= 1U << smaller->serial % CHAR_BIT;
    }
    if (is_largest)
        chain->largest = *link;
    chain->last = *link;
}

void chain_settle(struct chain *chain)
{
    sorter_drain(chain->links, take_link, chain);
}

bool chain_counts(const struct chain *chain, uint64_t serial)
{
    return (uint8_t)chain->counted.bytes[serial / CHAR_BIT] >> serial % CHAR_BIT & 1;
}
