/* quick.h - tells the usual cells, a word at a time: printable text, and short numbers without a
 * sign. They need no buffer and no measuring. table_cell() shows the others. */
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
    char bytes[SHORT_FIGURE_ROOM + ROW_PADDING];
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
    size_t fraction; /* the length from the point on */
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
    /* The digits before the point move up into its place. */
    const uint64_t before = (point >> 7) - 1;
    *number = (struct short_number){ (word & before) << 8 | (word & ~before << 8),
                                     (size_t)__builtin_clzll(point) / 8 + 1 };
    return !beyond_one_point(word);
}

/* A number that needs no comma, or a whole one that fits the room with them. */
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
    const char *end = print_thousands(room->bytes, digits);
    *cell = (struct quick_cell){ { room->bytes, (size_t)(end - room->bytes) } };
    return true;
}

INLINE bool quick_time(struct text digits, struct quick_room *room, struct quick_cell *cell)
{
    static const struct quick_room zero = { "0.00 us" };
    static const double divisors[] = { 1, 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7 }; /* by fraction */
    struct short_number number;
    double us;

    /* 0 to 0.000: most counters are those of a core that the kernel did not use. */
    if (digits.length <= 5 &&
        !((load_word(digits.at) ^ load_word("0.000\0\0")) << 8 * (8 - digits.length))) {
        *cell = (struct quick_cell){ text_of(zero.bytes) };
        return true;
    }
    if (read_short_number(digits, &number))
        us = (double)(int64_t)join_digits(number.digits) / divisors[number.fraction];
    else if (!parse_real(digits, &us))
        return false;

    const struct unit *unit = unit_for(MEASURE_TIME, us);
    const char *end = print_short_figure(room->bytes, us, unit);
    if (!end)
        return false;
    *cell = (struct quick_cell){ { room->bytes, (size_t)(end - room->bytes) },
                                 .is_seconds = unit->suffix_length == strlen(" s") };
    return true;
}

/* Whether the text shows as it is. Among figures, only N/A is common enough to ask. */
INLINE bool quick_text(enum measure measure, struct text text)
{
    return measure == MEASURE_LABEL ? is_printable(text) : text_is(text, "N/A");
}

/* For a known value of a row. */
INLINE bool quick_cell(enum measure measure, struct value value, struct quick_room *room,
                       struct quick_cell *cell)
{
    const struct text text = { value.at, value.length };

    if (value.tag == TAG_LITERAL && measure == MEASURE_NUMBER)
        return quick_number(text, room, cell);
    if (value.tag == TAG_LITERAL && measure == MEASURE_TIME)
        return quick_time(text, room, cell);
    *cell = (struct quick_cell){ text };
    return quick_text(measure, text);
}

#endif
