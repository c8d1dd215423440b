/* tally.c - the schemas of a view, and its rows on their way out. */
#include "tally.h"

#include "base/diag.h"

#include <inttypes.h>

void sum_add(struct sum *sum, struct value term)
{
    if (known(term))
        sum->total = checked_add(sum->total, term.integer);
    else
        sum->lacks = true;
}

struct value sum_value(struct sum sum)
{
    return sum.lacks ? UNKNOWN : integer_value(sum.total);
}

void tally_init(struct tally *tally, const struct options *options, const struct kind *kind,
                const char *default_keys, const struct column *figures, size_t figure_count)
{
    schema_init(&tally->input, kind);
    schema_init(&tally->result, NULL);
    tally->keys = options_keys(options, default_keys, &tally->input);
    for (size_t i = 0; i < tally->keys.count; i++)
        schema_add(&tally->result, tally->input.columns[tally->keys.items[i]]);
    schema_add_all(&tally->result, figures, figure_count);
    options_check_keys(&tally->result, tally->keys);
    tally->record = allocate(tally->result.count, sizeof *tally->record);
    tally->figures = tally->record + tally->keys.count;
}

void tally_free(struct tally *tally)
{
    schema_free(&tally->input);
    schema_free(&tally->result);
    free(tally->keys.items);
    free(tally->record);
}

bool tally_is_negative(const struct tally *tally, const struct record *record, size_t column)
{
    const struct value amount = record->values[column];
    if (!known(amount) || amount.integer >= 0)
        return false;
    diag_bad("%s:%" PRIu64 ": %s: expected zero or more, found a negative number", record->path,
             record->line, tally->input.columns[column].name);
    return true;
}

void tally_put(struct tally *tally, struct output *output, const struct value *key)
{
    for (size_t i = 0; i < tally->keys.count; i++)
        tally->record[i] = key[i];
    output_put(output, tally->record);
}
