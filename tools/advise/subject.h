/* subject.h - the sorts of record that a rule can read. All begin with rank, capture and device. */
#ifndef ADVISE_SUBJECT_H
#define ADVISE_SUBJECT_H

#include "cli/cli.h"

enum subject { ON_KERNELS, ON_GAPS, ON_CALLS, ON_OPERATORS, ON_COMM, ON_STEPS, SUBJECT_COUNT };
#define SUBJECT_NAMES "kernels gaps calls operators comm steps"

/* The columns that the C reads or fills in. Rules find the others by name. */
enum { AT_STEP = COL_DEVICE + 1 }; /* of gaps, comm and steps */
enum { GAP_DURATION = AT_STEP + 1 };
enum {
    TOTAL_LEVEL = COL_DEVICE + 1,
    TOTAL_NAME,
    TOTAL_COUNT,
    TOTAL_TIME,
    TOTAL_MAX,
    TOTAL_COLUMN_COUNT
};
enum { MEMBER_LAST_RANK = AT_STEP + 1, MEMBER_MISSING, MEMBER_FLOOR, MEMBER_EXPOSED, MEMBER_GROUP };
enum {
    SPLIT_LENGTH = AT_STEP + 1,
    SPLIT_COMPUTING,
    SPLIT_EXPOSED,
    SPLIT_MEAN,
    SPLIT_HEAVY_STAGE,
    SPLIT_COLUMN_COUNT
};

/* No subject has more, so a set of columns fits in a word. */
enum { MOST_COLUMNS = 63 };
_Static_assert((int)KERNEL_COLUMN_COUNT <= MOST_COLUMNS, "kernels have the most columns");

struct subject_table {
    const struct column *columns;
    size_t count;
    size_t own_count;         /* the last ones, which no other tool gives */
    const char *const *words; /* the tool that gives the others and its options, or NULL */
    const char *lack;         /* what is said where there is no such record */
    enum recording recording;
};

struct subject_table subject_table(enum subject subject);
/* The index, or NOT_FOUND. */
size_t subject_column(enum subject subject, struct text name);
/* A bit for each column that the record has, and always the first. */
uint64_t known_columns(enum subject subject, const struct value *record);

static inline bool is_gpu_kernel(const struct value *kernel)
{
    return text_is(value_text(kernel[KERNEL_CORE]), "GPU");
}

#endif
