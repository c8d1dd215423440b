/* summary.c - export_summary: decides where each rank's two files go, and whether to write them.
 * Holds a timeline for each rank being worked on. */
#include "summary.h"

#include "../find/lack.h"
#include "../find/settings.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define OUTPUT_FOLDER "ASCEND_PROFILER_OUTPUT"

struct target {
    const struct summary_settings *settings;
    const char *rank_dir, *folder, *api, *kernels;
};

static bool should_write(const struct target *target, const char *path)
{
    struct stat status;
    if (target->settings->overwrite || lstat(path, &status) != 0)
        return true;
    diag_warn("%s exists and is kept; --overwrite replaces it", path);
    return false;
}

/* The tree under --output-dir lacks the files whose names gave the rank, so one is written. */
static void record_rank(const struct target *target, struct value rank, struct arena *arena)
{
    if (!known(rank) || known(rank_dir_of(target->rank_dir, arena).identity.rank))
        return;
    char *path = format("%s/profiler_info_%lld.json", target->rank_dir, (long long)rank.integer);
    char *contents = format("{\"rank_id\": %lld}\n", (long long)rank.integer);
    struct outfile *file = outfile_open(path);
    outfile_close(file, file && outfile_write(file, contents, strlen(contents)));
    free(contents);
    free(path);
}

static bool prepare_folder(const struct target *target, struct value rank)
{
    struct arena arena = { 0 };
    char *unmade = make_directories(target->folder);
    const bool ready = !unmade && access(target->folder, W_OK) == 0;
    if (!ready)
        diag_error("%s: cannot write: %s%s", target->folder, strerror(errno),
                   target->settings->output_directory ? "" : "; --output-dir DIR writes elsewhere");
    else if (target->settings->output_directory)
        record_rank(target, rank, &arena);
    free(unmade);
    arena_free(&arena);
    return ready;
}

static void write_files(const struct job *job, const struct calls *calls,
                        const struct device_tables *tables)
{
    const struct target *target = job->context;
    if (!prepare_folder(target, job->capture->identity.rank))
        return;
    struct outfile *file;
    if (calls && (file = outfile_open(target->api))) {
        summary_write_api(file, calls);
        outfile_close(file, true);
    }
    if (tables && (file = outfile_open(target->kernels))) {
        summary_write_kernels(file, tables, job->threads);
        outfile_close(file, true);
    }
}

/* A file that the database has no tables for is not written: it would read as "no work". */
static bool check_tables(const struct file *file, bool *api, bool *kernels)
{
    struct database *database = database_open(file);
    const bool has_calls = database && database_has(database, "CANN_API STRING_IDS");
    const bool has_tasks = database && database_has(database, TIMELINE_TABLES);
    if (!database_close(database))
        return false;
    if (*api && !has_calls)
        diag_error("%s: no table CANN_API or STRING_IDS, so no api_statistic.csv", file->name);
    if (*kernels && !has_tasks)
        diag_error("%s: no table TASK, COMPUTE_TASK_INFO or STRING_IDS, so no kernel_details.csv",
                   file->name);
    *api &= has_calls;
    *kernels &= has_tasks;
    return *api || *kernels;
}

static void summarize(struct job *job)
{
    const struct target *target = job->context;
    bool api = should_write(target, target->api), kernels = should_write(target, target->kernels);
    if (!(api || kernels) || !check_tables(job->file, &api, &kernels))
        return;
    struct calls calls = { .keeping = KEEP_STATISTICS };
    const struct device_request request = { kernels ? DETAIL_STEPS : DETAIL_TASKS, kernels,
                                            .calls = api ? &calls : NULL };
    struct device_tables *tables = device_tables_fetch(job->file, request);
    if (tables && tables->lacks_rows && !diag_settings.skip_bad)
        diag_error("%s: nothing is written from it; --skip-bad leaves the bad rows out",
                   job->file->name);
    else if (tables)
        write_files(job, request.calls, kernels ? tables : NULL);
    device_tables_give_back(tables);
    calls_free(&calls);
}

/* Databases that share a directory which is not a rank's each need their own output directory. */
static bool shares_directory(const struct captures *captures, const struct capture *capture)
{
    for (size_t i = 0; !capture->producer && i < captures->count; i++)
        if (captures->items[i] != capture && captures->items[i]->path == capture->path)
            return true;
    return false;
}

static const char *output_dir_for(const struct summary_settings *settings,
                                  const struct capture *capture, bool shared, struct arena *arena)
{
    if (!settings->output_directory) {
        if (!shared && capture->rank_dir &&
            strcmp(capture->files[ROLE_DATABASE]->path, capture->files[ROLE_DATABASE]->name) == 0)
            return capture->rank_dir;
        diag_error("%s: not in a directory of its own; give --output-dir DIR",
                   capture->files[ROLE_DATABASE]->name);
        return NULL;
    }
    const char *below = capture->below;
    const char *rank_dir =
        *below ? path_join(settings->output_directory, below, arena) : settings->output_directory;
    if (!shared)
        return rank_dir;
    const char *name = path_name(capture->files[ROLE_DATABASE]->name);
    return path_join(rank_dir, text_copy(arena, (struct text){ name, strcspn(name, ".") }).at,
                     arena);
}

static void report_no_database(const struct capture *capture)
{
    const char *remedy = capture_is_unparsed(capture) ? how_to_parse(capture)
                         : capture->empty[ROLE_DATABASE]
                             ? "its file is empty (0 bytes); copy it, or parse the profile, again"
                             : capture_remedy(capture, RECORDS_DATABASE);
    if (known(capture->identity.rank))
        diag_bad("%s: rank %lld has no database: %s", capture->path,
                 (long long)capture->identity.rank.integer, remedy);
    else
        diag_bad("%s: no database: %s", capture->path, remedy);
}

static const struct target *target_in(const char *rank_dir, const struct summary_settings *settings,
                                      struct arena *arena)
{
    struct target *target = arena_allocate(arena, sizeof *target);
    const char *folder = path_join(rank_dir, OUTPUT_FOLDER, arena);
    *target =
        (struct target){ settings, rank_dir, folder, path_join(folder, "api_statistic.csv", arena),
                         path_join(folder, "kernel_details.csv", arena) };
    return target;
}

void summary_export(const struct summary_settings *settings, const struct request *request,
                    const struct options *options)
{
    static const struct provider provider = { NULL, FAMILY_DATABASE, ROLE_DATABASE, summarize };
    struct search search = { .wanted = &kind_kernels };
    search_operands(&search, &settings->path, 1);
    struct captures all = choose_captures(&search, &(struct request){ .shard = { 0, 1 } });
    struct captures selected = choose_captures(&search, request);
    if (all.count && !selected.count && request->shard.count == 1)
        diag_error("%s: there is no rank %s; prof-export ranks lists those that it has",
                   settings->path, request->ranks);

    struct orders orders = { 0 };
    for (size_t i = 0; i < selected.count; i++) {
        const struct capture *capture = selected.items[i];
        if (capture->members && all.count > 1)
            continue;
        if (!capture->files[ROLE_DATABASE]) {
            report_no_database(capture);
            continue;
        }
        report_passed_over(capture, ROLE_DATABASE);
        const char *rank_dir =
            output_dir_for(settings, capture, shares_directory(&all, capture), &search.arena);
        if (rank_dir)
            APPEND(&orders, (struct order){ capture, &provider,
                                            target_in(rank_dir, settings, &search.arena) });
    }
    jobs_run(&orders, &(struct destination){ options }, JOIN_NEVER);
    free(orders.items);
    free(selected.items);
    free(all.items);
    search_free(&search);
}
