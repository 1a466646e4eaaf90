/* Walks a parsed expression: names, variables, windows and native text. */
#include "base/names.h"
#include "sql/bind/binding.h"
#include "sql/parse/parser.h"
#include "sql/script.h"

#include <stdlib.h>

/* User functions that call each other nest deeper than any one text does. */
enum { MAX_BINDING_DEPTH = 2 * EXPR_MAX_DEPTH };

void *bind_fail(const Binding *binding, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!binding->progress->error)
        fail_at(&binding->progress->error, place, "%s", message);
    return NULL;
}

static const Environment *environment_of(const Binding *binding)
{
    return binding->binder ? binding->binder->environment : NULL;
}

static const Expr *bind_variable(const Binding *binding, const Expr *variable)
{
    const Environment *environment = environment_of(binding);
    GError **error = &binding->progress->error;
    VariableValue value;
    if (script_variable(binding->arena, environment, variable->name, variable->place, &value, error)) {
        Expr literal = {.kind = EXPR_LITERAL, .type = value.type, .text = value.text, .place = variable->place};
        return expr_with(binding->arena, literal, NULL);
    }
    if (!*error) {
        bind_fail(binding, variable->place, "unknown variable \"%s\"", variable->name);
        error_suggest(error, variable->name, environment ? environment->variable_names : NULL);
    }
    return NULL;
}

static const Expr *find_sequence(const Binding *binding, const Expr *name)
{
    const Environment *environment = environment_of(binding);
    EACH(const Sequence, sequence, environment && name_equal(name->name, "nextval") ? environment->sequences : NULL) {
        Expr next = {.kind = EXPR_NEXTVAL, .type = TYPE_OF(TYPE_BIGINT), .name = sequence->name, .place = name->place};
        if (name_equal(sequence->name, name->qualifier))
            return expr_with(binding->arena, next, NULL);
    }
    return NULL;
}

static const Expr *resolve(const Binding *binding, const Expr *name, GError **error)
{
    if (!binding->binder) {
        guint number = name->name[0] == '$' ? (guint)strtoul(name->name + 1, NULL, 10) : 0;
        if (number >= 1 && number <= list_length(binding->parts))
            return binding->parts->pdata[number - 1];
        fail_at(error, name->place, "unknown name \"%s\"", name->name);
        return NULL;
    }
    const Expr *next = find_sequence(binding, name);
    if (next || !binding->function)
        return next ? next : binding->binder->resolve(binding->binder->data, name, error);
    int index = name->qualifier ? -1 : names_find(binding->function->arguments, name->name);
    if (index >= 0)
        return binding->parts->pdata[index];
    fail_at(error, name->place, "function \"%s\" has no argument \"%s\"", binding->function->name, name->name);
    error_suggest(error, name->name, binding->function->arguments);
    return NULL;
}

static const Expr *bind_name(const Binding *binding, const Expr *name)
{
    if (!name->text)
        return resolve(binding, name, &binding->progress->error);
    g_autoptr(GError) unresolved = NULL;
    const Expr *bound = resolve(binding, name, &unresolved);
    Native word = {.pieces = LIST_OF(binding->arena, name->text), .bare = true};
    return bound ? bound : expr_native(binding->arena, word, NULL, name->place);
}

/* The arguments from `first` on. */
static GPtrArray *bind_arguments(const Binding *binding, const Expr *expr, guint first)
{
    GPtrArray *args = arena_list(binding->arena);
    for (guint i = first; i < list_length(expr->args); i++) {
        const Expr *arg = bind_expression(binding, expr_arg(expr, i));
        if (!arg)
            return NULL;
        list_add(args, arg);
    }
    return args;
}

/* Takes DISTINCT and ORDER BY from the call, and checks that its function can have them. */
static bool take_modifiers(Binding *binding, const Expr *call, const Function *function, GPtrArray *args)
{
    guint values = args->len;
    while (values > 0 && expr_arg(call, values - 1)->kind == EXPR_ORDER)
        values--;
    if ((call->distinct || values < args->len) && (!function || function->role != ROLE_AGGREGATE))
        return bind_fail(binding, call->place, "%s is no aggregate function, so it takes no DISTINCT or ORDER BY",
                         call->name);
    binding->modifiers.distinct |= call->distinct;
    if (values < args->len) {
        binding->modifiers.order =
            list_from(binding->arena, (const void *const *)args->pdata + values, args->len - values);
        g_ptr_array_set_size(args, (int)values);
    }
    return true;
}

static const Expr *bind_call(const Binding *binding, const Expr *call)
{
    /* In users' text a window belongs to this call alone; in Weir's own, to every aggregate that the text has. */
    Binding outside = *binding;
    if (binding->binder || (function_find(call->name) && function_find(call->name)->role != ROLE_SCALAR))
        outside.modifiers = (Modifiers){0};
    GPtrArray *args = bind_arguments(&outside, call, 0);
    if (!args || call->text)
        return args ? expr_with(binding->arena, *call, args) : NULL;

    const UserFunction *own = user_function_find(environment_of(binding), call->name);
    /* Inside its own body, the name of a function that replaces a portable one means the portable one. */
    const Function *function = function_find(call->name);
    if (own && (own != binding->function || !function))
        function = NULL;
    if (!function && !own)
        return bind_fail(binding, call->place, "only first_value, last_value, lag and lead take IGNORE NULLS");
    if (binding->binder && binding->modifiers.window && (!function || function->role == ROLE_SCALAR))
        return bind_fail(binding, call->place, "%s is no aggregate or window function, so it takes no OVER",
                         call->name);
    Binding inside = *binding;
    if (!take_modifiers(&inside, call, function, args))
        return NULL;
    return function ? call_function(&inside, function->name, args, call->place)
                    : bind_user_function(&inside, own, args, call->place);
}

static const Expr *with_order_key(const Binding *binding, const Expr *order, const Expr *key)
{
    if (!key || key->kind == EXPR_ORDER)
        return key;
    Expr bound = *order;
    bound.type = key->type;
    return expr_with(binding->arena, bound, LIST_OF(binding->arena, key));
}

/* A distance under RANGE counts in the one key's units, which for a date are days. */
static bool bind_range_key(const Binding *binding, GPtrArray *keys, Place place)
{
    const Expr *order = keys->len > 0 ? keys->pdata[keys->len - 1] : NULL;
    if (!order || order->kind != EXPR_ORDER ||
        (keys->len > 1 && ((const Expr *)keys->pdata[keys->len - 2])->kind == EXPR_ORDER))
        return bind_fail(binding, place, "RANGE with a distance needs exactly one key in ORDER BY");
    const Expr *key = expr_arg(order, 0);
    if (key->type.kind != TYPE_UNKNOWN && !type_is_number(key->type) && !type_is_dated(key->type))
        return bind_fail(binding, order->place, "RANGE with a distance needs a number or a date in ORDER BY");
    if (key->type.kind != TYPE_UNKNOWN)
        key = call_function(binding, "range_key", LIST_OF(binding->arena, key), place);
    keys->pdata[keys->len - 1] = (void *)with_order_key(binding, order, key);
    return key != NULL;
}

static const Expr *bind_window(const Binding *binding, const Expr *window)
{
    GPtrArray *keys = bind_arguments(binding, window, 1);
    const Frame *frame = window->detail;
    if (!keys || (frame && frame->by_value && !bind_range_key(binding, keys, window->place)))
        return NULL;
    const Expr *call = expr_arg(window, 0);
    if (call->kind == EXPR_CALL && !call->text) {
        Binding inside = *binding;
        inside.modifiers.window = expr_with(binding->arena, *window, keys);
        return bind_call(&inside, call);
    }
    const Expr *native = bind_expression(binding, call);
    if (!native)
        return NULL;
    g_ptr_array_insert(keys, 0, (void *)native);
    return expr_with(binding->arena, *window, keys);
}

/* CAST rounds a number to an integer, and cuts a timestamp down, where an assignment would refuse them. */
static const Expr *bind_written_cast(const Binding *binding, const Expr *cast)
{
    const Expr *value = bind_expression(binding, expr_arg(cast, 0));
    if (!value)
        return NULL;
    const char *first = NULL;
    if (type_is_integer(cast->type) && type_is_number(value->type))
        first = "nearest_integer";
    else if (type_is_dated(value->type) && (cast->type.kind == TYPE_DATE || cast->type.kind == TYPE_TIME))
        first = cast->type.kind == TYPE_DATE ? "date_of" : "time_of";
    else if (type_is_number(cast->type) && date_digits_as_number(binding, value))
        first = "to_number";
    if (first)
        value = call_function(binding, first, LIST_OF(binding->arena, value), cast->place);
    return value ? bind_cast(binding, value, cast->type) : NULL;
}

static const Expr *bind_node(const Binding *binding, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_NAME:
        return bind_name(binding, expr);
    case EXPR_VARIABLE:
        return bind_variable(binding, expr);
    case EXPR_CALL:
        return bind_call(binding, expr);
    case EXPR_CAST:
        return bind_written_cast(binding, expr);
    case EXPR_OVER:
        return bind_window(binding, expr);
    case EXPR_ORDER:
        return with_order_key(binding, expr, bind_expression(binding, expr_arg(expr, 0)));
    case EXPR_NATIVE: {
        GPtrArray *args = bind_arguments(binding, expr, 0);
        return args ? expr_with(binding->arena, *expr, args) : NULL;
    }
    default:
        return expr;
    }
}

const Expr *bind_expression(const Binding *binding, const Expr *expr)
{
    Progress *progress = binding->progress;
    if (progress->error)
        return NULL;
    if (++progress->steps > EXPR_MAX_WEIGHT)
        return bind_fail(binding, expr->place, "the expression has more than %d parts once it is written out",
                         EXPR_MAX_WEIGHT);
    if (progress->depth >= MAX_BINDING_DEPTH) {
        fail_too_deep(&progress->error, expr->place);
        return NULL;
    }
    progress->depth++;
    const Expr *bound = bind_node(binding, expr);
    progress->depth--;
    return bound && !progress->error && expr_within_limits(bound, expr->place, &progress->error) ? bound : NULL;
}

const Expr *bind_text(const Binding *binding, const char *text, const GPtrArray *parts, Place place)
{
    if (binding->progress->error)
        return NULL;
    Binding inside = {
        .arena = binding->arena, .parts = parts, .modifiers = binding->modifiers, .progress = binding->progress};
    const Expr *parsed = parse_composed(binding->arena, text, place, &binding->progress->error);
    return parsed ? bind_expression(&inside, parsed) : NULL;
}

static const Expr *outcome(const Expr *bound, Progress *progress, GError **error)
{
    if (!progress->error)
        return bound;
    g_propagate_error(error, progress->error);
    return NULL;
}

const Expr *expr_bind(Arena *arena, const Expr *expr, const Binder *binder, GError **error)
{
    Progress progress = {0};
    Binding binding = {.arena = arena, .binder = binder, .progress = &progress};
    return outcome(bind_expression(&binding, expr), &progress, error);
}

const Expr *expr_compose(Arena *arena, const char *text, const GPtrArray *parts, Place place, GError **error)
{
    Progress progress = {0};
    return outcome(bind_text(&(Binding){.arena = arena, .progress = &progress}, text, parts, place), &progress, error);
}

const Expr *expr_cast(Arena *arena, const Expr *expr, Type type, GError **error)
{
    Progress progress = {0};
    return outcome(bind_cast(&(Binding){.arena = arena, .progress = &progress}, expr, type), &progress, error);
}
