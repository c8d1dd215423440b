/* search.c - operands: a file or a stream is a capture of its own, known by its contents. */
#include "search.h"

#include "../db/analysis.h"
#include "../db/database.h"
#include "cluster.h"

#include <dirent.h>
#include <sys/stat.h>

enum { DOCUMENT_SNIFF_BYTES = 64 << 10 };

struct capture *search_add(struct search *search, const char *path, const struct rank_dir *rank_dir)
{
    struct capture *capture = arena_allocate(&search->arena, sizeof *capture);
    *capture = (struct capture){ .identity = rank_dir->identity,
                                 .path = path,
                                 .below = "",
                                 .rank_dir = rank_dir->path,
                                 .producer = rank_dir->producer,
                                 .serial = search->captures.count };
    APPEND(&search->captures, capture);
    return capture;
}

void capture_ask_database(struct capture *capture)
{
    if (!capture->files[ROLE_DATABASE])
        return;
    struct muted muted;
    diag_mute(&muted);
    struct database *database = database_open(capture->files[ROLE_DATABASE]);
    const struct value rank =
        database ? database_sole_integer(database, "RANK_DEVICE_MAP", "rankId") : UNKNOWN;
    if (database_close(database) && known(rank) && rank.integer >= 0)
        capture->identity.rank = rank;
    diag_unmute(&muted);
}

/* ROLE_COUNT, reported, if it cannot be read. */
static enum role role_of_database(const struct file *file)
{
    struct database *database = database_open(file);
    const bool analysis =
        database && !database_has(database, "TASK|CANN_API|STRING_IDS") &&
        database_has(database, "StepTraceTime|CommAnalyzerTime|CommAnalyzerMatrix");
    const bool cluster = database && database_has(database, CLUSTER_TABLES);
    if (!database_close(database))
        return ROLE_COUNT;
    return cluster ? ROLE_CLUSTER_DATABASE : analysis ? ROLE_ANALYSIS_DATABASE : ROLE_DATABASE;
}

/* A cluster's documents start with a group, as "(0, 1)" or "p2p"; a rank's start with a step. */
static bool starts_with_group(struct text head)
{
    const char *quote = memchr(head.at, '"', head.length);
    const struct text key = text_after(head, quote ? (size_t)(quote - head.at) : head.length);
    return text_starts(key, "\"(") || text_starts(key, "\"p2p\"");
}

static enum role role_of_document(struct source *source, enum role by_name)
{
    const enum role trace = role_of_trace(source);
    const struct text head = source_peek(source, DOCUMENT_SNIFF_BYTES);
    if (trace != ROLE_COUNT)
        return trace;
    if (text_starts(text_trim(head), "["))
        return ROLE_TRACE;
    if (text_contains_nocase(head, "\"Communication Time Info\""))
        return starts_with_group(head) ? ROLE_CLUSTER_COMMUNICATION : ROLE_COMMUNICATION;
    if (text_contains_nocase(head, "\"Transport Type\""))
        return starts_with_group(head) ? ROLE_CLUSTER_MATRIX : ROLE_MATRIX;
    const bool name_tells = by_name == ROLE_COMMUNICATION || by_name == ROLE_MATRIX ||
                            by_name == ROLE_INFO || by_name == ROLE_CLUSTER_COMMUNICATION ||
                            by_name == ROLE_CLUSTER_MATRIX;
    return name_tells ? by_name : ROLE_METADATA;
}

/* msprof cuts one timeline into files, by iteration or by size. Given one after another, they are
 * still one capture. */
static bool continues_trace(const struct search *search, const struct rank_dir *rank_dir,
                            const struct file *file)
{
    const struct capture *last =
        search->captures.count ? search->captures.items[search->captures.count - 1] : NULL;
    const struct file *previous =
        last && last->is_file && last->producer ? last->files[ROLE_TRACE] : NULL;
    while (previous && previous->next)
        previous = previous->next;
    if (!previous || !rank_dir->producer || strcmp(last->rank_dir, rank_dir->path) != 0 ||
        role_of_name(path_name(previous->path)) != ROLE_MSPROF_TRACE ||
        role_of_name(path_name(file->path)) != ROLE_MSPROF_TRACE)
        return false;
    ((struct file *)previous)->next = file;
    return true;
}

static void add_capture_of(struct search *search, const char *operand, const struct file *file,
                           enum role role, const struct stream *stream)
{
    struct rank_dir rank_dir = { .rank_is_guess = true };
    if (!is_standard_stream(operand) && file->size != STREAM_SIZE)
        rank_dir = rank_dir_of(path_parent(operand, &search->arena), &search->arena);
    if (role == ROLE_TRACE && continues_trace(search, &rank_dir, file))
        return;
    rank_dir.identity = identity_of_file(operand, &search->arena);

    struct capture *capture = search_add(search, file->name, &rank_dir);
    capture->is_file = true;
    if (rank_dir.producer)
        search_metadata(search, capture);
    capture->files[role] = file;
    if (rank_dir.rank_is_guess && !known(rank_in_file_name(path_name(operand))))
        capture_ask_database(capture);
    if (role == ROLE_GPU_TRACE)
        identify_by_trace(
            capture, file,
            file->size == STREAM_SIZE || is_standard_stream(operand) ? NULL : path_name(operand),
            &search->arena);
    capture->sections = stream->sections;
    if (!stream->reader)
        return;
    capture->table_kind = reader_layout(stream->reader)->kind;
    /* Some of MindSpore's tables give records of a kind that their header does not name. */
    const enum role by_name = role_of_name(path_name(operand));
    if (role_is_mindspore(by_name) && !file->reader)
        capture->files[by_name] = file;
}

/* NULL, reported, if the file cannot be read to its end. */
static const char *list_sections(const struct file *file, struct arena *arena)
{
    struct buffer kinds = { 0 };
    struct sections sections = { file_open(file), .kinds_met = &kinds };
    while (sections.stream && sections_next(&sections))
        continue;
    const bool whole = sections.stream && !sections.stream->failed;
    const char *list = whole ? text_copy(arena, buffer_text(&kinds)).at : NULL;
    sections_close(&sections);
    source_close(sections.stream);
    buffer_free(&kinds);
    return list;
}

/* Returns the file's role, or ROLE_COUNT after a message. */
static enum role identify(struct search *search, struct stream *stream, struct file *file)
{
    const enum content content = stream->source->content;
    if (content == CONTENT_EMPTY) {
        if (file->size == STREAM_SIZE)
            diag_warn("%s: the input is empty", file->name);
        else
            diag_error("%s: the file is empty (0 bytes); copy or export it again", file->name);
        return ROLE_COUNT;
    }
    const bool has_sections = holds_several_kinds(stream->source);
    if (!has_sections && (content == CONTENT_TABLE || content == CONTENT_NDJSON)) {
        stream->reader =
            reader_open(stream->source, (struct candidates){ { search->wanted }, all_kinds });
        return stream->reader ? ROLE_TABLE : ROLE_COUNT;
    }
    const enum role by_name = role_of_name(path_name(file->path));
    const enum role role =
        content == CONTENT_DOCUMENT ? role_of_document(stream->source, by_name) : ROLE_DATABASE;
    if (file->size == STREAM_SIZE) {
        file->path = source_save(stream->source);
        if (!file->path)
            return ROLE_COUNT;
    }
    if (has_sections) {
        stream->sections = list_sections(file, &search->arena);
        return stream->sections ? ROLE_TABLE : ROLE_COUNT;
    }
    return role == ROLE_DATABASE ? role_of_database(file) : role;
}

static void search_file(struct search *search, const char *path, const struct stat *status)
{
    const bool regular = S_ISREG(status->st_mode);
    const char *name = is_standard_stream(path) ? "stdin" : path;
    struct file *file = arena_allocate(&search->arena, sizeof *file);
    *file = (struct file){ .path = path,
                           .name = search->label ? search->label : name,
                           .size = regular ? (uint64_t)status->st_size : STREAM_SIZE };
    struct stream stream = { .source = file_open(file) };
    if (!stream.source)
        return;

    const enum role role = identify(search, &stream, file);
    if (!regular)
        file->reader = stream.reader;
    if (role != ROLE_COUNT)
        add_capture_of(search, search->label ? "-" : path, file, role, &stream);
    if (regular) {
        reader_close(stream.reader);
        source_close(stream.source);
    } else {
        APPEND(&search->streams, stream);
    }
}

/* Unknown ranks come last, and lone files stay in the order of the operands. */
static int compare_captures(const void *left, const void *right)
{
    const struct capture *a = *(struct capture *const *)left, *b = *(struct capture *const *)right;
    int order = value_compare(a->identity.rank, b->identity.rank);
    if (!order)
        order = value_compare(a->identity.capture, b->identity.capture);
    return order ? order : COMPARE(a->serial, b->serial);
}

static int is_shown(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static void refuse_directory(const char *path)
{
    enum { NAMES_SHOWN = 3 };
    struct dirent **entries = NULL;
    struct buffer found = { 0 };
    const int count = scandir(path, &entries, is_shown, versionsort);
    for (int i = 0; i < count; i++) {
        if (i <= NAMES_SHOWN)
            buffer_printf(&found, "%s%s", i ? ", " : "",
                          i < NAMES_SHOWN ? entries[i]->d_name : "...");
        free(entries[i]);
    }
    diag_error(
        "%s: no profile here: found %s, and no ASCEND_PROFILER_OUTPUT or PROF_* folder or "
        "file named as the profilers name them, nor a trace; give a renamed file by its path",
        path, found.length ? buffer_string(&found) : "nothing");
    free(entries);
    buffer_free(&found);
}

static void search_operand(struct search *search, const char *path)
{
    struct stat status = { 0 };
    if (is_standard_stream(path) || stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        search_file(search, path, &status);
        return;
    }
    const size_t first = search->captures.count;
    const bool found = search_directory(search, path);
    if (!search_loose_traces(search, found) && !found)
        refuse_directory(path);
    for (size_t i = first; i < search->captures.count; i++) {
        struct capture *capture = search->captures.items[i];
        const char *below = capture->path + strlen(path);
        capture->below = below + strspn(below, "/");
        const char *dir =
            capture->is_loose_trace ? path_parent(capture->below, &search->arena) : capture->below;
        capture->identity.dir = path_value(*dir ? dir : ".", &search->arena);
    }
}

static bool has_cluster_files(const struct capture *capture)
{
    for (enum role role = ROLE_CLUSTER_STEPS; role_is_cluster(role); role++)
        if (capture->files[role])
            return true;
    return false;
}

void search_operands(struct search *search, const char *const *paths, size_t count)
{
    search->visited = groups_new(2, sizeof(struct visit));
    for (size_t i = 0; i < count; i++)
        search_operand(search, paths[i]);
    size_t kept = 0;
    for (size_t i = 0; i < search->captures.count; i++)
        if (!search->captures.items[i]->dropped)
            search->captures.items[kept++] = search->captures.items[i];
    search->captures.count = kept;
    for (size_t i = 0; i < kept; i++)
        if (has_cluster_files(search->captures.items[i]))
            search->captures.items[i]->members = cluster_ranks(search->captures.items[i], NULL);
    sort_array(search->captures.items, search->captures.count, sizeof *search->captures.items,
               compare_captures);
}

void search_free(struct search *search)
{
    for (size_t i = 0; i < search->streams.count; i++) {
        reader_close(search->streams.items[i].reader);
        source_close(search->streams.items[i].source);
    }
    free(search->streams.items);
    for (size_t i = 0; i < search->captures.count; i++)
        groups_free(search->captures.items[i]->members);
    free(search->captures.items);
    free(search->documents.items);
    groups_free(search->visited);
    arena_free(&search->arena);
}
