#include "formats/workbook/cell.h"

#include "base/convert.h"

#include <math.h>
#include <string.h>

enum {
    EPOCH_1900 = 25569, /* the serial number of 1 January 1970 */
    EPOCH_1904 = 24107,
    FALSE_LEAP_DAY = 60, /* Excel counts a 29 February 1900 */
    DAY_MS = 86400000,
    MOST_ZEROS = 30,
    PLAIN_EXPONENT = 20, /* beyond it, Excel too needs an exponent */
};

bool cell_is_blank(Cell cell)
{
    return cell.kind == HOLDS_NOTHING || (cell.kind == HOLDS_TEXT && !text_trimmed(cell.text).length);
}

static CellFormat built_in_format(uint32_t id)
{
    if (id == 49)
        return (CellFormat){.shows = SHOWS_TEXT};
    if (id == 22)
        return (CellFormat){.shows = SHOWS_DATE_AND_TIME};
    if (id == 46 || id == 79)
        return (CellFormat){.shows = SHOWS_DURATION};
    if ((id >= 18 && id <= 21) || id == 32 || id == 33 || id == 45 || id == 47)
        return (CellFormat){.shows = SHOWS_TIME};
    /* From 27 on, these are East Asian and Thai dates. */
    if ((id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81))
        return (CellFormat){.shows = SHOWS_DATE};
    return (CellFormat){.shows = SHOWS_NUMBER};
}

static const char *skip_to(const char *at, const char *end, char mark)
{
    const char *found = memchr(at, mark, (size_t)(end - at));
    return found ? found : end;
}

/* [h], [mm] or [ss], unlike [Magenta] or [$-409]. */
static bool is_elapsed(const char *at, const char *end)
{
    if (at == end || !strchr("hms", g_ascii_tolower(*at)))
        return false;
    return g_ascii_tolower(end[-1]) == g_ascii_tolower(*at) && end - at <= 2;
}

static Shows shown_by(Text code)
{
    bool date = false, time = false, month_or_minute = false;
    const char *end = code.data + code.length;
    for (const char *at = code.data; at < end && *at != ';';) {
        char letter = g_ascii_tolower(*at++);
        const char *last = at - 1;
        if (letter == '"' || letter == '[')
            last = skip_to(at, end, letter == '"' ? '"' : ']');
        else if (letter == '\\' || letter == '_' || letter == '*')
            last = at;
        if (letter == '[' && is_elapsed(at, last))
            return SHOWS_DURATION;
        if (letter == '#')
            return SHOWS_NUMBER; /* the letters are a unit: #,##0 DM */
        date |= letter == 'y' || letter == 'd';
        time |= letter == 'h' || letter == 's';
        month_or_minute |= letter == 'm';
        at = last < end ? last + 1 : end;
    }
    if (time)
        return date ? SHOWS_DATE_AND_TIME : SHOWS_TIME;
    return date || month_or_minute ? SHOWS_DATE : SHOWS_NUMBER;
}

static CellFormat parse_format(Text code)
{
    size_t zeros = 0;
    while (zeros < code.length && code.data[zeros] == '0')
        zeros++;
    if (zeros == code.length && zeros > 1 && zeros <= MOST_ZEROS)
        return (CellFormat){.shows = SHOWS_TEXT, .zeros = (uint8_t)zeros};
    if (code.length == 1 && code.data[0] == '@')
        return (CellFormat){.shows = SHOWS_TEXT};
    return (CellFormat){.shows = shown_by(code)};
}

GHashTable *cell_codes_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

void cell_codes_add(GHashTable *codes, uint32_t id, Text code)
{
    CellFormat format = parse_format(code);
    g_hash_table_insert(codes, GUINT_TO_POINTER(id), g_memdup2(&format, sizeof format));
}

void cell_style_add(GArray *formats, GHashTable *codes, uint32_t id)
{
    const CellFormat *own = g_hash_table_lookup(codes, GUINT_TO_POINTER(id));
    CellFormat format = own ? *own : built_in_format(id);
    g_array_append_val(formats, format);
}

static Cell cell_in(CellKind kind, const CellBuffer *buffer, const char *end)
{
    return (Cell){kind, {buffer->bytes, (size_t)(end - buffer->bytes)}};
}

static char *put_digits(char *out, int64_t number, int width, char after)
{
    for (int i = width - 1; i >= 0; i--, number /= 10)
        out[i] = (char)('0' + number % 10);
    out[width] = after;
    return out + width + (after != 0);
}

static char *put_clock(char *out, int64_t ms)
{
    int64_t hours = ms / 3600000;
    if (hours < 100)
        out = put_digits(out, hours, 2, ':');
    else
        out += g_snprintf(out, 16, "%" G_GINT64_FORMAT ":", hours);
    out = put_digits(out, ms / 60000 % 60, 2, ':');
    out = put_digits(out, ms / 1000 % 60, 2, 0);
    if (ms % 1000) {
        *out++ = '.';
        for (out = put_digits(out, ms % 1000, 3, 0); out[-1] == '0';)
            out--;
    }
    return out;
}

static char *put_day(char *out, int64_t serial, bool from_1904)
{
    if (!from_1904 && serial == FALSE_LEAP_DAY)
        return g_stpcpy(out, "1900-02-29");
    int64_t days = from_1904 ? serial - EPOCH_1904 : serial - EPOCH_1900 + (serial > 0 && serial < FALSE_LEAP_DAY);
    int year, month, day;
    civil_from_days((int32_t)days, &year, &month, &day);
    return put_digits(put_digits(put_digits(out, year, 4, '-'), month, 2, '-'), day, 2, 0);
}

/* To the millisecond, as Excel shows it. What the format hides of the value is kept. Blank outside the calendar. */
static Cell moment_from(double serial, Shows shows, bool from_1904, CellBuffer *buffer)
{
    double day = serial - (from_1904 ? EPOCH_1904 : EPOCH_1900);
    if (!(day >= DATE_FIRST && day < DATE_LAST + 1))
        return (Cell){0};
    int64_t whole = (int64_t)floor(serial), ms = llround((serial - (double)whole) * DAY_MS);
    if (ms == DAY_MS && day >= DATE_LAST)
        ms--;
    whole += ms / DAY_MS;
    ms %= DAY_MS;

    char *out = buffer->bytes;
    if (shows == SHOWS_DURATION || (whole == 0 && (shows == SHOWS_TIME || !from_1904))) {
        if (whole < 0)
            *out++ = '-';
        return cell_in(HOLDS_MOMENT, buffer, put_clock(out, llabs(whole * DAY_MS + ms)));
    }
    out = put_day(out, whole, from_1904);
    if (ms || shows != SHOWS_DATE) {
        *out++ = ' ';
        out = put_clock(out, ms);
    }
    return cell_in(HOLDS_MOMENT, buffer, out);
}

/* 0.digits times ten to the power of `point`. */
typedef struct {
    bool negative;
    char digits[CELL_DIGITS + 1];
    int count;
    int64_t point;
} Digits;

static bool read_exponent(const char *at, const char *end, int64_t *point)
{
    if (at == end)
        return true;
    if (g_ascii_tolower(*at++) != 'e' || at == end)
        return false;
    bool negative = *at == '-';
    at += negative || *at == '+';
    if (at == end || end - at > 4)
        return false;
    int exponent = 0;
    for (; at < end && g_ascii_isdigit(*at); at++)
        exponent = exponent * 10 + (*at - '0');
    *point += negative ? -exponent : exponent;
    return at == end;
}

static bool read_digits(Text text, Digits *number)
{
    const char *at = text.data, *end = at + text.length;
    *number = (Digits){.negative = at < end && *at == '-'};
    at += at < end && (*at == '-' || *at == '+');
    bool fraction = false, any = false;
    for (; at < end && (g_ascii_isdigit(*at) || (*at == '.' && !fraction)); at++) {
        if (*at == '.') {
            fraction = true;
            continue;
        }
        any = true;
        if (*at == '0' && !number->count) {
            number->point -= fraction;
            continue;
        }
        number->point += !fraction;
        if (number->count <= CELL_DIGITS)
            number->digits[number->count++] = *at;
    }
    return any && read_exponent(at, end, &number->point);
}

/* To the digits that Excel shows; those behind them are the noise of binary fractions. */
static void round_digits(Digits *number)
{
    if (number->count > CELL_DIGITS && number->digits[--number->count] >= '5') {
        while (number->count && number->digits[number->count - 1] == '9')
            number->count--;
        if (number->count) {
            number->digits[number->count - 1]++;
        } else {
            number->digits[number->count++] = '1';
            number->point++;
        }
    }
    while (number->count && number->digits[number->count - 1] == '0')
        number->count--;
}

static Cell write_digits(const Digits *number, CellBuffer *buffer)
{
    char *out = buffer->bytes;
    if (!number->count)
        return (Cell){HOLDS_NUMBER, {"0", 1}};
    if (number->negative)
        *out++ = '-';
    bool plain = llabs(number->point) <= PLAIN_EXPONENT;
    int point = plain ? (int)number->point : 1;
    for (int i = MIN(point - 1, 0); i < MAX(number->count, point); i++) {
        if (i == point)
            *out++ = '.';
        *out++ = (char)(i >= 0 && i < number->count ? number->digits[i] : '0');
    }
    if (!plain)
        out += g_snprintf(out, 24, "e%+" G_GINT64_FORMAT, number->point - 1);
    return cell_in(HOLDS_NUMBER, buffer, out);
}

/* True for the common number that is canonical as it stands. A whole number keeps all its digits: they are no noise. */
static bool is_canonical(Text text)
{
    const char *at = text.data + (text.length && text.data[0] == '-'), *end = text.data + text.length, *first = at;
    while (at < end && g_ascii_isdigit(*at))
        at++;
    if (at == first || (*first == '0' && at - first > 1))
        return false;
    if (at == end)
        return *first != '0' || first == text.data;
    if (*at != '.' || end - first > CELL_DIGITS + 1 || end[-1] == '0' || end[-1] == '.')
        return false;
    for (at++; at < end && g_ascii_isdigit(*at);)
        at++;
    return at == end;
}

/* A whole number in a format of zeros alone is a code, such as a postal one. */
static Cell padded(Cell cell, size_t width, CellBuffer *buffer)
{
    if (!width)
        return cell;
    for (size_t i = 0; i < cell.text.length; i++)
        if (!g_ascii_isdigit(cell.text.data[i]))
            return cell;
    if (cell.text.length >= width)
        return (Cell){HOLDS_TEXT, cell.text};
    memmove(buffer->bytes + width - cell.text.length, cell.text.data, cell.text.length);
    memset(buffer->bytes, '0', width - cell.text.length);
    return (Cell){HOLDS_TEXT, {buffer->bytes, width}};
}

static double double_of(Text number, CellBuffer *buffer)
{
    int64_t whole = 0;
    size_t i = 0;
    for (; i < number.length && i < CELL_DIGITS && g_ascii_isdigit(number.data[i]); i++)
        whole = whole * 10 + (number.data[i] - '0');
    if (i && i == number.length)
        return (double)whole;
    if (number.length >= sizeof buffer->bytes)
        return NAN;
    memcpy(buffer->bytes, number.data, number.length);
    buffer->bytes[number.length] = 0;
    char *end;
    double value = g_ascii_strtod(buffer->bytes, &end);
    return *end || end == buffer->bytes ? NAN : value;
}

Cell cell_from_digits(Text number, CellFormat format, bool from_1904, CellBuffer *buffer)
{
    if (format.shows >= SHOWS_DATE) {
        Cell moment = moment_from(double_of(number, buffer), format.shows, from_1904, buffer);
        if (moment.kind != HOLDS_NOTHING)
            return moment;
    }
    Cell cell = {HOLDS_NUMBER, number};
    if (!is_canonical(number)) {
        Digits digits;
        if (!read_digits(number, &digits))
            return (Cell){0};
        round_digits(&digits);
        cell = write_digits(&digits, buffer);
    }
    return padded(cell, format.zeros, buffer);
}

Cell cell_from_double(double number, CellFormat format, bool from_1904, CellBuffer *buffer)
{
    if (!isfinite(number))
        return (Cell){HOLDS_ERROR, {"#NUM!", 5}};
    /* With an exponent it is never canonical, so the cell's text comes to lie in `buffer`. */
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.16e", number);
    return cell_from_digits((Text){digits, strlen(digits)}, format, from_1904, buffer);
}

Cell cell_from_boolean(bool value)
{
    return (Cell){HOLDS_BOOLEAN, value ? (Text){"true", 4} : (Text){"false", 5}};
}

bool cell_serial_of_day(int32_t day, bool from_1904, int32_t *serial)
{
    *serial = day + (from_1904 ? EPOCH_1904 : EPOCH_1900);
    return *serial > (from_1904 ? 0 : FALSE_LEAP_DAY);
}

void cell_append_letters(GString *out, guint column)
{
    char letters[8];
    size_t first = sizeof letters;
    for (guint rest = column + 1; rest; rest = (rest - 1) / 26)
        letters[--first] = (char)('A' + (rest - 1) % 26);
    g_string_append_len(out, letters + first, (gssize)(sizeof letters - first));
}
