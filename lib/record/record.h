/* record.h - values and columns; grouping, sorting and spooling records. This layer knows nothing
 * of file formats. */
#ifndef PROF_RECORD_RECORD_H
#define PROF_RECORD_RECORD_H

#include "downsample.h"
#include "groups.h"
#include "packed.h"
#include "schema.h"
#include "sorter.h"
#include "spool.h"
#include "stats.h"
#include "top_n.h"
#include "value.h"

#endif
