/* json.c - the tokenizer against libjq: what it accepts, libjq reads as the same value, and what
 * libjq writes, it accepts. */
#include "fuzz.h"

#include "io/file.h"
#include "io/json.h"

#include <jv.h>

/* The tokenizer's first window ends here. */
enum { WINDOW_BYTES = 128 << 10 };

static jv build(struct json *json, enum json_token token);

static jv build_container(struct json *json, bool object)
{
    jv container = object ? jv_object() : jv_array();
    enum json_token token;
    while ((token = json_next(json)) != (object ? JSON_OBJECT_END : JSON_ARRAY_END)) {
        const jv first = build(json, token), value = object ? build(json, json_next(json)) : first;
        if (json->error) {
            jv_free(first);
            jv_free(object ? value : jv_null());
            break;
        }
        container =
            object ? jv_object_set(container, first, value) : jv_array_append(container, value);
    }
    return container;
}

static jv build(struct json *json, enum json_token token)
{
    switch (token) {
    case JSON_OBJECT:
    case JSON_ARRAY:
        return build_container(json, token == JSON_OBJECT);
    case JSON_KEY:
    case JSON_STRING:
        CHECK(utf8_valid(json->text));
        return jv_string_sized(json->text.at, (int)json->text.length);
    case JSON_NUMBER:
        return jv_parse_sized(json->text.at, (int)json->text.length);
    case JSON_TRUE:
    case JSON_FALSE:
        return jv_bool(token == JSON_TRUE);
    default:
        return jv_null();
    }
}

/* Invalid unless the input is exactly one value. */
static jv read_one(struct json *json)
{
    const enum json_token first = json_next(json);
    const jv value = build(json, first);
    const bool whole = first != JSON_END && json_next(json) == JSON_END;
    json_close(json);
    if (whole)
        return value;
    jv_free(value);
    return jv_invalid();
}

static jv read_text(struct text text)
{
    struct json json = { 0 };
    json_over(&json, text);
    return read_one(&json);
}

static jv read_across_windows(struct text text, size_t in_first)
{
    struct buffer padded = { 0 };
    buffer_printf(&padded, "%*s", (int)(WINDOW_BYTES - in_first), "");
    buffer_add(&padded, text.at, text.length);
    struct source *source = source_from_memory(buffer_text(&padded), "json");
    struct json json;
    json_open(&json, source);
    const jv value = read_one(&json);
    source_close(source);
    buffer_free(&padded);
    return value;
}

/* LeakSanitizer's, in a build that has it. */
void __lsan_disable(void) __attribute__((weak));
void __lsan_enable(void) __attribute__((weak));

/* libjq leaks a value that follows another without a comma. */
static jv read_with_libjq(struct text text)
{
    if (__lsan_disable)
        __lsan_disable();
    const jv value = jv_parse_sized(text.at, (int)text.length);
    if (__lsan_enable)
        __lsan_enable();
    return value;
}

static bool same(jv a, jv b)
{
    if (jv_is_valid(a) && jv_is_valid(b))
        return jv_equal(a, b);
    const bool neither = !jv_is_valid(a) && !jv_is_valid(b);
    jv_free(a);
    jv_free(b);
    return neither;
}

/* Where the tokenizer means to differ: GBK, Python's NaN and Infinity, and halves of pairs. */
static bool is_plain_json(struct text text)
{
    return utf8_valid(text) && !text_contains_nocase(text, "NaN") &&
           !text_contains_nocase(text, "Infinity") && !text_contains_nocase(text, "\\ud");
}

static size_t count_brackets(struct text text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.at[i] == '[' || text.at[i] == '{';
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct text text = { (const char *)data, size };
    const jv ours = read_text(text), theirs = read_with_libjq(text);
    if (jv_is_valid(ours) && is_plain_json(text))
        CHECK(same(jv_copy(ours), jv_copy(theirs)));
    if (jv_is_valid(theirs) && count_brackets(text) <= JSON_MAX_DEPTH) {
        const jv written = jv_dump_string(jv_copy(theirs), size % 2 ? JV_PRINT_ASCII : 0);
        const char *again = jv_string_value(written);
        CHECK(same(read_text(text_of(again)), jv_parse(again)));
        jv_free(written);
    }
    /* A file that is not UTF-8 is decoded before the tokenizer sees it. */
    if (size % 4 == 1 && size < WINDOW_BYTES / 2 && utf8_valid(text))
        CHECK(same(read_across_windows(text, size * data[size / 2] / 256), jv_copy(ours)));
    jv_free(ours);
    jv_free(theirs);
    return 0;
}

static void invent_value(struct buffer *to, uint64_t *seed, unsigned depth)
{
    static const char *const strings[] = { "\"\"",
                                           "\"Elapse Time(ms)\"",
                                           "\"a\\\"b\\\\\"",
                                           "\"算子\"",
                                           "\"\\u00e9\\n\\t\\/\"",
                                           "\"\\ud83d\\ude00\"",
                                           "\"1764246877073569.640\"" };
    static const char *const scalars[] = { "0",     "-12",  "1764246877073569.640",
                                           "5e-05", "1E+2", "true",
                                           "false", "null" };
    static const char *const blanks[] = { "", "", " ", "\r\n\t", "\n                    " };
    const size_t sort = random_below(seed, depth < 4 ? 5 : 2);
    const bool object = sort > 2;
    buffer_add_string(to, RANDOM_ITEM(seed, blanks));
    if (sort < 2) {
        buffer_add_string(to, sort ? RANDOM_ITEM(seed, strings) : RANDOM_ITEM(seed, scalars));
        return;
    }
    buffer_add_char(to, object ? '{' : '[');
    for (size_t left = random_below(seed, 5); left; left--) {
        if (object)
            buffer_printf(to, "%s:", RANDOM_ITEM(seed, strings));
        invent_value(to, seed, depth + 1);
        buffer_add_string(to, RANDOM_ITEM(seed, blanks));
        buffer_add_string(to, left > 1 ? "," : "");
    }
    buffer_add_char(to, object ? '}' : ']');
}

size_t fuzz_invent(uint8_t *to, size_t room, uint64_t seed)
{
    static const char damage[] = { '"', ',', ':', ']', '}', '\\', '.', 'e', '-', '0', '\n' };
    struct buffer text = { 0 };
    invent_value(&text, &seed, 0);
    if (text.length && random_below(&seed, 3) == 0)
        text.bytes[random_below(&seed, text.length)] = RANDOM_ITEM(&seed, damage);
    return hand_over(&text, to, room);
}
