/* device.h - a database's tables of the devices' work, joined. Kernels, steps, operations and links
 * all need the timeline, and are often asked for one after the other, so the last database's tables
 * are kept until another is read. */
#ifndef EXPORT_DB_DEVICE_H
#define EXPORT_DB_DEVICE_H

#include "collectives.h"
#include "counters.h"

/* Each includes those before it. */
enum detail { DETAIL_TASKS, DETAIL_STEPS, DETAIL_COLLECTIVES, DETAIL_SUBTASKS };

struct device_request {
    enum detail detail;
    bool counters;
    struct counter_choice choice;
    struct calls *calls; /* if not NULL, is given CANN's calls in the same pass */
};

struct device_tables {
    struct timeline timeline;
    struct counters *counters; /* NULL unless asked for */
    struct collectives collectives;
    bool lacks_rows; /* some were bad, and have been reported */

    const struct file *file;
    enum detail detail; /* may be more than was asked for */
};

/* NULL, reported, if the database cannot be read. Give them back unchanged. */
struct device_tables *device_tables_fetch(const struct file *file, struct device_request request);
/* Accepts NULL. */
void device_tables_give_back(struct device_tables *tables);

#endif
