/* text.h - borrowed runs of bytes, in UTF-8. Case means ASCII case, in any locale. */
#ifndef PROF_BASE_TEXT_H
#define PROF_BASE_TEXT_H

#include "memory.h"

/* Not terminated by a NUL. */
struct text {
    const char *at;
    size_t length;
};

/* For a table's initialiser. */
#define TEXT(literal)                \
    {                                \
        literal, sizeof(literal) - 1 \
    }

/* The arguments for "%.*s". */
#define TEXT_ARGS(text) (int)(text).length, (text).at ? (text).at : ""

static inline struct text text_of(const char *string)
{
    return (struct text){ string, strlen(string) };
}

static inline struct text buffer_text(const struct buffer *buffer)
{
    return (struct text){ buffer->bytes ? buffer->bytes : "", buffer->length };
}

static inline bool text_equal(struct text a, struct text b)
{
    return a.length == b.length && (!b.length || memcmp(a.at, b.at, b.length) == 0);
}

static inline bool text_is(struct text text, const char *string)
{
    return text_equal(text, text_of(string));
}

static inline bool text_starts(struct text text, const char *prefix)
{
    const size_t length = strlen(prefix);
    return text.length >= length && text_is((struct text){ text.at, length }, prefix);
}

static inline bool text_ends(struct text text, const char *suffix)
{
    const size_t length = strlen(suffix);
    return text.length >= length &&
           text_is((struct text){ text.at + text.length - length, length }, suffix);
}

/* Texts are short, and memmem() fills a table at every call. */
static inline bool text_contains(struct text text, const char *part)
{
    const size_t length = strlen(part);
    if (!length)
        return text.length;
    while (text.length >= length) {
        const char *first = memchr(text.at, part[0], text.length - length + 1);
        if (!first || memcmp(first, part, length) == 0)
            return first;
        text = (struct text){ first + 1, text.length - (size_t)(first + 1 - text.at) };
    }
    return false;
}

/* What follows the first `count` bytes. */
static inline struct text text_after(struct text text, size_t count)
{
    return (struct text){ text.at + count, text.length - count };
}

/* These leave the text as it is if it has no such part. */
static inline struct text without_prefix(struct text text, const char *prefix)
{
    return text_starts(text, prefix) ? text_after(text, strlen(prefix)) : text;
}

static inline struct text without_suffix(struct text text, const char *suffix)
{
    return text_ends(text, suffix) ? (struct text){ text.at, text.length - strlen(suffix) } : text;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Where the run of digits from `index` on ends. */
static inline size_t skip_digits(struct text text, size_t index)
{
    while (index < text.length && is_digit(text.at[index]))
        index++;
    return index;
}

static inline char to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline bool is_letter(char c)
{
    return to_lower(c) >= 'a' && to_lower(c) <= 'z';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/* For working on eight bytes at once; the first is the lowest. */
#define EACH_BYTE(byte) (0x0101010101010101ULL * (byte))

static inline uint64_t load_word(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* 0x80 in each byte that equals `c`, and 0 in the others. */
static inline uint64_t bytes_equal(uint64_t word, char c)
{
    const uint64_t x = word ^ EACH_BYTE((uint8_t)c);
    return ~(((x & EACH_BYTE(0x7f)) + EACH_BYTE(0x7f)) | x) & EACH_BYTE(0x80);
}

/* Not 0 if some byte is `c` or below it. */
static inline uint64_t bytes_up_to(uint64_t word, char c)
{
    return (word - EACH_BYTE((uint8_t)c + 1)) & ~word & EACH_BYTE(0x80);
}

/* Sixteen bytes at once, anywhere in memory. They are signed, so those outside ASCII are below 0.
 * A comparison gives all ones in each byte for which it holds. */
typedef int8_t sixteen_bytes __attribute__((vector_size(16), aligned(1), may_alias));

static inline bool any_of_sixteen(sixteen_bytes bytes)
{
    typedef uint64_t halves __attribute__((vector_size(16)));
    return ((halves)bytes)[0] | ((halves)bytes)[1];
}

/* The number of bytes before the first that is outside ASCII. */
static inline size_t ascii_length(struct text text)
{
    size_t length = 0;
    for (; length + 8 * sizeof(sixteen_bytes) <= text.length; length += 8 * sizeof(sixteen_bytes)) {
        const sixteen_bytes *at = (const sixteen_bytes *)(text.at + length);
        if (any_of_sixteen((at[0] | at[1] | at[2] | at[3] | at[4] | at[5] | at[6] | at[7]) < 0))
            break;
    }
    while (length < text.length && (uint8_t)text.at[length] < 0x80)
        length++;
    return length;
}

size_t text_count(struct text text, char c);
int text_compare(struct text a, struct text b);
bool text_is_nocase(struct text text, const char *string);
bool text_contains_nocase(struct text text, const char *part);
struct text text_trim(struct text text);
/* The copy is followed by a NUL. */
struct text text_copy(struct arena *arena, struct text text);

/* Cuts the next piece off `rest`; false once there is none. "a,,b" has three pieces, "" has one:
 *     for (struct text rest = text_of(list), item; text_split(&rest, ',', &item);) */
bool text_split(struct text *rest, char separator, struct text *piece);

/* The length of a leading full-width bracket, as Chinese keyboards type them; else 0. */
static inline size_t wide_bracket_length(struct text text)
{
    return text_starts(text, "\uff08") || text_starts(text, "\uff09") ? strlen("\uff08") : 0;
}

/* Whether `item` is one of the pieces of `list`, which may be NULL. */
bool list_has(const char *list, char separator, struct text item);
/* Whether `name` matches one of the pieces, as patterns with these flags of fnmatch(3). */
bool list_matches(const char *patterns, char separator, struct text name, int flags);

/* Decodes the first character and returns its length, or 0 if `text` does not start in UTF-8. */
size_t utf8_decode(struct text text, uint32_t *code);
bool utf8_valid(struct text text);

/* Appends text that a terminal cannot act on: control characters, bidirectional formatting marks
 * and bytes that are not UTF-8 become \n, \t, \x1b or \u202e. */
void visible_append(struct buffer *buffer, struct text text);

#endif
