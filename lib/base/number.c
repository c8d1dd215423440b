/* number.c - exact numbers to and from text. */
#include "number.h"

#include "diag.h"

#include <math.h>
#include <stdio.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "digits are handled a word at a time");

/* The digits that a decimal keeps: times the largest unit, 2^40, they fit in 128 bits. */
enum { KEPT_DIGITS = 26 };

/* digits * 10^exponent */
struct decimal {
    uint128 digits;
    int64_t exponent;
    bool negative;
};

static const double powers_of_ten[] = { 1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                        1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                        1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22 };

static bool take_sign(struct text *text)
{
    const bool negative = text->length && text->at[0] == '-';
    if (negative || (text->length && text->at[0] == '+'))
        *text = text_after(*text, 1);
    return negative;
}

static bool parse_exponent(struct text text, int64_t *exponent)
{
    const bool negative = take_sign(&text);
    int64_t size = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!is_digit(text.at[i]))
            return false;
        size = MIN(size * 10 + (text.at[i] - '0'), (int64_t)INT32_MAX);
    }
    *exponent += negative ? -size : size;
    return text.length > 0;
}

static bool parse_decimal(struct text text, struct decimal *decimal)
{
    *decimal = (struct decimal){ .negative = take_sign(&text) };
    size_t i = 0, seen = 0, kept = 0;
    for (bool fraction = false; i < text.length; i++) {
        if (text.at[i] == '.' && !fraction) {
            fraction = true;
            continue;
        }
        if (!is_digit(text.at[i]))
            break;
        seen++;
        if (kept < KEPT_DIGITS) {
            decimal->digits = decimal->digits * 10 + (unsigned)(text.at[i] - '0');
            kept += decimal->digits != 0;
            decimal->exponent -= fraction;
        } else {
            decimal->exponent += !fraction;
        }
    }
    if (!seen || i == text.length)
        return seen;
    return to_lower(text.at[i]) == 'e' &&
           parse_exponent(text_after(text, i + 1), &decimal->exponent);
}

static bool apply_sign(uint128 size, bool negative, int64_t *result)
{
    if (size > (uint128)INT64_MAX + negative)
        return false;
    *result = (int64_t)(negative ? -(int128)size : (int128)size);
    return true;
}

bool parse_integer(struct text text, int64_t *result)
{
    const bool negative = text_starts(text, "-");
    uint64_t size = 0;
    for (size_t i = negative; i < text.length; i++) {
        if (!is_digit(text.at[i]) || size > INT64_MAX / 10)
            return false;
        size = size * 10 + (unsigned)(text.at[i] - '0');
    }
    return text.length > negative && apply_sign(size, negative, result);
}

bool parse_scaled(struct text text, int64_t unit, int64_t *result)
{
    struct decimal decimal;
    uint128 size;
    if (!parse_decimal(text, &decimal) ||
        __builtin_mul_overflow(decimal.digits, (uint64_t)unit, &size))
        return false;
    for (; decimal.exponent > 0 && size; decimal.exponent--) {
        if (size > INT64_MAX)
            return false;
        size *= 10;
    }
    if (decimal.exponent < -38) {
        size = 0;
    } else if (decimal.exponent < 0) {
        uint128 divisor = 1;
        for (; decimal.exponent < 0; decimal.exponent++)
            divisor *= 10;
        size = (size + divisor / 2) / divisor;
    }
    return apply_sign(size, decimal.negative, result);
}

bool parse_real(struct text text, double *result)
{
    struct decimal decimal;
    if (!parse_decimal(text, &decimal))
        return false;
    /* Both operands are exact as doubles, so the quotient is correctly rounded. */
    if (decimal.digits < 1ULL << 53 && decimal.exponent <= 0 &&
        -decimal.exponent < (int64_t)COUNT_OF(powers_of_ten)) {
        const double size = (double)(uint64_t)decimal.digits / powers_of_ten[-decimal.exponent];
        *result = decimal.negative ? -size : size;
        return true;
    }
    /* No tool calls setlocale(), so strtod() expects a decimal point. */
    char *copy = format("%.*s", TEXT_ARGS(text));
    *result = strtod(copy, NULL);
    free(copy);
    return isfinite(*result);
}

int64_t unit_size(struct text name, enum quantity quantity)
{
    static const struct {
        enum quantity quantity;
        int64_t size;
        const char *names;
    } units[] = {
        { QUANTITY_TIME, NS, "ns" },
        { QUANTITY_TIME, US, "us|\u00b5s|\u03bcs" },
        { QUANTITY_TIME, MS, "ms" },
        { QUANTITY_TIME, SECOND, "s" },
        { QUANTITY_SIZE, 1, "b|byte|bytes" },
        { QUANTITY_SIZE, KIB, "k|kb|kib" },
        { QUANTITY_SIZE, MIB, "m|mb|mib" },
        { QUANTITY_SIZE, GIB, "g|gb|gib" },
        { QUANTITY_SIZE, (int64_t)GIB * KIB, "t|tb|tib" },
    };
    char lower[8];
    if (name.length > sizeof lower)
        return 0;
    for (size_t i = 0; i < name.length; i++)
        lower[i] = to_lower(name.at[i]);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (units[i].quantity == quantity &&
            list_has(units[i].names, '|', (struct text){ lower, name.length }))
            return units[i].size;
    return 0;
}

bool parse_quantity(struct text text, enum quantity quantity, int64_t *result)
{
    text = text_trim(text);
    if (quantity == QUANTITY_COUNT)
        return parse_integer(text, result);
    struct text number = text;
    while (number.length && !is_digit(number.at[number.length - 1]))
        number.length--;
    const struct text name = text_trim(text_after(text, number.length));
    const int64_t bare = quantity == QUANTITY_TIME ? US : 1;
    const int64_t unit = name.length ? unit_size(name, quantity) : bare;
    return unit && parse_scaled(number, unit, result);
}

bool parse_range(struct text text, enum quantity quantity, struct range *range)
{
    *range = (struct range){ true, INT64_MIN, INT64_MAX };
    const char *dots = memmem(text.at, text.length, "..", 2);
    if (!dots)
        return parse_quantity(text, quantity, &range->min) &&
               parse_quantity(text, quantity, &range->max);
    const struct text low = { text.at, (size_t)(dots - text.at) };
    const struct text high = text_after(text, low.length + 2);
    return (!low.length || parse_quantity(low, quantity, &range->min)) &&
           (!high.length || parse_quantity(high, quantity, &range->max)) &&
           range->min <= range->max;
}

int64_t checked_narrow(int128 number)
{
    if (number < INT64_MIN || number > INT64_MAX)
        diag_fatal("a sum overflows 64 bits (292 years, or 8 EiB): look for an absurd value in "
                   "the input");
    return (int64_t)number;
}

int64_t divide_rounded(int128 dividend, int64_t divisor)
{
    const int64_t half = (dividend < 0) == (divisor < 0) ? divisor / 2 : -(divisor / 2);
    return checked_narrow((dividend + half) / divisor);
}

int64_t checked_add(int64_t a, int64_t b)
{
    return checked_narrow((int128)a + b);
}

int64_t checked_subtract(int64_t a, int64_t b)
{
    return checked_narrow((int128)a - b);
}

struct triple triples[1000];

__attribute__((constructor)) static void fill_triples(void)
{
    for (unsigned n = 0; n < COUNT_OF(triples); n++) {
        struct triple *triple = &triples[n];
        const char digits[6] = { '.', (char)('0' + n / 100), (char)('0' + n / 10 % 10),
                                 (char)('0' + n % 10) };
        triple->length = (uint8_t)(1 + (n >= 10) + (n >= 100));
        memcpy(triple->fraction, digits, sizeof triple->fraction);
        memcpy(triple->leading, digits + 4 - triple->length, sizeof triple->leading);
    }
}

char *print_millions(char *to, uint64_t size)
{
    const uint32_t rest = (uint32_t)(size % 1000000);
    return print_triple(print_triple(print_size(to, size / 1000000), rest / 1000), rest % 1000);
}

/* number / 10^decimals. The fraction is printed behind a 1, which keeps its zeros and then becomes
 * the point. */
static char *print_fixed(char *to, int64_t number, int decimals)
{
    const uint64_t size = print_sign(&to, number), unit = (uint64_t)powers_of_ten[decimals];
    char *point = print_size(to, size / unit), *end = print_size(point, unit + size % unit);
    *point = '.';
    return end;
}

char *print_real(char *to, double number, int decimals)
{
    if (decimals > 0 && decimals < 8 && fabs(number) * powers_of_ten[decimals] < 1e18)
        return print_fixed(to, llround(number * powers_of_ten[decimals]), decimals);
    if (decimals > 0 && decimals < 20 && fabs(number) < 1e20)
        return to + snprintf(to, NUMBER_ROOM, "%.*f", decimals, number);
    if (fabs(number) < 1e15 && number == trunc(number))
        return print_integer(to, (int64_t)number);
    for (int digits = 15;; digits++) {
        const int length = snprintf(to, NUMBER_ROOM, "%.*g", digits, number);
        if (digits == 17 || strtod(to, NULL) == number)
            return to + length;
    }
}
