/* ranks.c - giving each rank its step and that step's kernels, and choosing the ranks to predict.
 * Holds a tally for each rank. */
#include "profile.h"

enum { MOST_RANKS_NAMED = 8 };

static bool rank_includes(const struct rank *rank, struct value step)
{
    return rank->takes_every_kernel || same_number(step, rank->step);
}

bool profile_includes(const struct profile *profile, const struct value *identity,
                      struct value step)
{
    const struct rank *rank = groups_find(profile->ranks, identity, NULL);
    return rank && rank->predicted && rank_includes(rank, step);
}

/* If a rank's kernels all have the same step number, or none, they are taken to be those of the
 * step trace's step, whatever its number, unless the user has asked for another step. */
static void choose_step(struct rank *rank, const struct step_table *steps, struct value asked)
{
    const bool alike = same_number(rank->seen.first, rank->seen.last);
    const bool as_asked =
        !known(asked) ||
        (known(rank->seen.last) ? same_number(rank->seen.last, asked) : known(steps->seen.last));
    rank->step = known(steps->step) ? steps->step : rank->seen.last;
    rank->takes_every_kernel = alike && as_asked;
}

static bool span_holds(struct step_span span, struct value step)
{
    return known(step) && known(span.first) && span.first.integer <= step.integer &&
           step.integer <= span.last.integer;
}

/* A schedule that repeats writes a capture for each round, and only one has the step. */
static void exclude_other_captures(const struct profile *profile)
{
    struct groups *with_step = groups_new(1, 0);
    for (size_t i = 0; i < groups_count(profile->ranks); i++)
        if (span_holds(rank_at(profile, i)->seen, rank_at(profile, i)->step))
            groups_get(with_step, rank_at(profile, i)->identity, NULL);
    for (size_t i = 0; i < groups_count(profile->ranks); i++) {
        struct rank *rank = rank_at(profile, i);
        rank->of_other_steps = known(rank->seen.last) && !span_holds(rank->seen, rank->step) &&
                               groups_find(with_step, rank->identity, NULL);
        rank->takes_every_kernel &= !rank->of_other_steps;
    }
    groups_free(with_step);
}

void gather_ranks(struct profile *profile, const struct step_table *steps, struct value asked)
{
    const struct groups *entries = profile->kernel_sums.entries;
    profile->ranks = groups_new(IDENTITY_COLUMN_COUNT, sizeof(struct rank));
    for (size_t i = 0; i < groups_count(entries); i++) {
        const struct entry *entry = groups_block(entries, i);
        struct rank *rank = groups_get(profile->ranks, groups_key(entries, entry), NULL);
        span_merge(&rank->seen, entry->seen);
        clock_note(&rank->clock, entry->clock);
    }
    for (size_t i = 0; i < groups_count(profile->ranks); i++) {
        struct rank *rank = rank_at(profile, i);
        rank->identity = groups_key(profile->ranks, rank);
        rank->tally = allocate(1, tally_size(profile->scales));
        choose_step(rank, steps, asked);
    }
    exclude_other_captures(profile);
    for (size_t i = 0; i < groups_count(entries); i++) {
        const struct entry *entry = groups_block(entries, i);
        struct rank *rank = groups_find(profile->ranks, groups_key(entries, entry), NULL);
        if (rank_includes(rank, entry->step))
            tally_merge(rank->tally, entry->tally, profile->scales);
    }
}

bool some_rank_has_counters(const struct profile *profile)
{
    for (size_t i = 0; i < groups_count(profile->ranks); i++)
        if (tally_has_counters(rank_at(profile, i)->tally))
            return true;
    return false;
}

static void rank_append_name(struct buffer *buffer, const struct rank *rank)
{
    const struct value *identity = rank->identity;
    if (known(identity[COL_RANK]))
        buffer_printf(buffer, "rank %lld", (long long)identity[COL_RANK].integer);
    else if (known(identity[COL_DEVICE]))
        buffer_printf(buffer, "device %lld", (long long)identity[COL_DEVICE].integer);
    else
        buffer_add_string(buffer, "the profile");
}

void warn_of_ranks(const struct profile *profile, bool (*applies)(const struct rank *),
                   const char *problem, const char *consequence)
{
    struct buffer names = { 0 };
    size_t count = 0;
    for (size_t i = 0; i < groups_count(profile->ranks); i++) {
        if (rank_at(profile, i)->of_other_steps || !applies(rank_at(profile, i)) ||
            count++ >= MOST_RANKS_NAMED)
            continue;
        buffer_add_string(&names, names.length ? ", " : "");
        rank_append_name(&names, rank_at(profile, i));
    }
    if (count > MOST_RANKS_NAMED)
        buffer_printf(&names, " and %zu more", count - MOST_RANKS_NAMED);
    if (count)
        diag_warn("%s for %s: %s", problem, buffer_string(&names), consequence);
    buffer_free(&names);
}

static bool lacks_counters(const struct rank *rank)
{
    return !tally_has_counters(rank->tally);
}

static bool lacks_times(const struct rank *rank)
{
    return !lacks_counters(rank) && !rank->has_times;
}

void choose_ranks(struct profile *profile, const struct step_table *steps)
{
    const bool classic = profile->scales->model == MODEL_CLASSIC;
    for (size_t i = 0; i < groups_count(profile->ranks); i++) {
        struct rank *rank = rank_at(profile, i);
        rank->has_times = !lacks_counters(rank) && !replays(profile) &&
                          step_table_times(steps, classic ? NULL : rank->identity, &rank->times);
        profile->has_step_times |= rank->has_times;
    }
    for (size_t i = 0; i < groups_count(profile->ranks) && !(classic && profile->predicted.count);
         i++) {
        struct rank *rank = rank_at(profile, i);
        rank->predicted = profile->has_step_times ? rank->has_times : !lacks_counters(rank);
        if (rank->predicted) {
            APPEND(&profile->predicted, rank);
            tally_merge(profile->tally, rank->tally, profile->scales);
        }
    }
    if (!classic)
        warn_of_ranks(profile, lacks_counters, "no kernels with pipe times in the step",
                      replays(profile) ? "no chip changes its kernels" : "left out");
    if (profile->has_step_times)
        warn_of_ranks(profile, lacks_times, "no times of the step", "left out");
}
