/* words.c - times as people read them, and words as a shell does. */
#include "words.h"

#include "show/show.h"

struct value keep_text(struct arena *arena, struct buffer *text)
{
    const struct value value = value_copy(arena, text_value(text_trim(buffer_text(text))));
    buffer_free(text);
    return value;
}

struct value time_text(int64_t ns, struct arena *arena)
{
    struct buffer text = { 0 };
    display_figure(&text, MEASURE_TIME, (double)ns / US);
    return keep_text(arena, &text);
}

struct value part_text(int64_t part, int64_t stake, struct arena *arena)
{
    return part < stake ? time_text(part, arena) : string_value("all");
}

/* Only the $'...' of bash and zsh can spell a control character or a stray byte. */
void shell_word_append(struct buffer *to, struct text word)
{
    struct buffer shown = { 0 };
    visible_append(&shown, word);
    const bool is_visible = text_equal(buffer_text(&shown), word);
    bool is_bare = word.length && *word.at != '=';
    for (const char *at = word.at; at < word.at + word.length; at++)
        is_bare &= is_letter(*at) || is_digit(*at) || strchr("@%+=:,./_-", *at);
    buffer_free(&shown);

    buffer_add_string(to, is_bare ? "" : is_visible ? "'" : "$'");
    for (const char *at = word.at; at < word.at + word.length; at++) {
        if (!is_visible && (*at < ' ' || *at > '~' || strchr("'\\", *at)))
            buffer_printf(to, "\\%03o", (unsigned char)*at);
        else if (*at == '\'')
            buffer_add_string(to, "'\\''");
        else
            buffer_add_char(to, *at);
    }
    buffer_add_string(to, is_bare ? "" : "'");
}
