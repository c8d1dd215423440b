/* encode.c - writing records as text. */
#include "encode.h"

#include "json.h"

#include <csv.h>

enum { CELL_ROOM = 256 };

struct slot {
    size_t index;
    bool is_time;
    struct column column;
    struct text json_key; /* with the colon after it, and the brace or comma before it */
};

struct encoder {
    enum format format;
    char separator;
    struct slot *slots;
    size_t count;
    bool in_section;
    struct arena arena;
};

struct encoder *encoder_new(enum format format, const struct schema *schema, const size_t *chosen,
                            size_t count, const char *section)
{
    struct encoder *encoder = allocate(1, sizeof *encoder);
    *encoder = (struct encoder){ format, format == FORMAT_TSV ? '\t' : ',',
                                 allocate(count, sizeof *encoder->slots), count, section != NULL };
    struct buffer key = { 0 };
    for (size_t i = 0; i < count; i++) {
        struct column column = schema->columns[chosen[i]];
        column.name = text_copy(&encoder->arena, text_of(column.name)).at;
        key.length = 0;
        buffer_add_char(&key, i ? ',' : '{');
        if (section && !i)
            buffer_printf(&key, "\"record\":\"%s\",", section);
        json_append_string(&key, text_of(column.name));
        buffer_add_char(&key, ':');
        encoder->slots[i] = (struct slot){ chosen[i], type_is_time(column.type), column,
                                           text_copy(&encoder->arena, buffer_text(&key)) };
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

static void append_quoted(struct buffer *buffer, struct text cell)
{
    const size_t room = 2 * cell.length + 2;
    buffer->length += csv_write(buffer_room(buffer, room), room, cell.at, cell.length);
}

void csv_append_cell(struct buffer *buffer, struct text cell, char separator)
{
    if (needs_quotes(cell, separator))
        append_quoted(buffer, cell);
    else
        buffer_add(buffer, cell.at, cell.length);
}

INLINE uint64_t copy_piece(char *to, const char *from, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, from, size);
    memcpy(to, &word, size);
    return word;
}

/* Copies the text, in pieces that overlap, and tells whether it surely needs no quotes. All bytes
 * that could call for them lie at or below the comma, and so turn negative here. */
INLINE bool copy_if_plain(char *to, const char *from, size_t length)
{
    const uint64_t least = EACH_BYTE(',' + 1), signs = EACH_BYTE(0x80);
    if (length >= 8) {
        uint64_t low = copy_piece(to + length - 8, from + length - 8, 8) - least;
        for (size_t i = 0; i < length - 8; i += 8)
            low |= copy_piece(to + i, from + i, 8) - least;
        return !(low & signs);
    }
    if (length >= 4)
        return !(((copy_piece(to, from, 4) - least) |
                  (copy_piece(to + length - 4, from + length - 4, 4) - least)) &
                 (uint32_t)signs);
    if (length >= 2)
        return !(((copy_piece(to, from, 2) - least) |
                  (copy_piece(to + length - 2, from + length - 2, 2) - least)) &
                 (uint16_t)signs);
    return copy_piece(to, from, 1) > ',';
}

/* Enough for any numbers and short texts; a longer text sees to its own. */
static char *row_room(const struct encoder *encoder, struct buffer *to)
{
    return buffer_room(to, (encoder->count + 1) * CELL_ROOM);
}

/* The row so far ends at `at`. Returns where it ends with the cell. */
RARE char *add_any_cell(const struct encoder *encoder, struct buffer *to, const char *at,
                        const struct value *value)
{
    to->length = (size_t)(at - to->bytes);
    csv_append_cell(to, value_text(*value), encoder->separator);
    return row_room(encoder, to);
}

static void encode_csv(const struct encoder *encoder, struct buffer *to, const struct value *record)
{
    const struct slot *const end = encoder->slots + encoder->count;
    const char separator = encoder->separator;
    const size_t start = to->length;
    const struct slot *slot = encoder->slots;
    /* In a section, a row that starts with # could pass for the marker of the next. */
    if (encoder->in_section && slot < end && text_starts(value_text(record[slot->index]), "#")) {
        append_quoted(to, value_text(record[slot++->index]));
        buffer_add_char(to, separator);
    }
    char *at = row_room(encoder, to);
    for (; slot < end; slot++) {
        const struct value *value = &record[slot->index];
        if (value->tag == TAG_INTEGER)
            at = slot->is_time ? print_micros(at, value->integer)
                               : print_integer(at, value->integer);
        else if (holds_text(*value))
            at = value->length < CELL_ROOM && copy_if_plain(at, value->at, value->length)
                     ? at + value->length
                     : add_any_cell(encoder, to, at, value);
        else if (value->tag == TAG_REAL)
            at = print_real(at, value->real, slot->column.decimals);
        *at++ = separator;
    }
    at -= encoder->count > 0;
    /* An empty line would be no record. */
    if (at == to->bytes + start)
        at = mempcpy(at, "\"\"", 2);
    *at++ = '\n';
    to->length = (size_t)(at - to->bytes);
}

RARE void encode_json(const struct encoder *encoder, struct buffer *to, const struct value *record)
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
