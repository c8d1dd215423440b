/* untyped.h - the short cuts for records of no kind, whose cells stay as written. */
#ifndef PROF_IO_UNTYPED_H
#define PROF_IO_UNTYPED_H

#include "record/record.h"

/* Whether a cell that starts with a digit is a number as JSON writes it, without an exponent. */
INLINE bool is_plain_decimal(const char *at, size_t length)
{
    uint64_t word, head;
    if (length <= 8)
        word = load_digits(at, length);
    else if (quick_integer(at, length - 8, &head))
        word = load_digits(at + length - 8, 8);
    else
        return false;
    const uint64_t point = other_than_digits(word);
    const bool zero_leads = (at[0] == '0') & (length > 1) & (at[1] != '.');
    return !(beyond_one_point(word) | point >> 63 | zero_leads);
}

/* Takes a cell with no blank at an end and no quotes, or a shape as the vendor writes it, which
 * keeps a pair of quotes inside those of CSV. */
INLINE bool quick_verbatim(const char *at, size_t length, bool ascii, struct value *value)
{
    if (at[0] <= '"') {
        if (length < 6 || memcmp(at, "\"\"\"", 3) != 0 ||
            memchr(at + 3, '"', length - 3) != at + length - 3)
            return false;
        at += 2;
        length -= 4;
    }
    *value = (struct value){ .at = at, .length = (uint32_t)length, .tag = TAG_TEXT };
    return ascii && at[length - 1] > ' ';
}

/* Takes a number, a name or a shape. */
INLINE bool quick_untyped(const char *at, size_t length, bool ascii, struct value *value)
{
    if (!is_digit(at[0]))
        return (is_letter(at[0]) || at[0] == '"') && quick_verbatim(at, length, ascii, value);

    /* The vendor ends timestamps in a tab. */
    const size_t digits = length > 9 && at[length - 1] == '\t' ? length - 1 : length;
    *value = (struct value){ .at = at, .length = (uint32_t)digits, .tag = TAG_LITERAL };
    if (is_plain_decimal(at, digits))
        return true;
    const uint64_t start = load_word(at) << 8 * (8 - MIN(length, 8));
    return (bytes_equal(start, 'x') | bytes_equal(start, ';')) &&
           quick_verbatim(at, length, ascii, value);
}

#endif
