/* profile.c - reading the step times, the kernels and the links, and saying which are missing. */
#include "profile.h"

/* The operands, and the selection by rank alone under which steps and links are read. */
struct sources {
    const struct options *options;
    struct input *operands;
    struct selection ranks;
};

/* A step's times cover all of its kernels, so they are not read if only some are selected. */
static bool filters_kernels(const struct selection *selection)
{
    return selection->name || selection->where || selection->time.given;
}

/* Opens the steps or links: `file` if given, else the profiles. Pair with close_auxiliary(). */
static struct record_source open_auxiliary(const struct sources *sources, const char *file)
{
    if (file)
        return (struct record_source){ input_open_file(sources->options, file, INPUT_ASKED_ONCE),
                                       { .selection = &sources->ranks } };
    return (struct record_source){
        filters_kernels(&sources->options->selection) ? NULL : sources->operands,
        { .selection = &sources->ranks, .from = ASK_PROFILES, .may_lack = true }
    };
}

static void close_auxiliary(const struct sources *sources, struct record_source from)
{
    if (from.input != sources->operands)
        input_close(from.input);
}

const struct value *profile_next_kernel(const struct profile *profile, struct split *split)
{
    const enum model model = profile->scales->model;
    for (const struct record *record; (record = spool_next(profile->kernel_sums.spool));) {
        const struct value *kernel = record->values;
        if (profile_includes(profile, kernel, kernel[KERNEL_STEP])) {
            *split = split_of(kernel, traits_of(kernel, model, profile->boosts), model);
            return kernel;
        }
    }
    return NULL;
}

static void read_kernels(struct profile *profile, const struct profile_plan *plan,
                         const struct step_table *steps, struct record_source from)
{
    struct kernel_sums_plan kernel_sums = plan->kernel_sums;
    kernel_sums.step = steps->step;
    profile->kernel_sums = kernel_sums_read(&kernel_sums, from);
    gather_ranks(profile, steps, plan->kernel_sums.step);
}

static void free_kernels(struct profile *profile)
{
    for (size_t i = 0; i < groups_count(profile->ranks); i++) {
        free(rank_at(profile, i)->tally);
        free(rank_at(profile, i)->replayed);
    }
    groups_free(profile->ranks);
    kernel_sums_free(&profile->kernel_sums);
}

/* The classic model needs the kernels and links of the first rank that has them. In a large run
 * that is nearly always the first rank of all, and the others need not be read. Returns that rank
 * as a list for a selection, which the caller frees, or NULL. */
static char *rank_to_try_first(const struct profile_plan *plan, const struct options *options,
                               const struct step_table *steps)
{
    const struct value first = step_table_first_rank(steps);
    const bool worthwhile = plan->kernel_sums.scales->model == MODEL_CLASSIC && !plan->steps_file &&
                            options->path_count <= 1 && !options->shard && known(first) &&
                            first.integer >= 0;
    return worthwhile ? format("%lld", (long long)first.integer) : NULL;
}

/* Reads the kernels of the rank `first`, or of all, and says nothing of ranks that lack them.
 * Returns false if all must be read again. After an error it returns true, since reading again
 * would report the error twice. */
static bool read_first_kernels(struct profile *profile, const struct profile_plan *plan,
                               const struct step_table *steps, const struct sources *sources,
                               const char *first)
{
    struct selection selection = sources->options->selection;
    selection.ranks = first;
    read_kernels(
        profile, plan, steps,
        (struct record_source){ sources->operands, { .selection = &selection, .may_lack = true } });
    if (!some_rank_has_counters(profile) && !(groups_count(profile->ranks) && diag_failed())) {
        free_kernels(profile);
        return false;
    }
    /* Read the steps again, to report the ranks that lack them or were never parsed. */
    if (first && !diag_failed()) {
        struct record_source all = open_auxiliary(sources, NULL);
        all.request.may_lack = false;
        struct step_table again = step_table_of_steps(all, steps->step);
        step_table_free(&again);
    }
    return true;
}

/* PyTorch has the same name on NPUs and GPUs. Counting down leaves the NPU's profiler. */
static void take_setting(void *profiler, const struct record *record)
{
    for (enum profiler which = PROFILER_COUNT - 1; which > PROFILER_UNKNOWN; which--)
        if (text_is(value_text(record->values[SETTING_NAME]), "framework") &&
            text_is(value_text(record->values[SETTING_VALUE]), profiler_names[which]))
            *(enum profiler *)profiler = which;
}

static const char *how_to_record(enum recording recording, const struct sources *sources)
{
    enum profiler profiler = PROFILER_UNKNOWN;
    struct schema settings;
    schema_init(&settings, &kind_settings);
    SCHEMA_WANT(&settings, SETTING_NAME, SETTING_VALUE);
    read_records(open_auxiliary(sources, NULL),
                 &(struct consumer){ &settings, &profiler, .take = take_setting });
    schema_free(&settings);
    return remedy_for(recording, profiler);
}

static void report_no_counters(const struct profile *profile, const struct sources *sources)
{
    if (!groups_count(profile->ranks))
        return;
    const struct rank *first = rank_at(profile, 0);
    int64_t tasks = 0, coreless = 0, count = 0, untimed = 0;
    for (size_t i = 0; i < groups_count(profile->ranks); i++) {
        tasks += rank_at(profile, i)->tally->tasks;
        coreless += rank_at(profile, i)->tally->coreless;
        count += rank_at(profile, i)->tally->count;
        untimed += rank_at(profile, i)->tally->untimed;
    }
    char *span = span_describe(first->seen);
    if (!tasks)
        diag_error("no kernel is of step %lld: the input %s; choose with --step",
                   (long long)first->step.integer, span);
    else if (count)
        diag_error("no kernel has pipe times, such as aic_mac_time(us); %s",
                   how_to_record(RECORDS_PIPES, sources));
    else if (untimed)
        diag_error("no kernel on an AI core has a duration");
    else if (!coreless)
        diag_error("no kernel ran on an AI core; a prediction needs the pipe counters of an Ascend "
                   "NPU, which a GPU's trace lacks");
    else
        diag_error("no kernel is marked as run on an AI core, as in a profile of level 0; %s",
                   how_to_record(RECORDS_PIPES, sources));
    free(span);
}

static bool lacks_links(const struct rank *rank)
{
    return rank->predicted && rank->has_times && rank->times.exposed > 0 && !rank->has_links;
}

static bool read_links(struct profile *profile, struct record_source from)
{
    const bool classic = profile->scales->model == MODEL_CLASSIC;
    struct step_table links =
        step_table_of_links(from, profile->predicted.items[0]->step, !classic);
    bool found = false;
    for (size_t i = 0; i < groups_count(profile->ranks); i++) {
        struct rank *rank = rank_at(profile, i);
        rank->has_links =
            rank->predicted &&
            step_table_transfer(&links, classic ? NULL : rank->identity, &rank->transfer);
        found |= rank->has_links;
    }
    step_table_free(&links);
    return found;
}

static void add_links(struct profile *profile, const struct sources *sources, const char *file,
                      const char *first)
{
    struct record_source all = open_auxiliary(sources, file), first_only = all;
    first_only.request.selection = &(struct selection){ .ranks = first };
    if (file || !first || !read_links(profile, first_only))
        read_links(profile, all);
    close_auxiliary(sources, all);
    warn_of_ranks(profile, lacks_links, "no links of the step",
                  "all exposed communication is taken as waiting, which no chip changes; "
                  "supply communication_matrix.json or --links-file");
}

static bool has_asked_step(const struct step_table *steps, struct value asked)
{
    if (!known(asked) || !groups_count(steps->identities) ||
        step_table_times(steps, NULL, &(struct step_times){ 0 }))
        return true;
    char *span = span_describe(steps->seen);
    diag_error("no times of step %lld: the step trace %s", (long long)asked.integer, span);
    free(span);
    return false;
}

static void read_rest(struct profile *profile, const struct profile_plan *plan,
                      const struct sources *sources, const struct step_table *steps)
{
    char *first = rank_to_try_first(plan, sources->options, steps);
    /* A replay stands in for the ranks that lack kernels, and says so itself. */
    const bool tries = first || (replays(profile) && input_has_profile(sources->operands));
    if (!tries || !read_first_kernels(profile, plan, steps, sources, first))
        read_kernels(profile, plan, steps, (struct record_source){ sources->operands });
    if (some_rank_has_counters(profile)) {
        choose_ranks(profile, steps);
        add_links(profile, sources, plan->links_file, first);
    } else {
        report_no_counters(profile, sources);
    }
    free(first);
}

void profile_read(struct profile *profile, const struct profile_plan *plan,
                  const struct options *options, struct input *operands)
{
    *profile = (struct profile){ .scales = plan->kernel_sums.scales };
    profile->tally = allocate(1, tally_size(profile->scales));
    profile->boosts = boosts_new();
    const struct sources sources = { options, operands, { .ranks = options->selection.ranks } };
    const struct record_source from = open_auxiliary(&sources, plan->steps_file);
    profile->steps = step_table_of_steps(from, plan->kernel_sums.step);
    const bool looked_for_steps = plan->steps_file || (from.input && input_has_profile(from.input));
    close_auxiliary(&sources, from);
    if (has_asked_step(&profile->steps, plan->kernel_sums.step))
        read_rest(profile, plan, &sources, &profile->steps);
    profile->has_step_times |= replays(profile) && profile->predicted.count;
    if (profile->has_step_times && step_table_unmarked(&profile->steps))
        diag_warn("no step is marked in %zu of %zu captures, so all of each counts as one step, "
                  "even in a mean; %s",
                  step_table_unmarked(&profile->steps), groups_count(profile->steps.identities),
                  how_to_record(RECORDS_STEPS, &sources));
    if (profile->predicted.count && !profile->has_step_times &&
        (looked_for_steps || plan->links_file))
        diag_warn("no times of the step, so only the kernels are predicted; "
                  "supply step_trace_time.csv or --steps-file");
}

void profile_free(struct profile *profile)
{
    if (profile->ranks)
        free_kernels(profile);
    free(profile->predicted.items);
    step_table_free(&profile->steps);
    free(profile->tally);
    groups_free(profile->boosts);
}
