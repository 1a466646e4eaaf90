/* The expressions of components: those that users write, and those that a kind composes. */
#include "flow/component.h"
#include "flow/inspect.h"

#include <string.h>

static const Expr *stand_in(Component *component)
{
    return expr_literal(component->arena, TYPE_OF(TYPE_NULL), NULL);
}

static const Expr *checked(Component *component, const Expr *expr, GError **error)
{
    component_report(component, error);
    return expr ? expr : stand_in(component);
}

typedef struct {
    Arena *arena;
    const Stream *stream;
} Sight;

static const Expr *resolve(void *data, const Expr *name, GError **error)
{
    const Sight *sight = data;
    return stream_resolve(sight->arena, sight->stream, name, error);
}

static bool is_allowed(Component *component, const Expr *expr, unsigned allowed)
{
    const Expr *found = allowed & ALLOW_AGGREGATE ? NULL : expr_find_aggregate(expr);
    if (found)
        return problem_at(component->problems, found->place,
                          "compute it in an aggregate component, or add over (...) in an expression component",
                          "the aggregate function %s cannot stand here", found->name);
    found = allowed & ALLOW_WINDOW ? NULL : expr_find(expr, expr_is_window);
    if (found)
        return problem_at(component->problems, found->place, "compute it in an expression component before this one",
                          "a window function cannot stand here");
    found = allowed & ALLOW_SEQUENCE ? NULL : expr_find(expr, expr_is_nextval);
    return !found || problem_at(component->problems, found->place, "draw it in an expression component or in a target",
                                "a sequence cannot stand here");
}

static const Expr *bind_parsed(Component *component, const Stream *stream, const Expr *parsed, unsigned allowed)
{
    GError *error = NULL;
    Binder binder = {resolve, &(Sight){component->arena, stream}, component->builder->compiler->environment};
    parsed = with_guesses_settled(component->arena, parsed, &binder);
    const Expr *bound = checked(component, expr_bind(component->arena, parsed, &binder, &error), &error);
    return is_allowed(component, bound, allowed) ? with_native_arguments(component->arena, bound) : stand_in(component);
}

/* A name such as "Unit Price" may stand alone without the quotes, which YAML takes off. */
static const Expr *lone_name(Arena *arena, const Stream *stream, const char *text)
{
    const GPtrArray *named = stream_named(arena, stream, text);
    bool found = named->len == 1 && g_unichar_isalpha(g_utf8_get_char(text));
    return found ? ((const Entry *)named->pdata[0])->attribute->reference : NULL;
}

/* So may a date, which nobody means as two subtractions. */
static const char *with_lone_date(Arena *arena, const char *text)
{
    if (!g_ascii_isdigit(*text) || !g_regex_match_simple("^\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:[\\d:.]+)?$", text, 0, 0))
        return text;
    return arena_printf(arena, "%s '%s'", strchr(text, ':') ? "timestamp" : "date", text);
}

const Expr *bind_member(Component *component, const Stream *stream, const Node *node, unsigned allowed)
{
    if (node && node->kind == NODE_MAP)
        node = node_require(node, "expression", component->problems);
    if (!node || !node_expect(node, NODE_SCALAR, component->problems))
        return stand_in(component);
    if (node_is_empty(node)) {
        const char *hint = node->in_braces ? "inside {...} a comma ends a value: put the value before it in quotes"
                                           : "write one; put it in quotes if it starts with #";
        problem_at(component->problems, node->key ? node->key_place : node->place, hint, "%s has no expression",
                   node->key ? node->key : "this item");
        return stand_in(component);
    }
    const Expr *named = lone_name(component->arena, stream, node->text);
    if (named)
        return named;
    GError *error = NULL;
    const Environment *environment = component->builder->compiler->environment;
    const Expr *parsed =
        expr_parse(component->arena, with_lone_date(component->arena, node->text), node->place, environment, &error);
    return parsed ? bind_parsed(component, stream, parsed, allowed) : checked(component, NULL, &error);
}

const Expr *bind_value(Component *component, const Stream *stream, const Node *node, unsigned allowed)
{
    if (node && node->kind == NODE_MAP)
        node_check_keys(node, KEYS("expression"), component->problems);
    return bind_member(component, stream, node, allowed);
}

const Expr *bind_condition(Component *component, const Stream *stream, const Node *node, unsigned allowed)
{
    if (!node || !node_expect(node, NODE_SCALAR, component->problems))
        return stand_in(component);
    const Expr *condition = bind_value(component, stream, node, allowed);
    if (condition->type.kind <= TYPE_BOOLEAN)
        return condition;
    problem_at(component->problems, node->place, "compare it with something",
               "a condition must be true or false, and this is %s", type_text(component->arena, condition->type));
    return stand_in(component);
}

static GPtrArray *bind_keys(Component *component, const Stream *stream, const Node *node)
{
    GPtrArray *order = arena_list(component->arena);
    EACH(const Node, item, node_as_list(component->arena, node)) {
        if (!node_expect(item, NODE_SCALAR, component->problems))
            continue;
        const Expr *named = lone_name(component->arena, stream, item->text);
        if (named) {
            list_add(order, expr_order(component->arena, named, false, false));
            continue;
        }
        GError *error = NULL;
        const Environment *environment = component->builder->compiler->environment;
        EACH(const Expr, parsed, expr_parse_order(component->arena, item->text, item->place, environment, &error)) {
            const Expr *key = bind_parsed(component, stream, parsed->args->pdata[0], ALLOW_PLAIN);
            list_add(order, expr_order(component->arena, key, parsed->descending, parsed->nulls_first));
        }
        component_report(component, &error);
    }
    return order;
}

GPtrArray *bind_order(Component *component, const Stream *stream, const Node *node)
{
    GPtrArray *order = bind_keys(component, stream, node);
    EACH(const Expr, item, order) {
        const Expr *key = item->args->pdata[0];
        if (key->kind == EXPR_LITERAL && key->text && type_is_integer(key->type))
            problem_at(component->problems, key->place, "name an attribute; they have no positions",
                       "%s is the same for every row", key->text);
    }
    return order;
}

GPtrArray *bind_list(Component *component, const Stream *stream, const Node *node)
{
    GPtrArray *exprs = arena_list(component->arena);
    EACH(const Expr, order, bind_keys(component, stream, node))
        list_add(exprs, order->args->pdata[0]);
    return exprs;
}

const Expr *compose(Component *component, Place place, const char *text, const GPtrArray *parts)
{
    GError *error = NULL;
    if (component_failed(component))
        return stand_in(component);
    return checked(component, expr_compose(component->arena, text, parts, place, &error), &error);
}

const Expr *not_true(Component *component, const Expr *condition)
{
    return COMPOSE(component, "case when $1 then 1 else 0 end = 0", condition);
}

const Expr *cast_to(Component *component, const Expr *expr, Type type, Place place)
{
    GError *error = NULL;
    if (component_failed(component))
        return stand_in(component);
    Expr *placed = ARENA_COPY(component->arena, Expr, expr);
    placed->place = place;
    return checked(component, expr_cast(component->arena, placed, type, &error), &error);
}

const Expr *integer_literal(Arena *arena, int64_t value)
{
    TypeKind kind = value == (int32_t)value ? TYPE_INTEGER : TYPE_BIGINT;
    return expr_literal(arena, TYPE_OF(kind), arena_printf(arena, "%" G_GINT64_FORMAT, value));
}

const char *placeholders(Arena *arena, guint first, guint count, const char *separator)
{
    GString *text = arena_string(arena);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(text, "%s$%u", i ? separator : "", first + i);
    return text->str;
}

Type read_type(Component *component, const Node *node)
{
    Type type = TYPE_OF(TYPE_TEXT);
    GError *error = NULL;
    if (node && node_expect(node, NODE_SCALAR, component->problems) &&
        !type_parse(node->text, node->place, &type, &error))
        type = TYPE_OF(TYPE_TEXT);
    component_report(component, &error);
    return type;
}

Type common_type(Component *component, const GPtrArray *exprs, const char *name, Place place)
{
    /* As in SQL, a string may spell a value of the others' type. */
    bool strings_adapt = false;
    EACH(const Expr, expr, exprs)
        strings_adapt |= expr->type.kind > TYPE_NULL && expr->type.kind != TYPE_TEXT && !type_is_number(expr->type);
    Type common = TYPE_OF(TYPE_NULL);
    EACH(const Expr, expr, exprs) {
        Type so_far = common;
        if ((strings_adapt && expr->kind == EXPR_LITERAL && expr->type.kind == TYPE_TEXT) ||
            type_common(so_far, expr->type, &common))
            continue;
        problem_at(component->problems, expr->place.file ? expr->place : place, "cast one to the type of the other",
                   "%s is %s here and %s before", name, type_text(component->arena, expr->type),
                   type_text(component->arena, so_far));
        return so_far;
    }
    return common.kind == TYPE_NULL ? TYPE_OF(TYPE_TEXT) : common;
}
