/* breakdown.c - steps, the profiler's or derived, one by one or as means.
 * Holds one row for each row of the result, and the numbers of each device's first and last step.
 * The steps wait in a spool until those are known. */
#include "views.h"

#include <inttypes.h>

enum { STEP_KEY_COUNT = STEP_STEP + 1 };

/* A step waits with the input's own `partial`, which this tool may have written. */
enum { SAID_PARTIAL = STEP_COLUMN_COUNT, SPOOLED_COLUMN_COUNT };

/* The times that are averaged, and the other figures. */
enum figure {
    LENGTH,
    COMPUTING,
    EXPOSED,
    FREE,
    OVERLAPPED,
    COMMUNICATING,
    BUBBLE,
    PREPARING,
    TIME_COUNT,
    COMPUTING_SHARE = TIME_COUNT,
    EXPOSED_SHARE,
    FREE_SHARE,
    HIDDEN_SHARE,
    STEP_COUNT,
    SHORTEST,
    LONGEST,
    PARTIAL,
    FIGURE_COUNT
};

static const enum step_column time_sources[TIME_COUNT] = {
    [COMPUTING] = STEP_COMPUTING,   [EXPOSED] = STEP_COMM_EXPOSED, [FREE] = STEP_FREE,
    [OVERLAPPED] = STEP_OVERLAPPED, [COMMUNICATING] = STEP_COMM,   [BUBBLE] = STEP_BUBBLE,
    [PREPARING] = STEP_PREPARING,
};

/* Times that are also columns of kind_steps take their descriptions from there. */
static const struct column figure_columns[FIGURE_COUNT] = {
    [LENGTH] = { "step_us", TYPE_DURATION, "computing, exposed communication and free together" },
    [COMPUTING_SHARE] = { "computing_pct", TYPE_REAL, "computing's share of the step",
                          .decimals = 2 },
    [EXPOSED_SHARE] = { "comm_exposed_pct", TYPE_REAL, "exposed communication's share of the step",
                        .decimals = 2 },
    [FREE_SHARE] = { "free_pct", TYPE_REAL, "free time's share of the step", .decimals = 2 },
    [HIDDEN_SHARE] = { "overlap_pct", TYPE_REAL, "the share of communication that computing hides",
                       .decimals = 2 },
    [STEP_COUNT] = { "count", TYPE_INTEGER, "number of steps in the mean" },
    [SHORTEST] = { "min_step_us", TYPE_DURATION, "the shortest of them" },
    [LONGEST] = { "max_step_us", TYPE_DURATION, "the longest of them" },
    [PARTIAL] = { "partial", TYPE_TEXT,
                  "yes for a capture's last step, which lacks the gap to the next",
                  .trailing = true },
};

struct row {
    int128 totals[TIME_COUNT];
    bool lacks[TIME_COUNT];
    int64_t count, shortest, longest;
    bool has_whole, has_partial;
};

/* The marked steps of one device in one capture; unknown if it has none. */
struct step_range {
    struct value first, last;
};

enum standing { STANDS_WHOLE, STANDS_ALONE, STANDS_LAST, STANDS_OUTSIDE };

struct breakdown {
    const struct request *request;
    struct grouping grouping;
    bool by_step;
    struct occupancy *occupancy;
    struct spool *steps;
    struct groups *ranges;
    int64_t step_count, negative_count;
    char *first_negative;
    size_t partial; /* the input's column, or NOT_FOUND */
};

/* The key ends in a serial number unless means were asked for, so that steps which cannot be told
 * apart, as those of two lone files, keep their own rows. */
static struct row *row_of(struct breakdown *breakdown, const struct value *step)
{
    const struct keys *keys = &breakdown->grouping.keys;
    struct value *key = allocate(keys->count + 1, sizeof *key);
    for (size_t i = 0; i < keys->count; i++)
        key[i] = step[keys->items[i]];
    if (!breakdown->request->options.by)
        key[keys->count] = integer_value(breakdown->step_count++);
    struct row *row = groups_get(breakdown->grouping.groups, key, NULL);
    free(key);
    return row;
}

static void add_step(struct row *row, const struct value *step, enum standing standing)
{
    const struct value length = step_length(step);
    for (enum figure i = 0; i < TIME_COUNT; i++) {
        const struct value time = i == LENGTH ? length : step[time_sources[i]];
        if (known(time))
            row->totals[i] += time.integer;
        else
            row->lacks[i] = true;
    }
    row->shortest = row->count ? MIN(row->shortest, length.integer) : length.integer;
    row->longest = row->count ? MAX(row->longest, length.integer) : length.integer;
    row->count++;
    row->has_whole |= standing == STANDS_WHOLE;
    row->has_partial |= standing == STANDS_ALONE || standing == STANDS_LAST;
}

/* Lone files that name no rank or capture are a capture each. */
static struct step_range *range_of(struct breakdown *breakdown, const struct record *record)
{
    const struct value *step = record->values;
    const bool is_lone = !known(step[COL_RANK]) && !known(step[COL_CAPTURE]);
    const struct value key[] = { step[COL_RANK], step[COL_CAPTURE], step[COL_DEVICE], step[COL_DIR],
                                 is_lone ? string_value(record->path) : UNKNOWN };
    return groups_get(breakdown->ranges, key, NULL);
}

static void note_number(void *breakdown, unsigned worker, const struct record *record)
{
    (void)worker;
    const struct value number = record->values[STEP_STEP];
    struct step_range *range = range_of(breakdown, record);
    if (known(number) && (!known(range->first) || number.integer < range->first.integer))
        range->first = number;
    if (known(number) && (!known(range->last) || number.integer > range->last.integer))
        range->last = number;
}

static enum standing standing_of(const struct value *step, const struct step_range *range)
{
    const struct value number = step[STEP_STEP];
    if (!known(number))
        return known(range->last) ? STANDS_OUTSIDE : STANDS_ALONE;
    if (number.integer < range->last.integer || text_is(value_text(step[SAID_PARTIAL]), "no"))
        return STANDS_WHOLE;
    return number.integer > range->first.integer ? STANDS_LAST : STANDS_ALONE;
}

static void group_steps(struct breakdown *breakdown)
{
    const struct request *request = breakdown->request;
    int64_t outside_count = 0;
    spool_rewind(breakdown->steps);
    for (const struct record *record; (record = spool_next(breakdown->steps));) {
        const struct value *step = record->values;
        const enum standing standing = standing_of(step, range_of(breakdown, record));
        if (!number_list_holds(request->steps, step[STEP_STEP]) ||
            (request->whole && (standing == STANDS_LAST || standing == STANDS_OUTSIDE)))
            continue;
        if (standing == STANDS_OUTSIDE && !breakdown->by_step)
            outside_count++;
        else
            add_step(row_of(breakdown, step), step, standing);
    }
    if (outside_count)
        diag_warn("the means leave out tasks that belong to no step; devices with such tasks: "
                  "%" PRId64,
                  outside_count);
}

static bool has_negative_part(const struct value *step)
{
    return step[STEP_COMPUTING].integer < 0 || step[STEP_COMM_EXPOSED].integer < 0 ||
           step[STEP_FREE].integer < 0;
}

static void take_step(void *context, const struct record *record)
{
    struct breakdown *breakdown = context;
    struct value step[SPOOLED_COLUMN_COUNT];
    memcpy(step, record->values, STEP_COLUMN_COUNT * sizeof *step);
    step[SAID_PARTIAL] =
        breakdown->partial == NOT_FOUND ? UNKNOWN : record->values[breakdown->partial];
    note_number(breakdown, 0, record);
    if (has_negative_part(step) && !breakdown->negative_count++)
        breakdown->first_negative = record_location(record);
    if (known(step[STEP_COMPUTING]) || known(step[STEP_COMM_EXPOSED]) || known(step[STEP_FREE]))
        spool_put(breakdown->steps, &(struct record){ step, record->path, record->line });
    else
        record_reject(record, "expected a step's times, found none");
}

static void take_kernel(void *context, const struct record *record)
{
    occupancy_add(((struct breakdown *)context)->occupancy, record);
}

static void take_derived(void *context, const struct derived_step *step)
{
    take_step(context, &(struct record){ step->record, "" });
}

static void read_steps(struct breakdown *breakdown, bool by_dir)
{
    const struct request *request = breakdown->request;
    const bool needs_last = request->whole || grouping_shows(&breakdown->grouping, PARTIAL);
    struct schema steps, kernels;
    schema_init(&steps, &kind_steps);
    schema_init(&kernels, &kind_kernels);
    SCHEMA_WANT(&steps, COL_RANK, COL_CAPTURE, COL_DEVICE, STEP_STEP);
    for (enum figure i = COMPUTING; i < TIME_COUNT; i++)
        SCHEMA_WANT(&steps, time_sources[i]);
    occupancy_want(&kernels);
    steps.wanted[COL_DIR] = kernels.wanted[COL_DIR] = by_dir;
    breakdown->occupancy = occupancy_new(false);

    /* A step does not become the last because --where drops those after it. */
    struct options options = request->options;
    struct selection later = { 0 };
    if (needs_last && !request->derive)
        later.where = selection_within(options.selection, &steps).where;
    options.selection = selection_without(options.selection, later);

    struct late_selection of_steps = { later,
                                       { &steps, breakdown, .take = take_step },
                                       note_number };
    struct late_selection of_kernels = { later, { &kernels, breakdown, .take = take_kernel } };
    const struct consumer consumers[] = { late_selection_open(&of_steps),
                                          late_selection_open(&of_kernels) };
    if (needs_last)
        schema_want_if_any(&steps, text_of("partial"));
    breakdown->partial = schema_find(&steps, text_of("partial"));
    const size_t first = request->derive;
    input_read(&options, consumers + first, COUNT_OF(consumers) - first);
    breakdown->partial = NOT_FOUND; /* derived steps have no such column */
    occupancy_visit(breakdown->occupancy,
                    &(struct occupancy_visitor){ breakdown, .step = take_derived });
    occupancy_warn_of_fused(breakdown->occupancy);

    late_selection_close(&of_steps);
    late_selection_close(&of_kernels);
    occupancy_free(breakdown->occupancy);
    schema_free(&steps);
    schema_free(&kernels);
}

static struct value share_of_step(const struct row *row, enum figure part)
{
    if (row->lacks[LENGTH])
        return UNKNOWN;
    return percent_value((double)row->totals[part], (double)row->totals[LENGTH]);
}

static void write_row(struct grouping *grouping, void *block, void *context)
{
    (void)context;
    const struct row *row = block;
    struct value *figures = grouping->figures;
    for (enum figure i = 0; i < TIME_COUNT; i++)
        figures[i] =
            row->lacks[i] ? UNKNOWN : integer_value(divide_rounded(row->totals[i], row->count));
    figures[COMPUTING_SHARE] = share_of_step(row, COMPUTING);
    figures[EXPOSED_SHARE] = share_of_step(row, EXPOSED);
    figures[FREE_SHARE] = share_of_step(row, FREE);
    figures[HIDDEN_SHARE] =
        row->lacks[OVERLAPPED] || row->lacks[EXPOSED]
            ? UNKNOWN
            : percent_value((double)row->totals[OVERLAPPED],
                            (double)(row->totals[OVERLAPPED] + row->totals[EXPOSED]));
    figures[STEP_COUNT] = integer_value(row->count);
    figures[SHORTEST] = row->lacks[LENGTH] ? UNKNOWN : integer_value(row->shortest);
    figures[LONGEST] = row->lacks[LENGTH] ? UNKNOWN : integer_value(row->longest);
    figures[PARTIAL] = string_value(row->has_partial ? "yes" : row->has_whole ? "no" : NULL);
    grouping_put(grouping);
}

static int longest_first(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    return COMPARE(b->totals[LENGTH] / b->count, a->totals[LENGTH] / a->count);
}

static void describe_figures(struct schema *result, bool means)
{
    for (enum figure i = 0; i < FIGURE_COUNT; i++) {
        struct column column =
            figure_columns[i].name ? figure_columns[i] : kind_steps.columns[time_sources[i]];
        column.optional =
            (i > OVERLAPPED && i < TIME_COUNT) || (i >= STEP_COUNT && !means) || i == PARTIAL;
        schema_add(result, column);
    }
}

void show_breakdown(const struct request *request)
{
    const struct options *options = &request->options;
    struct breakdown breakdown = { .request = request,
                                   .steps = spool_new(SPOOLED_COLUMN_COUNT),
                                   .ranges = groups_new(IDENTITY_COLUMN_COUNT + 1,
                                                        sizeof(struct step_range)) };
    struct grouping *grouping = &breakdown.grouping;
    struct schema keys = { 0 };
    schema_add_all(&keys, kind_steps.columns, STEP_KEY_COUNT);
    grouping_init(grouping, options, "rank,capture,device,step", &keys, sizeof(struct row));
    grouping_reshape(grouping, 1, sizeof(struct row));
    breakdown.by_step = schema_find(&grouping->result, text_of("step")) != NOT_FOUND;
    describe_figures(&grouping->result, options->by);
    grouping_open(grouping);

    read_steps(&breakdown, keys.wanted[COL_DIR]);
    if (breakdown.negative_count)
        diag_caution(
            "%s: a part of the step is negative, which --derive avoids; such steps: %" PRId64,
            breakdown.first_negative, breakdown.negative_count);
    free(breakdown.first_negative);
    group_steps(&breakdown);
    grouping_write(grouping, breakdown.by_step ? NULL : longest_first, write_row, NULL);
    grouping_close(grouping);
    groups_free(breakdown.ranges);
    spool_free(breakdown.steps);
    schema_free(&keys);
}
