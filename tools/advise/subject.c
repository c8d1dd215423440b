/* subject.c - which tool gives each sort of record, and the columns that it is asked for. */
#include "subject.h"

#define TIME(name)          \
    {                       \
        name, TYPE_DURATION \
    }
#define WORD(name)      \
    {                   \
        name, TYPE_TEXT \
    }
#define NUMBER(name)       \
    {                      \
        name, TYPE_INTEGER \
    }
#define WHOSE NUMBER("rank"), WORD("capture"), NUMBER("device")

static const struct column gap_columns[] = {
    WHOSE,
    NUMBER("step"),
    TIME("duration_us"),
    { "start_us", TYPE_STAMP },
    WORD("before"),
    WORD("before_kind"),
    WORD("after"),
    WORD("after_kind"),
    TIME("after_us"),
    WORD("after_op"),
    WORD("after_source"),
    WORD("after_sync"),
    WORD("cause"),
    TIME("framework_us"),
    TIME("dispatch_us"),
    TIME("unknown_us"),
};

static const struct column total_columns[] = {
    WHOSE, WORD("level"), NUMBER("count"), WORD("name"), TIME("total_us"), TIME("max_us"),
};

static const struct column member_columns[] = {
    WHOSE,
    NUMBER("step"),
    NUMBER("last_rank"),
    TIME("floor_us"),
    WORD("kind"),
    WORD("op"),
    WORD("group"),
    NUMBER("group_size"),
    NUMBER("missing_count"),
    TIME("elapsed_us"),
    TIME("wait_us"),
    { "max_bytes", TYPE_BYTES },
    TIME("best_us"),
    TIME("exposed_us"),
    WORD("matched"),
    WORD("last_stage"),
};

static const struct column step_columns[] = {
    WHOSE,
    NUMBER("step"),
    TIME("step_us"),
    TIME("computing_us"),
    TIME("mean_computing_us"),
    WORD("heavy_stage"),
};

#define NO_KERNELS "the input has no kernels"
#define COLUMNS(table) table, COUNT_OF(table)
#define BY_NAME "--by=rank,capture,device,level,name"

static const struct subject_table tables[SUBJECT_COUNT] = {
    [ON_KERNELS] = { .lack = NO_KERNELS, RECORDS_DEVICE },
    [ON_GAPS] = { COLUMNS(gap_columns), 0, WORDS("prof-steps", "gaps", "--each", "--quiet"),
                  NO_KERNELS, RECORDS_DEVICE },
    [ON_CALLS] = { COLUMNS(total_columns), 0, WORDS("prof-api", BY_NAME, "--quiet"),
                   "the input has no calls of the runtime", RECORDS_CALLS },
    [ON_OPERATORS] = { COLUMNS(total_columns), 0,
                       WORDS("prof-api", "--level=framework", BY_NAME, "--quiet"),
                       "the input has none of the framework's operators", RECORDS_FRAMEWORK },
    [ON_COMM] = { COLUMNS(member_columns), 2, WORDS("prof-comm", "ops", "--each", "--quiet"),
                  "the input has no comm records", RECORDS_TRAFFIC },
    [ON_STEPS] = { COLUMNS(step_columns), 2, WORDS("prof-steps", "breakdown", "--quiet"),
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
