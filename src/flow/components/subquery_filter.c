/* Every role becomes EXISTS or NOT EXISTS, which all engines have, with SQL's own rules for NULL. */
#include "flow/component.h"
#include "flow/inspect.h"

typedef enum { EQUAL, UNEQUAL, LESS, AT_MOST, GREATER, AT_LEAST } Comparison;
typedef enum { ONE_ROW, ANY_ROW, ALL_ROWS } Quantifier;

static const char *const comparisons[] = {"$1 = $2", "$1 <> $2", "$1 < $2", "$1 <= $2", "$1 > $2", "$1 >= $2"};

typedef struct {
    Component *component;
    Stream driver;
    Stream sub;
    GPtrArray *conditions;
    const Expr *own, *other; /* what is compared */
    Comparison comparison;
} Subquery;

static Rel *keep_where(Subquery *subquery, JoinType type, const Stream *sub, const GPtrArray *conditions,
                       const Expr *more)
{
    Rel *rel = stream_join(subquery->component, &subquery->driver, sub, type, conditions);
    list_add_all(rel->conditions, expr_conjuncts(subquery->component->arena, more));
    return rel_done(subquery->component, rel);
}

static const Expr *compared(const Subquery *subquery, Comparison comparison, const Expr *other)
{
    return COMPOSE(subquery->component, comparisons[comparison], subquery->own, other);
}

/* The subquery with one row for each key, so that no row of the driver is compared with many. */
typedef struct {
    Stream stream;
    GPtrArray *conditions;
    const Expr *least, *greatest, *rows, *values;
} Summary;

static Summary summarise(const Subquery *subquery, const JoinTerms *terms)
{
    Component *component = subquery->component;
    Arena *arena = component->arena;
    Summary summary = {.stream = subquery->sub, .conditions = arena_list_copy(arena, terms->left_only)};
    EACH(const Expr, condition, terms->right_only)
        stream_filter(component, &summary.stream, condition);
    GPtrArray *groups = arena_list(arena);
    EACH(const Expr, key, terms->right_keys) {
        const Attribute *group = stream_define(component, &summary.stream, "key", key);
        list_add(groups, group);
        list_add(summary.conditions,
                 COMPOSE(component, "$1 = $2", terms->left_keys->pdata[key_index], group->reference));
    }
    const char *const calls[] = {"min($1)", "max($1)", "count(*)", "count($1)"};
    const Expr **results[] = {&summary.least, &summary.greatest, &summary.rows, &summary.values};
    GPtrArray *aggregates = arena_list(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        const Attribute *aggregate = attribute_defined(arena, component->builder->flow, "summary",
                                                       COMPOSE(component, calls[i], subquery->other));
        list_add(aggregates, aggregate);
        *results[i] = aggregate->reference;
    }
    stream_aggregate(component, &summary.stream, groups, aggregates);
    return summary;
}

/* Whether the comparison holds for any, or for all, of values that lie between the summary's two ends. */
static const Expr *compared_with_ends(const Subquery *subquery, const Summary *summary, Quantifier quantifier)
{
    Comparison comparison = subquery->comparison;
    if (comparison > UNEQUAL) {
        bool above = comparison >= GREATER;
        return compared(subquery, comparison, above == (quantifier == ALL_ROWS) ? summary->greatest : summary->least);
    }
    return COMPOSE(subquery->component, quantifier == ALL_ROWS ? "$1 and $2" : "$1 or $2",
                   compared(subquery, comparison, summary->least), compared(subquery, comparison, summary->greatest));
}

static void keep_for_all(Subquery *subquery, const JoinTerms *terms)
{
    Component *component = subquery->component;
    if (terms->others->len) {
        const Expr *broken = not_true(component, compared(subquery, subquery->comparison, subquery->other));
        keep_where(subquery, JOIN_ANTI, &subquery->sub, subquery->conditions, broken);
        return;
    }
    Summary summary = summarise(subquery, terms);
    const Expr *holds = COMPOSE(component, "$1 is not null", subquery->own);
    if (subquery->comparison == UNEQUAL)
        keep_where(subquery, JOIN_ANTI, &subquery->sub, subquery->conditions,
                   compared(subquery, EQUAL, subquery->other));
    else
        holds = compared_with_ends(subquery, &summary, ALL_ROWS);
    const Expr *broken =
        COMPOSE(component, "$1 > 0 and ($2 < $1 or $3)", summary.rows, summary.values, not_true(component, holds));
    keep_where(subquery, JOIN_ANTI, &summary.stream, summary.conditions, broken);
}

static void keep_for_any(Subquery *subquery, const JoinTerms *terms)
{
    if (terms->others->len || subquery->comparison == EQUAL) {
        keep_where(subquery, JOIN_SEMI, &subquery->sub, subquery->conditions,
                   compared(subquery, subquery->comparison, subquery->other));
        return;
    }
    Summary summary = summarise(subquery, terms);
    keep_where(subquery, JOIN_SEMI, &summary.stream, summary.conditions,
               compared_with_ends(subquery, &summary, ANY_ROW));
}

static void keep_for_one(Subquery *subquery)
{
    Component *component = subquery->component;
    Rel *rel = stream_join(component, &subquery->driver, &subquery->sub, JOIN_INNER, subquery->conditions);
    rel->guard = arena_printf(component->arena,
                              "the subquery of %s gave several rows, and no `group` says how to compare them, for",
                              component->name);
    rel_done(component, rel);
    stream_filter(component, &subquery->driver, compared(subquery, subquery->comparison, subquery->other));
}

static void read_compared(Subquery *subquery)
{
    Component *component = subquery->component;
    const Node *compare = node_require(component->node, "compare", component->problems);
    const GPtrArray *sides = node_as_list(component->arena, compare);
    if (compare && sides->len != 2)
        problem_at(component->problems, compare->place, "write [the driver's expression, the subquery's]",
                   "compare takes two expressions");
    const Expr *own = bind_value(component, &subquery->driver, sides->len == 2 ? sides->pdata[0] : NULL, ALLOW_PLAIN);
    const Expr *other = bind_value(component, &subquery->sub, sides->len == 2 ? sides->pdata[1] : NULL, ALLOW_PLAIN);
    const GPtrArray *values = LIST_OF(component->arena, own, other);
    if (subquery->comparison <= UNEQUAL)
        values = guesses_settled(component, values, MEET_TO_COMPARE);
    subquery->own = values->pdata[0];
    subquery->other = values->pdata[1];
    /* Its two ends must be those of the values as they are compared. */
    const Expr *equal = compose(component, compare ? compare->place : NOWHERE, "$1 = $2", values);
    if (list_length(equal->args) == 2)
        subquery->other = equal->args->pdata[1];
}

static void apply_role(Subquery *subquery)
{
    enum { EXISTS, NOT_EXISTS, IN, NOT_IN, FIRST_COMPARISON };
    static const char *const roles[] = {"exists", "not exists", "in", "not in", "=",  "<>", "<",
                                        "<=",     ">",          ">=", "!=",     "^=", NULL};
    Component *component = subquery->component;
    node_require(component->node, "role", component->problems);
    int role = node_choice(component->node, "role", roles, EXISTS, component->problems);
    int group = node_choice(component->node, "group", KEYS("any", "some", "all"), -1, component->problems);
    const Node *spare = node_get(component->node, role < IN && group < 0 ? "compare" : "group");
    if (spare && role < FIRST_COMPARISON && !component_failed(component))
        problem_at(component->problems, spare->key_place, "remove it, or change the role",
                   "%s has no use with the role %s", spare->key, roles[role]);
    if (role < IN) {
        keep_where(subquery, role == EXISTS ? JOIN_SEMI : JOIN_ANTI, &subquery->sub, subquery->conditions, NULL);
        return;
    }
    int comparison = role < FIRST_COMPARISON ? role - IN : role - FIRST_COMPARISON;
    subquery->comparison = comparison > AT_LEAST ? UNEQUAL : (Comparison)comparison;
    read_compared(subquery);
    JoinTerms terms = join_terms(component->arena, subquery->conditions, subquery->driver.rel->provides);
    if (role == NOT_IN || group == 2)
        keep_for_all(subquery, &terms);
    else if (role == IN || group >= 0)
        keep_for_any(subquery, &terms);
    else
        keep_for_one(subquery);
}

static void build(Component *component, const GPtrArray *inputs)
{
    const Stream *driver = inputs->pdata[0];
    Subquery subquery = {.component = component, .driver = *driver, .sub = *(const Stream *)inputs->pdata[1]};
    stream_set_apart(component, &subquery.sub, driver->rel->provides);
    Stream both = stream_beside(component, driver, &subquery.sub);
    const Node *condition = node_get(component->node, "condition");
    subquery.conditions =
        expr_conjuncts(component->arena, condition ? bind_condition(component, &both, condition, ALLOW_PLAIN) : NULL);
    apply_role(&subquery);
    subquery.driver.entries = driver->entries;
    subquery.driver.entries = stream_project(component, &subquery.driver, component->node);
    component_output(component, NULL, &subquery.driver);
}

const ComponentKind kind_subquery_filter = {"subquery_filter",
                                            KEYS("role", "condition", "compare", "group", "attributes"), 2, 2, build};
