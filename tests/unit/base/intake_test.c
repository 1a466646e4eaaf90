#include "base/intake.h"

#include "base/convert.h"

/* From "a integer!|b text", where "!" is NOT NULL. */
static GPtrArray *columns_of(Arena *arena, const char *text)
{
    GPtrArray *columns = arena_list(arena);
    g_auto(GStrv) parts = g_strsplit(text, "|", 0);
    for (char **part = parts; *part; part++) {
        Column *column = column_new(arena, arena_strndup(arena, *part, 1), TYPE_OF(TYPE_UNKNOWN));
        column->not_null = strchr(*part, '!');
        g_assert_true(
            type_parse(arena_strndup(arena, *part + 2, strcspn(*part + 2, "!")), NOWHERE, &column->type, NULL));
        list_add(columns, column);
    }
    return columns;
}

/* Rows are parted by ";" and values by "|". An empty value is NULL, and one that does not fit is a misfit. */
static OneBatch *source_of(Arena *arena, const char *columns, const char *rows)
{
    OneBatch *one = ARENA_NEW(arena, OneBatch);
    *one = source_of_batch(columns_of(arena, columns), NULL);
    char **lines = arena_own(arena, g_strsplit(rows, ";", 0), (GDestroyNotify)g_strfreev);
    Batch *batch = one->batch =
        arena_own(arena, batch_new(one->source.columns, g_strv_length(lines)), (GDestroyNotify)batch_free);
    for (; lines[batch->rows]; batch->rows++) {
        char **values = arena_own(arena, g_strsplit(lines[batch->rows], "|", 0), (GDestroyNotify)g_strfreev);
        for (guint i = 0; i < batch->width; i++) {
            if (!values[i] || !*values[i])
                vector_set_null(&batch->vectors[i], batch->rows);
            else if (value_from_text(batch, &batch->vectors[i], batch->rows, text_from(values[i]), NULL))
                batch_add_misfit(batch, i, batch->rows, values[i], strlen(values[i]));
        }
    }
    return one;
}

static bool note_reject(void *data, const Reject *reject, G_GNUC_UNUSED GError **error)
{
    g_string_append_printf(data, "<%s%s %s>", reject->repeats_row ? "also " : "",
                           reject->kind == REJECT_TYPE ? "type" : "null",
                           reject->values[reject->column] ? reject->values[reject->column] : "-");
    return true;
}

static void check(const char *from, const char *rows, const char *to, Intake intake, const char *expected)
{
    g_autoptr(Arena) arena = arena_new();
    GString *got = arena_string(arena);
    intake.columns = columns_of(arena, to);
    intake.reject = note_reject;
    intake.data = got;
    g_autoptr(Source) converted = source_converted(&source_of(arena, from, rows)->source, &intake);
    Batch *batch;
    g_assert_true(converted->next(converted, 0, &batch, NULL));
    for (size_t row = 0; row < batch->rows; row++)
        for (guint i = 0; i < batch->width; i++) {
            if (!vector_is_null(&batch->vectors[i], row))
                value_append_text(got, &batch->vectors[i], row);
            g_string_append_c(got, i + 1 < batch->width ? '|' : ';');
        }
    for (guint i = 0; i < batch->misfits->len; i++)
        g_string_append_printf(got, "[row %zu]", g_array_index(batch->misfits, Misfit, i).row);
    g_assert_cmpstr(got->str, ==, expected);
}

static void test_exact_or_rejected(void)
{
    const Intake plain = {0};
    const Intake rounding = {.may_round = (const bool[]){true}};
    check("a decimal(6,2)", "2.60;3.00;;-4", "a integer", plain, "<type 2.60>3;;-4;");
    check("a decimal(6,3)", "1.005;-1.005;1.5", "a decimal(3,2)", plain, "<type 1.005><type -1.005>1.50;");
    check("a decimal(6,3)", "1.005;-1.005;9.995", "a decimal(3,2)", rounding, "<type 9.995>1.01;-1.01;");
    check("a bigint", "9007199254740993;5", "a double", plain, "<type 9007199254740993>5;");
    check("a double", "0.1;1e30;NaN", "a decimal(10,2)", plain, "<type 1e+30><type NaN>0.10;");
    check("a timestamp", "2024-01-02 00:00:00;1960-01-02 00:00:01", "a date", plain,
          "<type 1960-01-02 00:00:01>2024-01-02;");
    check("a boolean", "true;false", "a smallint", plain, "1;0;");
    check("a text", "Zoë;Zoës", "a varchar(3)", plain, "<type Zoës>Zoë;");
    check("a date", "2024-01-02", "a text", plain, "2024-01-02;");
    check("a double", "NaN;Infinity", "a double", (Intake){.limits.no_nan = true}, "<type NaN>Infinity;");
}

static bool keeps_infinity(G_GNUC_UNUSED const Column *column, Text text)
{
    return text_equals(text, "infinity");
}

static void test_misfits_and_rules(void)
{
    check("a date", "0000-00-00;2024-01-02", "a text", (Intake){0}, "0000-00-00;2024-01-02;");
    check("a date|b text", "0000-00-00|;2024-01-02|x;|y", "a date!|b text!", (Intake){0},
          "<type 0000-00-00><also null -><null ->2024-01-02|x;");
    check("a date", "junk;infinity", "a date!", (Intake){.keeps_misfit = keeps_infinity}, "<type junk>;[row 0]");
}

static void test_sharing_and_failing(void)
{
    g_autoptr(Arena) arena = arena_new();
    OneBatch *one = source_of(arena, "a decimal(6,2)|b text", "1.5|x");
    Intake intake = {.columns = columns_of(arena, "a decimal(9,2)|b varchar(5)")};
    Batch *given = one->batch;
    g_autoptr(Source) converted = source_converted(&one->source, &intake);
    Batch *batch;
    g_assert_true(converted->next(converted, 0, &batch, NULL));
    for (guint i = 0; i < batch->width; i++)
        g_assert_true(batch->vectors[i].values == given->vectors[i].values);

    one->batch = given;
    one->batch->file = "f.csv";
    one->batch->lines[0] = 7;
    Intake strict = {.columns = columns_of(arena, "a integer|b text")};
    g_autoptr(Source) failing = source_converted(&one->source, &strict);
    g_autoptr(GError) error = NULL;
    g_assert_false(failing->next(failing, 0, &batch, &error));
    g_assert_cmpstr(error->message, ==, "f.csv:7: a: '1.50' is not a whole number (the column is integer)");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/intake/exact or rejected", test_exact_or_rejected);
    g_test_add_func("/intake/misfits and rules", test_misfits_and_rules);
    g_test_add_func("/intake/sharing and failing", test_sharing_and_failing);
    return g_test_run();
}
