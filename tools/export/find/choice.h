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
    const struct product *product;
    enum family family;
    const char *among; /* kinds between commas, or NULL */
    const char *ranks;
    struct shard shard;
    bool if_any;
};

struct captures {
    const struct capture **items;
    size_t count, capacity;
};

/* Misuse unless it is NULL, I/N or slurm. */
struct shard shard_parse(const char *text);
/* NULL if there is none. */
const struct product *product_named(struct text name);

/* Whether this run is the one that reports on the search and on missing data. */
bool request_reports(const struct request *request);

/* The captures of the wish's shard and ranks. The caller frees the items, here and below. */
struct captures choose_captures(const struct search *search, const struct request *request);
/* Also reports the captures that lack the kind. */
struct orders choose_sources(const struct search *search, const struct request *request);

/* Says that a capture is raw and how to parse it, for the end of a message. */
const char *how_to_parse(const struct capture *capture);
/* Warns if the capture's file of this role has a rival that may be of another run. */
void report_passed_over(const struct capture *capture, enum role role);

#endif
