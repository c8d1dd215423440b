/* pieces.c - threads take turns to cut a piece off the input, read the pieces side by side, and
 * take turns again to hand over the events.
 *
 * A cut is only a guess at where an event ends. It was right if the piece before it, which began
 * between two events, reads as whole events to its last byte. At the first piece that does not, the
 * round ends, and all that was read ahead goes back to the tokenizer. That takes one event, finds
 * the array's end or names the fault; then the next round begins. */
#include "pieces.h"

#include "members.h"
#include "skim.h"

/* More threads would only wait for their turns. */
enum { PIECE_BYTES = 256 << 10, MOST_THREADS = 8 };

struct piece {
    struct buffer bytes;
    uint64_t offset;
    struct members members;
    char apart[CACHE_LINE]; /* keeps each thread's counters off the next one's cache line */
};

struct reading {
    struct json *json;
    const struct event_taker *taker;
    size_t piece_bytes;
    struct buffer *messages; /* where the calling thread holds its own, if it does */
    struct piece pieces[MOST_THREADS];
    _Atomic uint64_t tickets;
    atomic_bool is_drained;  /* no further piece can be cut in this round */
    atomic_bool has_stopped; /* a piece was not whole events, so the later ones are given back */

    struct turn cutting;
    struct buffer carry; /* what followed the last cut */

    struct turn handing;
    struct buffer unread; /* from where the round stopped */
};

static const char *before_blanks(const char *start, const char *at)
{
    while (at > start && is_blank(at[-1]))
        at--;
    return at;
}

/* Finds the last },{" and returns the length up to its comma, less any blanks; 0 if there is none.
 * A string escapes its quotes, so what misleads this is mainly a list of objects in an event. */
static size_t guess_cut(struct text text)
{
    const char *start = text.at;
    for (const char *brace = start + text.length;
         (brace = memrchr(start, '{', (size_t)(brace - start)));) {
        const char *comma = before_blanks(start, brace);
        if (comma == start || comma[-1] != ',' || *skim_blanks(brace + 1) != '"')
            continue;
        const char *end = before_blanks(start, comma - 1);
        if (end > start && end[-1] == '}')
            return (size_t)(end - start);
    }
    return 0;
}

static void pad(struct buffer *bytes)
{
    memset(buffer_room(bytes, SKIM_PADDING), 0, SKIM_PADDING);
}

/* Fills an empty piece with the carry and the next bytes, up to where an event seems to end. */
static void cut(struct reading *reading, struct piece *piece)
{
    struct buffer *bytes = &piece->bytes, *carry = &reading->carry;
    piece->offset = json_offset(reading->json) - carry->length;
    buffer_add(bytes, carry->bytes, carry->length);
    const bool has_more = json_lend(reading->json, bytes, reading->piece_bytes);
    pad(bytes);
    const size_t guess = guess_cut(buffer_text(bytes)), length = guess ? guess : bytes->length;
    carry->length = 0;
    buffer_add(carry, bytes->bytes + length, bytes->length - length);
    bytes->length = length;
    pad(bytes);
    reading->is_drained = !has_more || !guess;
}

/* `offset` is that of the byte at `start`. */
static void hand_over(const struct event_taker *taker, const struct members *members,
                      const char *start, uint64_t offset)
{
    struct event *event = taker->event;
    uint64_t present = 0;
    for (size_t i = 0; taker->take && i < members->count; i++) {
        const struct event_member *member = &members->items[i];
        if (member->field != END_OF_EVENT) {
            event->texts[member->field] = (struct text){ member->at, member->length };
            present |= UINT64_C(1) << member->field;
            continue;
        }
        event->present = present;
        event->end = offset + (uint64_t)(member->at - start);
        taker->take(taker->context);
        present = 0;
    }
}

/* False if the round ended before this piece. */
static bool do_piece(struct reading *reading, struct piece *piece)
{
    struct json *json = reading->json;
    const uint64_t ticket = reading->tickets++;
    piece->bytes.length = 0;
    turn_wait(&reading->cutting, ticket);
    const bool is_cut = !reading->is_drained && !reading->has_stopped;
    if (is_cut)
        cut(reading, piece);
    turn_pass(&reading->cutting);

    const struct text text = buffer_text(&piece->bytes);
    members_clear(&piece->members);
    size_t done =
        is_cut ? members_read_text(&piece->members, text, JSON_MAX_DEPTH - json->depth, json->mends)
               : 0;

    turn_wait(&reading->handing, ticket);
    if (reading->has_stopped) {
        done = 0;
    } else {
        hand_over(reading->taker, &piece->members, text.at, piece->offset);
        json->mended += piece->members.mended;
        reading->has_stopped = done < text.length;
    }
    buffer_add(&reading->unread, text.at + done, text.length - done);
    turn_pass(&reading->handing);
    return is_cut;
}

static void do_pieces(void *context, unsigned worker)
{
    struct reading *reading = context;
    diag_hold(reading->messages);
    while (do_piece(reading, &reading->pieces[worker]))
        continue;
}

static void do_round(struct reading *reading, unsigned threads)
{
    reading->is_drained = reading->has_stopped = false;
    /* Near the array's end or a fault, a round ends with its first piece, and needs no threads. */
    do_piece(reading, reading->pieces);
    if (!reading->is_drained && !reading->has_stopped)
        threads_run(MIN(threads, MOST_THREADS), do_pieces, reading);
    buffer_add(&reading->unread, reading->carry.bytes, reading->carry.length);
    reading->carry.length = 0;
    json_give_back(reading->json, &reading->unread);
}

enum json_token events_read(struct json *json, const struct event_taker *taker, unsigned threads)
{
    struct groups *keys = member_keys_new(taker->wanted);
    struct reading reading = { .json = json,
                               .taker = taker,
                               .piece_bytes = chunk_bytes_or(PIECE_BYTES),
                               .messages = diag_held(),
                               .cutting = TURN_INIT,
                               .handing = TURN_INIT };
    for (size_t i = 0; i < MOST_THREADS; i++)
        reading.pieces[i].members.keys = keys;

    struct members *members = &reading.pieces->members;
    enum json_token token;
    while ((token = json_next(json)) == JSON_OBJECT) {
        members_clear(members);
        if (!members_read(members, json)) {
            token = JSON_ERROR;
            break;
        }
        hand_over(taker, members, json->at, json_offset(json));
        if (json_can_lend(json))
            do_round(&reading, threads);
    }

    for (size_t i = 0; i < MOST_THREADS; i++) {
        buffer_free(&reading.pieces[i].bytes);
        members_free(&reading.pieces[i].members);
    }
    buffer_free(&reading.carry);
    buffer_free(&reading.unread);
    groups_free(keys);
    return token;
}
