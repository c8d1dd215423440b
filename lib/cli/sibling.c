/* sibling.c - running another filter, and reading its records. Holds its messages meanwhile. */
#include "sibling.h"

#include "process.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

struct sibling {
    struct sibling_request request;
    struct process process;
    int messages; /* a file in memory, which unlike a pipe never keeps its writer waiting */
    int error;    /* why it could not be started, or 0 */
};

/* A caution reads like any other warning, so under --strict the sibling itself must judge. */
static bool is_strict(const struct sibling_request *request)
{
    return diag_settings.strict && !request->is_quiet && !request->is_muted;
}

static struct words command_line(const struct options *options,
                                 const struct sibling_request *request)
{
    struct words words = { 0 };
    for (const char *const *word = request->words; *word; word++)
        words_add(&words, *word);

    struct buffer columns = { 0 };
    for (size_t i = 0; i < request->column_count; i++)
        buffer_printf(&columns, "%s%s", i ? "," : "", request->columns[i].name);
    words_add_option(&words, "columns", buffer_string(&columns));
    buffer_free(&columns);

    APPEND(&words, format("--jobs=%u", options->jobs));
    words_add_option(&words, "rank", request->ranks);
    words_add_option(&words, "step", request->steps);
    words_add_switch(&words, "--skip-bad", diag_settings.skip_bad);
    words_add_switch(&words, "--strict", is_strict(request));
    words_add_switch(&words, "--quiet", request->is_quiet);
    words_add_switch(&words, "--if-any", request->may_lack);
    words_add(&words, "--");
    for (size_t i = 0; i < request->path_count; i++)
        words_add(&words, request->paths[i]);
    return words;
}

struct sibling *sibling_start(const struct options *options, const struct sibling_request *request)
{
    struct sibling *sibling = allocate(1, sizeof *sibling);
    sibling->request = *request;
    sibling->messages = memfd_create("messages", MFD_CLOEXEC);
    if (sibling->messages < 0)
        diag_fatal("cannot keep the messages of %s: %s", request->words[0], strerror(errno));
    struct words words = command_line(options, request);
    sibling->error = process_start(&sibling->process, &words, sibling->messages);
    return sibling;
}

static bool read_records(struct sibling *sibling, struct consumer consumer)
{
    struct source *output = sibling->process.output;
    if (!source_peek(output, 1).length)
        return true;
    output->content = CONTENT_TABLE;
    const struct kind kind = { .name = output->name,
                               .columns = sibling->request.columns,
                               .count = sibling->request.column_count };
    struct schema schema;
    schema_init(&schema, &kind);
    for (size_t column = 0; column < kind.count; column++)
        SCHEMA_WANT(&schema, column);
    consumer.schema = &schema;

    struct reader *reader = reader_open(output, (struct candidates){ { &kind } });
    const bool whole = reader && reader_run(reader, &consumer, (struct read_settings){ .jobs = 1 });
    reader_close(reader);
    schema_free(&schema);
    return whole;
}

/* A line is "prof-NAME: warning: text", or "prof-NAME: text" for an error. */
static void repeat_message(const struct sibling_request *request, struct text line, bool passed)
{
    struct text tool;
    if (text_starts(line, "prof-") && text_contains(line, ": "))
        text_split(&line, ' ', &tool);
    const bool is_warning = text_starts(line, "warning: ");
    line = without_prefix(line, "warning: ");

    struct buffer message = { 0 };
    while (line.length) {
        const bool at_path = request->label && text_starts(line, request->paths[0]);
        if (at_path)
            buffer_add_string(&message, request->label);
        else
            buffer_add_char(&message, line.at[0]);
        line = text_after(line, at_path ? strlen(request->paths[0]) : 1);
    }
    (!is_warning ? diag_error : passed ? diag_caution : diag_warn)("%s", buffer_string(&message));
    buffer_free(&message);
}

static void repeat_messages(const struct sibling_request *request, struct source *messages,
                            bool passed)
{
    for (struct text rest = source_peek(messages, MAX_RECORD_BYTES), line;
         text_split(&rest, '\n', &line);)
        if (line.length)
            repeat_message(request, line, passed);
}

bool sibling_finish(struct sibling *sibling, void (*take)(void *context, const struct record *),
                    void *context)
{
    const char *tool = sibling->process.output->name;
    const bool whole = read_records(sibling, (struct consumer){ .context = context, .take = take });
    const int status = process_wait(&sibling->process), error = sibling->error;

    lseek(sibling->messages, 0, SEEK_SET);
    struct source *messages = source_adopt(sibling->messages, tool);
    if (!sibling->request.is_muted) {
        if (error)
            diag_error("cannot start %s: %s; put it beside this program or on PATH", tool,
                       strerror(error));
        repeat_messages(&sibling->request, messages, !status);
        process_adopt_status(tool, status);
    }
    source_close(messages);
    source_close(sibling->process.output);
    free(sibling);
    return whole && !status && !error;
}
