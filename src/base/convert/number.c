/* From written numbers to integers, decimals and floats. */
#include "base/convert/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The most zeros that an exponent may add to a decimal without a bound. */
enum { PADDING_MAX = 1000 };
/* More digits than these never decide which double is nearest. */
enum { FLOAT_DIGITS_MAX = 800 };

static const char NOT_A_NUMBER[] = "is not a number";
static const char NOT_WHOLE[] = "is not a whole number";
static const char TOO_FINE[] = "has too many digits after the point";
static const char OUT_OF_RANGE[] = "is out of range";

/* The digit that counts 10^place. */
static int digit_at(const Numeral *numeral, int64_t place)
{
    int64_t index = (int64_t)numeral->whole.length - 1 - (place - numeral->exponent);
    if (index < 0)
        return 0;
    if ((size_t)index < numeral->whole.length)
        return numeral->whole.data[index] - '0';
    size_t behind = (size_t)index - numeral->whole.length;
    return behind < numeral->fraction.length ? numeral->fraction.data[behind] - '0' : 0;
}

static bool exceeds_scale(const Numeral *numeral, int64_t scale)
{
    return numeral_significant_digits(numeral) - numeral_magnitude(numeral) > scale;
}

static const char *store_scaled(Vector *vector, size_t row, Int128 value)
{
    switch (vector->type.kind) {
    case TYPE_SMALLINT:
        VECTOR_AT(vector, int16_t, row) = (int16_t)value;
        return value == (int16_t)value ? NULL : OUT_OF_RANGE;
    case TYPE_INTEGER:
        VECTOR_AT(vector, int32_t, row) = (int32_t)value;
        return value == (int32_t)value ? NULL : OUT_OF_RANGE;
    case TYPE_BIGINT:
        VECTOR_AT(vector, int64_t, row) = (int64_t)value;
        return value == (int64_t)value ? NULL : OUT_OF_RANGE;
    default:
        if (vector->type.size <= DECIMAL_MAX_NARROW)
            VECTOR_AT(vector, int64_t, row) = (int64_t)value;
        else
            VECTOR_AT(vector, Int128, row) = value;
        Int128 bound = power_of_ten(vector->type.size);
        return value < bound && value > -bound ? NULL : OUT_OF_RANGE;
    }
}

Int128 number_scaled(const Vector *vector, Layout layout, size_t row)
{
    switch (layout) {
    case LAYOUT_BOOL:
        return VECTOR_AT(vector, bool, row);
    case LAYOUT_INT16:
        return VECTOR_AT(vector, int16_t, row);
    case LAYOUT_INT32:
        return VECTOR_AT(vector, int32_t, row);
    case LAYOUT_INT64:
        return VECTOR_AT(vector, int64_t, row);
    default:
        return VECTOR_AT(vector, Int128, row);
    }
}

const char *number_from_scaled(Vector *vector, size_t row, Int128 value, int scale, bool round)
{
    bool decimal = vector->type.kind == TYPE_DECIMAL;
    int wanted = decimal ? vector->type.scale : 0;
    if (wanted > scale) {
        Int128 bound = power_of_ten(DECIMAL_MAX_FIXED - (wanted - scale));
        if (value >= bound || value <= -bound)
            return OUT_OF_RANGE;
        value *= power_of_ten(wanted - scale);
    } else if (wanted < scale) {
        Int128 unit = power_of_ten(scale - wanted);
        Int128 rest = value % unit;
        if (rest && !(round && decimal))
            return decimal ? TOO_FINE : NOT_WHOLE;
        value = value / unit + (rest >= unit / 2) - (rest <= -unit / 2);
    }
    return store_scaled(vector, row, value);
}

static const char *to_fixed(Vector *vector, size_t row, const Numeral *numeral, bool round)
{
    bool decimal = vector->type.kind == TYPE_DECIMAL;
    int scale = decimal ? vector->type.scale : 0;
    int64_t magnitude = numeral_magnitude(numeral);
    if (!(round && decimal) && exceeds_scale(numeral, scale))
        return decimal ? TOO_FINE : NOT_WHOLE;
    if (magnitude + scale > DECIMAL_MAX_FIXED)
        return OUT_OF_RANGE;
    Int128 value = 0;
    for (int64_t place = magnitude - 1; place >= -scale; place--)
        value = value * 10 + digit_at(numeral, place);
    value += digit_at(numeral, -scale - 1) >= 5;
    return store_scaled(vector, row, numeral->negative ? -value : value);
}

/* Adds one to the last digit. There is a zero in front to take the carry. */
static void round_up(char *last)
{
    for (; *last == '9' || *last == '.'; last--)
        if (*last == '9')
            *last = '0';
    ++*last;
}

static const char *to_wide_decimal(Batch *batch, Vector *vector, size_t row, const Numeral *numeral, bool round)
{
    Type type = vector->type;
    int64_t scale = type.size ? type.scale : numeral_scale(numeral);
    int64_t magnitude = MAX(numeral_magnitude(numeral), 0);
    if (abs(numeral->exponent) > PADDING_MAX)
        return OUT_OF_RANGE;
    if (!round && exceeds_scale(numeral, scale))
        return TOO_FINE;
    char *start = (char *)batch_alloc(batch, (size_t)(magnitude + scale) + 4) + 1;
    char *end = start;
    for (int64_t place = magnitude; place >= -scale; place--) {
        if (place == -1)
            *end++ = '.';
        *end++ = (char)('0' + digit_at(numeral, place));
    }
    *end = '\0';
    if (digit_at(numeral, -scale - 1) >= 5)
        round_up(end - 1);
    magnitude += *start != '0';
    if (*start == '0' && magnitude > 0)
        start++;
    if (numeral->negative && start[strspn(start, "0.")])
        *--start = '-';
    VECTOR_AT(vector, Text, row) = (Text){start, (size_t)(end - start)};
    return type.size && magnitude > type.size - type.scale ? OUT_OF_RANGE : NULL;
}

static double nearest_float(const Numeral *numeral, bool single)
{
    int64_t magnitude = numeral_magnitude(numeral);
    int64_t count = MIN(numeral_significant_digits(numeral), FLOAT_DIGITS_MAX);
    /* Without a point, so that the locale has no say. */
    char text[FLOAT_DIGITS_MAX + 2 * VALUE_TEXT_MAX];
    char *end = text;
    *end++ = '0';
    for (int64_t i = 1; i <= count; i++)
        *end++ = (char)('0' + digit_at(numeral, magnitude - i));
    *end++ = 'e';
    *print_scaled(end, magnitude - count, 0) = '\0';
    return single ? strtof(text, NULL) : strtod(text, NULL);
}

static bool same_digits(const Numeral *numeral, Text text)
{
    Numeral other;
    int64_t magnitude = numeral_magnitude(numeral);
    int64_t count = numeral_significant_digits(numeral);
    if (!numeral_parse(text, 0, &other) || numeral_magnitude(&other) != magnitude ||
        numeral_significant_digits(&other) != count)
        return false;
    for (int64_t place = magnitude - count; place < magnitude; place++)
        if (digit_at(numeral, place) != digit_at(&other, place))
            return false;
    return true;
}

/* A float keeps a number if it gives the same digits back. The last of a double's 17 digits behind a point is noise,
 * which programs print in different ways. */
static bool float_keeps(const Numeral *numeral, double value, bool single)
{
    int64_t count = numeral_significant_digits(numeral);
    if (count <= (single ? FLT_DIG : DBL_DIG) || (!single && count <= DBL_DECIMAL_DIG && exceeds_scale(numeral, 0)))
        return true;
    char text[FLOAT_DIGITS_MAX + VALUE_TEXT_MAX];
    if (same_digits(numeral, (Text){text, (size_t)(print_float(text, value, single) - text)}))
        return true;
    char format[16];
    g_snprintf(format, sizeof format, "%%.%de", (int)MIN(count, FLOAT_DIGITS_MAX) - 1);
    return same_digits(numeral, text_from(g_ascii_formatd(text, sizeof text, format, value)));
}

static void store_float(Vector *vector, size_t row, double value)
{
    if (vector->type.kind == TYPE_REAL)
        VECTOR_AT(vector, float, row) = (float)value;
    else
        VECTOR_AT(vector, double, row) = value;
}

static const char *to_float(Vector *vector, size_t row, const Numeral *numeral, bool round)
{
    bool single = vector->type.kind == TYPE_REAL;
    double value = nearest_float(numeral, single);
    if (isinf(value) || (value == 0 && numeral_significant_digits(numeral) > 0))
        return OUT_OF_RANGE;
    store_float(vector, row, numeral->negative ? -value : value);
    return round || float_keeps(numeral, value, single) ? NULL : "has too many digits";
}

static const char *to_special_float(Vector *vector, size_t row, Text text)
{
    bool negative = text.length && *text.data == '-';
    if (negative || (text.length && *text.data == '+'))
        text = (Text){text.data + 1, text.length - 1};
    if (text_is_word(text, "nan"))
        store_float(vector, row, NAN);
    else if (text_is_word(text, "infinity") || text_is_word(text, "inf"))
        store_float(vector, row, negative ? -INFINITY : INFINITY);
    else
        return NOT_A_NUMBER;
    return NULL;
}

/* `text` without the first place that holds `part`, in `room`. */
static Text without(Text text, Text part, char room[SPELLED_NUMBER_MAX])
{
    part = text_trimmed(part);
    const char *at = part.length && text.length ? memmem(text.data, text.length, part.data, part.length) : NULL;
    if (!at || text.length > SPELLED_NUMBER_MAX)
        return text;
    Text before = text_trimmed((Text){text.data, (size_t)(at - text.data)});
    Text after = text_trimmed((Text){at + part.length, text.length - (size_t)(at - text.data) - part.length});
    if (before.length && after.length && g_ascii_isdigit(before.data[before.length - 1]) && *after.data != ')')
        return text;
    memmove(room, before.data, before.length);
    memmove(room + before.length, after.data, after.length);
    return (Text){room, before.length + after.length};
}

static bool parse_masked(Text text, const Spelling *spelling, Numeral *numeral, char room[SPELLED_NUMBER_MAX])
{
    NumberMask mask = number_mask_parse(spelling->format);
    char mark = mask.decimal_mark ? mask.decimal_mark : spelling->decimal_mark ? spelling->decimal_mark : '.';
    if (!numeral_parse(without(without(text, mask.prefix, room), mask.suffix, room), mark, numeral))
        return false;
    if (mask.implied && numeral->fraction.length == 0)
        numeral->exponent -= mask.scale;
    return true;
}

const char *number_from_text(Batch *batch, Vector *vector, size_t row, Text text, const Spelling *spelling)
{
    Numeral numeral;
    char room[SPELLED_NUMBER_MAX];
    bool parsed = spelling->format ? parse_masked(text, spelling, &numeral, room)
                                   : numeral_parse(text, spelling->decimal_mark, &numeral);
    if (type_is_float(vector->type))
        return parsed ? to_float(vector, row, &numeral, spelling->round) : to_special_float(vector, row, text);
    if (!parsed)
        return NOT_A_NUMBER;
    if (type_layout(vector->type) == LAYOUT_TEXT)
        return to_wide_decimal(batch, vector, row, &numeral, spelling->round);
    return to_fixed(vector, row, &numeral, spelling->round);
}
