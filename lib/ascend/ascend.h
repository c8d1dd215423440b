/* ascend.h - the records of a profile, what their columns mean, and the arithmetic on them that
 * several tools share. This layer opens and writes nothing. */
#ifndef PROF_ASCEND_ASCEND_H
#define PROF_ASCEND_ASCEND_H

#include "kinds.h"
#include "match.h"
#include "meaning.h"
#include "occupancy.h"
#include "remedy.h"
#include "stage.h"
#include "task.h"
#include "transfer.h"

#endif
