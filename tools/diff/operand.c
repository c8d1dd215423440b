/* operand.c - telling profiles from streams, and finding a stream's columns. Holds a header. */
#include "operand.h"

#include <jv.h>

/* A stream is recognised by its columns, since a tool's summary has no kind, or fits one by chance.
 * The first row applies whose signature is in the header, unless that has a count. */
static const struct event events[] = {
    { "alloc_us,bytes", "rank,name", "bytes" },
    { "node_start,bytes", "rank,graph,name", "bytes" },
    { "series,bytes", "rank,series", "bytes" },
    { "time_us,allocated_bytes", "rank,component", "allocated_bytes" },
    { "start_us,elapsed_us", "rank,step,group,op", "elapsed_us" },
    { "name,transit_us", "rank,step,group,op,src,dst,transport", "transit_us" },
    { "serial,total_us", "rank,type", "total_us" },
    { "class,predicted_us", "rank,step,chip,name,type,core", "predicted_us" },
    { "duration_us", "rank,step,level,name,type,core,before,after", "duration_us" },
};

static const struct event *event_of(const struct operand *operand)
{
    if (operand_header_has(operand, text_of("count")))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        bool matches = true;
        for (struct text rest = text_of(events[i].signature), name; text_split(&rest, ',', &name);)
            matches &= operand_header_has(operand, name);
        if (matches)
            return &events[i];
    }
    return NULL;
}

static void take_header(struct operand *operand)
{
    const struct layout *layout = operand->layout;
    operand->from_vendor = layout->kind && layout->vendor;
    schema_init(&operand->schema, layout->kind);
    schema_add_spare_columns(&operand->schema, layout);
    for (size_t cell = 0; cell < layout->width; cell++) {
        const struct column *typed = layout_column_at(layout, cell);
        const size_t column =
            schema_find(&operand->schema, typed ? text_of(typed->name) : layout->names[cell]);
        if (column != NOT_FOUND)
            APPEND(&operand->header, (struct header_cell){ cell, column });
    }
    operand->event = event_of(operand);
}

void operand_as_profile(struct operand *operand)
{
    *operand = (struct operand){ .name = "a profile", .is_profile = true, .from_vendor = true };
    schema_init(&operand->schema, &kind_kernels);
}

bool operand_open(struct operand *operand, const struct options *options, const char *path,
                  enum input_use use)
{
    struct input *input = input_open_file(options, path, use);
    const struct preview preview = input_preview(
        input, (struct candidates){ { &kind_kernel_stats, &kind_kernels }, all_kinds });
    *operand = (struct operand){ .is_empty = !preview.layout,
                                 .layout = preview.layout,
                                 .source = preview.source };
    if (preview.is_profile)
        operand_as_profile(operand);
    else if (preview.layout)
        take_header(operand);
    operand->name = preview.name;
    /* A copy lasts only as long as its input is open. */
    operand->path = use == INPUT_READ_TWICE || preview.path == path ? preview.path : NULL;
    operand->input = input;
    return !preview.failed;
}

void operand_close(struct operand *operand)
{
    input_close(operand->input);
    schema_free(&operand->schema);
    free(operand->header.items);
}

bool operand_is_raw_kernels(const struct operand *operand)
{
    return operand->schema.kind == &kind_kernels ||
           (operand->schema.kind == &kind_kernel_stats && operand->from_vendor);
}

const char *operand_header_name(const struct operand *operand, size_t position)
{
    return operand->schema.columns[operand->header.items[position].column].name;
}

bool operand_header_has(const struct operand *operand, struct text name)
{
    const size_t column = schema_find(&operand->schema, name);
    for (size_t i = 0; i < operand->header.count; i++)
        if (operand->header.items[i].column == column)
            return true;
    return false;
}

size_t operand_find(const struct operand *operand, struct text name)
{
    if (operand->from_vendor || operand_header_has(operand, name))
        return schema_find(&operand->schema, name);
    return NOT_FOUND;
}

void operand_refuse_column(const struct operand *operand, const char *name, const char *remedy)
{
    struct buffer found = { 0 };
    for (size_t i = 0; i < operand->header.count; i++)
        buffer_printf(&found, "%s%s", i ? "," : "", operand_header_name(operand, i));
    diag_error("%s: expected a column %s, found %.200s%s", operand->name, name,
               operand->is_profile ? "a profile, which gives a summary of kernels"
                                   : buffer_string(&found),
               remedy);
    buffer_free(&found);
}

bool operand_is_spare(const struct operand *operand, size_t position)
{
    return operand->from_vendor &&
           operand->header.items[position].column >= operand->schema.kind->count;
}

/* NDJSON has no sample of cells, but the JSON type in its first line shows a number. */
static bool starts_with_number(struct source *source, struct text key)
{
    struct text ahead = text_trim(source_peek(source, 1)), line = { 0 };
    text_split(&ahead, '\n', &line);
    jv first = jv_parse_sized(line.at, (int)line.length);
    if (jv_get_kind(first) == JV_KIND_OBJECT)
        first = jv_object_get(first, jv_string_sized(key.at, (int)key.length));
    const bool is_number = jv_get_kind(first) == JV_KIND_NUMBER;
    jv_free(first);
    return is_number;
}

bool operand_looks_numeric(const struct operand *operand, size_t position)
{
    const struct layout *layout = operand->layout;
    const size_t cell = operand->header.items[position].cell;
    if (operand->source->content == CONTENT_NDJSON)
        return starts_with_number(operand->source, layout->names[cell]);
    size_t numbers = 0;
    for (size_t row = 0; row < layout->sample_rows; row++) {
        const struct text text = text_trim(layout->sample[row * layout->width + cell]);
        double number;
        if (parse_real(text, &number))
            numbers++;
        else if (!means_unknown(text, true))
            return false;
    }
    return numbers > 0;
}
