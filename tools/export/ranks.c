/* ranks.c - what each capture holds. Reads only metadata, headers and the small table of steps. */
#include "db/database.h"
#include "sources.h"

enum rank_column {
    RANK_HOST = IDENTITY_COLUMN_COUNT,
    RANK_FRAMEWORK,
    RANK_LEVEL,
    RANK_STEPS,
    RANK_HAS,
    RANK_PATH,
    RANK_STEP_COUNT,
    RANK_COLUMN_COUNT
};

static const struct column columns[RANK_COLUMN_COUNT] = {
    IDENTITY_COLUMNS,
    [RANK_HOST] = { "host", TYPE_TEXT, "the machine that it ran on" },
    [RANK_FRAMEWORK] = { "framework", TYPE_TEXT, "what profiled it: pytorch, mindspore or msprof" },
    [RANK_LEVEL] = { "level", TYPE_INTEGER, "the profiler's level: 0, 1 or 2" },
    [RANK_STEPS] = { "steps", TYPE_TEXT, "the steps that were marked, as 3-7;12" },
    [RANK_HAS] = { "has", TYPE_TEXT,
                   "the kinds that it can give, as kernels;api; raw if unparsed" },
    [RANK_PATH] = { "path", TYPE_TEXT, "its directory or file" },
    [RANK_STEP_COUNT] = { "step_count", TYPE_INTEGER, "how many steps were marked",
                          .optional = true },
};

const struct kind kind_ranks = {
    .name = "ranks",
    .help = "what the profile holds: one record for each capture of each rank",
    .columns = columns,
    .count = RANK_COLUMN_COUNT,
    .required = "has",
    .name_column = "path",
};

struct findings {
    struct value *record;
    struct groups *steps;
    struct arena arena;
};

static void add_step(struct findings *findings, struct value step)
{
    if (known(step))
        (void)groups_get(findings->steps, &step, NULL);
}

static void take_step(void *context, const struct record *record)
{
    add_step(context, record->values[STEP_STEP]);
}

static void look_in_step_trace(struct findings *findings, const struct capture *capture)
{
    struct schema schema;
    schema_init(&schema, &kind_steps);
    SCHEMA_WANT(&schema, STEP_STEP);
    table_scan(capture->files[ROLE_STEP_TRACE], capture->identity,
               &(struct consumer){ &schema, findings, .take = take_step });
    schema_free(&schema);
}

/* A framework's tables are of one device, so their first row will do. */
static struct value device_in_table(const struct file *file)
{
    struct table table;
    struct value device = UNKNOWN;
    if (!file || !table_open(&table, file, NULL))
        return device;
    const struct layout *layout = reader_layout(table.reader);
    if (layout->kind && layout->sample_rows && layout_has(layout, COL_DEVICE)) {
        const struct text cell = text_trim(layout->sample[layout->bindings[COL_DEVICE].cell]);
        int64_t number;
        if (parse_integer(text_after(cell, text_starts(cell, "NPU:") ? strlen("NPU:") : 0),
                          &number))
            device = integer_value(number);
    }
    table_close(&table);
    return device;
}

static void look_in_database(struct findings *findings, const struct file *file,
                             const char *step_table, const char *device_table)
{
    struct database *database = file ? database_open(file) : NULL;
    if (!database)
        return;
    struct rows *rows = rows_open(database, step_table, "?id|step", NULL);
    while (rows_next(rows))
        add_step(findings, row_integer(rows, 0));
    rows_close(rows);

    rows = rows_open(database, "HOST_INFO", "?hostName", NULL);
    if (rows_next(rows))
        findings->record[RANK_HOST] = value_copy(&findings->arena, row_text(rows, 0));
    rows_close(rows);

    if (!known(findings->record[COL_DEVICE]))
        findings->record[COL_DEVICE] = database_sole_integer(database, device_table, "deviceId");
    if (database_has(database, "PYTORCH_API"))
        findings->record[RANK_FRAMEWORK] = string_value("pytorch");
    database_close(database);
}

/* The framework's own name for the directory is HOST_PID_TIME_ascend_pt. */
static struct value host_in_name(const struct capture *capture, struct arena *arena)
{
    if (capture->producer != PRODUCER_FRAMEWORK)
        return UNKNOWN;
    const struct text name = value_text(path_value(path_name(capture->rank_dir), arena));
    const struct text time = value_text(capture->identity.capture);
    const char *end = memmem(name.at, name.length, time.at, time.length);
    if (!end || end == name.at)
        return UNKNOWN;
    const char *process = --end;
    while (process > name.at && is_digit(process[-1]))
        process--;
    const bool named_so = process < end && process > name.at && process[-1] == '_';
    return named_so ? text_value((struct text){ name.at, (size_t)(process - 1 - name.at) })
                    : UNKNOWN;
}

static jv member(jv object, const char *key)
{
    if (jv_get_kind(object) == JV_KIND_OBJECT)
        return jv_object_get(object, jv_string(key));
    jv_free(object);
    return jv_invalid();
}

static bool has_member(jv object, const char *key)
{
    const jv value = member(jv_copy(object), key);
    const bool found = jv_is_valid(value);
    jv_free(value);
    return found;
}

static struct value level_in(jv info)
{
    jv level =
        member(member(member(jv_copy(info), "config"), "experimental_config"), "_profiler_level");
    if (!jv_is_valid(level)) {
        jv_free(level);
        level = member(member(jv_copy(info), "profiler_parameters"), "profiler_level");
    }
    const char *text = jv_get_kind(level) == JV_KIND_STRING ? jv_string_value(level) : "";
    const char *digit = strpbrk(text, "0123456789");
    const struct value number = digit ? integer_value(*digit - '0') : UNKNOWN;
    jv_free(level);
    return number;
}

static const char *framework_of(const struct capture *capture, jv info)
{
    const struct text rank_dir = text_of(capture->producer ? capture->rank_dir : "");
    const struct file *database = capture->files[ROLE_DATABASE];
    const struct text name = text_of(database ? path_name(database->name) : "");
    bool mindspore = text_ends(rank_dir, "_ascend_ms") || text_starts(name, "ascend_mindspore") ||
                     has_member(info, "ms_version");
    for (enum role role = 0; role < ROLE_COUNT; role++)
        mindspore |= role_is_mindspore(role) && capture->files[role];
    if (mindspore)
        return "mindspore";
    if (text_ends(rank_dir, "_ascend_pt") || text_starts(name, "ascend_pytorch") ||
        has_member(info, "torch_npu_version"))
        return "pytorch";
    return capture->producer == PRODUCER_MSPROF || text_starts(name, "msprof") ? "msprof" : NULL;
}

static int64_t step_at(const struct groups *steps, size_t index)
{
    return groups_key(steps, groups_block(steps, index))->integer;
}

static void list_steps(struct buffer *list, struct groups *steps)
{
    groups_sort(steps, NULL);
    for (size_t first = 0, last; first < groups_count(steps); first = last + 1) {
        for (last = first; last + 1 < groups_count(steps); last++)
            if (step_at(steps, last + 1) - 1 != step_at(steps, last))
                break;
        buffer_printf(list, "%s%lld", first ? ";" : "", (long long)step_at(steps, first));
        if (last > first)
            buffer_printf(list, "-%lld", (long long)step_at(steps, last));
    }
}

void read_ranks(struct job *job)
{
    static const enum role roles_with_device[] = { ROLE_STEP_TRACE, ROLE_KERNEL_DETAILS,
                                                   ROLE_MEMORY_RECORD };
    const struct capture *capture = job->capture;
    struct value *record = job_record(job);
    struct findings findings = { record, groups_new(1, 0) };
    struct buffer steps = { 0 }, kinds = { 0 };
    const jv info = metadata_load(capture->files[ROLE_INFO]);

    record[RANK_HOST] = host_in_name(capture, &findings.arena);
    record[RANK_FRAMEWORK] = string_value(framework_of(capture, info));
    record[RANK_LEVEL] = level_in(info);
    record[RANK_PATH] = path_value(capture->path, &findings.arena);
    look_in_step_trace(&findings, capture);
    look_in_database(&findings, capture->files[ROLE_DATABASE], "STEP_TIME", "RANK_DEVICE_MAP");
    look_in_database(&findings, capture->files[ROLE_ANALYSIS_DATABASE], "StepTraceTime",
                     "StepTraceTime");
    struct muted muted;
    diag_mute(&muted);
    for (size_t i = 0; i < COUNT_OF(roles_with_device) && !known(record[COL_DEVICE]); i++)
        record[COL_DEVICE] = device_in_table(capture->files[roles_with_device[i]]);
    diag_unmute(&muted);

    for (size_t role = 0; role < ROLE_COUNT; role++)
        if (capture->empty[role])
            diag_warn("%s: the file is empty (0 bytes); copy it, or parse the profile, again",
                      capture->empty[role]->name);
    list_steps(&steps, findings.steps);
    provider_list_kinds(&kinds, capture, ";");
    record[RANK_STEPS] = text_value(buffer_text(&steps));
    record[RANK_STEP_COUNT] =
        steps.length ? integer_value((int64_t)groups_count(findings.steps)) : UNKNOWN;
    record[RANK_HAS] = string_value(capture_is_unparsed(capture) ? "raw" : buffer_string(&kinds));
    job_emit(job);

    jv_free(info);
    buffer_free(&steps);
    buffer_free(&kinds);
    groups_free(findings.steps);
    arena_free(&findings.arena);
}
