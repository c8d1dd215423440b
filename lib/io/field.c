/* field.c - cells in every form that people save them in. */
#include "field.h"

#include "json.h"

/* A date with fewer digits than this is not even good to 10 ms. */
enum { STAMP_DIGITS = 12 };

enum shortcut field_shortcut(const struct field *field)
{
    switch (field->type) {
    case TYPE_TEXT:
        return field->verbatim ? SHORTCUT_VERBATIM : SHORTCUT_TEXT;
    case TYPE_SHAPE:
        return SHORTCUT_SHAPE;
    case TYPE_INTEGER:
    case TYPE_DEVICE:
    case TYPE_BYTES:
        return field->unit == 1 ? SHORTCUT_INTEGER : SHORTCUT_NONE;
    case TYPE_DURATION:
    case TYPE_STAMP:
        if (field->unit == NS)
            return SHORTCUT_INTEGER;
        return field->unit == US && field->mark != MARK_COMMA && field->mark != MARK_UNKNOWN
                   ? SHORTCUT_MICROS
                   : SHORTCUT_NONE;
    case TYPE_ANY:
    case TYPE_ANY_STAMP:
        return field->verbatim && field->mark != MARK_COMMA ? SHORTCUT_UNTYPED : SHORTCUT_NONE;
    default:
        return SHORTCUT_NONE;
    }
}

static bool is_json_number(struct text text)
{
    return text.length && json_number_length(text) == text.length;
}

static struct value untyped_value(const struct field *field, struct text cell, struct arena *arena)
{
    struct text number = text_trim(cell);
    if (!number.length || is_letter(number.at[0]))
        return text_value(cell);
    if (field->mark == MARK_COMMA || !is_json_number(number)) {
        /* Only the file's own mark is trusted here: elsewhere 8,128 may well be a list. */
        if (field->mark == MARK_COMMA ||
            (field->mark == MARK_POINT && decimal_mark_shown(number) == MARK_POINT))
            make_plain(&number, field->mark, arena);
        if (!is_json_number(number))
            return text_value(cell);
    }
    struct value literal = text_value(number);
    literal.tag = TAG_LITERAL;
    return literal;
}

/* A spreadsheet saves 1695115378710248 as 1.69512E+15. */
static bool lost_its_digits(struct text number, int64_t ns)
{
    size_t digits = 0;
    for (size_t i = 0; i < number.length; i++) {
        if (to_lower(number.at[i]) == 'e')
            return digits < STAMP_DIGITS && ns >= (int64_t)SECOND * 100000;
        digits += is_digit(number.at[i]);
    }
    return false;
}

static const char *convert_plain(const struct field *field, struct text number,
                                 struct converter *converter, struct value *value)
{
    double real;
    int64_t integer;
    if (field->type == TYPE_REAL) {
        if (!parse_real(number, &real))
            return "a number";
        *value = real_value(real);
        return NULL;
    }
    if (field->damage == DAMAGE_WRAPPED && parse_real(number, &real) &&
        (number.at[0] == '-' || real * (double)field->unit >= 0x1p63)) {
        *value = integer_value(-1);
        return NULL;
    }
    if (!parse_scaled(number, field->unit, &integer))
        return parse_real(number, &real) ? "a number that fits in 64 bits" : "a number";
    if ((field->type == TYPE_INTEGER || field->type == TYPE_DEVICE) &&
        !(parse_real(number, &real) && real == (double)integer))
        return "a whole number";
    if (field->type == TYPE_STAMP &&
        (field->damage == DAMAGE_ROUNDED || lost_its_digits(number, integer)))
        converter->rounded = converter->rounded ? converter->rounded : field;
    else
        *value = integer_value(integer);
    return NULL;
}

/* NPU:4 is card 4. The host, and a pool that is only named, have no number. */
static struct text card_number(struct text cell)
{
    static const char *const numberless[] = { "host", "CPU", "Ascend", "NPU" };
    for (size_t i = 0; i < COUNT_OF(numberless); i++)
        if (text_is_nocase(cell, numberless[i]))
            return text_of("");
    const char *colon = cell.length ? memchr(cell.at, ':', cell.length) : NULL;
    return colon ? text_after(cell, (size_t)(colon + 1 - cell.at)) : cell;
}

static const char *convert_number(const struct field *field, struct text cell,
                                  struct converter *converter, struct value *value)
{
    cell = text_trim(cell);
    if (field->type == TYPE_DEVICE)
        cell = card_number(cell);
    if (!(cell.length && is_digit(cell.at[0])) && means_unknown(cell, true))
        return NULL;
    const bool point_is_fraction = field->mark != MARK_COMMA && field->mark != MARK_UNKNOWN;
    if (point_is_fraction && !convert_plain(field, cell, converter, value))
        return NULL;
    if (make_plain(&cell, field->mark, &converter->arena) == PLAIN_AMBIGUOUS)
        return "a number that cannot be read two ways (save it without thousands separators)";
    return convert_plain(field, cell, converter, value);
}

const char *field_convert(const struct field *field, struct text cell, struct converter *converter,
                          struct value *value)
{
    *value = UNKNOWN;
    if (!converter->ascii && !utf8_valid(cell))
        return "text in UTF-8, UTF-16 or GBK (iconv converts others)";
    const bool untyped = field->type == TYPE_ANY || field->type == TYPE_ANY_STAMP;
    if (!untyped && field->type != TYPE_TEXT && field->type != TYPE_SHAPE)
        return convert_number(field, cell, converter, value);
    if (!field->verbatim && means_unknown(cell, false))
        return NULL;
    if (field->type == TYPE_SHAPE)
        *value = shape_value(&converter->arena, cell);
    else
        *value = untyped ? untyped_value(field, cell, &converter->arena) : text_value(cell);
    return NULL;
}
