/* options.c - parsing the command line, and printing the help from the same tables. */
#include "options.h"

#include <getopt.h>
#include <sched.h>
#include <stdio.h>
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
    { 0, "if-any", NULL, FLAG_SWITCH, &parsed.may_lack, NULL },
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

/* Whether the command takes this common flag, rather than none or its own of that name. */
static bool applies(const struct command *command, const struct flag *common)
{
    for (const struct flag *own = command->flags; own && own->name; own++)
        if (strcmp(own->name, common->name) == 0)
            return false;
    return !list_has(command->without, ',', text_of(common->name));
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
        if (flag->help && applies(command, flag))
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
    case FLAG_STRINGS:
        APPEND((struct strings *)flag->to, argument);
        return NULL;
    case FLAG_STRING:
    case FLAG_INPUT:
    case FLAG_NUMBER_LIST:
        *(const char **)flag->to = argument;
        return flag->type != FLAG_NUMBER_LIST || number_list_valid(argument)
                   ? NULL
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

/* The command's flags and the common ones, in the two forms that getopt_long(3) takes. It returns
 * a flag's letter, or for its long name FIRST_LONG and the flag's index. */
enum { MAX_FLAGS = 64, FIRST_LONG = 256, OPERAND = 1 };

struct parser {
    const struct flag *flags[MAX_FLAGS];
    bool seen[MAX_FLAGS];
    size_t count;
    struct option names[MAX_FLAGS + 1];
    char letters[2 * MAX_FLAGS + sizeof "-:"];
};

static void add_flag(struct parser *parser, const struct flag *flag)
{
    const int argument = flag->type == FLAG_SWITCH ? no_argument : required_argument;
    char *end = strchr(parser->letters, '\0');
    if (flag->letter) {
        end[0] = flag->letter;
        end[1] = argument == required_argument ? ':' : '\0';
    }
    parser->names[parser->count] =
        (struct option){ flag->name, argument, NULL, FIRST_LONG + (int)parser->count };
    parser->flags[parser->count++] = flag;
}

static size_t index_of(const struct parser *parser, int code)
{
    for (size_t i = 0; code && i < parser->count; i++)
        if (code == parser->flags[i]->letter || code == parser->names[i].val)
            return i;
    return NOT_FOUND;
}

/* `word` is the argument in which getopt_long() found `code`. An abbreviation is refused, because
 * the next new option could make it ambiguous and break a script. */
static void take_flag(struct parser *parser, int code, const char *word)
{
    const size_t index = index_of(parser, code == '?' || code == ':' ? optopt : code);
    const struct flag *flag = index == NOT_FOUND ? NULL : parser->flags[index];
    const struct text name = { word + 2, word[1] == '-' ? strcspn(word + 2, "=") : 0 };
    if (word[1] == '-' && (!flag || !text_is(name, flag->name)))
        diag_misuse("no option --%.*s; see --help", TEXT_ARGS(name));
    if (!flag)
        diag_misuse("no option -%c; see --help", optopt);
    if (code == '?')
        diag_misuse("--%s takes no argument", flag->name);
    if (code == ':')
        diag_misuse("--%s needs %s", flag->name, flag->argument);

    /* Keeping only the last would drop half of a selection without a word. */
    if (parser->seen[index] &&
        (flag->type == FLAG_NUMBER_LIST || list_has("where,name,time", ',', text_of(flag->name))))
        diag_misuse("--%s is given twice; say it all in one", flag->name);
    parser->seen[index] = true;
    const char *expected = store(flag, optarg ? optarg : "");
    if (expected)
        diag_misuse("--%s: expected %s, found \"%s\"", flag->name, expected, optarg);
}

static size_t find_view(const struct command *command, const char *word)
{
    const struct text name = { word, strcspn(word, command->takes_several_views ? "," : "") };
    for (size_t i = 0; command->views && command->views[i].name; i++)
        if (text_is(name, command->views[i].name))
            return i;
    return NOT_FOUND;
}

static void take_operand(const char *word)
{
    const size_t view =
        parsed.views || parsed.path_count ? NOT_FOUND : find_view(parsed.command, word);
    if (view == NOT_FOUND) {
        parsed.paths[parsed.path_count++] = word;
    } else {
        parsed.view = view;
        parsed.views = word;
    }
}

static void check_flag(const struct flag *flag)
{
    if (flag->views &&
        !list_has(flag->views, ',', text_of(parsed.command->views[parsed.view].name)))
        diag_misuse("--%s belongs to the view %s", flag->name, flag->views);
    if (flag->type == FLAG_INPUT)
        protect_input(*(const char **)flag->to, parsed.output);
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
    parsed.expected = expectation_of(&parsed.selection);
    expect_columns(&parsed.expected, parsed.by);
}

void options_parse(struct options *options, const struct command *command, int argc, char **argv)
{
    /* The dash has operands returned in their order, and the colon keeps getopt_long() quiet. */
    struct parser parser = { .letters = "-:" };
    for (const struct flag *flag = command->flags; flag && flag->name; flag++)
        add_flag(&parser, flag);
    for (const struct flag *flag = common_flags; flag->name; flag++)
        if (applies(command, flag))
            add_flag(&parser, flag);
    diag_settings.tool = command->name;
    parsed = (struct options){ .command = command, .top = -1 };
    parsed.paths = allocate((size_t)argc, sizeof *parsed.paths);
    given.jobs = -1;

    for (int at = optind, code;
         (code = getopt_long(argc, argv, parser.letters, parser.names, NULL)) != -1; at = optind) {
        if (code == OPERAND)
            take_operand(optarg);
        else
            take_flag(&parser, code, argv[at]);
    }
    while (optind < argc)
        parsed.paths[parsed.path_count++] = argv[optind++];

    answer_help_or_version(command);
    for (size_t i = 0; i < parser.count; i++)
        if (parser.seen[i])
            check_flag(parser.flags[i]);
    for (size_t i = 0; i < MAX(parsed.path_count, 1); i++)
        protect_input(parsed.path_count ? parsed.paths[i] : "-", parsed.output);
    settle_common();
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
