/* base.h - what any program needs. This layer knows nothing of records. */
#ifndef PROF_BASE_BASE_H
#define PROF_BASE_BASE_H

#include "diag.h"
#include "digits.h"
#include "memory.h"
#include "number.h"
#include "outfile.h"
#include "sort.h"
#include "temporary.h"
#include "text.h"
#include "threads.h"

#endif
