/* partial.c - tables that have only part of a kind, for a capture that has nothing better. */
#include "../sources.h"

enum coverage covers_part(const struct capture *capture)
{
    (void)capture;
    return COVERS_PART;
}

/* On some chips a file of that name holds only statistics. */
enum coverage if_tasks_are_listed(const struct capture *capture)
{
    return table_has_header(capture->files[ROLE_MSPROF_TASK_TIME], "kernel_type") ? COVERS_PART
                                                                                  : COVERS_NOTHING;
}

void read_task_times(struct job *job)
{
    if (job->is_for_filter && job_wants(job, KERNEL_START))
        diag_warn("%s lists no collectives, so any time in them looks idle; keep op_summary*.csv "
                  "or the database",
                  job->file->name);
    job_read_tables(job, NULL, NULL);
}
