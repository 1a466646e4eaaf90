/* From values to text. */
#include "base/convert/date_mask.h"
#include "base/convert/moment.h"
#include "base/convert/number.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

__extension__ typedef unsigned __int128 UInt128;

static const char HEX_DIGITS[] = "0123456789abcdef";

static inline char *print_pair(char *out, unsigned value)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324252627282930313233343536373839"
                                "40414243444546474849505152535455565758596061626364656667686970717273747576777879"
                                "8081828384858687888990919293949596979899";
    memcpy(out, pairs + 2 * (size_t)value, 2);
    return out + 2;
}

char *print_padded(char *out, uint64_t value, int width)
{
    int left = width;
    for (; left >= 2; left -= 2, value /= 100)
        print_pair(out + left - 2, (unsigned)(value % 100));
    if (left)
        *out = (char)('0' + value % 10);
    return out + width;
}

static int count_digits(uint64_t value)
{
    int estimate = (64 - __builtin_clzll(value | 1)) * 1233 >> 12;
    return estimate + ((value | 1) >= power_of_ten(estimate));
}

static char *print_digits(char *out, UInt128 value, int fewest)
{
    enum { PIECE = 19 };
    if (value >> 64 == 0)
        return print_padded(out, (uint64_t)value, MAX(count_digits((uint64_t)value), fewest));
    UInt128 unit = (UInt128)power_of_ten(PIECE);
    return print_padded(print_digits(out, value / unit, fewest - PIECE), (uint64_t)(value % unit), PIECE);
}

char *print_scaled(char *out, Int128 value, int scale)
{
    if (value < 0)
        *out++ = '-';
    char *end = print_digits(out, value < 0 ? -(UInt128)value : (UInt128)value, scale + 1);
    if (scale == 0)
        return end;
    memmove(end - scale + 1, end - scale, (size_t)scale);
    end[-scale] = '.';
    return end + 1;
}

/* The digits of a float: `digits` times 10^`exponent`. */
typedef struct {
    uint64_t digits;
    int exponent;
} Shortest;

/* Most floats began as short decimals. A quotient of two exact doubles is rounded just as reading it would be. */
static bool find_short_decimal(double value, bool single, Shortest *found)
{
    double limit = single ? 1e6 : 1e15;
    int scale = 0;
    double unit = 1;
    for (; scale < DECIMAL_MAX_NARROW && value * unit * 10 < limit; scale++)
        unit *= 10;
    if (value >= limit)
        return false;
    *found = (Shortest){(uint64_t)(value * unit + 0.5), -scale};
    double back = (double)found->digits / unit;
    return single ? (float)back == (float)value : back == value;
}

/* For a double of an everyday size that needs 16 or 17 digits: with it as a fraction over a power of two, digits read
 * back as it if they are less than half a step away. */
static bool find_long_decimal(double value, Shortest *found)
{
    int exponent;
    uint64_t mantissa = (uint64_t)ldexp(frexp(value, &exponent), DBL_MANT_DIG);
    if (value < 1e-4 || value >= 1e15 || mantissa == UINT64_C(1) << (DBL_MANT_DIG - 1))
        return false;
    int shift = DBL_MANT_DIG - exponent;
    for (int scale = DBL_DIG + 1 - (count_digits((uint64_t)(value * 1e4)) - 4);; scale++) {
        UInt128 step = (UInt128)power_of_ten(scale);
        UInt128 exact = mantissa * step;
        UInt128 half = (UInt128)1 << (shift - 1);
        UInt128 digits = (exact + half - 1 + (exact >> shift & 1)) >> shift;
        UInt128 back = digits << shift;
        *found = (Shortest){(uint64_t)digits, -scale};
        if (2 * (back > exact ? back - exact : exact - back) < step)
            return true;
    }
}

static Shortest find_by_trial(double value, bool single)
{
    bool subnormal = value < (single ? FLT_MIN : DBL_MIN);
    for (int count = subnormal ? 1 : single ? FLT_DIG : DBL_DIG;; count++) {
        char text[VALUE_TEXT_MAX];
        g_snprintf(text, sizeof text, "%.*e", count - 1, value);
        if (count < DBL_DECIMAL_DIG && (single ? strtof(text, NULL) : strtod(text, NULL)) != value)
            continue;
        Shortest found = {0};
        const char *at = text;
        for (; *at != 'e'; at++)
            if (g_ascii_isdigit(*at))
                found.digits = found.digits * 10 + (uint64_t)(*at - '0');
        found.exponent = (int)strtol(at + 1, NULL, 10) - (count - 1);
        return found;
    }
}

char *print_float(char *out, double value, bool single)
{
    if (isnan(value))
        return mempcpy(out, "NaN", 3);
    if (signbit(value))
        *out++ = '-';
    if (isinf(value))
        return mempcpy(out, "Infinity", 8);
    if (value == 0)
        return mempcpy(out, "0", 1);
    Shortest found;
    if (!find_short_decimal(fabs(value), single, &found) && (single || !find_long_decimal(fabs(value), &found)))
        found = find_by_trial(fabs(value), single);
    for (; found.digits % 10 == 0; found.digits /= 10)
        found.exponent++;
    int count = count_digits(found.digits);
    int leading = found.exponent + count - 1;
    if (leading >= -4 && leading < DBL_DIG)
        return print_scaled(out, found.digits * power_of_ten(MAX(found.exponent, 0)), MAX(-found.exponent, 0));
    out = mempcpy(print_scaled(out, found.digits, count - 1), leading < 0 ? "e-" : "e+", 2);
    return print_digits(out, (unsigned)abs(leading), 2);
}

static char *print_triple(char *out, int first, int second, int third, char separator)
{
    out = print_pair(out, (unsigned)first);
    *out++ = separator;
    out = print_pair(out, (unsigned)second);
    *out++ = separator;
    return print_pair(out, (unsigned)third);
}

static char *print_moment(char *out, const Moment *moment)
{
    if (moment->has_date) {
        out = print_pair(out, (unsigned)moment->year / 100 % 100);
        out = print_triple(out, (int)((unsigned)moment->year % 100), moment->month, moment->day, '-');
    }
    if (!moment->has_time)
        return out;
    if (moment->has_date)
        *out++ = ' ';
    out = print_triple(out, moment->hour, moment->minute, moment->second, ':');
    if (moment->micros) {
        *out++ = '.';
        for (out = print_padded(out, (uint64_t)moment->micros, 6); out[-1] == '0';)
            out--;
    }
    return moment->has_offset ? mempcpy(out, "+00", 3) : out;
}

static char *print_uuid(char *out, UInt128 value)
{
    for (int i = 0; i < 32; i++) {
        if (i == 8 || i == 12 || i == 16 || i == 20)
            *out++ = '-';
        *out++ = HEX_DIGITS[(size_t)(value >> (124 - 4 * i)) & 15];
    }
    return out;
}

char *value_print(char *out, const Vector *vector, size_t row)
{
    switch (vector->type.kind) {
    case TYPE_BOOLEAN:
        return VECTOR_AT(vector, bool, row) ? mempcpy(out, "true", 4) : mempcpy(out, "false", 5);
    case TYPE_SMALLINT:
        return print_scaled(out, VECTOR_AT(vector, int16_t, row), 0);
    case TYPE_INTEGER:
        return print_scaled(out, VECTOR_AT(vector, int32_t, row), 0);
    case TYPE_BIGINT:
        return print_scaled(out, VECTOR_AT(vector, int64_t, row), 0);
    case TYPE_DECIMAL:
        return print_scaled(out, number_scaled(vector, type_layout(vector->type), row), vector->type.scale);
    case TYPE_REAL:
        return print_float(out, VECTOR_AT(vector, float, row), true);
    case TYPE_DOUBLE:
        return print_float(out, VECTOR_AT(vector, double, row), false);
    case TYPE_UUID:
        return print_uuid(out, (UInt128)VECTOR_AT(vector, Int128, row));
    default: {
        Moment moment = moment_of(vector, row);
        return print_moment(out, &moment);
    }
    }
}

static void append_blob(GString *out, Text bytes)
{
    g_string_append(out, "\\x");
    size_t start = out->len;
    g_string_set_size(out, start + 2 * bytes.length);
    for (size_t i = 0; i < bytes.length; i++) {
        out->str[start + 2 * i] = HEX_DIGITS[(guchar)bytes.data[i] >> 4];
        out->str[start + 2 * i + 1] = HEX_DIGITS[(guchar)bytes.data[i] & 15];
    }
}

void value_append_text(GString *out, const Vector *vector, size_t row)
{
    if (vector->type.kind == TYPE_BLOB) {
        append_blob(out, VECTOR_AT(vector, Text, row));
    } else if (type_layout(vector->type) == LAYOUT_TEXT) {
        text_append(out, VECTOR_AT(vector, Text, row));
    } else {
        text_extend(out, value_print(text_room(out, VALUE_TEXT_MAX), vector, row));
    }
}

void value_append_spelled(GString *out, const Vector *vector, size_t row, const Spelling *spelling)
{
    Type type = vector->type;
    if (type_is_number(type) && (spelling->format || spelling->decimal_mark == ',')) {
        char room[VALUE_TEXT_MAX];
        Text canonical = type_layout(type) == LAYOUT_TEXT
                             ? VECTOR_AT(vector, Text, row)
                             : (Text){room, (size_t)(value_print(room, vector, row) - room)};
        number_append_spelled(out, canonical, spelling);
    } else if (spelling->format && (type_is_dated(type) || type.kind == TYPE_TIME)) {
        Moment moment = moment_of(vector, row);
        moment_append_masked(out, &moment, spelling->format);
    } else {
        value_append_text(out, vector, row);
    }
}
