/* labels.c - names the groups of a chart. Holds each distinct key and its text. */
#include "labels.h"

enum { NARROWEST_PART = 6 }; /* cells; in fewer, a label is better shortened as one text */

void labels_open(struct labels *labels, const struct mapping *mapping, struct keys keys)
{
    *labels = (struct labels){
        .groups = groups_new(keys.count, sizeof(struct label)),
        .mapping = mapping,
        .keys = keys,
    };
}

void labels_close(struct labels *labels)
{
    groups_free(labels->groups);
    free(labels->parts.items);
    arena_free(&labels->arena);
}

struct label *labels_get(struct labels *labels, const struct value *record)
{
    struct label *label = groups_get(labels->groups, record, labels->keys.items);

    if (!label->seen)
        *label = (struct label){ .position = labels_count(labels) - 1, .seen = true };
    return label;
}

static const struct value *key_at(const struct labels *labels, size_t position)
{
    return groups_key(labels->groups, labels_at(labels, position));
}

static bool tell_apart(const struct labels *labels, const size_t *parts, size_t count)
{
    struct groups *distinct = groups_new(count, 1);

    for (size_t i = 0; i < labels_count(labels); i++)
        groups_get(distinct, key_at(labels, i), parts);
    const bool apart = groups_count(distinct) == labels_count(labels);
    groups_free(distinct);
    return apart;
}

static bool varies(const struct labels *labels, size_t part)
{
    for (size_t i = 1; i < labels_count(labels); i++)
        if (value_compare(key_at(labels, i)[part], key_at(labels, 0)[part]) != 0)
            return true;
    return false;
}

/* The key columns that labels show: the first that varies, and any later ones needed to tell the
 * labels apart. A rank's capture and device would only lengthen its label. If there is just one
 * label, it shows its first known column. */
static struct keys distinguishing_parts(const struct labels *labels)
{
    struct keys parts = { 0 };

    for (size_t i = 0; i < labels->keys.count; i++)
        if (varies(labels, i))
            APPEND(&parts, i);
    for (size_t i = 0; i < labels->keys.count && labels_count(labels) && !parts.count; i++)
        if (known(key_at(labels, 0)[i]))
            APPEND(&parts, i);

    for (size_t i = parts.count; i-- > 1;) {
        const size_t part = parts.items[i], after = (parts.count - 1 - i) * sizeof(size_t);
        memmove(parts.items + i, parts.items + i + 1, after);
        if (tell_apart(labels, parts.items, parts.count - 1)) {
            parts.count--;
        } else {
            memmove(parts.items + i + 1, parts.items + i, after);
            parts.items[i] = part;
        }
    }
    return parts;
}

static struct text part_name(const struct labels *labels, size_t part)
{
    const size_t column = labels->keys.items[part];
    return mapping_label(labels->mapping, column, text_of(mapping_name(labels->mapping, column)));
}

static struct text write_text(struct labels *labels, struct keys parts, const struct value *key,
                              bool bare, struct buffer *text)
{
    double number;

    text->length = 0;
    for (size_t i = 0; i < parts.count; i++) {
        const struct value value = key[parts.items[i]];
        buffer_add_string(text, i ? " " : "");
        if (!bare && (!known(value) || value_number(value, &number))) {
            visible_append(text, part_name(labels, parts.items[i]));
            buffer_add_char(text, ' ');
        }
        visible_append(text, known(value) ? value_text(value) : text_of("?"));
    }
    return text_copy(&labels->arena, buffer_text(text));
}

void labels_name(struct labels *labels)
{
    const struct keys parts = distinguishing_parts(labels);
    struct groups *leads = groups_new(1, sizeof(size_t));
    struct buffer text = { 0 };
    double number;

    /* A core says little, and is shown only for a kernel type that runs on two. */
    const bool spares_core = parts.count == 2 && labels->keys.items[parts.items[1]] ==
                                                     mapping_find(labels->mapping, "core");
    labels->parts = parts;
    labels->parts.count -= spares_core;
    labels->numeric = parts.count;
    for (size_t i = 0; i < labels_count(labels) && parts.count; i++) {
        const struct value lead = key_at(labels, i)[parts.items[0]];
        labels->numeric &= !known(lead) || value_number(lead, &number);
        ++*(size_t *)groups_get(leads, &lead, NULL);
    }
    for (size_t i = 0; i < labels_count(labels); i++) {
        const struct value *key = key_at(labels, i);
        struct keys shown = parts;
        if (spares_core && !labels->numeric && *(size_t *)groups_get(leads, key, parts.items) == 1)
            shown.count = 1;
        labels_at(labels, i)->text = write_text(labels, shown, key, false, &text);
        labels_at(labels, i)->bare = write_text(labels, shown, key, true, &text);
    }

    text.length = 0;
    for (size_t i = 0; i < parts.count; i++) {
        buffer_add_string(&text, i ? ", " : "");
        visible_append(&text, part_name(labels, parts.items[i]));
    }
    labels->title = text_copy(&labels->arena, buffer_text(&text));
    buffer_free(&text);
    groups_free(leads);
}

static void renumber(struct labels *labels)
{
    for (size_t i = 0; i < labels_count(labels); i++)
        labels_at(labels, i)->position = i;
}

void labels_sort(struct labels *labels)
{
    groups_sort(labels->groups, NULL);
    renumber(labels);
}

static int by_position(const void *a, const void *b)
{
    const struct label *first = a, *second = b;
    return COMPARE(first->position, second->position);
}

static int by_weight(const void *a, const void *b)
{
    const struct label *first = a, *second = b;
    return first->weight == second->weight ? by_position(a, b)
                                           : COMPARE(second->weight, first->weight);
}

void labels_prefer_heaviest(struct labels *labels, size_t count)
{
    groups_sort(labels->groups, by_weight);
    for (size_t i = count; i < labels_count(labels); i++)
        labels_at(labels, i)->position += labels_count(labels);
    groups_sort(labels->groups, by_position);
    renumber(labels);
}

size_t labels_width(const struct labels *labels, size_t count, bool bare)
{
    size_t widest = 0;

    for (size_t i = 0; i < count; i++) {
        const struct label *label = labels_at(labels, i);
        const size_t width = display_width(bare ? label->bare : label->text);
        widest = MAX(widest, width);
    }
    return widest;
}

/* The widest that any column may be, if together they are to fit. Narrow ones stay whole. */
static size_t fair_width(const size_t *widths, size_t count, size_t cells)
{
    for (size_t limit = cells; limit; limit--) {
        size_t total = count - 1; /* the spaces */
        for (size_t i = 0; i < count; i++)
            total += MIN(widths[i], limit);
        if (total <= cells)
            return limit;
    }
    return 0;
}

/* Shortens each column of the texts by itself, so that none crowds out another. */
static void abridge_parts(struct labels *labels, struct text *texts, size_t count, bool bare,
                          size_t cells, bool unicode)
{
    const struct keys parts = labels->parts;
    struct text *pieces = allocate(parts.count * count, sizeof *pieces);
    size_t *widths = allocate(parts.count, sizeof *widths);
    struct buffer text = { 0 };

    for (size_t part = 0; part < parts.count; part++) {
        for (size_t i = 0; i < count; i++) {
            struct text *piece = &pieces[part * count + i];
            *piece = write_text(labels, (struct keys){ parts.items + part, 1 }, key_at(labels, i),
                                bare, &text);
            widths[part] = MAX(widths[part], display_width(*piece));
        }
    }
    const size_t width = fair_width(widths, parts.count, cells);
    for (size_t part = 0; part < parts.count; part++)
        display_abridge(pieces + part * count, count, width, unicode, &labels->arena);
    for (size_t i = 0; i < count && width >= NARROWEST_PART; i++) {
        text.length = 0;
        for (size_t part = 0; part < parts.count; part++)
            buffer_printf(&text, "%s%.*s", part ? " " : "", TEXT_ARGS(pieces[part * count + i]));
        texts[i] = text_copy(&labels->arena, buffer_text(&text));
    }
    buffer_free(&text);
    free(widths);
    free(pieces);
}

void labels_abridge(struct labels *labels, size_t count, bool bare, size_t cells, bool unicode)
{
    struct text *texts = allocate(count, sizeof *texts);

    for (size_t i = 0; i < count; i++)
        texts[i] = bare ? labels_at(labels, i)->bare : labels_at(labels, i)->text;
    if (labels->parts.count > 1 && labels_width(labels, count, bare) > cells)
        abridge_parts(labels, texts, count, bare, cells, unicode);
    display_abridge(texts, count, cells, unicode, &labels->arena);
    for (size_t i = 0; i < count; i++)
        labels_at(labels, i)->brief = texts[i];
    free(texts);
}
