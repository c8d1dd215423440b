/* setup.c - finding the settings in which two runs differ. Holds each distinct value once. */
#include "setup.h"

enum { KEY_SETTING, KEY_VALUE, KEY_COUNT };

struct setup_reader {
    struct groups *seen; /* by setting and value: for each side, whether it has that */
    size_t side, records;
};

static void take(void *context, const struct record *record)
{
    struct setup_reader *reader = context;
    if (!known(record->values[SETTING_VALUE]))
        return;
    bool *sides =
        groups_get(reader->seen, record->values, (size_t[]){ SETTING_NAME, SETTING_VALUE });
    sides[reader->side] = true;
    reader->records++;
}

/* False if the side has no settings. */
static bool read_side(struct groups *seen, const struct operand *operands, size_t side,
                      const struct options *options)
{
    if (!operands[side].is_profile)
        return false;
    struct schema schema;
    schema_init(&schema, &kind_settings);
    SCHEMA_WANT(&schema, SETTING_NAME, SETTING_VALUE);
    struct setup_reader reader = { seen, side };
    const struct consumer consumer = { &schema, &reader, .take = take };
    const struct selection ranks = { .ranks = options->selection.ranks };
    input_ask(operands[side].input,
              (struct input_request){ &consumer, 1, &ranks, .may_lack = true });
    schema_free(&schema);
    return reader.records > 0;
}

/* The side's values among the groups from `first` up to `end`, as one text. */
static struct value join_values(struct arena *texts, const struct groups *seen, size_t first,
                                size_t end, size_t side)
{
    struct buffer list = { 0 };
    for (size_t i = first; i < end; i++) {
        const bool *sides = groups_block(seen, i);
        if (sides[side])
            buffer_printf(&list, "%s%.*s", list.length ? " | " : "",
                          TEXT_ARGS(value_text(groups_key_at(seen, i)[KEY_VALUE])));
    }
    const struct value joined = value_copy(texts, text_value(buffer_text(&list)));
    buffer_free(&list);
    return joined;
}

static void list_differences(struct differences *differences, struct groups *seen)
{
    groups_sort(seen, NULL);
    for (size_t first = 0, end = 0; first < groups_count(seen); first = end) {
        const struct value setting = groups_key_at(seen, first)[KEY_SETTING];
        while (end < groups_count(seen) &&
               value_compare(groups_key_at(seen, end)[KEY_SETTING], setting) == 0)
            end++;
        struct difference difference = { value_copy(&differences->texts, setting) };
        for (size_t side = 0; side < SIDE_COUNT; side++)
            difference.values[side] = join_values(&differences->texts, seen, first, end, side);
        if (value_compare(difference.values[BASE], difference.values[OTHER]) != 0)
            APPEND(differences, difference);
    }
}

struct differences setup_compare(const struct operand operands[SIDE_COUNT],
                                 const struct options *options)
{
    struct differences differences = { 0 };
    struct groups *seen = groups_new(KEY_COUNT, sizeof(bool[SIDE_COUNT]));
    bool both_have_some = true;
    for (size_t side = 0; side < SIDE_COUNT; side++)
        both_have_some &= read_side(seen, operands, side, options);
    if (both_have_some)
        list_differences(&differences, seen);
    groups_free(seen);
    return differences;
}

void differences_free(struct differences *differences)
{
    free(differences->items);
    arena_free(&differences->texts);
}
