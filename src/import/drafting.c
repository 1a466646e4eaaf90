/* Small helpers for all parts of an import: nodes, names and patterns. */
#include "import/importer.h"

enum { MOST_NAME_BYTES = 100, MOST_FOLDERS = 8 };

Node *new_map(Importer *importer)
{
    return node_new(importer->arena, NODE_MAP, NULL);
}

Node *put(Importer *importer, Node *parent, const char *key, const char *text)
{
    return text ? node_put(parent, key, node_new(importer->arena, NODE_SCALAR, text)) : NULL;
}

Node *put_map(Importer *importer, Node *parent, const char *key)
{
    return node_put(parent, key, new_map(importer));
}

Node *put_list(Importer *importer, Node *parent, const char *key, const GPtrArray *texts)
{
    Node *list = node_put(parent, key, node_new(importer->arena, NODE_LIST, NULL));
    EACH(const char, text, texts)
        put(importer, list, NULL, text);
    return list;
}

Node *member_map(Importer *importer, Node *parent, const char *key)
{
    Node *member = (Node *)node_get(parent, key);
    return member ? member : put_map(importer, parent, key);
}

Node *put_short(Importer *importer, Node *parent, const char *key, Node *map, const char *sole)
{
    const Node *only = map->items->len == 1 ? node_get(map, sole) : NULL;
    return only ? put(importer, parent, key, only->text) : node_put(parent, key, map);
}

const char *tidy_name(Importer *importer, const char *text)
{
    g_autoptr(GString) name = g_string_new("");
    bool apart = false;
    for (const char *at = or_else(text, ""); *at && name->len < MOST_NAME_BYTES; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_word = g_unichar_isalnum(character);
        if (is_word && apart && name->len)
            g_string_append_c(name, '_');
        if (is_word)
            g_string_append_unichar(name, g_unichar_tolower(character));
        apart = !is_word;
    }
    return name->len ? arena_strdup(importer->arena, name->str) : "unnamed";
}

const char *stored_name(Importer *importer, const char *text)
{
    size_t length = strlen(or_else(text, ""));
    if (length > 2 && text[0] == '"' && text[length - 1] == '"')
        return arena_strndup(importer->arena, text + 1, length - 2);
    if (!length || text[strspn(text, G_CSET_A_2_Z G_CSET_DIGITS "_$")])
        return or_else(text, "unnamed");
    return arena_own(importer->arena, g_ascii_strdown(text, -1), g_free);
}

const char *option_name(Importer *importer, const char *text)
{
    return arena_own(importer->arena, g_utf8_strup(tidy_name(importer, text), -1), g_free);
}

const char *unique_name(Importer *importer, GHashTable *taken, const char *text)
{
    const char *plain = tidy_name(importer, text);
    const char *name = plain;
    /* Each name keeps the last number that it was given. */
    int number = GPOINTER_TO_INT(g_hash_table_lookup(taken, plain));
    for (number = MAX(number, 1); g_hash_table_contains(taken, name);)
        name = arena_printf(importer->arena, "%s_%d", plain, ++number);
    g_hash_table_insert(taken, (char *)name, NULL);
    g_hash_table_insert(taken, (char *)plain, GINT_TO_POINTER(number)); // NOLINT(performance-no-int-to-ptr)
    return name;
}

const char *name_of(const Importer *importer, Object *object)
{
    return g_hash_table_lookup(importer->names, object_newest(object));
}

const char *runnable_name(Importer *importer, Object *object, const char *text)
{
    if (!name_of(importer, object))
        g_hash_table_insert(importer->names, object_newest(object),
                            (char *)unique_name(importer, importer->runnables, text));
    return name_of(importer, object);
}

const char *full_path(const Importer *importer, const char *path)
{
    return arena_printf(importer->arena, "%s/%s", importer->request->folder, path);
}

bool project_has(const Importer *importer, const char *file)
{
    return g_file_test(full_path(importer, file), G_FILE_TEST_EXISTS);
}

void add_output(Importer *importer, const char *path, Node *root, const char *text)
{
    Output output = {.path = path, .root = root, .text = text};
    list_add(importer->outputs, ARENA_COPY(importer->arena, Output, &output));
}

const char *project_code(const Object *object)
{
    const Object *holder = field(object, "IProject") ? object : follow(object, "IFolder", "Folder");
    if (!holder)
        return "GLOBAL";
    return or_else(field(follow(holder, "IProject", "Project"), "ProjectCode"), "");
}

Node *add_document(Importer *importer, const char *folder, const Object *object, const char *name)
{
    const char *path = arena_printf(importer->arena, "%s.yaml", name);
    const Object *holder = follow(object, "IFolder", "Folder");
    for (int depth = 0; holder && depth < MOST_FOLDERS; depth++, holder = follow(holder, "ParIFolder", "Folder"))
        if (!field_is(holder, "FolderName", "First Folder"))
            path = arena_printf(importer->arena, "%s/%s", tidy_name(importer, field(holder, "FolderName")), path);
    importer->project_code = project_code(object);
    Node *root = new_map(importer);
    add_output(importer, arena_printf(importer->arena, "%s/%s", folder, path), root, NULL);
    return root;
}

const GRegex *compiled(Importer *importer, const char *pattern)
{
    GRegex *regex = g_hash_table_lookup(importer->expressions, pattern);
    if (!regex) {
        regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_DOTALL, 0, NULL);
        g_assert(regex);
        g_hash_table_insert(importer->expressions, (char *)pattern,
                            arena_own(importer->arena, regex, (GDestroyNotify)g_regex_unref));
    }
    return regex;
}

bool matches(Importer *importer, const char *text, const char *pattern)
{
    return text && g_regex_match(compiled(importer, pattern), text, 0, NULL);
}

const char *captured(Importer *importer, const char *text, const char *pattern)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!text || !g_regex_match(compiled(importer, pattern), text, 0, &match))
        return NULL;
    return arena_own(importer->arena, g_match_info_fetch(match, 1), g_free);
}

const char *replaced(Importer *importer, const char *text, const char *pattern, const char *replacement)
{
    if (!matches(importer, text, pattern))
        return text;
    char *result = g_regex_replace(compiled(importer, pattern), text, -1, 0, replacement, 0, NULL);
    return result ? arena_own(importer->arena, result, g_free) : "";
}
