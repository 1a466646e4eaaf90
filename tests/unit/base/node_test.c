#include "base/node.h"

#include <string.h>

static void assert_refused(const char *text, const char *part)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    g_assert_null(node_parse(arena, text, "f.yaml", &error));
    if (!strstr(error->message, part))
        g_error("\"%s\" lacks \"%s\"", error->message, part);
}

static void test_scalars_stay_as_typed(void)
{
    g_autoptr(Arena) arena = arena_new();
    const Node *root =
        node_parse(arena, "\xEF\xBB\xBFgröße: no #note\r\nb: &x [001, '1.10']\r\nc: *x\r\n", "f.yaml", NULL);
    g_assert_cmpstr(node_get(root, "GRÖßE")->text, ==, "no");
    g_assert_cmpstr(node_get(root, "größe")->comment, ==, "note");
    const Node *second = node_get(root, "c")->items->pdata[1];
    g_assert_cmpstr(second->text, ==, "1.10");
    g_assert_cmpint(second->place.line, ==, 2);
    g_assert_cmpint(second->place.column, ==, 14);
}

static void test_mistakes_have_their_place(void)
{
    assert_refused("a: 1\na: 2\n", "f.yaml:2:1: a is given twice");
    assert_refused("a: {b: decimal(8,2)}\n", "f.yaml:1:8: inside {...}");
    assert_refused("a: 1\n\tb: 2\n", "f.yaml:2:");
    assert_refused("a: 1\nb: \xFF\n", "f.yaml:2:");
    assert_refused("a: !x y\n", "as a tag");
    assert_refused("a: 1\n---\nb: 2\n", "a second document");
}

static void test_limits(void)
{
    g_autofree char *deep = g_strnfill(100000, '[');
    assert_refused(deep, "limit of 64 levels");
    g_autoptr(GString) doubling = g_string_new("a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++)
        g_string_append_printf(doubling, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    assert_refused(doubling->str, "limit of 5000000 values");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/node/scalars_stay_as_typed", test_scalars_stay_as_typed);
    g_test_add_func("/node/mistakes_have_their_place", test_mistakes_have_their_place);
    g_test_add_func("/node/limits", test_limits);
    return g_test_run();
}
