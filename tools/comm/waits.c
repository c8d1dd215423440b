/* waits.c - the views ops and stragglers: the same totals, with other keys, columns and order. */
#include "views.h"

#include "peers.h"
#include "sum.h"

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

struct waits {
    int64_t matched_count, last_count;
    int64_t floor, wait, caused;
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
    struct grouping grouping;
    struct selector *shown;
    struct peers peers;
};

static void *take_member(void *context, const struct record *record)
{
    struct reading *reading = context;
    const struct value *member = record->values;
    if (!selector_keeps(reading->shown, record))
        return NULL;
    struct row *row = grouping_block(&reading->grouping, member);
    row->count++;
    row->elapsed = checked_add(row->elapsed, member[COMM_ELAPSED].integer);
    sum_add(&row->bytes, member[COMM_BYTES]);
    return &row->waits;
}

/* A member that is not shown has no waits of its own, and is needed only as the peer of others. */
static void attribute_waits(void *context, const struct member *members, const struct member *last)
{
    (void)context;
    int64_t caused = 0;
    for (const struct member *member = members; member; member = member->next) {
        const int64_t wait = member->elapsed - last->elapsed;
        struct waits *waits = member->owner;
        caused = checked_add(caused, wait);
        if (waits) {
            waits->matched_count++;
            waits->floor = checked_add(waits->floor, last->elapsed);
            waits->wait = checked_add(waits->wait, wait);
        }
    }
    struct waits *blamed = last->owner;
    if (caused && blamed) {
        blamed->last_count++;
        blamed->caused = checked_add(blamed->caused, caused);
    }
}

static void write_row(struct grouping *grouping, void *block, void *context)
{
    (void)context;
    const struct row *row = block;
    const struct waits *waits = &row->waits;
    struct value *figures = grouping->figures;

    figures[COUNT] = integer_value(row->count);
    figures[MATCHED_COUNT] = integer_value(waits->matched_count);
    figures[BYTES] = sum_value(row->bytes);
    figures[ELAPSED] = integer_value(row->elapsed);
    figures[FLOOR] = waits->matched_count ? integer_value(waits->floor) : UNKNOWN;
    figures[LAST_COUNT] = waits->matched_count ? integer_value(waits->last_count) : UNKNOWN;
    figures[CAUSED] = waits->matched_count ? integer_value(waits->caused) : UNKNOWN;
    figures[WAIT] = waits->matched_count ? integer_value(waits->wait) : UNKNOWN;
    grouping_put(grouping);
}

static void show(const struct request *request, const struct presentation *view)
{
    const struct options *options = &request->options;
    struct reading reading = { .peers = { match_new(false), take_member, &reading } };
    struct grouping *grouping = &reading.grouping;
    struct schema comm;

    schema_init(&comm, &kind_comm);
    grouping_init(grouping, options, view->keys, &comm, sizeof(struct row));
    schema_add_all(&grouping->result, figure_columns, FIGURE_COUNT);
    for (enum figure i = 0; i < FIGURE_COUNT; i++)
        grouping->result.columns[grouping->keys.count + i].optional = !view->shows[i];
    grouping_open(grouping);

    if (grouping_shows(grouping, BYTES))
        SCHEMA_WANT(&comm, COMM_BYTES);
    selection_want(&request->shown, &comm);
    reading.shown = selector_new(&request->shown, &comm);

    struct input *input = input_open(options, INPUT_ASKED_AGAIN);
    peers_read(&reading.peers, input, &comm);
    input_close(input);
    match_settle(reading.peers.match, attribute_waits, NULL);
    peers_report(&reading.peers, view->shows[CAUSED] && groups_count(grouping->groups));
    if (!options->by && match_goes_by_devices(reading.peers.match))
        diag_warn("no rank is recorded, so several devices share a row; --by device shows each");

    grouping_write(grouping, view->order, write_row, NULL);

    grouping_close(grouping);
    selector_free(reading.shown);
    match_free(reading.peers.match);
    schema_free(&comm);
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
