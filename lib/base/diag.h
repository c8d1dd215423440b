/* diag.h - messages on stderr, and the exit status that they add up to.
 * Work goes on after bad data, so a fault is reported where it is found, and main() ends with
 * `return diag_finish()`. A message is one line, safe for a terminal. Any thread may report. */
#ifndef PROF_BASE_DIAG_H
#define PROF_BASE_DIAG_H

#include "cleanup.h"
#include "memory.h"

struct diag_settings {
    const char *tool;
    bool quiet, strict, skip_bad;
    /* Optional, for a tool that writes on other threads: waits for what they have been given. */
    void (*before_message)(void);
};

/* Set by options_parse(). */
extern struct diag_settings diag_settings;

/* A remark on a sound result, such as why it is empty. Silent with -q, and never a failure. */
void diag_note(const char *pattern, ...) PRINTF_LIKE(1, 2);
/* A warning that --strict lets pass, for a run that scripts count on to succeed. */
void diag_caution(const char *pattern, ...) PRINTF_LIKE(1, 2);
/* Silent with -q; a failure with --strict. */
void diag_warn(const char *pattern, ...) PRINTF_LIKE(1, 2);
/* A failure, after which the rest is still processed. */
void diag_error(const char *pattern, ...) PRINTF_LIKE(1, 2);
/* A bad row or an unreadable rank: a failure, or a warning with --skip-bad. Only ten are shown. */
void diag_bad(const char *pattern, ...) PRINTF_LIKE(1, 2);
_Noreturn void diag_fatal(const char *pattern, ...) PRINTF_LIKE(1, 2);
_Noreturn void diag_misuse(const char *pattern, ...) PRINTF_LIKE(1, 2);

/* Raises the exit status without a message, as for a child that has printed its own. */
void diag_adopt(enum exit_status worse);
bool diag_failed(void);
enum exit_status diag_finish(void);

/* Keeps this thread's messages in `held`, or prints them again if it is NULL, so that threads can
 * report in the order of the input. Returns what was in force before. */
struct buffer *diag_hold(struct buffer *held);
/* What is in force, to be passed on to threads that report in this one's place, one at a time. */
struct buffer *diag_held(void);
/* Reports the messages in `held` as if they were made now, and empties it. */
void diag_release(struct buffer *held);

/* This thread's messages are dropped from diag_mute() to diag_unmute(): for probing a file whose
 * errors will be reported when it is read in full. */
struct muted {
    struct buffer dropped, *before;
};

static inline void diag_mute(struct muted *muted)
{
    muted->dropped = (struct buffer){ 0 };
    muted->before = diag_hold(&muted->dropped);
}

static inline void diag_unmute(struct muted *muted)
{
    diag_hold(muted->before);
    buffer_free(&muted->dropped);
}

/* Milliseconds on a clock that never jumps. */
int64_t clock_ms(void);

/* Counts bytes read. After a second, their sum shows on stderr if that is a terminal. */
void diag_progress(uint64_t bytes);
/* Takes the progress line away, before anything else is written to the terminal. */
void diag_clear_progress(void);

#endif
