/* per_kind.h - --columns and --sort in a stream of several kinds. A name such as kernels.type is
 * for that kind, and a bare name for each kind that has it. */
#ifndef PROF_CLI_PER_KIND_H
#define PROF_CLI_PER_KIND_H

#include "options.h"

/* Zeroed, it is ready for use. */
struct per_kind {
    struct groups *used; /* the names that some kind has taken */
    struct arena lists;
};

/* The options with only this kind's names, unprefixed. A kind that is left with no --columns gets
 * its defaults. Without a schema, every bare name is kept. */
struct options per_kind_options(struct per_kind *per_kind, const struct options *options,
                                const char *kind, const struct schema *schema);
/* The same for one more list of names, or NULL. */
const char *per_kind_list(struct per_kind *per_kind, const char *list, const char *kind,
                          const struct schema *schema);

/* After the last kind: a name that none of them took is misuse. */
void per_kind_check(const struct per_kind *per_kind, const struct options *options);
void per_kind_check_list(const struct per_kind *per_kind, const char *list, const char *option);
void per_kind_free(struct per_kind *per_kind);

#endif
