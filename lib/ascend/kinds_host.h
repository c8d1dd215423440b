/* kinds_host.h - calls on the host, one by one and as statistics. */
#ifndef PROF_ASCEND_KINDS_HOST_H
#define PROF_ASCEND_KINDS_HOST_H

#include "identity.h"

enum call_column {
    CALL_STEP = IDENTITY_COLUMN_COUNT,
    CALL_THREAD,
    CALL_LEVEL,
    CALL_MODE,
    CALL_NAME,
    CALL_START,
    CALL_DURATION,
    CALL_SELF,
    CALL_COLUMN_COUNT
};

enum api_column {
    API_LEVEL = IDENTITY_COLUMN_COUNT,
    API_NAME,
    API_COUNT,
    API_TOTAL,
    API_MEAN,
    API_MIN,
    API_MAX,
    API_VARIANCE,
    API_SELF,
    API_COLUMN_COUNT
};

extern const struct kind kind_calls, kind_api;

#endif
