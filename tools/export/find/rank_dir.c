/* rank_dir.c - the rank, capture and device that a path implies.
 * Users rename directories, so a rank's directory is known by what it holds. */
#include "rank_dir.h"

#include "roles.h"

#include <dirent.h>

/* A larger directory is not a rank's, and is not listed to its end. */
enum { MAX_RANK_DIR_ENTRIES = 256 };

static size_t count_digits(const char *string)
{
    return strspn(string, "0123456789");
}

/* The N of a name that is `prefix`, N and `suffix`. */
static struct value number_between(const char *name, const char *prefix, const char *suffix)
{
    if (!text_starts(text_of(name), prefix))
        return UNKNOWN;
    name += strlen(prefix);
    return file_name_is(name + count_digits(name), suffix) ? leading_rank(name) : UNKNOWN;
}

/* MindSpore's `profiler` directory may hold several ranks, told apart by its files' names. */
static struct value rank_in_mindspore_name(const char *name)
{
    return role_is_mindspore(role_of_name(name)) ? leading_rank(name + strcspn(name, "0123456789"))
                                                 : UNKNOWN;
}

static struct value rank_in_database_name(const char *name)
{
    if (text_starts(text_of(name), "msmonitor_"))
        return number_between(strrchr(name, '_'), "_", ".db");
    const struct value rank = number_between(name, "ascend_pytorch_profiler_", ".db");
    return known(rank) ? rank : number_between(name, "ascend_mindspore_profiler_", ".db");
}

static struct value rank_in_info_name(const char *name)
{
    return number_between(name, "profiler_info_", ".json");
}

struct value rank_in_file_name(const char *name)
{
    struct value rank = rank_in_database_name(name);
    if (!known(rank))
        rank = rank_in_info_name(name);
    return known(rank) ? rank : rank_in_mindspore_name(name);
}

struct value rank_in_directory_name(const char *name)
{
    const size_t word = strlen("rank");
    if (strlen(name) <= word || !text_is_nocase((struct text){ name, word }, "rank"))
        return UNKNOWN;
    return leading_rank(name + word + (name[word] == '_' || name[word] == '-'));
}

struct value device_of_timeline(const char *path)
{
    struct arena arena = { 0 };
    const char *folder = path_parent(path, &arena);
    const struct value device =
        strcmp(path_name(folder), "timeline") == 0
            ? number_between(path_name(path_parent(folder, &arena)), "device_", "")
            : UNKNOWN;
    arena_free(&arena);
    return device;
}

struct value capture_in_name(const char *name, struct arena *arena)
{
    struct text time = { 0 };
    for (struct text rest = text_of(name), word; text_split(&rest, '_', &word);)
        if ((word.length == strlen("yyyymmddHHMMSS") ||
             word.length == strlen("yyyymmddHHMMSSmmm")) &&
            text_starts(word, "20") && count_digits(word.at) == word.length)
            time = word;
    return time.length ? value_copy(arena, text_value(time)) : path_value(name, arena);
}

/* A number that is known only as long as all the values added agree. */
struct unique_number {
    struct value value;
    bool several;
};

static void unique_number_add(struct unique_number *unique, struct value number)
{
    if (!known(number))
        return;
    unique->several |= known(unique->value) && unique->value.integer != number.integer;
    unique->value = unique->several ? UNKNOWN : number;
}

/* What the names of one directory's entries show about it. */
struct contents {
    struct unique_number info_rank, database_rank, device;
    const char *msprof_folder; /* the newest */
    bool framework_folder, info, mindspore, msprof_output, host;
};

static bool is_msprof_name(const char *name)
{
    return text_starts(text_of(name), "PROF_") && is_digit(name[strlen("PROF_")]);
}

static void contents_add(struct contents *contents, const char *name, struct arena *arena)
{
    unique_number_add(&contents->info_rank, rank_in_info_name(name));
    unique_number_add(&contents->database_rank, rank_in_database_name(name));
    unique_number_add(&contents->device, number_between(name, "device_", ""));
    contents->framework_folder |=
        !strcmp(name, "ASCEND_PROFILER_OUTPUT") || !strcmp(name, "FRAMEWORK");
    contents->info |= file_name_is(name, "profiler_info.json") || known(rank_in_info_name(name));
    contents->mindspore |= known(rank_in_mindspore_name(name));
    contents->msprof_output |= !strcmp(name, "mindstudio_profiler_output");
    contents->host |= !strcmp(name, "host");
    if (is_msprof_name(name) &&
        (!contents->msprof_folder || strcmp(name, contents->msprof_folder) > 0))
        contents->msprof_folder = text_copy(arena, text_of(name)).at;
}

static struct contents contents_of(const char *path, struct arena *arena)
{
    struct contents contents = { 0 };
    DIR *directory = opendir(path);
    if (!directory)
        return contents;
    size_t count = 0;
    for (const struct dirent *entry; count <= MAX_RANK_DIR_ENTRIES && (entry = readdir(directory));
         count++)
        contents_add(&contents, entry->d_name, arena);
    closedir(directory);
    return count > MAX_RANK_DIR_ENTRIES ? (struct contents){ 0 } : contents;
}

static enum producer producer_of(const char *path, const struct contents *contents)
{
    const struct text name = text_of(path_name(path));
    if (contents->framework_folder || text_ends(name, "_ascend_pt") ||
        text_ends(name, "_ascend_ms") ||
        (contents->info && !contents->info_rank.several && !contents->mindspore))
        return PRODUCER_FRAMEWORK;
    if (contents->msprof_output || is_msprof_name(name.at) ||
        (contents->host && (known(contents->device.value) || contents->device.several)))
        return PRODUCER_MSPROF;
    return PRODUCER_UNKNOWN;
}

static struct value rank_after_key(struct json *json)
{
    int64_t rank;
    const enum json_token token = json_next(json);
    const bool valid = (token == JSON_STRING || token == JSON_NUMBER) &&
                       parse_integer(json->text, &rank) && rank >= 0;
    return valid ? integer_value(rank) : UNKNOWN;
}

/* A damaged file gives no rank. The damage is reported where the rest of it is read. */
static struct value rank_in_json(const char *path, const char *key, unsigned depth)
{
    char *packed = format("%s.gz", path);
    struct muted muted;
    diag_mute(&muted);
    path = is_regular_file(path) ? path : packed;
    struct source *source = is_regular_file(path) ? source_open(path, NULL) : NULL;
    free(packed);
    struct value rank = UNKNOWN;
    if (source) {
        struct json json;
        json_open(&json, source);
        for (enum json_token token; !known(rank) && (token = json_next(&json)) > JSON_END;)
            if (token == JSON_KEY && json.depth == depth && text_is(json.text, key))
                rank = rank_after_key(&json);
        json_close(&json);
        source_close(source);
    }
    diag_unmute(&muted);
    return rank;
}

static struct value rank_of_framework(const char *path, const struct contents *contents,
                                      struct arena *arena)
{
    struct value rank =
        contents_of(path_join(path, "ASCEND_PROFILER_OUTPUT", arena), arena).database_rank.value;
    if (!known(rank))
        rank = contents->info_rank.value;
    if (!known(rank))
        rank = contents->database_rank.value;
    if (!known(rank))
        rank = rank_in_json(path_join(path, "profiler_info.json", arena), "rank_id", 1);
    if (!known(rank))
        rank = rank_in_json(path_join(path, "profiler_metadata.json", arena), "rank", 2);
    return rank;
}

static void identity_from_msprof(struct identity *identity, const char *path, struct arena *arena)
{
    identity->device = contents_of(path, arena).device.value;
    if (known(identity->rank) || !known(identity->device))
        return;
    const long long device = identity->device.integer;
    char *info = format("%s/device_%lld/info.json.%lld", path, device, device);
    identity->rank = rank_in_json(info, "rank_id", 1);
    free(info);
}

/* A path to the same directory that ends in its name. A link keeps the name it was given. */
static const char *named_path(const char *path, struct arena *arena)
{
    struct text trimmed = text_of(path);
    while (trimmed.length > 1 && text_ends(trimmed, "/"))
        trimmed.length--;
    path = text_copy(arena, trimmed).at;
    const char *name = path_name(path);
    return !strcmp(name, ".") || !strcmp(name, "..") ? real_path(path, arena) : path;
}

static const char *named_parent(const char *path, struct arena *arena)
{
    return named_path(path_parent(path, arena), arena);
}

static bool was_made_by(const char *path, enum producer producer, struct arena *arena)
{
    const struct contents contents = contents_of(path, arena);
    return producer_of(path, &contents) == producer;
}

/* If `path` is a folder that the profiler makes in a rank's directory, returns that directory. */
static const char *enclosing_rank_dir(const char *path, struct arena *arena)
{
    const char *name = path_name(path), *parent = named_parent(path, arena);
    if (!strcmp(name, "ASCEND_PROFILER_OUTPUT"))
        return parent;
    if ((!strcmp(name, "summary") || !strcmp(name, "timeline")) &&
        known(number_between(path_name(parent), "device_", "")))
        path = named_parent(parent, arena);
    else if (!strcmp(name, "mindstudio_profiler_output") ||
             (!strcmp(name, "analyze") && was_made_by(parent, PRODUCER_MSPROF, arena)))
        path = parent;
    parent = named_parent(path, arena);
    return is_msprof_name(path_name(path)) && was_made_by(parent, PRODUCER_FRAMEWORK, arena)
               ? parent
               : path;
}

/* Of several kernels, `msprof op` puts each launch into OPPROF_TIME_ID/KERNEL/NUMBER. */
static const char *name_of_capture(const char *path, struct arena *arena)
{
    const char *run = strstr(path, "/OPPROF_");
    return run && is_digit(*path_name(path))
               ? text_copy(arena, (struct text){ run + 1, strcspn(run + 1, "/") }).at
               : path_name(path);
}

struct rank_dir rank_dir_of(const char *directory, struct arena *arena)
{
    const char *given = enclosing_rank_dir(named_path(directory, arena), arena);
    struct rank_dir rank_dir = { .path = real_path(given, arena) };
    const struct contents contents = contents_of(rank_dir.path, arena);
    struct identity *identity = &rank_dir.identity;

    rank_dir.producer = producer_of(rank_dir.path, &contents);
    identity->capture = capture_in_name(name_of_capture(rank_dir.path, arena), arena);
    if (rank_dir.producer == PRODUCER_FRAMEWORK)
        identity->rank = rank_of_framework(rank_dir.path, &contents, arena);
    if (rank_dir.producer == PRODUCER_FRAMEWORK && contents.msprof_folder)
        identity_from_msprof(identity, path_join(rank_dir.path, contents.msprof_folder, arena),
                             arena);
    else if (rank_dir.producer)
        identity_from_msprof(identity, rank_dir.path, arena);
    rank_dir.rank_is_guess = !known(identity->rank);
    if (!known(identity->rank))
        identity->rank = rank_in_directory_name(path_name(rank_dir.path));
    if (!known(identity->rank))
        identity->rank = rank_in_directory_name(path_name(given));
    if (!known(identity->rank) && rank_dir.producer)
        identity->rank = rank_in_directory_name(path_name(path_parent(rank_dir.path, arena)));
    return rank_dir;
}

struct identity identity_of_file(const char *path, struct arena *arena)
{
    if (is_standard_stream(path))
        return (struct identity){ 0 };
    const char *name = path_name(path);
    const struct rank_dir rank_dir = rank_dir_of(path_parent(path, arena), arena);
    if (rank_dir.producer)
        return rank_dir.identity;

    const struct value named = rank_in_file_name(name);
    const bool in_ranks_directory =
        known(rank_dir.identity.rank) || known(rank_in_mindspore_name(name));
    return (struct identity){ .rank = known(named) ? named : rank_dir.identity.rank,
                              .capture = in_ranks_directory ? rank_dir.identity.capture : UNKNOWN };
}
