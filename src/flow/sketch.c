#include "flow/sketch.h"

#include "base/names.h"
#include "flow/target/build.h"

#include <string.h>

bool kind_is_selector(const ComponentKind *kind)
{
    return kind == &kind_dataset || kind == &kind_filter || kind == &kind_expression || kind == &kind_deduplicate ||
           kind == &kind_join || kind == &kind_lookup || kind == &kind_sort || kind == &kind_split;
}

/* To build with on its behalf. The mistakes that this meets have been reported already, and are dropped. */
static Component *understudy(const Component *component)
{
    Component *quiet = component_detached(component->builder, component->node);
    quiet->frame = component->frame;
    return quiet;
}

/* The nodes that name what it reads. */
static GPtrArray *input_names(const Component *component)
{
    Arena *arena = component->arena;
    GPtrArray *names = arena_list(arena);
    list_add_all(
        names, node_as_list(arena, component->kind->most_inputs ? component->head : node_get(component->node, "from")));
    const Node *given = component->kind == &kind_reusable ? node_get(component->node, "inputs") : NULL;
    EACH(const Node, input, given ? given->items : NULL)
        list_add(names, node_get(input, "from") ? node_get(input, "from") : input);
    return names;
}

static void see_members(Component *quiet, const Component *dataset, GPtrArray *sight)
{
    EACH(const Node, member, node_members(dataset->node, "dataset", quiet->problems)) {
        Stream stream;
        if (dataset_member_stream(understudy(dataset), member, &stream))
            list_add_all(sight, stream.entries);
        else
            quiet->lacks_input = true;
    }
}

/* `quiet` has failed afterwards if some of it is missing. */
static GPtrArray *sight_of(Component *quiet, const Component *component)
{
    GPtrArray *sight = arena_list(component->arena);
    if (component->kind == &kind_dataset)
        see_members(quiet, component, sight);
    const GPtrArray *names = input_names(component);
    quiet->lacks_input |= (int)names->len < component->kind->least_inputs;
    EACH(const Node, name, names) {
        const Stream *stream = component_read(quiet, component->frame, name);
        if (stream)
            list_add_all(sight, stream->entries);
    }
    return sight;
}

GPtrArray *component_sight(Component *component)
{
    return component->kind ? sight_of(understudy(component), component) : NULL;
}

const Target *component_target(Component *component)
{
    const TargetDraft *draft =
        component->prepared ? component->prepared : target_draft_of(understudy(component), component->head);
    return draft ? draft->target : NULL;
}

static Entry *typed_entry(Component *quiet, const char *name, Type type)
{
    return entry_new(quiet, quiet->name, name, new_attribute(quiet, name, type));
}

static Type listed_type(Component *quiet, const Component *component, const Stream *sight, const Node *member)
{
    const ComponentKind *kind = component->kind;
    if (node_get(member, "type"))
        return read_type(quiet, node_get(member, "type"));
    if (kind == &kind_input || kind == &kind_query || kind == &kind_table_function)
        return read_type(quiet, member);
    const Node *value = member->kind == NODE_LIST && member->items->len ? member->items->pdata[0] : member;
    return bind_member(quiet, sight, value, ALLOW_AGGREGATE | ALLOW_ROW)->type;
}

/* What it will show, by its file alone. */
static GPtrArray *expected_entries(Component *quiet, Component *component, GPtrArray *sight)
{
    const ComponentKind *kind = component->kind;
    Stream stream = {.entries = sight};
    GPtrArray *own = arena_list(component->arena);
    const Target *target = kind == &kind_target ? component_target(component) : NULL;
    EACH(const Column, column, target ? target->table->columns : NULL)
        list_add(own, typed_entry(quiet, column->name, column->type));
    const char *key = kind == &kind_input ? "input" : "attributes";
    EACH(const Node, member, target ? NULL : node_members(component->node, key, quiet->problems))
        list_add(own, typed_entry(quiet, member->key, listed_type(quiet, component, &stream, member)));
    if (!kind_is_selector(kind))
        return own;
    stream_shadow(quiet, &stream, own);
    return stream.entries;
}

/* One row of NULLs under these names: nothing of what was half built is in it. */
static void output_stand_in(Component *component, const char *output, const GPtrArray *entries)
{
    Component *quiet = understudy(component);
    Stream stream = stream_of_values(quiet, 1, NULL);
    EACH(const Entry, entry, entries) {
        Entry *copy = ARENA_COPY(component->arena, Entry, entry);
        const Expr *null = expr_literal(component->arena, entry->attribute->type, NULL);
        Attribute *attribute = (Attribute *)stream_define(quiet, &stream, entry->name, null);
        attribute->stored = entry->attribute->stored;
        copy->attribute = attribute;
        list_add(stream.entries, copy);
    }
    component_output(component, output, &stream);
}

bool component_sketch(Component *component)
{
    GPtrArray *under_way = component->builder->under_way;
    if (component->sketch != UNSKETCHED || !component->kind || under_way->len > MAPPING_MAX_DEPTH)
        return component->sketch == SKETCH_WHOLE;
    component->sketch = SKETCH_PARTIAL;
    component->outputs = arena_list(component->arena);
    list_add(under_way, component);
    Component *quiet = understudy(component);
    const GPtrArray *entries = expected_entries(quiet, component, sight_of(quiet, component));
    g_ptr_array_remove_index(under_way, under_way->len - 1);

    const ComponentKind *kind = component->kind;
    if (!component_failed(quiet) && entries->len && (kind_is_selector(kind) || kind == &kind_aggregate))
        component->sketch = SKETCH_WHOLE;
    EACH(const Node, branch, node_members(component->node, "branches", quiet->problems))
        output_stand_in(component, branch->key, entries);
    if (!component->outputs->len)
        output_stand_in(component, NULL, entries);
    return component->sketch == SKETCH_WHOLE;
}
