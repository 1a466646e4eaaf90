/* A target's table: what the server stores, with what the model adds. */
#include "base/names.h"
#include "flow/target/build.h"

static void add_model_column(Column *column, const Column *modelled)
{
    /* A model may be stricter than its table: DuckDB, for one, forgets the length of a varchar. */
    if (column->type.kind == TYPE_UNKNOWN ||
        (column->type.kind == modelled->type.kind && type_holds(column->type, modelled->type) && !column->native))
        column->type = modelled->type;
    column->declared =
        modelled->declared && modelled->type.kind == column->type.kind && modelled->type.scale == column->type.scale;
    column->not_null |= modelled->not_null;
    column->scd = modelled->scd;
    column->previous_of = modelled->previous_of;
    column->place = modelled->place;
}

/* The model's keys come first, under its names; the server's others are kept as alternate keys. */
static void add_model_keys(Arena *arena, Table *table, const Table *model, bool exists)
{
    GPtrArray *stored = exists ? table_keys(arena, table) : arena_list(arena);
    table->alternate_keys = arena_list(arena);
    EACH(const Key, modelled, table_keys(arena, model)) {
        Key *key = ARENA_COPY(arena, Key, modelled);
        key->enforced = false;
        for (guint i = stored->len; i-- > 0;) {
            const Key *twin = stored->pdata[i];
            if (!names_same(twin->columns, key->columns) || (twin == table->primary_key && !model->primary_key))
                continue;
            key->enforced |= twin->enforced;
            g_ptr_array_remove_index(stored, i);
        }
        if (modelled == model->primary_key)
            table->primary_key = key;
        else
            list_add(table->alternate_keys, key);
    }
    g_ptr_array_remove(stored, table->primary_key);
    list_add_all(table->alternate_keys, stored);
}

static void add_model(Arena *arena, TargetDraft *draft)
{
    const Table *model = draft->datastore->model;
    EACH(const Column, modelled, model->columns) {
        Column *column = columns_find(draft->table->columns, modelled->name);
        if (column)
            add_model_column(column, modelled);
        else
            list_add(draft->lacks, modelled);
    }
    add_model_keys(arena, draft->table, model, draft->target->exists);
}

const char *target_stored_name(Component *component, const Schema *schema, const char *name)
{
    GError *error = NULL;
    const Dialect *dialect = schema->server->technology ? dialect_of(schema->server, &error) : NULL;
    component_report(component, &error);
    return dialect ? sql_stored_name(component->arena, dialect, name) : name;
}

Table *target_new_table(Component *component, const Schema *schema, const Table *model)
{
    Table *table = table_copy(component->arena, model);
    table->name = target_stored_name(component, schema, table->name);
    EACH(Column, column, table->columns)
        column->name = target_stored_name(component, schema, column->name);
    return table;
}

const Table *target_stored_constraints(const TargetDraft *draft)
{
    static const Table none = {0};
    return draft->target->exists && draft->target->schema->server->technology ? draft->datastore->table : &none;
}

/* A file has no definition apart from its rows, so one that is replaced takes its shape anew. */
static bool is_rewritten(Component *component, const Datastore *datastore)
{
    const Table *table = datastore->table;
    return table && !datastore->schema->server->technology && table->file.path && !table->in_document &&
           replaces_all(component);
}

TargetDraft *target_draft_of(Component *component, const Node *text)
{
    Arena *arena = component->arena;
    const char *name = NULL;
    const Datastore *datastore = datastore_find(component, text, NULL, &name);
    if (!datastore)
        return NULL;
    TargetDraft *draft = ARENA_NEW(arena, TargetDraft);
    *draft = (TargetDraft){.target = ARENA_NEW(arena, Target), .datastore = datastore, .lacks = arena_list(arena)};
    if (datastore->table && !is_rewritten(component, datastore))
        draft->table = table_copy(arena, datastore->table);
    else
        draft->table = target_new_table(component, datastore->schema,
                                        datastore->model ? datastore->model : &(Table){.name = name});
    if (datastore->table)
        draft->table->file = datastore->table->file;
    *draft->target = (Target){.component = component->name,
                              .mapping = component->builder->flow->mapping->name,
                              .place = component->node->key_place,
                              .schema = datastore->schema,
                              .table = draft->table,
                              .exists = datastore->table != NULL,
                              .new_columns = arena_list(arena),
                              .update_key = arena_list(arena)};
    if (datastore->model)
        add_model(arena, draft);
    EACH(const char, key_name, draft->table->primary_key ? draft->table->primary_key->columns : NULL) {
        Column *column = columns_find(draft->table->columns, key_name);
        if (column)
            column->not_null = true;
    }
    return draft;
}

TargetDraft *target_draft(Component *component)
{
    if (!component->prepared && !component_failed(component)) {
        component->prepared = target_draft_of(component, component->head);
        if (component->prepared)
            target_read_settings(component, component->prepared);
    }
    return component->prepared;
}

bool target_is(const Target *target, const Schema *schema, const Table *table)
{
    const Schema *own = target->schema;
    const FileOptions *file = &target->table->file;
    if (!server_same(own->server, schema->server))
        return false;
    /* A schema that is not named may be the other's. */
    bool same_place = !own->name || !schema->name || name_equal(own->name, schema->name);
    return same_place &&
           (name_equal(target->table->name, table->name) ||
            (file->path && g_strcmp0(file->path, table->file.path) == 0 && name_equal(file->sheet, table->file.sheet)));
}
