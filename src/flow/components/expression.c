#include "flow/component.h"

static void build(Component *component, const GPtrArray *inputs)
{
    Stream stream = *(const Stream *)inputs->pdata[0];
    if (node_require(component->node, "attributes", component->problems)) {
        const GPtrArray *entries = stream_project(component, &stream, component->node);
        stream_shadow(component, &stream, entries);
    }
    component_output(component, NULL, &stream);
}

const ComponentKind kind_expression = {"expression", KEYS("attributes"), 1, 1, build};
