/* threads.h - running work on several threads, with some steps taken in order. */
#ifndef PROF_BASE_THREADS_H
#define PROF_BASE_THREADS_H

#include "memory.h"

#include <pthread.h>
#include <stdatomic.h>

/* What one thread writes often must lie this far from what another reads, or both crawl. */
enum { CACHE_LINE = 64 };

/* Runs `body` on up to `count` threads, the caller's as worker 0, and waits for them. Fewer run if
 * no more can be started, so each body takes its work from a shared counter. */
void threads_run(unsigned count, void (*body)(void *context, unsigned worker), void *context);

/* Lets the holders of tickets 0, 1, 2... through, one at a time. */
struct turn {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    _Atomic uint64_t now;
    uint64_t done; /* a bit for each ticket from `now` on that was given up */
};

#define TURN_INIT                                                 \
    {                                                             \
        PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0, 0 \
    }

/* Returns at once if it is already the ticket's turn. */
void turn_wait(struct turn *turn, uint64_t ticket);
void turn_pass(struct turn *turn);
/* Gives up a turn that is not needed, without waiting for it. */
void turn_forgo(struct turn *turn, uint64_t ticket);

#endif
