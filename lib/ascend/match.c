/* match.c - operations as chains of members, each walked twice: time is linear in the input. */
#include "match.h"

#include <inttypes.h>

enum { KEY_STEP, KEY_GROUP_ID, KEY_NAME, KEY_COUNT };

static const size_t operation_key[] = { COMM_STEP, COMM_GROUP_ID, COMM_NAME };
static const size_t process_key[] = { COL_RANK, COL_CAPTURE, COL_DEVICE };

struct group {
    int64_t size;       /* as the profile states it, or 0 */
    int64_t least_size; /* a lower bound, from the members and links seen */
};

struct operation {
    const struct member *members;
    struct group *group;
    int64_t count;
};

/* The operation and process in which a rank was last seen; used to find repeats. */
struct rank {
    const struct operation *operation;
    const struct match_process *process;
};

/* A rank in one capture. */
struct match_process {
    const struct value *key;
    struct rank *rank;
};

struct match {
    bool by_device;
    struct groups *operations, *groups, *processes, *ranks;
    struct arena members;
    struct match_counts counts;
    size_t repeat_count;
    char *first_repeat;
};

/* Operations with one fault: how many, and the first of them by key. */
struct faults {
    size_t count;
    const struct operation *example;
};

void match_want(struct schema *comm)
{
    schema_want_list(comm, operation_key, KEY_COUNT);
    SCHEMA_WANT(comm, COL_RANK, COL_CAPTURE, COL_DEVICE, COMM_GROUP_SIZE, COMM_ELAPSED);
}

struct match *match_new(bool by_device)
{
    struct match *match = allocate(1, sizeof *match);
    match->by_device = by_device;
    match->operations = groups_new(KEY_COUNT, sizeof(struct operation));
    match->groups = groups_new(1, sizeof(struct group));
    match->processes = groups_new(COUNT_OF(process_key), sizeof(struct match_process));
    match->ranks = groups_new(2, sizeof(struct rank));
    return match;
}

void match_free(struct match *match)
{
    if (!match)
        return;
    groups_free(match->operations);
    groups_free(match->groups);
    groups_free(match->processes);
    groups_free(match->ranks);
    arena_free(&match->members);
    free(match->counts.first_incomplete);
    free(match->first_repeat);
    free(match);
}

bool is_send_or_receive(struct text name)
{
    const struct text start = { name.at, MIN(name.length, sizeof "hcom_receive" - 1) };
    return text_contains_nocase(start, "hcom_send") || text_is_nocase(start, "hcom_receive");
}

static const struct match_process *process_of(struct match *match, const struct value *member)
{
    struct match_process *process = groups_get(match->processes, member, process_key);
    if (!process->key) {
        /* msprof's files may name no rank, and the device then stands for it. */
        const bool by_device = match->by_device || !known(member[COL_RANK]);
        const struct value rank[] = { member[COL_RANK], by_device ? member[COL_DEVICE] : UNKNOWN };
        process->key = groups_key(match->processes, process);
        process->rank = groups_get(match->ranks, rank, NULL);
    }
    return process;
}

void match_add(struct match *match, const struct value *member, void *owner)
{
    struct operation *operation = groups_get(match->operations, member, operation_key);
    if (!operation->group)
        operation->group = groups_get(match->groups, &member[COMM_GROUP_ID], NULL);
    if (known(member[COMM_GROUP_SIZE]))
        operation->group->size = MAX(operation->group->size, member[COMM_GROUP_SIZE].integer);

    struct member *added = arena_allocate(&match->members, sizeof *added);
    *added = (struct member){ operation->members, process_of(match, member), owner,
                              member[COMM_ELAPSED].integer };
    operation->members = added;
    operation->count++;
    operation->group->least_size = MAX(operation->group->least_size, operation->count);
}

const struct value *member_identity(const struct member *member)
{
    return member->process->key;
}

bool match_lacks_sizes(const struct match *match)
{
    for (size_t i = 0; i < groups_count(match->groups); i++)
        if (!((const struct group *)groups_block(match->groups, i))->size)
            return true;
    return false;
}

void match_bound_size(struct match *match, struct value group_id, int64_t size)
{
    struct group *group = groups_find(match->groups, &group_id, NULL);
    if (group)
        group->least_size = MAX(group->least_size, size);
}

/* A group of unknown size is taken to have a second rank. */
static int64_t expected_count(const struct group *group)
{
    return group && group->size ? group->size : MAX(group ? group->least_size : 0, 2);
}

int64_t match_expected_count(const struct match *match, struct value group_id)
{
    return expected_count(groups_find(match->groups, &group_id, NULL));
}

/* A member whose rank is in the operation twice, and the process in which it was met before. */
static const struct member *find_repeat(const struct operation *operation,
                                        const struct match_process **before)
{
    for (const struct member *member = operation->members; member; member = member->next) {
        struct rank *rank = member->process->rank;
        *before = rank->process;
        if (rank->operation == operation)
            return member;
        *rank = (struct rank){ operation, member->process };
    }
    return NULL;
}

/* The member that took least time, and so arrived last. Ties go to the lowest rank. */
static const struct member *last_to_arrive(const struct operation *operation)
{
    const struct member *last = operation->members;
    for (const struct member *member = last->next; member; member = member->next)
        if (member->elapsed < last->elapsed ||
            (member->elapsed == last->elapsed &&
             value_compare(member->process->key[COL_RANK], last->process->key[COL_RANK]) < 0))
            last = member;
    return last;
}

static void note_fault(const struct match *match, struct faults *faults,
                       const struct operation *operation)
{
    int order = -1;
    if (faults->count++) {
        const struct value *key = groups_key(match->operations, operation);
        const struct value *first = groups_key(match->operations, faults->example);
        order = 0;
        for (size_t i = 0; !order && i < KEY_COUNT; i++)
            order = value_compare(key[i], first[i]);
    }
    if (order < 0)
        faults->example = operation;
}

/* The caller frees it. */
static char *describe(const struct match *match, const struct operation *operation)
{
    const struct value *key = groups_key(match->operations, operation);
    const struct text name = value_text(key[KEY_NAME]);
    return known(key[KEY_STEP])
               ? format("%.*s of step %" PRId64, TEXT_ARGS(name), key[KEY_STEP].integer)
               : format("%.*s", TEXT_ARGS(name));
}

static struct text capture_name(const struct match_process *process)
{
    const struct value capture = process->key[COL_CAPTURE];
    return known(capture) ? value_text(capture) : text_of("(unnamed)");
}

static void forget_ranks(const struct match *match)
{
    for (size_t i = 0; i < groups_count(match->ranks); i++)
        *(struct rank *)groups_block(match->ranks, i) = (struct rank){ 0 };
}

static char *describe_repeat(const struct match *match, const struct operation *repeating)
{
    forget_ranks(match);
    const struct match_process *later = NULL;
    const struct match_process *earlier = find_repeat(repeating, &later)->process;
    const struct value rank = earlier->key[COL_RANK];
    char *operation = describe(match, repeating), *description;

    if (known(rank) && text_equal(capture_name(earlier), capture_name(later)))
        description = format("rank %" PRId64 " appears twice in %s, both times in the capture "
                             "%.*s; give its records once",
                             rank.integer, operation, TEXT_ARGS(capture_name(later)));
    else if (known(rank))
        description = format("rank %" PRId64 " appears twice in %s, in the captures %.*s and "
                             "%.*s; give one capture of each rank",
                             rank.integer, operation, TEXT_ARGS(capture_name(earlier)),
                             TEXT_ARGS(capture_name(later)));
    else
        description =
            format("%s appears twice without a rank, in the captures %.*s and %.*s; put "
                   "each rank's files in a directory such as rank0",
                   operation, TEXT_ARGS(capture_name(earlier)), TEXT_ARGS(capture_name(later)));
    free(operation);
    return description;
}

static char *describe_incomplete(const struct match *match, const struct operation *incomplete)
{
    char *operation = describe(match, incomplete);
    char *description = format("%s has %" PRId64 " of %s%" PRId64, operation, incomplete->count,
                               incomplete->group->size ? "" : "probably at least ",
                               expected_count(incomplete->group));
    free(operation);
    return description;
}

void match_settle(struct match *match,
                  void (*visit)(void *, const struct member *, const struct member *),
                  void *context)
{
    struct match_counts *counts = &match->counts;
    struct faults repeats = { 0 }, incomplete = { 0 };

    for (size_t i = 0; i < groups_count(match->operations); i++) {
        const struct operation *operation = groups_block(match->operations, i);
        const struct match_process *before;
        counts->operations++;
        counts->with_peers += operation->count > 1;
        counts->unsized += !operation->group->size;
        if (find_repeat(operation, &before)) {
            note_fault(match, &repeats, operation);
            continue;
        }
        if (operation->count < expected_count(operation->group))
            note_fault(match, &incomplete, operation);
        if (operation->count > 1)
            visit(context, operation->members, last_to_arrive(operation));
    }
    if (repeats.count && !match->repeat_count)
        match->first_repeat = describe_repeat(match, repeats.example);
    if (incomplete.count && !counts->incomplete)
        counts->first_incomplete = describe_incomplete(match, incomplete.example);
    match->repeat_count += repeats.count;
    counts->incomplete += incomplete.count;

    forget_ranks(match);
    arena_reset(&match->members);
    groups_free(match->operations);
    match->operations = groups_new(KEY_COUNT, sizeof(struct operation));
}

const struct match_counts *match_counts(const struct match *match)
{
    return &match->counts;
}

bool match_goes_by_devices(const struct match *match)
{
    size_t unranked = 0;
    for (size_t i = 0; i < groups_count(match->ranks); i++)
        unranked += !known(groups_key_at(match->ranks, i)[0]);
    return unranked > 1;
}

bool match_report_repeats(const struct match *match)
{
    if (match->repeat_count)
        diag_error("%s (operations left unmatched: %zu)", match->first_repeat, match->repeat_count);
    return match->repeat_count > 0;
}
