/* show.c - widths, readable figures and escaping. */
#include "show.h"

#include <locale.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* Only the locale's name is checked: one that ssh passed on may not be installed here. */
static bool locale_is_utf8(void)
{
    static const char *const names[] = { "LC_ALL", "LC_CTYPE", "LANG" };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *locale = setting(names[i]);
        if (locale)
            return text_contains_nocase(text_of(locale), "utf-8") ||
                   text_contains_nocase(text_of(locale), "utf8");
    }
    return false;
}

struct display display_detect(const char *path, int64_t width)
{
    const bool terminal = (!path || is_standard_stream(path)) && isatty(STDOUT_FILENO);
    const char *columns = setting("COLUMNS"), *type = setting("TERM");
    struct winsize window;

    if (width > MAX_DISPLAY_WIDTH)
        diag_misuse("--width: the limit is %d", MAX_DISPLAY_WIDTH);
    if (width < 0 && !(columns && parse_integer(text_of(columns), &width) && width > 0))
        width = terminal && ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 ? window.ws_col : 0;
    return (struct display){
        .width = (size_t)MIN(width, MAX_DISPLAY_WIDTH),
        .unicode = locale_is_utf8(),
        .color = terminal && !setting("NO_COLOR") && !(type && strcmp(type, "dumb") == 0),
    };
}

/* The program stays in the C locale, so that its output does not depend on the user's. */
static locale_t utf8;

static void load_utf8(void)
{
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

static size_t character_width(uint32_t code)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_utf8);
    const locale_t before = uselocale(utf8);
    const int width = wcwidth((wchar_t)code);
    uselocale(before);
    return width < 0 ? 1 : (size_t)width;
}

/* Takes the first character off the text, and returns its width. */
static size_t take_character(struct text *text)
{
    uint32_t code = 0;
    const size_t length = utf8_decode(*text, &code);
    *text = text_after(*text, MAX(length, 1));
    return length > 1 ? character_width(code) : 1;
}

size_t display_width(struct text text)
{
    size_t width = ascii_length(text);
    for (text = text_after(text, width); text.length;)
        width += take_character(&text);
    return width;
}

struct text display_head(struct text text, size_t width)
{
    struct text head = { text.at, 0 };

    for (struct text rest = text; rest.length; head.length = text.length - rest.length) {
        const size_t cells = take_character(&rest);
        if (cells > width)
            break;
        width -= cells;
    }
    return head;
}

struct text display_tail(struct text text, size_t width)
{
    for (size_t left = display_width(text); left > width;)
        left -= take_character(&text);
    return text;
}

void display_shorten(struct buffer *buffer, struct text text, size_t width, bool unicode)
{
    if (display_width(text) > width && width) {
        const struct text head = display_head(text, width - 1 - (width - 1) / 3);
        buffer_add(buffer, head.at, head.length);
        buffer_add_string(buffer, unicode ? "…" : "~");
        width -= display_width(head) + 1;
    }
    text = display_tail(text, width);
    buffer_add(buffer, text.at, text.length);
}

void display_repeat(struct buffer *buffer, const char *glyph, size_t count)
{
    const size_t length = strlen(glyph);
    char *to = buffer_room(buffer, length * count);

    if (length == 1)
        memset(to, *glyph, count);
    else
        for (size_t i = 0; i < count; i++)
            to = mempcpy(to, glyph, length);
    buffer->length += length * count;
}

void display_end_line(struct buffer *buffer)
{
    while (buffer->length && buffer->bytes[buffer->length - 1] == ' ')
        buffer->length--;
    buffer_add_char(buffer, '\n');
}

void display_bar(struct buffer *buffer, double cells, bool unicode)
{
    static const char *const parts[] = { "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" };
    const size_t eighths = (size_t)lround(cells * 8);

    if (unicode) {
        display_repeat(buffer, "█", eighths / 8);
        buffer_add_string(buffer, parts[eighths % 8]);
    } else {
        display_repeat(buffer, "#", (size_t)lround(cells));
    }
}

/* Printable ASCII that is no markup. */
static bool is_inert(char c)
{
    const uint64_t marks = 1ULL << '&' | 1ULL << '<' | 1ULL << '>' | 1ULL << '"' | 1ULL << '\'';
    return (uint8_t)c >= 64 ? (uint8_t)c < 0x7f : (uint8_t)c >= ' ' && !(marks >> c & 1);
}

static void escape_markup(struct buffer *buffer, struct text text)
{
    static const char *const entities[] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"
    };

    for (; text.length; text = text_after(text, 1)) {
        const uint8_t c = (uint8_t)*text.at;
        if (c < COUNT_OF(entities) && entities[c]) {
            buffer_add_string(buffer, entities[c]);
        } else if (c == 0xEF && (text_starts(text, "\uFFFE") || text_starts(text, "\uFFFF"))) {
            /* XML forbids these two, even as references. */
            buffer_add_string(buffer, text.at[2] == '\xBE' ? "\\ufffe" : "\\uffff");
            text = text_after(text, 2);
        } else {
            buffer_add_char(buffer, *text.at);
        }
    }
}

void markup_append(struct buffer *buffer, struct text text)
{
    char *to = buffer_room(buffer, text.length);
    struct buffer visible = { 0 };
    size_t inert = 0;

    for (; inert < text.length && is_inert(text.at[inert]); inert++)
        to[inert] = text.at[inert];
    buffer->length += inert;
    if (inert == text.length)
        return;
    visible_append(&visible, text_after(text, inert));
    escape_markup(buffer, buffer_text(&visible));
    buffer_free(&visible);
}

bool is_date(double microseconds)
{
    return microseconds >= 1e14; /* three years */
}

bool value_number(struct value value, double *number)
{
    return value.tag == TAG_LITERAL && parse_real(value_text(value), number);
}

void display_grouped(struct buffer *buffer, struct text number)
{
    const size_t sign = text_starts(number, "-"), end = skip_digits(number, sign);

    buffer_add(buffer, number.at, sign);
    char *to = buffer_room(buffer, end + end / 3);
    to = print_thousands(to, (struct text){ number.at + sign, end - sign });
    buffer->length = (size_t)(to - buffer->bytes);
    buffer_add(buffer, number.at + end, number.length - end);
}

void display_decimal(struct buffer *buffer, double number, int decimals)
{
    char digits[NUMBER_ROOM];

    if (fabs(number) >= 1e15 || decimals > 12) {
        buffer_printf(buffer, "%.6g", number);
        return;
    }
    const char *end =
        decimals ? print_real(digits, number, decimals) : print_integer(digits, llround(number));
    display_grouped(buffer, (struct text){ digits, (size_t)(end - digits) });
}

void display_figure(struct buffer *buffer, enum measure measure, double number)
{
    const struct unit *unit = unit_for(measure, number);
    const bool whole = measure != MEASURE_TIME && measure != MEASURE_PERCENT && unit->size == 1 &&
                       number == floor(number);

    if (whole) {
        display_decimal(buffer, number, 0);
    } else if (measure <= MEASURE_NUMBER && fabs(number) < 1) {
        buffer_printf(buffer, "%.3g", number);
    } else {
        const char *end = print_short_figure(buffer_room(buffer, SHORT_FIGURE_ROOM), number, unit);
        if (end) {
            buffer->length = (size_t)(end - buffer->bytes);
            return;
        }
        display_decimal(buffer, number / unit->size, 2);
    }
    buffer_add(buffer, unit->suffix, unit->suffix_length);
}
