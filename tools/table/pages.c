/* pages.c - writes the first page at once, and drafts later ones on threads of their own.
 * A draft is a copy of the table, and assumes that no earlier page has widened a column meanwhile.
 * If one has, which is rare, the page is done again. Holds a page for each draft, and one more. */
#include "pages.h"

/* Each holds some 10 MB, and two are about as fast as a pipe takes their text. */
enum { MOST_DRAFTS = 2 };

struct arenas {
    struct arena *items;
    size_t count, capacity;
};

struct draft {
    struct table table;
    struct arenas lent; /* the arenas that no later page needs */
    uint64_t widenings; /* those that it knew of */
    pthread_t thread;
    bool is_pending, has_thread;
};

struct pages {
    struct table table; /* gathers the next page, and has the widths of those that are written */
    struct arenas lent, spare;
    uint64_t widenings;
    struct draft drafts[MOST_DRAFTS];
    unsigned oldest;
    bool uses_threads;
};

static void *write_draft(void *context)
{
    struct table *table = context;
    table->settings.style->page(table);
    return NULL;
}

static void take_widths(const struct pages *pages, struct draft *draft)
{
    draft->table.fields.count = 0;
    for (size_t i = 0; i < pages->table.fields.count; i++)
        APPEND(&draft->table.fields, pages->table.fields.items[i]);
    draft->widenings = pages->widenings;
}

static void give_widths(struct pages *pages, const struct draft *draft)
{
    for (size_t i = 0; i < pages->table.fields.count; i++) {
        struct field *field = &pages->table.fields.items[i];
        const struct field *drafted = &draft->table.fields.items[i];
        pages->widenings += field->width != drafted->width || field->fraction != drafted->fraction;
        field->width = drafted->width;
        field->fraction = drafted->fraction;
    }
}

static void redo(const struct pages *pages, struct draft *draft)
{
    take_widths(pages, draft);
    draft->table.text.length = 0;
    write_draft(&draft->table);
}

static void finish_draft(struct pages *pages, struct draft *draft)
{
    struct table *table = &draft->table;

    if (!draft->is_pending)
        return;
    if (draft->has_thread)
        pthread_join(draft->thread, NULL);
    /* Without a thread, it has not been started. */
    if (!draft->has_thread || draft->widenings != pages->widenings)
        redo(pages, draft);
    if (table->has_overflowed) {
        table->is_draft = table->has_overflowed = false;
        redo(pages, draft);
    }
    table_end_page(table);
    give_widths(pages, draft);
    for (size_t i = 0; i < draft->lent.count; i++) {
        arena_reset(&draft->lent.items[i]);
        APPEND(&pages->spare, draft->lent.items[i]);
    }
    draft->lent.count = 0;
    draft->is_pending = false;
}

/* The draft gets the page, and leaves its own emptied lists to the next. */
static void start_draft(struct pages *pages, struct draft *draft)
{
    const struct table old = draft->table;
    const struct arenas emptied = draft->lent;

    draft->table = pages->table;
    draft->table.fields = old.fields;
    draft->table.arena = old.arena;
    draft->table.text = old.text;
    draft->table.cell = old.cell;
    draft->table.is_draft = true;
    draft->lent = pages->lent;
    pages->table.rows = old.rows;
    pages->lent = emptied;

    take_widths(pages, draft);
    draft->is_pending = true;
    draft->has_thread = pages->uses_threads &&
                        pthread_create(&draft->thread, NULL, write_draft, &draft->table) == 0;
}

static void end_page(struct pages *pages)
{
    struct draft *draft = &pages->drafts[pages->oldest];

    if (!pages->table.continued) {
        table_choose_formats(&pages->table);
        pages->table.settings.style->page(&pages->table);
        table_end_page(&pages->table);
        return;
    }
    finish_draft(pages, draft);
    start_draft(pages, draft);
    if (!pages->uses_threads)
        finish_draft(pages, draft);
    else
        pages->oldest = (pages->oldest + 1) % MOST_DRAFTS;
}

void pages_borrow(struct pages *pages, struct row row)
{
    if (!rows_borrow(&pages->table.rows, row) && !pages->table.settings.style->is_one_page)
        end_page(pages);
}

struct arena pages_exchange(struct pages *pages, struct arena full)
{
    APPEND(&pages->lent, full);
    return pages->spare.count ? pages->spare.items[--pages->spare.count] : (struct arena){ 0 };
}

static void add_record(void *context, const struct value *record)
{
    struct pages *pages = context;
    pages_borrow(pages, row_copy(&pages->table.rows.arena, record, pages->table.schema->count));
}

struct pages *pages_open(struct table_settings settings, const struct schema *schema,
                         struct output *output, unsigned jobs)
{
    struct pages *pages = allocate(1, sizeof *pages);

    pages->uses_threads = jobs > 1;
    table_init(&pages->table, settings, schema, output);
    output_divert(output, add_record, pages);
    return pages;
}

static void free_arenas(struct arenas *arenas)
{
    for (size_t i = 0; i < arenas->count; i++)
        arena_free(&arenas->items[i]);
    free(arenas->items);
}

void pages_close(struct pages *pages)
{
    struct table *table = &pages->table;

    output_drain(table->output);
    if (table->rows.count || (!table->continued && table->fields.count && !diag_failed()))
        end_page(pages);
    for (unsigned i = 0; i < MOST_DRAFTS; i++) {
        struct draft *draft = &pages->drafts[(pages->oldest + i) % MOST_DRAFTS];
        finish_draft(pages, draft);
        table_free(&draft->table);
        free_arenas(&draft->lent);
    }
    if (table->continued && table->settings.style->end) {
        table->settings.style->end(table);
        table_end_page(table);
    }
    free(table->prose.items);
    table_free(table);
    free_arenas(&pages->lent);
    free_arenas(&pages->spare);
    free(pages);
}
