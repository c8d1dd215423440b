/* sources.h - the functions that providers.c lists, by the file that has them. */
#ifndef EXPORT_SOURCES_H
#define EXPORT_SOURCES_H

#include "job.h"

/* ranks.c */
extern const struct kind kind_ranks;
void read_ranks(struct job *job);

/* settings.c */
void read_settings(struct job *job);

/* fused.c: warns if the steps that the profiler stored for the capture count waiting as computing,
 * and returns whether it did. */
bool warn_of_fused_kernels(const struct capture *capture);

/* summary/files.c: the database is preferred to the CSV files that export_summary or msprof-analyze
 * made from it. */
enum coverage unless_summary_of_kernels(const struct capture *capture);
enum coverage unless_summary_of_calls(const struct capture *capture);

/* db/kernels.c */
void read_database_kernels(struct job *job);
void offer_database_counters(const struct capture *capture, struct schema *schema);

/* launch/join.c */
void read_kernel_table(struct job *job);
void read_device_events(struct job *job);

/* db/activity.c */
struct activity;
void activity_load_database(struct activity *activity, const struct file *file);

/* db/host_calls.c: it serves both `calls` and `api`, as does the trace's. */
void read_database_calls(struct job *job);

/* trace/records.c */
void read_trace_kernels(struct job *job);
void read_trace_steps(struct job *job);
void read_trace_comm(struct job *job);
void read_trace_calls(struct job *job);

/* gpu/memory.c */
void read_gpu_memory(struct job *job);
void read_gpu_tensors(struct job *job);

/* json/communication.c */
void read_json_comm(struct job *job);
void read_json_links(struct job *job);

/* db/analysis.c */
void read_analysis_steps(struct job *job);
void read_analysis_comm(struct job *job);
void read_analysis_links(struct job *job);

/* db/steps.c */
void read_database_steps(struct job *job);

/* db/comm.c */
void read_database_comm(struct job *job);
void read_database_links(struct job *job);
enum coverage if_transfers_are_sized(const struct capture *capture);

/* text/partial.c */
enum coverage covers_part(const struct capture *capture);
enum coverage if_tasks_are_listed(const struct capture *capture);
void read_task_times(struct job *job);

/* text/single_kernel.c */
void read_single_kernel(struct job *job);

/* text/memory.c */
void read_memory_table(struct job *job);

/* db/memory.c */
void read_database_memory(struct job *job);
void read_database_tensors(struct job *job);
void read_database_memory_events(struct job *job);
void read_database_modules(struct job *job);

/* mindspore/kernels.c */
enum coverage mindspore_kernels_cover(const struct capture *capture);
void read_mindspore_kernels(struct job *job);
void read_mindspore_detail(struct job *job);

#endif
