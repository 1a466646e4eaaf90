#include "drivers/sqlite/values.h"

#include "base/cell.h"
#include "base/convert/number.h"

#include <math.h>

#define LARGEST_EXACT_INTEGER (INT64_C(1) << 53)

LiteValue lite_value_of(sqlite3_value *value)
{
    LiteValue read = {.storage = sqlite3_value_type(value)};
    if (read.storage == SQLITE_INTEGER) {
        read.integer = sqlite3_value_int64(value);
    } else if (read.storage == SQLITE_FLOAT) {
        read.real = sqlite3_value_double(value);
    } else if (read.storage != SQLITE_NULL) {
        read.bytes = read.storage == SQLITE_TEXT ? (const char *)sqlite3_value_text(value) : sqlite3_value_blob(value);
        read.length = (uint32_t)sqlite3_value_bytes(value);
        if (!read.bytes)
            read.bytes = "";
    }
    return read;
}

Type lite_type_holding(unsigned classes)
{
    classes &= ~(1U << SQLITE_NULL);
    if (classes == 1U << SQLITE_INTEGER)
        return TYPE_OF(TYPE_BIGINT);
    if (classes == 1U << SQLITE_BLOB)
        return TYPE_OF(TYPE_BLOB);
    return TYPE_OF(classes && !(classes & (1U << SQLITE_TEXT | 1U << SQLITE_BLOB)) ? TYPE_DOUBLE : TYPE_TEXT);
}

static Text text_of(Batch *batch, TypeKind kind, void *value, GString *scratch)
{
    uint64_t valid = 1;
    value_append_text(g_string_truncate(scratch, 0), &(Vector){TYPE_OF(kind), value, &valid}, 0);
    return batch_keep(batch, scratch->str, scratch->len);
}

static void read_integer(Batch *batch, guint column, size_t row, int64_t integer, GString *scratch)
{
    Vector *vector = &batch->vectors[column];
    if (vector->type.kind == TYPE_BIGINT)
        VECTOR_AT(vector, int64_t, row) = integer;
    else if (vector->type.kind == TYPE_BOOLEAN && (integer == 0 || integer == 1))
        VECTOR_AT(vector, bool, row) = integer;
    else if (vector->type.kind == TYPE_DOUBLE && integer >= -LARGEST_EXACT_INTEGER && integer <= LARGEST_EXACT_INTEGER)
        VECTOR_AT(vector, double, row) = (double)integer;
    else if (!type_is_scaled(vector->type) || number_from_scaled(vector, row, integer, 0, false))
        batch_store_text(batch, column, row, text_of(batch, TYPE_BIGINT, &integer, scratch));
}

/* The usual case: it is the double that is nearest to a number of the column's scale. */
static bool read_nearest(Vector *vector, size_t row, double real)
{
    if (!type_is_scaled(vector->type) || vector->type.scale > LITE_EXACT_DIGITS)
        return false;
    double unit = (double)POWERS_OF_TEN[vector->type.scale];
    double scaled = nearbyint(real * unit);
    return fabs(scaled) < (double)POWERS_OF_TEN[LITE_EXACT_DIGITS] && scaled / unit == real &&
           !number_from_scaled(vector, row, (int64_t)scaled, vector->type.scale, false);
}

/* Sums and products in SQLite are off in their last bits, which it hides itself by showing 15 digits. */
static bool read_as_shown(Batch *batch, Vector *vector, size_t row, double real)
{
    if (vector->type.kind != TYPE_DECIMAL ||
        fabs(real) >= (double)POWERS_OF_TEN[LITE_EXACT_DIGITS] / pow(10, vector->type.scale))
        return false;
    char shown[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(shown, sizeof shown, "%.15g", real);
    return !value_from_text(batch, vector, row, batch_keep(batch, shown, strlen(shown)), NULL);
}

static void read_real(Batch *batch, guint column, size_t row, double real, GString *scratch)
{
    Vector *vector = &batch->vectors[column];
    if (vector->type.kind == TYPE_DOUBLE) {
        VECTOR_AT(vector, double, row) = real;
    } else if (vector->type.kind == TYPE_REAL && (double)(float)real == real) {
        VECTOR_AT(vector, float, row) = (float)real;
    } else if (!read_nearest(vector, row, real)) {
        Text text = text_of(batch, TYPE_DOUBLE, &real, scratch);
        if (value_from_text(batch, vector, row, text, NULL) && !read_as_shown(batch, vector, row, real))
            batch_add_misfit(batch, column, row, text.data, text.length);
    }
}

static void read_bytes(Batch *batch, guint column, size_t row, LiteValue value, GString *scratch)
{
    Vector *vector = &batch->vectors[column];
    Text text = {value.bytes, value.length};
    if (vector->type.kind == TYPE_BLOB) {
        VECTOR_AT(vector, Text, row) = text;
    } else if (value.storage == SQLITE_TEXT) {
        batch_store_text(batch, column, row, text);
    } else if (vector->type.kind == TYPE_UUID && text.length == sizeof(Int128)) {
        unsigned char *uuid = (unsigned char *)&VECTOR_AT(vector, Int128, row);
        for (size_t i = 0; i < text.length; i++)
            uuid[i] = (unsigned char)text.data[text.length - 1 - i];
    } else {
        Text hex = text_of(batch, TYPE_BLOB, &text, scratch);
        batch_add_misfit(batch, column, row, hex.data, hex.length);
    }
}

void lite_value_read(Batch *batch, guint column, size_t row, LiteValue value, GString *scratch)
{
    if (value.storage == SQLITE_INTEGER)
        read_integer(batch, column, row, value.integer, scratch);
    else if (value.storage == SQLITE_FLOAT)
        read_real(batch, column, row, value.real, scratch);
    else if (value.storage == SQLITE_NULL)
        vector_set_null(&batch->vectors[column], row);
    else
        read_bytes(batch, column, row, value, scratch);
}

static LiteValue as_integer(int64_t integer)
{
    return (LiteValue){.storage = SQLITE_INTEGER, .integer = integer};
}

static LiteValue as_real(double real)
{
    return (LiteValue){.storage = SQLITE_FLOAT, .real = real};
}

static LiteValue as_bytes(int storage, Text text)
{
    return (LiteValue){
        .storage = storage, .length = (uint32_t)MIN(text.length, INT_MAX), .bytes = text.length ? text.data : ""};
}

LiteValue lite_value_write(const Vector *vector, size_t row, Batch *heap, GString *scratch)
{
    if (vector_is_null(vector, row))
        return (LiteValue){.storage = SQLITE_NULL};
    Type type = vector->type;
    switch (type.kind) {
    case TYPE_BOOLEAN:
        return as_integer(VECTOR_AT(vector, bool, row));
    case TYPE_SMALLINT:
        return as_integer(VECTOR_AT(vector, int16_t, row));
    case TYPE_INTEGER:
        return as_integer(VECTOR_AT(vector, int32_t, row));
    case TYPE_BIGINT:
        return as_integer(VECTOR_AT(vector, int64_t, row));
    case TYPE_DOUBLE:
        return as_real(VECTOR_AT(vector, double, row));
    case TYPE_REAL:
        return as_real(VECTOR_AT(vector, float, row));
    case TYPE_BLOB:
        return as_bytes(SQLITE_BLOB, VECTOR_AT(vector, Text, row));
    case TYPE_TEXT:
    case TYPE_JSON:
        return as_bytes(SQLITE_TEXT, VECTOR_AT(vector, Text, row));
    default:
        break;
    }
    if (type.kind == TYPE_DECIMAL && type.size > 0 && type.size <= LITE_EXACT_DIGITS) {
        int64_t scaled = VECTOR_AT(vector, int64_t, row);
        return type.scale ? as_real((double)scaled / (double)POWERS_OF_TEN[type.scale]) : as_integer(scaled);
    }
    value_append_text(g_string_truncate(scratch, 0), vector, row);
    return as_bytes(SQLITE_TEXT, batch_keep(heap, scratch->str, scratch->len));
}
