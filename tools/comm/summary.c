/* summary.c - the schemas of a view, and its rows on their way out. */
#include "summary.h"

#include "diag.h"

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

void summary_init(struct summary *summary, const struct options *options, const struct kind *kind,
                  const char *default_keys, const struct column *figures, size_t figure_count)
{
    schema_init(&summary->input, kind);
    schema_init(&summary->result, NULL);
    summary->keys = options_keys(options, default_keys, &summary->input);
    for (size_t i = 0; i < summary->keys.count; i++)
        schema_add(&summary->result, summary->input.columns[summary->keys.items[i]]);
    for (size_t i = 0; i < figure_count; i++) {
        if (schema_find(&summary->result, text_of(figures[i].name)) != NOT_FOUND)
            diag_misuse("--by: %s is a result of this view, and cannot be a key", figures[i].name);
        schema_add(&summary->result, figures[i]);
    }
    summary->record = allocate(summary->result.count, sizeof *summary->record);
    summary->figures = summary->record + summary->keys.count;
}

void summary_free(struct summary *summary)
{
    schema_free(&summary->input);
    schema_free(&summary->result);
    free(summary->keys.items);
    free(summary->record);
}

void summary_put(struct summary *summary, struct output *output, const struct value *key)
{
    for (size_t i = 0; i < summary->keys.count; i++)
        summary->record[i] = key[i];
    output_put(output, summary->record);
}
