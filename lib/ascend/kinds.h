/* kinds.h - the records that prof-export writes, and the index of each column. The tables are in
 * kinds_*.c. */
#ifndef PROF_ASCEND_KINDS_H
#define PROF_ASCEND_KINDS_H

#include "io/io.h"

/* Every kind starts with these, which say whose record it is. */
enum { COL_RANK, COL_CAPTURE, COL_DEVICE, COL_DIR, IDENTITY_COLUMN_COUNT };

#define IDENTITY_COLUMNS                                                                         \
    [COL_RANK] = { "rank", TYPE_INTEGER, "the process's number in the job; never the device id", \
                   "Rank ID" },                                                                  \
    [COL_CAPTURE] = { "capture", TYPE_TEXT,                                                      \
                      "start time in the name of the rank's directory, else that name" },        \
    [COL_DEVICE] = { "device", TYPE_DEVICE, "the card's number on its host",                     \
                     "Device_id|Device Type|Device" },                                           \
    [COL_DIR] = { "dir", TYPE_TEXT, "the capture's directory, relative to the operand",          \
                  .optional = true, .trailing = true }

/* What a file's path says about records that do not say it themselves. */
struct identity {
    struct value rank, capture, device, dir;
};

/* For the initialiser of an array that is indexed like a record. */
#define IDENTITY_VALUES(identity) \
    (identity).rank, (identity).capture, (identity).device, (identity).dir

/* Whether two records agree in all that both know of their identity. A lone file does not know its
 * rank, nor an old one its device. */
static inline bool identities_may_agree(const struct value *a, const struct value *b)
{
    for (size_t column = 0; column < IDENTITY_COLUMN_COUNT; column++)
        if (known(a[column]) && known(b[column]) && value_compare(a[column], b[column]) != 0)
            return false;
    return true;
}

enum kernel_column {
    KERNEL_STEP = IDENTITY_COLUMN_COUNT,
    KERNEL_STREAM,
    KERNEL_TASK,
    KERNEL_NAME,
    KERNEL_TYPE,
    KERNEL_CORE,
    KERNEL_START,
    KERNEL_DURATION,
    KERNEL_WAIT,
    KERNEL_BLOCK_DIM,
    KERNEL_HF32,
    KERNEL_INPUT_SHAPES,
    KERNEL_INPUT_DTYPES,
    KERNEL_INPUT_FORMATS,
    KERNEL_OUTPUT_SHAPES,
    KERNEL_OUTPUT_DTYPES,
    KERNEL_OUTPUT_FORMATS,
    KERNEL_AIC,
    KERNEL_AIC_MAC,
    KERNEL_AIC_SCALAR,
    KERNEL_AIC_MTE1,
    KERNEL_AIC_MTE2,
    KERNEL_AIC_MTE3,
    KERNEL_AIC_FIXPIPE,
    KERNEL_AIV,
    KERNEL_AIV_VEC,
    KERNEL_AIV_SCALAR,
    KERNEL_AIV_MTE2,
    KERNEL_AIV_MTE3,
    KERNEL_AIC_CYCLES,
    KERNEL_AIV_CYCLES,
    KERNEL_MIX_BLOCK_DIM,
    KERNEL_STATE,
    KERNEL_MODEL,
    KERNEL_CONTEXT,
    KERNEL_OP, /* this and the rest say where on the host the kernel came from */
    KERNEL_TOP_OP,
    KERNEL_FORWARD_OP,
    KERNEL_OP_ID,
    KERNEL_OP_SHAPES,
    KERNEL_OP_DTYPES,
    KERNEL_OP_VALUES,
    KERNEL_RANGE,
    KERNEL_MODULE,
    KERNEL_SOURCE,
    KERNEL_THREAD,
    KERNEL_ISSUE,
    KERNEL_LAUNCH,
    KERNEL_DELAY,
    KERNEL_COLUMN_COUNT
};

enum kernel_stats_column {
    KERNEL_STATS_NAME = IDENTITY_COLUMN_COUNT,
    KERNEL_STATS_TYPE,
    KERNEL_STATS_CORE,
    KERNEL_STATS_COUNT,
    KERNEL_STATS_TOTAL,
    KERNEL_STATS_MEAN,
    KERNEL_STATS_MIN,
    KERNEL_STATS_MAX,
    KERNEL_STATS_STDDEV,
    KERNEL_STATS_COLUMN_COUNT
};

enum event_column {
    EVENT_STEP = IDENTITY_COLUMN_COUNT,
    EVENT_STREAM,
    EVENT_KIND,
    EVENT_NAME,
    EVENT_START,
    EVENT_DURATION,
    EVENT_BYTES,
    EVENT_OP,
    EVENT_LAUNCH,
    EVENT_COLUMN_COUNT
};

extern const struct kind kind_kernels, kind_kernel_stats, kind_device_events;

/* The level of the framework's operators, such as aten::matmul. */
#define FRAMEWORK_LEVEL "framework"

enum call_column {
    CALL_STEP = IDENTITY_COLUMN_COUNT,
    CALL_THREAD,
    CALL_LEVEL,
    CALL_MODE,
    CALL_NAME,
    CALL_START,
    CALL_DURATION,
    CALL_SELF,
    CALL_SYNCS,
    CALL_COLUMN_COUNT
};

/* Whether the call waits for the device. A value other than yes or no is reported. */
bool call_syncs(const struct record *call);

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

enum setting_column { SETTING_NAME = IDENTITY_COLUMN_COUNT, SETTING_VALUE, SETTING_COLUMN_COUNT };

extern const struct kind kind_calls, kind_api, kind_settings;

enum step_column {
    STEP_STEP = IDENTITY_COLUMN_COUNT,
    STEP_COMPUTING,
    STEP_COMM_EXPOSED,
    STEP_OVERLAPPED,
    STEP_COMM,
    STEP_FREE,
    STEP_STAGE,
    STEP_BUBBLE,
    STEP_PREPARING,
    STEP_COLUMN_COUNT
};

enum comm_column {
    COMM_STEP = IDENTITY_COLUMN_COUNT,
    COMM_KIND,
    COMM_OP,
    COMM_NAME,
    COMM_GROUP,
    COMM_GROUP_ID,
    COMM_GROUP_SIZE,
    COMM_START,
    COMM_ELAPSED,
    COMM_BYTES,
    COMM_VENDOR_TRANSIT,
    COMM_VENDOR_WAIT,
    COMM_VENDOR_SYNC,
    COMM_VENDOR_IDLE,
    COMM_GROUP_RANK,
    COMM_COLUMN_COUNT
};

enum link_column {
    LINK_STEP = IDENTITY_COLUMN_COUNT,
    LINK_KIND,
    LINK_OP,
    LINK_NAME,
    LINK_GROUP,
    LINK_GROUP_ID,
    LINK_SRC,
    LINK_DST,
    LINK_SRC_INDEX,
    LINK_DST_INDEX,
    LINK_TRANSPORT,
    LINK_BYTES,
    LINK_TRANSIT,
    LINK_COLUMN_COUNT
};

extern const struct kind kind_steps, kind_comm, kind_links;

enum memory_column {
    MEMORY_COMPONENT = IDENTITY_COLUMN_COUNT,
    MEMORY_STREAM,
    MEMORY_TIME,
    MEMORY_ALLOCATED,
    MEMORY_RESERVED,
    MEMORY_ACTIVE,
    MEMORY_ORIGIN,
    MEMORY_COLUMN_COUNT
};

enum tensor_column {
    TENSOR_NAME = IDENTITY_COLUMN_COUNT,
    TENSOR_BYTES,
    TENSOR_STREAM,
    TENSOR_ALLOC,
    TENSOR_RELEASE,
    TENSOR_ACTIVE_RELEASE,
    TENSOR_DURATION,
    TENSOR_ACTIVE_DURATION,
    TENSOR_ALLOC_ALLOCATED,
    TENSOR_ALLOC_RESERVED,
    TENSOR_ALLOC_ACTIVE,
    TENSOR_RELEASE_ALLOCATED,
    TENSOR_RELEASE_RESERVED,
    TENSOR_RELEASE_ACTIVE,
    TENSOR_ORIGIN,
    TENSOR_COLUMN_COUNT
};

enum module_column {
    MODULE_COMPONENT = IDENTITY_COLUMN_COUNT,
    MODULE_TIME,
    MODULE_RESERVED,
    MODULE_ORIGIN,
    MODULE_COLUMN_COUNT
};

enum static_column {
    STATIC_GRAPH = IDENTITY_COLUMN_COUNT,
    STATIC_MODEL,
    STATIC_NAME,
    STATIC_NODE_START,
    STATIC_NODE_END,
    STATIC_BYTES,
    STATIC_COLUMN_COUNT
};

/* The vendor's last node for a tensor that lives until its graph ends. Our records leave it out. */
#define STATIC_END_MARKER INT64_C(4294967295)

extern const struct kind kind_memory, kind_tensors, kind_modules, kind_static;

/* Makes unknown the values with which the profilers say "none", in a record from any source. */
void clear_none_values(const struct kind *kind, struct value *record);

/* Given the longest of some calls. */
void warn_if_call_is_impossible(int64_t duration);

/* For adapt(): marks the timestamps that a spreadsheet has rounded and then written out in full. */
void find_rounded_stamps(struct layout *layout);

/* The earliest of a card's times. Zeroed, it has seen none. */
struct earliest {
    struct value nonzero;
    bool saw_zero;
};

void earliest_note(struct earliest *earliest, struct value time);
struct value earliest_time(const struct earliest *earliest);

/* Whether the time counts from 1970. Beside such times, a 0 stands for a time that is missing. */
static inline bool is_unix_time(int64_t ns)
{
    return ns >= INT64_C(1000000000000000000);
}

/* The kinds that a header can be recognised as. Ends in NULL. */
extern const struct kind *const all_kinds[];

/* Whether it names one of those, or a kind whose table only prof-export has. */
bool is_kind_name(struct text name);

/* Whether the input starts with a section of some kind. A mere title such as #notes is none. */
static inline bool holds_several_kinds(struct source *source)
{
    return (source->content == CONTENT_TABLE || source->content == CONTENT_NDJSON) &&
           is_kind_name(section_ahead(source));
}

#endif
