/* each.c - ops --each: one row for each member of each operation, with what its peers show.
 * Holds about 130 bytes for each member; the records wait in a spool. */
#include "views.h"

#include "cover.h"
#include "peers.h"

enum figure { FLOOR, WAIT, LAST_RANK, MISSING, LARGEST, BEST, RELATIVE, EXPOSED, FIGURE_COUNT };

/* The columns of a comm record that come before the figures. */
enum { KEPT_COUNT = COMM_BYTES + 1 };

static const struct column figure_columns[FIGURE_COUNT] = {
    [FLOOR] = { "floor_us", TYPE_DURATION, "the time that its quickest member took" },
    [WAIT] = { "wait_us", TYPE_DURATION, "elapsed time above the floor" },
    [LAST_RANK] = { "last_rank", TYPE_INTEGER, "the member that arrived last, if any waited" },
    [MISSING] = { "missing_count", TYPE_INTEGER, "members that the input lacks, at the least" },
    [LARGEST] = { "max_bytes", TYPE_BYTES, "the most that any member moved" },
    [BEST] = { "best_us", TYPE_DURATION, "what those bytes would take at the group's best rate" },
    [RELATIVE] = { "relative", TYPE_REAL, "its rate over that best rate", .decimals = 3 },
    [EXPOSED] = { "exposed_us", TYPE_DURATION, "the part of its transfer that no kernel covers",
                  .optional = true },
};

struct rate {
    int64_t bytes, time;
};

/* One member's part in its operation. */
struct share {
    struct share *next; /* in the order of the input */
    struct value rank, bytes, last_rank;
    struct rate *best;           /* of its group */
    int64_t floor, member_count; /* 0 members if it has no peer */
    int64_t exposed;             /* NO_TIME if it is unknown */
};

struct listing {
    struct peers peers;
    struct selector *shown;
    struct spool *records; /* those that are shown */
    struct groups *best_rates;
    struct share *first, **end;
    struct arena shares;
};

/* HCCL counts the bytes that were sent. NCCL gives the tensor's size, of which an all-reduce sends
 * twice as much as an all-gather, so its rates compare only within one sort of operation. */
static struct rate *best_rate_of(struct listing *listing, const struct value *member)
{
    const bool is_hccl = text_starts(value_text(member[COMM_NAME]), "hcom_");
    const struct value key[] = { member[COMM_GROUP_ID], is_hccl ? UNKNOWN : member[COMM_OP] };
    return groups_get(listing->best_rates, key, NULL);
}

static void *take_member(void *context, const struct record *record)
{
    struct listing *listing = context;
    const struct value *member = record->values;
    struct share *share = arena_allocate(&listing->shares, sizeof *share);
    *share = (struct share){ .rank = member[COL_RANK],
                             .bytes = member[COMM_BYTES],
                             .best = best_rate_of(listing, member),
                             .exposed = NO_TIME };
    if (selector_keeps(listing->shown, record)) {
        spool_put(listing->records, record);
        *listing->end = share;
        listing->end = &share->next;
    }
    return share;
}

static void settle(void *context, const struct member *members, const struct member *last)
{
    (void)context;
    const struct share *quickest = last->owner;
    struct value bytes = UNKNOWN, last_rank = UNKNOWN;
    int64_t count = 0;
    for (const struct member *member = members; member; member = member->next, count++) {
        const struct share *share = member->owner;
        if (known(share->bytes) && share->bytes.integer >= bytes.integer)
            bytes = share->bytes;
        if (member->elapsed > last->elapsed)
            last_rank = quickest->rank;
    }
    for (const struct member *member = members; member; member = member->next) {
        struct share *share = member->owner;
        share->floor = last->elapsed;
        share->member_count = count;
        share->bytes = bytes;
        share->last_rank = last_rank;
    }
    struct rate *best = quickest->best;
    if (last->elapsed && (int128)bytes.integer * best->time >= (int128)best->bytes * last->elapsed)
        *best = (struct rate){ bytes.integer, last->elapsed };
}

/* The transfer is the operation's last part, after the waiting. With no peer, it may be all. */
static void find_exposed(struct listing *listing, struct input *input)
{
    struct cover *cover = cover_read(input);
    spool_rewind(listing->records);
    for (struct share *share = listing->first; share; share = share->next) {
        const struct value *member = spool_next(listing->records)->values;
        cover_ask(cover, member, share->member_count ? share->floor : member[COMM_ELAPSED].integer,
                  &share->exposed);
    }
    cover_answer(cover);
}

static void put_figures(const struct listing *listing, const struct share *share, struct value *row)
{
    struct value *figures = memset(row + KEPT_COUNT, 0, FIGURE_COUNT * sizeof *row);
    const int64_t expected = known(row[COMM_GROUP_SIZE])
                                 ? row[COMM_GROUP_SIZE].integer
                                 : match_expected_count(listing->peers.match, row[COMM_GROUP_ID]);
    if (share->exposed != NO_TIME)
        figures[EXPOSED] = integer_value(share->exposed);
    if (is_matchable(row))
        figures[MISSING] = integer_value(MAX(expected - MAX(share->member_count, 1), 0));
    if (!share->member_count)
        return;

    figures[FLOOR] = integer_value(share->floor);
    figures[WAIT] = integer_value(row[COMM_ELAPSED].integer - share->floor);
    figures[LAST_RANK] = share->last_rank;
    figures[LARGEST] = share->bytes;
    if (share->bytes.integer && share->best->bytes) {
        const int64_t best =
            (int64_t)((int128)share->bytes.integer * share->best->time / share->best->bytes);
        figures[BEST] = integer_value(best);
        figures[RELATIVE] = real_value((double)best / (double)share->floor);
    }
}

void show_each(const struct request *request)
{
    struct schema comm, result = { 0 };
    schema_add_all(&result, kind_comm.columns, KEPT_COUNT);
    schema_add_all(&result, figure_columns, FIGURE_COUNT);
    struct output *output = output_open(&request->options, &result);

    schema_init(&comm, &kind_comm);
    for (size_t i = 0; i < KEPT_COUNT; i++)
        comm.wanted[i] = i != COL_DIR || output_uses(output, i);
    struct listing listing = { { match_new(false), take_member, &listing },
                               selector_new(&request->shown, &comm),
                               spool_new(KEPT_COUNT),
                               groups_new(2, sizeof(struct rate)),
                               .end = &listing.first };

    struct input *input = input_open(&request->options, INPUT_ASKED_AGAIN);
    peers_read(&listing.peers, input, &comm);
    match_settle(listing.peers.match, settle, NULL);
    if (!diag_failed() && output_uses(output, KEPT_COUNT + EXPOSED))
        find_exposed(&listing, input);
    input_close(input);
    peers_report(&listing.peers, false);

    spool_rewind(listing.records);
    for (const struct share *share = listing.first; share; share = share->next) {
        struct value row[KEPT_COUNT + FIGURE_COUNT];
        memcpy(row, spool_next(listing.records)->values, KEPT_COUNT * sizeof *row);
        put_figures(&listing, share, row);
        output_put(output, row);
    }

    output_close(output);
    arena_free(&listing.shares);
    groups_free(listing.best_rates);
    spool_free(listing.records);
    selector_free(listing.shown);
    match_free(listing.peers.match);
    schema_free(&comm);
    schema_free(&result);
}
