/* Native SQL as a source. */
#include "base/names.h"
#include "flow/datastore.h"
#include "sql/script.h"

static const char *only_statement(Component *component, const Dialect *dialect, GError **error)
{
    const Node *head = component->head;
    const Environment *environment = component->builder->compiler->environment;
    const char *sql = script_with_variables(component->arena, dialect, head->text, environment, head->place, error);
    const GPtrArray *statements = sql ? script_statements(component->arena, dialect, sql) : NULL;
    if (statements && statements->len != 1) {
        fail_at(error, head->place, "a query is one SELECT, and this has %u statements", statements->len);
        error_hint(error, "run other statements in a procedure");
    }
    return list_length(statements) == 1 ? statements->pdata[0] : NULL;
}

static const GPtrArray *describe(Component *component, Rel *rel, GError **error)
{
    const Compiler *compiler = component->builder->compiler;
    const Dialect *dialect = dialect_of(rel->pinned->server, error);
    rel->sql = dialect ? only_statement(component, dialect, error) : NULL;
    if (!rel->sql)
        return NULL;
    const char *with = foreseen_tables(component, rel->pinned, dialect, rel->sql);
    const char *sql = arena_printf(component->arena, "%sselect * from (%s\n) query", with, rel->sql);
    const GPtrArray *columns = compiler->catalog->describe(compiler->catalog, rel->pinned, sql, error);
    error_locate(error, component->head->place);
    return columns;
}

static const Schema *schema_of(Component *component, GError **error)
{
    const Compiler *compiler = component->builder->compiler;
    const Node *name = node_require(component->node, "schema", component->problems);
    if (!name || !node_expect(name, NODE_SCALAR, component->problems) ||
        !node_expect(component->head, NODE_SCALAR, component->problems))
        return NULL;
    const Schema *schema = project_schema(compiler->project, compiler->context, name->text, name->place, error);
    if (!schema || schema->server->technology)
        return schema;
    fail_at(error, name->place, "%s is not on a server with SQL", name->text);
    error_hint(error, "read its datastores with source components");
    return NULL;
}

/* `attributes` gives types where the server cannot, as SQLite for what a query computes. */
static Column *typed_column(Component *component, const Column *described)
{
    const Node *type = node_get(node_get(component->node, "attributes"), described->name);
    Column *column = ARENA_COPY(component->arena, Column, described);
    column->not_null = false;
    if (column->type.kind == TYPE_UNKNOWN)
        column->type = type ? read_type(component, type) : TYPE_OF(TYPE_TEXT);
    return column;
}

static void apply_declared_types(Component *component, Stream *stream)
{
    EACH(const Node, type, node_members(component->node, "attributes", component->problems)) {
        Entry *entry = (Entry *)stream_only(component, stream, type->key, type->key_place);
        if (!entry) {
            problem_at(component->problems, type->key_place, "name it with AS", "the query has no column %s",
                       type->key);
            continue;
        }
        const Expr *cast = cast_to(component, entry->attribute->reference, read_type(component, type), type->place);
        entry->attribute = stream_define(component, stream, entry->name, cast);
    }
}

static void build(Component *component, G_GNUC_UNUSED const GPtrArray *inputs)
{
    GError *error = NULL;
    Stream stream = {.rel = rel_new(component, REL_QUERY, NULL), .entries = arena_list(component->arena)};
    stream.rel->pinned = schema_of(component, &error);
    const GPtrArray *columns = stream.rel->pinned ? describe(component, stream.rel, &error) : NULL;
    component_report(component, &error);
    EACH(const Column, described, columns) {
        if (columns_index(columns, described->name) != (int)described_index)
            problem_at(component->problems, component->head->place, "rename one with AS",
                       "the query has two columns named %s", described->name);
        const Column *column = typed_column(component, described);
        Attribute *attribute = new_attribute(component, column->name, column->type);
        attribute->column = column;
        attribute->computed = true;
        attribute->native_of = column->native ? stream.rel->pinned->server : NULL;
        list_add(stream.rel->defined, attribute);
        list_add(stream.entries, entry_new(component, component->name, column->name, attribute));
    }
    rel_done(component, stream.rel);
    if (columns)
        apply_declared_types(component, &stream);
    component_output(component, NULL, &stream);
}

const ComponentKind kind_query = {"query", KEYS("schema", "attributes"), 0, 0, build};
