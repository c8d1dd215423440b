/* members.c - two ways to read an event. The tokenizer reads any, and alone finds and names faults.
 * Skimming reads those that are plainly well formed, and is tested against it. */
#include "members.h"

#include "skim.h"

/* What a key may mean besides a field. */
enum { UNWANTED = EVENT_FIELD_COUNT, ARGUMENTS, OBJECT_END };

/* The bytes from one value of an object to the next, such as `, "name": `, or to its end. A writer
 * has few ways to lay out an event, so those that were seen are kept in a tree. Comparing with the
 * few that can come next is far quicker than finding a key's end and looking it up. */
struct lead {
    struct lead *next;      /* the first of those that have followed it */
    struct lead *other;     /* another that has stood in its place */
    struct lead *arguments; /* if it means ARGUMENTS, the first that has begun them */
    unsigned meaning;
    uint32_t length;
    char bytes[]; /* and SKIM_PADDING */
};

/* For a trace whose keys keep changing: how many leads are tried in one place before one is learnt
 * again, and how large the tree may grow before it is forgotten. */
enum { MOST_TRIES = 16, MOST_LEAD_BYTES = 256 << 10 };

static unsigned *meaning_in(struct groups *keys, struct text key, bool is_argument)
{
    return groups_get(keys, (struct value[]){ text_value(key), integer_value(is_argument) }, NULL);
}

struct groups *member_keys_new(uint64_t wanted)
{
    struct groups *keys = groups_new(2, sizeof(unsigned));
    *meaning_in(keys, text_of("args"), false) = ARGUMENTS;
    for (enum event_field field = 0; field < EVENT_FIELD_COUNT; field++)
        for (struct text rest = text_of(event_keys[field]), key;
             wanted >> field & 1 && text_split(&rest, '|', &key);)
            *meaning_in(keys, key, field >= ARG_NAME) = field;
    return keys;
}

static unsigned meaning_of(const struct members *members, struct text key, bool is_argument)
{
    const unsigned *meaning = groups_find(
        members->keys, (struct value[]){ text_value(key), integer_value(is_argument) }, NULL);
    return meaning ? *meaning : UNWANTED;
}

void members_clear(struct members *members)
{
    members->count = members->mended = 0;
    arena_reset(&members->arena);
    if (members->leads.bytes > MOST_LEAD_BYTES) {
        arena_free(&members->leads.arena);
        members->leads = (struct leads){ 0 };
    }
}

void members_free(struct members *members)
{
    free(members->items);
    arena_free(&members->arena);
    arena_free(&members->leads.arena);
    buffer_free(&members->text);
    json_close(&members->json);
}

INLINE void add(struct members *members, enum event_field field, const char *at, size_t length)
{
    if (members->count == members->capacity)
        members->items =
            reserve(members->items, &members->capacity, members->count + 1, sizeof *members->items);
    members->items[members->count++] = (struct event_member){ at, (uint32_t)length, field };
}

static void add_copy(struct members *members, enum event_field field, struct text text)
{
    char *copy = arena_allocate(&members->arena, text.length + sizeof(uint64_t));
    memcpy(copy, text.at, text.length);
    memset(copy + text.length, 0, sizeof(uint64_t));
    add(members, field, copy, text.length);
}

/* An item that is an array is a shape. One that holds arrays is a list of tensors, and is left
 * empty, as torch_npu leaves it. */
static bool join_items(struct buffer *to, struct json *json)
{
    const unsigned outer = json->depth;
    for (size_t count = 0;; count++) {
        enum json_token token = json_next(json);
        if (json->depth < outer)
            return true;
        if (count)
            buffer_add_char(to, ';');
        if (token == JSON_STRING || token == JSON_NUMBER)
            buffer_add(to, json->text.at, json->text.length);
        const size_t first = to->length;
        for (; token != JSON_ERROR && json->depth > outer; token = json_next(json)) {
            if (token != JSON_NUMBER || json->depth > outer + 1)
                continue;
            if (to->length > first)
                buffer_add_char(to, 'x');
            buffer_add(to, json->text.at, json->text.length);
        }
        if (token == JSON_ERROR)
            return false;
    }
}

static bool read_object(struct members *members, struct json *json, bool of_arguments);

static bool read_value(struct members *members, struct json *json, unsigned meaning)
{
    const enum json_token token = json_next(json);
    if (meaning == ARGUMENTS && token == JSON_OBJECT)
        return read_object(members, json, true);
    if (meaning >= UNWANTED ||
        (token != JSON_STRING && token != JSON_NUMBER && token != JSON_ARRAY))
        return json_skip(json, token);
    members->text.length = 0;
    if (token == JSON_ARRAY && !join_items(&members->text, json))
        return false;
    add_copy(members, meaning, token == JSON_ARRAY ? buffer_text(&members->text) : json->text);
    return true;
}

static bool read_object(struct members *members, struct json *json, bool of_arguments)
{
    enum json_token token;
    while ((token = json_next(json)) == JSON_KEY)
        if (!read_value(members, json, meaning_of(members, json->text, of_arguments)))
            return false;
    return token == JSON_OBJECT_END;
}

bool members_read(struct members *members, struct json *json)
{
    const bool is_whole = read_object(members, json, false);
    add(members, END_OF_EVENT, json->at, 0);
    return is_whole;
}

/* A wanted value that is no plain string or decimal. It is known to be well formed. */
static void add_rare(struct members *members, enum event_field field, struct text value)
{
    if (value.at[0] == '"') {
        members->text.length = 0;
        json_unescape((struct text){ value.at + 1, value.length - 2 }, &members->text);
        add_copy(members, field, buffer_text(&members->text));
    } else {
        json_over(&members->json, value);
        read_value(members, &members->json, field);
    }
}

INLINE const char *skim_member(struct members *members, unsigned meaning, const char *at,
                               unsigned levels)
{
    const char *end;
    if (*at == '"') {
        end = skim_plain(at + 1);
        if (*end == '"') {
            if (meaning < UNWANTED)
                add(members, meaning, at + 1, (size_t)(end - at - 1));
            return end + 1;
        }
        end = skim_string(end);
    } else {
        end = skim_decimal(at);
        if (end != skim_refused && *end != 'e' && *end != 'E') {
            if (meaning < UNWANTED)
                add(members, meaning, at, (size_t)(end - at));
            return end;
        }
        at = skim_blanks(at); /* there may be more of them than the lead has */
        end = skim_value(at, levels);
    }
    if (meaning < UNWANTED && end != skim_refused)
        add_rare(members, meaning, (struct text){ at, (size_t)(end - at) });
    return end;
}

INLINE bool lead_is_at(const struct lead *lead, const char *at)
{
    for (size_t done = 0;; done += 16) {
        const size_t same =
            first_of_sixteen(load_sixteen(at + done) != load_sixteen(lead->bytes + done));
        if (done + same >= lead->length)
            return true;
        if (same < 16)
            return false;
    }
}

/* The lead at `at`, which starts with `mark`, a brace or a comma, unless the object ends there.
 * NULL for a fault, and for a key with an escape. */
RARE struct lead *learn_lead(struct members *members, const char *at, char mark, bool is_argument)
{
    const char *key = skim_mark(at, mark);
    const char *end = mark == '{' ? key : skim_blanks(at); /* where a closing brace would be */
    unsigned meaning = OBJECT_END;
    if (*end == '}') {
        end++;
    } else {
        const char *after = *key == '"' ? skim_string(key + 1) : skim_refused;
        end = skim_mark(after, ':');
        if (end == skim_refused || memchr(key, '\\', (size_t)(after - key)))
            return NULL;
        meaning =
            meaning_of(members, (struct text){ key + 1, (size_t)(after - key) - 2 }, is_argument);
    }
    const size_t length = (size_t)(end - at), size = sizeof(struct lead) + length + SKIM_PADDING;
    struct lead *lead = memset(arena_allocate(&members->leads.arena, size), 0, size);
    members->leads.bytes += size;
    lead->meaning = meaning;
    lead->length = (uint32_t)length;
    memcpy(lead->bytes, at, length);
    return lead;
}

/* Finds it among those from `*first` on, or adds it to them. */
INLINE struct lead *lead_at(struct members *members, struct lead **first, const char *at, char mark,
                            bool is_argument)
{
    struct lead *lead = *first;
    for (unsigned tries = 0; lead && tries < MOST_TRIES; lead = lead->other, tries++)
        if (lead_is_at(lead, at))
            return lead;
    if ((lead = learn_lead(members, at, mark, is_argument))) {
        lead->other = *first;
        *first = lead;
    }
    return lead;
}

/* A function of its own, so that skim_object() can be inlined for an event and for its arguments.
 */
static const char *skim_arguments(struct members *members, struct lead **first, const char *at,
                                  unsigned levels);

INLINE const char *skim_object(struct members *members, struct lead **first, const char *at,
                               unsigned levels, bool of_arguments)
{
    for (struct lead *lead = lead_at(members, first, at, '{', of_arguments); lead;
         lead = lead_at(members, &lead->next, at, ',', of_arguments)) {
        at += lead->length;
        if (lead->meaning == OBJECT_END)
            return at;
        if (!of_arguments && lead->meaning == ARGUMENTS && *(at = skim_blanks(at)) == '{')
            at = skim_arguments(members, &lead->arguments, at, levels - 1);
        else
            at = skim_member(members, lead->meaning, at, levels - 1);
    }
    return skim_refused;
}

static const char *skim_arguments(struct members *members, struct lead **first, const char *at,
                                  unsigned levels)
{
    return skim_object(members, first, at, levels, true);
}

/* The end of the event that `text` starts with, or NULL if it has a fault or goes on further. */
static const char *tokenize_event(struct members *members, struct text text, unsigned levels,
                                  bool mends)
{
    struct json *json = &members->json;
    json_over(json, text);
    json->mends = mends;
    json->depth = JSON_MAX_DEPTH - levels;
    if (json_next(json) != JSON_OBJECT || !read_object(members, json, false))
        return NULL;
    members->mended += json->mended;
    return text.at + json_offset(json);
}

size_t members_read_text(struct members *members, struct text text, unsigned levels, bool mends)
{
    const char *done = text.at;
    for (const char *at; *(at = skim_mark(done, ',')) == '{';) {
        const size_t count = members->count;
        const char *end = levels < 2 /* one for the event, and one for its arguments */
                              ? skim_refused
                              : skim_object(members, &members->leads.first, at, levels, false);
        if (end == skim_refused) {
            members->count = count;
            end = tokenize_event(members, text_after(text, (size_t)(at - text.at)), levels, mends);
        }
        if (!end) {
            members->count = count;
            break;
        }
        add(members, END_OF_EVENT, end, 0);
        done = end;
    }
    return (size_t)(done - text.at);
}
