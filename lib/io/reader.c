/* reader.c - cutting an input into chunks, and leading the threads through them.
 * Each chunk is read and converted on its own, but is cut, and later delivered, in its turn: where
 * it begins depends on where the one before it ended. */
#include "reader.h"

#include "chunk.h"
#include "file.h"
#include "odd_rows.h"
#include "record_file.h"

#include <inttypes.h>

/* A chunk stays in the core's own cache from the read to its last record. */
enum { CHUNK_BYTES = 256 << 10, HEADROOM = 4 << 10 };

struct reader {
    struct source *source;
    struct header header;
};

struct worker {
    struct chunk chunk;
    struct buffer bytes; /* HEADROOM for the end of the chunk before, then what was read */
    struct buffer messages;
};

struct run {
    struct reading reading;
    struct source *source;
    size_t chunk_bytes;
    off_t start; /* of the first chunk, if threads read the file by offset */
    atomic_bool by_offset;
    bool saw_non_ascii;
    struct buffer *messages; /* where the calling thread holds its own, if it does */
    struct worker *workers[MAX_JOBS];
    _Atomic uint64_t tickets;
    atomic_bool ended, stopped; /* at the end of the input; because the consumer is done */

    struct turn cutting;
    struct buffer carry; /* the start of a record that the last chunk did not finish */
    size_t fruitless;    /* the length at which that was last searched for its end */
    uint64_t next_line;
    bool failed;

    struct turn delivering;
    bool warned_of_rounding, warned_of_key;
    uint64_t other_header_line; /* 0 unless a second header stopped the run */
};

struct reader *reader_open(struct source *source, struct candidates candidates)
{
    struct reader *reader = allocate(1, sizeof *reader);
    reader->source = source;
    reader->header.candidates = candidates;
    if (header_read(&reader->header, source))
        return reader;
    reader_close(reader);
    return NULL;
}

void reader_close(struct reader *reader)
{
    if (reader)
        arena_free(&reader->header.arena);
    free(reader);
}

const struct layout *reader_layout(const struct reader *reader)
{
    return &reader->header.layout;
}

bool reader_assume(struct reader *reader, const struct kind *kind)
{
    struct header *header = &reader->header;
    return header->layout.kind == kind || layout_match(&header->layout, kind, &header->arena);
}

static struct worker *worker_of(struct run *run, unsigned index)
{
    if (run->workers[index])
        return run->workers[index];
    struct worker *worker = allocate(1, sizeof *worker);
    struct value *values = allocate(BATCH_ROWS * run->reading.record_size, sizeof *values);
    worker->chunk = (struct chunk){ .reading = &run->reading,
                                    .worker = index,
                                    .batch_values = values,
                                    .values = values,
                                    .record = { values, run->source->name } };
    buffer_room(&worker->bytes, HEADROOM + run->chunk_bytes + 1 + SCAN_PADDING);
    return run->workers[index] = worker;
}

static void free_worker(struct worker *worker)
{
    if (!worker)
        return;
    struct chunk *chunk = &worker->chunk;
    scan_free(&chunk->scan);
    buffer_free(&chunk->rewritten);
    json_close(&chunk->json);
    arena_free(&chunk->converter.arena);
    free(chunk->batch_values);
    buffer_free(&chunk->kept);
    buffer_free(&worker->bytes);
    buffer_free(&worker->messages);
    free(worker);
}

/* Puts the carry in front of what was read, and returns the two together. */
static char *prepend_carry(struct run *run, struct worker *worker, size_t length)
{
    const size_t carried = run->carry.length, start = MAX(carried, HEADROOM);
    char *bytes = buffer_room(&worker->bytes, start + length + 1 + SCAN_PADDING);
    if (start > HEADROOM)
        memmove(bytes + start, bytes + HEADROOM, length);
    if (carried)
        memcpy(bytes + start - carried, run->carry.bytes, carried);
    run->carry.length = 0;
    return bytes + start - carried;
}

static void give_up(struct run *run, const char *why)
{
    if (why)
        diag_error("%s:%" PRIu64 ": %s", run->source->name, run->next_line, why);
    run->failed = true;
    run->ended = true;
}

static void cut(struct run *run, struct worker *worker, ssize_t fetched)
{
    struct chunk *chunk = &worker->chunk;
    chunk->length = 0;
    chunk->scan.ascii = true;
    if (fetched < 0) {
        give_up(run, NULL);
        return;
    }
    const size_t got = (size_t)fetched;
    size_t length = run->carry.length + got;
    run->ended = got < run->chunk_bytes;
    /* Searching a huge record again for each chunk would take quadratic time. */
    if (!run->ended && length < 2 * run->fruitless && length <= MAX_RECORD_BYTES) {
        buffer_add(&run->carry, worker->bytes.bytes + HEADROOM, got);
        return;
    }
    char *bytes = prepend_carry(run, worker, got);
    const bool unended = run->ended && length && bytes[length - 1] != '\n';
    chunk->cut_short = unended && bytes[length - 1] != '\r';
    if (unended)
        bytes[length++] = '\n';
    chunk->bytes = bytes;
    chunk->length = length;
    chunk->is_last = run->ended;
    chunk->record.line = run->next_line;
    const size_t taken =
        run->reading.header->dialect.separator ? chunk_cut_table(chunk) : chunk_cut_ndjson(chunk);
    run->next_line += chunk->scan.lines;
    run->fruitless = taken ? 0 : length;
    if (length - taken > MAX_RECORD_BYTES)
        give_up(run, "a record is over the limit of 16 MiB; is a quote left open?");
    else if (run->ended && taken < length)
        diag_bad("%s:%" PRIu64 ": a quote is never closed; is the input cut off?",
                 run->source->name, run->next_line);
    else
        buffer_add(&run->carry, bytes + taken, length - taken);
}

/* Reading by offset bypasses the decoder, which is right for ASCII and for UTF-8. So the first
 * chunk with other bytes is shown to the decoder. True if it must be read again, decoded. */
static bool turns_out_encoded(struct run *run, const struct chunk *chunk, off_t from, off_t to)
{
    if (!run->by_offset || run->saw_non_ascii || run->failed || chunk->scan.ascii)
        return false;
    run->saw_non_ascii = true;
    source_seek(run->source, from);
    source_peek(run->source, (size_t)(to - from));
    run->by_offset = run->source->is_verbatim;
    return !run->by_offset;
}

/* False if the input ended before this ticket. */
static bool fetch(struct run *run, struct worker *worker, uint64_t ticket)
{
    const size_t size = run->chunk_bytes;
    const off_t offset = run->start + (off_t)(ticket * size);
    ssize_t got = 0;
    if (run->by_offset && !run->ended)
        got = source_read_at(run->source, worker->bytes.bytes + HEADROOM, size, offset);
    turn_wait(&run->cutting, ticket);
    const bool within = !run->ended && !run->stopped;
    const off_t first_byte = offset - (off_t)run->carry.length;
    const uint64_t first_line = run->next_line;
    for (bool again = within; again;) {
        if (!run->by_offset)
            got = source_read(run->source, worker->bytes.bytes + HEADROOM, size);
        cut(run, worker, got);
        again = turns_out_encoded(run, &worker->chunk, first_byte, offset + got);
        if (again) {
            run->next_line = first_line;
            run->carry.length = run->fruitless = worker->messages.length = 0;
        }
    }
    turn_pass(&run->cutting);
    return within;
}

static void convert(struct chunk *chunk)
{
    arena_reset(&chunk->converter.arena);
    chunk->late_key = (struct text){ 0 };
    chunk->converter.ascii = chunk->scan.ascii;
    if (!chunk->length)
        return;
    if (chunk->reading->header->dialect.separator)
        chunk_convert_table(chunk);
    else
        chunk_convert_ndjson(chunk);
}

static bool has_delivery(const struct run *run, const struct worker *worker)
{
    const struct chunk *chunk = &worker->chunk;
    return run->reading.consumer->settle || chunk->kept.length || worker->messages.length ||
           chunk->converter.rounded || chunk->late_key.at || chunk->at_other_header;
}

static void deliver(struct run *run, struct worker *worker)
{
    const struct consumer *consumer = run->reading.consumer;
    struct chunk *chunk = &worker->chunk;
    if (run->stopped)
        return;
    diag_release(&worker->messages);
    run->other_header_line = chunk->at_other_header ? chunk->record.line : 0;
    if (chunk->converter.rounded && !run->warned_of_rounding) {
        run->warned_of_rounding = true;
        diag_warn(
            "%s: %.*s: the times were rounded by a spreadsheet, as in 1.69512E+15, and count as "
            "unknown; use the profiler's own file",
            run->source->name, TEXT_ARGS(chunk->converter.rounded->header));
    }
    if (chunk->late_key.at && consumer->schema->takes_all && !run->warned_of_key) {
        run->warned_of_key = true;
        diag_warn("%s: left out \"%.*s\" and any other key that the first records lack",
                  run->source->name, TEXT_ARGS(chunk->late_key));
    }
    chunk_pass_kept(chunk);
    if (consumer->settle)
        consumer->settle(consumer->context, chunk->worker);
    run->stopped =
        chunk->at_other_header || (consumer->is_done && consumer->is_done(consumer->context));
}

static bool do_chunk(struct run *run, unsigned index)
{
    struct worker *worker = worker_of(run, index);
    const uint64_t ticket = run->tickets++;
    struct buffer *own_messages = diag_hold(&worker->messages);
    const bool within = fetch(run, worker, ticket);
    if (within) {
        convert(&worker->chunk);
        diag_hold(run->messages);
        if (has_delivery(run, worker)) {
            turn_wait(&run->delivering, ticket);
            deliver(run, worker);
        }
        turn_forgo(&run->delivering, ticket);
    }
    diag_hold(own_messages);
    return within;
}

static void do_chunks(void *run, unsigned index)
{
    while (do_chunk(run, index))
        continue;
}

static void prepare(struct reading *reading)
{
    const struct schema *schema = reading->consumer->schema;
    const struct layout *layout = &reading->header->layout;
    reading->record_size = schema->count;
    plan_make(&reading->plan, reading->header, schema);
    reading->mend = schema->kind && layout->vendor ? schema->kind->mend : NULL;
    reading->label_cell = schema->kind ? label_cell_of(layout) : NOT_FOUND;
    for (size_t i = 0, field = 0; i < schema->count; i++) {
        const bool filled = field < reading->plan.count && reading->plan.items[field].column == i;
        field += filled;
        if (schema->wanted[i])
            APPEND(&reading->wanted, i);
        if (reading->mend && !filled && column_is_read(layout, schema, i))
            APPEND(&reading->absent, i);
    }
}

/* The profilers end every line, so their header without a newline was cut off. */
static void report_header(const struct header *header, const struct schema *schema)
{
    const struct layout *layout = &header->layout;
    if (layout->warning && schema->kind)
        diag_warn("%s: %s", layout->path, layout->warning);
    if (header->is_cut)
        (layout->vendor ? diag_bad : diag_warn)(
            "%s:%" PRIu64 ": the input ends in its header, without a newline; is it cut off?",
            layout->path, header->lines + 1);
}

bool reader_run(struct reader *reader, const struct consumer *consumer,
                struct read_settings settings)
{
    report_header(&reader->header, consumer->schema);
    if ((consumer->begin && !consumer->begin(consumer->context, &reader->header.layout)) ||
        (consumer->is_done && consumer->is_done(consumer->context)))
        return true;
    if (reader->source->record_file) {
        record_file_run(reader->source->record_file, reader->source->name, consumer, settings);
        return true;
    }

    struct run run = {
        .reading = { &reader->header, consumer, .settings = settings,
                     .is_numbered = reader->source->is_numbered, .scanner = scanner_best() },
        .source = reader->source,
        .chunk_bytes = chunk_bytes_or(CHUNK_BYTES),
        .start = source_tell(reader->source),
        .messages = diag_held(),
        .cutting = TURN_INIT,
        .delivering = TURN_INIT,
        .next_line = reader->header.lines + 1,
    };
    run.by_offset = run.start >= 0;
    prepare(&run.reading);
    /* Most files are one chunk, and need no threads. */
    if (do_chunk(&run, 0) && !run.ended && !run.stopped)
        threads_run(settings.jobs, do_chunks, &run);
    for (size_t i = 0; i < COUNT_OF(run.workers); i++)
        free_worker(run.workers[i]);
    buffer_free(&run.carry);
    free(run.reading.plan.items);
    free(run.reading.wanted.items);
    free(run.reading.absent.items);
    /* Other threads may have read later rows by the first header, so no result can stand. */
    if (run.other_header_line && !settings.ends_at_other_header)
        diag_fatal(
            "%s:%" PRIu64
            ": a second header, with other columns or in another order; give the files by name",
            run.source->name, run.other_header_line);
    return !run.failed;
}
