#include "drivers/postgresql/numeric.h"

#include "base/convert/number.h"
#include "drivers/postgresql/wire.h"

enum { BASE = 10000, HEADER_BYTES = 8 };
enum { POSITIVE = 0, NEGATIVE = 0x4000, NOT_A_NUMBER = 0xC000, PLUS_INFINITY = 0xD000, MINUS_INFINITY = 0xF000 };
enum { INVALID_SCALE = 0xFFFF };

typedef struct {
    int count;
    int weight;
    int sign;
    int scale;
} Header;

static Header read_header(const char *field)
{
    return (Header){wire_get16(field), (int16_t)wire_get16(field + 2), wire_get16(field + 4), wire_get16(field + 6)};
}

static char *write_header(char *at, Header header)
{
    at = wire_put16(wire_put16(at, header.count), header.weight);
    return wire_put16(wire_put16(at, header.sign), header.scale);
}

static int digit_at(const char *field, int count, int index)
{
    return index >= 0 && index < count ? wire_get16(field + HEADER_BYTES + 2 * (size_t)index) : 0;
}

bool numeric_is_whole(Text field)
{
    return field.length >= HEADER_BYTES && field.length == HEADER_BYTES + 2 * (size_t)wire_get16(field.data);
}

bool numeric_to_scaled(const char *field, Type type, Int128 *value)
{
    enum { MAX_COUNT = 9 };
    Header header = read_header(field);
    int shift = 4 * (header.weight - header.count + 1) + type.scale;
    *value = 0;
    if ((header.sign != POSITIVE && header.sign != NEGATIVE) || header.count > MAX_COUNT)
        return false;
    if (header.count == 0)
        return true;
    if (shift < -3 || shift > type.size)
        return false;
    Int128 whole = 0;
    for (int i = 0; i < header.count - 1; i++)
        whole = whole * BASE + digit_at(field, header.count, i);
    int last = digit_at(field, header.count, header.count - 1);
    int unit = shift < 0 ? (int)power_of_ten(-shift) : 1;
    shift = MAX(shift, 0);
    whole = whole * (BASE / unit) + last / unit;
    if (last % unit != 0 || whole >= power_of_ten(type.size - shift))
        return false;
    *value = (header.sign == NEGATIVE ? -whole : whole) * power_of_ten(shift);
    return true;
}

static char *put_four_digits(char *at, int digits)
{
    for (int i = 3; i >= 0; i--, digits /= 10)
        at[i] = (char)('0' + digits % 10);
    return at + 4;
}

Text numeric_to_text(Batch *batch, const char *field)
{
    Header header = read_header(field);
    if (header.sign != POSITIVE && header.sign != NEGATIVE) {
        const char *word = header.sign == NOT_A_NUMBER    ? "NaN"
                           : header.sign == PLUS_INFINITY ? "Infinity"
                                                          : "-Infinity";
        return text_from(word);
    }
    int first = MIN(header.weight, 0);
    char *start = (char *)batch_alloc(batch, 4 * (size_t)(header.weight - first) + (size_t)header.scale + 12) + 1;
    char *at = start;
    for (int i = first; i <= header.weight; i++)
        at = put_four_digits(at, digit_at(field, header.count, i));
    while (start < at - 1 && *start == '0')
        start++;
    if (header.sign == NEGATIVE)
        *--start = '-';
    const char *end = header.scale ? at + 1 + header.scale : at;
    *at++ = '.';
    for (int i = header.weight + 1; at < end; i++)
        at = put_four_digits(at, digit_at(field, header.count, i));
    return (Text){start, (size_t)(end - start)};
}

/* Takes the last digits off. Dividing 128 bits is slow, and seldom needed. */
static inline int split_off(Int128 *value, int divisor)
{
    Int128 rest = *value <= INT64_MAX ? (Int128)((int64_t)*value / divisor) : *value / divisor;
    int digits = (int)(*value - rest * divisor);
    *value = rest;
    return digits;
}

char *numeric_from_scaled(char *at, Int128 value, int scale)
{
    uint16_t digits[(NUMERIC_MAX_FIXED_BYTES - HEADER_BYTES) / 2];
    Header header = {.sign = value < 0 ? NEGATIVE : POSITIVE, .scale = scale};
    Int128 rest = value < 0 ? -value : value;
    if (scale % 4)
        digits[header.count++] = split_off(&rest, (int)power_of_ten(scale % 4)) * (int)power_of_ten(4 - scale % 4);
    while (rest)
        digits[header.count++] = split_off(&rest, BASE);
    header.weight = header.count - 1 - (scale + 3) / 4;
    at = write_header(at, header);
    while (header.count > 0)
        at = wire_put16(at, digits[--header.count]);
    return at;
}

/* Four characters from position `from` as a number; those outside the text count as 0. */
static int four_digits(const char *text, ptrdiff_t length, ptrdiff_t from)
{
    int digits = 0;
    for (ptrdiff_t i = from; i < from + 4; i++)
        digits = digits * 10 + (i >= 0 && i < length ? text[i] - '0' : 0);
    return digits;
}

char *numeric_from_text(char *at, Text text)
{
    bool negative = text.data[0] == '-';
    const char *whole = text.data + negative;
    const char *end = text.data + text.length;
    if (*whole == 'N' || *whole == 'I')
        return write_header(at, (Header){.sign = *whole == 'N' ? NOT_A_NUMBER
                                                 : negative    ? MINUS_INFINITY
                                                               : PLUS_INFINITY});
    const char *point = memchr(whole, '.', end - whole);
    ptrdiff_t before = (point ? point : end) - whole;
    ptrdiff_t after = point ? end - point - 1 : 0;
    if (before > NUMERIC_MAX_WHOLE_DIGITS || after > NUMERIC_MAX_SCALE)
        return write_header(at, (Header){.scale = INVALID_SCALE});
    int groups = (int)(before + 3) / 4;
    at = write_header(at,
                      (Header){groups + (int)(after + 3) / 4, groups - 1, negative ? NEGATIVE : POSITIVE, (int)after});
    for (ptrdiff_t from = before - 4 * (ptrdiff_t)groups; from < before; from += 4)
        at = wire_put16(at, four_digits(whole, before, from));
    for (ptrdiff_t from = 0; from < after; from += 4)
        at = wire_put16(at, four_digits(point + 1, after, from));
    return at;
}
