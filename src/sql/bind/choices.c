/* CASE, and the functions that take any number of values. */
#include "sql/bind/binding.h"

/* GREATEST compares each value with each other one. */
enum { MAX_EXTREME_VALUES = 50 };

/* CASE has [a value,] pairs of a test and a result, and a last result. */
static bool is_case_result(const BoundCall *call, guint index)
{
    guint from_end = call->args->len - 1 - index;
    return from_end == 0 || (from_end % 2 == 1 && index > 0);
}

static bool unify_case(const Binding *binding, const BoundCall *call, bool results)
{
    GPtrArray *values = arena_list(binding->arena);
    EACH(const Expr, arg, call->args)
        if (is_case_result(call, arg_index) == results)
            list_add(values, arg);
    if (!(results ? make_same : make_comparable)(binding, values, call->place))
        return false;
    for (guint i = 0, next = 0; i < call->args->len; i++)
        if (is_case_result(call, i) == results)
            call->args->pdata[i] = values->pdata[next++];
    return true;
}

static const Expr *typed_case(const Binding *binding, const BoundCall *call)
{
    if (!unify_case(binding, call, true))
        return NULL;
    Type type = bound_arg(call, call->args->len - 1)->type;
    EACH(const Expr, arg, call->args)
        if (is_case_result(call, arg_index) && arg->type.kind == TYPE_UNKNOWN)
            type = arg->type;
    return typed_call(binding, call, type);
}

const Expr *bind_case(const Binding *binding, const BoundCall *call)
{
    for (guint i = 0; i + 1 < call->args->len; i += 2) {
        const Expr *test = bound_arg(call, i);
        if (!(call->args->pdata[i] = (void *)as_parameter(binding, test, "boolean", false)))
            return bind_fail(binding, test->place.line ? test->place : call->place, "WHEN needs a condition, not %s",
                             type_kind_name(test->type.kind));
    }
    return typed_case(binding, call);
}

const Expr *bind_case_value(const Binding *binding, const BoundCall *call)
{
    return unify_case(binding, call, false) ? typed_case(binding, call) : NULL;
}

/* Unlike CASE, it finds NULL equal to NULL. */
const Expr *bind_decode(const Binding *binding, const BoundCall *call)
{
    GPtrArray *args = call->args;
    if (args->len % 2 == 1)
        list_add(args, expr_literal(binding->arena, TYPE_OF(TYPE_NULL), NULL));
    bool constants = true;
    for (guint i = 1; i + 1 < args->len; i += 2)
        constants &= expr_is_constant(bound_arg(call, i));
    if (constants)
        return call_function(binding, "case value", args, call->place);
    GString *text = arena_string(binding->arena);
    g_string_append(text, "case");
    for (guint i = 2; i < args->len; i += 2)
        g_string_append_printf(text, " when $1 is not distinct from $%u then $%u", i, i + 1);
    g_string_append_printf(text, " else $%u end", args->len);
    return bind_text(binding, text->str, args, call->place);
}

/* Engines disagree on NULLs among the values; as in Oracle, one makes the result NULL. */
const Expr *bind_extreme(const Binding *binding, const BoundCall *call)
{
    guint count = call->args->len;
    if (count > MAX_EXTREME_VALUES)
        return bind_fail(binding, call->place, "%s takes at most %d values", call->function->name, MAX_EXTREME_VALUES);
    if (count == 1)
        return bound_arg(call, 0);
    const char *sign = g_str_equal(call->function->name, "greatest") ? ">=" : "<=";
    GString *text = arena_string(binding->arena);
    g_string_append(text, "case");
    for (guint i = 1; i <= count; i++) {
        const char *word = "when";
        for (guint other = 1; other <= count; other++) {
            if (other == i)
                continue;
            g_string_append_printf(text, " %s $%u %s $%u", word, i, sign, other);
            word = "and";
        }
        g_string_append_printf(text, " then $%u", i);
    }
    g_string_append(text, " end");
    return bind_text(binding, text->str, call->args, call->place);
}

/* Both leave NULLs out. concat_ws puts its first argument before each of the others, and cuts the first one off. */
const Expr *bind_concat(const Binding *binding, const BoundCall *call)
{
    bool separated = g_str_equal(call->function->name, "concat_ws");
    GPtrArray *pieces = arena_list(binding->arena);
    for (guint i = separated; i < call->args->len; i++) {
        const char *piece = arena_printf(binding->arena, "%s$%u", separated ? "$1 || " : "", i + 1);
        list_add(pieces, expr_is_constant(bound_arg(call, i))
                             ? piece
                             : arena_printf(binding->arena, "coalesce(%s, '')", piece));
    }
    const char *joined = arena_join(binding->arena, pieces, " || ");
    return bind_text(binding, separated ? arena_printf(binding->arena, "slice(%s, length($1) + 1)", joined) : joined,
                     call->args, call->place);
}
