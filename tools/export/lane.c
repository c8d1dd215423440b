/* lane.c - records as text, or held whole where they are sorted or counted. */
#include "lane.h"

struct lane {
    const struct destination *destination;
    const struct encoder *encoder;
    struct buffer bytes;
    struct top_n *held; /* instead of bytes, under --sort or --top */
    struct {
        size_t *items; /* where each record ends, under --line-buffered */
        size_t count, capacity;
    } ends;
};

struct lane *lane_new(const struct destination *destination)
{
    struct lane *lane = allocate(1, sizeof *lane);
    *lane = (struct lane){ destination, output_encoder(destination->output),
                           .held = output_new_top_n(destination->output) };
    return lane;
}

void lane_free(struct lane *lane)
{
    if (!lane)
        return;
    buffer_free(&lane->bytes);
    top_n_free(lane->held);
    free(lane->ends.items);
    free(lane);
}

/* Turns the newline that was just written into a comma. Returns room for one more cell. */
static char *reopen_row(struct buffer *bytes)
{
    char *end = buffer_room(bytes, NUMBER_ROOM + 1);
    end[-1] = ',';
    return end;
}

void lane_begin_file(struct lane *lane, const char *name)
{
    if (!lane->destination->numbers_rows)
        return;
    section_mark(&lane->bytes, lane->destination->schema->kind->name, name);
    encode_header(lane->encoder, &lane->bytes);
    reopen_row(&lane->bytes);
    buffer_add_string(&lane->bytes, "#\n");
}

void lane_refer_to_cache(struct lane *lane, const char *place)
{
    section_mark(&lane->bytes, "cached", place);
}

void lane_put(struct lane *lane, const struct record *record)
{
    if (lane->held) {
        top_n_add(lane->held, record->values);
        return;
    }
    encode_record(lane->encoder, &lane->bytes, record->values);
    if (lane->destination->numbers_rows) {
        char *end = print_integer(reopen_row(&lane->bytes), (int64_t)record->line);
        *end++ = '\n';
        lane->bytes.length = (size_t)(end - lane->bytes.bytes);
    }
    if (lane->destination->options->line_buffered)
        APPEND(&lane->ends, lane->bytes.length);
}

size_t lane_bytes(const struct lane *lane)
{
    return lane->held ? top_n_bytes(lane->held) : lane->bytes.length;
}

static void put_held(void *output, const struct value *record)
{
    output_put(output, record);
}

void lane_flush(struct lane *lane)
{
    struct output *output = lane->destination->output;
    if (lane->held)
        top_n_drain(lane->held, put_held, output);
    size_t sent = 0;
    for (size_t i = 0; i < lane->ends.count; sent = lane->ends.items[i++])
        output_write(output, (struct text){ lane->bytes.bytes + sent, lane->ends.items[i] - sent });
    output_write(output, text_after(buffer_text(&lane->bytes), sent));
    lane->bytes.length = lane->ends.count = 0;
}
