/* Where an operator runs: with its rows if it can, else in the staging area, else on the embedded engine. */
#include "flow/inspect.h"
#include "plan/block.h"

static bool has_fact(Arena *arena, const Dialect *dialect, const char *name)
{
    return dialect_has(dialect, g_strdelimit(arena_printf(arena, "plan.%s", name), " ", '_'));
}

static bool can_compare(const Dialect *dialect, const GPtrArray *attributes)
{
    EACH(const Attribute, attribute, attributes)
        if (dialect_says(dialect, "limits.no_equality", attribute->type))
            return false;
    return true;
}

static bool has_construct(Arena *arena, const Dialect *dialect, const Rel *rel)
{
    EACH(const Attribute, attribute, rel->defined) {
        if (attribute->form && !dialect_text(dialect, arena_printf(arena, "plan.%s", attribute->form)))
            return false;
    }
    if (rel->kind == REL_SET)
        return has_fact(arena, dialect, rel->set_operator) &&
               (rel_is_union_all(rel) || can_compare(dialect, rel->defined));
    if (rel->kind == REL_AGGREGATE)
        return can_compare(dialect, rel->groups);
    if (rel->kind == REL_JOIN && rel->join == JOIN_NESTED)
        return has_fact(arena, dialect, "nth_row");
    if (rel->kind != REL_JOIN || rel->join != JOIN_FULL)
        return true;
    JoinTerms terms = join_terms(arena, rel->conditions, rel_input(rel, 0)->provides);
    EACH(const Expr, key, terms.left_keys) {
        if (expr_as_attribute(key) && expr_as_attribute(terms.right_keys->pdata[key_index]))
            return has_fact(arena, dialect, "full_join");
    }
    return has_fact(arena, dialect, "full_join_on_any_condition");
}

static bool can_run(Planner *planner, const Schema *site, const Rel *rel, const GPtrArray *exprs)
{
    if (!site || !site->server->technology)
        return false;
    const Dialect *dialect = planner_dialect(planner, site);
    bool empty_is_null = dialect_has(dialect, "limits.empty_is_null");
    EACH(const Expr, expr, exprs) {
        if (!expr_as_attribute(expr) && !expr_supported(dialect, expr))
            return false;
        if (empty_is_null && loses_empty_text(planner, site, rel, expr))
            return false;
    }
    return has_construct(planner->arena, dialect, rel);
}

const Schema *site_for(Planner *planner, const Rel *rel, const GPtrArray *exprs, const Schema *at)
{
    if (rel->pinned)
        return rel->pinned;
    const Outlet *outlet = planner->outlet;
    const Schema *target = outlet->target ? outlet->target->schema : NULL;
    const Schema *first = rel->hint == HINT_TARGET ? target : rel->hint == HINT_STAGING ? NULL : at;
    if (can_run(planner, first, rel, exprs))
        return first;
    return can_run(planner, outlet->staging, rel, exprs) ? outlet->staging : schema_embedded();
}

const Schema *common_site(const GPtrArray *blocks)
{
    const Schema *site = ((const Block *)blocks->pdata[0])->site;
    EACH(const Block, block, blocks) {
        if (!block->dialect || !server_same(block->site->server, site->server))
            return NULL;
    }
    return site;
}
