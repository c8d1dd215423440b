/* process.h - another of the tools, run from an argument vector and without a shell. */
#ifndef PROF_CLI_PROCESS_H
#define PROF_CLI_PROCESS_H

#include "options.h"

/* A command line, which owns its words. */
struct words {
    char **items;
    size_t count, capacity;
};

void words_add(struct words *words, const char *word);
/* These add nothing if the argument is NULL, or the switch is off. */
void words_add_option(struct words *words, const char *name, const char *argument);
void words_add_switch(struct words *words, const char *word, bool on);

struct process {
    pid_t id;              /* 0 unless it runs */
    struct source *output; /* its stdout, which the caller closes */
};

/* Runs the tool that the first word names: the one beside this program, else the one on PATH.
 * `messages` becomes its stderr. Frees the words. Returns 0, or why it could not be started. */
int process_start(struct process *process, struct words *words, int messages);
/* Passes over the rest of its output, and returns its status as waitpid(2) gives it. */
int process_wait(struct process *process);
/* Makes the failure that a status tells of ours. After misuse, that ends the program. */
void process_adopt_status(const char *tool, int status);

#endif
