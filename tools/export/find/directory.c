/* directory.c - finds the captures in a tree, and sorts their files by role.
 * Each directory is visited once, however links lead to it. */
#include "search.h"

#include "listing.h"

#include <sys/stat.h>

/* Which part of its table an msprof file is: its name without the time of the export, and without
 * _slice_0, which one writer leaves out. */
static struct text slice_of(const char *name, struct arena *arena)
{
    const size_t time_length = strlen("_yyyymmddHHMMSS");
    struct text stem = { name, strcspn(name, ".") };
    if (stem.length > time_length && name[stem.length - time_length] == '_' &&
        strspn(name + stem.length - time_length + 1, "0123456789") == time_length - 1)
        stem.length -= time_length;
    if (text_ends(stem, "_slice_0"))
        stem.length -= strlen("_slice_0");
    return text_copy(arena, stem);
}

static bool is_sliced(enum role role)
{
    return role >= ROLE_MSPROF_OP_SUMMARY && role <= ROLE_MSPROF_TRACE;
}

static bool is_msprof_database(const char *path)
{
    return text_starts(text_of(path_name(path)), "msprof");
}

static bool same_folder(const char *a, const char *b)
{
    return text_equal((struct text){ a, (size_t)(path_name(a) - a) },
                      (struct text){ b, (size_t)(path_name(b) - b) });
}

static struct text export_time(const char *path)
{
    const char *last = strrchr(path_name(path), '_');
    return text_of(last && is_digit(last[1]) ? last : "");
}

/* Every export leaves another copy of msprof's files, and only the newest of each slice is read.
 * Returns the path of the older copy, if there is one. */
static const char *add_slice(const struct file **chain, struct file *file, struct arena *arena)
{
    const char *older = NULL;
    const struct text slice = slice_of(path_name(file->path), arena);
    for (; *chain; chain = &((struct file *)*chain)->next) {
        if (!same_folder((*chain)->path, file->path))
            continue;
        const int order = strverscmp(slice.at, slice_of(path_name((*chain)->path), arena).at);
        if (order > 0)
            continue;
        if (order == 0 && text_compare(export_time(file->path), export_time((*chain)->path)) < 0)
            return file->path;
        older = order == 0 ? (*chain)->path : NULL;
        file->next = older ? (*chain)->next : *chain;
        break;
    }
    *chain = file;
    return older;
}

static struct file *file_of(const struct entry *entry, struct arena *arena)
{
    struct file *file = arena_allocate(arena, sizeof *file);
    *file = (struct file){ .path = entry->path, .name = entry->path, .size = entry->size };
    return file;
}

/* Folders are read best first, so the first file of a role is kept. The exceptions are msprof's
 * slices, which are chained, and its database, which a later one replaces. */
static void add_file(struct capture *capture, const struct entry *entry, struct arena *arena)
{
    struct file *file = file_of(entry, arena);
    const struct file **first = &capture->files[entry->role];
    const char *superseded = NULL;
    if (!file->size) {
        capture->empty[entry->role] = file;
    } else if (is_sliced(entry->role)) {
        superseded = add_slice(first, file, arena);
    } else if (!*first || is_msprof_database((*first)->path)) {
        superseded = *first && same_folder((*first)->path, file->path) ? (*first)->path : NULL;
        *first = file;
    } else if (same_folder((*first)->path, file->path)) {
        superseded = file->path;
    }
    /* Two exports are known to be of one run only in a profiler's directory; elsewhere, warn. */
    if (superseded &&
        !(capture->producer && (is_sliced(entry->role) || is_msprof_database(superseded))))
        capture->passed_over[entry->role] = superseded;
}

static bool is_device_folder(const char *name)
{
    return text_starts(text_of(name), "device_") && is_digit(name[strlen("device_")]);
}

/* Whether it is a file that is known by its name to be one rank's. */
static bool is_ranks_file(const struct entry *entry)
{
    return entry->role != ROLE_COUNT && entry->role != ROLE_GPU_TRACE &&
           !role_is_cluster(entry->role);
}

/* Whether a folder in a rank's directory is the profiler's own, and not one added later. */
static bool is_profilers_folder(const struct capture *capture, const char *name)
{
    return list_has("ASCEND_PROFILER_OUTPUT FRAMEWORK mindstudio_profiler_output analyze summary "
                    "timeline host",
                    ' ', text_of(name)) ||
           is_device_folder(name) ||
           (capture->producer == PRODUCER_FRAMEWORK && text_starts(text_of(name), "PROF_"));
}

static bool has_folder(const struct listing *listing, const char *name)
{
    for (size_t i = 0; i < listing->count; i++)
        if (strcmp(listing->items[i].name, name) == 0)
            return true;
    return false;
}

static struct visit *visit_of(struct search *search, const char *path)
{
    struct stat status = { 0 };
    (void)stat(path, &status);
    const struct value key[] = { integer_value((int64_t)status.st_dev),
                                 integer_value((int64_t)status.st_ino) };
    return groups_get(search->visited, key, NULL);
}

/* Adds the files of a folder in a rank's directory, and of the profiler's folders below it. The
 * deepest of those is PROF_x/device_N/summary. */
static void collect_files(struct search *search, struct capture *capture,
                          const struct listing *listing, unsigned depth)
{
    enum { DEEPEST = 3 };
    /* Older releases export into each device's folder, and a later export repeats that. */
    const bool exported = has_folder(listing, "mindstudio_profiler_output");
    for (size_t i = 0; i < listing->count; i++) {
        const struct entry *entry = &listing->items[i];
        if (entry->role != ROLE_COUNT || depth == DEEPEST ||
            !is_profilers_folder(capture, entry->name))
            continue;
        const bool raw =
            is_device_folder(entry->name) || list_has("FRAMEWORK host", ' ', text_of(entry->name));
        capture->raw |= raw;
        if (raw && (exported || !is_device_folder(entry->name)))
            continue;
        struct listing inner = list_directory(entry->path, &search->arena);
        collect_files(search, capture, &inner, depth + 1);
        free(inner.items);
    }
    for (size_t i = 0; i < listing->count; i++)
        if (is_ranks_file(&listing->items[i]))
            add_file(capture, &listing->items[i], &search->arena);
}

void search_metadata(struct search *search, struct capture *capture)
{
    struct listing listing = list_directory(capture->rank_dir, &search->arena);
    for (size_t i = 0; i < listing.count; i++)
        if (listing.items[i].role == ROLE_INFO || listing.items[i].role == ROLE_METADATA)
            add_file(capture, &listing.items[i], &search->arena);
    free(listing.items);
}

/* Makes one capture of two that hold the same run. */
static void merge_captures(struct capture *capture, struct capture *other)
{
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        if (!capture->files[role] && !capture->empty[role]) {
            capture->files[role] = other->files[role];
            capture->empty[role] = other->empty[role];
        }
    }
    capture->raw |= other->raw;
    other->dropped = true;
}

static bool walk(struct search *search, const char *path, bool inside_rank_dir);

static void walk_rank_dir(struct search *search, const char *path, const struct rank_dir *rank_dir,
                          const struct listing *listing)
{
    struct capture *capture = search_add(search, path, rank_dir);
    collect_files(search, capture, listing, 0);
    if (!capture->files[ROLE_INFO])
        search_metadata(search, capture);
    if (rank_dir->rank_is_guess)
        capture_ask_database(capture);

    const size_t count = search->captures.count;
    for (size_t i = 0; i < listing->count; i++) {
        const struct entry *entry = &listing->items[i];
        if (entry->role == ROLE_COUNT && !is_profilers_folder(capture, entry->name))
            walk(search, entry->path, true);
    }

    struct visit *visit = visit_of(search, rank_dir->path);
    if (visit->capture) /* another operand was another of its folders */
        merge_captures(visit->capture, capture);
    else if (search->captures.count > count && !capture->raw && !capture_has_output(capture))
        capture->dropped = true; /* a folder of ranks that is itself named like a rank's */
    else
        visit->capture = capture;
}

/* The capture of that rank, among those from `first` on. */
static struct capture *capture_of_rank(const struct search *search, size_t first, struct value rank)
{
    for (size_t i = search->captures.count; i-- > first;)
        if (value_compare(search->captures.items[i]->identity.rank, rank) == 0)
            return search->captures.items[i];
    return NULL;
}

/* The producer's newest capture of the rank, or else its only capture if that names no rank. */
static struct capture *folder_of_rank(const struct search *search, size_t first, size_t end,
                                      enum producer producer, struct value rank)
{
    struct capture *found = NULL, *last = NULL;
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        struct capture *capture = search->captures.items[i];
        const struct identity identity = capture->identity;
        if (capture->producer != producer || capture->dropped)
            continue;
        if (value_compare(known(identity.rank) ? identity.rank : identity.device, rank) == 0)
            found = capture;
        last = capture;
        count++;
    }
    return count == 1 && !known(last->identity.rank) ? last : found;
}

/* MindSpore's files, and the PROF_* and *_ascend_ms folders beside them, are of one run. */
static struct capture *capture_for_mindspore(const struct search *search, size_t first, size_t end,
                                             struct value rank)
{
    struct capture *framework = folder_of_rank(search, first, end, PRODUCER_FRAMEWORK, rank);
    struct capture *msprof = folder_of_rank(search, first, end, PRODUCER_MSPROF, rank);
    struct capture *capture = framework ? framework : msprof;
    if (framework && msprof && !framework->files[ROLE_MSPROF_OP_SUMMARY])
        merge_captures(framework, msprof);
    if (capture)
        capture->identity.rank = rank;
    return capture;
}

static void add_ranked_file(struct search *search, const char *path, struct rank_dir rank_dir,
                            const struct entry *entry, size_t first_child, size_t first_own)
{
    rank_dir.identity.rank = rank_in_file_name(entry->name);
    struct capture *capture = NULL;
    if (text_starts(text_of(entry->name), "msmonitor"))
        rank_dir.identity.capture = capture_in_name(entry->name, &search->arena);
    else
        capture = capture_of_rank(search, first_own, rank_dir.identity.rank);
    if (!capture && role_is_mindspore(entry->role))
        capture = capture_for_mindspore(search, first_child, first_own, rank_dir.identity.rank);
    if (!capture && entry->role != ROLE_INFO)
        capture = search_add(search, path, &rank_dir);
    if (capture)
        add_file(capture, entry, &search->arena);
}

static bool names_its_capture(const struct entry *entry)
{
    return known(rank_in_file_name(entry->name)) || text_starts(text_of(entry->name), "msmonitor");
}

/* Files outside any rank's directory form one capture for each rank in their names. Files that name
 * no rank join that capture if there is just one, and otherwise form their own. */
static void gather_loose_files(struct search *search, const char *path,
                               const struct rank_dir *rank_dir, const struct listing *listing,
                               size_t first_child)
{
    const size_t first_own = search->captures.count;
    const struct entry *end = listing->items + listing->count;
    for (const struct entry *entry = listing->items; entry < end; entry++)
        if (is_ranks_file(entry) && names_its_capture(entry))
            add_ranked_file(search, path, *rank_dir, entry, first_child, first_own);

    const bool one_rank = search->captures.count == first_own + 1;
    struct capture *rest = one_rank ? search->captures.items[first_own] : NULL;
    for (const struct entry *entry = listing->items; entry < end; entry++) {
        if (!is_ranks_file(entry) || names_its_capture(entry) ||
            (!rest && entry->role >= ROLE_INFO))
            continue;
        if (!rest)
            rest = search_add(search, path, rank_dir);
        add_file(rest, entry, &search->arena);
    }
    if (rest && !one_rank)
        capture_ask_database(rest);
}

static void gather_cluster_files(struct search *search, const char *path, struct rank_dir rank_dir,
                                 const struct listing *listing)
{
    struct capture *capture = NULL;
    rank_dir.identity.rank = UNKNOWN;
    for (size_t i = 0; i < listing->count; i++) {
        if (!role_is_cluster(listing->items[i].role))
            continue;
        capture = capture ? capture : search_add(search, path, &rank_dir);
        add_file(capture, &listing->items[i], &search->arena);
    }
}

/* Returns whether a capture was found. Within a rank's directory, loose files are taken for copies
 * of that rank's files, and ignored. */
static bool walk(struct search *search, const char *path, bool inside_rank_dir)
{
    struct visit *visit = visit_of(search, path);
    if (visit->begun)
        return visit->found;
    visit->begun = true;

    const size_t first = search->captures.count;
    struct listing listing = list_directory(path, &search->arena);
    const struct rank_dir rank_dir = rank_dir_of(path, &search->arena);
    if (rank_dir.producer) {
        walk_rank_dir(search, path, &rank_dir, &listing);
    } else if (listing.count) {
        for (size_t i = 0; i < listing.count; i++)
            if (listing.items[i].role == ROLE_COUNT)
                visit->found |= walk(search, listing.items[i].path, inside_rank_dir);
        if (!inside_rank_dir) {
            gather_loose_files(search, path, &rank_dir, &listing, first);
            gather_cluster_files(search, path, rank_dir, &listing);
            for (size_t i = 0; i < listing.count; i++)
                if (listing.items[i].role == ROLE_GPU_TRACE)
                    APPEND(&search->documents, file_of(&listing.items[i], &search->arena));
        }
    }
    free(listing.items);
    visit->found |= search->captures.count > first;
    return visit->found;
}

bool search_directory(struct search *search, const char *path)
{
    return walk(search, path, false);
}
