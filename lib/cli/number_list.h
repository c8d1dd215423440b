/* number_list.h - lists of ranks or steps, as users type them and as messages name them. */
#ifndef PROF_CLI_NUMBER_LIST_H
#define PROF_CLI_NUMBER_LIST_H

#include "ascend/ascend.h"

/* A list such as 0,2,4-7, kept as it was typed. NULL holds everything, unknown included. */
bool number_list_valid(const char *list);
bool number_list_holds(const char *list, struct value number);

/* `numbers` are groups with one integer for a key, which each of these sorts. */

/* Those that are known in one part of a table's keys, for the caller to free. */
struct groups *numbers_in_keys(const struct groups *table, size_t part);
/* Appends them as 1,3-5, with that separator. */
void number_list_append(struct buffer *to, struct groups *numbers, char separator);
/* Appends "rank 3" or "ranks 1, 3-5", cut short if it is long; nothing if there are none. */
void describe_numbers(struct buffer *to, const char *noun, struct groups *numbers);
/* The same for the numbers of the list that are not among them. */
void describe_absent_numbers(struct buffer *to, const char *noun, const char *list,
                             struct groups *numbers);

#endif
