/* profile.h - the profile as the model sees it: for each rank, one step's kernels and times. */
#ifndef PREDICT_PROFILE_H
#define PREDICT_PROFILE_H

#include "kernel_sums.h"

#include "replay/replay.h"

struct rank {
    const struct value *identity;
    struct step_span seen;
    struct value step;
    bool takes_every_kernel; /* its kernels do not tell steps apart */
    bool of_other_steps;     /* another capture of the rank has the step */
    struct clock clock;
    struct tally *tally;

    bool predicted, has_times, has_links;
    struct step_times times;
    double transfer;

    /* The replay model's. A rank without kernels has these, and no tally. */
    struct forecast *replayed; /* for each scale */
    double computing_factor;   /* its recorded computing, over that of its replayed kernels */
    enum basis basis;
};

struct profile {
    const struct scales *scales;
    struct step_table steps;
    struct kernel_sums kernel_sums;
    struct groups *boosts; /* for traits_of() */
    struct groups *ranks;  /* by identity, sorted */
    struct {
        const struct rank **items;
        size_t count, capacity;
    } predicted;         /* in the classic model just one, with the mean times of all ranks */
    struct tally *tally; /* of those together */
    bool has_step_times; /* if not, only the kernels are predicted */
};

struct profile_plan {
    struct kernel_sums_plan kernel_sums;
    const char *steps_file, *links_file;
};

/* Warns of what the profile lacks. No rank is predicted if the input is empty, or if an error says
 * why none can be. */
void profile_read(struct profile *profile, const struct profile_plan *plan,
                  const struct options *options, struct input *operands);
void profile_free(struct profile *profile);

/* Whether the kernels of that identity and step are part of the prediction. */
bool profile_includes(const struct profile *profile, const struct value *identity,
                      struct value step);
/* Returns the next spooled kernel that is part of the prediction, with its split, or NULL. */
const struct value *profile_next_kernel(const struct profile *profile, struct split *split);

/* Shared by profile.c and ranks.c. */

static inline struct rank *rank_at(const struct profile *profile, size_t index)
{
    return groups_block(profile->ranks, index);
}

static inline bool replays(const struct profile *profile)
{
    return profile->scales->model == MODEL_REPLAY;
}

/* Makes the ranks from the kernel sums. `asked` is the step of --step, or unknown. */
void gather_ranks(struct profile *profile, const struct step_table *steps, struct value asked);
bool some_rank_has_counters(const struct profile *profile);
/* Fills in `predicted`, and warns of the ranks that are left out. */
void choose_ranks(struct profile *profile, const struct step_table *steps);

/* Names the ranks that `applies` picks out in one warning. */
void warn_of_ranks(const struct profile *profile, bool (*applies)(const struct rank *),
                   const char *problem, const char *consequence);

#endif
