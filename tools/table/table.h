/* table.h - the formats that prof-table has beyond CSV, TSV and NDJSON. */
#ifndef PROF_TABLE_TABLE_H
#define PROF_TABLE_TABLE_H

#include "cli/cli.h"
#include "quick.h"

enum {
    BAR_WIDTH = 20,
    OUTSIZED = 200, /* cells; a longer text, such as a C++ kernel's name, would swamp its row */
    ABRIDGED = 72   /* the width of its column in a document */
};

struct table;
struct html_template;

/* One way of writing a table. Each function appends to table->text; end() is optional. */
struct style {
    /* Called for each page of rows, and once even if there are none. */
    void (*page)(struct table *table);
    void (*end)(struct table *table);
    const char *before_title, *after_title; /* around the kind, in a stream of several */
    const char *opening;                    /* optional: what a file of such tables starts with */
    bool is_one_page;                       /* page() is given all the rows at once */
};

extern const struct style style_aligned, style_markdown, style_html, style_excel;

struct table_settings {
    const struct style *style;
    struct display display;
    struct html_template *form;       /* for style_template */
    const char *bars;                 /* columns, between commas */
    bool raw, no_header, keeps_whole; /* the last after --width 0 */
    const char *title;                /* the kind, in a stream of several; else NULL */
    bool follows_another;
};

/* A column as it is shown. The first page of rows decides everything but its widths. */
struct field {
    size_t column; /* in the schema */
    struct text heading;
    enum measure measure; /* MEASURE_LABEL shows values as they came */
    bool numeric, is_bar;
    bool is_prose;          /* a sentence or a command of prof-advise, which is never shortened */
    bool takes_unit;        /* that of each row, since its name has none */
    double least, most;     /* the ends of a bar's scale, which includes zero */
    size_t width, fraction; /* in cells; the latter from a plain number's point on */
    struct text *abridged;  /* NULL, or what each row of the page shows in place of its value */
};

static inline bool is_text(const struct field *field)
{
    return !field->numeric && !field->is_bar;
}

struct table {
    struct table_settings settings;
    const struct schema *schema;
    struct output *output;
    size_t unit_column; /* or NOT_FOUND */
    struct {
        struct field *items;
        size_t count, capacity;
    } fields, prose;     /* the aligned style moves the latter out of the former */
    struct rows rows;    /* the page */
    struct arena arena;  /* of the page's abridged texts */
    bool continued;      /* an earlier page has been written */
    bool is_draft;       /* the page's text is held back whole */
    bool has_overflowed; /* a draft had too much of it, and has lost some */
    struct buffer text, cell;
    struct quick_room room;
};

void table_init(struct table *table, struct table_settings settings, const struct schema *schema,
                struct output *output);
/* Leaves table->prose, which drafts share. */
void table_free(struct table *table);
/* Call it when the first page is gathered. */
void table_choose_formats(struct table *table);
/* Writes table->text out, and drops the page. */
void table_end_page(struct table *table);

/* The rest is for the styles. Text lasts until the next call. */

/* Safe for a terminal; empty if the value is unknown. */
struct text table_cell(struct table *table, const struct field *field, const struct row *row);
struct text table_heading(struct table *table, const struct field *field);
/* Whether the field has an outsized text in this page. */
bool table_is_outsized(struct table *table, const struct field *field);
/* Shortens the field's cells in this page to `width`. */
void table_abridge(struct table *table, struct field *field, size_t width);
/* The same for a document, which has no width of its own: only for fields with an outsized text. */
void table_abridge_outsized(struct table *table);
/* Ends a line of table->text, which is written out once there is enough of it. */
void table_end_line(struct table *table);

/* A bar's ends, as fractions of the whole scale. */
struct bar_span {
    double from, to;
    bool negative, clipped;
};

struct bar_span bar_span_of(const struct field *field, struct value value);

#endif
