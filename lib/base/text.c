/* text.c - comparing and cutting text, and making it safe to show. */
#include "text.h"

#include <fnmatch.h>

int text_compare(struct text a, struct text b)
{
    const size_t shared = MIN(a.length, b.length);
    const int order = shared ? memcmp(a.at, b.at, shared) : 0;
    return order ? order : COMPARE(a.length, b.length);
}

static bool same_nocase(const char *a, const char *b, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (to_lower(a[i]) != to_lower(b[i]))
            return false;
    return true;
}

bool text_is_nocase(struct text text, const char *string)
{
    return text.length == strlen(string) && same_nocase(text.at, string, text.length);
}

bool text_contains_nocase(struct text text, const char *part)
{
    const size_t length = strlen(part);
    for (size_t i = 0; i + length <= text.length; i++)
        if (same_nocase(text.at + i, part, length))
            return true;
    return false;
}

struct text text_trim(struct text text)
{
    while (text.length && is_blank(text.at[text.length - 1]))
        text.length--;
    while (text.length && is_blank(text.at[0]))
        text = text_after(text, 1);
    return text;
}

struct text text_copy(struct arena *arena, struct text text)
{
    char *copy = arena_allocate(arena, text.length + 1);
    if (text.length)
        memcpy(copy, text.at, text.length);
    copy[text.length] = '\0';
    return (struct text){ copy, text.length };
}

bool text_split(struct text *rest, char separator, struct text *piece)
{
    if (!rest->at)
        return false;
    const char *end = memchr(rest->at, separator, rest->length);
    *piece = (struct text){ rest->at, end ? (size_t)(end - rest->at) : rest->length };
    *rest = end ? text_after(*rest, piece->length + 1) : (struct text){ 0 };
    return true;
}

size_t text_count(struct text text, char c)
{
    size_t count = 0, i = 0;
    while (i + sizeof(sixteen_bytes) <= text.length) {
        /* Each lane counts for itself, until it could overflow. */
        const size_t end = i + MIN((text.length - i) / 16, INT8_MAX) * 16;
        sixteen_bytes counts = { 0 };
#pragma GCC unroll 4
        for (; i < end; i += 16)
            counts -= *(const sixteen_bytes *)(text.at + i) == (int8_t)c;
        for (size_t lane = 0; lane < 16; lane++)
            count += (uint8_t)counts[lane];
    }
    for (; i < text.length; i++)
        count += text.at[i] == c;
    return count;
}

bool list_has(const char *list, char separator, struct text item)
{
    if (!list)
        return false;
    for (struct text rest = text_of(list), piece; text_split(&rest, separator, &piece);)
        if (text_equal(piece, item))
            return true;
    return false;
}

bool list_matches(const char *patterns, char separator, struct text name, int flags)
{
    char *copy = format("%s", patterns), *string = format("%.*s", TEXT_ARGS(name));
    bool found = false;
    for (char *rest = copy; rest && !found;)
        found = fnmatch(strsep(&rest, (char[]){ separator, '\0' }), string, flags) == 0;
    free(string);
    free(copy);
    return found;
}

size_t utf8_decode(struct text text, uint32_t *code)
{
    static const uint32_t smallest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
    const uint8_t *bytes = (const uint8_t *)text.at;
    if (!text.length)
        return 0;
    *code = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    const size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || length > text.length)
        return 0;
    uint32_t decoded = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        decoded = decoded << 6 | (bytes[i] & 0x3f);
    }
    if (decoded < smallest[length] || decoded > 0x10ffff || (decoded >> 11) == (0xd800 >> 11))
        return 0;
    *code = decoded;
    return length;
}

bool utf8_valid(struct text text)
{
    for (uint64_t word; text.length >= sizeof word; text = text_after(text, sizeof word)) {
        memcpy(&word, text.at, sizeof word);
        if (word & 0x8080808080808080)
            break;
    }
    for (uint32_t code; text.length;) {
        const size_t length = utf8_decode(text, &code);
        if (!length)
            return false;
        text = text_after(text, length);
    }
    return true;
}

static bool is_invisible(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x61c || code == 0x200e ||
           code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

void visible_append(struct buffer *buffer, struct text text)
{
    size_t plain = 0;
    while (plain < text.length && (uint8_t)(text.at[plain] - ' ') < 0x7f - ' ')
        plain++;
    buffer_add(buffer, text.at, plain);
    text = plain ? text_after(text, plain) : text;
    for (uint32_t code = 0; text.length;) {
        const size_t length = utf8_decode(text, &code);
        if (length && !is_invisible(code))
            buffer_add(buffer, text.at, length);
        else if (code == '\n' || code == '\t' || code == '\r')
            buffer_add_string(buffer, code == '\n' ? "\\n" : code == '\t' ? "\\t" : "\\r");
        else
            buffer_printf(buffer, length > 1 ? "\\u%04x" : "\\x%02x", code);
        text = text_after(text, MAX(length, 1));
    }
}
