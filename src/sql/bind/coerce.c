/* Implicit conversions, made explicit. */
#include "base/convert.h"
#include "sql/bind/binding.h"

#include <stdlib.h>
#include <string.h>

static const Expr *retyped_literal(const Binding *binding, const Expr *literal, Type type, const char *text)
{
    return expr_with(binding->arena, (Expr){.kind = EXPR_LITERAL, .type = type, .text = text, .place = literal->place},
                     NULL);
}

/* NULL, with the reason, if the literal is no value of the type. */
static const Expr *converted_literal(const Binding *binding, const Expr *literal, Type type, const char **why)
{
    const char *text = literal->text ? value_canonical(binding->arena, type, literal->text, why) : NULL;
    return text || !literal->text ? retyped_literal(binding, literal, type, text) : NULL;
}

const Expr *bind_cast(const Binding *binding, const Expr *expr, Type type)
{
    if (type_equal(expr->type, type) || type.kind == TYPE_UNKNOWN || type.kind == TYPE_NULL)
        return expr;
    if (expr->kind == EXPR_LITERAL && expr->type.kind != TYPE_REAL) {
        const char *why = NULL;
        const Expr *literal = converted_literal(binding, expr, type, &why);
        if (literal)
            return literal;
        bool may_round = (type_is_number(type) && !type_is_integer(type)) || type.coarse;
        if (expr->type.kind == TYPE_TEXT && !may_round)
            return bind_fail(binding, expr->place, "'%s' %s", expr->text, why);
    }
    return expr_with(binding->arena, (Expr){.kind = EXPR_CAST, .type = type, .place = expr->place},
                     LIST_OF(binding->arena, expr));
}

Type decimal_type_of(const Expr *expr)
{
    if (expr_is_constant(expr) && type_is_integer(expr->type))
        return DECIMAL_OF((int)strlen(expr->text) - (*expr->text == '-'), 0);
    return type_as_decimal(expr->type);
}

/* Text as a value of the same family as `like`. NULL, with the reason, for a literal that is none. */
static const Expr *text_as(const Binding *binding, const Expr *text, Type like, const char **why)
{
    Type type = TYPE_OF(type_is_number(like) ? TYPE_DECIMAL : like.kind == TYPE_DATE ? TYPE_TIMESTAMP : like.kind);
    if (!expr_is_constant(text))
        return bind_cast(binding, text, type);
    const Expr *day =
        like.kind == TYPE_DATE && !strchr(text->text, ':') ? converted_literal(binding, text, like, why) : NULL;
    const Expr *literal = day ? day : converted_literal(binding, text, type, why);
    if (literal && type.kind == TYPE_DECIMAL)
        return retyped_literal(binding, literal, number_literal_type(literal->text), literal->text);
    return literal || !type_is_float(like) ? literal : converted_literal(binding, text, like, why);
}

static bool is_exact(Type type)
{
    return type_is_number(type) && !type_is_float(type);
}

/* 'yyyy|year' */
static bool is_one_of(const char *text, const char *choices)
{
    size_t length = strlen(text);
    for (const char *at = choices; *at && at[1]; at += 1 + strcspn(at + 1, "|'"))
        if (g_ascii_strncasecmp(at + 1, text, length) == 0 && strcspn(at + 1, "|'") == length)
            return true;
    return false;
}

/* Parameters that take only certain literals. */
static bool literal_suits(const Expr *arg, const char *parameter)
{
    if (!expr_is_constant(arg))
        return false;
    if (arg->type.kind == TYPE_TEXT)
        return g_str_equal(parameter, "literal") || (*parameter == '\'' && is_one_of(arg->text, parameter)) ||
               (g_str_equal(parameter, "character") && g_utf8_strlen(arg->text, -1) == 1);
    if (g_str_equal(parameter, "zero") || g_str_equal(parameter, "nonzero"))
        return is_exact(arg->type) && !strpbrk(arg->text, "123456789") == g_str_equal(parameter, "zero");
    long value = arg->type.kind == TYPE_INTEGER ? strtol(arg->text, NULL, 10) : LONG_MIN;
    return (g_str_equal(parameter, "positive") && value > 0) || (g_str_equal(parameter, "natural") && value >= 0) ||
           (g_str_equal(parameter, "places") && value >= -DECIMAL_MAX_NARROW && value <= DECIMAL_MAX_NARROW);
}

static const Expr *as_number_parameter(const Binding *binding, const Expr *arg, const char *parameter, bool lenient)
{
    Type type = arg->type;
    bool whole_valued = type_is_integer(type) || (type.kind == TYPE_DECIMAL && type.size > 0 && type.scale == 0);
    if (g_str_equal(parameter, "integer") && (whole_valued || lenient)) {
        if (type_is_integer(type))
            return arg;
        const Expr *whole =
            whole_valued ? arg : call_function(binding, "trunc", LIST_OF(binding->arena, arg), arg->place);
        return whole ? bind_cast(binding, whole, TYPE_OF(TYPE_INTEGER)) : NULL;
    }
    if (g_str_equal(parameter, "float") || g_str_equal(parameter, "double"))
        return bind_cast(binding, arg, TYPE_OF(TYPE_DOUBLE));
    if (g_str_equal(parameter, "long") && is_exact(type))
        return bind_cast(binding, arg, TYPE_OF(TYPE_DECIMAL));
    bool suits = (g_str_equal(parameter, "whole") && type_is_integer(type)) ||
                 (g_str_equal(parameter, "narrow") && type_is_integer(type) && type.kind != TYPE_BIGINT) ||
                 (g_str_equal(parameter, "exact") && is_exact(type)) ||
                 (g_str_equal(parameter, "unbounded") && type.kind == TYPE_DECIMAL &&
                  (!type.size || type.size > DECIMAL_MAX_FIXED));
    return suits ? arg : NULL;
}

/* The type that NULL takes as this parameter; TYPE_UNKNOWN where the parameter takes only literals. */
static Type parameter_type(const char *parameter)
{
    static const struct {
        const char *name;
        TypeKind kind;
    } kinds[] = {
        {"text", TYPE_TEXT},        {"boolean", TYPE_BOOLEAN}, {"whole", TYPE_INTEGER},     {"narrow", TYPE_INTEGER},
        {"integer", TYPE_INTEGER},  {"exact", TYPE_INTEGER},   {"unbounded", TYPE_DECIMAL}, {"long", TYPE_DECIMAL},
        {"float", TYPE_DOUBLE},     {"double", TYPE_DOUBLE},   {"date", TYPE_DATE},         {"dated", TYPE_DATE},
        {"moment", TYPE_TIMESTAMP}, {"time", TYPE_TIME},       {"blob", TYPE_BLOB},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(parameter, kinds[i].name))
            return TYPE_OF(kinds[i].kind);
    return TYPE_OF(TYPE_UNKNOWN);
}

/* What a passed-through function gives is converted only where no other type could be meant. */
static const Expr *as_unknown_parameter(const Binding *binding, const Expr *arg, const char *parameter)
{
    if (g_str_equal(parameter, "text") || g_str_equal(parameter, "double") || g_str_equal(parameter, "integer"))
        return bind_cast(binding, arg, parameter_type(parameter));
    return g_str_equal(parameter, "boolean") ? arg : NULL;
}

const Expr *as_parameter(const Binding *binding, const Expr *arg, const char *parameter, bool lenient)
{
    if (g_str_equal(parameter, "any") || g_str_equal(parameter, "same") || g_str_equal(parameter, "alike") ||
        literal_suits(arg, parameter))
        return arg;
    Type wanted = parameter_type(parameter);
    if (wanted.kind == TYPE_UNKNOWN)
        return NULL;
    if (arg->type.kind == TYPE_UNKNOWN)
        return as_unknown_parameter(binding, arg, parameter);
    if (arg->type.kind == TYPE_NULL)
        return g_str_equal(parameter, "unbounded") ? NULL : bind_cast(binding, arg, wanted);
    if (wanted.kind == TYPE_TEXT)
        return arg->type.kind == TYPE_TEXT ? arg : lenient ? bind_cast(binding, arg, wanted) : NULL;
    const char *why = NULL;
    bool convertible = type_is_number(wanted) || type_is_dated(wanted);
    if (arg->type.kind == TYPE_TEXT && !(lenient && convertible && (arg = text_as(binding, arg, wanted, &why))))
        return NULL;
    if (type_is_number(wanted))
        return type_is_number(arg->type) ? as_number_parameter(binding, arg, parameter, lenient) : NULL;
    if (g_str_equal(parameter, "moment") && type_is_dated(arg->type))
        return bind_cast(binding, arg, TYPE_OF(MAX(arg->type.kind, TYPE_TIMESTAMP)));
    return arg->type.kind == wanted.kind || (g_str_equal(parameter, "dated") && type_is_dated(arg->type)) ? arg : NULL;
}

/* The value whose type the others adapt to: not text, and no literal if that can be. */
static const Expr *find_anchor(const GPtrArray *values)
{
    const Expr *anchor = NULL;
    EACH(const Expr, value, values)
        if (value->type.kind != TYPE_TEXT && value->type.kind != TYPE_NULL &&
            (!anchor || (anchor->kind == EXPR_LITERAL && value->kind != EXPR_LITERAL)))
            anchor = value;
    return anchor;
}

static bool has_value(const GPtrArray *values, TypeKind kind)
{
    EACH(const Expr, value, values)
        if (value->type.kind == kind && value->kind != EXPR_LITERAL)
            return true;
    return false;
}

static const Expr *adapted(const Binding *binding, const Expr *value, Type anchor, bool comparing)
{
    const char *why = NULL;
    if (value->type.kind == TYPE_TEXT && (comparing || value->kind == EXPR_LITERAL)) {
        const Expr *converted = text_as(binding, value, anchor, &why);
        if (!converted)
            return bind_fail(binding, value->place, "'%s' %s", value->text, why);
        value = converted;
    }
    if (!expr_is_constant(value))
        return value;
    if (value->type.kind == TYPE_BOOLEAN && type_is_number(anchor))
        return retyped_literal(binding, value, TYPE_OF(TYPE_INTEGER), g_str_equal(value->text, "true") ? "1" : "0");
    bool adapts = type_is_number(value->type) && (anchor.kind == TYPE_REAL || anchor.kind == TYPE_BOOLEAN);
    const Expr *converted = adapts ? converted_literal(binding, value, anchor, &why) : NULL;
    return converted ? converted : value;
}

static bool find_common_type(const Binding *binding, GPtrArray *values, bool comparing, Place place, Type *common)
{
    *common = TYPE_OF(has_value(values, TYPE_UNKNOWN) ? TYPE_UNKNOWN : TYPE_NULL);
    const Expr *anchor = common->kind == TYPE_UNKNOWN ? NULL : find_anchor(values);
    bool to_text = anchor && (comparing ? anchor->type.kind == TYPE_JSON
                                        : anchor->kind == EXPR_LITERAL && has_value(values, TYPE_TEXT));
    bool decimals = false;
    EACH(const Expr, value, anchor ? values : NULL) {
        const Expr *next =
            to_text ? as_parameter(binding, value, "text", true) : adapted(binding, value, anchor->type, comparing);
        if (!next)
            return false;
        values->pdata[value_index] = (void *)next;
        decimals |= next->type.kind == TYPE_DECIMAL;
    }
    EACH(const Expr, value, values) {
        if (type_common(*common, decimals ? decimal_type_of(value) : value->type, common))
            continue;
        bind_fail(binding, place, comparing ? "cannot compare %s with %s" : "%s and %s have no type in common",
                  type_kind_name(common->kind), type_kind_name(value->type.kind));
        return error_hint(&binding->progress->error, "convert one of them with cast()");
    }
    return true;
}

static bool unify(const Binding *binding, GPtrArray *values, bool comparing, Place place)
{
    Type common;
    if (!find_common_type(binding, values, comparing, place, &common))
        return false;
    /* Columns are compared as they are, so that their indexes serve. */
    bool literals_adapt = type_is_dated(common) || type_is_float(common);
    EACH(const Expr, value, values)
        if (!comparing || value->type.kind == TYPE_NULL || (literals_adapt && value->kind == EXPR_LITERAL))
            if (!(values->pdata[value_index] = (void *)bind_cast(binding, value, common)))
                return false;
    return true;
}

bool make_same(const Binding *binding, GPtrArray *values, Place place)
{
    return unify(binding, values, false, place);
}

bool make_comparable(const Binding *binding, GPtrArray *values, Place place)
{
    return unify(binding, values, true, place);
}
