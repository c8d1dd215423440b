/* words.h - small texts for sentences and commands. */
#ifndef ADVISE_WORDS_H
#define ADVISE_WORDS_H

#include "cli/cli.h"

/* Moves the text into the arena, without the blanks around it, and frees the buffer. */
struct value keep_text(struct arena *arena, struct buffer *text);
/* Such as 63.13 ms. */
struct value time_text(int64_t ns, struct arena *arena);
/* The same for a part of a stake, or "all". */
struct value part_text(int64_t part, int64_t stake, struct arena *arena);
/* Appends the text as one word for a shell, on one line. */
void shell_word_append(struct buffer *to, struct text word);

#endif
