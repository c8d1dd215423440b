/* field.h - one cell as a value. The usual forms are taken inline, a word at a time. */
#ifndef PROF_FIELD_H
#define PROF_FIELD_H

#include "marks.h"
#include "record.h"

/* The cells for which a field has a short cut. */
enum shortcut { SHORTCUT_NONE, SHORTCUT_TEXT, SHORTCUT_SHAPE, SHORTCUT_INTEGER, SHORTCUT_MICROS };

/* Says which cell becomes which column, and how. */
struct field {
    uint32_t cell, column;
    enum shortcut shortcut;
    enum type type;
    enum mark mark;
    bool verbatim; /* N/A is text, not unknown */
    int64_t unit;
    struct text header;
};

/* The bytes outside ASCII in a chunk. */
enum charset { CHARSET_ASCII, CHARSET_UTF8, CHARSET_GBK };

/* One thread's state while it converts a chunk. */
struct converter {
    struct arena arena; /* text that had to be rewritten */
    enum charset charset;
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

/* Digits with up to three decimals, as thousandths. The vendor ends timestamps in a tab. */
static inline bool quick_micros(const char *at, size_t length, uint64_t *ns)
{
    static const uint64_t scales[] = { 1000, 100, 10, 1 };
    length -= length > 8 && at[length - 1] == '\t';
    const size_t tail = MIN(length, 8);
    uint64_t word = load_digits(at + length - tail, tail), scale = 1000, head = 0,
             shift = 100000000;
    const uint64_t point = other_than_digits(word);
    if (point) {
        const unsigned decimals = (unsigned)__builtin_clzll(point) / 8;
        if (point & (point - 1) || decimals > 3 || at[length - 1 - decimals] != '.' || length == 1)
            return false;
        const uint64_t before = (point >> 7) - 1;
        word = (word & before) << 8 | (word & ~(before << 8 | 0xff));
        scale = scales[decimals];
        shift /= 10;
    }
    *ns = join_digits(word) * scale;
    return length == tail || (quick_integer(at, length - tail, &head) &&
                              !__builtin_mul_overflow(head, shift * scale, &head) &&
                              !__builtin_add_overflow(*ns, head, ns) && *ns <= INT64_MAX);
}

/* Takes the short cut if the cell, still in its quotes, allows it. The cell is not empty, and eight
 * bytes may be read from its start. */
static inline bool field_try_shortcut(const struct field *field, const char *at, size_t length,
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
        return at[0] > '#' && at[length - 1] > '#' && converter->charset == CHARSET_ASCII &&
               !(length == 3 && at[1] == '/');
    case SHORTCUT_SHAPE:
        if (converter->charset != CHARSET_ASCII)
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
