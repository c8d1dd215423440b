/* child.c - starting prof-export, and both ends of the requests to it. */
#include "child.h"

#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/socket.h>
#include <unistd.h>

struct child {
    struct process process;
    int requests;
    struct sections answers;
    FILE *cached; /* the records of the current section, or NULL */
    bool failed;
};

/* `mode` is an option, which this frees. Returns 0, or the reason why it could not be started. */
static int spawn(struct child *child, const struct options *options, char *mode, const char *label,
                 const char *const *paths, size_t count)
{
    struct words words = { 0 };
    words_add(&words, "prof-export");
    APPEND(&words, mode);
    APPEND(&words, format("--jobs=%u", options->jobs));
    words_add_option(&words, "label", label);
    words_add_option(&words, "shard", options->shard);
    words_add_option(&words, "callers-output", options->output);
    words_add_switch(&words, "--quiet", diag_settings.quiet);
    words_add_switch(&words, "--strict", diag_settings.strict);
    words_add_switch(&words, "--skip-bad", diag_settings.skip_bad);
    words_add(&words, "--");
    for (size_t i = 0; i < count; i++)
        words_add(&words, paths[i]);

    const int error = process_start(&child->process, &words, STDERR_FILENO);
    child->answers = (struct sections){ child->process.output, true };
    return error;
}

static void wait_for(struct child *child)
{
    const int status = process_wait(&child->process);
    child->failed |= status != 0;
    process_adopt_status("prof-export", status);
}

struct child *child_start(const struct options *options, const char *const *paths, size_t count,
                          const char *label)
{
    /* Unlike a pipe, a socket can be written without the risk of SIGPIPE. */
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0 || fcntl(ends[0], F_SETFD, FD_CLOEXEC) != 0)
        diag_fatal("cannot make a socket for prof-export: %s", strerror(errno));
    struct child *child = allocate(1, sizeof *child);
    child->requests = ends[0];
    const int error = spawn(child, options, format("--requests=%d", ends[1]), label, paths, count);
    if (error)
        diag_fatal("cannot start prof-export, which reads directories and databases: %s; put it "
                   "beside this program or on PATH",
                   strerror(error));
    close(ends[1]);
    return child;
}

void child_finish(struct child *child)
{
    if (!child)
        return;
    close(child->requests);
    scratch_close(child->cached);
    sections_close(&child->answers);
    wait_for(child);
    source_close(child->answers.stream);
    free(child);
}

bool child_failed(const struct child *child)
{
    return child->failed;
}

/* An empty field stands for NULL. */
static void put_field(struct buffer *row, const char *field)
{
    buffer_add_string(row, field ? field : "");
    buffer_add_char(row, '\0');
}

static const char *take_field(struct source *source, struct arena *arena)
{
    struct text ahead = source_peek(source, 1);
    for (size_t seen = 0; ahead.length > seen && !memchr(ahead.at, '\0', ahead.length);)
        ahead = source_peek(source, (seen = ahead.length) + 1);
    const struct text field = { ahead.at, strnlen(ahead.at, ahead.length) };
    source_skip(source, MIN(field.length + 1, ahead.length));
    return field.length ? text_copy(arena, field).at : NULL;
}

static struct value take_number(struct source *source, struct arena *arena)
{
    const char *field = take_field(source, arena);
    int64_t number;
    return field && parse_integer(text_of(field), &number) ? integer_value(number) : UNKNOWN;
}

#define REQUEST_TEXTS(request)                                                                \
    &(request)->kinds, &(request)->columns, &(request)->selection.ranks,                      \
        &(request)->selection.steps, &(request)->selection.name, &(request)->selection.where, \
        &(request)->expected.ranks, &(request)->expected.steps

void child_ask(struct child *child, const struct export_request *request)
{
    const char *const *const texts[] = { REQUEST_TEXTS(request) };
    const struct range time = request->selection.time;
    const int64_t numbers[] = { request->may_lack,
                                request->expected.is_partial,
                                request->expected.facts,
                                request->expected.launch_columns,
                                time.given,
                                time.min,
                                time.max };
    struct buffer row = { 0 };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        put_field(&row, *texts[i]);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        buffer_printf(&row, "%" PRId64 "%c", numbers[i], '\0');
    /* This fails only if the child has ended, which child_next() finds and reports. */
    send(child->requests, row.bytes, row.length, MSG_NOSIGNAL);
    buffer_free(&row);
}

bool request_receive(struct source *requests, struct export_request *request, struct arena *arena)
{
    const char **const texts[] = { REQUEST_TEXTS(request) };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = take_field(requests, arena);
    request->may_lack = take_number(requests, arena).integer;
    request->expected.is_partial = take_number(requests, arena).integer;
    request->expected.facts = (unsigned)take_number(requests, arena).integer;
    request->expected.launch_columns = (unsigned)take_number(requests, arena).integer;
    request->selection.time.given = take_number(requests, arena).integer;
    request->selection.time.min = take_number(requests, arena).integer;
    request->selection.time.max = take_number(requests, arena).integer;
    return request->kinds != NULL;
}

static FILE *open_cached(const char *place)
{
    char *name;
    const uint64_t offset = strtoull(place, &name, 10);
    char *path = format("%s/%s", getenv("PROF_CACHE"), name + 1);
    FILE *file = fopen(path, "re");
    if (!file)
        diag_fatal("%s: cannot read a temporary file: %s", path, strerror(errno));
    free(path);
    scratch_seek(file, offset);
    return file;
}

struct source *child_next(struct child *child)
{
    scratch_close(child->cached);
    child->cached = NULL;
    struct source *section = sections_next(&child->answers);
    if (section && strcmp(section->section, "cached") == 0) {
        child->cached = open_cached(section->name);
        section = sections_next(&child->answers);
    }
    if (section && strcmp(section->section, "end") != 0) {
        section->record_file = child->cached;
        return section;
    }
    if (!section)
        wait_for(child);
    child->failed |= !section || strcmp(section->name, "0") != 0;
    if (child->failed)
        diag_adopt(EXIT_BAD_DATA);
    sections_close(&child->answers);
    return NULL;
}

void child_identify(const struct options *options, const char *const *paths, size_t count,
                    struct identity *identities, struct arena *arena)
{
    struct child child = { 0 };
    const int error = spawn(&child, options, format("--identify"), NULL, paths, count);
    if (error)
        diag_warn("cannot start prof-export: %s; so no file gets a rank from its directory",
                  strerror(error));
    for (size_t i = 0; i < count; i++) {
        identities[i].rank = take_number(child.answers.stream, arena);
        identities[i].capture = string_value(take_field(child.answers.stream, arena));
        identities[i].device = take_number(child.answers.stream, arena);
        identities[i].dir = string_value(take_field(child.answers.stream, arena));
    }
    wait_for(&child);
    source_close(child.answers.stream);
}
