/* lane.h - one thread's share of the output. It encodes the thread's records, and holds them until
 * it is that thread's turn to write. */
#ifndef EXPORT_LANE_H
#define EXPORT_LANE_H

#include "cli/cli.h"

/* Where the lanes of one kind lead. */
struct destination {
    const struct options *options;
    const struct schema *schema;
    struct output *output;
    /* For a filter: the records of each file are a section of their own, and each row ends in its
     * line there. */
    bool numbers_rows;
    struct audit *audit; /* sees the records before they are selected; may be NULL */
};

struct lane;

struct lane *lane_new(const struct destination *destination);
void lane_free(struct lane *lane);

/* Says which file the next records come from. */
void lane_begin_file(struct lane *lane, const char *name);
/* Before lane_begin_file(): the filter is to read that file's records itself; see child.h. */
void lane_refer_to_cache(struct lane *lane, const char *place);
void lane_put(struct lane *lane, const struct record *record);
size_t lane_bytes(const struct lane *lane);
/* One thread at a time. */
void lane_flush(struct lane *lane);

#endif
