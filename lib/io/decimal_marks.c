/* decimal_marks.c - telling decimal marks from the marks between thousands. */
#include "decimal_marks.h"

/* A number cut at its marks: 1.234,5e3 has the runs 1, 234 and 5, and the tail e3. */
struct runs {
    size_t marks, last_length;
    char first_mark, last_mark; /* any blank or apostrophe is ' ' */
    bool grouped; /* the first run could lead thousands, and the inner runs could be thousands */
    size_t last_start;
};

static size_t mark_length(struct text text, char *mark)
{
    static const char *const blanks[] = { " ", "'", "\u00a0", "\u2009", "\u202f", "\u2019" };
    if (text_starts(text, ".") || text_starts(text, ",")) {
        *mark = text.at[0];
        return 1;
    }
    *mark = ' ';
    for (size_t i = 0; i < COUNT_OF(blanks); i++)
        if (text_starts(text, blanks[i]))
            return strlen(blanks[i]);
    return 0;
}

static bool cut_runs(struct text text, struct runs *runs)
{
    size_t at = text_starts(text, "-") || text_starts(text, "+"), end = skip_digits(text, at);
    *runs = (struct runs){ 0 };
    if (end == at)
        return false;
    runs->grouped = end - at <= 3 && text.at[at] != '0';
    while (end < text.length && to_lower(text.at[end]) != 'e') {
        char mark;
        at = end + mark_length(text_after(text, end), &mark);
        if (at == end || (end = skip_digits(text, at)) == at)
            return false;
        if (runs->marks++ == 0)
            runs->first_mark = mark;
        else
            runs->grouped &= runs->last_length == 3 && runs->last_mark == runs->first_mark;
        runs->last_mark = mark;
        runs->last_start = at;
        runs->last_length = end - at;
    }
    /* Thousands never come before an exponent. */
    runs->grouped &= end == text.length;
    return runs->marks <= 1 || runs->grouped;
}

static bool may_end_in_thousands(const struct runs *runs)
{
    return runs->grouped && runs->last_length == 3 && runs->last_mark == runs->first_mark;
}

static bool may_end_in_fraction(const struct runs *runs)
{
    return runs->last_mark != ' ' && (runs->marks == 1 || runs->last_mark != runs->first_mark);
}

enum decimal_mark decimal_mark_shown(struct text number)
{
    struct runs runs;
    if (!cut_runs(number, &runs) || !runs.marks || runs.last_mark == ' ' ||
        may_end_in_fraction(&runs) == may_end_in_thousands(&runs))
        return MARK_UNKNOWN;
    return (runs.last_mark == '.') == may_end_in_fraction(&runs) ? MARK_POINT : MARK_COMMA;
}

enum plainness make_plain(struct text *number, enum decimal_mark mark, struct arena *arena)
{
    struct runs runs;
    if (!cut_runs(*number, &runs))
        return PLAIN_NO_NUMBER;
    if (!runs.marks)
        return PLAIN_DONE;
    const bool comma = runs.last_mark == ',';
    bool fraction = may_end_in_fraction(&runs);
    if (fraction && may_end_in_thousands(&runs)) {
        if (mark == MARK_UNKNOWN || (mark == MARK_POINT_IF_ANY && comma))
            return PLAIN_AMBIGUOUS;
        fraction = mark == MARK_EITHER || comma == (mark == MARK_COMMA);
    } else if (fraction ? comma && mark == MARK_POINT : !may_end_in_thousands(&runs)) {
        return PLAIN_NO_NUMBER;
    }
    char *plain = arena_allocate(arena, number->length);
    size_t length = 0;
    for (size_t i = 0; i < number->length; i++) {
        const char c = number->at[i];
        if (fraction && i + 1 == runs.last_start)
            plain[length++] = '.';
        else if (i >= runs.last_start || is_digit(c) || c == '-')
            plain[length++] = c;
    }
    *number = (struct text){ plain, length };
    return PLAIN_DONE;
}
