/* traffic.c - names of operations and groups, and positions in a group as global ranks. */
#include "traffic.h"

#include <inttypes.h>
#include <stdio.h>

/* The name and the ranks are borrowed from the metadata. */
struct group {
    struct value name;
    jv ranks; /* by position */
    int size; /* 0 if it is unknown */
};

struct value group_id_of(struct text name, char room[NUMBER_ROOM])
{
    uint32_t high = 0, low = 0;
    for (size_t i = 0; i < name.length; i++) {
        high = 29 * high + (unsigned char)name.at[i];
        low = 131 * low + (unsigned char)name.at[i];
    }
    snprintf(room, NUMBER_ROOM, "%" PRIu64, (uint64_t)high << 32 | low);
    return string_value(room);
}

/* Borrowed: it lasts as long as `info`, an object. */
static jv member_of(jv info, const char *key)
{
    jv member = jv_object_get(jv_copy(info), jv_string(key));
    jv_free(member);
    return member;
}

static void describe_group(struct group *group, jv info)
{
    const jv name = member_of(info, "group_name");
    group->name =
        jv_get_kind(name) == JV_KIND_STRING ? string_value(jv_string_value(name)) : UNKNOWN;
    group->ranks = member_of(info, "global_ranks");
    group->size =
        jv_get_kind(group->ranks) == JV_KIND_ARRAY ? jv_array_length(jv_copy(group->ranks)) : 0;
}

static void load_groups(struct traffic *traffic, jv all)
{
    for (int i = jv_object_iter(all); jv_object_iter_valid(all, i);
         i = jv_object_iter_next(all, i)) {
        jv key = jv_object_iter_key(all, i), info = jv_object_iter_value(all, i);
        char room[NUMBER_ROOM];
        const struct value id = group_id_of(text_of(jv_string_value(key)), room);
        if (jv_get_kind(info) == JV_KIND_OBJECT)
            describe_group(groups_get(traffic->groups, &id, NULL), info);
        jv_free(key);
        jv_free(info);
    }
}

void traffic_init(struct traffic *traffic, struct job *job)
{
    *traffic = (struct traffic){ job, groups_new(1, sizeof(struct group)),
                                 capture_metadata(job->capture, "parallel_group_info") };
    if (jv_get_kind(traffic->metadata) == JV_KIND_OBJECT)
        load_groups(traffic, traffic->metadata);
}

void traffic_free(struct traffic *traffic)
{
    groups_free(traffic->groups);
    jv_free(traffic->metadata);
}

struct value step_number(struct text label)
{
    while (label.length && !is_digit(*label.at))
        label = text_after(label, 1);
    struct text digits = { label.at, 0 };
    while (digits.length < label.length && is_digit(label.at[digits.length]))
        digits.length++;
    int64_t number;
    return parse_integer(digits, &number) ? integer_value(number) : UNKNOWN;
}

struct text operation_of(struct text name)
{
    if (text_starts(name, "hcom_"))
        name = text_after(name, strlen("hcom_"));
    if (text_ends(name, "-total"))
        return (struct text){ name.at, name.length - strlen("-total") };
    for (size_t i = 0; i + 1 < name.length; i++)
        if (name.at[i] == '_' && (name.at[i + 1] == '_' || is_digit(name.at[i + 1])))
            return (struct text){ name.at, i };
    return name;
}

struct value kind_of_operation(struct text name)
{
    const struct text operation = operation_of(name);
    const bool p2p =
        text_contains_nocase(operation, "send") || text_contains_nocase(operation, "receive");
    return string_value(p2p ? "p2p" : "collective");
}

bool entry_repeats(const struct entry *entry)
{
    struct text name = value_text(entry->name);
    while (name.length && is_digit(name.at[name.length - 1]))
        name.length--;
    return text_is(name, "Total Op Info") || text_ends(name, "-top") ||
           text_ends(name, "-middle") || text_ends(name, "-bottom");
}

_Static_assert((int)COMM_STEP == LINK_STEP && (int)COMM_GROUP_ID == LINK_GROUP_ID,
               "the two kinds start with the same columns");

static const struct group *name_record(const struct traffic *traffic, const struct entry *entry,
                                       struct value *record)
{
    static const struct group unknown;
    const struct group *found = groups_find(traffic->groups, &entry->group_id, NULL);
    const struct group *group = found ? found : &unknown;
    const struct text name = value_text(entry->name);

    record[COMM_STEP] = entry->step;
    record[COMM_KIND] = known(entry->kind) ? entry->kind : kind_of_operation(name);
    record[COMM_OP] = text_value(operation_of(name));
    record[COMM_NAME] = entry->name;
    record[COMM_GROUP] = group->name;
    record[COMM_GROUP_ID] = entry->group_id;
    return group;
}

struct value *traffic_operation(struct traffic *traffic, const struct entry *entry)
{
    struct value *record = job_record(traffic->job);
    const struct group *group = name_record(traffic, entry, record);
    record[COMM_GROUP_SIZE] = group->size ? integer_value(group->size) : UNKNOWN;
    return record;
}

static struct value rank_at(const struct group *group, struct value position)
{
    if (!known(position) || position.integer < 0 || position.integer >= group->size)
        return UNKNOWN;
    jv number = jv_array_get(jv_copy(group->ranks), (int)position.integer);
    const double rank = jv_get_kind(number) == JV_KIND_NUMBER ? jv_number_value(number) : -1;
    jv_free(number);
    return rank >= 0 && rank <= INT32_MAX ? integer_value((int64_t)rank) : UNKNOWN;
}

struct value *traffic_link(struct traffic *traffic, const struct entry *entry, struct value from,
                           struct value to)
{
    struct value *record = job_record(traffic->job);
    const struct group *group = name_record(traffic, entry, record);

    /* A copy within the card may name no peer. */
    if (known(to) && to.integer == UINT32_MAX)
        to = from;
    record[LINK_SRC_INDEX] = from;
    record[LINK_DST_INDEX] = to;
    /* Every link starts at the rank that recorded it. */
    record[LINK_SRC] = rank_at(group, from);
    if (!known(record[LINK_SRC]))
        record[LINK_SRC] = traffic->job->capture->place.rank;
    record[LINK_DST] =
        known(to) && !value_compare(from, to) ? record[LINK_SRC] : rank_at(group, to);
    return record;
}

void volume_add(struct volume *volume, struct text transport, int64_t bytes)
{
    int64_t *sum = text_is(transport, "RDMA")   ? &volume->rdma
                   : text_is(transport, "SDMA") ? &volume->sdma
                                                : &volume->others;
    *sum = checked_add(*sum, bytes);
}

struct value volume_bytes(const struct volume *volume)
{
    return integer_value(checked_add(volume->rdma, MAX(volume->sdma, volume->others)));
}
