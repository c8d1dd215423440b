/* figure.h - the parts of a figure: its unit, its digits and their commas. They are inline because
 * a table has millions; display_figure() puts them together. */
#ifndef PROF_SHOW_FIGURE_H
#define PROF_SHOW_FIGURE_H

#include "ascend/ascend.h"

#include <math.h>

struct unit {
    char suffix[8]; /* with the space before it, if it has one */
    size_t suffix_length;
    double size;
};

#define UNIT(suffix, size)               \
    {                                    \
        suffix, sizeof(suffix) - 1, size \
    }

/* What would be rounded to 1000.00 us is 1.00 ms. */
INLINE const struct unit *largest_unit(const struct unit *units, size_t count, double number)
{
    size_t index = 0;

#pragma GCC unroll 8
    for (size_t i = 1; i < count; i++)
        index += number >= units[i].size - units[i - 1].size * 0.005;
    return &units[index];
}

/* The largest unit of which `number` is at least one. */
INLINE const struct unit *unit_for(enum measure measure, double number)
{
    static const struct unit none = UNIT("", 1), percent = UNIT("%", 1);
    static const struct unit times[] = { UNIT(" ns", 1e-3), UNIT(" us", 1), UNIT(" ms", 1e3),
                                         UNIT(" s", 1e6) };
    static const struct unit sizes[] = { UNIT(" B", 1),        UNIT(" KiB", 0x1p10),
                                         UNIT(" MiB", 0x1p20), UNIT(" GiB", 0x1p30),
                                         UNIT(" TiB", 0x1p40), UNIT(" PiB", 0x1p50) };

    if (measure == MEASURE_TIME)
        return largest_unit(times, COUNT_OF(times), number == 0 ? 1 : fabs(number));
    if (measure == MEASURE_BYTES)
        return largest_unit(sizes, COUNT_OF(sizes), fabs(number));
    return measure == MEASURE_PERCENT ? &percent : &none;
}

/* Two digits, the first in the lower byte. */
INLINE uint64_t digit_pair(uint32_t below_100)
{
    const uint32_t tens = below_100 * 103 >> 10;
    return tens | (below_100 - tens * 10) << 8;
}

enum { SHORT_FIGURE_ROOM = 16 };

/* Prints from 0.01 to 999.99 of the unit, which is nearly every time and size, and returns the end.
 * Returns NULL for any other number. */
INLINE char *print_short_figure(char *to, double number, const struct unit *unit)
{
    const double scaled = number / unit->size * 100;
    if (!(scaled >= 1 && scaled < 99999))
        return NULL;

    const uint32_t hundredths = (uint32_t)(scaled + 0.5), whole = hundredths / 100;
    const uint64_t digits = load_word("000.00\0") | whole / 100 | digit_pair(whole % 100) << 8 |
                            digit_pair(hundredths % 100) << 32;
    const size_t zeros = (size_t)(whole < 100) + (whole < 10), length = strlen("000.00") - zeros;
    /* Whole words, since a word is slow to read back just after it was stored in pieces. */
    const uint64_t suffix = load_word(unit->suffix);
    const uint64_t first = digits >> 8 * zeros | suffix << 8 * length;
    const uint64_t second = suffix >> 8 * (8 - length);
    memcpy(mempcpy(to, &first, sizeof first), &second, sizeof second);
    return to + length + unit->suffix_length;
}

/* Prints the digits with commas between their thousands, and returns the end. */
INLINE char *print_thousands(char *to, struct text digits)
{
    if (digits.length <= 3)
        return mempcpy(to, digits.at, digits.length);

    const size_t first = (digits.length - 1) % 3 + 1;
    memcpy(to, digits.at, 3);
    to += first;
    for (size_t at = first; at < digits.length; at += 3) {
        *to++ = ',';
        to = mempcpy(to, digits.at + at, 3);
    }
    return to;
}

#endif
