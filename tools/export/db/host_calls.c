/* host_calls.c - the host's calls in CANN_API and PYTORCH_API, in one pass over each. */
#include "../calls.h"
#include "../sources.h"

#define CALL_COLUMNS "type name startNs endNs globalTid"
enum { TYPE, NAME, START, END, GLOBAL_THREAD, CONNECTION };

void marked_steps_load(struct marked_steps *steps, struct database *database)
{
    struct rows *rows = rows_open(database, "STEP_TIME", "startNs endNs id", NULL);
    for (struct range span; rows_next(rows);) {
        const struct value step = row_integer(rows, 2);
        if (known(step) && row_span(rows, 0, &span))
            APPEND(steps, (struct marked_step){ step.integer, span.min, span.max });
    }
    rows_close(rows);
    marked_steps_sort(steps);
}

static void add_call(struct calls *calls, struct rows *rows, struct value level, struct range span)
{
    const struct value key[SITE_PART_COUNT] = { [SITE_THREAD] = row_thread(rows, GLOBAL_THREAD),
                                                [SITE_LEVEL] = level,
                                                [SITE_NAME] = row_integer(rows, NAME) };
    calls_add(calls, key, span.min, span.max - span.min);
}

struct cann_loader {
    struct calls *calls;
    struct idmap *launches;
};

static void note_launch(const struct cann_loader *loader, struct rows *rows, struct range span)
{
    const struct marked_steps *steps = &loader->calls->steps;
    const struct marked_step *step = marked_step_at(steps, span.min);
    const struct value connection = row_integer(rows, CONNECTION);
    if (step && span.max <= step->end && known(connection))
        idmap_add(loader->launches, connection.integer, (size_t)(step - steps->items));
}

static void take_cann_call(void *context, struct rows *rows)
{
    const struct cann_loader *loader = context;
    const struct value type = row_integer(rows, TYPE);
    const bool launch = loader->launches && type.integer == API_TYPE_LAUNCH;
    struct range span;
    if ((!launch && !loader->calls->keeping) || !row_span(rows, START, &span))
        return;
    if (launch)
        note_launch(loader, rows, span);
    if (loader->calls->keeping)
        add_call(loader->calls, rows, type, span);
}

void calls_load_cann(struct calls *calls, struct database *database, struct idmap *launches)
{
    marked_steps_load(&calls->steps, database);
    if (!calls->keeping && !calls->steps.count)
        return;
    calls->levels = names_load(database, "ENUM_API_TYPE");
    rows_each(database, "CANN_API", launches ? CALL_COLUMNS " ?connectionId" : CALL_COLUMNS,
              take_cann_call, &(struct cann_loader){ calls, launches });
}

/* PYTORCH_API's other types are Python's frames and the queue between two threads. */
static void take_operator(void *calls, struct rows *rows)
{
    struct range span;
    if (row_integer(rows, TYPE).integer == API_TYPE_OPERATOR && row_span(rows, START, &span))
        add_call(calls, rows, string_value(FRAMEWORK_LEVEL), span);
}

void calls_resolve(struct calls *calls, const struct names *strings)
{
    for (size_t i = 0; i < calls_site_count(calls); i++) {
        struct value *parts = ((struct site *)groups_block(calls->sites, i))->parts;
        parts[SITE_NAME] = names_find(strings, parts[SITE_NAME]);
        if (!holds_text(parts[SITE_LEVEL]))
            parts[SITE_LEVEL] = names_find(calls->levels, parts[SITE_LEVEL]);
    }
}

void read_database_calls(struct job *job)
{
    struct database *database = database_open(job->file);
    if (!database)
        return;
    struct calls calls = calls_for(job);
    calls_load_cann(&calls, database, NULL);
    if (calls.keeping == KEEP_CALLS && database_has_column(database, "PYTORCH_API", "type"))
        rows_each(database, "PYTORCH_API", CALL_COLUMNS, take_operator, &calls);
    struct names *strings = names_load(database, "STRING_IDS");
    if (database_close(database)) {
        calls_resolve(&calls, strings);
        calls_emit(&calls, job);
    }
    names_free(strings);
    calls_free(&calls);
}
