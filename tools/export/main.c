/* main.c - prof-export: a profile's directories, databases and JSON documents as records. */
#include "find/choice.h"
#include "summary/summary.h"

#define EXAMPLES                                                               \
    "prof-export ranks run | prof-table\n"                                     \
    "prof-export kernels run | prof-kernels | prof-table\n"                    \
    "prof-export kernels run -r 0 -c type,duration_us | awk -F, '$2 > 1000'\n" \
    "prof-export calls run --sort -self_us -n 10\n"                            \
    "prof-export -m export_summary -d run --output-dir summary\n"

static struct {
    const char *using, *among, *label, *callers_output, *mode, *rank_list;
    bool if_any;
    struct summary_settings summary;
} given;

static const struct flag flags[] = {
    { 0, "using", "SOURCE", FLAG_STRING, &given.using, "read only text, db or trace" },
    { 0, "among", "KINDS", FLAG_STRING, &given.among,
      "only ranks that have no kind listed before this one" },
    { 0, "if-any", NULL, FLAG_SWITCH, &given.if_any, "say nothing of ranks that lack the kind" },
    { 0, "label", "NAME", FLAG_STRING, &given.label, "read a file as a stream of this name" },
    { 0, "callers-output", "FILE", FLAG_STRING, &given.callers_output }, /* a filter's --output */
    { 'm', "mode", "MODE", FLAG_STRING, &given.mode,
      "export_summary: write two CSV files for each rank" },
    { 'd', "profiling_path", "DIR", FLAG_STRING, &given.summary.path, "with -m: the profile" },
    { 0, "rank_list", "LIST", FLAG_STRING, &given.rank_list, "with -m: these ranks, or all" },
    { 0, "output-dir", "DIR", FLAG_STRING, &given.summary.output_directory,
      "with -m: write a parallel tree under DIR" },
    { 0, "overwrite", NULL, FLAG_SWITCH, &given.summary.overwrite,
      "with -m: replace files that exist" },
    { 0 },
};

/* The kinds are the views. */
static struct view *list_views(void)
{
    size_t count = 0;
    while (products[count].kind)
        count++;
    struct view *views = allocate(count + 1, sizeof *views);
    for (size_t i = 0; i < count; i++)
        views[i] = (struct view){ products[i].kind->name, products[i].kind->help };
    return views;
}

static enum family parse_family(const char *name)
{
    static const char *const names[] = {
        [FAMILY_TEXT] = "text", [FAMILY_DATABASE] = "db", [FAMILY_TRACE] = "trace"
    };
    for (enum family family = FAMILY_TEXT; name && family < COUNT_OF(names); family++)
        if (strcmp(name, names[family]) == 0)
            return family;
    if (name)
        diag_misuse("--using: expected text, db or trace, found \"%s\"", name);
    return FAMILY_ANY;
}

static void check_request(const struct request *request)
{
    const struct kind *kind = request->product->kind;
    for (struct text rest = text_of(request->among ? request->among : kind->name), name;
         text_split(&rest, ',', &name);)
        if (!product_named(name))
            diag_misuse("--among: no kind \"%.*s\"; see --help", TEXT_ARGS(name));
    if (request->among && !list_has(request->among, ',', text_of(kind->name)))
        diag_misuse("--among: the list lacks %s", kind->name);

    struct buffer files = { 0 };
    provider_list_files(&files, kind, request->family);
    if (request->family && !files.length)
        diag_misuse("--using %s: no such source has %s", given.using, kind->name);
    buffer_free(&files);
}

/* Adds the columns that a list such as -c's names and the schema lacks. */
static void add_named(struct schema *schema, const char *list)
{
    if (!list || strcmp(list, "all") == 0)
        return;
    for (struct text rest = text_of(list), name; text_split(&rest, ',', &name);) {
        name = text_trim(name);
        schema_want_if_any(schema,
                           text_after(name, text_starts(name, "+") || text_starts(name, "-")));
    }
}

/* Finding the sources' further columns costs a look at each, so it is done only for a reason. */
static bool may_want_further_columns(const struct options *options, const struct kind *kind)
{
    struct schema named;
    schema_init(&named, kind);
    add_named(&named, options->columns);
    add_named(&named, options->sort);
    selection_want(&options->selection, &named);
    const bool may = named.count > kind->count || named.takes_all || options->list_columns ||
                     (options->columns && strcmp(options->columns, "all") == 0);
    schema_free(&named);
    return may;
}

static void offer_further_columns(const struct orders *orders, struct schema *schema)
{
    struct muted muted;
    diag_mute(&muted);
    for (size_t i = 0; i < orders->count; i++) {
        const struct order *order = &orders->items[i];
        if (order->provider->offer)
            order->provider->offer(order->capture, schema);
        else if (order->provider->family == FAMILY_TEXT)
            table_offer(order->capture->files[order->provider->role], schema);
    }
    diag_unmute(&muted);
}

static void want_columns(struct schema *schema, const struct output *output,
                         const struct selection *selection, bool any_source)
{
    const size_t offered = schema->count;
    selection_want(selection, schema);
    for (size_t i = 0; i < schema->count; i++)
        schema->wanted[i] |= schema->takes_all || output_uses(output, i);
    schema->takes_all = false;
    for (size_t i = offered; any_source && i < schema->count; i++)
        diag_warn("%s records have no column \"%s\" to select by", schema->kind->name,
                  schema->columns[i].name);
}

static void export_records(const struct options *options, const struct request *request)
{
    static const char *const standard[] = { "-" };
    const struct kind *kind = request->product->kind;
    const bool looks_further = may_want_further_columns(options, kind);
    struct search search = { .wanted = kind, .label = given.label };

    /* A filter runs us once for each of its kinds, and the first run speaks for all. */
    struct muted muted;
    const bool quiet_search = !request_reports(request);
    if (quiet_search)
        diag_mute(&muted);
    if (options->path_count) {
        search_operands(&search, options->paths, options->path_count);
    } else if (!options->list_columns) {
        options_need_input(options);
        search_operands(&search, standard, 1);
    }
    if (quiet_search)
        diag_unmute(&muted);
    search_protect(&search, options->output ? options->output : given.callers_output);

    struct orders orders = choose_sources(&search, request);
    struct schema schema;
    schema_init(&schema, kind);
    if (looks_further)
        offer_further_columns(&orders, &schema);
    /* With no source there is no telling what columns it would have had. */
    if (!orders.count && (options->path_count || request->among)) {
        add_named(&schema, options->columns);
        add_named(&schema, options->sort);
    }
    struct output *output = output_open(options, &schema);
    want_columns(&schema, output, &options->selection, orders.count);
    jobs_run(&orders, options, &schema, output);
    output_close(output);

    schema_free(&schema);
    free(orders.items);
    search_free(&search);
}

/* Takes msprof-analyze's command line, whose first word may be `cluster`. */
static void export_summary(const struct options *options, struct request request)
{
    const struct selection beyond_ranks = { NULL, options->selection.steps, options->selection.time,
                                            options->selection.name, options->selection.where };
    if (strcmp(given.mode, "export_summary") != 0)
        diag_misuse("--mode: expected export_summary, found \"%s\"; prof-cookbook(7) has "
                    "msprof-analyze's other modes",
                    given.mode);
    if (options->output)
        diag_misuse("export_summary writes several files; use --output-dir, not --output");
    if (options->view_given || options->columns || options->sort || options->top >= 0 ||
        options->format_given || options->no_header || options->list_columns || given.using ||
        given.among || given.if_any || given.label || !selection_is_empty(&beyond_ranks))
        diag_misuse("export_summary writes fixed files: it takes no kind, and selects only ranks");

    size_t first = options->path_count && strcmp(options->paths[0], "cluster") == 0;
    if (!given.summary.path && options->path_count) {
        first -= first == options->path_count;
        given.summary.path = options->paths[first++];
    }
    if (!given.summary.path || first < options->path_count)
        diag_misuse("export_summary reads one directory, given as -d DIR");
    if (given.summary.output_directory && !*given.summary.output_directory)
        diag_misuse("--output-dir: expected a directory, found nothing");
    if (given.rank_list && strcmp(given.rank_list, "all") != 0) {
        if (!number_list_valid(given.rank_list) || request.ranks)
            diag_misuse("--rank_list: expected all or a list such as 0,2,4-7, and no --rank");
        request.ranks = given.rank_list;
    }
    summary_export(&given.summary, &request, options);
}

static _Noreturn void ask_for_kind(const struct options *options)
{
    struct buffer kinds = { 0 };
    for (const struct product *product = products; product->kind; product++)
        buffer_printf(&kinds, "%s%s", kinds.length ? ", " : "", product->kind->name);
    if (options->path_count)
        diag_misuse("expected a kind of record, found \"%s\"; usage: prof-export KIND [OPTION]... "
                    "[PATH]..., where KIND is one of %s",
                    options->paths[0], buffer_string(&kinds));
    options_usage(options);
}

int main(int argc, char **argv)
{
    struct view *views = list_views();
    const struct command command = {
        .name = "prof-export",
        .purpose = "one kind of record from a profile's directories, databases and files",
        .examples = EXAMPLES,
        .views = views,
        .view_label = "KIND",
        .flags = flags,
        .without = "by",
    };
    struct options options;
    options_parse(&options, &command, argc, argv);
    const struct request request = {
        &products[options.view], parse_family(given.using),  given.among,
        options.selection.ranks, shard_parse(options.shard), given.if_any
    };

    if (given.mode) {
        export_summary(&options, request);
    } else if (given.summary.path || given.summary.output_directory || given.summary.overwrite ||
               given.rank_list) {
        diag_misuse("-d, --rank_list, --output-dir and --overwrite go with -m export_summary");
    } else if (options.view_given) {
        check_request(&request);
        export_records(&options, &request);
    } else {
        ask_for_kind(&options);
    }
    options_free(&options);
    free(views);
    return diag_finish();
}
