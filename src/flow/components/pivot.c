/* A pivot is an aggregate in which each attribute sees only the rows of one locator value. */
#include "base/convert.h"
#include "flow/grouping.h"
#include "flow/inspect.h"

#include <string.h>

static const Expr *matching_value(Component *component, const Expr *locator, const Node *matching)
{
    Arena *arena = component->arena;
    if (!node_expect(matching, NODE_SCALAR, component->problems))
        return locator;
    Type type = locator->type.kind <= TYPE_NULL || locator->type.kind == TYPE_TEXT ? TYPE_OF(TYPE_TEXT) : locator->type;
    const char *why = NULL;
    const char *text = value_canonical(arena, type, matching->text, &why);
    if (!text)
        problem_at(component->problems, matching->place,
                   arena_printf(arena, "the row_locator is %s", type_text(arena, type)), "the matching_row %s %s",
                   matching->text, why);
    return expr_literal(arena, type, text);
}

static const char *function_of(Component *component, const Node *map, const char *absent)
{
    const char *name = node_text(map, "function", component->problems);
    if (!name)
        return absent;
    g_autofree char *plain = g_strcanon(g_strdup(name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", ' ');
    if (!strchr(plain, ' '))
        return name;
    problem_at(component->problems, node_get(map, "function")->place, "write sum, min, max, avg or count",
               "%s is not the name of an aggregate function", name);
    return absent;
}

static void build(Component *component, const GPtrArray *inputs)
{
    Arena *arena = component->arena;
    Problems *problems = component->problems;
    Stream stream = *(const Stream *)inputs->pdata[0];
    const Expr *locator =
        bind_value(component, &stream, node_require(component->node, "row_locator", problems), ALLOW_PLAIN);
    const char *function = function_of(component, component->node, "min");
    GPtrArray *keys = arena_list(arena);
    GPtrArray *names = arena_list(arena);
    GPtrArray *values = arena_list(arena);
    node_require(component->node, "attributes", problems);
    EACH(const Node, member, node_members(component->node, "attributes", problems)) {
        if (member->kind == NODE_MAP)
            node_check_keys(member, KEYS("expression", "matching_row", "function"), problems);
        const Expr *value = bind_value(component, &stream, member, ALLOW_PLAIN);
        const Node *matching = node_get(member, "matching_row");
        if (matching) {
            const char *text =
                arena_printf(arena, "%s(case when $1 = $2 then $3 end)", function_of(component, member, function));
            value = compose(component, member->key_place, text,
                            LIST_OF(arena, locator, matching_value(component, locator, matching), value));
        } else {
            list_add(keys, value);
        }
        list_add(names, member->key);
        list_add(values, value);
    }
    if (!component_failed(component))
        stream_group(component, &stream, keys, NULL, names, values);
    component_output(component, NULL, &stream);
}

const ComponentKind kind_pivot = {"pivot", KEYS("row_locator", "function", "attributes"), 1, 1, build};
