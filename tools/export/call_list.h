/* call_list.h - any number of the host's calls, put in order and nested within a few megabytes.
 * The rest waits in temporary files, at 24 bytes a call, and 32 more for self times. */
#ifndef EXPORT_CALL_LIST_H
#define EXPORT_CALL_LIST_H

#include "record/record.h"

enum site_part { SITE_PROCESS, SITE_THREAD, SITE_LEVEL, SITE_MODE, SITE_NAME, SITE_PART_COUNT };

/* What the calls of one function on one thread have in common. */
struct site {
    struct stats stats;
    int64_t self;
    struct value parts[SITE_PART_COUNT]; /* at first the key; a source may replace ids by texts */
    bool left_out;                       /* set by a source that finds it to be no host call */
    struct nest *nest;
};

struct call {
    int64_t start, duration;
    struct site *site;
};

typedef void call_visitor(void *context, const struct call *call, int64_t self);

/* `list` starts as NULL. */
void call_list_add(struct sorter **list, struct call call);

/* Visits the calls in order, with a `self` of 0, but for those of sites that are left out. A list
 * can be visited once. */
void call_list_visit(struct sorter *list, call_visitor *visit, void *context);
/* The same with self times, which are also added to the sites'. `visit` may be NULL. */
void call_list_nest(struct sorter *list, call_visitor *visit, void *context);

#endif
