/* prof-table - any records as a table for people, or in another format.
 * Streams, a page at a time; --sort uses temporary files, and --template holds every record. */
#include "intake.h"
#include "template.h"

static struct {
    bool raw, markdown, html, excel;
    const char *bars, *jq, *template_path;
    int64_t width;
} opt = { .width = -1 };

static const struct flag flags[] = {
    { 0, "bar", "COLS", FLAG_STRING, &opt.bars, "draw a bar beside these figures" },
    { 0, "raw", NULL, FLAG_SWITCH, &opt.raw, "show numbers as they came: no units, no separators" },
    { 0, "width", "N", FLAG_COUNT, &opt.width, "fit N cells, not the terminal; 0 is no limit" },
    { 0, "jq", "EXPR", FLAG_STRING, &opt.jq, "make records of the results of a jq expression" },
    { 0, "markdown", NULL, FLAG_SWITCH, &opt.markdown, "write a Markdown table" },
    { 0, "html", NULL, FLAG_SWITCH, &opt.html, "write an HTML <table> element" },
    { 0, "template", "FILE", FLAG_INPUT, &opt.template_path, "fill in this HTML template" },
    { 0, "excel", NULL, FLAG_SWITCH, &opt.excel,
      "write CSV that is safe to open in a spreadsheet" },
    { 0 },
};

static const struct command command = {
    .name = "prof-table",
    .purpose = "show any records as a table, or convert them to another format",
    .operands = "[FILE]...",
    .examples = "prof-kernels run | prof-table -n 10 --bar total_us\n"
                "prof-steps run | prof-table --sort -free_us -c rank,step,free_us --markdown\n"
                "prof-kernels run | prof-table --jq '{type, ms: (.total_us / 1000)}' --csv\n"
                "prof-export kernels run | prof-table --excel -o kernels.csv\n",
    .flags = flags,
    .without = "by,shard",
};

static struct table_settings choose_settings(const struct options *options)
{
    const bool fills = opt.template_path, converts = opt.excel || options->format_given;

    if (opt.markdown + opt.html + fills + opt.excel + options->format_given > 1)
        diag_misuse(
            "choose one of --csv, --tsv, --ndjson, --markdown, --html, --template and --excel");
    if (opt.bars && (converts || fills))
        diag_misuse("--bar is drawn only in a table, in Markdown and in HTML");

    struct display display = display_detect(options->output, opt.width);
    display.unicode |= opt.html || fills; /* a page is not read in this terminal */

    return (struct table_settings){
        .style = options->format_given ? NULL
                 : opt.markdown        ? &style_markdown
                 : opt.html            ? &style_html
                 : fills               ? &style_template
                 : opt.excel           ? &style_excel
                                       : &style_aligned,
        .display = display,
        .form = fills ? template_read(opt.template_path) : NULL,
        .bars = opt.bars,
        .raw = opt.raw,
        .no_header = options->no_header,
        .keeps_whole = opt.width == 0,
    };
}

int main(int argc, char **argv)
{
    struct options options;
    struct result result;

    options_parse(&options, &command, argc, argv);
    const struct table_settings settings = choose_settings(&options);
    struct query *query = opt.jq ? query_new(opt.jq, "--jq") : NULL;
    options_need_input(&options);

    diag_settings.before_message = pages_wait;
    result_open(&result, &options, settings);
    struct intake *intake = intake_new(&result, query);
    const struct consumer consumer = intake_consumer(intake);
    input_read(&options, &consumer, 1);
    result_close(&result);

    intake_free(intake);
    template_free(settings.form);
    query_free(query);
    options_free(&options);
    return diag_finish();
}
