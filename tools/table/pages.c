/* pages.c - writes the first page at once. Each later one is drafted on a thread of its own, which
 * writes it in its turn. A draft assumes that the pages before it widen no column. If one does,
 * which is rare, the page is drafted again. Holds a page for each draft, and one more. */
#include "pages.h"

/* Each holds some 10 MB, and two are about as fast as a pipe takes their text. */
enum { MOST_DRAFTS = 2 };

struct arenas {
    struct arena *items;
    size_t count, capacity;
};

struct draft {
    struct pages *pages;
    struct table table;
    struct arenas lent; /* the arenas that no later page needs */
    uint64_t widenings; /* those that its widths include */
    uint64_t ticket;
    pthread_t thread;
    bool has_thread;
};

struct pages {
    struct table table; /* gathers the next page; its fields have the widths of those written */
    uint64_t widenings; /* how often those have grown; both are touched only in a turn to write */
    struct arenas lent, spare;
    struct draft drafts[MOST_DRAFTS];
    unsigned draft_count, oldest;
};

/* Pages and messages take turns, so that they come in the same order with any number of threads. */
static struct turn writing = TURN_INIT;
static _Atomic uint64_t tickets;
static _Thread_local bool has_turn;

void pages_wait(void)
{
    /* A draft that reports a failed write must not wait for itself. */
    if (has_turn)
        return;
    turn_wait(&writing, tickets++);
    turn_pass(&writing);
}

static void take_widths(struct draft *draft)
{
    const struct pages *pages = draft->pages;

    draft->table.fields.count = 0;
    for (size_t i = 0; i < pages->table.fields.count; i++)
        APPEND(&draft->table.fields, pages->table.fields.items[i]);
    draft->widenings = pages->widenings;
}

static void give_widths(struct draft *draft)
{
    struct pages *pages = draft->pages;

    for (size_t i = 0; i < pages->table.fields.count; i++) {
        struct field *field = &pages->table.fields.items[i];
        const struct field *drafted = &draft->table.fields.items[i];
        pages->widenings += field->width != drafted->width || field->fraction != drafted->fraction;
        field->width = drafted->width;
        field->fraction = drafted->fraction;
    }
    draft->widenings = pages->widenings;
}

static void compose(struct table *table, bool is_draft)
{
    table->is_draft = is_draft;
    table->has_overflowed = false;
    table->text.length = 0;
    table->settings.style->page(table);
}

static void *draft_and_write(void *context)
{
    struct draft *draft = context;
    struct table *table = &draft->table;

    compose(table, true);
    turn_wait(&writing, draft->ticket);
    has_turn = true;
    if (draft->widenings != draft->pages->widenings) {
        take_widths(draft);
        compose(table, true);
    }
    if (table->has_overflowed) {
        take_widths(draft);
        compose(table, false);
    }
    table_end_page(table);
    give_widths(draft);
    has_turn = false;
    turn_pass(&writing);
    return NULL;
}

static void finish_draft(struct pages *pages, struct draft *draft)
{
    if (draft->has_thread)
        pthread_join(draft->thread, NULL);
    draft->has_thread = false;
    for (size_t i = 0; i < draft->lent.count; i++) {
        arena_reset(&draft->lent.items[i]);
        APPEND(&pages->spare, draft->lent.items[i]);
    }
    draft->lent.count = 0;
}

/* The draft gets the page, and leaves its own emptied lists to the next. */
static void start_draft(struct pages *pages, struct draft *draft)
{
    const struct rows no_rows = draft->table.rows;
    const struct arenas no_arenas = draft->lent;

    draft->table.rows = pages->table.rows;
    draft->lent = pages->lent;
    pages->table.rows = no_rows;
    pages->lent = no_arenas;

    draft->ticket = tickets++;
    draft->has_thread =
        pages->draft_count > 1 && pthread_create(&draft->thread, NULL, draft_and_write, draft) == 0;
    if (!draft->has_thread)
        draft_and_write(draft);
}

static void write_first_page(struct pages *pages)
{
    struct table *table = &pages->table;

    table_choose_formats(table);
    table->settings.style->page(table);
    table_end_page(table);
    for (struct draft *draft = pages->drafts; draft < pages->drafts + pages->draft_count; draft++) {
        draft->pages = pages;
        draft->table = (struct table){ .settings = table->settings,
                                       .schema = table->schema,
                                       .output = table->output,
                                       .unit_column = table->unit_column,
                                       .prose = table->prose,
                                       .continued = true };
        take_widths(draft);
    }
}

static void end_page(struct pages *pages)
{
    struct draft *draft = &pages->drafts[pages->oldest];

    if (!pages->table.continued) {
        write_first_page(pages);
        return;
    }
    finish_draft(pages, draft);
    start_draft(pages, draft);
    pages->oldest = (pages->oldest + 1) % pages->draft_count;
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

    pages->draft_count = MIN(jobs, MOST_DRAFTS);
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
    for (struct draft *draft = pages->drafts; draft < pages->drafts + pages->draft_count; draft++) {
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
