/* vector_digits.h - short numbers, read with the vector scanner's instructions where those help. */
#ifndef PROF_IO_VECTOR_DIGITS_H
#define PROF_IO_VECTOR_DIGITS_H

#include "scan.h"

#if defined(__x86_64__)
#include <immintrin.h>

/* By a number's length and the place of its point, which of its bytes are the eight digits of its
 * thousandths. 0x80 stands for a zero. If they are not eight, this picks a byte that is no digit.
 */
extern uint8_t micros_shuffles[9][16][8];

/* The eight bytes that the shuffle picks as a number, if all are digits. */
VECTOR static inline bool join_shuffled(__m128i bytes, __m128i shuffle, uint64_t *number)
{
    const __m128i digits = _mm_shuffle_epi8(_mm_xor_si128(bytes, _mm_set1_epi8('0')), shuffle);
    const __m128i pairs = _mm_maddubs_epi16(digits, _mm_set1_epi16(1 << 8 | 10));
    const __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
    const __m128i eight =
        _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000));
    *number = (uint32_t)_mm_cvtsi128_si32(eight);
    return !_mm_cvtsi128_si64(_mm_subs_epu8(digits, _mm_set1_epi8(9)));
}

/* Each of these takes 1 to 8 bytes, and may refuse what digits.h reads. */

VECTOR static inline bool vector_integer(const char *at, size_t length, uint64_t *number)
{
    static const int8_t ramp[16] = { -1, -1, -1, -1, -1, -1, -1, -1, 0, 1, 2, 3, 4, 5, 6, 7 };
    return join_shuffled(_mm_loadl_epi64((const void *)at),
                         _mm_loadl_epi64((const void *)(ramp + length)), number);
}

VECTOR static inline bool vector_micros(const char *at, size_t length, uint64_t *ns)
{
    const __m128i bytes = _mm_loadl_epi64((const void *)at);
    const unsigned points = (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('.')));
    const size_t place = _tzcnt_u64(points | 1U << 8);
    return join_shuffled(bytes, _mm_loadl_epi64((const void *)micros_shuffles[length][place]), ns);
}

#else

#define vector_integer quick_integer
#define vector_micros quick_micros

#endif

#endif
