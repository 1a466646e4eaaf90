/* Chooses among the forms of a portable function. */
#include "sql/bind/binding.h"

static const char *parameter_at(const Form *form, guint index)
{
    return form->parameters->pdata[MIN(index, form->parameters->len - 1)];
}

/* The arguments as the form takes them, or NULL. */
static GPtrArray *match(const Binding *binding, const Form *form, const GPtrArray *args, bool lenient)
{
    if (args->len < form->parameters->len || (args->len > form->parameters->len && !form->repeats))
        return NULL;
    GPtrArray *taken = arena_list(binding->arena);
    EACH(const Expr, arg, args) {
        const Expr *converted = as_parameter(binding, arg, parameter_at(form, arg_index), lenient);
        if (!converted)
            return NULL;
        list_add(taken, converted);
    }
    return taken;
}

static bool unify_parameters(const Binding *binding, const Form *form, const BoundCall *call, const char *parameter)
{
    GPtrArray *values = arena_list(binding->arena);
    EACH(const Expr, arg, call->args)
        if (g_str_equal(parameter_at(form, arg_index), parameter))
            list_add(values, arg);
    if (!(g_str_equal(parameter, "same") ? make_same : make_comparable)(binding, values, call->place))
        return false;
    for (guint i = 0, next = 0; next < values->len; i++)
        if (g_str_equal(parameter_at(form, i), parameter))
            call->args->pdata[i] = values->pdata[next++];
    return true;
}

static const Expr *apply_modifiers(const Binding *binding, Expr call, GPtrArray *args)
{
    const Modifiers *modifiers = &binding->modifiers;
    call.distinct = modifiers->distinct;
    args = arena_list_copy(binding->arena, args);
    list_add_all(args, modifiers->order);
    const Expr *aggregate = expr_with(binding->arena, call, args);
    if (!modifiers->window)
        return aggregate;
    GPtrArray *parts = LIST_OF(binding->arena, aggregate);
    list_add_all(parts, modifiers->window->args);
    Expr window = *modifiers->window;
    window.type = call.type;
    return expr_with(binding->arena, window, parts);
}

const Expr *typed_call(const Binding *binding, const BoundCall *call, Type type)
{
    const Function *function = call->function;
    Expr node = {.kind = EXPR_CALL, .type = type, .place = call->place, .name = function->name, .detail = function};
    return function->role == ROLE_SCALAR ? expr_with(binding->arena, node, call->args)
                                         : apply_modifiers(binding, node, call->args);
}

static bool is_operator(const char *name)
{
    return !g_ascii_isalpha(*name) || g_str_equal(name, "negate");
}

/* With an argument that only a server can type, the call is that server's too. */
static const Expr *pass_through(const Binding *binding, const BoundCall *call)
{
    Arena *arena = binding->arena;
    const char *name = call->function->name;
    Expr node = {.kind = EXPR_CALL, .place = call->place, .name = name, .text = name};
    if (call->function->role != ROLE_SCALAR)
        return apply_modifiers(binding, node, call->args);
    if (!is_operator(name))
        return expr_with(arena, node, call->args);
    GPtrArray *pieces =
        call->args->len == 1 ? LIST_OF(arena, "-", "") : LIST_OF(arena, "", arena_printf(arena, " %s ", name), "");
    return expr_native(arena, (Native){.pieces = pieces}, call->args, call->place);
}

static const Expr *refuse(const Binding *binding, const BoundCall *call)
{
    GPtrArray *types = arena_list(binding->arena);
    bool unknown = false;
    EACH(const Expr, arg, call->args) {
        unknown |= arg->type.kind == TYPE_UNKNOWN;
        bool quote = expr_is_constant(arg) && arg->type.kind == TYPE_TEXT;
        list_add(types, quote ? arena_printf(binding->arena, "'%.40s'", arg->text) : type_kind_name(arg->type.kind));
    }
    const Function *function = call->function;
    if (unknown && !function->is_condition && (function->usage || is_operator(function->name)))
        return pass_through(binding, call);
    bind_fail(binding, call->place, "\"%s\" does not take (%s)", function->name,
              arena_join(binding->arena, types, ", "));
    if (function->usage)
        error_hint(&binding->progress->error, "it is written as %s", function->usage);
    return NULL;
}

const Expr *call_function(const Binding *binding, const char *name, GPtrArray *args, Place place)
{
    BoundCall call = {function_find(name), args, place};
    if (call.function->role == ROLE_WINDOW && !binding->modifiers.window)
        return bind_fail(binding, place, "%s needs a window: OVER (...)", name);
    for (int lenient = 0; lenient < 2; lenient++) {
        EACH(const Form, form, call.function->forms) {
            BoundCall taken = {call.function, match(binding, form, args, lenient), place};
            if (binding->progress->error)
                return NULL;
            if (!taken.args)
                continue;
            if (!unify_parameters(binding, form, &taken, "same") || !unify_parameters(binding, form, &taken, "alike"))
                return NULL;
            return form->means ? bind_text(binding, form->means, taken.args, place)
                               : call_with_result(binding, &taken, form->result);
        }
    }
    return refuse(binding, &call);
}
