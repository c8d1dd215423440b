/* framework.c - PYTORCH_API, with the tables that it refers to, and MSTX_EVENTS. Beside the host,
 * it holds for a while 16 bytes for each connection and about 40 for each call stack. */
#include "framework.h"

#include "idmap.h"

/* A row of CONNECTION_IDS. PYTORCH_API's connectionId is the `key`, and no id of CANN's. */
struct connection {
    int64_t key, id;
};

/* The best frame of a call stack so far. */
struct frame {
    int64_t text;
    uint32_t badness;
};

struct loader {
    struct host *host;
    unsigned needs;
    const struct names *strings;
    struct {
        struct connection *items; /* by key */
        size_t count, capacity;
    } connections;
    struct idmap stacks; /* from a call stack's id to its frame */
    struct {
        struct frame *items;
        size_t count, capacity;
    } frames;
    struct idmap texts;   /* from a text's id to its enum text_fact */
    struct points passes; /* operators that may be the ends of a link between the passes */
};

static struct text text_at(const struct loader *loader, struct rows *rows, int column)
{
    return value_text(names_find(loader->strings, row_integer(rows, column)));
}

/* A few thousand texts are named by millions of rows, so each is examined once. */
enum text_fact {
    IS_USERS_FRAME = 1 << 0,
    IS_ENQUEUE = 1 << 1,
    IS_DEQUEUE = 1 << 2,
    IS_MODULE = 1 << 3,
    IS_STEP = 1 << 4,
    HAS_LETTER = 1 << 5
};

static bool has_letter(struct text text)
{
    for (size_t i = 0; i < text.length; i++)
        if (is_letter(text.at[i]))
            return true;
    return false;
}

static size_t facts_of(struct loader *loader, struct value id)
{
    const size_t kept = idmap_look_up(&loader->texts, id);
    if (kept != NOT_FOUND)
        return kept;
    const struct text text = value_text(names_find(loader->strings, id));
    const size_t facts = (is_users_frame(text) ? IS_USERS_FRAME : 0) |
                         (text_starts(text, "Enqueue") ? IS_ENQUEUE : 0) |
                         (text_starts(text, "Dequeue") ? IS_DEQUEUE : 0) |
                         (module_in_frame(text).length ? IS_MODULE : 0) |
                         (known(step_in_name(text)) ? IS_STEP : 0) |
                         (has_letter(text) ? HAS_LETTER : 0);
    return known(id) ? idmap_add(&loader->texts, id.integer, facts) : facts;
}

static void take_connection(void *context, struct rows *rows)
{
    struct loader *loader = context;
    const struct value key = row_integer(rows, 0), id = row_integer(rows, 1);
    if (known(key) && known(id))
        APPEND(&loader->connections, (struct connection){ key.integer, id.integer });
}

static int compare_keys(const void *left, const void *right, void *context)
{
    (void)context;
    return COMPARE(((const struct connection *)left)->key, ((const struct connection *)right)->key);
}

/* The key's last connection that lies before `later`, or of all if that is NULL; else NULL. */
static const struct connection *connection_of(const struct loader *loader, struct value key,
                                              const struct connection *later)
{
    const size_t end = later ? (size_t)(later - loader->connections.items)
                             : COUNT_UP_TO(&loader->connections, key, key.integer);
    return end && value_is(key, loader->connections.items[end - 1].key)
               ? &loader->connections.items[end - 1]
               : NULL;
}

/* The innermost of the user's frames is best, and then the innermost of all. */
static void take_frame(void *context, struct rows *rows)
{
    enum { DEPTH, TEXT, STACK, IN_A_PACKAGE = 1 << 30 };
    struct loader *loader = context;
    const struct value stack = row_integer(rows, STACK), text = row_integer(rows, TEXT);
    const int64_t depth = row_integer(rows, DEPTH).integer;
    if (!known(stack) || !known(text) || depth < 0 || depth >= IN_A_PACKAGE)
        return;
    const size_t at = idmap_add(&loader->stacks, stack.integer, loader->frames.count);
    if (at == loader->frames.count)
        APPEND(&loader->frames, (struct frame){ .badness = UINT32_MAX });
    struct frame *best = &loader->frames.items[at];
    if (depth >= best->badness)
        return;
    const int64_t badness = depth + (facts_of(loader, text) & IS_USERS_FRAME ? 0 : IN_A_PACKAGE);
    if (badness < best->badness)
        *best = (struct frame){ text.integer, (uint32_t)badness };
}

enum { TYPE, START, END, THREAD, NAME, CONNECTION, SEQUENCE, CALL_STACK, SHAPES, DTYPES };

/* Each column takes its time, so the list ends with the last that is needed. */
static const char *span_columns(unsigned needs)
{
#define QUEUE_COLUMNS "?type startNs endNs globalTid name ?connectionId"
#define OPERATOR_COLUMNS QUEUE_COLUMNS " ?sequenceNumber ?callchainId"
    return needs & NEEDS_SHAPES      ? OPERATOR_COLUMNS " ?inputShapes ?inputDtypes"
           : needs & NEEDS_OPERATORS ? OPERATOR_COLUMNS
                                     : QUEUE_COLUMNS;
}

static struct text source_of(const struct loader *loader, struct rows *rows)
{
    const size_t at = idmap_look_up(&loader->stacks, row_integer(rows, CALL_STACK));
    return value_text(at == NOT_FOUND ? UNKNOWN
                                      : names_find(loader->strings,
                                                   integer_value(loader->frames.items[at].text)));
}

/* Adds a point for each id that the row is connected to. */
static void add_connected(const struct loader *loader, struct rows *rows, struct host_point point,
                          struct points *points)
{
    const struct value key = row_integer(rows, CONNECTION);
    for (const struct connection *link = NULL; (link = connection_of(loader, key, link));) {
        point.id = link->id;
        APPEND(points, point);
    }
}

static void add_operator(struct loader *loader, struct rows *rows, struct host_point start,
                         struct range time)
{
    const struct text name = text_at(loader, rows, NAME);
    const struct value sequence = row_integer(rows, SEQUENCE);
    struct operator_call call = { name, .source = source_of(loader, rows),
                                  .role = role_of_ascend_span(name, sequence) };
    if (loader->needs & NEEDS_SHAPES) {
        /* So far, torch_npu has written each into the column of the other. */
        const bool are_swapped = facts_of(loader, row_integer(rows, SHAPES)) & HAS_LETTER;
        call.shapes = text_at(loader, rows, are_swapped ? DTYPES : SHAPES);
        call.dtypes = text_at(loader, rows, are_swapped ? SHAPES : DTYPES);
    }
    host_add_operator(loader->host, start.thread, time, &call);
    if (known(sequence) && sequence.integer >= 0)
        add_connected(loader, rows, start, &loader->passes);
}

static void add_dequeue(struct loader *loader, struct rows *rows, uint32_t thread,
                        struct range time)
{
    const struct connection *job = connection_of(loader, row_integer(rows, CONNECTION), NULL);
    host_add_dequeue(loader->host, thread, time, job ? job->id : -1);
}

/* The first databases have no types, so the names tell what is no operator. */
static void take_span(void *context, struct rows *rows)
{
    struct loader *loader = context;
    const struct value type = row_integer(rows, TYPE);
    const size_t facts = facts_of(loader, row_integer(rows, NAME));
    const bool is_queue = !value_is(type, API_TYPE_OPERATOR) && facts & (IS_ENQUEUE | IS_DEQUEUE);
    const bool is_module = facts & IS_MODULE;
    const bool is_operator = !is_queue && !(facts & (IS_MODULE | IS_STEP)) &&
                             (!known(type) || type.integer == API_TYPE_OPERATOR);
    const unsigned need = is_queue      ? NEEDS_LAUNCHES
                          : is_module   ? NEEDS_MODULES
                          : is_operator ? NEEDS_OPERATORS
                                        : 0;
    struct range time;
    if (!(loader->needs & need) || !row_span(rows, START, &time))
        return;

    const struct host_point start = {
        .time = time.min, host_thread(loader->host, row_thread(rows, THREAD), UNKNOWN)
    };
    if (is_operator)
        add_operator(loader, rows, start, time);
    else if (is_module)
        host_add_named(loader->host, start.thread, LAYER_MODULES, time,
                       module_in_frame(text_at(loader, rows, NAME)));
    else if (facts & IS_ENQUEUE)
        add_connected(loader, rows, start, &loader->host->enqueues);
    else
        add_dequeue(loader, rows, start.thread, time);
}

static int compare_passes(const void *left, const void *right)
{
    const struct host_point *a = left, *b = right;
    return a->id != b->id ? COMPARE(a->id, b->id) : COMPARE(a->time, b->time);
}

/* Of the operators that share an id, the first is the forward one. */
static void link_passes(struct loader *loader)
{
    struct host *host = loader->host;
    const struct host_point *passes = loader->passes.items;
    if (!loader->passes.count)
        return;
    sort_array(loader->passes.items, loader->passes.count, sizeof *passes, compare_passes);
    points_index_by_id(&host->calls);
    for (size_t i = 1, first = 0; i < loader->passes.count; i++) {
        if (passes[i].id != passes[first].id) {
            first = i;
        } else if (!point_with_id(&host->calls, passes[i].id)) {
            APPEND(&host->forwards, passes[first]);
            APPEND(&host->backwards, passes[i]);
        }
    }
}

static void take_mark(void *context, struct rows *rows)
{
    enum { DOMAIN = NAME + 1, PUSHED_RANGE = 1, STARTED_RANGE = 2 };
    struct loader *loader = context;
    const struct value type = row_integer(rows, TYPE);
    const bool is_module = text_is(text_at(loader, rows, DOMAIN), "Module");
    struct range time;
    if ((value_is(type, PUSHED_RANGE) || value_is(type, STARTED_RANGE)) &&
        row_span(rows, START, &time))
        host_add_named(loader->host, host_thread(loader->host, row_thread(rows, THREAD), UNKNOWN),
                       is_module ? LAYER_MODULES : LAYER_MARKS, time, text_at(loader, rows, NAME));
}

void framework_load(struct host *host, unsigned needs, struct database *database,
                    const struct names *strings)
{
    struct loader loader = { host, needs, strings };
    rows_each(database, "CONNECTION_IDS", "id connectionId", take_connection, &loader);
    merge_sort(loader.connections.items, loader.connections.count,
               (struct ordering){ sizeof *loader.connections.items, compare_keys });
    if (needs & NEEDS_SOURCES)
        rows_each(database, "PYTORCH_CALLCHAINS", "stackDepth stack id", take_frame, &loader);
    rows_each(database, "PYTORCH_API", span_columns(needs), take_span, &loader);
    idmap_free(&loader.texts);
    free(loader.connections.items);
    idmap_free(&loader.stacks);
    free(loader.frames.items);
    link_passes(&loader);
    points_free(&loader.passes);
    if (needs & NEEDS_OPERATORS)
        rows_each(database, "MSTX_EVENTS", "eventType startNs endNs globalTid message ?domainId",
                  take_mark, &loader);
}
