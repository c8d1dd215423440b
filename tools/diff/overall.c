/* overall.c - a row for each figure of two runs, and for each setting that differs. Holds those. */
#include "overall.h"

#include "gate.h"
#include "run.h"
#include "setup.h"

enum { OUT_FIGURE, OUT_UNIT, OUT_BASE, OUT_OTHER, OUT_DELTA, OUT_DELTA_PCT, OUT_COUNT };

static const struct column columns[OUT_COUNT] = {
    [OUT_FIGURE] = { "figure", TYPE_TEXT, "what is compared, or the name of a setting" },
    [OUT_UNIT] = { "unit", TYPE_TEXT, "us, count or bytes; empty for a setting" },
    [OUT_BASE] = { "base", TYPE_ANY, "its value in BASE" },
    [OUT_OTHER] = { "other", TYPE_ANY, "its value in OTHER" },
    [OUT_DELTA] = { "delta", TYPE_ANY, "OTHER minus BASE" },
    [OUT_DELTA_PCT] = { "delta_pct", TYPE_REAL, "the delta as a share of BASE", .decimals = 2 },
};

static const char *unit_of(const struct figure *figure)
{
    return figure->type == TYPE_DURATION ? "us" : figure->type == TYPE_BYTES ? "bytes" : "count";
}

/* A column holds numbers of several units, so each is spelled here, in `room`. */
static struct value spelled(char room[NUMBER_ROOM], struct value number, enum type type)
{
    if (!known(number))
        return UNKNOWN;
    const char *end = print_number(room, number, &(struct column){ .type = type });
    return (struct value){ .at = room, .length = (uint32_t)(end - room), .tag = TAG_LITERAL };
}

static void put_figure(struct output *output, const struct figure *figure, struct value base,
                       struct value other)
{
    char rooms[OUT_COUNT][NUMBER_ROOM];
    const struct value delta = number_subtract(other, base);
    const struct value row[OUT_COUNT] = {
        [OUT_FIGURE] = string_value(figure->name),
        [OUT_UNIT] = string_value(unit_of(figure)),
        [OUT_BASE] = spelled(rooms[OUT_BASE], base, figure->type),
        [OUT_OTHER] = spelled(rooms[OUT_OTHER], other, figure->type),
        [OUT_DELTA] = spelled(rooms[OUT_DELTA], delta, figure->type),
        [OUT_DELTA_PCT] = number_percent(delta, base),
    };
    output_put(output, row);
}

static void put_difference(struct output *output, const struct difference *difference,
                           const struct operand *operands)
{
    const struct value base = difference->values[BASE], other = difference->values[OTHER];
    const struct value row[OUT_COUNT] = {
        [OUT_FIGURE] = difference->setting, [OUT_BASE] = base, [OUT_OTHER] = other
    };
    output_put(output, row);
    if (text_is(value_text(difference->setting), "level") && known(base) && known(other))
        diag_warn("%s was profiled at level %.*s and %s at level %.*s; the profiler's own cost "
                  "differs between levels, and is part of the difference",
                  operands[BASE].name, TEXT_ARGS(value_text(base)), operands[OTHER].name,
                  TEXT_ARGS(value_text(other)));
}

/* Nothing is said of what neither run records, such as the communication of a single card. */
static void warn_of_lacks(const struct run *run, const struct run *peer, const char *name)
{
    struct buffer lacking = { 0 }, partial = { 0 };
    for (size_t i = 0; i < RUN_FIGURE_COUNT; i++) {
        const size_t having = run->captures_with[i];
        if (!having && peer->captures_with[i])
            buffer_printf(&lacking, "%s%s", lacking.length ? ", " : "", run_figures[i].name);
        else if (having && having < run->captures)
            buffer_printf(&partial, "%s%s from %zu", partial.length ? ", " : "",
                          run_figures[i].name, having);
    }
    if (lacking.length)
        diag_warn("%s lacks the records for %s; those cells are empty", name,
                  buffer_string(&lacking));
    if (partial.length)
        diag_warn("%s gives %s of its %zu captures, since the others lack the records", name,
                  buffer_string(&partial), run->captures);
    if (run->is_partial && peer->is_marked && !peer->is_partial)
        diag_warn("%s has only one step, which lacks the gap to the next and so is a little too "
                  "short; the other run has whole steps",
                  name);
    buffer_free(&lacking);
    buffer_free(&partial);
}

static void compare(struct output *output, const struct options *options,
                    const struct operand *operands, const struct run *runs)
{
    for (size_t i = 0; i < RUN_FIGURE_COUNT; i++)
        put_figure(output, &run_figures[i], runs[BASE].figures[i], runs[OTHER].figures[i]);
    struct differences differences = setup_compare(operands, options);
    for (size_t i = 0; i < differences.count; i++)
        put_difference(output, &differences.items[i], operands);
    differences_free(&differences);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        warn_of_lacks(&runs[side], &runs[!side], operands[side].name);
}

static bool open_run(struct operand *operand, const struct options *options, const char *path)
{
    const bool opened = operand_open(operand, options, path, INPUT_READ_TWICE);
    if (opened && operand->is_empty)
        diag_error("%s: no whole step to compare", operand->name);
    return opened && !operand->is_empty;
}

void overall_compare(const struct options *options, bool counts_comm, const int64_t *limit_ppm)
{
    struct schema schema = { 0 };
    schema_add_all(&schema, columns, OUT_COUNT);
    struct output *output = output_open(options, &schema);

    struct operand operands[SIDE_COUNT];
    struct run runs[SIDE_COUNT];
    bool measured = true;
    for (size_t side = 0; side < SIDE_COUNT; side++)
        measured &= open_run(&operands[side], options, options->paths[side]);
    measured = measured && runs_measure(runs, operands, options, counts_comm);
    if (measured)
        compare(output, options, operands, runs);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        operand_close(&operands[side]);

    if (measured && limit_ppm)
        gate_judge_step(runs, *limit_ppm);
    output_close(output);
    schema_free(&schema);
}
