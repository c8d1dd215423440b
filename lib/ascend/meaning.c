/* meaning.c - the rules by which a column's name is understood. */
#include "meaning.h"

#include "kinds.h"

#include <fnmatch.h>

#define FIGURE(names, type, exactly, roughly)       \
    {                                               \
        names, USAGE_FIGURE, type, exactly, roughly \
    }
#define HINT(names, roughly)                               \
    {                                                      \
        names, USAGE_UNKNOWN, TYPE_ANY, MERGE_SUM, roughly \
    }

/* The first row that matches decides. */
static const struct meaning meanings[] = {
    FIGURE("*_at_us time_us start_us end_us alloc_us release_us active_release_us origin_us "
           "issue_us launch_us "
           "start_time_us task_start_time_us task_start_time timestamp_us",
           TYPE_STAMP, MERGE_NEVER, MERGE_SUM),
    FIGURE("min_*us", TYPE_DURATION, MERGE_MIN, MERGE_MIN),
    FIGURE("max_*us", TYPE_DURATION, MERGE_MAX, MERGE_MAX),
    FIGURE("mean_*us stddev_us p[0-9]*_us", TYPE_DURATION, MERGE_NEVER, MERGE_MEAN),
    FIGURE("mean_*", TYPE_ANY, MERGE_NEVER, MERGE_MEAN),
    FIGURE("*_us", TYPE_DURATION, MERGE_SUM, MERGE_SUM),

    FIGURE("bytes moved_bytes", TYPE_BYTES, MERGE_SUM, MERGE_SUM),
    /* These are levels of memory. Components overlap, so their levels do not add up. */
    FIGURE("*allocated_bytes *reserved_bytes *active_bytes unused_bytes max_*bytes", TYPE_BYTES,
           MERGE_MAX, MERGE_MAX),
    FIGURE("*_bytes", TYPE_BYTES, MERGE_MAX, MERGE_SUM),

    FIGURE("count *_count *_cycles *_mflop gflop", TYPE_ANY, MERGE_SUM, MERGE_SUM),
    FIGURE("share_pct node_*", TYPE_ANY, MERGE_NEVER, MERGE_SUM),
    FIGURE("*_pct *_ratio *_us2 speedup tflops", TYPE_ANY, MERGE_NEVER, MERGE_MEAN),
    /* Of several links, the slowest matters. */
    FIGURE("*_per_s relative", TYPE_ANY, MERGE_NEVER, MERGE_MIN),

    { "capture device dir host path role architecture basis bound limit partial slow status",
      USAGE_REMARK, TYPE_ANY },
    { "chip unmapped cause after_op after_sync", USAGE_KEY, TYPE_ANY },

    /* Words in other people's headers, in any case. */
    HINT("*max_* *allocated* *reserved* *active*", MERGE_MAX),
    HINT("*min_* *_per_* *relative*", MERGE_MIN),
    HINT("*mean_* *stddev* *variance* *p[59][059]_* *tflops* *speedup* *_pct* *_ratio*",
         MERGE_MEAN),
};

static const struct meaning *look_up(const char *name)
{
    for (const struct meaning *row = meanings; row < meanings + COUNT_OF(meanings); row++)
        if (list_matches(row->names, ' ', text_of(name),
                         row->usage == USAGE_UNKNOWN ? FNM_CASEFOLD : 0))
            return row;
    return NULL;
}

/* prof-diff puts a word before the names of its inputs' columns. */
static const char *after_prefix(const char *name, const char *prefixes)
{
    const size_t length = strcspn(name, "_");
    const bool has = name[length] && list_has(prefixes, ' ', (struct text){ name, length });
    return has ? name + length + 1 : name;
}

const struct meaning *meaning_of(const char *name)
{
    static const struct meaning key = { "", USAGE_KEY, TYPE_ANY }, unknown = HINT("", MERGE_SUM);
    const struct meaning *found = look_up(after_prefix(name, "base other delta"));
    /* The difference of two timestamps is a duration. */
    if (!found || found->usage != USAGE_FIGURE ||
        (found->type == TYPE_STAMP && text_starts(text_of(name), "delta_")))
        found = look_up(name);
    return found ? found : column_named(text_of(name)) ? &key : &unknown;
}

/* Columns whose name ends in one of these words hold labels, though they look like numbers. */
static const char label_words[] =
    "rank,capture,device,dir,step,steps,stream,task,thread,serial,graph,"
    "model,node,src,dst,index,id,pid,tid,ptr,port,year,name,type,"
    "group,host,level,shapes,start,end,before,after,context";

static struct text last_word(const char *column)
{
    const char *end = column + strlen(column), *start = end;
    while (start > column && start[-1] != '_' && start[-1] != ' ')
        start--;
    return (struct text){ start, (size_t)(end - start) };
}

enum measure measure_of(const char *column)
{
    const struct text word = last_word(column);

    if (word.at != column && text_is_nocase(word, "us"))
        return MEASURE_TIME;
    if (word.at != column && text_is_nocase(word, "pct"))
        return MEASURE_PERCENT;
    if (text_is_nocase(word, "bytes"))
        return MEASURE_BYTES;
    for (struct text rest = text_of(label_words), label; text_split(&rest, ',', &label);)
        if (label.length == word.length && strncasecmp(label.at, word.at, word.length) == 0)
            return MEASURE_LABEL;
    return MEASURE_NUMBER;
}

struct text measure_heading(const char *column)
{
    const size_t before = (size_t)(last_word(column).at - column);

    if (measure_of(column) < MEASURE_TIME || before < 2)
        return text_of(column);
    return (struct text){ column, before - 1 };
}

const struct column *column_named(struct text name)
{
    for (const struct kind *const *kind = all_kinds; *kind; kind++)
        for (size_t i = 0; i < (*kind)->count; i++)
            if (text_is(name, (*kind)->columns[i].name))
                return &(*kind)->columns[i];
    return NULL;
}

struct column untyped_column(const char *name)
{
    struct arena scratch = { 0 };
    const char *tidy = tidy_name(&scratch, text_of(name));
    const struct column *ours = column_named(text_of(after_prefix(tidy, "base other")));
    struct column column = { name, TYPE_ANY, "as the input has it" };
    if (ours && (ours->type == TYPE_TEXT || ours->type == TYPE_SHAPE))
        column.type = TYPE_TEXT;
    else if (meaning_of(tidy)->type == TYPE_STAMP)
        column.type = TYPE_ANY_STAMP;
    arena_free(&scratch);
    return column;
}

size_t schema_want_name(struct schema *schema, struct text name)
{
    size_t index = schema_find(schema, name);
    if (index == NOT_FOUND)
        index = schema_add(schema, untyped_column(text_copy(&schema->names, name).at));
    schema->wanted[index] = true;
    return index;
}

void schema_want_if_any(struct schema *schema, struct text name)
{
    const size_t before = schema->count;
    if (schema_want_name(schema, name) == before)
        schema->columns[before].optional = true;
}

void schema_add_spare_columns(struct schema *schema, const struct layout *layout)
{
    struct arena scratch = { 0 };
    const char *const *names = layout_spare_names(layout, schema, &scratch);
    for (size_t i = 0; i < layout->width; i++) {
        if (names[i] && schema_find_exact(schema, text_of(names[i])) == NOT_FOUND) {
            struct column column = untyped_column(names[i]);
            column.optional = schema->kind != NULL;
            schema_add(schema, column);
        }
    }
    arena_free(&scratch);
}

const char *time_column_of(const struct schema *schema)
{
    static const char *const usual[] = { "time_us", "alloc_us", "start_time_us", "timestamp_us" };
    if (schema->kind && schema->kind->time_column)
        return schema->kind->time_column;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (schema_find(schema, text_of(usual[i])) != NOT_FOUND)
            return usual[i];
    return "start_us";
}

const char *name_column_of(const struct schema *schema)
{
    return schema->kind && schema->kind->name_column ? schema->kind->name_column : "name";
}
