/* files.c - api_statistic.csv and kernel_details.csv under msprof-analyze's headers, with
 * its N/A and its quoted shapes. Each thread holds the text of a thousand rows, and of the
 * operations that it has met last. */
#include "../sources.h"
#include "summary.h"

#include <math.h>

enum { BATCH_ROWS = 1024, KEPT_OPERATIONS = 4096, WRITE_BEHIND_BATCHES = 32 };

enum coverage unless_summary_of_kernels(const struct capture *capture)
{
    const struct file *file = capture->files[ROLE_KERNEL_DETAILS];
    return capture->files[ROLE_DATABASE] && table_has_header(file, "task_duration") ? COVERS_NOTHING
                                                                                    : COVERS_ALL;
}

enum coverage unless_summary_of_calls(const struct capture *capture)
{
    return table_has_header(capture->files[ROLE_API_STATISTIC], "Level") ? COVERS_ALL
                                                                         : COVERS_NOTHING;
}

/* Each of these adds a cell and the comma after it. */

static void add_text(struct buffer *line, struct value text)
{
    csv_append_cell(line, known(text) ? value_text(text) : text_of("N/A"), ',');
    buffer_add_char(line, ',');
}

static void add_number(struct buffer *line, struct value number, char *(*print)(char *, int64_t))
{
    char *at = buffer_room(line, NUMBER_ROOM + 1);
    at = known(number) ? print(at, number.integer) : mempcpy(at, "N/A", strlen("N/A"));
    *at++ = ',';
    line->length = (size_t)(at - line->bytes);
}

static void add_integer(struct buffer *line, struct value number)
{
    add_number(line, number, print_integer);
}

static void add_time(struct buffer *line, struct value ns)
{
    add_number(line, ns, print_micros);
}

/* With up to nine decimals. The shortest form of each double would take longer than the scan. */
static char *print_counter(char *to, double number)
{
    if (number < 0 || number >= 1e9)
        return print_real(to, number, 0);
    const uint32_t one = 1000000000, whole = (uint32_t)number;
    if (whole == number)
        return print_integer(to, whole);
    const int64_t scaled = llround(number * one);
    uint32_t fraction = (uint32_t)(scaled % one);
    to = print_integer(to, scaled / one);
    if (!fraction)
        return to;
    /* The 1 in front keeps the leading zeros, and is then overwritten by the point. */
    fraction += one;
    fraction = fraction % 1000000 ? fraction : fraction / 1000000;
    char *end = print_integer(to, fraction);
    *to = '.';
    while (end[-1] == '0')
        end--;
    return end;
}

static void add_counters(struct buffer *line, const struct counters *counters, size_t position)
{
    char *at = buffer_room(line, counters->count * (NUMBER_ROOM + 1));
    for (size_t i = 0; i < counters->count; i++) {
        const struct counter *counter = &counters->items[i];
        const struct value value = counter_value(counter, position);
        if (!known(value))
            at = mempcpy(at, "N/A", strlen("N/A"));
        else if (value.real == 0) /* half of all cells, since most kernels use one core */
            *at++ = '0';
        else
            at = print_counter(at, value.real / counter->unit);
        *at++ = ',';
    }
    line->length = (size_t)(at - line->bytes);
}

static void end_line(struct buffer *line)
{
    line->bytes[line->length - 1] = '\n';
}

static int by_falling_total(const void *left, const void *right)
{
    return COMPARE(((const struct site *)right)->stats.total,
                   ((const struct site *)left)->stats.total);
}

void summary_write_api(struct outfile *file, const struct calls *calls)
{
    struct buffer text = { 0 };
    buffer_add_string(&text,
                      "API Name,Count,Total Time(us),Avg Time(us),Min Time(us),Max Time(us)\n");
    struct groups *names = calls_merge(calls, (const size_t[]){ SITE_NAME }, 1);
    groups_sort(names, by_falling_total);
    int64_t longest = 0;
    for (size_t i = 0; i < groups_count(names); i++) {
        const struct site *sum = groups_block(names, i);
        add_text(&text, sum->parts[SITE_NAME]);
        add_integer(&text, stats_count(&sum->stats));
        add_time(&text, stats_total(&sum->stats));
        add_time(&text, stats_mean(&sum->stats));
        add_time(&text, stats_min(&sum->stats));
        add_time(&text, stats_max(&sum->stats));
        end_line(&text);
        longest = MAX(longest, stats_max(&sum->stats).integer);
    }
    warn_if_call_is_impossible(longest);
    outfile_write(file, text.bytes, text.length);
    groups_free(names);
    buffer_free(&text);
}

struct kernel_writer {
    struct outfile *file;
    const struct device_tables *tables;
    atomic_size_t next_batch;
    struct turn turn;
    struct buffer messages; /* for the job's own thread to pass on */
};

static void add_header(struct buffer *line, const struct kernel_writer *writer)
{
    buffer_printf(line,
                  "op_name,op_type,task_type,task_duration,input_shapes,output_shapes,block_dim,"
                  "input_data_types,output_data_types,mix_block_dim,input_formats,output_formats,"
                  "%stask_start_time,device_id,model_id,stream_id,context_id,task_id,",
                  writer->tables->timeline.has_states ? "op_state," : "");
    const struct counters *counters = writer->tables->counters;
    for (size_t i = 0; i < counters->count; i++) {
        const struct text name = counters->items[i].name;
        add_text(line, text_is(name, "aic_total_time")   ? string_value("aicore_time")
                       : text_is(name, "aiv_total_time") ? string_value("aiv_time")
                                                         : text_value(name));
    }
    buffer_add_string(line, "task_wait_time,step_id\n");
}

/* An operation's cells, which stand before and after the duration. Most run many times. */
struct operation_cells {
    const struct operation *operation;
    struct buffer text;
    size_t before;
};

static void describe(struct operation_cells *cells, bool has_states)
{
    const struct value *traits = cells->operation->traits;
    struct buffer *text = &cells->text;
    text->length = 0;
    add_text(text, traits[TRAIT_NAME]);
    add_text(text, traits[TRAIT_TYPE]);
    add_text(text, traits[TRAIT_CORE]);
    cells->before = text->length;
    add_text(text, traits[TRAIT_INPUT_SHAPES]);
    add_text(text, traits[TRAIT_OUTPUT_SHAPES]);
    add_integer(text, is_collective(cells->operation) ? UNKNOWN : traits[TRAIT_BLOCK_DIM]);
    add_text(text, traits[TRAIT_INPUT_DTYPES]);
    add_text(text, traits[TRAIT_OUTPUT_DTYPES]);
    add_integer(text, traits[TRAIT_MIX_BLOCK_DIM]);
    add_text(text, traits[TRAIT_INPUT_FORMATS]);
    add_text(text, traits[TRAIT_OUTPUT_FORMATS]);
    if (has_states)
        add_text(text, traits[TRAIT_STATE]);
}

static void add_row(struct buffer *line, const struct device_tables *tables, size_t position,
                    struct operation_cells kept[KEPT_OPERATIONS])
{
    const struct timeline *timeline = &tables->timeline;
    const struct task task = timeline_task(timeline, position);
    struct operation_cells *cells = &kept[task.operation->number % KEPT_OPERATIONS];
    if (cells->operation != task.operation) {
        cells->operation = task.operation;
        describe(cells, timeline->has_states);
    }
    buffer_add(line, cells->text.bytes, cells->before);
    add_time(line, integer_value(task.end - task.start));
    buffer_add(line, cells->text.bytes + cells->before, cells->text.length - cells->before);
    add_time(line, integer_value(task.start));
    add_integer(line, id_value(task.queue.device));
    add_integer(line, integer_value(task.queue.model)); /* the vendor prints NO_ID here */
    add_integer(line, id_value(task.queue.stream));
    add_integer(line, id_value(task.queue.context));
    add_integer(line, id_value(task.number));
    add_counters(line, tables->counters, position);
    add_time(line, integer_value(timeline_wait(timeline, position)));
    if (task.window)
        add_integer(line, integer_value(task.window->step));
    else
        buffer_add_char(line, ',');
    end_line(line);
}

static void write_batches(void *context, unsigned worker)
{
    (void)worker;
    struct kernel_writer *writer = context;
    const size_t count = writer->tables->timeline.tasks.count;
    struct operation_cells *kept = allocate(KEPT_OPERATIONS, sizeof *kept);
    struct buffer text = { 0 };
    for (size_t batch; (batch = writer->next_batch++) * BATCH_ROWS < count; text.length = 0) {
        for (size_t i = batch * BATCH_ROWS; i < MIN(count, (batch + 1) * BATCH_ROWS); i++)
            add_row(&text, writer->tables, i, kept);
        turn_wait(&writer->turn, batch);
        struct buffer *before = diag_hold(&writer->messages);
        outfile_write(writer->file, text.bytes, text.length);
        diag_hold(before);
        turn_pass(&writer->turn);
        if ((batch + 1) % WRITE_BEHIND_BATCHES == 0)
            outfile_write_behind(writer->file);
    }
    for (size_t i = 0; i < KEPT_OPERATIONS; i++)
        buffer_free(&kept[i].text);
    free(kept);
    buffer_free(&text);
}

void summary_write_kernels(struct outfile *file, const struct device_tables *tables,
                           unsigned threads)
{
    struct kernel_writer writer = { file, tables, .turn = TURN_INIT };
    struct buffer header = { 0 };
    add_header(&header, &writer);
    if (outfile_write(file, header.bytes, header.length))
        threads_run(threads, write_batches, &writer);
    diag_release(&writer.messages);
    buffer_free(&writer.messages);
    buffer_free(&header);
}
