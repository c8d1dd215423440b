/* skim.h - passing over well-formed JSON in memory, several times as fast as the tokenizer.
 *
 * The text is followed by SKIM_PADDING zeros, so no step looks out for its end. Each step returns
 * where it stopped. Whatever is not plainly right makes it return `skim_refused`, which holds zeros
 * too. So every later step fails in turn, and only the last needs a check. */
#ifndef EXPORT_TRACE_SKIM_H
#define EXPORT_TRACE_SKIM_H

#include "io/io.h"

enum { SKIM_PADDING = 16 };

extern const char skim_refused[SKIM_PADDING];

INLINE const char *skim_blanks(const char *at)
{
    if ((uint8_t)at[0] > ' ')
        return at;
    if (at[0] == ' ' && (uint8_t)at[1] > ' ')
        return at + 1;
    /* Each turn takes a line's end and its indentation. */
    while (is_blank(*at))
        at += 1 + first_of_sixteen(load_sixteen(at + 1) != ' ');
    return at;
}

/* The byte `c`, with any blanks around it. */
INLINE const char *skim_mark(const char *at, char c)
{
    if (*at != c)
        at = skim_blanks(at);
    return *at == c ? skim_blanks(at + 1) : skim_refused;
}

/* Within a string, up to its end, an escape or a byte outside ASCII. */
INLINE const char *skim_plain(const char *at)
{
    size_t plain;
    while ((plain = first_of_sixteen(json_special(load_sixteen(at)))) == 16)
        at += 16;
    return at + plain;
}

INLINE const char *skim_digits(const char *at)
{
    for (;; at += 16) {
        const sixteen_bytes bytes = load_sixteen(at);
        const size_t digits = first_of_sixteen((bytes < '0') | (bytes > '9'));
        if (digits < 16)
            return at + digits;
    }
}

/* Up to any exponent, which skim_value() takes. */
INLINE const char *skim_decimal(const char *at)
{
    if (*at == '-')
        at++;
    const char *end = skim_digits(at);
    if (end == at || (*at == '0' && end > at + 1))
        return skim_refused;
    if (*end != '.')
        return end;
    return is_digit(end[1]) ? skim_digits(end + 1) : skim_refused;
}

/* The rest of a string, with its closing quote. */
const char *skim_string(const char *at);
/* Any value in which containers nest no deeper than `levels`. */
const char *skim_value(const char *at, unsigned levels);

#endif
