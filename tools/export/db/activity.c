/* activity.c - a database's tasks and launch calls, for the launch columns and device-events. */
#include "../calls.h"
#include "../sources.h"
#include "framework.h"
#include "timeline.h"

struct loader {
    struct activity *activity;
    const struct names *strings;
    struct idmap names, sizes; /* from globalTaskId to a text's id, and to a copy's bytes */
    struct idmap links;        /* the connections that some task has */
    struct idmap graph_links;  /* those of the tasks in graphs */
};

/* Both are never negative, and so fit where an idmap keeps a position. */
static void take_pair(void *map, struct rows *rows)
{
    const struct value id = row_integer(rows, 0), value = row_integer(rows, 1);
    if (known(id) && known(value) && value.integer >= 0)
        idmap_add(map, id.integer, (size_t)value.integer);
}

static struct value look_up(const struct idmap *map, struct value id)
{
    const size_t value = idmap_look_up(map, id);
    return value == NOT_FOUND ? UNKNOWN : integer_value((int64_t)value);
}

enum { START, END, CONNECTION };

static void add_task(struct loader *loader, struct rows *rows, const struct task_traits *traits,
                     struct value size, uint32_t number)
{
    const struct value link = row_integer(rows, CONNECTION);
    struct range time;
    if (!activity_needs(loader->activity, traits->sort) || !row_span(rows, START, &time))
        return;
    activity_add(loader->activity, traits, time, size, link, number);
    if (known(link))
        idmap_add(&loader->links, link.integer, 0);
}

static void take_task(void *context, struct rows *rows)
{
    enum { ID = CONNECTION + 1, TYPE, DEVICE, STREAM, NUMBER, MODEL };
    struct loader *loader = context;
    const struct value id = row_integer(rows, ID);
    struct task_traits traits = { TASK_KERNEL, row_id(rows, MODEL) != NO_ID,
                                  names_find(loader->strings, look_up(&loader->names, id)),
                                  .device = id_value(row_id(rows, DEVICE)),
                                  .stream = id_value(row_id(rows, STREAM)) };
    if (!known(traits.name)) {
        traits.name = names_find(loader->strings, row_integer(rows, TYPE));
        traits.sort = sort_of_ascend_event(value_text(traits.name));
    }
    const struct value link = traits.is_in_graph ? row_integer(rows, CONNECTION) : UNKNOWN;
    if (known(link))
        idmap_add(&loader->graph_links, link.integer, 0);
    add_task(loader, rows, &traits, look_up(&loader->sizes, id), row_id(rows, NUMBER));
}

static void take_collective(void *context, struct rows *rows)
{
    enum { NAME = CONNECTION + 1 };
    struct loader *loader = context;
    const struct value name = names_find(loader->strings, row_integer(rows, NAME));
    const bool is_in_graph = known(look_up(&loader->graph_links, row_integer(rows, CONNECTION)));
    add_task(loader, rows, &(struct task_traits){ TASK_COLLECTIVE, is_in_graph, name }, UNKNOWN,
             NO_ID);
}

/* A kernel's connection is that of the call `launch`, and a copy's that of a call of AscendCL. */
static void take_call(void *context, struct rows *rows)
{
    enum { THREAD = CONNECTION + 1 };
    struct loader *loader = context;
    struct host *host = &loader->activity->host;
    const struct value link = row_integer(rows, CONNECTION);
    struct range time;
    if (known(look_up(&loader->links, link)) && row_span(rows, START, &time))
        APPEND(&host->calls,
               (struct host_point){ link.integer, time.min,
                                    host_thread(host, row_thread(rows, THREAD), UNKNOWN) });
}

static void load_tasks(struct loader *loader, struct database *database)
{
    if (loader->activity->needs & NEEDS_KERNELS) {
        rows_each(database, "COMPUTE_TASK_INFO", "globalTaskId name", take_pair, &loader->names);
        rows_each(database, "COMMUNICATION_SCHEDULE_TASK_INFO", "globalTaskId name", take_pair,
                  &loader->names);
    } else {
        rows_each(database, "MEMCPY_INFO", "globalTaskId ?size", take_pair, &loader->sizes);
    }
    rows_each(
        database, "TASK",
        "startNs endNs ?connectionId globalTaskId ?taskType ?deviceId ?streamId ?taskId ?modelId",
        take_task, loader);
    if (loader->activity->needs & NEEDS_KERNELS)
        rows_each(database, "COMMUNICATION_OP", "startNs endNs ?connectionId opName",
                  take_collective, loader);
    idmap_free(&loader->graph_links);
    idmap_free(&loader->names);
    idmap_free(&loader->sizes);
    if (loader->activity->needs & NEEDS_LAUNCHES)
        rows_each(database, "CANN_API", "startNs endNs ?connectionId globalTid", take_call, loader);
    idmap_free(&loader->links);
}

void activity_load_database(struct activity *activity, const struct file *file)
{
    struct database *database = database_open(file);
    if (!database)
        return;
    struct names *strings = names_load(database, "STRING_IDS");
    load_tasks(&(struct loader){ activity, strings }, database);
    marked_steps_load(&activity->steps, database);
    if (activity->needs & NEEDS_LAUNCHES)
        framework_load(&activity->host, activity->needs, database, strings);
    names_free(strings);
    /* With a part of the host's spans, a kernel could get the operator around its own. */
    if (!database_close(database))
        host_free(&activity->host);
    activity->may_lack_links = true;
    activity_link(activity, (struct detour){ 0 }, file->name);
    host_index_operators(&activity->host);
}
