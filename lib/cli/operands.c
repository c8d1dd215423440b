/* operands.c - telling operands apart by their contents. Only one file is open at a time. */
#include "operands.h"

#include <sys/stat.h>

static enum form form_of(const struct operands *operands, struct source *source)
{
    if (source->content == CONTENT_DATABASE ||
        (source->content == CONTENT_DOCUMENT && operands->takes_documents))
        return FORM_PROFILE;
    return holds_several_kinds(source) ? FORM_SECTIONS : FORM_RECORDS;
}

/* A file that cannot be read passes for records, so that reading it names the fault. */
static enum form form_of_path(const struct operands *operands, const char *path)
{
    struct stat status;
    if (is_standard_stream(path) && operands->options->shard)
        diag_misuse("--shard divides a profile's ranks, and cannot divide stdin");
    if (operands->options->shard) /* only prof-export knows which ranks are in a shard */
        return FORM_PROFILE;
    if (is_standard_stream(path) || stat(path, &status) != 0)
        return FORM_UNSEEN;
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? FORM_PROFILE : FORM_UNSEEN;

    struct muted muted;
    diag_mute(&muted);
    struct source *source = source_open(path, NULL);
    const enum form form = source ? form_of(operands, source) : FORM_RECORDS;
    source_close(source);
    diag_unmute(&muted);
    return form;
}

void operands_list(struct operands *operands)
{
    static const char *const standard[] = { "-" };
    const struct options *options = operands->options;
    options_need_input(options);
    for (size_t i = 0; i < MAX(options->path_count, 1); i++) {
        const char *const *path = options->path_count ? &options->paths[i] : standard;
        const enum form form = form_of_path(operands, *path);
        protect_input(*path, options->output);
        if (form == FORM_PROFILE && i && operands->items[operands->count - 1].form == form)
            operands->items[operands->count - 1].path_count++;
        else
            APPEND(operands,
                   (struct operand){ path, 1, is_standard_stream(*path) ? "stdin" : *path, form });
    }
}

void operands_free(struct operands *operands)
{
    for (size_t i = 0; i < operands->count; i++) {
        struct operand *operand = &operands->items[i];
        operand_close_source(operand);
        child_finish(operand->child);
        temporary_remove(operand->copy);
        buffer_free(&operand->kinds);
        groups_free(operand->index.kinds);
    }
    free(operands->items);
    arena_free(&operands->arena);
}

bool operand_open_source(struct operand *operand)
{
    if (!operand->source)
        operand->source =
            source_open(operand->copy ? operand->copy : operand->paths[0], operand->name);
    if (!operand->source)
        operand->form = FORM_FAILED;
    return operand->source != NULL;
}

bool operand_open_reader(struct operand *operand, struct candidates candidates)
{
    if (operand->reader || !operand_open_source(operand))
        return operand->reader != NULL;
    struct source *source = operand->source;
    if (source->content == CONTENT_DOCUMENT && text_starts(text_trim(source_peek(source, 1)), "["))
        diag_error("%s: expected a record on each line, found a JSON array; try jq -c '.[]'",
                   source->name);
    else
        operand->reader = reader_open(source, candidates);
    return operand->reader != NULL;
}

void operand_close_source(struct operand *operand)
{
    reader_close(operand->reader);
    source_close(operand->source);
    operand->reader = NULL;
    operand->source = NULL;
}

void operand_look(struct operands *operands, struct operand *operand)
{
    if (operand->form != FORM_UNSEEN || !operand_open_source(operand))
        return;
    operand->form = form_of(operands, operand->source);
    if (operand->source->content == CONTENT_EMPTY) {
        diag_warn("%s: no input (0 bytes)", operand->name);
        operand->form = FORM_EMPTY;
    } else if (operand->form == FORM_PROFILE || operands->copies_pipes) {
        operand->copy = source_save(operand->source);
        operand->form = operand->copy ? operand->form : FORM_FAILED;
        operand_close_source(operand);
    }
}

static bool is_file_of_records(const struct operand *operand)
{
    return operand->form == FORM_RECORDS && !operand->copy &&
           (!operand->source || operand->source->is_named_file);
}

struct identity operand_identity(struct operands *operands, const struct operand *operand)
{
    if (operands->are_identified || !is_file_of_records(operand))
        return operand->identity;

    /* One prof-export answers for this file and all that follow it. */
    struct operand *const first = operands->items + (operand - operands->items);
    struct operand *const end = operands->items + operands->count;
    const char **paths = allocate(operands->count, sizeof *paths);
    struct identity *identities = allocate(operands->count, sizeof *identities);
    size_t count = 0;
    for (const struct operand *file = first; file < end; file++)
        if (is_file_of_records(file))
            paths[count++] = file->paths[0];
    child_identify(operands->options, paths, count, identities, &operands->arena);
    count = 0;
    for (struct operand *file = first; file < end; file++)
        if (is_file_of_records(file))
            file->identity = identities[count++];
    operands->are_identified = true;
    free(identities);
    free(paths);
    return operand->identity;
}
