/* line_draw.c - curves in Braille dots, ASCII or SVG. Holds a span for each column of dots. */
#include "line.h"

#include "svg.h"
#include "terminal.h"

#include <math.h>

enum { FEW_POINTS = 40, MARK_SPACING = 24 };

/* The figures that curves pass through in one column of dots; empty while low > high. */
struct span {
    double low, high;
};

/* Memory keeps its level until the next record, and does not drift toward it. */
static bool is_stepped(const struct lines *lines)
{
    return lines->y_measure == MEASURE_BYTES;
}

static void widen(struct span *span, double y)
{
    span->low = fmin(span->low, y);
    span->high = fmax(span->high, y);
}

static void cover(struct span *spans, size_t count, const struct lines *lines, const struct axis *x,
                  const struct curve *curve)
{
    for (size_t i = 0, from = 0; i < curve->count; i++) {
        const size_t to = axis_part(x, point_x(lines, curve->points[i]), count);
        const double y = curve->points[i].y.real, before = curve->points[i ? i - 1 : 0].y.real;
        for (size_t column = from; i && column < to; column++) {
            const double part = ((double)(column - from) + 0.5) / (double)(to - from);
            const double edge = is_stepped(lines) ? before : before + (y - before) * part;
            widen(&spans[column], edge);
            widen(&spans[column + 1], edge);
        }
        widen(&spans[to], y);
        from = to;
    }
}

/* The spans of all the curves of an ink if `band`, else of its highest. The caller frees them. */
static struct span *spans_of(const struct lines *lines, const struct axis *x, size_t count,
                             size_t ink, bool band)
{
    struct span *spans = allocate(count, sizeof *spans);

    for (size_t i = 0; i < count; i++)
        spans[i] = (struct span){ INFINITY, -INFINITY };
    for (const struct curve *curve = lines->items; curve < lines->items + lines->count; curve++)
        if (band ? curve->ink == ink : curve == lines->leaders[ink])
            cover(spans, count, lines, x, curve);
    return spans;
}

struct plot {
    const struct lines *lines;
    struct picture *picture;
    struct axis x, y;
};

static void fill_cells(const struct plot *plot, struct canvas canvas, size_t ink, bool band)
{
    struct span *spans = spans_of(plot->lines, &plot->x, canvas.width, ink, band);
    const char *glyph = !band ? line_glyph(plot->picture, ink) : plot->picture->unicode ? "░" : ".";

    for (size_t column = 0; column < canvas.width; column++) {
        const struct span span = spans[column];
        const size_t top = axis_part(&plot->y, span.high, canvas.height);
        for (size_t row = axis_part(&plot->y, span.low, canvas.height);
             row <= top && span.low <= span.high; row++)
            *canvas_at(canvas, column, row) = (struct spot){ glyph, .ink = (uint8_t)ink };
    }
    free(spans);
}

/* A Braille cell has two columns of four dots. */
static void fill_dots(const struct plot *plot, struct canvas canvas, size_t ink)
{
    static const uint8_t bits[2][4] = { { 0x40, 0x04, 0x02, 0x01 }, { 0x80, 0x20, 0x10, 0x08 } };
    struct span *spans = spans_of(plot->lines, &plot->x, 2 * canvas.width, ink, false);

    for (size_t column = 0; column < 2 * canvas.width; column++) {
        const struct span span = spans[column];
        const size_t top = axis_part(&plot->y, span.high, 4 * canvas.height);
        for (size_t row = axis_part(&plot->y, span.low, 4 * canvas.height);
             row <= top && span.low <= span.high; row++) {
            struct spot *spot = canvas_at(canvas, column / 2, row / 4);
            *spot = (struct spot){ .dots = spot->dots | bits[column % 2][row % 4],
                                   .ink = (uint8_t)ink };
        }
    }
    free(spans);
}

/* Without colour, lines of dots are told apart by markers. Each ink has its own columns for
 * them. */
static void mark_line(const struct plot *plot, struct canvas canvas, size_t ink)
{
    struct span *spans = spans_of(plot->lines, &plot->x, canvas.width, ink, false);

    for (size_t column = 0, marked = 0; column < canvas.width; column++) {
        const bool last =
            column + 1 == canvas.width || spans[column + 1].low > spans[column + 1].high;
        if (spans[column].low > spans[column].high ||
            (column % MARK_SPACING != (3 * ink + 2) % MARK_SPACING && (marked || !last)))
            continue;
        *canvas_at(canvas, column, axis_part(&plot->y, spans[column].high, canvas.height)) =
            (struct spot){ line_glyph(plot->picture, ink), .ink = (uint8_t)ink };
        marked++;
    }
    free(spans);
}

static void draw_in_terminal(struct plot *plot)
{
    const struct lines *lines = plot->lines;
    struct picture *picture = plot->picture;
    const size_t height = canvas_height(picture);

    plot->y = axis_of_figures(lines->y_measure, lines->y_least, lines->y_most, height / 2, true);
    const struct canvas canvas = canvas_new(picture, &plot->y, canvas_rows(&plot->y, height));
    plot->x =
        axis_of_figures(lines->x_measure, lines->x_least, lines->x_most, canvas.width / 9, false);

    for (size_t ink = INK_COUNT + 1; ink-- > 0;)
        if (lines->members[ink] > 1)
            fill_cells(plot, canvas, ink, true);
    for (size_t ink = INK_COUNT + 1; ink-- > 0;) {
        if (picture->unicode)
            fill_dots(plot, canvas, ink);
        else
            fill_cells(plot, canvas, ink, false);
    }
    for (size_t ink = 0; ink <= INK_OTHERS; ink++)
        if (picture->unicode && !picture->color && lines->leaders[1])
            mark_line(plot, canvas, ink);
    canvas_draw(picture, canvas, &plot->x, &plot->y, lines->x_title);
}

static void draw_band(const struct plot *plot, struct box box, size_t ink)
{
    const size_t count = (size_t)box.width;
    struct span *spans = spans_of(plot->lines, &plot->x, count, ink, true);
    struct buffer *text = &plot->picture->text;

    buffer_printf(text, "<path class=\"band\" fill=\"#%06x\" fill-opacity=\".22\" d=\"",
                  svg_ink(ink));
    for (size_t start = 0, end; start < count; start = end + 1) {
        for (end = start; end < count && spans[end].low <= spans[end].high; end++)
            buffer_printf(text, "%c%.1f %.1f", end == start ? 'M' : 'L', box.x + (double)end + 0.5,
                          box_y(box, &plot->y, spans[end].high));
        for (size_t i = end; i-- > start;)
            buffer_printf(text, "L%.1f %.1f", box.x + (double)i + 0.5,
                          box_y(box, &plot->y, spans[i].low));
    }
    buffer_add_string(text, "\"/>\n");
    free(spans);
}

/* Allocated and active memory, or two ranks' curves, often coincide. Equal peaks are taken as the
 * sign. */
static bool may_be_covered(const struct plot *plot, const struct curve *curve)
{
    for (size_t ink = 0; ink < curve->ink; ink++)
        if (fabs(plot->lines->leaders[ink]->peak - curve->peak) <
            (plot->y.most - plot->y.least) / 300)
            return true;
    return false;
}

static void draw_path(const struct plot *plot, struct box box, const struct curve *curve)
{
    struct buffer *text = &plot->picture->text;
    const bool stepped = is_stepped(plot->lines);

    buffer_printf(
        text,
        "<path class=\"curve\" fill=\"none\" stroke=\"#%06x\" stroke-linejoin=\"round\" %s d=\"",
        svg_ink(curve->ink),
        may_be_covered(plot, curve) ? "stroke-width=\"4.5\" stroke-opacity=\".55\""
                                    : "stroke-width=\"1.5\"");
    for (size_t i = 0; i < curve->count; i++) {
        const double x = box_x(box, &plot->x, point_x(plot->lines, curve->points[i]));
        const double y = box_y(box, &plot->y, curve->points[i].y.real);
        buffer_printf(text, "%c%.1f%c%.1f",
                      !i        ? 'M'
                      : stepped ? 'H'
                                : 'L',
                      x, i && stepped ? 'V' : ' ', y);
    }
    buffer_add_string(text, "\"/>\n");

    for (size_t i = 0; i < curve->count && curve->count <= (stepped ? 1 : FEW_POINTS); i++)
        buffer_printf(text, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"#%06x\"/>\n",
                      box_x(box, &plot->x, point_x(plot->lines, curve->points[i])),
                      box_y(box, &plot->y, curve->points[i].y.real), svg_ink(curve->ink));
}

static void draw_in_svg(struct plot *plot)
{
    const struct lines *lines = plot->lines;

    plot->y = axis_of_figures(lines->y_measure, lines->y_least, lines->y_most, 7, true);
    const struct box box = svg_y_axis(plot->picture, &plot->y);
    plot->x = axis_of_figures(lines->x_measure, lines->x_least, lines->x_most,
                              (size_t)box.width / 70, false);
    svg_x_axis(plot->picture, box, &plot->x, lines->x_title, false);

    for (size_t ink = INK_COUNT + 1; ink-- > 0;)
        if (lines->members[ink] > 1)
            draw_band(plot, box, ink);
    for (size_t ink = INK_COUNT + 1; ink-- > 0;)
        if (lines->leaders[ink])
            draw_path(plot, box, lines->leaders[ink]);
}

void draw_lines(const struct lines *lines, struct picture *picture)
{
    struct plot plot = { lines, picture };

    if (picture->svg)
        draw_in_svg(&plot);
    else
        draw_in_terminal(&plot);
}
