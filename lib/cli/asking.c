/* asking.c - answering a request from one operand: a file of one kind, a stream of several, or a
 * profile. */
#include "asking.h"

#include "admission.h"

/* The consumer of that kind, or one that takes any; else NULL. `kind` may be NULL. */
static const struct consumer *consumer_for(const struct asking *asking, const char *kind)
{
    for (size_t i = 0; i < asking->request.count; i++) {
        const struct kind *own = asking->request.consumers[i].schema->kind;
        if (!own || (kind && strcmp(own->name, kind) == 0))
            return &asking->request.consumers[i];
    }
    return NULL;
}

static struct admission admission_for(const struct asking *asking, const struct consumer *consumer)
{
    return (struct admission){ consumer, asking->request.selection, asking->audit,
                               asking->operands->options->jobs };
}

static void refuse_kind(const struct asking *asking, const char *name, const char *found)
{
    struct buffer expected = { 0 };
    struct text rest = buffer_text(&asking->kinds), kind;
    while (text_split(&rest, ',', &kind))
        buffer_printf(&expected, "%.*s%s", TEXT_ARGS(kind), rest.at ? " or " : "");
    const char *kinds = buffer_string(&expected);
    diag_error("%s: expected %s records, found %s; try prof-export %.*s RUN | %s", name, kinds,
               found, (int)strcspn(kinds, " "), kinds, asking->operands->options->command->name);
    buffer_free(&expected);
}

/* `wanted` is the kind whose columns the header lacks. */
static void refuse_header(const struct asking *asking, const struct layout *layout,
                          const struct kind *wanted)
{
    enum { NAMES_SHOWN = 6 };
    struct buffer found = { 0 };
    if (layout->kind && layout->kind != wanted) {
        buffer_printf(&found, "%s records", layout->kind->name);
    } else if (wanted) {
        for (size_t i = 0; i < MIN(layout->width, NAMES_SHOWN); i++)
            buffer_printf(&found, "%s%.*s", i ? "," : "the columns ", TEXT_ARGS(layout->names[i]));
        buffer_printf(&found, "%s, where it needs %s", layout->width > NAMES_SHOWN ? ",..." : "",
                      wanted->required);
    }
    refuse_kind(asking, layout->path, buffer_string(&found));
    buffer_free(&found);
}

/* A file of one kind */

/* Whether the path must supply a rank, capture or device. Asking for those starts prof-export, so
 * it is not done where the first of our own records has them. */
static bool lacks_identity(const struct layout *layout, const struct schema *schema)
{
    for (size_t column = 0; schema->kind && column < IDENTITY_COLUMN_COUNT; column++)
        if ((schema->wanted[column] || (schema->takes_all && column != COL_DIR)) &&
            !(layout_has(layout, column) && layout->sample_rows && !layout->vendor &&
              layout->sample[layout->bindings[column].cell].length))
            return true;
    return false;
}

static bool read_records(const struct asking *asking, struct operand *operand)
{
    if (!operand_open_reader(operand, asking->candidates))
        return false;
    const struct layout *layout = reader_layout(operand->reader);
    const struct consumer *consumer =
        consumer_for(asking, layout->kind ? layout->kind->name : NULL);
    if (!consumer && layout->kind && asking->operands->options->may_lack)
        return true;
    if (!consumer) {
        refuse_header(asking, layout, asking->candidates.expected[0]);
        return false;
    }
    struct identity identity = { 0 };
    if (lacks_identity(layout, consumer->schema))
        identity = operand_identity(asking->operands, operand);
    struct admission admission = admission_for(asking, consumer);
    const bool whole = admission_read(&admission, operand->reader, identity);
    admission_close(&admission);
    return whole;
}

/* Sections, from prof-export or from a stream */

static bool read_section(const struct asking *asking, struct admission *admission,
                         struct source *section)
{
    const struct kind *kind = admission->consumer->schema->kind;
    struct reader *reader =
        reader_open(section, (struct candidates){ { kind }, kind ? NULL : all_kinds });
    /* prof-export was asked for just the columns that the tool needs. */
    const bool fits = reader && (!kind || reader_assume(reader, kind) || section->is_numbered);
    if (reader && !fits)
        refuse_header(asking, reader_layout(reader), kind);
    const bool whole = fits && admission_read(admission, reader, (struct identity){ 0 });
    reader_close(reader);
    return whole;
}

static bool read_profile(const struct asking *asking, struct operand *operand)
{
    if (!asking->kinds.length) {
        diag_error("%s: expected records, found a profile; try prof-export kernels PATH | %s",
                   operand->name, asking->operands->options->command->name);
        return false;
    }
    const struct options *options = asking->operands->options;
    if (!operand->child && operand->copy)
        operand->child = child_start(options, (const char *[]){ operand->copy }, 1, operand->name);
    else if (!operand->child)
        operand->child = child_start(options, operand->paths, operand->path_count, NULL);

    child_ask(operand->child,
              &(struct export_request){ asking->kinds.bytes, asking->columns.bytes,
                                        asking->request.may_lack, *asking->request.selection,
                                        asking->expected });
    bool whole = true;
    for (struct source *section; (section = child_next(operand->child));) {
        struct admission admission = admission_for(asking, consumer_for(asking, section->section));
        admission.selection = NULL;
        admission.audit = NULL;
        whole &= admission.consumer && read_section(asking, &admission, section);
        admission_close(&admission);
    }
    return whole && !child_failed(operand->child);
}

/* One pass over a stream, for the sections of one consumer. A pipe passes only once, so the
 * sections for the other consumers are copied on the way. */
static bool pass_over_sections(const struct asking *asking, struct operand *operand,
                               struct admission *admission)
{
    const struct consumer *consumer = admission->consumer;
    struct schema *schema = consumer->schema;
    struct buffer previous = { 0 };
    struct sections sections = { operand->source, .kinds_met = &operand->kinds };
    if (operand->source->is_named_file) {
        sections.index = &operand->index;
        sections.sought = schema->kind ? schema->kind->name : NULL;
    } else if (asking->request.count > 1) {
        sections.kinds_to_copy = strchr(asking->kinds.bytes, ',') + 1; /* all but the first */
    }

    bool whole = true;
    for (struct source *section; (section = sections_next(&sections));) {
        if (consumer_for(asking, section->section) != consumer)
            continue;
        if (!schema->kind && strcmp(buffer_string(&previous), section->section) != 0) {
            /* A consumer of any kind starts each kind with no columns. */
            schema_free(schema);
            schema->takes_all = true;
            previous.length = 0;
            buffer_add_string(&previous, section->section);
        }
        whole &= read_section(asking, admission, section);
        if (schema->kind && consumer->is_done && consumer->is_done(consumer->context))
            break;
    }
    sections_close(&sections);
    buffer_free(&previous);
    if (sections.copy_path)
        operand->copy = sections.copy_path;
    return whole && !operand->source->failed;
}

static bool holds_kind(const struct operand *operand, const struct consumer *consumer)
{
    const struct kind *kind = consumer->schema->kind;
    return !kind || list_has(operand->kinds.bytes, ',', text_of(kind->name));
}

/* An option leaves whole each kind that lacks its column, which must not be all of them. */
static void check_selection_was_applied(const struct selection *selection, struct selection applied,
                                        const char *name)
{
    const char *option = selection_first_option(selection_without(*selection, applied));
    if (option)
        diag_misuse("%s: no kind has the columns that %s selects by", name, option);
}

static bool read_sections(const struct asking *asking, struct operand *operand)
{
    const struct input_request *request = &asking->request;
    if (!asking->kinds.length && asking->operands->count > 1)
        diag_misuse(
            "%s holds several kinds, and must be the only input; cat joins it with others that do",
            operand->name);
    if (operand->source && !operand->source->is_named_file && asking->use == INPUT_ASKED_AGAIN) {
        operand->copy = source_save(operand->source);
        operand_close_source(operand);
        if (!operand->copy) {
            operand->form = FORM_FAILED;
            return false;
        }
    }

    struct groups *captures_read = request->count > 1 ? captures_new() : NULL;
    bool whole = true, found = false;
    for (const struct consumer *consumer = request->consumers;
         consumer < request->consumers + request->count && whole; consumer++) {
        if ((operand->kinds.length && !holds_kind(operand, consumer)) ||
            !(whole = operand_open_source(operand)))
            continue;

        struct admission admission = admission_for(asking, consumer);
        admission.captures_read = captures_read;
        whole = pass_over_sections(asking, operand, &admission);
        if (whole && !consumer->schema->kind)
            check_selection_was_applied(request->selection, admission.applied, operand->name);
        admission_close(&admission);
        operand_close_source(operand);

        found |= holds_kind(operand, consumer);
    }
    groups_free(captures_read);
    if (whole && !found && !request->may_lack) {
        char *kinds = format("only %s", buffer_string(&operand->kinds));
        refuse_kind(asking, operand->name, kinds);
        free(kinds);
    }
    return whole && (found || request->may_lack);
}

bool ask_operand(const struct asking *asking, struct operand *operand)
{
    if (operand->form == FORM_EMPTY || operand->form == FORM_FAILED)
        return operand->form == FORM_EMPTY;
    if (asking->request.from ==
        (operand_is_profile(operand) ? ASK_FILES_OF_ONE_KIND : ASK_PROFILES))
        return true;
    if (operand_is_profile(operand))
        return (operand->form == FORM_PROFILE ? read_profile : read_sections)(asking, operand);
    const bool whole = read_records(asking, operand);
    operand_close_source(operand);
    return whole;
}
