/* place.h - where a record comes from: the three columns that start every kind. */
#ifndef PROF_PLACE_H
#define PROF_PLACE_H

#include "record.h"

enum { COL_RANK, COL_CAPTURE, COL_DEVICE, PLACE_COLUMN_COUNT };

#define PLACE_COLUMNS                                                                            \
    [COL_RANK] = { "rank", TYPE_INTEGER, "the process's number in the job; never the device id", \
                   "Rank ID" },                                                                  \
    [COL_CAPTURE] = { "capture", TYPE_TEXT,                                                      \
                      "start time in the name of the rank's directory, else that name" },        \
    [COL_DEVICE] = { "device", TYPE_DEVICE, "the card's number on its host",                     \
                     "Device_id|Device Type|Device" }

/* What a file's path says about records that do not say it themselves. */
struct place {
    struct value rank, capture, device;
};

/* All unknown for a lone file. Text is kept in `arena`. */
struct place place_of_file(const char *path, struct arena *arena);

#endif
