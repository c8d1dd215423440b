/* text.c - comparing, cutting and decoding text. */
#include "text.h"

#include <iconv.h>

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

bool list_has(const char *list, char separator, struct text item)
{
    if (!list)
        return false;
    for (struct text rest = text_of(list), piece; text_split(&rest, separator, &piece);)
        if (text_equal(piece, item))
            return true;
    return false;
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

void utf8_append(struct buffer *buffer, uint32_t code)
{
    static const uint8_t leads[] = { 0x00, 0xc0, 0xe0, 0xf0 };
    const int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buffer_add_char(buffer, (char)(leads[tail] | code >> 6 * tail));
    for (int i = tail - 1; i >= 0; i--)
        buffer_add_char(buffer, (char)(0x80 | (code >> 6 * i & 0x3f)));
}

bool utf8_valid(struct text text)
{
    for (uint32_t code; text.length;) {
        const size_t length = utf8_decode(text, &code);
        if (!length)
            return false;
        text = text_after(text, length);
    }
    return true;
}

bool looks_like_gbk(struct text text)
{
    /* A tenth of GBK's pairs pass for UTF-8 by chance, but hardly as the three bytes in which
     * UTF-8 writes Chinese. */
    size_t invalid = 0, long_sequences = 0;
    for (uint32_t code; text.length;) {
        const size_t length = utf8_decode(text, &code);
        invalid += length == 0;
        long_sequences += length >= 3;
        text = text_after(text, MAX(length, 1));
    }
    return invalid > long_sequences;
}

/* An accent in Latin-1 and the letter after it pass for a rare GBK character. Chinese has common
 * characters too, whose second byte is outside ASCII. */
static bool has_common_gbk(struct text text)
{
    for (size_t i = 0; i + 1 < text.length; i++)
        if ((uint8_t)text.at[i] >= 0x80 && (uint8_t)text.at[++i] >= 0x80)
            return true;
    return false;
}

bool gbk_append(struct buffer *buffer, struct text text)
{
    if (!has_common_gbk(text))
        return false;
    iconv_t converter = iconv_open("UTF-8", "GB18030");
    if ((intptr_t)converter == -1)
        return false;
    size_t room = text.length * 2;
    char *from = (char *)text.at, *to = buffer_room(buffer, room);
    const bool converted = iconv(converter, &from, &text.length, &to, &room) != (size_t)-1;
    iconv_close(converter);
    if (converted)
        buffer->length = (size_t)(to - buffer->bytes);
    return converted;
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
