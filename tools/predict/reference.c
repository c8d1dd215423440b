/* reference.c - results in the form of DrivingSDK's predictor, for whatever reads its files. They
 * are meant for spreadsheets: a byte order mark, Chinese headers, two decimals. Streams. */
#include "reference.h"

#include "forecast.h"

#include <errno.h>
#include <math.h>

enum { WRITE_SIZE = 64 * KIB };

static const char *const file_names[] = { "performance_prediction.csv",
                                          "kernel_prediction_detail.csv" };

struct csv_file {
    struct outfile *file;
    struct buffer bytes, cell;
};

static bool csv_file_open(struct csv_file *csv, const char *directory, const char *name)
{
    char *path = format("%s/%s", directory, name);
    csv->file = outfile_open(path);
    free(path);
    buffer_add_string(&csv->bytes, "\ufeff");
    return csv->file;
}

static void csv_file_flush(struct csv_file *csv)
{
    outfile_write(csv->file, csv->bytes.bytes, csv->bytes.length);
    csv->bytes.length = 0;
}

static void csv_file_close(struct csv_file *csv)
{
    outfile_close(csv->file, !diag_failed());
    buffer_free(&csv->bytes);
    buffer_free(&csv->cell);
}

/* Every cell is followed by a comma, and the last one becomes the end of the line. */
static void end_row(struct csv_file *csv)
{
    csv->bytes.bytes[csv->bytes.length - 1] = '\n';
    if (csv->bytes.length >= WRITE_SIZE)
        csv_file_flush(csv);
}

/* An apostrophe keeps a spreadsheet from running the text as a formula. */
static void put_text(struct csv_file *csv, struct text text, const char *suffix)
{
    csv->cell.length = 0;
    if (text.length && text.at[0] && strchr("=+-@\t\r", text.at[0]))
        buffer_add_char(&csv->cell, '\'');
    buffer_add(&csv->cell, text.at, text.length);
    buffer_add_string(&csv->cell, suffix);
    csv_append_cell(&csv->bytes, buffer_text(&csv->cell), ',');
    buffer_add_char(&csv->bytes, ',');
}

static double two_decimals(double number)
{
    return rint(number * 100) / 100;
}

/* Writes one or two decimals: 1.0, 1.1 or 1.11. */
static void put_number(struct csv_file *csv, double number)
{
    char digits[NUMBER_ROOM];
    const char *end = print_real(digits, two_decimals(number), 2);
    const bool spare_zero = end - digits > 3 && end[-3] == '.' && end[-1] == '0';
    buffer_add(&csv->bytes, digits, (size_t)(end - digits) - spare_zero);
    buffer_add_char(&csv->bytes, ',');
}

static void put_forecast(struct csv_file *csv, const struct profile *profile,
                         const struct forecast *forecast)
{
    const struct chip *chip = profile->scales->items[forecast->scale].chip;
    const struct rank *first = profile->predicted.items[0];
    const bool is_source = forecast->scale == source_index(profile->scales);

    put_text(csv, text_of(chip->id), is_source ? " (基线)" : "");
    put_text(csv, value_text(chip->cells[CHIP_ARCHITECTURE]), "");
    put_number(csv, forecast->computing / US);
    if (profile->has_step_times) {
        put_number(csv, (forecast->transfer + forecast->wait) / US);
        put_number(csv, forecast->free / US);
    } else {
        buffer_add_string(&csv->bytes, "0,0,");
    }
    put_number(csv, forecast_total(forecast) / US);
    put_number(csv, forecast->speedup);
    if (first->has_links && (profile->has_step_times || is_source))
        buffer_printf(&csv->bytes, "\"通信=%.2fus, 等待=%.2fus\"",
                      (profile->has_step_times ? forecast->transfer : first->transfer) / US,
                      forecast->wait / US);
    buffer_add_char(&csv->bytes, '\n');
}

static void put_summary(struct csv_file *csv, const struct profile *profile)
{
    double *work = forecast_work(profile);
    struct forecast *means =
        forecast_mean(profile, work, profile->predicted.items, profile->predicted.count);
    for (size_t i = 0; i < profile->scales->count; i++)
        means[i].speedup = two_decimals(means[i].speedup);
    forecast_sort(means, profile->scales);

    buffer_add_string(&csv->bytes, "设备,架构,Computing(us),Comm Not Overlapped(us),FreeTime(us),"
                                   "Total Time(us),Speedup,通信详情\n");
    for (size_t i = 0; i < profile->scales->count; i++)
        put_forecast(csv, profile, &means[i]);
    csv_file_flush(csv);
    free(means);
    free(work);
}

static void put_kernels(struct csv_file *csv, const struct profile *profile)
{
    const struct scales *scales = profile->scales;
    buffer_add_string(&csv->bytes, "算子名称,类型(Type),Accelerator Core,核心分类,Input Data Types,"
                                   "精度,原始Duration(us),");
    for (size_t i = 0; i < source_index(scales); i++)
        put_text(csv, text_of(scales->items[i].chip->id), "_Duration(us)");
    end_row(csv);

    struct split split;
    spool_rewind(profile->kernel_sums.spool);
    for (const struct value *kernel; (kernel = profile_next_kernel(profile, &split));) {
        put_text(csv, value_text(kernel[KERNEL_NAME]), "");
        put_text(csv, value_text(kernel[KERNEL_TYPE]), "");
        put_text(csv, value_text(kernel[KERNEL_CORE]), "");
        put_text(csv, text_of(class_names[split.traits.class]), "");
        put_text(csv, value_text(kernel[KERNEL_INPUT_DTYPES]), "");
        put_text(csv, text_of(precision_names[split.traits.precision]), "");
        put_number(csv, (double)kernel[KERNEL_DURATION].integer / US);
        for (size_t i = 0; i < source_index(scales); i++)
            put_number(csv, scaled_duration(&scales->items[i], &split) / US);
        end_row(csv);
    }
    csv_file_flush(csv);
}

static bool prepare_directory(const char *directory)
{
    char *unmade = make_directories(directory);
    const bool made = !unmade;
    if (!made)
        diag_error("%s: cannot make the directory: %s", unmade, strerror(errno));
    free(unmade);
    return made;
}

void reference_write(const char *directory, const struct profile *profile)
{
    struct csv_file summary = { 0 }, kernels = { 0 };
    if (!diag_failed() && prepare_directory(directory) &&
        csv_file_open(&summary, directory, file_names[0]) &&
        csv_file_open(&kernels, directory, file_names[1])) {
        put_summary(&summary, profile);
        put_kernels(&kernels, profile);
    }
    csv_file_close(&kernels);
    csv_file_close(&summary);
}

void reference_protect(const char *directory, const char *input)
{
    for (size_t i = 0; input && i < COUNT_OF(file_names); i++) {
        char *path = format("%s/%s", directory, file_names[i]);
        protect_input(input, path);
        free(path);
    }
}
