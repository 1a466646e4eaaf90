/* A pivot is an aggregate in which each attribute sees only the rows of one locator value. */
#include "base/convert.h"
#include "flow/grouping.h"
#include "flow/inspect.h"

#include <string.h>

/* ODI's users write 'Q1'. YAML takes one pair of quotes off, so those that are left were meant as SQL's. */
static const char *unquoted(Arena *arena, const Node *literal)
{
    const Expr *parsed = *literal->text == '\'' && !strchr(literal->text, '#')
                             ? expr_parse(arena, literal->text, literal->place, &(Environment){0}, NULL)
                             : NULL;
    return parsed && parsed->kind == EXPR_LITERAL ? parsed->text : literal->text;
}

/* The locator and the value that it must equal. */
static GPtrArray *matching_sides(Component *component, const Expr *locator, const Node *matching)
{
    Arena *arena = component->arena;
    if (!node_expect(matching, NODE_SCALAR, component->problems))
        return LIST_OF(arena, locator, locator);
    const Expr *written = expr_literal(arena, TYPE_OF(TYPE_TEXT), unquoted(arena, matching));
    locator = guesses_settled(component, LIST_OF(arena, locator, written), MEET_TO_COMPARE)->pdata[0];
    Type type = locator->type.kind <= TYPE_NULL || locator->type.kind == TYPE_TEXT ? TYPE_OF(TYPE_TEXT) : locator->type;
    const char *why = NULL;
    const char *text = value_canonical(arena, type, written->text, &why);
    if (!text)
        problem_at(component->problems, matching->place,
                   arena_printf(arena, "the row_locator is %s", type_text(arena, type)), "the matching_row %s %s",
                   matching->text, why);
    return LIST_OF(arena, locator, expr_literal(arena, type, text));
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
    EACH(const Node, member, required_members(component, component->node, "attributes")) {
        if (member->kind == NODE_MAP)
            node_check_keys(member, KEYS("expression", "matching_row", "function"), problems);
        const Expr *value = bind_member(component, &stream, member, ALLOW_PLAIN);
        const Node *matching = node_get(member, "matching_row");
        if (matching) {
            const char *text =
                arena_printf(arena, "%s(case when $1 = $2 then $3 end)", function_of(component, member, function));
            GPtrArray *parts = matching_sides(component, locator, matching);
            list_add(parts, value);
            value = compose(component, member->key_place, text, parts);
        } else if (node_get(member, "function")) {
            problem_at(problems, node_get(member, "function")->key_place, "add matching_row, or remove it",
                       "%s has no matching_row, so it groups the rows and takes no function", member->key);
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
