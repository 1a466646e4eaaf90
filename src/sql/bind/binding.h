/* Private to sql/. The state of binding; each function gives NULL or false once the error is set. */
#pragma once

#include "sql/signature.h"
#include "sql/tree.h"

/* What was written around a call, and goes to the aggregates that the call stands for. */
typedef struct {
    bool distinct;
    GPtrArray *order;   /* of EXPR_ORDER; may be NULL */
    const Expr *window; /* a bound EXPR_OVER that lacks its call, or NULL */
} Modifiers;

/* One for each expression that users or other layers hand in. */
typedef struct {
    GPtrArray *open_functions; /* of UserFunction: those whose bodies are being bound */
    int steps;
    int depth;
    GError *error;
} Progress;

typedef struct {
    Arena *arena;
    const Binder *binder;         /* NULL in composed text */
    const GPtrArray *parts;       /* what $1, $2, ... stand for, or the arguments of `function` */
    const UserFunction *function; /* whose body this is, or NULL */
    Modifiers modifiers;
    Progress *progress;
} Binding;

/* A call whose arguments are bound. */
typedef struct {
    const Function *function;
    GPtrArray *args;
    Place place;
} BoundCall;

static inline const Expr *bound_arg(const BoundCall *call, guint index)
{
    return call->args->pdata[index];
}

void *bind_fail(const Binding *binding, Place place, const char *format, ...) G_GNUC_PRINTF(3, 4);

const Expr *bind_expression(const Binding *binding, const Expr *expr);
/* As expr_compose(). */
const Expr *bind_text(const Binding *binding, const char *text, const GPtrArray *parts, Place place);
const Expr *bind_user_function(const Binding *binding, const UserFunction *function, GPtrArray *args, Place place);
/* Chooses the form of a portable function that takes these arguments. */
const Expr *call_function(const Binding *binding, const char *name, GPtrArray *args, Place place);
/* The node for a call whose form is chosen. */
const Expr *typed_call(const Binding *binding, const BoundCall *call, Type type);
/* The same for a form with `result`, which is a type or names a way to find it. */
const Expr *call_with_result(const Binding *binding, const BoundCall *call, const char *result);

/* Literals are converted at once. */
const Expr *bind_cast(const Binding *binding, const Expr *expr, Type type);
/* The argument as the parameter takes it; NULL, with no error, if it does not. `lenient` converts from and to text. */
const Expr *as_parameter(const Binding *binding, const Expr *arg, const char *parameter, bool lenient);
/* Both change the list. The first gives all values one type; the second only makes them comparable. */
bool make_same(const Binding *binding, GPtrArray *values, Place place);
bool make_comparable(const Binding *binding, GPtrArray *values, Place place);
/* An exact number's type as a decimal; a literal's has just its own digits. */
Type decimal_type_of(const Expr *expr);

/* Functions that a form cannot describe. */
const Expr *bind_case(const Binding *binding, const BoundCall *call);
const Expr *bind_case_value(const Binding *binding, const BoundCall *call);
const Expr *bind_decode(const Binding *binding, const BoundCall *call);
const Expr *bind_extreme(const Binding *binding, const BoundCall *call);
const Expr *bind_concat(const Binding *binding, const BoundCall *call);
const Expr *bind_date_text(const Binding *binding, const BoundCall *call);
const Expr *bind_text_date(const Binding *binding, const BoundCall *call);
const Expr *bind_number_text(const Binding *binding, const BoundCall *call);
const Expr *bind_text_number(const Binding *binding, const BoundCall *call);
/* The integer that a text from to_char() of a date always is; NULL if `text` is no such thing. */
const Expr *date_digits_as_number(const Binding *binding, const Expr *text);
