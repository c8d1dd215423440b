/* graphs.c - the views static and static-curve: memory that a compiler planned, node by node.
 * The search streams; the curve holds two changes for each tensor. */
#include "cards.h"

#include <inttypes.h>

/* Subgraphs can share a graph's id, and differ in their model. */
enum { GRAPH_KEY_COUNT = STATIC_MODEL + 1 };
enum { POINT_NODE = GRAPH_KEY_COUNT, POINT_BYTES, POINT_TOTAL, POINT_COLUMN_COUNT };

static const struct column point_columns[] = {
    { "node", TYPE_INTEGER, "a node at which memory is allocated or released" },
    { "bytes", TYPE_BYTES, "held from this node on" },
    { "total_bytes", TYPE_BYTES, "the graph's TOTAL row: neither the sum nor the peak" },
};

struct change {
    int64_t node, bytes;
};

struct graph {
    struct value total;
    int64_t last_node, lasting; /* `lasting` bytes are held until the graph ends */
    struct {
        struct change *items;
        size_t count, capacity;
    } changes;
};

struct search {
    const struct request *request;
    struct output *output;
    struct groups *graphs;
};

static bool is_total(const struct value *row)
{
    return text_is(value_text(row[STATIC_NAME]), "TOTAL");
}

/* Unknown for a tensor that lasts until its graph ends. */
static struct value end_of(const struct value *row)
{
    return row[STATIC_NODE_END].integer == STATIC_END_MARKER ? UNKNOWN : row[STATIC_NODE_END];
}

static bool static_tensor_matches(const struct request *request, const struct value *row)
{
    return within(request->size, row[STATIC_BYTES]) && name_matches(request, row[STATIC_NAME]);
}

static bool has_enough(void *context)
{
    const struct search *search = context;
    return !search->graphs && output_is_full(search->output);
}

static void read_graphs(struct search *search, void (*take)(void *, const struct record *))
{
    struct schema schema;
    schema_init(&schema, &kind_static);
    for (size_t column = 0; column < schema.count; column++)
        SCHEMA_WANT(&schema, column);
    input_read(&search->request->options,
               &(struct consumer){
                   .schema = &schema, .context = search, .take = take, .is_done = has_enough },
               1);
    schema_free(&schema);
}

static void list_tensor(void *context, const struct record *record)
{
    const struct search *search = context;
    const struct request *request = search->request;
    struct value row[STATIC_COLUMN_COUNT];
    memcpy(row, record->values, sizeof row);
    row[STATIC_NODE_END] = end_of(row);
    if (number_list_holds(request->graphs, row[STATIC_GRAPH]) && !is_total(row) &&
        static_tensor_matches(request, row) &&
        lifetime_matches(request, request->nodes, row[STATIC_NODE_START], row[STATIC_NODE_END]))
        output_put(search->output, row);
}

void show_static(const struct request *request)
{
    struct schema result;
    schema_init(&result, &kind_static);
    struct search search = { request, output_open(&request->options, &result), NULL };
    read_graphs(&search, list_tensor);
    output_close(search.output);
    schema_free(&result);
}

static void add_tensor(void *context, const struct record *record)
{
    const struct search *search = context;
    const struct value *row = record->values;
    if (!number_list_holds(search->request->graphs, row[STATIC_GRAPH]))
        return;
    struct graph *graph = groups_get(search->graphs, row, NULL);
    if (is_total(row)) {
        graph->total = row[STATIC_BYTES];
        return;
    }
    if (!record_has(record, &kind_static, STATIC_NODE_START) ||
        !record_has(record, &kind_static, STATIC_BYTES) || row[STATIC_BYTES].integer == 0)
        return;

    const int64_t start = row[STATIC_NODE_START].integer, bytes = row[STATIC_BYTES].integer;
    const struct value end = end_of(row);
    if (known(end) && end.integer < start) {
        record_reject(record, "node_end: expected %" PRId64 " or more, found %" PRId64, start,
                      end.integer);
        return;
    }
    graph->last_node = MAX(graph->last_node, known(end) ? end.integer : start);
    if (!static_tensor_matches(search->request, row))
        return;
    APPEND(&graph->changes, (struct change){ start, bytes });
    if (known(end))
        APPEND(&graph->changes, (struct change){ end.integer, checked_subtract(0, bytes) });
    else
        graph->lasting = checked_add(graph->lasting, bytes);
}

static int by_node(const void *left, const void *right)
{
    const struct change *a = left, *b = right;
    return COMPARE(a->node, b->node);
}

/* Writes the graph's curve, and frees its changes. */
static void write_curve(const struct search *search, struct graph *graph)
{
    if (graph->lasting)
        APPEND(&graph->changes, (struct change){ checked_add(graph->last_node, 1),
                                                 checked_subtract(0, graph->lasting) });
    struct change *changes = graph->changes.items;
    const size_t count = graph->changes.count;
    sort_array(changes, count, sizeof *changes, by_node);

    struct value row[POINT_COLUMN_COUNT] = { [POINT_TOTAL] = graph->total };
    memcpy(row, groups_key(search->graphs, graph), GRAPH_KEY_COUNT * sizeof *row);
    int64_t held = 0;
    for (size_t i = 0; i < count; i++) {
        held = checked_add(held, changes[i].bytes);
        if (i + 1 < count && changes[i + 1].node == changes[i].node)
            continue;
        row[POINT_NODE] = integer_value(changes[i].node);
        row[POINT_BYTES] = integer_value(held);
        if (range_holds(search->request->nodes, changes[i].node))
            output_put(search->output, row);
    }
    free(changes);
}

/* The default columns show only a curve's graph id, which several curves may share. */
static void warn_of_shared_ids(const struct search *search)
{
    struct keys shown = { 0 };
    for (size_t column = 0; column < GRAPH_KEY_COUNT; column++)
        if (column == STATIC_GRAPH || output_uses(search->output, column))
            APPEND(&shown, column);
    struct groups *names = groups_new(shown.count, 1);
    for (size_t i = 0; i < groups_count(search->graphs); i++)
        groups_get(names, groups_key(search->graphs, groups_block(search->graphs, i)), shown.items);
    if (groups_count(names) < groups_count(search->graphs))
        diag_warn("several curves have the same graph id; -c +rank,capture,device,model tells "
                  "them apart");
    groups_free(names);
    free(shown.items);
}

void show_static_curve(const struct request *request)
{
    struct schema result;
    schema_init(&result, NULL);
    schema_add_all(&result, kind_static.columns, GRAPH_KEY_COUNT);
    for (size_t column = 0; column < GRAPH_KEY_COUNT; column++)
        result.columns[column].optional = column != STATIC_GRAPH;
    schema_add_all(&result, point_columns, COUNT_OF(point_columns));
    struct search search = { request, output_open(&request->options, &result),
                             groups_new(GRAPH_KEY_COUNT, sizeof(struct graph)) };

    read_graphs(&search, add_tensor);
    warn_of_shared_ids(&search);
    groups_sort(search.graphs, NULL);
    for (size_t i = 0; i < groups_count(search.graphs); i++)
        write_curve(&search, groups_block(search.graphs, i));

    output_close(search.output);
    groups_free(search.graphs);
    schema_free(&result);
}
