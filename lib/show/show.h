/* show.h - text and figures as people see them, in a terminal or on a page. */
#ifndef PROF_SHOW_SHOW_H
#define PROF_SHOW_SHOW_H

#include "figure.h"

enum { MAX_DISPLAY_WIDTH = 4096 };

struct display {
    size_t width; /* in cells; 0 if there is no limit */
    bool unicode, color;
};

/* For output to `path`, or to stdout if it is NULL. The width is `width` unless that is negative,
 * else COLUMNS, else the terminal's. */
struct display display_detect(const char *path, int64_t width);

/* The text's width in terminal cells, in any locale. It must have been through visible_append(). */
size_t display_width(struct text text);
/* As much of its start, or of its end, as fits in `width` cells. */
struct text display_head(struct text text, size_t width);
struct text display_tail(struct text text, size_t width);
/* Appends at most `width` cells. The middle is cut, because kernel names differ at both ends. */
void display_shorten(struct buffer *buffer, struct text text, size_t width, bool unicode);
/* Replaces each text that is wider than `width` with a shorter one, in the arena. Texts that differ
 * still do, unless the width is only a few cells. */
void display_abridge(struct text *texts, size_t count, size_t width, bool unicode,
                     struct arena *arena);
void display_repeat(struct buffer *buffer, const char *glyph, size_t count);
/* Ends a line, without the spaces at its end. */
void display_end_line(struct buffer *buffer);
/* A bar that is `cells` long, to an eighth of a cell in Unicode. */
void display_bar(struct buffer *buffer, double cells, bool unicode);

/* Appends text that stays text in HTML and XML, also inside an attribute. */
void markup_append(struct buffer *buffer, struct text text);

/* Whether a time is a date, too far from zero to be a duration. */
bool is_date(double microseconds);

/* The number in a column of no known type; false for text and for unknown. */
bool value_number(struct value value, double *number);

/* Appends a plain decimal with commas between its thousands, and any other text as it is. */
void display_grouped(struct buffer *buffer, struct text number);
void display_decimal(struct buffer *buffer, double number, int decimals);
/* Appends 63.13 ms, 1.50 GiB, 27.29% or 2,448. */
void display_figure(struct buffer *buffer, enum measure measure, double number);

#endif
