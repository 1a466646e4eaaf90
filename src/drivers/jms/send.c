#include "drivers/jms/jms.h"

#include "formats/payload/payload.h"

typedef struct {
    BrokerLink *link;
    GString *common; /* the headers of every message */
    HeaderColumn *headers;
    PayloadWriter *writer;
    GString *text;
    int64_t rows;
} Sending;

static void put_headers(const Sending *sending, const Batch *batch, size_t row, GString *frame)
{
    g_autoptr(GString) value = g_string_new(NULL);
    for (guint i = 0; i < batch->width; i++) {
        const HeaderColumn *header = &sending->headers[i];
        const Vector *vector = &batch->vectors[i];
        if (!header->name || header->broker_sets || vector_is_null(vector, row))
            continue;
        if (header->is_time && (vector->type.kind == TYPE_TIMESTAMP || vector->type.kind == TYPE_TIMESTAMPTZ))
            g_string_printf(value, "%" G_GINT64_FORMAT, VECTOR_AT(vector, int64_t, row) / G_TIME_SPAN_MILLISECOND);
        else
            value_append_text(g_string_truncate(value, 0), vector, row);
        frame_put_header(frame, header->name, value->str);
    }
}

static bool send_batch(void *data, int worker G_GNUC_UNUSED, const Batch *batch, GError **error)
{
    Sending *sending = data;
    for (size_t row = 0; row < batch->rows; row++, sending->rows++) {
        if (!payload_write(sending->writer, batch, row, g_string_truncate(sending->text, 0), error))
            return false;
        GString *frame = g_string_append(broker_start(sending->link, "SEND"), sending->common->str);
        put_headers(sending, batch, row, frame);
        frame_put_body(frame, (Text){sending->text->str, sending->text->len});
        if (!broker_flush_some(sending->link, error))
            return false;
    }
    return true;
}

/* A property of such a name would steer the frame. */
static bool is_reserved(const HeaderColumn *header)
{
    static const char *const RESERVED[] = {"",           "destination",    "transaction",  "receipt",
                                           "persistent", "content-length", "content-type", NULL};
    return header->name && !header->broker_sets && g_strv_contains(RESERVED, header->name);
}

bool send_rows(BrokerLink *link, const char *transaction, const Table *table, Source *source, int64_t *rows,
               GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Sending sending = {link, arena_string(arena), arena_alloc(arena, table->columns->len * sizeof(HeaderColumn)),
                       .text = arena_string(arena)};
    bool *in_payload = arena_alloc(arena, table->columns->len);
    EACH(const Column, column, table->columns) {
        sending.headers[column_index] = header_column(column);
        in_payload[column_index] = !sending.headers[column_index].name;
        if (is_reserved(&sending.headers[column_index]))
            return fail_at(error, column->place, "%s cannot be sent: STOMP has a header of that name", column->name);
    }
    sending.writer = payload_writer_new(arena, table, in_payload, error);
    if (!sending.writer)
        return false;
    frame_put_header(sending.common, "destination", table->file.path);
    frame_put_header(sending.common, "transaction", transaction);
    frame_put_header(sending.common, "persistent", "true");
    frame_put_header(sending.common, "content-type", payload_media_type(table));
    bool sent = source_drain(source, NULL, send_batch, &sending, error) && broker_finish(link, false, error);
    *rows = sending.rows;
    return sent;
}
