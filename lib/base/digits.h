/* digits.h - the usual forms of numbers, read a word at a time. Eight bytes must be readable from
 * the start of each, which is not empty. On false, number.h may still read it. */
#ifndef PROF_BASE_DIGITS_H
#define PROF_BASE_DIGITS_H

#include "text.h"

/* The last of `length` digits in the top byte, with zeros below; 1 to 8 of them. */
static inline uint64_t load_digits(const char *at, size_t length)
{
    return (load_word(at) ^ EACH_BYTE('0')) << 8 * (8 - length);
}

static inline uint64_t other_than_digits(uint64_t word)
{
    return ((word + EACH_BYTE(0x76)) | word) & EACH_BYTE(0x80);
}

/* Not 0 if the word holds anything but digits and at most one point. */
static inline uint64_t beyond_one_point(uint64_t word)
{
    const uint64_t others = other_than_digits(word);
    return (others & (others - 1)) | ((word ^ EACH_BYTE('.' ^ '0')) & (others >> 7) * 0xff);
}

/* Each step joins neighbours: digits into pairs, pairs into fours, fours into the number. */
static inline uint64_t join_digits(uint64_t word)
{
    word = word * (10 << 8 | 1) >> 8 & 0x00ff00ff00ff00ff;
    word = word * (100 << 16 | 1) >> 16 & 0x0000ffff0000ffff;
    return word * (10000ULL << 32 | 1) >> 32;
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

/* Up to eight bytes of digits, with or without a point, as thousandths. `weight` becomes what a
 * digit in front of all eight would count. */
INLINE bool short_micros(const char *at, size_t length, uint64_t *ns, uint64_t *weight)
{
    /* By the byte that the point is in: what the last digit counts, or how many of it make 1. */
    static const uint64_t scales[] = { 10000, 1000, 100, 10, 1, 10, 100, 1000 };
    const uint64_t word = load_digits(at, length), others = other_than_digits(word);
    if (!others) {
        *ns = join_digits(word) * 1000;
        *weight = 100000000000;
        return true;
    }
    const uint64_t point = others >> 7, digits = word ^ point * ('.' ^ '0');
    const size_t place = (size_t)__builtin_ctzll(others) / 8;
    if (point & (point - 1) || digits & point * 0xff || length == 1)
        return false;
    /* The digits before the point move up into its place. */
    const uint64_t number = join_digits(digits + (digits & (point - 1)) * 0xff);
    const uint64_t scale = scales[place];
    *ns = place >= 4 ? number * scale : (number + scale / 2) / scale;
    *weight = place >= 4 ? 10000000 * scale : 10000000 / scale;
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

#endif
