/* chips.c - reading the device table, and finding a chip in it. Holds the whole table. */
#include "chips.h"

static const unsigned char built_in[] = {
#include "devices.csv.inc"
};

/* With figures in this range, products of their ratios stay finite. */
static const double least_figure = 1e-9, greatest_figure = 1e18;

static const struct column chip_columns[CHIP_COLUMN_COUNT] = {
    [CHIP_VENDOR] = { "vendor", TYPE_TEXT, "the maker" },
    [CHIP_MODEL] = { "model", TYPE_TEXT, "the chip's name" },
    [CHIP_ARCHITECTURE] = { "architecture_type", TYPE_TEXT, "NPU or GPU", "architecture" },
    [CHIP_CUBE_FP16] = { "cube_fp16_tflops", TYPE_REAL, "dense peak of the matrix units in fp16" },
    [CHIP_CUBE_FP32] = { "cube_fp32_tflops", TYPE_REAL, "the same in true fp32" },
    [CHIP_CUBE_TF32] = { "cube_tf32_tflops", TYPE_REAL, "the same in TF32 or HF32" },
    [CHIP_VECTOR_FP16] = { "vector_fp16_tflops", TYPE_REAL, "peak of the vector units in fp16" },
    [CHIP_VECTOR_FP32] = { "vector_fp32_tflops", TYPE_REAL, "the same in fp32" },
    [CHIP_BANDWIDTH] = { "hbm_bandwidth", TYPE_REAL, "memory bandwidth, in TB/s" },
    [CHIP_INTERCONNECT] = { "interconnect_bandwidth", TYPE_REAL,
                            "bandwidth to other chips, both ways together, in GB/s" },
    [CHIP_CPU] = { "cpu", TYPE_REAL, "relative speed of the host" },
    [CHIP_MEMORY] = { "memory_gb", TYPE_REAL, "size of the memory; for information" },
    [CHIP_DIES] = { "dies", TYPE_REAL, "dies that the figures add up; a rank runs on one" },
    [CHIP_MATMUL_BOOST] = { "matmul_boost", TYPE_REAL,
                            "gain of matrix products beyond the peak figures" },
    [CHIP_ATTENTION_BOOST] = { "attention_boost", TYPE_REAL, "the same for fused attention" },
    [CHIP_EFFECTIVE_BANDWIDTH] = { "effective_bandwidth", TYPE_REAL,
                                   "refined model: TB/s to use in place of hbm_bandwidth" },
    [CHIP_KEEPS_BANDWIDTH_OF] = { "keeps_bandwidth_of", TYPE_TEXT,
                                  "classic model: the vendor whose chips it equals in bandwidth" },
    [CHIP_BASE] = { "base_chip", TYPE_TEXT,
                    "classic model: the chip through which its profiles are converted" },
    [CHIP_SOURCE] = { "source", TYPE_TEXT, "where the figures come from" },
    [CHIP_NOTES] = { "notes", TYPE_TEXT, "variants, and where the sources disagree" },
    [CHIP_ON_REQUEST] = { "on_request", TYPE_TEXT, "yes if it is a target only where it is named" },
};

const struct kind kind_chips = {
    .name = "devices",
    .help = "peak figures of chips",
    .columns = chip_columns,
    .count = CHIP_COLUMN_COUNT,
    .required = "vendor model",
};

static bool same_letters(struct text a, struct text b, bool skip_blanks)
{
    for (size_t i = 0, j = 0;; i++, j++) {
        while (skip_blanks && i < a.length && is_blank(a.at[i]))
            i++;
        while (skip_blanks && j < b.length && is_blank(b.at[j]))
            j++;
        if (i == a.length || j == b.length)
            return i == a.length && j == b.length;
        if (to_lower(a.at[i]) != to_lower(b.at[j]))
            return false;
    }
}

static bool ends_nocase(struct text text, struct text end)
{
    return text.length >= end.length &&
           same_letters(text_after(text, text.length - end.length), end, false);
}

static struct text last_word(struct text text)
{
    size_t start = text.length;
    while (start && !is_blank(text.at[start - 1]))
        start--;
    return text_after(text, start);
}

/* How well a name matches a chip, the best match first. */
enum name_match { SAME_ID, LOOSE_ID, LAST_WORD, WHOLE_MODEL, END_OF_MODEL, NO_MATCH };

static enum name_match name_match(const struct chip *chip, struct text name)
{
    const struct text model = value_text(chip->cells[CHIP_MODEL]);
    if (text_is(name, chip->id))
        return SAME_ID;
    if (same_letters(name, text_of(chip->id), true))
        return LOOSE_ID;
    if (same_letters(name, last_word(model), false))
        return LAST_WORD;
    if (same_letters(name, model, false))
        return WHOLE_MODEL;
    return name.length && ends_nocase(model, name) ? END_OF_MODEL : NO_MATCH;
}

/* The one chip that matches the name best. Otherwise NULL, and `message` lists the choices. */
static const struct chip *find(const struct chips *chips, struct text name, struct buffer *message)
{
    enum name_match best = NO_MATCH;
    for (size_t i = 0; i < chips->count; i++)
        best = MIN(best, name_match(&chips->items[i], name));

    const struct chip *found = NULL;
    size_t matches = 0;
    buffer_printf(message, "%s chip \"%.*s\"; choose from",
                  best == NO_MATCH ? "unknown" : "ambiguous", TEXT_ARGS(name));
    for (size_t i = 0; i < chips->count; i++) {
        if (name_match(&chips->items[i], name) != best)
            continue;
        found = &chips->items[i];
        buffer_printf(message, "%s %s", matches++ ? "," : "", found->id);
    }
    return best != NO_MATCH && matches == 1 ? found : NULL;
}

const struct chip *chips_resolve(const struct chips *chips, struct text name)
{
    struct buffer message = { 0 };
    const struct chip *chip = find(chips, text_trim(name), &message);
    if (!chip)
        diag_misuse("%s", buffer_string(&message));
    buffer_free(&message);
    return chip;
}

const struct chip *chips_base(const struct chips *chips, const struct chip *chip)
{
    if (!known(chip->cells[CHIP_BASE]))
        return chip;
    struct buffer message = { 0 };
    const struct chip *base = find(chips, value_text(chip->cells[CHIP_BASE]), &message);
    if (!base)
        diag_fatal("base_chip of %s: %s", chip->id, buffer_string(&message));
    buffer_free(&message);
    return base;
}

static bool of_family(const struct chip *chip, const char *space_and_name)
{
    return text_contains_nocase(text_of(chip->id), space_and_name) ||
           ends_nocase(text_of(chip->id), text_of(space_and_name + 1));
}

/* The value for a column that the table lacks. The tables of DrivingSDK's predictor have no such
 * columns; it infers these values from the chip's name. */
static struct value implied_cell(const struct chips *chips, const struct chip *chip,
                                 enum chip_column column)
{
    const bool is_950 = strstr(chip->id, "950");
    const bool is_950pr =
        strstr(chip->id, "950PR") && text_is(value_text(chip->cells[CHIP_VENDOR]), "Huawei");

    if (column == CHIP_MATMUL_BOOST && is_950)
        return real_value(1.2);
    if (column == CHIP_ATTENTION_BOOST && is_950)
        return real_value(2);
    if (column == CHIP_EFFECTIVE_BANDWIDTH && is_950pr)
        return real_value(MAX(1.6, chip_figure(chip, CHIP_BANDWIDTH)));
    if (column == CHIP_KEEPS_BANDWIDTH_OF && is_950pr)
        return chip->cells[CHIP_VENDOR];
    if (column == CHIP_DIES && ends_nocase(text_of(chip->id), text_of("910C")))
        return real_value(2);
    if (column == CHIP_BASE && of_family(chip, " 910C"))
        for (size_t i = 0; i < chips->count; i++)
            if (of_family(&chips->items[i], " 910B"))
                return string_value(chips->items[i].id);
    return UNKNOWN;
}

static bool has_valid_cells(const struct record *record)
{
    for (size_t i = 0; i < CHIP_COLUMN_COUNT; i++) {
        const struct value cell = record->values[i];
        const bool unnamed = i <= CHIP_MODEL && !known(cell);
        const bool absurd = cell.tag == TAG_REAL && cell.real != 0 &&
                            (cell.real < least_figure || cell.real > greatest_figure);
        if (unnamed)
            record_reject(record, "%s: expected a name, found nothing", chip_columns[i].name);
        if (absurd)
            record_reject(record, "%s: expected a figure from %g to %g, found %g",
                          chip_columns[i].name, least_figure, greatest_figure, cell.real);
        if (unnamed || absurd)
            return false;
    }
    const struct text answer = value_text(record->values[CHIP_ON_REQUEST]);
    if (!answer.length || text_is_nocase(answer, "yes") || text_is_nocase(answer, "no"))
        return true;
    record_reject(record, "on_request: expected yes or no, found \"%.*s\"", TEXT_ARGS(answer));
    return false;
}

static void take_chip(void *context, const struct record *record)
{
    struct chips *chips = context;
    if (!has_valid_cells(record))
        return;

    struct chip chip;
    for (size_t i = 0; i < CHIP_COLUMN_COUNT; i++)
        chip.cells[i] = value_copy(&chips->arena, record->values[i]);
    char *id = format("%.*s %.*s", TEXT_ARGS(value_text(chip.cells[CHIP_VENDOR])),
                      TEXT_ARGS(value_text(chip.cells[CHIP_MODEL])));
    chip.id = text_copy(&chips->arena, text_of(id)).at;
    free(id);

    for (size_t i = 0; i < chips->count; i++) {
        if (strcmp(chips->items[i].id, chip.id) == 0) {
            record_reject(record, "%s is in the table twice", chip.id);
            return;
        }
    }
    APPEND(chips, chip);
}

static bool read_table(struct chips *chips, struct reader *reader)
{
    struct schema schema;
    schema_init(&schema, &kind_chips);
    for (size_t column = 0; column < CHIP_COLUMN_COUNT; column++)
        SCHEMA_WANT(&schema, column);
    const struct consumer consumer = { .schema = &schema, .context = chips, .take = take_chip };
    const bool whole = reader_run(reader, &consumer, (struct read_settings){ .jobs = 1 });
    schema_free(&schema);

    for (enum chip_column column = 0; column < CHIP_COLUMN_COUNT; column++)
        for (size_t i = 0; i < chips->count && !layout_has(reader_layout(reader), column); i++)
            chips->items[i].cells[column] = implied_cell(chips, &chips->items[i], column);
    return whole;
}

void chips_load(struct chips *chips, const char *path)
{
    const struct text table = { (const char *)built_in, sizeof built_in };
    struct source *source =
        path ? source_open(path, NULL) : source_from_memory(table, "devices.csv");
    if (!source)
        exit_now(EXIT_BAD_DATA);

    *chips = (struct chips){ 0 };
    struct reader *reader = NULL;
    if (source->content == CONTENT_TABLE || source->content == CONTENT_NDJSON) {
        reader = reader_open(source, (struct candidates){ { &kind_chips }, all_kinds });
        if (!reader)
            exit_now(EXIT_BAD_DATA);
    }
    if (!reader || reader_layout(reader)->kind != &kind_chips)
        diag_fatal("%s: expected a device table, with the columns vendor and model; "
                   "prof-predict --list-devices writes one",
                   source->name);
    if (!read_table(chips, reader) || diag_failed())
        exit_now(EXIT_BAD_DATA);
    if (!chips->count)
        diag_fatal("%s: the device table has no rows", source->name);
    reader_close(reader);
    source_close(source);
}

void chips_free(struct chips *chips)
{
    free(chips->items);
    arena_free(&chips->arena);
}

void chips_list(const struct chips *chips, const struct options *options)
{
    struct schema schema;
    schema_init(&schema, NULL);
    schema_add_all(&schema, chip_columns, CHIP_COLUMN_COUNT);
    struct output *output = output_open(options, &schema);
    for (size_t i = 0; i < chips->count; i++)
        output_put(output, chips->items[i].cells);
    output_close(output);
    schema_free(&schema);
}
