/* choice.c - shards, the choice of a source for each capture, and messages about missing data. */
#include "choice.h"

#include "../sources.h"

enum { PATHS_SHOWN = 3 };

struct shard shard_parse(const char *text)
{
    if (!text)
        return (struct shard){ 0, 1 };
    struct text index, count = text_of(text);
    text_split(&count, '/', &index);
    if (strcmp(text, "slurm") == 0) {
        const char *task = getenv("SLURM_PROCID"), *tasks = getenv("SLURM_STEP_NUM_TASKS");
        tasks = tasks ? tasks : getenv("SLURM_NTASKS");
        if (!task || !tasks)
            diag_misuse("--shard slurm: SLURM_PROCID or SLURM_NTASKS is not set; run it with srun");
        index = text_of(task);
        count = text_of(tasks);
    }
    struct shard shard;
    if (!count.at || !parse_integer(index, &shard.index) || !parse_integer(count, &shard.count) ||
        shard.index < 0 || shard.index >= shard.count)
        diag_misuse("--shard: expected slurm, or I/N with I from 0 to N-1, found \"%.*s%s%.*s\"",
                    TEXT_ARGS(index), count.at ? "/" : "", TEXT_ARGS(count));
    return shard;
}

const struct product *product_named(struct text name)
{
    for (const struct product *product = products; product->kind; product++)
        if (text_is(name, product->kind->name))
            return product;
    return NULL;
}

void check_kinds(const char *list, const char *what)
{
    for (struct text rest = text_of(list), name; text_split(&rest, ',', &name);) {
        if (!product_named(name))
            diag_misuse("%s: no kind \"%.*s\"; see --help", what, TEXT_ARGS(name));
    }
}

static const struct product *first_product(const struct request *request)
{
    return product_named((struct text){ request->kinds, strcspn(request->kinds, ",") });
}

bool request_reports(const struct request *request)
{
    return !request->may_lack && (!request->only || request->only == first_product(request)->kind);
}

static bool same_rank(const struct capture *a, const struct capture *b)
{
    return known(a->identity.rank) && value_compare(a->identity.rank, b->identity.rank) == 0;
}

struct captures choose_captures(const struct search *search, const struct request *request)
{
    struct capture *const *all = search->captures.items;
    struct captures selected = { 0 };
    int64_t position = 0;
    for (size_t i = 0; i < search->captures.count; i++) {
        position += i && !same_rank(all[i - 1], all[i]);
        /* A table may have a rank in each row. */
        if (position % request->shard.count == request->shard.index &&
            (all[i]->files[ROLE_TABLE] || number_list_holds(request->ranks, all[i]->identity.rank)))
            APPEND(&selected, all[i]);
    }
    return selected;
}

static void describe_ranks(struct buffer *to, const struct capture *const *captures, size_t count)
{
    buffer_add_string(to, same_rank(captures[0], captures[count - 1]) ? "rank " : "ranks ");
    for (size_t first = 0, last; first < count; first = last + 1) {
        const long long low = captures[first]->identity.rank.integer;
        for (last = first; last + 1 < count; last++)
            if (captures[last + 1]->identity.rank.integer - captures[last]->identity.rank.integer >
                1)
                break;
        const long long high = captures[last]->identity.rank.integer;
        buffer_printf(to, "%s%lld", first ? ", " : "", low);
        if (high > low)
            buffer_printf(to, "%s%lld", high - low > 1 ? "-" : ", ", high);
    }
}

/* Appends, for example, "ranks 1, 3-5". */
static void describe_captures(struct buffer *to, const struct captures *captures)
{
    size_t ranked = 0;
    while (ranked < captures->count && known(captures->items[ranked]->identity.rank))
        ranked++;
    if (ranked)
        describe_ranks(to, captures->items, ranked);
    for (size_t i = ranked; i < MIN(captures->count, ranked + PATHS_SHOWN); i++)
        buffer_printf(to, "%s%s", i ? ", " : "", captures->items[i]->path);
    if (captures->count > ranked + PATHS_SHOWN)
        buffer_printf(to, " and %zu more", captures->count - ranked - PATHS_SHOWN);
}

#define UNPARSED "raw data that was never parsed; where CANN is installed, run "
#define ANALYSE(package) \
    "python -c 'from " package ".profiler.profiler import analyse; analyse(\"DIR\")'"

const char *how_to_parse(const struct capture *capture)
{
    if (capture->producer == PRODUCER_MSPROF)
        return UNPARSED "msprof --export=on --output=DIR";
    return text_ends(text_of(capture->rank_dir), "_ascend_ms") ? UNPARSED ANALYSE("mindspore")
                                                               : UNPARSED ANALYSE("torch_npu");
}

/* The first kind that the capture has in full, else the first of which it has a part. */
static const struct kind *kind_to_read(const struct capture *capture, const struct request *request,
                                       const struct provider **chosen)
{
    const struct kind *best = NULL;
    enum coverage most = COVERS_NOTHING;
    *chosen = NULL;
    for (struct text rest = text_of(request->kinds), name;
         most < COVERS_ALL && text_split(&rest, ',', &name);) {
        const struct kind *kind = product_named(name)->kind;
        enum coverage coverage;
        const struct provider *provider = provider_for(capture, kind, request->family, &coverage);
        if (coverage > most) {
            most = coverage;
            best = kind;
            *chosen = provider;
        }
    }
    return best;
}

static void list_holdings(struct buffer *to, const struct capture *capture)
{
    const size_t before = to->length;
    provider_list_kinds(to, capture, ", ");
    if (to->length == before)
        buffer_add_string(to, capture->table_kind ? capture->table_kind->name : "no known");
}

static void refuse_file(const struct capture *capture, const struct request *request)
{
    struct buffer found = { 0 };
    list_holdings(&found, capture);
    void (*const report)(const char *, ...) = request->among_others ? diag_warn : diag_error;
    const char *wanted = first_product(request)->kind->name;
    if (request->family && provider_for(capture, first_product(request)->kind, FAMILY_ANY, NULL))
        report("%s: not the sort of source that --using chose", capture->path);
    else
        report("%s: expected %s records, found %s records; try prof-export %s RUN on the "
               "profile's directory; to collect them, %s",
               capture->path, wanted, buffer_string(&found), wanted,
               first_product(request)->remedy);
    buffer_free(&found);
}

/* Returns whether there was one. */
static bool report_empty_file(const struct capture *capture, const struct request *request,
                              const struct kind *kind, const struct provider *chosen)
{
    const struct file *empty = provider_empty_file(capture, kind, request->family, chosen);
    if (!empty)
        return false;
    if (chosen && !capture->empty[chosen->role])
        diag_warn("%s: the file is empty (0 bytes); reading %s instead", empty->name,
                  path_name(capture->files[chosen->role]->name));
    else
        diag_bad("%s: the file is empty (0 bytes); copy it, or parse the profile, again",
                 (chosen ? capture->empty[chosen->role] : empty)->name);
    return true;
}

void report_passed_over(const struct capture *capture, enum role role)
{
    if (capture->passed_over[role])
        diag_warn("%s is passed over for a file like it in the same folder; if they are of "
                  "different runs or ranks, give them by name",
                  capture->passed_over[role]);
}

bool search_answers(const struct search *search, const struct request *request)
{
    const struct provider *provider;
    for (size_t i = 0; i < search->captures.count; i++)
        if (kind_to_read(search->captures.items[i], request, &provider))
            return true;
    return false;
}

/* Appends what to do about those of the captures that are raw, and returns how many are. */
static size_t explain_unparsed(struct buffer *message, const struct captures *captures)
{
    struct captures unparsed = { 0 };
    for (size_t i = 0; i < captures->count; i++)
        if (capture_is_unparsed(captures->items[i]))
            APPEND(&unparsed, captures->items[i]);
    if (unparsed.count) {
        describe_captures(message, &unparsed);
        buffer_printf(message, ": %s", how_to_parse(unparsed.items[0]));
    }
    free(unparsed.items);
    return unparsed.count;
}

static void report_lacking(const struct captures *lacking, const struct request *request,
                           bool all_lack)
{
    struct buffer message = { 0 }, advice = { 0 };
    const size_t unparsed = explain_unparsed(&advice, lacking);

    buffer_printf(&message, "no %s in ", first_product(request)->kind->name);
    describe_captures(&message, lacking);
    if (known(lacking->items[0]->identity.rank))
        buffer_printf(&message, " (%s%s)", lacking->items[0]->path,
                      lacking->count > 1 ? ", ..." : "");
    if (unparsed < lacking->count && all_lack) {
        buffer_add_string(&message, ": found ");
        list_holdings(&message, lacking->items[0]);
        buffer_add_string(&message, " records, and looked for ");
        provider_list_files(&message, first_product(request)->kind, request->family);
        buffer_printf(&message, "; %s", first_product(request)->remedy);
    }
    if (unparsed)
        buffer_printf(&message, "; %s", buffer_string(&advice));
    (all_lack && !request->among_others ? diag_error : diag_warn)("%s", buffer_string(&message));
    buffer_free(&message);
    buffer_free(&advice);
}

static void warn_of_unparsed(const struct captures *selected)
{
    struct buffer advice = { 0 };
    if (explain_unparsed(&advice, selected))
        diag_warn("%s", buffer_string(&advice));
    buffer_free(&advice);
}

static void warn_of_twins(const struct orders *orders)
{
    for (size_t i = 1; i < orders->count; i++) {
        const struct capture *a = orders->items[i - 1].capture, *b = orders->items[i].capture;
        if (a->is_file || b->is_file || !same_rank(a, b) ||
            value_compare(a->identity.capture, b->identity.capture) != 0)
            continue;
        diag_warn("%s and %s have the same rank and capture, so their records cannot be told "
                  "apart; rename one, or read one at a time",
                  a->path, b->path);
        return;
    }
}

/* Reports a capture that has none of the kinds, unless it is to be listed with others. */
static bool report_alone(const struct capture *capture, const struct request *request)
{
    if (capture->is_file) {
        refuse_file(capture, request);
        return true;
    }
    for (struct text rest = text_of(request->kinds), name; text_split(&rest, ',', &name);)
        if (report_empty_file(capture, request, product_named(name)->kind, NULL))
            return true;
    return false;
}

struct orders choose_sources(const struct search *search, const struct request *request)
{
    struct captures selected = choose_captures(search, request), lacking = { 0 };
    struct orders orders = { 0 };
    const bool reports = request_reports(request);
    for (size_t i = 0; i < selected.count; i++) {
        const struct capture *capture = selected.items[i];
        const struct provider *provider;
        const struct kind *kind = kind_to_read(capture, request, &provider);
        if (provider && (!request->only || kind == request->only)) {
            report_empty_file(capture, request, kind, provider);
            if (kind != &kind_ranks)
                report_passed_over(capture, provider->role);
            APPEND(&orders, (struct order){ capture, provider, .kind = kind });
        } else if (!kind && reports && !report_alone(capture, request)) {
            APPEND(&lacking, capture);
        }
    }
    if (lacking.count)
        report_lacking(&lacking, request, !orders.count && !search_answers(search, request));
    if (reports && search->captures.count && !selected.count && request->shard.count == 1)
        diag_warn("the profile has no rank %s; prof-export ranks lists those that it has",
                  request->ranks);
    if (first_product(request)->kind == &kind_ranks)
        warn_of_unparsed(&selected);
    else if (!request->may_lack)
        warn_of_twins(&orders);
    free(selected.items);
    free(lacking.items);
    return orders;
}
