/* output.c - choosing columns, ordering and counting records, and writing them. */
#include "output.h"

#include <limits.h>

enum { FLUSH_BYTES = 64 << 10 };

struct output {
    struct outfile *file;
    struct encoder *encoder;
    size_t width;
    bool *used;
    struct {
        size_t *items;
        size_t count, capacity;
    } columns;
    struct {
        struct sort_key *items;
        size_t count, capacity;
    } keys;
    struct top_n *top_n;
    int64_t top, written;
    struct buffer heading;       /* the marker and the header, until they are written */
    struct buffer pending, line; /* bytes that wait for more; the record being encoded */
    size_t write_bytes;          /* the most that one write gathers */
    bool owns_file;
    void (*render)(void *context, const struct value *record);
    void *context;
};

void output_list_columns(const struct schema *schema)
{
    struct buffer list = { 0 };
    buffer_add_string(&list, "column,default,help\n");
    for (const struct column *c = schema->columns; c < schema->columns + schema->count; c++) {
        csv_append_cell(&list, text_of(c->name), ',');
        buffer_add_string(&list, c->optional ? ",no," : ",yes,");
        csv_append_cell(&list, text_of(c->help ? c->help : ""), ',');
        buffer_add_char(&list, '\n');
    }
    outfile_print_and_exit(&list);
}

static size_t need_column(const struct schema *schema, struct text name, const char *prefix)
{
    const size_t column = schema_find(schema, text_trim(name));
    if (column != NOT_FOUND)
        return column;
    struct buffer names = { 0 };
    for (size_t i = 0; i < schema->count; i++)
        buffer_printf(&names, "%s%s", i ? "," : "", schema->columns[i].name);
    diag_misuse("%sno column \"%.*s\"; there are %s", prefix, TEXT_ARGS(name),
                buffer_string(&names));
}

static void choose(struct output *output, size_t column)
{
    if (!output->used[column])
        APPEND(&output->columns, column);
    output->used[column] = true;
}

static void choose_columns(struct output *output, const struct schema *schema,
                           const struct options *options)
{
    const char *list = options->columns, *prefix = options->tool_chose_columns ? "" : "--columns: ";
    const bool all = list && strcmp(list, "all") == 0, adds = list && list[0] == '+';
    for (size_t i = 0; i < schema->count; i++)
        if (all ? !schema->columns[i].trailing : (!list || adds) && !schema->columns[i].optional)
            choose(output, i);
    for (size_t i = 0; all && i < schema->count; i++)
        choose(output, i);
    if (!list || all)
        return;
    for (struct text rest = text_of(list + adds), name; text_split(&rest, ',', &name);)
        choose(output, need_column(schema, name, prefix));
}

static void choose_order(struct output *output, const struct schema *schema, const char *list)
{
    for (struct text rest = text_of(list), name; text_split(&rest, ',', &name);) {
        name = text_trim(name);
        const bool descending = text_starts(name, "-");
        name = text_after(name, descending || text_starts(name, "+"));
        const size_t column = need_column(schema, name, "--sort: ");
        APPEND(&output->keys,
               (struct sort_key){ column, descending, schema->columns[column].type == TYPE_TEXT });
        output->used[column] = true;
    }
}

/* -c +x can ask for a figure that is named like a key, so this waits until columns are chosen. */
static void refuse_namesakes(const struct output *output, const struct schema *schema)
{
    for (size_t i = 0; i < output->columns.count; i++) {
        const char *name = schema->columns[output->columns.items[i]].name;
        if (schema_find_exact(schema, text_of(name)) != output->columns.items[i])
            diag_misuse("%s is a column of this result, and cannot be a key too", name);
    }
}

struct output *output_open_in(struct outfile *file, const struct options *options,
                              const struct schema *schema, const char *kind)
{
    if (options->list_columns)
        output_list_columns(schema);
    struct output *output = allocate(1, sizeof *output);
    *output = (struct output){ .file = file,
                               .width = schema->count,
                               .used = allocate(schema->count, sizeof(bool)),
                               .top = options->top,
                               .write_bytes = options->line_buffered ? PIPE_BUF : FLUSH_BYTES };
    choose_columns(output, schema, options);
    refuse_namesakes(output, schema);
    if (options->sort)
        choose_order(output, schema, options->sort);
    output->encoder =
        encoder_new(options->format, schema, output->columns.items, output->columns.count, kind);
    if (kind && options->format != FORMAT_NDJSON)
        section_mark(&output->heading, kind, NULL);
    if (!options->no_header)
        encode_header(output->encoder, &output->heading);
    return output;
}

struct output *output_open(const struct options *options, const struct schema *schema)
{
    struct output *output = output_open_in(NULL, options, schema, NULL);
    output->file = output_file(options);
    output->owns_file = true;
    return output;
}

struct outfile *output_file(const struct options *options)
{
    struct outfile *file = outfile_open(options->output);
    if (!file)
        exit_now(EXIT_BAD_DATA);
    return file;
}

bool output_uses(const struct output *output, size_t column)
{
    return column < output->width && output->used[column];
}

const size_t *output_columns(const struct output *output, size_t *count)
{
    *count = output->columns.count;
    return output->columns.items;
}

void output_divert(struct output *output, void (*render)(void *context, const struct value *record),
                   void *context)
{
    output->render = render;
    output->context = context;
    output->heading.length = 0;
    memset(output->used, true, output->width);
}

const struct encoder *output_encoder(const struct output *output)
{
    return output->encoder;
}

struct top_n *output_new_top_n(const struct output *output)
{
    if (!output->keys.count && output->top < 0)
        return NULL;
    return top_n_new(output->keys.items, output->keys.count, output->used, output->width,
                     output->top);
}

static void send(struct output *output, struct text bytes)
{
    const struct text heading = buffer_text(&output->heading);
    output->heading.length = 0;
    if (!outfile_write(output->file, heading.at, heading.length) ||
        !outfile_write(output->file, bytes.at, bytes.length))
        exit_now(EXIT_BAD_DATA);
}

static void flush(struct output *output)
{
    if (output->pending.length)
        send(output, buffer_text(&output->pending));
    output->pending.length = 0;
}

void output_write(struct output *output, struct text bytes)
{
    if (output->pending.length + bytes.length > output->write_bytes)
        flush(output);
    if (bytes.length > output->write_bytes)
        send(output, bytes);
    else
        buffer_add(&output->pending, bytes.at, bytes.length);
}

bool output_is_full(const struct output *output)
{
    return output->written == output->top;
}

static void put_in_order(void *context, const struct value *record)
{
    struct output *output = context;
    if (output_is_full(output))
        return;
    output->written++;
    if (output->render) {
        output->render(output->context, record);
        return;
    }
    output->line.length = 0;
    encode_record(output->encoder, &output->line, record);
    output_write(output, buffer_text(&output->line));
}

void output_put(struct output *output, const struct value *record)
{
    if (!output->keys.count) {
        put_in_order(output, record);
        return;
    }
    if (!output->top_n)
        output->top_n = output_new_top_n(output);
    top_n_add(output->top_n, record);
}

void output_drain(struct output *output)
{
    if (output->top_n)
        top_n_drain(output->top_n, put_in_order, output);
}

void output_close(struct output *output)
{
    if (!output)
        return;
    output_drain(output);
    flush(output);
    if (!diag_failed())
        send(output, text_of(""));
    if (output->owns_file)
        outfile_close(output->file, !diag_failed());
    buffer_free(&output->heading);
    buffer_free(&output->pending);
    buffer_free(&output->line);
    top_n_free(output->top_n);
    encoder_free(output->encoder);
    free(output->keys.items);
    free(output->columns.items);
    free(output->used);
    free(output);
}
