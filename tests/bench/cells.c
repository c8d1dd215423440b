/* floor-cells FILE - counts the cells of a CSV file with libcsv, and does nothing with them. */
#include <csv.h>
#include <err.h>
#include <stdio.h>

static void count(void *cell, size_t length, void *cells)
{
    (void)cell;
    (void)length;
    ++*(size_t *)cells;
}

int main(int argc, char **argv)
{
    static char buffer[1 << 16];
    if (argc != 2)
        errx(2, "usage: floor-cells FILE");
    FILE *in = fopen(argv[1], "rb");
    struct csv_parser parser;
    if (!in || csv_init(&parser, 0))
        err(1, "%s", argv[1]);

    size_t cells = 0;
    for (size_t length; (length = fread(buffer, 1, sizeof buffer, in));)
        if (csv_parse(&parser, buffer, length, count, NULL, &cells) != length)
            errx(1, "%s: %s", argv[1], csv_strerror(csv_error(&parser)));
    if (ferror(in) || fclose(in))
        err(1, "%s", argv[1]);
    csv_fini(&parser, count, NULL, &cells);
    csv_free(&parser);
    printf("%zu\n", cells);
    return 0;
}
