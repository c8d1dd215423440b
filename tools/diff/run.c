/* run.c - asking the other tools about two runs, and taking means of their answers.
 * Holds a row for each capture, and a key for each of its steps. */
#include "run.h"

const struct figure run_figures[RUN_FIGURE_COUNT] = {
    [RUN_STEP] = { "step", TYPE_DURATION },
    [RUN_COMPUTING] = { "computing", TYPE_DURATION },
    [RUN_COMM_EXPOSED] = { "comm_exposed", TYPE_DURATION },
    [RUN_TRANSFER] = { "transfer", TYPE_DURATION },
    [RUN_WAIT] = { "wait", TYPE_DURATION },
    [RUN_FREE] = { "free", TYPE_DURATION },
    [RUN_KERNELS] = { "kernels", TYPE_ANY },
    [RUN_MEMORY_PEAK] = { "memory_peak", TYPE_BYTES, MERGE_MAX },
};

/* Every answer starts with the rank and the capture. Those that go by steps go on with the step,
 * and then their figures. The device is no key, since a rank's files differ in whether they name
 * it. */
enum { AT_STEP = 2, AT_FIGURES, MOST_FIGURES = 4 };
enum { AT_PARTIAL = AT_FIGURES + MOST_FIGURES };
enum { AT_COMPONENT = 2, AT_ALLOCATED };

static const struct column step_columns[] = {
    { "rank", TYPE_INTEGER },
    { "capture", TYPE_TEXT },
    [AT_STEP] = { "step", TYPE_INTEGER },
    { "step_us", TYPE_DURATION },
    { "computing_us", TYPE_DURATION },
    { "comm_exposed_us", TYPE_DURATION },
    { "free_us", TYPE_DURATION },
    [AT_PARTIAL] = { "partial", TYPE_TEXT },
};
static const struct column comm_columns[] = {
    { "rank", TYPE_INTEGER },
    { "capture", TYPE_TEXT },
    [AT_STEP] = { "step", TYPE_INTEGER },
    { "floor_us", TYPE_DURATION },
    { "wait_us", TYPE_DURATION },
};
static const struct column kernel_columns[] = {
    { "rank", TYPE_INTEGER },
    { "capture", TYPE_TEXT },
    [AT_STEP] = { "step", TYPE_INTEGER },
    { "count", TYPE_INTEGER },
};
static const struct column memory_columns[] = {
    { "rank", TYPE_INTEGER },
    { "capture", TYPE_TEXT },
    [AT_COMPONENT] = { "component", TYPE_TEXT },
    [AT_ALLOCATED] = { "allocated_bytes", TYPE_BYTES },
};

/* One figure of one capture. */
struct sum {
    struct value in_steps; /* over the whole steps; unknown until a record names any step */
    struct value stepless; /* over the records that name none */
};

struct capture {
    int64_t steps; /* of all its devices */
    bool is_marked, is_partial;
    struct sum sums[RUN_FIGURE_COUNT];
};

struct tally {
    struct groups *captures, *whole_steps;
    size_t untimed_steps;
    bool failed;
};

static void add_to(struct value *sum, struct value term)
{
    *sum = known(*sum) ? number_add(*sum, term) : term;
}

/* Adds a row's figure, the `nth` after its keys, to its capture. */
static void add_figure(struct tally *tally, const struct value *row, size_t nth,
                       enum run_figure figure)
{
    struct capture *capture = groups_find(tally->captures, row, NULL);
    const struct value term = row[AT_FIGURES + nth];
    if (!capture || !known(term))
        return;
    if (!capture->is_marked || groups_find(tally->whole_steps, row, NULL))
        add_to(&capture->sums[figure].in_steps, term);
    else if (known(row[AT_STEP]))
        add_to(&capture->sums[figure].in_steps, integer_value(0));
    else
        add_to(&capture->sums[figure].stepless, term);
}

static void take_step(void *context, const struct record *record)
{
    struct tally *tally = context;
    const struct value *row = record->values;
    if (!known(row[AT_FIGURES])) {
        tally->untimed_steps++;
        return;
    }
    struct capture *capture = groups_get(tally->captures, row, NULL);
    groups_get(tally->whole_steps, row, NULL);
    capture->steps++;
    capture->is_marked |= known(row[AT_STEP]);
    capture->is_partial |= known(row[AT_STEP]) && text_is(value_text(row[AT_PARTIAL]), "yes");
    add_figure(tally, row, 0, RUN_STEP);
    add_figure(tally, row, 1, RUN_COMPUTING);
    add_figure(tally, row, 2, RUN_COMM_EXPOSED);
    add_figure(tally, row, 3, RUN_FREE);
}

static void take_comm(void *context, const struct record *record)
{
    add_figure(context, record->values, 0, RUN_TRANSFER);
    add_figure(context, record->values, 1, RUN_WAIT);
}

static void take_kernels(void *context, const struct record *record)
{
    add_figure(context, record->values, 0, RUN_KERNELS);
}

/* APP is the whole process. Only some sources say what it allocated, so it would not compare. */
static void take_memory(void *context, const struct record *record)
{
    const struct tally *tally = context;
    const struct value *row = record->values;
    struct capture *capture = groups_find(tally->captures, row, NULL);
    if (!capture || text_is(value_text(row[AT_COMPONENT]), "APP"))
        return;
    struct value *peak = &capture->sums[RUN_MEMORY_PEAK].in_steps;
    *peak = figure_merge(&run_figures[RUN_MEMORY_PEAK], *peak, row[AT_ALLOCATED]);
}

/* If no record names a step, and the capture has only one, they are taken to be of that. */
static struct value sum_of(const struct capture *capture, enum run_figure figure)
{
    const struct sum *sum = &capture->sums[figure];
    return known(sum->in_steps) || !capture->is_partial ? sum->in_steps : sum->stepless;
}

/* A capture that lacks the figure is left out of its mean, steps and all. */
static void settle_figure(struct run *run, const struct groups *captures, enum run_figure figure)
{
    const struct figure *rule = &run_figures[figure];
    struct value total = UNKNOWN;
    int64_t steps = 0;
    for (size_t i = 0; i < groups_count(captures); i++) {
        const struct capture *capture = groups_block(captures, i);
        const struct value sum = sum_of(capture, figure);
        if (!known(sum))
            continue;
        total = known(total) ? figure_merge(rule, total, sum) : sum;
        steps += capture->steps;
        run->captures_with[figure]++;
    }
    run->figures[figure] = rule->merge == MERGE_MAX ? total : figure_divide(rule, total, steps);
}

/* Frees the tally. */
static struct run settle(struct tally *tally)
{
    struct run run = { .captures = groups_count(tally->captures) };
    for (size_t i = 0; i < run.captures; i++) {
        const struct capture *capture = groups_block(tally->captures, i);
        run.is_marked |= capture->is_marked;
        run.is_partial |= capture->is_partial;
    }
    for (enum run_figure figure = 0; figure < RUN_FIGURE_COUNT; figure++)
        settle_figure(&run, tally->captures, figure);
    groups_free(tally->captures);
    groups_free(tally->whole_steps);
    return run;
}

struct inquiry {
    const struct options *options;
    const struct operand *operands;
    struct tally tallies[SIDE_COUNT];
};

/* The two sides are asked at once, since a trace keeps only one core busy. */
static void ask(struct inquiry *inquiry, struct sibling_request request,
                void (*take)(void *context, const struct record *record))
{
    struct sibling *siblings[SIDE_COUNT];
    request.ranks = inquiry->options->selection.ranks;
    request.path_count = 1;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        request.paths = &inquiry->operands[side].path;
        request.label = inquiry->operands[side].name;
        siblings[side] = sibling_start(inquiry->options, &request);
    }
    for (size_t side = 0; side < SIDE_COUNT; side++)
        inquiry->tallies[side].failed |=
            !sibling_finish(siblings[side], take, &inquiry->tallies[side]);
}

/* The steps come first, and decide which captures and steps the other answers count for. */
static bool ask_steps(struct inquiry *inquiry, bool is_muted)
{
    for (size_t side = 0; side < SIDE_COUNT; side++)
        inquiry->tallies[side] = (struct tally){ groups_new(AT_STEP, sizeof(struct capture)),
                                                 groups_new(AT_FIGURES, 0) };
    ask(inquiry,
        (struct sibling_request){ WORDS("prof-steps", "--whole"), step_columns,
                                  COUNT_OF(step_columns), .is_muted = is_muted,
                                  .steps = inquiry->options->selection.steps },
        take_step);
    return groups_count(inquiry->tallies[BASE].captures) &&
           groups_count(inquiry->tallies[OTHER].captures);
}

static void ask_the_rest(struct inquiry *inquiry, bool counts_comm)
{
    ask(inquiry,
        (struct sibling_request){ WORDS("prof-comm", "--by=rank,capture,step"), comm_columns,
                                  COUNT_OF(comm_columns), .may_lack = true },
        take_comm);
    ask(inquiry,
        (struct sibling_request){
            WORDS("prof-kernels", "--by=rank,capture,step", counts_comm ? "--comm" : NULL),
            kernel_columns, COUNT_OF(kernel_columns), .may_lack = true },
        take_kernels);
    ask(inquiry,
        (struct sibling_request){ WORDS("prof-memory", "peak"), memory_columns,
                                  COUNT_OF(memory_columns), .may_lack = true },
        take_memory);
}

bool runs_measure(struct run runs[SIDE_COUNT], const struct operand operands[SIDE_COUNT],
                  const struct options *options, bool counts_comm)
{
    struct inquiry inquiry = { options, operands };
    const bool have_steps = ask_steps(&inquiry, false);
    if (have_steps)
        ask_the_rest(&inquiry, counts_comm);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        runs[side] = settle(&inquiry.tallies[side]);
        if (inquiry.tallies[side].untimed_steps)
            diag_warn("%s: steps that are left out, since a part of their time is unknown: %zu",
                      operands[side].name, inquiry.tallies[side].untimed_steps);
        if (!runs[side].captures && !inquiry.tallies[side].failed)
            diag_error("%s: no whole step to compare%s", operands[side].name,
                       options->selection.steps
                           ? " among those of --step; the last one is not whole"
                           : "");
    }
    return have_steps;
}

bool runs_measure_steps(struct run runs[SIDE_COUNT], const struct operand operands[SIDE_COUNT],
                        const struct options *options)
{
    struct inquiry inquiry = { options, operands };
    const bool have_steps = ask_steps(&inquiry, true);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        runs[side] = settle(&inquiry.tallies[side]);
    return have_steps && !inquiry.tallies[BASE].failed && !inquiry.tallies[OTHER].failed;
}
