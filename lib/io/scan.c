/* scan.c - the CSV scanner, in AVX2, NEON and plain C. Each only turns 64 bytes into masks; what
 * the masks mean is worked out once, and inlined into all three. */
#include "scan.h"

#if defined(__x86_64__)
#include <immintrin.h>
#define VECTOR __attribute__((target("avx2,bmi,bmi2,pclmul,popcnt")))
#elif defined(__aarch64__)
#include <arm_neon.h>
#define VECTOR
#endif

struct masks {
    uint64_t quotes, separators, newlines, returns;
    uint64_t odd_quotes; /* set where the quotes so far in the block are odd in number */
    uint64_t high;       /* not 0 if some byte is outside ASCII */
};

/* What one block leaves for the next, and what all of them add up to. */
struct progress {
    uint64_t inside;                     /* all ones if the block ended between quotes */
    uint64_t may_open, closed, returned; /* about its last byte */
    uint64_t faults, quoted_newlines, lines, high;
};

INLINE void take_block(struct progress *p, struct masks m, uint64_t *cell_ends, uint64_t *row_ends)
{
    const uint64_t inside = m.odd_quotes ^ p->inside;
    const uint64_t opening = m.quotes & inside, closing = m.quotes & ~inside;
    const uint64_t borders = m.separators | m.newlines | m.quotes, returns = m.returns & ~inside;
    p->faults |= opening & ~(borders << 1 | p->may_open);
    p->faults |= (closing << 1 | p->closed) & ~(borders | m.returns);
    p->faults |= (returns << 1 | p->returned) & ~m.newlines;
    p->may_open = borders >> 63;
    p->closed = closing >> 63;
    p->returned = returns >> 63;
    p->inside = (uint64_t)((int64_t)inside >> 63);
    p->quoted_newlines |= m.newlines & inside;
    p->lines += (uint64_t)__builtin_popcountll(m.newlines);
    p->high |= m.high;
    *cell_ends = m.separators & ~inside;
    *row_ends = m.newlines & ~inside;
}

INLINE uint64_t prefix_parity(uint64_t bits)
{
    for (unsigned shift = 1; shift < 64; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

/* A bit for each of the word's bytes that equals `c`. */
INLINE uint64_t portable_equal(uint64_t word, char c)
{
    return (bytes_equal(word, c) >> 7) * 0x0102040810204080 >> 56;
}

INLINE struct masks portable_masks(const char *block, char separator)
{
    struct masks m = { 0 };
    for (unsigned i = 0; i < 64; i += 8) {
        const uint64_t word = load_word(block + i);
        m.quotes |= portable_equal(word, '"') << i;
        m.separators |= portable_equal(word, separator) << i;
        m.newlines |= portable_equal(word, '\n') << i;
        m.returns |= portable_equal(word, '\r') << i;
        m.high |= word & EACH_BYTE(0x80);
    }
    m.odd_quotes = prefix_parity(m.quotes);
    return m;
}

#if defined(__x86_64__)

VECTOR INLINE uint64_t vector_equal(__m256i low, __m256i high, char c)
{
    const __m256i wanted = _mm256_set1_epi8(c);
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(low, wanted)) |
           (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(high, wanted)) << 32;
}

VECTOR INLINE struct masks vector_masks(const char *block, char separator)
{
    const __m256i low = _mm256_loadu_si256((const __m256i *)block);
    const __m256i high = _mm256_loadu_si256((const __m256i *)(block + 32));
    const uint64_t quotes = vector_equal(low, high, '"');
    /* Multiplying by all ones, without carries, is the parity of every prefix. */
    const __m128i odd =
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)quotes), _mm_set1_epi8(-1), 0);
    return (struct masks){ quotes,
                           vector_equal(low, high, separator),
                           vector_equal(low, high, '\n'),
                           vector_equal(low, high, '\r'),
                           (uint64_t)_mm_cvtsi128_si64(odd),
                           (uint32_t)_mm256_movemask_epi8(_mm256_or_si256(low, high)) };
}

static bool has_vectors(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("pclmul");
}

#elif defined(__aarch64__)

/* The block was loaded interleaved: byte 4n+k is lane n of vector k. Shifts gather each lane's four
 * results into a nibble, and pairs of nibbles into the mask's bytes. */
INLINE uint64_t vector_equal(uint8x16x4_t block, char c)
{
    const uint8x16_t wanted = vdupq_n_u8((uint8_t)c);
    const uint8x16_t low =
        vsriq_n_u8(vceqq_u8(block.val[1], wanted), vceqq_u8(block.val[0], wanted), 1);
    const uint8x16_t high =
        vsriq_n_u8(vceqq_u8(block.val[3], wanted), vceqq_u8(block.val[2], wanted), 1);
    const uint8x16_t nibbles = vsriq_n_u8(high, low, 2);
    const uint8x16_t doubled = vsriq_n_u8(nibbles, nibbles, 4);
    return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(doubled), 4)), 0);
}

INLINE struct masks vector_masks(const char *bytes, char separator)
{
    const uint8x16x4_t block = vld4q_u8((const uint8_t *)bytes);
    const uint8x16_t any =
        vorrq_u8(vorrq_u8(block.val[0], block.val[1]), vorrq_u8(block.val[2], block.val[3]));
    const uint64_t quotes = vector_equal(block, '"');
    return (struct masks){ quotes,
                           vector_equal(block, separator),
                           vector_equal(block, '\n'),
                           vector_equal(block, '\r'),
                           prefix_parity(quotes),
                           vmaxvq_u8(any) >= 0x80 };
}

static bool has_vectors(void)
{
    return true;
}

#else

#define VECTOR
#define vector_masks portable_masks

static bool has_vectors(void)
{
    return false;
}

#endif

enum scanner scanner_best(void)
{
    const char *choice = getenv("PROF_SCANNER");
    const bool refused = choice && strcmp(choice, "portable") == 0;
    return has_vectors() && !refused ? SCANNER_VECTOR : SCANNER_PORTABLE;
}

static struct progress scan_portable(const char *bytes, size_t blocks, char separator,
                                     uint64_t *cell_ends, uint64_t *row_ends)
{
    struct progress p = { .may_open = 1 };
    for (size_t i = 0; i < blocks; i++)
        take_block(&p, portable_masks(bytes + 64 * i, separator), cell_ends + i, row_ends + i);
    return p;
}

VECTOR static struct progress scan_vector(const char *bytes, size_t blocks, char separator,
                                          uint64_t *cell_ends, uint64_t *row_ends)
{
    struct progress p = { .may_open = 1 };
    for (size_t i = 0; i < blocks; i++)
        take_block(&p, vector_masks(bytes + 64 * i, separator), cell_ends + i, row_ends + i);
    return p;
}

void scan_text(struct scan *scan, enum scanner scanner, char *bytes, size_t length, char separator)
{
    size_t blocks = length / 64 + 1;
    const size_t padded = blocks * 64;
    scan->cell_ends = reserve(scan->cell_ends, &scan->capacity, 2 * blocks, sizeof(uint64_t));
    scan->row_ends = scan->cell_ends + blocks;
    /* Newlines may follow anything, so the padding is never a fault. */
    memset(bytes + length, '\n', SCAN_PADDING);
    const struct progress p = (scanner == SCANNER_VECTOR ? scan_vector : scan_portable)(
        bytes, blocks, separator, scan->cell_ends, scan->row_ends);
    scan->row_ends[blocks - 1] &= (1ULL << length % 64) - 1;
    while (blocks && !scan->row_ends[blocks - 1])
        blocks--;
    scan->length = blocks ? blocks * 64 - (size_t)__builtin_clzll(scan->row_ends[blocks - 1]) : 0;
    scan->lines = p.lines;
    for (size_t i = scan->length; i < padded; i++)
        scan->lines -= bytes[i] == '\n';
    scan->regular = !p.faults;
    scan->ascii = !p.high;
    scan->quoted_newlines = p.quoted_newlines != 0;
}

void scan_free(struct scan *scan)
{
    free(scan->cell_ends);
}

/* Writes eight positions at a time, wanted or not: a loop that stopped at the last bit would be
 * mispredicted in every block. */
INLINE void list_bits(uint64_t bits, uint32_t base, uint32_t *to)
{
    do {
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++) {
            *to++ = base + (uint32_t)(bits ? __builtin_ctzll(bits) : 64);
            bits &= bits - 1;
        }
    } while (bits);
}

INLINE size_t split_row(const struct scan *scan, size_t start, uint32_t *restrict cell_ends,
                        size_t wanted, size_t *end)
{
    size_t block = start / 64, count = 0;
    uint64_t separators = scan->cell_ends[block] >> start % 64 << start % 64;
    uint64_t newlines = scan->row_ends[block] >> start % 64 << start % 64;
    while (!newlines) {
        if (count < wanted)
            list_bits(separators, (uint32_t)block * 64, cell_ends + count);
        count += (size_t)__builtin_popcountll(separators);
        separators = scan->cell_ends[++block];
        newlines = scan->row_ends[block];
    }
    separators &= (newlines & -newlines) - 1;
    if (count < wanted)
        list_bits(separators, (uint32_t)block * 64, cell_ends + count);
    count += (size_t)__builtin_popcountll(separators);
    *end = block * 64 + (size_t)__builtin_ctzll(newlines);
    cell_ends[MIN(count, wanted)] = (uint32_t)*end;
    return count + 1;
}

VECTOR static size_t split_vector(const struct scan *scan, size_t start, uint32_t *cell_ends,
                                  size_t wanted, size_t *end)
{
    return split_row(scan, start, cell_ends, wanted, end);
}

size_t scan_row(const struct scan *scan, enum scanner scanner, size_t start, uint32_t *cell_ends,
                size_t wanted, size_t *end)
{
    return scanner == SCANNER_VECTOR ? split_vector(scan, start, cell_ends, wanted, end)
                                     : split_row(scan, start, cell_ends, wanted, end);
}
