#include "flow/grouping.h"

#include "flow/inspect.h"

typedef struct {
    Component *component;
    const GPtrArray *keys;
    GPtrArray *groups;     /* of Attribute, one for each key */
    GPtrArray *aggregates; /* of Attribute */
    const char *name;      /* of the value in hand */
    const Expr *window_call;
} Grouping;

static Attribute *aggregate_for(Grouping *grouping, const Expr *call)
{
    Component *component = grouping->component;
    EACH(Attribute, aggregate, grouping->aggregates) {
        if (expr_equal(aggregate->expr, call))
            return aggregate;
    }
    EACH(const Expr, argument, call->args) {
        if (expr_has_window(argument) || (expr_is_aggregate(call) && expr_find_aggregate(argument)))
            problem_at(component->problems, argument->place, "compute the inner one in a component before this",
                       "an aggregate function cannot hold another, or a window");
    }
    Attribute *aggregate = attribute_defined(component->arena, component->builder->flow, grouping->name, call);
    list_add(grouping->aggregates, aggregate);
    return aggregate;
}

/* A function that Weir does not know, over attributes that are not grouped, is or holds an aggregate: the server gets
 * it whole. */
static bool is_native_aggregate(const Grouping *grouping, const Expr *node)
{
    Arena *arena = grouping->component->arena;
    return expr_passes_through(node) && !expr_has_window(node) &&
           (expr_find_aggregate(node) || !set_covers(exprs_use(arena, grouping->keys), expr_uses(arena, node)));
}

static const Expr *over_groups(void *data, const Expr *node)
{
    Grouping *grouping = data;
    if (node == grouping->window_call)
        return NULL;
    if (expr_is_window(node))
        grouping->window_call = node->args->pdata[0];
    EACH(const Expr, key, grouping->keys) {
        if (expr_equal(key, node))
            return ((const Attribute *)grouping->groups->pdata[key_index])->reference;
    }
    if (expr_is_aggregate(node) || is_native_aggregate(grouping, node))
        return aggregate_for(grouping, node)->reference;
    const Attribute *loose = expr_as_attribute(node);
    if (loose)
        problem_at(grouping->component->problems, node->place.file ? node->place : grouping->component->node->key_place,
                   "add it to group_by, or put it in a function such as min()",
                   "%s is neither grouped by nor inside an aggregate function", loose->name);
    return NULL;
}

static const Expr *rewritten(Grouping *grouping, const char *name, const Expr *expr)
{
    grouping->name = name;
    return expr_rewrite(grouping->component->arena, expr, over_groups, grouping);
}

void stream_group(Component *component, Stream *stream, const GPtrArray *keys, const Expr *having,
                  const GPtrArray *names, const GPtrArray *values)
{
    Arena *arena = component->arena;
    Grouping grouping = {
        .component = component, .keys = keys, .groups = arena_list(arena), .aggregates = arena_list(arena)};
    EACH(const Expr, key, keys)
        list_add(grouping.groups, stream_define(component, stream, "group_key", key));
    GPtrArray *results = arena_list(arena);
    EACH(const Expr, value, values)
        list_add(results, rewritten(&grouping, names->pdata[value_index], value));
    having = having ? rewritten(&grouping, "having", having) : NULL;
    if (!keys->len && !grouping.aggregates->len)
        aggregate_for(&grouping, compose(component, NOWHERE, "count(*)", NULL));
    stream_aggregate(component, stream, grouping.groups, grouping.aggregates);
    stream_filter(component, stream, having);
    EACH(const Expr, result, results) {
        const char *name = names->pdata[result_index];
        list_add(stream->entries,
                 entry_new(component, component->name, name, stream_define(component, stream, name, result)));
    }
}
