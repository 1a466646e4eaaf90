/* Writes each operator of a tree into a block, on the server where it is to run. */
#include "flow/call.h"
#include "flow/inspect.h"
#include "plan/block.h"

Block *emit_input(Planner *planner, const Rel *rel, guint index, const Schema *near)
{
    const Rel *input = rel_input(rel, index);
    return emit(planner, input, input->anywhere ? site_for(planner, rel, rel_exprs(planner->arena, rel), near) : near);
}

static Block *placed(Block *block, const Rel *rel, const GPtrArray *exprs)
{
    return block_moved(block, site_for(block->planner, rel, exprs, block->site));
}

static Block *placed_input(Planner *planner, const Rel *rel, const Schema *near)
{
    Block *block = placed(emit_input(planner, rel, 0, near), rel, rel_exprs(planner->arena, rel));
    block_note(block, rel->component);
    return block;
}

static void add_condition(Block *block, const Rel *filter, guint index)
{
    const Expr *condition = filter->conditions->pdata[index];
    block_make_room(block, LIST_OF(block->planner->arena, condition));
    /* Not every engine finds a grouped expression again in HAVING, and none promises an order there. */
    if (block->windowed || (block->group_by && (expr_is_risky(condition) || block->computes_over_groups)))
        block_wrap(block);
    Value value = block_render(block, NULL, condition, AS_CONDITION);
    bool may_come_early = block->exposed || block->group_by ||
                          (block->matches->len && dialect_has(block->dialect, "plan.swaps_equal_columns"));
    if (value.risky && may_come_early) {
        block_shield(block);
        value = block_render(block, NULL, condition, AS_CONDITION);
    }
    list_add(block->group_by ? block->having : value.risky ? block->risky_filters : block->filters, value.sql);
    block_note(block, filter->components ? filter->components->pdata[index] : filter->component);
    if (expr_find(condition, expr_is_volatile))
        block->table = NULL;
}

/* The conditions that can run where the rows are come first, so that fewer rows move on for the others. */
static Block *emit_filter(Planner *planner, const Rel *rel, const Schema *near)
{
    Arena *arena = planner->arena;
    Block *block = emit_input(planner, rel, 0, near);
    GPtrArray *rest = arena_list(arena);
    EACH(const Expr, condition, rel->conditions) {
        const Schema *site = site_for(planner, rel, LIST_OF(arena, condition), block->site);
        if (server_same(site->server, block->site->server) && !(rest->len && expr_is_risky(condition)))
            add_condition(block, rel, condition_index);
        else
            list_add(rest, condition);
    }
    if (!rest->len)
        return block;
    block->needed = set_union(arena, rel->needed, exprs_use(arena, rest));
    block = placed(block, rel, rest);
    EACH(const Expr, condition, rel->conditions) {
        if (list_has(rest, condition))
            add_condition(block, rel, condition_index);
    }
    return block;
}

static Value defined_value(const Block *block, const Attribute *attribute)
{
    Arena *arena = block->planner->arena;
    if (attribute->form) {
        GPtrArray *arguments = arena_list(arena);
        EACH(const Expr, argument, attribute->arguments)
            list_add(arguments, block_render(block, NULL, argument, AS_VALUE).sql);
        list_add(arguments, NULL);
        return (Value){.sql = block_template(block, attribute->form, (const char *const *)arguments->pdata)};
    }
    Value value = block_render(block, NULL, attribute->expr, AS_VALUE);
    if (attribute->column)
        value.sql = sql_read_column(arena, block->dialect, value.sql, attribute->column);
    return value;
}

static Block *emit_extend(Planner *planner, const Rel *rel, const Schema *near)
{
    if (!rel->defined->len)
        return emit(planner, rel_input(rel, 0), near);
    Block *block = placed_input(planner, rel, near);
    const GPtrArray *exprs = rel_exprs(planner->arena, rel);
    block_make_room(block, exprs);
    EACH(const Expr, expr, exprs) {
        if (expr_has_window(expr) &&
            (block->group_by || !block_all(block, expr_uses(planner->arena, expr), value_is_plain)))
            block_wrap(block);
    }
    EACH(const Attribute, attribute, rel->defined)
        block_set(block, attribute, defined_value(block, attribute));
    EACH(const Expr, expr, exprs) {
        block->windowed |= expr_has_window(expr);
        block->sealed |= expr_find(expr, expr_is_volatile) != NULL;
    }
    block->computes_over_groups |= block->group_by != NULL;
    if (block->windowed || block->sealed)
        block->table = NULL;
    return block;
}

static Block *emit_expand(Planner *planner, const Rel *rel, const Schema *near)
{
    Block *block = placed_input(planner, rel, near);
    block_reopen(block);
    block_set(block, rel->defined->pdata[0], defined_value(block, rel->defined->pdata[0]));
    block->needed = set_union(planner->arena, rel->needed, set_of(planner->arena, rel->defined));
    block_wrap(block);
    return block;
}

static Block *emit_aggregate(Planner *planner, const Rel *rel, const Schema *near)
{
    Arena *arena = planner->arena;
    Block *block = placed_input(planner, rel, near);
    block_reopen(block);
    block_make_room(block, rel_exprs(arena, rel));
    /* GROUP BY takes a constant for a position. */
    if (!block_all(block, set_of(arena, rel->groups), value_is_plain))
        block_wrap(block);
    EACH(const Attribute, aggregate, rel->defined)
        block_set(block, aggregate, (Value){.sql = defined_value(block, aggregate).sql});
    block->group_by = arena_list(arena);
    EACH(const Attribute, group, rel->groups) {
        Value value = *block_value(block, group);
        const char *column = value.sql;
        const char *sql = sql_groupable(arena, block->dialect, column, group->type);
        list_add(block->group_by, sql);
        block_set(block, group,
                  (Value){.sql = sql_ungrouped(arena, block->dialect, sql, group->type),
                          .plain = sql == column,
                          .risky = value.risky});
        block->computes_over_groups |= sql != column;
    }
    if (block->computes_over_groups && dialect_has(block->dialect, "plan.having_when_computed"))
        list_add(block->having, dialect_text(block->dialect, "plan.having_when_computed"));
    if (!rel->groups->len)
        block->anchor = rel->defined->pdata[0];
    block->table = NULL;
    block->stage = NULL;
    return block;
}

/* The branches give their values in the form in which they are compared. */
static void ungroup_set(Block *block, const Rel *set)
{
    Arena *arena = block->planner->arena;
    EACH(const Attribute, attribute, rel_is_union_all(set) ? NULL : set->defined) {
        if (g_str_equal(sql_ungrouped(arena, block->dialect, "a", attribute->type), "a"))
            continue;
        if (block->set)
            block_wrap(block);
        const char *sql = sql_ungrouped(arena, block->dialect, block_value(block, attribute)->sql, attribute->type);
        block_set(block, attribute, (Value){.sql = sql, .strict = true});
    }
}

static Block *emit_set(Planner *planner, const Rel *rel, const Schema *near)
{
    GPtrArray *inputs = arena_list(planner->arena);
    for (guint i = 0; i < rel->inputs->len; i++)
        list_add(inputs, emit_input(planner, rel, i, near));
    Block *block = block_new(planner, site_for(planner, rel, NULL, common_site(inputs)));
    block->set = rel;
    block->branches = arena_list(planner->arena);
    int most_tables = 0;
    EACH(Block, input, inputs) {
        Block *branch = block_moved(input, block->site);
        if (branch->set || branch->sealed || branch->anchor)
            block_wrap(branch);
        list_add(block->branches, branch);
        block_absorb(block, branch);
        most_tables = MAX(most_tables, branch->tables);
    }
    block->tables = most_tables;
    block_note(block, rel->component);
    ungroup_set(block, rel);
    return block;
}

static const char *argument_sql(Block *block, const CallArgument *argument, Block *cursor)
{
    if (!cursor)
        return block_render(block, NULL, argument->value, AS_VALUE).sql;
    const Query *query = block_query(cursor, argument->attributes, argument->names, argument->order);
    block_absorb(block, cursor);
    return call_cursor_sql(block->planner->arena, block->dialect, query->sql);
}

static Block *emit_call(Planner *planner, const Rel *rel)
{
    Arena *arena = planner->arena;
    Block *block = placed_input(planner, rel, rel->pinned);
    block_reopen(block);
    GPtrArray *arguments = arena_list(arena);
    guint next_input = 1;
    EACH(const CallArgument, argument, rel->arguments) {
        Block *cursor =
            argument->value ? NULL : block_moved(emit_input(planner, rel, next_input++, rel->pinned), rel->pinned);
        list_add(arguments, argument_sql(block, argument, cursor));
    }
    const char *alias = block_alias(block, rel->component);
    const char *call = call_sql(arena, block->dialect, rel, arguments, alias, planner_error(planner));
    block->from = arena_printf(arena, "%s\ncross join %s", block->from, call ? call : "");
    block->joined = true;
    EACH(const Attribute, attribute, rel->defined)
        block_set_column(block, attribute, alias, attribute->column->name, attribute->column);
    block_absorb(block, &(Block){.tables = 1, .opaque = true});
    return block;
}

/* The rows are stored and counted, and a table of one row then tells where their numbers start. */
static Block *emit_sequence(Planner *planner, const Rel *rel, const Schema *near)
{
    Block *block = emit_input(planner, rel, 0, near);
    block = block_stored(block, block_resting_place(block));
    Stage *stage = planner_add_stage(planner, STAGE_SEQUENCE, block, NULL);
    stage->sequence = rel->sequence;
    stage->counted = block->stage;
    stage_give_table(block, stage, block->site, rel->sequence->name, rel->defined);
    const Block *first = block_of_stage(planner, stage, rel->needed);
    block->from = arena_printf(planner->arena, "%s\ncross join %s", block->from, first->from);
    block->joined = true;
    block_set(block, rel->defined->pdata[0], *block_value(first, rel->defined->pdata[0]));
    block_absorb(block, first);
    return block;
}

static Block *emit_operator(Planner *planner, const Rel *rel, const Schema *near)
{
    switch (rel->kind) {
    case REL_SCAN:
        return emit_scan(planner, rel);
    case REL_QUERY:
        return emit_query(planner, rel);
    case REL_VALUES:
        return emit_values(planner, rel, near);
    case REL_FILTER:
        return emit_filter(planner, rel, near);
    case REL_EXTEND:
        return emit_extend(planner, rel, near);
    case REL_EXPAND:
        return emit_expand(planner, rel, near);
    case REL_JOIN:
        return emit_join(planner, rel, near);
    case REL_AGGREGATE:
        return emit_aggregate(planner, rel, near);
    case REL_SET:
        return emit_set(planner, rel, near);
    case REL_CALL:
        return emit_call(planner, rel);
    case REL_SEQUENCE:
        return emit_sequence(planner, rel, near);
    default:
        return emit_ready(planner, rel);
    }
}

static bool is_too_large(const Block *block)
{
    return block->dialect && (block->depth > dialect_number(block->dialect, "plan.max_depth", G_MAXINT) ||
                              block->tables > dialect_number(block->dialect, "plan.max_tables", G_MAXINT));
}

Block *emit(Planner *planner, const Rel *rel, const Schema *near)
{
    Block *block = emit_operator(planner, rel, near);
    block->needed = rel->needed;
    return is_too_large(block) ? block_stored(block, block_resting_place(block)) : block;
}
