/* A project's file without its passwords. */
#include "project/files.h"

#include "base/names.h"
#include "base/secrets.h"
#include "project/keys.h"
#include "project/yaml_write.h"

#include <string.h>

#define STARS "***"

/* Where a node stands. In a model or a mapping, a key such as `password` is only the name of a column. */
typedef struct {
    bool in_topology, in_settings, in_secret;
} Standing;

static bool is_secret(const Node *node)
{
    g_autoptr(Problems) ignored = problems_new();
    return (node->key && g_regex_match_simple("pass|pwd|secret|token|credential", node->key, G_REGEX_CASELESS, 0)) ||
           (node->key && secret_is_named(node->key)) ||
           (node_get(node, "secret") && node_flag(node, "secret", true, ignored));
}

/* Each driver has its own way to put a password in a URL, so only the scheme is left of one that could hold any. */
static const char *shown_text(Arena *arena, const char *text, Standing standing)
{
    if (standing.in_secret)
        return STARS;
    if (!standing.in_topology || !(strpbrk(text, "@=") || strstr(text, ":-")))
        return arena_own(arena, secrets_masked(text), g_free);
    int scheme = (int)strspn(text, G_CSET_a_2_z);
    return text[scheme] == ':' ? arena_printf(arena, "%.*s:" STARS, scheme, text) : STARS;
}

/* True if it hid anything. */
static bool hide_secrets(Arena *arena, Node *node, Standing standing)
{
    standing.in_secret |= standing.in_settings && is_secret(node) && !name_equal(node->key, "secret");
    standing.in_settings |=
        name_equal(node->key, "variables") || name_equal(node->key, "parameters") || name_equal(node->key, "options");
    bool hidden = false;
    const Node *set = node_get(node, "set");
    bool sets_secret = set && set->kind == NODE_SCALAR && secret_is_named(set->text);
    EACH(Node, item, node->items) {
        Standing own = standing;
        own.in_secret |= sets_secret && name_equal(item->key, "value");
        hidden |= hide_secrets(arena, item, own);
    }
    node->comment = NULL;
    if (node->kind != NODE_SCALAR || name_equal(node->key, "type") || name_equal(node->key, "secret"))
        return hidden;
    const char *text = node->text;
    node->text = shown_text(arena, text, standing);
    return !g_str_equal(text, node->text);
}

/* Such a key may be a misspelt `password`, or the part of one that stands behind a comma. */
static bool has_unknown_keys(const Node *maps, const char *const *known)
{
    g_autoptr(Problems) problems = problems_new();
    EACH(const Node, map, maps ? maps->items : NULL) {
        if (map->kind == NODE_MAP && !node_check_keys(map, known, problems))
            return true;
    }
    return false;
}

const char *project_text_without_secrets(Arena *arena, const char *text)
{
    Node *root = node_parse(arena, text, NULL, NULL);
    if (!root || root->kind != NODE_MAP || has_unknown_keys(node_get(root, "servers"), server_keys) ||
        has_unknown_keys(node_get(root, "agents"), agent_keys))
        return NULL;
    bool is_topology = node_get(root, "servers") || node_get(root, "repository");
    /* The comments of a topology go too, since that is where last year's password is. */
    if (!hide_secrets(arena, root, (Standing){is_topology, is_topology, false}) && !is_topology)
        return arena_own(arena, secrets_masked(text), g_free);
    GString *shown = arena_string(arena);
    yaml_append_block(shown, root, 0);
    return shown->str;
}
