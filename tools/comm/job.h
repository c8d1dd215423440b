/* job.h - what blame must know of the whole job: each rank's stage, and whether all ranks are
 * there. Holds a few words for each rank. */
#ifndef COMM_JOB_H
#define COMM_JOB_H

#include "cli/cli.h"

enum attendance {
    SOME_ABSENT,
    NONE_ABSENT,
    MAYBE_ABSENT /* neither the job's size nor any group's is recorded */
};

struct job;

/* Wants the columns of the `comm` schema that job_take() reads. */
struct job *job_new(struct schema *comm);
void job_free(struct job *job);

void job_take(struct job *job, const struct value *comm);
/* After the last comm record. `input` is one that is INPUT_ASKED_AGAIN. */
void job_settle(struct job *job, struct input *input);

/* Whether the record is a send or receive that a pipeline makes. */
bool is_handover(const struct value *comm);
bool are_in_different_stages(const struct job *job, const struct member *a, const struct member *b);
/* After match_settle(). */
enum attendance job_attendance(const struct job *job, const struct match_counts *counts);

#endif
