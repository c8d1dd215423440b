/* names.c - a database's tables of texts by id. Holds the texts, and 40 bytes for each. */
#include "database.h"

#include "idmap.h"

struct names {
    struct idmap positions;
    struct {
        struct value *items;
        size_t count, capacity;
    } texts;
    struct arena arena;
};

struct names *names_load(struct database *database, const char *table)
{
    struct names *names = allocate(1, sizeof *names);
    struct rows *rows = rows_open(database, table, "id value|name", NULL);
    while (rows_next(rows)) {
        const struct value id = row_integer(rows, 0);
        const size_t next = names->texts.count;
        if (known(id) && idmap_add(&names->positions, id.integer, next) == next)
            APPEND(&names->texts, value_copy(&names->arena, row_text(rows, 1)));
    }
    rows_close(rows);
    return names;
}

void names_free(struct names *names)
{
    if (!names)
        return;
    idmap_free(&names->positions);
    free(names->texts.items);
    arena_free(&names->arena);
    free(names);
}

struct value names_find(const struct names *names, struct value id)
{
    const size_t position = idmap_look_up(&names->positions, id);
    return position == NOT_FOUND ? UNKNOWN : names->texts.items[position];
}
