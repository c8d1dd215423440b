/* fuzz.h - what every target offers: a check of any input, and a way to invent likely ones.
 * libFuzzer drives the check with inputs of its own; seeded.c drives it with the invented ones. */
#ifndef PROF_FUZZ_H
#define PROF_FUZZ_H

#include "base/text.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t fuzz_invent(uint8_t *to, size_t room, uint64_t seed);

#define CHECK(condition)                                                            \
    do {                                                                            \
        if (!(condition)) {                                                         \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition); \
            abort();                                                                \
        }                                                                           \
    } while (0)

static inline uint64_t random_word(uint64_t *state)
{
    *state += 0xa0761d6478bd642f;
    const uint128 product = (uint128)*state * (*state ^ 0xe7037ed1a0b428db);
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

static inline size_t random_below(uint64_t *state, size_t limit)
{
    return (size_t)(random_word(state) % limit);
}

#define RANDOM_ITEM(state, array) (array)[random_below(state, COUNT_OF(array))]

/* Frees `invented`, after copying what fits. */
static inline size_t hand_over(struct buffer *invented, uint8_t *to, size_t room)
{
    const size_t size = MIN(invented->length, room);
    memcpy(to, buffer_string(invented), size);
    buffer_free(invented);
    return size;
}

#endif
