#include "base/convert.h"
#include "sql/routines.h"

/* "NAME|ARGUMENT|...": the result, or "!" for an error. */
static char *call(const char *line)
{
    g_auto(GStrv) parts = g_strsplit(line, "|", -1);
    const Routine *routine = sql_routines;
    while (!g_str_equal(routine->name + strlen("weir_"), parts[0]))
        routine++;
    RoutineCall *state = routine_call_new();
    for (int i = 0; i < routine->arity; i++) {
        state->texts[i] = text_from(parts[i + 1]);
        state->numbers[i] = g_ascii_strtod(parts[i + 1], NULL);
    }
    char *result = !routine_run(routine, state, NULL) ? g_strdup("!")
                   : routine->on_doubles              ? g_strdup_printf("%.15g", state->number)
                                                      : g_strdup(state->text->str);
    routine_call_free(state);
    return result;
}

/* What no second engine computes, so that comparing engines cannot check it. */
static void test_known_results(void)
{
    static const char *const cases[][2] = {
        {"number_text|-1234.5|9,999.99", "-1,234.50"},
        {"number_text|5|999", "   5"},
        {"number_text|0.5|9.99", "  .50"},
        {"number_text|0|999", "   0"},
        {"number_text|7|FM0000", "0007"},
        {"number_text|1.50|FM9.99", "1.5"},
        {"number_text|1000|999", "####"},
        {"number_text|999.996|999.99", "#######"},
        {"number_text|-12|999MI", " 12-"},
        {"number_text|-12|999PR", " <12>"},
        {"number_text|12|S999", " +12"},
        {"number_text|12|$999", "  $12"},
        {"number_text|1234|9G999D0", " 1,234.0"},
        {"number_text|1|abc", "!"},
        {"text_number|1,234.5|9,999.99", "1234.5"},
        {"text_number|1234.5|9,999.99", "1234.5"},
        {"text_number|12,5|9,999.99", "!"},
        {"text_number|1.234|9.99", "!"},
        {"text_number|12-|99MI", "-12"},
        {"text_number|<12>|99PR", "-12"},
        {"text_number||99", "!"},
        {"date_text|2021-01-03 00:05:09.25|IYYY-IW J SSSSS FF3 HH am", "2020-53 2459218 00309 250 12 am"},
        {"date_text|2024-05-07|FMDay, DD Month FMDD \"Q\"Q", "Tuesday, 7 May 07 Q2"},
        {"text_date|05-jan-99|DD-MON-RR|date", "1999-01-05"},
        {"text_date|2024-01-05|YYYY-MM-DD HH24:MI|timestamp", "2024-01-05 00:00:00"},
        {"text_date|2023-02-29|YYYY-MM-DD|date", "!"},
        {"date_add|9999-12-31|1|day", "!"},
        {"instr|ébébé|bé|-1|2", "2"},
        {"instr|aaa|aa|1|2", "2"},
        {"instr|abc|a|0|1", "0"},
        {"split_part|a,,c|,|-1", "c"},
        {"glob|a[*]!%_%|!", "a[[][*]]%?*"},
        {"round|1.005|2", "1.01"},
        {"round|-1250|-2", "-1300"},
        {"trunc|0.29|2", "0.29"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *result = call(cases[i][0]);
        g_assert_cmpstr(result, ==, cases[i][1]);
    }
}

static void test_keys_sort_as_numbers(void)
{
    static const char *const ascending[] = {"-100",  "-10.5", "-10",  "-9.99", "-0.11", "-0.1", "0",
                                            "0.001", "0.1",   "0.11", "9",     "10",    "10.5"};
    g_autofree char *previous = g_strdup("");
    for (size_t i = 0; i < G_N_ELEMENTS(ascending); i++) {
        g_autofree char *line = g_strconcat("decimal_key|", ascending[i], NULL);
        char *key = call(line);
        g_assert_cmpstr(previous, <, key);
        g_free(previous);
        previous = key;
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/routines/known-results", test_known_results);
    g_test_add_func("/routines/keys-sort-as-numbers", test_keys_sort_as_numbers);
    return g_test_run();
}
