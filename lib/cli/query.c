/* query.c - records as jq sees them. */
#include "query.h"

#include <jq.h>
#include <pthread.h>

struct query {
    struct query *next_idle;
    char *expression;
    jq_state *jq;
    struct buffer error;
};

/* jq 1.6 takes 20 ms to compile anything, so a freed query waits here for the next file. */
static struct query *idle;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Takes the message, and keeps the first line of the first one. */
static void keep_error(void *context, jv message)
{
    struct query *query = context;
    if (jv_get_kind(message) != JV_KIND_STRING)
        message = jv_dump_string(message, 0);
    const struct text text = without_prefix(text_of(jv_string_value(message)), "jq: error: ");
    if (!query->error.length)
        buffer_add(&query->error, text.at, strcspn(text.at, "\n"));
    jv_free(message);
}

static void out_of_memory(void *context)
{
    (void)context;
    exit_out_of_memory();
}

/* jq points only at the end of its stack, which a leak checker takes for a leak. The lock is held
 * if the program ends over an expression that does not compile. */
static void free_idle(void)
{
    if (pthread_mutex_trylock(&lock) != 0)
        return;
    for (struct query *query; (query = idle); free(query)) {
        idle = query->next_idle;
        jq_teardown(&query->jq);
        buffer_free(&query->error);
        free(query->expression);
    }
    pthread_mutex_unlock(&lock);
}

static struct query *compile(const char *expression, const char *option)
{
    struct query *query = allocate(1, sizeof *query);
    query->expression = format("%s", expression);
    query->jq = jq_init();
    if (!query->jq)
        exit_out_of_memory();
    jq_set_error_cb(query->jq, keep_error, query);
    /* jq 1.6 leaves these two uninitialised, and `input` or `debug` would call them. */
    jq_set_input_cb(query->jq, NULL, NULL);
    jq_set_debug_cb(query->jq, NULL, NULL);
    /* Without a list of directories, libjq aborts on `import`. */
    jq_set_attr(query->jq, jv_string("JQ_LIBRARY_PATH"), jv_array());
    jq_set_attr(query->jq, jv_string("JQ_ORIGIN"), jv_string("."));
    jq_set_attr(query->jq, jv_string("PROGRAM_ORIGIN"), jv_string("."));
    if (!jq_compile(query->jq, expression))
        diag_misuse("%s '%s': %s", option, expression, buffer_string(&query->error));
    return query;
}

struct query *query_new(const char *expression, const char *option)
{
    jv_nomem_handler(out_of_memory, NULL);
    pthread_mutex_lock(&lock);
    static bool frees_at_exit;
    if (!frees_at_exit)
        frees_at_exit = atexit(free_idle) == 0;
    struct query **link = &idle;
    while (*link && strcmp((*link)->expression, expression) != 0)
        link = &(*link)->next_idle;
    struct query *query = *link ? *link : compile(expression, option);
    *link = query->next_idle;
    pthread_mutex_unlock(&lock);
    return query;
}

void query_free(struct query *query)
{
    if (!query)
        return;
    pthread_mutex_lock(&lock);
    query->next_idle = idle;
    idle = query;
    pthread_mutex_unlock(&lock);
}

/* As printed, so that a figure equals the one that the user sees. */
bool query_number(struct value value, const struct column *column, double *number)
{
    if (value.tag == TAG_INTEGER && llabs(value.integer / 2) < 1LL << 52) {
        *number = (double)value.integer / (type_is_time(column->type) ? US : 1);
        return true;
    }
    if (holds_text(value) || !known(value))
        return value.tag == TAG_LITERAL && parse_real(value_text(value), number);
    char digits[NUMBER_ROOM];
    return parse_real(
        (struct text){ digits, (size_t)(print_number(digits, value, column) - digits) }, number);
}

static jv value_to_jq(struct value value, const struct column *column)
{
    const struct text text = value_text(value);
    double number;
    if (!known(value))
        return jv_null();
    if (query_number(value, column, &number))
        return jv_number(number);
    if (value.tag == TAG_LITERAL) {
        const jv parsed = jv_parse_sized(text.at, (int)text.length);
        if (jv_is_valid(parsed))
            return parsed;
        jv_free(parsed);
    } else if (means_unknown(text, true) &&
               means_unknown(text, meaning_of(column->name)->usage == USAGE_FIGURE)) {
        return jv_null();
    }
    return jv_string_sized(text.at, (int)text.length);
}

void query_start(struct query *query, const struct schema *schema, const struct value *record)
{
    jv object = jv_object();
    for (size_t i = 0; i < schema->count; i++)
        if (schema->wanted[i])
            object = jv_object_set(object, jv_string(schema->columns[i].name),
                                   value_to_jq(record[i], &schema->columns[i]));
    query->error.length = 0;
    jq_start(query->jq, object, 0);
}

bool query_next(struct query *query, jv *result)
{
    *result = jq_next(query->jq);
    if (jv_is_valid(*result))
        return true;
    if (jv_invalid_has_msg(jv_copy(*result))) {
        keep_error(query, jv_invalid_get_msg(*result));
        buffer_add_string(&query->error, query->error.length ? "" : "an error with no message");
        buffer_string(&query->error);
    } else {
        jv_free(*result);
    }
    return false;
}

const char *query_error(const struct query *query)
{
    return query->error.length ? query->error.bytes : NULL;
}
