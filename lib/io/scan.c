/* scan.c - the CSV scanner, in AVX2, NEON and plain C. Each only turns 64 bytes into masks; what
 * the masks mean is worked out once, and inlined into all three. */
#include "scan.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

enum { TILE_BLOCKS = 32 };

/* A bit for each byte of some blocks. Index 0 is the block before them. */
struct tile {
    uint64_t quotes[1 + TILE_BLOCKS], separators[1 + TILE_BLOCKS];
    uint64_t newlines[1 + TILE_BLOCKS], returns[1 + TILE_BLOCKS];
    uint64_t quotes_before[1 + TILE_BLOCKS]; /* how many the text has before the block */
};

#define WORDS_AT(at) (*(const words *)(at))
#define JOINED(words) ((words)[0] | (words)[1] | (words)[2] | (words)[3])

/* The masks of four blocks, shifted so that each bit tells of the byte before. */
#define BEFORE(masks, masks_a_block_earlier) ((masks) << 1 | (masks_a_block_earlier) >> 63)

/* What the blocks add up to. */
struct findings {
    words faults, quoted_newlines, all_bytes;
    uint64_t quotes, lines;
};

/* Quoted text must have a border at either end. A CR is one, if an LF follows it. */
INLINE void take_four_blocks(struct findings *found, const struct tile *tile, size_t i,
                             uint64_t *cell_ends, uint64_t *row_ends)
{
    const words quotes = WORDS_AT(tile->quotes + i), separators = WORDS_AT(tile->separators + i);
    const words newlines = WORDS_AT(tile->newlines + i), returns = WORDS_AT(tile->returns + i);
    words inside = quotes; /* from an opening quote up to the closing one */
#pragma GCC unroll 6
    for (unsigned shift = 1; shift < 64; shift *= 2)
        inside ^= inside << shift;
    inside ^= -(WORDS_AT(tile->quotes_before + i) & 1);
    *(words *)cell_ends = separators & ~inside;
    *(words *)row_ends = newlines & ~inside;
    found->quoted_newlines |= newlines & inside;

    const words was_inside = inside ^ quotes, last_returns = WORDS_AT(tile->returns + i - 1);
    const words edges =
        (inside | quotes) ^ (was_inside | BEFORE(quotes, WORDS_AT(tile->quotes + i - 1)));
    const words borders = separators | newlines | returns;
    const words last_borders =
        WORDS_AT(tile->separators + i - 1) | WORDS_AT(tile->newlines + i - 1) | last_returns;
    found->faults |= edges & ~(borders | BEFORE(borders, last_borders));
    found->faults |= BEFORE(returns, last_returns) & ~(was_inside | newlines);
}

/* Each of these sets a bit of the mask for each of the block's bytes that equals `c`. */

static inline void portable_match(uint64_t *mask, const char *block, char c)
{
    uint64_t bits = 0;
    for (unsigned i = 0; i < 64; i += 8)
        bits |= (bytes_equal(load_word(block + i), c) >> 7) * 0x0102040810204080 >> 56 << i;
    *mask = bits;
}

#if defined(__x86_64__)

VECTOR static inline void vector_match(uint64_t *mask, const char *block, char c)
{
    /* Compilers would join the halves first, which takes longer than storing each. */
    typedef volatile int __attribute__((may_alias)) half;
    const __m256i wanted = _mm256_set1_epi8(c);
    ((half *)mask)[0] = _mm256_movemask_epi8(_mm256_cmpeq_epi8((__m256i)WORDS_AT(block), wanted));
    ((half *)mask)[1] =
        _mm256_movemask_epi8(_mm256_cmpeq_epi8((__m256i)WORDS_AT(block + 32), wanted));
}

/* All that VECTOR allows. A virtual machine can hide any one of them. */
static bool has_vectors(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}

#elif defined(__aarch64__)

/* The block is loaded interleaved: byte 4n+k is lane n of vector k. Shifts gather each lane's four
 * results into a nibble, and pairs of nibbles into the mask's bytes. */
static inline void vector_match(uint64_t *mask, const char *bytes, char c)
{
    const uint8x16x4_t block = vld4q_u8((const uint8_t *)bytes);
    const uint8x16_t wanted = vdupq_n_u8((uint8_t)c);
    const uint8x16_t low =
        vsriq_n_u8(vceqq_u8(block.val[1], wanted), vceqq_u8(block.val[0], wanted), 1);
    const uint8x16_t high =
        vsriq_n_u8(vceqq_u8(block.val[3], wanted), vceqq_u8(block.val[2], wanted), 1);
    const uint8x16_t nibbles = vsriq_n_u8(high, low, 2);
    const uint8x16_t doubled = vsriq_n_u8(nibbles, nibbles, 4);
    *mask = vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(doubled), 4)), 0);
}

static bool has_vectors(void)
{
    return true;
}

#else

#define vector_match portable_match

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

/* The number of blocks is a multiple of four. */
INLINE void scan_blocks(struct scan *scan, const char *bytes, size_t blocks, char separator,
                        void (*match)(uint64_t *mask, const char *block, char c))
{
    uint64_t *const cell_ends = scan->cell_ends, *const row_ends = scan->row_ends;
    struct findings found = { 0 };
    struct tile tile;
    tile.quotes[0] = tile.separators[0] = tile.returns[0] = 0;
    tile.newlines[0] = UINT64_MAX;
    for (size_t first = 0; first < blocks; first += TILE_BLOCKS) {
        const size_t count = MIN(blocks - first, TILE_BLOCKS);
        for (size_t i = 1; i <= count; i++, bytes += 64) {
            match(&tile.quotes[i], bytes, '"');
            match(&tile.separators[i], bytes, separator);
            match(&tile.newlines[i], bytes, '\n');
            match(&tile.returns[i], bytes, '\r');
            found.all_bytes |= WORDS_AT(bytes) | WORDS_AT(bytes + 32);
        }
#pragma GCC unroll 4
        for (size_t i = 1; i <= count; i++) {
            tile.quotes_before[i] = found.quotes;
            found.quotes += (uint64_t)__builtin_popcountll(tile.quotes[i]);
            found.lines += (uint64_t)__builtin_popcountll(tile.newlines[i]);
        }
        for (size_t i = 0; i < count; i += 4)
            take_four_blocks(&found, &tile, 1 + i, cell_ends + first + i, row_ends + first + i);
        tile.quotes[0] = tile.quotes[count];
        tile.separators[0] = tile.separators[count];
        tile.newlines[0] = tile.newlines[count];
        tile.returns[0] = tile.returns[count];
    }
    scan->lines = found.lines;
    scan->regular = !JOINED(found.faults);
    scan->ascii = !(JOINED(found.all_bytes) & EACH_BYTE(0x80));
    scan->quoted_newlines = JOINED(found.quoted_newlines) != 0;
}

static void scan_portable(struct scan *scan, const char *bytes, size_t blocks, char separator)
{
    scan_blocks(scan, bytes, blocks, separator, portable_match);
}

VECTOR static void scan_vector(struct scan *scan, const char *bytes, size_t blocks, char separator)
{
    scan_blocks(scan, bytes, blocks, separator, vector_match);
}

_Alignas(CACHE_LINE) uint32_t bit_positions[256][8];

__attribute__((constructor)) static void fill_bit_positions(void)
{
    for (unsigned byte = 0; byte < 256; byte++)
        for (unsigned bits = byte, count = 0; bits; bits &= bits - 1)
            bit_positions[byte][count++] = (uint32_t)__builtin_ctz(bits);
}

void scan_text(struct scan *scan, enum scanner scanner, char *bytes, size_t length, char separator)
{
    const size_t padded = (length / SCAN_PADDING + 1) * SCAN_PADDING;
    scan->cell_ends = reserve(scan->cell_ends, &scan->capacity, 2 * padded / 64, sizeof(uint64_t));
    scan->row_ends = scan->cell_ends + padded / 64;
    /* The padding is never a fault: an LF may follow a CR, and a separator anything else. */
    memset(bytes + length, separator, SCAN_PADDING);
    if (length && bytes[length - 1] == '\r')
        bytes[length] = '\n';
    (scanner == SCANNER_VECTOR ? scan_vector : scan_portable)(scan, bytes, padded / 64, separator);
    size_t blocks = length / 64 + 1;
    scan->row_ends[blocks - 1] &= (1ULL << length % 64) - 1;
    while (blocks && !scan->row_ends[blocks - 1])
        blocks--;
    scan->length = blocks ? blocks * 64 - (size_t)__builtin_clzll(scan->row_ends[blocks - 1]) : 0;
    scan->lines -= text_count((struct text){ bytes + scan->length, padded - scan->length }, '\n');
}

void scan_free(struct scan *scan)
{
    free(scan->cell_ends);
}
