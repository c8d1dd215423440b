/* svg.c - appends elements to a picture. */
#include "svg.h"

#include <math.h>

uint32_t svg_ink(size_t ink)
{
    static const uint32_t inks[INK_COUNT + 1] = { 0x3b76af, 0xe8802c, 0x4f9d69, 0xc8453d, 0x8a68b5,
                                                  0x1fa5b8, 0x8c6248, 0xcf6fb0, 0x949ba5 };
    return inks[ink];
}

void svg_text(struct picture *picture, double x, double y, enum text_style style, struct text text)
{
    static const char *const attributes[] = {
        [STYLE_LEFT] = "",
        [STYLE_RIGHT] = " text-anchor=\"end\"",
        [STYLE_CENTER] = " text-anchor=\"middle\"",
        [STYLE_TITLE] = " class=\"title\" font-size=\"15\" font-weight=\"bold\"",
        [STYLE_NOTE] = " class=\"note\" fill=\"#68707a\"",
        [STYLE_SLANTED] = " text-anchor=\"end\"",
        [STYLE_ON_DARK] = " class=\"inside\" text-anchor=\"middle\" fill=\"#fff\"",
        [STYLE_ON_LIGHT] = " class=\"inside\" text-anchor=\"middle\" fill=\"#24292f\"",
    };

    if (!text.length)
        return;
    buffer_printf(&picture->text, "<text x=\"%.1f\" y=\"%.1f\"%s", x, y + 4, attributes[style]);
    if (style == STYLE_SLANTED)
        buffer_printf(&picture->text, " transform=\"rotate(-45 %.1f %.1f)\"", x, y);
    buffer_add_char(&picture->text, '>');
    markup_append(&picture->text, text);
    buffer_add_string(&picture->text, "</text>\n");
}

void svg_label(struct picture *picture, double x, double y, enum text_style style, struct text text,
               size_t cells)
{
    struct buffer shorter = { 0 };

    display_shorten(&shorter, text, cells, true);
    svg_text(picture, x, y, style, buffer_text(&shorter));
    buffer_free(&shorter);
}

void svg_rect(struct picture *picture, struct box box, uint32_t fill, const char *tip)
{
    buffer_printf(&picture->text,
                  "<rect x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\" fill=\"#%06x\"",
                  box.x, box.y, box.width, box.height, fill);
    if (tip) {
        buffer_add_string(&picture->text, "><title>");
        markup_append(&picture->text, text_of(tip));
    }
    buffer_add_string(&picture->text, tip ? "</title></rect>\n" : "/>\n");
}

static void rule(struct picture *picture, double x, double y, char direction, double length,
                 bool is_grid)
{
    buffer_printf(&picture->text, "<path class=\"%s\" d=\"M%.1f %.1f%c%.0f\" stroke=\"%s\"/>\n",
                  is_grid ? "grid" : "axis", floor(x) + 0.5, floor(y) + 0.5, direction, length,
                  is_grid ? "#e4e7eb" : "#8b929b");
}

void svg_x_axis(struct picture *picture, struct box box, const struct axis *axis, struct text title,
                bool grid)
{
    const double bottom = box.y + box.height;
    struct buffer text = { 0 };

    for (size_t i = 0; i < axis->tick_count; i++) {
        const double x = box_x(box, axis, axis_tick(axis, i));
        if (grid)
            rule(picture, x, box.y, 'v', box.height, true);
        rule(picture, x, bottom, 'v', 4, false);
        svg_text(picture, x, bottom + 15, STYLE_CENTER, axis_tick_text(axis, i, &text));
    }
    rule(picture, box.x, bottom, 'h', box.width, false);
    svg_label(picture, box.x + box.width / 2, bottom + 34, STYLE_CENTER, title,
              svg_cells(box.width));
    picture->y = bottom + (title.length ? 48 : 32);
    buffer_free(&text);
}

struct box svg_y_axis(struct picture *picture, const struct axis *axis)
{
    const double left = SVG_MARGIN + svg_width(axis_text_width(axis)) + 10;
    const struct box box = { left, picture->y + 6, (double)picture->width - left - 2 * SVG_MARGIN,
                             picture->height ? (double)picture->height : SVG_PLOT_HEIGHT };
    struct buffer text = { 0 };

    for (size_t i = 0; i < axis->tick_count; i++) {
        const double y = box_y(box, axis, axis_tick(axis, i));
        rule(picture, box.x, y, 'h', box.width, true);
        svg_text(picture, box.x - 8, y, STYLE_RIGHT, axis_tick_text(axis, i, &text));
    }
    buffer_free(&text);
    return box;
}

void svg_enclose(struct picture *picture)
{
    const size_t width = picture->width, height = (size_t)picture->y + SVG_MARGIN / 2;
    struct buffer whole = { 0 };

    buffer_printf(&whole,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"prof-plot\" role=\"img\" "
                  "width=\"%zu\" height=\"%zu\" viewBox=\"0 0 %zu %zu\" fill=\"#24292f\" "
                  "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\">\n"
                  "<rect class=\"paper\" width=\"%zu\" height=\"%zu\" fill=\"#fff\"/>\n",
                  width, height, width, height, width, height);
    buffer_add(&whole, picture->text.bytes, picture->text.length);
    buffer_add_string(&whole, "</svg>\n");
    buffer_free(&picture->text);
    picture->text = whole;
}
