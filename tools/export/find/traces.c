/* traces.c - traces that are known by their contents. torch.profiler leaves the naming to its user,
 * and writes one file for each rank. */
#include "../trace/document.h"
#include "search.h"

/* PyTorch lists the host's cards and the job's groups before the events. */
enum { SNIFF_BYTES = 64 << 10 };

/* Takes the extension off, in whatever case it is written. False if the name has another. */
static bool take_extension(struct text *name, const char *extension)
{
    const size_t stem = name->length - MIN(name->length, strlen(extension));
    if (!text_is_nocase(text_after(*name, stem), extension))
        return false;
    name->length = stem;
    return true;
}

static bool take_json(struct text *name)
{
    *name = without_suffix(*name, ".gz");
    return take_extension(name, ".json");
}

bool may_name_a_trace(const char *name)
{
    struct text stem = text_of(name);
    return take_json(&stem);
}

static bool names_a_trace(const char *name)
{
    struct text stem = text_of(name);
    return take_json(&stem) && take_extension(&stem, ".pt.trace");
}

enum role role_of_trace(struct source *source)
{
    static const char *const keys_of_gpu[] = { "\"deviceProperties\"",
                                               "\"distributedInfo\"",
                                               "\"schemaVersion\"",
                                               "\"baseTimeNanoseconds\"",
                                               "\"External id\"",
                                               "\"Ev Idx\"",
                                               "\"correlation\"",
                                               "\"cuda_runtime\"",
                                               "\"stream\"",
                                               "\"ac2g\"",
                                               "\"GPU 0\"" };
    struct text head = source_peek(source, SNIFF_BYTES);
    head.length = MIN(head.length, SNIFF_BYTES);
    if (names_a_trace(source->name) && !text_starts(text_trim(head), "["))
        return ROLE_GPU_TRACE;
    if (source->content != CONTENT_DOCUMENT ||
        !(text_contains(head, "\"traceEvents\"") || text_contains(head, "\"deviceProperties\"") ||
          text_contains(head, "\"pg_config\"") ||
          (text_starts(text_trim(head), "[") && text_contains(head, "\"ph\""))))
        return ROLE_COUNT;
    for (size_t i = 0; i < COUNT_OF(keys_of_gpu); i++)
        if (text_contains(head, keys_of_gpu[i]))
            return ROLE_GPU_TRACE;
    return ROLE_TRACE;
}

void identify_by_trace(struct capture *capture, const struct file *file, const char *name,
                       struct arena *arena)
{
    struct identity *identity = &capture->identity;
    if (name) {
        struct text stem = text_of(name);
        take_json(&stem);
        take_extension(&stem, ".pt.trace");
        identity->capture = path_value(text_copy(arena, stem).at, arena);
        if (known(rank_in_directory_name(name)))
            identity->rank = rank_in_directory_name(name);
    }
    if (!capture->files[ROLE_GPU_TRACE])
        return;

    struct document document = { .is_pytorchs = true };
    struct muted muted;
    diag_mute(&muted);
    struct source *source = file_open(file);
    if (source)
        document_read(&document, source);
    source_close(source);
    diag_unmute(&muted);
    capture->rank_may_follow = !known(document.rank);
    if (known(document.rank))
        identity->rank = document.rank;
}

/* One that cannot be opened is reported, as it may be a rank's. */
static enum role role_of_loose_file(const struct file *file)
{
    struct source *source = file->size ? file_open(file) : NULL;
    const enum role role = source ? role_of_trace(source) : ROLE_COUNT;
    source_close(source);
    if (!file->size)
        (names_a_trace(file->name) ? diag_bad : diag_warn)(
            "%s: the file is empty (0 bytes); copy or export it again", file->name);
    return role;
}

bool search_loose_traces(struct search *search, bool has_other_captures)
{
    const size_t first = search->captures.count;
    for (size_t i = 0; i < search->documents.count; i++) {
        const struct file *file = search->documents.items[i];
        if (has_other_captures && names_a_trace(file->name)) {
            diag_warn("%s is passed over, with any like it, for the Ascend profile in the same "
                      "directory; give such traces by themselves",
                      file->name);
            break;
        }
        const enum role role = has_other_captures ? ROLE_COUNT : role_of_loose_file(file);
        if (role == ROLE_COUNT)
            continue;
        const struct rank_dir folder =
            rank_dir_of(path_parent(file->path, &search->arena), &search->arena);
        struct capture *capture = search_add(search, file->path, &folder);
        capture->files[role] = file;
        capture->is_loose_trace = true;
        identify_by_trace(capture, file, path_name(file->path), &search->arena);
    }
    search->documents.count = 0;
    return search->captures.count > first;
}
