/* Joins of every type. */
#include "base/names.h"
#include "flow/datastore.h"
#include "flow/inspect.h"
#include "plan/block.h"

static GPtrArray *rendered_conditions(const Rel *join, const Block *left, const Block *right)
{
    GPtrArray *conditions = arena_list(left->planner->arena);
    EACH(const Expr, condition, join->conditions)
        list_add(conditions, block_render(left, right, condition, AS_CONDITION).sql);
    return conditions;
}

static void take_values(Block *block, const Block *other)
{
    Planner *planner = block->planner;
    EACH(const Attribute, attribute, set_members(planner->arena, other->needed, planner->flow->attributes))
        block_set(block, attribute, *block_value(other, attribute));
}

/* On the optional side, a value that is computed from NULLs would not be NULL where no row matched. */
static void make_optional(Block *block)
{
    if (!block_all(block, block->needed, value_is_strict))
        block_wrap(block);
}

static void make_single_table(Block *block)
{
    if (block->joined || block->risky_filters->len ||
        (block->filters->len && !block_all(block, block->needed, value_is_safe)))
        block_wrap(block);
}

static void join_tables(const Rel *join, Block *left, Block *right)
{
    Arena *arena = left->planner->arena;
    make_single_table(right);
    if (join->join != JOIN_INNER)
        make_optional(right);
    Block *sides[] = {left, right};
    for (size_t i = 0; i < G_N_ELEMENTS(sides) && join->join == JOIN_FULL; i++) {
        make_optional(sides[i]);
        if (block_conditions(sides[i])->len)
            block_wrap(sides[i]);
    }
    GPtrArray *on = rendered_conditions(join, left, right);
    if (join->join == JOIN_INNER)
        list_add_all(left->matches, on);
    else if (join->join == JOIN_FULL)
        left->matches = arena_list(arena);
    list_add_all(join->join == JOIN_INNER ? left->filters : on, right->filters);
    const char *keyword = join->join == JOIN_INNER ? "join" : join->join == JOIN_LEFT ? "left join" : "full join";
    left->from = arena_printf(arena, "%s\n%s %s on %s", left->from, keyword, right->from,
                              on->len ? arena_join(arena, on, " and ") : "1 = 1");
    left->joined = true;
    take_values(left, right);
}

static void correlate(const Rel *join, const Block *left, Block *right)
{
    make_single_table(right);
    list_add_all(right->filters, rendered_conditions(join, left, right));
    right->depth++;
}

static void join_by_exists(const Rel *join, Block *left, Block *right)
{
    correlate(join, left, right);
    list_add(left->filters, arena_printf(left->planner->arena, "%sexists (%s)", join->join == JOIN_ANTI ? "not " : "",
                                         block_sql(right, NULL, NULL)));
}

static void join_by_nested_selects(const Rel *join, Block *left, Block *right)
{
    Planner *planner = left->planner;
    Arena *arena = planner->arena;
    if (!block_all(right, exprs_use(arena, join->order), value_is_plain))
        block_wrap(right);
    correlate(join, left, right);
    const char *order = block_order_sql(right, join->order);
    const char *skipped = arena_printf(arena, "%" G_GINT64_FORMAT, join->count - 1);
    EACH(const Attribute, attribute,
         set_members(arena, set_common(arena, join->needed, right->needed), planner->flow->attributes)) {
        const char *sql = block_sql(right, LIST_OF(arena, attribute), LIST_OF(arena, "value"));
        block_set(left, attribute,
                  (Value){.sql = block_template(left, "nth_row", (const char *[]){sql, order, skipped, NULL})});
    }
    left->sealed = true;
}

static bool is_quick_to_search(const Block *block, const Expr *key)
{
    const Attribute *attribute = expr_as_attribute(key);
    if (!attribute || block_value(block, attribute)->plain)
        return attribute != NULL;
    EACH(const Key, index,
         attribute->datastore && block->table ? table_keys(block->planner->arena, attribute->datastore->table) : NULL) {
        if (index->enforced && name_equal(index->columns->pdata[0], attribute->name))
            return true;
    }
    return false;
}

static const Expr *replace_key(void *data, const Expr *node)
{
    const Attribute *key = data;
    return expr_equal(node, key->expr) ? key->reference : NULL;
}

/* Some engines hash or index only a bare column, and would compare every row with every other to join on an
 * expression. A derived table makes the expression a column. */
static const Rel *with_bare_keys(const Rel *join, const GPtrArray *keys, Block *right)
{
    Planner *planner = right->planner;
    Arena *arena = planner->arena;
    EACH(const Expr, key, keys) {
        if (is_quick_to_search(right, key))
            return join;
    }
    if (!keys->len || dialect_has(right->dialect, "plan.joins_on_expressions"))
        return join;
    Rel *copy = ARENA_COPY(arena, Rel, join);
    copy->conditions = arena_list_copy(arena, join->conditions);
    EACH(const Expr, key, keys) {
        Attribute *column = attribute_defined(arena, planner->flow, "key", key);
        block_set(right, column, block_render(right, NULL, key, AS_VALUE));
        right->needed = set_union(arena, right->needed, expr_uses(arena, column->reference));
        EACH(const Expr, condition, copy->conditions)
            copy->conditions->pdata[condition_index] = (void *)expr_rewrite(arena, condition, replace_key, column);
    }
    right->sealed = true;
    block_wrap(right);
    return copy;
}

/* Without a condition, the result is far larger than its inputs: it is those that should cross. */
static const Schema *site_of_inputs(const Rel *join, const Block *left, const Block *right)
{
    bool multiplies = !join->conditions->len && join->join <= JOIN_FULL && join->hint != HINT_SOURCE &&
                      !rel_is_unique(rel_input(join, 0), (AttributeSet){0}, true) &&
                      !rel_is_unique(rel_input(join, 1), (AttributeSet){0}, true);
    return multiplies && !rel_input(join, 1)->anywhere ? NULL : common_site(LIST_OF(left->planner->arena, left, right));
}

Block *emit_join(Planner *planner, const Rel *rel, const Schema *near)
{
    Arena *arena = planner->arena;
    const GPtrArray *exprs = rel_exprs(arena, rel);
    Block *left = emit_input(planner, rel, 0, near);
    Block *right = emit_input(planner, rel, 1, left->dialect ? left->site : near);
    const Schema *site = site_for(planner, rel, exprs, site_of_inputs(rel, left, right));
    left = block_moved(left, site);
    right = block_moved(right, site);
    if (rel->guard)
        emit_guard(planner, rel, left, right);
    JoinTerms terms = join_terms(arena, rel->conditions, rel_input(rel, 0)->provides);
    if (right->stage)
        block_wish_index(right, terms.right_keys);
    else if (rel->join == JOIN_INNER)
        block_wish_index(left, terms.left_keys);
    Block *sides[] = {left, right};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        block_reopen(sides[i]);
        block_make_room(sides[i], exprs);
    }
    rel = with_bare_keys(rel, terms.right_keys, right);
    if (rel->join == JOIN_NESTED)
        join_by_nested_selects(rel, left, right);
    else if (rel->join == JOIN_SEMI || rel->join == JOIN_ANTI)
        join_by_exists(rel, left, right);
    else
        join_tables(rel, left, right);
    block_absorb(left, right);
    block_note(left, rel->component);
    return left;
}
