/* lack.c - the messages about captures, files and ranks that are missing. */
#include "lack.h"

#include "settings.h"

#include <inttypes.h>

enum { PATHS_SHOWN = 3 };

/* Appends, for example, "ranks 1, 3-5". Captures of known ranks come first. */
static void describe_captures(struct buffer *to, const struct captures *captures)
{
    struct groups *ranks = groups_new(1, 0);
    size_t ranked = 0;
    while (ranked < captures->count && known(captures->items[ranked]->identity.rank))
        groups_get(ranks, &captures->items[ranked++]->identity.rank, NULL);
    describe_numbers(to, "rank", ranks);
    groups_free(ranks);
    for (size_t i = ranked; i < MIN(captures->count, ranked + PATHS_SHOWN); i++)
        buffer_printf(to, "%s%s", i ? ", " : "", captures->items[i]->path);
    if (captures->count > ranked + PATHS_SHOWN)
        buffer_printf(to, " and %zu more", captures->count - ranked - PATHS_SHOWN);
}

static void add_remedy(struct buffer *to, const struct capture *capture,
                       const struct product *product)
{
    if (capture->members) {
        buffer_add_string(to, "only the ranks' own directories have more");
    } else if (capture->files[ROLE_GPU_TRACE] && !role_gives(ROLE_GPU_TRACE, product->kind)) {
        buffer_add_string(to, "only Ascend's profilers record them");
    } else if (product->kind == &kind_kernels &&
               provider_for(capture, &kind_kernel_stats, FAMILY_ANY, NULL)) {
        buffer_add_string(to, "only their statistics were kept");
    } else if (product->advice) {
        buffer_add_string(to, product->advice);
        if (product->recording && !capture_asked_for(capture, product->recording))
            buffer_printf(to, "; %s", capture_setting_for(capture, product->recording));
    } else {
        buffer_add_string(to, capture->is_file ? capture_setting_for(capture, product->recording)
                                               : capture_remedy(capture, product->recording));
    }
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

/* Which kinds a trace has is not known until it is read. */
static void list_holdings(struct buffer *to, const struct capture *capture)
{
    const struct provider *kernels = provider_for(capture, &kind_kernels, FAMILY_ANY, NULL);
    if (kernels && kernels->family == FAMILY_TRACE) {
        buffer_add_string(to, "a trace");
        return;
    }
    const size_t before = to->length;
    provider_list_kinds(to, capture, ", ");
    if (to->length == before)
        buffer_add_string(to, capture->table_kind ? capture->table_kind->name : "no known");
    buffer_add_string(to, " records");
}

static void refuse_file(const struct capture *capture, const struct request *request)
{
    struct buffer found = { 0 }, remedy = { 0 };
    list_holdings(&found, capture);
    add_remedy(&remedy, capture, first_product(request));
    void (*const report)(const char *, ...) = request->among_others ? diag_warn : diag_error;
    const char *wanted = first_product(request)->kind->name;
    if (request->family && provider_for(capture, first_product(request)->kind, FAMILY_ANY, NULL))
        report("%s: not the sort of source that --using chose", capture->path);
    else
        report("%s: expected %s records, found %s; try prof-export %s RUN on the "
               "profile's directory; to collect them, %s",
               capture->path, wanted, buffer_string(&found), wanted, buffer_string(&remedy));
    buffer_free(&found);
    buffer_free(&remedy);
}

bool report_empty_file(const struct capture *capture, const struct request *request,
                       const struct kind *kind, const struct provider *chosen)
{
    const struct file *empty = provider_empty_file(capture, kind, request->family, chosen);
    if (!empty)
        return false;
    const struct file *own = chosen ? capture->empty[chosen->role] : NULL;
    /* Settings may be read though the capture has no file of them. */
    const struct file *instead = chosen && !own ? capture->files[chosen->role] : NULL;
    if (instead)
        diag_warn("%s: the file is empty (0 bytes); reading %s instead", empty->name,
                  path_name(instead->name));
    else
        diag_bad("%s: the file is empty (0 bytes); copy it, or parse the profile, again",
                 (own ? own : empty)->name);
    return true;
}

void report_passed_over(const struct capture *capture, enum role role)
{
    if (capture->passed_over[role])
        diag_warn("%s is passed over for a file like it in the same folder; if they are of "
                  "different runs or ranks, give them by name",
                  capture->passed_over[role]);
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

/* Whether a trace is where its records of the kind would be, so that no file is missing. */
static bool capture_rests_on_trace(const struct capture *capture, const struct kind *kind)
{
    const struct file *trace = capture_ascend_trace(capture);
    return capture->files[ROLE_GPU_TRACE] ||
           (trace && trace->lacks && role_gives(ROLE_TRACE, kind));
}

void report_lacking(const struct captures *lacking, const struct request *request, bool all_lack)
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
        if (!capture_rests_on_trace(lacking->items[0], first_product(request)->kind)) {
            buffer_add_string(&message, ", and looked for ");
            provider_list_files(&message, first_product(request)->kind, request->family);
        }
        buffer_add_string(&message, "; ");
        add_remedy(&message, lacking->items[0], first_product(request));
    }
    if (unparsed)
        buffer_printf(&message, "; %s", buffer_string(&advice));
    (all_lack && !request->among_others ? diag_error : diag_warn)("%s", buffer_string(&message));
    buffer_free(&message);
    buffer_free(&advice);
}

void warn_of_unparsed(const struct captures *selected)
{
    struct buffer advice = { 0 };
    if (explain_unparsed(&advice, selected))
        diag_warn("%s", buffer_string(&advice));
    buffer_free(&advice);
}

void warn_of_twins(const struct orders *orders, const struct request *request)
{
    for (size_t i = 1; i < orders->count; i++) {
        const struct capture *a = orders->items[i - 1].capture, *b = orders->items[i].capture;
        if (a == b || a->is_file || b->is_file || !same_rank(a, b) ||
            value_compare(a->identity.capture, b->identity.capture) != 0)
            continue;
        const bool dirs_differ = strcmp(a->below, b->below) != 0;
        if (dirs_differ && request->shows_dir)
            continue;
        diag_warn("%s and %s have the same rank and capture, so their records cannot be told "
                  "apart; %s, or read one at a time",
                  a->path, b->path, dirs_differ ? "ask for the column dir" : "rename one");
        return;
    }
}

bool report_alone(const struct capture *capture, const struct request *request)
{
    if (capture->is_file && (request->family || !capture->files[ROLE_GPU_TRACE])) {
        refuse_file(capture, request);
        return true;
    }
    for (struct text rest = text_of(request->kinds), name; text_split(&rest, ',', &name);)
        if (report_empty_file(capture, request, product_named(name)->kind, NULL))
            return true;
    return false;
}

/* Whether the user named the capture, or a directory such as rank3 that holds it. */
static bool was_given_alone(const struct capture *capture)
{
    if (!*capture->below || strchr(capture->below, '/'))
        return !*capture->below;
    struct arena arena = { 0 };
    const bool wrapped =
        known(rank_in_directory_name(path_name(path_parent(capture->rank_dir, &arena))));
    arena_free(&arena);
    return wrapped;
}

/* A capture to take the job's size from. NULL if the user named each one, and so chose the ranks;
 * and if some capture's rank is unknown, since that could be any rank that seems to be missing. */
static const struct capture *capture_of_job(const struct search *search)
{
    const struct capture *found = NULL;
    for (size_t i = 0; i < search->captures.count; i++) {
        const struct capture *capture = search->captures.items[i];
        if (capture->members)
            continue;
        if (!known(capture->identity.rank))
            return NULL;
        if (!found && !was_given_alone(capture))
            found = capture;
    }
    return found;
}

static struct groups *ranks_present(const struct search *search, const struct orders *orders)
{
    struct groups *ranks = groups_new(1, 0);
    for (size_t i = 0; i < search->captures.count; i++)
        if (!search->captures.items[i]->members)
            groups_get(ranks, &search->captures.items[i]->identity.rank, NULL);
    for (size_t i = 0; i < orders->count; i++) {
        const struct groups *members = orders->items[i].capture->members;
        for (size_t member = 0; members && member < groups_count(members); member++)
            groups_get(ranks, groups_key_at(members, member), NULL);
    }
    return ranks;
}

void warn_of_missing_ranks(const struct search *search, const struct orders *orders)
{
    const struct capture *sample = capture_of_job(search);
    const struct value size = sample ? capture_world_size(sample) : UNKNOWN;
    if (!sample || size.integer < 1)
        return;
    struct groups *ranks = ranks_present(search, orders);
    struct buffer absent = { 0 };
    char *job = format("0-%" PRId64, size.integer - 1);
    describe_absent_numbers(&absent, "rank", job, ranks);
    if (absent.length)
        diag_warn("missing from this job of %" PRId64 " ranks, with no %s: %s", size.integer,
                  sample->is_loose_trace ? "trace" : "directory", buffer_string(&absent));
    free(job);
    buffer_free(&absent);
    groups_free(ranks);
}
