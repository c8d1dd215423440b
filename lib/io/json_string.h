/* json_string.h - what lies between the quotes of a JSON string. */
#ifndef PROF_IO_JSON_STRING_H
#define PROF_IO_JSON_STRING_H

#include "base/base.h"

static inline sixteen_bytes load_sixteen(const char *at)
{
    return *(const sixteen_bytes *)at;
}

/* The first byte for which a comparison held; 16 if there is none. */
static inline size_t first_of_sixteen(sixteen_bytes held)
{
#ifdef __SSE2__
    typedef char chars __attribute__((vector_size(16)));
    return (unsigned)__builtin_ctz((unsigned)__builtin_ia32_pmovmskb128((chars)held) | 1U << 16);
#else
    uint64_t halves[2];
    memcpy(halves, &held, sizeof halves);
    return halves[0]   ? (size_t)__builtin_ctzll(halves[0]) / 8
           : halves[1] ? (size_t)__builtin_ctzll(halves[1]) / 8 + 8
                       : 16;
#endif
}

/* Quotes, backslashes, control characters and bytes outside ASCII. */
static inline sixteen_bytes json_special(sixteen_bytes bytes)
{
    return (bytes == '"') | (bytes == '\\') | (bytes < ' ');
}

/* How many bytes at the start are none of those. */
static inline size_t json_plain_length(const char *start, const char *end)
{
    const char *at = start;
    for (; (size_t)(end - at) >= 16; at += 16) {
        const size_t plain = first_of_sixteen(json_special(load_sixteen(at)));
        if (plain < 16)
            return (size_t)(at - start) + plain;
    }
    while (at < end && (signed char)*at >= ' ' && *at != '"' && *at != '\\')
        at++;
    return (size_t)(at - start);
}

/* What a backslash and this letter stand for; 0 for u, and for a letter that is no escape. */
static inline char json_escaped(char letter)
{
    static const char meanings[256] = { ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                        ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t' };
    return meanings[(uint8_t)letter];
}

/* Takes a \u and its four digits off the start of `rest`, if they are there. */
bool json_take_code_unit(struct text *rest, uint32_t *code);

/* Appends the text that `raw` stands for. Returns what is wrong with it, or NULL. */
const char *json_unescape(struct text raw, struct buffer *to);

/* Appends `text` as a JSON string, quotes included. */
void json_append_string(struct buffer *buffer, struct text text);

#endif
