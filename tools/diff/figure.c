/* figure.c - converting, merging and dividing figures. Holds nothing. */
#include "figure.h"

#include <math.h>

struct figure figure_of(const char *name)
{
    const struct meaning *meaning = meaning_of(name);
    /* A missing row took no time and no memory, but its mean or minimum is unknown. */
    const bool counts_as_zero = meaning->exactly == MERGE_SUM || meaning->type == TYPE_BYTES;
    return (struct figure){ name, meaning->type, meaning->exactly, counts_as_zero };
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
    if (means_unknown(text, true))
        *cell = UNKNOWN;
    else if (!type_is_time(figure->type))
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
    return parse_quantity(text, type_is_time(figure->type) ? QUANTITY_TIME : QUANTITY_SIZE,
                          &result->integer);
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
