/* waits.c - the views ops and stragglers: the same totals, with other keys, columns and order. */
#include "views.h"

#include "job.h"
#include "peers.h"
#include "sum.h"

enum figure {
    COUNT,
    MATCHED_COUNT,
    BYTES,
    ELAPSED,
    FLOOR,
    LAST_COUNT,
    CAUSED,
    WAIT,
    BETWEEN_STAGES,
    BLAME,
    FIGURE_COUNT
};

static const struct column figure_columns[] = {
    [COUNT] = { "count", TYPE_INTEGER, "number of operations, once for each member" },
    [MATCHED_COUNT] = { "matched_count", TYPE_INTEGER, "how many of them had a peer in the input" },
    [BYTES] = { "bytes", TYPE_BYTES, "data moved to or from other cards" },
    [ELAPSED] = { "elapsed_us", TYPE_DURATION, "time in the operations" },
    [FLOOR] = { "floor_us", TYPE_DURATION, "the time that their quickest members took" },
    [LAST_COUNT] = { "last_count", TYPE_INTEGER, "operations at which this member arrived last" },
    [CAUSED] = { "caused_us", TYPE_DURATION, "the time that the others then waited, summed" },
    [WAIT] = { "wait_us", TYPE_DURATION, "elapsed time above the floor" },
    [BETWEEN_STAGES] = { "between_stages_us", TYPE_DURATION,
                         "the part of caused_us that other pipeline stages waited" },
    [BLAME] = { "blame", TYPE_TEXT,
                "what caused_us points to: self, maybe, others, stage, none or missing" },
};

/* What a member of the match belongs to: its row, and the sort of its operation. */
struct owner {
    struct row *row;
    bool is_handover;
};

struct row {
    int64_t count, matched_count, last_count;
    int64_t elapsed, floor, wait, caused, between_stages;
    struct sum bytes;
    struct owner of_handovers, of_others;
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
    struct job *job; /* NULL unless a column needs it */
};

static void *take_member(void *context, const struct record *record)
{
    struct reading *reading = context;
    const struct value *member = record->values;
    if (reading->job)
        job_take(reading->job, member);
    if (!selector_keeps(reading->shown, record))
        return NULL;
    struct row *row = grouping_block(&reading->grouping, member);
    row->count++;
    row->elapsed = checked_add(row->elapsed, member[COMM_ELAPSED].integer);
    sum_add(&row->bytes, member[COMM_BYTES]);

    const bool hands_over = reading->job && is_handover(member);
    struct owner *owner = hands_over ? &row->of_handovers : &row->of_others;
    *owner = (struct owner){ row, hands_over };
    return owner;
}

/* A member that is not shown has no owner, and is needed only as the peer of others. */
static void attribute_waits(void *context, const struct member *members, const struct member *last)
{
    const struct job *job = context;
    int64_t caused = 0, between_stages = 0;
    for (const struct member *member = members; member; member = member->next) {
        const int64_t wait = member->elapsed - last->elapsed;
        const struct owner *owner = member->owner;
        caused = checked_add(caused, wait);
        if (job && are_in_different_stages(job, member, last))
            between_stages += wait;
        if (owner) {
            owner->row->matched_count++;
            owner->row->floor = checked_add(owner->row->floor, last->elapsed);
            owner->row->wait = checked_add(owner->row->wait, wait);
        }
    }
    const struct owner *blamed = last->owner;
    if (caused && blamed) {
        blamed->row->last_count++;
        blamed->row->caused = checked_add(blamed->row->caused, caused);
        blamed->row->between_stages += blamed->is_handover ? caused : between_stages;
    }
}

static struct value blame_of(const struct row *row, enum attendance attendance)
{
    if (attendance == SOME_ABSENT)
        return string_value("missing");
    if (!row->matched_count)
        return UNKNOWN;
    if (!row->caused)
        return string_value("none");
    if (row->between_stages > row->caused / 2)
        return string_value("stage");
    if (row->wait > row->caused)
        return string_value("others");
    return string_value(attendance == MAYBE_ABSENT ? "maybe" : "self");
}

static void write_row(struct grouping *grouping, void *block, void *context)
{
    const struct reading *reading = context;
    const struct row *row = block;
    struct value *figures = grouping->figures;

    figures[COUNT] = integer_value(row->count);
    figures[MATCHED_COUNT] = integer_value(row->matched_count);
    figures[BYTES] = sum_value(row->bytes);
    figures[ELAPSED] = integer_value(row->elapsed);
    figures[FLOOR] = row->matched_count ? integer_value(row->floor) : UNKNOWN;
    figures[LAST_COUNT] = row->matched_count ? integer_value(row->last_count) : UNKNOWN;
    figures[CAUSED] = row->matched_count ? integer_value(row->caused) : UNKNOWN;
    figures[WAIT] = row->matched_count ? integer_value(row->wait) : UNKNOWN;
    figures[BETWEEN_STAGES] = row->matched_count ? integer_value(row->between_stages) : UNKNOWN;
    if (reading->job)
        figures[BLAME] =
            blame_of(row, job_attendance(reading->job, match_counts(reading->peers.match)));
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
    if (grouping_shows(grouping, BETWEEN_STAGES) || grouping_shows(grouping, BLAME))
        reading.job = job_new(&comm);
    selection_want(&request->shown, &comm);
    reading.shown = selector_new(&request->shown, &comm);

    struct input *input = input_open(options, INPUT_ASKED_AGAIN);
    peers_read(&reading.peers, input, &comm);
    if (reading.job)
        job_settle(reading.job, input);
    input_close(input);
    match_settle(reading.peers.match, attribute_waits, reading.job);
    peers_report(&reading.peers, view->shows[CAUSED] && groups_count(grouping->groups));
    if (!options->by && match_goes_by_devices(reading.peers.match))
        diag_warn("no rank is recorded, so several devices share a row; --by device shows each");

    grouping_write(grouping, view->order, write_row, &reading);

    grouping_close(grouping);
    job_free(reading.job);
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
    return COMPARE(b->caused, a->caused);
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
