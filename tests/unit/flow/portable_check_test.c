#include "flow/portable_check.h"

static void check(const char *stored, const char *portable)
{
    g_autoptr(Arena) arena = arena_new();
    Table *table = table_new(arena, "t");
    list_add(table->columns, column_new(arena, "pay", DECIMAL_OF(8, 2)));
    list_add(table->columns, column_new(arena, "kind", TYPE_OF(TYPE_TEXT)));
    Column *loose = column_new(arena, "loose", TYPE_OF(TYPE_TEXT));
    loose->loose_text = true;
    list_add(table->columns, loose);
    g_assert_cmpstr(portable_check(arena, table, stored), ==, portable);
}

static void test_respelled(void)
{
    check("(pay > (0)::numeric)", "pay > 0");
    check("((pay >= '-1.5'::numeric) AND (pay < 9.5))", "(pay >= -1.5) AND (pay < 9.5)");
    check("((kind)::text = ANY ((ARRAY['a'::character varying, 'b'::character varying])::text[]))",
          "(kind) IN ('a', 'b')");
    check("(kind <> ALL (ARRAY['a'::text, 'b::text)'::text]))", "kind NOT IN ('a', 'b::text)')");
    check("`pay` > 0 or `kind` = '`x`'", "\"pay\" > 0 or \"kind\" = '`x`'");
}

static void test_left_to_the_server(void)
{
    check("pay / 2 > 1", NULL);
    check("kind like 'a%'", NULL);
    check("kind ~ '^a'", NULL);
    check("json_valid(kind)", NULL);
    check("loose = 'a'", NULL);
    check("kind <> '#x'", NULL);
    check("pay", NULL);
    check("absent > 0", NULL);
}

int main(int count, char **words)
{
    g_test_init(&count, &words, NULL);
    g_test_add_func("/portable-check/respelled", test_respelled);
    g_test_add_func("/portable-check/left-to-the-server", test_left_to_the_server);
    return g_test_run();
}
