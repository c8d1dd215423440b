/* odd_rows.c - telling headers, units and totals from records. Keeps no state. */
#include "odd_rows.h"

static bool is_number(struct text cell)
{
    const size_t sign = text_starts(cell, "-");
    return cell.length > sign && is_digit(cell.at[sign]);
}

static bool has_number(const struct text *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_number(cells[i]))
            return true;
    return false;
}

/* Whether the cells name the header's columns in other words, with the same order and units. */
static bool respells_header(const struct layout *layout, const struct text *cells)
{
    struct arena scratch = { 0 };
    struct layout other = { .names = cells, .width = layout->width };
    bool same = layout_match(&other, layout->kind, &scratch) && other.quirks == layout->quirks;
    for (size_t i = 0; same && i < layout->kind->count; i++)
        same = other.bindings[i].cell == layout->bindings[i].cell &&
               other.bindings[i].unit == layout->bindings[i].unit;
    for (size_t i = 0; same && i < layout->width; i++)
        same = layout_column_at(layout, i) || text_equal(cells[i], layout->names[i]);
    arena_free(&scratch);
    return same;
}

bool row_repeats_header(const struct header *header, const struct text *cells, size_t count)
{
    const struct layout *layout = &header->layout;
    bool same = true;
    for (size_t i = 0; i < count; i++) {
        if (i >= layout->width && cells[i].length)
            return false;
        same &= i >= layout->width || text_equal(cells[i], layout->names[i]);
    }
    return count >= layout->width &&
           (same || (layout->kind && !has_number(cells, count) && respells_header(layout, cells)));
}

bool row_is_other_header(const struct header *header, const struct text *cells, size_t count)
{
    const struct layout *layout = &header->layout;
    size_t shared = 0;
    if (has_number(cells, count))
        return false;
    for (size_t name = 0; name < layout->width; name++) {
        size_t i = 0;
        while (i < count && !text_equal(cells[i], layout->names[name]))
            i++;
        shared += i < count;
    }
    /* In a table without numbers, a record may well hold some of the header's words. */
    if (header->dialect.number_cell == NOT_FOUND)
        return shared == layout->width && shared > 1;

    struct arena scratch = { 0 };
    const size_t explained = layout_detect(&(struct layout){ .names = cells, .width = count },
                                           &header->candidates, &scratch);
    arena_free(&scratch);
    return MAX(shared, explained) * 2 > MIN(count, layout->width) && count > 1;
}

static bool is_unit_or_dash(struct text cell)
{
    if (cell.length > 2 && (cell.at[0] == '(' || cell.at[0] == '['))
        cell = (struct text){ cell.at + 1, cell.length - 2 };
    return !cell.length || text_is(cell, "-") || text_is(cell, "%") ||
           unit_size(cell, QUANTITY_TIME) || unit_size(cell, QUANTITY_SIZE);
}

bool row_is_units(const struct text *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!is_unit_or_dash(cells[i]))
            return false;
    return true;
}

bool is_totals_word(struct text cell)
{
    static const char *const words[] = { "Total", "Totals", "Total:", "Grand Total",
                                         "Sum",   "合计",   "总计" };
#pragma GCC unroll 8
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (cell.length == strlen(words[i]) && to_lower(cell.at[0]) == to_lower(words[i][0]) &&
            text_is_nocase(cell, words[i]))
            return true;
    return false;
}

static bool is_label_cell(const struct layout *layout, size_t cell)
{
    const struct column *column = layout_column_at(layout, cell);
    return column &&
           list_has(layout->kind->labels ? layout->kind->labels : layout->kind->name_column, ' ',
                    text_of(column->name));
}

size_t label_cell_of(const struct layout *layout)
{
    for (size_t cell = 0; cell < layout->width; cell++)
        if (is_label_cell(layout, cell))
            return cell;
    return NOT_FOUND;
}

static size_t sample_rows_with(const struct layout *layout, size_t cell)
{
    size_t count = 0;
    for (size_t row = 0; row < layout->sample_rows; row++)
        count += layout->sample[row * layout->width + cell].length > 0;
    return count;
}

/* AutoSum leaves sums and no word, where most records have a label. */
static bool lacks_usual_label(const struct layout *layout, const struct text *cells, size_t count)
{
    bool usual = false;
    for (size_t i = 0; i < count; i++) {
        if (is_label_cell(layout, i) && cells[i].length)
            return false;
        usual |= is_label_cell(layout, i) && sample_rows_with(layout, i) * 2 >= layout->sample_rows;
    }
    return usual;
}

/* Whether it leaves empty a cell that at least so many of the sample's rows fill. */
static bool has_gap(const struct layout *layout, const struct text *cells, size_t count,
                    size_t filled_by)
{
    for (size_t i = 0; i < count; i++)
        if (!cells[i].length && sample_rows_with(layout, i) >= filled_by)
            return true;
    return false;
}

/* Whether the sample has one of the row's durations below two or more rows whose sum it is. */
static bool adds_up(const struct layout *layout, const struct text *cells, size_t count)
{
    for (size_t cell = 0; cell < count; cell++) {
        const struct column *column = layout_column_at(layout, cell);
        int64_t total, term;
        int128 sum = 0;
        if (!column || column->type != TYPE_DURATION || !parse_scaled(cells[cell], US, &total))
            continue;
        for (size_t row = 0; row < layout->sample_rows && total; row++) {
            if (!parse_scaled(layout->sample[row * layout->width + cell], US, &term))
                continue;
            if (row >= 2 && term == total && sum == total)
                return true;
            sum += term;
        }
    }
    return false;
}

/* Such a row has numbers, gaps and at most one word. The profilers write N/A, and leave no gaps.
 * Our own records do have gaps, so a row that could be one of them must also add up. */
bool row_is_totals(const struct header *header, const struct text *cells, size_t count)
{
    const struct layout *layout = &header->layout;
    size_t word = NOT_FOUND, gaps = 0;
    count = MIN(count, layout->width);
    for (size_t i = 0; i < count; i++) {
        if (!cells[i].length)
            gaps++;
        else if (is_number(cells[i]))
            continue;
        else if (word == NOT_FOUND && is_totals_word(cells[i]))
            word = i;
        else
            return false;
    }

    const struct column *column = word == NOT_FOUND ? NULL : layout_column_at(layout, word);
    bool looks_so = gaps > 0;
    if (column && column->type != TYPE_TEXT)
        return true;
    if (word == NOT_FOUND)
        looks_so = (layout->vendor || gaps > 1) && lacks_usual_label(layout, cells, count);
    else if (text_is_nocase(cells[word], "Sum")) /* which is also the name of a kernel */
        looks_so = has_gap(layout, cells, count, MAX(layout->sample_rows, 2) - 1);
    else if (has_gap(layout, cells, count, MAX(layout->sample_rows / 2, 1)))
        return true;
    return looks_so && (!header->dialect.is_ours || adds_up(layout, cells, count));
}
