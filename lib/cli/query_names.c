/* query_names.c - what a jq expression reads of a record. libjq does not tell, so this looks at the
 * expression's words. It decides what to read, what to warn of and which records must get the same
 * answer, but never the answer. Whatever it does not know may read the whole record. */
#include "query.h"

enum { DEEPEST = 64 };

struct token {
    enum { END, FIELD, WORD, NUMBER, STRING, SIGN } type;
    struct text text; /* of a field, its name */
};

struct tokens {
    struct token *items;
    size_t count, capacity;
};

static struct text word_at(const char *at)
{
    size_t length = 0;
    while (is_letter(at[length]) || is_digit(at[length]) || at[length] == '_')
        length++;
    return (struct text){ at, length };
}

/* The string that opens at `at`, with its quotes. */
static struct text string_at(const char *at)
{
    const char *end = at + 1;
    while (*end && *end != '"')
        end += *end == '\\' && end[1] ? 2 : 1;
    return (struct text){ at, (size_t)(end - at) + (*end == '"') };
}

static struct text number_at(const char *at)
{
    size_t length = strspn(at, "0123456789.");
    if (to_lower(at[length]) == 'e')
        length = skip_digits(text_of(at), length + 1 + (strspn(at + length + 1, "+-") > 0));
    return (struct text){ at, length };
}

/* .name, ."name" or .["name"]. Returns its length, or 0 if the dot at `at` starts none of them. */
static size_t field_at(const char *at, struct text *name)
{
    *name = word_at(at + 1);
    if (name->length)
        return 1 + name->length;
    const bool has_brackets = at[1] == '[';
    if (at[1 + has_brackets] != '"')
        return 0;
    const struct text string = string_at(at + 1 + has_brackets);
    if (string.length < 3 || text_count(string, '\\') ||
        (has_brackets && string.at[string.length] != ']'))
        return 0;
    *name = (struct text){ string.at + 1, string.length - 2 };
    return 1 + string.length + 2 * (size_t)has_brackets;
}

/* Returns where the token ends. */
static const char *read_token(const char *at, struct token *token)
{
    const bool is_number = is_digit(at[*at == '.']);
    const size_t length = *at == '.' && !is_number ? field_at(at, &token->text) : 0;
    if (length) {
        token->type = FIELD;
        return at + length;
    }
    if (is_number)
        *token = (struct token){ NUMBER, number_at(at) };
    else if (word_at(at).length)
        *token = (struct token){ WORD, word_at(at) };
    else if (*at == '"')
        *token = (struct token){ STRING, string_at(at) };
    else
        *token = (struct token){ SIGN, { at, strchr("=!<>|", *at) && at[1] == '=' ? 2 : 1 } };
    return at + token->text.length;
}

/* An END stands before the first token and after the last. */
static struct tokens tokens_of(const char *at)
{
    struct tokens tokens = { 0 };
    APPEND(&tokens, (struct token){ END });
    for (struct token token; *(at += strspn(at, " \t\r\n"));) {
        if (*at == '#') {
            at += strcspn(at, "\n");
        } else {
            at = read_token(at, &token);
            APPEND(&tokens, token);
        }
    }
    APPEND(&tokens, (struct token){ END });
    return tokens;
}

static bool is_among(const struct token *token, const char *list)
{
    return (token->type == WORD || token->type == SIGN) && list_has(list, ' ', token->text);
}

/* Whether a field that follows it is a part of its value, as .b is in .a.b */
static bool ends_value(const struct token *token)
{
    if (token->type == WORD)
        return !is_among(token, "and or if then elif else try catch reduce foreach");
    return token->type == FIELD || token->type == STRING || is_among(token, ") ] } ?");
}

/* Whether it binds more loosely than a comparison. */
static bool parts_terms(const struct token *token)
{
    return token->type == END || is_among(token, "( ) | , and or if then elif else end");
}

/* Whether the field stands in `.field > 5`, or with a `step` of -1 in `5 < .field`, for any
 * comparison and any constant. If that is a number, it is noted as a bound. */
static bool is_compared(const struct token *field, ptrdiff_t step, struct query_names *names)
{
    if (!parts_terms(field - step) || !is_among(field + step, "== != < <= > >="))
        return false;
    const struct token *constant = field + 2 * step;
    if (constant->type != NUMBER)
        return (constant->type == STRING || is_among(constant, "null")) &&
               parts_terms(constant + step);
    double bound;
    if (!parts_terms(constant + step) || !parse_real(constant->text, &bound))
        return false;
    APPEND(&names->bounds, bound);
    return true;
}

static void add_name(struct query_names *names, const struct token *field)
{
    const bool only_compared = is_compared(field, 1, names) || is_compared(field, -1, names);
    for (size_t i = 0; i < names->count; i++) {
        if (text_equal(names->items[i].text, field->text)) {
            names->items[i].is_only_compared &= only_compared;
            return;
        }
    }
    APPEND(names, (struct query_name){ field->text, only_compared });
}

/* Whether the token can neither read more of the record than a field, nor give another answer
 * when it is asked again. */
static bool is_harmless(const struct token *token, bool is_on_record)
{
    if (token->type == STRING)
        return !text_contains(token->text, "\\(");
    if (token->type != WORD && token->type != SIGN)
        return true;
    if (is_on_record)
        return is_among(token, "and or not null true false empty if then elif else end select "
                               "( ) [ ] | , ? + - * / % == != < <= > >=");
    return !is_among(token, "{ as def label now input inputs input_line_number debug stderr "
                            "halt halt_error");
}

/* What lies between two brackets, or between `if` and `end`. */
struct scope {
    bool opens_on_record, is_on_record; /* whether `.` is the record: at first, and by now */
    bool is_select, lacks_else;
    bool is_operand; /* it follows an operator, which would see all of a record that it gives */
};

struct reading {
    struct scope scopes[DEEPEST];
    size_t depth;
    bool gives_record; /* the last token ended a select(), which passes the record on */
};

/* Follows what `.` stands for. False if that is lost track of. */
static bool follow(struct reading *reading, const struct token *token)
{
    struct scope *scope = &reading->scopes[reading->depth];
    const bool gave_record = reading->gives_record;
    reading->gives_record = false;
    if (is_among(token, "( [ { if")) {
        const bool is_select = is_among(token - 1, "select");
        const bool is_argument =
            is_among(token, "(") && token[-1].type == WORD && ends_value(token - 1) && !is_select;
        const bool on_record = scope->is_on_record && !is_argument;
        if (reading->depth + 1 == DEEPEST)
            return false;
        reading->scopes[++reading->depth] =
            (struct scope){ on_record, on_record, is_select, is_among(token, "if"),
                            is_among(token - 1 - is_select, "+ - * / % == != < <= > >=") };
    } else if (is_among(token, ") ] } end")) {
        reading->gives_record = scope->is_select ? scope->opens_on_record : gave_record;
        reading->depth -= reading->depth > 0;
        /* jq 1.7 takes a missing `else` for `else .` */
        return !scope->lacks_else && !(scope->is_operand && reading->gives_record);
    } else if (is_among(token, "then elif else ;")) {
        scope->is_on_record = scope->opens_on_record;
        scope->lacks_else &= !is_among(token, "else");
    } else if (is_among(token, "|")) {
        scope->is_on_record = gave_record;
        return true;
    }
    return !gave_record;
}

struct query_names query_names(const char *expression)
{
    struct query_names names = { .are_all = true };
    struct reading reading = { .scopes[0] = { true, true } };
    const struct tokens tokens = tokens_of(expression ? expression : "");
    for (const struct token *token = tokens.items + 1; token->type != END; token++) {
        const bool is_on_record = reading.scopes[reading.depth].is_on_record;
        if (token->type == FIELD && is_on_record && !ends_value(token - 1))
            add_name(&names, token);
        names.are_all &= is_harmless(token, is_on_record);
        names.are_all &= follow(&reading, token);
    }
    free(tokens.items);
    return names;
}

void query_names_free(struct query_names *names)
{
    free(names->items);
    free(names->bounds.items);
}
