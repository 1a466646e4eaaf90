/* Whole columns of plainly written values, with one tight loop for each type. */
#include "base/convert/plain.h"

#include "base/convert/number.h"

#include <float.h>

typedef struct {
    Vector vector;
    char mark;
    bool mark_in_doubt;
} Plain;

typedef bool (*PlainStore)(const Plain *plain, size_t row, Text text);

static inline bool read_integer(Text text, int64_t *value)
{
    bool negative = text.length && *text.data == '-';
    uint64_t digits;
    if (!plain_digits(text.data + negative, text.length - negative, &digits))
        return false;
    *value = negative ? -(int64_t)digits : (int64_t)digits;
    return true;
}

static inline bool store_smallint(const Plain *plain, size_t row, Text text)
{
    int64_t value;
    return read_integer(text, &value) && (VECTOR_AT(&plain->vector, int16_t, row) = (int16_t)value) == value;
}

static inline bool store_integer(const Plain *plain, size_t row, Text text)
{
    int64_t value;
    return read_integer(text, &value) && (VECTOR_AT(&plain->vector, int32_t, row) = (int32_t)value) == value;
}

static inline bool store_bigint(const Plain *plain, size_t row, Text text)
{
    return read_integer(text, &VECTOR_AT(&plain->vector, int64_t, row));
}

static inline bool read_number(const Plain *plain, Text text, PlainNumber *number)
{
    return plain_number(text, plain->mark, number) && !(plain->mark_in_doubt && plain_number_may_be_grouped(number));
}

static inline bool store_decimal(const Plain *plain, size_t row, Text text)
{
    Type type = plain->vector.type;
    PlainNumber number;
    if (!read_number(plain, text, &number) || number.fraction_digits > (size_t)type.scale ||
        (int64_t)number.whole >= POWERS_OF_TEN[MIN(type.size - type.scale, DECIMAL_MAX_NARROW)])
        return false;
    Int128 value = (Int128)number.whole * POWERS_OF_TEN[type.scale] +
                   (int64_t)number.fraction * POWERS_OF_TEN[(size_t)type.scale - number.fraction_digits];
    if (type.size <= DECIMAL_MAX_NARROW)
        VECTOR_AT(&plain->vector, int64_t, row) = (int64_t)(number.negative ? -value : value);
    else
        VECTOR_AT(&plain->vector, Int128, row) = number.negative ? -value : value;
    return true;
}

/* A quotient of two exact doubles is the nearest double. */
static inline bool store_double(const Plain *plain, size_t row, Text text)
{
    PlainNumber number;
    if (!read_number(plain, text, &number) || number.whole_digits + number.fraction_digits > DBL_DIG)
        return false;
    int64_t unit = POWERS_OF_TEN[number.fraction_digits];
    double value = (double)((int64_t)number.whole * unit + (int64_t)number.fraction) / (double)unit;
    VECTOR_AT(&plain->vector, double, row) = number.negative ? -value : value;
    return true;
}

static inline bool store_date(const Plain *plain, size_t row, Text text)
{
    return text.length == PLAIN_DATE_LENGTH && plain_date(text.data, &VECTOR_AT(&plain->vector, int32_t, row));
}

static inline bool store_timestamp(const Plain *plain, size_t row, Text text)
{
    bool zoned;
    int64_t *micros = &VECTOR_AT(&plain->vector, int64_t, row);
    int coarse = plain->vector.type.coarse;
    return plain_timestamp(text, micros, &zoned) && (!coarse || *micros % POWERS_OF_TEN[coarse] == 0);
}

static inline bool store_text(const Plain *plain, size_t row, Text text)
{
    VECTOR_AT(&plain->vector, Text, row) = text;
    return plain->vector.type.size == 0 || text.length <= (size_t)plain->vector.type.size;
}

static inline bool store_nothing(G_GNUC_UNUSED const Plain *plain, G_GNUC_UNUSED size_t row, G_GNUC_UNUSED Text text)
{
    return false;
}

G_ALWAYS_INLINE static inline size_t run(const Plain *plain, const Vector *texts, size_t row, size_t rows,
                                         PlainStore store)
{
    const Vector from = *texts;
    while (row < rows && (vector_is_null(&from, row) || store(plain, row, VECTOR_AT(&from, Text, row))))
        row++;
    return row;
}

size_t values_from_plain_text(Vector *vector, const Vector *texts, size_t row, size_t rows, char decimal_mark)
{
    const Plain plain = {*vector, decimal_mark ? decimal_mark : '.', !decimal_mark};
    switch (vector->type.kind) {
    case TYPE_SMALLINT:
        return run(&plain, texts, row, rows, store_smallint);
    case TYPE_INTEGER:
        return run(&plain, texts, row, rows, store_integer);
    case TYPE_BIGINT:
        return run(&plain, texts, row, rows, store_bigint);
    case TYPE_DECIMAL:
        if (type_layout(vector->type) == LAYOUT_TEXT || vector->type.scale > DECIMAL_MAX_NARROW)
            break;
        return run(&plain, texts, row, rows, store_decimal);
    case TYPE_DOUBLE:
        return run(&plain, texts, row, rows, store_double);
    case TYPE_DATE:
        return run(&plain, texts, row, rows, store_date);
    case TYPE_TIMESTAMP:
    case TYPE_TIMESTAMPTZ:
        return run(&plain, texts, row, rows, store_timestamp);
    case TYPE_TEXT:
        return run(&plain, texts, row, rows, store_text);
    default:
        break;
    }
    return run(&plain, texts, row, rows, store_nothing);
}
