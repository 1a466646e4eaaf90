/* sql_fits() and sql_convert() agree with base/convert.h, on a real engine and inside an INSERT. They run on DuckDB and
 * SQLite, or on the server that WEIR_TEST_URL names; tests/system/test_expressions.py provides those. */
#include "../drivers/fixture.h"

typedef struct {
    const char *from;
    const char *values; /* between bars */
    const char *to;     /* between bars */
} Conversions;

enum { MUTANTS = 300 };

#define NUMBER_TYPES                                                                                                   \
    "smallint|integer|bigint|decimal(4,2)|decimal(2,2)|decimal(15,0)|decimal(20,4)|decimal(38,10)|decimal(70,3)|"      \
    "decimal|real|double"
#define DATED_TYPES "date|timestamp|timestamp(0)|timestamp(3)|timestamptz|timestamptz(0)"

static const Conversions CONVERSIONS[] = {
    {"text",
     "0|-0|7| 42\t|+5|007|2.0|2.6|-2.5|.5|5.|1e3|1.5E-2|12e-1|0e99|99.994|99.995|-99.995|0.001|32767|32768|-32769|"
     "2147483648|9223372036854775807|9223372036854775808|-9223372036854775808|9007199254740993|16777217|0.1|"
     "123456789012345678901234567890|1e30|1e400|1e-400||abc|1 2|1,5|--1|0x10|1e|.|1_000|12\n",
     NUMBER_TYPES},
    {"text", "true|F| yes |0|1|On|2|tr||truee", "boolean"},
    {"text",
     "2024-02-29|2023-02-29|1900-02-29|2000-02-29|2024-04-31|2024-13-01|0000-01-01|0001-01-01|9999-12-31| 2024-01-05 |"
     "2024/1/5|2024.01.05|20240105|20240230|2024-01-05 00:00:00|2024-01-05T10:20|2024-01-05 10:20:30.5|2024-01-05 "
     "9:20:30.1234560|"
     "2024-01-05 10:20:30.4995|2024-01-05 24:00:00|2024-01-05 10:60|2024-01-05T10:20:30Z|2024-01-05 00:20:30+02:30|"
     "2024-01-05 23:20:30-0100|2024-01-05 00:00:00+00|today|infinity||5|0000-00-00|10:20",
     DATED_TYPES},
    {"text", "10:20|9:20:30|23:59:59.999999|10:20:30.5|24:00:00|10:20:61|10|noon|", "time|time(0)"},
    {"text",
     "0F8FAD5B-D9CB-469F-A165-70867728950E|0f8fad5bd9cb469fa16570867728950e|{0f8fad5b-d9cb-469f-a165-70867728950e}|"
     "0f8fad5b|",
     "uuid"},
    {"text", "abc|abcd|äöü|abc ||\\x00ff|\\x0", "varchar(3)|blob"},
    {"text", "{\"a\": [1, -2.5e3, {\"b\": null}], \"c\": \"]\\\"\"}|[]|\"x\"|true|[1 2]|{\"a\"}|{1: 2}|[[]|nope|",
     "json"},
    {"bigint", "0|1|-1|99|100|32768|-2147483649|16777217|9007199254740993|9223372036854775807|-9223372036854775808",
     NUMBER_TYPES "|boolean|varchar(3)|text"},
    {"decimal(10,3)", "0|2|2.6|-2.5|0.005|0.994|0.995|99.994|99.995|-99.995|32767|32768|1234567.891",
     NUMBER_TYPES "|varchar(5)|text"},
    {"decimal(3,3)", "0|0.5|-0.125", "integer|decimal(2,2)|text"},
    {"decimal(30,10)", "0|2|2.6|0.00005|99.995|9223372036854775807|9223372036854775808|12345678901234567890.0123456789",
     NUMBER_TYPES "|text"},
    {"decimal", "0|2.00|2.6|-0.005|99.995|1.50|12345678901234567890123456789012345678901234567890.5",
     NUMBER_TYPES "|text"},
    {"double", "0|2|2.6|-2.5|1.005|0.1|0.30000000000000004|99.995|32768|123456789.125|1e+20|1e+300", NUMBER_TYPES},
    {"double", "0|2|-2.5|0.1|0.30000000000000004|123456789012345", "text"},
    {"real", "0|2|-2.5|0.1|1.005|1000000", "integer|decimal(4,2)|decimal(20,4)|text"},
    {"date", "2024-02-29|0001-01-01|9999-12-31", DATED_TYPES "|text|varchar(9)"},
    {"timestamp",
     "2024-02-29|1969-12-31 23:59:59.5|2024-02-29 10:00:00|2024-02-29 10:20:30.1235|9999-12-31 23:59:59.999999",
     DATED_TYPES "|text"},
    {"timestamptz", "2024-02-29|2024-02-29 10:20:30.25+02", DATED_TYPES "|text"},
    {"time", "00:00:00|10:20:30.5|23:59:59.9", "time(0)|time(3)|text"},
    {"boolean", "true|false", "text|varchar(4)"},
    {"blob", "\\x|\\x00ff", "text"},
    {"uuid", "0f8fad5b-d9cb-469f-a165-70867728950e", "text"},
};

static Type type_named(const char *text)
{
    Type type;
    g_assert_true(type_parse(text, NOWHERE, &type, NULL));
    return type;
}

/* In canonical form, or "misfit". */
static const char *converted(Arena *arena, const char *text, Type type, bool round)
{
    g_autoptr(Batch) batch = batch_new(LIST_OF(arena, column_new(arena, "v", type)), 1);
    if (value_from_text(batch, batch->vectors, 0, text_from(text), &(Spelling){.round = round}))
        return "misfit";
    GString *out = arena_string(arena);
    value_append_text(out, batch->vectors, 0);
    return type_is_float(type) && g_str_equal(out->str, "-0") ? "0" : out->str;
}

/* One of the texts, with a character or two put in, taken out or changed. */
static const char *mutant(Arena *arena, GRand *random, char **texts)
{
    static const char characters[] = "00112359-+.:/ eTZ";
    GString *text = g_string_append(arena_string(arena), texts[g_rand_int_range(random, 0, (int)g_strv_length(texts))]);
    for (int edits = g_rand_int_range(random, 1, 3); edits > 0 && g_str_is_ascii(text->str); edits--) {
        int at = g_rand_int_range(random, 0, (int)text->len + 1);
        if (g_rand_boolean(random) && (size_t)at < text->len)
            g_string_erase(text, at, 1);
        if (g_rand_int_range(random, 0, 3) > 0)
            g_string_insert_c(text, at, characters[g_rand_int_range(random, 0, sizeof characters - 1)]);
    }
    return text->str;
}

static const char *mutants(Arena *arena, const char *values)
{
    const char *seed = g_getenv("WEIR_SEED");
    g_autoptr(GRand) random = g_rand_new_with_seed(seed ? (guint32)g_ascii_strtoull(seed, NULL, 10) : 1);
    g_auto(GStrv) texts = g_strsplit(values, "|", -1);
    GPtrArray *changed = arena_list(arena);
    while (changed->len < MUTANTS)
        list_add(changed, mutant(arena, random, texts));
    return arena_join(arena, changed, "|");
}

static GPtrArray *fill_source(Fixture *f, const Dialect *dialect, const Conversions *conversions)
{
    Type from = type_named(conversions->from);
    g_auto(GStrv) texts = g_strsplit(conversions->values, "|", -1);
    GPtrArray *values = arena_list(f->arena);
    GPtrArray *rows = arena_list(f->arena);
    for (char **text = texts; *text; text++) {
        const char *value = converted(f->arena, *text, from, false);
        list_add(rows, arena_printf(f->arena, "(%u, %s)", values->len, sql_literal(f->arena, dialect, from, value)));
        list_add(values, value);
    }
    run(f, "drop table if exists origin");
    run(f, arena_printf(f->arena, "create table origin (n integer, v %s)", sql_type(f->arena, dialect, from, false)));
    run(f, arena_printf(f->arena, "insert into origin values %s", arena_join(f->arena, rows, ", ")));
    return values;
}

/* Where a server would only warn in a query, it fails in an INSERT. */
static const char *conversion_results(Fixture *f, const Dialect *dialect, Type from, Type to, bool round)
{
    const char *fits = sql_fits(f->arena, dialect, "v", from, to, round);
    const char *value = sql_convert(f->arena, dialect, "v", from, to);
    if (fits)
        value = arena_printf(f->arena, "case when %s then %s end", fits, value);
    run(f, "drop table if exists result");
    run(f, arena_printf(f->arena, "create temporary table result (n integer, v %s)",
                        sql_type(f->arena, dialect, to, false)));
    g_autoptr(GError) error = NULL;
    if (!connection_execute(f->connection, arena_printf(f->arena, "insert into result select n, %s from origin", value),
                            NULL, &error))
        return arena_strdup(f->arena, error->message);
    return ask_as(f, type_text(f->arena, to), "select v from result order by n");
}

/* Servers check text with their own SQL, which refuses a few rare values that would fit. */
static bool may_refuse(const Dialect *dialect, const char *value, Type to, bool mutated)
{
    if (!g_getenv("WEIR_TEST_URL"))
        return false;
    if (mutated)
        return true;
    if (type_is_float(to))
        return strstr(value, "2147483648") || strstr(value, "9223372036854775808");
    bool kept_as_text =
        to.kind == TYPE_DECIMAL && (to.size == 0 || to.size > dialect_number(dialect, "limits.decimal_digits", 0));
    return kept_as_text && !dialect_has(dialect, "limits.unbounded_decimals") && (strpbrk(value, "eE") || to.size > 0);
}

static void check_conversion(Fixture *f, const Dialect *dialect, const GPtrArray *values, Type from, Type to,
                             bool round, bool mutated)
{
    const char *results = conversion_results(f, dialect, from, to, round);
    g_auto(GStrv) got = g_strsplit(results, "|", -1);
    const char *title = arena_printf(f->arena, "%s to %s%s", type_text(f->arena, from), type_text(f->arena, to),
                                     round ? ", rounded" : "");
    if (g_strv_length(got) != values->len) {
        g_test_message("%s: %s", title, results);
        g_test_fail();
        return;
    }
    EACH(const char, value, values) {
        const char *expected = converted(f->arena, value, to, round);
        const char *found =
            g_str_equal(got[value_index], "NULL") ? "misfit" : converted(f->arena, got[value_index], to, false);
        /* An exponent does not say how many zeros an unbounded decimal ends with. */
        bool same =
            g_str_equal(found, expected) ||
            (type_equal(to, TYPE_OF(TYPE_DECIMAL)) && strpbrk(value, "eE") && g_str_has_prefix(expected, found) &&
             !expected[strlen(found) + strspn(expected + strlen(found), ".0")] && strchr(expected, '.'));
        if (!same && !(g_str_equal(found, "misfit") && may_refuse(dialect, value, to, mutated))) {
            g_test_message("%s: '%s' gives %s, not %s", title, value, got[value_index], expected);
            g_test_fail();
        }
    }
}

static void check_conversions(Fixture *f, const Conversions *conversions, bool mutated)
{
    const Dialect *dialect = dialect_built_in(f->server.technology);
    const GPtrArray *values = fill_source(f, dialect, conversions);
    g_auto(GStrv) targets = g_strsplit(conversions->to, "|", -1);
    for (char **target = targets; *target; target++)
        for (int round = 0; round < 2; round++)
            check_conversion(f, dialect, values, type_named(conversions->from), type_named(*target), round, mutated);
}

static void test_conversions(const void *engine)
{
    g_autoptr(Arena) arena = arena_new();
    Fixture f = {.arena = arena, .server = {.name = "s", .driver = engine, .technology = engine, .path = ":memory:"}};
    f.server.url =
        g_getenv("WEIR_TEST_URL") ? g_getenv("WEIR_TEST_URL") : arena_printf(arena, "%s::memory:", f.server.driver);
    G_GNUC_UNUSED g_autoptr(Connection) connection = f.connection = connect_again(&f);
    for (size_t i = 0; i < G_N_ELEMENTS(CONVERSIONS); i++) {
        Conversions conversions = CONVERSIONS[i];
        check_conversions(&f, &conversions, false);
        conversions.values = mutants(arena, conversions.values);
        if (g_str_equal(conversions.from, "text"))
            check_conversions(&f, &conversions, true);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    const char *url = g_getenv("WEIR_TEST_URL");
    if (url) {
        g_test_add_data_func("/values/server", g_str_has_prefix(url, "mysql:") ? "mysql" : "postgresql",
                             test_conversions);
    } else {
        g_test_add_data_func("/values/duckdb", "duckdb", test_conversions);
        g_test_add_data_func("/values/sqlite", "sqlite", test_conversions);
    }
    return g_test_run();
}
