/* What the flow and the planner need to know of bound expressions. */
#pragma once

#include "flow/attribute.h"

/* The first node, from the root down, that passes `test`; or NULL. */
const Expr *expr_find(const Expr *expr, bool (*test)(const Expr *node));
bool expr_is_attribute(const Expr *node);
bool expr_is_nextval(const Expr *node);
bool expr_is_window(const Expr *node);
bool expr_has_window(const Expr *expr);
/* Whether it holds a function or syntax that Weir passes through to a server. */
bool expr_has_native(const Expr *expr);
/* Whether some rows could make it raise an error. */
bool expr_is_risky(const Expr *expr);
/* A call of an aggregate function that is not a window's; or NULL. */
const Expr *expr_find_aggregate(const Expr *expr);

/* The attribute that it reads, if it does no more than that. */
const Attribute *expr_as_attribute(const Expr *expr);
/* Adds the attributes that it reads to `found`, in order of appearance, each once. */
void expr_attributes(const Expr *expr, GPtrArray *found);
AttributeSet expr_uses(Arena *arena, const Expr *expr);
AttributeSet exprs_use(Arena *arena, const GPtrArray *exprs);
/* The expressions that read a list of Attribute. */
GPtrArray *attribute_references(Arena *arena, const GPtrArray *attributes);

/* Whether one of a list of Expr is more than a literal or a stored value. */
bool any_computed(const GPtrArray *exprs);

/* The conditions that AND joins. */
GPtrArray *expr_conjuncts(Arena *arena, const Expr *condition);
const Expr *expr_order(Arena *arena, const Expr *key, bool descending, bool nulls_first);

/* A join's conditions, told apart. */
typedef struct {
    GPtrArray *left_keys, *right_keys; /* of Expr: the two sides of each equality between the inputs */
    GPtrArray *left_only, *right_only; /* conditions on one input; those on neither count as left */
    GPtrArray *others;
} JoinTerms;

JoinTerms join_terms(Arena *arena, const GPtrArray *conditions, AttributeSet left);
