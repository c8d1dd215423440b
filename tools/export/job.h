/* job.h - the export of one capture. Jobs run side by side; their records and messages come out
 * in the order of the captures, and a job that gets far ahead waits for its turn. */
#ifndef EXPORT_JOB_H
#define EXPORT_JOB_H

#include "diag.h"
#include "provider.h"

struct job {
    const struct capture *capture;
    const struct provider *provider;
    const struct file *file;     /* the first of the provider's role */
    const struct schema *schema; /* the kind's columns, then any that were offered */
    unsigned threads;            /* how many the job may use */
    struct outlet *outlet;       /* job.c's own */
};

/* Whether the column is written or selected by, and so worth computing. */
static inline bool job_wants(const struct job *job, size_t column)
{
    return job->schema->wanted[column];
}

/* The job's one record, as wide as the schema, with every value unknown again. */
struct value *job_record(struct job *job);
/* Fills in the capture's place where that record lacks it, and writes the record if it is selected.
 * Its values stay, and its text is only borrowed. For the job's own thread. */
void job_emit(struct job *job);

/* Completes a record before it is selected; false drops it. Called on several threads at once. */
typedef bool mend_function(const void *context, struct value *record);

/* Emits the rows of job->file and its further slices. `mend` may be NULL; if it is not, it sees
 * every column of the kind, wanted or not. */
void job_read_tables(struct job *job, mend_function *mend, const void *context);

/* For a table that is needed on the way: gives `consumer` every row of `file` and its further
 * slices, unselected, on this thread. The kind of its schema may be a private one, or none. `file`
 * may be NULL. False, reported, if a file is of another kind or cannot be read to its end. */
bool table_scan(const struct file *file, struct place place, const struct consumer *consumer);

/* Whether the file's header has this cell, whatever its case and punctuation. */
bool table_has_header(const struct file *file, const char *header);

#endif
