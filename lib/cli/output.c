/* output.c - choosing columns, ordering and counting records, and writing them. */
#include "output.h"

#include <limits.h>

enum { FLUSH_BYTES = 64 << 10 };

struct lane {
    struct output *output;
    struct buffer bytes;
    struct top_n *held; /* instead of bytes, where records are sorted, counted or diverted */
    struct {
        size_t *items; /* where one write ends and the next begins, for --line-buffered */
        size_t count, capacity;
    } breaks;
};

struct output {
    struct outfile *file;
    const char *section; /* the kind, if it is one of several; else NULL */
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
    struct buffer heading; /* the marker and the header, until they are written */
    bool owns_file, line_buffered, numbers_rows;
    void (*render)(void *context, const struct value *record);
    void *context;
    struct lane own;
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

static size_t need_column(const struct schema *schema, struct text name, const char *option)
{
    const size_t column = schema_find(schema, text_trim(name));
    if (column != NOT_FOUND)
        return column;
    struct buffer names = { 0 };
    for (size_t i = 0; i < schema->count; i++)
        buffer_printf(&names, "%s%s", i ? "," : "", schema->columns[i].name);
    diag_misuse("%s: no column \"%.*s\"; there are %s", option, TEXT_ARGS(name),
                buffer_string(&names));
}

static void choose(struct output *output, size_t column)
{
    if (!output->used[column])
        APPEND(&output->columns, column);
    output->used[column] = true;
}

static void choose_columns(struct output *output, const struct schema *schema, const char *list)
{
    const bool all = list && strcmp(list, "all") == 0, adds = list && list[0] == '+';
    for (size_t i = 0; i < schema->count; i++)
        if (all || ((!list || adds) && !schema->columns[i].optional))
            choose(output, i);
    if (!list || all)
        return;
    for (struct text rest = text_of(list + adds), name; text_split(&rest, ',', &name);)
        choose(output, need_column(schema, name, "--columns"));
}

static void choose_order(struct output *output, const struct schema *schema, const char *list)
{
    for (struct text rest = text_of(list), name; text_split(&rest, ',', &name);) {
        name = text_trim(name);
        const bool descending = text_starts(name, "-");
        name = text_after(name, descending || text_starts(name, "+"));
        const size_t column = need_column(schema, name, "--sort");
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
                               .section = kind,
                               .width = schema->count,
                               .used = allocate(schema->count, sizeof(bool)),
                               .top = options->top,
                               .line_buffered = options->line_buffered,
                               .own.output = output };
    choose_columns(output, schema, options->columns);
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

void output_number_rows(struct output *output)
{
    output->numbers_rows = true;
    output->heading.length = 0;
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

static void send(struct output *output, const char *bytes, size_t length)
{
    if (!outfile_write(output->file, bytes, length))
        exit_now(EXIT_BAD_DATA);
}

static void send_header(struct output *output)
{
    send(output, output->heading.bytes, output->heading.length);
    output->heading.length = 0;
}

static void send_lane(struct lane *lane)
{
    if (!lane->bytes.length)
        return;
    send_header(lane->output);
    size_t sent = 0;
    for (size_t i = 0; i < lane->breaks.count; sent = lane->breaks.items[i++])
        send(lane->output, lane->bytes.bytes + sent, lane->breaks.items[i] - sent);
    send(lane->output, lane->bytes.bytes + sent, lane->bytes.length - sent);
    lane->bytes.length = lane->breaks.count = 0;
}

static void encode_into(struct lane *lane, const struct value *record)
{
    const size_t start = lane->bytes.length;
    encode_record(lane->output->encoder, &lane->bytes, record);
    if (!lane->output->line_buffered)
        return;
    const size_t last_break = lane->breaks.count ? lane->breaks.items[lane->breaks.count - 1] : 0;
    if (lane->bytes.length - last_break > PIPE_BUF)
        APPEND(&lane->breaks, start);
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
    if (output->render)
        output->render(output->context, record);
    else
        encode_into(&output->own, record);
    if (output->own.bytes.length >= FLUSH_BYTES)
        send_lane(&output->own);
}

void output_put(struct output *output, const struct value *record)
{
    if (!output->keys.count) {
        put_in_order(output, record);
        return;
    }
    if (!output->top_n)
        output->top_n = top_n_new(output->keys.items, output->keys.count, output->used,
                                  output->width, output->top);
    top_n_add(output->top_n, record);
}

void output_drain(struct output *output)
{
    if (output->top_n)
        top_n_drain(output->top_n, put_in_order, output);
}

void output_write(struct output *output, struct text bytes)
{
    const size_t limit = output->line_buffered ? PIPE_BUF : FLUSH_BYTES;
    if (output->own.bytes.length + bytes.length > limit)
        send_lane(&output->own);
    buffer_add(&output->own.bytes, bytes.at, bytes.length);
}

static void empty_lane(struct lane *lane)
{
    buffer_free(&lane->bytes);
    free(lane->breaks.items);
    top_n_free(lane->held);
}

void output_close(struct output *output)
{
    if (!output)
        return;
    output_drain(output);
    send_lane(&output->own);
    if (!diag_failed())
        send_header(output);
    if (output->owns_file)
        outfile_close(output->file, !diag_failed());
    buffer_free(&output->heading);
    empty_lane(&output->own);
    top_n_free(output->top_n);
    encoder_free(output->encoder);
    free(output->keys.items);
    free(output->columns.items);
    free(output->used);
    free(output);
}

struct lane *lane_new(struct output *output)
{
    struct lane *lane = allocate(1, sizeof *lane);
    lane->output = output;
    if (output->keys.count || output->top >= 0 || output->render)
        lane->held = top_n_new(output->keys.items, output->keys.count, output->used, output->width,
                               output->top);
    return lane;
}

void lane_free(struct lane *lane)
{
    if (lane)
        empty_lane(lane);
    free(lane);
}

/* Turns the newline of the row that was just encoded into a comma. Returns room for one more cell.
 */
static char *reopen_row(struct buffer *bytes)
{
    char *end = buffer_room(bytes, NUMBER_ROOM + 1);
    end[-1] = ',';
    return end;
}

void lane_begin_file(struct lane *lane, const char *name)
{
    if (!lane->output->numbers_rows)
        return;
    section_mark(&lane->bytes, lane->output->section, name);
    encode_header(lane->output->encoder, &lane->bytes);
    reopen_row(&lane->bytes);
    buffer_add_string(&lane->bytes, "#\n");
}

void lane_put(struct lane *lane, const struct record *record)
{
    if (lane->held)
        top_n_add(lane->held, record->values);
    else
        encode_into(lane, record->values);
    if (lane->output->numbers_rows) {
        char *end = print_integer(reopen_row(&lane->bytes), (int64_t)record->line);
        *end++ = '\n';
        lane->bytes.length = (size_t)(end - lane->bytes.bytes);
    }
}

size_t lane_bytes(const struct lane *lane)
{
    return lane->held ? top_n_bytes(lane->held) : lane->bytes.length;
}

static void put_held(void *context, const struct value *record)
{
    output_put(context, record);
}

void lane_flush(struct lane *lane)
{
    if (lane->held) {
        top_n_drain(lane->held, put_held, lane->output);
    } else {
        send_lane(&lane->output->own);
        send_lane(lane);
    }
}
