/* formula.h - the rules' conditions and stakes, as libjq evaluates them. */
#ifndef ADVISE_FORMULA_H
#define ADVISE_FORMULA_H

#include "rules.h"

struct formulas;

/* An expression that does not compile, or that names no column of its records, is misuse. */
struct formulas *formulas_new(const struct rules *rules);
void formulas_free(struct formulas *formulas);

/* Wants the columns that the rules on kernels read. */
void formulas_want(const struct formulas *formulas, struct schema *kernels);
bool formulas_read(const struct formulas *formulas, size_t rule, size_t column);
/* Whole nanoseconds above 0; unknown if the record has no stake; or the text of a failure, which
 * lasts until the rule is asked again. Threads may ask at once, each as its own `worker`. */
struct value formulas_stake(struct formulas *formulas, unsigned worker, size_t rule,
                            const struct value *record);

#endif
