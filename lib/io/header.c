/* header.c - reading up to the first record of a table or of NDJSON. */
#include "header.h"

/* Nothing is guessed about what comes straight from prof-export, so its header is enough. It sends
 * one for each of a thousand ranks. */
enum { SAMPLE_BYTES = 32 << 10, HEADER_BYTES = 512 };

/* Excel's way to name the separator: a first line such as sep=; */
static char take_stated_separator(struct source *source)
{
    const struct text text = source_peek(source, SAMPLE_BYTES);
    const size_t quote = text_starts(text, "\""), at = quote + strlen("sep=");
    if (text.length <= at ||
        !text_is_nocase((struct text){ text.at + quote, at - quote }, "sep=") ||
        !(text.at[at] == '\t' || (text.at[at] >= ' ' && text.at[at] < 0x7f && text.at[at] != '"')))
        return 0;
    size_t end = at;
    while (end < text.length && text.at[end] != '\n' && text.at[end] != '\r')
        end++;
    source_skip(source, end);
    return text.at[at];
}

/* Copies `size` bytes, even if more are at hand, so that the sample does not depend on timing. If
 * the input ends there, adds a newline and returns true. */
static bool peek_text(struct source *source, size_t size, struct buffer *to)
{
    const struct text ahead = source_peek(source, size + 1);
    to->length = 0;
    buffer_add(to, ahead.at, MIN(ahead.length, size));
    buffer_add(to, "\n", ahead.length <= size);
    return ahead.length <= size;
}

static void take_lines(struct header *header, struct source *source, size_t length)
{
    const struct text text = source_peek(source, length);
    header->is_cut = length > text.length && !text_ends(text, "\r");
    length = MIN(length, text.length);
    for (size_t i = 0; i < length; i++)
        header->lines += text.at[i] == '\n' ||
                         (text.at[i] == '\r' && (i + 1 == length || text.at[i + 1] != '\n'));
    source_skip(source, length);
}

struct names {
    struct text *items;
    size_t count, capacity;
};

static void collect_keys(struct names *keys, struct json *json, struct arena *arena)
{
    if (json_next(json) != JSON_OBJECT)
        return;
    while (keys->count <= MAX_COLUMNS && json_next(json) == JSON_KEY) {
        size_t i = 0;
        while (i < keys->count && !text_equal(keys->items[i], json->text))
            i++;
        if (i == keys->count && json->text.length && !memchr(json->text.at, 0, json->text.length))
            APPEND(keys, text_copy(arena, json->text));
        json_skip(json, json_next(json));
    }
}

void header_from_keys(struct layout *layout, struct text lines, const struct candidates *candidates,
                      struct arena *arena)
{
    struct names keys = { 0 };
    struct json json = { 0 };
    for (struct text line; text_split(&lines, '\n', &line) && lines.at;) {
        json_over(&json, line);
        collect_keys(&keys, &json, arena);
    }
    const size_t size = keys.count * sizeof *keys.items;
    if (keys.count)
        layout->names = memcpy(arena_allocate(arena, size), keys.items, size);
    layout->width = keys.count;
    layout_detect(layout, candidates, arena);
    free(keys.items);
    json_close(&json);
}

static bool has_whole_line(struct text text)
{
    const char *newline = memrchr(text.at, '\n', text.length);
    return newline && text_trim((struct text){ text.at, (size_t)(newline - text.at) }).length;
}

static bool check_header(const struct layout *layout)
{
    if (!layout->width) {
        diag_error("%s: expected a JSON object on each line; jq -c writes them so", layout->path);
        return false;
    }
    for (size_t i = 0; i < layout->width; i++) {
        for (size_t j = 0; j < i; j++) {
            if (text_equal(layout->names[i], layout->names[j])) {
                diag_error("%s: two columns are named \"%.*s\"; rename one, or add a header if the "
                           "first row is data",
                           layout->path, TEXT_ARGS(layout->names[i]));
                return false;
            }
        }
    }
    return true;
}

bool header_read(struct header *header, struct source *source)
{
    const char *path = header->layout.path = source->name;
    header->layout.section = source->section;
    header->lines = source->lines_before;
    const bool table = source->content <= CONTENT_TABLE;
    const char stated = (char)(table ? take_stated_separator(source) : 0);
    struct buffer text = { 0 };
    size_t header_end = 0;
    bool found = false, whole = false;
    for (size_t size = source->is_numbered ? HEADER_BYTES : SAMPLE_BYTES;
         !found && !whole && size <= MAX_RECORD_BYTES; size *= 8) {
        whole = peek_text(source, size, &text);
        if (table)
            header_end = dialect_find(&header->dialect, &header->layout, buffer_text(&text), stated,
                                      &header->candidates, &header->arena);
        else
            header_from_keys(&header->layout, buffer_text(&text), &header->candidates,
                             &header->arena);
        found = table ? header_end > 0 : has_whole_line(buffer_text(&text));
    }
    buffer_free(&text);
    if (!found && source->failed)
        return false;
    if (!found && !whole)
        diag_error("%s:1: the first record is over the limit of 16 MiB", path);
    else if (!found && source->content == CONTENT_EMPTY)
        diag_error("%s: the file is empty (0 bytes); parse or copy the profile again", path);
    else if (!found)
        diag_error("%s: expected a header, found only blanks or an unclosed quote", path);
    else if (header->layout.width > MAX_COLUMNS)
        diag_error("%s: the header is over the limit of %d columns", path, MAX_COLUMNS);
    else
        take_lines(header, source, header_end);
    return found && header->layout.width <= MAX_COLUMNS && check_header(&header->layout);
}
