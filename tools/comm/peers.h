/* peers.h - reading the members of operations, for the views that compare them across ranks. */
#ifndef COMM_PEERS_H
#define COMM_PEERS_H

#include "cli/cli.h"

struct peers {
    struct match *match;
    /* Gets each record that has an elapsed time, and returns its owner in the match, or NULL. */
    void *(*take)(void *context, const struct record *member);
    void *context;
    size_t member_count, unnamed_count;
};

static inline bool is_matchable(const struct value *member)
{
    return known(member[COMM_NAME]) && !is_send_or_receive(value_text(member[COMM_NAME]));
}

/* `input` is one that is INPUT_ASKED_AGAIN. */
void peers_read(struct peers *peers, struct input *input, struct schema *comm);
/* After match_settle(): warns of operations that lack members, or with `needs_peers` of any. */
void peers_report(const struct peers *peers, bool needs_peers);

#endif
