/* section.h - several kinds of record in one stream.
 * In CSV and TSV a line such as #kernels precedes each kind's header. In NDJSON each line starts
 * with the member "record":"kernels", and a section is a run of lines that agree in it. */
#ifndef PROF_IO_SECTION_H
#define PROF_IO_SECTION_H

#include "record/record.h"
#include "source.h"

/* The kind that the next line names in either way; empty if it names none. */
struct text section_ahead(struct source *stream);

/* Where a file's kinds begin, so that a later pass need not read the others. It starts zeroed. */
struct section_index {
    struct groups *kinds; /* the owner frees them */
    bool is_complete;
};

/* With the rest zeroed, the first four members start at the beginning of a stream. */
struct sections {
    struct source *stream; /* stays the caller's */
    /* Whether a marker goes on to name a file, after a space, and its rows are numbered by that
     * file's lines. prof-export answers a filter so. */
    bool are_numbered;
    struct buffer *kinds_met; /* optional: gains each new kind, between commas */
    /* Kinds between commas, or NULL. Their sections are also written to a temporary file, each at
     * the line that it had. A failure to write it ends the program. */
    const char *kinds_to_copy;
    char *copy_path; /* NULL unless there were any; for the caller's temporary_remove() */
    /* Optional. A pass to the end fills it in. After that, sections of other kinds than `sought`
     * may be left out, unless that is NULL. */
    struct section_index *index;
    const char *sought;

    uint64_t sought_count; /* of those returned */
    struct source *current;
    FILE *copy;
    uint64_t lines, lines_copied; /* before what is unread */
};

/* Passes over the rest of the current section, and returns the next as a source: a table or NDJSON,
 * without its markers. NULL at the end. Nothing past the marker is read yet. */
struct source *sections_next(struct sections *sections);
void sections_close(struct sections *sections);

/* Appends a marker of CSV or TSV. `file` may be NULL. */
void section_mark(struct buffer *to, const char *kind, const char *file);

#endif
