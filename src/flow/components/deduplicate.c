#include "flow/component.h"

static void build(Component *component, const GPtrArray *inputs)
{
    Stream stream = *(const Stream *)inputs->pdata[0];
    const GPtrArray *key = bind_list(component, &stream, require_filled(component, component->node, "key"));
    GPtrArray *order = bind_order(component, &stream, node_get(component->node, "order_by"));
    /* Among equals, the first is the one that came first. */
    list_add_all(order, stream.order);
    stream_keep_nth(component, &stream, key, order, 1);
    component_output(component, NULL, &stream);
}

const ComponentKind kind_deduplicate = {"deduplicate", KEYS("key", "order_by"), 1, 1, build};
