/* part.h - one kind of an export: its sources, its columns, and writing its records. */
#ifndef EXPORT_PART_H
#define EXPORT_PART_H

#include "find/choice.h"

/* What the command line says beyond the common options. */
struct export_settings {
    struct request request;     /* without its kinds, unless --among gave them */
    const char *label;          /* see struct search */
    const char *callers_output; /* the --output of the tool that started us */
};

struct part {
    const struct kind *kind;
    struct options options; /* with its own columns, order and selection */
    struct orders orders;
    struct schema schema;
    bool is_absent; /* it gets no section, as when no capture has the kind */
    bool is_for_filter;
};

struct parts {
    struct part *items;
    size_t count, capacity;
    struct per_kind lists;
    struct audit *audit; /* of them all; may be NULL */
    bool stopped_early;
};

/* The one search of a run. An ambiguous header is taken for the first of `kinds`. */
void search_once(struct search *search, const struct options *options,
                 const struct export_settings *settings, const char *kinds);

/* Takes over the orders. The part lasts until the next is added. */
struct part *add_part(struct parts *parts, const struct options *options, const struct kind *kind,
                      struct orders orders);
void free_parts(struct parts *parts);
/* Adds the columns that --columns and --sort name, and that the part lacks. */
void part_assume_columns(struct part *part);

void write_part(struct parts *parts, struct part *part, struct output *output);

/* These go around the writing of the parts, and warn if the profile lacks what was expected. */
void parts_begin_audit(struct parts *parts, const struct search *search,
                       const struct request *request, struct expectation expected);
void parts_end_audit(struct parts *parts);

#endif
