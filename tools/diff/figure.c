/* figure.c - the rules of figures, by name. Holds nothing. */
#include "figure.h"

#include <fnmatch.h>
#include <math.h>

/* The first pattern that matches decides. */
static const struct figure rules[] = {
    { "*_at_us", TYPE_STAMP, MERGE_NEVER },
    { "time_us", TYPE_STAMP, MERGE_NEVER },
    { "start_us", TYPE_STAMP, MERGE_NEVER },
    { "end_us", TYPE_STAMP, MERGE_NEVER },
    { "alloc_us", TYPE_STAMP, MERGE_NEVER },
    { "*release_us", TYPE_STAMP, MERGE_NEVER },
    { "origin_us", TYPE_STAMP, MERGE_NEVER },
    { "min_*us", TYPE_DURATION, MERGE_MIN },
    { "max_*us", TYPE_DURATION, MERGE_MAX },
    { "mean_us", TYPE_DURATION, MERGE_NEVER },
    { "stddev_us", TYPE_DURATION, MERGE_NEVER },
    { "p[0-9]*_us", TYPE_DURATION, MERGE_NEVER },
    { "*_us", TYPE_DURATION, MERGE_SUM, .counts_as_zero = true },
    { "bytes", TYPE_BYTES, MERGE_SUM, .counts_as_zero = true },
    /* Levels of memory. Components overlap, so these are never added. */
    { "*_bytes", TYPE_BYTES, MERGE_MAX, .counts_as_zero = true },
    { "count", TYPE_ANY, MERGE_SUM, .counts_as_zero = true },
    { "*_count", TYPE_ANY, MERGE_SUM, .counts_as_zero = true },
    { "*_cycles", TYPE_ANY, MERGE_SUM, .counts_as_zero = true },
    { "*_mflop", TYPE_ANY, MERGE_SUM, .counts_as_zero = true },
    { "*_pct", TYPE_ANY, MERGE_NEVER },
    { "*_per_s", TYPE_ANY, MERGE_NEVER },
    { "*_ratio", TYPE_ANY, MERGE_NEVER },
    { "*_us2", TYPE_ANY, MERGE_NEVER },
    { "node_*", TYPE_ANY, MERGE_NEVER },
    { "relative", TYPE_ANY, MERGE_NEVER },
    { "speedup", TYPE_ANY, MERGE_NEVER },
    { "tflops", TYPE_ANY, MERGE_NEVER },
};

static const struct figure *rule_for(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (fnmatch(rules[i].name, name, 0) == 0)
            return &rules[i];
    return NULL;
}

bool figure_is_named(const char *name)
{
    return rule_for(name) != NULL;
}

struct figure figure_of(const char *name)
{
    const struct figure *rule = rule_for(name);
    struct figure figure =
        rule ? *rule : (struct figure){ NULL, TYPE_ANY, MERGE_SUM, .counts_as_zero = true };
    figure.name = name;
    return figure;
}

static bool is_time(const struct figure *figure)
{
    return figure->type == TYPE_DURATION || figure->type == TYPE_STAMP;
}

bool number_parse(struct text text, struct value *result)
{
    int64_t integer;
    double real;
    if (parse_integer(text, &integer))
        *result = integer_value(integer);
    else if (parse_real(text, &real))
        *result = real == trunc(real) && fabs(real) < 1e15 ? integer_value((int64_t)real)
                                                           : real_value(real);
    else
        return false;
    return true;
}

bool figure_convert(const struct figure *figure, struct value *cell)
{
    if (!holds_text(*cell))
        return true;
    const struct text text = text_trim(value_text(*cell));
    int64_t ns;
    if (text_is_nocase(text, "N/A"))
        *cell = UNKNOWN;
    else if (!is_time(figure))
        return number_parse(text, cell);
    else if (parse_scaled(text, US, &ns))
        *cell = integer_value(ns);
    else
        return false;
    return true;
}

bool figure_parse(const struct figure *figure, struct text text, struct value *result)
{
    if (figure->type == TYPE_ANY)
        return number_parse(text, result);
    *result = integer_value(0);
    return parse_quantity(text, is_time(figure) ? QUANTITY_TIME : QUANTITY_SIZE, &result->integer);
}

struct value figure_merge(const struct figure *figure, struct value a, struct value b)
{
    if (figure->merge == MERGE_SUM)
        return number_add(a, b);
    if (!known(a) || !known(b))
        return known(a) ? a : b;
    return (value_compare(a, b) > 0) == (figure->merge == MERGE_MAX) ? a : b;
}

struct value figure_divide(const struct figure *figure, struct value total, int64_t divisor)
{
    if (!known(total) || divisor <= 0)
        return UNKNOWN;
    if (divisor == 1)
        return total;
    if (figure->type != TYPE_ANY && total.tag == TAG_INTEGER)
        return integer_value(divide_rounded(total.integer, divisor));
    return real_value(round(number_as_real(total) / (double)divisor * 1e6) / 1e6);
}

double number_as_real(struct value number)
{
    return number.tag == TAG_INTEGER ? (double)number.integer : number.real;
}

/* Rounded to the 15 digits that the larger term has, so that 0.3 - 0.1 is 0.2. */
static struct value add_decimals(double a, double b)
{
    const double larger = MAX(fabs(a), fabs(b));
    if (larger < 1e-8 || larger >= 1e15)
        return real_value(a + b);
    const double scale = pow(10, 14 - floor(log10(larger)));
    return real_value(round((a + b) * scale) / scale);
}

struct value number_add(struct value a, struct value b)
{
    if (a.tag == TAG_INTEGER && b.tag == TAG_INTEGER)
        return integer_value(checked_add(a.integer, b.integer));
    return known(a) && known(b) ? add_decimals(number_as_real(a), number_as_real(b)) : UNKNOWN;
}

struct value number_subtract(struct value a, struct value b)
{
    if (a.tag == TAG_INTEGER && b.tag == TAG_INTEGER)
        return integer_value(checked_subtract(a.integer, b.integer));
    return known(a) && known(b) ? add_decimals(number_as_real(a), -number_as_real(b)) : UNKNOWN;
}

struct value number_percent(struct value change, struct value base)
{
    if (!known(change) || !known(base))
        return UNKNOWN;
    if (number_as_real(change) == 0)
        return real_value(0);
    return percent_value(number_as_real(change), fabs(number_as_real(base)));
}
