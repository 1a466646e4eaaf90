/* From text to a value of any type. */
#include "base/convert/json.h"
#include "base/convert/moment.h"
#include "base/convert/number.h"

void misfit_describe(GString *out, const Column *column, Text value, const char *why)
{
    g_string_append_printf(out, "%s: ", column->name);
    text_append_excerpt(out, value);
    g_autoptr(Arena) arena = arena_new();
    g_string_append_printf(out, " %s (the column is %s)", why, type_text(arena, column->type));
}

static const char *boolean_from_text(Vector *vector, size_t row, Text text)
{
    static const char *const words[] = {"false", "true", "0", "1", "f", "t", "no", "yes", "n", "y", "off", "on"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (text_is_word(text, words[i])) {
            VECTOR_AT(vector, bool, row) = i % 2;
            return NULL;
        }
    return "is not true or false";
}

static const char *uuid_from_text(Vector *vector, size_t row, Text text)
{
    static const char why[] = "is not a UUID";
    if (text.length > 2 && text.data[0] == '{' && text.data[text.length - 1] == '}')
        text = (Text){text.data + 1, text.length - 2};
    if (text.length != 32 && text.length != 36)
        return why;
    __extension__ unsigned __int128 value = 0;
    for (size_t i = 0; i < text.length; i++) {
        bool gap = text.length == 36 && (i == 8 || i == 13 || i == 18 || i == 23);
        if (gap ? text.data[i] != '-' : !g_ascii_isxdigit(text.data[i]))
            return why;
        if (!gap)
            value = value << 4 | (unsigned)g_ascii_xdigit_value(text.data[i]);
    }
    VECTOR_AT(vector, Int128, row) = (Int128)value;
    return NULL;
}

/* Text that is not \x and hexadecimal digits stands for its own bytes. */
static Text blob_from_text(Batch *batch, Text text)
{
    if (text.length < 2 || text.length % 2 || memcmp(text.data, "\\x", 2) != 0)
        return text;
    size_t length = text.length / 2 - 1;
    char *bytes = batch_alloc(batch, length + 1);
    for (size_t i = 0; i < length; i++) {
        int high = g_ascii_xdigit_value(text.data[2 + 2 * i]);
        int low = g_ascii_xdigit_value(text.data[3 + 2 * i]);
        if (high < 0 || low < 0)
            return text;
        bytes[i] = (char)(high * 16 + low);
    }
    return (Text){bytes, length};
}

static const char *text_from_text(Vector *vector, size_t row, Text text)
{
    size_t size = (size_t)vector->type.size;
    if (text_valid_length(text) < text.length)
        return "is not valid UTF-8";
    if (size && text.length > size && text_characters(text) > size)
        return "is too long";
    if (vector->type.kind == TYPE_JSON && !json_is_valid(text))
        return "is not JSON";
    VECTOR_AT(vector, Text, row) = text;
    return NULL;
}

const char *value_from_text(Batch *batch, Vector *vector, size_t row, Text text, const Spelling *spelling)
{
    static const Spelling canonical = {0};
    if (!spelling) {
        uint64_t valid = 1;
        Vector texts = {.values = &text, .valid = &valid};
        Layout layout = type_layout(vector->type);
        Vector cell = {.type = vector->type, .values = (char *)vector->values + row * layout_width(layout)};
        if (layout != LAYOUT_TEXT && values_from_plain_text(&cell, &texts, 0, 1, '.') == 1)
            return NULL;
        spelling = &canonical;
    }
    switch (vector->type.kind) {
    case TYPE_BOOLEAN:
        return boolean_from_text(vector, row, text_trimmed(text));
    case TYPE_SMALLINT:
    case TYPE_INTEGER:
    case TYPE_BIGINT:
    case TYPE_DECIMAL:
    case TYPE_REAL:
    case TYPE_DOUBLE:
        return number_from_text(batch, vector, row, text_trimmed(text), spelling);
    case TYPE_DATE:
    case TYPE_TIME:
    case TYPE_TIMESTAMP:
    case TYPE_TIMESTAMPTZ:
        return moment_from_text(vector, row, text_trimmed(text), spelling);
    case TYPE_UUID:
        return uuid_from_text(vector, row, text_trimmed(text));
    case TYPE_BLOB:
        VECTOR_AT(vector, Text, row) = blob_from_text(batch, text);
        return NULL;
    default:
        return text_from_text(vector, row, text);
    }
}

const char *value_canonical(Arena *arena, Type type, const char *text, const char **why)
{
    Column column = {.name = "", .type = type};
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    list_add(columns, &column);
    g_autoptr(Batch) batch = batch_new(columns, 1);
    *why = value_from_text(batch, batch->vectors, 0, text_from(text), NULL);
    if (*why)
        return NULL;
    g_autoptr(GString) out = g_string_new(NULL);
    value_append_text(out, batch->vectors, 0);
    return arena_strndup(arena, out->str, out->len);
}
