/* replay.c - gathering one step at a time from the store, and running each variant of it. */
#include "replay.h"

#include "borrow.h"
#include "operations.h"
#include "store.h"
#include "sweep.h"

enum caveat {
    BORROWS,
    IS_HELD,
    LACKS_LENGTH,
    LACKS_STARTS,
    LACKS_CALLS,
    IGNORES_PACE,
    CAVEAT_COUNT
};

/* Each follows the ranks that it is true of. */
static const char *const caveat_texts[CAVEAT_COUNT] = {
    [BORROWS] = "no kernels, so those of a rank with the same operations are borrowed",
    [IS_HELD] = "no kernels and none borrowed, so the time between operations is held as it was, "
                "which can hide gains; give the kernels of every rank",
    [LACKS_LENGTH] =
        "neither kernels nor a steps record, so the step's length is unknown, and idle "
        "time counts as computing, which overstates its gains; give steps too, which also allow "
        "borrowing kernels",
    [LACKS_STARTS] = "neither kernels nor the starts of operations, and so left out",
    [LACKS_CALLS] = "launches, but no calls of the runtime with the column syncs, so a host that "
                    "waited for the device looks slow; in a pipe give prof-export "
                    "kernels,comm,steps,calls -c +launch_us,syncs (steps allow borrowing kernels), "
                    "or else use --no-launches",
    [IGNORES_PACE] = "launches show the host, so --pace changes nothing without --no-launches",
};

struct replay {
    struct replay_plan plan;
    struct store store;
    struct matching matching;
    struct groups *caveats[CAVEAT_COUNT]; /* sets of ranks */

    struct replay_step step;
    const struct window *window; /* of the rank that is being gathered, which is the step's last */
    struct {
        struct replay_task *items;
        size_t count, capacity;
    } records; /* its comm records */
    struct arena paths;
};

static void note(struct replay *replay, enum caveat caveat, const struct replay_rank *rank)
{
    groups_get(replay->caveats[caveat], &rank->identity[COL_RANK], NULL);
}

static void report_caveat(const struct groups *noted, const char *text)
{
    struct groups *numbers = numbers_in_keys(noted, 0);
    struct buffer whose = { 0 };
    describe_numbers(&whose, "rank", numbers);
    if (groups_count(noted))
        diag_warn("%s: %s", whose.length ? buffer_string(&whose) : "the profile", text);
    buffer_free(&whose);
    groups_free(numbers);
}

/* Running */

static void apply_variant(struct replay_step *step, const struct replay_change *change,
                          size_t variant)
{
    for (size_t i = 0; i < step->ranks.count; i++) {
        struct replay_rank *rank = &step->ranks.items[i];
        const bool is_held = rank->basis == BASIS_HELD;
        rank->host =
            change->host && !is_held ? change->host(change->context, variant, rank) : FACTOR_ONE;
        for (size_t j = 0; j < rank->tasks.count; j++) {
            struct replay_task *task = &rank->tasks.items[j];
            if (task->communicates)
                continue;
            task->duration = task->given ? task->given[variant] : task->end - task->start;
            if (!change->compute)
                continue;
            const struct factor factor =
                change->compute(change->context, variant, rank, task->label);
            const int64_t work =
                is_held ? scaled(task->duration, rank->computing_share) : task->duration;
            task->duration = checked_add(task->duration - work, scaled(work, factor));
        }
    }
    for (size_t i = 0; i < step->operations.count; i++) {
        struct replay_operation *operation = step->operations.items[i];
        operation->transfer = scaled(
            operation->floor,
            change->transfer ? change->transfer(change->context, variant, operation) : FACTOR_ONE);
    }
}

static int compare_ranks(const void *left, const void *right)
{
    const struct replay_rank *a = left, *b = right;
    int order = 0;
    for (size_t i = 0; !order && i < IDENTITY_COLUMN_COUNT; i++)
        order = value_compare(a->identity[i], b->identity[i]);
    return order;
}

static void run_step(struct replay *replay)
{
    const struct replay_plan *plan = &replay->plan;
    struct replay_step *step = &replay->step;
    sort_array(step->ranks.items, step->ranks.count, sizeof *step->ranks.items, compare_ranks);
    fill_ranks(step, !plan->holds, replay->store.given_count);
    operations_match(step, &replay->matching);
    sweep_prepare(step, plan->pace);

    for (size_t variant = 0; step->ranks.count && variant < plan->variant_count; variant++) {
        apply_variant(step, &plan->change, variant);
        sweep_run(step, plan->keeps_paths ? &replay->paths : NULL);
        plan->visit(plan->context, variant, step);
        arena_reset(&replay->paths);
    }

    for (size_t i = 0; i < step->operations.count; i++)
        replay->matching.contradicting += step->operations.items[i]->contradicts;
    for (size_t i = 0; i < step->ranks.count; i++) {
        struct replay_rank *rank = &step->ranks.items[i];
        if (rank->basis >= BASIS_BORROWED)
            note(replay, rank->basis == BASIS_HELD ? IS_HELD : BORROWS, rank);
        if (!known(rank->measured))
            note(replay, LACKS_LENGTH, rank);
        free(rank->tasks.items);
        free(rank->syncs.items);
    }
    step->ranks.count = step->operations.count = 0;
    arena_reset(&step->arena);
}

/* Gathering */

static struct replay_rank *last_rank(struct replay *replay)
{
    return &replay->step.ranks.items[replay->step.ranks.count - 1];
}

static void begin_rank(struct replay *replay, const struct window *window)
{
    APPEND(&replay->step.ranks,
           (struct replay_rank){ window->identity, window->has_kernels ? BASIS_KERNELS : BASIS_HELD,
                                 window->outside, window->length, window->open, window->close,
                                 window->computing });
    replay->window = window;
    replay->records.count = 0;
}

static void end_rank(struct replay *replay)
{
    struct replay_rank *rank = last_rank(replay);
    operations_join(rank, replay->records.items, replay->records.count, &replay->step.arena);
    if (!rank->tasks.count) {
        note(replay, LACKS_STARTS, rank);
        replay->step.ranks.count--;
        return;
    }
    if (rank->basis == BASIS_HELD)
        return;

    bool has_launches = true;
    for (size_t i = 0; i < rank->tasks.count; i++)
        has_launches &= rank->tasks.items[i].launch != NO_TIME;
    if (has_launches)
        rank->basis = BASIS_LAUNCHES;
    if (has_launches && !replay->window->track->has_calls)
        note(replay, LACKS_CALLS, rank);
    if (has_launches && replay->plan.was_given_pace)
        note(replay, IGNORES_PACE, rank);
}

static void add_task(struct replay *replay, const struct entry *entry)
{
    const size_t given_bytes = replay->store.given_count * sizeof *entry->given;
    struct replay_task task = { entry->start, entry->end, entry->launch, entry->label,
                                entry->kind == ENTRY_COLLECTIVE };
    if (given_bytes && !task.communicates)
        task.given =
            memcpy(arena_allocate(&replay->step.arena, given_bytes), entry->given, given_bytes);
    APPEND(&last_rank(replay)->tasks, task);
}

static void take_entry(void *context, const void *item)
{
    struct replay *replay = context;
    const struct entry *entry = item;
    if (entry->carries && entry->window->track->has_collectives)
        return;

    if (replay->window && replay->window != entry->window) {
        end_rank(replay);
        if (value_compare(replay->window->identity[STEP_STEP], entry->window->identity[STEP_STEP]))
            run_step(replay);
    }
    if (replay->window != entry->window)
        begin_rank(replay, entry->window);

    if (entry->kind == ENTRY_SYNC)
        APPEND(&last_rank(replay)->syncs, (struct sync_call){ entry->start, entry->end });
    else if (entry->kind == ENTRY_COMM)
        APPEND(&replay->records,
               (struct replay_task){ entry->start, entry->end, NO_TIME, .communicates = true,
                                     .about = entry->label });
    else
        add_task(replay, entry);
}

struct replay *replay_read(struct input *input, struct schema *kernels,
                           const struct replay_plan *plan)
{
    struct replay *replay = allocate(1, sizeof *replay);
    replay->plan = *plan;
    replay->store = store_read(input, kernels, &replay->plan);
    replay->matching.match = match_new(true);
    for (size_t i = 0; i < CAVEAT_COUNT; i++)
        replay->caveats[i] = groups_new(1, 0);
    return replay;
}

void replay_run(struct replay *replay)
{
    sorter_drain(replay->store.entries, take_entry, replay);
    if (replay->window) {
        end_rank(replay);
        run_step(replay);
    }
    for (size_t i = 0; i < CAVEAT_COUNT; i++)
        report_caveat(replay->caveats[i], caveat_texts[i]);
    operations_report(&replay->matching);
}

static void report_absent(const struct groups *windows, size_t column, const char *noun,
                          const char *chosen)
{
    struct groups *found = numbers_in_keys(windows, column);
    struct buffer absent = { 0 }, present = { 0 };
    describe_absent_numbers(&absent, noun, chosen, found);
    describe_numbers(&present, noun, found);
    if (absent.length)
        diag_warn("the input has no %s with kernels or operations%s%s", buffer_string(&absent),
                  present.length ? ", only " : "", buffer_string(&present));
    buffer_free(&absent);
    buffer_free(&present);
    groups_free(found);
}

void replay_report_absent(const struct replay *replay, const struct selection *chosen)
{
    if (chosen->ranks)
        report_absent(replay->store.windows.all, COL_RANK, "rank", chosen->ranks);
    if (chosen->steps)
        report_absent(replay->store.windows.all, STEP_STEP, "step", chosen->steps);
}

void replay_free(struct replay *replay)
{
    if (!replay)
        return;
    store_free(&replay->store);
    match_free(replay->matching.match);
    for (size_t i = 0; i < CAVEAT_COUNT; i++)
        groups_free(replay->caveats[i]);
    free(replay->step.ranks.items);
    free(replay->step.operations.items);
    arena_free(&replay->step.arena);
    free(replay->records.items);
    arena_free(&replay->paths);
    free(replay);
}
