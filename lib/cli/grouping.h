/* grouping.h - a result whose rows are the keys of --by, followed by a tool's figures.
 * Holds a block of the tool's for each group.
 *
 *     grouping_init(&grouping, options, "rank,step", &input, sizeof(struct row));
 *     schema_add_all(&grouping.result, figure_columns, FIGURE_COUNT);
 *     grouping_open(&grouping);
 *     ... struct row *row = grouping_block(&grouping, record->values); ...
 *     grouping_write(&grouping, longest_first, write_row, NULL);
 *     grouping_close(&grouping);
 */
#ifndef PROF_CLI_GROUPING_H
#define PROF_CLI_GROUPING_H

#include "output.h"

struct keys {
    size_t *items; /* indexes into a schema */
    size_t count, capacity;
};

struct grouping {
    const struct options *options;
    struct keys keys;     /* in the input's schema */
    struct schema result; /* the keys; the tool adds its figures */

    struct groups *groups;
    struct output *output;
    struct value *row, *figures; /* one row of the result, and its part after the keys */
};

/* Wants the columns of --by in `input`, or else those of `default_keys`; `none` gives no keys. A
 * new name is a further column of the input's kind, or misuse in a schema of no kind. Default keys
 * that include the capture gain `dir` if --columns names it. */
void grouping_init(struct grouping *grouping, const struct options *options,
                   const char *default_keys, struct schema *input, size_t block_size);
/* Before the first group: changes the size of the blocks, and ends each key in hidden values that
 * keep rows apart. A tool with such keys makes them itself, for groups_get(). */
void grouping_reshape(struct grouping *grouping, size_t hidden_keys, size_t block_size);
/* Opens the output, once the figures are in the result. */
void grouping_open(struct grouping *grouping);
/* Closes the output too. */
void grouping_close(struct grouping *grouping);

/* Whether the figure, counted from the first after the keys, is written or sorted by. */
static inline bool grouping_shows(const struct grouping *grouping, size_t figure)
{
    return output_uses(grouping->output, grouping->keys.count + figure);
}

static inline void *grouping_block(struct grouping *grouping, const struct value *record)
{
    return groups_get(grouping->groups, record, grouping->keys.items);
}

/* Sorts the groups as groups_sort() does. For each, sets the row's keys and calls `write`, which
 * sets the figures and calls grouping_put(): once, more often, or not at all. */
void grouping_write(struct grouping *grouping, int (*order)(const void *, const void *),
                    void (*write)(struct grouping *grouping, void *block, void *context),
                    void *context);

static inline void grouping_put(struct grouping *grouping)
{
    output_put(grouping->output, grouping->row);
}

/* Whether a list as --columns takes it, or NULL, names the column. */
bool list_names(const char *columns, const char *column);

#endif
