/* choice.c - the choice of a source for each capture. */
#include "choice.h"

#include "../sources.h"
#include "cluster.h"
#include "lack.h"

struct captures choose_captures(const struct search *search, const struct request *request)
{
    struct capture *const *all = search->captures.items;
    struct captures selected = { 0 };
    int64_t position = 0;
    for (size_t i = 0; i < search->captures.count; i++) {
        position += i && !same_rank(all[i - 1], all[i]);
        /* A table, or a cluster's file, may have a rank in each record. */
        if (position % request->shard.count == request->shard.index &&
            (all[i]->files[ROLE_TABLE] || all[i]->members || all[i]->rank_may_follow ||
             number_list_holds(request->ranks, all[i]->identity.rank)))
            APPEND(&selected, all[i]);
    }
    return selected;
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
        if (coverage > most &&
            !(provider->role == ROLE_OPERATOR_DETAILS && request->places_calls)) {
            most = coverage;
            best = kind;
            *chosen = provider;
        }
    }
    return best;
}

bool search_answers(const struct search *search, const struct request *request)
{
    const struct provider *provider;
    for (size_t i = 0; i < search->captures.count; i++)
        if (kind_to_read(search->captures.items[i], request, &provider))
            return true;
    return false;
}

/* Drops from a cluster's order the ranks whose own directories answer. False if none is left. */
static bool leave_own_ranks_out(struct order *order, const struct search *search,
                                const struct request *request)
{
    const struct groups *members = order->capture->members;
    struct groups *own = groups_new(1, 0);
    for (size_t i = 0; i < search->captures.count; i++) {
        const struct capture *capture = search->captures.items[i];
        const struct provider *provider;
        if (cluster_repeats(order->capture, capture) && kind_to_read(capture, request, &provider))
            groups_get(own, &capture->identity.rank, NULL);
    }
    bool leaves_some = !groups_count(members); /* without its steps, it may have any rank */
    for (size_t i = 0; i < groups_count(members); i++)
        leaves_some |= !groups_find(own, groups_key_at(members, i), NULL);
    if (leaves_some && groups_count(own)) {
        struct buffer list = { 0 };
        number_list_append(&list, own, ',');
        buffer_add_char(&list, '\0');
        order->ranks_left_out = list.bytes;
    }
    groups_free(own);
    return leaves_some;
}

/* A cluster's folder and a rank's directory stand in for each other. */
static bool has_stand_in(const struct capture *capture, const struct search *search,
                         const struct request *request)
{
    for (size_t i = 0; i < search->captures.count; i++) {
        const struct capture *other = search->captures.items[i];
        const struct provider *provider;
        if (capture->members
                ? cluster_repeats(capture, other)
                : other->members && groups_find(other->members, &capture->identity.rank, NULL) &&
                      cluster_repeats(other, capture) && kind_to_read(other, request, &provider))
            return true;
    }
    return false;
}

/* Stored step times count a fused collective as computing, which draws a warning. The stages of a
 * pipeline run different kernels, so captures from all over the job are sampled, and the last. */
static void check_stored_steps(const struct orders *orders)
{
    enum { CAPTURES_SEEN = 16 };
    const size_t stride = 1 + orders->count / (CAPTURES_SEEN + 1);
    for (size_t i = 0; i < orders->count; i++) {
        const struct order *order = &orders->items[i];
        if ((i % stride == 0 || i + 1 == orders->count) && order->kind == &kind_steps &&
            order->provider->role != ROLE_DATABASE && order->provider->family != FAMILY_TRACE &&
            warn_of_fused_kernels(order->capture))
            return;
    }
}

/* A filter that prefers calls wants every level, and CANN's statistics lack the framework's. */
static void add_framework_calls(struct orders *orders, const struct capture *capture,
                                const struct request *request)
{
    const struct provider *provider = provider_for(capture, &kind_calls, request->family, NULL);
    if (provider && !request->only && first_product(request)->kind == &kind_calls)
        APPEND(orders, (struct order){ capture, provider, .kind = &kind_calls });
}

struct orders choose_sources(const struct search *search, const struct request *request)
{
    struct captures selected = choose_captures(search, request), lacking = { 0 };
    struct orders orders = { 0 };
    const bool reports = request_reports(request);
    for (size_t i = 0; i < selected.count; i++) {
        const struct capture *capture = selected.items[i];
        struct order order = { capture };
        order.kind = kind_to_read(capture, request, &order.provider);
        if (order.provider && (!request->only || order.kind == request->only)) {
            if (capture->members && !leave_own_ranks_out(&order, search, request))
                continue;
            report_empty_file(capture, request, order.kind, order.provider);
            if (order.kind != &kind_ranks)
                report_passed_over(capture, order.provider->role);
            APPEND(&orders, order);
            if (order.kind == &kind_api)
                add_framework_calls(&orders, capture, request);
        } else if (!order.kind && reports && !report_alone(capture, request) &&
                   !has_stand_in(capture, search, request)) {
            APPEND(&lacking, capture);
        }
    }
    if (lacking.count)
        report_lacking(&lacking, request, !orders.count && !search_answers(search, request));
    if (reports && !request->ranks && request->shard.index == 0)
        warn_of_missing_ranks(search, &orders);
    if (first_product(request)->kind == &kind_ranks) {
        warn_of_unparsed(&selected);
    } else if (!request->may_lack) {
        warn_of_twins(&orders, request);
        check_stored_steps(&orders);
    }
    free(selected.items);
    free(lacking.items);
    return orders;
}

void report_what_traces_lacked(const struct search *search, const struct request *request,
                               const struct orders *orders)
{
    struct captures lacking = { 0 };
    for (size_t i = 0; i < orders->count; i++) {
        const struct order *order = &orders->items[i];
        const struct provider *provider;
        if (order->provider->unless_it_lacks && request_reports(request) &&
            !kind_to_read(order->capture, request, &provider))
            APPEND(&lacking, order->capture);
    }
    if (lacking.count)
        report_lacking(&lacking, request,
                       lacking.count == orders->count && !search_answers(search, request));
    free(lacking.items);
}
