/* calls.c - gathers the host's calls, and writes them or their statistics. */
#include "calls.h"

#include "job.h"

static bool wants_statistics(const struct job *job)
{
    return job->schema->kind == &kind_api;
}

struct calls calls_for(const struct job *job)
{
    const bool enough = wants_statistics(job) && !job_wants(job, API_SELF);
    return (struct calls){ .keeping = enough ? KEEP_STATISTICS : KEEP_CALLS };
}

void calls_free(struct calls *calls)
{
    groups_free(calls->sites);
    sorter_free(calls->list);
    free(calls->steps.items);
    names_free(calls->levels);
}

void calls_add(struct calls *calls, const struct value key[SITE_PART_COUNT], int64_t start,
               int64_t duration)
{
    if (!calls->sites)
        calls->sites = groups_new(SITE_PART_COUNT, sizeof(struct site));
    struct site *site = groups_get(calls->sites, key, NULL);
    if (!site->stats.seen)
        memcpy(site->parts, groups_key(calls->sites, site), sizeof site->parts);
    stats_add(&site->stats, duration);
    if (calls->keeping == KEEP_CALLS)
        call_list_add(&calls->list, (struct call){ start, duration, site });
}

struct groups *calls_merge(const struct calls *calls, const size_t *parts, size_t count)
{
    struct groups *merged = groups_new(count, sizeof(struct site));
    for (size_t i = 0; i < calls_site_count(calls); i++) {
        const struct site *site = groups_block(calls->sites, i);
        if (site->left_out || text_is(value_text(site->parts[SITE_LEVEL]), FRAMEWORK_LEVEL))
            continue;
        struct site *sum = groups_get(merged, site->parts, parts);
        memcpy(sum->parts, site->parts, sizeof sum->parts);
        stats_merge(&sum->stats, &site->stats);
        sum->self = checked_add(sum->self, site->self);
    }
    return merged;
}

/* By name, as in the profiler's own file. */
static void emit_statistics(const struct calls *calls, struct job *job)
{
    struct groups *merged = calls_merge(calls, (const size_t[]){ SITE_NAME, SITE_LEVEL }, 2);
    groups_sort(merged, NULL);
    for (size_t i = 0; i < groups_count(merged); i++) {
        const struct site *sum = groups_block(merged, i);
        struct value *record = job_record(job);
        record[API_LEVEL] = sum->parts[SITE_LEVEL];
        record[API_NAME] = sum->parts[SITE_NAME];
        record[API_COUNT] = stats_count(&sum->stats);
        record[API_TOTAL] = stats_total(&sum->stats);
        record[API_MEAN] = stats_mean(&sum->stats);
        record[API_MIN] = stats_min(&sum->stats);
        record[API_MAX] = stats_max(&sum->stats);
        record[API_VARIANCE] = stats_variance(&sum->stats);
        record[API_SELF] = integer_value(sum->self);
        job_emit(job);
    }
    groups_free(merged);
}

/* CANN's names start with aclrt, CUDA's with cuda or cu, and HIP's with hip. */
static bool waits_for_device(struct text name)
{
    if (text_starts(name, "aclrt"))
        return text_starts(name, "aclrtSynchronize") || text_is(name, "aclrtMemcpy");
    return (text_starts(name, "cu") || text_starts(name, "hip")) && !text_contains(name, "::") &&
           (text_contains(name, "Synchronize") ||
            (text_contains(name, "Memcpy") && !text_contains(name, "Async")));
}

struct emission {
    struct job *job;
    const struct marked_steps *steps;
    bool has_framework;
};

static void emit_call(void *context, const struct call *call, int64_t self)
{
    struct emission *emission = context;
    struct job *job = emission->job;
    struct value *record = job_record(job);
    record[CALL_STEP] = marked_step_number(marked_step_at(emission->steps, call->start));
    record[CALL_THREAD] = call->site->parts[SITE_THREAD];
    record[CALL_LEVEL] = call->site->parts[SITE_LEVEL];
    record[CALL_MODE] = call->site->parts[SITE_MODE];
    record[CALL_NAME] = call->site->parts[SITE_NAME];
    record[CALL_START] = integer_value(call->start);
    record[CALL_DURATION] = integer_value(call->duration);
    if (job_wants(job, CALL_SELF))
        record[CALL_SELF] = integer_value(self);
    if (job_wants(job, CALL_SYNCS))
        record[CALL_SYNCS] =
            string_value(waits_for_device(value_text(record[CALL_NAME])) ? "yes" : "no");
    job_emit(job);
    emission->has_framework |= text_is(value_text(record[CALL_LEVEL]), FRAMEWORK_LEVEL);
}

static void emit_each(const struct calls *calls, struct job *job)
{
    struct emission emission = { job, &calls->steps };
    if (job_wants(job, CALL_SELF))
        call_list_nest(calls->list, emit_call, &emission);
    else
        call_list_visit(calls->list, emit_call, &emission);
    /* msprof's own trace and database know nothing of the framework. */
    job->file = job->capture->files[ROLE_OPERATOR_DETAILS];
    if (!emission.has_framework && job->file)
        job_read_tables(job, NULL, NULL);
}

void calls_emit(struct calls *calls, struct job *job)
{
    if (wants_statistics(job)) {
        call_list_nest(calls->list, NULL, NULL);
        emit_statistics(calls, job);
    } else {
        emit_each(calls, job);
    }
}
