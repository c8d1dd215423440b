/* vector_digits.c - the table by which short times are read. */
#include "vector_digits.h"

enum { WHOLE_DIGITS = 5, DECIMALS = 3, ZERO = 0x80, NO_DIGIT = 15 };

uint8_t micros_shuffles[9][16][8];

static void fill_shuffle(uint8_t *shuffle, int length, int point)
{
    for (int lane = 0; lane < WHOLE_DIGITS + DECIMALS; lane++) {
        const int from = point - WHOLE_DIGITS + lane + (lane >= WHOLE_DIGITS);
        shuffle[lane] = from >= 0 && from < length ? (uint8_t)from : ZERO;
    }
    if (!point || point > WHOLE_DIGITS || length > point + 1 + DECIMALS)
        shuffle[0] = NO_DIGIT;
}

/* A point beyond the number's end is another cell's. */
__attribute__((constructor)) static void fill_shuffles(void)
{
    for (int length = 1; length <= 8; length++)
        for (int point = 0; point <= 8; point++)
            fill_shuffle(micros_shuffles[length][point], length, MIN(point, length));
}
