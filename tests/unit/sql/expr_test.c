#include "base/names.h"
#include "sql/expr.h"

#include <glib/gstdio.h>
#include <string.h>

static const Column COLUMNS[] = {
    {.name = "i", .type = {.kind = TYPE_INTEGER}},
    {.name = "big", .type = {.kind = TYPE_BIGINT}},
    {.name = "price", .type = {.kind = TYPE_DECIMAL, .size = 10, .scale = 2}},
    {.name = "wide", .type = {.kind = TYPE_DECIMAL}},
    {.name = "x", .type = {.kind = TYPE_DOUBLE}},
    {.name = "s", .type = {.kind = TYPE_TEXT, .size = 20}},
    {.name = "d", .type = {.kind = TYPE_DATE}},
    {.name = "ts", .type = {.kind = TYPE_TIMESTAMP}},
    {.name = "flag", .type = {.kind = TYPE_BOOLEAN}},
};

static const Expr *resolve(void *arena, const Expr *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++)
        if (name_equal(name->name, COLUMNS[i].name) && (!name->qualifier || name_equal(name->qualifier, "e")))
            return expr_attribute(arena, &COLUMNS[i], COLUMNS[i].type);
    fail_at(error, name->place, "unknown attribute \"%s\"", name->name);
    return NULL;
}

static const char *column_sql(void *arena, const void *attribute)
{
    return arena_printf(arena, "t.%s", ((const Column *)attribute)->name);
}

static bool find_variable(const Environment *environment G_GNUC_UNUSED, Arena *arena G_GNUC_UNUSED, const char *name,
                          VariableValue *value)
{
    *value = (VariableValue){.name = "who", .type = TYPE_OF(TYPE_TEXT), .text = "a\\'b"};
    return name_equal(name, "who");
}

static UserFunction *user_function(Arena *arena, const char *name, const char *expression, const char *on_mysql)
{
    UserFunction *function = ARENA_NEW(arena, UserFunction);
    *function = (UserFunction){.name = name, .arguments = LIST_OF(arena, "v"), .native = arena_list(arena)};
    function->expression = expression ? node_new(arena, NODE_SCALAR, expression) : NULL;
    if (on_mysql)
        list_add(function->native,
                 node_put(node_new(arena, NODE_MAP, NULL), "mysql", node_new(arena, NODE_SCALAR, on_mysql)));
    return function;
}

static const Expr *bound(Arena *arena, const char *text, GError **error)
{
    static const Sequence sequence = {.name = "ids"};
    Environment environment = {
        .variable = find_variable,
        .variable_names = LIST_OF(arena, "who"),
        .sequences = LIST_OF(arena, &sequence),
        .functions = LIST_OF(
            arena, user_function(arena, "twice", "v || v", NULL), user_function(arena, "ping", "pong(v)", NULL),
            user_function(arena, "pong", "ping(v)", NULL), user_function(arena, "stray", "v + i", NULL),
            user_function(arena, "sound", "upper(v)", "soundex(v)"), user_function(arena, "crc", NULL, "crc32(v)")),
        .now = INT64_C(86400000001),
    };
    const Expr *parsed = expr_parse(arena, text, (Place){"m.yaml", 3, 10}, &environment, error);
    return parsed ? expr_bind(arena, parsed, &(Binder){resolve, arena, &environment}, error) : NULL;
}

static const Expr *must_bind(Arena *arena, const char *text)
{
    g_autoptr(GError) error = NULL;
    const Expr *expr = bound(arena, text, &error);
    g_assert_no_error(error);
    return expr;
}

static const char *rendered(Arena *arena, const Dialect *dialect, const Expr *expr, ExprUse use)
{
    g_autoptr(GError) error = NULL;
    const char *sql = expr_render(arena, dialect, expr, use, column_sql, arena, &error);
    g_assert_no_error(error);
    return sql;
}

static void test_infers_types(void)
{
    static const char *const cases[][2] = {
        {"i + 1", "bigint"},
        {"price + 1", "decimal(11,2)"},
        {"price * price", "decimal(20,4)"},
        {"price / i", "double"},
        {"wide / 3", "decimal"},
        {"round(wide, 2)", "decimal(38,2)"},
        {"round(price, 1)", "decimal(10,1)"},
        {"coalesce(price, 0)", "decimal(10,2)"},
        {"nvl(s, 0)", "text"},
        {"case when flag then d else ts end", "timestamp"},
        {"sum(i)", "bigint"},
        {"sum(price)", "decimal(38,2)"},
        {"avg(price) over ()", "double"},
        {"upper(s)", "varchar(20)"},
        {"d + 1", "date"},
        {"d + 0.5", "timestamp"},
        {"d - d", "integer"},
        {"ts - d", "double"},
        {"trunc(ts, 'MM')", "timestamp"},
        {"d - interval '3 months'", "date"},
        {"to_date(s, 'YYYYMMDD')", "date"},
        {"to_date(s, 'YYYYMMDD HH24')", "timestamp"},
        {"to_number(to_char(d, 'YYYYMMDD'))", "integer"},
        {"to_number(s, '990.00')", "decimal(5,2)"},
        {"null", "null"},
        {"ids.nextval", "bigint"},
        {"sound(s)", "text"},
        {"crc(s)", "unknown"},
        {"mystery(i) + 1", "unknown"},
        {"mystery(i) / 2", "double"},
        {"i in (select 1)", "boolean"},
        {"-2147483648", "integer"},
    };
    g_autoptr(Arena) arena = arena_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(
            arena_printf(arena, "%s: %s", cases[i][0], type_text(arena, must_bind(arena, cases[i][0])->type)), ==,
            arena_printf(arena, "%s: %s", cases[i][0], cases[i][1]));
}

static void test_renders(void)
{
    static const char *const cases[][3] = {
        {"postgresql", "i = big and s = 'a' or price > i", "(((t.i = t.big) AND (t.s = 'a')) OR (t.price > t.i))"},
        {"postgresql", "d >= ts", "(t.d >= t.ts)"},
        {"postgresql", "s < 'a'", "((t.s COLLATE \"C\") < ('a' COLLATE \"C\"))"},
        {"mysql", "e.d between '2024-01-01' and d", "((t.d >= (DATE '2024-01-01')) AND (t.d <= t.d))"},
        {"mysql", "flag = 1", "(t.flag = true)"},
        {"mysql", "twice(:who) || '#who'", "concat(concat('a\\\\''b', 'a\\\\''b'), 'a\\\\''b')"},
        {"mysql", "sound(s)", "CAST(soundex(t.s) AS CHAR)"},
        {"mysql", "timestampdiff(DAY, d, e.ts)", "timestampdiff(DAY, t.d, t.ts)"},
        {"mysql", "group_concat(s separator '#who')", "group_concat(t.s separator 'a\\\\''b')"},
        {"mysql", "rank() over (partition by -1 order by 'a' desc)",
         "(rank() OVER (PARTITION BY rand() < 5383 ORDER BY NULL))"},
        {"sqlite", "sysdate", "'1970-01-02 00:00:00.000001'"},
        {"duckdb", "count(distinct s) filter (where flag)", "count(DISTINCT (CASE WHEN t.flag THEN t.s END))"},
        {"duckdb", "max(i) over (partition by s order by d desc rows 2 preceding)",
         "(max(t.i) OVER (PARTITION BY t.s ORDER BY t.d DESC NULLS FIRST ROWS BETWEEN 2 PRECEDING AND CURRENT ROW))"},
        {"postgresql", "(select max(i) from other o where o.s = e.s)", "(select max(i) from other o where o.s = t.s)"},
        {"postgresql", "exists (select 1 from other e where e.s = 'x')",
         "exists(select 1 from other e where e.s = 'x')"},
        {"postgresql", "i = any (select 1)", "(t.i = any(select 1))"},
        {"postgresql", "s::jsonb ->> 'k'", "(CAST(t.s AS jsonb) ->> 'k')"},
    };
    g_autoptr(Arena) arena = arena_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(rendered(arena, dialect_built_in(cases[i][0]), must_bind(arena, cases[i][1]), AS_VALUE), ==,
                        cases[i][2]);
}

static void test_reports_mistakes_in_place(void)
{
    static const char *const cases[][2] = {
        {"i +", ":3:13: expected a value"},
        {"'é' || nme", ":3:17: unknown attribute"},
        {"i\n+ nme", ":4: unknown attribute"},
        {"upper(s", ":3:17: expected a comma or )"},
        {"s = 'a", ":3:14: this quote is never closed"},
        {"i 1", ":3:12: expected an operator"},
        {"1 + substr(s)", ":3:14: \"substr\" does not take (text)"},
        {"d = i", ":3:12: cannot compare date with integer"},
        {"d > '2023-02-30'", ":3:14: '2023-02-30' is not"},
        {"i and flag", "does not take (integer, boolean)"},
        {"case when i then 1 end", "WHEN needs a condition"},
        {"to_char(d, 'YYYY-XX')", ":3:21: the date mask"},
        {"to_char(i, '9x')", "not a number mask"},
        {"to_date('30.02.2024', 'DD.MM.YYYY')", "is not a date of the form"},
        {":whom", "who"},
        {"#nobody", "no variable has the name"},
        {"rank()", "needs a window"},
        {"upper(s) over ()", "takes no OVER"},
        {"upper(distinct s)", "takes no DISTINCT"},
        {"ping(1)", "calls itself"},
        {"twice(1, 2)", "takes 1 argument, not 2"},
        {"stray(1)", "has no argument \"i\""},
        {"(select 1; drop table t)", "expected one expression"},
        {"sum(i) over (order by s range 1 preceding)", "needs a number or a date"},
    };
    g_autoptr(Arena) arena = arena_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(bound(arena, cases[i][0], &error));
        g_assert_cmpint(error->code, ==, ERROR_INVALID);
        if (!strstr(error->message, cases[i][1]))
            g_assert_cmpstr(error->message, ==, cases[i][1]);
    }
}

static const char *repeated(Arena *arena, const char *before, const char *middle, const char *after, int count)
{
    GString *text = arena_string(arena);
    for (int i = 0; i < count; i++)
        g_string_append(text, before);
    g_string_append(text, middle);
    for (int i = 0; i < count; i++)
        g_string_append(text, after);
    return text->str;
}

static void test_bounds_depth_but_not_length(void)
{
    g_autoptr(Arena) arena = arena_new();
    const Dialect *sqlite = dialect_built_in("sqlite");
    g_assert_true(expr_supported(sqlite, must_bind(arena, repeated(arena, "i = 1 or ", "flag", "", 20000))));
    g_assert_true(expr_supported(sqlite, must_bind(arena, repeated(arena, "s || ", "s", "", 20000))));
    g_assert_true(expr_supported(
        sqlite, must_bind(arena, arena_printf(arena, "i in (%s)", repeated(arena, "1, ", "2", "", 20000)))));

    const char *refused[] = {repeated(arena, "(", "1", ")", 20000), repeated(arena, "not ", "flag", "", 20000),
                             repeated(arena, "- ", "i", "", 20000), repeated(arena, "i + ", "i", "", 20000),
                             repeated(arena, "twice(", "s", ")", 40)};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(bound(arena, refused[i], &error));
        g_assert_nonnull(strstr(error->message, "more than"));
    }
}

static void test_knows_what_an_engine_lacks(void)
{
    g_autoptr(Arena) arena = arena_new();
    const char *lacking[][2] = {{"mysql", "wide + 1"},
                                {"mysql", "wide > 1"},
                                {"postgresql", "regexp_like(s, 'a')"},
                                {"postgresql", "crc(s)"},
                                {"sqlite", repeated(arena, "lower(", "s", ")", 40)},
                                {"mysql", repeated(arena, "", "x", " / x", 20)}};
    for (size_t i = 0; i < G_N_ELEMENTS(lacking); i++)
        g_assert_false(expr_supported(dialect_built_in(lacking[i][0]), must_bind(arena, lacking[i][1])));
}

static void test_engine_without_boolean_values(void)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *project = g_dir_make_tmp("weir-expr-XXXXXX", NULL);
    const char *folder = arena_printf(arena, "%s/technologies", project);
    const char *file = arena_printf(arena, "%s/plain.yaml", folder);
    g_mkdir(folder, 0700);
    g_file_set_contents(file, "booleans: {as_value: 'bit({0})', as_condition: '{0} = 1'}", -1, NULL);
    const Dialect *dialect = dialect_of(&(Server){.technology = "plain", .folder = project}, NULL);
    const Expr *expr = must_bind(arena, "flag or i = 2");
    g_assert_cmpstr(rendered(arena, dialect, expr, AS_CONDITION), ==, "((t.flag = 1) OR (t.i = 2))");
    g_assert_cmpstr(rendered(arena, dialect, expr, AS_VALUE), ==, "bit((t.flag = 1) OR (t.i = 2))");
    g_remove(file);
    g_rmdir(folder);
    g_rmdir(project);
}

static const Expr *swap_i(void *replacement, const Expr *node)
{
    return node->attribute == &COLUMNS[0] ? replacement : NULL;
}

static void test_composes_and_rewrites(void)
{
    g_autoptr(Arena) arena = arena_new();
    const Expr *order = expr_parse_order(arena, "1 desc nulls last", NOWHERE, NULL, NULL)->pdata[0];
    GPtrArray *parts = LIST_OF(arena, must_bind(arena, "s"), expr_bind(arena, order, &(Binder){0}, NULL));
    const Expr *composed =
        expr_compose(arena, "row_number() over (partition by $1 order by $2) = 1", parts, NOWHERE, NULL);
    g_assert_true(
        expr_equal(composed, must_bind(arena, "row_number() over (partition by s order by 1 desc nulls last) = 1")));
    g_assert_false(expr_equal(composed, must_bind(arena, "row_number() over (partition by s order by 1 desc) = 1")));

    const Expr *rewritten =
        expr_rewrite(arena, must_bind(arena, "i + big"), swap_i, (void *)must_bind(arena, "length(s)"));
    g_assert_true(expr_equal(rewritten, must_bind(arena, "length(s) + big")));

    g_assert_true(expr_is_aggregate(must_bind(arena, "array_agg(i)")));
    g_assert_true(expr_is_volatile(must_bind(arena, "random()")));
    g_assert_true(expr_may_fail(must_bind(arena, "cast(s as integer)")));
    g_assert_false(expr_may_fail(must_bind(arena, "cast(i as bigint)")));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/expr/infers-types", test_infers_types);
    g_test_add_func("/expr/renders", test_renders);
    g_test_add_func("/expr/reports-mistakes-in-place", test_reports_mistakes_in_place);
    g_test_add_func("/expr/bounds-depth-but-not-length", test_bounds_depth_but_not_length);
    g_test_add_func("/expr/knows-what-an-engine-lacks", test_knows_what_an_engine_lacks);
    g_test_add_func("/expr/engine-without-boolean-values", test_engine_without_boolean_values);
    g_test_add_func("/expr/composes-and-rewrites", test_composes_and_rewrites);
    return g_test_run();
}
