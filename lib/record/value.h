/* value.h - values, and the columns that describe them.
 * A record is an array of values, indexed like the columns of its schema. */
#ifndef PROF_RECORD_VALUE_H
#define PROF_RECORD_VALUE_H

#include "base/base.h"

enum tag {
    TAG_UNKNOWN,
    TAG_INTEGER, /* times in nanoseconds, sizes in bytes */
    TAG_REAL,
    TAG_TEXT,
    TAG_LITERAL /* text that JSON leaves unquoted: a number as it was written, true, an array */
};

/* A zeroed value is unknown. Text is borrowed, is UTF-8, and is never empty. */
struct value {
    union {
        int64_t integer;
        double real;
        const char *at;
    };
    uint32_t length;
    enum tag tag;
};

#define UNKNOWN ((struct value){ .tag = TAG_UNKNOWN })

static inline bool known(struct value value)
{
    return value.tag != TAG_UNKNOWN;
}

static inline bool value_is(struct value value, int64_t integer)
{
    return value.tag == TAG_INTEGER && value.integer == integer;
}

static inline bool holds_text(struct value value)
{
    return value.tag >= TAG_TEXT;
}

static inline struct value integer_value(int64_t integer)
{
    return (struct value){ .integer = integer, .tag = TAG_INTEGER };
}

/* Unknown if it is not finite, as after a division by zero. */
static inline struct value real_value(double real)
{
    return __builtin_isfinite(real) ? (struct value){ .real = real, .tag = TAG_REAL } : UNKNOWN;
}

static inline struct value text_value(struct text text)
{
    if (!text.length)
        return UNKNOWN;
    return (struct value){ .at = text.at, .length = (uint32_t)text.length, .tag = TAG_TEXT };
}

static inline struct value string_value(const char *string)
{
    return string ? text_value(text_of(string)) : UNKNOWN;
}

/* Empty unless the value holds text. */
static inline struct text value_text(struct value value)
{
    return holds_text(value) ? (struct text){ value.at, value.length } : (struct text){ "", 0 };
}

/* 100 * part / whole, unknown where the whole is 0. */
struct value percent_value(double part, double whole);
/* The same value, with its text in `arena`. */
struct value value_copy(struct arena *arena, struct value value);
/* Whether the text is a way to write "unknown". N/A always is; where a number is expected, so are
 * the words that pandas and databases write, such as NaN. */
bool means_unknown(struct text text, bool number_expected);
/* Unknown if means_unknown() says so. Records of no kind keep such text as it was written. */
struct value value_or_unknown(struct value value, bool number_expected);
/* An untyped column holds its numbers as text, which is multiplied by `unit`. */
bool value_as_integer(struct value value, int64_t unit, int64_t *number);
/* Numbers by size (literals exactly), then text by bytes, then unknown. */
int value_compare(struct value a, struct value b);

/* A record, and where it was read. */
struct record {
    const struct value *values; /* borrowed for the call, text included */
    const char *path;
    uint64_t line; /* 0 in a database or a JSON document */
};

/* For a message: its file, and its line if it has one. The caller frees it. */
char *record_location(const struct record *record);
/* Reports the record as a bad row, after its file and line. */
void record_reject(const struct record *record, const char *pattern, ...) PRINTF_LIKE(2, 3);

enum type {
    TYPE_TEXT,
    TYPE_SHAPE, /* text; the vendor's "8,16;1" becomes 8x16;1 */
    TYPE_INTEGER,
    TYPE_DEVICE,   /* an integer; the vendor's NPU:4 is 4, and `host` is unknown */
    TYPE_DURATION, /* nanoseconds, written as microseconds */
    TYPE_STAMP,    /* the same, and a string in JSON, where a double would round it */
    TYPE_BYTES,
    TYPE_REAL,
    TYPE_ANY,      /* a column that no table describes: text, or a literal if it is a number */
    TYPE_ANY_STAMP /* the same under a timestamp's name: its numbers are strings in JSON */
};

static inline bool type_is_time(enum type type)
{
    return type == TYPE_DURATION || type == TYPE_STAMP;
}

struct column {
    const char *name;
    enum type type;
    const char *help;
    /* The vendor's headers, between `|`, matched without regard to case or punctuation. A unit in
     * the header, as in Duration(ms), is applied; `@ms` gives the unit of a header without one. */
    const char *spellings;
    uint8_t decimals; /* of a real; 0 prints every digit */
    bool optional;    /* written only when -c asks for it */
    /* -c all writes it last, so that the columns of older releases keep their places. */
    bool trailing;
    bool never_negative; /* the filters reject a row in which it is negative */
};

/* Prints an integer or a real as its column has it; see NUMBER_ROOM. */
static inline char *print_number(char *to, struct value value, const struct column *column)
{
    if (value.tag == TAG_REAL)
        return print_real(to, value.real, column->decimals);
    if (type_is_time(column->type))
        return print_micros(to, value.integer);
    return print_integer(to, value.integer);
}

/* Appends a value as a CSV cell would hold it, before quoting. */
void value_append(struct buffer *buffer, struct value value, const struct column *column);

/* The vendor's shapes in our spelling, without the quotes that it keeps around them. */
struct value shape_value(struct arena *arena, struct text vendor);

#endif
