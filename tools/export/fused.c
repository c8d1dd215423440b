/* fused.c - looks for kernels that both compute and communicate, where no kernels would be read.
 * A model that has them runs them in every step, so the first kernels will do. */
#include "db/database.h"
#include "sources.h"

enum { KERNELS_SEEN = 20000 };

struct look {
    size_t name, type, core; /* columns */
    size_t count;
    struct buffer found; /* the first such type */
};

static void look_at(struct look *look, struct value name, struct value type, struct value core)
{
    const struct text label = value_text(known(type) ? type : name);
    look->count++;
    if (!look->found.length && kernel_role(name, type, core) == KERNEL_COMPUTES &&
        type_is_fused_collective(label))
        buffer_add(&look->found, label.at, label.length);
}

static void take_record(void *context, const struct record *record)
{
    struct look *look = context;
    look_at(look, record->values[look->name], record->values[look->type],
            record->values[look->core]);
}

static bool is_done(void *context)
{
    const struct look *look = context;
    return look->found.length || look->count >= KERNELS_SEEN;
}

static void look_in_table(struct look *look, const struct file *file, const struct kind *kind)
{
    struct schema schema;
    schema_init(&schema, kind);
    look->name = schema_find(&schema, text_of("name"));
    look->type = schema_find(&schema, text_of("type"));
    look->core = schema_find(&schema, text_of("core"));
    SCHEMA_WANT(&schema, look->name, look->type, look->core);
    table_scan(file, (struct identity){ 0 },
               &(struct consumer){ &schema, look, .take = take_record, .is_done = is_done });
    schema_free(&schema);
}

static void look_in_database(struct look *look, const struct file *file)
{
    struct database *database = database_open(file);
    if (!database)
        return;
    struct names *strings = names_load(database, "STRING_IDS");
    struct rows *rows = rows_open(database, "COMPUTE_TASK_INFO", "name ?opType ?taskType", NULL);
    while (!is_done(look) && rows_next(rows))
        look_at(look, names_find(strings, row_integer(rows, 0)),
                names_find(strings, row_integer(rows, 1)),
                names_find(strings, row_integer(rows, 2)));
    rows_close(rows);
    names_free(strings);
    database_close(database);
}

/* The steps do not rest on these files, so their damage is not reported. */
bool warn_of_fused_kernels(const struct capture *capture)
{
    const struct file *const *files = capture->files;
    const struct file *statistics =
        files[files[ROLE_OP_STATISTIC] ? ROLE_OP_STATISTIC : ROLE_MSPROF_OP_STATISTIC];
    const struct file *kernels =
        files[files[ROLE_KERNEL_DETAILS] ? ROLE_KERNEL_DETAILS : ROLE_MSPROF_OP_SUMMARY];
    struct look look = { 0 };
    struct muted muted;
    diag_mute(&muted);
    if (statistics)
        look_in_table(&look, statistics, &kind_kernel_stats);
    else if (kernels)
        look_in_table(&look, kernels, &kind_kernels);
    else if (files[ROLE_DATABASE])
        look_in_database(&look, files[ROLE_DATABASE]);
    diag_unmute(&muted);
    const bool found = look.found.length;
    if (found)
        warn_of_fused_collective(buffer_text(&look.found));
    buffer_free(&look.found);
    return found;
}
