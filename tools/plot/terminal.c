/* terminal.c - appends lines to a picture. A canvas holds one spot for each of its cells. */
#include "terminal.h"

#include <math.h>

const char *area_glyph(const struct picture *picture, size_t ink)
{
    static const char *const shades[INK_COUNT + 1] = {
        "█", "▒", "░", "▓", "▚", "═", "╬", "■", "·"
    };
    static const char *const ascii[INK_COUNT + 1] = { "#", "=", ":", "%", "+", "o", "x", "@", "." };

    if (!picture->unicode)
        return ascii[ink];
    return picture->color ? shades[0] : shades[ink];
}

const char *line_glyph(const struct picture *picture, size_t ink)
{
    static const char *const shapes[INK_COUNT + 1] = {
        "●", "○", "▲", "△", "■", "□", "◆", "◇", "×"
    };
    static const char *const ascii[INK_COUNT + 1] = { "*", "o", "+", "x", "#", "=", "%", "@", "~" };

    if (!picture->unicode)
        return ascii[ink];
    return picture->color ? shapes[0] : shapes[ink];
}

void terminal_ink(struct picture *picture, size_t ink, const char *glyph, size_t count)
{
    /* Of the 256 colours, ones that show on both dark and light backgrounds. */
    static const int colors[INK_COUNT + 1] = { 32, 208, 71, 167, 140, 37, 137, 175, 245 };

    if (picture->color && count)
        buffer_printf(&picture->text, "\033[38;5;%dm", colors[ink]);
    display_repeat(&picture->text, glyph, count);
    if (picture->color && count)
        buffer_add_string(&picture->text, "\033[0m");
}

void terminal_label(struct picture *picture, struct text text, size_t cells)
{
    struct buffer shorter = { 0 };

    display_shorten(&shorter, text, cells, picture->unicode);
    display_repeat(&picture->text, " ", cells - display_width(buffer_text(&shorter)));
    buffer_add(&picture->text, shorter.bytes, shorter.length);
    buffer_free(&shorter);
}

size_t axis_part(const struct axis *axis, double number, size_t count)
{
    const double part = floor(axis_fraction(axis, number) * (double)count + 1e-9);
    return (size_t)fmax(0, fmin(part, (double)count - 1));
}

void terminal_tick_texts(struct picture *picture, const struct axis *axis, size_t left,
                         size_t width)
{
    struct buffer buffer = { 0 };

    for (size_t i = 0, used = 0; i < axis->tick_count; i++) {
        const struct text text = axis_tick_text(axis, i, &buffer);
        const size_t cells = display_width(text);
        const size_t middle = left + axis_part(axis, axis_tick(axis, i), width);
        if (cells > picture->width)
            continue;
        const size_t start = MIN(middle - MIN(middle, cells / 2), picture->width - cells);
        if (used && start <= used)
            continue;
        display_repeat(&picture->text, " ", start - used);
        buffer_add(&picture->text, text.at, text.length);
        used = start + cells;
    }
    display_end_line(&picture->text);
    buffer_free(&buffer);
}

void terminal_x_axis(struct picture *picture, const struct axis *axis, size_t left, size_t width)
{
    display_repeat(&picture->text, " ", left - 1);
    buffer_add_string(&picture->text, picture->unicode ? "└" : "+");
    for (size_t column = 0, next = 0; column < width; column++) {
        const size_t first = next;
        while (next < axis->tick_count && axis_part(axis, axis_tick(axis, next), width) == column)
            next++;
        if (next > first)
            buffer_add_string(&picture->text, picture->unicode ? "┬" : "+");
        else
            buffer_add_string(&picture->text, picture->unicode ? "─" : "-");
    }
    display_end_line(&picture->text);
    terminal_tick_texts(picture, axis, left, width);
}

void terminal_x_title(struct picture *picture, struct text title, size_t left, size_t width)
{
    terminal_label(picture, title, MIN(left + (width + display_width(title)) / 2, picture->width));
    display_end_line(&picture->text);
}

size_t canvas_rows(struct axis *y, size_t height)
{
    const size_t gaps = MAX(y->tick_count, 2) - 1, per_gap = MAX((height - 1 + gaps / 2) / gaps, 1);
    const double half_row = y->step / (double)per_gap / 2;

    y->least -= half_row;
    y->most += half_row;
    return gaps * per_gap + 1;
}

struct canvas canvas_new(const struct picture *picture, const struct axis *y, size_t height)
{
    const size_t left = MIN(axis_text_width(y), picture->width / 2) + 2;
    const size_t width = picture->width - left;

    return (struct canvas){ allocate(width * height, sizeof(struct spot)), left, width, height };
}

static void draw_spot(struct picture *picture, struct spot spot)
{
    const char braille[] = { '\xE2', (char)(0xA0 | spot.dots >> 6), (char)(0x80 | (spot.dots & 63)),
                             0 };

    if (spot.glyph || spot.dots)
        terminal_ink(picture, spot.ink, spot.glyph ? spot.glyph : braille, 1);
    else
        buffer_add_char(&picture->text, ' ');
}

void canvas_draw(struct picture *picture, struct canvas canvas, const struct axis *x,
                 const struct axis *y, struct text x_title)
{
    struct buffer buffer = { 0 };

    for (size_t row = canvas.height; row-- > 0;) {
        struct text tick = text_of("");
        for (size_t i = 0; i < y->tick_count; i++)
            if (axis_part(y, axis_tick(y, i), canvas.height) == row)
                tick = axis_tick_text(y, i, &buffer);
        terminal_label(picture, tick, canvas.left - 2);
        if (tick.length)
            buffer_add_string(&picture->text, picture->unicode ? " ┤" : " +");
        else
            buffer_add_string(&picture->text, picture->unicode ? " │" : " |");
        for (size_t column = 0; column < canvas.width; column++)
            draw_spot(picture, *canvas_at(canvas, column, row));
        display_end_line(&picture->text);
    }
    terminal_x_axis(picture, x, canvas.left, canvas.width);
    terminal_x_title(picture, x_title, canvas.left, canvas.width);
    buffer_free(&buffer);
    free(canvas.spots);
}
