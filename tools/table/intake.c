/* intake.c - puts each record under the result's columns. The reader's threads do that, and copy or
 * encode it, so that little is left to do in turn. Holds a few chunks for each thread. */
#include "intake.h"

#include "reshape.h"

/* A thread's copies go to the pages once there are so many bytes of them. */
enum { HANDFUL_BYTES = 256 * KIB };

/* What a copied row takes beyond its values and their text. */
enum { ROW_OVERHEAD = sizeof(struct row) + 2 * ROW_PADDING };

struct move {
    size_t from, to;
};

/* What one thread has made of its chunk. */
struct batch {
    struct rows rows;
    struct buffer lines; /* instead of rows, if it encodes */
    bool encodes;
    struct value *record;
    /* A chunk of short records can fill a thousand times its size, when the result has many columns
     * that they lack. Those that come after HELD_BYTES wait here, with only the values to move. */
    struct buffer packed;
    size_t packed_count;
    char apart[CACHE_LINE]; /* so that two threads share no cache line */
};

struct intake {
    struct schema input;
    struct {
        struct move *items; /* from the columns of the input being read to the result's */
        size_t count, capacity;
    } moves;
    bool is_in_place; /* the input has just the result's columns, in their order */
    struct result *result;
    struct reshape reshape;
    struct batch batches[MAX_JOBS];
};

/* Columns go in the header's order. The schema's differs where a selection has named some. */
static void plan_moves(struct intake *intake, const struct layout *layout)
{
    intake->moves.count = 0;
    intake->is_in_place = true;
    for (size_t i = 0; i < layout->width; i++) {
        const size_t from = schema_find_exact(&intake->input, layout->names[i]);
        if (from == NOT_FOUND)
            continue;
        const size_t to = result_column(intake->result, layout->names[i], layout->path);
        if (to == NOT_FOUND)
            continue;
        intake->is_in_place &= from == to && to == intake->moves.count;
        APPEND(&intake->moves, (struct move){ from, to });
    }
    intake->is_in_place &= intake->moves.count == intake->result->schema.count;
}

static bool begin(void *context, const struct layout *layout)
{
    struct intake *intake = context;

    if (layout->section)
        result_begin_kind(intake->result, layout->section);
    if (intake->reshape.query)
        return true;
    plan_moves(intake, layout);
    for (unsigned i = 0; i < intake->result->options->jobs; i++) {
        struct batch *batch = &intake->batches[i];
        free(batch->record);
        batch->record = allocate(intake->result->schema.count, sizeof *batch->record);
        batch->encodes = false;
        /* A reader that stopped early has left some records. */
        batch->rows.count = batch->lines.length = batch->packed.length = batch->packed_count = 0;
    }
    return true;
}

static bool is_full(const struct batch *batch)
{
    return batch->rows.bytes + batch->rows.count * ROW_OVERHEAD + batch->lines.length >= HELD_BYTES;
}

static void pack(const struct intake *intake, struct batch *batch, const struct record *record)
{
    for (size_t i = 0; i < intake->moves.count; i++)
        value_pack(&batch->packed, record->values[intake->moves.items[i].from]);
    batch->packed_count++;
}

static void put_packed(const struct intake *intake, struct batch *batch)
{
    for (const char *at = batch->packed.bytes; batch->packed_count; batch->packed_count--) {
        for (size_t i = 0; i < intake->moves.count; i++)
            intake->result->record[intake->moves.items[i].to] = value_unpack(&at);
        result_put(intake->result);
    }
    batch->packed.length = 0;
}

static void work(void *context, unsigned worker, const struct record *record)
{
    struct intake *intake = context;
    struct batch *batch = &intake->batches[worker];
    const struct value *values = intake->is_in_place ? record->values : batch->record;

    if (is_full(batch)) {
        pack(intake, batch, record);
        return;
    }
    for (size_t i = 0; !intake->is_in_place && i < intake->moves.count; i++)
        batch->record[intake->moves.items[i].to] = record->values[intake->moves.items[i].from];
    if (batch->encodes)
        encode_record(output_encoder(intake->result->output), &batch->lines, values);
    else
        rows_add(&batch->rows, values, intake->result->schema.count);
}

static void lend_rows(struct pages *pages, struct rows *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        pages_borrow(pages, rows->items[i]);
    rows->count = 0;
    if (rows->bytes >= HANDFUL_BYTES) {
        rows->arena = pages_exchange(pages, rows->arena);
        rows->bytes = 0;
    }
}

static void settle(void *context, unsigned worker)
{
    struct intake *intake = context;
    struct result *result = intake->result;
    struct batch *batch = &intake->batches[worker];

    if (batch->encodes) {
        output_write(result->output, buffer_text(&batch->lines));
        batch->lines.length = 0;
    } else if (result->pages && result_streams(result)) {
        lend_rows(result->pages, &batch->rows);
    } else {
        for (size_t i = 0; i < batch->rows.count; i++)
            result_put_row(result, batch->rows.items[i]);
        rows_clear(&batch->rows);
        batch->encodes = !result->pages && result_streams(result);
    }
    put_packed(intake, batch);
}

static void take_for_jq(void *intake, const struct record *record)
{
    reshape_record(&((struct intake *)intake)->reshape, record);
}

static bool has_enough(void *intake)
{
    return result_is_full(((const struct intake *)intake)->result);
}

struct intake *intake_new(struct result *result, struct query *query)
{
    struct intake *intake = allocate(1, sizeof *intake);

    schema_init(&intake->input, NULL);
    intake->input.takes_all = true;
    intake->result = result;
    intake->reshape = (struct reshape){ query, &intake->input, result };
    return intake;
}

void intake_free(struct intake *intake)
{
    for (size_t i = 0; i < MAX_JOBS; i++) {
        rows_free(&intake->batches[i].rows);
        buffer_free(&intake->batches[i].lines);
        buffer_free(&intake->batches[i].packed);
        free(intake->batches[i].record);
    }
    arena_free(&intake->reshape.arena);
    free(intake->moves.items);
    schema_free(&intake->input);
    free(intake);
}

struct consumer intake_consumer(struct intake *intake)
{
    if (intake->reshape.query)
        return (struct consumer){ &intake->input, intake, begin, .take = take_for_jq,
                                  .is_done = has_enough };
    return (struct consumer){ &intake->input, intake, begin, work, settle, .is_done = has_enough };
}
