#include "flow/component.h"

static void build(Component *component, const GPtrArray *inputs)
{
    Stream stream = *(const Stream *)inputs->pdata[0];
    if (node_flag(component->node, "active", true, component->problems)) {
        const Node *condition = node_require(component->node, "condition", component->problems);
        stream_filter(component, &stream, bind_condition(component, &stream, condition, ALLOW_PLAIN));
    }
    component_output(component, NULL, &stream);
}

const ComponentKind kind_filter = {"filter", KEYS("condition", "active"), 1, 1, build};
