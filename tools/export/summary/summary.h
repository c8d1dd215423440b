/* summary.h - the mode export_summary: two CSV files for each rank, from its database. */
#ifndef EXPORT_SUMMARY_SUMMARY_H
#define EXPORT_SUMMARY_SUMMARY_H

#include "../db/device.h"
#include "../find/choice.h"

struct summary_settings {
    const char *path;
    const char *output_directory; /* or NULL, for the ranks' own */
    bool overwrite;
};

void summary_export(const struct summary_settings *settings, const struct request *request,
                    const struct options *options);

/* In files.c. A failed write is reported, and outfile_close() then discards the file. */
void summary_write_api(struct outfile *file, const struct calls *calls);
void summary_write_kernels(struct outfile *file, const struct device_tables *tables,
                           unsigned threads);

#endif
