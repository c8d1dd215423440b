/* schema.c - building a schema, and finding its columns by name. */
#include "schema.h"

const char *tidy_name(struct arena *arena, struct text header)
{
    struct buffer name = { 0 };
    bool gap = false;
    for (size_t i = 0; i < header.length; i++) {
        const char c = header.at[i];
        const size_t bracket = wide_bracket_length(text_after(header, i));
        const bool in_word = is_letter(c) || is_digit(c) || ((uint8_t)c >= 0x80 && !bracket);
        const char *word = c == '%' ? "pct" : c == '/' ? "per" : NULL;
        if (name.length && (word || (in_word && gap)))
            buffer_add_char(&name, '_');
        if (word)
            buffer_add_string(&name, word);
        else if (in_word)
            buffer_add_char(&name, to_lower(c));
        gap = !in_word;
        i += bracket ? bracket - 1 : 0;
    }
    const char *copy = text_copy(arena, buffer_text(&name)).at;
    buffer_free(&name);
    return copy;
}

void schema_init(struct schema *schema, const struct kind *kind)
{
    *schema = (struct schema){ .kind = kind };
    if (kind)
        schema_add_all(schema, kind->columns, kind->count);
}

void schema_free(struct schema *schema)
{
    free(schema->columns);
    free(schema->wanted);
    arena_free(&schema->names);
    *schema = (struct schema){ 0 };
}

size_t schema_add(struct schema *schema, struct column column)
{
    schema->columns = reallocate(schema->columns, schema->count + 1, sizeof *schema->columns);
    schema->wanted = reallocate(schema->wanted, schema->count + 1, sizeof *schema->wanted);
    column.name = text_copy(&schema->names, text_of(column.name)).at;
    schema->columns[schema->count] = column;
    schema->wanted[schema->count] = false;
    return schema->count++;
}

void schema_add_all(struct schema *schema, const struct column *columns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        schema_add(schema, columns[i]);
}

size_t schema_find_exact(const struct schema *schema, struct text name)
{
    for (size_t i = 0; i < schema->count; i++)
        if (text_is(name, schema->columns[i].name))
            return i;
    return NOT_FOUND;
}

size_t schema_find(const struct schema *schema, struct text name)
{
    size_t found = schema_find_exact(schema, name);
    if (found != NOT_FOUND)
        return found;
    struct arena scratch = { 0 };
    const char *tidy = tidy_name(&scratch, name);
    for (size_t i = 0; *tidy && found == NOT_FOUND && i < schema->count; i++)
        if (strcmp(tidy, tidy_name(&scratch, text_of(schema->columns[i].name))) == 0)
            found = i;
    arena_free(&scratch);
    return found;
}

void schema_want_list(struct schema *schema, const size_t *columns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        schema->wanted[columns[i]] = true;
}
