/* vector_digits.h - four short numbers at once, in AVX2. Other machines read each by digits.h. */
#ifndef PROF_IO_VECTOR_DIGITS_H
#define PROF_IO_VECTOR_DIGITS_H

#include "scan.h"

/* Cell i starts after bounds[i * stride], and ends at the bound that follows that one. */
struct four_cells {
    const char *bytes;
    const uint32_t *bounds;
    size_t stride;
};

/* A bit for each of them. */
enum { ALL_FOUR = 0xf };

#if defined(__x86_64__)
#include <immintrin.h>

/* As load_digits(), for each cell. A cell that is empty or too long is marked in `faults`. */
VECTOR static inline words load_four(struct four_cells cells, words *faults)
{
    const uint32_t *a = cells.bounds, *b = a + cells.stride, *c = b + cells.stride,
                   *d = c + cells.stride;
    const words bounds = { load_word((const char *)a), load_word((const char *)b),
                           load_word((const char *)c), load_word((const char *)d) };
    const words bytes = { load_word(cells.bytes + (*a + 1)), load_word(cells.bytes + (*b + 1)),
                          load_word(cells.bytes + (*c + 1)), load_word(cells.bytes + (*d + 1)) };
    /* 8 less the length, which is 1 less than the distance between the bounds. */
    const words unused = (9 + bounds - (bounds >> 32)) & UINT32_MAX;
    *faults = unused >> 3;
    return (words)_mm256_sllv_epi64((__m256i)(bytes ^ EACH_BYTE('0')), (__m256i)(unused << 3));
}

/* As join_digits(). Anything but a digit is marked in `faults`. */
VECTOR static inline __m256i join_four(words digits, words *faults)
{
    const __m256i pairs = _mm256_maddubs_epi16((__m256i)digits, _mm256_set1_epi16(1 << 8 | 10));
    const __m256i fours = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
    *faults |= (words)_mm256_subs_epu8((__m256i)digits, _mm256_set1_epi8(9));
    return _mm256_add_epi64(_mm256_mul_epu32(fours, _mm256_set1_epi64x(10000)),
                            _mm256_srli_epi64(fours, 32));
}

VECTOR static inline unsigned faulty_cells(words faults)
{
    return (unsigned)_mm256_movemask_pd((__m256d)(faults == 0)) ^ ALL_FOUR;
}

/* Each of these returns a bit for each cell that it could not read. */

/* One to eight digits. */
VECTOR static inline unsigned four_integers(struct four_cells cells, words *numbers)
{
    words faults;
    const words digits = load_four(cells, &faults);
    *numbers = (words)join_four(digits, &faults);
    return faulty_cells(faults);
}

/* Up to eight bytes, with one to three decimals, as thousandths. */
VECTOR static inline unsigned four_micros(struct four_cells cells, words *numbers)
{
    /* By the byte that the point is in, what the last digit counts. */
    const uint64_t scales = 1ULL << 32 | 10ULL << 40 | 100ULL << 48;
    words faults;
    const words bytes = load_four(cells, &faults);
    const words point = (words)_mm256_cmpeq_epi8((__m256i)bytes, _mm256_set1_epi8('.' ^ '0'));
    const words before = (point & EACH_BYTE(1)) - 1;
    const __m256i scale = _mm256_sad_epu8((__m256i)(point & scales), _mm256_setzero_si256());
    /* A second point, or none where a scale is. */
    faults |= (point & before) | (words)((words)scale == 0);
    const words digits = (bytes & before) << 8 | (bytes & ~(before | point));
    *numbers = (words)_mm256_mul_epu32(join_four(digits, &faults), scale);
    return faulty_cells(faults);
}

#else

static inline unsigned four_integers(struct four_cells cells, words *numbers)
{
    (void)cells;
    *numbers = (words){ 0 };
    return ALL_FOUR;
}

#define four_micros four_integers

#endif

#endif
