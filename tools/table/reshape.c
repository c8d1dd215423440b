/* reshape.c - turns jq's values into ours. Holds one result at a time. */
#include "reshape.h"

#include <math.h>

enum { DOUBLE_DIGITS = 15 };

static struct text string_text(jv string)
{
    return (struct text){ jv_string_value(string),
                          (size_t)jv_string_length_bytes(jv_copy(string)) };
}

static bool is_number(struct value value, double wanted)
{
    double number;
    return value_number(value, &number) && number == wanted;
}

/* jq has only doubles, which round timestamps and ids. A number that it passed through unchanged
 * gets its digits back from the input: from the column of the same name, or else from the only long
 * number that equals it. */
static struct value original_number(const struct reshape *reshape, const struct value *record,
                                    struct text name, double number)
{
    struct value found = UNKNOWN;
    bool ambiguous = false;

    for (size_t i = 0; i < reshape->input->count; i++) {
        if (text_is(name, reshape->input->columns[i].name) && is_number(record[i], number))
            return record[i];
        if (value_text(record[i]).length > DOUBLE_DIGITS && is_number(record[i], number)) {
            ambiguous |= known(found) && value_compare(found, record[i]) != 0;
            found = record[i];
        }
    }
    return ambiguous ? UNKNOWN : found;
}

static struct value literal_value(struct reshape *reshape, struct text text)
{
    struct value value = text_value(text_copy(&reshape->arena, text));
    value.tag = TAG_LITERAL;
    return value;
}

static struct value number_value(struct reshape *reshape, const struct value *record,
                                 struct text name, double number)
{
    const struct value original = original_number(reshape, record, name, number);
    char digits[NUMBER_ROOM];

    if (known(original) || !isfinite(number))
        return original;
    return literal_value(reshape,
                         (struct text){ digits, (size_t)(print_real(digits, number, 0) - digits) });
}

/* Consumes `item`. */
static void set_column(struct reshape *reshape, const struct record *record, struct text name,
                       jv item)
{
    const size_t column = result_column(reshape->result, name, record->path);
    const jv_kind kind = jv_get_kind(item);
    struct value value = UNKNOWN;

    if (kind == JV_KIND_NUMBER) {
        value = number_value(reshape, record->values, name, jv_number_value(item));
    } else if (kind == JV_KIND_STRING) {
        value = text_value(text_copy(&reshape->arena, string_text(item)));
    } else if (kind != JV_KIND_NULL) {
        item = jv_dump_string(item, 0);
        value = literal_value(reshape, string_text(item));
    }
    if (column != NOT_FOUND)
        reshape->result->record[column] = value;
    jv_free(item);
}

/* An object's keys are its columns, an array's are 1, 2, 3..., and anything else is `value`. */
static void put_result(struct reshape *reshape, const struct record *record, jv result)
{
    if (jv_get_kind(result) == JV_KIND_OBJECT) {
        for (int at = jv_object_iter(result); jv_object_iter_valid(result, at);
             at = jv_object_iter_next(result, at)) {
            const jv key = jv_object_iter_key(result, at);
            set_column(reshape, record, string_text(key), jv_object_iter_value(result, at));
            jv_free(key);
        }
    } else if (jv_get_kind(result) == JV_KIND_ARRAY) {
        const int count = jv_array_length(jv_copy(result));
        for (int i = 0; i < count; i++) {
            char digits[NUMBER_ROOM];
            const struct text name = { digits, (size_t)(print_integer(digits, i + 1) - digits) };
            set_column(reshape, record, name, jv_array_get(jv_copy(result), i));
        }
    } else {
        set_column(reshape, record, text_of("value"), jv_copy(result));
    }
    jv_free(result);
    result_put(reshape->result);
    arena_reset(&reshape->arena);
}

void reshape_record(struct reshape *reshape, const struct record *record)
{
    query_start(reshape->query, reshape->input, record->values);
    for (jv result; query_next(reshape->query, &result);)
        put_result(reshape, record, result);
    if (query_error(reshape->query))
        record_reject(record, "--jq: %s", query_error(reshape->query));
}
