/* From COPY's binary rows to a batch. */
#include "drivers/postgresql/wire.h"

#include "base/cell.h"
#include "drivers/postgresql/calendar.h"
#include "drivers/postgresql/numeric.h"

static void store_numeric(Batch *batch, guint column, size_t row, const char *field)
{
    Vector *vector = &batch->vectors[column];
    Type type = vector->type;
    Int128 value = 0;
    if (type.kind != TYPE_DECIMAL || !type.size || type.size > DECIMAL_MAX_FIXED ||
        !numeric_to_scaled(field, type, &value))
        batch_store_text(batch, column, row, numeric_to_text(batch, field));
    else if (type.size <= DECIMAL_MAX_NARROW)
        VECTOR_AT(vector, int64_t, row) = (int64_t)value;
    else
        VECTOR_AT(vector, Int128, row) = value;
}

static void store_far_moment(Batch *batch, guint column, size_t row, int64_t value)
{
    Text text = calendar_to_text(batch, batch->vectors[column].type.kind, value);
    batch_add_misfit(batch, column, row, text.data, text.length);
}

static inline void store_date(Batch *batch, guint column, size_t row, int32_t days)
{
    if (days >= DATE_FIRST - WIRE_EPOCH_DAYS && days <= DATE_LAST - WIRE_EPOCH_DAYS)
        VECTOR_AT(&batch->vectors[column], int32_t, row) = days + WIRE_EPOCH_DAYS;
    else
        store_far_moment(batch, column, row, days);
}

static inline void store_time(Batch *batch, guint column, size_t row, int64_t time)
{
    if (time < G_TIME_SPAN_DAY)
        VECTOR_AT(&batch->vectors[column], int64_t, row) = time;
    else
        store_far_moment(batch, column, row, time);
}

static inline void store_timestamp(Batch *batch, guint column, size_t row, int64_t time)
{
    if (time >= DATE_FIRST * G_TIME_SPAN_DAY - WIRE_EPOCH_US &&
        time < (DATE_LAST + 1) * G_TIME_SPAN_DAY - WIRE_EPOCH_US)
        VECTOR_AT(&batch->vectors[column], int64_t, row) = time + WIRE_EPOCH_US;
    else
        store_far_moment(batch, column, row, time);
}

static inline bool has_its_length(Wire wire, Text field)
{
    static const uint8_t FIXED[] = {
        [WIRE_BOOL] = 1, [WIRE_INT16] = 2, [WIRE_INT32] = 4,     [WIRE_INT64] = 8,
        [WIRE_DATE] = 4, [WIRE_TIME] = 8,  [WIRE_TIMESTAMP] = 8, [WIRE_UUID] = 16,
    };
    if (FIXED[wire])
        return field.length == FIXED[wire];
    return wire == WIRE_NUMERIC ? numeric_is_whole(field) : wire != WIRE_JSONB || field.length > 0;
}

static inline void store(Batch *batch, guint column, size_t row, Wire wire, Text field)
{
    Vector *vector = &batch->vectors[column];
    switch (wire) {
    case WIRE_TEXT:
        batch_store_text(batch, column, row, field);
        break;
    case WIRE_BYTES:
        VECTOR_AT(vector, Text, row) = field;
        break;
    case WIRE_JSONB: /* a version, then the text */
        VECTOR_AT(vector, Text, row) = (Text){field.data + 1, field.length - 1};
        break;
    case WIRE_BOOL:
        VECTOR_AT(vector, bool, row) = field.data[0] != 0;
        break;
    case WIRE_INT16:
        VECTOR_AT(vector, uint16_t, row) = wire_get16(field.data);
        break;
    case WIRE_INT32:
        memcpy(&VECTOR_AT(vector, uint32_t, row), &(uint32_t){wire_get32(field.data)}, sizeof(uint32_t));
        break;
    case WIRE_INT64:
        memcpy(&VECTOR_AT(vector, uint64_t, row), &(uint64_t){wire_get64(field.data)}, sizeof(uint64_t));
        break;
    case WIRE_NUMERIC:
        store_numeric(batch, column, row, field.data);
        break;
    case WIRE_DATE:
        store_date(batch, column, row, (int32_t)wire_get32(field.data));
        break;
    case WIRE_TIME:
        store_time(batch, column, row, (int64_t)wire_get64(field.data));
        break;
    case WIRE_TIMESTAMP:
        store_timestamp(batch, column, row, (int64_t)wire_get64(field.data));
        break;
    case WIRE_UUID:
        VECTOR_AT(vector, Int128, row) =
            (Int128)(int64_t)wire_get64(field.data) * ((Int128)1 << 64) + wire_get64(field.data + 8);
        break;
    }
}

bool wire_decode(const Chunk *chunk, const Wire *wires, Batch *batch)
{
    batch_clear(batch);
    batch_reserve(batch, chunk->rows);
    const char *at = chunk->bytes->str;
    const char *end = at + chunk->bytes->len;
    for (size_t row = 0; row < chunk->rows; row++) {
        if (end - at < 2 || wire_get16(at) != batch->width)
            return false;
        at += 2;
        for (guint column = 0; column < batch->width; column++) {
            if (end - at < 4)
                return false;
            Text field = {at + 4, wire_get32(at)};
            at += 4;
            if (field.length == UINT32_MAX) {
                vector_set_null(&batch->vectors[column], row);
                continue;
            }
            if (field.length > (size_t)(end - at) || !has_its_length(wires[column], field))
                return false;
            store(batch, column, row, wires[column], field);
            at += field.length;
        }
    }
    batch->rows = chunk->rows;
    return at == end;
}
