/* A user function is replaced by its body; with bodies for technologies, by a node that holds them all. */
#include "sql/bind/binding.h"
#include "sql/parse/parser.h"

static const Expr *bind_body(const Binding *inside, const Node *body, bool native)
{
    GError **error = &inside->progress->error;
    const Expr *parsed = native
                             ? parse_native_body(inside->arena, body->text, body->place, error)
                             : expr_parse(inside->arena, body->text, body->place, inside->binder->environment, error);
    return parsed ? bind_expression(inside, parsed) : NULL;
}

static const Expr *bind_bodies(const Binding *inside, const UserFunction *function, Place place)
{
    const Expr *portable = function->expression ? bind_body(inside, function->expression, false) : NULL;
    if (inside->progress->error || (portable && list_length(function->native) == 0))
        return portable;
    Type type = portable ? portable->type : TYPE_OF(TYPE_UNKNOWN);
    if (type.kind == TYPE_TEXT)
        type.size = 0;
    Native choice = {.technologies = arena_list(inside->arena)};
    GPtrArray *bodies = arena_list(inside->arena);
    EACH(const Node, body, function->native) {
        const Expr *bound = bind_body(inside, body, true);
        if (!bound)
            return NULL;
        list_add(choice.technologies, body->key);
        list_add(bodies, bind_cast(inside, bound, type));
    }
    if (portable) {
        list_add(choice.technologies, "");
        list_add(bodies, portable);
    }
    Expr *node = expr_native(inside->arena, choice, bodies, place);
    node->name = function->name;
    node->type = type;
    return node;
}

const Expr *bind_user_function(const Binding *binding, const UserFunction *function, GPtrArray *args, Place place)
{
    Progress *progress = binding->progress;
    guint expected = list_length(function->arguments);
    if (args->len != expected)
        return bind_fail(binding, place, "function \"%s\" takes %u argument%s, not %u", function->name, expected,
                         expected == 1 ? "" : "s", args->len);
    if (!progress->open_functions)
        progress->open_functions = arena_list(binding->arena);
    if (list_has(progress->open_functions, function))
        return bind_fail(binding, place, "function \"%s\" calls itself; recursion is not possible in SQL",
                         function->name);

    Binding inside = {
        .arena = binding->arena, .binder = binding->binder, .parts = args, .function = function, .progress = progress};
    list_add(progress->open_functions, function);
    const Expr *body = bind_bodies(&inside, function, place);
    g_ptr_array_remove(progress->open_functions, (void *)function);
    return body;
}
