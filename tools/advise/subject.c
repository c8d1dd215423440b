/* subject.c - which tool gives each sort of record, and the columns that it is asked for. */
#include "subject.h"

#define WHOSE                                           \
    { "rank", TYPE_INTEGER }, { "capture", TYPE_TEXT }, \
    {                                                   \
        "device", TYPE_INTEGER                          \
    }

static const struct column gap_columns[] = {
    WHOSE,
    [AT_STEP] = { "step", TYPE_INTEGER },
    [GAP_DURATION] = { "duration_us", TYPE_DURATION },
    { "start_us", TYPE_STAMP },
    { "before", TYPE_TEXT },
    { "before_kind", TYPE_TEXT },
    { "after", TYPE_TEXT },
    { "after_kind", TYPE_TEXT },
    { "after_us", TYPE_DURATION },
    { "after_op", TYPE_TEXT },
    { "after_source", TYPE_TEXT },
    { "after_sync", TYPE_TEXT },
    { "cause", TYPE_TEXT }, /* the snapshot has no device-events, so never copy or event */
    { "framework_us", TYPE_DURATION },
    { "dispatch_us", TYPE_DURATION },
    { "unknown_us", TYPE_DURATION },
};

static const struct column total_columns[] = {
    WHOSE,
    [TOTAL_LEVEL] = { "level", TYPE_TEXT },
    [TOTAL_NAME] = { "name", TYPE_TEXT },
    [TOTAL_COUNT] = { "count", TYPE_INTEGER },
    [TOTAL_TIME] = { "total_us", TYPE_DURATION },
    [TOTAL_MAX] = { "max_us", TYPE_DURATION },
};

static const struct column member_columns[] = {
    WHOSE,
    [AT_STEP] = { "step", TYPE_INTEGER },
    [MEMBER_LAST_RANK] = { "last_rank", TYPE_INTEGER },
    [MEMBER_MISSING] = { "missing_count", TYPE_INTEGER },
    [MEMBER_FLOOR] = { "floor_us", TYPE_DURATION },
    [MEMBER_EXPOSED] = { "exposed_us", TYPE_DURATION },
    [MEMBER_GROUP] = { "group", TYPE_TEXT },
    { "kind", TYPE_TEXT },
    { "op", TYPE_TEXT },
    { "group_size", TYPE_INTEGER },
    { "elapsed_us", TYPE_DURATION },
    { "wait_us", TYPE_DURATION },
    { "max_bytes", TYPE_BYTES },
    { "best_us", TYPE_DURATION },
    { "last_stage", TYPE_TEXT },
    { "other_group", TYPE_TEXT },
};

static const struct column step_columns[SPLIT_COLUMN_COUNT] = {
    WHOSE,
    [AT_STEP] = { "step", TYPE_INTEGER },
    [SPLIT_LENGTH] = { "step_us", TYPE_DURATION },
    [SPLIT_COMPUTING] = { "computing_us", TYPE_DURATION },
    [SPLIT_EXPOSED] = { "comm_exposed_us", TYPE_DURATION },
    [SPLIT_MEAN] = { "mean_computing_us", TYPE_DURATION },
    [SPLIT_HEAVY_STAGE] = { "heavy_stage", TYPE_TEXT },
};

#define NO_KERNELS "the input has no kernels"
#define COLUMNS(table) table, COUNT_OF(table)

static const struct subject_table tables[SUBJECT_COUNT] = {
    [ON_KERNELS] = { .lack = NO_KERNELS, RECORDS_DEVICE },
    [ON_GAPS] = { COLUMNS(gap_columns), 0, WORDS("prof-steps", "gaps", "--each"), NO_KERNELS,
                  RECORDS_DEVICE },
    [ON_CALLS] = { COLUMNS(total_columns), .lack = "the input has no calls of the runtime",
                   RECORDS_CALLS },
    [ON_OPERATORS] = { COLUMNS(total_columns),
                       .lack = "the input has none of the framework's operators",
                       RECORDS_FRAMEWORK },
    [ON_COMM] = { COLUMNS(member_columns), 2, WORDS("prof-comm", "ops", "--each"),
                  "the input has no comm records", RECORDS_TRAFFIC },
    [ON_STEPS] = { COLUMNS(step_columns), 2, WORDS("prof-steps", "breakdown"),
                   "the input has no steps", RECORDS_DEVICE },
};

struct subject_table subject_table(enum subject subject)
{
    struct subject_table table = tables[subject];
    if (subject == ON_KERNELS) {
        table.columns = kind_kernels.columns;
        table.count = kind_kernels.count;
    }
    return table;
}

size_t subject_column(enum subject subject, struct text name)
{
    const struct subject_table table = subject_table(subject);
    for (size_t i = 0; i < table.count; i++)
        if (text_is(name, table.columns[i].name))
            return i;
    return NOT_FOUND;
}

uint64_t known_columns(enum subject subject, const struct value *record)
{
    uint64_t columns = 1;
    for (size_t i = 1, count = subject_table(subject).count; i < count; i++)
        columns |= (uint64_t)known(record[i]) << i;
    return columns;
}
