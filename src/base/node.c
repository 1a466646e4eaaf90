#include "base/node.h"

#include "base/names.h"

#include <string.h>

Node *node_new(Arena *arena, NodeKind kind, const char *text)
{
    Node *node = ARENA_NEW(arena, Node);
    node->kind = kind;
    node->text = arena_strdup(arena, text);
    node->items = kind == NODE_SCALAR ? NULL : arena_list(arena);
    return node;
}

Node *node_put(Node *parent, const char *key, Node *value)
{
    value->key = key;
    g_ptr_array_add(parent->items, value);
    return value;
}

const Node *node_get(const Node *map, const char *key)
{
    if (!map || map->kind != NODE_MAP)
        return NULL;
    const Node *found = NULL;
    EACH(const Node, member, map->items) {
        if (!name_equal(member->key, key))
            continue;
        if (strcmp(member->key, key) == 0)
            return member;
        found = found ? found : member;
    }
    return found;
}

bool node_is_empty(const Node *node)
{
    return !node || (node->kind == NODE_SCALAR && node->plain && !*node->text);
}

bool node_expect(const Node *node, NodeKind kind, Problems *problems)
{
    static const char *const kinds[] = {"a single value", "a list", "a map of keys and values"};
    static const char *const hints[] = {"put a value in quotes if it starts with a bracket or holds \": \"",
                                        "write it as [a, b], or one item a line behind \"- \"",
                                        "write it as {key: value}, or one \"key: value\" a line"};
    if (node_is_empty(node) || node->kind == kind)
        return true;
    return problem_at(problems, node->place, hints[kind], "%s must be %s, not %s", node->key ? node->key : "this",
                      kinds[kind], kinds[node->kind]);
}

static bool keys_differ(const Node *map, Problems *problems)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(name_hash, name_key_equal);
    bool differ = true;
    EACH(const Node, member, map->items) {
        if (!g_hash_table_add(seen, (char *)member->key))
            differ = problem_at(problems, member->key_place, "names match in any letter case: remove or rename one",
                                "%s is given twice", member->key);
    }
    return differ;
}

static int position_in(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++) {
        if (name_equal(names[i], name))
            return i;
    }
    return -1;
}

static void suggest(GError **error, const char *name, const char *const *known, Problems *problems)
{
    g_autoptr(Arena) arena = arena_new();
    error_suggest(error, name, names_from(arena, known));
    problems_take(problems, error);
}

bool node_check_keys(const Node *map, const char *const *known, Problems *problems)
{
    if (node_is_empty(map))
        return true;
    if (!node_expect(map, NODE_MAP, problems))
        return false;
    bool right = keys_differ(map, problems);
    EACH(const Node, member, map->items) {
        if (position_in(known, member->key) >= 0)
            continue;
        GError *error = NULL;
        right = fail_at(&error, member->key_place, "unknown key %s", member->key);
        if (member->in_braces && node_is_empty(member))
            error_hint(&error, "inside {...} a comma ends a value: put the value before it in quotes");
        suggest(&error, member->key, known, problems);
    }
    return right;
}

const Node *node_require(const Node *map, const char *key, Problems *problems)
{
    const Node *member = node_get(map, key);
    if (!node_is_empty(member))
        return member;
    g_autofree char *hint = g_strdup_printf("add \"%s: ...\"", key);
    if (member)
        problem_at(problems, member->key_place, "a value that starts with # needs quotes", "%s has no value", key);
    else if (map && map->key)
        problem_at(problems, map->key_place, hint, "%s lacks the key %s", map->key, key);
    else
        problem_at(problems, map ? map->place : NOWHERE, hint, "the key %s is missing", key);
    return NULL;
}

const char *node_text(const Node *map, const char *key, Problems *problems)
{
    const Node *member = node_get(map, key);
    return !node_is_empty(member) && node_expect(member, NODE_SCALAR, problems) ? member->text : NULL;
}

int flag_parse(const char *text)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
    int position = position_in(words, text);
    return position < 0 ? -1 : position % 2;
}

bool node_flag(const Node *map, const char *key, bool absent, Problems *problems)
{
    const char *text = node_text(map, key, problems);
    int flag = text ? flag_parse(text) : absent;
    if (flag < 0)
        problem_at(problems, node_get(map, key)->place, "write true or false", "%s cannot be %s", key, text);
    return flag < 0 ? absent : flag;
}

int64_t node_integer(const Node *map, const char *key, int64_t absent, Problems *problems)
{
    const char *text = node_text(map, key, problems);
    gint64 value = absent;
    if (text && !g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &value, NULL))
        problem_at(problems, node_get(map, key)->place, "write a whole number", "%s cannot be %s", key, text);
    return value;
}

int node_choice(const Node *map, const char *key, const char *const *choices, int absent, Problems *problems)
{
    const char *text = node_text(map, key, problems);
    int position = text ? position_in(choices, text) : absent;
    if (!text || position >= 0)
        return position;
    GError *error = NULL;
    fail_at(&error, node_get(map, key)->place, "%s cannot be %s", key, text);
    suggest(&error, text, choices, problems);
    return absent;
}

const GPtrArray *node_members(const Node *map, const char *key, Problems *problems)
{
    const Node *member = node_get(map, key);
    bool usable = !node_is_empty(member) && node_expect(member, NODE_MAP, problems) && keys_differ(member, problems);
    return usable && member->items->len ? member->items : NULL;
}

GPtrArray *node_as_list(Arena *arena, const Node *node)
{
    if (node_is_empty(node))
        return arena_list(arena);
    return node->kind == NODE_LIST ? arena_list_copy(arena, node->items) : LIST_OF(arena, node);
}

GPtrArray *node_texts(Arena *arena, const Node *node, Problems *problems)
{
    GPtrArray *texts = arena_list(arena);
    EACH(const Node, item, node_as_list(arena, node)) {
        if (node_expect(item, NODE_SCALAR, problems))
            list_add(texts, item->text);
    }
    return texts;
}
