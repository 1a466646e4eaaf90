/* Functions that Weir does not know are passed through, so they must run on a server that does. */
#include "flow/datastore.h"
#include "flow/inspect.h"

static void add_candidate(GPtrArray *candidates, const Schema *schema)
{
    if (!schema || !schema->server->technology)
        return;
    EACH(const Schema, listed, candidates) {
        if (server_same(listed->server, schema->server))
            return;
    }
    list_add(candidates, schema);
}

GPtrArray *native_candidates(Component *component, const GPtrArray *inputs)
{
    GPtrArray *candidates = arena_list(component->arena);
    const Builder *builder = component->builder;
    Rel together = {.kind = REL_VALUES, .inputs = (GPtrArray *)inputs};
    const Schema *home = rel_derive(component->arena, &together)->home;
    add_candidate(candidates, component->hint <= HINT_SOURCE ? home : NULL);
    add_candidate(candidates, component->hint == HINT_TARGET ? builder->target_schema : NULL);
    add_candidate(candidates, builder->staging);
    add_candidate(candidates, home);
    add_candidate(candidates, schema_embedded());
    return candidates;
}

const Expr *native_argument(Arena *arena, const Expr *argument)
{
    const Attribute *attribute = expr_as_attribute(argument);
    if (!attribute || !attribute->native_of)
        return argument;
    Attribute *copy = ARENA_COPY(arena, Attribute, attribute);
    copy->as_native = true;
    return expr_attribute(arena, copy, copy->type);
}

static const Expr *give_native_arguments(void *arena, const Expr *node)
{
    if (!expr_passes_through(node))
        return NULL;
    Expr *copy = ARENA_COPY(arena, Expr, node);
    copy->args = arena_list(arena);
    EACH(const Expr, argument, node->args)
        list_add(copy->args, native_argument(arena, with_native_arguments(arena, argument)));
    return copy;
}

const Expr *with_native_arguments(Arena *arena, const Expr *expr)
{
    return expr_rewrite(arena, expr, give_native_arguments, arena);
}

const char *attribute_operand(Arena *arena, const Dialect *dialect, const Attribute *attribute, const char *sql)
{
    bool wanted = attribute->as_native && g_str_equal(attribute->native_of->technology, dialect_name(dialect));
    return wanted ? sql_write_column(arena, dialect, sql, attribute->column) : sql;
}

typedef struct {
    Arena *arena;
    const Dialect *dialect;
} Probe;

static const char *typed_null(void *data, const void *attribute)
{
    const Probe *probe = data;
    const char *null = sql_literal(probe->arena, probe->dialect, ((const Attribute *)attribute)->type, NULL);
    return attribute_operand(probe->arena, probe->dialect, attribute, null);
}

const char *native_probe(Arena *arena, const Dialect *dialect, const Expr *expr, GError **error)
{
    return expr_render(arena, dialect, expr, AS_VALUE, typed_null, &(Probe){arena, dialect}, error);
}

const char *native_null_row(Arena *arena, const Dialect *dialect, const GPtrArray *columns)
{
    GPtrArray *nulls = arena_list(arena);
    EACH(const Column, column, columns)
        list_add(nulls, arena_printf(arena, "%s as %s", sql_literal(arena, dialect, column->type, NULL),
                                     sql_identifier(arena, dialect, column->name)));
    return sql_one_row(arena, dialect, arena_join(arena, nulls, ", "));
}

static const Column *describe(Component *component, const Schema *schema, const Expr *expr, GError **error)
{
    Catalog *catalog = component->builder->compiler->catalog;
    const Dialect *dialect = dialect_of(schema->server, error);
    const char *sql = dialect ? native_probe(component->arena, dialect, expr, error) : NULL;
    if (!sql)
        return NULL;
    sql = arena_printf(component->arena, "%s%s", foreseen_tables(component, schema, dialect, sql),
                       sql_one_row(component->arena, dialect, arena_printf(component->arena, "%s as probe", sql)));
    const GPtrArray *columns = catalog->describe(catalog, schema, sql, error);
    return columns ? columns->pdata[0] : NULL;
}

const Column *native_pin(Component *component, Rel *rel, const Expr *expr)
{
    if (!expr_has_native(expr) || component_failed(component))
        return NULL;
    GError *first_refusal = NULL;
    const GPtrArray *candidates =
        rel->pinned ? LIST_OF(component->arena, rel->pinned) : native_candidates(component, rel->inputs);
    EACH(const Schema, schema, candidates) {
        const Column *column = describe(component, schema, expr, first_refusal ? NULL : &first_refusal);
        if (column) {
            rel->pinned = schema;
            g_clear_error(&first_refusal);
            return column;
        }
    }
    problem_at(component->problems, expr->place.file ? expr->place : rel->place,
               "check the function's name and its arguments; docs/expressions.md lists those that run everywhere",
               "no server of this flow takes the expression: %s", first_refusal->message);
    g_error_free(first_refusal);
    return NULL;
}

void native_describe(Component *component, Rel *rel, Attribute *attribute)
{
    const Column *column = native_pin(component, rel, attribute->expr);
    if (attribute->type.kind != TYPE_UNKNOWN)
        return;
    attribute->column = column;
    attribute->native_of = column && column->native ? rel->pinned->server : NULL;
    attribute->type = column && column->type.kind != TYPE_UNKNOWN ? column->type : TYPE_OF(TYPE_TEXT);
    attribute->reference = expr_attribute(component->arena, attribute, attribute->type);
}
