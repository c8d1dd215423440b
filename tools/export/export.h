/* export.h - the records of a profile: for the user, or for the filter that started us. */
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "part.h"

/* Writes the kinds of options->views. */
void export_kinds(const struct options *options, const struct export_settings *settings);

/* These answer a filter; see child.h. */
void export_on_request(const struct options *options, const struct export_settings *settings,
                       int descriptor);
void export_identities(const struct options *options, const struct export_settings *settings);

#endif
