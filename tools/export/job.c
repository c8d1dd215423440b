/* job.c - runs the captures' jobs on threads, and puts their records and messages in order.
 * Each thread holds at most AHEAD_BYTES of output. */
#include "job.h"

#include "cache.h"
#include "db/database.h"

enum {
    AHEAD_BYTES = 4 << 20, /* how far a job may get before it waits for its turn */
    FLUSH_BYTES = 128 << 10
};

struct run {
    const struct orders *orders;
    struct destination to;
    enum join join;
    unsigned threads_per_job;
    atomic_size_t next;
    struct turn turn;
    atomic_bool full; /* --top was reached by a job that has ended */
};

/* One thread's means of writing. It is kept from job to job, as compiling --where takes long. */
struct writer {
    _Alignas(CACHE_LINE) struct lane *lane;
    struct selector *selector;
    struct value *record;
    struct probe *probe; /* of one job */
    int64_t selected;    /* records since the last chunk was settled */
};

struct outlet {
    struct run *run;
    const struct order *order;
    size_t ticket;
    struct buffer held;
    struct buffer file; /* the name of the one that the records come from */
    uint64_t line;
    struct cache *filling;           /* takes the records instead of the writers; or NULL */
    struct writer writers[MAX_JOBS]; /* the first is the job's own thread's */
};

static void prepare_writers(struct outlet *outlet, unsigned count)
{
    const struct run *run = outlet->run;
    for (struct writer *writer = outlet->writers; writer < outlet->writers + count; writer++)
        if (!writer->lane && run->to.output)
            *writer = (struct writer){ lane_new(&run->to),
                                       selector_new(&run->to.options->selection, run->to.schema),
                                       allocate(run->to.schema->count, sizeof *writer->record) };
}

static void free_writers(struct outlet *outlet)
{
    for (struct writer *writer = outlet->writers; writer < outlet->writers + MAX_JOBS; writer++) {
        lane_free(writer->lane);
        selector_free(writer->selector);
        free(writer->record);
    }
}

static void flush(struct outlet *outlet, struct writer *writer)
{
    turn_wait(&outlet->run->turn, outlet->ticket);
    /* With one thread, this job would not have been started. */
    if (outlet->run->full)
        outlet->held.length = 0;
    struct buffer *before = diag_hold(NULL);
    diag_release(&outlet->held);
    if (writer->lane)
        lane_flush(writer->lane);
    diag_hold(before);
}

static void flush_if_due(struct outlet *outlet)
{
    if (outlet->filling && outlet->held.length) {
        cache_spoil(outlet->filling);
        outlet->held.length = 0;
    }
    const size_t bytes = lane_bytes(outlet->writers->lane) + outlet->held.length;
    if (bytes > FLUSH_BYTES && (bytes > AHEAD_BYTES || outlet->run->turn.now == outlet->ticket))
        flush(outlet, outlet->writers);
}

struct value *job_record(struct job *job)
{
    struct value *record = job->outlet->writers->record;
    return memset(record, 0, job->schema->count * sizeof *record);
}

static void audit(const struct outlet *outlet, struct writer *writer, const struct record *record)
{
    const struct destination *to = &outlet->run->to;
    const struct capture *capture = outlet->order->capture;
    if (to->audit && !writer->probe)
        writer->probe = probe_open(to->audit, to->schema, capture->path, capture);
    probe_note(writer->probe, record->values);
}

static void put(const struct outlet *outlet, struct writer *writer, const struct record *record)
{
    const struct order *order = outlet->order;
    if (outlet->filling) {
        cache_put(outlet->filling, record);
        return;
    }
    if (order->ranks_left_out && number_list_holds(order->ranks_left_out, record->values[COL_RANK]))
        return;
    audit(outlet, writer, record);
    if (selector_keeps(writer->selector, record)) {
        lane_put(writer->lane, record);
        writer->selected++;
    }
}

void job_locate(struct job *job, const char *path, uint64_t line)
{
    struct outlet *outlet = job->outlet;
    outlet->line = line;
    if (text_is(buffer_text(&outlet->file), path) || !outlet->writers->lane)
        return;
    outlet->file.length = 0;
    buffer_printf(&outlet->file, "%s", path);
    if (outlet->filling)
        cache_put(outlet->filling, &(struct record){ .path = path });
    else
        lane_begin_file(outlet->writers->lane, path);
}

static void fill(struct value *value, struct value fallback)
{
    if (!known(*value))
        *value = fallback;
}

void job_emit(struct job *job)
{
    struct outlet *outlet = job->outlet;
    struct writer *writer = outlet->writers;
    fill(&writer->record[COL_RANK], job->rank);
    fill(&writer->record[COL_CAPTURE], job->capture->identity.capture);
    fill(&writer->record[COL_DEVICE], job->capture->identity.device);
    fill(&writer->record[COL_DIR], job->capture->identity.dir);
    clear_none_values(job->schema->kind, writer->record);
    for (size_t i = 0; job->epoch && i < job->schema->count; i++)
        if (job->schema->columns[i].type == TYPE_STAMP && known(writer->record[i]))
            writer->record[i].integer += job->epoch;
    if (!outlet->file.length)
        job_locate(job, job->file ? job->file->name : job->capture->path, 0);
    put(outlet, writer, &(struct record){ writer->record, outlet->file.bytes, outlet->line });
    flush_if_due(outlet);
}

struct passage {
    struct job *job;
    mend_function *mend;
    const void *context;
    int64_t selected;
};

static bool begin_table(void *context, const struct layout *layout)
{
    struct job *job = ((const struct passage *)context)->job;
    job_locate(job, layout->path, 0);
    if (job->threads > 1)
        lane_flush(job->outlet->writers->lane);
    return true;
}

static void pass_record(void *context, unsigned worker, const struct record *record)
{
    const struct passage *passage = context;
    struct writer *writer = &passage->job->outlet->writers[worker];
    const struct value *values = record->values;
    if (passage->mend) {
        values = memcpy(writer->record, values, passage->job->schema->count * sizeof *values);
        if (!passage->mend(passage->context, writer->record))
            return;
    }
    put(passage->job->outlet, writer, &(struct record){ values, record->path, record->line });
}

static void settle_chunk(void *context, unsigned worker)
{
    struct passage *passage = context;
    const struct job *job = passage->job;
    struct writer *writer = &job->outlet->writers[worker];
    passage->selected += writer->selected;
    writer->selected = 0;
    if (job->threads > 1)
        lane_flush(writer->lane);
    else
        flush_if_due(job->outlet);
}

/* It counts this job's records alone, so that it stops in one place whatever the threads. */
static bool has_enough(void *context)
{
    const struct passage *passage = context;
    const struct outlet *outlet = passage->job->outlet;
    const struct options *options = outlet->run->to.options;
    return !outlet->filling && options->top >= 0 && !options->sort &&
           passage->selected >= options->top;
}

void job_read_tables(struct job *job, mend_function *mend, const void *context)
{
    struct schema schema = *job->schema;
    schema.wanted = allocate(schema.count, sizeof *schema.wanted);
    for (size_t i = 0; i < schema.count; i++)
        schema.wanted[i] = job_wants(job, i) || (mend && i < schema.kind->count);
    schema.wanted[COL_RANK] |= job->outlet->order->ranks_left_out != NULL;

    /* The reader's threads write and report for themselves, which they may only in our turn. */
    struct outlet *outlet = job->outlet;
    if (outlet->filling)
        job->threads = 1;
    if (job->threads > 1) {
        prepare_writers(outlet, job->threads);
        flush(outlet, outlet->writers);
        diag_hold(NULL);
    }
    struct passage passage = { job, mend, context };
    const struct consumer consumer = { &schema,     &passage,     begin_table,
                                       pass_record, settle_chunk, .is_done = has_enough };
    if (job->threads == 1 || !outlet->run->full)
        table_run(job->file, job->capture->identity, &consumer, job->threads);
    diag_hold(&outlet->held);
    free(schema.wanted);
}

/* `job` is a copy, which the provider may change. */
static void fill_cache(struct job job, struct cache *cache)
{
    struct outlet *outlet = job.outlet;
    job.schema = cache_to_fill(cache);
    job.join = JOIN_AS_ASKED;
    outlet->filling = cache;
    job.provider->read(&job);
    flush_if_due(outlet);
    outlet->filling = NULL;
    outlet->file.length = 0;
}

/* Where all of its records are selected, the filter reads them without our help. */
static void pass_on_cache(struct job *job, struct cache *cache)
{
    struct outlet *outlet = job->outlet;
    const struct destination *to = &outlet->run->to;
    const bool takes_all =
        selection_is_empty(&to->options->selection) && !outlet->order->ranks_left_out;
    const char *place = takes_all ? cache_place(cache) : NULL;
    if (place)
        lane_refer_to_cache(outlet->writers->lane, place);
    for (const struct record *record; (record = cache_next(cache)); flush_if_due(outlet)) {
        if (!record->values)
            job_locate(job, record->path, 0);
        else if (!place)
            put(outlet, outlet->writers, record);
        else if (to->audit)
            audit(outlet, outlet->writers, record);
        else
            break;
    }
}

/* False if the job must read for itself. */
static bool answer_from_cache(struct job *job)
{
    const struct cached_job cached = { job->capture, job->provider, job->file, job->schema,
                                       job->join != JOIN_NEVER };
    struct cache *cache = job->is_for_filter ? cache_open(&cached) : NULL;
    if (cache && cache_to_fill(cache))
        fill_cache(*job, cache);
    const bool answers = cache && cache_rewind(cache);
    if (answers)
        pass_on_cache(job, cache);
    cache_close(cache);
    return answers;
}

static void carry_out(struct outlet *outlet, const struct order *order)
{
    struct job job = { .capture = order->capture,
                       .provider = order->provider,
                       .file = order->capture->files[order->provider->role],
                       .schema = outlet->run->to.schema,
                       .context = order->context,
                       .threads = outlet->run->threads_per_job,
                       .is_for_filter = outlet->run->to.numbers_rows,
                       .join = outlet->run->join,
                       .rank = order->capture->identity.rank,
                       .outlet = outlet };
    outlet->order = order;
    outlet->file.length = 0;
    outlet->writers->selected = 0;
    if (!order->provider->read)
        job_read_tables(&job, NULL, NULL);
    else if (!answer_from_cache(&job))
        order->provider->read(&job);
    for (struct writer *writer = outlet->writers; writer < outlet->writers + job.threads;
         writer++) {
        probe_close(writer->probe);
        writer->probe = NULL;
    }
}

static void work(void *context, unsigned worker)
{
    (void)worker;
    struct run *run = context;
    struct outlet outlet = { .run = run };
    while ((outlet.ticket = run->next++) < run->orders->count) {
        prepare_writers(&outlet, 1);
        diag_hold(&outlet.held);
        if (!run->full)
            carry_out(&outlet, &run->orders->items[outlet.ticket]);
        diag_hold(NULL);
        flush(&outlet, outlet.writers);
        run->full = run->to.output && output_is_full(run->to.output);
        turn_pass(&run->turn);
    }
    free_writers(&outlet);
    buffer_free(&outlet.held);
    buffer_free(&outlet.file);
}

/* Jobs on large tables would soon all wait for the first, so threads share each table instead. */
static bool mostly_large_tables(const struct orders *orders)
{
    size_t large = 0;
    for (const struct order *order = orders->items; order < orders->items + orders->count;
         order++) {
        const struct file *file = order->capture->files[order->provider->role];
        large += file && file->size > 2 * AHEAD_BYTES && !strstr(path_name(file->path), ".json") &&
                 order->provider->family == FAMILY_TEXT;
    }
    return large * 2 >= orders->count;
}

void jobs_run(const struct orders *orders, const struct destination *destination, enum join join)
{
    const struct options *options = destination->options;
    if (!orders->count)
        return;
    const unsigned side_by_side =
        mostly_large_tables(orders) ? 1 : (unsigned)MIN(options->jobs, orders->count);
    struct run run = { orders, *destination, join, options->jobs / side_by_side,
                       .turn = TURN_INIT };
    database_allow_threads(run.threads_per_job, side_by_side);
    threads_run(side_by_side, work, &run);
}

void orders_free(struct orders *orders)
{
    for (size_t i = 0; i < orders->count; i++)
        free(orders->items[i].ranks_left_out);
    free(orders->items);
}
