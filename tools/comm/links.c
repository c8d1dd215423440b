/* links.c - the view links: bandwidth between pairs of ranks, against its transport's median.
 * Traffic is first summed by route, because the rank at a route's end may only show later, in
 * another rank's records. Holds each route and each row of the result. */
#include "views.h"

#include "sum.h"

enum figure { BYTES, TRANSIT, BANDWIDTH, RELATIVE, SLOW, UNMAPPED, FIGURE_COUNT };

static const struct column figure_columns[] = {
    [BYTES] = { "bytes", TYPE_BYTES, "data carried" },
    [TRANSIT] = { "transit_us", TYPE_DURATION, "time spent carrying it" },
    [BANDWIDTH] = { "gb_per_s", TYPE_REAL, "bandwidth, in 10^9 bytes a second", .decimals = 3 },
    [RELATIVE] = { "relative", TYPE_REAL, "bandwidth over the median of its transport",
                   .decimals = 3 },
    [SLOW] = { "slow", TYPE_TEXT, "yes or no; empty if the link carried too little to judge" },
    [UNMAPPED] = { "unmapped", TYPE_TEXT,
                   "GROUP_ID:SRC_INDEX-DST_INDEX, where a rank is unknown; written if any is",
                   .optional = true },
};

/* A route's key is these, and then the keys of the result. */
enum { RANK, GROUP_ID, SRC, DST, SRC_INDEX, DST_INDEX, TRANSPORT, ROUTE_KEY_COUNT };

static const size_t route_key[ROUTE_KEY_COUNT] = { COL_RANK,      LINK_GROUP_ID,  LINK_SRC,
                                                   LINK_DST,      LINK_SRC_INDEX, LINK_DST_INDEX,
                                                   LINK_TRANSPORT };

struct traffic {
    struct sum bytes, transit;
};

/* The rank at one position of one group. */
struct group_member {
    struct value rank;
    bool conflicting; /* runs that were read together gave their groups the same ids */
};

/* The bandwidths of one transport's links that carried enough to be judged. */
struct transport {
    double *items;
    size_t count, capacity;
    double median;
};

struct row {
    struct traffic all, shown;
    bool is_shown;
    struct transport *transport; /* NULL if it has several */
    struct value relative;
    bool judged;
};

struct links {
    const struct request *request;
    struct schema input;
    struct grouping grouping;
    struct keys route_columns;
    struct groups *routes, *members, *transports;
    size_t unmapped_count;
};

static void note_member(struct groups *members, struct value group_id, struct value index,
                        struct value rank)
{
    if (!known(index) || !known(rank))
        return;
    struct group_member *member = groups_get(members, (struct value[]){ group_id, index }, NULL);
    member->conflicting |= known(member->rank) && member->rank.integer != rank.integer;
    member->rank = rank;
}

static struct value rank_at(const struct groups *members, const struct value *route, size_t end)
{
    if (known(route[end]))
        return route[end];
    const struct value key[] = { route[GROUP_ID], route[end == SRC ? SRC_INDEX : DST_INDEX] };
    const struct group_member *member = groups_find(members, key, NULL);
    return member && !member->conflicting ? member->rank : UNKNOWN;
}

static void take_link(void *context, const struct record *record)
{
    struct links *links = context;
    const struct value *link = record->values;

    /* A link starts at the rank that recorded it. */
    note_member(links->members, link[LINK_GROUP_ID], link[LINK_SRC_INDEX],
                known(link[LINK_SRC]) ? link[LINK_SRC] : link[COL_RANK]);
    note_member(links->members, link[LINK_GROUP_ID], link[LINK_DST_INDEX], link[LINK_DST]);
    if (link_is_local(link) && !links->request->local)
        return;
    struct traffic *traffic = groups_get(links->routes, link, links->route_columns.items);
    sum_add(&traffic->bytes, link[LINK_BYTES]);
    sum_add(&traffic->transit, link[LINK_TRANSIT]);
}

static struct value describe_route(struct buffer *label, const struct value *route)
{
    const struct column *columns = kind_links.columns;
    label->length = 0;
    value_append(label, route[GROUP_ID], &columns[LINK_GROUP_ID]);
    buffer_add_char(label, ':');
    value_append(label, route[SRC_INDEX], &columns[LINK_SRC_INDEX]);
    buffer_add_char(label, '-');
    value_append(label, route[DST_INDEX], &columns[LINK_DST_INDEX]);
    return text_value(buffer_text(label));
}

/* A row's key ends in a description of the route, if that is needed to tell it from others. */
static struct row *row_of(struct links *links, const struct value *route, struct buffer *label)
{
    const struct keys *keys = &links->grouping.keys;
    struct value key[MAX_COLUMNS + 1];

    key[keys->count] = UNKNOWN;
    for (size_t i = 0; i < keys->count; i++) {
        key[i] = route[ROUTE_KEY_COUNT + i];
        if (keys->items[i] != LINK_SRC && keys->items[i] != LINK_DST)
            continue;
        key[i] = rank_at(links->members, route, keys->items[i] == LINK_SRC ? SRC : DST);
        if (!known(key[i]))
            key[keys->count] = describe_route(label, route);
    }
    return groups_get(links->grouping.groups, key, NULL);
}

static void add_traffic(struct traffic *into, const struct traffic *from)
{
    sum_add(&into->bytes, sum_value(from->bytes));
    sum_add(&into->transit, sum_value(from->transit));
}

static void gather_rows(struct links *links)
{
    struct buffer label = { 0 };
    for (size_t i = 0; i < groups_count(links->routes); i++) {
        const struct traffic *traffic = groups_block(links->routes, i);
        const struct value *route = groups_key(links->routes, traffic);
        struct transport *transport = groups_get(links->transports, &route[TRANSPORT], NULL);
        const size_t count = groups_count(links->grouping.groups);
        struct row *row = row_of(links, route, &label);

        const bool is_new = groups_count(links->grouping.groups) > count;
        row->transport = is_new || row->transport == transport ? transport : NULL;
        add_traffic(&row->all, traffic);
        if (!number_list_holds(links->request->shown.ranks, route[RANK]))
            continue;
        add_traffic(&row->shown, traffic);
        if (!row->is_shown &&
            known(groups_key(links->grouping.groups, row)[links->grouping.keys.count]))
            links->unmapped_count++;
        row->is_shown = true;
    }
    buffer_free(&label);
}

/* A byte in a nanosecond is a gigabyte in a second. */
static struct value bandwidth_of(const struct traffic *traffic)
{
    if (traffic->bytes.has_unknown || traffic->transit.has_unknown || traffic->transit.total <= 0)
        return UNKNOWN;
    return real_value((double)traffic->bytes.total / (double)traffic->transit.total);
}

static bool can_judge(const struct links *links, const struct traffic *traffic)
{
    return known(bandwidth_of(traffic)) && traffic->bytes.total >= links->request->least_bytes;
}

static int compare_reals(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

static void find_medians(struct links *links)
{
    for (size_t i = 0; i < groups_count(links->grouping.groups); i++) {
        const struct row *row = groups_block(links->grouping.groups, i);
        if (row->transport && can_judge(links, &row->all))
            APPEND(row->transport, bandwidth_of(&row->all).real);
    }
    for (size_t i = 0; i < groups_count(links->transports); i++) {
        struct transport *transport = groups_block(links->transports, i);
        double *sorted = transport->items;
        const size_t count = transport->count;
        sort_array(sorted, count, sizeof *sorted, compare_reals);
        if (count)
            transport->median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
        free(sorted);
    }
}

static void judge_rows(struct links *links)
{
    for (size_t i = 0; i < groups_count(links->grouping.groups); i++) {
        struct row *row = groups_block(links->grouping.groups, i);
        const struct value bandwidth = bandwidth_of(&row->shown);
        if (!known(bandwidth) || !row->transport || row->transport->median <= 0)
            continue;
        row->relative = real_value(bandwidth.real / row->transport->median);
        row->judged = can_judge(links, &row->shown);
    }
}

static int slowest_first(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    if (a->judged && b->judged)
        return value_compare(a->relative, b->relative);
    return COMPARE(b->judged, a->judged);
}

static void write_row(struct grouping *grouping, void *block, void *context)
{
    const struct links *links = context;
    const struct row *row = block;
    struct value *figures = grouping->figures;
    const double slow_below = (double)links->request->slow_pct / 100;
    if (!row->is_shown)
        return;
    figures[BYTES] = sum_value(row->shown.bytes);
    figures[TRANSIT] = sum_value(row->shown.transit);
    figures[BANDWIDTH] = bandwidth_of(&row->shown);
    figures[RELATIVE] = row->relative;
    figures[SLOW] =
        row->judged ? string_value(row->relative.real < slow_below ? "yes" : "no") : UNKNOWN;
    figures[UNMAPPED] = groups_key(grouping->groups, row)[grouping->keys.count];
    grouping_put(grouping);
}

static void read_links(struct links *links)
{
    const struct grouping *grouping = &links->grouping;
    struct keys *columns = &links->route_columns;

    for (size_t i = 0; i < ROUTE_KEY_COUNT; i++)
        APPEND(columns, route_key[i]);
    for (size_t i = 0; i < grouping->keys.count; i++)
        APPEND(columns, grouping->keys.items[i]);
    schema_want_list(&links->input, columns->items, columns->count);
    SCHEMA_WANT(&links->input, LINK_BYTES, LINK_TRANSIT);

    links->routes = groups_new(columns->count, sizeof(struct traffic));
    links->members = groups_new(2, sizeof(struct group_member));
    links->transports = groups_new(1, sizeof(struct transport));

    input_read(&links->request->options,
               &(struct consumer){ &links->input, links, .take = take_link }, 1);
}

void show_links(const struct request *request)
{
    const struct options *options = &request->options;
    struct links links = { .request = request };
    struct grouping *grouping = &links.grouping;
    schema_init(&links.input, &kind_links);
    grouping_init(grouping, options, "src,dst,transport", &links.input, sizeof(struct row));
    grouping_reshape(grouping, 1, sizeof(struct row));
    schema_add_all(&grouping->result, figure_columns, FIGURE_COUNT);
    /* The default columns depend on the input, so the output waits for it where it can. */
    if (options->list_columns || options->columns)
        grouping_open(grouping);

    read_links(&links);
    gather_rows(&links);
    find_medians(&links);
    judge_rows(&links);

    if (links.unmapped_count) {
        diag_warn("links with an unknown rank: %zu; the column unmapped has their group and "
                  "positions; give every rank, or keep profiler_metadata.json",
                  links.unmapped_count);
        grouping->result.columns[grouping->keys.count + UNMAPPED].optional = false;
    }
    if (!grouping->output)
        grouping_open(grouping);
    grouping_write(grouping, slowest_first, write_row, &links);

    grouping_close(grouping);
    groups_free(links.routes);
    groups_free(links.members);
    groups_free(links.transports);
    free(links.route_columns.items);
    schema_free(&links.input);
}
