/* decimal_marks.h - numbers as spreadsheets write them: decimal commas, and marks between
 * thousands. */
#ifndef PROF_IO_DECIMAL_MARKS_H
#define PROF_IO_DECIMAL_MARKS_H

#include "base/base.h"

/* What separates a number's fraction. It matters for 1,234 and 1.234; other numbers show it. */
enum decimal_mark {
    MARK_POINT,
    MARK_COMMA,
    MARK_POINT_IF_ANY, /* nothing showed it: 1.234 has a fraction, and 1,234 is refused */
    MARK_EITHER,       /* both have a fraction */
    MARK_UNKNOWN       /* both are refused */
};

/* The mark that this number must be using, or MARK_UNKNOWN. */
enum decimal_mark decimal_mark_shown(struct text number);

enum plainness { PLAIN_DONE, PLAIN_NO_NUMBER, PLAIN_AMBIGUOUS };

/* Rewrites the number with a point, and nothing between its thousands, in `arena`. */
enum plainness make_plain(struct text *number, enum decimal_mark mark, struct arena *arena);

#endif
