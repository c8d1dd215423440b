/* cache.c - the file of a cache: a header, a key that says whose it is, and blocks of records.
 * A record is the values that differ from the record before it in the block. Holds one block. */
#include "cache.h"

#include "launch/activity.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>

enum {
    BLOCK_BYTES = 64 * KIB,
    /* A value is its slot, its tag, and a number or a length and text. A slot is a column, or: */
    SLOT_LINE = 252,
    SLOT_PATH,
    END_OF_RECORD,
    END_OF_PATH
};

/* It is written last, so it stays zeroed if the cache is spoiled or its writer dies. */
struct header {
    bool is_whole;
    bool has_column[SLOT_LINE];
    unsigned lacks[ROLE_COUNT]; /* what reading showed of each file */
};

struct cache {
    const struct job *job;
    FILE *file;
    char *key;
    struct header header;
    bool is_filling, is_spoiled;
    struct schema wide; /* the job's, with more columns wanted */
    struct keys columns;
    unsigned lacked_before[ROLE_COUNT];

    struct buffer block;
    size_t position;
    /* While filling, the `integer` of a text is where it lies in the block. */
    struct value slots[END_OF_RECORD];
    bool is_passed_on[END_OF_RECORD];
    struct buffer path;
    struct record record;
};

/* Opening */

static bool joins(const struct job *job)
{
    return job->schema->kind == &kind_kernels && job->join && needs_of_launch_columns(job);
}

/* A table is read about as fast as a cache, unless it is joined with a trace or a database. */
static bool is_slow_to_read(const struct job *job)
{
    const struct kind *kind = job->schema->kind;
    if (!job->provider->read || !job->file)
        return false;
    return job->provider->family != FAMILY_TEXT || kind == &kind_comm || kind == &kind_links ||
           (joins(job) && provider_for(job->capture, &kind_device_events, FAMILY_ANY, NULL));
}

/* False if the list names no column of the kind. */
static bool want_listed(struct schema *schema, const char *list)
{
    bool is_listed = false;
    for (struct text rest = text_of(list), name, kind; text_split(&rest, ',', &name);) {
        text_split(&name, '.', &kind);
        const size_t column =
            text_is(kind, schema->kind->name) ? schema_find_exact(schema, name) : NOT_FOUND;
        if (column != NOT_FOUND)
            is_listed = schema->wanted[column] = true;
    }
    return is_listed;
}

/* The records have the file's name and its capture's identity, which depend on the operand. */
static char *key_of(const struct job *job, const struct stat *status)
{
    const struct value identity[] = { IDENTITY_VALUES(job->capture->identity) };
    struct buffer key = { 0 };
    buffer_printf(&key, "%s\n%s\n%jd %jd.%09ld", job->capture->path, job->file->name,
                  (intmax_t)status->st_size, (intmax_t)status->st_mtim.tv_sec,
                  status->st_mtim.tv_nsec);
    for (size_t i = 0; i < COUNT_OF(identity); i++) {
        buffer_add_char(&key, '\n');
        value_append(&key, identity[i], &job->schema->columns[i]);
    }
    buffer_add_char(&key, '\0');
    return key.bytes;
}

static FILE *open_locked(const char *directory, const struct kind *kind, const struct stat *status)
{
    char *path = format("%s/%s-%ju-%ju", directory, kind->name, (uintmax_t)status->st_dev,
                        (uintmax_t)status->st_ino);
    const int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "r+");
    if (!file)
        diag_fatal("%s: cannot make a temporary file: %s", path, strerror(errno));
    free(path);
    if (flock(descriptor, LOCK_EX) == 0)
        return file;
    fclose(file); /* some network file systems have no locks */
    return NULL;
}

/* Earlier questions may have shown more of the files than this job will. */
static void begin_filling(struct cache *cache)
{
    scratch_seek(cache->file, 0);
    scratch_write(cache->file, &cache->header, sizeof cache->header);
    scratch_write(cache->file, cache->key, strlen(cache->key) + 1);
    for (size_t i = 0; i < cache->wide.count; i++)
        if ((cache->header.has_column[i] = cache->wide.wanted[i]) || i < IDENTITY_COLUMN_COUNT)
            APPEND(&cache->columns, i);
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        struct file *file = (struct file *)cache->job->capture->files[role];
        if (file) {
            cache->lacked_before[role] = file->lacks;
            file->lacks = 0;
        }
    }
}

struct cache *cache_open(const struct job *job)
{
    const char *directory = getenv("PROF_CACHE"), *list = getenv("PROF_CACHE_COLUMNS");
    struct stat status;
    if (!directory || !*directory || !list || !job->is_for_filter ||
        job->schema->count != job->schema->kind->count || !is_slow_to_read(job) ||
        stat(job->file->path, &status) != 0)
        return NULL;

    struct cache *cache = allocate(1, sizeof *cache);
    cache->job = job;
    cache->key = key_of(job, &status);
    cache->wide = *job->schema;
    cache->wide.wanted = allocate(job->schema->count, sizeof(bool));
    memcpy(cache->wide.wanted, job->schema->wanted, job->schema->count * sizeof(bool));
    if (!want_listed(&cache->wide, list) ||
        !(cache->file = open_locked(directory, job->schema->kind, &status))) {
        cache_close(cache);
        return NULL;
    }
    cache->is_filling = !scratch_read(cache->file, &cache->header, sizeof cache->header);
    if (cache->is_filling)
        begin_filling(cache);
    return cache;
}

void cache_close(struct cache *cache)
{
    if (!cache)
        return;
    scratch_close(cache->file);
    free(cache->key);
    free(cache->wide.wanted);
    free(cache->columns.items);
    buffer_free(&cache->block);
    buffer_free(&cache->path);
    free(cache);
}

/* Filling */

const struct schema *cache_to_fill(const struct cache *cache)
{
    return cache->is_filling ? &cache->wide : NULL;
}

void cache_spoil(struct cache *cache)
{
    cache->is_spoiled = true;
}

static void write_block(struct cache *cache)
{
    scratch_write(cache->file, &cache->block.length, sizeof cache->block.length);
    scratch_write(cache->file, cache->block.bytes, cache->block.length);
    cache->block.length = 0;
    memset(cache->slots, 0, sizeof cache->slots);
}

static inline void put_if_changed(struct cache *cache, size_t slot, struct value value)
{
    struct buffer *block = &cache->block;
    struct value *last = &cache->slots[slot];
    const bool is_text = holds_text(value);
    if (value.tag == last->tag &&
        (is_text ? value.length == last->length &&
                       memcmp(value.at, block->bytes + last->integer, value.length) == 0
                 : value.integer == last->integer))
        return;

    const int64_t number = is_text ? value.length : value.integer;
    char *to = buffer_room(block, 2 + sizeof number + (is_text ? value.length : 0));
    to[0] = (char)slot;
    to[1] = (char)value.tag;
    memcpy(to + 2, &number, sizeof number);
    block->length += 2 + sizeof number;
    *last = value;
    if (is_text) {
        memcpy(block->bytes + block->length, value.at, value.length);
        last->integer = (int64_t)block->length;
        block->length += value.length;
    }
}

void cache_put(struct cache *cache, const struct record *record)
{
    if (cache->is_spoiled)
        return;
    if (record->values) {
        for (size_t i = 0; i < cache->columns.count; i++)
            put_if_changed(cache, cache->columns.items[i], record->values[cache->columns.items[i]]);
        put_if_changed(cache, SLOT_LINE, integer_value((int64_t)record->line));
    } else {
        put_if_changed(cache, SLOT_PATH, string_value(record->path));
    }
    *buffer_room(&cache->block, 1) = (char)(record->values ? END_OF_RECORD : END_OF_PATH);
    if (++cache->block.length >= BLOCK_BYTES)
        write_block(cache);
}

static void end_filling(struct cache *cache)
{
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        struct file *file = (struct file *)cache->job->capture->files[role];
        if (file) {
            cache->header.lacks[role] = file->lacks;
            file->lacks = cache->lacked_before[role];
        }
    }
    if (cache->block.length)
        write_block(cache);
    cache->header.is_whole = !cache->is_spoiled;
    scratch_seek(cache->file, 0);
    scratch_write(cache->file, &cache->header, sizeof cache->header);
    scratch_seek(cache->file, sizeof cache->header);
}

/* Reading */

/* Without a join, only a trace gives the launch columns. */
static bool job_gets(const struct job *job, size_t column)
{
    return job_wants(job, column) && (job->schema->kind != &kind_kernels || column < KERNEL_OP ||
                                      job->join || job->provider->family == FAMILY_TRACE);
}

bool cache_rewind(struct cache *cache)
{
    const struct job *job = cache->job;
    if (cache->is_filling)
        end_filling(cache);
    flock(fileno(cache->file), LOCK_UN);

    const size_t size = strlen(cache->key) + 1;
    char *key = buffer_room(&cache->block, size);
    if (!cache->header.is_whole || !scratch_read(cache->file, key, size) ||
        memcmp(key, cache->key, size) != 0)
        return false;
    for (size_t i = 0; i < job->schema->count; i++) {
        if (job_gets(job, i) && !cache->header.has_column[i])
            return false;
        cache->is_passed_on[i] = job_gets(job, i) || i < IDENTITY_COLUMN_COUNT;
    }
    cache->is_passed_on[SLOT_LINE] = cache->is_passed_on[SLOT_PATH] = true;
    for (enum role role = 0; role < ROLE_COUNT; role++)
        if (cache->header.lacks[role] && job->capture->files[role])
            file_note_lacks(job->capture->files[role], cache->header.lacks[role]);
    return true;
}

static bool read_block(struct cache *cache)
{
    size_t length;
    if (!scratch_read(cache->file, &length, sizeof length))
        return false;
    cache->block.length = cache->position = 0;
    if (!scratch_read(cache->file, buffer_room(&cache->block, length), length))
        diag_fatal("a file in PROF_CACHE is cut short");
    cache->block.length = length;
    memset(cache->slots, 0, sizeof cache->slots);
    return true;
}

const struct record *cache_next(struct cache *cache)
{
    if (cache->position == cache->block.length && !read_block(cache))
        return NULL;
    const unsigned char *at = (const unsigned char *)cache->block.bytes + cache->position;
    while (*at < END_OF_RECORD) {
        const size_t slot = at[0];
        struct value value = { .tag = at[1] };
        memcpy(&value.integer, at + 2, sizeof value.integer);
        at += 2 + sizeof value.integer;
        if (holds_text(value)) {
            value.length = (uint32_t)value.integer;
            value.at = (const char *)at;
            at += value.length;
        }
        if (cache->is_passed_on[slot])
            cache->slots[slot] = value;
    }
    cache->position = (size_t)((const char *)at + 1 - cache->block.bytes);
    if (*at == END_OF_PATH) {
        cache->path.length = 0;
        buffer_printf(&cache->path, "%.*s", TEXT_ARGS(value_text(cache->slots[SLOT_PATH])));
    }
    cache->record = (struct record){ *at == END_OF_RECORD ? cache->slots : NULL, cache->path.bytes,
                                     (uint64_t)cache->slots[SLOT_LINE].integer };
    return &cache->record;
}
