#include "flow/inspect.h"
#include "flow/load_order.h"
#include "flow/target/build.h"

static const Attribute *attribute_of(const Outlet *outlet, const Column *column)
{
    EACH(const char, name, outlet->names) {
        if (name == column->name)
            return outlet->attributes->pdata[name_index];
    }
    return NULL;
}

/* A table that is made from the flow keeps its source's primary key, unless each run adds the same keys again. */
static void adopt_primary_key(Component *component, TargetDraft *draft, const Stream *stream, const Outlet *outlet)
{
    Table *table = draft->table;
    const Target *target = draft->target;
    if (!table->primary_key && stream->primary_key && target->integration != INTEGRATION_APPEND &&
        !node_get(component->node, "scope") && !node_get(component->node, "update_key") &&
        set_covers(set_of(component->arena, outlet->attributes), set_of(component->arena, stream->primary_key))) {
        table->primary_key = key_new(component->arena, "primary_key");
        EACH(const Attribute, attribute, stream->primary_key) {
            guint index = 0;
            g_ptr_array_find(outlet->attributes, attribute, &index);
            list_add(table->primary_key->columns, outlet->names->pdata[index]);
        }
    }
    if (!table->primary_key)
        return;
    EACH(Column, column, target_columns_named(component, table, table->primary_key->columns, table->primary_key->place))
        column->not_null = true;
}

/* Whether the flow alone shows that a rule holds: a key, of a table that has no other rows. */
static bool is_proven(Arena *arena, const Rule *rule, const Outlet *outlet)
{
    const Target *target = outlet->target;
    if (rule->kind > RULE_ALTERNATE_KEY || (target->exists && target->integration != INTEGRATION_REPLACE) ||
        target->scope)
        return false;
    GPtrArray *attributes = arena_list(arena);
    EACH(const Column, column, rule->columns) {
        const Attribute *attribute = attribute_of(outlet, column);
        if (!attribute || column->loose_text || !type_holds(column->type, attribute->type))
            return false;
        list_add(attributes, attribute);
    }
    return rel_is_unique(outlet->rel, set_of(arena, attributes), false);
}

static bool streams(Arena *arena, const Outlet *outlet)
{
    const Target *target = outlet->target;
    EACH(const Rule, rule, target_option(target, "FLOW_CONTROL", true) ? target->rules : NULL) {
        if (!is_proven(arena, rule, outlet))
            return false;
    }
    return target_loads_plainly(target);
}

/* A component that reads a target sees the table once it is loaded. */
static void output_loaded_table(Component *component, const TargetDraft *draft)
{
    Datastore *loaded = ARENA_COPY(component->arena, Datastore, draft->datastore);
    loaded->table = draft->table;
    loaded->loaded_by = draft->target;
    Stream stream = datastore_scan(component, loaded, component->name);
    component_output(component, NULL, &stream);
}

static void map_stream(Component *component, TargetDraft *draft, Stream stream, Outlet *outlet)
{
    Target *target = draft->target;
    target_match_columns(component, draft, &stream, outlet);
    if (component_failed(component))
        return;
    if (draft->from_flow)
        adopt_primary_key(component, draft, &stream, outlet);
    /* A table has no order of its own, so only a sort gives it one. */
    if (!stream.file_order || !target->schema->server->technology)
        outlet->order = stream.order;
    outlet->file_order = stream.file_order;
    if (target_option(target, "DISTINCT", false)) {
        stream_aggregate(component, &stream, outlet->attributes, NULL);
        if (!set_covers(stream.rel->provides, exprs_use(component->arena, outlet->order)))
            outlet->order = NULL;
    }
    outlet->rel = stream.rel;
    target_read_update_key(component, draft);
    list_add(component->builder->targets, component);
    list_add(component->loads, outlet);
    output_loaded_table(component, draft);
}

static void build(Component *component, G_GNUC_UNUSED const GPtrArray *inputs)
{
    Builder *builder = component->builder;
    const Node *from = node_require(component->node, "from", component->problems);
    TargetDraft *draft = target_draft(component);
    const Schema *outer[] = {builder->staging, builder->target_schema};
    if (draft) {
        const Schema *schema = draft->target->schema;
        builder->target_schema = schema;
        builder->staging = builder->named_staging       ? builder->named_staging
                           : schema->server->technology ? schema
                                                        : schema_embedded();
    }
    const Stream *stream = from ? component_read(component, component->frame, from) : NULL;
    if (draft && stream) {
        Outlet outlet = {.target = draft->target,
                         .staging = builder->staging,
                         .attributes = arena_list(component->arena),
                         .names = arena_list(component->arena)};
        map_stream(component, draft, *stream, ARENA_COPY(component->arena, Outlet, &outlet));
    }
    if (outer[0]) {
        builder->staging = outer[0];
        builder->target_schema = outer[1];
    }
}

void target_finish(Component *component)
{
    TargetDraft *draft = component->prepared;
    target_read_rules(component, draft);
    draft->target->streams = streams(component->arena, component->loads->pdata[0]);
}

const ComponentKind kind_target = {"target",
                                   KEYS("from", "integration", "update_key", "attributes", "delete_missing", "scope",
                                        "allow_empty", "on_new_column", "max_errors", "constraints", "km", "ckm",
                                        "options"),
                                   0, 0, build};
