/* PostgreSQL's binary forms, there and back without a server. */
#include "base/convert.h"
#include "drivers/postgresql/calendar.h"
#include "drivers/postgresql/wire.h"

static Batch *one_cell(Arena *arena, Type type)
{
    Batch *batch = batch_new(LIST_OF(arena, column_new(arena, "v", type)), 1);
    batch->rows = 1;
    return arena_own(arena, batch, (GDestroyNotify)batch_free);
}

/* A number as `to` takes it from the wire, or in brackets as a misfit. */
static const char *carried(Arena *arena, const char *number, Type from, Type to)
{
    Batch *sent = one_cell(arena, from);
    Batch *received = one_cell(arena, to);
    Chunk chunk = {arena_string(arena), 1};
    Wire wire = WIRE_NUMERIC;
    g_assert_null(value_from_text(sent, sent->vectors, 0, text_from(number), NULL));
    wire_encode(chunk.bytes, sent, &wire);
    g_assert_true(wire_decode(&chunk, &wire, received));
    if (received->misfits->len)
        return arena_printf(arena, "[%s]", g_array_index(received->misfits, Misfit, 0).text.data);
    GString *text = arena_string(arena);
    value_append_text(text, received->vectors, 0);
    return text->str;
}

static const char *random_number(Arena *arena, Type type)
{
    GString *text = g_string_append(arena_string(arena), g_test_rand_bit() ? "-0" : "0");
    int whole = g_test_rand_int_range(0, type.size - type.scale + 1);
    int zeros = g_test_rand_int_range(0, 30);
    for (int i = 0; i < whole + type.scale; i++) {
        int digit = g_test_rand_int_range(-zeros, 10);
        g_string_append_printf(text, i == whole ? ".%d" : "%d", MAX(0, digit));
    }
    return text->str;
}

static Type random_decimal(void)
{
    int size = g_test_rand_int_range(1, 45);
    return DECIMAL_OF(size, g_test_rand_int_range(0, size + 1));
}

static void test_numerics_agree_with_text(void)
{
    for (int i = 0; i < 20000; i++) {
        g_autoptr(Arena) arena = arena_new();
        const char *why = NULL;
        Type from = random_decimal();
        Type to = g_test_rand_bit() ? from : random_decimal();
        const char *number = value_canonical(arena, from, random_number(arena, from), &why);
        const char *fitted = value_canonical(arena, to, number, &why);
        g_assert_cmpstr(carried(arena, number, from, to), ==, fitted ? fitted : arena_printf(arena, "[%s]", number));
    }
}

static void test_far_dates(void)
{
    static const struct {
        TypeKind kind;
        const char *text;
        int64_t value;
    } cases[] = {
        {TYPE_DATE, "4714-11-24 BC", -2451545},
        {TYPE_DATE, "0001-12-31 BC", -730120},
        {TYPE_DATE, "10000-01-01", 2921940},
        {TYPE_DATE, "5874897-12-31", 2145031948},
        {TYPE_DATE, "-infinity", INT32_MIN},
        {TYPE_TIME, "24:00:00", G_TIME_SPAN_DAY},
        {TYPE_TIMESTAMP, "294276-12-31 23:59:59.999999", 9223371331199999999},
        {TYPE_TIMESTAMPTZ, "4714-11-24 00:00:00+00 BC", -211813488000000000},
        {TYPE_TIMESTAMPTZ, "infinity", INT64_MAX},
    };
    g_autoptr(Batch) batch = batch_new(NULL, 1);
    int64_t value = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_assert_true(calendar_from_text(cases[i].kind, text_from(cases[i].text), &value));
        g_assert_cmpint(value, ==, cases[i].value);
        g_assert_cmpstr(calendar_to_text(batch, cases[i].kind, value).data, ==, cases[i].text);
    }
    static const char *const refused[] = {"0000-00-00", "2023-02-30", "5874898-01-01", "", "soon", "12-31-2023", NULL};
    for (const char *const *text = refused; *text; text++)
        g_assert_false(calendar_from_text(TYPE_DATE, text_from(*text), &value));
}

static void test_cut_rows_are_refused(void)
{
    g_autoptr(Arena) arena = arena_new();
    Batch *batch = one_cell(arena, DECIMAL_OF(9, 2));
    Chunk chunk = {arena_string(arena), 1};
    Wire wire = WIRE_NUMERIC;
    VECTOR_AT(batch->vectors, int64_t, 0) = 1234567;
    wire_encode(chunk.bytes, batch, &wire);
    g_assert_false(wire_decode(&chunk, &(Wire){WIRE_INT64}, batch));
    while (chunk.bytes->len > 0) {
        g_string_truncate(chunk.bytes, chunk.bytes->len - 1);
        g_assert_false(wire_decode(&chunk, &wire, batch));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/numerics_agree_with_text", test_numerics_agree_with_text);
    g_test_add_func("/far_dates", test_far_dates);
    g_test_add_func("/cut_rows_are_refused", test_cut_rows_are_refused);
    return g_test_run();
}
