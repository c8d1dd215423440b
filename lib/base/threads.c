/* threads.c - starting workers, and making them take turns. */
#include "threads.h"

/* Enough for libjq and SQLite, and small enough for eight threads under a modest ulimit -v. */
enum { STACK_BYTES = 2 << 20 };

/* A turn usually comes within microseconds, sooner than a sleeping thread can be woken. */
enum { SPINS = 20000 };

struct worker {
    pthread_t thread;
    void (*body)(void *context, unsigned worker);
    void *context;
    unsigned index;
};

static void *start_worker(void *argument)
{
    const struct worker *worker = argument;
    worker->body(worker->context, worker->index);
    return NULL;
}

void threads_run(unsigned count, void (*body)(void *context, unsigned worker), void *context)
{
    struct worker workers[MAX_JOBS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    unsigned started = 1;
    for (; started < MIN(count, MAX_JOBS); started++) {
        struct worker *worker = &workers[started];
        *worker = (struct worker){ .body = body, .context = context, .index = started };
        if (pthread_create(&worker->thread, &attributes, start_worker, worker) != 0)
            break;
    }
    pthread_attr_destroy(&attributes);
    body(context, 0);
    while (--started)
        pthread_join(workers[started].thread, NULL);
}

void turn_wait(struct turn *turn, uint64_t ticket)
{
    for (int i = 0; i < SPINS; i++)
        if (turn->now == ticket)
            return;
    pthread_mutex_lock(&turn->lock);
    while (turn->now != ticket)
        pthread_cond_wait(&turn->changed, &turn->lock);
    pthread_mutex_unlock(&turn->lock);
}

void turn_forgo(struct turn *turn, uint64_t ticket)
{
    pthread_mutex_lock(&turn->lock);
    while (ticket - turn->now >= 64)
        pthread_cond_wait(&turn->changed, &turn->lock);
    for (turn->done |= 1ULL << (ticket - turn->now); turn->done & 1; turn->done >>= 1)
        turn->now++;
    pthread_cond_broadcast(&turn->changed);
    pthread_mutex_unlock(&turn->lock);
}

void turn_pass(struct turn *turn)
{
    turn_forgo(turn, turn->now);
}
