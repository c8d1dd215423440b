/* field.h - one cell as a value. The usual forms are taken inline, a word at a time. */
#ifndef PROF_IO_FIELD_H
#define PROF_IO_FIELD_H

#include "decimal_marks.h"
#include "layout.h"
#include "untyped.h"

/* The cells for which a field has a short cut. */
enum shortcut {
    SHORTCUT_NONE,
    SHORTCUT_TEXT,
    SHORTCUT_SHAPE,
    SHORTCUT_INTEGER,
    SHORTCUT_MICROS,
    SHORTCUT_VERBATIM,
    SHORTCUT_UNTYPED
};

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

/* Shapes without blanks, bare or in the vendor's three quotes. Their start tells them from N/A. */
INLINE bool quick_shape(const char *at, size_t length, struct arena *arena, struct value *value)
{
    static const sixteen_bytes lanes = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };
    if (length > 6 && memcmp(at, "\"\"\"", 3) == 0 && memcmp(at + length - 3, "\"\"\"", 3) == 0) {
        at += 3;
        length -= 6;
    }
    char *const to = arena_allocate(arena, length + sizeof lanes);
    sixteen_bytes odd = { 0 };
    for (size_t i = 0; i < length; i += sizeof lanes) {
        const sixteen_bytes bytes = *(const sixteen_bytes *)(at + i);
        odd |= (bytes <= '"') & (lanes < (int8_t)MIN(length - i, sizeof lanes));
        *(sixteen_bytes *)(to + i) = bytes ^ ((bytes == ',') & (',' ^ 'x'));
    }
    *value = (struct value){ .at = to, .length = (uint32_t)length, .tag = TAG_TEXT };
    return (is_digit(at[0]) || at[0] == ';') && !any_of_sixteen(odd);
}

/* Takes the short cut if the cell, still in its quotes, allows it. The cell is not empty. Eight
 * bytes may be read from its start, and sixteen past the end of a shape. On false, `value` holds
 * nothing of use. */
INLINE bool try_shortcut(enum shortcut shortcut, const char *at, size_t length,
                         struct converter *converter, struct value *value)
{
    uint64_t number;
    switch (shortcut) {
    case SHORTCUT_MICROS:
        if (!quick_micros(at, length, &number))
            return false;
        break;
    case SHORTCUT_INTEGER:
        if (!quick_integer(at, length, &number))
            return false;
        break;
    case SHORTCUT_TEXT:
        *value = (struct value){ .at = at, .length = (uint32_t)length, .tag = TAG_TEXT };
        /* Quotes and blanks lie below #, and a slash may be that of N/A. */
        return at[0] > '#' && at[length - 1] > '#' && at[1] != '/' && converter->ascii;
    case SHORTCUT_SHAPE:
        return quick_shape(at, length, &converter->arena, value);
    case SHORTCUT_VERBATIM:
        return quick_verbatim(at, length, converter->ascii, value);
    case SHORTCUT_UNTYPED:
        return quick_untyped(at, length, converter->ascii, value);
    default:
        return false;
    }
    *value = integer_value((int64_t)number);
    return true;
}

#endif
