/* operand.c - telling profiles from streams, and finding a stream's columns. Holds a header. */
#include "operand.h"

#include "ascend/kinds.h"
#include "base/diag.h"
#include "cli/input.h"

#include <jv.h>

static size_t column_at(const struct operand *operand, size_t cell)
{
    const struct layout *layout = reader_layout(operand->reader);
    for (size_t i = 0; layout->kind && i < layout->kind->count; i++)
        if (layout->bindings[i].cell == cell)
            return i;
    return schema_find(&operand->schema, layout->names[cell]);
}

static bool open_stream(struct operand *operand)
{
    static const struct kind *const likely[] = { &kind_kernel_stats, &kind_kernels };
    operand->reader = reader_open(operand->source, likely, COUNT_OF(likely));
    if (!operand->reader)
        return false;
    const struct layout *layout = reader_layout(operand->reader);
    schema_init(&operand->schema, layout->kind);
    reader_add_columns(operand->reader, &operand->schema);
    for (size_t cell = 0; cell < layout->width; cell++) {
        const size_t column = column_at(operand, cell);
        if (column != NOT_FOUND)
            APPEND(&operand->header, (struct header_cell){ cell, column });
    }
    return true;
}

void operand_as_profile(struct operand *operand)
{
    *operand = (struct operand){ .name = "a profile", .is_profile = true };
    schema_init(&operand->schema, &kind_kernels);
}

bool operand_open(struct operand *operand, const char *path)
{
    if (input_is_profile(path)) {
        operand_as_profile(operand);
        operand->path = operand->name = path;
        return true;
    }
    *operand = (struct operand){ .path = path, .source = source_open(path, NULL) };
    if (!operand->source)
        return false;
    operand->name = operand->source->name;
    const enum content content = operand->source->content;
    /* An NDJSON stream without records has no bytes. For a file, the reader reports that. */
    if (content == CONTENT_EMPTY && !operand->source->is_named_file) {
        diag_warn("%s: no input (0 bytes)", operand->name);
        return true;
    }
    if (content != CONTENT_DATABASE && content != CONTENT_DOCUMENT)
        return open_stream(operand);
    diag_error("%s: expected records, found a %s; compare the output of prof-export KIND",
               operand->name, content == CONTENT_DATABASE ? "database" : "JSON document");
    return false;
}

void operand_close(struct operand *operand)
{
    reader_close(operand->reader);
    source_close(operand->source);
    schema_free(&operand->schema);
    free(operand->header.items);
}

bool operand_is_empty(const struct operand *operand)
{
    return !operand->is_profile && !operand->reader;
}

static bool is_vendors(const struct operand *operand)
{
    return operand->is_profile ||
           (operand->reader && operand->schema.kind && reader_layout(operand->reader)->vendor);
}

bool operand_is_raw_kernels(const struct operand *operand)
{
    return operand->schema.kind == &kind_kernels ||
           (operand->schema.kind == &kind_kernel_stats && is_vendors(operand));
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
    if (is_vendors(operand) || operand_header_has(operand, name))
        return schema_find(&operand->schema, name);
    return NOT_FOUND;
}

bool operand_is_spare(const struct operand *operand, size_t position)
{
    return is_vendors(operand) &&
           operand->header.items[position].column >= operand->schema.kind->count;
}

/* NDJSON has no sample of cells, but says itself what is a number. */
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
    const struct layout *layout = reader_layout(operand->reader);
    const size_t cell = operand->header.items[position].cell;
    if (operand->source->content == CONTENT_NDJSON)
        return starts_with_number(operand->source, layout->names[cell]);
    size_t numbers = 0;
    for (size_t row = 0; row < layout->sample_rows; row++) {
        const struct text text = text_trim(layout->sample[row * layout->width + cell]);
        double number;
        if (parse_real(text, &number))
            numbers++;
        else if (text.length && !text_is_nocase(text, "N/A"))
            return false;
    }
    return numbers > 0;
}
