/* input.c - deciding who reads each operand, and which consumer gets its records. */
#include "input.h"

#include "base/diag.h"
#include "base/temporary.h"
#include "child.h"
#include "query.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_CONSUMERS = 16, NAMES_SHOWN = 6 };

struct input {
    const struct options *options;
    const struct consumer *consumers;
    size_t count;
    const struct kind *kinds[MAX_CONSUMERS]; /* of the consumers that have one */
    char *columns[MAX_CONSUMERS];            /* what each wants, for prof-export */
    size_t kind_count;
    bool if_any, each_kind, complete;
};

bool input_is_profile(const char *path)
{
    struct stat status;
    if (is_standard_stream(path) || stat(path, &status) != 0)
        return false;
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode);
    struct muted muted;
    diag_mute(&muted);
    struct source *source = source_open(path, NULL);
    const bool database = source && source->content == CONTENT_DATABASE;
    source_close(source);
    diag_unmute(&muted);
    return database;
}

bool input_is_all_profiles(const struct options *options)
{
    for (size_t i = 0; i < options->path_count; i++)
        if (!input_is_profile(options->paths[i]))
            return false;
    return options->path_count > 0;
}

bool input_is_stdin(const struct options *options)
{
    for (size_t i = 0; i < options->path_count; i++)
        if (is_standard_stream(options->paths[i]))
            return true;
    return options->path_count == 0;
}

struct options input_beside(const struct options *options, const char *file)
{
    struct options beside = *options;
    beside.paths = allocate(options->path_count + 1, sizeof *beside.paths);
    beside.paths[0] = file;
    beside.path_count = file != NULL;
    beside.shard = file ? NULL : options->shard;
    for (size_t i = 0; i < options->path_count && !file; i++)
        if (input_is_profile(options->paths[i]))
            beside.paths[beside.path_count++] = options->paths[i];
    return beside;
}

static char *wanted_names(const struct schema *schema)
{
    struct buffer names = { 0 };
    for (size_t i = 0; i < schema->count; i++)
        if (schema->wanted[i] && (i < schema->kind->count || !schema->columns[i].optional))
            buffer_printf(&names, "%s%s", names.length ? "," : "", schema->columns[i].name);
    buffer_string(&names);
    return names.bytes;
}

static char *kind_names(const struct input *input, const char *between)
{
    struct buffer names = { 0 };
    for (size_t i = 0; i < input->kind_count; i++)
        buffer_printf(&names, "%s%s", i ? between : "", input->kinds[i]->name);
    buffer_string(&names);
    return names.bytes;
}

/* With NULL, the consumer that takes any kind. */
static const struct consumer *consumer_for(const struct input *input, const struct kind *kind)
{
    for (size_t i = 0; i < input->count; i++)
        if (input->consumers[i].schema->kind == kind)
            return &input->consumers[i];
    return NULL;
}

static void read_child(struct input *input, const struct request *request, const struct kind *kind)
{
    struct child child = child_start(input->options, request);
    if (child.output && child.output->content != CONTENT_EMPTY) {
        struct reader *reader = reader_open(child.output, &kind, 1);
        if (reader)
            reader_assume(reader, kind);
        input->complete &= reader && reader_run(reader, consumer_for(input, kind), NULL,
                                                (struct identity){ 0 }, input->options->jobs);
        reader_close(reader);
    }
    input->complete &= child_finish(&child);
}

static void read_through_export(struct input *input, const char *const *paths, size_t count,
                                const char *label)
{
    if (!input->kind_count) {
        diag_error("%s: expected records, found a profile; try prof-export kernels PATH | %s",
                   label ? label : paths[0], input->options->command->name);
        input->complete = false;
    }
    char *among = input->kind_count > 1 ? kind_names(input, ",") : NULL;
    for (size_t i = 0; i < input->kind_count; i++) {
        const char *columns = *input->columns[i] ? input->columns[i] : NULL;
        const bool besides = i && input->each_kind;
        const struct request request = { input->kinds[i]->name,
                                         columns,
                                         besides ? NULL : among,
                                         besides || input->if_any,
                                         paths,
                                         count,
                                         label };
        read_child(input, &request, input->kinds[i]);
    }
    free(among);
}

static void refuse_kind(const struct input *input, const struct layout *layout)
{
    struct buffer found = { 0 };
    if (layout->kind)
        buffer_printf(&found, "%s records", layout->kind->name);
    for (size_t i = 0; !layout->kind && i < MIN(layout->width, NAMES_SHOWN); i++)
        buffer_printf(&found, "%s%.*s", i ? "," : "the columns ", TEXT_ARGS(layout->names[i]));
    if (!layout->kind)
        buffer_printf(&found, "%s, without all of %s", layout->width > NAMES_SHOWN ? ",..." : "",
                      input->kinds[0]->required ? input->kinds[0]->required : "those needed");
    char *expected = kind_names(input, " or ");
    diag_error("%s: expected %s records, found %s; try prof-export %s RUN | %s", layout->path,
               expected, buffer_string(&found), input->kinds[0]->name,
               input->options->command->name);
    free(expected);
    buffer_free(&found);
}

static void warn_if_blind(const struct reader *reader, const struct schema *schema,
                          const char *column, const char *option)
{
    const size_t index = column ? schema_find_exact(schema, text_of(column)) : NOT_FOUND;
    if (index < schema->kind->count && !reader_has(reader, schema, index))
        diag_warn("%s: no %s is recorded, so %s keeps nothing", reader_layout(reader)->path, column,
                  option);
}

/* A name that the user gave, and that this input does not know, would quietly match nothing. */
static void check_names(const struct reader *reader, const struct schema *schema,
                        const struct selection *selection, struct identity identity)
{
    const char *path = reader_layout(reader)->path;
    for (size_t i = schema->kind->count; i < schema->count && !schema->takes_all; i++) {
        const struct column *column = &schema->columns[i];
        if (!schema->wanted[i] || reader_has(reader, schema, i))
            continue;
        if (!column->optional)
            diag_misuse("%s: no column \"%s\"; prof-export %s --list-columns names the usual ones",
                        path, column->name, schema->kind->name);
        diag_warn("%s: no column \"%s\" to select by", path, column->name);
    }
    if (selection->ranks && !known(identity.rank))
        warn_if_blind(reader, schema, "rank", "--rank");
    if (selection->steps)
        warn_if_blind(reader, schema, "step", "--step");
    if (selection->name)
        warn_if_blind(reader, schema, schema->kind->name_column, "--name");
    if (selection->time.given)
        warn_if_blind(reader, schema, schema->kind->time_column, "--time");
}

/* Records of no kind have their header's names, exactly. */
static void check_query(const struct layout *layout, const char *expression)
{
    struct schema named;
    schema_init(&named, NULL);
    query_want_named(expression, &named);
    for (size_t i = 0; i < named.count; i++) {
        size_t cell = 0;
        while (cell < layout->width && !text_is(layout->names[cell], named.columns[i].name))
            cell++;
        if (cell == layout->width)
            diag_warn("%s: no column \"%s\" to select by; spell it as the header does, as in "
                      ".[\"%.*s\"]",
                      layout->path, named.columns[i].name, TEXT_ARGS(layout->names[0]));
    }
    schema_free(&named);
}

static bool read_records(const struct input *input, struct source *source, const char *path)
{
    struct reader *reader = reader_open(source, input->kinds, input->kind_count);
    if (!reader)
        return false;
    const struct layout *layout = reader_layout(reader);
    const struct consumer *consumer = consumer_for(input, layout->kind);
    consumer = consumer ? consumer : consumer_for(input, NULL);
    bool complete = false;
    if (consumer) {
        const struct selection *selection = &input->options->selection;
        struct arena arena = { 0 };
        struct identity identity = { 0 };
        if (consumer->schema->kind && source->is_named_file)
            identity = identity_of_file(path, &arena);
        if (consumer->schema->kind)
            check_names(reader, consumer->schema, selection, identity);
        else if (selection->where)
            check_query(layout, selection->where);
        complete = reader_run(reader, consumer, selection, identity, input->options->jobs);
        arena_free(&arena);
    } else {
        refuse_kind(input, layout);
    }
    reader_close(reader);
    return complete;
}

static void read_source(struct input *input, struct source *source, const char *path)
{
    const enum content content = source->content;
    const bool array = text_starts(text_trim(source_peek(source, 1)), "[");
    if (content == CONTENT_EMPTY && !source->is_named_file) {
        diag_warn("%s: no input (0 bytes)", source->name);
    } else if (content == CONTENT_DOCUMENT && !input->kind_count && array) {
        diag_error("%s: expected a record on each line, found a JSON array; try jq -c '.[]'",
                   source->name);
        input->complete = false;
    } else if (content == CONTENT_DATABASE || (content == CONTENT_DOCUMENT && input->kind_count)) {
        char *copy = source->is_named_file ? NULL : source_save(source);
        const char *whole = source->is_named_file ? path : copy;
        if (whole)
            read_through_export(input, &whole, 1, strcmp(whole, path) != 0 ? source->name : NULL);
        input->complete &= whole != NULL;
        temporary_remove(copy);
    } else {
        input->complete &= read_records(input, source, path);
    }
}

/* Only prof-export knows which ranks are in a shard. */
static bool is_for_export(const struct input *input, const char *path)
{
    return (input->options->shard && !is_standard_stream(path)) || input_is_profile(path);
}

static void read_paths(struct input *input, const char *const *paths, size_t count)
{
    for (size_t i = 0, end; i < count; i = MAX(end, i + 1)) {
        for (end = i; end < count && is_for_export(input, paths[end]);)
            end++;
        if (end > i) {
            read_through_export(input, paths + i, end - i, NULL);
            continue;
        }
        if (input->options->shard)
            diag_misuse("--shard divides a profile's ranks, and cannot divide stdin");
        struct source *source = source_open(paths[i], NULL);
        if (source)
            read_source(input, source, paths[i]);
        input->complete &= source != NULL;
        source_close(source);
    }
}

static bool read_all(struct input input)
{
    static const char *const standard[] = { "-" };
    const struct options *options = input.options;
    options_need_input(options);
    for (size_t i = 0; i < input.count; i++) {
        struct schema *schema = input.consumers[i].schema;
        if (schema->kind) {
            input.columns[input.kind_count] = wanted_names(schema);
            input.kinds[input.kind_count++] = schema->kind;
        }
        selection_want(&options->selection, schema);
    }
    input.complete = true;
    if (options->path_count)
        read_paths(&input, options->paths, options->path_count);
    else
        read_paths(&input, standard, 1);
    for (size_t i = 0; i < input.kind_count; i++)
        free(input.columns[i]);
    return input.complete;
}

bool input_read(const struct options *options, const struct consumer *consumers, size_t count)
{
    return read_all((struct input){ options, consumers, count });
}

bool input_read_if_any(const struct options *options, const struct consumer *consumers,
                       size_t count)
{
    return read_all((struct input){ options, consumers, count, .if_any = true });
}

bool input_read_each_kind(const struct options *options, const struct consumer *consumers,
                          size_t count)
{
    return read_all((struct input){ options, consumers, count, .each_kind = true });
}
