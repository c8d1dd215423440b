/* options.c - parsing the command line, and printing the help from the same tables. */
#include "options.h"

#include "base/diag.h"
#include "base/outfile.h"

#include <sched.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_MAX_JOBS = 8, HELP_COLUMN = 28 };

/* Where the common flags put what they find. */
static struct options parsed;
static struct {
    bool csv, tsv, ndjson, help, version;
    int64_t jobs;
} given;

static const struct flag common_flags[] = {
    { 'r', "rank", "LIST", FLAG_NUMBER_LIST, &parsed.selection.ranks, "keep these ranks: 0,2,4-7" },
    { 0, "step", "LIST", FLAG_NUMBER_LIST, &parsed.selection.steps, "keep these steps" },
    { 0, "time", "MIN..MAX", FLAG_TIME_RANGE, &parsed.selection.time, "keep this span of time" },
    { 0, "name", "TEXT", FLAG_STRING, &parsed.selection.name,
      "keep names that contain TEXT, in any case" },
    { 'w', "where", "EXPR", FLAG_STRING, &parsed.selection.where,
      "keep input records for which the jq EXPR is true" },
    { 0, "shard", "I/N", FLAG_STRING, &parsed.shard, "take every N-th rank, from I on; or slurm" },
    { 'g', "by", "COLS", FLAG_STRING, &parsed.by, "group by these columns; none for one row" },
    { 'c', "columns", "COLS", FLAG_STRING, &parsed.columns,
      "write these; +a,b adds to the defaults; or all" },
    { 0, "list-columns", NULL, FLAG_SWITCH, &parsed.list_columns, "explain the columns" },
    { 0, "sort", "COLS", FLAG_STRING, &parsed.sort, "order the output; -col is descending" },
    { 'n', "top", "N", FLAG_COUNT, &parsed.top, "keep the first N rows" },
    { 0, "csv", NULL, FLAG_SWITCH, &given.csv, "write CSV" },
    { 0, "tsv", NULL, FLAG_SWITCH, &given.tsv, "write tab-separated values" },
    { 0, "ndjson", NULL, FLAG_SWITCH, &given.ndjson, "write a JSON object on each line" },
    { 0, "no-header", NULL, FLAG_SWITCH, &parsed.no_header, "leave out the header" },
    { 0, "line-buffered", NULL, FLAG_SWITCH, &parsed.line_buffered,
      "keep records whole in a pipe that others share" },
    { 'o', "output", "FILE", FLAG_STRING, &parsed.output, "write FILE, and only on success" },
    { 0, "skip-bad", NULL, FLAG_SWITCH, &diag_settings.skip_bad, "bad rows only warn" },
    { 0, "strict", NULL, FLAG_SWITCH, &diag_settings.strict, "warnings fail" },
    { 'q', "quiet", NULL, FLAG_SWITCH, &diag_settings.quiet, "no warnings or progress" },
    { 'j', "jobs", "N", FLAG_COUNT, &given.jobs, "threads; by default the cores, at most 8" },
    { 'h', "help", NULL, FLAG_SWITCH, &given.help, "print this help" },
    { 'V', "version", NULL, FLAG_SWITCH, &given.version, "print the version" },
    { 0 },
};

/* By its letter if there is one, else by its name. */
static const struct flag *search(const struct flag *flags, char letter, struct text name)
{
    for (const struct flag *flag = flags; flag && flag->name; flag++)
        if (letter ? flag->letter == letter : text_is(name, flag->name))
            return flag;
    return NULL;
}

static bool applies(const struct command *command, const struct flag *common)
{
    const struct text name = text_of(common->name);
    return !list_has(command->without, ',', name) && !search(command->flags, 0, name);
}

static const struct flag *find_flag(const struct command *command, char letter, struct text name)
{
    const struct flag *own = search(command->flags, letter, name);
    const struct flag *common = search(common_flags, letter, name);
    return own ? own : common && applies(command, common) ? common : NULL;
}

static void describe_flag(struct buffer *help, const struct flag *flag)
{
    const size_t start = help->length;
    if (flag->letter)
        buffer_printf(help, "  -%c, --%s", flag->letter, flag->name);
    else
        buffer_printf(help, "      --%s", flag->name);
    if (flag->argument)
        buffer_printf(help, " %s", flag->argument);
    buffer_printf(help, "%*s%s%s%s\n", MAX(HELP_COLUMN - (int)(help->length - start), 2), "",
                  flag->views ? flag->views : "", flag->views ? ": " : "", flag->help);
}

static void write_help(struct buffer *help, const struct command *command)
{
    buffer_printf(help, "%s - %s\n\nExamples:\n", command->name, command->purpose);
    for (struct text rest = text_of(command->examples), line; text_split(&rest, '\n', &line);)
        if (line.length)
            buffer_printf(help, "  %.*s\n", TEXT_ARGS(text_trim(line)));
    buffer_printf(help, "\nUsage: %s ", command->name);
    if (command->views)
        buffer_printf(help, "%s ", command->view_label ? command->view_label : "[VIEW]");
    buffer_printf(help, "[OPTION]... %s\n", command->operands ? command->operands : "[PATH]...");
    buffer_add_string(help, command->views ? "\nViews:\n" : "");
    for (const struct view *view = command->views; view && view->name; view++)
        buffer_printf(help, "  %-*s%s\n", HELP_COLUMN / 2, view->name, view->help);
    buffer_add_string(help, command->flags ? "\nOptions:\n" : "");
    for (const struct flag *flag = command->flags; flag && flag->name; flag++)
        if (flag->help)
            describe_flag(help, flag);
    buffer_add_string(help, "\nCommon options:\n");
    for (const struct flag *flag = common_flags; flag->name; flag++)
        if (applies(command, flag))
            describe_flag(help, flag);
    buffer_printf(help, "\nSee %s(1) and prof(7).\n", command->name);
}

static void answer_help_or_version(const struct command *command)
{
    struct buffer answer = { 0 };
    if (given.help)
        write_help(&answer, command);
    else if (given.version)
        buffer_printf(&answer, "%s %s\n", command->name, PROF_VERSION);
    else
        return;
    outfile_print_and_exit(&answer);
}

/* Returns what was expected, if the argument is not that. */
static const char *store(const struct flag *flag, const char *argument)
{
    const struct text text = text_of(argument);
    switch (flag->type) {
    case FLAG_SWITCH:
        *(bool *)flag->to = true;
        return NULL;
    case FLAG_STRING:
    case FLAG_NUMBER_LIST:
        *(const char **)flag->to = argument;
        return flag->type == FLAG_STRING || number_list_valid(argument) ? NULL
                                                                        : "a list such as 0,2,4-7";
    case FLAG_COUNT:
        return parse_integer(text, flag->to) && *argument != '-' ? NULL : "a whole number";
    case FLAG_TIME:
        return parse_quantity(text, QUANTITY_TIME, flag->to) ? NULL : "a time such as 100ms";
    case FLAG_SIZE:
        return parse_quantity(text, QUANTITY_SIZE, flag->to) ? NULL : "a size such as 65KiB";
    case FLAG_COUNT_RANGE:
        return parse_range(text, QUANTITY_COUNT, flag->to) ? NULL : "a range such as 10..20";
    case FLAG_TIME_RANGE:
        return parse_range(text, QUANTITY_TIME, flag->to) ? NULL : "a range such as 100ms..2s";
    default:
        return parse_range(text, QUANTITY_SIZE, flag->to) ? NULL : "a range such as 1KiB..2MiB";
    }
}

struct parser {
    const struct command *command;
    char **next;
    struct {
        const struct flag **items;
        size_t count, capacity;
    } seen;
};

static void take_flag(struct parser *parser, const struct flag *flag, const char *argument)
{
    if (flag->type == FLAG_SWITCH && argument)
        diag_misuse("--%s takes no argument", flag->name);
    if (flag->type != FLAG_SWITCH && !argument && !(argument = *parser->next++))
        diag_misuse("--%s needs %s", flag->name, flag->argument);
    /* Keeping only the last would drop half of a selection without a word. */
    for (size_t i = 0; i < parser->seen.count; i++)
        if (parser->seen.items[i] == flag &&
            (flag->type == FLAG_NUMBER_LIST ||
             list_has("where,name,time", ',', text_of(flag->name))))
            diag_misuse("--%s is given twice; say it all in one", flag->name);
    const char *expected = store(flag, argument ? argument : "");
    if (expected)
        diag_misuse("--%s: expected %s, found \"%s\"", flag->name, expected, argument);
    APPEND(&parser->seen, flag);
}

static void take_long(struct parser *parser, const char *word)
{
    const struct text name = { word, strcspn(word, "=") };
    const struct flag *flag = find_flag(parser->command, 0, name);
    if (!flag)
        diag_misuse("no option --%.*s; see --help", TEXT_ARGS(name));
    take_flag(parser, flag, word[name.length] ? word + name.length + 1 : NULL);
}

static void take_letters(struct parser *parser, const char *letters)
{
    for (; *letters; letters++) {
        const struct flag *flag = find_flag(parser->command, *letters, text_of(""));
        if (!flag)
            diag_misuse("no option -%c; see --help", *letters);
        const bool attached = flag->type != FLAG_SWITCH && letters[1];
        take_flag(parser, flag, attached ? letters + 1 : NULL);
        if (attached)
            return;
    }
}

static bool take_view(const struct view *views, const char *word)
{
    if (parsed.view_given || parsed.path_count)
        return false;
    for (size_t i = 0; views && views[i].name; i++) {
        if (strcmp(views[i].name, word) == 0) {
            parsed.view = i;
            parsed.view_given = true;
        }
    }
    return parsed.view_given;
}

static void check_views(const struct parser *parser)
{
    for (size_t i = 0; i < parser->seen.count; i++) {
        const struct flag *flag = parser->seen.items[i];
        if (flag->views &&
            !list_has(flag->views, ',', text_of(parser->command->views[parsed.view].name)))
            diag_misuse("--%s belongs to the view %s", flag->name, flag->views);
    }
}

static void settle_common(void)
{
    if (given.csv + given.tsv + given.ndjson > 1)
        diag_misuse("choose one of --csv, --tsv and --ndjson");
    parsed.format = given.ndjson ? FORMAT_NDJSON : given.tsv ? FORMAT_TSV : FORMAT_CSV;
    parsed.format_given = given.csv || given.tsv || given.ndjson;
    if (given.jobs == 0)
        diag_misuse("--jobs: expected 1 or more, found 0");
    cpu_set_t cores;
    if (given.jobs < 0)
        given.jobs = sched_getaffinity(0, sizeof cores, &cores) == 0
                         ? MIN(CPU_COUNT(&cores), DEFAULT_MAX_JOBS)
                         : DEFAULT_MAX_JOBS;
    parsed.jobs = (unsigned)MIN(given.jobs, MAX_JOBS);
}

static bool is_same_file(const struct stat *file, const char *path)
{
    struct stat other;
    const int result = is_standard_stream(path) ? fstat(STDIN_FILENO, &other) : stat(path, &other);
    return result == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

static void protect_inputs(void)
{
    struct stat output;
    if (!parsed.output || stat(parsed.output, &output) != 0 || !S_ISREG(output.st_mode))
        return;
    for (size_t i = 0; i < MAX(parsed.path_count, 1); i++)
        if (is_same_file(&output, parsed.path_count ? parsed.paths[i] : "-"))
            diag_misuse("--output: %s is also an input; choose another name", parsed.output);
}

void options_parse(struct options *options, const struct command *command, int argc, char **argv)
{
    struct parser parser = { command, argv + (argc > 0) };
    diag_settings.tool = command->name;
    parsed = (struct options){ .command = command, .top = -1 };
    parsed.paths = allocate((size_t)argc, sizeof *parsed.paths);
    given.jobs = -1;
    for (bool only_paths = false; *parser.next;) {
        const char *word = *parser.next++;
        if (only_paths || word[0] != '-' || !word[1]) {
            if (only_paths || !take_view(command->views, word))
                parsed.paths[parsed.path_count++] = word;
        } else if (word[1] != '-') {
            take_letters(&parser, word + 1);
        } else if (word[2]) {
            take_long(&parser, word + 2);
        } else {
            only_paths = true;
        }
    }
    answer_help_or_version(command);
    check_views(&parser);
    free(parser.seen.items);
    settle_common();
    protect_inputs();
    *options = parsed;
}

void options_free(struct options *options)
{
    free(options->paths);
}

void options_usage(const struct options *options)
{
    struct buffer help = { 0 };
    write_help(&help, options->command);
    fputs(buffer_string(&help), stderr);
    exit_now(EXIT_MISUSE);
}

void options_need_input(const struct options *options)
{
    if (!options->path_count && isatty(STDIN_FILENO))
        options_usage(options);
}

struct keys options_keys(const struct options *options, const char *fallback, struct schema *schema)
{
    const char *list = options->by ? options->by : fallback;
    struct keys keys = { 0 };
    if (strcmp(list, "none") == 0)
        return keys;
    for (struct text rest = text_of(list), name; text_split(&rest, ',', &name);) {
        if (!text_trim(name).length)
            diag_misuse("--by: expected names between commas, or none, found \"%s\"", list);
        const size_t column = schema_want_name(schema, text_trim(name));
        for (size_t i = 0; i < keys.count; i++)
            if (keys.items[i] == column)
                diag_misuse("--by names %.*s twice", TEXT_ARGS(name));
        APPEND(&keys, column);
    }
    return keys;
}

void options_check_keys(const struct schema *result, struct keys keys)
{
    for (size_t i = keys.count; i < result->count; i++)
        if (schema_find_exact(result, text_of(result->columns[i].name)) < keys.count)
            diag_misuse("--by: %s is a result of this view, and cannot be a key",
                        result->columns[i].name);
}
