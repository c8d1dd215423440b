/* rules.c - reading lines of "field: value", in which "rule:" starts a rule. Holds the rules. */
#include "rules.h"

#include "sentence.h"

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
    [FINDING] = "[On {rank}: ]{cost}, in {count:record}.",
};

static const char *const kernel_defaults[FIELD_COUNT] = {
    [GAIN] = "kernels",
    [FINDING] =
        "[On {rank}: ]{cost}, in {count:kernel}[; {part} in {type}][ of {op}][ at {source}].",
    [COMMAND] = "prof-kernels {run} {selection} -w {where} --by {keys} -n 10 | prof-table",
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
    for (enum field i = FINDING; i <= COMMAND; i++)
        sentence_check(rule, i);
}

/* A user's rule takes the place of a built-in one of its name. */
static struct rule *begin_rule(struct rules *rules, struct rule begun, struct text name)
{
    for (struct rule *rule = rules->items; rule < rules->items + rules->count; rule++) {
        if (!text_is(name, rule->fields[RULE]))
            continue;
        if (!rule->is_built_in)
            rule_refuse(&begun, RULE, "%s is already on line %zu", rule->fields[RULE],
                        rule->lines[RULE]);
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

static enum field field_named(const struct source *source, size_t number, struct text name)
{
    struct buffer all = { 0 };
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (text_is_nocase(text_trim(name), field_columns[field].name))
            return field;
    for (enum field field = 0; field < FIELD_COUNT; field++)
        buffer_printf(&all, " %s:", field_columns[field].name);
    diag_misuse("%s:%zu: expected a line that starts with one of%s; found \"%.*s\"", source->name,
                number, buffer_string(&all), TEXT_ARGS(name));
}

/* Closes the source. */
static void read_rules(struct rules *rules, struct source *source, bool is_built_in)
{
    if (!source)
        exit_now(EXIT_BAD_DATA);
    struct text rest = source_peek(source, MAX_RECORD_BYTES), line, name;
    if (source->failed)
        exit_now(EXIT_BAD_DATA);
    const char *file = text_copy(&rules->arena, text_of(source->name)).at;
    struct rule *rule = NULL;
    enum field field = RULE;

    for (size_t number = 1; text_split(&rest, '\n', &line); number++) {
        struct text value = text_trim(line);
        if (!value.length || *value.at == '#')
            continue;
        if (rule && field != RULE && is_blank(*line.at)) {
            /* A comment in jq ends with its line. */
            extend(rules, &rule->fields[field], field == WHERE || field == STAKE ? "\n" : " ",
                   value);
            continue;
        }
        text_split(&value, ':', &name);
        field = field_named(source, number, name);
        value = text_trim(value);
        if (!value.length)
            diag_misuse("%s:%zu: %s: expected a value on this line", file, number,
                        field_columns[field].name);
        if (field == RULE)
            rule = begin_rule(
                rules, (struct rule){ file, .lines[RULE] = number, .is_built_in = is_built_in },
                value);
        if (!rule)
            diag_misuse("%s:%zu: expected \"rule: NAME\" before the rule's other lines", file,
                        number);
        if (rule->fields[field] && field < FINDING)
            diag_misuse("%s:%zu: %s: %s already has one, on line %zu", file, number,
                        field_columns[field].name, rule->fields[RULE], rule->lines[field]);
        extend(rules, &rule->fields[field], "\n", value);
        rule->lines[field] = rule->lines[field] ? rule->lines[field] : number;
    }
    if (!rule)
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
        free(rules->items[i].named.items);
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
