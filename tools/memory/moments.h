/* moments.h - when to look at a card, and how much was allocated on it then. */
#ifndef PROF_MEMORY_MOMENTS_H
#define PROF_MEMORY_MOMENTS_H

#include "cards.h"

struct moment {
    bool found;
    bool shifted;       /* moved to the tensors' relative clock, assuming the same zero */
    int64_t time;       /* on the clock of the card's tensors */
    struct value shown; /* the same, for the user */
    struct value total; /* allocated then, if that is known */
};

/* Reads the memory records of --memory-file, or else of the operands that are profiles. */
void moments_read(struct cards *memory, const struct request *request, struct input *operands,
                  bool skips_origin);

/* The peak, or --at, according to the memory records of the same card as `tensors`. */
struct moment moment_of(const struct cards *memory, const struct card *tensors);

/* --at, on the clock of the card. */
int64_t asked_time(const struct request *request, const struct card *card);

#endif
