/* A server's own table function, or the portable date_series. */
#include "base/names.h"
#include "flow/call.h"
#include "flow/component.h"
#include "flow/inspect.h"

#include <string.h>

static void add_argument(Component *component, Rel *call, const Stream *stream, const Node *node)
{
    CallArgument *argument = ARENA_NEW(component->arena, CallArgument);
    list_add(call->arguments, argument);
    if (node->kind != NODE_MAP) {
        argument->value = native_argument(component->arena, bind_value(component, stream, node, ALLOW_PLAIN));
        return;
    }
    node_check_keys(node, KEYS("cursor"), component->problems);
    const Node *name = node_require(node, "cursor", component->problems);
    const Stream *cursor = name ? component_read(component, component->frame, name) : NULL;
    if (!cursor)
        return;
    argument->attributes = arena_list(component->arena);
    argument->names = arena_list(component->arena);
    argument->order = cursor->order;
    EACH(const Entry, entry, stream_visible(component->arena, cursor)) {
        list_add(argument->attributes, stream_only(component, cursor, entry->name, name->place)->attribute);
        list_add(argument->names, entry->name);
    }
    list_add(call->inputs, cursor->rel);
}

static const char *probe_argument(Arena *arena, const Dialect *dialect, const CallArgument *argument, GError **error)
{
    if (argument->value)
        return native_probe(arena, dialect, argument->value, error);
    GPtrArray *columns = arena_list(arena);
    EACH(const Attribute, attribute, argument->attributes)
        list_add(columns, column_new(arena, argument->names->pdata[attribute_index], attribute->type));
    return call_cursor_sql(arena, dialect, native_null_row(arena, dialect, columns));
}

static const GPtrArray *describe_call(Component *component, const Rel *call, GError **error)
{
    Arena *arena = component->arena;
    const Dialect *dialect = dialect_of(call->pinned->server, error);
    if (!dialect)
        return NULL;
    GPtrArray *arguments = arena_list(arena);
    EACH(const CallArgument, argument, call->arguments) {
        const char *sql = probe_argument(arena, dialect, argument, error);
        if (!sql)
            return NULL;
        list_add(arguments, sql);
    }
    const char *from = call_sql(arena, dialect, call, arguments, "probe", error);
    Catalog *catalog = component->builder->compiler->catalog;
    return from ? catalog->describe(catalog, call->pinned, arena_printf(arena, "select * from %s", from), error) : NULL;
}

static GPtrArray *candidates(Component *component, const Rel *call)
{
    const Compiler *compiler = component->builder->compiler;
    const Node *name = node_get(component->node, "schema");
    if (!name || !node_expect(name, NODE_SCALAR, component->problems))
        return native_candidates(component, call->inputs);
    GError *error = NULL;
    const Schema *schema = project_schema(compiler->project, compiler->context, name->text, name->place, &error);
    component_report(component, &error);
    return schema ? LIST_OF(component->arena, schema->server->technology ? schema : schema_embedded()) : NULL;
}

/* Finds the server that has the function. One that returns bare records needs to be told their columns. */
static const GPtrArray *pin_call(Component *component, Rel *call, const GPtrArray *declared)
{
    g_autoptr(GError) first_refusal = NULL;
    EACH(const Schema, schema, candidates(component, call)) {
        call->pinned = schema;
        for (int typed = 0; typed <= (declared->len > 0); typed++) {
            call->stated_columns = typed ? declared : NULL;
            const GPtrArray *columns = describe_call(component, call, first_refusal ? NULL : &first_refusal);
            if (columns)
                return columns;
        }
    }
    if (first_refusal)
        problem_at(component->problems, component->head->place,
                   "check its name and arguments, or name its server with `schema`",
                   "no server of this flow has this table function: %s", first_refusal->message);
    return NULL;
}

/* Declared attributes take the result's columns by name where all names are there, and else by position. */
static GPtrArray *result_entries(Component *component, Stream *stream, const GPtrArray *results,
                                 const GPtrArray *described, const GPtrArray *declared)
{
    bool by_name = true;
    EACH(const Column, column, declared)
        by_name &= columns_find(described, column->name) != NULL;
    if (!by_name && declared->len > described->len) {
        problem_at(component->problems, node_get(component->node, "attributes")->place,
                   "use these names, or no more than these in their order", "the function returns only %s",
                   arena_join(component->arena, columns_names(component->arena, described), ", "));
        return NULL;
    }
    GPtrArray *entries = arena_list(component->arena);
    EACH(const Column, column, declared->len ? declared : described) {
        const Attribute *result = results->pdata[by_name ? columns_index(described, column->name) : (int)column_index];
        const Expr *value =
            declared->len ? cast_to(component, result->reference, column->type, column->place) : result->reference;
        list_add(entries, entry_new(component, component->name, column->name,
                                    stream_define(component, stream, column->name, value)));
    }
    return entries;
}

static GPtrArray *declared_columns(Component *component)
{
    GPtrArray *declared = arena_list(component->arena);
    EACH(const Node, member, node_members(component->node, "attributes", component->problems)) {
        Column *column = column_new(component->arena, member->key, read_type(component, member));
        column->place = member->place;
        list_add(declared, column);
    }
    return declared;
}

static const Expr *whole_day(Component *component, Stream *stream, const Node *argument)
{
    const Expr *value = bind_value(component, stream, argument, ALLOW_PLAIN);
    if (type_is_number(value->type))
        problem_at(component->problems, argument->place, "write a date: 2024-01-31",
                   "date_series takes dates, and this is a number");
    if (type_is_dated(value->type) && value->type.kind != TYPE_DATE)
        value = COMPOSE(component, "trunc($1)", value);
    return stream_define(component, stream, "day", cast_to(component, value, TYPE_OF(TYPE_DATE), argument->place))
        ->reference;
}

static GPtrArray *date_series(Component *component, Stream *stream, const GPtrArray *arguments)
{
    Arena *arena = component->arena;
    if (arguments->len != 2) {
        problem_at(component->problems, component->head->place, "write arguments: [FIRST, LAST]",
                   "date_series takes two dates");
        return NULL;
    }
    const Expr *first = whole_day(component, stream, arguments->pdata[0]);
    const Expr *last = whole_day(component, stream, arguments->pdata[1]);
    const Expr *days = cast_to(component, COMPOSE(component, "$2 - $1", first, last), TYPE_OF(TYPE_INTEGER), NOWHERE);
    const Attribute *seq =
        stream_define_form(component, stream, "series", LIST_OF(arena, days), TYPE_OF(TYPE_INTEGER), true);
    const Attribute *date =
        stream_define(component, stream, "calendar_date", COMPOSE(component, "$1 + $2", first, seq->reference));
    const GPtrArray *described =
        LIST_OF(arena, column_new(arena, "seq", seq->type), column_new(arena, "calendar_date", date->type));
    return result_entries(component, stream, LIST_OF(arena, seq, date), described, declared_columns(component));
}

static GPtrArray *native_call(Component *component, Stream *stream, const GPtrArray *arguments)
{
    Arena *arena = component->arena;
    const char *name = component->head->text;
    if (name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.$")])
        problem_at(component->problems, component->head->place, "give its arguments under `arguments`",
                   "%s is not the name of a function", name);
    Rel parts = {.inputs = LIST_OF(arena, stream->rel), .arguments = arena_list(arena)};
    EACH(const Node, argument, arguments)
        add_argument(component, &parts, stream, argument);
    const GPtrArray *declared = declared_columns(component);
    Rel *call = rel_new(component, REL_CALL, parts.inputs);
    call->sql = name;
    call->arguments = parts.arguments;
    const GPtrArray *described = component_failed(component) ? NULL : pin_call(component, call, declared);
    EACH(const Column, column, described) {
        Attribute *attribute =
            new_attribute(component, column->name, column->type.kind ? column->type : TYPE_OF(TYPE_TEXT));
        attribute->column = column;
        attribute->computed = true;
        attribute->native_of = column->native ? call->pinned->server : NULL;
        attribute->call = call;
        list_add(call->defined, attribute);
    }
    stream->rel = rel_done(component, call);
    stream->primary_key = NULL;
    const Schema *staging = component->builder->staging ? component->builder->staging : call->pinned;
    component->prepared =
        ARENA_COPY(arena, Outlet, (&(Outlet){.staging = staging, .rel = call, .attributes = call->defined}));
    return described ? result_entries(component, stream, call->defined, described, declared) : NULL;
}

static void build(Component *component, G_GNUC_UNUSED const GPtrArray *inputs)
{
    const Node *from = node_get(component->node, "from");
    const Stream *rows = from ? component_read(component, component->frame, from) : NULL;
    if (!node_expect(component->head, NODE_SCALAR, component->problems) || component_failed(component))
        return;
    Stream stream = rows ? *rows : stream_of_values(component, 1, NULL);
    const GPtrArray *arguments = node_as_list(component->arena, node_get(component->node, "arguments"));
    const GPtrArray *entries = name_equal(component->head->text, "date_series")
                                   ? date_series(component, &stream, arguments)
                                   : native_call(component, &stream, arguments);
    /* The row that it was called for stays in sight, or its results could not be told apart. */
    stream_shadow(component, &stream, entries);
    stream.order = NULL;
    component_output(component, NULL, &stream);
}

const ComponentKind kind_table_function = {"table_function", KEYS("arguments", "from", "attributes", "schema"), 0, 0,
                                           build};
