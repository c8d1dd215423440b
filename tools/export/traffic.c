/* traffic.c - names of operations and groups, and positions in a group as global ranks. */
#include "traffic.h"

#include <inttypes.h>
#include <stdio.h>

struct group {
    struct value name, own_position;
    size_t first, size; /* among the traffic's ranks; the size is 0 if it is unknown */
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

/* These three read the value of the current key, and skip a value of an unexpected type. */
static void read_ranks_of(struct traffic *traffic, struct group *group, struct json *json)
{
    enum json_token token = json_next(json);
    if (token != JSON_ARRAY) {
        json_skip(json, token);
        return;
    }
    group->first = traffic->ranks.count;
    while ((token = json_next(json)) != JSON_ARRAY_END && json_skip(json, token)) {
        int64_t rank;
        const bool valid = token == JSON_NUMBER && parse_integer(json->text, &rank) && rank >= 0 &&
                           rank <= INT32_MAX;
        if (valid && value_is(traffic->job->capture->identity.rank, rank))
            group->own_position = integer_value((int64_t)(traffic->ranks.count - group->first));
        APPEND(&traffic->ranks, valid ? (int32_t)rank : -1);
    }
    group->size = json->error ? 0 : traffic->ranks.count - group->first;
}

static void read_name_of(struct traffic *traffic, struct group *group, struct json *json)
{
    const enum json_token token = json_next(json);
    if (token == JSON_STRING)
        group->name = value_copy(&traffic->names, text_value(json->text));
    json_skip(json, token);
}

static void read_group(struct traffic *traffic, struct json *json)
{
    char room[NUMBER_ROOM];
    const struct value id = group_id_of(json->text, room);
    const enum json_token token = json_next(json);
    if (token != JSON_OBJECT) {
        json_skip(json, token);
        return;
    }
    struct group *group = groups_get(traffic->groups, &id, NULL);
    while (json_next(json) == JSON_KEY) {
        if (text_is(json->text, "global_ranks"))
            read_ranks_of(traffic, group, json);
        else if (text_is(json->text, "group_name"))
            read_name_of(traffic, group, json);
        else
            json_skip(json, json_next(json));
    }
}

void traffic_init(struct traffic *traffic, struct job *job)
{
    struct buffer metadata = capture_metadata(job->capture, "parallel_group_info");
    struct json json = { 0 };

    *traffic = (struct traffic){ job, groups_new(1, sizeof(struct group)) };
    json_over(&json, buffer_text(&metadata));
    if (json_next(&json) == JSON_OBJECT)
        while (json_next(&json) == JSON_KEY)
            read_group(traffic, &json);
    json_close(&json);
    buffer_free(&metadata);
}

void traffic_free(struct traffic *traffic)
{
    groups_free(traffic->groups);
    free(traffic->ranks.items);
    arena_free(&traffic->names);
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

struct value size_of_tuple(struct text tuple)
{
    int64_t size = 0;
    for (size_t at = 1; text_starts(tuple, "(") && at < tuple.length; at++)
        size += is_digit(tuple.at[at]) && !is_digit(tuple.at[at - 1]);
    return size ? integer_value(size) : UNKNOWN;
}

struct text operation_of(struct text name)
{
    name = without_prefix(name, "hcom_");
    if (text_ends(name, "-total"))
        return (struct text){ name.at, name.length - strlen("-total") };
    for (size_t i = 0; i + 1 < name.length; i++)
        if (name.at[i] == '_' && (name.at[i + 1] == '_' || is_digit(name.at[i + 1]) ||
                                  text_starts(text_after(name, i), "_AicpuKernel")))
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
    return text_is(name, "Total Op Info") || text_is(name, "Total HCCL Operators") ||
           text_ends(name, "-top") || text_ends(name, "-middle") || text_ends(name, "-bottom");
}

_Static_assert((int)COMM_STEP == LINK_STEP && (int)COMM_GROUP_ID == LINK_GROUP_ID,
               "the two kinds start with the same columns");

static const struct group *fill_entry_columns(const struct traffic *traffic,
                                              const struct entry *entry, struct value *record)
{
    static const struct group unknown;
    const struct group *found = groups_find(traffic->groups, &entry->group_id, NULL);
    const struct group *group = found ? found : &unknown;
    const struct text name = value_text(entry->name);

    record[COL_RANK] = entry->rank;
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
    const struct group *group = fill_entry_columns(traffic, entry, record);
    record[COMM_GROUP_SIZE] = group->size ? integer_value((int64_t)group->size) : entry->group_size;
    record[COMM_GROUP_RANK] = group->own_position;
    return record;
}

static struct value rank_at(const struct traffic *traffic, const struct group *group,
                            struct value position)
{
    if (!known(position) || (uint64_t)position.integer >= group->size)
        return UNKNOWN;
    const int32_t rank = traffic->ranks.items[group->first + (size_t)position.integer];
    return rank < 0 ? UNKNOWN : integer_value(rank);
}

struct value *traffic_link(struct traffic *traffic, const struct entry *entry, struct value from,
                           struct value to)
{
    struct value *record = job_record(traffic->job);
    const struct group *group = fill_entry_columns(traffic, entry, record);

    /* A copy within the card may name no peer. */
    if (known(to) && to.integer == UINT32_MAX)
        to = from;
    if (role_is_cluster(traffic->job->provider->role)) {
        record[COL_RANK] = record[LINK_SRC] = from;
        record[LINK_DST] = to;
        return record;
    }
    record[LINK_SRC_INDEX] = from;
    record[LINK_DST_INDEX] = to;
    /* Every link starts at the rank that recorded it. */
    record[LINK_SRC] = rank_at(traffic, group, from);
    if (!known(record[LINK_SRC]))
        record[LINK_SRC] = traffic->job->capture->identity.rank;
    record[LINK_DST] =
        known(to) && !value_compare(from, to) ? record[LINK_SRC] : rank_at(traffic, group, to);
    return record;
}

void volume_add(struct volume *volume, struct text transport, int64_t bytes)
{
    int64_t *sum = text_is(transport, "RDMA") || text_starts(transport, "UB") ? &volume->beside_sdma
                   : text_is(transport, "SDMA")                               ? &volume->sdma
                                                                              : &volume->others;
    *sum = checked_add(*sum, bytes);
}

struct value volume_bytes(const struct volume *volume)
{
    return integer_value(checked_add(volume->beside_sdma, MAX(volume->sdma, volume->others)));
}
