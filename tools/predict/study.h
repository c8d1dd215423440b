/* study.h - the profile as the model sees it: for each rank, one step's kernels and times. */
#ifndef PREDICT_STUDY_H
#define PREDICT_STUDY_H

#include "census.h"

struct rank {
    const struct value *place;
    struct step_span seen;
    struct value step;
    bool takes_every_kernel; /* its kernels do not tell steps apart */
    bool of_other_steps;     /* another capture of the rank has the step */
    struct clock clock;
    struct tally *tally;

    bool predicted, has_times, has_links;
    struct step_times times;
    double transfer;
};

struct study {
    const struct scales *scales;
    struct census census;
    struct groups *ranks; /* by place, in order */
    struct {
        const struct rank **items;
        size_t count, capacity;
    } predicted;         /* in the classic model just one, with the mean times of all ranks */
    struct tally *tally; /* of those together */
    bool traced;         /* they have step times; otherwise only the kernels are predicted */
};

struct study_plan {
    struct census_plan census;
    const char *steps_file, *links_file;
};

/* Warns of what the profile lacks. No rank is predicted if the input is empty, or if an error says
 * why none can be. */
void study_read(struct study *study, const struct study_plan *plan, const struct options *options);
void study_free(struct study *study);

/* Whether the kernels of that place and step are part of the prediction. */
bool study_includes(const struct study *study, const struct value *place, struct value step);
/* Like spool_next(), for the kernels that are part of the prediction. */
bool study_next_kernel(const struct study *study, struct value *kernel, struct split *split);

#endif
