/* gate.c - the performance gate. Unknown figures make it fail, never pass. Holds two sums. */
#include "gate.h"

#include <math.h>
#include <stdio.h>

enum { PPM = 1000000, PPM_IN_PERCENT = PPM / 100 };

int64_t gate_parse(const char *percentage)
{
    struct text number = text_of(percentage);
    int64_t ppm;
    number.length -= text_ends(number, "%");
    if (!parse_scaled(number, PPM_IN_PERCENT, &ppm))
        diag_misuse("--fail-over: expected a percentage such as 5%%, found \"%s\"", percentage);
    return ppm;
}

/* Sums the main figure as the result shows it; false if some row's figure is unknown. */
static bool add_up(const struct join *join, struct value sums[SIDE_COUNT])
{
    const struct figure *figure = &join->basis->figures.items[0];
    bool any = false;
    for (size_t i = 0; i < join->pairs.count; i++) {
        const struct value base = join_figure(join, &join->pairs.items[i], BASE, 0);
        const struct value other = join_figure(join, &join->pairs.items[i], OTHER, 0);
        /* Some components have no such level at all: APP is only ever reserved. */
        if (figure->merge == MERGE_MAX && !known(base) && !known(other))
            continue;
        sums[BASE] = number_add(sums[BASE], base);
        sums[OTHER] = number_add(sums[OTHER], other);
        any = true;
    }
    /* Where ranks or steps are keys, each has its own rows, so divide by their number. */
    for (size_t side = 0; join->basis->per_step && side < SIDE_COUNT; side++)
        sums[side] = figure_divide(figure, sums[side],
                                   (int64_t)groups_count(join->extents[side].units_by_key));
    return any && known(sums[BASE]) && known(sums[OTHER]);
}

static bool exceeds(const struct value sums[SIDE_COUNT], int64_t limit_ppm)
{
    const struct value base = sums[BASE], growth = number_subtract(sums[OTHER], base);
    if (growth.tag == TAG_INTEGER && base.tag == TAG_INTEGER)
        return (int128)growth.integer * PPM >
               (base.integer < 0 ? -(int128)base.integer : base.integer) * limit_ppm;
    const struct value allowed = real_value(fabs(number_as_real(base)) * (double)limit_ppm / PPM);
    return number_as_real(number_subtract(growth, allowed)) > 0;
}

/* The caller frees the sentence. */
static struct buffer describe_excess(const struct figure *figure,
                                     const struct value sums[SIDE_COUNT], int64_t limit_ppm)
{
    const struct column column = { .name = figure->name, .type = figure->type };
    const struct value percent =
        number_percent(number_subtract(sums[OTHER], sums[BASE]), sums[BASE]);
    struct buffer line = { 0 };
    visible_append(&line, text_of(figure->name));
    buffer_add_string(&line, " went from ");
    value_append(&line, sums[BASE], &column);
    buffer_add_string(&line, " to ");
    value_append(&line, sums[OTHER], &column);
    if (known(percent))
        buffer_printf(&line, " (%+.2f%%)", percent.real);
    buffer_printf(&line, ", over the limit of %g%%", (double)limit_ppm / PPM_IN_PERCENT);
    return line;
}

/* The verdict is neither a warning nor bad data, so -q and --strict leave it alone. */
static void judge(const struct figure *figure, const struct value sums[SIDE_COUNT],
                  int64_t limit_ppm)
{
    if (!exceeds(sums, limit_ppm))
        return;
    struct buffer line = describe_excess(figure, sums, limit_ppm);
    diag_clear_progress();
    fprintf(stderr, "%s: %s\n", diag_settings.tool, buffer_string(&line));
    buffer_free(&line);
    diag_adopt(EXIT_OVER_LIMIT);
}

void gate_judge(const struct join *join, const struct side sides[SIDE_COUNT], int64_t limit_ppm)
{
    const struct figure *figure = &join->basis->figures.items[0];
    struct value sums[SIDE_COUNT] = { integer_value(0), integer_value(0) };
    for (size_t side = 0; side < SIDE_COUNT; side++)
        if (!sides[side].rows)
            diag_error("%s: no records, so --fail-over has nothing to judge", sides[side].name);
    if (diag_failed())
        return;
    if (!add_up(join, sums)) {
        diag_error(
            "--fail-over cannot add up %s, which some rows lack; leave them out with --where",
            figure->name);
        return;
    }
    judge(figure, sums, limit_ppm);
}

/* The step as messages name it, with its unit. */
static const struct figure step_figure = { "step_us", TYPE_DURATION };

void gate_judge_step(const struct run runs[SIDE_COUNT], int64_t limit_ppm)
{
    const struct value steps[] = { runs[BASE].figures[RUN_STEP], runs[OTHER].figures[RUN_STEP] };
    if (runs[BASE].is_marked != runs[OTHER].is_marked)
        diag_error("--fail-over cannot judge a step against a whole capture; mark the steps of "
                   "both runs, or of neither");
    if (!diag_failed())
        judge(&step_figure, steps, limit_ppm);
}

static bool may_have_steps(const struct operand *operand)
{
    return operand->path && operand->schema.kind == &kind_kernels;
}

void gate_check_step(const struct operand operands[SIDE_COUNT], const struct options *options,
                     int64_t limit_ppm)
{
    struct run runs[SIDE_COUNT];
    if (diag_settings.quiet || !may_have_steps(&operands[BASE]) ||
        !may_have_steps(&operands[OTHER]) || !runs_measure_steps(runs, operands, options) ||
        runs[BASE].is_marked != runs[OTHER].is_marked)
        return;
    const struct value steps[] = { runs[BASE].figures[RUN_STEP], runs[OTHER].figures[RUN_STEP] };
    if (!exceeds(steps, limit_ppm))
        return;

    /* Scripts count on this gate to judge the kernels alone, also with --strict. */
    struct buffer line = describe_excess(&step_figure, steps, limit_ppm);
    diag_caution("the kernels pass, but %s%s; --overall --fail-over judges the step",
                 buffer_string(&line),
                 runs[BASE].is_marked ? "" : ", with each capture as one step");
    buffer_free(&line);
}
