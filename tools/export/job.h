/* job.h - the export of one capture. Jobs run side by side; their records and messages come out
 * in the order of the captures, and a job that gets far ahead waits for its turn. */
#ifndef EXPORT_JOB_H
#define EXPORT_JOB_H

#include "lane.h"
#include "provider.h"
#include "text/table.h"

/* Whether a table of kernels is joined with the trace or the database, for the launch columns that
 * are wanted. That takes long, so a filter gets it only by wanting launch_us or expecting one. */
enum join {
    JOIN_NEVER,
    JOIN_IF_ABLE, /* the answer does not rest on them, so a fault there is no failure */
    JOIN_AS_ASKED
};

struct job {
    const struct capture *capture;
    const struct provider *provider;
    const struct file *file;     /* the first of the provider's role */
    const struct schema *schema; /* the kind's columns, then any that were offered */
    const void *context;         /* the order's */
    unsigned threads;            /* how many the job may use */
    bool is_for_filter;
    enum join join;
    /* A provider may set these before it emits: a trace can give its rank and its epoch last. */
    struct value rank;
    int64_t epoch;         /* is added to every timestamp */
    struct outlet *outlet; /* job.c's own */
};

/* Whether the column is written or selected by, and so worth computing. */
static inline bool job_wants(const struct job *job, size_t column)
{
    return job->schema->wanted[column];
}

/* The job's one record, as wide as the schema, with every value unknown again. */
struct value *job_record(struct job *job);
/* Fills in the capture's place where that record lacks it, and writes the record if it is selected.
 * Its text is only borrowed. One thread at a time. */
void job_emit(struct job *job);
/* Says that the next records come from this line of this file, rather than from job->file. */
void job_locate(struct job *job, const char *path, uint64_t line);

/* Completes a record before it is selected; false drops it. Called on several threads at once. */
typedef bool mend_function(const void *context, struct value *record);

/* Emits the rows of job->file and its further slices. `mend` may be NULL; if it is not, it sees
 * every column of the kind, wanted or not. */
void job_read_tables(struct job *job, mend_function *mend, const void *context);

/* A capture, and the provider that was chosen for it. */
struct order {
    const struct capture *capture;
    const struct provider *provider;
    const void *context;
    const struct kind *kind; /* that the provider gives here */
    char *ranks_left_out;    /* a list of those of a cluster's that other orders give; or NULL */
};

struct orders {
    struct order *items;
    size_t count, capacity;
};

void orders_free(struct orders *orders);

/* Carries out the orders. The schema and the output may be NULL if no provider emits anything. */
void jobs_run(const struct orders *orders, const struct destination *destination, enum join join);

#endif
