/* join.c - choosing the keys that both sides know, and pairing their rows.
 * Holds the keys again, and 32 bytes for each pair. */
#include "join.h"

#include "volume.h"

#include <math.h>

enum cardinality { NO_VALUE, ONE_VALUE, MANY_VALUES };

/* Whether the side has no known value for a key, one, or many. */
static enum cardinality cardinality_of(const struct side *side, size_t key)
{
    struct value first = UNKNOWN;
    for (size_t i = 0; i < groups_count(side->keys); i++) {
        const struct value value = groups_key_at(side->keys, i)[key];
        if (!known(first))
            first = value;
        else if (known(value) && value_compare(first, value) != 0)
            return MANY_VALUES;
    }
    return known(first) ? ONE_VALUE : NO_VALUE;
}

static bool is_always_known(const struct side *side, size_t key)
{
    for (size_t i = 0; i < groups_count(side->keys); i++)
        if (!known(groups_key_at(side->keys, i)[key]))
            return false;
    return true;
}

static bool is_rank_or_step(const struct basis *basis, size_t key)
{
    return list_has("rank,step", ',', text_of(basis->keys.columns[key].name));
}

static bool can_merge(const struct basis *basis)
{
    for (size_t i = 0; i < basis->figures.count; i++)
        if (basis->figures.items[i].merge == MERGE_NEVER)
            return false;
    return true;
}

static bool has_only_names(const struct side *side)
{
    return side->lacks_types && !side->has_types;
}

/* A key that only one side knows would show every row as added and removed. */
static bool is_usable_key(const struct basis *basis, const struct side *sides, size_t key)
{
    const char *name = basis->keys.columns[key].name;
    const enum cardinality cardinalities[] = { cardinality_of(&sides[BASE], key),
                                               cardinality_of(&sides[OTHER], key) };
    const enum cardinality wider = MAX(cardinalities[BASE], cardinalities[OTHER]);
    const bool averaged = basis->per_step && can_merge(basis);
    if (!basis->keys_given && is_rank_or_step(basis, key) && (wider < MANY_VALUES || averaged))
        return false;
    if (wider == NO_VALUE)
        return basis->keys_given || (!sides[BASE].rows && !sides[OTHER].rows);
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const bool only_names =
            strcmp(name, "type") == 0 && has_only_names(&sides[i]) && sides[!i].has_types;
        /* A trace tells the cores of only a few kernels. */
        const bool few_cores = basis->name_is_fallback && strcmp(name, "core") == 0 &&
                               !sides[i].has_types && !is_always_known(&sides[i], key) &&
                               is_always_known(&sides[!i], key);
        if (sides[i].rows && (cardinalities[i] == NO_VALUE || only_names || few_cores)) {
            diag_warn("%s does not know its %s, so that is not used as a key", sides[i].name, name);
            return false;
        }
    }
    return true;
}

static struct keys choose_keys(const struct basis *basis, const struct side *sides)
{
    struct keys kept = { 0 };
    bool has_types = false;
    for (size_t key = 0; key < basis->candidate_count; key++) {
        const bool is_fallback = basis->name_is_fallback && key == basis->candidate_count - 1;
        if ((is_fallback && has_types) || !is_usable_key(basis, sides, key))
            continue;
        has_types |= strcmp(basis->keys.columns[key].name, "type") == 0;
        APPEND(&kept, key);
    }
    return kept;
}

static bool has_shapes(const struct side *side, const struct keys *workload)
{
    return workload->count && !side->has_statistics &&
           cardinality_of(side, workload->items[0]) != NO_VALUE;
}

/* The first sort of shapes that both sides have. With none, all calls of a row count as the same
 * work. That is right between a GPU and an NPU, whose operators differ and so cannot be matched by
 * shape. Such a pair shows in that only one side has its kernels' shapes, or their types. */
static struct keys choose_workload(const struct basis *basis, const struct side *sides)
{
    const bool are_alike = has_only_names(&sides[BASE]) == has_only_names(&sides[OTHER]);
    for (size_t i = 0; are_alike && i < WORKLOAD_COUNT; i++) {
        const bool base = has_shapes(&sides[BASE], &basis->workloads[i]);
        if (base != has_shapes(&sides[OTHER], &basis->workloads[i]))
            break;
        if (base)
            return basis->workloads[i];
    }
    return (struct keys){ 0 };
}

/* The rows of each side under one key. */
struct match {
    struct row *first[SIDE_COUNT], *last[SIDE_COUNT];
};

static void match_rows(struct groups *matches, const struct join *join, struct side *sides,
                       size_t side)
{
    for (struct row *row = sides[side].rows, *next; row; row = next) {
        struct match *match = groups_get(matches, row->key, join->kept.items);
        next = row->next;
        row->next = NULL;
        if (!match->first[side])
            match->first[side] = match->last[side] = row;
        else
            match->last[side] = match->last[side]->next = row;
    }
}

static void merge_rows(const struct basis *basis, const struct side *side, struct row *first)
{
    for (; first && first->next; first->next = first->next->next)
        side_merge(side, basis, first->figures, first->next->figures);
}

static void add_pairs(struct join *join, const struct match *match, uint32_t key_order)
{
    struct pair pair = { { match->first[BASE], match->first[OTHER] }, .key_order = key_order };
    while (pair.rows[BASE] || pair.rows[OTHER]) {
        const struct value delta = join_delta(join, &pair, 0);
        pair.magnitude = known(delta) ? fabs(number_as_real(delta)) : -1;
        pair.nth++;
        APPEND(&join->pairs, pair);
        for (size_t side = 0; side < SIDE_COUNT; side++)
            if (pair.rows[side])
                pair.rows[side] = pair.rows[side]->next;
    }
}

static int compare_pairs(const void *left, const void *right)
{
    const struct pair *a = left, *b = right;
    if (a->magnitude != b->magnitude)
        return COMPARE(b->magnitude, a->magnitude);
    if (a->key_order != b->key_order)
        return COMPARE(a->key_order, b->key_order);
    return COMPARE(a->nth, b->nth);
}

/* Warns if no row matches, as when two runs recorded different steps, or ran on other chips. */
static void warn_if_disjoint(const struct join *join, const struct side *sides)
{
    if (!sides[BASE].rows || !sides[OTHER].rows)
        return;
    for (size_t i = 0; i < join->pairs.count; i++)
        if (join->pairs.items[i].rows[BASE] && join->pairs.items[i].rows[OTHER])
            return;
    if (join->basis->name_is_fallback)
        diag_warn("%s and %s have no kernel in common; --by top_op compares them by the "
                  "framework's operators",
                  sides[BASE].name, sides[OTHER].name);
    for (size_t i = 0; i < join->kept.count && !join->basis->keys_given; i++) {
        if (is_rank_or_step(join->basis, join->kept.items[i])) {
            diag_warn("no row of %s meets one of %s; if their ranks or steps differ, give "
                      "--per-step, or other keys with --by",
                      sides[BASE].name, sides[OTHER].name);
            return;
        }
    }
}

void join_make(struct join *join, const struct basis *basis, struct side sides[SIDE_COUNT])
{
    *join = (struct join){ .basis = basis, .kept = choose_keys(basis, sides) };
    struct groups *matches = groups_new(join->kept.count, sizeof(struct match));
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        extent_measure(&join->extents[side], &sides[side], basis, &join->kept);
        match_rows(matches, join, sides, side);
    }
    extents_check(join->extents, sides, basis);
    groups_sort(matches, NULL);
    const struct keys workload = choose_workload(basis, sides);
    if (basis_splits_delta(basis))
        join->at_base_speed = allocate(groups_count(matches) + 1, sizeof *join->at_base_speed);
    for (size_t i = 0; i < groups_count(matches); i++) {
        const struct match *match = groups_block(matches, i);
        if (join->at_base_speed && match->first[BASE] && match->first[OTHER])
            join->at_base_speed[i] = time_at_base_speed(basis, match->first, &workload);
        for (size_t side = 0; !basis->pairs && side < SIDE_COUNT; side++)
            merge_rows(basis, &sides[side], match->first[side]);
        add_pairs(join, match, (uint32_t)i);
    }
    groups_free(matches);
    warn_if_disjoint(join, sides);
    sort_array(join->pairs.items, join->pairs.count, sizeof *join->pairs.items, compare_pairs);
}

void join_free(struct join *join)
{
    free(join->kept.items);
    free(join->pairs.items);
    free(join->at_base_speed);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        extent_free(&join->extents[side]);
}

static int64_t divisor_of(const struct join *join, const struct pair *pair, size_t side)
{
    return join->basis->per_step ? extent_units_of(&join->extents[side], pair->rows[side]) : 1;
}

/* How many calls a row stands for, or -1 if it does not say. */
static int64_t calls_of(const struct join *join, const struct row *row)
{
    const struct value count = row->figures[join->basis->count_at];
    return count.tag == TAG_INTEGER ? count.integer : -1;
}

struct value join_figure(const struct join *join, const struct pair *pair, size_t side,
                         size_t figure)
{
    const struct figure *rule = &join->basis->figures.items[figure];
    const struct row *row = pair->rows[side];
    if (!row)
        return rule->counts_as_zero ? integer_value(0) : UNKNOWN;
    if (rule->merge != MERGE_SUM)
        return row->figures[figure];
    return figure_divide(rule, row->figures[figure],
                         rule->per_call ? calls_of(join, row) : divisor_of(join, pair, side));
}

struct value join_delta(const struct join *join, const struct pair *pair, size_t figure)
{
    return number_subtract(join_figure(join, pair, OTHER, figure),
                           join_figure(join, pair, BASE, figure));
}

struct value join_volume(const struct join *join, const struct pair *pair)
{
    if (!pair->rows[BASE] || !pair->rows[OTHER])
        return join_delta(join, pair, 0);
    const struct value at_base_speed =
        figure_divide(&join->basis->figures.items[0], join->at_base_speed[pair->key_order],
                      divisor_of(join, pair, OTHER));
    return number_subtract(at_base_speed, join_figure(join, pair, BASE, 0));
}
