/* communication.c - communication.json and communication_matrix.json, streamed.
 * Both nest step > collective or p2p > NAME@GROUP_ID; msprof's own lack the first two levels.
 * A cluster's nest group > step > NAME@GROUP_ID, and an operation there has an object for each
 * rank. */
#include "../sources.h"
#include "../traffic.h"

#include <inttypes.h>

struct document {
    struct traffic traffic;
    struct json json;
    struct entry entry;
    struct buffer key, transport; /* copies, since a token lasts only until the next */
    const char *expected;         /* what was not found, if the syntax was right */
    bool is_cluster;
    bool rejected; /* the current record has been reported as bad */
    /* Called inside the entry's object, and reads to its end. False stops the reading. */
    bool (*read_entry)(struct document *document);
};

struct field {
    struct text key;
    size_t column;
    int64_t unit;
};

static const struct field time_fields[] = {
    { TEXT("Start Timestamp(us)"), COMM_START, US },
    { TEXT("Elapse Time(ms)"), COMM_ELAPSED, MS },
    { TEXT("Transit Time(ms)"), COMM_VENDOR_TRANSIT, MS },
    { TEXT("Wait Time(ms)"), COMM_VENDOR_WAIT, MS },
    { TEXT("Synchronization Time(ms)"), COMM_VENDOR_SYNC, MS },
    { TEXT("Idle Time(ms)"), COMM_VENDOR_IDLE, MS },
    { .unit = 0 },
};

static const struct field link_fields[] = {
    { TEXT("Transit Size(MB)"), LINK_BYTES, MEGABYTE },
    { TEXT("Transit Time(ms)"), LINK_TRANSIT, MS },
    { .unit = 0 },
};

static const struct field *const size_field = &link_fields[0];

/* False at the end of the object, and after an error. */
static bool next_key(struct document *document)
{
    return json_next(&document->json) == JSON_KEY;
}

static bool is_well_formed(const struct document *document)
{
    return !document->json.error;
}

static bool enter_object(struct document *document, const char *expected)
{
    document->expected = expected;
    return json_next(&document->json) == JSON_OBJECT;
}

static void skip_value(struct document *document)
{
    json_skip(&document->json, json_next(&document->json));
}

static struct text keep(struct buffer *copy, struct text text)
{
    copy->length = 0;
    buffer_add(copy, text.at, text.length);
    return buffer_text(copy);
}

static void reject_record(struct document *document, struct text where, const char *problem)
{
    if (!document->rejected && is_well_formed(document))
        diag_bad("%s: byte %" PRIu64 ": %s: %.*s: %s", document->traffic.job->file->name,
                 json_offset(&document->json), buffer_string(&document->key), TEXT_ARGS(where),
                 problem);
    document->rejected = true;
}

static struct value read_number(struct document *document, const struct field *field)
{
    struct json *json = &document->json;
    const enum json_token token = json_next(json);
    int64_t number;

    if (token == JSON_NULL || (token == JSON_STRING && means_unknown(json->text, true)))
        return UNKNOWN;
    if ((token == JSON_NUMBER || token == JSON_STRING) &&
        parse_scaled(json->text, field->unit, &number))
        return integer_value(number);
    json_skip(json, token);
    reject_record(document, field->key, "expected a number that fits in 64 bits");
    return UNKNOWN;
}

/* Reads the value of the current key into the record, if the key is one of `fields`. */
static void read_field(struct document *document, const struct field *fields, struct value *record)
{
    const struct field *field = fields;
    while (field->unit && !text_equal(field->key, document->json.text))
        field++;
    if (field->unit && job_wants(document->traffic.job, field->column))
        record[field->column] = read_number(document, field);
    else
        skip_value(document);
}

static bool read_times(struct document *document, struct value *record)
{
    if (!enter_object(document, "an object of times"))
        return false;
    while (next_key(document))
        read_field(document, time_fields, record);
    return is_well_formed(document);
}

/* The size in one transport's object, which is read to its end. */
static struct value read_size(struct document *document)
{
    while (next_key(document)) {
        if (text_equal(document->json.text, size_field->key)) {
            const struct value size = read_number(document, size_field);
            json_skip(&document->json, JSON_OBJECT);
            return size;
        }
        skip_value(document);
    }
    return UNKNOWN;
}

static bool read_volume(struct document *document, struct value *record)
{
    struct volume volume = { 0 };
    bool complete = true;

    if (!enter_object(document, "an object of transports"))
        return false;
    while (next_key(document)) {
        const struct text transport = keep(&document->transport, document->json.text);
        if (!enter_object(document, "a transport's object"))
            return false;
        const struct value size = read_size(document);
        volume_add(&volume, transport, size.integer);
        complete &= known(size);
    }
    record[COMM_BYTES] = complete ? volume_bytes(&volume) : UNKNOWN;
    return is_well_formed(document);
}

static void emit(struct document *document)
{
    if (!document->rejected && is_well_formed(document))
        job_emit(document->traffic.job);
    document->rejected = false;
}

static bool read_operation(struct document *document)
{
    static const char times_key[] = "Communication Time Info";
    struct value *record = traffic_operation(&document->traffic, &document->entry);
    const bool wants_bytes = job_wants(document->traffic.job, COMM_BYTES);
    bool timed = false, readable = true;

    while (readable && next_key(document)) {
        if (text_is(document->json.text, times_key))
            readable = timed = read_times(document, record);
        else if (wants_bytes && text_is(document->json.text, "Communication Bandwidth Info"))
            readable = read_volume(document, record);
        else
            skip_value(document);
    }
    if (!readable)
        return false;
    if (!timed)
        reject_record(document, text_of(times_key), "missing");
    emit(document);
    return is_well_formed(document);
}

static bool read_operation_of_each_rank(struct document *document)
{
    bool readable = true;
    while (readable && next_key(document)) {
        int64_t rank = 0;
        if (!parse_integer(document->json.text, &rank))
            reject_record(document, document->json.text, "expected a rank");
        document->entry.rank = integer_value(rank);
        readable = enter_object(document, "a rank's object") && read_operation(document);
    }
    return readable && is_well_formed(document);
}

static struct value *start_link(struct document *document)
{
    struct text to = document->json.text, from;
    int64_t ends[2] = { 0 };

    text_split(&to, '-', &from);
    if (!parse_integer(from, &ends[0]) || !parse_integer(to, &ends[1]))
        reject_record(document, document->json.text, "expected a link such as 0-1");
    return traffic_link(&document->traffic, &document->entry, integer_value(ends[0]),
                        integer_value(ends[1]));
}

static struct value read_transport(struct document *document)
{
    const enum json_token token = json_next(&document->json);
    if (token == JSON_STRING)
        return text_value(keep(&document->transport, text_trim(document->json.text)));
    json_skip(&document->json, token);
    return UNKNOWN;
}

static bool read_links(struct document *document)
{
    while (next_key(document)) {
        struct value *record = start_link(document);
        if (!enter_object(document, "a link's object"))
            return false;
        while (next_key(document)) {
            if (text_is(document->json.text, "Transport Type"))
                record[LINK_TRANSPORT] = read_transport(document);
            else
                read_field(document, link_fields, record);
        }
        emit(document);
    }
    return is_well_formed(document);
}

static bool read_entry(struct document *document)
{
    struct entry *entry = &document->entry;
    keep(&document->key, document->json.text);
    struct text rest = { buffer_string(&document->key), document->key.length }, name;

    text_split(&rest, '@', &name);
    entry->name = text_value(name);
    entry->group_id = text_value(rest);
    if (entry_repeats(entry)) {
        skip_value(document);
        return is_well_formed(document);
    }
    return enter_object(document, "an operation's object") && document->read_entry(document);
}

/* MindSpore's operations have names such as Default/TrainOneStepCell/AllReduce-op1. */
static bool names_a_step(struct text key)
{
    if (memchr(key.at, '@', key.length) || memchr(key.at, '/', key.length))
        return false;
    return text_contains_nocase(key, "step") || (key.length && is_digit(*key.at));
}

/* `outer` has what the levels above have said of the entries. */
static bool read_level(struct document *document, struct entry outer)
{
    struct json *json = &document->json;
    bool readable = enter_object(document, "an object");

    while (readable && next_key(document)) {
        const struct text key = json->text;
        struct entry inner = outer;
        if (text_is(key, "collective") || text_is(key, "p2p")) {
            inner.kind = string_value(*key.at == 'c' ? "collective" : "p2p");
        } else if (document->is_cluster && json->depth == 1) {
            inner.group_size = size_of_tuple(key);
        } else if (json->depth == 1U + document->is_cluster && names_a_step(key)) {
            inner.step = step_number(key);
        } else {
            document->entry = outer;
            readable = read_entry(document);
            continue;
        }
        readable = read_level(document, inner);
    }
    return readable && is_well_formed(document);
}

static bool read_to_end(struct document *document)
{
    if (!read_level(document, (struct entry){ 0 }))
        return false;
    document->expected = "the end of the file";
    return json_next(&document->json) == JSON_END;
}

static void read_document(struct job *job, bool (*read)(struct document *))
{
    struct source *source = file_open(job->file);
    struct document document = { .is_cluster = role_is_cluster(job->provider->role),
                                 .read_entry = read };
    if (!source)
        return;

    traffic_init(&document.traffic, job);
    json_open(&document.json, source);
    if (!read_to_end(&document))
        json_report(&document.json, document.expected);

    json_close(&document.json);
    traffic_free(&document.traffic);
    buffer_free(&document.key);
    buffer_free(&document.transport);
    source_close(source);
}

void read_json_comm(struct job *job)
{
    read_document(job, role_is_cluster(job->provider->role) ? read_operation_of_each_rank
                                                            : read_operation);
}

void read_json_links(struct job *job)
{
    read_document(job, read_links);
}
