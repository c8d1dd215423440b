/* sentence.c - filling in patterns. A value is never searched for braces. */
#include "sentence.h"

#include "show/show.h"

/* A C++ kernel's name can fill a page. */
enum { WIDEST_NAME = 80 };

static const char *const fact_names[FACT_TOTAL] = {
    [FACT_COUNTED] = "count",     [FACT_STAKE] = "stake", [FACT_COST] = "cost",
    [FACT_PART] = "part",         [FACT_RANK] = "rank",   [FACT_GPU] = "gpu",
    [FACT_PIPELINE] = "pipeline", [FACT_RUN] = "run",     [FACT_SELECTION] = "selection",
    [FACT_STEPS] = "steps",       [FACT_WHERE] = "where", [FACT_KEYS] = "keys",
    [FACT_WHOSE] = "whose",       [FACT_STAGE] = "stage", [FACT_UNMATCHED] = "unmatched",
};

struct blank {
    struct text name, noun, part; /* the last is what the value must contain */
    bool is_condition, is_setting;
    size_t length; /* with its braces; 0 if the text starts with no blank */
};

static struct blank blank_at(const char *at)
{
    struct blank blank = { .is_condition = at[0] == '{' && at[1] == '?' };
    blank.is_setting = blank.is_condition && at[2] == '$';
    const char *name = at + 1 + blank.is_condition + blank.is_setting, *end = name;
    while (*at == '{' && (is_letter(*end) || is_digit(*end) || *end == '_'))
        end++;
    blank.name = (struct text){ name, (size_t)(end - name) };
    if (!blank.name.length)
        return blank;
    if (*end == (blank.is_condition ? '=' : ':') && end[1] != ' ') {
        const struct text more = { end + 1, strcspn(end + 1, "}\n") };
        *(blank.is_condition ? &blank.part : &blank.noun) = more;
        end += 1 + more.length;
    }
    blank.length = *end == '}' ? (size_t)(end + 1 - at) : 0;
    return blank;
}

static enum fact fact_named(struct text name)
{
    enum fact fact = 0;
    while (fact < FACT_TOTAL && !text_is(name, fact_names[fact]))
        fact++;
    return fact;
}

static size_t position_among(const struct keys *named, size_t column)
{
    size_t position = 0;
    while (position < named->count && named->items[position] != column)
        position++;
    return position;
}

static void check_patterns(struct rule *rule, enum field field)
{
    const size_t *line = rule->pattern_lines[field - FINDING].items;
    int depth = 0;
    for (const char *at = rule->fields[field]; at; at = *at ? at + 1 : NULL) {
        if (line && (at == rule->fields[field] || at[-1] == '\n'))
            rule->lines[field] = *line++;
        depth += (*at == '[') - (*at == ']');
        if (depth < 0 || (depth && (!*at || *at == '\n')))
            rule_refuse(rule, field, "expected as many [ as ]");

        const struct blank blank = blank_at(at);
        if (!blank.length)
            continue;
        at += blank.length - 1;
        if (blank.is_setting || fact_named(blank.name) < FACT_TOTAL)
            continue;
        const size_t column = rule_column(rule, field, blank.name);
        if (position_among(&rule->named, column) == rule->named.count)
            APPEND(&rule->named, column);
    }
}

void sentences_check(struct rules *rules)
{
    for (size_t i = 0; i < rules->count; i++)
        for (enum field field = FINDING; field <= COMMAND; field++)
            check_patterns(&rules->items[i], field);
}

struct filling {
    const struct rule *rule;
    const struct facts *facts;
    bool is_command;
    const char *at;
    struct buffer text;
    uint64_t shown; /* a bit for each named column in the text */
    struct value part;
};

static void append_value(struct filling *filling, struct value value, const struct column *column)
{
    struct buffer cell = { 0 }, shown = { 0 };
    const enum measure measure = measure_of(column->name);
    value_append(&cell, value, column);
    visible_append(&shown, buffer_text(&cell));
    double number;
    if (filling->is_command)
        shell_word_append(&filling->text, buffer_text(&cell));
    else if (!holds_text(value) && measure != MEASURE_LABEL && column->type != TYPE_STAMP &&
             parse_real(buffer_text(&cell), &number))
        display_figure(&filling->text, measure, number);
    else
        display_shorten(&filling->text, buffer_text(&shown), WIDEST_NAME, false);
    buffer_free(&cell);
    buffer_free(&shown);
}

static bool meets(struct value value, struct blank condition)
{
    const struct text text = value_text(value), part = condition.part;
    int64_t number;
    if (part.at && !holds_text(value))
        return parse_integer(part, &number) && value_is(value, number);
    if (part.at)
        return memmem(text.at, text.length, part.at, part.length) != NULL;
    return known(value) && !value_is(value, 0) && !list_has("0 no NO false", ' ', text);
}

/* False if its value is missing. */
static bool fill_blank(struct filling *filling, struct blank blank)
{
    const struct rule *rule = filling->rule;
    if (blank.is_setting)
        return meets(text_value(snapshot_setting(filling->facts->snapshot, blank.name)), blank);
    const enum fact fact = fact_named(blank.name);
    const size_t column = subject_column(rule->subject, blank.name);
    const size_t position = position_among(&rule->named, column);
    const struct value value = fact == FACT_PART   ? filling->part
                               : fact < FACT_TOTAL ? filling->facts->values[fact]
                                                   : filling->facts->named[position];
    if (blank.is_condition)
        return meets(value, blank);

    if (fact == FACT_TOTAL)
        filling->shown |= UINT64_C(1) << position;
    if (fact < FACT_TOTAL && holds_text(value) && (fact >= FACT_RUN || !filling->is_command))
        buffer_add(&filling->text, value.at, value.length);
    else if (known(value))
        append_value(filling, value,
                     fact < FACT_TOTAL ? &(struct column){ "count", TYPE_INTEGER }
                                       : &subject_table(rule->subject).columns[column]);
    if (blank.noun.length)
        buffer_printf(&filling->text, " %.*s%s", TEXT_ARGS(blank.noun),
                      value_is(value, 1) ? "" : "s");
    /* A command needs no operand on a pipe, and often no selection. */
    const bool is_void = !known(value) && fact >= FACT_RUN && fact < FACT_TOTAL;
    filling->at += is_void && *filling->at == ' ';
    return known(value) || is_void;
}

/* Up to the end of the line, or to a closing bracket. Brackets that hold no blank are only text, as
 * in a jq expression. */
static bool fill_phrase(struct filling *filling, bool *has_blank)
{
    bool is_whole = true;
    while (!strchr("]\n", *filling->at)) {
        const struct blank blank = blank_at(filling->at);
        const char *start = filling->at;
        filling->at += MAX(blank.length, 1);
        if (blank.length) {
            *has_blank = true;
            is_whole &= fill_blank(filling, blank);
        } else if (*start == '[') {
            const size_t before = filling->text.length;
            const uint64_t shown_before = filling->shown;
            bool is_optional = false;
            if (!fill_phrase(filling, &is_optional) || !is_optional) {
                filling->text.length = before;
                filling->shown = shown_before;
            }
            filling->at++;
            if (!is_optional)
                buffer_add(&filling->text, start, (size_t)(filling->at - start));
            *has_blank |= is_optional;
        } else {
            buffer_add_char(&filling->text, *start);
        }
    }
    return is_whole;
}

static bool fill_line(struct filling *filling, const char *line)
{
    filling->at = line;
    filling->text.length = filling->shown = 0;
    return fill_phrase(filling, &(bool){ false });
}

/* The part depends on what the line shows, so the line that fits is filled in twice. */
struct value sentence_make(const struct rule *rule, enum field field, const struct facts *facts,
                           struct arena *arena)
{
    struct filling filling = { rule, facts, field == COMMAND, .part = string_value("all") };
    const char *line = rule->fields[field];
    while (line && !fill_line(&filling, line))
        line = *filling.at ? filling.at + 1 : NULL;
    if (!line && field == FINDING)
        line = "The stake is {cost}[ on {rank}].";

    if (line) {
        const int64_t part = total_part(facts->total, facts->named, filling.shown);
        filling.part = part_text(part, facts->total->stake, arena);
        fill_line(&filling, line);
    }
    const struct value sentence = keep_text(arena, &filling.text);
    return line ? sentence : UNKNOWN;
}
