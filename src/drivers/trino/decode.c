/* The rows are first cut into columns of text, and each column is then converted in one go. */
#include "drivers/trino/decode.h"

#include "base/convert/json.h"
#include "base/convert/moment.h"
#include "drivers/trino/statement.h"

enum { FIRST_ROWS = 64, SECONDS_LENGTH = 19, DAY_SECONDS = 86400 };

/* The types that are not written as value_from_text() reads them. */
typedef enum { FORM_PLAIN, FORM_FLOAT, FORM_BASE64, FORM_ZONED } Form;

struct Decoder {
    Arena *arena;
    Form *forms;
    Batch *texts;
    Batch *batch;
};

static Form form_of(const char *type)
{
    if (g_str_equal(type, "real") || g_str_equal(type, "double"))
        return FORM_FLOAT;
    if (g_str_equal(type, "varbinary"))
        return FORM_BASE64;
    return g_pattern_match_simple("timestamp* with time zone", type) ? FORM_ZONED : FORM_PLAIN;
}

Decoder *decoder_new(const GPtrArray *sent, const GPtrArray *wanted)
{
    Arena *arena = arena_new();
    Decoder *decoder = ARENA_NEW(arena, Decoder);
    GPtrArray *texts = arena_list(arena);
    decoder->arena = arena;
    decoder->forms = arena_alloc(arena, sent->len * sizeof(Form));
    EACH(const ResultColumn, column, sent) {
        decoder->forms[column_index] = form_of(column->type);
        list_add(texts, column_new(arena, column->name, TYPE_OF(TYPE_TEXT)));
    }
    decoder->texts = arena_own(arena, batch_new(texts, FIRST_ROWS), (GDestroyNotify)batch_free);
    decoder->batch = arena_own(arena, batch_new(wanted, FIRST_ROWS), (GDestroyNotify)batch_free);
    return decoder;
}

void decoder_free(Decoder *decoder)
{
    if (decoder)
        arena_free(decoder->arena);
}

/* A string gives its content; a number, an array or a map, its JSON. */
static void take_cell(JsonScanner *scanner, Batch *texts, Vector *vector)
{
    Text *cell = &VECTOR_AT(vector, Text, texts->rows);
    char first = json_peek(scanner);
    bool has_escapes = false;
    if (first != '"') {
        cell->data = scanner->at;
        json_skip_value(scanner);
        cell->length = (size_t)(scanner->at - cell->data);
    } else if (json_take_string(scanner, cell, &has_escapes) && has_escapes) {
        char *plain = batch_alloc(texts, cell->length);
        *cell = (Text){plain, (size_t)(json_unescape(plain, *cell) - plain)};
    }
    if (first == 'n')
        vector_set_null(vector, texts->rows);
}

static bool take(JsonScanner *scanner, char sign)
{
    bool is_next = json_peek(scanner) == sign;
    scanner->at += is_next;
    return is_next;
}

static bool cut_rows(Batch *texts, Text rows)
{
    JsonScanner scanner = {rows.data, rows.data + rows.length, NULL};
    if (!take(&scanner, '['))
        return false;
    for (; take(&scanner, '['); take(&scanner, ',')) {
        if (texts->rows == texts->capacity)
            batch_reserve(texts, 2 * texts->capacity);
        for (guint i = 0; i < texts->width; i++) {
            if (i > 0 ? !take(&scanner, ',') : json_peek(&scanner) == ']')
                return false;
            take_cell(&scanner, texts, &texts->vectors[i]);
        }
        if (!take(&scanner, ']'))
            return false;
        texts->rows++;
    }
    return take(&scanner, ']');
}

static Text from_base64(Batch *batch, Text text)
{
    guchar *bytes = batch_alloc(batch, text.length / 4 * 3 + 3);
    int state = 0;
    guint saved = 0;
    return (Text){(const char *)bytes, g_base64_decode_step(text.data, text.length, bytes, &state, &saved)};
}

static Text canonical_blob(Batch *batch, Text bytes)
{
    uint64_t valid = 1;
    g_autoptr(GString) text = g_string_new(NULL);
    value_append_text(text, &(Vector){TYPE_OF(TYPE_BLOB), &bytes, &valid}, 0);
    return batch_keep(batch, text->str, text->len);
}

static int offset_at(GTimeZone *zone, int64_t seconds)
{
    return g_time_zone_get_offset(zone, g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, seconds));
}

/* "2024-07-01 12:00:00.000 Europe/Oslo". In the hour that a zone repeats, this does not tell which moment it is. */
static bool read_regional(Batch *batch, Vector *vector, size_t row, Text text)
{
    const char *space = text.length > SECONDS_LENGTH ? memrchr(text.data, ' ', text.length) : NULL;
    g_autofree char *name = space ? g_strndup(space + 1, (size_t)(text.data + text.length - space - 1)) : NULL;
    bool is_region = name && g_ascii_isalpha(*name) && !strchr(name, '.');
    g_autoptr(GTimeZone) zone = is_region ? g_time_zone_new_identifier(name) : NULL;
    if (!zone || value_from_text(batch, vector, row, (Text){text.data, (size_t)(space - text.data)}, NULL))
        return false;
    int64_t *moment = &VECTOR_AT(vector, int64_t, row);
    int64_t local = floor_divide(*moment, G_USEC_PER_SEC);
    int before = offset_at(zone, local - DAY_SECONDS);
    int after = offset_at(zone, local + DAY_SECONDS);
    bool is_before = offset_at(zone, local - before) == before;
    bool is_after = offset_at(zone, local - after) == after;
    int offset = is_before ? before : after;
    *moment -= (int64_t)offset * G_USEC_PER_SEC;
    return (before == after || is_before != is_after) && local - offset >= (int64_t)DATE_FIRST * DAY_SECONDS &&
           local - offset < (DATE_LAST + INT64_C(1)) * DAY_SECONDS;
}

static void convert_cell(Batch *batch, guint column, size_t row, Text text, Form form)
{
    Vector *vector = &batch->vectors[column];
    if (form == FORM_BASE64)
        text = canonical_blob(batch, from_base64(batch, text));
    /* Java may print more digits of a float than it has. */
    Spelling spelling = {.round = form == FORM_FLOAT && type_is_float(vector->type)};
    if (!value_from_text(batch, vector, row, text, &spelling))
        return;
    if (form != FORM_ZONED || vector->type.kind != TYPE_TIMESTAMPTZ || !read_regional(batch, vector, row, text))
        batch_add_misfit(batch, column, row, text.data, text.length);
}

static void convert_column(Batch *batch, guint column, const Vector *texts, Form form)
{
    Vector *vector = &batch->vectors[column];
    memcpy(vector->valid, texts->valid, validity_bytes(batch->rows));
    bool is_blob = form == FORM_BASE64 && vector->type.kind == TYPE_BLOB;
    for (size_t row = 0; row < batch->rows; row++) {
        if (form != FORM_BASE64)
            row = values_from_plain_text(vector, texts, row, batch->rows, '.');
        if (row == batch->rows || vector_is_null(texts, row))
            continue;
        if (is_blob)
            VECTOR_AT(vector, Text, row) = from_base64(batch, VECTOR_AT(texts, Text, row));
        else
            convert_cell(batch, column, row, VECTOR_AT(texts, Text, row), form);
    }
}

Batch *decoder_read(Decoder *decoder, Text rows)
{
    Batch *texts = decoder->texts;
    Batch *batch = decoder->batch;
    batch_clear(texts);
    batch_clear(batch);
    if (rows.length > 0 && !cut_rows(texts, rows))
        return NULL;
    batch_reserve(batch, texts->rows);
    batch->rows = texts->rows;
    for (guint i = 0; i < batch->width; i++)
        convert_column(batch, i, &texts->vectors[i], decoder->forms[i]);
    return batch;
}
