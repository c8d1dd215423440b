/* chunk_ndjson.c - the records of a chunk of NDJSON. Keys may come in any order, or not at all. */
#include "chunk.h"

size_t chunk_cut_ndjson(struct chunk *chunk)
{
    chunk->scan.ascii = ascii_length((struct text){ chunk->bytes, chunk->length }) == chunk->length;
    const char *last = memrchr(chunk->bytes, '\n', chunk->length);
    chunk->length = last ? (size_t)(last - chunk->bytes) + 1 : 0;
    chunk->scan.lines = text_count((struct text){ chunk->bytes, chunk->length }, '\n');
    return chunk->length;
}

/* Every key that is known, in the order in which they usually come. */
struct member {
    struct text key;
    const struct field *field; /* NULL if it is not wanted */
};

struct members {
    struct member *items;
    size_t count;
    struct groups *kinds; /* of struct verdict, by the hash of a line's keys */
};

struct verdict {
    bool made;
    const struct kind *kind;
};

static struct members list_members(const struct reading *reading)
{
    const struct layout *layout = &reading->header->layout;
    struct members members = { .count = MAX(layout->width, reading->plan.cells_needed) };
    members.kinds = groups_new(1, sizeof(struct verdict));
    members.items = allocate(members.count, sizeof *members.items);
    for (size_t i = 0; i < layout->width; i++)
        members.items[i].key = layout->names[i];
    for (const struct field *f = reading->plan.items; f < reading->plan.items + reading->plan.count;
         f++)
        members.items[f->cell] = (struct member){ f->header, f };
    return members;
}

static size_t find_member(const struct members *members, struct text key, size_t guess)
{
    if (guess < members->count && text_equal(members->items[guess].key, key))
        return guess;
    for (size_t i = 0; i < members->count; i++)
        if (text_equal(members->items[i].key, key))
            return i;
    return NOT_FOUND;
}

/* The text of the value that starts with `token`, good until the chunk is done. */
static struct text value_source(struct chunk *chunk, enum json_token token)
{
    struct json *json = &chunk->json;
    if (token == JSON_OBJECT || token == JSON_ARRAY) {
        const char *start = json->at - 1;
        json_skip(json, token);
        return (struct text){ start, (size_t)(json->at - start) };
    }
    const bool unescaped = json->text.at == json->unescaped.bytes;
    return unescaped ? text_copy(&chunk->converter.arena, json->text) : json->text;
}

static bool convert_member(struct chunk *chunk, const struct field *field, enum json_token token)
{
    const struct text text = value_source(chunk, token);
    struct value *value = &chunk->values[field->column];
    if (token == JSON_NUMBER &&
        try_shortcut(field->shortcut, text.at, text.length, &chunk->converter, value))
        return true;
    /* JSON says itself what is a number, but for the timestamps that we quote. */
    if (field->type == TYPE_ANY || (field->type == TYPE_ANY_STAMP && token != JSON_STRING)) {
        *value = text_value(text);
        value->tag = token == JSON_STRING ? value->tag : TAG_LITERAL;
        return true;
    }
    const char *expected = field_convert(field, text, &chunk->converter, value);
    if (expected)
        chunk_bad_cell(chunk, field, expected, text);
    return !expected;
}

/* Whether the layout has a column that `kind` lacks. A record may leave out what is unknown, so a
 * missing key does not show it to be of another kind. */
static bool has_foreign_column(const struct layout *layout, const struct kind *kind)
{
    for (size_t i = 0; layout->kind && i < layout->kind->count; i++) {
        bool is_foreign = layout_has(layout, i);
        for (size_t own = 0; own < kind->count; own++)
            is_foreign &= strcmp(layout->kind->columns[i].name, kind->columns[own].name) != 0;
        if (is_foreign)
            return true;
    }
    return false;
}

/* Kinds share names such as duration_us, so records of another kind would be read without a fault.
 * Each set of keys is therefore matched to the kinds, as a header is. */
static bool is_of_the_kind(struct chunk *chunk, const struct members *members, struct text line,
                           uint64_t keys_hash)
{
    const struct kind *kind = chunk->reading->consumer->schema->kind;
    if (!kind || chunk->reading->header->layout.section)
        return true;
    const struct value key = integer_value((int64_t)keys_hash);
    struct verdict *verdict = groups_get(members->kinds, &key, NULL);
    if (!verdict->made) {
        const struct candidates candidates = { { kind },
                                               chunk->reading->header->candidates.others };
        struct arena scratch = { 0 };
        struct layout layout = { 0 };
        line.length++; /* its newline */
        header_from_keys(&layout, line, &candidates, &scratch);
        *verdict = (struct verdict){ true, has_foreign_column(&layout, kind) ? layout.kind : kind };
        arena_free(&scratch);
    }
    if (verdict->kind != kind)
        record_reject(&chunk->record,
                      "expected %s records, found one of %s; kinds share a stream only if each "
                      "line starts with \"record\", as from prof-export %s,%s",
                      kind->name, verdict->kind->name, kind->name, verdict->kind->name);
    return verdict->kind == kind;
}

static bool convert_line(struct chunk *chunk, const struct members *members, struct text line)
{
    const struct plan *plan = &chunk->reading->plan;
    struct json *json = &chunk->json;
    for (size_t i = 0; i < plan->count; i++)
        chunk->values[plan->items[i].column] = UNKNOWN;
    json_over(json, line);
    enum json_token token = json_next(json);
    if (token != JSON_OBJECT) {
        record_reject(&chunk->record, "expected a JSON object on each line; jq -c writes them so");
        return false;
    }
    uint64_t keys_hash = 0;
    for (size_t at = 0; json_next(json) == JSON_KEY; at++) {
        at = find_member(members, json->text, at);
        keys_hash = (keys_hash + at + 2) * 0x9e3779b97f4a7c15 + json->text.length;
        if (at == NOT_FOUND && !chunk->late_key.at)
            chunk->late_key = text_copy(&chunk->converter.arena, json->text);
        token = json_next(json);
        const struct field *field = at == NOT_FOUND ? NULL : members->items[at].field;
        if (!field || token == JSON_NULL || token == JSON_ERROR)
            json_skip(json, token);
        else if (!convert_member(chunk, field, token))
            return false;
    }
    if (json_next(json) == JSON_END)
        return is_of_the_kind(chunk, members, line, keys_hash);
    record_reject(&chunk->record, "%s",
                  json->error ? json->error : "expected one JSON object on the line");
    return false;
}

void chunk_convert_ndjson(struct chunk *chunk)
{
    const struct members members = list_members(chunk->reading);
    for (struct text rest = { chunk->bytes, chunk->length }, line;
         text_split(&rest, '\n', &line) && rest.at; chunk->record.line++) {
        line = without_prefix(line, "\ufeff");
        if (text_trim(line).length && convert_line(chunk, &members, line))
            chunk_emit(chunk);
    }
    groups_free(members.kinds);
    free(members.items);
}
