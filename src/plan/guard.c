/* The query that finds a row with several matches where a lookup may have one. It reads the join's own inputs. */
#include "flow/inspect.h"
#include "plan/block.h"

typedef struct {
    Planner *planner;
    Arena *arena;
    const Rel *join;
} Guard;

static Rel *step(const Guard *guard, Rel rel, const Rel *input, const Rel *other)
{
    rel.inputs = other ? LIST_OF(guard->arena, input, other) : LIST_OF(guard->arena, input);
    rel.component = guard->join->component;
    rel.pinned = guard->join->pinned;
    rel.hint = HINT_SOURCE;
    return rel_derive(guard->arena, ARENA_COPY(guard->arena, Rel, &rel));
}

static Rel *ready(const Guard *guard, const Block *block)
{
    Shared *shared = ARENA_COPY(guard->arena, Shared, &(Shared){.block = block_copy(block)});
    return ARENA_COPY(guard->arena, Rel, (&(Rel){.kind = REL_READY, .ready = shared, .provides = block->needed}));
}

static const Expr *composed(const Guard *guard, const char *text, const GPtrArray *parts)
{
    const Expr *expr = expr_compose(guard->arena, text, parts, guard->join->place, NULL);
    g_assert(expr);
    return expr;
}

/* The values of `groups` that several rows have. */
static Rel *repeated(const Guard *guard, const Rel *input, GPtrArray *groups)
{
    Arena *arena = guard->arena;
    const Attribute *count =
        attribute_defined(arena, guard->planner->flow, "matches", composed(guard, "count(*)", NULL));
    const Rel *counted =
        step(guard, (Rel){.kind = REL_AGGREGATE, .groups = groups, .defined = LIST_OF(arena, count)}, input, NULL);
    const Expr *several = composed(guard, "$1 > 1", LIST_OF(arena, count->reference));
    return step(guard, (Rel){.kind = REL_FILTER, .conditions = LIST_OF(arena, several)}, counted, NULL);
}

/* With equalities alone, the lookup's repeated keys are found first. There are usually none, which ends the query. */
static Rel *by_repeated_keys(const Guard *guard, const JoinTerms *terms, const Rel *left, const Rel *right)
{
    Arena *arena = guard->arena;
    GPtrArray *keys = arena_list(arena);
    GPtrArray *conditions = arena_list_copy(arena, terms->left_only);
    EACH(const Expr, key, terms->right_keys) {
        const Attribute *attribute = attribute_defined(arena, guard->planner->flow, "key", key);
        list_add(keys, attribute);
        list_add(conditions,
                 composed(guard, "$1 = $2", LIST_OF(arena, terms->left_keys->pdata[key_index], attribute->reference)));
    }
    if (terms->right_only->len)
        right = step(guard, (Rel){.kind = REL_FILTER, .conditions = terms->right_only}, right, NULL);
    right = step(guard, (Rel){.kind = REL_EXTEND, .defined = keys}, right, NULL);
    return step(guard, (Rel){.kind = REL_JOIN, .join = JOIN_INNER, .conditions = conditions}, left,
                repeated(guard, right, keys));
}

static Rel *by_counting_matches(const Guard *guard, GPtrArray *asked, const Rel *left, const Rel *right)
{
    const Rel *each_once = step(guard, (Rel){.kind = REL_AGGREGATE, .groups = asked}, left, NULL);
    return repeated(guard,
                    step(guard, (Rel){.kind = REL_JOIN, .join = JOIN_INNER, .conditions = guard->join->conditions},
                         each_once, right),
                    asked);
}

void emit_guard(Planner *planner, const Rel *join, const Block *left, const Block *right)
{
    Arena *arena = planner->arena;
    Guard guard = {planner, arena, join};
    JoinTerms terms = join_terms(arena, join->conditions, left->needed);
    GPtrArray *asked = set_members(arena, set_common(arena, exprs_use(arena, join->conditions), left->needed),
                                   planner->flow->attributes);
    Rel *tree = terms.others->len ? by_counting_matches(&guard, asked, ready(&guard, left), ready(&guard, right))
                                  : by_repeated_keys(&guard, &terms, ready(&guard, left), ready(&guard, right));
    if (!asked->len) {
        list_add(asked,
                 attribute_defined(arena, planner->flow, "row", expr_literal(arena, TYPE_OF(TYPE_TEXT), "every row")));
        tree = step(&guard, (Rel){.kind = REL_EXTEND, .defined = asked}, tree, NULL);
    }
    prune(arena, planner->flow, tree, set_of(arena, asked));
    Block *block = emit(planner, tree, left->site);
    const Query *query = block_query(block, asked, column_names_for(arena, asked), NULL);
    planner_add_stage(planner, STAGE_GUARD, block, query)->message = join->guard;
}
