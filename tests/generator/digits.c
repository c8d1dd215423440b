/* digits.c - numbers as the profiler's files spell them. None is negative. */
#include "files.h"

#include <string.h>

struct digits fixed(int64_t value, int decimals)
{
    char backwards[sizeof(struct digits)];
    int length = 0;
    for (int place = 0; value || place <= decimals; place++, value /= 10) {
        if (place && place == decimals)
            backwards[length++] = '.';
        backwards[length++] = (char)('0' + value % 10);
    }
    struct digits digits = { "" };
    for (char *to = digits.text; length;)
        *to++ = backwards[--length];
    return digits;
}

struct digits trimmed(int64_t value, int decimals)
{
    for (; decimals > 1 && value % 10 == 0; decimals--)
        value /= 10;
    return fixed(value, decimals);
}

struct digits quotient(int64_t part, int64_t whole)
{
    return trimmed(whole ? (int64_t)((double)part * 20000 / (double)whole + 1) / 2 : 0, 4);
}

struct digits in_units(int64_t bytes, int64_t unit)
{
    struct digits digits = fixed(bytes / unit, 0);
    char *to = digits.text + strlen(digits.text);
    *to++ = '.';
    do {
        bytes = bytes % unit * 10;
        *to++ = (char)('0' + bytes / unit);
    } while (bytes % unit);
    return digits;
}
