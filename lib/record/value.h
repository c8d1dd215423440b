/* value.h - values, the columns that describe them, and the schema of one stream.
 * A record is an array of values, indexed like the columns of its schema. */
#ifndef PROF_RECORD_VALUE_H
#define PROF_RECORD_VALUE_H

#include "base/number.h"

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
/* Records of no kind keep a vendor's N/A as it is written; this makes it unknown. */
struct value value_or_unknown(struct value value);
/* Numbers by size (literals exactly), then text by bytes, then unknown. */
int value_compare(struct value a, struct value b);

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

struct column {
    const char *name;
    enum type type;
    const char *help;
    /* The vendor's headers, between `|`, matched without regard to case or punctuation. A unit in
     * the header, as in Duration(ms), is applied; `@ms` gives the unit of a header without one. */
    const char *spellings;
    uint8_t decimals; /* of a real; 0 prints every digit */
    bool optional;    /* written only when -c asks for it */
};

/* Prints an integer or a real as its column has it; see NUMBER_ROOM. */
static inline char *print_number(char *to, struct value value, const struct column *column)
{
    if (value.tag == TAG_REAL)
        return print_real(to, value.real, column->decimals);
    if (column->type == TYPE_DURATION || column->type == TYPE_STAMP)
        return print_micros(to, value.integer);
    return print_integer(to, value.integer);
}

/* Appends a value as a CSV cell would hold it, before quoting. */
void value_append(struct buffer *buffer, struct value value, const struct column *column);

/* How the profilers, and spreadsheets, write unknown text. */
static inline bool means_not_available(struct text text)
{
    return (text.length == 3 && text_is_nocase(text, "N/A")) || text_is(text, "#N/A");
}

/* The vendor's shapes in our spelling, without the quotes that it keeps around them. */
struct value shape_value(struct arena *arena, struct text vendor);

/* The name under which a header that no table knows is offered: aic_mac_ratio,
 * cube_utilization_pct.
 */
const char *tidy_name(struct arena *arena, struct text header);

struct layout;

/* A sort of record. Its table serves reading, writing and --list-columns. */
struct kind {
    const char *name;
    const char *help;
    const struct column *columns;
    size_t count;
    /* The columns that a header must have, between spaces; "a|b" is either. */
    const char *required;
    /* The columns that --time and --name look at, where there are any. */
    const char *time_column, *name_column;
    /* Optional. Adjusts how a vendor's header was matched; false if it is another table after all.
     */
    bool (*adapt)(struct layout *layout);
    /* Optional. Completes each record of a vendor's file; see layout_need(). */
    void (*mend)(struct value *record, const struct layout *layout);
};

/* A kind's columns at their own indexes, followed by any that were added by name. */
struct schema {
    const struct kind *kind;
    struct column *columns;
    bool *wanted; /* a reader converts only these, and leaves the others unknown */
    size_t count;
    bool takes_all; /* a reader adds and wants every column that it finds */
    struct arena names;
};

/* With a NULL kind, the schema starts empty: for results, or for records of any kind. */
void schema_init(struct schema *schema, const struct kind *kind);
void schema_free(struct schema *schema);
/* Adds a copy of the column, name included, and returns its index. */
size_t schema_add(struct schema *schema, struct column column);
void schema_add_all(struct schema *schema, const struct column *columns, size_t count);
/* The index, or NOT_FOUND. Duration(us) and duration_us find each other. */
size_t schema_find(const struct schema *schema, struct text name);
size_t schema_find_exact(const struct schema *schema, struct text name);
/* Wants the column of that name, added as TYPE_ANY if it is new, and returns its index. */
size_t schema_want_name(struct schema *schema, struct text name);
/* The same, but a new column is `optional`: an input may lack it. */
void schema_want_if_any(struct schema *schema, struct text name);
void schema_want_list(struct schema *schema, const size_t *columns, size_t count);

#define SCHEMA_WANT(schema, ...)                              \
    schema_want_list(schema, (const size_t[]){ __VA_ARGS__ }, \
                     sizeof((const size_t[]){ __VA_ARGS__ }) / sizeof(size_t))

#endif
