/* events.h - for trace.c: events that are skimmed, in pieces of any size and on any number of
 * threads, against the same events from the tokenizer alone, which is tested against libjq. */
#ifndef PROF_FUZZ_EVENTS_H
#define PROF_FUZZ_EVENTS_H

#include "fuzz.h"

#include "../../tools/export/trace/members.h"
#include "../../tools/export/trace/pieces.h"

#include <inttypes.h>

struct transcript {
    struct event event;
    struct buffer text;
};

static void transcribe_event(void *context)
{
    struct transcript *transcript = context;
    for (enum event_field field = 0; field < EVENT_FIELD_COUNT; field++) {
        const struct text text = event_text(&transcript->event, field);
        if (!event_has(&transcript->event, field))
            continue;
        buffer_printf(&transcript->text, "%u:%zu:", field, text.length);
        buffer_add(&transcript->text, text.at, text.length);
    }
    buffer_printf(&transcript->text, "@%" PRIu64 "\n", transcript->event.end);
}

static enum json_token tokenize_events(struct json *json, uint64_t wanted, struct transcript *to)
{
    struct groups *keys = member_keys_new(wanted);
    struct members members = { keys };
    enum json_token token;
    while ((token = json_next(json)) == JSON_OBJECT && members_read(&members, json)) {
        to->event = (struct event){ .end = json_offset(json) };
        for (const struct event_member *m = members.items; m->field != END_OF_EVENT; m++) {
            to->event.texts[m->field] = (struct text){ m->at, m->length };
            to->event.present |= UINT64_C(1) << m->field;
        }
        transcribe_event(to);
        members_clear(&members);
    }
    members_free(&members);
    groups_free(keys);
    return json->error ? JSON_ERROR : token;
}

/* Reads from the first array on; without threads, by the tokenizer alone. */
static struct buffer transcribe(struct text input, bool mends, uint64_t wanted, unsigned threads)
{
    struct transcript to = { 0 };
    struct source *source = source_from_memory(input, "trace");
    if (!source)
        return to.text;
    struct json json;
    json_open(&json, source);
    json.mends = mends;
    enum json_token token;
    while ((token = json_next(&json)) > JSON_END && token != JSON_ARRAY)
        continue;
    const struct event_taker taker = { wanted, &to.event, transcribe_event, &to };
    if (token == JSON_ARRAY)
        token = threads ? events_read(&json, &taker, threads) : tokenize_events(&json, wanted, &to);
    buffer_printf(&to.text, "token %u, mended %" PRIu64 "\n", token, json.mended);
    struct buffer *before = diag_hold(&to.text);
    json_report(&json, "nothing");
    diag_hold(before);
    json_close(&json);
    source_close(source);
    return to.text;
}

static void check_skimming(struct text input)
{
    uint64_t seed = input.length;
    char *piece_bytes = format("%zu", 1 + random_below(&seed, input.length + 1));
    CHECK(setenv("PROF_CHUNK_BYTES", piece_bytes, true) == 0);
    for (int mends = 0; mends < 2; mends++) {
        const uint64_t wanted = random_word(&seed) | random_word(&seed);
        struct buffer slow = transcribe(input, mends, wanted, 0);
        struct buffer fast = transcribe(input, mends, wanted, random_below(&seed, 8) ? 1 : 3);
        CHECK(text_equal(buffer_text(&slow), buffer_text(&fast)));
        buffer_free(&slow);
        buffer_free(&fast);
    }
    free(piece_bytes);
}

static void invent_odd_object(struct buffer *to, uint64_t *seed, unsigned depth);

static void invent_odd_value(struct buffer *to, uint64_t *seed, unsigned depth)
{
    static const char *const usual[] = { "\"X\"", "\"\"", "0", "-12", "1764246877073569.640" };
    static const char *const odd[] = { "\"a.py(1): f;\\r\\nb\\\\\"",
                                       "\"\\u00e9\\ud83d\\ude00\\ud800\"",
                                       "\"算子 },{\"",
                                       "\"},{\\\"ph\\\":1},{\"",
                                       "5e-05",
                                       "1.5E+2",
                                       "true",
                                       "false",
                                       "null",
                                       "[]",
                                       "[[2, 3],[[4]], [ ],\"a\",1e3]",
                                       "[{\"ph\":1},{\"ts\":{}}]",
                                       "12345678901234567890123456789012" };
    static const char *const bad[] = { "",          "NaN",     "-",        "01",       "1.",
                                       "1e",        ".5",      "nul",      "truer",    "[1,]",
                                       "[1}",       "{\"a\"}", "{1:2}",    "\"a\"b\"", "\"\\x\"",
                                       "\"\\u12\"", "\"\t\"",  "\"é\xff\"" };
    const size_t sort = random_below(seed, 40);
    if (sort == 0) {
        const size_t levels = JSON_MAX_DEPTH - 4 + random_below(seed, 4);
        for (size_t i = 0; i < 2 * levels; i++)
            buffer_add_char(to, i < levels ? '[' : ']');
    } else if (sort < 4 && depth < 3) {
        invent_odd_object(to, seed, depth + 1);
    } else {
        buffer_add_string(to, sort == 4   ? RANDOM_ITEM(seed, bad)
                              : sort < 16 ? RANDOM_ITEM(seed, odd)
                                          : RANDOM_ITEM(seed, usual));
    }
}

static void invent_odd_object(struct buffer *to, uint64_t *seed, unsigned depth)
{
    static const char *const keys[] = { "ph",
                                        "ph",
                                        "name",
                                        "args",
                                        "args",
                                        "t\\u0073",
                                        "",
                                        "算",
                                        "Input Dims",
                                        "Process Group Name",
                                        "Process Group Names" };
    static const char *const blanks[] = { "", "", "", " ", " ", "\r\n\t", "\n                  " };
    buffer_printf(to, "{%s", RANDOM_ITEM(seed, blanks));
    for (size_t left = random_below(seed, 4); left; left--) {
        const char *key = RANDOM_ITEM(seed, keys);
        buffer_printf(to, "\"%s\"%s", key, random_below(seed, 9) ? ":" : " :");
        buffer_add_string(to, RANDOM_ITEM(seed, blanks));
        (strcmp(key, "args") == 0 && !depth && left % 3 ? invent_odd_object
                                                        : invent_odd_value)(to, seed, depth + 1);
        buffer_printf(to, "%s%s", RANDOM_ITEM(seed, blanks), left > 1 ? "," : "");
    }
    buffer_add_char(to, '}');
}

/* Every event but the first is there twice, so that leads are also met again. */
static void invent_odd_events(struct buffer *to, uint64_t *seed)
{
    static const char damage[] = { '"', ',', ':', ']', '{', '}', '\\', 'e', '0', ' ', '\0' };
    buffer_add_string(to, "[{}");
    for (size_t left = random_below(seed, 12); left; left--) {
        uint64_t again = *seed;
        buffer_add_string(to, ",");
        invent_odd_object(to, seed, 0);
        buffer_add_string(to, " ,\n");
        invent_odd_object(to, &again, 0);
    }
    buffer_add_char(to, ']');
    if (!random_below(seed, 3))
        to->bytes[random_below(seed, to->length)] = RANDOM_ITEM(seed, damage);
}

#endif
