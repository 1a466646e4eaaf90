#include "engine/encode.h"

#include "base/convert.h"
#include "engine/engine.h"

/* The most digits that DuckDB holds in 16 and in 32 bits. */
enum { DIGITS_INT16 = 4, DIGITS_INT32 = 9 };

enum { INLINE_BYTES = sizeof((duckdb_string_t){0}.value.inlined.inlined) };

duckdb_logical_type encoded_type(Type type)
{
    static const duckdb_type own[TYPE_KIND_COUNT] = {
        [TYPE_BOOLEAN] = DUCKDB_TYPE_BOOLEAN,
        [TYPE_SMALLINT] = DUCKDB_TYPE_SMALLINT,
        [TYPE_INTEGER] = DUCKDB_TYPE_INTEGER,
        [TYPE_BIGINT] = DUCKDB_TYPE_BIGINT,
        [TYPE_REAL] = DUCKDB_TYPE_FLOAT,
        [TYPE_DOUBLE] = DUCKDB_TYPE_DOUBLE,
        [TYPE_BLOB] = DUCKDB_TYPE_BLOB,
        [TYPE_DATE] = DUCKDB_TYPE_DATE,
        [TYPE_TIME] = DUCKDB_TYPE_TIME,
        [TYPE_TIMESTAMP] = DUCKDB_TYPE_TIMESTAMP,
        [TYPE_TIMESTAMPTZ] = DUCKDB_TYPE_TIMESTAMP_TZ,
        [TYPE_UUID] = DUCKDB_TYPE_UUID,
    };
    if (type.kind == TYPE_DECIMAL && type_layout(type) != LAYOUT_TEXT)
        return duckdb_create_decimal_type((uint8_t)type.size, (uint8_t)type.scale);
    duckdb_logical_type encoded = duckdb_create_logical_type(own[type.kind] ? own[type.kind] : DUCKDB_TYPE_VARCHAR);
    if (type.kind == TYPE_JSON)
        duckdb_logical_type_set_alias(encoded, "JSON");
    return encoded;
}

static void encode_validity(duckdb_vector out, const uint64_t *valid, size_t count)
{
    size_t words = (count + 63) / 64;
    uint64_t all = UINT64_MAX;
    for (size_t i = 0; i < words; i++)
        all &= valid[i];
    if (all == UINT64_MAX)
        return;
    duckdb_vector_ensure_validity_writable(out);
    memcpy(duckdb_vector_get_validity(out), valid, words * sizeof *valid);
}

/* Writing the strings directly spares a copy, and a second check of their UTF-8. */
static void encode_texts(duckdb_string_t *out, const Vector *vector, size_t first, size_t count, char **keep_at)
{
    memset(out, 0, count * sizeof *out);
    for (size_t i = 0; i < count; i++) {
        if (vector_is_null(vector, first + i))
            continue;
        Text text = VECTOR_AT(vector, Text, first + i);
        out[i].value.inlined.length = (uint32_t)text.length;
        if (text.length <= INLINE_BYTES) {
            if (text.length)
                memcpy(out[i].value.inlined.inlined, text.data, text.length);
            continue;
        }
        memcpy(out[i].value.pointer.prefix, text.data, sizeof out[i].value.pointer.prefix);
        out[i].value.pointer.ptr = *keep_at ? *keep_at : (char *)text.data;
        if (*keep_at)
            *keep_at = mempcpy(*keep_at, text.data, text.length);
    }
}

static void encode_fixed(void *out, const Vector *vector, size_t first, size_t count)
{
    Type type = vector->type;
    if (type.kind == TYPE_DECIMAL && type.size <= DIGITS_INT16) {
        for (size_t i = 0; i < count; i++)
            ((int16_t *)out)[i] = (int16_t)VECTOR_AT(vector, int64_t, first + i);
    } else if (type.kind == TYPE_DECIMAL && type.size <= DIGITS_INT32) {
        for (size_t i = 0; i < count; i++)
            ((int32_t *)out)[i] = (int32_t)VECTOR_AT(vector, int64_t, first + i);
    } else {
        size_t width = layout_width(type_layout(type));
        memcpy(out, (const char *)vector->values + first * width, count * width);
    }
    for (size_t i = 0; type.kind == TYPE_UUID && i < count; i++)
        ((duckdb_uhugeint *)out)[i].upper ^= UUID_FLIPPED_BIT;
}

static size_t long_text_bytes(const Batch *batch, size_t first, size_t count)
{
    size_t bytes = 0;
    for (const Vector *vector = batch->vectors; vector < batch->vectors + batch->width; vector++) {
        if (type_layout(vector->type) != LAYOUT_TEXT)
            continue;
        for (size_t row = first; row < first + count; row++)
            if (!vector_is_null(vector, row) && VECTOR_AT(vector, Text, row).length > INLINE_BYTES)
                bytes += VECTOR_AT(vector, Text, row).length;
    }
    return bytes;
}

bool engine_takes_misfit(const Column *column, Text text)
{
    return type_is_dated(column->type) && (text_is_word(text, "infinity") || text_is_word(text, "-infinity"));
}

static void encode_infinity(duckdb_vector out, Type type, size_t row, Text text)
{
    int sign = *text.data == '-' ? -1 : 1;
    if (type.kind == TYPE_DATE)
        ((int32_t *)duckdb_vector_get_data(out))[row] = sign * INT32_MAX;
    else
        ((int64_t *)duckdb_vector_get_data(out))[row] = sign * INT64_MAX;
    duckdb_validity_set_row_valid(duckdb_vector_get_validity(out), row);
}

void encode_chunk(duckdb_data_chunk chunk, const Batch *batch, size_t first, size_t count, GString *kept)
{
    char *keep_at = kept ? g_string_set_size(kept, long_text_bytes(batch, first, count))->str : NULL;
    for (guint column = 0; column < batch->width; column++) {
        const Vector *vector = &batch->vectors[column];
        duckdb_vector out = duckdb_data_chunk_get_vector(chunk, column);
        encode_validity(out, vector->valid + first / 64, count);
        if (type_layout(vector->type) == LAYOUT_TEXT)
            encode_texts(duckdb_vector_get_data(out), vector, first, count, &keep_at);
        else
            encode_fixed(duckdb_vector_get_data(out), vector, first, count);
    }
    for (guint i = 0; i < batch->misfits->len; i++) {
        const Misfit *misfit = &g_array_index(batch->misfits, Misfit, i);
        if (misfit->row >= first && misfit->row < first + count)
            encode_infinity(duckdb_data_chunk_get_vector(chunk, misfit->column), batch->vectors[misfit->column].type,
                            misfit->row - first, misfit->text);
    }
    duckdb_data_chunk_set_size(chunk, count);
}
