/* display.c - widths, readable figures and escaping. Keeps no state. */
#include "display.h"

#include "base/diag.h"
#include "base/number.h"

#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* The name is enough: a locale that ssh brought along need not be installed here. */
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

struct codes {
    uint32_t first, last;
};

/* East Asian Wide and Fullwidth in Unicode 14, with the gaps in the blocks of pictographs closed.
 */
static const struct codes wide[] = {
    { 0x1100, 0x115F },   { 0x231A, 0x231B },   { 0x2329, 0x232A },   { 0x23E9, 0x23EC },
    { 0x23F0, 0x23F0 },   { 0x23F3, 0x23F3 },   { 0x25FD, 0x25FE },   { 0x2614, 0x2615 },
    { 0x2648, 0x2653 },   { 0x267F, 0x267F },   { 0x2693, 0x2693 },   { 0x26A1, 0x26A1 },
    { 0x26AA, 0x26AB },   { 0x26BD, 0x26BE },   { 0x26C4, 0x26C5 },   { 0x26CE, 0x26CE },
    { 0x26D4, 0x26D4 },   { 0x26EA, 0x26EA },   { 0x26F2, 0x26F3 },   { 0x26F5, 0x26F5 },
    { 0x26FA, 0x26FA },   { 0x26FD, 0x26FD },   { 0x2705, 0x2705 },   { 0x270A, 0x270B },
    { 0x2728, 0x2728 },   { 0x274C, 0x274C },   { 0x274E, 0x274E },   { 0x2753, 0x2755 },
    { 0x2757, 0x2757 },   { 0x2795, 0x2797 },   { 0x27B0, 0x27B0 },   { 0x27BF, 0x27BF },
    { 0x2B1B, 0x2B1C },   { 0x2B50, 0x2B50 },   { 0x2B55, 0x2B55 },   { 0x2E80, 0x303E },
    { 0x3041, 0x3247 },   { 0x3250, 0x4DBF },   { 0x4E00, 0xA4C6 },   { 0xA960, 0xA97C },
    { 0xAC00, 0xD7A3 },   { 0xF900, 0xFAD9 },   { 0xFE10, 0xFE19 },   { 0xFE30, 0xFE6B },
    { 0xFF01, 0xFF60 },   { 0xFFE0, 0xFFE6 },   { 0x16FE0, 0x1B2FB }, { 0x1F18E, 0x1F19A },
    { 0x1F200, 0x1F64F }, { 0x1F680, 0x1F6FC }, { 0x1F7E0, 0x1F7F0 }, { 0x1F90C, 0x1F9FF },
    { 0x1FA70, 0x1FAFF }, { 0x20000, 0x3FFFD },
};

/* Combining marks of the common scripts, joiners and variation selectors. */
static const struct codes widthless[] = {
    { 0x0300, 0x036F }, { 0x0483, 0x0489 }, { 0x0591, 0x05BD }, { 0x0610, 0x061A },
    { 0x064B, 0x065F }, { 0x0E31, 0x0E31 }, { 0x0E34, 0x0E3A }, { 0x0E47, 0x0E4E },
    { 0x1160, 0x11FF }, { 0x1AB0, 0x1AFF }, { 0x1DC0, 0x1DFF }, { 0x200B, 0x200F },
    { 0x2060, 0x2064 }, { 0x20D0, 0x20FF }, { 0x302A, 0x302D }, { 0x3099, 0x309A },
    { 0xFE00, 0xFE0F }, { 0xFE20, 0xFE2F }, { 0xFEFF, 0xFEFF }, { 0xE0100, 0xE01EF },
};

static bool among(uint32_t code, const struct codes *ranges, size_t count)
{
    for (size_t i = 0; i < count && code >= ranges[i].first; i++)
        if (code <= ranges[i].last)
            return true;
    return false;
}

/* Takes the first character off the text, and returns its width. */
static size_t take_character(struct text *text)
{
    uint32_t code = 0;
    const size_t length = (unsigned char)*text->at < 0x80 ? 0 : utf8_decode(*text, &code);

    *text = text_after(*text, MAX(length, 1));
    if (!length)
        return 1;
    if (among(code, widthless, COUNT_OF(widthless)))
        return 0;
    return among(code, wide, COUNT_OF(wide)) ? 2 : 1;
}

size_t display_width(struct text text)
{
    size_t width = 0;

    while (width < text.length && (unsigned char)text.at[width] < 0x80)
        width++;
    for (text = text_after(text, width); text.length;)
        width += take_character(&text);
    return width;
}

void display_shorten(struct buffer *buffer, struct text text, size_t width, bool unicode)
{
    const struct text mark = text_of(unicode ? "…" : "~");
    size_t left = display_width(text);

    if (left > width && width) {
        size_t room = width - 1;
        const size_t tail = room / 3;
        for (struct text rest = text;; text = rest) {
            const size_t cells = take_character(&rest);
            if (cells > room - tail)
                break;
            buffer_add(buffer, text.at, text.length - rest.length);
            room -= cells;
            left -= cells;
        }
        buffer_add(buffer, mark.at, mark.length);
        width = room;
    }
    while (left > width)
        left -= take_character(&text);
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

void markup_append(struct buffer *buffer, struct text text)
{
    struct buffer visible = { 0 };

    visible_append(&visible, text);
    for (struct text rest = buffer_text(&visible); rest.length; rest = text_after(rest, 1)) {
        const char c = *rest.at;
        if (c == '&' || c == '<' || c == '>' || c == '"') {
            buffer_printf(buffer, "&%s;",
                          c == '&'   ? "amp"
                          : c == '<' ? "lt"
                          : c == '>' ? "gt"
                                     : "quot");
        } else if (c == '\'') {
            buffer_add_string(buffer, "&#39;");
        } else if (c == '\xEF' && (text_starts(rest, "\uFFFE") || text_starts(rest, "\uFFFF"))) {
            /* XML forbids these two, even as references. */
            buffer_add_string(buffer, rest.at[2] == '\xBE' ? "\\ufffe" : "\\uffff");
            rest = text_after(rest, 2);
        } else {
            buffer_add_char(buffer, c);
        }
    }
    buffer_free(&visible);
}

/* Columns whose name ends in one of these words hold labels, though they look like numbers. */
static const char label_words[] = "rank,capture,device,step,steps,stream,task,thread,serial,graph,"
                                  "model,node,src,dst,index,id,pid,tid,ptr,port,year,name,type,"
                                  "group,host,level,shapes,start,end,before,after,context";

static struct text last_word(const char *column)
{
    const char *end = column + strlen(column), *start = end;
    while (start > column && start[-1] != '_' && start[-1] != ' ')
        start--;
    return (struct text){ start, (size_t)(end - start) };
}

enum measure measure_of(const char *column)
{
    const struct text word = last_word(column);

    if (word.at != column && text_is_nocase(word, "us"))
        return MEASURE_TIME;
    if (word.at != column && text_is_nocase(word, "pct"))
        return MEASURE_PERCENT;
    if (text_is_nocase(word, "bytes"))
        return MEASURE_BYTES;
    for (struct text rest = text_of(label_words), label; text_split(&rest, ',', &label);)
        if (label.length == word.length && strncasecmp(label.at, word.at, word.length) == 0)
            return MEASURE_LABEL;
    return MEASURE_NUMBER;
}

struct text measure_heading(const char *column)
{
    const size_t before = (size_t)(last_word(column).at - column);

    if (measure_of(column) < MEASURE_TIME || before < 2)
        return text_of(column);
    return (struct text){ column, before - 1 };
}

bool is_date(double microseconds)
{
    return microseconds >= 1e14; /* three years */
}

bool value_number(struct value value, double *number)
{
    return value.tag == TAG_LITERAL && parse_real(value_text(value), number);
}

struct unit unit_for(enum measure measure, double number)
{
    static const struct unit times[] = {
        { " ns", 1e-3 }, { " us", 1 }, { " ms", 1e3 }, { " s", 1e6 }
    };
    static const struct unit sizes[] = {
        { " B", 1 },        { " KiB", 0x1p10 }, { " MiB", 0x1p20 },
        { " GiB", 0x1p30 }, { " TiB", 0x1p40 }, { " PiB", 0x1p50 }
    };

    if (measure != MEASURE_TIME && measure != MEASURE_BYTES)
        return (struct unit){ measure == MEASURE_PERCENT ? "%" : "", 1 };
    if (measure == MEASURE_TIME && number == 0)
        number = 1;

    const struct unit *units = measure == MEASURE_TIME ? times : sizes;
    size_t i = (measure == MEASURE_TIME ? COUNT_OF(times) : COUNT_OF(sizes)) - 1;
    /* What would be rounded to 1000.00 us is 1.00 ms. */
    while (i && fabs(number) < units[i].size - units[i - 1].size * 0.005)
        i--;
    return units[i];
}

void display_grouped(struct buffer *buffer, struct text number)
{
    const size_t sign = text_starts(number, "-");
    size_t end = sign;

    while (end < number.length && is_digit(number.at[end]))
        end++;
    for (size_t i = 0; i < end; i++) {
        if (i > sign && (end - i) % 3 == 0)
            buffer_add_char(buffer, ',');
        buffer_add_char(buffer, number.at[i]);
    }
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
    const struct unit unit = unit_for(measure, number);
    const bool whole = number == floor(number) && unit.size == 1 && measure != MEASURE_TIME &&
                       measure != MEASURE_PERCENT;

    if (measure <= MEASURE_NUMBER && !whole && fabs(number) < 1)
        buffer_printf(buffer, "%.3g", number);
    else
        display_decimal(buffer, number / unit.size, whole ? 0 : 2);
    buffer_add_string(buffer, unit.suffix);
}
