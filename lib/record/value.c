/* value.c - comparing, printing and respelling values. */
#include "value.h"

#include <inttypes.h>

struct value percent_value(double part, double whole)
{
    return whole != 0 ? real_value(100 * part / whole) : UNKNOWN;
}

struct value value_copy(struct arena *arena, struct value value)
{
    if (holds_text(value))
        value.at = text_copy(arena, value_text(value)).at;
    return value;
}

bool means_unknown(struct text text, bool number_expected)
{
    /* The first two hold everywhere. */
    static const char words[][5] = { "n/a", "#n/a", "na", "nan", "null", "none", "-" };
    char lower[sizeof *words] = "";
    if (text.length >= sizeof lower)
        return false;
    for (size_t i = 0; i < text.length; i++)
        lower[i] = to_lower(text.at[i]);
    for (size_t i = 0; i < (number_expected ? COUNT_OF(words) : 2); i++)
        if (memcmp(lower, words[i], sizeof lower) == 0)
            return true;
    return !text.length;
}

struct value value_or_unknown(struct value value, bool number_expected)
{
    const bool unknown = value.tag == TAG_TEXT && means_unknown(value_text(value), number_expected);
    return unknown ? UNKNOWN : value;
}

/* A long double holds every int64 exactly on the supported machines. */
static bool as_number(struct value value, long double *number)
{
    double real = value.real;
    if (value.tag == TAG_INTEGER)
        *number = (long double)value.integer;
    else if (value.tag == TAG_REAL ||
             (value.tag == TAG_LITERAL && parse_real(value_text(value), &real)))
        *number = real;
    else
        return false;
    return true;
}

/* Tells apart what a double cannot: timestamps, and ids of 19 digits. */
static int compare_close_literals(struct text a, struct text b)
{
    int64_t x, y;
    if ((parse_scaled(a, US, &x) && parse_scaled(b, US, &y)) ||
        (parse_scaled(a, 1, &x) && parse_scaled(b, 1, &y)))
        return COMPARE(x, y);
    return text_compare(a, b);
}

int value_compare(struct value a, struct value b)
{
    if (a.tag == TAG_INTEGER && b.tag == TAG_INTEGER)
        return COMPARE(a.integer, b.integer);
    if (!known(a) || !known(b))
        return known(b) - known(a);
    long double x, y;
    const bool a_is_number = as_number(a, &x), b_is_number = as_number(b, &y);
    if (a_is_number != b_is_number)
        return b_is_number - a_is_number;
    if (!a_is_number)
        return text_compare(value_text(a), value_text(b));
    if (x == y && holds_text(a) && holds_text(b))
        return compare_close_literals(value_text(a), value_text(b));
    return COMPARE(x, y);
}

void value_append(struct buffer *buffer, struct value value, const struct column *column)
{
    if (holds_text(value))
        buffer_add(buffer, value.at, value.length);
    else if (known(value))
        buffer->length =
            (size_t)(print_number(buffer_room(buffer, NUMBER_ROOM), value, column) - buffer->bytes);
}

char *record_location(const struct record *record)
{
    return record->line ? format("%s:%" PRIu64, record->path, record->line)
                        : format("%s", record->path);
}

void record_reject(const struct record *record, const char *pattern, ...)
{
    struct buffer problem = { 0 };
    va_list arguments;
    va_start(arguments, pattern);
    buffer_vprintf(&problem, pattern, arguments);
    va_end(arguments);
    char *location = record_location(record);
    diag_bad("%s: %s", location, problem.bytes);
    free(location);
    buffer_free(&problem);
}

/* Quotes and blanks are no part of a shape. */
static bool is_quote_or_blank(char c)
{
    return (uint8_t)c <= '"';
}

/* Copies eight bytes or more, with x for each comma; false if any is a quote or a blank. */
static bool respell_words(char *to, struct text from)
{
    uint64_t wrapping = 0;
    for (size_t next = 0; next < from.length; next += 8) {
        const size_t i = MIN(next, from.length - 8);
        uint64_t word = load_word(from.at + i);
        wrapping |= bytes_up_to(word, '"');
        word += (bytes_equal(word, ',') >> 7) * ('x' - ',');
        memcpy(to + i, &word, sizeof word);
    }
    return !wrapping;
}

struct value shape_value(struct arena *arena, struct text vendor)
{
    vendor = without_suffix(without_prefix(vendor, "\""), "\"");
    char *bytes = arena_allocate(arena, vendor.length);
    if (vendor.length >= 8 && respell_words(bytes, vendor))
        return text_value((struct text){ bytes, vendor.length });
    struct text shape = { bytes, 0 };
    for (size_t i = 0; i < vendor.length; i++) {
        bytes[shape.length] = (char)(vendor.at[i] == ',' ? 'x' : vendor.at[i]);
        shape.length += !is_quote_or_blank(vendor.at[i]);
    }
    return means_unknown(shape, false) ? UNKNOWN : text_value(shape);
}

bool value_as_integer(struct value value, int64_t unit, int64_t *number)
{
    *number = value.integer;
    return value.tag == TAG_INTEGER ||
           (value.tag == TAG_LITERAL && parse_scaled(value_text(value), unit, number));
}
