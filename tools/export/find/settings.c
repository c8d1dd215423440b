/* settings.c - one flat list from profiler_info.json, profiler_metadata.json and msprof's
 * sample.json. */
#include "settings.h"

#include "../db/database.h"
#include "../trace/document.h"

#include <inttypes.h>

/* The first value of a name stays. */
static void add(struct settings *settings, struct text name, struct text value)
{
    if (!name.length || !value.length)
        return;
    struct value *kept = groups_get(settings->values, (struct value[]){ text_value(name) }, NULL);
    if (!known(*kept))
        *kept = value_copy(&settings->arena, text_value(value));
}

struct text settings_text(const struct settings *settings, const char *name)
{
    const struct value *value =
        groups_find(settings->values, (struct value[]){ string_value(name) }, NULL);
    return value_text(value ? *value : UNKNOWN);
}

struct value settings_integer(const struct settings *settings, const char *name)
{
    int64_t number;
    return parse_integer(settings_text(settings, name), &number) ? integer_value(number) : UNKNOWN;
}

/* A list's items go between semicolons, however they are nested. */
static void append_value(struct buffer *to, struct json *json, enum json_token token)
{
    for (const unsigned depth = json->depth - (token == JSON_ARRAY); token > JSON_END;
         token = json_next(json)) {
        if (token >= JSON_STRING && token != JSON_NULL) {
            const struct text item = token == JSON_TRUE    ? text_of("true")
                                     : token == JSON_FALSE ? text_of("false")
                                                           : text_trim(json->text);
            buffer_printf(to, "%s%.*s", to->length ? ";" : "", TEXT_ARGS(item));
        }
        if (json->depth == depth)
            break;
    }
}

#define WRAPPERS "config common_config experimental_config profiler_parameters"
#define NOT_SETTINGS "start_info end_info rank_id rank"

/* Adds the members of the object just entered; one inside another is named as schedule.wait. `only`
 * is NULL, or the keys that are wanted. */
static void add_members(struct settings *settings, struct json *json, const char *prefix,
                        const char *only)
{
    while (json_next(json) == JSON_KEY) {
        const struct text key = text_after(json->text, text_starts(json->text, "_"));
        const bool wraps = list_has(WRAPPERS, ' ', key);
        const bool wanted = only ? list_has(only, ' ', key) : !list_has(NOT_SETTINGS, ' ', key);
        char *name = format("%s%s%.*s", prefix, *prefix ? "." : "", TEXT_ARGS(key));
        const enum json_token token = json_next(json);
        struct buffer value = { 0 };
        if (!wanted)
            json_skip(json, token);
        else if (token == JSON_OBJECT)
            add_members(settings, json, wraps ? prefix : name, NULL);
        else
            append_value(&value, json, token);
        add(settings, text_of(name), buffer_text(&value));
        buffer_free(&value);
        free(name);
    }
}

/* Frees the document. */
static void add_document(struct settings *settings, struct buffer document, const char *only)
{
    struct json json = { 0 };
    json_over(&json, buffer_text(&document));
    if (json_next(&json) == JSON_OBJECT)
        add_members(settings, &json, "", only);
    json_close(&json);
    buffer_free(&document);
}

/* The file is among the raw data, which is often deleted. */
static void add_msprof_options(struct settings *settings, const struct capture *capture)
{
    const char *path = path_join(capture->rank_dir, "host/sample.json", &settings->arena);
    struct muted muted;
    diag_mute(&muted);
    if (is_regular_file(path))
        add_document(settings, metadata_load(&(struct file){ path, path }),
                     "profLevel prof_level ai_core_profiling ai_core_metrics");
    diag_unmute(&muted);
}

static void add_of_trace(void *settings, struct text name, struct text value)
{
    add(settings, name, value);
}

/* Adds a trace's top-level members, and returns its rank. `all` includes those after the events,
 * which costs a pass over the file. */
static struct value add_trace_members(struct settings *settings, const struct file *file, bool all)
{
    struct document document = { all ? skip_events : NULL, add_of_trace, settings, true };
    struct source *source = file ? file_open(file) : NULL;
    if (source)
        document_read(&document, source);
    source_close(source);
    return document.rank;
}

static bool has_pytorch_calls(const struct file *file)
{
    struct muted muted;
    diag_mute(&muted);
    struct database *database = file ? database_open(file) : NULL;
    const bool has = database && database_has(database, "PYTORCH_API");
    database_close(database);
    diag_unmute(&muted);
    return has;
}

static enum profiler profiler_of(const struct capture *capture, const struct settings *settings)
{
    const struct text rank_dir = text_of(capture->producer ? capture->rank_dir : "");
    const struct file *database = capture->files[ROLE_DATABASE];
    const struct text name = text_of(database ? path_name(database->name) : "");
    bool mindspore = text_ends(rank_dir, "_ascend_ms") || text_starts(name, "ascend_mindspore") ||
                     settings_text(settings, "ms_version").length;
    for (enum role role = 0; role < ROLE_COUNT; role++)
        mindspore |= role_is_mindspore(role) && capture->files[role];
    if (capture->files[ROLE_GPU_TRACE])
        return PROFILER_TORCH_GPU;
    if (mindspore)
        return PROFILER_MINDSPORE;
    if (text_ends(rank_dir, "_ascend_pt") || text_starts(name, "ascend_pytorch") ||
        settings_text(settings, "torch_npu_version").length || has_pytorch_calls(database))
        return PROFILER_TORCH_NPU;
    if (capture->files[ROLE_OP_BASIC_INFO])
        return PROFILER_MSPROF_OP;
    return capture->producer == PRODUCER_MSPROF || text_starts(name, "msprof") ? PROFILER_MSPROF
                                                                               : PROFILER_UNKNOWN;
}

/* The profilers write Level1, level1 or l1. */
static void add_level(struct settings *settings, const char *name)
{
    const struct text level = settings_text(settings, name);
    if (level.length && is_digit(level.at[level.length - 1]))
        add(settings, text_of("level"), text_after(level, level.length - 1));
}

struct settings settings_load(const struct capture *capture)
{
    struct settings settings = { .values = groups_new(1, sizeof(struct value)) };
    /* These two come first in the list, though they are known last. */
    groups_get(settings.values, (struct value[]){ string_value("framework") }, NULL);
    groups_get(settings.values, (struct value[]){ string_value("level") }, NULL);
    add_document(&settings, metadata_load(capture->files[ROLE_INFO]), NULL);
    if (capture->producer == PRODUCER_MSPROF)
        add_msprof_options(&settings, capture);
    struct muted muted; /* whoever reads its events reports its damage */
    diag_mute(&muted);
    add_trace_members(&settings, capture->files[ROLE_GPU_TRACE], false);
    diag_unmute(&muted);
    if (capture->files[ROLE_GPU_TRACE])
        add(&settings, text_of("accelerator"), text_of("gpu"));
    add_level(&settings, "profiler_level");
    add_level(&settings, "profLevel");
    add_level(&settings, "prof_level");
    settings.profiler = profiler_of(capture, &settings);
    add(&settings, text_of("framework"),
        value_text(string_value(profiler_names[settings.profiler])));
    return settings;
}

struct settings settings_load_quietly(const struct capture *capture)
{
    struct muted muted;
    diag_mute(&muted);
    const struct settings settings = settings_load(capture);
    diag_unmute(&muted);
    return settings;
}

/* Few frameworks record the job's size, but PyTorch's default group is always the whole job. */
static void add_size_of_default_group(struct settings *settings, struct buffer groups)
{
    struct json json = { 0 };
    int64_t size = 0;
    bool is_default = false;
    json_over(&json, buffer_text(&groups));
    for (enum json_token token;
         (token = json_next(&json)) > JSON_END && !(is_default && json.depth == 1);) {
        is_default |= token == JSON_STRING && text_is(json.text, "default_group");
        size = json.depth == 1 ? 0 : size + (token == JSON_NUMBER && json.depth == 3);
    }
    char *number = format("%" PRId64, size);
    if (is_default && size)
        add(settings, text_of("world_size"), text_of(number));
    free(number);
    json_close(&json);
    buffer_free(&groups);
}

static void add_sizes(struct settings *settings, const struct capture *capture)
{
    add_document(settings, capture_metadata(capture, "distributed_args"), NULL);
    add(settings, text_of("world_size"), settings_text(settings, "rank_size"));
    if (!settings_text(settings, "world_size").length)
        add_size_of_default_group(settings, capture_metadata(capture, "parallel_group_info"));
}

void settings_add_job(struct settings *settings, const struct capture *capture)
{
    add_sizes(settings, capture);
    add_document(settings, capture_metadata(capture, "ENV_VARIABLES"), NULL);
    settings->rank = add_trace_members(settings, capture->files[ROLE_GPU_TRACE], true);
}

void settings_free(struct settings *settings)
{
    groups_free(settings->values);
    arena_free(&settings->arena);
}

struct value capture_world_size(const struct capture *capture)
{
    struct muted muted;
    diag_mute(&muted);
    struct settings settings = settings_load(capture);
    add_sizes(&settings, capture);
    const struct value size = settings_integer(&settings, "world_size");
    settings_free(&settings);
    diag_unmute(&muted);
    return size;
}
