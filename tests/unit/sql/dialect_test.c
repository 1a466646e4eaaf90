#include "sql/dialect.h"

#include <glib/gstdio.h>

static const char *const ENGINES[] = {"duckdb", "postgresql", "mysql", "sqlite"};

static Type type_named(const char *text)
{
    Type type;
    g_assert_true(type_parse(text, NOWHERE, &type, NULL));
    return type;
}

static void test_quotes_names_and_strings(void)
{
    g_autoptr(Arena) arena = arena_new();
    const Dialect *mysql = dialect_built_in("mysql");
    const Dialect *postgresql = dialect_built_in("postgresql");
    g_assert_cmpstr(sql_identifier(arena, mysql, "a`b\"c"), ==, "`a``b\"c`");
    g_assert_cmpstr(sql_identifier(arena, postgresql, "a`b\"c"), ==, "\"a`b\"\"c\"");
    g_assert_cmpstr(sql_string(arena, mysql, "it's \\"), ==, "'it''s \\\\'");
    g_assert_cmpstr(sql_string(arena, postgresql, "it's \\"), ==, "'it''s \\'");
    g_assert_cmpstr(sql_stored_name(arena, postgresql, "EMP_ID"), ==, "emp_id");
    g_assert_cmpstr(sql_stored_name(arena, postgresql, "EmpId"), ==, "EmpId");
    g_assert_cmpstr(sql_stored_name(arena, postgresql, "UNIT PRICE"), ==, "UNIT PRICE");
    g_assert_cmpstr(sql_stored_name(arena, mysql, "EMP"), ==, "EMP");
}

static void test_literals_are_operands(void)
{
    g_autoptr(Arena) arena = arena_new();
    for (size_t i = 0; i < G_N_ELEMENTS(ENGINES); i++) {
        const Dialect *dialect = dialect_built_in(ENGINES[i]);
        g_assert_cmpstr(sql_literal(arena, dialect, TYPE_OF(TYPE_INTEGER), "-5"), ==, "(-5)");
        g_assert_cmpstr(sql_literal(arena, dialect, TYPE_OF(TYPE_TEXT), "a (b"), ==, "'a (b'");
    }
}

static void test_reads_types(void)
{
    static const char *const cases[][4] = {
        {"postgresql", "character varying(20)", "varchar(20)", NULL},
        {"postgresql", "character varying", "text", NULL},
        {"postgresql", "numeric", "decimal", NULL},
        {"postgresql", "numeric(5,-2)", "decimal(7,0)", NULL},
        {"postgresql", "timestamp(3) with time zone", "timestamptz(3)", NULL},
        {"postgresql", "numeric(10,2)[]", "text", "postgresql"},
        {"mysql", "tinyint(1)", "boolean", NULL},
        {"mysql", "int(10) unsigned zerofill", "bigint", "mysql"},
        {"mysql", "datetime", "timestamp(0)", NULL},
        {"mysql", "enum('a(','b')", "text", NULL},
        {"mysql", "weir:timestamptz", "timestamptz", NULL},
        {"duckdb", "DECIMAL(18,3)", "decimal(18,3)", NULL},
        {"duckdb", "STRUCT(a INTEGER)[]", "json", "duckdb"},
        {"sqlite", "NVARCHAR(40)", "varchar(40)", NULL},
        {"sqlite", "NUMERIC(10, 2)", "decimal(10,2)", NULL},
        {"sqlite", "DECIMAL_TEXT(30,2)", "decimal(30,2)", NULL},
        {"sqlite", "UNSIGNED BIG INT", "bigint", NULL},
    };
    g_autoptr(Arena) arena = arena_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Column column = {0};
        sql_read_type(arena, dialect_built_in(cases[i][0]), cases[i][1], &column);
        g_assert_cmpstr(type_text(arena, column.type), ==, type_text(arena, type_named(cases[i][2])));
        g_assert_cmpstr(column.native_technology, ==, cases[i][3]);
    }
}

static void test_sqlite_keeps_every_type(void)
{
    static const char *const types[] = {"boolean",       "smallint", "integer", "bigint", "decimal(15,2)",
                                        "decimal(16,2)", "decimal",  "real",    "double", "varchar(9)",
                                        "text",          "blob",     "date",    "time",   "timestamp(3)",
                                        "timestamptz",   "uuid",     "json"};
    g_autoptr(Arena) arena = arena_new();
    const Dialect *sqlite = dialect_built_in("sqlite");
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        Column column = {0};
        sql_read_type(arena, sqlite, sql_type(arena, sqlite, type_named(types[i]), false), &column);
        g_assert_cmpstr(type_text(arena, column.type), ==, types[i]);
        g_assert_null(column.native);
    }
}

static void test_loose_key_keeps_its_index(void)
{
    g_autoptr(Arena) arena = arena_new();
    const Dialect *mysql = dialect_built_in("mysql");
    Column column = {.loose_text = true};
    sql_read_type(arena, mysql, "varchar(9)", &column);
    g_assert_cmpstr(sql_same(arena, mysql, sql_read_column(arena, mysql, "t.k", &column), "i.k", column.type, false),
                    ==, "(CONVERT(t.k, CHAR) = i.k AND t.k = CAST(i.k AS BINARY))");
    sql_read_type(arena, mysql, "varchar(9) recoded", &column);
    g_assert_cmpint(column.type.size, ==, 9);
    g_assert_cmpstr(sql_same(arena, mysql, sql_read_column(arena, mysql, "t.k", &column), "i.k", column.type, false),
                    ==, "(CONVERT(CONVERT(t.k USING utf8mb4), CHAR) = i.k)");
}

static void test_project_overrides_key_by_key(void)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *project = g_dir_make_tmp("weir-dialect-XXXXXX", NULL);
    const char *folder = arena_printf(arena, "%s/technologies", project);
    const char *files[][2] = {
        {"mysql", "types: {integer: MEDIUMINT}"}, {"child", "extends: mysql"}, {"loop", "extends: loop"}};
    g_mkdir(folder, 0700);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        g_file_set_contents(arena_printf(arena, "%s/%s.yaml", folder, files[i][0]), files[i][1], -1, NULL);

    const Dialect *child = dialect_of(&(Server){.technology = "child", .folder = project}, NULL);
    g_assert_cmpstr(sql_type(arena, child, TYPE_OF(TYPE_INTEGER), false), ==, "MEDIUMINT");
    g_assert_cmpstr(sql_type(arena, child, TYPE_OF(TYPE_BLOB), false), ==, "LONGBLOB");
    g_assert_cmpstr(sql_type(arena, child, TYPE_OF(TYPE_DATE), false), ==, "DATE");

    g_autoptr(GError) error = NULL;
    g_assert_null(dialect_of(&(Server){.technology = "loop", .folder = project}, &error));
    g_assert_true(g_str_has_prefix(error->message, "technologies/loop.yaml:1:10: technology \"loop\" extends itself"));
    g_clear_error(&error);
    g_assert_null(dialect_of(&(Server){.technology = "nosuch", .folder = project}, &error));
    g_assert_true(g_str_has_prefix(error->message, "unknown technology"));

    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        g_remove(arena_printf(arena, "%s/%s.yaml", folder, files[i][0]));
    g_rmdir(folder);
    g_rmdir(project);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/dialect/quotes-names-and-strings", test_quotes_names_and_strings);
    g_test_add_func("/dialect/literals-are-operands", test_literals_are_operands);
    g_test_add_func("/dialect/reads-types", test_reads_types);
    g_test_add_func("/dialect/sqlite-keeps-every-type", test_sqlite_keeps_every_type);
    g_test_add_func("/dialect/loose-key-keeps-its-index", test_loose_key_keeps_its_index);
    g_test_add_func("/dialect/project-overrides-key-by-key", test_project_overrides_key_by_key);
    return g_test_run();
}
