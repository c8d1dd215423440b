/* options.h - the command line. One table serves parsing and --help. */
#ifndef PROF_CLI_OPTIONS_H
#define PROF_CLI_OPTIONS_H

#include "audit.h"

#define PROF_VERSION "1.1.0"

enum flag_type {
    FLAG_SWITCH,      /* bool */
    FLAG_STRING,      /* const char * */
    FLAG_STRINGS,     /* struct strings, for a flag that may be repeated */
    FLAG_INPUT,       /* const char *, a file that is read, and that --output may not replace */
    FLAG_NUMBER_LIST, /* const char *, for number_list_holds() */
    FLAG_COUNT,       /* int64_t, not negative */
    FLAG_TIME,        /* int64_t, nanoseconds */
    FLAG_SIZE,        /* int64_t, bytes */
    FLAG_COUNT_RANGE, /* struct range, and so the next two */
    FLAG_TIME_RANGE,
    FLAG_SIZE_RANGE
};

struct strings {
    const char **items;
    size_t count, capacity;
};

struct flag {
    char letter; /* or 0 */
    const char *name;
    const char *argument; /* its label in the help; NULL for a switch */
    enum flag_type type;
    void *to;
    const char *help;  /* NULL hides a second spelling, or a flag that only tools give */
    const char *views; /* if only some views take it, their names between commas */
};

struct view {
    const char *name, *help;
};

struct command {
    const char *name; /* prof-kernels */
    const char *purpose;
    const char *operands;     /* NULL means [PATH]... */
    const char *examples;     /* lines, each ending in a newline */
    const struct view *views; /* the first is the default; ends in a zeroed entry; or NULL */
    const struct flag *flags; /* ends in a zeroed entry; one named like a common flag replaces it */
    const char *view_label;   /* in the usage line; NULL means [VIEW] */
    bool takes_several_views; /* between commas; options.view is then the first */
    const char *without;      /* common flags that mean nothing here, by name, between commas */
};

struct options {
    const struct command *command;
    size_t view;
    const char *views; /* as they were typed, or NULL */
    const char **paths;
    size_t path_count;

    struct selection selection;
    struct expectation expected; /* by the selection and --by; a tool adds what its figures need */
    const char *shard;           /* passed on to prof-export */
    const char *by;
    bool may_lack; /* for a sibling: input without the wanted kind is no fault, and is empty */

    const char *columns, *sort;
    bool tool_chose_columns; /* another tool asked for them, so a fault is not that of --columns */
    int64_t top;             /* -1 keeps all */
    enum format format;
    bool format_given, no_header, line_buffered, list_columns;
    const char *output;

    unsigned jobs; /* 1 to MAX_JOBS */
};

/* Also sets up diag.h. Exits after --help and --version, and on misuse. */
void options_parse(struct options *options, const struct command *command, int argc, char **argv);
void options_free(struct options *options);

/* Prints the help, and exits as misuse. */
_Noreturn void options_usage(const struct options *options);
/* Does so if there is no path and stdin is a terminal. */
void options_need_input(const struct options *options);

#endif
