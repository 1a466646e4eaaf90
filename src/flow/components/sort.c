/* A sort is no operator: the stream remembers its order, and the query that ends it has the ORDER BY. */
#include "flow/component.h"
#include "flow/inspect.h"

static void build(Component *component, const GPtrArray *inputs)
{
    Stream stream = *(const Stream *)inputs->pdata[0];
    GPtrArray *order = arena_list(component->arena);
    EACH(const Expr, item, bind_order(component, &stream, node_require(component->node, "by", component->problems))) {
        const Attribute *key = stream_define(component, &stream, "sort_key", item->args->pdata[0]);
        list_add(order, expr_order(component->arena, key->reference, item->descending, item->nulls_first));
    }
    /* Equal rows keep the order that they had. */
    list_add_all(order, stream.order);
    stream.order = order;
    stream.file_order = false;
    component_output(component, NULL, &stream);
}

const ComponentKind kind_sort = {"sort", KEYS("by"), 1, 1, build};
