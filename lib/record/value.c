/* value.c - values and schemas. */
#include "value.h"

#include "ascend/kinds.h"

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

struct value value_or_unknown(struct value value)
{
    return value.tag == TAG_TEXT && text_is_nocase(value_text(value), "N/A") ? UNKNOWN : value;
}

/* A long double holds every int64 on the machines that we run on. */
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

/* Quotes and blanks are no part of a shape. */
static bool is_wrapping(char c)
{
    return (uint8_t)c <= '"';
}

/* Copies at least eight bytes, with x for each comma; false if there is wrapping among them. */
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
    if (vendor.length >= 6 && text_starts(vendor, "\"\"\"") && text_ends(vendor, "\"\"\""))
        vendor = (struct text){ vendor.at + 3, vendor.length - 6 };
    char *bytes = arena_allocate(arena, vendor.length);
    if (vendor.length >= 8 && respell_words(bytes, vendor))
        return text_value((struct text){ bytes, vendor.length });
    struct text shape = { bytes, 0 };
    for (size_t i = 0; i < vendor.length; i++) {
        bytes[shape.length] = (char)(vendor.at[i] == ',' ? 'x' : vendor.at[i]);
        shape.length += !is_wrapping(vendor.at[i]);
    }
    return means_not_available(shape) ? UNKNOWN : text_value(shape);
}

const char *tidy_name(struct arena *arena, struct text header)
{
    struct buffer name = { 0 };
    bool gap = false;
    for (size_t i = 0; i < header.length; i++) {
        const char c = header.at[i];
        const size_t bracket = wide_bracket_length(text_after(header, i));
        const bool in_word = is_letter(c) || is_digit(c) || ((uint8_t)c >= 0x80 && !bracket);
        const char *word = c == '%' ? "pct" : c == '/' ? "per" : NULL;
        if (name.length && (word || (in_word && gap)))
            buffer_add_char(&name, '_');
        if (word)
            buffer_add_string(&name, word);
        else if (in_word)
            buffer_add_char(&name, to_lower(c));
        gap = !in_word;
        i += bracket ? bracket - 1 : 0;
    }
    const char *copy = text_copy(arena, buffer_text(&name)).at;
    buffer_free(&name);
    return copy;
}

void schema_init(struct schema *schema, const struct kind *kind)
{
    *schema = (struct schema){ .kind = kind };
    if (kind)
        schema_add_all(schema, kind->columns, kind->count);
}

void schema_free(struct schema *schema)
{
    free(schema->columns);
    free(schema->wanted);
    arena_free(&schema->names);
    *schema = (struct schema){ 0 };
}

size_t schema_add(struct schema *schema, struct column column)
{
    schema->columns = reallocate(schema->columns, schema->count + 1, sizeof *schema->columns);
    schema->wanted = reallocate(schema->wanted, schema->count + 1, sizeof *schema->wanted);
    column.name = text_copy(&schema->names, text_of(column.name)).at;
    schema->columns[schema->count] = column;
    schema->wanted[schema->count] = false;
    return schema->count++;
}

void schema_add_all(struct schema *schema, const struct column *columns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        schema_add(schema, columns[i]);
}

size_t schema_find_exact(const struct schema *schema, struct text name)
{
    for (size_t i = 0; i < schema->count; i++)
        if (text_is(name, schema->columns[i].name))
            return i;
    return NOT_FOUND;
}

size_t schema_find(const struct schema *schema, struct text name)
{
    size_t found = schema_find_exact(schema, name);
    if (found != NOT_FOUND)
        return found;
    struct arena scratch = { 0 };
    const char *tidy = tidy_name(&scratch, name);
    for (size_t i = 0; *tidy && found == NOT_FOUND && i < schema->count; i++)
        if (strcmp(tidy, tidy_name(&scratch, text_of(schema->columns[i].name))) == 0)
            found = i;
    arena_free(&scratch);
    return found;
}

size_t schema_want_name(struct schema *schema, struct text name)
{
    size_t index = schema_find(schema, name);
    if (index == NOT_FOUND)
        index = schema_add(schema, untyped_column(text_copy(&schema->names, name).at));
    schema->wanted[index] = true;
    return index;
}

void schema_want_if_any(struct schema *schema, struct text name)
{
    const size_t before = schema->count;
    if (schema_want_name(schema, name) == before)
        schema->columns[before].optional = true;
}

void schema_want_list(struct schema *schema, const size_t *columns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        schema->wanted[columns[i]] = true;
}
