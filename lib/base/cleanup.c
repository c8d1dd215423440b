/* cleanup.c - the list of files to delete. A signal handler walks it, so it takes no lock, and its
 * entries are used again rather than freed. */
#include "cleanup.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct entry {
    _Atomic(const char *) path; /* NULL in an entry that is free */
    struct entry *next;
};

static _Atomic(struct entry *) entries;

static void delete_all(void)
{
    for (struct entry *entry = entries; entry; entry = entry->next) {
        const char *path = entry->path;
        if (path)
            unlink(path);
    }
}

static void on_signal(int number)
{
    delete_all(); /* NOLINT(bugprone-signal-handler,cert-sig30-c): it only unlinks */
    signal(number, SIG_DFL);
    raise(number);
}

static void install_handlers(void)
{
    static const int fatal[] = { SIGHUP, SIGINT, SIGPIPE, SIGTERM };
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        if (signal(fatal[i], on_signal) == SIG_IGN)
            signal(fatal[i], SIG_IGN);
    atexit(delete_all);
}

static bool replace_path(const char *old, const char *new)
{
    for (struct entry *entry = entries; entry; entry = entry->next) {
        const char *expected = old;
        if (atomic_compare_exchange_strong(&entry->path, &expected, new))
            return true;
    }
    return false;
}

void cleanup_add(const char *path)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handlers);
    if (replace_path(NULL, path))
        return;
    struct entry *entry = calloc(1, sizeof *entry);
    if (!entry)
        exit_out_of_memory();
    entry->path = path;
    while (!atomic_compare_exchange_weak(&entries, &entry->next, entry))
        continue;
}

void cleanup_forget(const char *path)
{
    replace_path(path, NULL);
}

void exit_now(enum exit_status status)
{
    delete_all();
    _exit((int)status);
}

void exit_out_of_memory(void)
{
    flockfile(stderr); /* of several threads that run out, only the first says so */
    fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
    exit_now(EXIT_BAD_DATA);
}
