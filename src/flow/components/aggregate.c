#include "flow/grouping.h"
#include "flow/inspect.h"

static bool groups_by_default(Arena *arena, const Expr *value)
{
    return !expr_find_aggregate(value) && !expr_has_window(value) && !set_is_empty(expr_uses(arena, value));
}

static void build(Component *component, const GPtrArray *inputs)
{
    Arena *arena = component->arena;
    Problems *problems = component->problems;
    Stream stream = *(const Stream *)inputs->pdata[0];
    GPtrArray *keys = bind_list(component, &stream, node_get(component->node, "group_by"));
    GPtrArray *names = arena_list(arena);
    GPtrArray *values = arena_list(arena);
    EACH(const Node, member, required_members(component, component->node, "attributes")) {
        if (member->kind == NODE_MAP)
            node_check_keys(member, KEYS("expression", "group_by"), problems);
        const Expr *value = bind_member(component, &stream, member, ALLOW_AGGREGATE | ALLOW_WINDOW);
        bool groups = node_flag(member, "group_by", groups_by_default(arena, value), problems);
        if (groups && (expr_find_aggregate(value) || expr_has_window(value)))
            problem_at(problems, member->key_place, "remove group_by: true", "%s aggregates, so it cannot group",
                       member->key);
        else if (groups)
            list_add(keys, value);
        list_add(names, member->key);
        list_add(values, value);
    }
    const Node *having = node_get(component->node, "having");
    const Expr *condition = having ? bind_condition(component, &stream, having, ALLOW_AGGREGATE) : NULL;
    if (!component_failed(component))
        stream_group(component, &stream, keys, condition, names, values);
    component_output(component, NULL, &stream);
}

const ComponentKind kind_aggregate = {"aggregate", KEYS("attributes", "group_by", "having"), 1, 1, build};
