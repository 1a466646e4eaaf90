/* A row for each item of a JSON list. */
#include "flow/component.h"
#include "flow/inspect.h"

static const Attribute *member_of(Component *component, Stream *stream, const Attribute *item, const Node *member)
{
    Arena *arena = component->arena;
    node_check_keys(member, KEYS("tag", "type"), component->problems);
    Type type = read_type(component, node_get(member, "type"));
    const char *tag = node_text(member, "tag", component->problems);
    tag = tag ? tag : member->key;
    const Attribute *value = item;
    if (!g_str_equal(tag, ".")) {
        const Expr *name = expr_literal(arena, TYPE_OF(TYPE_TEXT), tag);
        value = stream_define_form(component, stream, "json_member", LIST_OF(arena, item->reference, name), item->type,
                                   false);
    }
    if (type.kind == TYPE_JSON)
        return value;
    value =
        stream_define_form(component, stream, "json_text", LIST_OF(arena, value->reference), TYPE_OF(TYPE_TEXT), false);
    return stream_define(component, stream, member->key, cast_to(component, value->reference, type, member->place));
}

static const Expr *as_json(Component *component, const Expr *list, Place place)
{
    const Attribute *attribute = expr_as_attribute(list);
    const Dialect *dialect = attribute && attribute->native_of ? dialect_of(attribute->native_of, NULL) : NULL;
    const char *function = dialect ? dialect_text(dialect, "plan.list_as_json") : NULL;
    if (!function || list->type.kind == TYPE_JSON)
        return list;
    Arena *arena = component->arena;
    return with_native_arguments(
        arena, compose(component, place, arena_printf(arena, "%s($1)", function), LIST_OF(arena, list)));
}

static void build(Component *component, const GPtrArray *inputs)
{
    Arena *arena = component->arena;
    Problems *problems = component->problems;
    Stream stream = *(const Stream *)inputs->pdata[0];
    const Node *complex = node_require(component->node, "complex", problems);
    const Expr *list = bind_value(component, &stream, complex, ALLOW_PLAIN);
    if (list->type.kind > TYPE_NULL && list->type.kind != TYPE_JSON && list->type.kind != TYPE_TEXT)
        problem_at(problems, complex->place, "name a JSON or list attribute", "this is %s, which holds no items",
                   type_text(arena, list->type));
    list = stream_define(component, &stream, "list", as_json(component, list, complex ? complex->place : NOWHERE))
               ->reference;
    const char *form =
        node_flag(component->node, "include_nulls", false, problems) ? "json_items_or_null" : "json_items";
    const Attribute *item =
        stream_define_form(component, &stream, form, LIST_OF(arena, list), TYPE_OF(TYPE_JSON), true);
    stream.order = NULL;

    GPtrArray *entries = arena_list(arena);
    EACH(const Node, member, required_members(component, component->node, "attributes")) {
        const Attribute *attribute =
            member->kind == NODE_MAP && !node_get(member, "expression")
                ? member_of(component, &stream, item, member)
                : stream_define(component, &stream, member->key, bind_value(component, &stream, member, ALLOW_ROW));
        list_add(entries, entry_new(component, component->name, member->key, attribute));
    }
    stream.entries = entries;
    component_output(component, NULL, &stream);
}

const ComponentKind kind_flatten = {"flatten", KEYS("complex", "include_nulls", "attributes"), 1, 1, build};
