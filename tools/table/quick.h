/* quick.h - the usual cells, shown a word at a time. Whatever these decline, table_cell() shows by
 * the general rules, which give the same text. */
#ifndef PROF_TABLE_QUICK_H
#define PROF_TABLE_QUICK_H

#include "rows.h"
#include "show/show.h"

/* Its text is printable ASCII, and ROW_PADDING bytes may be read past it. */
struct quick_cell {
    struct text text;
    size_t fraction; /* of a plain number, from its point on */
    bool is_seconds;
};

/* Where a figure is written, if it differs from its value. */
struct quick_room {
    char bytes[2 * ROW_PADDING];
};

/* Not 0 if some byte is outside ' ' to '~'. */
INLINE uint64_t unprintable_bytes(uint64_t word)
{
    return (word | (word + EACH_BYTE(1)) | (word - EACH_BYTE(' '))) & EACH_BYTE(0x80);
}

INLINE bool is_printable(struct text text)
{
    if (text.length < 8)
        return !(unprintable_bytes(load_word(text.at)) & ((1ULL << 8 * text.length) - 1));
    uint64_t found = unprintable_bytes(load_word(text.at + text.length - 8));
    for (size_t i = 0; i + 8 < text.length; i += 8)
        found |= unprintable_bytes(load_word(text.at + i));
    return !found;
}

/* A literal of up to eight digits, or seven and a point. */
struct short_number {
    uint64_t digits; /* as load_digits() gives them, without the point */
    size_t fraction;
};

INLINE bool read_short_number(struct text text, struct short_number *number)
{
    if (text.length > 8)
        return false;
    const uint64_t word = load_digits(text.at, text.length), point = other_than_digits(word);
    if (!point) {
        *number = (struct short_number){ word };
        return true;
    }
    const uint64_t before = (point >> 7) - 1;
    *number = (struct short_number){ (word & before) << 8 | (word & ~before << 8),
                                     (size_t)__builtin_clzll(point) / 8 + 1 };
    return !beyond_one_point(word);
}

/* Up to three digits before the point need no separator. */
INLINE bool quick_number(struct text digits, struct quick_room *room, struct quick_cell *cell)
{
    struct short_number number;
    uint64_t whole;

    if (read_short_number(digits, &number) && digits.length - number.fraction <= 3) {
        *cell = (struct quick_cell){ digits, number.fraction };
        return true;
    }
    if (digits.length > 12 || !quick_integer(digits.at, digits.length, &whole))
        return false;

    char *to = room->bytes;
    for (size_t at = 0, group = (digits.length + 2) % 3 + 1; at < digits.length; group = 3) {
        memcpy(to, digits.at + at, 4);
        to[group] = ',';
        to += group + 1;
        at += group;
    }
    *cell = (struct quick_cell){ { room->bytes, (size_t)(to - 1 - room->bytes) } };
    return true;
}

/* Two digits, the first in the lower byte. */
INLINE uint64_t digit_pair(uint32_t below_100)
{
    const uint32_t tens = below_100 * 103 >> 10;
    return tens | (below_100 - tens * 10) << 8;
}

/* From 1.00 ns to 999.99 s, by the same arithmetic as display_figure(). */
INLINE bool quick_time(struct text digits, struct quick_room *room, struct quick_cell *cell)
{
    static const double sizes[] = { 1e-3, 1, 1e3, 1e6 };
    static const char units[][8] = { " ns", " us", " ms", " s" };
    static const struct quick_room zero = { "0.00 us" };
    static const double scales[] = { 1, 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7 };
    struct short_number number;
    double us;

    /* Most counters are those of a core that the kernel did not use. */
    if (digits.length <= 5 &&
        !((load_word(digits.at) ^ load_word("0.000\0\0")) << 8 * (8 - digits.length))) {
        *cell = (struct quick_cell){ text_of(zero.bytes) };
        return true;
    }
    if (read_short_number(digits, &number))
        us = (double)(int64_t)join_digits(number.digits) / scales[number.fraction];
    else if (!parse_real(digits, &us))
        return false;
    const size_t unit = (size_t)(us >= 1 - 1e-3 * 0.005) + (us >= 1e3 - 0.005) + (us >= 1e6 - 5);
    const double scaled = us / sizes[unit] * 100;
    if (!(scaled >= 1 && scaled < 99999))
        return false;

    const uint32_t hundredths = (uint32_t)(scaled + 0.5), whole = hundredths / 100;
    const uint64_t figure =
        whole / 100 | digit_pair(whole % 100) << 8 | digit_pair(hundredths % 100) << 32;
    const size_t zeros = (size_t)(whole < 100) + (whole < 10), length = 6 - zeros;
    const uint64_t suffix = load_word(units[unit]);
    const uint64_t words[] = { (figure | load_word("000.00\0")) >> 8 * zeros | suffix << 8 * length,
                               suffix >> 8 * (8 - length) };
    memcpy(room->bytes, &words[0], 8);
    memcpy(room->bytes + 8, &words[1], 8);
    *cell =
        (struct quick_cell){ { room->bytes, length + 2 + (unit < 3) }, .is_seconds = unit == 3 };
    return true;
}

/* Whether it shows as it is. Among figures, text is aligned by rules that only N/A does not need.
 */
INLINE bool quick_text(enum measure measure, struct text text)
{
    return measure == MEASURE_LABEL ? is_printable(text) : text_is(text, "N/A");
}

/* For a known value of a row. */
INLINE bool quick_cell(enum measure measure, struct value value, struct quick_room *room,
                       struct quick_cell *cell)
{
    const struct text text = { value.at, value.length };

    if (measure != MEASURE_LABEL && value.tag == TAG_LITERAL)
        return measure == MEASURE_TIME
                   ? quick_time(text, room, cell)
                   : measure == MEASURE_NUMBER && quick_number(text, room, cell);
    *cell = (struct quick_cell){ text };
    return quick_text(measure, text);
}

#endif
