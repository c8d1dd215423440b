/* encode.c - writing records as text. */
#include "encode.h"

#include "json.h"

#include <csv.h>

struct slot {
    size_t index;
    struct column column;
    struct text json_key; /* with the colon after it, and the brace or comma before it */
};

struct encoder {
    enum format format;
    char separator;
    struct slot *slots;
    size_t count;
    struct arena arena;
};

struct encoder *encoder_new(enum format format, const struct schema *schema, const size_t *chosen,
                            size_t count)
{
    struct encoder *encoder = allocate(1, sizeof *encoder);
    *encoder = (struct encoder){ format, format == FORMAT_TSV ? '\t' : ',',
                                 allocate(count, sizeof *encoder->slots), count };
    struct buffer key = { 0 };
    for (size_t i = 0; i < count; i++) {
        struct column column = schema->columns[chosen[i]];
        column.name = text_copy(&encoder->arena, text_of(column.name)).at;
        key.length = 0;
        buffer_add_char(&key, i ? ',' : '{');
        json_append_string(&key, text_of(column.name));
        buffer_add_char(&key, ':');
        encoder->slots[i] =
            (struct slot){ chosen[i], column, text_copy(&encoder->arena, buffer_text(&key)) };
    }
    buffer_free(&key);
    return encoder;
}

void encoder_free(struct encoder *encoder)
{
    if (!encoder)
        return;
    arena_free(&encoder->arena);
    free(encoder->slots);
    free(encoder);
}

/* Blanks at either end are quoted too, or a reader would trim them. */
static bool needs_quotes(struct text cell, char separator)
{
    for (size_t i = 0; i < cell.length; i++)
        if (cell.at[i] == separator || cell.at[i] == '"' || cell.at[i] == '\n' ||
            cell.at[i] == '\r')
            return true;
    return text_trim(cell).length != cell.length;
}

void csv_append_cell(struct buffer *buffer, struct text cell, char separator)
{
    const size_t room = 2 * cell.length + 2;
    if (needs_quotes(cell, separator))
        buffer->length += csv_write(buffer_room(buffer, room), room, cell.at, cell.length);
    else
        buffer_add(buffer, cell.at, cell.length);
}

/* Copies the text, and tells whether all its bytes lie above the comma, as none does that could
 * call for quotes. */
static inline bool copy_if_plain(char *to, const char *from, size_t length)
{
    uint64_t low = 0;
    if (length < 8) {
        for (size_t i = 0; i < length; i++)
            low |= (uint8_t)(to[i] = from[i]) <= ',';
        return !low;
    }
    for (size_t next = 0; next < length; next += 8) {
        const size_t i = MIN(next, length - 8);
        const uint64_t word = load_word(from + i);
        memcpy(to + i, &word, sizeof word);
        low |= (word - EACH_BYTE(',' + 1)) & ~word;
    }
    return !(low & EACH_BYTE(0x80));
}

static void encode_csv(const struct encoder *encoder, struct buffer *to, const struct value *record)
{
    const struct slot *const end = encoder->slots + encoder->count;
    const char separator = encoder->separator;
    size_t room = encoder->count * (NUMBER_ROOM + 1) + 3;
    for (const struct slot *slot = encoder->slots; slot < end; slot++)
        room += 2 * (size_t)record[slot->index].length;
    char *const start = buffer_room(to, room), *at = start;
    for (const struct slot *slot = encoder->slots; slot < end; slot++) {
        const struct value value = record[slot->index];
        if (!holds_text(value))
            at = known(value) ? print_number(at, value, &slot->column) : at;
        else if (copy_if_plain(at, value.at, value.length) ||
                 !needs_quotes(value_text(value), separator))
            at += value.length;
        else
            at += csv_write(at, 2 * (size_t)value.length + 2, value.at, value.length);
        *at++ = separator;
    }
    at -= at > start;
    /* An empty line would be no record. */
    if (at == start)
        at = mempcpy(at, "\"\"", 2);
    *at++ = '\n';
    to->length += (size_t)(at - start);
}

static void encode_json(const struct encoder *encoder, struct buffer *to,
                        const struct value *record)
{
    buffer_add_string(to, encoder->count ? "" : "{");
    for (const struct slot *slot = encoder->slots; slot < encoder->slots + encoder->count; slot++) {
        const struct value value = record[slot->index];
        const bool stamp = slot->column.type == TYPE_STAMP || slot->column.type == TYPE_ANY_STAMP;
        buffer_add(to, slot->json_key.at, slot->json_key.length);
        if (!known(value)) {
            buffer_add(to, "null", strlen("null"));
        } else if (value.tag == TAG_TEXT || (stamp && holds_text(value))) {
            json_append_string(to, value_text(value));
        } else {
            buffer_add(to, "\"", stamp);
            value_append(to, value, &slot->column);
            buffer_add(to, "\"", stamp);
        }
    }
    buffer_add(to, "}\n", 2);
}

void encode_record(const struct encoder *encoder, struct buffer *to, const struct value *record)
{
    if (encoder->format == FORMAT_NDJSON)
        encode_json(encoder, to, record);
    else
        encode_csv(encoder, to, record);
}

void encode_header(const struct encoder *encoder, struct buffer *to)
{
    for (size_t i = 0; encoder->format != FORMAT_NDJSON && i < encoder->count; i++) {
        csv_append_cell(to, text_of(encoder->slots[i].column.name), encoder->separator);
        buffer_add_char(to, (char)(i + 1 < encoder->count ? encoder->separator : '\n'));
    }
}
