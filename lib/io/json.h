/* json.h - a pull tokenizer for JSON of any size, which keeps a number's text.
 * Holds one buffer, as large as the longest token. */
#ifndef PROF_IO_JSON_H
#define PROF_IO_JSON_H

#include "json_string.h"
#include "source.h"

enum { JSON_MAX_DEPTH = 64 };

enum json_token {
    JSON_ERROR, /* and from then on */
    JSON_END,
    JSON_OBJECT,
    JSON_OBJECT_END,
    JSON_ARRAY,
    JSON_ARRAY_END,
    JSON_KEY,
    JSON_STRING,
    JSON_NUMBER,
    JSON_TRUE,
    JSON_FALSE,
    JSON_NULL /* also NaN and Infinity, which Python writes */
};

struct json {
    struct text text;  /* of a key, string or number, unescaped; lasts until the next call */
    const char *error; /* what was wrong, after JSON_ERROR */
    unsigned depth;    /* containers that are open */

    /* PyTorch writes names and values into its traces unchecked. If `mends` is set, a member's
     * value that is missing or is no JSON reads as null, and a string may hold any byte, a lone
     * backslash or a quote that nothing structural follows. */
    bool mends;
    uint64_t mended; /* how often that happened */

    /* The rest is the tokenizer's own. */
    const char *start, *at, *end;
    uint64_t offset;  /* of `start` in the input */
    uint64_t objects; /* a bit for each open container, set if it is an object */
    unsigned expect;
    struct source *source;
    struct buffer window, unescaped;
    struct buffer messages; /* the source's, about bytes that were lent and are not yet reached */
};

/* Several values may follow each other at the top level. The source stays the caller's. */
void json_open(struct json *json, struct source *source);
/* Starts, or starts again, on text in memory. `json` is zeroed or was used before. */
void json_over(struct json *json, struct text text);
void json_close(struct json *json);

enum json_token json_next(struct json *json);
/* Passes over the rest of the value that began with `first`; false on an error. */
bool json_skip(struct json *json, enum json_token first);

/* A faster reader may borrow a stretch that ends as it began, such as between two items. */

/* Not while the source has a message about bytes ahead, which is due when the tokenizer gets there.
 */
static inline bool json_can_lend(const struct json *json)
{
    return !json->messages.length;
}

/* Appends about `size` of the next bytes, as if they were consumed; false if no more can be. */
bool json_lend(struct json *json, struct buffer *to, size_t size);
/* Puts back the last bytes that were lent, and empties the buffer. */
void json_give_back(struct json *json, struct buffer *bytes);

/* Bytes consumed so far. */
uint64_t json_offset(const struct json *json);
/* Reports json->error, or else that `expected` was not found, with the file and the offset. */
void json_report(const struct json *json, const char *expected);

/* The length of the number that `text` starts with, by JSON's grammar; 0 if there is none. */
static inline size_t json_number_length(struct text text)
{
    const size_t first = text.length && text.at[0] == '-';
    size_t end = skip_digits(text, first);
    if (end == first)
        return 0;
    if (text.at[first] == '0')
        end = first + 1;
    if (end + 1 < text.length && text.at[end] == '.' && is_digit(text.at[end + 1]))
        end = skip_digits(text, end + 2);
    if (end + 1 < text.length && to_lower(text.at[end]) == 'e') {
        const size_t exponent = end + 1 + (text.at[end + 1] == '-' || text.at[end + 1] == '+');
        if (skip_digits(text, exponent) > exponent)
            end = skip_digits(text, exponent);
    }
    return end;
}

#endif
