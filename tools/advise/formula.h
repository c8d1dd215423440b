/* formula.h - the rules' conditions and stakes, as libjq evaluates them. */
#ifndef ADVISE_FORMULA_H
#define ADVISE_FORMULA_H

#include "rules.h"

struct formulas;

/* An expression that does not compile, or that names no column of its records, is misuse. */
struct formulas *formulas_new(const struct rules *rules);
void formulas_free(struct formulas *formulas);

/* Wants the columns that the rules on kernels read or name. */
void formulas_want(const struct formulas *formulas, struct schema *kernels);
bool formulas_read(const struct formulas *formulas, size_t rule, size_t column);
/* In whole nanoseconds; 0 if the rule does not select the record. A failure is reported once. */
int64_t formulas_stake(struct formulas *formulas, size_t rule, const struct value *record);

#endif
