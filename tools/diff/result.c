/* result.c - the columns of a comparison, and a record for each pair. Holds one record. */
#include "result.h"

static const char *const prefixes[SIDE_COUNT] = { "base", "other" };

static bool adds_counts(const struct basis *basis)
{
    return basis->figures.count > basis->value_count;
}

static void add_column(struct schema *schema, const char *prefix, const char *name, enum type type,
                       const char *help)
{
    char *whole = format("%s_%s", prefix, name);
    schema_add(schema, (struct column){ whole, type, help });
    free(whole);
}

void result_columns(struct schema *schema, const struct join *join)
{
    static const char *const helps[SIDE_COUNT] = { "the figure in BASE", "the figure in OTHER" };
    const struct basis *basis = join->basis;
    for (size_t i = 0; i < join->kept.count; i++)
        schema_add(schema, basis->keys.columns[join->kept.items[i]]);
    schema_add(schema, (struct column){ "status", TYPE_TEXT, "both, added or removed" });
    for (size_t i = 0; i < basis->value_count; i++) {
        const struct figure *figure = &basis->figures.items[i];
        for (size_t side = 0; side < SIDE_COUNT; side++)
            add_column(schema, prefixes[side], figure->name, figure->type, helps[side]);
        add_column(schema, "delta", figure->name,
                   figure->type == TYPE_STAMP ? TYPE_DURATION : figure->type, "OTHER minus BASE");
    }
    schema_add(schema, (struct column){ "delta_pct", TYPE_REAL,
                                        "the first delta as a share of its base", .decimals = 2 });
    for (size_t side = 0; adds_counts(basis) && side < SIDE_COUNT; side++)
        add_column(schema, prefixes[side], "count", TYPE_ANY, "how many calls the figure holds");
    if (basis_splits_delta(basis)) {
        add_column(schema, "speed", "us", TYPE_DURATION, "the part from calls that take longer");
        add_column(schema, "volume", "us", TYPE_DURATION,
                   "the part from more calls, or other shapes");
    }
    schema_add(schema, (struct column){ "nth", TYPE_INTEGER, "which event of its key, from 1",
                                        .optional = true });
}

static bool at_least(struct value number, struct value bound)
{
    return known(number) && known(bound) && value_compare(number, bound) >= 0;
}

static bool keeps(const struct filter *filter, const struct join *join, const struct pair *pair)
{
    const struct value delta = join_delta(join, pair, 0);
    if ((known(filter->min_delta) && !at_least(delta, filter->min_delta)) ||
        (known(filter->max_delta) && !at_least(filter->max_delta, delta)))
        return false;
    return !known(filter->min_size) ||
           at_least(join_figure(join, pair, BASE, 0), filter->min_size) ||
           at_least(join_figure(join, pair, OTHER, 0), filter->min_size);
}

/* In the order of result_columns(). */
static void fill(struct value *cell, const struct join *join, const struct pair *pair)
{
    const struct basis *basis = join->basis;
    const struct row *base = pair->rows[BASE], *other = pair->rows[OTHER];
    const struct value delta = join_delta(join, pair, 0);
    for (size_t i = 0; i < join->kept.count; i++)
        *cell++ = (base ? base : other)->key[join->kept.items[i]];
    *cell++ = string_value(!base ? "added" : !other ? "removed" : "both");
    for (size_t i = 0; i < basis->value_count; i++) {
        *cell++ = join_figure(join, pair, BASE, i);
        *cell++ = join_figure(join, pair, OTHER, i);
        *cell++ = join_delta(join, pair, i);
    }
    *cell++ = number_percent(delta, join_figure(join, pair, BASE, 0));
    for (size_t side = 0; adds_counts(basis) && side < SIDE_COUNT; side++)
        *cell++ = join_figure(join, pair, side, basis->count_at);
    if (basis_splits_delta(basis)) {
        const struct value volume = known(delta) ? join_volume(join, pair) : UNKNOWN;
        *cell++ = number_subtract(delta, volume);
        *cell++ = volume;
    }
    *cell = integer_value(pair->nth);
}

void result_write(struct output *output, const struct schema *schema, const struct join *join,
                  const struct filter *filter)
{
    struct value *record = allocate(schema->count, sizeof *record);
    for (size_t i = 0; i < join->pairs.count && !output_is_full(output); i++) {
        if (keeps(filter, join, &join->pairs.items[i])) {
            fill(record, join, &join->pairs.items[i]);
            output_put(output, record);
        }
    }
    free(record);
}
