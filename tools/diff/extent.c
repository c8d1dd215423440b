/* extent.c - counting ranks and steps. Holds a number for each. */
#include "extent.h"

/* Finds the parts of a unit that are keys, and returns how many they are. */
static size_t find_parts(struct extent *extent, const struct basis *basis, const struct keys *kept,
                         size_t parts[UNIT_PARTS])
{
    size_t count = 0;
    for (size_t part = 0; part < UNIT_PARTS; part++) {
        for (size_t i = 0; i < kept->count; i++) {
            if (strcmp(basis->keys.columns[kept->items[i]].name, unit_columns[part].name) == 0) {
                parts[count] = part;
                extent->key_parts[count++] = kept->items[i];
            }
        }
    }
    return count;
}

void extent_measure(struct extent *extent, const struct side *side, const struct basis *basis,
                    const struct keys *kept)
{
    size_t parts[UNIT_PARTS];
    *extent = (struct extent){ 0 };
    const size_t part_count = find_parts(extent, basis, kept, parts);
    extent->units_by_key = groups_new(part_count, sizeof(int64_t));
    struct groups *captures_with_steps = side_marked_captures(side);
    struct groups *cards = groups_new(UNIT_CAPTURE, sizeof(int64_t));

    for (size_t i = 0; i < groups_count(side->units); i++) {
        const struct value *unit = groups_key_at(side->units, i);
        /* Work outside the marked steps does not count as another step. */
        if (!known(unit[UNIT_STEP]) && groups_find(captures_with_steps, unit, NULL)) {
            extent->adds_outside_work =
                !basis->per_step && (!part_count || parts[part_count - 1] != UNIT_STEP);
            continue;
        }
        int64_t *steps = groups_get(cards, unit, NULL);
        int64_t *units = groups_get(extent->units_by_key, unit, parts);
        ++*steps;
        ++*units;
        extent->units++;
        extent->steps = MAX(extent->steps, *steps);
        extent->names_ranks |= known(unit[UNIT_RANK]) || known(unit[UNIT_DEVICE]);
        extent->names_steps |= known(unit[UNIT_STEP]);
        extent->has_unmarked |= !known(unit[UNIT_STEP]);
    }
    extent->ranks = (int64_t)groups_count(cards);
    groups_free(captures_with_steps);
    groups_free(cards);
}

void extent_free(struct extent *extent)
{
    groups_free(extent->units_by_key);
}

int64_t extent_units_of(const struct extent *extent, const struct row *row)
{
    const int64_t *units = groups_find(extent->units_by_key, row->key, extent->key_parts);
    return units ? *units : 1;
}

static char *describe(const struct extent *extent, const char *name)
{
    const bool even = extent->units == extent->ranks * extent->steps;
    const int64_t steps = even ? extent->steps : extent->units;
    return format("%s has %lld rank%s and %lld step%s%s", name, (long long)extent->ranks,
                  extent->ranks == 1 ? "" : "s", (long long)steps, steps == 1 ? "" : "s",
                  even ? "" : " among them");
}

/* Warns where --per-step may divide the side by the wrong number. */
static void check_divisor(const struct extent *extent, const struct extent *peer,
                          const struct side *side)
{
    if (extent->units && !extent->names_steps)
        diag_warn("%s names no steps, so --per-step takes it for one; a summary needs "
                  "rank and step among its keys",
                  side->name);
    else if (extent->has_unmarked)
        diag_warn("%s has captures with no step marked, so --per-step takes each for one "
                  "step beside the others' real ones",
                  side->name);
    else if (extent->units && side->omits_ranks && !extent->names_ranks && peer->ranks > 1)
        diag_warn("%s names no ranks, so --per-step takes it for one; a summary needs "
                  "rank and step among its keys",
                  side->name);
}

void extents_check(const struct extent extents[SIDE_COUNT], const struct side sides[SIDE_COUNT],
                   const struct basis *basis)
{
    const struct extent *base = &extents[BASE], *other = &extents[OTHER];
    for (size_t i = 0; i < SIDE_COUNT; i++)
        if (extents[i].adds_outside_work && strcmp(basis->figures.items[0].name, "step_us") == 0)
            diag_warn("%s has time outside its marked steps, which is added to them; -w '.step != "
                      "null' leaves it out",
                      sides[i].name);
    if (basis->per_step) {
        for (size_t i = 0; i < SIDE_COUNT; i++)
            check_divisor(&extents[i], &extents[!i], &sides[i]);
        return;
    }
    const bool ranks_differ =
        base->names_ranks && other->names_ranks && base->ranks != other->ranks;
    const bool steps_differ = base->names_steps == other->names_steps &&
                              (base->steps != other->steps ||
                               (base->ranks == other->ranks && base->units != other->units));
    if (!base->units || !other->units || (!ranks_differ && !steps_differ))
        return;
    char *first = describe(base, sides[BASE].name), *second = describe(other, sides[OTHER].name);
    diag_warn("%s, but %s; --per-step divides by both", first, second);
    free(first);
    free(second);
}
