#include "run/datastores.h"

#include "base/names.h"

static bool is_own_table(const char *name)
{
    return g_regex_match_simple("^([a-z]+\\$_|snp_check_tab$|snp_rev_)", name, G_REGEX_CASELESS, 0);
}

static bool matches(const char *pattern, const char *name)
{
    g_autofree char *folded_pattern = g_strdelimit(g_utf8_casefold(pattern, -1), "%", '*');
    g_autofree char *folded_name = g_utf8_casefold(name, -1);
    return g_pattern_match_simple(folded_pattern, folded_name) && (strchr(pattern, '$') || !is_own_table(name));
}

GPtrArray *datastores_matching(Arena *arena, const Compiler *compiler, const Schema *schema, const char *pattern,
                               GError **error)
{
    const GPtrArray *stored = compiler->catalog->names(compiler->catalog, schema, error);
    if (!stored)
        return NULL;
    GPtrArray *all = arena_list_copy(arena, stored);
    /* A model can give a name to files, or to a sheet. */
    const Model *model = schema->server->technology ? NULL : project_model(compiler->project, schema->logical);
    EACH(const Table, table, model ? model->datastores : NULL)
        if (table->file.path && names_find(stored, table->name) < 0)
            list_add(all, table->name);

    GPtrArray *names = arena_list(arena);
    EACH(const char, name, all)
        if (matches(pattern ? pattern : "*", name))
            list_add(names, name);
    return names;
}

const Table *datastore_described(const Compiler *compiler, const Schema *schema, const char *name, GError **error)
{
    Catalog *catalog = compiler->catalog;
    const Table *table = NULL;
    if (!catalog->table(catalog, schema, name, project_datastore(compiler->project, schema->logical, name), &table,
                        error))
        return NULL;
    if (!table) {
        fail(error, "%s has no datastore %s", schema->logical, name);
        error_suggest(error, name, catalog->names(catalog, schema, NULL));
        return NULL;
    }
    return schema->server->technology ? table : catalog->infer(catalog, schema, table, error);
}
