/* cli.h - what a tool's main() calls: options in, operands as records, results out. It brings the
 * layers below with it. */
#ifndef PROF_CLI_CLI_H
#define PROF_CLI_CLI_H

#include "child.h"
#include "grouping.h"
#include "input.h"
#include "late_selection.h"
#include "memo.h"
#include "options.h"
#include "output.h"
#include "per_kind.h"
#include "query.h"
#include "selection.h"
#include "sibling.h"
#include "summary.h"

#endif
