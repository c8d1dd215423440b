/* template.c - fills an HTML template with values as a table would show them.
 * Holds every record, since a template may go through them more than once. */
#include "template.h"

enum { TEMPLATE_LIMIT = 1 << 20 };

enum piece_kind { PIECE_TEXT, PIECE_SHOWN, PIECE_RAW, PIECE_IF, PIECE_EACH, PIECE_ELSE, PIECE_END };

struct piece {
    enum piece_kind kind;
    struct text text;   /* what is copied, or else a column's name */
    struct text wanted; /* the value that an `if` asks for, if it names one */
    size_t line;
    size_t closer; /* the `else` or `end` at which its block stops */
    const struct field *field;
};

struct html_template {
    struct source *source; /* which holds the pieces' text */
    struct piece *items;
    size_t count, capacity;
};

static _Noreturn void reject(const struct html_template *form, size_t line, const char *fault)
{
    diag_misuse("%s:%zu: %s", form->source->name, line, fault);
}

/* `inside` is what stands between the braces. */
static struct piece parse_tag(struct text inside)
{
    if (text_is(inside, "each"))
        return (struct piece){ PIECE_EACH };
    if (text_is(inside, "else"))
        return (struct piece){ PIECE_ELSE };
    if (text_is(inside, "end"))
        return (struct piece){ PIECE_END };
    if (text_starts(inside, "raw "))
        return (struct piece){ PIECE_RAW, without_prefix(inside, "raw ") };
    if (!text_starts(inside, "if "))
        return (struct piece){ PIECE_SHOWN, inside };

    struct piece piece = { PIECE_IF, .wanted = without_prefix(inside, "if ") };
    text_split(&piece.wanted, '=', &piece.text);
    return piece;
}

static void cut_into_pieces(struct html_template *form, struct text rest)
{
    for (size_t line = 1; rest.length;) {
        const bool is_tag = text_starts(rest, "{{");
        const char *stop = memmem(rest.at, rest.length, is_tag ? "}}" : "{{", 2);
        if (is_tag && !stop)
            reject(form, line, "{{ has no }}");

        const struct text taken = { rest.at, stop ? (size_t)(stop - rest.at) : rest.length };
        struct piece piece =
            is_tag ? parse_tag(text_trim(text_after(taken, 2))) : (struct piece){ .text = taken };
        piece.line = line;
        APPEND(form, piece);
        line += text_count(taken, '\n');
        rest = text_after(rest, taken.length + (is_tag ? 2 : 0));
    }
}

static void match_blocks(struct html_template *form)
{
    enum { DEEPEST = 64 };
    size_t open[DEEPEST], depth = 0;

    for (size_t i = 0; i < form->count; i++) {
        const enum piece_kind kind = form->items[i].kind;
        const size_t line = form->items[i].line;
        if (kind == PIECE_ELSE && (!depth || form->items[open[depth - 1]].kind != PIECE_IF))
            reject(form, line, "{{else}} has no {{if}}");
        if (kind == PIECE_END && !depth)
            reject(form, line, "{{end}} has no {{if}} or {{each}}");
        if (kind == PIECE_ELSE || kind == PIECE_END)
            form->items[open[--depth]].closer = i;
        if (kind != PIECE_IF && kind != PIECE_EACH && kind != PIECE_ELSE)
            continue;
        if (depth == DEEPEST)
            reject(form, line, "blocks are nested more than 64 deep");
        open[depth++] = i;
    }
    if (depth)
        reject(form, form->items[open[depth - 1]].line, "this block has no {{end}}");
}

struct html_template *template_read(const char *path)
{
    struct html_template *form = allocate(1, sizeof *form);
    form->source = source_open(path, NULL);
    if (!form->source)
        exit(diag_finish());

    const struct text text = source_peek(form->source, TEMPLATE_LIMIT + 1);
    if (form->source->failed)
        exit(diag_finish());
    if (!text.length || text.length > TEMPLATE_LIMIT)
        diag_misuse("%s: a template holds from 1 byte to 1 MiB", path);
    cut_into_pieces(form, text);
    match_blocks(form);
    return form;
}

void template_free(struct html_template *form)
{
    if (!form)
        return;
    source_close(form->source);
    free(form->items);
    free(form);
}

static void find_fields(struct html_template *form, const struct table *table)
{
    for (struct piece *piece = form->items; piece < form->items + form->count; piece++) {
        if (piece->kind != PIECE_SHOWN && piece->kind != PIECE_RAW && piece->kind != PIECE_IF)
            continue;
        const size_t column = schema_find(table->schema, piece->text);
        piece->field = NULL;
        for (size_t i = 0; i < table->fields.count; i++)
            if (table->fields.items[i].column == column)
                piece->field = &table->fields.items[i];
        if (!piece->field)
            diag_misuse("%s:%zu: no column \"%.*s\"", form->source->name, piece->line,
                        TEXT_ARGS(piece->text));
    }
}

static bool holds(const struct piece *condition, const struct row *row)
{
    const struct value value = row->values[condition->field->column];
    if (condition->wanted.at)
        return text_equal(value_text(value), condition->wanted);
    return known(value_or_unknown(value, false));
}

static void append_value(struct table *table, const struct piece *piece, const struct row *row)
{
    const struct value value = row->values[piece->field->column];

    if (piece->kind == PIECE_RAW)
        markup_append(&table->text, value_text(value));
    else
        markup_append(&table->text,
                      known(value) ? table_cell(table, piece->field, row) : text_of("–"));
}

/* Writes the pieces from `at` up to `stop`. A branch that is not taken is jumped over. */
static void fill(struct table *table, size_t at, size_t stop, const struct row *row)
{
    for (const struct piece *pieces = table->settings.form->items; at < stop; at++) {
        const struct piece *piece = &pieces[at];
        switch (piece->kind) {
        case PIECE_TEXT:
            buffer_add(&table->text, piece->text.at, piece->text.length);
            break;
        case PIECE_SHOWN:
        case PIECE_RAW:
            append_value(table, piece, row);
            break;
        case PIECE_IF:
            at = holds(piece, row) ? at : piece->closer;
            break;
        case PIECE_EACH:
            for (size_t i = 0; i < table->rows.count; i++)
                fill(table, at + 1, piece->closer, &table->rows.items[i]);
            at = piece->closer;
            break;
        case PIECE_ELSE:
            at = piece->closer;
            break;
        case PIECE_END:
            break;
        }
    }
}

static void write_page(struct table *table)
{
    find_fields(table->settings.form, table);
    if (!table->rows.count)
        return;
    table_abridge_outsized(table);
    fill(table, 0, table->settings.form->count, &table->rows.items[0]);
}

const struct style style_template = {
    .page = write_page, .before_title = "<h3>", .after_title = "</h3>\n", .is_one_page = true
};
