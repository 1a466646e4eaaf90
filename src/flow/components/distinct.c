#include "flow/component.h"

static void build(Component *component, const GPtrArray *inputs)
{
    Stream stream = *(const Stream *)inputs->pdata[0];
    GPtrArray *entries = stream_project(component, &stream, component->node);
    GPtrArray *groups = arena_list(component->arena);
    EACH(const Entry, entry, entries)
        list_add(groups, entry->attribute);
    stream_aggregate(component, &stream, groups, NULL);
    stream.entries = entries;
    component_output(component, NULL, &stream);
}

const ComponentKind kind_distinct = {"distinct", KEYS("attributes"), 1, 1, build};
