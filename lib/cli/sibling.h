/* sibling.h - another filter's result, as records. Several siblings can work at once.
 *
 *     struct sibling *steps = sibling_start(options, &(struct sibling_request){
 *         WORDS("prof-steps", "--whole"), columns, COUNT_OF(columns), &path, 1 });
 *     sibling_finish(steps, take_step, &sums);
 */
#ifndef PROF_CLI_SIBLING_H
#define PROF_CLI_SIBLING_H

#include "options.h"

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

struct sibling_request {
    const char *const *words; /* the tool, its view and its options; ends in NULL */
    /* The columns to ask for, by name and type. Records are indexed like them. */
    const struct column *columns;
    size_t column_count;
    const char *const *paths; /* no pipes: input_preview() gives the path of a copy */
    size_t path_count;
    const char *label;         /* NULL, or what messages call the first path */
    const char *ranks, *steps; /* for --rank and --step, or NULL */
    bool may_lack; /* an input without the tool's kind of record gives no rows, and no message */
    bool is_quiet; /* it gives no warnings, and so none fails --strict */
    bool is_muted; /* its messages are dropped, and its failure is not ours */
};

struct sibling;

/* Passes on --jobs, --skip-bad and --strict. What the request points to, but for its words, must
 * last. */
struct sibling *sibling_start(const struct options *options, const struct sibling_request *request);
/* Gives each record to `take`, and frees the sibling. Its warnings and errors then become ours, so
 * that -q and --strict apply, and a repeated one is given once. False if it failed. */
bool sibling_finish(struct sibling *sibling, void (*take)(void *context, const struct record *),
                    void *context);

#endif
