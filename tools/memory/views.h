/* views.h - what the command line asks for, and the views that answer it. */
#ifndef PROF_MEMORY_VIEWS_H
#define PROF_MEMORY_VIEWS_H

#include "cli/cli.h"

struct request {
    struct options options;
    bool absolute;

    /* Applied by the views, not the reader: a dropped record may still set a card's zero. */
    const char *name, *streams;
    struct range time, size;
    bool changed, unreleased;

    int64_t points;   /* -1 keeps all */
    int64_t at;       /* AT_PEAK unless given */
    int64_t min_size; /* of a component */
    const char *memory_file, *graphs;
    struct range nodes;
};

#define AT_PEAK INT64_MIN

void show_peak(const struct request *request);
void show_components(const struct request *request);
void show_curve(const struct request *request);
void show_series(const struct request *request);
void show_tensors(const struct request *request);
void show_holders(const struct request *request);
void show_static(const struct request *request);
void show_static_curve(const struct request *request);

/* An unknown number lies in no range that was given. */
static inline bool within(struct range range, struct value number)
{
    return !range.given || (known(number) && range_holds(range, number.integer));
}

static inline bool name_matches(const struct request *request, struct value name)
{
    return !request->name || text_contains_nocase(value_text(name), request->name);
}

/* Whether a lifetime overlaps the window or, with --changed, begins or ends in it. An unknown start
 * lies before everything, and an unknown end after. */
static inline bool lifetime_matches(const struct request *request, struct range window,
                                    struct value start, struct value end)
{
    if (!window.given)
        return true;
    if (request->changed)
        return within(window, start) || within(window, end);
    return (!known(start) || start.integer <= window.max) &&
           (!known(end) || end.integer >= window.min);
}

/* The part of the tensor search that needs no clock: --name, --size, --stream and --unreleased. */
bool tensor_matches(const struct request *request, const struct value *tensor);
void want_tensor_search(const struct request *request, struct schema *schema);

/* A tensor whose times were cut out or lost would seem to be held for ever. These report such an
 * input or such a record, and return false. */
bool input_has_lifetimes(void *context, const struct layout *layout);
bool tensor_has_lifetime(const struct record *tensor);

/* Each event of an allocator is written twice: with its own totals, and with the sum of the
 * framework's and the graph engine's. APP and WORKSPACE stand outside that sum. */
enum component_role { COMPONENT_OTHER, COMPONENT_PART, COMPONENT_SUM };

static inline enum component_role component_role_of(struct value component)
{
    const struct text name = value_text(component);
    if (text_ends(name, "+GE"))
        return COMPONENT_SUM;
    const bool part = text_is(name, "PTA") || text_is(name, "GE") || text_is(name, "MindSpore") ||
                      text_is(name, "PyTorch");
    return part ? COMPONENT_PART : COMPONENT_OTHER;
}

#endif
