/* store.c - reading the four kinds that a replay rests on. They may come in any order, so the
 * others wait in spools until the kernels have shown where the steps lie. */
#include "store.h"

enum { KERNELS, COMM, STEPS, CALLS, KIND_COUNT };

static const size_t about_columns[ABOUT_COUNT] = {
    [ABOUT_NAME] = COMM_NAME,   [ABOUT_KIND] = COMM_KIND,         [ABOUT_OP] = COMM_OP,
    [ABOUT_GROUP] = COMM_GROUP, [ABOUT_GROUP_ID] = COMM_GROUP_ID, [ABOUT_SIZE] = COMM_GROUP_SIZE,
};

struct reading {
    struct store store;
    struct input *input;
    struct consumer consumers[KIND_COUNT];
    struct occupancy *occupancy;
    struct spool *spools[KIND_COUNT];
    struct groups *callers; /* the identities whose calls of the runtime are known */
    bool has_steps_or_calls;
    struct entry *entry; /* room for one */
};

/* Ties go by the labels, so that the order of the input changes nothing. */
static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    if (a->window != b->window) {
        const int order =
            value_compare(a->window->identity[STEP_STEP], b->window->identity[STEP_STEP]);
        return order ? order : COMPARE(a->window->serial, b->window->serial);
    }
    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    int order = a->end != b->end ? COMPARE(a->end, b->end) : COMPARE(a->kind, b->kind);
    for (size_t i = 0; !order && a->label != b->label && i < LABEL_COUNT; i++)
        order = value_compare(a->label[i], b->label[i]);
    return order ? order : COMPARE(a->launch, b->launch);
}

static bool is_chosen(const struct reading *reading, const struct window *window)
{
    return window && number_list_holds(reading->store.plan->steps, window->identity[STEP_STEP]);
}

static const struct value *intern(struct groups *table, const struct value *record,
                                  const size_t *columns)
{
    return groups_key(table, groups_get(table, record, columns));
}

/* Kernels */

static void take_kernel(void *context, const struct record *record)
{
    struct reading *reading = context;
    struct store *store = &reading->store;
    const struct replay_plan *plan = store->plan;
    const struct value *kernel = record->values;
    const enum kernel_role role =
        kernel_role(kernel[KERNEL_NAME], kernel[KERNEL_TYPE], kernel[KERNEL_CORE]);

    occupancy_add(reading->occupancy, record); /* which reports the times that are missing */
    if (role == KERNEL_IS_NOTHING || !known(kernel[KERNEL_START]) ||
        !known(kernel[KERNEL_DURATION]))
        return;
    struct window *window = window_of(&store->windows, kernel);
    window->track->has_collectives |= role == KERNEL_COMMUNICATES;
    if (!is_chosen(reading, window))
        return;

    const bool carries = role == KERNEL_CARRIES;
    const bool computes = (carries ? core_role(kernel[KERNEL_CORE]) : role) == KERNEL_COMPUTES;
    const bool has_launch = !plan->ignores_launches && known(kernel[KERNEL_LAUNCH]);
    const int64_t start = kernel[KERNEL_START].integer, duration = kernel[KERNEL_DURATION].integer;
    const struct value label[LABEL_COUNT] = {
        [LABEL_NAME] = plan->keeps_names || !computes ? kernel[KERNEL_NAME] : UNKNOWN,
        [LABEL_TYPE] = kernel[KERNEL_TYPE],
        [LABEL_CORE] = kernel[KERNEL_CORE],
        [LABEL_OP] = kernel[KERNEL_OP],
        [LABEL_MODULE] = kernel[KERNEL_MODULE],
    };
    window->lacks_launches |= !has_launch && !carries;
    *reading->entry = (struct entry){ window,
                                      computes ? ENTRY_KERNEL : ENTRY_COLLECTIVE,
                                      start,
                                      checked_add(start, duration),
                                      has_launch ? kernel[KERNEL_LAUNCH].integer : NO_TIME,
                                      intern(store->labels, label, NULL),
                                      carries };
    for (size_t i = 0; i < store->given_count; i++)
        reading->entry->given[i] = duration;
    if (store->given_count && computes)
        plan->change.durations(plan->change.context, record, reading->entry->given);
    sorter_add(store->entries, reading->entry);
}

/* The other kinds, as they are read */

static void take_comm(void *context, const struct record *record)
{
    if (known(record->values[COMM_ELAPSED]))
        spool_put(((struct reading *)context)->spools[COMM], record);
    else
        record_reject(record, "elapsed_us: expected a duration, found none");
}

static void take_step(void *context, const struct record *record)
{
    struct reading *reading = context;
    reading->has_steps_or_calls = true;
    if (step_length(record->values).integer >= 0)
        spool_put(reading->spools[STEPS], record);
    else
        record_reject(record, "expected a step's length of zero or more, found a negative one");
}

/* A trace of level 0 has only the framework's operators, which do not show that nothing waited. */
static void take_call(void *context, const struct record *record)
{
    struct reading *reading = context;
    const struct value *call = record->values;
    const struct text syncs = value_text(call[CALL_SYNCS]);
    const bool waits = call_syncs(record);

    reading->has_steps_or_calls = true;
    if (waits && !(known(call[CALL_START]) && known(call[CALL_DURATION])))
        record_reject(record, "%s: expected a time, found none",
                      known(call[CALL_START]) ? "duration_us" : "start_us");
    else if (waits)
        spool_put(reading->spools[CALLS], record);
    if (waits || (syncs.length && !text_is(value_text(call[CALL_LEVEL]), FRAMEWORK_LEVEL)))
        groups_get(reading->callers, call, NULL);
}

/* The other kinds, once the steps are known */

static void add_entry(struct reading *reading, const struct entry *entry)
{
    *reading->entry = *entry;
    if (is_chosen(reading, entry->window))
        sorter_add(reading->store.entries, reading->entry);
}

static void place_comm(struct reading *reading, const struct value *comm)
{
    struct store *store = &reading->store;
    const int64_t start = known(comm[COMM_START]) ? comm[COMM_START].integer : NO_TIME;
    add_entry(reading, &(struct entry){ window_of_operation(&store->windows, comm), ENTRY_COMM,
                                        start, checked_add(start, comm[COMM_ELAPSED].integer),
                                        NO_TIME, intern(store->abouts, comm, about_columns) });
}

static void place_step(struct reading *reading, const struct value *step)
{
    windows_take_step(&reading->store.windows, step);
}

static void place_sync(struct reading *reading, const struct value *call)
{
    const int64_t start = call[CALL_START].integer;
    const int64_t end = checked_add(start, call[CALL_DURATION].integer);
    for (struct track *track = NULL; (track = next_track_of(&reading->store.windows, call, track));)
        add_entry(reading, &(struct entry){ window_at(track, end), ENTRY_SYNC, start, end });
}

static void place_all(struct reading *reading, size_t kind,
                      void (*place)(struct reading *, const struct value *))
{
    spool_rewind(reading->spools[kind]);
    for (const struct record *record; (record = spool_next(reading->spools[kind]));)
        place(reading, record->values);
}

static void note_callers(const struct reading *reading)
{
    for (size_t i = 0; i < groups_count(reading->callers); i++) {
        const struct value *caller = groups_key_at(reading->callers, i);
        for (struct track *track = NULL;
             (track = next_track_of(&reading->store.windows, caller, track));)
            track->has_calls = true;
    }
}

/* Asking */

/* Steps and calls can cost as much to read as the kernels, so a profile gives them only at need. */
static void read_kinds(struct reading *reading)
{
    const struct selection all = { 0 };
    const struct consumer *consumers = reading->consumers;
    /* A rank with operations and no kernels is not missing. Its operations are taken below. */
    const struct consumer either[] = { consumers[KERNELS], { consumers[COMM].schema } };
    input_ask(reading->input,
              (struct input_request){ either, COUNT_OF(either), &all, ASK_PROFILES });
    input_ask_if_any(reading->input, &consumers[COMM], 1);
    input_ask(reading->input,
              (struct input_request){ consumers, KIND_COUNT, &all, ASK_FILES_OF_ONE_KIND });

    const struct groups *windows = reading->store.windows.all;
    windows_measure(&reading->store.windows, reading->occupancy);
    occupancy_warn_of_fused(reading->occupancy);
    place_all(reading, COMM, place_comm);
    if (!groups_count(windows) && reading->has_steps_or_calls && !diag_failed())
        diag_error("expected kernels or comm records, found only steps or calls; try prof-export "
                   "kernels,comm,steps RUN");

    bool needs_steps = false, needs_calls = false;
    for (size_t i = 0; i < groups_count(windows); i++) {
        const struct window *window = groups_block(windows, i);
        needs_steps |= is_chosen(reading, window) && !window->has_kernels;
        needs_calls |= is_chosen(reading, window) && window->has_kernels && !window->lacks_launches;
    }
    if (needs_steps)
        input_ask_if_any(reading->input, &consumers[STEPS], 1);
    if (needs_calls)
        input_ask_if_any(reading->input, &consumers[CALLS], 1);
    place_all(reading, STEPS, place_step);
    place_all(reading, CALLS, place_sync);
    note_callers(reading);
}

static void open_kind(struct reading *reading, size_t index, struct schema *schema,
                      const struct kind *kind, void (*take)(void *, const struct record *))
{
    schema_init(schema, kind);
    SCHEMA_WANT(schema, COL_RANK, COL_CAPTURE, COL_DEVICE);
    schema->wanted[COL_DIR] = reading->consumers[KERNELS].schema->wanted[COL_DIR];
    reading->consumers[index] = (struct consumer){ schema, reading, .take = take };
    reading->spools[index] = spool_new(kind->count);
}

struct store store_read(struct input *input, struct schema *kernels, const struct replay_plan *plan)
{
    const size_t given_count = plan->change.durations ? plan->variant_count : 0;
    const size_t entry_size = sizeof(struct entry) + given_count * sizeof(int64_t);
    struct reading reading = {
        { plan, windows_new(), groups_new(LABEL_COUNT, 0), groups_new(ABOUT_COUNT, 0),
          sorter_new(entry_size, compare_entries), given_count },
        input,
        { [KERNELS] = { kernels, &reading, .take = take_kernel } },
        occupancy_new(false),
        .callers = groups_new(IDENTITY_COLUMN_COUNT, 0),
        .entry = allocate(1, entry_size),
    };
    struct schema schemas[KIND_COUNT];
    open_kind(&reading, COMM, &schemas[COMM], &kind_comm, take_comm);
    open_kind(&reading, STEPS, &schemas[STEPS], &kind_steps, take_step);
    open_kind(&reading, CALLS, &schemas[CALLS], &kind_calls, take_call);

    occupancy_want(kernels);
    kernels->wanted[KERNEL_LAUNCH] |= !plan->ignores_launches;
    schema_want_list(&schemas[COMM], about_columns, ABOUT_COUNT);
    SCHEMA_WANT(&schemas[COMM], COMM_STEP, COMM_START, COMM_ELAPSED);
    SCHEMA_WANT(&schemas[STEPS], STEP_STEP, STEP_COMPUTING, STEP_COMM_EXPOSED, STEP_FREE,
                STEP_OVERLAPPED);
    SCHEMA_WANT(&schemas[CALLS], CALL_LEVEL, CALL_START, CALL_DURATION, CALL_SYNCS);
    read_kinds(&reading);

    for (size_t kind = COMM; kind < KIND_COUNT; kind++) {
        schema_free(&schemas[kind]);
        spool_free(reading.spools[kind]);
    }
    occupancy_free(reading.occupancy);
    groups_free(reading.callers);
    free(reading.entry);
    return reading.store;
}

void store_free(struct store *store)
{
    windows_free(&store->windows);
    groups_free(store->labels);
    groups_free(store->abouts);
    sorter_free(store->entries);
}
