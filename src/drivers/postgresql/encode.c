/* From a batch to COPY's rows. */
#include "drivers/postgresql/wire.h"

#include "base/convert/number.h"
#include "drivers/postgresql/calendar.h"
#include "drivers/postgresql/numeric.h"
#include "drivers/tabbed.h"

/* No less than the batch takes, so that encoding needs no checks. */
static size_t room_for(const Batch *batch)
{
    size_t room = batch->rows * (2 + (size_t)batch->width * (4 + NUMERIC_MAX_FIXED_BYTES));
    for (guint column = 0; column < batch->width; column++) {
        const Vector *vector = &batch->vectors[column];
        if (type_layout(vector->type) != LAYOUT_TEXT)
            continue;
        for (size_t row = 0; row < batch->rows; row++)
            room += vector_is_null(vector, row) ? 0 : VECTOR_AT(vector, Text, row).length;
    }
    return room;
}

static char *put_numeric(char *at, const Vector *vector, size_t row)
{
    Layout layout = type_layout(vector->type);
    return layout == LAYOUT_TEXT ? numeric_from_text(at, VECTOR_AT(vector, Text, row))
                                 : numeric_from_scaled(at, number_scaled(vector, layout, row), vector->type.scale);
}

static inline char *put_text(char *at, Text text)
{
    return text.length ? mempcpy(at, text.data, text.length) : at;
}

static inline char *put_value(char *at, Wire wire, const Vector *vector, size_t row)
{
    uint32_t bits32 = 0;
    uint64_t bits64 = 0;
    switch (wire) {
    case WIRE_JSONB: /* a version, then the text */
        *at = 1;
        return put_text(at + 1, VECTOR_AT(vector, Text, row));
    case WIRE_BOOL:
        *at = (char)VECTOR_AT(vector, bool, row);
        return at + 1;
    case WIRE_INT16:
        return wire_put16(at, VECTOR_AT(vector, uint16_t, row));
    case WIRE_INT32:
        memcpy(&bits32, &VECTOR_AT(vector, uint32_t, row), sizeof bits32);
        return wire_put32(at, bits32);
    case WIRE_INT64:
    case WIRE_TIME:
        memcpy(&bits64, &VECTOR_AT(vector, uint64_t, row), sizeof bits64);
        return wire_put64(at, bits64);
    case WIRE_NUMERIC:
        return put_numeric(at, vector, row);
    case WIRE_DATE:
        return wire_put32(at, VECTOR_AT(vector, int32_t, row) - WIRE_EPOCH_DAYS);
    case WIRE_TIMESTAMP:
        return wire_put64(at, VECTOR_AT(vector, int64_t, row) - WIRE_EPOCH_US);
    case WIRE_UUID:
        at = wire_put64(at, (uint64_t)(VECTOR_AT(vector, Int128, row) >> 64));
        return wire_put64(at, (uint64_t)VECTOR_AT(vector, Int128, row));
    default:
        return put_text(at, VECTOR_AT(vector, Text, row));
    }
}

bool wire_keeps_misfit(const Column *column, Text text)
{
    g_autofree char *word = g_strndup(text.data, text.length);
    int64_t value = 0;
    if (column->type.kind == TYPE_DECIMAL)
        return (g_str_equal(word, "NaN") || (!column->type.size && g_str_equal(word + (*word == '-'), "Infinity")));
    if (column->type.coarse && strchr(word, '.'))
        return false;
    return (type_is_dated(column->type) || column->type.kind == TYPE_TIME) &&
           calendar_from_text(column->type.kind, text, &value);
}

static char *put_misfit(char *at, TypeKind kind, Text text)
{
    if (kind == TYPE_DECIMAL)
        return numeric_from_text(at, text);
    int64_t value = 0;
    bool kept = calendar_from_text(kind, text, &value);
    g_assert(kept);
    return kind == TYPE_DATE ? wire_put32(at, (uint32_t)value) : wire_put64(at, value);
}

void wire_encode(GString *out, const Batch *batch, const Wire *wires)
{
    g_autofree const Text **misfits = batch_misfit_cells(batch);
    size_t start = out->len;
    char *at = g_string_set_size(out, start + room_for(batch))->str + start;
    for (size_t row = 0; row < batch->rows; row++) {
        at = wire_put16(at, batch->width);
        for (guint column = 0; column < batch->width; column++) {
            const Vector *vector = &batch->vectors[column];
            const Text *misfit = misfits ? misfits[row * batch->width + column] : NULL;
            if (!misfit && vector_is_null(vector, row)) {
                at = wire_put32(at, UINT32_MAX);
                continue;
            }
            char *end =
                misfit ? put_misfit(at + 4, vector->type.kind, *misfit) : put_value(at + 4, wires[column], vector, row);
            wire_put32(at, (uint32_t)(end - at - 4));
            at = end;
        }
    }
    g_string_truncate(out, at - out->str);
}
