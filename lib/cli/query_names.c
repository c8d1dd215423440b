/* query_names.c - the columns that a jq expression names. libjq does not tell, so this looks at the
 * expression's words. It decides only what to read and what to warn of, never what matches. */
#include "query.h"

static struct text word_at(const char *at)
{
    size_t length = 0;
    while (is_letter(at[length]) || is_digit(at[length]) || at[length] == '_')
        length++;
    return (struct text){ at, length };
}

/* What lies between the quotes that open at `at`. */
static struct text string_at(const char *at)
{
    const char *end = at + 1;
    while (*end && *end != '"')
        end += *end == '\\' && end[1] ? 2 : 1;
    return (struct text){ at + 1, (size_t)(end - at - 1) };
}

/* The name after the dot at `at`, in any of its three spellings; else empty. */
static struct text name_at(const char *at)
{
    if (is_letter(at[1]))
        return word_at(at + 1);
    at += at[1] == '[' ? 2 : 1;
    const struct text name = *at == '"' ? string_at(at) : text_of("");
    return text_count(name, '\\') ? text_of("") : name;
}

/* Whether the expression is made only of .name, constants, operators and functions that look at
 * nothing but a column's value. */
static bool picks_by_name(const char *at)
{
    static const char harmless[] = "and or not null true false if then elif else end select test "
                                   "startswith endswith ascii_downcase";
    while (*at) {
        if (*at == '"') {
            const struct text string = string_at(at);
            if (!string.at[string.length] || memmem(string.at, string.length, "\\(", 2))
                return false;
            at += string.length + 2;
        } else if (is_digit(*at)) {
            at += strspn(at, "0123456789.eE");
        } else if (*at == '.' && is_letter(at[1])) {
            at += 1 + word_at(at + 1).length;
        } else if (list_has(harmless, ' ', word_at(at))) {
            at += word_at(at).length;
        } else if (!strchr(" \t\n()<>=!+-*/%|,", *at++)) {
            return false;
        }
    }
    return true;
}

/* In any other expression, a dot after a pipe or in a function's argument may be of something else
 * than the record. `elsewhere` has a bit for each open parenthesis, set where that is so. */
struct query_names query_names(const char *expression)
{
    struct query_names names = { .are_all = picks_by_name(expression) };
    uint64_t elsewhere = 0;
    for (const char *at = expression; *at && *at != '#'; at++) {
        const bool follows_value =
            at > expression && (word_at(at - 1).length || strchr(")]\"?", at[-1]));
        if (*at == '.' && name_at(at).length && (names.are_all || !(follows_value || elsewhere))) {
            APPEND(&names, name_at(at));
        } else if (*at == '"') {
            at += string_at(at).length;
            at += at[1] == '"';
        } else if (*at == '(') {
            const struct text before = { expression, (size_t)(at - expression) };
            elsewhere = elsewhere << 1 | (follows_value && !text_ends(before, "select"));
        } else if (*at == ')') {
            elsewhere >>= 1;
        } else if (*at == '|') {
            elsewhere |= 1;
        }
    }
    return names;
}
