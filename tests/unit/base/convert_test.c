#include "base/convert.h"
#include "base/convert/number.h"

#include <math.h>

/* `expected` is the canonical form, or "!" and part of the reason. */
static void check(const char *type_name, const char *text, Spelling spelling, const char *expected)
{
    g_autoptr(Arena) arena = arena_new();
    Type type;
    g_assert_true(type_parse(type_name, NOWHERE, &type, NULL));
    g_autoptr(Batch) batch = batch_new(LIST_OF(arena, column_new(arena, "c", type)), 1);
    const char *why = value_from_text(batch, batch->vectors, 0, text_from(text), &spelling);
    GString *got = g_string_assign(arena_string(arena), why ? "!" : "");
    if (why)
        g_string_append(got, why);
    else
        value_append_text(got, batch->vectors, 0);
    if (*expected == '!' ? !why || !strstr(why, expected + 1) : strcmp(got->str, expected) != 0)
        g_test_fail_printf("%s '%s' gave %s, not %s", type_name, text, got->str, expected);
}

static void test_canonical(void)
{
    static const char *const cases[][3] = {
        {"smallint", "-32768", "-32768"},
        {"smallint", "32768", "!range"},
        {"integer", " +007 ", "7"},
        {"integer", "2.0", "2"},
        {"integer", "2.6", "!whole"},
        {"integer", "1e3", "1000"},
        {"integer", "1,000", "!number"},
        {"integer", "", "!number"},
        {"integer", "-", "!number"},
        {"bigint", "-9223372036854775808", "-9223372036854775808"},
        {"bigint", "9223372036854775808", "!range"},
        {"bigint", "1e999999999999", "!range"},
        {"decimal(5,2)", "-.5", "-0.50"},
        {"decimal(5,2)", "1.230", "1.23"},
        {"decimal(5,2)", "1.234", "!digits"},
        {"decimal(5,2)", "1000", "!range"},
        {"decimal(38,0)", "-99999999999999999999999999999999999999", "-99999999999999999999999999999999999999"},
        {"decimal(38,38)", "1e-38", "0.00000000000000000000000000000000000001"},
        {"decimal(50,2)", "-012.5", "-12.50"},
        {"decimal(50,2)", "-0.0", "0.00"},
        {"double", "0.1", "0.1"},
        {"double", "-0", "-0"},
        {"double", "1e15", "1e+15"},
        {"double", "0.00001", "1e-05"},
        {"double", "5e-324", "5e-324"},
        {"double", "1.7976931348623157e308", "1.7976931348623157e+308"},
        {"double", "1e309", "!range"},
        {"double", "1e-400", "!range"},
        {"double", "9007199254740993", "!digits"},
        {"double", "0.10000000000000001", "0.1"},
        {"double", "-inf", "-Infinity"},
        {"double", "nan", "NaN"},
        {"real", "3.4028235e38", "3.4028235e+38"},
        {"real", "16777217", "!digits"},
        {"boolean", "T", "true"},
        {"boolean", "2", "!true or false"},
        {"date", "2024-02-29", "2024-02-29"},
        {"date", "2023-02-29", "!date"},
        {"date", "0000-00-00", "!date"},
        {"date", "0001-01-01", "0001-01-01"},
        {"date", "2024-01-02 00:00:00", "2024-01-02"},
        {"date", "2024-01-02 00:00:01", "!time of day"},
        {"date", "01/02/2024", "!date"},
        {"date", "31/01/24", "!two digits"},
        {"date", "Jan 31, 2024", "2024-01-31"},
        {"date", "31-JAN-2024", "2024-01-31"},
        {"date", "20240131", "2024-01-31"},
        {"time", "1:02 pm", "13:02:00"},
        {"time", "24:00:00", "!time"},
        {"timestamp", "1969-12-31T23:59:59.50", "1969-12-31 23:59:59.5"},
        {"timestamp", "2024-01-01 00:00:00.0000001", "!digits"},
        {"timestamptz", "2024-01-01T00:00:00+05:30", "2023-12-31 18:30:00+00"},
        {"timestamptz", "9999-12-31 23:00:00-02", "!range"},
        {"varchar(3)", "Zoë", "Zoë"},
        {"varchar(3)", "Zoë ", "!long"},
        {"text", "\xe9", "!UTF-8"},
        {"blob", "\\x00FF", "\\x00ff"},
        {"uuid", "{FFFFFFFF-0000-4000-8000-00000000000A}", "ffffffff-0000-4000-8000-00000000000a"},
        {"json", "{\"a\": [1e400, null]}", "{\"a\": [1e400, null]}"},
        {"json", "{\"a\": 1,}", "!JSON"},
        {"json", "\"\\ud800\"", "!JSON"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check(cases[i][0], cases[i][1], (Spelling){0}, cases[i][2]);
}

static void test_spellings(void)
{
    const Spelling comma = {.decimal_mark = ','};
    const Spelling point = {.decimal_mark = '.'};
    const Spelling round = {.round = true};
    check("decimal(12,2)", "1.234.567,5", comma, "1234567.50");
    check("decimal(12,2)", "1\u202f234,5-", comma, "-1234.50");
    check("decimal(12,2)", "1.5", comma, "!number");
    check("decimal(12,2)", "(12,34,567.5)", point, "-1234567.50");
    check("decimal(12,2)", "12,34", point, "!number");
    check("decimal(5,2)", "-1.005", round, "-1.01");
    check("decimal(5,2)", "999.995", round, "!range");
    check("decimal(50,1)", "-99.96", round, "-100.0");
    check("integer", "2.6", round, "!whole");
    check("date", "1/2/2024", (Spelling){.order = ORDER_MONTH_FIRST}, "2024-01-02");
    check("date", "01021990", (Spelling){.format = "DDMMYYYY"}, "1990-02-01");
    check("date", "1021990", (Spelling){.format = "DDMMYYYY"}, "!date");
    check("date", "31-DEC-99", (Spelling){.format = "DD-MON-RR"}, "1999-12-31");
    check("date", "2024-01-13", (Spelling){.format = "YYYY-DD-MM"}, "!date");
    check("timestamp", "2/1/2024 13:05", (Spelling){.format = "dd/MM/yyyy HH:mm"}, "2024-01-02 13:05:00");
    check("decimal(8,2)", "0012345", (Spelling){.format = "99999V99"}, "123.45");
    check("decimal(8,2)", "-$1,200.50", (Spelling){.format = "$9,999.99"}, "-1200.50");
    check("decimal(8,2)", "1.200,5 €", (Spelling){.format = "#.##0,00 €"}, "1200.50");
}

static void check_written(Type type, const char *value, const char *mask, const char *expected)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Batch) batch = batch_new(LIST_OF(arena, column_new(arena, "c", type)), 1);
    g_assert_null(value_from_text(batch, batch->vectors, 0, text_from(value), NULL));
    GString *out = arena_string(arena);
    value_append_spelled(out, batch->vectors, 0, &(Spelling){.format = mask});
    g_assert_cmpstr(out->str, ==, expected);
}

static void test_writing_by_masks(void)
{
    check_written(TYPE_OF(TYPE_TIMESTAMP), "2024-02-29 00:05:06.7", "Dy DD-MON-YYYY \"at\" HH12:MI:SS.FF3 AM",
                  "Thu 29-FEB-2024 at 12:05:06.700 AM");
    check_written(DECIMAL_OF(10, 2), "-1234567.5", "9.999,99", "-1.234.567,50");
    check_written(DECIMAL_OF(10, 2), "12.5", "00000V99", "0001250");
    check_written(DECIMAL_OF(10, 3), "12.345", "9.9", "12.345");
}

static void test_calendar(void)
{
    for (int32_t days = DATE_FIRST; days <= DATE_LAST; days += 7) {
        GDate date = {0};
        g_date_set_julian(&date, (guint32)(days - DATE_FIRST + 1));
        int year;
        int month;
        int day;
        civil_from_days(days, &year, &month, &day);
        g_assert_cmpint(year * 10000 + month * 100 + day, ==,
                        g_date_get_year(&date) * 10000 + (int)g_date_get_month(&date) * 100 + g_date_get_day(&date));
        g_assert_cmpint(days_from_civil(year, month, day), ==, days);
    }
    g_assert_cmpint(days_from_civil(-4713, 11, 24), ==, -2440588);
}

static void test_doubles_are_shortest_and_exact(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 50000; i++) {
        double value = ldexp(g_rand_double(random) + 0.5,
                             i % 4 ? g_rand_int_range(random, -16, 52) : g_rand_int_range(random, -1070, 1023));
        char text[VALUE_TEXT_MAX];
        *print_float(text, value, false) = '\0';
        g_assert_true(g_ascii_strtod(text, NULL) == value);
        Numeral numeral;
        g_assert_true(numeral_parse(text_from(text), 0, &numeral));
        int digits = (int)numeral_significant_digits(&numeral);
        g_autofree char *shorter = g_strdup_printf("%.*e", digits - 2, value);
        g_assert_true(digits == 1 || g_ascii_strtod(shorter, NULL) != value);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/convert/canonical", test_canonical);
    g_test_add_func("/convert/spellings", test_spellings);
    g_test_add_func("/convert/writing by masks", test_writing_by_masks);
    g_test_add_func("/convert/calendar", test_calendar);
    g_test_add_func("/convert/doubles are shortest and exact", test_doubles_are_shortest_and_exact);
    return g_test_run();
}
