/* device.c - reads the tables that a request needs, but for those kept from the one before. */
#include "device.h"

/* In the order of their messages. Each has a connection of its own. */
enum part { PART_COUNTERS, PART_TASKS, PART_STRINGS, PART_COLLECTIVES, PART_COUNT };

struct loader {
    struct device_tables *tables;
    struct device_request request;
    struct buffer messages[PART_COUNT];
    bool failed[PART_COUNT];
};

/* Jobs run side by side, so one that wants these takes them out, and then owns them. */
static struct device_tables *_Atomic last;

static void discard(struct device_tables *tables)
{
    if (!tables)
        return;
    counters_free(tables->counters);
    collectives_free(&tables->collectives);
    timeline_free(&tables->timeline);
    free(tables);
}

static void load_tasks(struct timeline *timeline, struct database *database,
                       const struct device_request *request)
{
    struct calls steps_only = { .keeping = KEEP_NOTHING };
    struct calls *calls = request->detail >= DETAIL_STEPS ? &steps_only : NULL;
    timeline_load_tasks(timeline, database, request->calls ? request->calls : calls);
    calls_free(&steps_only);
}

static void load_collectives(struct device_tables *tables, struct database *database,
                             enum detail detail)
{
    if (tables->detail < DETAIL_COLLECTIVES)
        collectives_load(&tables->collectives, database, &tables->timeline);
    if (detail == DETAIL_SUBTASKS)
        subtasks_load(&tables->collectives, database);
}

static void load_part(struct loader *loader, enum part part)
{
    struct device_tables *tables = loader->tables;
    struct buffer *before = diag_hold(&loader->messages[part]);
    struct database *database = database_open(tables->file);
    if (database && part == PART_COUNTERS)
        tables->counters = counters_load(database, &tables->timeline, loader->request.choice);
    else if (database && part == PART_TASKS)
        load_tasks(&tables->timeline, database, &loader->request);
    else if (database && part == PART_STRINGS)
        tables->timeline.strings = names_load(database, "STRING_IDS");
    else if (database)
        load_collectives(tables, database, loader->request.detail);
    tables->lacks_rows |= database && database_has_bad_rows(database);
    loader->failed[part] = !database_close(database);
    diag_hold(before);
}

/* False if the database could not even be opened. */
static bool load_timeline(struct loader *loader)
{
    struct timeline *timeline = &loader->tables->timeline;
    load_part(loader, PART_TASKS);
    load_part(loader, PART_STRINGS);
    if (!timeline->operations || !timeline->strings)
        return false;
    timeline_resolve(timeline);
    if (loader->request.calls)
        calls_resolve(loader->request.calls, timeline->strings);
    return true;
}

/* Messages after the first failed part are dropped, or each would report the same damage. */
static bool report(struct loader *loader)
{
    bool ok = true;
    for (enum part part = 0; part < PART_COUNT; part++) {
        if (ok)
            diag_release(&loader->messages[part]);
        buffer_free(&loader->messages[part]);
        ok &= !loader->failed[part];
    }
    return ok;
}

/* NULL unless their timeline serves the request. Collectives that it does not need are dropped. */
static struct device_tables *take_last(const struct file *file, struct device_request request)
{
    struct device_tables *tables = atomic_exchange(&last, NULL);
    if (!tables || tables->file != file || request.calls ||
        tables->detail < MIN(request.detail, DETAIL_STEPS)) {
        discard(tables);
        return NULL;
    }
    if (request.detail < DETAIL_COLLECTIVES) {
        collectives_free(&tables->collectives);
        tables->detail = MIN(tables->detail, DETAIL_STEPS);
    }
    return tables;
}

struct device_tables *device_tables_fetch(const struct file *file, struct device_request request)
{
    struct device_tables *kept = take_last(file, request);
    struct device_tables *tables = kept ? kept : allocate(1, sizeof *tables);
    struct loader loader = { tables, request };
    tables->file = file;
    if (kept || load_timeline(&loader)) {
        if (request.counters)
            load_part(&loader, PART_COUNTERS);
        if (request.detail > MAX(tables->detail, DETAIL_STEPS))
            load_part(&loader, PART_COLLECTIVES);
    }
    tables->detail = MAX(tables->detail, request.detail);
    if (report(&loader))
        return tables;
    discard(tables);
    return NULL;
}

/* Tables with bad rows are read again, so that each kind reports those that concern it. */
void device_tables_give_back(struct device_tables *tables)
{
    if (tables && !tables->lacks_rows) {
        counters_free(tables->counters);
        tables->counters = NULL;
        tables = atomic_exchange(&last, tables);
    }
    discard(tables);
}
