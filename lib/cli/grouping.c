/* grouping.c - from --by to keys, and from groups to rows. */
#include "grouping.h"

static _Noreturn void refuse_key(const struct schema *input, struct text name)
{
    struct buffer choices = { 0 };
    for (size_t i = 0; i < input->count; i++)
        buffer_printf(&choices, "%s, ", input->columns[i].name);
    diag_misuse("--by: expected %sor none, found \"%.*s\"", buffer_string(&choices),
                TEXT_ARGS(name));
}

static void add_key(struct grouping *grouping, struct schema *input, struct text name)
{
    if (!input->kind && schema_find(input, name) == NOT_FOUND)
        refuse_key(input, name);
    const size_t column = schema_want_name(input, name);
    for (size_t i = 0; i < grouping->keys.count; i++)
        if (grouping->keys.items[i] == column)
            diag_misuse("--by names %.*s twice", TEXT_ARGS(name));
    APPEND(&grouping->keys, column);

    struct column key = input->columns[column];
    key.optional = false;
    schema_add(&grouping->result, key);
}

bool list_names(const char *columns, const char *column)
{
    for (struct text rest = text_of(columns ? columns : ""), name; text_split(&rest, ',', &name);) {
        const char *dot = memchr(name.at, '.', name.length);
        if (text_is(text_after(name, dot ? (size_t)(dot + 1 - name.at) : text_starts(name, "+")),
                    column))
            return true;
    }
    return false;
}

void grouping_init(struct grouping *grouping, const struct options *options,
                   const char *default_keys, struct schema *input, size_t block_size)
{
    const char *list = options->by ? options->by : default_keys;
    *grouping = (struct grouping){ .options = options };
    for (struct text rest = text_of(list), name;
         strcmp(list, "none") != 0 && text_split(&rest, ',', &name);) {
        if (!text_trim(name).length)
            diag_misuse("--by: expected names between commas, or none, found \"%s\"", list);
        add_key(grouping, input, text_trim(name));
    }
    if (!options->by && list_has(list, ',', text_of("capture")) &&
        list_names(options->columns, "dir"))
        add_key(grouping, input, text_of("dir"));
    grouping->groups = groups_new(grouping->keys.count, block_size);
}

void grouping_reshape(struct grouping *grouping, size_t hidden_keys, size_t block_size)
{
    groups_free(grouping->groups);
    grouping->groups = groups_new(grouping->keys.count + hidden_keys, block_size);
}

void grouping_open(struct grouping *grouping)
{
    grouping->output = output_open(grouping->options, &grouping->result);
    grouping->row = allocate(grouping->result.count, sizeof *grouping->row);
    grouping->figures = grouping->row + grouping->keys.count;
}

void grouping_write(struct grouping *grouping, int (*order)(const void *, const void *),
                    void (*write)(struct grouping *grouping, void *block, void *context),
                    void *context)
{
    groups_sort(grouping->groups, order);
    for (size_t i = 0; i < groups_count(grouping->groups); i++) {
        void *block = groups_block(grouping->groups, i);
        memcpy(grouping->row, groups_key(grouping->groups, block),
               grouping->keys.count * sizeof *grouping->row);
        write(grouping, block, context);
    }
}

void grouping_close(struct grouping *grouping)
{
    output_close(grouping->output);
    groups_free(grouping->groups);
    schema_free(&grouping->result);
    free(grouping->keys.items);
    free(grouping->row);
}
