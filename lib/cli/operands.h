/* operands.h - what each of a filter's operands is, and opening it as often as it is asked. */
#ifndef PROF_CLI_OPERANDS_H
#define PROF_CLI_OPERANDS_H

#include "child.h"

enum form {
    FORM_UNSEEN,   /* a pipe, which is opened when its turn comes */
    FORM_RECORDS,  /* a table or NDJSON of one kind */
    FORM_SECTIONS, /* a stream of several kinds */
    FORM_PROFILE,  /* directories, databases or JSON documents: prof-export reads them */
    FORM_EMPTY,    /* a pipe that held nothing */
    FORM_FAILED    /* one that could not be read, which was reported */
};

struct operand {
    const char *const *paths; /* neighbours that are all for prof-export share an operand */
    size_t path_count;
    const char *name;
    enum form form;
    struct source *source; /* while it is open */
    struct reader *reader; /* the same, of FORM_RECORDS */
    char *copy;            /* a temporary file that stands for a pipe */
    struct child *child;
    struct identity identity; /* what its path says, once it has been asked for */
    struct buffer kinds;      /* of its sections, between commas, once all have been seen */
    struct section_index index;
};

static inline bool operand_is_profile(const struct operand *operand)
{
    return operand->form == FORM_PROFILE || operand->form == FORM_SECTIONS;
}

struct operands {
    struct operand *items;
    size_t count, capacity;
    const struct options *options;
    bool takes_documents; /* else JSON that starts with a container is tried as NDJSON */
    bool copies_pipes, are_identified;
    struct arena arena;
};

/* Lists options->paths, or stdin. The other members are set. */
void operands_list(struct operands *operands);
/* Waits for the children too. */
void operands_free(struct operands *operands);

/* Opens a pipe, to see its form. */
void operand_look(struct operands *operands, struct operand *operand);
/* Sets operand->source, at the start unless it was open. False, reported, on failure. */
bool operand_open_source(struct operand *operand);
/* The same for operand->reader, of FORM_RECORDS. */
bool operand_open_reader(struct operand *operand, struct candidates candidates);
/* Closes the reader too. */
void operand_close_source(struct operand *operand);

/* The rank, capture and device that the path of a file of records implies. */
struct identity operand_identity(struct operands *operands, const struct operand *operand);

#endif
