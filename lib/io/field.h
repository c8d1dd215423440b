/* field.h - one cell as a value. The usual forms are taken inline, a word at a time. */
#ifndef PROF_IO_FIELD_H
#define PROF_IO_FIELD_H

#include "decimal_marks.h"
#include "layout.h"

/* The cells for which a field has a short cut. */
enum shortcut { SHORTCUT_NONE, SHORTCUT_TEXT, SHORTCUT_SHAPE, SHORTCUT_INTEGER, SHORTCUT_MICROS };

/* Says which cell becomes which column, and how. */
struct field {
    uint32_t cell, column;
    enum shortcut shortcut;
    enum type type;
    enum decimal_mark mark;
    enum damage damage;
    bool verbatim; /* N/A is text, not unknown */
    int64_t unit;
    struct text header;
};

/* One thread's state while it converts a chunk. */
struct converter {
    struct arena arena;          /* text that had to be rewritten */
    bool ascii;                  /* the chunk is all ASCII, so its text needs no check */
    const struct field *rounded; /* the first whose timestamp had lost its digits */
};

enum shortcut field_shortcut(const struct field *field);

/* Converts a cell that is out of its quotes. Returns NULL, or what was expected instead. */
const char *field_convert(const struct field *field, struct text cell, struct converter *converter,
                          struct value *value);

/* The last of `length` digits in the top byte, with zeros below; 1 to 8 of them. */
static inline uint64_t load_digits(const char *at, size_t length)
{
    return (load_word(at) ^ EACH_BYTE('0')) << 8 * (8 - length);
}

static inline uint64_t other_than_digits(uint64_t word)
{
    return ((word + EACH_BYTE(0x76)) | word) & EACH_BYTE(0x80);
}

/* Each step joins neighbours: digits into pairs, pairs into fours, fours into the number. */
static inline uint64_t join_digits(uint64_t word)
{
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    return (word * 10000 + (word >> 32)) & 0xffffffff;
}

/* 1 to 16 digits. */
static inline bool quick_integer(const char *at, size_t length, uint64_t *number)
{
    if (length <= 8) {
        const uint64_t word = load_digits(at, length);
        *number = join_digits(word);
        return !other_than_digits(word);
    }
    if (length > 16)
        return false;
    const uint64_t high = load_digits(at, length - 8), low = load_digits(at + length - 8, 8);
    *number = join_digits(high) * 100000000 + join_digits(low);
    return !(other_than_digits(high) | other_than_digits(low));
}

/* Up to eight bytes of digits, with up to three decimals, as thousandths. `weight` becomes what a
 * digit in front of all eight would count. */
INLINE bool short_micros(const char *at, size_t length, uint64_t *ns, uint64_t *weight)
{
    static const uint64_t scales[] = { 1000, 100, 10, 1 };
    const uint64_t word = load_digits(at, length), point = other_than_digits(word);
    /* The usual form: the point, then three digits. */
    if (point == 0x80ULL << 32 && at[length - 4] == '.') {
        *ns = join_digits(word << 32 >> 24 | word >> 40 << 40);
        *weight = 10000000;
        return true;
    }
    if (!point) {
        *ns = join_digits(word) * 1000;
        *weight = 100000000000;
        return true;
    }
    const unsigned decimals = (unsigned)__builtin_clzll(point) / 8;
    if (point & (point - 1) || decimals > 3 || at[length - 1 - decimals] != '.' || length == 1)
        return false;
    const uint64_t before = (point >> 7) - 1;
    *ns = join_digits((word & before) << 8 | (word & ~(before << 8 | 0xff))) * scales[decimals];
    *weight = 10000000 * scales[decimals];
    return true;
}

INLINE bool quick_micros(const char *at, size_t length, uint64_t *ns)
{
    uint64_t weight, head;
    if (length == 3 && memcmp(at, "0.0", 3) == 0) {
        *ns = 0;
        return true;
    }
    if (length <= 8)
        return short_micros(at, length, ns, &weight);
    /* The vendor ends timestamps in a tab. */
    length -= at[length - 1] == '\t';
    return length > 8 && short_micros(at + length - 8, 8, ns, &weight) &&
           quick_integer(at, length - 8, &head) && !__builtin_mul_overflow(head, weight, &head) &&
           !__builtin_add_overflow(*ns, head, ns) && *ns <= INT64_MAX;
}

/* Takes the short cut if the cell, still in its quotes, allows it. The cell is not empty, and eight
 * bytes may be read from its start. */
INLINE bool field_try_shortcut(const struct field *field, const char *at, size_t length,
                               struct converter *converter, struct value *value)
{
    uint64_t number;
    switch (field->shortcut) {
    case SHORTCUT_MICROS:
        if (!quick_micros(at, length, &number))
            return false;
        break;
    case SHORTCUT_INTEGER:
        if (!quick_integer(at, length, &number))
            return false;
        break;
    case SHORTCUT_TEXT:
        *value = text_value((struct text){ at, length });
        return at[0] > '#' && at[length - 1] > '#' && converter->ascii &&
               !(length == 3 && at[1] == '/');
    case SHORTCUT_SHAPE:
        if (!converter->ascii)
            return false;
        *value = shape_value(&converter->arena, (struct text){ at, length });
        return true;
    default:
        return false;
    }
    *value = integer_value((int64_t)number);
    return true;
}

#endif
