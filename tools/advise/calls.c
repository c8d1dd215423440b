/* calls.c - holds a few words for each name on each rank. */
#include "calls.h"

/* What is known only after the last record decides which of these count. */
enum origin { IN_A_STEP, IN_NO_STEP, IN_OTHER_STEP, IN_STATISTICS };

/* The key of a total, and then what tells its parts apart. */
enum { KEY_ORIGIN = TOTAL_NAME + 1, KEY_SYNCS, KEY_COUNT };

struct calls {
    const char *steps;
    struct groups *parts;      /* of struct stats */
    struct groups *summarized; /* the ranks and captures that have statistics */
    bool has_steps;
};

struct calls *calls_new(const char *steps)
{
    struct calls *calls = allocate(1, sizeof *calls);
    *calls = (struct calls){ steps, groups_new(KEY_COUNT, sizeof(struct stats)),
                             groups_new(COL_CAPTURE + 1, 0) };
    return calls;
}

void calls_free(struct calls *calls)
{
    groups_free(calls->parts);
    groups_free(calls->summarized);
    free(calls);
}

static struct stats *part_of(struct calls *calls, const struct value *record, struct value level,
                             struct value name, enum origin origin, struct value syncs)
{
    const struct value key[KEY_COUNT] = { record[COL_RANK],
                                          record[COL_CAPTURE],
                                          record[COL_DEVICE],
                                          level,
                                          name,
                                          integer_value(origin),
                                          syncs };
    return groups_get(calls->parts, key, NULL);
}

bool calls_add(struct calls *calls, const struct value *call)
{
    const struct value step = call[CALL_STEP];
    const enum origin origin = !number_list_holds(calls->steps, step) ? IN_OTHER_STEP
                               : known(step)                          ? IN_A_STEP
                                                                      : IN_NO_STEP;
    struct stats *part =
        part_of(calls, call, call[CALL_LEVEL], call[CALL_NAME], origin, call[CALL_SYNCS]);
    stats_add(part, call[CALL_DURATION].integer);
    calls->has_steps |= known(step);
    return part->count == 1;
}

void calls_add_statistics(struct calls *calls, const struct value *row)
{
    groups_get(calls->summarized, row, NULL);
    if (known(row[API_TOTAL]))
        stats_add_summary(
            part_of(calls, row, row[API_LEVEL], row[API_NAME], IN_STATISTICS, UNKNOWN),
            row[API_COUNT], row[API_TOTAL], UNKNOWN, row[API_MAX], UNKNOWN);
}

static enum subject subject_of(const struct value *key)
{
    return text_is(value_text(key[TOTAL_LEVEL]), FRAMEWORK_LEVEL) ? ON_OPERATORS : ON_CALLS;
}

static bool is_summarized(const struct calls *calls, const struct value *key)
{
    for (size_t i = 0; i < groups_count(calls->summarized); i++) {
        const struct value *whose =
            groups_key(calls->summarized, groups_block(calls->summarized, i));
        if (identities_may_agree(
                (struct value[IDENTITY_COLUMN_COUNT]){ whose[COL_RANK], whose[COL_CAPTURE] },
                (struct value[IDENTITY_COLUMN_COUNT]){ key[COL_RANK], key[COL_CAPTURE] }))
            return true;
    }
    return false;
}

/* Statistics stand for a capture's calls of the runtime, and never for its operators. */
static bool counts(const struct calls *calls, const struct value *key)
{
    const int64_t origin = key[KEY_ORIGIN].integer;
    if (origin == IN_STATISTICS)
        return subject_of(key) == ON_CALLS;
    return (origin == IN_A_STEP || (origin == IN_NO_STEP && !calls->has_steps)) &&
           (subject_of(key) == ON_OPERATORS || !is_summarized(calls, key));
}

void calls_visit(const struct calls *calls,
                 void (*visit)(void *context, enum subject subject, const struct value *total),
                 void *context)
{
    struct groups *totals = groups_new(KEY_ORIGIN, sizeof(struct stats));
    for (size_t i = 0; i < groups_count(calls->parts); i++) {
        const struct stats *part = groups_block(calls->parts, i);
        const struct value *key = groups_key(calls->parts, part);
        if (counts(calls, key))
            stats_merge(groups_get(totals, key, NULL), part);
    }
    for (size_t i = 0; i < groups_count(totals); i++) {
        const struct stats *stats = groups_block(totals, i);
        struct value total[TOTAL_COLUMN_COUNT] = { [TOTAL_COUNT] = stats_count(stats),
                                                   [TOTAL_TIME] = stats_total(stats),
                                                   [TOTAL_MAX] = stats_max(stats) };
        memcpy(total, groups_key(totals, stats), KEY_ORIGIN * sizeof *total);
        visit(context, subject_of(total), total);
    }
    groups_free(totals);
}
