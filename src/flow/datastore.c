#include "flow/datastore.h"

#include "base/names.h"
#include "flow/inspect.h"
#include "flow/journalized.h"
#include "sql/paste.h"

#include <string.h>

bool datastore_name_parts(Arena *arena, const char *text, const char **logical, const char **name)
{
    const char *dot = strchr(text, '.');
    if (!dot || dot == text || !dot[1])
        return false;
    *logical = arena_strndup(arena, text, dot - text);
    *name = dot + 1;
    return true;
}

static const Schema *find_schema(Component *component, const char *logical, Place place, const Node *context)
{
    const Compiler *compiler = component->builder->compiler;
    GError *error = NULL;
    const char *chosen = compiler->context;
    if (!node_is_empty(context) && node_expect(context, NODE_SCALAR, component->problems)) {
        chosen = project_context(compiler->project, context->text, &error);
        error_locate(&error, context->place);
    }
    const Schema *schema = error ? NULL : project_schema(compiler->project, chosen, logical, place, &error);
    component_report(component, &error);
    return schema;
}

bool replaces_all(const Component *target)
{
    const Node *integration = node_get(target->node, "integration");
    return integration && name_equal(integration->text, "replace") && !node_get(target->node, "scope");
}

/* A file that is replaced whole need not be readable. */
static bool counts_as_missing(const Component *target, const Schema *schema, const GError *error)
{
    return g_error_matches(error, WEIR_ERROR, ERROR_ABSENT) ||
           (g_error_matches(error, WEIR_ERROR, ERROR_FAILED) && g_str_equal(schema->server->driver, "file") &&
            replaces_all(target));
}

/* Where a server has no boolean type, only the model tells such a column from one of numbers. */
static const Table *with_booleans(Arena *arena, const Datastore *datastore)
{
    if (!datastore->table || !datastore->model || !server_has(datastore->schema->server, "booleans.as_value"))
        return datastore->table;
    Table *table = table_copy(arena, datastore->table);
    EACH(Column, column, table->columns) {
        const Column *modelled = columns_find(datastore->model->columns, column->name);
        if (modelled && modelled->type.kind == TYPE_BOOLEAN && type_is_number(column->type) && !column->type.scale &&
            !type_is_float(column->type)) {
            column->type = modelled->type;
            column->native = column->native_technology = NULL;
        }
    }
    return table;
}

/* The name of a model's file may hold #variables. */
static bool name_file(Component *component, Datastore *datastore, Place place)
{
    const Table *model = datastore->model;
    const Environment *environment = component->builder->compiler->environment;
    if (!model || !model->file.path || !strchr(model->file.path, '#') || !environment)
        return true;
    GError *error = NULL;
    Table *named = table_copy(component->arena, model);
    named->file.path = paste_variables(component->arena, model->file.path, environment, place, &error);
    datastore->model = named;
    component_report(component, &error);
    return named->file.path != NULL;
}

Datastore *datastore_find(Component *component, const Node *text, const Node *context, const char **name)
{
    const Compiler *compiler = component->builder->compiler;
    const char *logical = NULL;
    if (!node_expect(text, NODE_SCALAR, component->problems))
        return NULL;
    if (!datastore_name_parts(component->arena, text->text, &logical, name)) {
        problem_at(component->problems, text->place, "write the logical schema, a dot and the name: dw.orders",
                   "%s is not the name of a datastore", text->text);
        return NULL;
    }
    Datastore *datastore = ARENA_NEW(component->arena, Datastore);
    datastore->schema = find_schema(component, logical, text->place, context);
    if (!datastore->schema)
        return NULL;
    datastore->model = project_datastore(compiler->project, logical, *name);
    if (!name_file(component, datastore, text->place))
        return NULL;
    /* What a queue holds is none of a load's business. */
    if (name_equal(text->key, "target") && datastore->schema->server->has_messages)
        return datastore;
    GError *error = NULL;
    if (compiler->catalog->table(compiler->catalog, datastore->schema, *name, datastore->model, &datastore->table,
                                 &error)) {
        datastore->table = with_booleans(component->arena, datastore);
        return datastore;
    }
    if (name_equal(text->key, "target") && counts_as_missing(component, datastore->schema, error)) {
        g_error_free(error);
        datastore->table = NULL;
        return datastore;
    }
    error_locate(&error, text->place);
    component_report(component, &error);
    return NULL;
}

GPtrArray *table_keys(Arena *arena, const Table *table)
{
    GPtrArray *keys = table->primary_key ? LIST_OF(arena, table->primary_key) : arena_list(arena);
    list_add_all(keys, table->alternate_keys);
    return keys;
}

bool reference_leads_to(const Reference *reference, bool modelled, const Schema *from, const Schema *schema,
                        const char *table)
{
    if (!name_equal(reference->to_table, table))
        return false;
    if (!reference->to_schema)
        return schema_same(from, schema);
    return modelled ? name_equal(reference->to_schema, schema->logical)
                    : server_same(from->server, schema->server) && name_equal(reference->to_schema, schema->name);
}

GPtrArray *scan_attributes(Arena *arena, const Rel *scan, const GPtrArray *names)
{
    GPtrArray *attributes = arena_list(arena);
    EACH(const char, name, names) {
        int index = columns_index(scan->datastore->table->columns, name);
        if (index < 0)
            return NULL;
        list_add(attributes, scan->defined->pdata[index]);
    }
    return attributes;
}

static Entry *add_column(Component *component, Stream *stream, const char *qualifier, const Column *column)
{
    Attribute *attribute = new_attribute(component, column->name, column->type);
    attribute->column = attribute->stored = column;
    attribute->datastore = stream->rel->datastore;
    attribute->native_of = column->native ? attribute->datastore->schema->server : NULL;
    list_add(stream->rel->defined, attribute);
    Entry *entry = entry_new(component, qualifier, column->name, attribute);
    list_add(stream->entries, entry);
    return entry;
}

static void add_file_position(Component *component, Stream *stream, const char *qualifier)
{
    static const Column position[] = {{.name = "_file", .type = {.kind = TYPE_TEXT}},
                                      {.name = "_line", .type = {.kind = TYPE_BIGINT}}};
    const Table *table = stream->rel->datastore->table;
    if (!table->file.path || columns_find(table->columns, "_file") || columns_find(table->columns, "_line"))
        return;
    stream->order = arena_list(component->arena);
    stream->file_order = true;
    for (size_t i = 0; i < G_N_ELEMENTS(position); i++) {
        Entry *entry = add_column(component, stream, qualifier, &position[i]);
        entry->unasked = true;
        if (i > 0 || strpbrk(table->file.path, "*?["))
            list_add(stream->order, expr_order(component->arena, entry->attribute->reference, false, false));
    }
    /* A whole document may stand on one line; its key counts the rows in their order. */
    const Key *key = table->in_document ? table->primary_key : NULL;
    EACH(const Attribute, attribute, key ? scan_attributes(component->arena, stream->rel, key->columns) : NULL)
        list_add(stream->order, expr_order(component->arena, attribute->reference, false, false));
}

static bool has_a_row_a_line(const Table *file)
{
    return !file->in_document && !strcasestr(file->file.path, ".json");
}

Stream datastore_scan(Component *component, const Datastore *datastore, const char *qualifier)
{
    Stream stream = {.rel = rel_new(component, REL_SCAN, NULL), .entries = arena_list(component->arena)};
    stream.rel->datastore = datastore;
    stream.rel->component = qualifier;
    EACH(const Column, column, datastore->table->columns)
        add_column(component, &stream, qualifier, column);
    if (!datastore->schema->server->technology)
        add_file_position(component, &stream, qualifier);
    static const Column pending = {.name = JOURNAL_PENDING_COLUMN, .type = {.kind = TYPE_TEXT, .size = 1}};
    if (datastore->journalized)
        add_column(component, &stream, qualifier, &pending)->unasked = true;
    rel_done(component, stream.rel);
    if (stream.order && has_a_row_a_line(datastore->table))
        rel_add_unique(component->arena, stream.rel, exprs_use(component->arena, stream.order), false);
    /* A document's own key counts its elements, and says nothing about them in the next one. */
    const Key *key = datastore->model && datastore->model->primary_key ? datastore->model->primary_key
                     : datastore->table->in_document                   ? NULL
                                                                       : datastore->table->primary_key;
    stream.primary_key = key ? scan_attributes(component->arena, stream.rel, key->columns) : NULL;
    return stream;
}

static void report_missing(Component *component, const Datastore *datastore, const char *name, Place place)
{
    Catalog *catalog = component->builder->compiler->catalog;
    const Schema *schema = datastore->schema;
    GError *error = NULL;
    if (datastore->model && datastore->model->file.path) {
        fail_at(&error, place, "%s.%s is the file %s, which is not there", schema->logical, name,
                datastore->model->file.path);
        error_hint(&error, "it is looked for in %s", schema->server->path);
    } else {
        fail_at(&error, place, "%s has no datastore %s", schema->logical, name);
        error_suggest(&error, name, catalog->names(catalog, schema, NULL));
    }
    /* The project may be right, and the table or the delivery late. */
    error->code = component->builder->compiler->foresee ? ERROR_INVALID : ERROR_FAILED;
    component_report(component, &error);
}

/* A file that has not arrived yet is read by its model; a table, as the mapping that loads it would make it. */
static const Table *foreseen(Component *component, const Datastore *datastore, const char *name)
{
    const Table *table = foresee_table(component->builder, datastore->schema->logical, name);
    const Table *model = datastore->model;
    return !table && model && model->columns->len ? model : table;
}

static void check_partition(Component *component, const Datastore *datastore, const Node *settings)
{
    const Server *server = datastore->schema->server;
    const Dialect *dialect = server_dialect(server);
    if (datastore->partition && !(dialect && dialect_text(dialect, "plan.partition")))
        problem_at(component->problems, node_get(settings, "partition")->place, "use a filter instead",
                   "tables on %s have no partitions to name", server->name);
}

bool datastore_stream(Component *component, const Node *text, const Node *settings, const char *qualifier,
                      Stream *stream)
{
    const char *name = NULL;
    Datastore *datastore = datastore_find(component, text, node_get(settings, "context"), &name);
    if (!datastore)
        return false;
    datastore->partition = node_text(settings, "partition", component->problems);
    datastore->lkm = node_get(settings, "lkm");
    datastore->options = node_get(settings, "options");
    check_partition(component, datastore, settings);
    if (datastore->table && !datastore->schema->server->technology) {
        GError *error = NULL;
        datastore->table = file_typed(component, datastore, qualifier, &error);
        component_report(component, &error);
    } else if (!datastore->table) {
        datastore->table = component->builder->compiler->foresee ? foreseen(component, datastore, name) : NULL;
        if (!datastore->table)
            report_missing(component, datastore, name, text->place);
    }
    if (!datastore->table)
        return false;
    journalized_read(component, datastore, settings);
    *stream = datastore_scan(component, datastore, qualifier);
    return true;
}
