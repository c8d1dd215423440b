/* packed.c - blocks of records, each record as the values that differ from the one before it in
 * the block. Holds one block. */
#include "packed.h"

#include <sys/stat.h>

enum {
    BLOCK_BYTES = 64 * KIB,
    /* A value is its slot, its tag, and a number or a length and text. A slot is a column, or: */
    SLOT_LINE = MAX_PACKED_COLUMNS,
    SLOT_PATH,
    END_OF_RECORD,
    END_OF_PATH
};

struct packed {
    FILE *file;
    const struct schema *schema;
    struct buffer block;
    size_t position; /* of reading */
    /* In writing, the `integer` of a text is where it lies in the block. */
    struct value slots[END_OF_RECORD];
    bool is_wanted[END_OF_RECORD], differs_from_table[MAX_PACKED_COLUMNS];
    uint8_t wanted[MAX_PACKED_COLUMNS];
    size_t wanted_count;
    struct arena shapes;
    struct buffer path;
    struct record record;
};

struct packed *packed_new(FILE *file, const struct schema *schema)
{
    struct packed *packed = allocate(1, sizeof *packed);
    packed->file = file;
    packed->schema = schema;
    for (size_t i = 0; i < schema->kind->count; i++)
        if ((packed->is_wanted[i] = schema->wanted[i]))
            packed->wanted[packed->wanted_count++] = (uint8_t)i;
    packed->is_wanted[SLOT_LINE] = packed->is_wanted[SLOT_PATH] = true;
    return packed;
}

void packed_free(struct packed *packed)
{
    if (!packed)
        return;
    buffer_free(&packed->block);
    buffer_free(&packed->path);
    arena_free(&packed->shapes);
    free(packed);
}

/* Writing */

void packed_flush(struct packed *packed)
{
    if (!packed->block.length)
        return;
    scratch_write(packed->file, &packed->block.length, sizeof packed->block.length);
    scratch_write(packed->file, packed->block.bytes, packed->block.length);
    packed->block.length = 0;
    memset(packed->slots, 0, sizeof packed->slots);
    arena_reset(&packed->shapes);
}

/* False if the slot already holds the value. */
static inline bool put_value(struct packed *packed, size_t slot, struct value value)
{
    struct buffer *block = &packed->block;
    struct value *last = &packed->slots[slot];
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

static inline bool survives_table(struct packed *packed, enum type type, struct value value)
{
    if (!known(value))
        return !value.integer;
    if (type != TYPE_TEXT && type != TYPE_SHAPE)
        return value.tag == TAG_INTEGER && type <= TYPE_BYTES;
    const struct text text = value_text(value);
    return value.tag == TAG_TEXT && utf8_valid(text) && !means_unknown(text, false) &&
           (type == TYPE_TEXT || text_equal(value_text(shape_value(&packed->shapes, text)), text));
}

void packed_put(struct packed *packed, const struct record *record)
{
    if (record->values) {
        for (size_t i = 0; i < packed->wanted_count; i++) {
            const size_t column = packed->wanted[i];
            const struct value value = record->values[column];
            if (put_value(packed, column, value) &&
                !survives_table(packed, packed->schema->columns[column].type, value))
                packed->differs_from_table[column] = true;
        }
        put_value(packed, SLOT_LINE, integer_value((int64_t)record->line));
    } else {
        put_value(packed, SLOT_PATH, string_value(record->path));
    }
    buffer_add_char(&packed->block, (char)(record->values ? END_OF_RECORD : END_OF_PATH));
    if (packed->block.length >= BLOCK_BYTES)
        packed_flush(packed);
}

bool packed_equals_table(const struct packed *packed, size_t column)
{
    return !packed->differs_from_table[column];
}

/* Reading */

static void rewind_block(struct packed *packed)
{
    packed->position = 0;
    memset(packed->slots, 0, sizeof packed->slots);
}

static bool read_block(struct packed *packed)
{
    size_t length;
    if (!scratch_read(packed->file, &length, sizeof length))
        return false;
    packed->block.length = 0;
    if (!scratch_read(packed->file, buffer_room(&packed->block, length), length))
        diag_fatal("a temporary file has been cut short");
    packed->block.length = length;
    rewind_block(packed);
    return true;
}

/* Brings the slots up to date. False if that was a path, and no record. */
static inline bool read_values(struct packed *packed)
{
    const unsigned char *at = (const unsigned char *)packed->block.bytes + packed->position;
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
        if (packed->is_wanted[slot])
            packed->slots[slot] = value;
    }
    packed->position = (size_t)((const char *)at + 1 - packed->block.bytes);
    packed->record.line = (uint64_t)packed->slots[SLOT_LINE].integer;
    return *at == END_OF_RECORD;
}

const struct record *packed_next(struct packed *packed)
{
    if (packed->position == packed->block.length && !read_block(packed))
        return NULL;
    packed->record.values = read_values(packed) ? packed->slots : NULL;
    if (!packed->record.values) {
        packed->path.length = 0;
        buffer_printf(&packed->path, "%.*s", TEXT_ARGS(value_text(packed->slots[SLOT_PATH])));
        packed->record.path = packed->path.bytes;
    }
    return &packed->record;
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
static void work_on_block(const struct run *run, unsigned worker, struct packed *packed,
                          struct buffer *verdicts)
{
    const struct consumer *consumer = run->consumer;
    while (packed->position < packed->block.length) {
        const bool is_kept = read_values(packed) &&
                             (!run->settings.keeps ||
                              run->settings.keeps(run->settings.context, worker, &packed->record));
        buffer_add_char(verdicts, (char)is_kept);
        if (is_kept && consumer->work)
            consumer->work(consumer->context, worker, &packed->record);
    }
}

/* take() has the block decoded once more, which is quicker than keeping its records. */
static void deliver_block(struct run *run, unsigned worker, struct packed *packed,
                          const struct buffer *verdicts)
{
    const struct consumer *consumer = run->consumer;
    rewind_block(packed);
    for (size_t i = 0; consumer->take && i < verdicts->length; i++)
        if (read_values(packed) && verdicts->bytes[i])
            consumer->take(consumer->context, &packed->record);
    if (consumer->settle)
        consumer->settle(consumer->context, worker);
    run->stopped = consumer->is_done && consumer->is_done(consumer->context);
}

static void do_blocks(void *context, unsigned worker)
{
    struct run *run = context;
    struct packed *packed = packed_new(run->file, run->consumer->schema);
    struct buffer verdicts = { 0 }, messages = { 0 }, *own_messages = diag_hold(NULL);
    packed->record = (struct record){ packed->slots, run->path };
    for (;; verdicts.length = 0) {
        const uint64_t ticket = run->tickets++;
        turn_wait(&run->reading, ticket);
        const bool is_read = !run->stopped && read_block(packed);
        turn_pass(&run->reading);
        if (!is_read)
            break;
        diag_hold(&messages);
        work_on_block(run, worker, packed, &verdicts);
        diag_hold(run->messages);
        turn_wait(&run->delivering, ticket);
        if (!run->stopped) {
            diag_release(&messages);
            deliver_block(run, worker, packed, &verdicts);
        }
        turn_pass(&run->delivering);
    }
    diag_hold(own_messages);
    buffer_free(&verdicts);
    buffer_free(&messages);
    packed_free(packed);
}

void packed_run(FILE *file, const char *path, const struct consumer *consumer,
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
