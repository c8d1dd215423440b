/* waits.c - the views ops and stragglers: the same totals, with other keys, columns and order. */
#include "views.h"

#include "ascend/kinds_cluster.h"
#include "base/diag.h"
#include "cli/input.h"
#include "match.h"
#include "tally.h"

#include <inttypes.h>

enum figure { COUNT, MATCHED_COUNT, BYTES, ELAPSED, FLOOR, LAST_COUNT, CAUSED, WAIT, FIGURE_COUNT };

static const struct column figure_columns[] = {
    [COUNT] = { "count", TYPE_INTEGER, "number of operations, once for each member" },
    [MATCHED_COUNT] = { "matched_count", TYPE_INTEGER, "how many of them had a peer in the input" },
    [BYTES] = { "bytes", TYPE_BYTES, "data moved to or from other cards" },
    [ELAPSED] = { "elapsed_us", TYPE_DURATION, "time in the operations" },
    [FLOOR] = { "floor_us", TYPE_DURATION, "the time that their quickest members took" },
    [LAST_COUNT] = { "last_count", TYPE_INTEGER, "operations at which this member arrived last" },
    [CAUSED] = { "caused_us", TYPE_DURATION, "the time that the others then waited, summed" },
    [WAIT] = { "wait_us", TYPE_DURATION, "elapsed time above the floor" },
};

struct row {
    int64_t count, elapsed;
    struct sum bytes;
    struct waits waits;
};

struct presentation {
    const char *keys;
    bool shows[FIGURE_COUNT]; /* without being asked */
    int (*order)(const void *, const void *);
};

struct reading {
    struct tally tally;
    struct groups *rows;
    struct selector *shown;
    struct match *match;
};

static void take_member(void *context, const struct record *record)
{
    struct reading *reading = context;
    const struct value *member = record->values;
    const struct value elapsed = member[COMM_ELAPSED];
    struct row *row = NULL;

    if (!known(elapsed)) {
        diag_bad("%s:%" PRIu64 ": elapsed_us: expected a duration, found none", record->path,
                 record->line);
        return;
    }
    if (tally_is_negative(&reading->tally, record, COMM_ELAPSED) ||
        tally_is_negative(&reading->tally, record, COMM_BYTES))
        return;
    if (selector_keeps(reading->shown, member, record->path, record->line)) {
        row = groups_get(reading->rows, member, reading->tally.keys.items);
        row->count++;
        row->elapsed = checked_add(row->elapsed, elapsed.integer);
        sum_add(&row->bytes, member[COMM_BYTES]);
    }
    match_add(reading->match, member, row ? &row->waits : NULL);
}

static void take_link(void *context, const struct record *record)
{
    const struct value *link = record->values;
    for (size_t end = LINK_SRC_INDEX; end <= LINK_DST_INDEX; end++)
        if (known(link[end]) && link[end].integer < INT64_MAX)
            match_bound_size(context, link[LINK_GROUP_ID], link[end].integer + 1);
}

/* Without metadata, only the positions in a profile's links show that ranks are missing. */
static void bound_group_sizes(struct match *match, const struct options *options)
{
    struct options profiles = input_beside(options, NULL);
    struct schema links;

    profiles.selection = (struct selection){ 0 };
    schema_init(&links, &kind_links);
    SCHEMA_WANT(&links, LINK_GROUP_ID, LINK_SRC_INDEX, LINK_DST_INDEX);
    if (profiles.path_count)
        input_read_if_any(&profiles, &(struct consumer){ &links, match, .take = take_link }, 1);
    schema_free(&links);
    free(profiles.paths);
}

static void write_row(struct tally *tally, struct output *output, const struct value *key,
                      const struct row *row)
{
    const struct waits *waits = &row->waits;
    struct value *figures = tally->figures;

    figures[COUNT] = integer_value(row->count);
    figures[MATCHED_COUNT] = integer_value(waits->matched_count);
    figures[BYTES] = sum_value(row->bytes);
    figures[ELAPSED] = integer_value(row->elapsed);
    figures[FLOOR] = waits->matched_count ? integer_value(waits->floor) : UNKNOWN;
    figures[LAST_COUNT] = waits->matched_count ? integer_value(waits->last_count) : UNKNOWN;
    figures[CAUSED] = waits->matched_count ? integer_value(waits->caused) : UNKNOWN;
    figures[WAIT] = waits->matched_count ? integer_value(waits->wait) : UNKNOWN;
    tally_put(tally, output, key);
}

static void show(const struct request *request, const struct presentation *view)
{
    const struct options *options = &request->options;
    struct reading reading;
    struct tally *tally = &reading.tally;

    tally_init(tally, options, &kind_comm, view->keys, figure_columns, FIGURE_COUNT);
    for (enum figure i = 0; i < FIGURE_COUNT; i++)
        tally->result.columns[tally->keys.count + i].optional = !view->shows[i];
    struct output *output = output_open(options, &tally->result);

    if (output_uses(output, tally->keys.count + BYTES))
        SCHEMA_WANT(&tally->input, COMM_BYTES);
    selection_want(&request->shown, &tally->input);
    reading.match = match_new(&tally->input);
    reading.shown = selector_new(&request->shown, &tally->input);
    reading.rows = groups_new(tally->keys.count, sizeof(struct row));
    input_read(options, &(struct consumer){ &tally->input, &reading, .take = take_member }, 1);

    if (!diag_failed() && match_lacks_sizes(reading.match))
        bound_group_sizes(reading.match, options);
    if (!match_settle(reading.match) && view->shows[CAUSED] && groups_count(reading.rows))
        diag_warn("no operation has a peer in the input; stragglers show among two ranks or more");

    groups_sort(reading.rows, view->order);
    for (size_t i = 0; i < groups_count(reading.rows); i++) {
        const struct row *row = groups_block(reading.rows, i);
        write_row(tally, output, groups_key(reading.rows, row), row);
    }
    output_close(output);
    groups_free(reading.rows);
    selector_free(reading.shown);
    match_free(reading.match);
    tally_free(tally);
}

static int most_elapsed_first(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    return COMPARE(b->elapsed, a->elapsed);
}

static int most_caused_first(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    return COMPARE(b->waits.caused, a->waits.caused);
}

void show_ops(const struct request *request)
{
    static const struct presentation ops = {
        "rank,group,op",
        { [COUNT] = true, [BYTES] = true, [ELAPSED] = true, [FLOOR] = true, [WAIT] = true },
        most_elapsed_first,
    };
    show(request, &ops);
}

void show_stragglers(const struct request *request)
{
    static const struct presentation stragglers = {
        "rank",
        { [COUNT] = true, [LAST_COUNT] = true, [CAUSED] = true, [WAIT] = true },
        most_caused_first,
    };
    show(request, &stragglers);
}
