/* number_list.c - reading and writing runs of numbers. */
#include "number_list.h"

#include <inttypes.h>

enum { RUNS_SHOWN = 8 };

static bool parse_item(struct text item, int64_t *min, int64_t *max)
{
    struct text low = { 0 };
    text_split(&item, '-', &low);
    return parse_integer(text_trim(low), min) &&
           parse_integer(text_trim(item.at ? item : low), max) && *min <= *max;
}

bool number_list_valid(const char *list)
{
    int64_t min, max;
    for (struct text rest = text_of(list), item; text_split(&rest, ',', &item);)
        if (!parse_item(item, &min, &max))
            return false;
    return true;
}

bool number_list_holds(const char *list, struct value number)
{
    int64_t wanted, min, max;
    if (!list || !value_as_integer(number, 1, &wanted))
        return !list;
    for (struct text rest = text_of(list), item; text_split(&rest, ',', &item);)
        if (parse_item(item, &min, &max) && wanted >= min && wanted <= max)
            return true;
    return false;
}

struct runs {
    struct range *items;
    size_t count, capacity;
};

static struct runs runs_of(struct groups *numbers)
{
    struct runs runs = { 0 };
    groups_sort(numbers, NULL);
    for (size_t i = 0; i < groups_count(numbers); i++) {
        const int64_t number = groups_key_at(numbers, i)->integer;
        if (runs.count && runs.items[runs.count - 1].max == number - 1)
            runs.items[runs.count - 1].max = number;
        else
            APPEND(&runs, (struct range){ true, number, number });
    }
    return runs;
}

static void append_run(struct buffer *to, struct range run, const char *between)
{
    buffer_printf(to, "%" PRId64, run.min);
    if (run.max > run.min)
        buffer_printf(to, "%s%" PRId64, between, run.max);
}

struct groups *numbers_in_keys(const struct groups *table, size_t part)
{
    struct groups *numbers = groups_new(1, 0);
    for (size_t i = 0; i < groups_count(table); i++) {
        const struct value *number = &groups_key_at(table, i)[part];
        if (known(*number))
            groups_get(numbers, number, NULL);
    }
    return numbers;
}

void number_list_append(struct buffer *to, struct groups *numbers, char separator)
{
    const struct runs runs = runs_of(numbers);
    for (size_t i = 0; i < runs.count; i++) {
        if (i)
            buffer_add_char(to, separator);
        append_run(to, runs.items[i], "-");
    }
    free(runs.items);
}

/* Frees the runs. */
static void describe_runs(struct buffer *to, const char *noun, struct runs runs)
{
    if (runs.count)
        buffer_printf(to, "%s%s ", noun,
                      runs.count > 1 || runs.items->max > runs.items->min ? "s" : "");
    for (size_t i = 0; i < MIN(runs.count, RUNS_SHOWN); i++) {
        buffer_add_string(to, i ? ", " : "");
        append_run(to, runs.items[i], runs.items[i].max - 1 > runs.items[i].min ? "-" : ", ");
    }
    if (runs.count > RUNS_SHOWN)
        buffer_add_string(to, " and more");
    free(runs.items);
}

void describe_numbers(struct buffer *to, const char *noun, struct groups *numbers)
{
    describe_runs(to, noun, runs_of(numbers));
}

/* Adds the parts of `rest` that lie between the present runs. */
static void add_absent(struct runs *absent, struct range rest, const struct runs *present)
{
    for (size_t i = 0; i < present->count && present->items[i].min <= rest.max; i++) {
        const struct range run = present->items[i];
        if (run.min > rest.min)
            APPEND(absent, (struct range){ true, rest.min, run.min - 1 });
        if (run.max >= rest.max)
            return;
        rest.min = MAX(rest.min, run.max + 1);
    }
    APPEND(absent, rest);
}

void describe_absent_numbers(struct buffer *to, const char *noun, const char *list,
                             struct groups *numbers)
{
    struct runs present = runs_of(numbers), absent = { 0 };
    struct range run = { .given = true };
    for (struct text rest = text_of(list), item; text_split(&rest, ',', &item);)
        if (parse_item(item, &run.min, &run.max))
            add_absent(&absent, run, &present);
    describe_runs(to, noun, absent);
    free(present.items);
}
