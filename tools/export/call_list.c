/* call_list.c - the order of the host's calls, and their self times. */
#include "call_list.h"

#include "ascend/ascend.h"

enum { BATCH_CALLS = 1 << 15 };

/* A caller comes before what it calls. */
static int compare_times(const void *left, const void *right)
{
    const struct call *a = left, *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->duration, a->duration);
}

void call_list_add(struct sorter **list, struct call call)
{
    if (!*list)
        *list = sorter_new(sizeof call, compare_times);
    sorter_add(*list, &call);
}

static size_t depth_of_level(struct value level)
{
    static const char *const outermost_first[] = { FRAMEWORK_LEVEL, "acl",  "model",
                                                   "node",          "hccl", "communication",
                                                   "runtime" };
    size_t depth = 0;
    while (depth < COUNT_OF(outermost_first) && !text_is(value_text(level), outermost_first[depth]))
        depth++;
    return depth;
}

/* For calls that the clock cannot tell apart. Their texts are not known while they are added. */
static int compare_sites(const void *left, const void *right)
{
    const struct value *a = ((const struct call *)left)->site->parts;
    const struct value *b = ((const struct call *)right)->site->parts;
    int order = COMPARE(depth_of_level(a[SITE_LEVEL]), depth_of_level(b[SITE_LEVEL]));
    for (size_t part = SITE_THREAD; !order && part < SITE_PART_COUNT; part++)
        order = value_compare(a[part], b[part]);
    return order;
}

/* Holds back the calls that have the same times, until it can put them in order. */
struct visit {
    call_visitor *visit;
    void *context;
    struct {
        struct call *items;
        size_t count, capacity;
    } ties;
};

static void visit_ties(struct visit *visit)
{
    sort_array(visit->ties.items, visit->ties.count, sizeof *visit->ties.items, compare_sites);
    for (size_t i = 0; i < visit->ties.count; i++)
        visit->visit(visit->context, &visit->ties.items[i], 0);
    visit->ties.count = 0;
}

static void take_sorted(void *context, const void *item)
{
    struct visit *visit = context;
    const struct call *call = item;
    if (call->site->left_out)
        return;
    if (visit->ties.count && compare_times(visit->ties.items, call) != 0)
        visit_ties(visit);
    APPEND(&visit->ties, *call);
}

void call_list_visit(struct sorter *list, call_visitor *visit, void *context)
{
    struct visit state = { visit, context };
    if (list)
        sorter_drain(list, take_sorted, &state);
    visit_ties(&state);
    free(state.ties.items);
}

/* A call whose self time may still shrink. */
struct open_call {
    int64_t position, end, self;
    struct site *site;
};

/* The calls of one thread that have begun and not ended, outermost first. */
struct nest {
    struct open_call *items;
    size_t count, capacity;
};

struct timed_call {
    struct call call;
    int64_t self;
};

/* A self time is known only after all the calls inside, so the calls wait: the latest in a batch,
 * and those before them in a file. */
struct nesting {
    struct groups *threads; /* of struct nest */
    bool keeps_calls;
    struct {
        struct timed_call *items;
        size_t count, capacity;
    } batch;
    FILE *file;
    int64_t filed;
    struct nest late; /* the calls that were closed only after they were filed */
};

static void close_call(struct nesting *nesting, const struct open_call *call)
{
    call->site->self = checked_add(call->site->self, call->self);
    if (call->position < nesting->filed)
        APPEND(&nesting->late, *call);
    else if (nesting->batch.count) /* it stays empty unless the calls are kept */
        nesting->batch.items[call->position - nesting->filed].self = call->self;
}

static void keep_call(struct nesting *nesting, const struct call *call)
{
    if (nesting->batch.count == BATCH_CALLS) {
        nesting->file = nesting->file ? nesting->file : scratch_open(NULL);
        scratch_write(nesting->file, nesting->batch.items, BATCH_CALLS * sizeof(struct timed_call));
        nesting->filed += BATCH_CALLS;
        nesting->batch.count = 0;
    }
    APPEND(&nesting->batch, (struct timed_call){ *call });
}

static void nest_call(void *context, const struct call *call, int64_t self)
{
    (void)self;
    struct nesting *nesting = context;
    struct site *site = call->site;
    if (!site->nest)
        site->nest = groups_get(nesting->threads, &site->parts[SITE_THREAD], NULL);
    struct nest *nest = site->nest;
    const int64_t end = call->start + call->duration;
    while (nest->count && nest->items[nest->count - 1].end < end)
        close_call(nesting, &nest->items[--nest->count]);
    if (nest->count) {
        /* Calls that overlap without nesting could add up to more than their caller. */
        struct open_call *caller = &nest->items[nest->count - 1];
        caller->self -= MIN(caller->self, call->duration);
    }
    APPEND(nest, (struct open_call){ nesting->filed + (int64_t)nesting->batch.count, end,
                                     call->duration, site });
    if (nesting->keeps_calls)
        keep_call(nesting, call);
}

static void visit_filed(struct nesting *nesting, call_visitor *visit, void *context)
{
    const struct nest *late = &nesting->late;
    struct timed_call *calls = allocate(BATCH_CALLS, sizeof *calls);
    /* By position, their first member. */
    sort_array(late->items, late->count, sizeof *late->items, compare_int64);
    scratch_seek(nesting->file, 0);
    size_t next = 0;
    for (int64_t first = 0; first < nesting->filed; first += BATCH_CALLS) {
        scratch_read(nesting->file, calls, BATCH_CALLS * sizeof *calls);
        for (; next < late->count && late->items[next].position < first + BATCH_CALLS; next++)
            calls[late->items[next].position - first].self = late->items[next].self;
        for (size_t i = 0; i < BATCH_CALLS; i++)
            visit(context, &calls[i].call, calls[i].self);
    }
    free(calls);
}

void call_list_nest(struct sorter *list, call_visitor *visit, void *context)
{
    struct nesting nesting = { groups_new(1, sizeof(struct nest)), visit != NULL };
    call_list_visit(list, nest_call, &nesting);
    for (size_t i = 0; i < groups_count(nesting.threads); i++) {
        struct nest *nest = groups_block(nesting.threads, i);
        while (nest->count)
            close_call(&nesting, &nest->items[--nest->count]);
        free(nest->items);
    }
    if (visit && nesting.file)
        visit_filed(&nesting, visit, context);
    for (size_t i = 0; visit && i < nesting.batch.count; i++)
        visit(context, &nesting.batch.items[i].call, nesting.batch.items[i].self);
    scratch_close(nesting.file);
    free(nesting.batch.items);
    free(nesting.late.items);
    groups_free(nesting.threads);
}
