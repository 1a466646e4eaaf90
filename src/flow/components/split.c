#include "base/names.h"
#include "flow/component.h"
#include "flow/inspect.h"

static bool is_remainder(const Node *branch)
{
    return name_equal(branch->text, "remainder");
}

/* A condition that may differ from one evaluation to the next is computed once, for all branches. */
static const Expr *branch_condition(Component *component, Stream *stream, const Node *branch)
{
    const Expr *condition = bind_condition(component, stream, branch, ALLOW_PLAIN);
    if (!expr_find(condition, expr_is_volatile))
        return condition;
    const Expr *flag = COMPOSE(component, "case when $1 then 1 else 0 end", condition);
    return COMPOSE(component, "$1 = 1", stream_define(component, stream, branch->key, flag)->reference);
}

static void build(Component *component, const GPtrArray *inputs)
{
    Stream input = *(const Stream *)inputs->pdata[0];
    const GPtrArray *branches = required_members(component, component->node, "branches");
    GPtrArray *conditions = arena_list(component->arena);
    EACH(const Node, branch, branches) {
        if (!is_remainder(branch))
            list_add(conditions, branch_condition(component, &input, branch));
    }
    const Expr *remainder = NULL;
    if (conditions->len) {
        const char *any = placeholders(component->arena, 1, conditions->len, " or ");
        remainder = not_true(component, compose(component, component->head->place, any, conditions));
    }
    guint next = 0;
    EACH(const Node, branch, branches) {
        Stream stream = input;
        stream_filter(component, &stream, is_remainder(branch) ? remainder : conditions->pdata[next++]);
        component_output(component, branch->key, &stream);
    }
}

const ComponentKind kind_split = {"split", KEYS("branches"), 1, 1, build};
