/* table.c - opens a capture's CSV files one at a time, and checks that they are what they are
 * named. */
#include "table.h"

#include "base/diag.h"

bool table_open(struct table *table, const struct file *file, const struct kind *kind)
{
    *table = (struct table){ .reader = file->reader };
    if (table->reader)
        return true;
    table->source = file_open(file);
    if (!table->source)
        return false;
    const enum content content = table->source->content;
    if (content == CONTENT_TABLE || content == CONTENT_NDJSON)
        table->reader = reader_open(table->source, &kind, kind ? 1 : 0);
    else
        diag_bad("%s: expected a table, found %s", file->name,
                 content == CONTENT_EMPTY      ? "nothing"
                 : content == CONTENT_DATABASE ? "a database"
                                               : "a JSON document");
    if (!table->reader)
        table_close(table);
    return table->reader != NULL;
}

void table_close(struct table *table)
{
    if (table->source) {
        reader_close(table->reader);
        source_close(table->source);
    }
    *table = (struct table){ 0 };
}

static bool run_one(const struct file *file, struct identity identity,
                    const struct consumer *consumer, unsigned threads)
{
    const struct kind *kind = consumer->schema->kind;
    struct table table;
    if (!table_open(&table, file, kind))
        return false;
    const struct layout *layout = reader_layout(table.reader);
    bool read = false;
    if (!kind || layout->kind == kind)
        read = reader_run(table.reader, consumer, NULL, identity, threads);
    else if (layout->kind)
        diag_bad("%s: expected %s records, found %s", file->name, kind->name, layout->kind->name);
    else
        diag_bad("%s: expected %s records, found a header that starts with \"%.*s\" and lacks %s",
                 file->name, kind->name, TEXT_ARGS(layout->width ? layout->names[0] : text_of("")),
                 kind->required ? kind->required : "their columns");
    table_close(&table);
    return read;
}

bool table_run(const struct file *file, struct identity identity, const struct consumer *consumer,
               unsigned threads)
{
    bool read = true;
    for (; file; file = file->next)
        read &= run_one(file, identity, consumer, threads);
    return read;
}

void table_offer(const struct file *file, struct schema *schema)
{
    for (struct table table; file; file = file->next) {
        if (!table_open(&table, file, schema->kind))
            continue;
        if (reader_layout(table.reader)->kind == schema->kind)
            reader_add_columns(table.reader, schema);
        table_close(&table);
    }
}

bool table_has_header(const struct file *file, const char *header)
{
    struct table table;
    const bool found = table_open(&table, file, NULL) &&
                       layout_find(reader_layout(table.reader), header) != NOT_FOUND;
    table_close(&table);
    return found;
}
