/* The quick and the general conversion agree, and canonical text reads back as itself. The input is a type's number,
 * a spelling's number, a text, and perhaps a line break and a mask. */
#include "base/convert.h"

static const Type TYPES[] = {
    {TYPE_BOOLEAN, 0, 0, 0},     {TYPE_SMALLINT, 0, 0, 0},  {TYPE_INTEGER, 0, 0, 0},   {TYPE_BIGINT, 0, 0, 0},
    {TYPE_DECIMAL, 5, 2, 0},     {TYPE_DECIMAL, 18, 18, 0}, {TYPE_DECIMAL, 38, 10, 0}, {TYPE_DECIMAL, 50, 3, 0},
    {TYPE_DECIMAL, 0, 0, 0},     {TYPE_REAL, 0, 0, 0},      {TYPE_DOUBLE, 0, 0, 0},    {TYPE_TEXT, 4, 0, 0},
    {TYPE_BLOB, 0, 0, 0},        {TYPE_DATE, 0, 0, 0},      {TYPE_TIME, 0, 0, 3},      {TYPE_TIMESTAMP, 0, 0, 6},
    {TYPE_TIMESTAMPTZ, 0, 0, 0}, {TYPE_UUID, 0, 0, 0},      {TYPE_JSON, 0, 0, 0}};

static GString *converted(Arena *arena, Batch *batch, Text text, const Spelling *spelling)
{
    if (value_from_text(batch, batch->vectors, 0, text, spelling))
        return NULL;
    GString *out = arena_string(arena);
    value_append_text(out, batch->vectors, 0);
    return out;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Batch) batch = batch_new(LIST_OF(arena, column_new(arena, "c", TYPES[data[0] % G_N_ELEMENTS(TYPES)])), 1);
    Text text = {(const char *)data + 2, size - 2};
    Spelling spelling = {.decimal_mark = "\0.,"[data[1] % 3], .order = data[1] / 3 % 3, .round = data[1] / 9 % 2};
    const char *mask = memchr(text.data, '\n', text.length);
    if (mask) {
        spelling.format = arena_strndup(arena, mask + 1, (size_t)(text.data + text.length - mask - 1));
        text.length = (size_t)(mask - text.data);
    }
    const GString *quick = converted(arena, batch, text, NULL);
    const GString *general = converted(arena, batch, text, &(Spelling){0});
    g_assert(quick ? general && g_string_equal(quick, general) : !general);
    const GString *canonical = converted(arena, batch, text, &spelling);
    if (canonical) {
        value_append_spelled(arena_string(arena), batch->vectors, 0, &spelling);
        const GString *again = converted(arena, batch, (Text){canonical->str, canonical->len}, NULL);
        g_assert(again && g_string_equal(canonical, again));
    }
    return 0;
}
