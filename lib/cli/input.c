/* input.c - putting each request to every operand. Holds nothing but the open inputs. */
#include "input.h"

#include "asking.h"

struct input {
    struct options options;
    const char *file; /* the one path, after input_open_file() */
    struct operands operands;
    enum input_use use;
};

bool input_is_stdin(const struct options *options)
{
    for (size_t i = 0; i < options->path_count; i++)
        if (is_standard_stream(options->paths[i]))
            return true;
    return options->path_count == 0;
}

struct input *input_open(const struct options *options, enum input_use use)
{
    struct input *input = allocate(1, sizeof *input);
    *input = (struct input){ *options, .use = use };
    input->operands = (struct operands){ .options = &input->options, .takes_documents = true };
    input->operands.copies_pipes = use == INPUT_READ_TWICE;
    return input;
}

struct input *input_open_file(const struct options *options, const char *path, enum input_use use)
{
    struct input *input = input_open(options, use);
    input->file = path;
    input->options.paths = &input->file;
    input->options.path_count = 1;
    input->options.shard = NULL;
    return input;
}

void input_expect(struct input *input, const char *columns)
{
    expect_columns(&input->options.expected, columns);
}

void input_close(struct input *input)
{
    if (input)
        operands_free(&input->operands);
    free(input);
}

static struct operand *operand_at(struct input *input, size_t index)
{
    struct operands *operands = &input->operands;
    if (!operands->count)
        operands_list(operands);
    if (index == operands->count)
        return NULL;
    operand_look(operands, &operands->items[index]);
    return &operands->items[index];
}

bool input_has_profile(struct input *input)
{
    const struct operand *operand;
    for (size_t i = 0; (operand = operand_at(input, i)); i++)
        if (operand_is_profile(operand))
            return true;
    return false;
}

struct preview input_preview(struct input *input, struct candidates candidates)
{
    struct operand *operand = operand_at(input, 0);
    struct preview preview = { operand->name, operand->form == FORM_FAILED,
                               operand_is_profile(operand) };
    const bool is_pipe = operand->source && !operand->source->is_named_file;
    preview.path = operand->copy ? operand->copy : is_pipe ? NULL : operand->paths[0];
    if (operand->form == FORM_RECORDS) {
        preview.failed = !operand_open_reader(operand, candidates);
        preview.layout = preview.failed ? NULL : reader_layout(operand->reader);
        preview.source = operand->source;
    }
    return preview;
}

/* Lists the kinds and the wanted columns before the selection adds its own, since prof-export
 * applies that itself. */
static void describe_consumer(struct asking *asking, size_t index)
{
    const struct schema *schema = asking->request.consumers[index].schema;
    const struct kind *kind = asking->candidates.expected[index] = schema->kind;
    if (!kind)
        return;
    buffer_printf(&asking->kinds, "%s%s", index ? "," : "", kind->name);
    for (size_t i = 0; i < schema->count; i++)
        if (schema->wanted[i] && (i < kind->count || !schema->columns[i].optional))
            buffer_printf(&asking->columns, "%s%s.%s", asking->columns.length ? "," : "",
                          kind->name, schema->columns[i].name);
}

/* Profiles and files are audited apart. Where both are given, a rank or step that one lacks may be
 * in the other, and draws no warning. */
static struct expectation expectation_for(struct input *input, const struct input_request *request)
{
    struct expectation expected =
        request->may_lack ? (struct expectation){ 0 } : input->options.expected;
    for (size_t i = 0; operand_at(input, 0) && i < input->operands.count; i++)
        expected.is_partial |=
            input->operands.count > 1 && input->operands.items[i].form == FORM_PROFILE;
    return expected;
}

static bool has_stopped_early(const struct input_request *request)
{
    const struct consumer *consumer = request->consumers;
    return consumer->is_done && consumer->is_done(consumer->context);
}

bool input_ask(struct input *input, struct input_request request)
{
    if (!request.selection)
        request.selection = &input->options.selection;
    request.may_lack |= input->options.may_lack;
    struct asking asking = { &input->operands, input->use, request,
                             .candidates.others = all_kinds };
    for (size_t i = 0; i < request.count; i++) {
        describe_consumer(&asking, i);
        selection_want(request.selection, request.consumers[i].schema);
    }
    input->operands.takes_documents = asking.kinds.length > 0;
    asking.expected = expectation_for(input, &request);
    asking.audit = audit_new(asking.expected);
    for (size_t i = 0; i < request.count; i++)
        audit_want(asking.audit, request.consumers[i].schema);

    bool whole = true;
    struct operand *operand;
    for (size_t i = 0; (operand = operand_at(input, i)); i++)
        whole &= ask_operand(&asking, operand);
    audit_close(asking.audit, whole && !has_stopped_early(&request), NULL);
    buffer_free(&asking.kinds);
    buffer_free(&asking.columns);
    return whole;
}

void input_ask_if_any(struct input *input, const struct consumer *consumers, size_t count)
{
    input_ask(input, (struct input_request){ consumers, count, &(struct selection){ 0 },
                                             ASK_PROFILES, .may_lack = true });
}

bool input_read(const struct options *options, const struct consumer *consumers, size_t count)
{
    struct input *input = input_open(options, INPUT_ASKED_ONCE);
    const bool whole = input_ask(input, (struct input_request){ consumers, count });
    input_close(input);
    return whole;
}
