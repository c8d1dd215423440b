/* choice.h - which captures to export, from which source, and what to say about the others. */
#ifndef EXPORT_FIND_CHOICE_H
#define EXPORT_FIND_CHOICE_H

#include "../job.h"
#include "search.h"

/* Of `count` tasks, the one at `index`. Without --shard, the only one. */
struct shard {
    int64_t index, count;
};

struct request {
    const char *kinds;       /* between commas: each capture gives the first of them that it has */
    const struct kind *only; /* under --among, the one of those that is exported; else NULL */
    enum family family;
    const char *ranks;
    struct shard shard;
    bool may_lack; /* nothing is said of captures that have none of the kinds */
    bool shows_dir;
    bool among_others; /* other kinds are exported too, so that its absence is only a warning */
};

struct captures {
    const struct capture **items;
    size_t count, capacity;
};

/* Misuse unless it is NULL, I/N or slurm. */
struct shard shard_parse(const char *text);
/* NULL if there is none. */
const struct product *product_named(struct text name);

/* Misuse unless the list names kinds, between commas. `what` names the list. */
void check_kinds(const char *list, const char *what);

const struct product *first_product(const struct request *request);

/* Whether it reports on the search and on missing data. Under --among, only the first kind does. */
bool request_reports(const struct request *request);

/* Whether any capture, selected or not, has one of the kinds. */
bool search_answers(const struct search *search, const struct request *request);

/* The captures of the request's shard and ranks. The caller frees the items, here and below. */
struct captures choose_captures(const struct search *search, const struct request *request);
/* Also reports the captures that lack the kind. */
struct orders choose_sources(const struct search *search, const struct request *request);

#endif
