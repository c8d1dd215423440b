/* mapping.h - which columns a chart draws: those on the command line, else a preset or a guess. */
#ifndef PROF_PLOT_MAPPING_H
#define PROF_PLOT_MAPPING_H

#include "cli/cli.h"
#include "show/show.h"

enum role { ROLE_X, ROLE_Y, ROLE_Z, ROLE_SERIES, ROLE_COUNT };

/* How records that fall on the same bar or cell become one figure. */
enum fold { FOLD_BY_NAME, FOLD_SUM, FOLD_MEAN, FOLD_MIN, FOLD_MAX };

extern const char *const fold_names[];

#define IDENTITY "rank,capture,device"
#define STEP_PARTS "computing_us,comm_exposed_us,free_us"

/* How to draw records that have all the columns of `needs`. A list of them ends in a zeroed one. */
struct preset {
    const char *needs;
    const char *roles[ROLE_COUNT]; /* columns that the records lack are passed over */
    enum fold fold;
    const char *title; /* unless the user names some columns */
};

struct mapping {
    const struct schema *schema;
    struct keys header; /* the first input's columns, in its order */
    struct keys roles[ROLE_COUNT];
    bool decided[ROLE_COUNT];
    enum fold fold;
    enum measure measure; /* of the figures */
    const char *title;    /* a preset's, or NULL */
    struct text labels;   /* the user's, as COLUMN=TEXT,... */
};

void mapping_open(struct mapping *mapping, const struct schema *schema,
                  const struct layout *layout);
void mapping_close(struct mapping *mapping);

const char *mapping_name(const struct mapping *mapping, size_t column);
/* What the picture calls the column: the user's label for it, else `usual`. */
struct text mapping_label(const struct mapping *mapping, size_t column, struct text usual);
/* The same for a figure, which is usually called by its name without the unit. */
struct text mapping_heading(const struct mapping *mapping, size_t column);
/* The column of that name, or NOT_FOUND. */
size_t mapping_find(const struct mapping *mapping, const char *name);
bool mapping_has(const struct mapping *mapping, const char *names);
/* The column `step`, if each record is the split of one; else NOT_FOUND. */
size_t mapping_step(const struct mapping *mapping);
bool mapping_draws(const struct mapping *mapping, size_t column);
/* Whether another input has every column that is drawn; reports one that it lacks. */
bool mapping_fits(const struct mapping *mapping, const struct layout *layout);

/* The functions below assign columns to roles. Presets and guesses skip a role that is already
 * decided, and a column that already has a role. */

/* Assigns the columns named on the command line. Naming one that the records lack is misuse. */
void mapping_choose(struct mapping *mapping, enum role role, const char *names);
/* Takes the labels from the command line. One for a column that the records lack is misuse. */
void mapping_relabel(struct mapping *mapping, const char *labels);
void mapping_apply(struct mapping *mapping, const struct preset *presets);
/* Assigns up to `most` of the first adjacent columns that hold no figure in `record`. */
void mapping_guess_labels(struct mapping *mapping, enum role role, const struct value *record,
                          size_t most);
void mapping_guess_number(struct mapping *mapping, enum role role, const struct value *record);
/* Assigns the main figure of one of our tools, or else up to `most` figures of one unit. */
void mapping_guess_figures(struct mapping *mapping, enum role role, const struct value *record,
                           size_t most);

/* Misuse unless the role has from one to `most` columns. `most` is 1 or SIZE_MAX. */
void mapping_require(const struct mapping *mapping, enum role role, size_t most);
/* Sets the measure and the fold from the role's columns, which must share a unit. */
void mapping_measure(struct mapping *mapping, enum role role);

/* False if the figure is unknown, or if it is not a number, which is reported. */
bool mapping_figure(const struct mapping *mapping, const struct record *record, size_t column,
                    double *number);
/* Appends the role's columns as a title names them. */
void mapping_describe(const struct mapping *mapping, enum role role, struct buffer *title);

#endif
