/* layout.c - matching a header to the column tables. */
#include "layout.h"

/* A header or a spelling, without case and punctuation: Task Duration(us) is "taskdurationus",
 * whose stem ends where its unit begins. */
struct heading {
    char letters[64];
    size_t length, stem;
    int64_t time_unit, size_unit;
};

static bool in_word(char c)
{
    return is_letter(c) || is_digit(c) || (uint8_t)c >= 0x80 || c == '%';
}

static struct heading heading_of(struct text text)
{
    struct heading heading = { 0 };
    bool gap = false;
    for (size_t i = 0; i < text.length; i++) {
        const size_t bracket = wide_bracket_length(text_after(text, i));
        if (bracket) {
            i += bracket - 1;
            gap = true;
        } else if (!in_word(text.at[i])) {
            gap = true;
        } else if (heading.length == sizeof heading.letters) {
            return (struct heading){ 0 };
        } else {
            heading.stem = gap ? heading.length : heading.stem;
            heading.letters[heading.length++] = to_lower(text.at[i]);
            gap = false;
        }
    }
    const struct text last = { heading.letters + heading.stem, heading.length - heading.stem };
    if (heading.stem && last.length <= strlen("bytes")) {
        heading.time_unit = unit_size(last, QUANTITY_TIME);
        heading.size_unit = unit_size(last, QUANTITY_SIZE);
    }
    if (!heading.time_unit && !heading.size_unit)
        heading.stem = heading.length;
    return heading;
}

static struct text whole(const struct heading *heading)
{
    return (struct text){ heading->letters, heading->length };
}

static struct text stem(const struct heading *heading)
{
    return (struct text){ heading->letters, heading->stem };
}

static enum quantity quantity_of(enum type type)
{
    if (type_is_time(type))
        return QUANTITY_TIME;
    return type == TYPE_BYTES ? QUANTITY_SIZE : QUANTITY_COUNT;
}

/* The unit of the cell's numbers if the spelling names it, else 0. */
static int64_t match(const struct heading *cell, const struct heading *spelling,
                     enum quantity quantity, int64_t bare_unit)
{
    const bool same = text_equal(whole(cell), whole(spelling));
    if (quantity == QUANTITY_COUNT)
        return same;
    const bool time = quantity == QUANTITY_TIME;
    const int64_t stated = time ? cell->time_unit : cell->size_unit;
    const int64_t spelled = time ? spelling->time_unit : spelling->size_unit;
    if (same)
        return bare_unit ? bare_unit : spelled;
    return text_equal(stem(cell), stem(spelling)) ? stated : 0;
}

struct matcher {
    struct layout *layout;
    const struct heading *cells;
    bool *taken;
};

static bool bind_spelling(const struct matcher *matcher, struct binding *binding,
                          struct text spelling, enum quantity quantity, int64_t bare_unit)
{
    const struct heading wanted = heading_of(spelling);
    for (size_t i = 0; i < matcher->layout->width; i++) {
        const struct heading *cell = &matcher->cells[i];
        if (matcher->taken[i] || cell->letters[0] != wanted.letters[0])
            continue;
        const int64_t unit = match(cell, &wanted, quantity, bare_unit);
        if (unit) {
            matcher->taken[i] = true;
            *binding = (struct binding){ i, unit };
            return true;
        }
    }
    return false;
}

static bool bind_column(const struct matcher *matcher, const struct column *column,
                        struct binding *binding)
{
    const enum quantity quantity = quantity_of(column->type);
    if (bind_spelling(matcher, binding, text_of(column->name), quantity, quantity == QUANTITY_SIZE))
        return true;
    if (!column->spellings)
        return false;
    for (struct text rest = text_of(column->spellings), unit; text_split(&rest, '|', &unit);) {
        struct text spelling = { 0 };
        text_split(&unit, '@', &spelling);
        if (bind_spelling(matcher, binding, spelling, quantity,
                          unit.at ? unit_size(unit, quantity) : 0))
            return true;
    }
    return false;
}

static bool has_any(const struct layout *layout, struct text names)
{
    for (struct text name; text_split(&names, '|', &name);)
        for (size_t i = 0; i < layout->kind->count; i++)
            if (text_is(name, layout->kind->columns[i].name) && layout_has(layout, i))
                return true;
    return false;
}

static bool has_required(const struct layout *layout)
{
    if (!layout->kind->required)
        return true;
    for (struct text rest = text_of(layout->kind->required), any; text_split(&rest, ' ', &any);)
        if (!has_any(layout, any))
            return false;
    return true;
}

size_t layout_find(const struct layout *layout, const char *header)
{
    const struct heading wanted = heading_of(text_of(header));
    for (size_t i = 0; i < layout->width; i++) {
        if (!layout->names[i].length || (is_letter(layout->names[i].at[0]) &&
                                         to_lower(layout->names[i].at[0]) != wanted.letters[0]))
            continue;
        const struct heading cell = heading_of(layout->names[i]);
        if (text_equal(whole(&cell), whole(&wanted)))
            return i;
    }
    return NOT_FOUND;
}

static void forget_kind(struct layout *layout)
{
    *layout = (struct layout){ .path = layout->path,
                               .section = layout->section,
                               .names = layout->names,
                               .width = layout->width,
                               .sample = layout->sample,
                               .sample_rows = layout->sample_rows };
}

static const struct heading *headings_of(const struct layout *layout, struct arena *arena)
{
    struct heading *cells = arena_allocate(arena, layout->width * sizeof *cells);
    for (size_t i = 0; i < layout->width; i++)
        cells[i] = heading_of(layout->names[i]);
    return cells;
}

static size_t match_kind(struct layout *layout, const struct heading *cells,
                         const struct kind *kind, struct arena *arena)
{
    const struct matcher matcher = { layout, cells, arena_allocate(arena, layout->width) };
    memset(matcher.taken, false, layout->width);
    forget_kind(layout);
    layout->kind = kind;
    layout->bindings = arena_allocate(arena, kind->count * sizeof *layout->bindings);
    size_t explained = 0;
    for (size_t i = 0; i < kind->count; i++) {
        struct binding *binding = &layout->bindings[i];
        *binding = (struct binding){ NOT_FOUND, 1 };
        if (bind_column(&matcher, &kind->columns[i], binding)) {
            explained++;
            layout->vendor |= !text_is(layout->names[binding->cell], kind->columns[i].name);
        }
    }
    layout->is_summary =
        kind->summary_column && layout_find(layout, kind->summary_column) != NOT_FOUND;
    return has_required(layout) && (!kind->adapt || kind->adapt(layout)) ? explained : 0;
}

size_t layout_match(struct layout *layout, const struct kind *kind, struct arena *arena)
{
    return match_kind(layout, headings_of(layout, arena), kind, arena);
}

size_t layout_detect(struct layout *layout, const struct candidates *candidates,
                     struct arena *arena)
{
    const struct kind *const *const lists[] = { candidates->expected, candidates->others };
    const struct heading *cells = headings_of(layout, arena);
    struct layout trial = *layout;
    size_t best = 0;
    forget_kind(layout);
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (const struct kind *const *kind = lists[list]; kind && *kind; kind++) {
            const size_t explained = match_kind(&trial, cells, *kind, arena);
            if (explained > best) {
                best = explained;
                *layout = trial;
            }
        }
    }
    return best;
}

const char *const *layout_spare_names(const struct layout *layout, const struct schema *schema,
                                      struct arena *arena)
{
    const char **names = arena_allocate(arena, layout->width * sizeof *names);
    for (size_t i = 0; i < layout->width; i++)
        names[i] = schema->kind ? tidy_name(arena, layout->names[i]) : layout->names[i].at;
    for (size_t i = 0; schema->kind && i < schema->kind->count; i++)
        if (layout_has(layout, i))
            names[layout->bindings[i].cell] = NULL;
    for (size_t i = 0; i < layout->width; i++)
        names[i] = names[i] && *names[i] ? names[i] : NULL;
    return names;
}

static size_t find_spare(const char *const *names, size_t width, const char *wanted,
                         struct arena *arena)
{
    for (size_t i = 0; i < width; i++)
        if (names[i] && strcmp(names[i], wanted) == 0)
            return i;
    wanted = tidy_name(arena, text_of(wanted));
    for (size_t i = 0; i < width && *wanted; i++)
        if (names[i] && strcmp(tidy_name(arena, text_of(names[i])), wanted) == 0)
            return i;
    return NOT_FOUND;
}

const struct column *layout_column_at(const struct layout *layout, size_t cell)
{
    for (size_t i = 0; layout->kind && i < layout->kind->count; i++)
        if (layout->bindings[i].cell == cell)
            return &layout->kind->columns[i];
    return NULL;
}

size_t layout_cell_of(const struct layout *layout, const struct schema *schema, size_t column)
{
    if (schema->kind && column < schema->kind->count)
        return layout->bindings[column].cell;
    const char *name = schema->columns[column].name;
    for (size_t i = 0; !schema->kind && i < layout->width; i++)
        if (text_is(layout->names[i], name))
            return i;
    struct arena scratch = { 0 };
    const size_t cell =
        find_spare(layout_spare_names(layout, schema, &scratch), layout->width, name, &scratch);
    arena_free(&scratch);
    return cell;
}

bool layout_gives(const struct layout *layout, const struct schema *schema, size_t column)
{
    return layout_cell_of(layout, schema, column) != NOT_FOUND ||
           (schema->kind && column < schema->kind->count && layout->vendor &&
            layout->bindings[column].derived);
}
