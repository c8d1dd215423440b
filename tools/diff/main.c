/* main.c - prof-diff: two record streams, or two profiles, compared.
 * Holds a row for each key of a summary, and about 120 bytes for each pair of events. */
#include "gate.h"
#include "overall.h"
#include "result.h"

/* The default of --min-size in prof-memory components. */
enum { COMPONENT_CUT = 100 * MIB };

static struct settings settings;
static const char *delta_range, *min_size, *fail_over;
static bool overall;

static const struct flag flags[] = {
    { 0, "overall", NULL, FLAG_SWITCH, &overall,
      "compare whole runs: the step, its parts, memory, settings" },
    { 'g', "by", "COLS", FLAG_STRING, &settings.by, "join on these columns; none compares totals" },
    { 0, "value", "COLS", FLAG_STRING, &settings.values,
      "compare these; the first is the main one" },
    { 0, "per-step", NULL, FLAG_SWITCH, &settings.per_step,
      "divide totals by each side's steps and ranks" },
    { 0, "delta", "MIN..MAX", FLAG_STRING, &delta_range, "keep differences in this range" },
    { 0, "min-size", "SIZE", FLAG_STRING, &min_size, "keep rows that reach SIZE on either side" },
    { 0, "fail-over", "PERCENT", FLAG_STRING, &fail_over,
      "exit 3 if the main figure's sum, or the step, grows by more" },
    { 0, "sum", NULL, FLAG_SWITCH, &settings.sum, "add up the events of a key" },
    { 0, "pair", NULL, FLAG_SWITCH, &settings.pair, "pair the rows of a key in order" },
    { 0, "comm", NULL, FLAG_SWITCH, &settings.comm, "count communication among summed kernels" },
    { 0 },
};

static const struct command command = {
    .name = "prof-diff",
    .purpose = "compare two profiles, or any two record streams",
    .operands = "BASE OTHER",
    .examples = "prof-diff --overall old new | prof-table\n"
                "prof-diff --overall old new --fail-over 5%\n"
                "prof-diff old new --per-step | prof-table\n"
                "prof-diff <(prof-steps old) <(prof-steps new) --value step_us,free_us\n"
                "prof-diff <(prof-memory tensors run -r 0) <(prof-memory tensors run -r 1)\n",
    .flags = flags,
    .without = "shard",
};

/* A run as a whole has no keys to choose, and its kinds of record share only ranks and steps. */
static void check_overall_usage(const struct selection *selection)
{
    const struct {
        const char *name;
        bool is_given;
    } refused[] = {
        { "by", settings.by },
        { "value", settings.values },
        { "sum", settings.sum },
        { "pair", settings.pair },
        { "delta", delta_range },
        { "min-size", min_size },
        { "time", selection->time.given },
        { "name", selection->name },
        { "where", selection->where },
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        if (refused[i].is_given)
            diag_misuse("--overall compares whole runs, and takes no --%s", refused[i].name);
}

static void check_usage(const struct options *options)
{
    if (overall)
        check_overall_usage(&options->selection);
    if (settings.pair && (settings.sum || settings.per_step))
        diag_misuse("--pair keeps rows apart, and --%s adds them up",
                    settings.sum ? "sum" : "per-step");
    if (options->list_columns && !options->path_count)
        return;
    options_need_input(options);
    if (options->path_count != SIDE_COUNT)
        diag_misuse("expected two operands, BASE and OTHER, found %zu; - is stdin",
                    options->path_count);
    if (is_standard_stream(options->paths[BASE]) && is_standard_stream(options->paths[OTHER]))
        diag_misuse("only one of BASE and OTHER can be stdin");
}

static struct value parse_bound(const struct figure *figure, struct text text, const char *option)
{
    struct value bound = UNKNOWN;
    if (text.length && !figure_parse(figure, text, &bound))
        diag_misuse("%s: expected an amount of %s, found \"%.*s\"", option, figure->name,
                    TEXT_ARGS(text));
    return bound;
}

/* The units that the bounds take depend on the main figure. */
static struct filter parse_filter(const struct figure *figure)
{
    const char *range = delta_range ? delta_range : "", *dots = strstr(range, "..");
    const struct text min = dots ? (struct text){ range, (size_t)(dots - range) } : text_of(range);
    const struct filter filter = {
        .min_delta = parse_bound(figure, min, "--delta"),
        .max_delta = parse_bound(figure, dots ? text_of(dots + 2) : min, "--delta"),
        .min_size = parse_bound(figure, text_of(min_size ? min_size : ""), "--min-size"),
    };
    if (known(filter.min_delta) && value_compare(filter.min_delta, filter.max_delta) > 0)
        diag_misuse("--delta: expected MIN..MAX with the smaller first, found \"%s\"", range);
    return filter;
}

/* If --min-size has already dropped a component of 99 MiB from one side, 101 MiB on the other shows
 * as a growth of 101. */
static void warn_of_cut(const struct join *join, const struct operand *operands)
{
    if (strcmp(join->basis->figures.items[0].name, "reserved_bytes") != 0 ||
        operand_header_has(&operands[BASE], text_of("allocated_bytes")))
        return;
    bool lacks[SIDE_COUNT] = { false }, is_uncut[SIDE_COUNT] = { false };
    for (size_t i = 0; i < join->pairs.count; i++) {
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            const struct row *row = join->pairs.items[i].rows[side];
            lacks[side] |= !row;
            is_uncut[side] |=
                row && value_compare(row->figures[0], integer_value(COMPONENT_CUT)) < 0;
        }
    }
    for (size_t side = 0; side < SIDE_COUNT; side++)
        if (lacks[side] && !is_uncut[side])
            diag_warn("%s lacks a component that may only be under the size cut; give "
                      "prof-memory --min-size 0, and cut here with --min-size 100MiB",
                      operands[side].name);
}

/* An input of 0 bytes, and a rank or step that is not there, have had their own warnings. */
static void warn_of_empty_sides(const struct side *sides, const struct operand *operands,
                                const struct selection *selection)
{
    for (size_t side = 0; side < SIDE_COUNT; side++)
        if (!sides[side].rows && sides[!side].rows && !operands[side].is_empty)
            diag_warn("%s has no rows, so all of the other's show as %s", operands[side].name,
                      side == BASE ? "added" : "removed");
    if (!sides[BASE].rows && !sides[OTHER].rows && !selection->ranks && !selection->steps &&
        !operands[BASE].is_empty && !operands[OTHER].is_empty)
        diag_warn("neither side has any rows");
}

static void compare(const struct options *options, struct operand *operands,
                    const struct basis *basis, const int64_t *limit_ppm)
{
    const struct filter filter = parse_filter(&basis->figures.items[0]);
    struct side sides[SIDE_COUNT];
    bool both_read = true;
    for (size_t side = 0; side < SIDE_COUNT; side++)
        both_read &= side_read(&sides[side], &operands[side], basis, options) || sides[side].rows;
    if (both_read && options->path_count && !limit_ppm)
        warn_of_empty_sides(sides, operands, &options->selection);
    if (both_read) {
        struct join join;
        struct schema schema = { 0 };
        join_make(&join, basis, sides);
        warn_of_cut(&join, operands);
        result_columns(&schema, &join);
        struct output *output = output_open(options, &schema);
        result_write(output, &schema, &join, &filter);
        if (limit_ppm)
            gate_judge(&join, sides, *limit_ppm);
        if (limit_ppm && !diag_failed())
            gate_check_step(operands, options, *limit_ppm);
        output_close(output);
        schema_free(&schema);
        join_free(&join);
    }
    for (size_t side = 0; side < SIDE_COUNT; side++)
        side_free(&sides[side]);
}

static void compare_by_key(const struct options *options, const int64_t *limit_ppm)
{
    struct operand operands[SIDE_COUNT];
    struct basis basis = { 0 };
    bool opened = true;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        if (options->path_count)
            opened &=
                operand_open(&operands[side], options, options->paths[side], INPUT_ASKED_ONCE);
        else
            operand_as_profile(&operands[side]);
    }
    if (opened && basis_make(&basis, &settings, operands))
        compare(options, operands, &basis, limit_ppm);

    basis_free(&basis);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        operand_close(&operands[side]);
}

int main(int argc, char **argv)
{
    struct options options;
    options_parse(&options, &command, argc, argv);
    check_usage(&options);
    const int64_t limit_ppm = fail_over ? gate_parse(fail_over) : 0;
    if (overall)
        overall_compare(&options, settings.comm, fail_over ? &limit_ppm : NULL);
    else
        compare_by_key(&options, fail_over ? &limit_ppm : NULL);
    options_free(&options);
    return (int)diag_finish();
}
