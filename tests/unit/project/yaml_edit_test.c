#include "project/yaml_edit.h"
#include "project/yaml_write.h"

/* Adds "z: new" to the map `a`, and then "y: new" to the root. */
static void check_extended(const char *before, const char *after)
{
    g_autoptr(Arena) arena = arena_new();
    YamlEdit *edit = yaml_edit_new(arena, before, "t.yaml", NULL);
    g_assert_nonnull(edit);
    const Node *root = yaml_edit_root(edit);
    if (node_get(root, "a"))
        yaml_edit_extend(edit, node_get(root, "a"), node_parse(arena, "z: new", NULL, NULL));
    yaml_edit_extend(edit, root, node_parse(arena, "y: new", NULL, NULL));
    g_assert_cmpstr(yaml_edit_text(edit), ==, after);
}

static void test_extend(void)
{
    check_extended("", "y: new\n");
    check_extended("# only a comment\n", "# only a comment\ny: new\n");
    check_extended("# no line end", "# no line end\ny: new");
    check_extended("a:\n    é: ü # c\n\n# end\n", "a:\n    é: ü # c\n    z: new\ny: new\n\n# end\n");
    check_extended("a:\n  b: 1", "a:\n  b: 1\n  z: new\ny: new");
    check_extended("\xEF\xBB\xBF"
                   "a:\r\n  b: 1\r\n",
                   "\xEF\xBB\xBF"
                   "a:\r\n  b: 1\r\n  z: new\r\ny: new\r\n");
    check_extended("a:\n  b: |\n    text\nc: 1\n", "a:\n  b: |\n    text\n  z: new\nc: 1\ny: new\n");
    check_extended("a:\n  b:\n  - 1\n  - [2,\n     3]\n", "a:\n  b:\n  - 1\n  - [2,\n     3]\n  z: new\ny: new\n");
    check_extended("a: {b: \"}\", } # c\n", "a: {b: \"}\", z: new, } # c\ny: new\n");
    check_extended("a: # c\n", "a: # c\n  z: new\ny: new\n");
    check_extended("a: {}\n", "a:\n  z: new\ny: new\n");
    check_extended("{\"a\": {}}", "{\"a\": {z: new}, y: new}");
    check_extended("{}\n", "\ny: new\n");
}

static void test_shared_text(void)
{
    g_autoptr(Arena) arena = arena_new();
    YamlEdit *edit = yaml_edit_new(arena, "a: &same {b: 1}\nc: *same\nd: 1\n", "t.yaml", NULL);
    g_assert_false(yaml_edit_is_own(edit, node_get(yaml_edit_root(edit), "a")));
    g_assert_false(yaml_edit_is_own(edit, node_get(yaml_edit_root(edit), "c")));
    g_assert_true(yaml_edit_is_own(edit, node_get(yaml_edit_root(edit), "d")));
}

static void test_any_text_reads_back(void)
{
    static const char *const texts[] = {
        "",   " a ",        "a: b",     "a #b",           "- a",   "a, b", "decimal(8,2)", "it's \"x\"", "{",
        "*a", "a\nb\r\t\\", "\x01\x7f", "a\u2028b\uFEFF", "größe", "😀",    "---",          "a?",         "null"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(texts); i++) {
        g_autoptr(Arena) arena = arena_new();
        const char *text = texts[i / 2];
        Node *root = node_new(arena, NODE_MAP, NULL);
        Node *map = node_put(root, "map", node_new(arena, NODE_MAP, NULL));
        map->in_braces = i % 2;
        map->comment = text;
        node_put(map, text, node_new(arena, NODE_SCALAR, text));
        GString *written = arena_string(arena);
        yaml_append_block(written, root, 0);
        const Node *read = node_get(node_get(node_parse(arena, written->str, NULL, NULL), "map"), text);
        g_assert_nonnull(read);
        g_assert_cmpstr(read->text, ==, text);
    }
}

int main(int count, char **words)
{
    g_test_init(&count, &words, NULL);
    g_test_add_func("/yaml/extend", test_extend);
    g_test_add_func("/yaml/shared-text", test_shared_text);
    g_test_add_func("/yaml/any-text-reads-back", test_any_text_reads_back);
    return g_test_run();
}
