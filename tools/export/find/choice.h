/* choice.h - which captures to export, and from which source. */
#ifndef EXPORT_FIND_CHOICE_H
#define EXPORT_FIND_CHOICE_H

#include "request.h"

/* Whether any capture, selected or not, has one of the kinds. */
bool search_answers(const struct search *search, const struct request *request);

/* The captures of the request's shard and ranks. The caller frees the items, here and below. */
struct captures choose_captures(const struct search *search, const struct request *request);
/* Also reports the captures that lack the kind. */
struct orders choose_sources(const struct search *search, const struct request *request);

/* Call it after the orders are carried out, since what a trace holds shows only as it is read. */
void report_what_traces_lacked(const struct search *search, const struct request *request,
                               const struct orders *orders);

#endif
