#include "flow/inspect.h"

const Expr *expr_find(const Expr *expr, bool (*test)(const Expr *node))
{
    if (test(expr))
        return expr;
    EACH(const Expr, argument, expr->args) {
        const Expr *found = expr_find(argument, test);
        if (found)
            return found;
    }
    return NULL;
}

bool expr_is_nextval(const Expr *node)
{
    return node->kind == EXPR_NEXTVAL;
}

bool expr_is_window(const Expr *node)
{
    return node->kind == EXPR_OVER;
}

bool expr_has_window(const Expr *expr)
{
    return expr_find(expr, expr_is_window) != NULL;
}

bool expr_has_native(const Expr *expr)
{
    return expr_find(expr, expr_passes_through) != NULL;
}

bool expr_is_attribute(const Expr *node)
{
    return node->kind == EXPR_ATTRIBUTE;
}

static bool fails_by_row(const Expr *node)
{
    return expr_may_fail(node) && expr_find(node, expr_is_attribute);
}

bool expr_is_risky(const Expr *expr)
{
    return expr_find(expr, fails_by_row) != NULL;
}

static const Expr *find_aggregate(const Expr *expr, bool of_window)
{
    if (!of_window && expr_is_aggregate(expr))
        return expr;
    EACH(const Expr, argument, expr->args) {
        const Expr *found = find_aggregate(argument, expr->kind == EXPR_OVER && argument_index == 0);
        if (found)
            return found;
    }
    return NULL;
}

const Expr *expr_find_aggregate(const Expr *expr)
{
    return find_aggregate(expr, false);
}

const Attribute *expr_as_attribute(const Expr *expr)
{
    return expr_is_attribute(expr) ? expr->attribute : NULL;
}

void expr_attributes(const Expr *expr, GPtrArray *found)
{
    if (expr_is_attribute(expr) && !list_has(found, expr->attribute))
        list_add(found, expr->attribute);
    EACH(const Expr, argument, expr->args)
        expr_attributes(argument, found);
}

AttributeSet expr_uses(Arena *arena, const Expr *expr)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    expr_attributes(expr, found);
    return set_of(arena, found);
}

AttributeSet exprs_use(Arena *arena, const GPtrArray *exprs)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    EACH(const Expr, expr, exprs)
        expr_attributes(expr, found);
    return set_of(arena, found);
}

GPtrArray *attribute_references(Arena *arena, const GPtrArray *attributes)
{
    GPtrArray *references = arena_list(arena);
    EACH(const Attribute, attribute, attributes)
        list_add(references, attribute->reference);
    return references;
}

static bool is_call(const Expr *expr, const char *name)
{
    return expr->kind == EXPR_CALL && g_str_equal(expr->name, name);
}

static void add_conjuncts(const Expr *condition, GPtrArray *conjuncts)
{
    if (!is_call(condition, "and")) {
        list_add(conjuncts, condition);
        return;
    }
    EACH(const Expr, part, condition->args)
        add_conjuncts(part, conjuncts);
}

GPtrArray *expr_conjuncts(Arena *arena, const Expr *condition)
{
    GPtrArray *conjuncts = arena_list(arena);
    if (condition)
        add_conjuncts(condition, conjuncts);
    return conjuncts;
}

const Expr *expr_order(Arena *arena, const Expr *key, bool descending, bool nulls_first)
{
    Expr order = {.kind = EXPR_ORDER,
                  .type = key->type,
                  .place = key->place,
                  .args = LIST_OF(arena, key),
                  .descending = descending,
                  .nulls_first = nulls_first};
    return ARENA_COPY(arena, Expr, &order);
}

typedef enum { READS_NEITHER, READS_LEFT, READS_RIGHT, READS_BOTH } Reads;

static Reads sides_read(Arena *arena, const Expr *expr, AttributeSet left)
{
    AttributeSet uses = expr_uses(arena, expr);
    return (Reads)((sets_meet(left, uses) ? READS_LEFT : 0) | (set_covers(left, uses) ? 0 : READS_RIGHT));
}

static bool add_equality(Arena *arena, JoinTerms *terms, const Expr *condition, AttributeSet left)
{
    if (!is_call(condition, "=") || expr_find(condition, expr_is_volatile))
        return false;
    const Expr *a = condition->args->pdata[0];
    const Expr *b = condition->args->pdata[1];
    Reads a_reads = sides_read(arena, a, left);
    if (a_reads == READS_BOTH || sides_read(arena, b, left) == READS_BOTH)
        return false;
    list_add(terms->left_keys, a_reads == READS_LEFT ? a : b);
    list_add(terms->right_keys, a_reads == READS_LEFT ? b : a);
    return true;
}

JoinTerms join_terms(Arena *arena, const GPtrArray *conditions, AttributeSet left)
{
    JoinTerms terms = {arena_list(arena), arena_list(arena), arena_list(arena), arena_list(arena), arena_list(arena)};
    EACH(const Expr, condition, conditions) {
        Reads reads = sides_read(arena, condition, left);
        if (reads != READS_BOTH)
            list_add(reads == READS_RIGHT ? terms.right_only : terms.left_only, condition);
        else if (!add_equality(arena, &terms, condition, left))
            list_add(terms.others, condition);
    }
    return terms;
}

bool any_computed(const GPtrArray *exprs)
{
    EACH(const Expr, expr, exprs) {
        const Attribute *attribute = expr_as_attribute(expr);
        if (attribute ? attribute->computed : expr->kind != EXPR_LITERAL)
            return true;
    }
    return false;
}
