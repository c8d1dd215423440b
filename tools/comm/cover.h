/* cover.h - how much of an operation no computing kernel covers.
 * Holds a key for each operation; the kernels wait in a sorter. */
#ifndef COMM_COVER_H
#define COMM_COVER_H

#include "cli/cli.h"

struct cover;

/* Reads the kernels of the profiles among the operands, and warns if there are none. */
struct cover *cover_read(struct input *input);
/* Asks about the last `length` of an operation. If its device has kernels, the answer goes to
 * `uncovered`. */
void cover_ask(struct cover *cover, const struct value *comm, int64_t length, int64_t *uncovered);
/* Answers every question, and frees the cover. */
void cover_answer(struct cover *cover);

#endif
