/* cache.c - the file of a cache: a header, a key that says whose it is, and the records. */
#include "cache.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>

/* It is written last, so it stays zeroed if the cache is spoiled or its writer dies. */
struct header {
    bool is_whole;
    size_t file_count; /* that the records come from */
    bool has_column[RECORD_FILE_COLUMNS], equals_table[RECORD_FILE_COLUMNS];
    unsigned lacks[ROLE_COUNT]; /* what reading showed of each file */
};

struct cache {
    const struct cached_job *job;
    FILE *file;
    char *key;
    char *place; /* "OFFSET NAME": where the records start, and in which file */
    struct header header;
    bool is_filling, is_spoiled;
    struct schema schema; /* the job's, with the columns wanted that are written or read */
    struct record_file *records;
    unsigned lacked_before[ROLE_COUNT];
};

/* Opening */

/* Of tables, only those are kept whose cells do not depend on which others are wanted. A job with
 * no join must get the launch columns that the table itself has. */
static bool can_be_kept(const struct cached_job *job)
{
    const struct schema *schema = job->schema;
    const enum role role = job->provider->role;
    if (!job->file || schema->count != schema->kind->count)
        return false;
    if (role == ROLE_KERNEL_DETAILS || role == ROLE_MSPROF_OP_SUMMARY)
        return job->joins || !memchr(&schema->wanted[KERNEL_OP], true, schema->count - KERNEL_OP);
    return job->provider->family != FAMILY_TEXT ||
           list_has("comm links memory tensors modules", ' ', text_of(schema->kind->name));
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
static char *key_of(const struct cached_job *job, const struct stat *status)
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

static FILE *open_locked(const char *directory, const char *name)
{
    char *path = format("%s/%s", directory, name);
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
    memset(cache->schema.wanted, true, IDENTITY_COLUMN_COUNT);
    cache->records = record_file_new(cache->file, &cache->schema);
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        struct file *file = (struct file *)cache->job->capture->files[role];
        if (file) {
            cache->lacked_before[role] = file->lacks;
            file->lacks = 0;
        }
    }
}

struct cache *cache_open(const struct cached_job *job)
{
    const char *directory = getenv("PROF_CACHE"), *list = getenv("PROF_CACHE_COLUMNS");
    struct stat status;
    if (!directory || !*directory || !list || !can_be_kept(job) ||
        stat(job->file->path, &status) != 0)
        return NULL;

    struct cache *cache = allocate(1, sizeof *cache);
    cache->job = job;
    cache->key = key_of(job, &status);
    cache->place =
        format("%zu %s-%ju-%ju", sizeof cache->header + strlen(cache->key) + 1,
               job->schema->kind->name, (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    cache->schema = *job->schema;
    cache->schema.wanted = allocate(job->schema->count, sizeof(bool));
    memcpy(cache->schema.wanted, job->schema->wanted, job->schema->count * sizeof(bool));
    if (!want_listed(&cache->schema, list) ||
        !(cache->file = open_locked(directory, strchr(cache->place, ' ') + 1))) {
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
    free(cache->schema.wanted);
    free(cache->place);
    record_file_free(cache->records);
    free(cache);
}

/* Filling */

const struct schema *cache_to_fill(const struct cache *cache)
{
    return cache->is_filling ? &cache->schema : NULL;
}

void cache_spoil(struct cache *cache)
{
    cache->is_spoiled = true;
}

void cache_put(struct cache *cache, const struct record *record)
{
    cache->header.file_count += !record->values;
    if (!cache->is_spoiled)
        record_file_put(cache->records, record);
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
    for (size_t i = 0; i < cache->schema.count; i++) {
        cache->header.has_column[i] = cache->schema.wanted[i];
        cache->header.equals_table[i] = record_file_equals_table(cache->records, i);
    }
    record_file_flush(cache->records);
    record_file_free(cache->records);
    cache->records = NULL;
    cache->header.is_whole = !cache->is_spoiled;
    scratch_seek(cache->file, 0);
    scratch_write(cache->file, &cache->header, sizeof cache->header);
    scratch_seek(cache->file, sizeof cache->header);
}

/* Reading */

/* Without a join, only a trace gives the launch columns. */
static bool job_gets(const struct cached_job *job, size_t column)
{
    return job->schema->wanted[column] &&
           (job->schema->kind != &kind_kernels || column < KERNEL_OP || job->joins ||
            job->provider->family == FAMILY_TRACE);
}

static bool has_own_key(const struct cache *cache)
{
    const size_t size = strlen(cache->key) + 1;
    char *key = allocate(size, 1);
    const bool is_own = scratch_read(cache->file, key, size) && memcmp(key, cache->key, size) == 0;
    free(key);
    return is_own;
}

bool cache_rewind(struct cache *cache)
{
    const struct cached_job *job = cache->job;
    if (cache->is_filling)
        end_filling(cache);
    flock(fileno(cache->file), LOCK_UN);
    if (!cache->header.is_whole || !has_own_key(cache))
        return false;
    for (size_t i = 0; i < job->schema->count; i++) {
        if (job_gets(job, i) && !cache->header.has_column[i])
            return false;
        cache->schema.wanted[i] = job_gets(job, i) || i < IDENTITY_COLUMN_COUNT;
    }
    cache->records = record_file_new(cache->file, &cache->schema);
    for (enum role role = 0; role < ROLE_COUNT; role++)
        if (cache->header.lacks[role] && job->capture->files[role])
            file_note_lacks(job->capture->files[role], cache->header.lacks[role]);
    return true;
}

const char *cache_place(const struct cache *cache)
{
    const struct cached_job *job = cache->job;
    for (size_t i = 0; i < job->schema->count; i++)
        if (job->schema->wanted[i] && !(job_gets(job, i) && cache->header.equals_table[i]))
            return NULL;
    return cache->header.file_count == 1 ? cache->place : NULL;
}

const struct record *cache_next(struct cache *cache)
{
    return record_file_next(cache->records);
}
