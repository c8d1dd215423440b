/* match.h - each operation's members, found across ranks by step, group and name.
 * The member that took least time arrived last; the others waited for it. No clock is compared.
 * Holds 32 bytes for each member, and a key for each operation, until they are settled. */
#ifndef PROF_ASCEND_MATCH_H
#define PROF_ASCEND_MATCH_H

#include "kinds.h"

struct member {
    const struct member *next;
    const struct match_process *process;
    void *owner; /* the caller's */
    int64_t elapsed;
};

/* Counts of the operations that have been settled. */
struct match_counts {
    size_t operations, with_peers;
    size_t unsized;         /* nothing states how many members they have */
    size_t incomplete;      /* they lack some */
    char *first_incomplete; /* such as "NAME of step 3 has 2 of 8" */
};

struct match;

/* Members are ranks, or with `by_device` their devices. */
struct match *match_new(bool by_device);
void match_free(struct match *match);

/* Wants the columns of the `comm` schema that match_add() reads. */
void match_want(struct schema *comm);

/* Two ranks' sends can share a name and go to different peers, and no record names the peer. */
bool is_send_or_receive(struct text name);

/* The name must be known, and the elapsed time too. */
void match_add(struct match *match, const struct value *member, void *owner);

/* Its rank, capture and device. */
const struct value *member_identity(const struct member *member);

/* The first tells whether some group's size is unknown. The second records that a group has at
 * least `size` ranks. */
bool match_lacks_sizes(const struct match *match);
void match_bound_size(struct match *match, struct value group_id, int64_t size);
/* How many members the group's operations have, at the least. */
int64_t match_expected_count(const struct match *match, struct value group_id);

/* Visits each operation that has two members or more, and then forgets them all. */
void match_settle(struct match *match,
                  void (*visit)(void *context, const struct member *members,
                                const struct member *last_to_arrive),
                  void *context);

const struct match_counts *match_counts(const struct match *match);
/* Whether several members have no rank, and are told apart by their devices. */
bool match_goes_by_devices(const struct match *match);
/* An operation that has one rank twice is not visited. This reports them, if there were any. */
bool match_report_repeats(const struct match *match);

#endif
