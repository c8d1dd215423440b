/* template.h - an HTML text with places for the records' values. */
#ifndef PROF_TABLE_TEMPLATE_H
#define PROF_TABLE_TEMPLATE_H

#include "table.h"

/* Ends the program if the file cannot be read, or is no template. */
struct html_template *template_read(const char *path);
void template_free(struct html_template *form);

/* Fills in the template of the table's settings. */
extern const struct style style_template;

#endif
