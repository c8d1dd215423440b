/* snapshot.c - copying the records that some rule rests on. Holds none of them. */
#include "snapshot.h"

#include <inttypes.h>

static const struct {
    const struct kind *kind;
    const char *columns; /* besides whose they are */
} saved_kinds[SAVED_COUNT] = {
    [SAVED_KERNELS] = { &kind_kernels, "step stream name type core start_us duration_us op source "
                                       "issue_us launch_us" },
    [SAVED_STEPS] = { &kind_steps, "step computing_us comm_exposed_us free_us overlapped_us" },
    [SAVED_COMM] = { &kind_comm, "step kind op name group group_id group_size group_rank start_us "
                                 "elapsed_us bytes" },
    [SAVED_LINKS] = { &kind_links, "name group_id src_index dst_index transport bytes transit_us" },
    [SAVED_CALLS] = { &kind_calls, "step level name start_us duration_us syncs" },
};

/* These are read too, but kept in memory. */
enum { STATISTICS = SAVED_COUNT, SETTINGS, KIND_COUNT };

struct copying {
    struct snapshot snapshot;
    FILE *file;
    struct buffer line;
    const struct copier *section; /* the one that was written last */
    bool lacks_group_sizes, has_npu, has_collectives;
    int64_t kernel_count;
    uint64_t untimed;
    char *first_untimed;
};

struct copier {
    struct copying *copying;
    enum saved saved;
    struct schema *schema;
    struct encoder *encoder;
    size_t step; /* its column, or NOT_FOUND */
};

static bool is_timed(const struct value *kernel)
{
    return known(kernel[KERNEL_START]) && known(kernel[KERNEL_DURATION]);
}

/* False if the kernel cannot be placed in time. */
static bool note_kernel(struct copying *copying, const struct record *record)
{
    const struct value *kernel = record->values;
    const enum kernel_role role =
        kernel_role(kernel[KERNEL_NAME], kernel[KERNEL_TYPE], kernel[KERNEL_CORE]);
    if (!is_timed(kernel)) {
        if (kernel_is_counted(role, true) && !copying->untimed++)
            copying->first_untimed = record_location(record);
        return false;
    }
    struct rank *rank = rank_of(&copying->snapshot.ranks, kernel);
    rank->columns[ON_GAPS] = UINT64_MAX; /* to have no late gap is to lack nothing */
    rank->is_gpu |= is_gpu_kernel(kernel);
    copying->has_npu |= role == KERNEL_COMPUTES && !rank->is_gpu;
    copying->has_collectives |= role == KERNEL_COMMUNICATES;
    return true;
}

/* False if the record is not to be saved. What is rejected here is named by its own file and line,
 * which the copy does not keep. */
static bool note(struct copying *copying, enum saved saved, const struct record *record)
{
    const struct value *values = record->values;
    if (saved == SAVED_KERNELS)
        return note_kernel(copying, record);
    if ((saved == SAVED_COMM && !known(values[COMM_ELAPSED])) ||
        (saved == SAVED_CALLS && !known(values[CALL_DURATION]))) {
        record_reject(record, "expected a duration, found none");
        return false;
    }
    if (saved == SAVED_CALLS) {
        copying->snapshot.has[SAVED_CALLS] = true;
        return calls_add(&copying->snapshot.calls, record);
    }
    if (saved == SAVED_STEPS)
        rank_of(&copying->snapshot.ranks, values);
    if (saved == SAVED_COMM) {
        ranks_take_comm(&copying->snapshot.ranks, values);
        copying->lacks_group_sizes |= !known(values[COMM_GROUP_SIZE]);
    }
    return true;
}

static void copy_record(void *context, const struct record *record)
{
    const struct copier *copier = context;
    struct copying *copying = copier->copying;
    if (!note(copying, copier->saved, record))
        return;
    copying->snapshot.has[copier->saved] = true;
    copying->snapshot.has_steps[copier->saved] |=
        copier->step != NOT_FOUND && known(record->values[copier->step]);
    copying->line.length = 0;
    if (copying->section != copier) {
        section_mark(&copying->line, copier->schema->kind->name, NULL);
        encode_header(copier->encoder, &copying->line);
        copying->section = copier;
    }
    struct value kernel[KERNEL_COLUMN_COUNT];
    const struct value *values = record->values;
    if (copier->saved == SAVED_KERNELS) {
        values = memcpy(kernel, values, sizeof kernel);
        kernel[KERNEL_SERIAL] = integer_value(copying->kernel_count++);
    }
    encode_record(copier->encoder, &copying->line, values);
    scratch_write(copying->file, copying->line.bytes, copying->line.length);
}

static void weigh_kernel(void *context, unsigned worker, const struct record *record)
{
    const struct copier *copier = context;
    if (is_timed(record->values))
        kernels_weigh(copier->copying->snapshot.kernels, worker, record->values);
}

static void settle_kernels(void *context, unsigned worker)
{
    const struct copier *copier = context;
    kernels_settle(copier->copying->snapshot.kernels, worker);
}

static void take_statistics(void *calls, const struct record *record)
{
    calls_add_statistics(calls, record->values);
}

static void take_setting(void *context, const struct record *record)
{
    struct snapshot *snapshot = context;
    struct value *value = groups_get(snapshot->settings, &record->values[SETTING_NAME], NULL);
    if (!known(*value))
        *value = value_copy(&snapshot->arena, record->values[SETTING_VALUE]);
}

static struct consumer open_copier(struct copier *copier)
{
    struct schema *schema = copier->schema;
    struct keys columns = { 0 };
    for (size_t column = COL_RANK; column <= COL_DEVICE; column++)
        APPEND(&columns, column);
    for (struct text rest = text_of(saved_kinds[copier->saved].columns), name;
         text_split(&rest, ' ', &name);)
        APPEND(&columns, schema_find_exact(schema, name));
    schema_want_list(schema, columns.items, columns.count);
    if (copier->saved == SAVED_KERNELS)
        APPEND(&columns, KERNEL_SERIAL);
    copier->encoder = encoder_new(FORMAT_CSV, schema, columns.items, columns.count, NULL);
    free(columns.items);
    copier->step = schema_find_exact(schema, text_of("step"));
    return (struct consumer){ schema, copier, .take = copy_record };
}

/* Statistics have no steps to choose from. Nor has operator_details.csv, which gives the calls only
 * to one who does not ask when they began. */
static void read_calls(const struct copying *copying, struct input *input,
                       const struct consumer *consumers, bool by_step)
{
    const struct consumer either[] = { consumers[SAVED_CALLS], consumers[STATISTICS] };
    bool *wanted = either->schema->wanted;
    input_ask_if_any(input, either, by_step ? 1 : COUNT_OF(either));
    if (!copying->snapshot.has[SAVED_CALLS] && !by_step) {
        wanted[CALL_STEP] = wanted[CALL_START] = false;
        input_ask_if_any(input, either, 1);
        wanted[CALL_STEP] = wanted[CALL_START] = true;
    }
}

/* Every kind costs a GPU's trace one more pass, so none is asked for without need. */
static void read_kinds(const struct copying *copying, struct input *input,
                       const struct consumer *consumers, bool by_step)
{
    const bool *has = copying->snapshot.has;
    /* An operand that has only operations is no fault. They are taken below. */
    const struct consumer first[] = { consumers[SAVED_KERNELS],
                                      consumers[SAVED_STEPS],
                                      { consumers[SAVED_COMM].schema } };
    input_ask(input, (struct input_request){ first, COUNT_OF(first), &(struct selection){ 0 },
                                             ASK_PROFILES });
    if (diag_failed() && !has[SAVED_KERNELS] && !has[SAVED_STEPS])
        return;

    const bool is_gpu = has[SAVED_KERNELS] && !copying->has_npu;
    if (!is_gpu || copying->has_collectives)
        input_ask_if_any(input, &consumers[SAVED_COMM], 1);
    if (!is_gpu && copying->lacks_group_sizes)
        input_ask_if_any(input, &consumers[SAVED_LINKS], 1);
    if (!is_gpu)
        input_ask_if_any(input, &consumers[SETTINGS], 1);
    read_calls(copying, input, consumers, by_step);
    input_ask(input, (struct input_request){ consumers, KIND_COUNT, &(struct selection){ 0 },
                                             ASK_FILES_OF_ONE_KIND });
}

static void report_lack(const struct copying *copying)
{
    const bool *has = copying->snapshot.has;
    if (copying->untimed)
        (has[SAVED_KERNELS] ? diag_bad : diag_error)(
            "%s: expected a start time and a duration, but one is missing or was rounded by a "
            "spreadsheet; kernels left out: %" PRIu64,
            copying->first_untimed, copying->untimed);
    if (!has[SAVED_KERNELS] && !has[SAVED_STEPS] && !diag_failed())
        diag_warn("no rule could run: a stake is a share of the steps, and the input has neither "
                  "kernels nor steps; try prof-export kernels,steps,comm,calls RUN | prof-advise");
}

struct snapshot snapshot_take(const struct options *options, const struct rules *rules,
                              struct formulas *formulas, bool with_launches)
{
    struct copying copying = { { .ranks = ranks_new(),
                                 .calls = calls_new(options->selection.steps),
                                 .settings = groups_new(1, sizeof(struct value)) } };
    struct schema schemas[KIND_COUNT];
    struct copier copiers[SAVED_COUNT];
    struct consumer consumers[KIND_COUNT];

    for (enum saved i = 0; i < SAVED_COUNT; i++)
        schema_init(&schemas[i], saved_kinds[i].kind);
    copying.snapshot.kernels = kernels_new(rules, formulas, &schemas[SAVED_KERNELS]);
    for (enum saved i = 0; i < SAVED_COUNT; i++) {
        copiers[i] = (struct copier){ &copying, i, &schemas[i] };
        consumers[i] = open_copier(&copiers[i]);
    }
    consumers[SAVED_KERNELS].work = weigh_kernel;
    consumers[SAVED_KERNELS].settle = settle_kernels;
    for (size_t column = KERNEL_OP; column < KERNEL_COLUMN_COUNT; column++)
        schemas[SAVED_KERNELS].wanted[column] &= with_launches;

    schema_init(&schemas[STATISTICS], &kind_api);
    SCHEMA_WANT(&schemas[STATISTICS], COL_RANK, COL_CAPTURE, COL_DEVICE, API_LEVEL, API_NAME,
                API_COUNT, API_TOTAL, API_MAX);
    consumers[STATISTICS] =
        (struct consumer){ &schemas[STATISTICS], &copying.snapshot.calls, .take = take_statistics };
    schema_init(&schemas[SETTINGS], &kind_settings);
    SCHEMA_WANT(&schemas[SETTINGS], SETTING_NAME, SETTING_VALUE);
    consumers[SETTINGS] =
        (struct consumer){ &schemas[SETTINGS], &copying.snapshot, .take = take_setting };

    copying.file = scratch_open(&copying.snapshot.path);
    struct input *input = input_open(options, INPUT_ASKED_AGAIN);
    read_kinds(&copying, input, consumers, options->selection.steps);
    input_close(input);
    scratch_seek(copying.file, 0);
    scratch_close(copying.file);
    ranks_find_stages(&copying.snapshot.ranks);
    report_lack(&copying);

    for (enum saved i = 0; i < SAVED_COUNT; i++)
        encoder_free(copiers[i].encoder);
    for (size_t i = 0; i < KIND_COUNT; i++)
        schema_free(&schemas[i]);
    buffer_free(&copying.line);
    free(copying.first_untimed);
    return copying.snapshot;
}

void snapshot_free(struct snapshot *snapshot)
{
    temporary_remove(snapshot->path);
    ranks_free(&snapshot->ranks);
    kernels_free(snapshot->kernels);
    calls_free(&snapshot->calls);
    groups_free(snapshot->settings);
    arena_free(&snapshot->arena);
}

struct text snapshot_setting(const struct snapshot *snapshot, struct text name)
{
    const struct value *value =
        groups_find(snapshot->settings, (struct value[]){ text_value(name) }, NULL);
    return value_text(value ? *value : UNKNOWN);
}

struct input *snapshot_open(const struct snapshot *snapshot, const struct options *options)
{
    struct options own = *options;
    own.selection = (struct selection){ 0 };
    own.expected = (struct expectation){ 0 };
    return input_open_file(&own, snapshot->path, INPUT_ASKED_AGAIN);
}
