/* skim.c - the values that are too rare or too large to be skimmed in line. */
#include "skim.h"

const char skim_refused[SKIM_PADDING] = { 0 };

/* For functions that take a text, and stop at the padding by themselves. */
static struct text unbounded(const char *at)
{
    return (struct text){ at, MAX_RECORD_BYTES };
}

/* Of the escape or the character outside ASCII that is here; 0 for anything else. */
static size_t special_length(const char *at)
{
    uint32_t code;
    if (*at != '\\')
        return (uint8_t)*at >= 0x80 ? utf8_decode(unbounded(at), &code) : 0;
    if (json_escaped(at[1]))
        return 2;
    struct text rest = unbounded(at);
    return json_take_code_unit(&rest, &code) ? (size_t)(rest.at - at) : 0;
}

const char *skim_string(const char *at)
{
    while (*(at = skim_plain(at)) != '"') {
        const size_t length = special_length(at);
        if (!length)
            return skim_refused;
        at += length;
    }
    return at + 1;
}

static const char *skim_word(const char *at)
{
    static const char *const words[] = { "true", "false", "null" };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_starts(unbounded(at), words[i]))
            return at + strlen(words[i]);
    return skim_refused;
}

INLINE const char *skim_scalar(const char *at)
{
    if (*at == '"')
        return skim_string(at + 1);
    const char *end = skim_decimal(at);
    if (end == skim_refused)
        return skim_word(at);
    return to_lower(*end) == 'e' ? at + json_number_length(unbounded(at)) : end;
}

const char *skim_value(const char *at, unsigned levels)
{
    if (*at != '[' && *at != '{')
        return skim_scalar(at);
    if (!levels)
        return skim_refused;
    const char close = *at == '[' ? ']' : '}';
    at = skim_blanks(at + 1);
    if (*at == close)
        return at + 1;
    for (;; at = skim_blanks(at + 1)) {
        if (close == '}')
            at = *at == '"' ? skim_mark(skim_string(at + 1), ':') : skim_refused;
        at = skim_blanks(*at == '[' || *at == '{' ? skim_value(at, levels - 1) : skim_scalar(at));
        if (*at != ',')
            return *at == close ? at + 1 : skim_refused;
    }
}
