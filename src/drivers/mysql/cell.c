#include "drivers/mysql/cell.h"

#include "base/cell.h"
#include "base/convert/number.h"

#include <string.h>

enum { BINARY_CHARSET = 63, BYTES_PER_CHARACTER = 4, FRACTION_DIGITS = 6, FIRST_BUFFER = 256 };

static CellKind kind_of(const MYSQL_FIELD *field)
{
    switch (field->type) {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
    case MYSQL_TYPE_YEAR:
        return CELL_INTEGER;
    case MYSQL_TYPE_FLOAT:
        return CELL_FLOAT;
    case MYSQL_TYPE_DOUBLE:
        return CELL_DOUBLE;
    case MYSQL_TYPE_DATE:
    case MYSQL_TYPE_TIME:
    case MYSQL_TYPE_DATETIME:
    case MYSQL_TYPE_TIMESTAMP:
        return CELL_MOMENT;
    case MYSQL_TYPE_BIT:
        return CELL_BITS;
    case MYSQL_TYPE_NEWDECIMAL:
    case MYSQL_TYPE_JSON:
    case MYSQL_TYPE_NULL:
        return CELL_TEXT;
    default:
        return field->charsetnr == BINARY_CHARSET ? CELL_BYTES : CELL_TEXT;
    }
}

/* A result does not tell how its text is stored, so it may not be UTF-8 there. */
static const char *spelled_text(Arena *arena, const MYSQL_FIELD *field)
{
    MARIADB_CONST_STRING name = {0};
    mariadb_field_attr(&name, field, MARIADB_FIELD_ATTR_DATA_TYPE_NAME);
    if (name.length == strlen("uuid") && memcmp(name.str, "uuid", name.length) == 0)
        return "uuid";
    bool bounded = field->type == MYSQL_TYPE_VAR_STRING || field->type == MYSQL_TYPE_STRING;
    unsigned long size = field->length / BYTES_PER_CHARACTER;
    return bounded && size ? arena_printf(arena, "varchar(%lu) recoded", size) : "longtext recoded";
}

/* As the catalog would. */
static const char *spelled(Arena *arena, const MYSQL_FIELD *field)
{
    static const char *const PLAIN[] = {
        [MYSQL_TYPE_TINY] = "tinyint", [MYSQL_TYPE_SHORT] = "smallint",  [MYSQL_TYPE_INT24] = "mediumint",
        [MYSQL_TYPE_LONG] = "int",     [MYSQL_TYPE_LONGLONG] = "bigint", [MYSQL_TYPE_YEAR] = "year",
        [MYSQL_TYPE_FLOAT] = "float",  [MYSQL_TYPE_DOUBLE] = "double",   [MYSQL_TYPE_DATE] = "date",
    };
    bool is_unsigned = field->flags & UNSIGNED_FLAG;
    unsigned digits = MIN(field->decimals, FRACTION_DIGITS);
    if (field->type == MYSQL_TYPE_TINY && field->length == 1 && !is_unsigned)
        return "tinyint(1)";
    if (field->type < G_N_ELEMENTS(PLAIN) && PLAIN[field->type]) {
        bool says_sign = is_unsigned && kind_of(field) == CELL_INTEGER && field->type != MYSQL_TYPE_YEAR;
        return arena_printf(arena, "%s%s", PLAIN[field->type], says_sign ? " unsigned" : "");
    }
    switch (field->type) {
    case MYSQL_TYPE_NEWDECIMAL: /* the length counts the point and the sign */
        return arena_printf(arena, "decimal(%lu,%u)",
                            CLAMP(field->length - (field->decimals > 0) - !is_unsigned, MAX(field->decimals, 1), 65),
                            field->decimals);
    case MYSQL_TYPE_TIME:
        return arena_printf(arena, "time(%u)", digits);
    case MYSQL_TYPE_DATETIME:
    case MYSQL_TYPE_TIMESTAMP:
        return arena_printf(arena, "datetime(%u)", digits);
    case MYSQL_TYPE_BIT:
        return arena_printf(arena, "bit(%lu)", field->length);
    case MYSQL_TYPE_JSON:
        return "json";
    default:
        return kind_of(field) == CELL_BYTES ? "longblob" : spelled_text(arena, field);
    }
}

Column *cell_column(Arena *arena, const Dialect *dialect, const MYSQL_FIELD *field)
{
    Column *column = column_new(arena, field->name, TYPE_OF(TYPE_TEXT));
    sql_read_type(arena, dialect, spelled(arena, field), column);
    /* A result does not tell its columns' collations, and most are loose. */
    column->loose_text = column->type.kind == TYPE_TEXT;
    return column;
}

void cell_bind(Cell *cell, Arena *arena, const MYSQL_FIELD *field, MYSQL_BIND *bind)
{
    *cell = (Cell){.kind = kind_of(field), .type = field->type, .is_unsigned = field->flags & UNSIGNED_FLAG};
    *bind = (MYSQL_BIND){.buffer_type = cell->kind == CELL_INTEGER ? MYSQL_TYPE_LONGLONG : field->type,
                         .buffer = &cell->integer,
                         .is_unsigned = (my_bool)cell->is_unsigned,
                         .length = &cell->length,
                         .is_null = &cell->is_null,
                         .error = &cell->is_cut};
    if (cell->kind < CELL_BITS)
        return;
    cell->bytes = g_string_set_size(arena_string(arena), FIRST_BUFFER);
    bind->buffer_type = MYSQL_TYPE_BLOB;
    bind->buffer = cell->bytes->str;
    bind->buffer_length = cell->bytes->len;
}

static void store_integer(Batch *batch, guint column, size_t row, int64_t value, bool is_unsigned)
{
    Vector *vector = &batch->vectors[column];
    Int128 number = is_unsigned ? (Int128)(uint64_t)value : value;
    if (vector->type.kind == TYPE_BOOLEAN && (value == 0 || value == 1)) {
        VECTOR_AT(vector, bool, row) = value;
        return;
    }
    bool is_exact = type_as_decimal(vector->type).kind == TYPE_DECIMAL && type_layout(vector->type) != LAYOUT_TEXT;
    if (is_exact && !number_from_scaled(vector, row, number, 0, false))
        return;
    char text[VALUE_TEXT_MAX];
    batch_store_text(batch, column, row, batch_keep(batch, text, print_scaled(text, number, 0) - text));
}

static void store_bits(Batch *batch, guint column, size_t row, Text bytes)
{
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.length; i++)
        value = value << 8 | (guchar)bytes.data[i];
    store_integer(batch, column, row, (int64_t)value, true);
}

/* The server computes with doubles even where all operands are floats. */
static void store_double(Batch *batch, guint column, size_t row, double value)
{
    Vector *vector = &batch->vectors[column];
    if (vector->type.kind == TYPE_DOUBLE)
        VECTOR_AT(vector, double, row) = value;
    else if (vector->type.kind == TYPE_REAL && (double)(float)value == value)
        VECTOR_AT(vector, float, row) = (float)value;
    else
        batch_store_value(batch, column, row, TYPE_DOUBLE, &value);
}

static void store_moment_as_text(Batch *batch, guint column, size_t row, const Cell *cell)
{
    const MYSQL_TIME *moment = &cell->moment;
    g_autoptr(GString) text = g_string_new(moment->neg ? "-" : "");
    if (cell->type != MYSQL_TYPE_TIME)
        g_string_append_printf(text, "%04u-%02u-%02u%s", moment->year, moment->month, moment->day,
                               cell->type == MYSQL_TYPE_DATE ? "" : " ");
    if (cell->type != MYSQL_TYPE_DATE)
        g_string_append_printf(text, "%02u:%02u:%02u", moment->hour, moment->minute, moment->second);
    if (moment->second_part) {
        g_string_append_printf(text, ".%06lu", moment->second_part);
        while (text->str[text->len - 1] == '0')
            g_string_truncate(text, text->len - 1);
    }
    batch_store_text(batch, column, row, batch_keep(batch, text->str, text->len));
}

static void store_moment(Batch *batch, guint column, size_t row, const Cell *cell)
{
    const MYSQL_TIME *moment = &cell->moment;
    Vector *vector = &batch->vectors[column];
    TypeKind kind = moment->second_part % POWERS_OF_TEN[vector->type.coarse] ? TYPE_UNKNOWN : vector->type.kind;
    int64_t time =
        ((moment->hour * INT64_C(60) + moment->minute) * 60 + moment->second) * G_USEC_PER_SEC + moment->second_part;
    bool dated = g_date_valid_dmy(moment->day, moment->month, moment->year);
    int32_t days = dated ? days_from_civil((int)moment->year, (int)moment->month, (int)moment->day) : 0;
    if (dated && kind == TYPE_DATE && time == 0)
        VECTOR_AT(vector, int32_t, row) = days;
    else if (dated && (kind == TYPE_TIMESTAMP || kind == TYPE_TIMESTAMPTZ))
        VECTOR_AT(vector, int64_t, row) = days * G_TIME_SPAN_DAY + time;
    else if (cell->type == MYSQL_TYPE_TIME && kind == TYPE_TIME && !moment->neg && time < G_TIME_SPAN_DAY)
        VECTOR_AT(vector, int64_t, row) = time;
    else
        store_moment_as_text(batch, column, row, cell);
}

static void store_bytes(Batch *batch, guint column, size_t row, Text bytes, bool is_text)
{
    Vector *vector = &batch->vectors[column];
    if (vector->type.kind == TYPE_BLOB)
        VECTOR_AT(vector, Text, row) = batch_keep(batch, bytes.data, bytes.length);
    else if (is_text || g_utf8_validate_len(bytes.data, bytes.length, NULL))
        batch_store_text(batch, column, row, batch_keep(batch, bytes.data, bytes.length));
    else
        batch_store_value(batch, column, row, TYPE_BLOB, &bytes);
}

void cell_store(const Cell *cell, Batch *batch, guint column, size_t row)
{
    Vector *vector = &batch->vectors[column];
    if (cell->is_null)
        vector_set_null(vector, row);
    else if (cell->kind == CELL_INTEGER)
        store_integer(batch, column, row, cell->integer, cell->is_unsigned);
    else if (cell->kind == CELL_MOMENT)
        store_moment(batch, column, row, cell);
    else if (cell->kind == CELL_DOUBLE)
        store_double(batch, column, row, cell->number);
    else if (cell->kind == CELL_FLOAT && vector->type.kind == TYPE_REAL)
        VECTOR_AT(vector, float, row) = cell->real;
    else if (cell->kind == CELL_FLOAT)
        batch_store_value(batch, column, row, TYPE_REAL, &cell->real);
    else if (cell->kind == CELL_BITS)
        store_bits(batch, column, row, (Text){cell->bytes->str, cell->length});
    else
        store_bytes(batch, column, row, (Text){cell->bytes->str, cell->length}, cell->kind == CELL_TEXT);
}
