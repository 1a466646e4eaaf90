/* The results that depend on the arguments. */
#include "base/convert.h"
#include "sql/bind/binding.h"

#include <stdlib.h>

/* A double holds every integer of this many digits. */
enum { DOUBLE_DIGITS = 15 };

/* Past 38 digits a result keeps its scale while that leaves room, and a value that needs more is an error. */
static Type decimal_result(int whole_digits, int scale, bool unbounded)
{
    if (unbounded || (whole_digits + scale > DECIMAL_MAX_FIXED && scale > DECIMAL_MAX_NARROW))
        return TYPE_OF(TYPE_DECIMAL);
    return DECIMAL_OF(CLAMP(whole_digits + scale, 1, DECIMAL_MAX_FIXED), scale);
}

static bool is_long(Type type)
{
    return type.size == 0 || type.size > DECIMAL_MAX_FIXED;
}

static int whole_digits(Type type)
{
    return type.size - type.scale;
}

static const Expr *like_first(const Binding *binding, const BoundCall *call)
{
    return typed_call(binding, call, bound_arg(call, 0)->type);
}

/* One argument of unknown type makes the whole unknown. */
static const Expr *like_all(const Binding *binding, const BoundCall *call)
{
    EACH(const Expr, arg, call->args)
        if (arg->type.kind == TYPE_UNKNOWN)
            return typed_call(binding, call, arg->type);
    return like_first(binding, call);
}

static const Expr *retyped(const Binding *binding, const BoundCall *call)
{
    return bind_cast(binding, bound_arg(call, 0), TYPE_OF(bound_arg(call, 1)->type.kind));
}

static const Expr *sum_of_two(const Binding *binding, const BoundCall *call)
{
    Type a = decimal_type_of(bound_arg(call, 0));
    Type b = decimal_type_of(bound_arg(call, 1));
    int digits = MAX(whole_digits(a), whole_digits(b)) + 1;
    return typed_call(binding, call, decimal_result(digits, MAX(a.scale, b.scale), is_long(a) || is_long(b)));
}

static const Expr *product(const Binding *binding, const BoundCall *call)
{
    Type a = decimal_type_of(bound_arg(call, 0));
    Type b = decimal_type_of(bound_arg(call, 1));
    return typed_call(binding, call,
                      decimal_result(whole_digits(a) + whole_digits(b), a.scale + b.scale, is_long(a) || is_long(b)));
}

static const Expr *remainder_of_two(const Binding *binding, const BoundCall *call)
{
    Type a = decimal_type_of(bound_arg(call, 0));
    Type b = decimal_type_of(bound_arg(call, 1));
    return typed_call(
        binding, call,
        decimal_result(MAX(whole_digits(a), whole_digits(b)), MAX(a.scale, b.scale), is_long(a) || is_long(b)));
}

static const Expr *total(const Binding *binding, const BoundCall *call)
{
    Type type = bound_arg(call, 0)->type;
    return typed_call(binding, call, decimal_result(DECIMAL_MAX_FIXED, type.scale, is_long(type)));
}

/* round and trunc to a known number of places; ceil and floor. */
static const Expr *rounded(const Binding *binding, const BoundCall *call)
{
    const Expr *value = bound_arg(call, 0);
    int places = call->args->len > 1 ? (int)strtol(bound_arg(call, 1)->text, NULL, 10) : 0;
    Type type = type_as_decimal(value->type);
    if (type.size > 0 && places >= type.scale)
        return value;
    /* DuckDB turns NULL into 0 when it rounds to a place that the type lacks. */
    if (type.size > 0 && whole_digits(type) <= -places)
        type.size = type.scale - places + 1;
    call->args->pdata[0] = (void *)bind_cast(binding, value, type);
    int digits = type.size > 0 ? whole_digits(type) + 1 : DECIMAL_MAX_FIXED;
    return typed_call(binding, call, decimal_result(digits, MAX(places, 0), type.size > DECIMAL_MAX_FIXED));
}

/* The first argument as a double, shifted so that both are integers: their quotient is then rounded only once, and
 * 0.3 / 0.1 is 3. */
static const Expr *unscaled(const Binding *binding, const BoundCall *call)
{
    const Expr *value = bound_arg(call, 0);
    int scale = MAX(value->type.scale, bound_arg(call, 1)->type.scale);
    if (scale == 0 || scale > DOUBLE_DIGITS)
        return bind_cast(binding, value, TYPE_OF(TYPE_DOUBLE));
    const char *text =
        expr_is_constant(value)
            ? arena_printf(binding->arena, "%se%d", value->text, scale)
            : arena_printf(binding->arena, value->type.scale ? "nearest(cast($1 as double) * 1e%d)" : "$1 * 1e%d",
                           scale);
    const char *why = NULL;
    if (expr_is_constant(value) && !value_canonical(binding->arena, TYPE_OF(TYPE_DOUBLE), text, &why))
        text = arena_printf(binding->arena, "$1 * 1e%d", scale);
    return bind_text(binding, text, call->args, call->place);
}

static const Expr *clock_reading(const Binding *binding, const BoundCall *call)
{
    int64_t now = binding->binder && binding->binder->environment ? binding->binder->environment->now : 0;
    uint64_t valid = 1;
    char text[VALUE_TEXT_MAX + 1];
    *value_print(text, &(Vector){.type = TYPE_OF(TYPE_TIMESTAMP), .values = &now, .valid = &valid}, 0) = '\0';
    const char *name = call->function->name;
    if (g_str_equal(name, "current_date"))
        return expr_literal(binding->arena, TYPE_OF(TYPE_DATE), g_strdelimit(text, " ", '\0'));
    const Expr *literal = expr_literal(binding->arena, TYPE_OF(TYPE_TIMESTAMP), text);
    return g_str_equal(name, "sysdate") ? literal : bind_cast(binding, literal, TYPE_OF(TYPE_TIMESTAMPTZ));
}

static const Expr *number_from_text(const Binding *binding, const BoundCall *call)
{
    const Expr *text = bound_arg(call, 0);
    const Expr *number = date_digits_as_number(binding, text);
    if (!number)
        number = as_parameter(binding, text, "exact", true);
    return number ? number : bind_fail(binding, text->place, "'%s' is not a number", text->text);
}

const Expr *call_with_result(const Binding *binding, const BoundCall *call, const char *result)
{
    static const struct {
        const char *name;
        const Expr *(*bind)(const Binding *binding, const BoundCall *call);
    } results[] = {
        {"first", like_first},
        {"same", like_all},
        {"retyped", retyped},
        {"sum", sum_of_two},
        {"product", product},
        {"remainder", remainder_of_two},
        {"total", total},
        {"rounded", rounded},
        {"unscaled", unscaled},
        {"clock", clock_reading},
        {"number", number_from_text},
        {"case", bind_case},
        {"case value", bind_case_value},
        {"decode", bind_decode},
        {"extreme", bind_extreme},
        {"concat", bind_concat},
        {"date text", bind_date_text},
        {"text date", bind_text_date},
        {"number text", bind_number_text},
        {"text number", bind_text_number},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++)
        if (g_str_equal(result, results[i].name))
            return results[i].bind(binding, call);
    Type type;
    return type_parse(result, call->place, &type, &binding->progress->error) ? typed_call(binding, call, type) : NULL;
}
