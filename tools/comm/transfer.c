/* transfer.c - the view transfer: time spent moving data between cards, by rank and step. */
#include "views.h"

#include "sum.h"

enum figure { BYTES, TRANSIT, FIGURE_COUNT };

static const struct column figure_columns[] = {
    [BYTES] = { "bytes", TYPE_BYTES, "data carried to or from other cards" },
    [TRANSIT] = { "transit_us", TYPE_DURATION, "each operation's slowest link, summed" },
};

struct row {
    struct sum bytes, transit;
};

struct reading {
    struct grouping grouping;
    struct groups *operations;
    struct groups *steps, *captured_steps; /* by `step_key`, without and with the capture */
};

static const size_t step_key[] = { COL_RANK, LINK_STEP, COL_CAPTURE };

static void take_link(void *context, const struct record *record)
{
    struct reading *reading = context;
    const struct value *link = record->values;

    groups_get(reading->steps, link, step_key);
    groups_get(reading->captured_steps, link, step_key);
    struct row *row = grouping_block(&reading->grouping, link);
    if (link_is_local(link))
        return;
    sum_add(&row->bytes, link[LINK_BYTES]);
    sum_add(&row->transit, known(link[LINK_TRANSIT])
                               ? integer_value(transfer_add(reading->operations, link))
                               : UNKNOWN);
}

static int longest_first(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    return COMPARE(b->transit.total, a->transit.total);
}

static void write_row(struct grouping *grouping, void *block, void *context)
{
    (void)context;
    const struct row *row = block;
    grouping->figures[BYTES] = sum_value(row->bytes);
    grouping->figures[TRANSIT] = sum_value(row->transit);
    grouping_put(grouping);
}

void show_transfer(const struct request *request)
{
    const struct options *options = &request->options;
    struct reading reading;
    struct grouping *grouping = &reading.grouping;
    struct schema input;
    bool by_step = false;

    schema_init(&input, &kind_links);
    grouping_init(grouping, options, "rank,step", &input, sizeof(struct row));
    schema_add_all(&grouping->result, figure_columns, FIGURE_COUNT);
    for (size_t i = 0; i < grouping->keys.count; i++) {
        const size_t key = grouping->keys.items[i];
        if (key >= LINK_SRC && key <= LINK_TRANSPORT)
            diag_misuse("--by: an operation's links share its transfer time, so %s cannot divide "
                        "it; see prof-comm links",
                        kind_links.columns[key].name);
        by_step |= key == LINK_STEP;
    }
    grouping_open(grouping);

    SCHEMA_WANT(&input, LINK_BYTES);
    reading.operations = transfer_new(&input);
    reading.steps = groups_new(COUNT_OF(step_key) - 1, 0);
    reading.captured_steps = groups_new(COUNT_OF(step_key), 0);
    input_read(options, &(struct consumer){ &input, &reading, .take = take_link }, 1);
    if (!options->by && groups_count(reading.captured_steps) > groups_count(reading.steps))
        diag_warn("several captures of a rank have the same step, and are summed; "
                  "--by rank,capture,step keeps them apart");

    grouping_write(grouping, by_step ? NULL : longest_first, write_row, NULL);

    grouping_close(grouping);
    groups_free(reading.operations);
    groups_free(reading.steps);
    groups_free(reading.captured_steps);
    schema_free(&input);
}
