/* holders.c - the view holders: the tensors that are alive at one moment, by operator.
 * Holds one row for each card and key. Without memory records the moment is not known until the
 * end, and 56 bytes are held for each tensor. */
#include "moments.h"

#define UNLISTED "(unlisted)"

enum { HOLDER_COUNT, HOLDER_BYTES, HOLDER_SHARE, HOLDER_AT };

/* The denominator of share_pct: all that is allocated on the cards that a row covers. */
struct total_held {
    int64_t bytes;
    struct value at;
    bool seen;
};

struct holder {
    int64_t count, bytes;
    struct total_held *held; /* NULL while it holds nothing */
};

/* Alive for start <= time < end. */
struct lifetime {
    int64_t start, end, bytes;
    int64_t total;         /* its allocator's total at the start, or 0 */
    struct holder *holder; /* NULL if the search leaves it out */
};

struct card_holdings {
    struct total_held *held;
    struct moment moment;
    int64_t listed;
    bool allocates_at_moment; /* some tensor starts at the moment */
    struct {
        struct lifetime *items;
        size_t count, capacity;
    } lifetimes; /* until the moment is found */
};

struct holdings {
    const struct request *request;
    struct grouping grouping; /* of struct holder */
    struct keys identity_keys;
    struct cards memory;
    struct groups *totals;
    size_t without_peak, without_total, over_total, clock_mismatch; /* cards to warn of */
};

/* The allocated total falls at the earlier of a tensor's two release times. */
static struct lifetime lifetime_of(const struct value *tensor)
{
    struct lifetime lifetime = { .start = INT64_MIN,
                                 .end = INT64_MAX,
                                 .bytes = tensor[TENSOR_BYTES].integer,
                                 .total = tensor[TENSOR_ALLOC_ALLOCATED].integer };
    if (known(tensor[TENSOR_ALLOC]))
        lifetime.start = tensor[TENSOR_ALLOC].integer;
    if (known(tensor[TENSOR_RELEASE]))
        lifetime.end = tensor[TENSOR_RELEASE].integer;
    if (known(tensor[TENSOR_RELEASE]) && known(tensor[TENSOR_ACTIVE_RELEASE]))
        lifetime.end = MIN(lifetime.end, tensor[TENSOR_ACTIVE_RELEASE].integer);
    return lifetime;
}

static bool is_alive(const struct lifetime *lifetime, int64_t time)
{
    return lifetime->start <= time && time < lifetime->end;
}

static void count_live_tensor(struct card_holdings *card_holdings, const struct lifetime *lifetime)
{
    card_holdings->listed = checked_add(card_holdings->listed, lifetime->bytes);
    card_holdings->allocates_at_moment |= lifetime->start == card_holdings->moment.time;
    if (!lifetime->holder)
        return;
    lifetime->holder->count++;
    lifetime->holder->bytes = checked_add(lifetime->holder->bytes, lifetime->bytes);
    lifetime->holder->held = card_holdings->held;
}

static void take(void *context, struct card *card, const struct record *record)
{
    struct holdings *holdings = context;
    const struct request *request = holdings->request;
    struct card_holdings *card_holdings = card->state;
    if (!card_holdings->held) {
        card_holdings->held =
            groups_get(holdings->totals, card->identity, holdings->identity_keys.items);
        card_holdings->moment = request->unreleased
                                    ? (struct moment){ .found = true, .time = INT64_MAX - 1 }
                                    : moment_of(&holdings->memory, card);
    }

    struct lifetime lifetime = lifetime_of(record->values);
    if (lifetime.end <= lifetime.start ||
        (card_holdings->moment.found && !is_alive(&lifetime, card_holdings->moment.time)) ||
        !tensor_has_lifetime(record) || !record_has(record, &kind_tensors, TENSOR_BYTES))
        return;
    if (tensor_matches(request, record->values))
        lifetime.holder = grouping_block(&holdings->grouping, record->values);
    if (card_holdings->moment.found)
        count_live_tensor(card_holdings, &lifetime);
    else
        APPEND(&card_holdings->lifetimes, lifetime);
}

struct release {
    int64_t time, bytes;
};

/* At each allocation the card holds at least the live tensors, and at least the total that the
 * tensor's own allocator reports. The peak is taken to be the largest such bound. */
static struct moment peak_of_lifetimes(struct lifetime *lifetimes, size_t count)
{
    struct release *releases = allocate(count, sizeof *releases);
    for (size_t i = 0; i < count; i++)
        releases[i] = (struct release){ lifetimes[i].end, lifetimes[i].bytes };
    sort_array(releases, count, sizeof *releases, compare_int64);
    sort_array(lifetimes, count, sizeof *lifetimes, compare_int64);

    struct moment peak = { .found = false };
    int64_t alive = 0, most = 0;
    for (size_t i = 0, released = 0; i < count;) {
        const int64_t now = lifetimes[i].start;
        int64_t reported = 0;
        for (; releases[released].time <= now; released++)
            alive = checked_subtract(alive, releases[released].bytes);
        for (; i < count && lifetimes[i].start == now; i++) {
            alive = checked_add(alive, lifetimes[i].bytes);
            reported = MAX(reported, lifetimes[i].total);
        }
        if (!peak.found || MAX(alive, reported) > most) {
            most = MAX(alive, reported);
            peak = (struct moment){ .found = true,
                                    .time = now,
                                    .total = reported > alive ? integer_value(reported) : UNKNOWN };
        }
    }
    free(releases);
    return peak;
}

static void find_moment_from_tensors(const struct request *request, const struct card *card)
{
    struct card_holdings *card_holdings = card->state;
    struct moment *moment = &card_holdings->moment;
    if (request->at == AT_PEAK)
        *moment = peak_of_lifetimes(card_holdings->lifetimes.items, card_holdings->lifetimes.count);
    else
        *moment = (struct moment){ .found = true, .time = asked_time(request, card) };
    if (moment->found && moment->time != INT64_MIN)
        moment->shown = shown_time(request, card, integer_value(moment->time));

    for (size_t i = 0; i < card_holdings->lifetimes.count; i++)
        if (is_alive(&card_holdings->lifetimes.items[i], moment->time))
            count_live_tensor(card_holdings, &card_holdings->lifetimes.items[i]);
    free(card_holdings->lifetimes.items);
}

static bool lists_everything(const struct request *request)
{
    return !request->name && !request->size.given && !request->streams &&
           !request->options.selection.where;
}

static void add_unlisted(struct holdings *holdings, const struct card *card, int64_t bytes)
{
    struct value *key = allocate(holdings->grouping.keys.count, sizeof *key);
    for (size_t i = 0; i < holdings->grouping.keys.count; i++) {
        const size_t column = holdings->grouping.keys.items[i];
        if (column < IDENTITY_COLUMN_COUNT)
            key[i] = card->identity[column];
        else if (column == TENSOR_NAME)
            key[i] = string_value(UNLISTED);
    }
    struct holder *holder = groups_get(holdings->grouping.groups, key, NULL);
    holder->bytes = checked_add(holder->bytes, bytes);
    holder->held = ((const struct card_holdings *)card->state)->held;
    free(key);
}

static void finish_card(struct holdings *holdings, const struct card *card)
{
    const struct request *request = holdings->request;
    struct card_holdings *card_holdings = card->state;
    if (!card_holdings->moment.found) {
        find_moment_from_tensors(request, card);
        holdings->without_peak += request->at == AT_PEAK;
    }
    const struct value total = card_holdings->moment.total;
    holdings->without_total += request->at != AT_PEAK && !known(total);
    holdings->over_total += known(total) && total.integer < card_holdings->listed;
    /* A peak is reached by an allocation. If no tensor starts then, the tensors' clock probably has
     * another zero than the memory records'. */
    holdings->clock_mismatch += request->at == AT_PEAK && card_holdings->moment.shifted &&
                                !card_holdings->allocates_at_moment && lists_everything(request);
    if (known(total) && lists_everything(request))
        add_unlisted(holdings, card, checked_subtract(total.integer, card_holdings->listed));

    struct total_held *held = card_holdings->held;
    held->bytes = checked_add(held->bytes, known(total) ? total.integer : card_holdings->listed);
    held->at = held->seen ? UNKNOWN : card_holdings->moment.shown;
    held->seen = true;
}

static void warn(const struct holdings *holdings, size_t cards)
{
    if (holdings->without_peak)
        diag_warn("no memory records for %zu of %zu cards: the peak comes from the tensors alone, "
                  "and may be too low; give the profile's directory, or --memory-file",
                  holdings->without_peak, cards);
    if (holdings->without_total)
        diag_warn("no memory record up to --at for %zu of %zu cards: the total counts the tensors "
                  "alone, and may be too low",
                  holdings->without_total, cards);
    if (holdings->clock_mismatch)
        diag_warn(
            "on %zu of %zu cards no tensor is allocated at the peak, so their times may count "
            "from another zero than the memory records'; give them with --absolute times",
            holdings->clock_mismatch, cards);
    if (holdings->over_total)
        diag_warn("on %zu of %zu cards the live tensors exceed the allocated total, so " UNLISTED
                  " is negative; are both from the same run?",
                  holdings->over_total, cards);
}

static int largest_first(const void *left, const void *right)
{
    const struct holder *a = left, *b = right;
    return COMPARE(b->bytes, a->bytes);
}

static void write_row(struct grouping *grouping, void *block, void *context)
{
    (void)context;
    const struct holder *holder = block;
    struct value *figures = grouping->figures;
    if (!holder->held)
        return;
    figures[HOLDER_COUNT] = holder->count ? integer_value(holder->count) : UNKNOWN;
    figures[HOLDER_BYTES] = integer_value(holder->bytes);
    figures[HOLDER_SHARE] = percent_value((double)holder->bytes, (double)holder->held->bytes);
    figures[HOLDER_AT] = holder->held->at;
    grouping_put(grouping);
}

static void open_result(struct holdings *holdings, struct schema *tensors)
{
    struct grouping *grouping = &holdings->grouping;
    struct column columns[] = {
        [HOLDER_COUNT] = { "count", TYPE_INTEGER, "live tensors; empty for " UNLISTED },
        [HOLDER_BYTES] = { "bytes", TYPE_BYTES, "the memory that they hold" },
        [HOLDER_SHARE] = { "share_pct", TYPE_REAL, "of all that was allocated on the card then",
                           .decimals = 2 },
        [HOLDER_AT] = time_column(holdings->request, "at_us", "the time of the peak, or --at"),
    };
    columns[HOLDER_AT].optional = true;
    grouping_init(grouping, &holdings->request->options, "rank,capture,device,name", tensors,
                  sizeof(struct holder));
    schema_add_all(&grouping->result, columns, COUNT_OF(columns));
    grouping_open(grouping);

    for (size_t i = 0; i < grouping->keys.count; i++)
        if (grouping->keys.items[i] < IDENTITY_COLUMN_COUNT)
            APPEND(&holdings->identity_keys, grouping->keys.items[i]);
    holdings->totals = groups_new(holdings->identity_keys.count, sizeof(struct total_held));
}

void show_holders(const struct request *request)
{
    struct schema input;
    schema_init(&input, &kind_tensors);
    SCHEMA_WANT(&input, TENSOR_BYTES, TENSOR_ALLOC, TENSOR_RELEASE, TENSOR_ACTIVE_RELEASE,
                TENSOR_DURATION, TENSOR_ALLOC_ALLOCATED);
    want_tensor_search(request, &input);
    struct holdings holdings = { .request = request };
    open_result(&holdings, &input);

    struct input *operands = input_open(&request->options, INPUT_ASKED_AGAIN);
    const bool skips_origin = request->at == AT_PEAK && !request->memory_file &&
                              !grouping_shows(&holdings.grouping, HOLDER_AT);
    if (!request->unreleased)
        moments_read(&holdings.memory, request, operands, skips_origin);
    struct cards cards = { .request = request,
                           .schema = &input,
                           .state_size = sizeof(struct card_holdings),
                           .skips_origin = skips_origin,
                           .begin = input_has_lifetimes,
                           .take = take,
                           .context = &holdings };
    cards_read_from(&cards, operands, (struct input_request){ 0 });
    input_close(operands);
    for (size_t i = 0; i < groups_count(cards.all); i++)
        finish_card(&holdings, groups_block(cards.all, i));
    warn(&holdings, groups_count(cards.all));
    grouping_write(&holdings.grouping, largest_first, write_row, NULL);
    grouping_close(&holdings.grouping);
    cards_free(&cards);
    cards_free(&holdings.memory);
    groups_free(holdings.totals);
    free(holdings.identity_keys.items);
    schema_free(&input);
}
