#include "sql/tree.h"

#include "sql/signature.h"

#include <string.h>

Expr *expr_with(Arena *arena, Expr node, GPtrArray *args)
{
    int64_t weight = 1;
    node.args = args;
    node.depth = 1;
    EACH(const Expr, arg, args) {
        node.depth = MAX(node.depth, arg->depth + 1);
        weight += arg->weight;
    }
    node.weight = (int)MIN(weight, INT_MAX);
    return ARENA_COPY(arena, Expr, &node);
}

Expr *expr_call(Arena *arena, const char *name, GPtrArray *args, Place place)
{
    return expr_with(arena, (Expr){.kind = EXPR_CALL, .name = name, .place = place}, args);
}

Expr *expr_native(Arena *arena, Native native, GPtrArray *args, Place place)
{
    Expr node = {.kind = EXPR_NATIVE, .place = place, .detail = ARENA_COPY(arena, Native, &native)};
    return expr_with(arena, node, args);
}

const Expr *expr_attribute(Arena *arena, const void *attribute, Type type)
{
    return expr_with(arena, (Expr){.kind = EXPR_ATTRIBUTE, .attribute = attribute, .type = type}, NULL);
}

const Expr *expr_literal(Arena *arena, Type type, const char *text)
{
    return expr_with(arena, (Expr){.kind = EXPR_LITERAL, .type = type, .text = arena_strdup(arena, text)}, NULL);
}

Type number_literal_type(const char *text)
{
    gint64 value = 0;
    if (strpbrk(text, "eE"))
        return TYPE_OF(TYPE_DOUBLE);
    if (g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, &value, NULL))
        return TYPE_OF(value == (int32_t)value ? TYPE_INTEGER : TYPE_BIGINT);
    text += strspn(text, "+-0");
    size_t whole = strcspn(text, ".");
    size_t scale = text[whole] ? strlen(text + whole + 1) : 0;
    return whole + scale > DECIMAL_MAX_FIXED ? TYPE_OF(TYPE_DECIMAL)
                                             : DECIMAL_OF(MAX((int)(whole + scale), 1), (int)scale);
}

bool fail_too_deep(GError **error, Place place)
{
    fail_at(error, place, "the expression is nested more than %d deep", EXPR_MAX_DEPTH);
    return error_hint(error, "load a part of it into a table first");
}

bool expr_within_limits(const Expr *expr, Place place, GError **error)
{
    if (expr->depth > EXPR_MAX_DEPTH)
        return fail_too_deep(error, place);
    return expr->weight <= EXPR_MAX_WEIGHT ||
           fail_at(error, place, "the expression has more than %d parts once it is written out", EXPR_MAX_WEIGHT);
}

static const Function *function_of(const Expr *expr)
{
    return expr->kind == EXPR_CALL ? expr->detail : NULL;
}

bool expr_is_aggregate(const Expr *expr)
{
    if (expr->kind == EXPR_NATIVE)
        return ((const Native *)expr->detail)->aggregate;
    const Function *function = function_of(expr);
    if (function)
        return function->role == ROLE_AGGREGATE;
    return expr->kind == EXPR_CALL && (expr->distinct || is_native_aggregate(expr->name));
}

bool expr_passes_through(const Expr *expr)
{
    return expr->kind == EXPR_NATIVE || (expr->kind == EXPR_CALL && !expr->detail);
}

bool expr_is_volatile(const Expr *expr)
{
    return expr->kind == EXPR_NEXTVAL || expr_passes_through(expr) ||
           (function_of(expr) && function_of(expr)->is_volatile);
}

bool expr_may_fail(const Expr *expr)
{
    if (expr->kind == EXPR_CAST) {
        Type from = expr_arg(expr, 0)->type;
        bool to_double = expr->type.kind == TYPE_DOUBLE && type_is_number(from) && type_as_decimal(from).size > 0;
        return !to_double && !type_holds(expr->type, from);
    }
    return expr_passes_through(expr) || (function_of(expr) && function_of(expr)->may_fail);
}

static bool texts_equal(const GPtrArray *a, const GPtrArray *b)
{
    if (list_length(a) != list_length(b))
        return false;
    EACH(const char, text, a)
        if (!g_str_equal(text, b->pdata[text_index]))
            return false;
    return true;
}

static bool details_equal(const Expr *a, const Expr *b)
{
    if (a->kind == EXPR_NATIVE) {
        const Native *left = a->detail;
        const Native *right = b->detail;
        return texts_equal(left->pieces, right->pieces) && texts_equal(left->technologies, right->technologies) &&
               g_strcmp0(left->identifier, right->identifier) == 0;
    }
    if (a->kind == EXPR_OVER && a->detail && b->detail)
        return g_str_equal(((const Frame *)a->detail)->sql, ((const Frame *)b->detail)->sql);
    return a->detail == b->detail;
}

bool expr_equal(const Expr *a, const Expr *b)
{
    if (a == b)
        return true;
    if (a->kind != b->kind || !type_equal(a->type, b->type) || a->attribute != b->attribute ||
        a->distinct != b->distinct || a->descending != b->descending || a->nulls_first != b->nulls_first ||
        g_strcmp0(a->name, b->name) != 0 || g_strcmp0(a->qualifier, b->qualifier) != 0 ||
        g_strcmp0(a->text, b->text) != 0 || list_length(a->args) != list_length(b->args) || !details_equal(a, b))
        return false;
    EACH(const Expr, arg, a->args)
        if (!expr_equal(arg, expr_arg(b, arg_index)))
            return false;
    return true;
}

const Expr *expr_rewrite(Arena *arena, const Expr *expr, const Expr *(*replace)(void *data, const Expr *node),
                         void *data)
{
    const Expr *replacement = replace(data, expr);
    if (replacement)
        return replacement;
    GPtrArray *args = NULL;
    EACH(const Expr, arg, expr->args) {
        const Expr *rewritten = expr_rewrite(arena, arg, replace, data);
        if (rewritten == arg)
            continue;
        if (!args)
            args = arena_list_copy(arena, expr->args);
        args->pdata[arg_index] = (void *)rewritten;
    }
    return args ? expr_with(arena, *expr, args) : expr;
}
