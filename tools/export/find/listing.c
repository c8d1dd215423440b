/* listing.c - reading a directory. It is closed again before any other is opened. */
#include "listing.h"

#include "search.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

/* Links come last, so that `latest` does not stand in for the directory that it points to. */
static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    const bool a_later = a->is_link && a->role == ROLE_COUNT;
    const bool b_later = b->is_link && b->role == ROLE_COUNT;
    return a_later != b_later ? a_later - b_later : strverscmp(a->name, b->name);
}

/* gzip -k leaves both a file and its gzipped copy; only the plain file is read. */
static bool is_gzipped_copy(const char *path)
{
    if (!text_ends(text_of(path), ".gz"))
        return false;
    struct stat status;
    char *unpacked = format("%.*s", (int)(strlen(path) - strlen(".gz")), path);
    const bool has_both = stat(unpacked, &status) == 0 && status.st_size > 0;
    free(unpacked);
    return has_both;
}

static void list_entry(struct listing *listing, const char *directory, const struct dirent *found,
                       struct arena *arena)
{
    struct entry entry = { .role = role_of_name(found->d_name),
                           .is_link = found->d_type == DT_LNK };
    if (entry.role == ROLE_COUNT && may_name_a_trace(found->d_name))
        entry.role = ROLE_GPU_TRACE;
    /* A zip file from a Mac has a second tree, __MACOSX, which holds only file attributes. */
    if (found->d_name[0] == '.' || strcmp(found->d_name, "__MACOSX") == 0 ||
        (found->d_type == DT_REG && entry.role == ROLE_COUNT))
        return;
    entry.path = path_join(directory, found->d_name, arena);
    entry.name = path_name(entry.path);

    /* If stat() fails, the file is kept, so that reading it reports the error. */
    struct stat status = { .st_mode = S_IFREG, .st_size = 1 };
    (void)stat(entry.path, &status);
    entry.size = (uint64_t)status.st_size;
    if (S_ISDIR(status.st_mode))
        entry.role = ROLE_COUNT;
    if (S_ISDIR(status.st_mode) ||
        (S_ISREG(status.st_mode) && entry.role != ROLE_COUNT && !is_gzipped_copy(entry.path)))
        APPEND(listing, entry);
}

struct listing list_directory(const char *path, struct arena *arena)
{
    struct listing listing = { 0 };
    DIR *directory = opendir(path);
    for (const struct dirent *found; directory && (errno = 0, found = readdir(directory));)
        list_entry(&listing, path, found, arena);
    if (errno && strcmp(path_name(path), "lost+found") != 0)
        diag_bad("%s: cannot list: %s", path, strerror(errno));
    if (directory)
        closedir(directory);
    sort_array(listing.items, listing.count, sizeof *listing.items, compare_entries);
    return listing;
}
