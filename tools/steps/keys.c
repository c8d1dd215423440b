/* keys.c - --by, for views that group what they derive instead of what they read. */
#include "views.h"

#include "base/diag.h"

static _Noreturn void refuse_key(const char *name, const struct column *columns, size_t count)
{
    struct buffer choices = { 0 };
    for (size_t i = 0; i < count; i++)
        buffer_printf(&choices, "%s, ", columns[i].name);
    diag_misuse("--by: expected %sor none, found \"%s\"", buffer_string(&choices), name);
}

struct keys choose_keys(const struct options *options, const char *fallback,
                        const struct column *columns, size_t count, struct schema *result)
{
    struct schema offered;
    schema_init(&offered, NULL);
    schema_add_all(&offered, columns, count);

    const struct keys keys = options_keys(options, fallback, &offered);
    for (size_t i = 0; i < keys.count; i++) {
        struct column key = offered.columns[keys.items[i]];
        if (keys.items[i] >= count)
            refuse_key(key.name, columns, count);
        key.optional = false;
        schema_add(result, key);
    }
    schema_free(&offered);
    return keys;
}
