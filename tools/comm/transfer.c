/* transfer.c - the view transfer: time spent moving data between cards, by rank and step. */
#include "views.h"

#include "ascend/kinds_cluster.h"
#include "ascend/transfer.h"
#include "base/diag.h"
#include "cli/input.h"
#include "tally.h"

enum figure { BYTES, TRANSIT, FIGURE_COUNT };

static const struct column figure_columns[] = {
    [BYTES] = { "bytes", TYPE_BYTES, "data carried to or from other cards" },
    [TRANSIT] = { "transit_us", TYPE_DURATION, "each operation's slowest link, summed" },
};

struct row {
    struct sum bytes, transit;
};

struct reading {
    struct tally tally;
    struct groups *rows, *operations;
    struct groups *steps, *captured_steps; /* by `step_key`, without and with the capture */
};

static const size_t step_key[] = { COL_RANK, LINK_STEP, COL_CAPTURE };

static void take_link(void *context, const struct record *record)
{
    struct reading *reading = context;
    const struct value *link = record->values;

    if (tally_is_negative(&reading->tally, record, LINK_BYTES) ||
        tally_is_negative(&reading->tally, record, LINK_TRANSIT))
        return;
    groups_get(reading->steps, link, step_key);
    groups_get(reading->captured_steps, link, step_key);
    struct row *row = groups_get(reading->rows, link, reading->tally.keys.items);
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

void show_transfer(const struct request *request)
{
    const struct options *options = &request->options;
    struct reading reading;
    struct tally *tally = &reading.tally;
    bool by_step = false;

    tally_init(tally, options, &kind_links, "rank,step", figure_columns, FIGURE_COUNT);
    for (size_t i = 0; i < tally->keys.count; i++) {
        const size_t key = tally->keys.items[i];
        if (key >= LINK_SRC && key <= LINK_TRANSPORT)
            diag_misuse("--by: an operation's links share its transfer time, so %s cannot divide "
                        "it; see prof-comm links",
                        kind_links.columns[key].name);
        by_step |= key == LINK_STEP;
    }
    struct output *output = output_open(options, &tally->result);

    SCHEMA_WANT(&tally->input, LINK_BYTES);
    reading.operations = transfer_new(&tally->input);
    reading.rows = groups_new(tally->keys.count, sizeof(struct row));
    reading.steps = groups_new(COUNT_OF(step_key) - 1, 1);
    reading.captured_steps = groups_new(COUNT_OF(step_key), 1);
    input_read(options, &(struct consumer){ &tally->input, &reading, .take = take_link }, 1);
    if (!options->by && groups_count(reading.captured_steps) > groups_count(reading.steps))
        diag_warn("several captures of a rank have the same step, and are summed; "
                  "--by rank,capture,step keeps them apart");

    groups_sort(reading.rows, by_step ? NULL : longest_first);
    for (size_t i = 0; i < groups_count(reading.rows); i++) {
        const struct row *row = groups_block(reading.rows, i);
        tally->figures[BYTES] = sum_value(row->bytes);
        tally->figures[TRANSIT] = sum_value(row->transit);
        tally_put(tally, output, groups_key(reading.rows, row));
    }
    output_close(output);
    groups_free(reading.rows);
    groups_free(reading.operations);
    groups_free(reading.steps);
    groups_free(reading.captured_steps);
    tally_free(tally);
}
