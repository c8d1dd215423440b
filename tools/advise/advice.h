/* advice.h - one run of prof-advise, and its stages: stakes, skipped rules, gains and findings. */
#ifndef ADVISE_ADVICE_H
#define ADVISE_ADVICE_H

#include "chain.h"
#include "snapshot.h"
#include "tally.h"

/* What one rule has found. */
struct result {
    struct tally tally;
    struct chain *chain; /* NULL unless the rule is one */
    bool has_failed;
};

struct advice {
    struct options options;
    int64_t least_share; /* of a finding, in millionths of the steps */
    const char *by;      /* NULL, or rank */
    bool ignores_launches;

    struct rules rules;
    struct formulas *formulas;
    struct snapshot snapshot;

    struct result *results;      /* indexed like the rules */
    struct groups *splits;       /* by rank, capture, device and step */
    struct spool *kernel_stakes; /* by rule, of each kernel that has any; its line is the serial */
};

/* One step of one device. */
struct split {
    struct rank *rank;
    struct value record[SPLIT_COLUMN_COUNT];
};

enum { MILLION = 1000000 };

void find_stakes(struct advice *advice);
/* For find_stakes(): fills in the splits from prof-steps, and gives each rank its length. */
void read_splits(struct advice *advice, struct sibling *steps);
void find_gains(struct advice *advice);
/* Returns how many there are. */
size_t write_findings(struct advice *advice, struct output *output);
/* Warns of the rules that could not run, and returns how many did. */
size_t report_skipped(const struct advice *advice);

/* The result's columns. `by_rank` gives a row for each rank. */
void findings_schema(struct schema *schema, bool by_rank);

static inline bool rule_suits(const struct rule *rule, const struct rank *rank)
{
    return rank->is_gpu ? rule->for_gpu : rule->for_npu;
}

/* Tasks outside a rank's marked steps are the profiler's warming up, or a step that it cut off. */
static inline bool is_in_steps(const struct advice *advice, enum saved saved,
                               const struct rank *rank, struct value step)
{
    return number_list_holds(advice->options.selection.steps, step) &&
           (known(step) || !rank->has_marked_steps ||
            (saved != SAVED_STEPS && !advice->snapshot.has_steps[saved]));
}

static inline bool is_chosen(const struct advice *advice, const struct rank *rank)
{
    return rank->length &&
           number_list_holds(advice->options.selection.ranks, rank->identity[COL_RANK]);
}

/* The rule's total on the rank, if that is a finding; else NULL. */
static inline struct total *finding_on(const struct advice *advice, size_t rule,
                                       const struct rank *rank)
{
    struct total *total = tally_total(&advice->results[rule].tally, rank);
    const bool reaches =
        total && total->stake &&
        (int128)total->stake * MILLION >= (int128)rank->length * advice->least_share;
    return reaches && is_chosen(advice, rank) ? total : NULL;
}

#endif
