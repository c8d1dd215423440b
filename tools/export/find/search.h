/* search.h - from operands to captures. Holds the names of their files, about 2 KB a rank. */
#ifndef EXPORT_FIND_SEARCH_H
#define EXPORT_FIND_SEARCH_H

#include "capture.h"

struct stream {
    struct source *source;
    struct reader *reader;
    const char *sections; /* its kinds between commas, if it has several */
};

/* A directory that the search has come to. */
struct visit {
    bool begun, found;
    struct capture *capture; /* if it is a rank's directory */
};

struct search {
    const struct kind *wanted; /* settles what an ambiguous header means */
    const char *label;         /* if given, a file goes by this name, and its path says nothing */
    struct {
        struct capture **items;
        size_t count, capacity;
    } captures;
    struct {
        struct stream *items; /* pipes, and their copies, which last as long as the search */
        size_t count, capacity;
    } streams;
    struct {
        const struct file **items; /* JSON of no known name, in the operand being searched */
        size_t count, capacity;
    } documents;
    struct groups *visited; /* by device and inode */
    struct arena arena;
};

/* Adds what is under or in each operand, in the order of rank and then of capture. An operand with
 * no profile is reported. */
void search_operands(struct search *search, const char *const *paths, size_t count);
/* It is misuse if `output`, which may be NULL, would replace a file of the profile. */
void search_protect(const struct search *search, const char *output);
/* The same for one rank's directory, whose path is absolute. */
void protect_rank_dir(const char *path, const char *output);
void search_free(struct search *search);

/* Shared by the files of the search. */

/* Returns whether the tree has a capture, even one that another operand has led to. */
bool search_directory(struct search *search, const char *path);
/* Gives a capture of one file the metadata of the rank's directory that it lies in. */
void search_metadata(struct search *search, struct capture *capture);
struct capture *search_add(struct search *search, const char *path,
                           const struct rank_dir *rank_dir);
/* Takes the rank from the capture's database, if that has one. */
void capture_ask_database(struct capture *capture);

/* ROLE_TRACE, ROLE_GPU_TRACE or ROLE_COUNT, by the start of a document. */
enum role role_of_trace(struct source *source);
bool may_name_a_trace(const char *name);
/* Takes the rank and the capture from a trace, and from its name unless that is NULL. */
void identify_by_trace(struct capture *capture, const struct file *file, const char *name,
                       struct arena *arena);
/* Makes a capture of each of the documents that is a trace, unless the operand has other captures:
 * beside those, it is more likely a copy, or of another job. Returns whether it made any. */
bool search_loose_traces(struct search *search, bool has_other_captures);

#endif
