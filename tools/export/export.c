/* export.c - one search, and then each kind: its sources, its columns, and its records. */
#include "export.h"

/* One kind in the output. */
struct part {
    const struct kind *kind;
    struct options options; /* with its own columns, order and selection */
    struct orders orders;
    struct schema schema;
    bool is_absent; /* no capture has the kind, so it gets no section */
};

struct parts {
    struct part *items;
    size_t count, capacity;
    struct per_kind lists;
};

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

/* Takes over the orders. */
static struct part *add_part(struct parts *parts, const struct options *options,
                             const struct kind *kind, struct orders orders)
{
    APPEND(parts, (struct part){ kind, per_kind_options(&parts->lists, options, kind->name, NULL),
                                 orders });
    struct part *part = &parts->items[parts->count - 1];
    schema_init(&part->schema, kind);
    if (may_want_further_columns(&part->options, kind))
        offer_further_columns(&orders, &part->schema);
    return part;
}

static void free_parts(struct parts *parts)
{
    for (size_t i = 0; i < parts->count; i++) {
        schema_free(&parts->items[i].schema);
        free(parts->items[i].orders.items);
    }
    free(parts->items);
    per_kind_free(&parts->lists);
}

static void write_part(struct part *part, struct output *output)
{
    struct schema *schema = &part->schema;
    const size_t offered = schema->count;
    selection_want(&part->options.selection, schema);
    bool *present = allocate(schema->count, sizeof *present);
    for (size_t i = 0; i < schema->count; i++) {
        schema->wanted[i] |= schema->takes_all || output_uses(output, i);
        present[i] = i < offered;
    }
    schema->takes_all = false;
    char *records = format("%s records", part->kind->name);
    if (part->orders.count)
        selection_check(&part->options.selection, schema, present, records);
    free(records);
    free(present);

    jobs_run(&part->orders, &part->options, schema, output);
    output_close(output);
}

static void search_once(struct search *search, const struct options *options,
                        const struct export_settings *settings, const char *kinds)
{
    static const char *const standard[] = { "-" };
    search->wanted = product_named((struct text){ kinds, strcspn(kinds, ",") })->kind;
    search->label = settings->label;
    struct muted muted;
    const bool is_quiet = settings->request.if_any ||
                          (settings->request.only && !request_reports(&settings->request));
    if (is_quiet)
        diag_mute(&muted);
    if (options->path_count) {
        search_operands(search, options->paths, options->path_count);
    } else if (!options->list_columns) {
        options_need_input(options);
        search_operands(search, standard, 1);
    }
    if (is_quiet)
        diag_unmute(&muted);
    search_protect(search, options->output);
    search_protect(search, settings->callers_output);
}

static void export_one_kind(const struct search *search, const struct options *options,
                            struct request request)
{
    struct parts parts = { 0 };
    request.kinds = request.kinds ? request.kinds : options->views;
    struct part *part = add_part(&parts, options, product_named(text_of(options->views))->kind,
                                 choose_sources(search, &request));
    per_kind_check(&parts.lists, options);
    /* With no source there is no telling what further columns it would have had. */
    if (!part->orders.count && (options->path_count || request.only)) {
        add_named(&part->schema, part->options.columns);
        add_named(&part->schema, part->options.sort);
    }
    write_part(part, output_open(&part->options, &part->schema));
    free_parts(&parts);
}

static _Noreturn void list_columns(const struct parts *parts)
{
    struct schema all = { 0 };
    for (const struct part *part = parts->items; part < parts->items + parts->count; part++) {
        for (size_t i = 0; i < part->schema.count; i++) {
            struct column column = part->schema.columns[i];
            char *name = format("%s.%s", part->kind->name, column.name);
            column.name = name;
            schema_add(&all, column);
            free(name);
        }
    }
    output_list_columns(&all);
}

/* Each option selects among the kinds that have its column, and leaves the others whole. Where none
 * has it, it stays with all of them, and each says that it keeps nothing. */
static void divide_selection(struct parts *parts, struct selection whole)
{
    struct selection unclaimed = whole;
    for (struct part *part = parts->items; part < parts->items + parts->count; part++) {
        const struct selection own = part->options.selection =
            selection_within(whole, &part->schema);
        unclaimed.steps = own.steps ? NULL : unclaimed.steps;
        unclaimed.name = own.name ? NULL : unclaimed.name;
        unclaimed.where = own.where ? NULL : unclaimed.where;
        unclaimed.time.given &= !own.time.given;
    }
    for (struct part *part = parts->items; part < parts->items + parts->count; part++) {
        struct selection *own = &part->options.selection;
        own->steps = own->steps ? own->steps : unclaimed.steps;
        own->name = own->name ? own->name : unclaimed.name;
        own->where = own->where ? own->where : unclaimed.where;
        own->time.given |= unclaimed.time.given;
    }
}

static void export_several_kinds(const struct search *search, const struct options *options,
                                 struct request request)
{
    struct parts parts = { 0 };
    struct per_kind taken = { 0 };
    request.kinds = options->views;
    request.among_others = search_answers(search, &request);
    for (struct text rest = text_of(options->views), name; text_split(&rest, ',', &name);) {
        const struct kind *kind = product_named(name)->kind;
        request.kinds = kind->name;
        struct part *part = add_part(&parts, options, kind, choose_sources(search, &request));
        part->is_absent = !part->orders.count && !search_answers(search, &request);
        part->options = per_kind_options(&taken, options, kind->name, &part->schema);
    }
    if (options->list_columns)
        list_columns(&parts);
    per_kind_check(&taken, options);
    divide_selection(&parts, options->selection);

    /* All are opened first, so that a name which a kind lacks fails before anything is written. */
    struct outfile *file = output_file(options);
    struct output **outputs = allocate(parts.count, sizeof *outputs);
    for (size_t i = 0; i < parts.count; i++)
        if (!parts.items[i].is_absent)
            outputs[i] = output_open_in(file, &parts.items[i].options, &parts.items[i].schema,
                                        parts.items[i].kind->name);
    for (size_t i = 0; i < parts.count; i++)
        if (outputs[i])
            write_part(&parts.items[i], outputs[i]);
    outfile_close(file, !diag_failed());
    free(outputs);
    per_kind_free(&taken);
    free_parts(&parts);
}

void export_kinds(const struct options *options, const struct export_settings *settings)
{
    struct search search = { 0 };
    search_once(&search, options, settings, options->views);
    (strchr(options->views, ',') ? export_several_kinds : export_one_kind)(&search, options,
                                                                           settings->request);
    search_free(&search);
}

static void answer(const struct search *search, const struct options *options,
                   const struct request *request, struct outfile *file)
{
    struct parts parts = { 0 };
    const struct orders all = choose_sources(search, request);
    for (struct text rest = text_of(request->kinds), name; text_split(&rest, ',', &name);) {
        struct orders own = { 0 };
        for (size_t i = 0; i < all.count; i++)
            if (text_is(name, all.items[i].kind->name))
                APPEND(&own, all.items[i]);
        if (!own.count)
            continue;
        struct part *part = add_part(&parts, options, own.items[0].kind, own);
        struct output *output =
            output_open_in(file, &part->options, &part->schema, part->kind->name);
        output_number_rows(output);
        write_part(part, output);
    }
    free(all.items);
    free_parts(&parts);
    export_answer_end(file);
}

void export_on_request(const struct options *options, const struct export_settings *settings,
                       int descriptor)
{
    struct source *requests = source_adopt(descriptor, "the requests");
    struct outfile *file = output_file(options);
    struct search search = { 0 };
    struct arena arena = { 0 };
    for (struct export_request asked; export_request_read(requests, &asked, &arena);) {
        check_kinds(asked.kinds, "--requests");
        if (!search.wanted)
            search_once(&search, options, settings, asked.kinds);
        struct options own = *options;
        struct request request = settings->request;
        own.columns = asked.columns;
        own.selection = asked.selection;
        request.kinds = asked.kinds;
        request.ranks = asked.selection.ranks;
        request.if_any = asked.may_lack;
        answer(&search, &own, &request, file);
    }
    arena_free(&arena);
    search_free(&search);
    outfile_close(file, true);
    source_close(requests);
}

void export_identities(const struct options *options, const struct export_settings *settings)
{
    struct outfile *file = output_file(options);
    struct arena arena = { 0 };
    for (size_t i = 0; i < options->path_count; i++) {
        const char *path = options->paths[i];
        if (settings->callers_output) {
            const struct rank_dir around = rank_dir_of(path_parent(path, &arena), &arena);
            if (around.producer)
                protect_rank_dir(around.path, settings->callers_output);
        }
        export_answer_identity(file, identity_of_file(path, &arena));
        arena_reset(&arena);
    }
    arena_free(&arena);
    outfile_close(file, true);
}
