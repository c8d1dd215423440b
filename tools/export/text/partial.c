/* partial.c - tables that have only part of a kind, for a capture that has nothing better. */
#include "../sources.h"

enum coverage covers_part(const struct capture *capture)
{
    (void)capture;
    return COVERS_PART;
}

/* On some chips a file of that name holds only statistics. One that cannot be opened counts, so
 * that reading it reports why. */
enum coverage if_tasks_are_listed(const struct capture *capture)
{
    struct table table;
    const bool is_other =
        table_open(&table, capture->files[ROLE_MSPROF_TASK_TIME], &kind_kernels) &&
        reader_layout(table.reader)->kind != &kind_kernels;
    table_close(&table);
    return is_other ? COVERS_NOTHING : COVERS_PART;
}

void read_task_times(struct job *job)
{
    if (job->is_for_filter && job_wants(job, KERNEL_START))
        diag_warn("%s lists no collectives, so any time in them looks idle; keep op_summary*.csv "
                  "or the database",
                  job->file->name);
    job_read_tables(job, NULL, NULL);
}
