/* diag.c - messages, progress and the exit status. */
#include "diag.h"

#include "text.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum {
    BAD_SHOWN = 10,
    REMEMBERED_BYTES = 8 * 1024,
    PROGRESS_AFTER_MS = 1000,
    PROGRESS_EVERY_MS = 200
};

/* A held message is one of these, its text and a newline. */
enum severity { NOTE = 'n', CAUTION = 'c', WARNING = 'w', BAD = 'b', ERROR = 'e' };

struct diag_settings diag_settings = { .tool = "prof" };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic enum exit_status status;
static uint64_t bad_count;
static _Thread_local struct buffer *holding;
static struct {
    uint64_t bytes;
    int64_t due_ms;
    bool started, wanted, showing;
} progress;

static void clear_progress(void)
{
    if (progress.showing)
        fputs("\r\033[K", stderr);
    progress.showing = false;
}

/* Several ranks, or several requests, may draw the same message. It is given once. */
static bool is_repeated(struct text message)
{
    static char shown[REMEMBERED_BYTES];
    static size_t length;
    if (list_has(shown, '\n', message))
        return true;
    if (length + message.length + 1 < sizeof shown)
        length +=
            (size_t)snprintf(shown + length, sizeof shown - length, "%.*s\n", TEXT_ARGS(message));
    return false;
}

static void show(enum severity severity, struct text message)
{
    const bool warning =
        severity == CAUTION || severity == WARNING || (severity == BAD && diag_settings.skip_bad);
    const bool fails =
        severity != NOTE && severity != CAUTION && (!warning || diag_settings.strict);
    if (fails)
        diag_adopt(EXIT_BAD_DATA);
    pthread_mutex_lock(&lock);
    const bool is_shown = (fails || !diag_settings.quiet) &&
                          (severity == BAD ? ++bad_count <= BAD_SHOWN : !is_repeated(message));
    pthread_mutex_unlock(&lock);
    if (!is_shown)
        return;
    if (diag_settings.before_message)
        diag_settings.before_message();
    pthread_mutex_lock(&lock);
    clear_progress();
    fprintf(stderr, "%s: %s%.*s\n", diag_settings.tool, warning ? "warning: " : "",
            TEXT_ARGS(message));
    pthread_mutex_unlock(&lock);
}

static void deliver(enum severity severity, struct text message)
{
    if (holding)
        buffer_printf(holding, "%c%.*s\n", severity, TEXT_ARGS(message));
    else
        show(severity, message);
}

PRINTF_LIKE(2, 0)
static void report(enum severity severity, const char *pattern, va_list arguments)
{
    struct buffer raw = { 0 }, safe = { 0 };
    buffer_vprintf(&raw, pattern, arguments);
    visible_append(&safe, buffer_text(&raw));
    deliver(severity, buffer_text(&safe));
    buffer_free(&raw);
    buffer_free(&safe);
}

#define REPORT(severity, pattern)             \
    do {                                      \
        va_list arguments;                    \
        va_start(arguments, pattern);         \
        report(severity, pattern, arguments); \
        va_end(arguments);                    \
    } while (0)

void diag_note(const char *pattern, ...)
{
    REPORT(NOTE, pattern);
}

void diag_caution(const char *pattern, ...)
{
    REPORT(CAUTION, pattern);
}

void diag_warn(const char *pattern, ...)
{
    REPORT(WARNING, pattern);
}

void diag_error(const char *pattern, ...)
{
    REPORT(ERROR, pattern);
}

void diag_bad(const char *pattern, ...)
{
    REPORT(BAD, pattern);
}

/* The lock is never released, so that only the first thread to fail prints its message. */
static void begin_fatal_message(void)
{
    static pthread_mutex_t fatal_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    pthread_mutex_lock(&fatal_lock);
    holding = NULL;
}

void diag_fatal(const char *pattern, ...)
{
    begin_fatal_message();
    REPORT(ERROR, pattern);
    exit_now(EXIT_BAD_DATA);
}

void diag_misuse(const char *pattern, ...)
{
    begin_fatal_message();
    REPORT(ERROR, pattern);
    exit_now(EXIT_MISUSE);
}

void diag_adopt(enum exit_status worse)
{
    enum exit_status old = status;
    while (old < worse && !atomic_compare_exchange_weak(&status, &old, worse))
        continue;
}

bool diag_failed(void)
{
    return status != EXIT_OK;
}

enum exit_status diag_finish(void)
{
    diag_clear_progress();
    if (bad_count > BAD_SHOWN)
        fprintf(stderr, "%s: %s%llu bad rows or ranks in all; the first %d are named\n",
                diag_settings.tool, diag_settings.skip_bad ? "warning: " : "",
                (unsigned long long)bad_count, BAD_SHOWN);
    return status;
}

struct buffer *diag_hold(struct buffer *held)
{
    struct buffer *before = holding;
    holding = held;
    return before;
}

struct buffer *diag_held(void)
{
    return holding;
}

void diag_release(struct buffer *held)
{
    for (struct text rest = buffer_text(held), line; text_split(&rest, '\n', &line) && line.length;)
        deliver((enum severity)line.at[0], text_after(line, 1));
    held->length = 0;
}

int64_t clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void diag_progress(uint64_t bytes)
{
    pthread_mutex_lock(&lock);
    if (!progress.started) {
        progress.started = true;
        progress.wanted = !diag_settings.quiet && isatty(STDERR_FILENO);
        progress.due_ms = clock_ms() + PROGRESS_AFTER_MS;
    }
    progress.bytes += bytes;
    if (progress.wanted && clock_ms() >= progress.due_ms) {
        progress.due_ms = clock_ms() + PROGRESS_EVERY_MS;
        progress.showing = true;
        fprintf(stderr, "\r%s: %llu MiB read\033[K\r", diag_settings.tool,
                (unsigned long long)(progress.bytes >> 20));
    }
    pthread_mutex_unlock(&lock);
}

void diag_clear_progress(void)
{
    pthread_mutex_lock(&lock);
    clear_progress();
    pthread_mutex_unlock(&lock);
}
