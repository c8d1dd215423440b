/* panel.h - the fields of an aligned table that stand side by side, and the widths they need. */
#ifndef PROF_TABLE_PANEL_H
#define PROF_TABLE_PANEL_H

#include "table.h"

enum { GAP = 2 };

struct panel {
    size_t *widths;   /* the width at which each field is shown */
    bool *has;        /* whether each is in this panel */
    bool is_trial;    /* the page has not been measured, and writing stops if it is outgrown */
    bool is_outgrown; /* some cell needs a wider field */
};

/* Measures the page. Widths only grow from page to page; returns whether any did. */
bool widen_fields(struct table *table);

void panel_write_header(struct table *table, const struct panel *panel);
/* In the last panel, each row is followed by its prose. */
void panel_write_rows(struct table *table, struct panel *panel, bool is_last);

#endif
