#include "engine/decode.h"

#include "base/cell.h"
#include "base/convert/moment.h"
#include "base/convert/number.h"
#include "engine/encode.h"
#include "engine/link.h"

#include <string.h>

enum { DIGITS_UBIGINT = 20 };

/* Microseconds for one unit of a timestamp; negative: units in a microsecond. */
static int64_t unit_of(duckdb_type id)
{
    switch (id) {
    case DUCKDB_TYPE_TIMESTAMP_S:
        return MICROS_PER_SECOND;
    case DUCKDB_TYPE_TIMESTAMP_MS:
        return 1000;
    case DUCKDB_TYPE_TIMESTAMP_NS:
        return -1000;
    default:
        return 1;
    }
}

static Stored stored_plainly(duckdb_type id)
{
    static const struct {
        duckdb_type id, storage;
        Type type;
    } known[] = {
        {DUCKDB_TYPE_BOOLEAN, DUCKDB_TYPE_INVALID, {.kind = TYPE_BOOLEAN}},
        {DUCKDB_TYPE_TINYINT, DUCKDB_TYPE_TINYINT, {.kind = TYPE_SMALLINT}},
        {DUCKDB_TYPE_SMALLINT, DUCKDB_TYPE_SMALLINT, {.kind = TYPE_SMALLINT}},
        {DUCKDB_TYPE_INTEGER, DUCKDB_TYPE_INTEGER, {.kind = TYPE_INTEGER}},
        {DUCKDB_TYPE_BIGINT, DUCKDB_TYPE_BIGINT, {.kind = TYPE_BIGINT}},
        {DUCKDB_TYPE_HUGEINT, DUCKDB_TYPE_HUGEINT, {.kind = TYPE_DECIMAL, .size = DECIMAL_MAX_FIXED}},
        {DUCKDB_TYPE_UTINYINT, DUCKDB_TYPE_UTINYINT, {.kind = TYPE_SMALLINT}},
        {DUCKDB_TYPE_USMALLINT, DUCKDB_TYPE_USMALLINT, {.kind = TYPE_INTEGER}},
        {DUCKDB_TYPE_UINTEGER, DUCKDB_TYPE_UINTEGER, {.kind = TYPE_BIGINT}},
        {DUCKDB_TYPE_UBIGINT, DUCKDB_TYPE_UBIGINT, {.kind = TYPE_DECIMAL, .size = DIGITS_UBIGINT}},
        {DUCKDB_TYPE_FLOAT, DUCKDB_TYPE_INVALID, {.kind = TYPE_REAL}},
        {DUCKDB_TYPE_DOUBLE, DUCKDB_TYPE_INVALID, {.kind = TYPE_DOUBLE}},
        {DUCKDB_TYPE_VARCHAR, DUCKDB_TYPE_INVALID, {.kind = TYPE_TEXT}},
        {DUCKDB_TYPE_BLOB, DUCKDB_TYPE_INVALID, {.kind = TYPE_BLOB}},
        {DUCKDB_TYPE_UUID, DUCKDB_TYPE_INVALID, {.kind = TYPE_UUID}},
        {DUCKDB_TYPE_DATE, DUCKDB_TYPE_INTEGER, {.kind = TYPE_DATE}},
        {DUCKDB_TYPE_TIME, DUCKDB_TYPE_BIGINT, {.kind = TYPE_TIME}},
        {DUCKDB_TYPE_TIMESTAMP, DUCKDB_TYPE_BIGINT, {.kind = TYPE_TIMESTAMP}},
        {DUCKDB_TYPE_TIMESTAMP_S, DUCKDB_TYPE_BIGINT, {.kind = TYPE_TIMESTAMP}},
        {DUCKDB_TYPE_TIMESTAMP_MS, DUCKDB_TYPE_BIGINT, {.kind = TYPE_TIMESTAMP}},
        {DUCKDB_TYPE_TIMESTAMP_NS, DUCKDB_TYPE_BIGINT, {.kind = TYPE_TIMESTAMP}},
        {DUCKDB_TYPE_TIMESTAMP_TZ, DUCKDB_TYPE_BIGINT, {.kind = TYPE_TIMESTAMPTZ}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (known[i].id == id)
            return (Stored){id, known[i].storage, known[i].type, RECAST_NONE};
    return (Stored){DUCKDB_TYPE_VARCHAR, DUCKDB_TYPE_INVALID, TYPE_OF(TYPE_TEXT), RECAST_TEXT};
}

Stored stored_as(duckdb_logical_type type)
{
    /* Newer than the oldest header that Weir builds with. */
    enum { TYPE_VARIANT = 41 };
    duckdb_type id = duckdb_get_type_id(type);
    switch ((int)id) {
    case DUCKDB_TYPE_DECIMAL:
        return (Stored){id, duckdb_decimal_internal_type(type),
                        DECIMAL_OF(duckdb_decimal_width(type), duckdb_decimal_scale(type)), RECAST_NONE};
    case DUCKDB_TYPE_LIST:
    case DUCKDB_TYPE_ARRAY:
    case DUCKDB_TYPE_STRUCT:
    case DUCKDB_TYPE_MAP:
    case DUCKDB_TYPE_UNION:
    case TYPE_VARIANT:
        return (Stored){DUCKDB_TYPE_VARCHAR, DUCKDB_TYPE_INVALID, TYPE_OF(TYPE_JSON), RECAST_JSON};
    default:
        break;
    }
    Stored stored = stored_plainly(id);
    char *alias = duckdb_logical_type_get_alias(type);
    if (id == DUCKDB_TYPE_VARCHAR && g_strcmp0(alias, "JSON") == 0)
        stored.type.kind = TYPE_JSON;
    duckdb_free(alias);
    return stored;
}

/* One column on its way into a batch. */
typedef struct {
    Batch *batch;
    guint column;
    const void *values;
    const Stored *stored;
} Decoding;

static inline Int128 integer_at(const void *values, duckdb_type storage, size_t row)
{
    Int128 wide;
    switch (storage) {
    case DUCKDB_TYPE_TINYINT:
        return ((const int8_t *)values)[row];
    case DUCKDB_TYPE_SMALLINT:
        return ((const int16_t *)values)[row];
    case DUCKDB_TYPE_INTEGER:
        return ((const int32_t *)values)[row];
    case DUCKDB_TYPE_BIGINT:
        return ((const int64_t *)values)[row];
    case DUCKDB_TYPE_UTINYINT:
        return ((const uint8_t *)values)[row];
    case DUCKDB_TYPE_USMALLINT:
        return ((const uint16_t *)values)[row];
    case DUCKDB_TYPE_UINTEGER:
        return ((const uint32_t *)values)[row];
    case DUCKDB_TYPE_UBIGINT:
        return ((const uint64_t *)values)[row];
    default:
        memcpy(&wide, (const duckdb_hugeint *)values + row, sizeof wide);
        return wide;
    }
}

static duckdb_value value_of(const Stored *stored, Int128 number)
{
    duckdb_hugeint wide = {(uint64_t)number, (int64_t)(number >> 64)};
    int64_t units = (int64_t)number;
    switch (stored->id) {
    case DUCKDB_TYPE_DATE:
        return duckdb_create_date((duckdb_date){(int32_t)number});
    case DUCKDB_TYPE_TIME:
        return duckdb_create_time((duckdb_time){units});
    case DUCKDB_TYPE_TIMESTAMP:
        return duckdb_create_timestamp((duckdb_timestamp){units});
    case DUCKDB_TYPE_TIMESTAMP_TZ:
        return duckdb_create_timestamp_tz((duckdb_timestamp){units});
    case DUCKDB_TYPE_TIMESTAMP_S:
        return duckdb_create_timestamp_s((duckdb_timestamp_s){units});
    case DUCKDB_TYPE_TIMESTAMP_MS:
        return duckdb_create_timestamp_ms((duckdb_timestamp_ms){units});
    case DUCKDB_TYPE_TIMESTAMP_NS:
        return duckdb_create_timestamp_ns((duckdb_timestamp_ns){units});
    case DUCKDB_TYPE_DECIMAL:
        return duckdb_create_decimal((duckdb_decimal){(uint8_t)stored->type.size, (uint8_t)stored->type.scale, wide});
    default:
        return duckdb_create_hugeint(wide);
    }
}

/* The slow way, for a value outside the plain range of the batch's type. */
static void store_by_text(const Decoding *decoding, size_t row, Int128 number)
{
    g_auto(duckdb_value) value = value_of(decoding->stored, number);
    char *text = duckdb_get_varchar(value);
    batch_store_text(decoding->batch, decoding->column, row, batch_keep(decoding->batch, text, strlen(text)));
    duckdb_free(text);
}

static void range_of(Type type, Int128 *least, Int128 *most)
{
    *least = 0;
    if (type.kind == TYPE_DATE) {
        *least = DATE_FIRST;
        *most = DATE_LAST;
    } else if (type_is_dated(type)) {
        *least = (Int128)DATE_FIRST * MICROS_PER_DAY;
        *most = ((Int128)DATE_LAST + 1) * MICROS_PER_DAY - 1;
    } else if (type.kind == TYPE_TIME) {
        *most = MICROS_PER_DAY - 1;
    } else if (type.kind == TYPE_DECIMAL) {
        *most = power_of_ten(type.size) - 1;
        *least = -*most;
    } else {
        *most = ((Int128)1 << (layout_width(type_layout(type)) * 8 - 1)) - 1;
        *least = -*most - 1;
    }
}

static inline void store_integer(Vector *out, Layout layout, size_t row, Int128 number)
{
    if (layout == LAYOUT_INT64)
        VECTOR_AT(out, int64_t, row) = (int64_t)number;
    else if (layout == LAYOUT_INT32)
        VECTOR_AT(out, int32_t, row) = (int32_t)number;
    else if (layout == LAYOUT_INT16)
        VECTOR_AT(out, int16_t, row) = (int16_t)number;
    else
        VECTOR_AT(out, Int128, row) = number;
}

/* A row that takes the slow way is left NULL in `out`, unless that is the batch's own vector. */
static void decode_integers(const Decoding *decoding, Vector *out)
{
    Int128 least, most;
    range_of(out->type, &least, &most);
    const Layout layout = type_layout(out->type);
    const duckdb_type storage = decoding->stored->storage;
    const int64_t unit = unit_of(decoding->stored->id);
    const bool is_final = out == &decoding->batch->vectors[decoding->column];
    for (size_t row = 0, rows = decoding->batch->rows; row < rows; row++) {
        if (vector_is_null(out, row))
            continue;
        Int128 raw = integer_at(decoding->values, storage, row);
        Int128 number = unit == 1 ? raw : unit > 0 ? raw * unit : (int64_t)raw / -unit;
        if (G_LIKELY(number >= least && number <= most && (unit > 0 || number * -unit == raw))) {
            store_integer(out, layout, row, number);
            continue;
        }
        store_by_text(decoding, row, raw);
        if (!is_final)
            vector_set_null(out, row);
    }
}

/* DuckDB writes .5, NaN and Infinity into JSON, which has no such numbers. */
static Text mended_json(Batch *batch, Text json)
{
    g_autoptr(GString) mended = NULL;
    const char *copied = json.data, *end = json.data + json.length;
    for (const char *at = json.data; at < end; at++) {
        if (*at == '"') {
            for (at++; at < end && *at != '"'; at++)
                at += *at == '\\';
            continue;
        }
        bool lacks_zero = *at == '.' && (at == json.data || !g_ascii_isdigit(at[-1]));
        bool is_word = *at == 'N' || *at == 'I' || (*at == '-' && at + 1 < end && (at[1] == 'I' || at[1] == 'N'));
        if (!lacks_zero && !is_word)
            continue;
        mended = g_string_append_len(mended ? mended : g_string_new(NULL), copied, at - copied);
        copied = at;
        if (lacks_zero) {
            g_string_append_c(mended, '0');
            continue;
        }
        while (at + 1 < end && g_ascii_isalpha(at[1]))
            at++;
        g_string_append_printf(mended, "\"%.*s\"", (int)(at + 1 - copied), copied);
        copied = at + 1;
    }
    if (!mended)
        return json;
    g_string_append_len(mended, copied, end - copied);
    return batch_keep(batch, mended->str, mended->len);
}

static void decode_texts(const Decoding *decoding, Vector *out)
{
    const duckdb_string_t *strings = decoding->values;
    const bool is_json = decoding->stored->recast == RECAST_JSON;
    for (size_t row = 0, rows = decoding->batch->rows; row < rows; row++) {
        if (vector_is_null(out, row))
            continue;
        Text text = decode_string(&strings[row]);
        VECTOR_AT(out, Text, row) = is_json ? mended_json(decoding->batch, text) : text;
    }
}

static void decode_values(const Decoding *decoding, Vector *out)
{
    size_t rows = decoding->batch->rows;
    if (decoding->stored->storage != DUCKDB_TYPE_INVALID) {
        decode_integers(decoding, out);
    } else if (type_layout(out->type) == LAYOUT_TEXT) {
        decode_texts(decoding, out);
    } else {
        memcpy(out->values, decoding->values, rows * layout_width(type_layout(out->type)));
        for (size_t row = 0; out->type.kind == TYPE_UUID && row < rows; row++)
            VECTOR_AT(out, duckdb_uhugeint, row).upper ^= UUID_FLIPPED_BIT;
    }
}

/* Whether values of `from` need at most a check of their range to be values of `to`. */
static bool is_direct(Type from, Type to)
{
    if (type_is_scaled(from))
        return type_is_scaled(to) && from.scale == to.scale;
    if (to.kind == TYPE_TEXT && !to.size && from.kind == TYPE_JSON)
        return true;
    return from.kind == to.kind && !to.size && !to.coarse;
}

static void decode_by_text(const Decoding *decoding)
{
    Batch *batch = decoding->batch;
    g_autofree void *values = g_malloc_n(batch->rows, layout_width(type_layout(decoding->stored->type)));
    g_autofree uint64_t *valid = g_memdup2(batch->vectors[decoding->column].valid, validity_bytes(batch->rows));
    Vector own = {decoding->stored->type, values, valid};
    decode_values(decoding, &own);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t row = 0; row < batch->rows; row++) {
        if (vector_is_null(&own, row))
            continue;
        value_append_text(g_string_truncate(text, 0), &own, row);
        batch_store_text(batch, decoding->column, row, batch_keep(batch, text->str, text->len));
    }
}

void decode_vector(Batch *batch, guint column, duckdb_vector vector, const Stored *stored)
{
    Vector *out = &batch->vectors[column];
    const uint64_t *valid = duckdb_vector_get_validity(vector);
    if (valid)
        memcpy(out->valid, valid, validity_bytes(batch->rows));
    Decoding decoding = {batch, column, duckdb_vector_get_data(vector), stored};
    if (is_direct(stored->type, out->type))
        decode_values(&decoding, out);
    else
        decode_by_text(&decoding);
}
