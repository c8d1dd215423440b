/* request.h - what is asked of a profile: which kinds, of which ranks, from which sources. */
#ifndef EXPORT_FIND_REQUEST_H
#define EXPORT_FIND_REQUEST_H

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
    bool places_calls; /* it needs the steps, starts or threads of calls */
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

/* Sets what follows from the columns and the selection. */
void request_note_options(struct request *request, const struct options *options);

/* Whether it reports on the search and on missing data. Under --among, only the first kind does. */
bool request_reports(const struct request *request);

#endif
