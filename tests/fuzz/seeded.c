/* seeded.c - a fuzz target as a property test: seeded-NAME ROUNDS [DIR].
 * Checks the inputs that seeds 1 to ROUNDS invent; with DIR, also saves them as a corpus. */
#include "fuzz.h"

#include "base/number.h"

static void save(const char *directory, int64_t seed, const uint8_t *input, size_t size)
{
    char *path = format("%s/seed-%lld", directory, (long long)seed);
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(input, 1, size, file) == size && fclose(file) == 0);
    free(path);
}

int main(int argc, char **argv)
{
    static uint8_t input[4096];
    int64_t rounds;
    if (argc < 2 || !parse_integer(text_of(argv[1]), &rounds)) {
        fputs("usage: seeded-NAME ROUNDS [DIR]\n", stderr);
        return 2;
    }
    for (int64_t seed = 1; seed <= rounds; seed++) {
        const size_t size = fuzz_invent(input, sizeof input, (uint64_t)seed);
        if (argc > 2)
            save(argv[2], seed, input, size);
        LLVMFuzzerTestOneInput(input, size);
    }
    printf("%lld rounds passed\n", (long long)rounds);
    return 0;
}
