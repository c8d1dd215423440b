/* peers.c - comm records into a match, and what it could not match. */
#include "peers.h"

static void take_member(void *context, const struct record *record)
{
    struct peers *peers = context;
    const struct value *member = record->values;
    if (!known(member[COMM_ELAPSED])) {
        record_reject(record, "elapsed_us: expected a duration, found none");
        return;
    }
    void *owner = peers->take(peers->context, record);
    peers->member_count++;
    peers->unnamed_count += !known(member[COMM_NAME]);
    if (is_matchable(member))
        match_add(peers->match, member, owner);
}

static void take_link(void *context, const struct record *record)
{
    const struct value *link = record->values;
    for (size_t end = LINK_SRC_INDEX; end <= LINK_DST_INDEX; end++)
        if (known(link[end]) && link[end].integer < INT64_MAX)
            match_bound_size(context, link[LINK_GROUP_ID], link[end].integer + 1);
}

/* Without metadata, only the positions in a profile's links show that ranks are missing. */
static void bound_group_sizes(struct match *match, struct input *input)
{
    struct schema links;
    schema_init(&links, &kind_links);
    SCHEMA_WANT(&links, LINK_GROUP_ID, LINK_SRC_INDEX, LINK_DST_INDEX);
    input_ask_if_any(input, &(struct consumer){ &links, match, .take = take_link }, 1);
    schema_free(&links);
}

void peers_read(struct peers *peers, struct input *input, struct schema *comm)
{
    match_want(comm);
    input_ask(input,
              (struct input_request){ &(struct consumer){ comm, peers, .take = take_member }, 1 });
    if (!diag_failed() && match_lacks_sizes(peers->match))
        bound_group_sizes(peers->match, input);
}

void peers_report(const struct peers *peers, bool needs_peers)
{
    const struct match_counts *counts = match_counts(peers->match);
    if (peers->unnamed_count)
        diag_warn(
            "%zu of %zu operations have no name by which to find them on other ranks, so they are "
            "left unmatched and their waits unknown; the profiler did not record their group",
            peers->unnamed_count, peers->member_count);
    if (match_report_repeats(peers->match))
        return;
    if (counts->incomplete && counts->with_peers)
        diag_warn("members are missing from %zu of %zu operations (%s), so waits may be too short "
                  "and blame misplaced; give every rank",
                  counts->incomplete, counts->operations, counts->first_incomplete);
    else if (needs_peers && !counts->with_peers && peers->unnamed_count < peers->member_count)
        diag_warn("no operation has a peer in the input; stragglers show among two ranks or more");
}
