/* trace.c - the host's calls in trace_view.json and msprof_*.json, which hold Chrome's trace
 * events. The file is streamed; calls.h says how much memory the calls take. */
#include "../calls.h"
#include "../find/settings.h"
#include "../sources.h"

enum field {
    FIELD_PHASE,
    FIELD_NAME,
    FIELD_CATEGORY,
    FIELD_PROCESS,
    FIELD_THREAD,
    FIELD_START,
    FIELD_DURATION,
    FIELD_LEVEL, /* this and the rest are in "args" */
    FIELD_MODE,
    FIELD_LABEL,
    FIELD_COUNT
};

static const struct text keys[FIELD_COUNT] = {
    TEXT("ph"), TEXT("name"), TEXT("cat"),   TEXT("pid"),  TEXT("tid"),
    TEXT("ts"), TEXT("dur"),  TEXT("level"), TEXT("Mode"), TEXT("name"),
};

struct trace {
    struct json json;
    const char *name;
    struct buffer fields[FIELD_COUNT]; /* of the event being read, whose keys come in any order */
    struct calls calls;
    struct groups *cann_processes; /* named by events that may come after the calls */
    uint64_t events;
    bool is_damaged;
};

static struct text field(const struct trace *trace, enum field which)
{
    return buffer_text(&trace->fields[which]);
}

/* Reads the members of an object, and keeps those from `first` up to `end`. */
static bool read_members(struct trace *trace, enum field first, enum field end)
{
    struct json *json = &trace->json;
    enum json_token token;
    while ((token = json_next(json)) == JSON_KEY) {
        enum field which = first;
        while (which < end && !text_equal(json->text, keys[which]))
            which++;
        const bool arguments = first == FIELD_PHASE && text_is(json->text, "args");
        token = json_next(json);
        if (which < end && (token == JSON_STRING || token == JSON_NUMBER)) {
            trace->fields[which].length = 0;
            buffer_add(&trace->fields[which], json->text.at, json->text.length);
        } else if (arguments && token == JSON_OBJECT) {
            if (!read_members(trace, FIELD_LEVEL, FIELD_COUNT))
                return false;
        } else if (!json_skip(json, token)) {
            return false;
        }
    }
    return token == JSON_OBJECT_END;
}

static bool read_time(const struct trace *trace, enum field which, int64_t *ns)
{
    const struct text text = field(trace, which);
    if (parse_scaled(text_trim(text), US, ns) && *ns >= 0 && *ns <= INT64_MAX / 2)
        return true;
    diag_bad("%s: the event that ends at byte %llu: %s: expected microseconds, found \"%.*s\"",
             trace->name, (unsigned long long)json_offset(&trace->json), keys[which].at,
             (int)MIN(text.length, 40), text.at);
    return false;
}

/* Older traces have no args.level, but the same word in front of the name. */
static struct value level_of_prefix(struct text prefix)
{
    static const char *const levels[] = { "model", "node", "hccl", "communication", "runtime" };
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (text_is_nocase(prefix, levels[i]))
            return string_value(levels[i]);
    return text_is(prefix, "AscendCL") ? string_value("acl") : UNKNOWN;
}

/* Sets the level and the name; the level stays unknown for an event that is no call. */
static void identify(const struct trace *trace, struct value *key)
{
    struct text name = field(trace, FIELD_NAME), prefix;
    if (text_is(field(trace, FIELD_CATEGORY), "cpu_op")) {
        key[SITE_LEVEL] = string_value(FRAMEWORK_LEVEL);
    } else {
        key[SITE_LEVEL] = text_value(text_trim(field(trace, FIELD_LEVEL)));
        key[SITE_MODE] = text_value(field(trace, FIELD_MODE));
        if (memchr(name.at, '@', name.length) && text_split(&name, '@', &prefix) &&
            !known(key[SITE_LEVEL]))
            key[SITE_LEVEL] = level_of_prefix(prefix);
    }
    key[SITE_NAME] = text_value(name);
}

/* MindSpore has Python::PythonObserved::ProfilerStep#3 where PyTorch has ProfilerStep#3. */
static struct value step_in_name(struct text name)
{
    size_t digits = name.length;
    while (digits && is_digit(name.at[digits - 1]))
        digits--;
    int64_t step;
    return text_ends((struct text){ name.at, digits }, "ProfilerStep#") &&
                   parse_integer(text_after(name, digits), &step)
               ? integer_value(step)
               : UNKNOWN;
}

static void take_span(struct trace *trace)
{
    struct value key[SITE_PART_COUNT] = { [SITE_PROCESS] =
                                              text_value(field(trace, FIELD_PROCESS)) };
    int64_t start, duration, number;
    identify(trace, key);
    const struct value step = step_in_name(field(trace, FIELD_NAME));
    if ((!known(key[SITE_LEVEL]) && !known(step)) || !read_time(trace, FIELD_START, &start) ||
        !read_time(trace, FIELD_DURATION, &duration))
        return;
    if (parse_scaled(field(trace, FIELD_THREAD), 1, &number))
        key[SITE_THREAD] = integer_value(number);
    if (known(key[SITE_LEVEL]))
        calls_add(&trace->calls, key, start, duration);
    if (known(step))
        APPEND(&trace->calls.steps, (struct host_step){ step.integer, start, start + duration });
}

static void take_event(struct trace *trace)
{
    const struct text phase = field(trace, FIELD_PHASE);
    trace->events += phase.length > 0;
    if (text_is(phase, "X")) {
        take_span(trace);
    } else if (text_is(field(trace, FIELD_NAME), "process_name") &&
               text_is(field(trace, FIELD_LABEL), "CANN")) {
        const struct value process = text_value(field(trace, FIELD_PROCESS));
        (void)groups_get(trace->cann_processes, &process, NULL);
    }
}

static bool read_events(struct trace *trace)
{
    enum json_token token;
    while ((token = json_next(&trace->json)) == JSON_OBJECT) {
        for (enum field which = 0; which < FIELD_COUNT; which++)
            trace->fields[which].length = 0;
        if (!read_members(trace, FIELD_PHASE, FIELD_LEVEL))
            return false;
        take_event(trace);
    }
    return token == JSON_ARRAY_END;
}

/* The events are an array, alone or as the member "traceEvents". */
static bool read_document(struct trace *trace)
{
    struct json *json = &trace->json;
    enum json_token token = json_next(json);
    if (token != JSON_OBJECT)
        return token == JSON_ARRAY && read_events(trace);
    bool found = false;
    while ((token = json_next(json)) == JSON_KEY) {
        const bool events = text_is(json->text, "traceEvents");
        token = json_next(json);
        if (events ? token != JSON_ARRAY || !read_events(trace) : !json_skip(json, token))
            return false;
        found |= events;
    }
    return found && token == JSON_OBJECT_END;
}

static void read_file(struct trace *trace, const struct file *file)
{
    struct source *source = file_open(file);
    if (!source)
        return;
    trace->name = file->name;
    json_open(&trace->json, source);
    const char *expected = !read_document(trace)                 ? "an array of trace events"
                           : json_next(&trace->json) != JSON_END ? "the end of the file"
                                                                 : NULL;
    if (expected)
        json_report(&trace->json, expected);
    else if (!trace->events)
        diag_warn("%s: holds no trace events", file->name);
    trace->is_damaged |= expected || source->failed;
    json_close(&trace->json);
    source_close(source);
}

/* A trace cut down to its calls names no process, and then every event with a level counts. */
static void leave_out_other_processes(struct trace *trace)
{
    if (!groups_count(trace->cann_processes))
        return;
    for (size_t i = 0; i < calls_site_count(&trace->calls); i++) {
        struct site *site = groups_block(trace->calls.sites, i);
        site->left_out = !text_is(value_text(site->parts[SITE_LEVEL]), FRAMEWORK_LEVEL) &&
                         !groups_find(trace->cann_processes, &site->parts[SITE_PROCESS], NULL);
    }
}

static void warn_if_no_calls(const struct trace *trace, const struct job *job)
{
    const bool takes_framework = job->schema->kind == &kind_calls;
    for (size_t i = 0; i < calls_site_count(&trace->calls); i++) {
        const struct site *site = groups_block(trace->calls.sites, i);
        if (!site->left_out &&
            (takes_framework || !text_is(value_text(site->parts[SITE_LEVEL]), FRAMEWORK_LEVEL)))
            return;
    }
    if (trace->events && !trace->is_damaged)
        diag_warn("%s: holds no calls of CANN; %s", job->file->name,
                  capture_remedy(job->capture, RECORDS_CALLS));
}

void read_trace_calls(struct job *job)
{
    struct trace trace = { .calls = calls_for(job), .cann_processes = groups_new(1, 0) };
    for (const struct file *file = job->file; file; file = file->next)
        read_file(&trace, file);
    leave_out_other_processes(&trace);
    warn_if_no_calls(&trace, job);
    calls_sort_steps(&trace.calls);
    calls_emit(&trace.calls, job);

    for (enum field which = 0; which < FIELD_COUNT; which++)
        buffer_free(&trace.fields[which]);
    groups_free(trace.cann_processes);
    calls_free(&trace.calls);
}
