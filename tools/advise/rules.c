/* rules.c - reading lines of "field: value", in which "rule:" starts a rule. Holds the rules. */
#include "rules.h"

static const unsigned char built_in[] = {
#include "advice.rules.inc"
};

static const struct column field_columns[FIELD_COUNT] = {
    [RULE] = { "rule", TYPE_TEXT, "the rule's name" },
    [ABOUT] = { "about", TYPE_TEXT, "what its stake is" },
    [READS] = { "reads", TYPE_TEXT, "the records that it reads" },
    [ONLY] = { "only", TYPE_TEXT, "npu or gpu, if it does not suit both" },
    [NEEDS] = { "needs", TYPE_TEXT, "columns without which it cannot run", .optional = true },
    [WHERE] = { "where", TYPE_TEXT, "a jq condition on a record", .optional = true },
    [STAKE] = { "stake", TYPE_TEXT, "a jq expression for its stake, in us", .optional = true },
    [CHAIN] = { "chain", TYPE_TEXT, "yes if only chained kernels count", .optional = true },
    [GAIN] = { "gain", TYPE_TEXT, "what the replay changes" },
    [FINDING] = { "finding", TYPE_TEXT, "the patterns of its finding", .optional = true },
    [REMEDY] = { "remedy", TYPE_TEXT, "those of its remedy", .optional = true },
    [COMMAND] = { "command", TYPE_TEXT, "those of its command", .optional = true },
};

static const char *const defaults[FIELD_COUNT] = {
    [READS] = "kernels",
    [WHERE] = "true",
    [CHAIN] = "no",
    [GAIN] = "none",
};

static const char *const kernel_defaults[FIELD_COUNT] = {
    [GAIN] = "kernels",
    [FINDING] =
        "The stake is {cost}[ on {rank}][; {part} of it in {type}][ of {op}][ at {source}].",
    [COMMAND] = "prof-kernels {run} {selection} -w {where} --by {whose}{keys} -n 10 | prof-table",
};

char *rule_location(const struct rule *rule, enum field field)
{
    return format("%s:%zu: %s", rule->file, rule->lines[rule->lines[field] ? field : RULE],
                  field_columns[field].name);
}

void rule_refuse(const struct rule *rule, enum field field, const char *pattern, ...)
{
    struct buffer cause = { 0 };
    va_list arguments;
    va_start(arguments, pattern);
    buffer_vprintf(&cause, pattern, arguments);
    va_end(arguments);
    diag_misuse("%s: %s", rule_location(rule, field), buffer_string(&cause));
}

size_t rule_column(const struct rule *rule, enum field field, struct text name)
{
    const size_t column = subject_column(rule->subject, name);
    if (column != NOT_FOUND)
        return column;
    const struct subject_table table = subject_table(rule->subject);
    struct buffer all = { 0 };
    for (size_t i = 0; i < table.count; i++)
        buffer_printf(&all, "%s%s", i ? "," : "", table.columns[i].name);
    rule_refuse(rule, field, "%s have no column \"%.*s\"; there are %s", rule->fields[READS],
                TEXT_ARGS(name), buffer_string(&all));
}

/* The position of the field's value among the words. */
static unsigned choose(const struct rule *rule, enum field field, const char *words)
{
    unsigned position = 0;
    for (struct text rest = text_of(words), word; text_split(&rest, ' ', &word); position++)
        if (text_is(word, rule->fields[field]))
            return position;
    rule_refuse(rule, field, "expected one of %s; found \"%s\"", words, rule->fields[field]);
}

static void complete(struct rule *rule)
{
    const char **fields = rule->fields;
    rule->subject = fields[READS] ? choose(rule, READS, SUBJECT_NAMES) : ON_KERNELS;
    const bool on_kernels = rule->subject == ON_KERNELS;
    for (enum field i = 0; i < FIELD_COUNT; i++)
        if (!fields[i])
            fields[i] = on_kernels && kernel_defaults[i] ? kernel_defaults[i] : defaults[i];
    if (!fields[STAKE])
        rule_refuse(rule, RULE, "%s has no line such as \"stake: .duration_us\"", fields[RULE]);

    rule->for_npu = !fields[ONLY] || choose(rule, ONLY, "npu gpu") == 0;
    rule->for_gpu = !fields[ONLY] || !rule->for_npu;
    rule->is_chain = choose(rule, CHAIN, on_kernels ? "no yes" : "no");
    rule->change =
        choose(rule, GAIN,
               on_kernels ? "none host transfer balance kernels" : "none host transfer balance");
    for (struct text rest = text_of(fields[NEEDS] ? fields[NEEDS] : ""), name;
         text_split(&rest, ' ', &name);)
        if (name.length)
            rule_column(rule, NEEDS, name);
}

static void free_rule(struct rule *rule)
{
    free(rule->named.items);
    for (size_t i = 0; i < COUNT_OF(rule->pattern_lines); i++)
        free(rule->pattern_lines[i].items);
}

/* A user's rule takes the place of a built-in one of its name. */
static struct rule *begin_rule(struct rules *rules, struct rule begun, struct text name)
{
    for (size_t i = 0; i < rules->count; i++) {
        struct rule *rule = &rules->items[i];
        if (!text_is(name, rule->fields[RULE]))
            continue;
        if (!rule->is_built_in)
            rule_refuse(&begun, RULE, "%s is already on line %zu", rule->fields[RULE],
                        rule->lines[RULE]);
        free_rule(rule);
        *rule = begun;
        return rule;
    }
    APPEND(rules, begun);
    return &rules->items[rules->count - 1];
}

static void extend(struct rules *rules, const char **field, const char *joint, struct text more)
{
    char *whole = format("%s%s%.*s", *field ? *field : "", *field ? joint : "", TEXT_ARGS(more));
    *field = text_copy(&rules->arena, text_of(whole)).at;
    free(whole);
}

/* FIELD_COUNT if there is none. */
static enum field field_named(struct text name)
{
    enum field field = 0;
    while (field < FIELD_COUNT && !text_is_nocase(text_trim(name), field_columns[field].name))
        field++;
    return field;
}

struct reading {
    struct rules *rules;
    struct rule next; /* with its file, and the number of the line that is being read */
    struct rule *rule;
    enum field field; /* of the line before */
};

static _Noreturn void refuse_line(const struct reading *reading, struct text line)
{
    struct buffer all = { 0 };
    for (enum field field = 0; field < FIELD_COUNT; field++)
        buffer_printf(&all, " %s:", field_columns[field].name);
    diag_misuse("%s:%zu: expected a line that starts with one of%s; found \"%.*s\"",
                reading->next.file, reading->next.lines[RULE], buffer_string(&all),
                TEXT_ARGS(line));
}

static void take_field(struct reading *reading, enum field field, struct text value)
{
    const char *file = reading->next.file, *name = field_columns[field].name;
    const size_t number = reading->next.lines[RULE];
    if (!value.length)
        diag_misuse("%s:%zu: %s: expected a value on this line", file, number, name);
    if (field == RULE)
        reading->rule = begin_rule(reading->rules, reading->next, value);

    struct rule *rule = reading->rule;
    if (!rule)
        diag_misuse("%s:%zu: expected \"rule: NAME\" before the rule's other lines", file, number);
    if (field >= FINDING)
        APPEND(&rule->pattern_lines[field - FINDING], number);
    else if (rule->fields[field])
        diag_misuse("%s:%zu: %s: %s already has one, on line %zu", file, number, name,
                    rule->fields[RULE], rule->lines[field]);
    extend(reading->rules, &rule->fields[field], "\n", value);
    rule->lines[field] = number;
    reading->field = field;
}

static void take_line(struct reading *reading, struct text line)
{
    const struct text words = text_trim(line);
    struct text value = words, name;
    if (!words.length || *words.at == '#')
        return;
    text_split(&value, ':', &name);
    /* A comment in jq ends with its line, so an expression keeps its lines. */
    const char *joint = reading->field == WHERE || reading->field == STAKE ? "\n" : " ";
    if (value.at && field_named(name) < FIELD_COUNT)
        take_field(reading, field_named(name), text_trim(value));
    else if (reading->field != RULE && is_blank(*line.at))
        extend(reading->rules, &reading->rule->fields[reading->field], joint, words);
    else
        refuse_line(reading, words);
}

/* Closes the source. */
static void read_rules(struct rules *rules, struct source *source, bool is_built_in)
{
    struct text rest = source ? source_peek(source, MAX_RECORD_BYTES) : text_of(""), line;
    if (!source || source->failed)
        exit_now(EXIT_BAD_DATA);
    const char *file = text_copy(&rules->arena, text_of(source->name)).at;
    struct reading reading = { rules, { file, .is_built_in = is_built_in } };
    while (text_split(&rest, '\n', &line)) {
        reading.next.lines[RULE]++;
        take_line(&reading, line);
    }
    if (!reading.rule)
        diag_misuse("%s: expected a line such as \"rule: NAME\", found no rules", file);
    source_close(source);
}

struct rules rules_load(const char *path)
{
    struct rules rules = { 0 };
    const struct text own = { (const char *)built_in, sizeof built_in };
    read_rules(&rules, source_from_memory(own, "advice.rules"), true);
    if (path)
        read_rules(&rules, source_open(path, NULL), false);
    for (size_t i = 0; i < rules.count; i++)
        complete(&rules.items[i]);
    return rules;
}

void rules_free(struct rules *rules)
{
    for (size_t i = 0; i < rules->count; i++)
        free_rule(&rules->items[i]);
    free(rules->items);
    arena_free(&rules->arena);
}

void rules_list(const struct rules *rules, const struct options *options)
{
    struct schema schema = { 0 };
    schema_add_all(&schema, field_columns, FIELD_COUNT);
    struct output *output = output_open(options, &schema);
    for (size_t i = 0; i < rules->count; i++) {
        struct value row[FIELD_COUNT];
        for (enum field field = 0; field < FIELD_COUNT; field++)
            row[field] = string_value(rules->items[i].fields[field]);
        output_put(output, row);
    }
    output_close(output);
    schema_free(&schema);
}
