/* json.c - the JSON tokenizer. A token that runs into the end of the window is read again, after
 * the window has moved. */
#include "json.h"

enum { WINDOW_BYTES = 128 << 10 };

enum expect {
    EXPECT_VALUE,
    EXPECT_FIRST_VALUE, /* or ] */
    EXPECT_FIRST_KEY,   /* or } */
    EXPECT_COLON,
    EXPECT_COMMA, /* or the container's end */
    EXPECT_NOTHING
};

static const char cut_off[] = "the JSON is cut off";

void json_over(struct json *json, struct text text)
{
    *json = (struct json){ .start = text.at,
                           .at = text.at,
                           .end = text.at + text.length,
                           .window = json->window,
                           .unescaped = json->unescaped };
}

void json_open(struct json *json, struct source *source)
{
    *json = (struct json){ 0 };
    json_over(json, text_of(""));
    json->source = source;
}

void json_close(struct json *json)
{
    buffer_free(&json->window);
    buffer_free(&json->unescaped);
    buffer_free(&json->messages);
}

uint64_t json_offset(const struct json *json)
{
    return json->offset + (uint64_t)(json->at - json->start);
}

static enum json_token fail(struct json *json, const char *why)
{
    json->error = json->error ? json->error : why;
    json->expect = EXPECT_NOTHING;
    return JSON_ERROR;
}

/* Keeps what lies from `at` on, and reads more; false if there is no more. */
static bool refill(struct json *json)
{
    const size_t kept = (size_t)(json->end - json->at);
    if (!json->source || json->error)
        return false;
    if (kept > MAX_RECORD_BYTES) {
        fail(json, "a value is over the limit of 16 MiB");
        return false;
    }
    diag_release(&json->messages);
    json->offset = json_offset(json);
    if (kept)
        memmove(json->window.bytes, json->at, kept);
    json->window.length = kept;
    const size_t size = MIN(MAX(WINDOW_BYTES, kept), MAX_RECORD_BYTES + 1 - kept);
    const ssize_t got = source_read(json->source, buffer_room(&json->window, size), size);
    json->start = json->at = json->window.bytes;
    json->end = json->start + kept + MAX(got, 0);
    if (got < 0)
        fail(json, "the rest cannot be read");
    return got > 0;
}

bool json_lend(struct json *json, struct buffer *to, size_t size)
{
    const size_t goal = to->length + size, at_hand = MIN((size_t)(json->end - json->at), size);
    buffer_add(to, json->at, at_hand);
    json->at += at_hand;
    /* Whole windows, since a read that fails is lost whole, and the message gives its offset. */
    struct buffer *before = diag_hold(&json->messages);
    ssize_t got = 1;
    while (to->length < goal && json_can_lend(json) &&
           (got = source_read(json->source, buffer_room(to, WINDOW_BYTES), WINDOW_BYTES)) > 0) {
        to->length += (size_t)got;
        json->offset += (uint64_t)got;
    }
    diag_hold(before);
    return got > 0 && json_can_lend(json);
}

void json_give_back(struct json *json, struct buffer *bytes)
{
    json->offset = json_offset(json) - bytes->length;
    buffer_add(bytes, json->at, (size_t)(json->end - json->at));
    const struct buffer old = json->window;
    json->window = *bytes;
    json->start = json->at = buffer_string(&json->window);
    json->end = json->start + json->window.length;
    *bytes = (struct buffer){ old.bytes, 0, old.capacity };
}

static int skip_blanks(struct json *json)
{
    do {
        const char *at = json->at;
        while (at < json->end && is_blank(*at)) {
            /* Indentation comes in long runs. */
            const uint64_t others = json->end - at > 8 ? load_word(at + 1) ^ EACH_BYTE(' ') : 1;
            at += 1 + (others ? __builtin_ctzll(others) / 8 : 8);
        }
        json->at = at;
        if (at < json->end)
            return (uint8_t)*at;
    } while (refill(json));
    return -1;
}

/* The next byte that is not blank, or -1 at the end. */
static inline int peek(struct json *json)
{
    const char *at = json->at;
    if (json->end - at >= 2) {
        at += *at == ' ';
        if ((uint8_t)*at > ' ') {
            json->at = at;
            return (uint8_t)*at;
        }
    }
    return skip_blanks(json);
}

/* The byte at this distance from `at`, or -1 beyond the end. */
static int byte_ahead(struct json *json, size_t distance)
{
    while (distance >= (size_t)(json->end - json->at))
        if (!refill(json))
            return -1;
    return (uint8_t)json->at[distance];
}

static inline bool may_follow_value(int c)
{
    return c == ',' || c == '}' || c == ']' || c < 0;
}

static bool quote_closes(struct json *json, size_t distance)
{
    int next;
    while (is_blank((char)(next = byte_ahead(json, ++distance))))
        continue;
    return next == ':' || may_follow_value(next);
}

/* Call stacks, which have escapes, are up to a third of a trace. */
RARE enum json_token read_rare_string(struct json *json, enum json_token token)
{
    bool has_stray_quote = false;
    size_t close = 1;
    for (;; close += json->at[close] == '\\' ? 2 : 1) {
        if (close < (size_t)(json->end - json->at))
            close += json_plain_length(json->at + close, json->end);
        const int c = byte_ahead(json, close);
        if (c < 0)
            return fail(json, cut_off);
        if (c == '"' && (!json->mends || quote_closes(json, close)))
            break;
        has_stray_quote |= c == '"';
    }
    const struct text raw = { json->at + 1, close - 1 };
    json->unescaped.length = 0;
    const char *problem = utf8_valid(text_after(raw, ascii_length(raw)))
                              ? json_unescape(raw, &json->unescaped)
                              : "a string is neither UTF-8 nor GBK";
    if (problem && !json->mends)
        return fail(json, problem);
    if (problem) {
        json->unescaped.length = 0;
        visible_append(&json->unescaped, raw);
    }
    json->mended += problem || has_stray_quote;
    json->text = buffer_text(&json->unescaped);
    json->at += close + 1;
    return token;
}

static inline enum json_token read_string(struct json *json, enum json_token token)
{
    const char *first = json->at + 1, *at = first + json_plain_length(first, json->end);
    if (json->end - at < 2 || *at != '"' ||
        (json->mends && at[1] != ':' && !may_follow_value((uint8_t)at[1])))
        return read_rare_string(json, token);
    json->text = (struct text){ first, (size_t)(at - first) };
    json->at = at + 1;
    return token;
}

static inline bool in_object(const struct json *json)
{
    return json->objects & 1;
}

static enum json_token skip_bad_value(struct json *json)
{
    while (!may_follow_value(byte_ahead(json, 0)))
        json->at++;
    json->mended++;
    return json->at == json->end ? fail(json, cut_off) : JSON_NULL;
}

static enum json_token read_word(struct json *json)
{
    static const struct {
        const char *word;
        enum json_token token;
    } words[] = { { "true", JSON_TRUE }, { "false", JSON_FALSE },   { "null", JSON_NULL },
                  { "NaN", JSON_NULL },  { "Infinity", JSON_NULL }, { "-Infinity", JSON_NULL } };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_is(json->text, words[i].word))
            return words[i].token;
    if (json->mends && in_object(json))
        return skip_bad_value(json);
    json->at = json->text.at;
    const bool at_end = json->text.at + json->text.length == json->end;
    return fail(json, at_end && json->depth ? cut_off : "expected a JSON value");
}

static inline bool in_bare_token(char c)
{
    return is_digit(c) || c == '.' || is_letter(c) || c == '-' || c == '+';
}

static enum json_token read_bare(struct json *json)
{
    size_t length = json_number_length((struct text){ json->at, (size_t)(json->end - json->at) });
    bool number = length && json->at + length < json->end && !in_bare_token(json->at[length]);
    if (!number) {
        while ((json->at + length < json->end || refill(json)) && in_bare_token(json->at[length]))
            length++;
        /* Digits at the very end may have been followed by more. */
        if (json->error || (json->depth && json->at + length == json->end))
            return fail(json, cut_off);
        number = length && json_number_length((struct text){ json->at, length }) == length;
    }
    json->text = (struct text){ json->at, length };
    json->at += length;
    return number ? JSON_NUMBER : read_word(json);
}

static enum json_token open_container(struct json *json, bool object)
{
    if (json->depth == JSON_MAX_DEPTH)
        return fail(json, "the JSON nests deeper than the limit of 64");
    json->at++;
    json->depth++;
    json->objects = json->objects << 1 | object;
    json->expect = object ? EXPECT_FIRST_KEY : EXPECT_FIRST_VALUE;
    return object ? JSON_OBJECT : JSON_ARRAY;
}

static enum json_token close_container(struct json *json)
{
    const bool object = in_object(json);
    json->at++;
    json->objects >>= 1;
    json->expect = --json->depth ? EXPECT_COMMA : EXPECT_VALUE;
    return object ? JSON_OBJECT_END : JSON_ARRAY_END;
}

static inline enum json_token read_value(struct json *json, int next)
{
    if (next == '{' || next == '[')
        return open_container(json, next == '{');
    if (next < 0)
        return json->depth || json->error ? fail(json, cut_off) : JSON_END;
    json->expect = json->depth ? EXPECT_COMMA : EXPECT_VALUE;
    return next == '"' ? read_string(json, JSON_STRING) : read_bare(json);
}

static inline enum json_token read_key(struct json *json, int next)
{
    if (next != '"')
        return fail(json, next < 0 ? cut_off : "expected a key in double quotes");
    json->expect = EXPECT_COLON;
    return read_string(json, JSON_KEY);
}

enum json_token json_next(struct json *json)
{
    if (json->expect == EXPECT_NOTHING)
        return JSON_ERROR;
    const int next = peek(json);
    if (json->expect == EXPECT_COLON) {
        if (next != ':')
            return fail(json, next < 0 ? cut_off : "expected a colon");
        json->at++;
        return read_value(json, peek(json));
    }
    if (json->expect == EXPECT_COMMA && next == ',') {
        json->at++;
        return in_object(json) ? read_key(json, peek(json)) : read_value(json, peek(json));
    }
    if (json->expect == EXPECT_VALUE)
        return read_value(json, next);
    if (next == (in_object(json) ? '}' : ']'))
        return close_container(json);
    if (json->expect == EXPECT_COMMA)
        return fail(json, next < 0 ? cut_off : "expected a comma or a closing bracket");
    return in_object(json) ? read_key(json, next) : read_value(json, next);
}

bool json_skip(struct json *json, enum json_token first)
{
    if (first != JSON_OBJECT && first != JSON_ARRAY)
        return first != JSON_ERROR;
    for (const unsigned inside = json->depth; json->depth >= inside;)
        if (json_next(json) == JSON_ERROR)
            return false;
    return true;
}

void json_report(const struct json *json, const char *expected)
{
    diag_error("%s: byte %llu: %s%s; if a profiler wrote it, copy it or parse the profile again",
               json->source ? json->source->name : "JSON",
               (unsigned long long)(json->error == cut_off
                                        ? json->offset + (uint64_t)(json->end - json->start)
                                        : json_offset(json)),
               json->error ? "" : "expected ", json->error ? json->error : expected);
}
