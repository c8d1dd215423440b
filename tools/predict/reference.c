/* reference.c - results in the form of DrivingSDK's predictor, for whatever reads its files. They
 * are meant for spreadsheets: a byte order mark, Chinese headers, two decimals. Streams. */
#include "reference.h"

#include "forecast.h"

#include <errno.h>
#include <math.h>

enum { WRITE_SIZE = 64 * KIB };

static const char *const file_names[] = { "performance_prediction.csv",
                                          "kernel_prediction_detail.csv" };

struct sheet {
    struct outfile *file;
    struct buffer bytes, cell;
};

static bool sheet_open(struct sheet *sheet, const char *directory, const char *name)
{
    char *path = format("%s/%s", directory, name);
    sheet->file = outfile_open(path);
    free(path);
    buffer_add_string(&sheet->bytes, "\ufeff");
    return sheet->file;
}

static void sheet_flush(struct sheet *sheet)
{
    outfile_write(sheet->file, sheet->bytes.bytes, sheet->bytes.length);
    sheet->bytes.length = 0;
}

static void sheet_close(struct sheet *sheet)
{
    outfile_close(sheet->file, !diag_failed());
    buffer_free(&sheet->bytes);
    buffer_free(&sheet->cell);
}

/* Every cell is followed by a comma, and the last one becomes the end of the line. */
static void end_row(struct sheet *sheet)
{
    sheet->bytes.bytes[sheet->bytes.length - 1] = '\n';
    if (sheet->bytes.length >= WRITE_SIZE)
        sheet_flush(sheet);
}

/* An apostrophe keeps a spreadsheet from running the text as a formula. */
static void put_text(struct sheet *sheet, struct text text, const char *suffix)
{
    sheet->cell.length = 0;
    if (text.length && text.at[0] && strchr("=+-@\t\r", text.at[0]))
        buffer_add_char(&sheet->cell, '\'');
    buffer_add(&sheet->cell, text.at, text.length);
    buffer_add_string(&sheet->cell, suffix);
    csv_append_cell(&sheet->bytes, buffer_text(&sheet->cell), ',');
    buffer_add_char(&sheet->bytes, ',');
}

static double two_decimals(double number)
{
    return rint(number * 100) / 100;
}

/* 1.0, 1.1 or 1.11 */
static void put_number(struct sheet *sheet, double number)
{
    char digits[NUMBER_ROOM];
    const char *end = print_real(digits, two_decimals(number), 2);
    const bool spare_zero = end - digits > 3 && end[-3] == '.' && end[-1] == '0';
    buffer_add(&sheet->bytes, digits, (size_t)(end - digits) - spare_zero);
    buffer_add_char(&sheet->bytes, ',');
}

static void put_forecast(struct sheet *sheet, const struct profile *profile,
                         const struct forecast *forecast)
{
    const struct chip *chip = profile->scales->items[forecast->scale].chip;
    const struct rank *first = profile->predicted.items[0];
    const bool is_source = forecast->scale == source_index(profile->scales);

    put_text(sheet, text_of(chip->id), is_source ? " (基线)" : "");
    put_text(sheet, value_text(chip->cells[CHIP_ARCHITECTURE]), "");
    put_number(sheet, forecast->computing / US);
    if (profile->traced) {
        put_number(sheet, (forecast->transfer + forecast->wait) / US);
        put_number(sheet, forecast->free / US);
    } else {
        buffer_add_string(&sheet->bytes, "0,0,");
    }
    put_number(sheet, forecast_total(forecast) / US);
    put_number(sheet, forecast->speedup);
    if (first->has_links && (profile->traced || is_source))
        buffer_printf(&sheet->bytes, "\"通信=%.2fus, 等待=%.2fus\"",
                      (profile->traced ? forecast->transfer : first->transfer) / US,
                      forecast->wait / US);
    buffer_add_char(&sheet->bytes, '\n');
}

static void put_summary(struct sheet *sheet, const struct profile *profile)
{
    double *work = forecast_work(profile);
    struct forecast *means =
        forecast_mean(profile, work, profile->predicted.items, profile->predicted.count);
    for (size_t i = 0; i < profile->scales->count; i++)
        means[i].speedup = two_decimals(means[i].speedup);
    forecast_sort(means, profile->scales);

    buffer_add_string(&sheet->bytes, "设备,架构,Computing(us),Comm Not Overlapped(us),FreeTime(us),"
                                     "Total Time(us),Speedup,通信详情\n");
    for (size_t i = 0; i < profile->scales->count; i++)
        put_forecast(sheet, profile, &means[i]);
    sheet_flush(sheet);
    free(means);
    free(work);
}

static void put_kernels(struct sheet *sheet, const struct profile *profile)
{
    const struct scales *scales = profile->scales;
    buffer_add_string(&sheet->bytes,
                      "算子名称,类型(Type),Accelerator Core,核心分类,Input Data Types,"
                      "精度,原始Duration(us),");
    for (size_t i = 0; i < source_index(scales); i++)
        put_text(sheet, text_of(scales->items[i].chip->id), "_Duration(us)");
    end_row(sheet);

    struct split split;
    spool_rewind(profile->kernel_sums.spool);
    for (const struct value *kernel; (kernel = profile_next_kernel(profile, &split));) {
        put_text(sheet, value_text(kernel[KERNEL_NAME]), "");
        put_text(sheet, value_text(kernel[KERNEL_TYPE]), "");
        put_text(sheet, value_text(kernel[KERNEL_CORE]), "");
        put_text(sheet, text_of(class_names[split.traits.class]), "");
        put_text(sheet, value_text(kernel[KERNEL_INPUT_DTYPES]), "");
        put_text(sheet, text_of(precision_names[split.traits.precision]), "");
        put_number(sheet, (double)kernel[KERNEL_DURATION].integer / US);
        for (size_t i = 0; i < source_index(scales); i++)
            put_number(sheet, scaled_duration(&scales->items[i], &split) / US);
        end_row(sheet);
    }
    sheet_flush(sheet);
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
    struct sheet summary = { 0 }, kernels = { 0 };
    if (!diag_failed() && prepare_directory(directory) &&
        sheet_open(&summary, directory, file_names[0]) &&
        sheet_open(&kernels, directory, file_names[1])) {
        put_summary(&summary, profile);
        put_kernels(&kernels, profile);
    }
    sheet_close(&kernels);
    sheet_close(&summary);
}

void reference_protect(const char *directory, const char *input)
{
    for (size_t i = 0; input && i < COUNT_OF(file_names); i++) {
        char *path = format("%s/%s", directory, file_names[i]);
        protect_input(input, path);
        free(path);
    }
}
