/* record_file.c - blocks of records, each record as the values that differ from the one before it
 * in the block. Holds one block. */
#include "record_file.h"

#include <sys/stat.h>

enum {
    BLOCK_BYTES = 64 * KIB,
    /* A value is its slot, its tag, and a number or a length and text. A slot is a column, or: */
    SLOT_LINE = RECORD_FILE_COLUMNS,
    SLOT_PATH,
    END_OF_RECORD,
    END_OF_PATH
};

struct record_file {
    FILE *file;
    const struct schema *schema;
    struct buffer block;
    size_t position; /* of reading */
    /* In writing, the `integer` of a text is where it lies in the block. */
    struct value slots[END_OF_RECORD];
    bool is_wanted[END_OF_RECORD], differs_from_table[RECORD_FILE_COLUMNS];
    uint8_t wanted[RECORD_FILE_COLUMNS];
    size_t wanted_count;
    struct arena shapes;
    struct buffer path;
    struct record record;
};

struct record_file *record_file_new(FILE *file, const struct schema *schema)
{
    struct record_file *records = allocate(1, sizeof *records);
    records->file = file;
    records->schema = schema;
    for (size_t i = 0; i < schema->kind->count; i++)
        if ((records->is_wanted[i] = schema->wanted[i]))
            records->wanted[records->wanted_count++] = (uint8_t)i;
    records->is_wanted[SLOT_LINE] = records->is_wanted[SLOT_PATH] = true;
    return records;
}

void record_file_free(struct record_file *records)
{
    if (!records)
        return;
    buffer_free(&records->block);
    buffer_free(&records->path);
    arena_free(&records->shapes);
    free(records);
}

/* Writing */

void record_file_flush(struct record_file *records)
{
    if (!records->block.length)
        return;
    scratch_write(records->file, &records->block.length, sizeof records->block.length);
    scratch_write(records->file, records->block.bytes, records->block.length);
    records->block.length = 0;
    memset(records->slots, 0, sizeof records->slots);
    arena_reset(&records->shapes);
}

/* False if the slot already holds the value. */
static inline bool put_value(struct record_file *records, size_t slot, struct value value)
{
    struct buffer *block = &records->block;
    struct value *last = &records->slots[slot];
    const bool is_text = holds_text(value);
    if (value.tag == last->tag &&
        (is_text ? value.length == last->length &&
                       memcmp(value.at, block->bytes + last->integer, value.length) == 0
                 : value.integer == last->integer))
        return false;

    const int64_t number = is_text ? value.length : value.integer;
    char *to = buffer_room(block, 2 + sizeof number + (is_text ? value.length : 0));
    to[0] = (char)slot;
    to[1] = (char)value.tag;
    memcpy(to + 2, &number, sizeof number);
    block->length += 2 + sizeof number;
    *last = value;
    if (is_text) {
        memcpy(block->bytes + block->length, value.at, value.length);
        last->integer = (int64_t)block->length;
        block->length += value.length;
    }
    return true;
}

static inline bool survives_table(struct record_file *records, enum type type, struct value value)
{
    if (!known(value))
        return !value.integer;
    if (type != TYPE_TEXT && type != TYPE_SHAPE)
        return value.tag == TAG_INTEGER && type <= TYPE_BYTES;
    const struct text text = value_text(value);
    return value.tag == TAG_TEXT && utf8_valid(text) && !means_unknown(text, false) &&
           (type == TYPE_TEXT || text_equal(value_text(shape_value(&records->shapes, text)), text));
}

void record_file_put(struct record_file *records, const struct record *record)
{
    if (record->values) {
        for (size_t i = 0; i < records->wanted_count; i++) {
            const size_t column = records->wanted[i];
            const struct value value = record->values[column];
            if (put_value(records, column, value) &&
                !survives_table(records, records->schema->columns[column].type, value))
                records->differs_from_table[column] = true;
        }
        put_value(records, SLOT_LINE, integer_value((int64_t)record->line));
    } else {
        put_value(records, SLOT_PATH, string_value(record->path));
    }
    buffer_add_char(&records->block, (char)(record->values ? END_OF_RECORD : END_OF_PATH));
    if (records->block.length >= BLOCK_BYTES)
        record_file_flush(records);
}

bool record_file_equals_table(const struct record_file *records, size_t column)
{
    return !records->differs_from_table[column];
}

/* Reading */

static void rewind_block(struct record_file *records)
{
    records->position = 0;
    memset(records->slots, 0, sizeof records->slots);
}

static bool read_block(struct record_file *records)
{
    size_t length;
    if (!scratch_read(records->file, &length, sizeof length))
        return false;
    records->block.length = 0;
    if (!scratch_read(records->file, buffer_room(&records->block, length), length))
        diag_fatal("a temporary file has been cut short");
    records->block.length = length;
    rewind_block(records);
    return true;
}

/* Brings the slots up to date. False if that was a path, and no record. */
static inline bool read_values(struct record_file *records)
{
    const unsigned char *at = (const unsigned char *)records->block.bytes + records->position;
    while (*at < END_OF_RECORD) {
        const size_t slot = at[0];
        struct value value = { .tag = at[1] };
        memcpy(&value.integer, at + 2, sizeof value.integer);
        at += 2 + sizeof value.integer;
        if (holds_text(value)) {
            value.length = (uint32_t)value.integer;
            value.at = (const char *)at;
            at += value.length;
        }
        if (records->is_wanted[slot])
            records->slots[slot] = value;
    }
    records->position = (size_t)((const char *)at + 1 - records->block.bytes);
    records->record.line = (uint64_t)records->slots[SLOT_LINE].integer;
    return *at == END_OF_RECORD;
}

const struct record *record_file_next(struct record_file *records)
{
    if (records->position == records->block.length && !read_block(records))
        return NULL;
    records->record.values = read_values(records) ? records->slots : NULL;
    if (!records->record.values) {
        records->path.length = 0;
        buffer_printf(&records->path, "%.*s", TEXT_ARGS(value_text(records->slots[SLOT_PATH])));
        records->record.path = records->path.bytes;
    }
    return &records->record;
}

/* Running. Threads take the blocks in turn, and deliver them in turn. */

struct run {
    FILE *file;
    const char *path;
    const struct consumer *consumer;
    struct read_settings settings;
    struct buffer *messages; /* where the calling thread holds its own, if it does */
    _Atomic uint64_t tickets;
    struct turn reading, delivering;
    atomic_bool stopped;
};

/* Notes for each record whether it is kept. */
static void work_on_block(const struct run *run, unsigned worker, struct record_file *records,
                          struct buffer *verdicts)
{
    const struct consumer *consumer = run->consumer;
    while (records->position < records->block.length) {
        const bool is_kept = read_values(records) &&
                             (!run->settings.keeps ||
                              run->settings.keeps(run->settings.context, worker, &records->record));
        buffer_add_char(verdicts, (char)is_kept);
        if (is_kept && consumer->work)
            consumer->work(consumer->context, worker, &records->record);
    }
}

/* take() has the block decoded once more, which is quicker than keeping its records. */
static void deliver_block(struct run *run, unsigned worker, struct record_file *records,
                          const struct buffer *verdicts)
{
    const struct consumer *consumer = run->consumer;
    rewind_block(records);
    for (size_t i = 0; consumer->take && i < verdicts->length; i++)
        if (read_values(records) && verdicts->bytes[i])
            consumer->take(consumer->context, &records->record);
    if (consumer->settle)
        consumer->settle(consumer->context, worker);
    run->stopped = consumer->is_done && consumer->is_done(consumer->context);
}

static void do_blocks(void *context, unsigned worker)
{
    struct run *run = context;
    struct record_file *records = record_file_new(run->file, run->consumer->schema);
    struct buffer verdicts = { 0 }, messages = { 0 }, *own_messages = diag_hold(NULL);
    records->record = (struct record){ records->slots, run->path };
    for (;; verdicts.length = 0) {
        const uint64_t ticket = run->tickets++;
        turn_wait(&run->reading, ticket);
        const bool is_read = !run->stopped && read_block(records);
        turn_pass(&run->reading);
        if (!is_read)
            break;
        diag_hold(&messages);
        work_on_block(run, worker, records, &verdicts);
        diag_hold(run->messages);
        turn_wait(&run->delivering, ticket);
        if (!run->stopped) {
            diag_release(&messages);
            deliver_block(run, worker, records, &verdicts);
        }
        turn_pass(&run->delivering);
    }
    diag_hold(own_messages);
    buffer_free(&verdicts);
    buffer_free(&messages);
    record_file_free(records);
}

void record_file_run(FILE *file, const char *path, const struct consumer *consumer,
                     struct read_settings settings)
{
    struct run run = { file,
                       path,
                       consumer,
                       settings,
                       diag_hold(NULL),
                       .reading = TURN_INIT,
                       .delivering = TURN_INIT };
    diag_hold(run.messages);
    /* A job of many ranks has many small files, which need no threads. */
    struct stat status;
    const bool is_long = fstat(fileno(file), &status) == 0 && status.st_size > 4 * BLOCK_BYTES;
    threads_run(consumer->work && is_long ? settings.jobs : 1, do_blocks, &run);
}
