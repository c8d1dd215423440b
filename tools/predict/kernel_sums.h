/* kernel_sums.h - the kernels of one step, tallied for each place and each value of the keys. */
#ifndef PREDICT_KERNEL_SUMS_H
#define PREDICT_KERNEL_SUMS_H

#include "record/groups.h"
#include "spool.h"
#include "steps.h"
#include "tally.h"

/* The kernel that kept the cube cores busiest. Its cycles per microsecond are cores times MHz. */
struct clock {
    int64_t cycles_per_us, blocks;
};

void clock_note(struct clock *busiest, struct clock seen);

/* An entry's key is its place, whether its kernels have a step, and then the keys of --by. */
enum { ENTRY_MARKED = IDENTITY_COLUMN_COUNT, ENTRY_KEYS };

struct entry {
    struct step_span seen;
    struct value step; /* of those seen, the one that is tallied */
    struct clock clock;
    struct tally *tally;
};

struct kernel_sums_plan {
    const struct scales *scales;
    struct schema *schema; /* of kernels, with the keys wanted */
    struct keys keys;
    struct value step; /* the step to tally; the last one if it is unknown */
    bool spools;
};

struct kernel_sums {
    struct groups *entries; /* in the order of their keys */
    struct spool *spool;    /* every kernel that was tallied, and some others; or NULL */
};

/* `read` is input_read or input_read_if_any. */
struct kernel_sums kernel_sums_read(const struct kernel_sums_plan *plan,
                                    const struct options *options, input_function *read);
void kernel_sums_free(struct kernel_sums *kernel_sums);

#endif
