/* cover.c - a sweep over each device adds up the time in which no kernel computes. The uncovered
 * part of a span is that sum at its end, less that at its start. */
#include "cover.h"

static const size_t device_key[] = { COL_RANK, COL_CAPTURE, COL_DEVICE };

struct process {
    size_t device_count;
    size_t serial; /* of its last device */
};

struct cover {
    struct groups *devices;   /* their serials, from 1 */
    struct groups *processes; /* by rank and capture */
    struct groups *ends;      /* of the operations' rows, by device, step and name */
    struct sorter *marks;

    size_t serial; /* these three are the sweep's */
    int64_t busy_until, idle;
};

struct mark {
    size_t serial;
    int64_t at;
    enum { MARK_KERNEL, MARK_START, MARK_END } kind;
    union {
        int64_t end;        /* of a kernel */
        int64_t *uncovered; /* of a span */
    };
};

static int compare_marks(const void *left, const void *right)
{
    const struct mark *a = left, *b = right;
    if (a->serial != b->serial)
        return COMPARE(a->serial, b->serial);
    return a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->kind, b->kind);
}

static void take_kernel(void *context, const struct record *record)
{
    struct cover *cover = context;
    const struct value *kernel = record->values;
    const struct value start = kernel[KERNEL_START], duration = kernel[KERNEL_DURATION];
    if (!known(start) || !known(duration))
        return;

    size_t *serial = groups_get(cover->devices, kernel, device_key);
    if (!*serial) {
        struct process *process = groups_get(cover->processes, kernel, device_key);
        process->serial = *serial = groups_count(cover->devices);
        process->device_count++;
    }
    const int64_t end = checked_add(start.integer, duration.integer);
    const enum kernel_role role =
        kernel_role(kernel[KERNEL_NAME], kernel[KERNEL_TYPE], kernel[KERNEL_CORE]);
    const struct value key[] = { integer_value((int64_t)*serial), kernel[KERNEL_STEP],
                                 kernel[KERNEL_NAME] };
    if (role == KERNEL_COMPUTES)
        sorter_add(cover->marks, &(struct mark){ *serial, start.integer, MARK_KERNEL, .end = end });
    else if (role == KERNEL_COMMUNICATES)
        *(int64_t *)groups_get(cover->ends, key, NULL) = end;
}

struct cover *cover_read(struct input *input)
{
    struct cover *cover = allocate(1, sizeof *cover);
    *cover = (struct cover){ groups_new(COUNT_OF(device_key), sizeof(size_t)),
                             groups_new(COUNT_OF(device_key) - 1, sizeof(struct process)),
                             groups_new(3, sizeof(int64_t)),
                             sorter_new(sizeof(struct mark), compare_marks) };
    struct schema kernels;
    schema_init(&kernels, &kind_kernels);
    occupancy_want(&kernels);
    input_ask_if_any(input, &(struct consumer){ &kernels, cover, .take = take_kernel }, 1);
    schema_free(&kernels);
    if (!groups_count(cover->devices))
        diag_warn("exposed_us needs kernels with start times: give a profile, or prof-export "
                  "kernels,comm");
    return cover;
}

/* communication.json does not name the device. */
static size_t serial_of(const struct cover *cover, const struct value *identity)
{
    const size_t *serial = groups_find(cover->devices, identity, device_key);
    const struct process *process = groups_find(cover->processes, identity, device_key);
    return serial ? *serial : process && process->device_count == 1 ? process->serial : 0;
}

/* communication.json holds its starts as doubles, which lose a quarter of a microsecond, so the end
 * is taken from the operation's row among the kernels, where it has one. */
void cover_ask(struct cover *cover, const struct value *comm, int64_t length, int64_t *uncovered)
{
    const size_t serial = serial_of(cover, comm);
    if (!serial || !known(comm[COMM_START]))
        return;
    const struct value key[] = { integer_value((int64_t)serial), comm[COMM_STEP], comm[COMM_NAME] };
    const int64_t *exact = groups_find(cover->ends, key, NULL);
    int64_t end = checked_add(comm[COMM_START].integer, comm[COMM_ELAPSED].integer);
    if (exact && llabs(checked_subtract(*exact, end)) < US)
        end = *exact;
    sorter_add(cover->marks,
               &(struct mark){ serial, end - length, MARK_START, .uncovered = uncovered });
    sorter_add(cover->marks, &(struct mark){ serial, end, MARK_END, .uncovered = uncovered });
}

static void sweep(void *context, const void *item)
{
    struct cover *cover = context;
    const struct mark *mark = item;
    if (mark->serial != cover->serial) {
        cover->serial = mark->serial;
        cover->busy_until = mark->at;
        cover->idle = 0;
    }
    if (mark->at > cover->busy_until)
        cover->idle = checked_add(cover->idle, checked_subtract(mark->at, cover->busy_until));
    cover->busy_until = MAX(cover->busy_until, mark->kind == MARK_KERNEL ? mark->end : mark->at);
    if (mark->kind != MARK_KERNEL)
        *mark->uncovered = cover->idle - (mark->kind == MARK_END ? *mark->uncovered : 0);
}

void cover_answer(struct cover *cover)
{
    sorter_drain(cover->marks, sweep, cover);
    sorter_free(cover->marks);
    groups_free(cover->devices);
    groups_free(cover->processes);
    groups_free(cover->ends);
    free(cover);
}
