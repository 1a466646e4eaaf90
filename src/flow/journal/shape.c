/* All that decides which rows a journal's targets hold, besides the source's. When it changes, rows that have not
 * changed are affected too, and the table is read whole. */
#include "flow/inspect.h"
#include "flow/journalized.h"

static void add_definition(GString *shape, const Node *node)
{
    static const char *const without_effect[] = {"description", "max_errors",  "options",    "km",  "ckm",
                                                 "allow_empty", "constraints", "execute_on", "lkm", NULL};
    g_string_append_printf(shape, "%s=%s(", node->key ? node->key : "", node->text ? node->text : "");
    bool is_component = node_get(node, "target") || node_get(node, "source");
    EACH(const Node, item, node->items)
        if (!is_component || !g_strv_contains(without_effect, item->key))
            add_definition(shape, item);
    g_string_append_c(shape, ')');
}

void shape_add_files(GString *shape, const Builder *builder)
{
    EACH(const Document, mapping, builder->mappings)
        add_definition(shape, node_get(mapping->root, "components"));
}

void shape_add_values(GString *shape, const Expr *expr)
{
    if (!expr)
        return;
    if (expr->kind == EXPR_LITERAL)
        g_string_append_printf(shape, "|%s", expr->text ? expr->text : "null");
    EACH(const Expr, argument, expr->args)
        shape_add_values(shape, argument);
}

static bool is_subquery(const Expr *expr)
{
    return expr->kind == EXPR_NATIVE && expr->name;
}

static bool has_subquery(const Rel *rel)
{
    g_autoptr(GPtrArray) exprs = g_ptr_array_new();
    list_add_all(exprs, rel->conditions);
    list_add_all(exprs, rel->order);
    EACH(const Attribute, attribute, rel->defined) {
        list_add(exprs, attribute->expr);
        list_add_all(exprs, rel->kind == REL_SET ? NULL : attribute->arguments);
    }
    EACH(const CallArgument, argument, rel->arguments)
        list_add(exprs, argument->value);
    EACH(const Expr, expr, exprs)
        if (expr && expr_find(expr, is_subquery))
            return true;
    return false;
}

static void add_others(Journalized *source, const Target *target, const Rel *rel, GHashTable *seen)
{
    if (!g_hash_table_add(seen, (void *)rel))
        return;
    const Datastore *datastore = rel->kind == REL_SCAN ? rel->datastore : NULL;
    bool is_other = datastore ? !datastore->journalized && !target_is(target, datastore->schema, datastore->table)
                              : rel->kind == REL_QUERY || has_subquery(rel);
    if (is_other && !list_has(source->others, rel))
        list_add(source->others, rel);
    EACH(const Rel, input, rel->inputs)
        add_others(source, target, input, seen);
}

void journalized_add_others(Journalized *source, const Outlet *outlet)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (source->others)
        add_others(source, outlet->target, outlet->rel, seen);
}
