/* result.c - holds the first records back (see rows.h), so that a column which only a later input
 * or a later result of --jq has is in the header too. */
#include "result.h"

void result_open(struct result *result, const struct options *options,
                 struct table_settings settings)
{
    *result = (struct result){
        .options = options,
        .settings = settings,
        .record = allocate(MAX_COLUMNS, sizeof(struct value)),
        .columns = groups_new(1, sizeof(size_t)),
    };
    schema_init(&result->schema, NULL);
}

/* Whether -c leaves the column out, so that nothing is lost with it. */
static bool is_left_out(const struct result *result)
{
    const char *columns = result->options->columns;
    return columns && *columns != '+' && strcmp(columns, "all") != 0;
}

size_t result_column(struct result *result, struct text name, const char *path)
{
    const struct value key = text_value(name);
    size_t *entry = groups_get(result->columns, &key, NULL);

    if (groups_count(result->columns) > MAX_COLUMNS)
        diag_fatal("%s: more columns than the limit of %d", path, MAX_COLUMNS);
    if (!*entry && !result->output) {
        const char *string = text_copy(&result->schema.names, name).at;
        *entry = schema_add(&result->schema, untyped_column(string)) + 1;
    } else if (!*entry) {
        *entry = NOT_FOUND;
        if (!is_left_out(result))
            diag_error("%s: the column \"%.*s\" first appears after the header was written, and is "
                       "left out; put an input that has it first, or choose columns with -c",
                       path, TEXT_ARGS(name));
    }
    return *entry == NOT_FOUND ? NOT_FOUND : *entry - 1;
}

static void start_output(struct result *result)
{
    struct options options = *result->options;
    struct table_settings settings = result->settings;
    if (result->kind) {
        options = per_kind_options(&result->per_kind, &options, result->kind, &result->schema);
        settings.bars =
            per_kind_list(&result->per_kind, settings.bars, result->kind, &result->schema);
    }
    /* With no columns at all, as from an empty stream, there are none for -c or --sort to name. */
    if (!result->schema.count) {
        options.columns = options.sort = settings.bars = NULL;
        options.no_header = true;
    }
    settings.title = result->kind;
    settings.follows_another = result->file != NULL;
    result->file = result->file ? result->file : output_file(&options);
    result->output = output_open_in(result->file, &options, &result->schema, result->kind);
    if (settings.style)
        result->pages = pages_open(settings, &result->schema, result->output,
                                   options.line_buffered ? 1 : options.jobs);
    result->count = 0; /* the held rows are about to be counted again */
    for (size_t i = 0; i < result->first.count; i++)
        result_put_row(result, result->first.items[i]);
    rows_free(&result->first);
}

void result_put(struct result *result)
{
    bool enough = false;
    result->count++;

    if (result->output)
        output_put(result->output, result->record);
    else
        enough = !rows_add(&result->first, result->record, result->schema.count) ||
                 result->options->line_buffered;
    memset(result->record, 0, result->schema.count * sizeof *result->record);
    if (enough)
        start_output(result);
}

void result_put_row(struct result *result, struct row row)
{
    memcpy(result->record, row.values, row.count * sizeof *row.values);
    result_put(result);
}

bool result_is_full(const struct result *result)
{
    return result->options->top >= 0 && !result->options->sort &&
           result->count >= result->options->top;
}

bool result_streams(const struct result *result)
{
    const struct options *options = result->options;
    return result->output && !options->sort && options->top < 0 && !options->line_buffered;
}

static void end_table(struct result *result)
{
    if (!result->output)
        start_output(result);
    if (result->settings.style)
        pages_close(result->pages);
    output_close(result->output);
    schema_free(&result->schema);
    groups_free(result->columns);
    free(result->kind);
}

void result_begin_kind(struct result *result, const char *kind)
{
    if (result->kind && strcmp(result->kind, kind) == 0)
        return;
    if (result->schema.count) {
        end_table(result);
        result->columns = groups_new(1, sizeof(size_t));
        result->first = (struct rows){ 0 };
        result->output = NULL;
        result->pages = NULL;
        result->count = 0;
    } else {
        free(result->kind);
    }
    result->kind = format("%s", kind);
}

void result_close(struct result *result)
{
    end_table(result);
    per_kind_check(&result->per_kind, result->options);
    per_kind_check_list(&result->per_kind, result->settings.bars, "--bar");
    outfile_close(result->file, !diag_failed());
    per_kind_free(&result->per_kind);
    free(result->record);
}
