/* numbers.c - numbers and units: the short cuts agree with the general parser, that with the C
 * library, and whatever is printed reads back the same. */
#include "fuzz.h"

#include "io/field.h"
#include "io/vector_digits.h"

#include <inttypes.h>
#include <math.h>

static void check_printing(int64_t number)
{
    char ours[NUMBER_ROOM], theirs[NUMBER_ROOM];
    int64_t back;
    snprintf(theirs, sizeof theirs, "%" PRId64, number);
    CHECK(text_is((struct text){ ours, (size_t)(print_integer(ours, number) - ours) }, theirs));
    CHECK(parse_integer(text_of(theirs), &back) && back == number);
    snprintf(theirs, sizeof theirs, "%s%" PRId64 ".%03" PRId64, number < 0 ? "-" : "",
             (int64_t)llabs(number / US), (int64_t)llabs(number % US));
    CHECK(text_is((struct text){ ours, (size_t)(print_micros(ours, number) - ours) }, theirs));
    CHECK(parse_scaled(text_of(theirs), US, &back) && back == number);
    const int decimals = 1 + (int)((uint64_t)number % 7);
    const double real = (double)(number % 1000000000000) / pow(10, decimals);
    snprintf(theirs, sizeof theirs, "%.*f", decimals, real);
    CHECK(
        text_is((struct text){ ours, (size_t)(print_real(ours, real, decimals) - ours) }, theirs));
}

static void check_against_libc(struct text text)
{
    static const int64_t units[] = { 1, US, MS, KIB, MIB };
    double real, back;
    int64_t scaled;
    if (!parse_real(text, &real)) {
        CHECK(!parse_scaled(text, 1, &scaled));
        return;
    }
    char *end, printed[NUMBER_ROOM];
    CHECK(real == strtod(text.at, &end) && end == text.at + text.length);
    end = print_real(printed, real, 0);
    CHECK(parse_real((struct text){ printed, (size_t)(end - printed) }, &back) && back == real);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        const double expected = real * (double)units[i];
        if (parse_scaled(text, units[i], &scaled))
            CHECK(fabs((double)scaled - expected) <= 0.5 + fabs(expected) * 1e-15);
        else
            CHECK(fabs(expected) > 9.2e18);
    }
}

static void check_shortcuts(struct text text)
{
    static const enum type types[] = { TYPE_INTEGER, TYPE_DEVICE, TYPE_DURATION, TYPE_STAMP,
                                       TYPE_BYTES,   TYPE_REAL,   TYPE_ANY };
    struct converter converter = { .ascii = false };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        for (int mark = MARK_POINT; mark <= MARK_UNKNOWN; mark++) {
            const bool time = types[i] == TYPE_DURATION || types[i] == TYPE_STAMP;
            struct field field = { .type = types[i],
                                   .mark = (enum decimal_mark)mark,
                                   .unit = time ? US : 1 };
            struct value quick, careful;
            field.shortcut = field_shortcut(&field);
            const char *expected = field_convert(&field, text, &converter, &careful);
            if (try_shortcut(field.shortcut, text.at, text.length, &converter, &quick))
                CHECK(!expected && careful.tag == TAG_INTEGER && careful.integer == quick.integer);
        }
    }
    arena_free(&converter.arena);
}

/* Four cells: the text, and ever less of its start. Each is followed by the rest of the text. */
VECTOR static void check_vectors(struct text text)
{
    uint32_t bounds[4][2];
    for (size_t i = 0; i < 4; i++) {
        bounds[i][0] = UINT32_MAX;
        bounds[i][1] = (uint32_t)(text.length - MIN(i, text.length));
    }
    const struct four_cells cells = { text.at, (const uint32_t *)bounds, 2 };
    words integers, micros;
    const unsigned no_integer = four_integers(cells, &integers);
    const unsigned no_micros = four_micros(cells, &micros);
    for (size_t i = 0; i < 4; i++) {
        const struct text cell = { text.at, bounds[i][1] };
        int64_t careful;
        CHECK(no_integer >> i & 1 ||
              (parse_integer(cell, &careful) && careful == (int64_t)integers[i]));
        CHECK(no_micros >> i & 1 ||
              (parse_scaled(cell, US, &careful) && careful == (int64_t)micros[i]));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    char *padded = memcpy(allocate(size + 8, 1), data, size);
    const struct text text = { padded, size };
    struct range range;
    check_printing((int64_t)load_word(padded) >> size % 64);
    check_against_libc(text);
    check_shortcuts(text);
    if (scanner_best() == SCANNER_VECTOR)
        check_vectors(text);
    for (int quantity = QUANTITY_COUNT; quantity <= QUANTITY_SIZE; quantity++)
        if (parse_range(text, (enum quantity)quantity, &range))
            CHECK(range_holds(range, range.min) && range_holds(range, range.max));
    free(padded);
    return 0;
}

static void invent_digits(struct buffer *to, uint64_t *seed, size_t most)
{
    for (size_t left = random_below(seed, most + 1); left; left--)
        buffer_add_char(to, (char)('0' + random_below(seed, 10)));
}

size_t fuzz_invent(uint8_t *to, size_t room, uint64_t seed)
{
    static const char *const signs[] = { "", "", "", "", "-", "+" };
    static const char *const marks[] = { ".", ".", ".", "", ",", " ", ".." };
    static const char *const tails[] = { "", "", "", "", "\t", "e-05", "E+15", "ms", "KiB", ",5" };
    struct buffer text = { 0 };
    buffer_add_string(&text, RANDOM_ITEM(&seed, signs));
    invent_digits(&text, &seed, random_below(&seed, 2) ? 5 : 20);
    buffer_add_string(&text, RANDOM_ITEM(&seed, marks));
    invent_digits(&text, &seed, random_below(&seed, 4) ? 3 : random_below(&seed, 2) ? 7 : 30);
    buffer_add_string(&text, RANDOM_ITEM(&seed, tails));
    return hand_over(&text, to, room);
}
