/* packed.c - blocks of records, each record as the values that differ from the one before it in
 * the block. Holds one block. */
#include "packed.h"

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

static bool read_block(struct packed *packed)
{
    size_t length;
    if (!scratch_read(packed->file, &length, sizeof length))
        return false;
    packed->block.length = packed->position = 0;
    if (!scratch_read(packed->file, buffer_room(&packed->block, length), length))
        diag_fatal("a temporary file has been cut short");
    packed->block.length = length;
    memset(packed->slots, 0, sizeof packed->slots);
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

void packed_run(FILE *file, const char *path, const struct consumer *consumer,
                struct read_settings settings)
{
    struct packed *packed = packed_new(file, consumer->schema);
    const struct record *record = &packed->record;
    packed->record = (struct record){ packed->slots, path };
    while (read_block(packed)) {
        while (packed->position < packed->block.length) {
            if (!read_values(packed) ||
                (settings.keeps && !settings.keeps(settings.context, 0, record)))
                continue;
            if (consumer->work)
                consumer->work(consumer->context, 0, record);
            if (consumer->take)
                consumer->take(consumer->context, record);
        }
        if (consumer->settle)
            consumer->settle(consumer->context, 0);
        if (consumer->is_done && consumer->is_done(consumer->context))
            break;
    }
    packed_free(packed);
}
