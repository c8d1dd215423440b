/* json_string.c - the escapes of JSON's strings, both ways. */
#include "json_string.h"

bool json_take_code_unit(struct text *rest, uint32_t *code)
{
    if (rest->length < 6 || !text_starts(*rest, "\\u"))
        return false;
    *code = 0;
    for (size_t i = 2; i < 6; i++) {
        const char c = to_lower(rest->at[i]);
        if (!is_digit(c) && (c < 'a' || c > 'f'))
            return false;
        *code = *code << 4 | (uint32_t)(is_digit(c) ? c - '0' : c - 'a' + 10);
    }
    *rest = text_after(*rest, 6);
    return true;
}

static void utf8_append(struct buffer *buffer, uint32_t code)
{
    static const uint8_t leads[] = { 0x00, 0xc0, 0xe0, 0xf0 };
    const int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buffer_add_char(buffer, (char)(leads[tail] | code >> 6 * tail));
    for (int i = tail - 1; i >= 0; i--)
        buffer_add_char(buffer, (char)(0x80 | (code >> 6 * i & 0x3f)));
}

static bool take_escape(struct text *rest, struct buffer *to)
{
    if (rest->length > 1 && json_escaped(rest->at[1])) {
        buffer_add_char(to, json_escaped(rest->at[1]));
        *rest = text_after(*rest, 2);
        return true;
    }
    uint32_t code, low;
    if (!json_take_code_unit(rest, &code))
        return false;
    struct text after = *rest;
    if (code >> 10 == 0xd800 >> 10 && json_take_code_unit(&after, &low) &&
        low >> 10 == 0xdc00 >> 10) {
        code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
        *rest = after;
    }
    utf8_append(to, code >> 11 == 0xd800 >> 11 ? 0xfffd : code);
    return true;
}

const char *json_unescape(struct text raw, struct buffer *to)
{
    while (raw.length) {
        const size_t plain = json_plain_length(raw.at, raw.at + raw.length);
        buffer_add(to, raw.at, plain);
        raw = text_after(raw, plain);
        if (!raw.length)
            break;
        if ((uint8_t)raw.at[0] < ' ')
            return "a string holds a control character, or lacks its closing quote";
        if (raw.at[0] != '\\') {
            buffer_add_char(to, raw.at[0]);
            raw = text_after(raw, 1);
        } else if (!take_escape(&raw, to)) {
            return "a string holds a bad escape";
        }
    }
    return NULL;
}

void json_append_string(struct buffer *buffer, struct text text)
{
    buffer_add_char(buffer, '"');
    size_t plain = 0, i = 0;
    for (; i + 16 <= text.length; i += 16) {
        const sixteen_bytes bytes = load_sixteen(text.at + i);
        if (first_of_sixteen(json_special(bytes) | (bytes == 0x7f)) < 16)
            break;
    }
    for (; i < text.length; i++) {
        const uint8_t c = (uint8_t)text.at[i];
        if (c >= ' ' && c != '"' && c != '\\' && c != 0x7f)
            continue;
        buffer_add(buffer, text.at + plain, i - plain);
        plain = i + 1;
        if (c == '"' || c == '\\' || c == '\n' || c == '\t')
            buffer_printf(buffer, "\\%c", c == '\n' ? 'n' : c == '\t' ? 't' : c);
        else
            buffer_printf(buffer, "\\u%04x", c);
    }
    if (text.length)
        buffer_add(buffer, text.at + plain, text.length - plain);
    buffer_add_char(buffer, '"');
}
