/* csv.c - the CSV files that have a row for each event, with the vendor's quirks: a tab after a
 * time, quotes inside the quotes of shapes, and N/A. */
#include "files.h"

#include <string.h>

static void cell(FILE *out, const char *text)
{
    putc_unlocked(',', out);
    fputs_unlocked(text, out);
}

static void absent(FILE *out, int cells)
{
    while (cells--)
        cell(out, "N/A");
}

static void write_tensors(FILE *out, const struct tensors *tensors)
{
    fprintf(out, ",\"\"\"%s\"\"\",%s,%s", tensors->shapes, tensors->dtypes, tensors->formats);
}

static void write_counters(FILE *out, const struct rank *rank, const struct task *task)
{
    int64_t values[COUNTERS];
    if (!read_counters(rank, task, values)) {
        absent(out, COUNTERS + 1);
        return;
    }
    for (int i = 0; i < COUNTERS; i++)
        cell(out, trimmed(values[i], counters[i].unit == CYCLES ? 0 : 3).text);
    int64_t cube_utilization = values[0] * 100000 / (task->end - task->start);
    cell(out, fixed(cube_utilization, 3).text);
}

static void write_times(FILE *out, const struct task *task)
{
    cell(out, fixed(task->start, 3).text);
    putc_unlocked('\t', out);
    cell(out, fixed(task->end - task->start, 3).text);
    cell(out, trimmed(task->wait, 3).text);
}

static void write_task(FILE *out, const struct rank *rank, const struct task *task)
{
    const struct kernel *kernel = task->kernel;
    fprintf(out, "%" PRId64 ",%d,4294967295", task->step, rank->device);
    if (kernel) {
        const struct core_facts *core = &cores[kernel->core];
        fprintf(out, ",%d,%d,%s,%s,dynamic,%s", (uint16_t)task->serial, COMPUTE_STREAM,
                kernel->name, kernel->type, core->name);
        write_times(out, task);
        fprintf(out, ",%d,%d,NO", core->blocks, core->mix_blocks);
        write_tensors(out, &kernel->in);
        write_tensors(out, &kernel->out);
        cell(out, kernel->core == MIXED ? "0" : "N/A");
    } else {
        fprintf(out, ",N/A,N/A,%s,%s,N/A,COMMUNICATION", task->name, task->collective->type);
        write_times(out, task);
        cell(out, "0");
        absent(out, 9);
    }
    write_counters(out, rank, task);
    putc_unlocked('\n', out);
}

void write_kernel_details(FILE *out, const struct rank *rank)
{
    fputs("Step Id,Device_id,Model ID,Task ID,Stream ID,Name,Type,OP State,Accelerator Core,"
          "Start Time(us),Duration(us),Wait Time(us),Block Dim,Mix Block Dim,HF32 Eligible,"
          "Input Shapes,Input Data Types,Input Formats,Output Shapes,Output Data Types,"
          "Output Formats,Context ID",
          out);
    for (int i = 0; i < COUNTERS; i++) {
        const char *name = counters[i].name;
        cell(out, !strcmp(name, "aic_total_time")   ? "aicore_time"
                  : !strcmp(name, "aiv_total_time") ? "aiv_time"
                                                    : name);
        if (counters[i].unit == NANOSECONDS)
            fputs("(us)", out);
    }
    fputs(",cube_utilization(%)\n", out);

    struct timeline timeline = timeline_of(rank);
    for (struct task task; next_task(&timeline, &task);)
        write_task(out, rank, &task);
}

void write_step_trace_time(FILE *out, const struct rank *rank)
{
    fputs("Device_id,Step,Computing,Communication(Not Overlapped),Overlapped,Communication,Free,"
          "Stage,Bubble,Communication(Not Overlapped and Exclude Receive),Preparing\n",
          out);
    struct timeline timeline = timeline_of(rank);
    for (struct step step; next_step(&timeline, &step);) {
        fprintf(out, "%d,%" PRId64, rank->device, step.id);
        for (int i = 0; i < STEP_FIGURES; i++)
            cell(out, trimmed(step.figures[i], 3).text);
        putc('\n', out);
    }
}

struct card_file {
    FILE *out;
    int device;
};

static void write_process(void *context, int64_t time, int64_t reserved)
{
    const struct card_file *file = context;
    fprintf(file->out, "APP,%s\t,,%s,,,NPU:%d\n", fixed(time, 3).text, in_units(reserved, MIB).text,
            file->device);
}

/* Allocated, reserved and active; nothing here is active once released. */
static void write_totals(FILE *out, const struct usage *usage)
{
    cell(out, in_units(usage->allocated, MIB).text);
    cell(out, in_units(usage->reserved, MIB).text);
    cell(out, in_units(usage->allocated, MIB).text);
}

static void write_change(void *context, const struct usage *usage)
{
    const struct card_file *file = context;
    for (int i = 0; i < ALLOCATORS; i++) {
        fprintf(file->out, "%s,%s\t", allocators[i], fixed(usage->time, 3).text);
        write_totals(file->out, usage);
        fprintf(file->out, ",%d,NPU:%d\n", COMPUTE_STREAM, file->device);
    }
}

void write_memory_record(FILE *out, const struct rank *rank)
{
    struct card_file file = { out, rank->device };
    fputs("Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Total Active(MB),"
          "Stream Ptr,Device Type\n",
          out);
    replay_heap(rank, (struct heap_observer){ .process = write_process }, &file);
    replay_heap(rank, (struct heap_observer){ .change = write_change }, &file);
}

static void write_tensor(void *context, const struct tensor *tensor)
{
    const struct card_file *file = context;
    bool released = tensor->release.time != NONE;
    fprintf(file->out, "%s,%s,%s\t", tensor->name, in_units(tensor->bytes, 1024).text,
            fixed(tensor->allocation.time, 3).text);
    if (released) {
        struct digits time = fixed(tensor->release.time, 3);
        struct digits life = fixed(tensor->release.time - tensor->allocation.time, 3);
        fprintf(file->out, ",%s\t,%s\t,%s\t,%s\t", time.text, time.text, life.text, life.text);
    } else {
        fputs(",,,,", file->out);
    }
    write_totals(file->out, &tensor->allocation);
    if (released)
        write_totals(file->out, &tensor->release);
    else
        fputs(",,,", file->out);
    fprintf(file->out, ",%d,NPU:%d\n", COMPUTE_STREAM, file->device);
}

void write_operator_memory(FILE *out, const struct rank *rank)
{
    fputs("Name,Size(KB),Allocation Time(us),Release Time(us),Active Release Time(us),Duration(us),"
          "Active Duration(us),Allocation Total Allocated(MB),Allocation Total Reserved(MB),"
          "Allocation Total Active(MB),Release Total Allocated(MB),Release Total Reserved(MB),"
          "Release Total Active(MB),Stream Ptr,Device Type\n",
          out);
    replay_heap(rank, (struct heap_observer){ .tensor = write_tensor },
                &(struct card_file){ out, rank->device });
}

static void write_module(void *context, int64_t time, const struct module *module)
{
    const struct card_file *file = context;
    fprintf(file->out, "%d,%s,%s\t,%s,NPU:%d\n", file->device, module->name, fixed(time, 3).text,
            in_units(module->reserved, MIB).text, file->device);
}

void write_npu_module_mem(FILE *out, const struct rank *rank)
{
    fputs("Device_id,Component,Timestamp(us),Total Reserved(MB),Device\n", out);
    replay_heap(rank, (struct heap_observer){ .module = write_module },
                &(struct card_file){ out, rank->device });
}
