/* memory.c - memory records, tensors and modules from text files, each with its card's origin_us.
 * That is the earliest time in any of the three tables, so they are scanned for it first.
 * Holds a few words for each card. */
#include "../find/settings.h"
#include "../sources.h"

static const struct timed_table {
    const struct kind *kind;
    size_t time, origin;
} timed_tables[] = {
    { &kind_memory, MEMORY_TIME, MEMORY_ORIGIN },
    { &kind_tensors, TENSOR_ALLOC, TENSOR_ORIGIN },
    { &kind_modules, MODULE_TIME, MODULE_ORIGIN },
};

struct zeros {
    const struct timed_table *table; /* the one being read */
    struct groups *by_device;        /* of struct earliest */
    struct earliest overall;
    bool has_one_device; /* and then this is that of every record, though it may be unknown */
    struct value device;
};

static void note_time(void *context, const struct record *record)
{
    struct zeros *zeros = context;
    const struct value time = record->values[zeros->table->time];
    const struct value *device =
        zeros->has_one_device ? &zeros->device : &record->values[COL_DEVICE];
    earliest_note(groups_get(zeros->by_device, device, NULL), time);
    earliest_note(&zeros->overall, time);
}

/* Messages are dropped here: a table's errors are reported when its own records are read. */
static void scan(struct zeros *zeros, const struct capture *capture)
{
    const struct provider *provider = provider_for(capture, zeros->table->kind, FAMILY_TEXT, NULL);
    if (!provider)
        return;
    struct schema schema;
    schema_init(&schema, zeros->table->kind);
    SCHEMA_WANT(&schema, COL_DEVICE, zeros->table->time);
    struct buffer dropped = { 0 };
    struct buffer *before = diag_hold(&dropped);
    table_scan(capture->files[provider->role], capture->identity,
               &(struct consumer){ .schema = &schema, .context = zeros, .take = note_time });
    diag_hold(before);
    buffer_free(&dropped);
    schema_free(&schema);
}

/* MindSpore names the card in some files and not in others. Rows without one count for all. */
static void share_times_without_device(struct zeros *zeros)
{
    struct earliest *no_device = groups_get(zeros->by_device, &UNKNOWN, NULL);
    const struct value time = earliest_time(no_device);
    for (size_t i = 0; i < groups_count(zeros->by_device); i++)
        earliest_note(groups_block(zeros->by_device, i), time);
    *no_device = zeros->overall;
}

/* MindSpore writes the rank for the device in its memory records, but for the rows of GE, and
 * before 2.5 in its tensors too. */
static void find_mindspore_device(struct zeros *zeros, const struct capture *capture)
{
    static const enum role truthful[] = { ROLE_MODULE_MEMORY, ROLE_KERNEL_DETAILS,
                                          ROLE_OPERATOR_MEMORY };
    if (capture->producer != PRODUCER_FRAMEWORK)
        return;
    struct muted muted;
    diag_mute(&muted);
    struct settings settings = settings_load(capture);
    const struct text version = settings_text(&settings, "ms_version");
    const size_t count = COUNT_OF(truthful) - (version.length && strverscmp(version.at, "2.5") < 0);
    if (settings.profiler == PROFILER_MINDSPORE) {
        struct value device = known(capture->identity.device)
                                  ? capture->identity.device
                                  : table_device(capture->files[ROLE_MEMORY_RECORD], "GE");
        for (size_t i = 0; i < count && !known(device); i++)
            device = table_device(capture->files[truthful[i]], NULL);
        zeros->has_one_device =
            known(device) || (count < COUNT_OF(truthful) && capture->identity.rank.integer);
        zeros->device = device;
    }
    settings_free(&settings);
    diag_unmute(&muted);
}

static bool complete(const void *context, struct value *record)
{
    const struct zeros *zeros = context;
    if (zeros->has_one_device)
        record[COL_DEVICE] = zeros->device;
    const struct earliest *earliest = groups_find(zeros->by_device, &record[COL_DEVICE], NULL);
    if (earliest && !known(record[zeros->table->origin]))
        record[zeros->table->origin] = earliest_time(earliest);
    return true;
}

void read_memory_table(struct job *job)
{
    const struct timed_table *own = timed_tables;
    while (own->kind != job->provider->kind)
        own++;
    struct zeros zeros = { .by_device = groups_new(1, sizeof(struct earliest)) };
    find_mindspore_device(&zeros, job->capture);
    const bool wants_origin = job_wants(job, own->origin);
    for (zeros.table = timed_tables;
         wants_origin && zeros.table < timed_tables + COUNT_OF(timed_tables); zeros.table++)
        scan(&zeros, job->capture);
    share_times_without_device(&zeros);
    zeros.table = own;
    job_read_tables(job, wants_origin || zeros.has_one_device ? complete : NULL, &zeros);
    groups_free(zeros.by_device);
}
