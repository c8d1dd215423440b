/* number.h - exact numbers to and from text, without going through a double or a locale. */
#ifndef PROF_BASE_NUMBER_H
#define PROF_BASE_NUMBER_H

#include "text.h"

/* Units, as multiples of the nanosecond and of the byte. */
enum { NS = 1, US = 1000, MS = 1000000, SECOND = 1000000000 };
enum { KIB = 1 << 10, MIB = 1 << 20, GIB = 1 << 30 };

enum quantity { QUANTITY_COUNT, QUANTITY_TIME, QUANTITY_SIZE };

/* Inclusive. An open end is INT64_MIN or INT64_MAX. */
struct range {
    bool given;
    int64_t min, max;
};

/* Each parser takes the whole text, and fails on anything else or on overflow. */

/* Digits after an optional minus sign. */
bool parse_integer(struct text text, int64_t *result);
/* A decimal such as -1.5e3, times `unit`, rounded half away from zero. */
bool parse_scaled(struct text text, int64_t unit, int64_t *result);
/* A finite decimal. */
bool parse_real(struct text text, double *result);
/* 100ms or 65KiB, in nanoseconds or bytes. A bare time is in microseconds. */
bool parse_quantity(struct text text, enum quantity quantity, int64_t *result);
/* MIN..MAX with either end optional, or one quantity for both. */
bool parse_range(struct text text, enum quantity quantity, struct range *range);

/* The size of a unit such as "ms" or "KB" (1024), in any case; 0 if there is no such unit. */
int64_t unit_size(struct text name, enum quantity quantity);

/* A range that was not given holds everything. */
static inline bool range_holds(struct range range, int64_t number)
{
    return !range.given || (number >= range.min && number <= range.max);
}

/* Rounds half away from zero. */
int64_t divide_rounded(int128 dividend, int64_t divisor);
/* Ends the program, naming the cause, if the sum does not fit in 64 bits. */
int64_t checked_add(int64_t a, int64_t b);
int64_t checked_subtract(int64_t a, int64_t b);
int64_t checked_narrow(int128 number);

/* Each printer needs NUMBER_ROOM bytes at `to`, adds no NUL, and returns the end. */
enum { NUMBER_ROOM = 48 };
/* With `decimals` places; with 0, in as few digits as read back the same. */
char *print_real(char *to, double number, int decimals);

/* Whole numbers are printed three digits at a time, from a table. */
extern struct triple {
    char fraction[4]; /* a point, and all three digits */
    char leading[3];  /* without zeros in front */
    uint8_t length;   /* of those */
} triples[1000];

static inline char *print_leading(char *to, size_t below_1000)
{
    memcpy(to, (const char *)&triples[below_1000] + offsetof(struct triple, leading), 4);
    return to + triples[below_1000].length;
}

static inline char *print_triple(char *to, size_t below_1000)
{
    memcpy(to, (const char *)&triples[below_1000] + 1, 4);
    return to + 3;
}

static inline char *print_fraction(char *to, size_t below_1000)
{
    memcpy(to, triples[below_1000].fraction, 4);
    return to + 4;
}

/* The part of print_size() for a million or more. */
char *print_millions(char *to, uint64_t size);

INLINE char *print_size(char *to, uint64_t size)
{
    if (size < 1000)
        return print_leading(to, size);
    if (size < 1000000)
        return print_triple(print_leading(to, (uint32_t)size / 1000), (uint32_t)size % 1000);
    return print_millions(to, size);
}

/* Returns the number without its sign. */
static inline uint64_t print_sign(char **to, int64_t number)
{
    if (LIKELY(number >= 0))
        return (uint64_t)number;
    *(*to)++ = '-';
    return -(uint64_t)number;
}

INLINE char *print_integer(char *to, int64_t number)
{
    if ((uint64_t)number < 1000)
        return print_leading(to, (size_t)number);
    const uint64_t size = print_sign(&to, number);
    return print_size(to, size);
}

/* Nanoseconds as microseconds with three decimals. */
INLINE char *print_micros(char *to, int64_t ns)
{
    if ((uint64_t)ns < MS)
        return print_fraction(print_leading(to, (uint32_t)ns / US), (uint32_t)ns % US);
    const uint64_t size = print_sign(&to, ns);
    return print_fraction(print_size(to, size / US), size % US);
}

#endif
