/* calls.c - holds a few words for each name on each rank. */
#include "calls.h"

/* One name at one level on one rank. */
struct sum {
    struct stats of_calls, of_statistics;
    bool has_example; /* a call that did not wait has been passed on */
};

static const size_t call_key[] = { COL_RANK, COL_CAPTURE, COL_DEVICE, CALL_LEVEL, CALL_NAME };
static const size_t statistics_key[] = { COL_RANK, COL_CAPTURE, COL_DEVICE, API_LEVEL, API_NAME };

struct calls calls_new(const char *steps)
{
    return (struct calls){ steps, groups_new(COUNT_OF(call_key), sizeof(struct sum)),
                           groups_new(COL_CAPTURE + 1, 0) };
}

void calls_free(struct calls *calls)
{
    groups_free(calls->sums);
    groups_free(calls->summarized);
}

bool calls_add(struct calls *calls, const struct record *record)
{
    const struct value *call = record->values, step = call[CALL_STEP];
    /* The first call with a step shows that those so far lay outside the steps. */
    for (size_t i = 0; known(step) && !calls->has_steps && i < groups_count(calls->sums); i++)
        ((struct sum *)groups_block(calls->sums, i))->of_calls = (struct stats){ 0 };
    calls->has_steps |= known(step);

    struct sum *sum = groups_get(calls->sums, call, call_key);
    if (known(step) == calls->has_steps && number_list_holds(calls->steps, step))
        stats_add(&sum->of_calls, call[CALL_DURATION].integer);
    if (!text_is(value_text(call[CALL_SYNCS]), "no"))
        return call_syncs(record);
    const bool is_example = !sum->has_example;
    sum->has_example = true;
    return is_example;
}

void calls_add_statistics(struct calls *calls, const struct value *row)
{
    struct sum *sum = groups_get(calls->sums, row, statistics_key);
    groups_get(calls->summarized, row, NULL);
    if (known(row[API_TOTAL]))
        stats_add_summary(&sum->of_statistics, row[API_COUNT], row[API_TOTAL], UNKNOWN,
                          row[API_MAX], UNKNOWN);
}

static bool is_summarized(const struct calls *calls, const struct value *key)
{
    const struct value capture[IDENTITY_COLUMN_COUNT] = { key[COL_RANK], key[COL_CAPTURE] };
    for (size_t i = 0; i < groups_count(calls->summarized); i++) {
        const struct value *other = groups_key_at(calls->summarized, i);
        if (identities_may_agree(capture, (struct value[IDENTITY_COLUMN_COUNT]){
                                              other[COL_RANK], other[COL_CAPTURE] }))
            return true;
    }
    return false;
}

/* Statistics stand for a capture's calls of the runtime, and never for its operators. */
void calls_visit(const struct calls *calls,
                 void (*visit)(void *context, enum subject subject, const struct value *total),
                 void *context)
{
    for (size_t i = 0; i < groups_count(calls->sums); i++) {
        const struct sum *sum = groups_block(calls->sums, i);
        const struct value *key = groups_key(calls->sums, sum);
        const bool is_operator = text_is(value_text(key[TOTAL_LEVEL]), FRAMEWORK_LEVEL);
        const struct stats *stats =
            !is_operator && (sum->of_statistics.seen || is_summarized(calls, key))
                ? &sum->of_statistics
                : &sum->of_calls;
        if (!stats->seen)
            continue;
        struct value total[TOTAL_COLUMN_COUNT] = { [TOTAL_COUNT] = stats_count(stats),
                                                   [TOTAL_TIME] = stats_total(stats),
                                                   [TOTAL_MAX] = stats_max(stats) };
        memcpy(total, key, COUNT_OF(call_key) * sizeof *total);
        visit(context, is_operator ? ON_OPERATORS : ON_CALLS, total);
    }
}
