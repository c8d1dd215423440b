/* replayed.c - one variant of the replay for each chip.
 * Holds the tasks of the step, with a duration for each chip. */
#include "replayed.h"

#include "forecast.h"
#include "timeline.h"

struct replaying {
    struct profile *profile;
    struct value step;
    const char *ranks;
    double moving; /* see moving_share() */
    bool has_replayed;
};

/* The source is replayed first, since the targets need its moving_share() and its ranks. */
static size_t scale_index(const struct replaying *replaying, size_t variant)
{
    return variant ? variant - 1 : source_index(replaying->profile->scales);
}

static const struct scale *scale_of(const struct replaying *replaying, size_t variant)
{
    return &replaying->profile->scales->items[scale_index(replaying, variant)];
}

static struct factor factor_of(double ratio)
{
    return (struct factor){ forecast_round(ratio * BILLION) };
}

static void scale_kernel(void *context, const struct record *record, int64_t *durations)
{
    const struct replaying *replaying = context;
    const struct profile *profile = replaying->profile;
    const struct traits traits = traits_of(record->values, MODEL_REPLAY, profile->boosts);
    if (traits.class == CLASS_NONE)
        return;
    const struct split split = split_of(record->values, traits, MODEL_REPLAY);
    for (size_t variant = 1; variant < profile->scales->count; variant++)
        durations[variant] = forecast_round(scaled_duration(scale_of(replaying, variant), &split));
}

static struct factor scale_transfer(void *context, size_t variant,
                                    const struct replay_operation *operation)
{
    const struct replaying *replaying = context;
    const double moving = has_all_members(operation) ? 1 : replaying->moving;
    return factor_of(1 + moving * (scale_of(replaying, variant)->transfer - 1));
}

static struct factor scale_host(void *context, size_t variant, const struct replay_rank *rank)
{
    (void)rank;
    return factor_of(scale_of(context, variant)->free);
}

/* Where members are missing, an operation's floor includes the wait for them, which no interconnect
 * shortens. Returns the share of such floors in which data moved, as the links have it. */
static double moving_share(const struct profile *profile, const struct replay_step *step)
{
    double moved = 0, floors = 0;
    for (size_t i = 0; i < step->operations.count; i++) {
        const struct replay_operation *operation = step->operations.items[i];
        for (size_t j = 0; j < operation->count; j++) {
            const struct rank *rank =
                groups_find(profile->ranks, operation->members[j].rank->identity, NULL);
            if (rank && rank->has_links && has_all_members(operation))
                moved -= (double)operation->floor;
            else if (rank && rank->has_links)
                floors += (double)operation->floor;
        }
    }
    for (size_t i = 0; i < profile->predicted.count; i++)
        moved += profile->predicted.items[i]->transfer;
    return floors > 0 ? MAX(0, MIN(moved / floors, 1)) : 1;
}

static bool is_predicted(const struct replaying *replaying, const struct replay_rank *rank)
{
    return known(rank->measured) && number_list_holds(replaying->ranks, rank->identity[COL_RANK]);
}

static void add_rank(struct profile *profile, const struct replay_rank *replayed,
                     struct forecast measured)
{
    struct rank *rank = groups_get(profile->ranks, replayed->identity, NULL);
    rank->identity = groups_key(profile->ranks, rank);
    rank->basis = replayed->basis;
    rank->transfer = measured.transfer;
    if (rank->basis < BASIS_BORROWED ||
        !step_table_times(&profile->steps, rank->identity, &rank->times))
        rank->times = (struct step_times){ measured.computing, measured.transfer + measured.wait,
                                           measured.free };
    rank->computing_factor =
        measured.computing > 0 ? rank->times.computing / measured.computing : 1;
    rank->replayed = allocate(profile->scales->count, sizeof *rank->replayed);
    APPEND(&profile->predicted, rank);
}

/* The kernels that stand in for a rank's own do not compute for as long as its steps record says.
 * The record is right, and the difference is free time. */
static struct forecast as_recorded(const struct rank *rank, struct forecast parts)
{
    const double alone = parts.computing + parts.free;
    parts.computing = MIN(parts.computing * rank->computing_factor, alone);
    parts.free = alone - parts.computing;
    return parts;
}

static void take_step(void *context, size_t variant, const struct replay_step *step)
{
    struct replaying *replaying = context;
    struct profile *profile = replaying->profile;
    if (!same_number(step->ranks.items->identity[STEP_STEP], replaying->step))
        return;
    if (!variant) {
        replaying->moving = moving_share(profile, step);
        replaying->has_replayed = true;
        profile->predicted.count = 0;
    }

    struct forecast *parts = timeline_parts(step, replaying->moving);
    for (size_t i = 0; i < step->ranks.count; i++) {
        const struct replay_rank *replayed = &step->ranks.items[i];
        if (!is_predicted(replaying, replayed))
            continue;
        if (!variant)
            add_rank(profile, replayed, parts[i]);
        struct rank *rank = groups_find(profile->ranks, replayed->identity, NULL);
        rank->replayed[scale_index(replaying, variant)] = as_recorded(rank, parts[i]);
    }
    free(parts);
}

/* The step as the kernels number it. Without a step trace, the ranks' last ones may differ. */
static struct value step_of_kernels(const struct profile *profile)
{
    struct step_span steps = { 0 };
    for (size_t i = 0; i < profile->predicted.count; i++) {
        const struct rank *rank = profile->predicted.items[i];
        span_add(&steps, rank->takes_every_kernel ? rank->seen.last : rank->step);
    }
    return steps.last;
}

static void warn_of_absent_ranks(const struct profile *profile, const char *ranks)
{
    struct groups *replayed = groups_new(1, 0);
    struct buffer absent = { 0 };
    size_t left_out = 0;
    for (size_t i = 0; i < groups_count(profile->ranks); i++) {
        const struct rank *rank = rank_at(profile, i);
        left_out += rank->predicted && !rank->replayed;
        if (rank->replayed && known(rank->identity[COL_RANK]))
            groups_get(replayed, rank->identity, NULL);
    }
    if (ranks)
        describe_absent_numbers(&absent, "rank", ranks, replayed);
    if (absent.length)
        diag_warn("the replayed step has no %s", buffer_string(&absent));
    if (left_out && !ranks)
        diag_warn("captures left out because they lack the replayed step: %zu; choose with --step",
                  left_out);
    buffer_free(&absent);
    groups_free(replayed);
}

void profile_replay(struct profile *profile, struct input *input, struct schema *kernels,
                    const char *ranks)
{
    struct replaying replaying = { profile, step_of_kernels(profile), ranks };
    char *step = known(replaying.step) && replaying.step.integer >= 0
                     ? format("%lld", (long long)replaying.step.integer)
                     : NULL;
    const struct replay_plan plan = {
        .variant_count = profile->scales->count,
        .change = { &replaying, scale_kernel, .transfer = scale_transfer, .host = scale_host },
        .steps = step,
        .pace = DEFAULT_PACE,
        .visit = take_step,
        .context = &replaying,
    };
    struct replay *replay = replay_read(input, kernels, &plan);
    replay_run(replay);
    replay_free(replay);
    free(step);

    if (!replaying.has_replayed) {
        profile->predicted.count = 0;
        diag_error("no kernel of the step has a start time, which a replay needs; "
                   "try --model refined");
    } else {
        warn_of_absent_ranks(profile, ranks);
    }
}
