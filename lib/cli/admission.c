/* admission.c - selecting and checking records, on the reader's threads. */
#include "admission.h"

enum verdict { UNDECIDED, ADMITTED, PASSED_OVER };

/* All of a capture is read from one kind of record, so the key is the rank and the capture. */
struct groups *captures_new(void)
{
    return groups_new(COL_CAPTURE + 1, sizeof(enum verdict));
}

static bool was_read(const struct groups *captures, const struct value *record)
{
    for (size_t i = 0; i < groups_count(captures); i++) {
        const struct value *key = groups_key_at(captures, i);
        if (identities_may_agree(
                (struct value[IDENTITY_COLUMN_COUNT]){ key[COL_RANK], key[COL_CAPTURE] }, record))
            return true;
    }
    return false;
}

static bool is_same_capture(const struct value *a, const struct value *b)
{
    return known(a[COL_RANK]) == known(b[COL_RANK]) && a[COL_RANK].integer == b[COL_RANK].integer &&
           text_equal(value_text(a[COL_CAPTURE]), value_text(b[COL_CAPTURE]));
}

/* Records come in long runs of one capture, so the last verdict is tried first. */
RARE bool is_new_capture(struct admission *admission, unsigned worker, const struct value *record)
{
    struct groups **met = &admission->workers[worker].captures;
    const struct value **last = &admission->workers[worker].last_capture;
    if (*last && is_same_capture(*last, record))
        return admission->workers[worker].last_was_new;
    *met = *met ? *met : captures_new();
    enum verdict *verdict = groups_get(*met, record, NULL);
    if (*verdict == UNDECIDED)
        *verdict = was_read(admission->captures_read, record) ? PASSED_OVER : ADMITTED;
    *last = groups_key(*met, verdict);
    return admission->workers[worker].last_was_new = *verdict == ADMITTED;
}

static bool admits(void *context, unsigned worker, const struct record *record)
{
    struct admission *admission = context;
    const struct schema *schema = admission->consumer->schema;
    if (admission->captures_read && !is_new_capture(admission, worker, record->values))
        return false;
    probe_note(admission->workers[worker].probe, record->values);
    if (admission->workers[worker].selector &&
        !selector_keeps(admission->workers[worker].selector, record))
        return false;
    for (size_t i = 0; i < admission->never_negative.count; i++) {
        const size_t column = admission->never_negative.items[i];
        if (record->values[column].integer < 0) {
            record_reject(record, "%s: expected zero or more, found a negative number",
                          schema->columns[column].name);
            return false;
        }
    }
    return true;
}

/* A key that the input lacks is misuse; a selection by such a column only keeps nothing. */
static void check_columns(const struct schema *schema, const struct selection *selection,
                          const struct layout *layout, const struct value *identity)
{
    const size_t typed = schema->kind ? schema->kind->count : 0;
    bool *present = allocate(schema->count, sizeof *present);
    for (size_t i = 0; i < schema->count; i++) {
        present[i] = layout_gives(layout, schema, i) ||
                     (i < MIN(typed, IDENTITY_COLUMN_COUNT) && known(identity[i]));
        if (typed && i >= typed && !present[i] && schema->wanted[i] && !schema->columns[i].optional)
            diag_misuse("%s: no column \"%s\"; prof-export %s --list-columns names the usual ones",
                        layout->path, schema->columns[i].name, schema->kind->name);
    }
    selection_check(selection, schema, present, layout->path);
    free(present);
}

bool admission_read(struct admission *admission, struct reader *reader, struct identity identity)
{
    struct schema *schema = admission->consumer->schema;
    const struct value defaults[] = { IDENTITY_VALUES(identity) };
    /* Our own streams may hold several captures, of which only some lack what is expected. */
    if (admission->captures_read ||
        (admission->audit && schema->kind && !reader_layout(reader)->vendor))
        SCHEMA_WANT(schema, COL_RANK, COL_CAPTURE);
    if (admission->selection && schema->takes_all) {
        schema_add_spare_columns(schema, reader_layout(reader));
        memset(schema->wanted, true, schema->count);
    }
    struct selection selection =
        admission->selection ? *admission->selection : (struct selection){ 0 };
    if (!schema->kind && reader_layout(reader)->section)
        selection = selection_within(selection, schema);
    admission->applied = selection_union(admission->applied, selection);
    if (admission->selection)
        check_columns(schema, &selection, reader_layout(reader), defaults);
    admission->never_negative.count = 0;
    for (size_t i = 0; schema->kind && i < schema->kind->count; i++)
        if (schema->wanted[i] && schema->columns[i].never_negative)
            APPEND(&admission->never_negative, i);

    for (unsigned worker = 0; worker < admission->jobs; worker++) {
        admission->workers[worker].selector = selector_new(&selection, schema);
        admission->workers[worker].probe =
            probe_open(admission->audit, schema, reader_layout(reader)->path, NULL);
    }
    const bool has_identity =
        known(identity.rank) || known(identity.capture) || known(identity.device);

    const bool whole =
        reader_run(reader, admission->consumer,
                   (struct read_settings){ .jobs = admission->jobs,
                                           .defaults = defaults,
                                           .default_count = has_identity ? COUNT_OF(defaults) : 0,
                                           .keeps = admits,
                                           .context = admission });
    for (unsigned worker = 0; worker < admission->jobs; worker++) {
        selector_free(admission->workers[worker].selector);
        probe_close(admission->workers[worker].probe);
    }
    return whole;
}

void admission_close(struct admission *admission)
{
    for (size_t worker = 0; worker < MAX_JOBS; worker++)
        groups_absorb(admission->captures_read, admission->workers[worker].captures, NULL);
    free(admission->never_negative.items);
}
