/* intake.h - the way from a reader's records to the result. */
#ifndef PROF_TABLE_INTAKE_H
#define PROF_TABLE_INTAKE_H

#include "result.h"

struct intake;

/* `query` is that of --jq, or NULL. */
struct intake *intake_new(struct result *result, struct query *query);
/* Close the result first: its pages borrow rows from here. */
void intake_free(struct intake *intake);

struct consumer intake_consumer(struct intake *intake);

#endif
