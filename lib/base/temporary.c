/* temporary.c - files that do not outlive the program. */
#include "temporary.h"

#include "diag.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* A signal handler reads these, so they are neither locked nor moved. */
static _Atomic(char *) doomed[4 * MAX_JOBS];

void temporary_remove_all(void)
{
    for (size_t i = 0; i < COUNT_OF(doomed); i++) {
        const char *path = atomic_exchange(&doomed[i], NULL);
        if (path)
            unlink(path);
    }
}

static void die_tidily(int number)
{
    temporary_remove_all(); /* NOLINT(bugprone-signal-handler,cert-sig30-c): it only unlinks */
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_signals(void)
{
    static const int fatal[] = { SIGHUP, SIGINT, SIGPIPE, SIGTERM };
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        if (signal(fatal[i], die_tidily) == SIG_IGN)
            signal(fatal[i], SIG_IGN);
}

static void swap_doomed(char *old, char *new) /* NOLINT(readability-non-const-parameter) */
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, catch_signals);
    for (size_t i = 0; i < COUNT_OF(doomed); i++) {
        char *expected = old;
        if (atomic_compare_exchange_strong(&doomed[i], &expected, new))
            return;
    }
}

void temporary_adopt(char *path)
{
    swap_doomed(NULL, path);
}

int temporary_create(char **path)
{
    const char *directory = getenv("TMPDIR");
    *path = format("%s/prof.XXXXXX", directory && *directory ? directory : "/tmp");
    const int descriptor = mkostemp(*path, O_CLOEXEC);
    if (descriptor >= 0) {
        temporary_adopt(*path);
        return descriptor;
    }
    diag_error("%s: cannot make a temporary file: %s; set TMPDIR to a directory with room", *path,
               strerror(errno));
    free(*path);
    *path = NULL;
    return -1;
}

void temporary_remove(char *path)
{
    if (!path)
        return;
    unlink(path);
    swap_doomed(path, NULL);
    free(path);
}

static _Noreturn void scratch_failed(void)
{
    diag_fatal("cannot use a temporary file: %s; set TMPDIR to a directory with room",
               strerror(errno));
}

FILE *scratch_open(void)
{
    char *path;
    const int descriptor = temporary_create(&path);
    if (descriptor < 0)
        diag_exit(EXIT_BAD_DATA);
    temporary_remove(path);
    FILE *file = fdopen(descriptor, "w+");
    if (!file)
        scratch_failed();
    return file;
}

void scratch_close(FILE *file)
{
    if (file)
        fclose(file);
}

void scratch_write(FILE *file, const void *bytes, size_t length)
{
    if (length && fwrite(bytes, length, 1, file) != 1)
        scratch_failed();
}

void scratch_seek(FILE *file, uint64_t offset)
{
    if (fseeko(file, (off_t)offset, SEEK_SET) != 0)
        scratch_failed();
}

bool scratch_read(FILE *file, void *to, size_t length)
{
    const size_t got = fread(to, 1, length, file);
    if (ferror(file))
        scratch_failed();
    return got == length;
}
