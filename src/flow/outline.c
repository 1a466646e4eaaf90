#include "flow/outline.h"

#include "base/names.h"
#include "flow/datastore.h"

#include <string.h>

GPtrArray *text_words(Arena *arena, const char *text)
{
    GPtrArray *words = arena_list(arena);
    g_autoptr(GHashTable) seen = g_hash_table_new(name_hash, name_key_equal);
    for (const char *at = text; *at; at++) {
        const char *start = at;
        const char *end = *at == '"' || *at == '`' ? strchr(++start, *at) : NULL;
        if (!end && is_name_byte(*at)) {
            while (is_name_byte(at[1]))
                at++;
            end = at + 1;
        }
        char *word = end ? arena_strndup(arena, start, end - start) : NULL;
        if (word && g_hash_table_add(seen, word))
            list_add(words, word);
    }
    return words;
}

static const GPtrArray *members_of(const Node *node)
{
    return node && node->kind == NODE_MAP ? node->items : NULL;
}

static const char *text_at(const Node *map, const char *key)
{
    const Node *node = node_get(map, key);
    return node ? node->text : NULL;
}

bool mapping_is_reusable(const Document *mapping)
{
    EACH(const Node, component, members_of(node_get(mapping->root, "components"))) {
        if (node_get(component, "input") || node_get(component, "output"))
            return true;
    }
    return false;
}

static void add_name(Arena *arena, GPtrArray *names, const char *text, const char *context)
{
    DatastoreName name = {.context = context};
    if (text && datastore_name_parts(arena, text, &name.logical, &name.name))
        list_add(names, ARENA_COPY(arena, DatastoreName, &name));
}

static void add_used(Project *project, Outline *outline, const char *name)
{
    bool known = name && project_has_document(project, DOCUMENT_MAPPING, name);
    const Document *used = known ? project_document(project, DOCUMENT_MAPPING, name, NOWHERE, NULL) : NULL;
    if (used && used != outline->mapping && !list_has(outline->uses, used))
        list_add(outline->uses, used);
}

static void add_words(Arena *arena, Outline *outline, const char *logical, const GPtrArray *words)
{
    EACH(const char, word, words)
        list_add(outline->may_read, ARENA_COPY(arena, DatastoreName, (&(DatastoreName){logical, word, NULL})));
}

/* A subquery in an expression may run in any schema of its mapping. */
static void add_subqueries(Arena *arena, Outline *outline, const GPtrArray *schemas, const Node *node)
{
    if (name_equal(node->key, "query") || name_equal(node->key, "description"))
        return;
    EACH(const Node, item, node->items)
        add_subqueries(arena, outline, schemas, item);
    const GPtrArray *words = node->text && strcasestr(node->text, "select") ? text_words(arena, node->text) : NULL;
    EACH(const char, logical, words && names_find(words, "select") >= 0 ? schemas : NULL)
        add_words(arena, outline, logical, words);
}

static GPtrArray *schemas_of(Arena *arena, const Outline *outline)
{
    GPtrArray *names = arena_list_copy(arena, outline->reads);
    list_add_all(names, outline->loads);
    GPtrArray *schemas = arena_list(arena);
    EACH(const DatastoreName, name, names) {
        if (names_find(schemas, name->logical) < 0)
            list_add(schemas, name->logical);
    }
    return schemas;
}

static void add_components(Arena *arena, Project *project, Outline *outline, const Document *mapping)
{
    EACH(const Node, component, members_of(node_get(mapping->root, "components"))) {
        add_name(arena, outline->reads, text_at(component, "source"), text_at(component, "context"));
        add_name(arena, outline->loads, text_at(component, "target"), NULL);
        add_used(project, outline, text_at(component, "reusable"));
        EACH(const Node, member, members_of(node_get(component, "dataset"))) {
            add_name(arena, outline->reads, member->text, NULL);
            add_used(project, outline, member->text);
        }
        const char *schema = text_at(component, "schema");
        const char *sql = text_at(component, "query");
        if (schema && sql)
            add_words(arena, outline, schema, text_words(arena, sql));
    }
}

Outline *outline_of(Arena *arena, Project *project, const Document *mapping)
{
    Outline *outline = ARENA_NEW(arena, Outline);
    *outline = (Outline){mapping, arena_list(arena), arena_list(arena), arena_list(arena), arena_list(arena)};
    add_components(arena, project, outline, mapping);
    EACH(const Document, used, outline->uses)
        add_components(arena, project, outline, used);
    const GPtrArray *schemas = schemas_of(arena, outline);
    add_subqueries(arena, outline, schemas, mapping->root);
    EACH(const Document, used, outline->uses)
        add_subqueries(arena, outline, schemas, used->root);
    return outline;
}

GPtrArray *project_outlines(Arena *arena, Project *project, GError **error)
{
    GPtrArray *all = arena_list(arena);
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    EACH(const char, name, project_document_names(project, DOCUMENT_MAPPING)) {
        const Document *mapping = project_document(project, DOCUMENT_MAPPING, name, NOWHERE, error);
        if (!mapping && error)
            return NULL;
        const Outline *outline = mapping ? outline_of(arena, project, mapping) : NULL;
        EACH(const Document, inner, outline ? outline->uses : NULL)
            g_hash_table_add(used, (void *)inner);
        if (outline && !mapping_is_reusable(mapping))
            list_add(all, outline);
    }
    /* One that has no signature, and that another mapping holds, runs as a part of that one. */
    GPtrArray *outlines = arena_list(arena);
    EACH(const Outline, outline, all) {
        bool in_ring = false;
        EACH(const Document, inner, outline->uses)
            in_ring |= list_has(outline_of(arena, project, inner)->uses, outline->mapping);
        if (in_ring || !g_hash_table_contains(used, outline->mapping))
            list_add(outlines, outline);
    }
    return outlines;
}
