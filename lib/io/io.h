/* io.h - bytes to records, and back. This layer knows nothing of profiles. */
#ifndef PROF_IO_IO_H
#define PROF_IO_IO_H

#include "encode.h"
#include "file.h"
#include "json.h"
#include "layout.h"
#include "reader.h"
#include "record_file.h"
#include "section.h"
#include "source.h"

#endif
