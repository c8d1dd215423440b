/* lack.h - what to say about data that is not there, and how to get it. */
#ifndef EXPORT_FIND_LACK_H
#define EXPORT_FIND_LACK_H

#include "request.h"

/* Reports a file of 0 bytes that `chosen`, which may be NULL, or a better provider would have read.
 * Returns whether there was one. */
bool report_empty_file(const struct capture *capture, const struct request *request,
                       const struct kind *kind, const struct provider *chosen);
/* Warns if the capture's file of this role has a rival that may be of another run. */
void report_passed_over(const struct capture *capture, enum role role);

/* Reports a capture that has none of the kinds; false if it is left for report_lacking(). */
bool report_alone(const struct capture *capture, const struct request *request);
void report_lacking(const struct captures *lacking, const struct request *request, bool all_lack);

void warn_of_unparsed(const struct captures *selected);
/* Says that a capture is raw and how to parse it, for the end of a message. */
const char *how_to_parse(const struct capture *capture);

/* Warns if two captures have the same rank and name. */
void warn_of_twins(const struct orders *orders, const struct request *request);
/* Names the ranks that the job's size implies, and that left no directory. */
void warn_of_missing_ranks(const struct search *search, const struct orders *orders);

#endif
