/* Finds and merges the files of a technology. */
#include "sql/dialect.h"

#include "base/assets.h"
#include "sql/rule.h"

#include <string.h>

enum { MAX_ANCESTORS = 8 };

struct Dialect {
    const char *name;
    GHashTable *facts; /* dotted path -> Node */
    Arena *arena;
};

static bool add_file(Arena *arena, GPtrArray *roots, const char *text, const char *file, GError **error)
{
    const Node *root = node_parse(arena, text, file, error);
    if (!root)
        return false;
    if (root->kind != NODE_MAP)
        return fail_at(error, root->place, "a technology file must be a map of keys and values");
    list_add(roots, root);
    return true;
}

static bool add_built_in_files(Arena *arena, GPtrArray *roots, const char *name, GError **error)
{
    const char *folder = arena_printf(arena, "technologies/%s", name);
    g_auto(GStrv) files = asset_list(folder);
    for (char **file = files; file && *file; file++) {
        const char *path = arena_printf(arena, "%s/%s", folder, *file);
        if (g_str_has_suffix(path, ".yaml") && !add_file(arena, roots, asset_text(path), path, error))
            return false;
    }
    return true;
}

static bool add_project_files(Arena *arena, GPtrArray *roots, const char *project, const char *name, GError **error)
{
    GPtrArray *files = arena_list(arena);
    g_autoptr(GDir) folder = g_dir_open(arena_printf(arena, "%s/technologies/%s", project, name), 0, NULL);
    for (const char *file; folder && (file = g_dir_read_name(folder));)
        if (g_str_has_suffix(file, ".yaml"))
            list_add(files, arena_printf(arena, "technologies/%s/%s", name, file));
    list_sort_strings(files);
    list_add(files, arena_printf(arena, "technologies/%s.yaml", name));

    EACH(const char, file, files) {
        const char *path = arena_printf(arena, "%s/%s", project, file);
        g_autofree char *text = NULL;
        if (g_file_test(path, G_FILE_TEST_EXISTS) &&
            !(g_file_get_contents(path, &text, NULL, error) && add_file(arena, roots, text, file, error)))
            return false;
    }
    return true;
}

/* Puts the files of `name` and of its ancestors in front of `roots`. */
static bool add_technology(Arena *arena, GPtrArray *roots, const char *project, const char *name, Place place,
                           int depth, GError **error)
{
    if (depth > MAX_ANCESTORS)
        return fail_at(error, place, "technology \"%s\" extends itself", name);
    GPtrArray *own = arena_list(arena);
    if (!strchr(name, '/') && (!add_built_in_files(arena, own, name, error) ||
                               (project && !add_project_files(arena, own, project, name, error))))
        return false;
    if (own->len == 0) {
        fail_at(error, place, "unknown technology \"%s\"", name);
        return error_hint(error, "describe it in technologies/%s.yaml", name);
    }
    const Node *parent = NULL;
    EACH(const Node, root, own) {
        g_ptr_array_insert(roots, (int)root_index, (void *)root);
        const Node *extends = node_get(root, "extends");
        if (extends && extends->kind == NODE_SCALAR)
            parent = extends;
    }
    if (parent)
        return add_technology(arena, roots, project, parent->text, parent->place, depth + 1, error);
    return g_str_equal(name, "standard") || add_technology(arena, roots, project, "standard", place, depth, error);
}

/* Maps merge; anything else replaces what was there. */
static void merge(Arena *arena, Node *into, const Node *from)
{
    g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
    into->items = arena_list_copy(arena, into->items);
    EACH(const Node, member, into->items)
        g_hash_table_insert(positions, (void *)member->key, GUINT_TO_POINTER(member_index + 1));
    EACH(const Node, member, from->items) {
        guint position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, member->key));
        if (position == 0) {
            list_add(into->items, member);
            continue;
        }
        const Node *old = into->items->pdata[position - 1];
        Node *merged = ARENA_COPY(arena, Node, old->kind == NODE_MAP && member->kind == NODE_MAP ? old : member);
        if (old->kind == NODE_MAP && member->kind == NODE_MAP)
            merge(arena, merged, member);
        into->items->pdata[position - 1] = merged;
    }
}

static void index_facts(Dialect *dialect, const Node *map, const char *prefix)
{
    EACH(const Node, member, map->items) {
        const char *path = prefix ? arena_printf(dialect->arena, "%s.%s", prefix, member->key) : member->key;
        g_hash_table_insert(dialect->facts, (void *)path, (void *)member);
        if (member->kind == NODE_MAP)
            index_facts(dialect, member, path);
    }
}

static Dialect *dialect_read(const char *project, const char *name, Place place, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *roots = arena_list(arena);
    if (!add_technology(arena, roots, project, name, place, 0, error))
        return NULL;
    Node *merged = node_new(arena, NODE_MAP, NULL);
    EACH(const Node, root, roots)
        merge(arena, merged, root);

    Dialect *dialect = ARENA_NEW(arena, Dialect);
    dialect->name = arena_strdup(arena, name);
    dialect->facts = arena_map(arena, g_str_hash, g_str_equal);
    dialect->arena = g_steal_pointer(&arena);
    index_facts(dialect, merged, NULL);
    return dialect;
}

static const Dialect *dialect_cached(const char *project, const char *edition, const char *name, Place place,
                                     GError **error)
{
    static GMutex lock;
    static GHashTable *dialects;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!dialects)
        dialects = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *key = g_strdup_printf("%s\n%s\n%s", name, project ? project : "", edition ? edition : "");
    Dialect *dialect = g_hash_table_lookup(dialects, key);
    if (!dialect && (dialect = dialect_read(project, name, place, error)))
        g_hash_table_insert(dialects, g_steal_pointer(&key), dialect);
    return dialect;
}

const Dialect *dialect_of(const Server *server, GError **error)
{
    g_assert(server->technology);
    return dialect_cached(server->folder, server->edition, server->technology, server->place, error);
}

const Dialect *server_dialect(const Server *server)
{
    return server->technology ? dialect_of(server, NULL) : NULL;
}

const Dialect *dialect_built_in(const char *name)
{
    g_autoptr(GError) error = NULL;
    const Dialect *dialect = dialect_cached(NULL, NULL, name, NOWHERE, &error);
    if (!dialect)
        g_error("%s", error->message);
    return dialect;
}

const char *dialect_name(const Dialect *dialect)
{
    return dialect->name;
}

const Node *dialect_node(const Dialect *dialect, const char *path)
{
    return g_hash_table_lookup(dialect->facts, path);
}

const char *dialect_text(const Dialect *dialect, const char *path)
{
    return rule_text(dialect_node(dialect, path));
}

bool dialect_has(const Dialect *dialect, const char *path)
{
    const Node *node = dialect_node(dialect, path);
    return node && (node->kind != NODE_SCALAR || (rule_text(node) && *node->text && !g_str_equal(node->text, "false")));
}

bool dialect_says(const Dialect *dialect, const char *path, Type type)
{
    return g_strcmp0(rule_find(dialect, path, type), "true") == 0;
}

int64_t dialect_number(const Dialect *dialect, const char *path, int64_t absent)
{
    const char *text = dialect_text(dialect, path);
    gint64 number = 0;
    return text && g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, &number, NULL) ? number : absent;
}

const char *dialect_fill(Arena *arena, const Dialect *dialect, const char *path, const char *const *arguments)
{
    const char *text = dialect_text(dialect, path);
    if (!text)
        return NULL;
    guint count = arguments ? g_strv_length((char **)arguments) : 0;
    g_autoptr(GString) out = g_string_new(NULL);
    while (*text) {
        if (text[0] == '{' && g_ascii_isdigit(text[1]) && text[2] == '}' && (guint)(text[1] - '0') < count) {
            g_string_append(out, arguments[text[1] - '0']);
            text += 3;
        } else {
            g_string_append_c(out, *text++);
        }
    }
    return arena_strdup(arena, out->str);
}

bool server_has(const Server *server, const char *path)
{
    const Dialect *dialect = server_dialect(server);
    return dialect && dialect_has(dialect, path);
}

ValueLimits dialect_limits(const Dialect *dialect)
{
    return (ValueLimits){
        .no_nul = dialect_has(dialect, "limits.no_nul"),
        .no_empty = dialect_has(dialect, "limits.empty_is_null"),
        .empty_to_null = dialect_has(dialect, "limits.empty_to_null"),
        .no_trailing_space = dialect_has(dialect, "limits.no_trailing_space"),
        .longest_text = (int)dialect_number(dialect, "limits.text", 0),
        .counts_utf16 = dialect_has(dialect, "limits.counts_utf16"),
        .lengths_in_bytes = dialect_has(dialect, "limits.lengths_in_bytes"),
        .tick = dialect_number(dialect, "limits.tick", 0),
        .no_nan = dialect_has(dialect, "limits.no_nan"),
        .no_infinity = dialect_has(dialect, "limits.no_infinity"),
    };
}
