#include "plan/block.h"

#include "base/names.h"
#include "flow/inspect.h"

#include <string.h>

enum { LONGEST_INLINED_VALUE = 1500 };

const Dialect *planner_dialect(Planner *planner, const Schema *site)
{
    const Dialect *dialect = dialect_of(site->server, planner_error(planner));
    return dialect ? dialect : dialect_of(schema_embedded()->server, NULL);
}

Block *block_new(Planner *planner, const Schema *site)
{
    return block_copy(&(Block){.planner = planner,
                               .site = site,
                               .from = "",
                               .dialect = site->server->technology ? planner_dialect(planner, site) : NULL});
}

static void copy_value(void *id, void *value, void *values)
{
    g_hash_table_insert(values, id, value);
}

Block *block_copy(const Block *block)
{
    Arena *arena = block->planner->arena;
    Block *copy = ARENA_COPY(arena, Block, block);
    GPtrArray **lists[] = {&copy->matches, &copy->filters,    &copy->risky_filters, &copy->having,
                           &copy->sources, &copy->components, &copy->needs};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = arena_list_copy(arena, *lists[i]);
    copy->values = arena_map(arena, NULL, NULL);
    if (block->values)
        g_hash_table_foreach(block->values, copy_value, copy->values);
    return copy;
}

const char *plain_name(Arena *arena, GHashTable *taken, const char *stem)
{
    enum { LONGEST_STEM = 24 };
    g_autofree char *lower = g_ascii_strdown(stem ? stem : "t", -1);
    lower[MIN(strlen(lower), LONGEST_STEM)] = '\0';
    g_strcanon(lower, G_CSET_a_2_z G_CSET_DIGITS, '_');
    char *first = arena_printf(arena, "%s%s", g_ascii_isalpha(*lower) ? "" : "c", lower);
    char *name = first;
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(taken, first));
    while (g_hash_table_contains(taken, name))
        name = arena_printf(arena, "%s_%u", first, ++number);
    g_hash_table_insert(taken, name, GUINT_TO_POINTER(1));
    g_hash_table_insert(taken, first, GUINT_TO_POINTER(MAX(number, 1)));
    return name;
}

const char *block_alias(const Block *block, const char *stem)
{
    Planner *planner = block->planner;
    return sql_identifier(planner->arena, block->dialect, plain_name(planner->arena, planner->aliases, stem));
}

const char *block_template(const Block *block, const char *name, const char *const *arguments)
{
    Planner *planner = block->planner;
    const char *sql =
        dialect_fill(planner->arena, block->dialect, arena_printf(planner->arena, "plan.%s", name), arguments);
    if (!sql)
        fail(planner_error(planner), "the technology %s lacks plan.%s", dialect_name(block->dialect), name);
    return sql ? sql : "null";
}

const Value *block_value(const Block *block, const Attribute *attribute)
{
    return g_hash_table_lookup(block->values, GUINT_TO_POINTER(attribute->id));
}

void block_set(Block *block, const Attribute *attribute, Value value)
{
    g_hash_table_insert(block->values, GUINT_TO_POINTER(attribute->id),
                        ARENA_COPY(block->planner->arena, Value, &value));
}

void block_set_column(Block *block, const Attribute *attribute, const char *alias, const char *name,
                      const Column *stored)
{
    Arena *arena = block->planner->arena;
    const char *column = arena_printf(arena, "%s.%s", alias, sql_identifier(arena, block->dialect, name));
    const char *sql = stored ? sql_read_column(arena, block->dialect, column, stored) : column;
    block_set(block, attribute, (Value){.sql = sql, .plain = strcmp(sql, column) == 0, .strict = true});
}

typedef struct {
    const Block *block, *other;
    bool risky;
} Rendering;

static const char *attribute_sql(void *data, const void *attribute)
{
    Rendering *rendering = data;
    const Value *value = block_value(rendering->block, attribute);
    if (!value && rendering->other)
        value = block_value(rendering->other, attribute);
    g_assert(value);
    rendering->risky |= value->risky;
    return attribute_operand(rendering->block->planner->arena, rendering->block->dialect, attribute, value->sql);
}

Value block_render(const Block *block, const Block *other, const Expr *expr, ExprUse use)
{
    Planner *planner = block->planner;
    const Value *own = use == AS_VALUE && expr_as_attribute(expr) ? block_value(block, expr->attribute) : NULL;
    if (own && !((const Attribute *)expr->attribute)->as_native)
        return *own;
    Rendering rendering = {block, other, expr_is_risky(expr)};
    const char *sql =
        expr_render(planner->arena, block->dialect, expr, use, attribute_sql, &rendering, planner_error(planner));
    return (Value){.sql = sql ? sql : "null", .risky = rendering.risky};
}

bool block_all(const Block *block, AttributeSet attributes, bool (*test)(const Block *block, const Value *value))
{
    Planner *planner = block->planner;
    EACH(const Attribute, attribute, set_members(planner->arena, attributes, planner->flow->attributes)) {
        const Value *value = block_value(block, attribute);
        if (value && !test(block, value))
            return false;
    }
    return true;
}

bool value_is_plain(G_GNUC_UNUSED const Block *block, const Value *value)
{
    return value->plain;
}

bool value_is_strict(G_GNUC_UNUSED const Block *block, const Value *value)
{
    return value->strict;
}

bool value_is_safe(G_GNUC_UNUSED const Block *block, const Value *value)
{
    return !value->risky;
}

static bool value_is_short(const Block *block, const Value *value)
{
    int64_t most = dialect_number(block->dialect, "plan.max_nesting", G_MAXINT);
    int nesting = 0;
    const char *at = value->sql;
    for (; *at && nesting <= most; at++)
        nesting += (*at == '(') - (*at == ')');
    return !*at && at - value->sql <= LONGEST_INLINED_VALUE;
}

static void add_missing(GPtrArray *list, const GPtrArray *items)
{
    EACH(const void, item, items) {
        if (!list_has(list, item))
            list_add(list, item);
    }
}

void block_absorb(Block *block, const Block *other)
{
    add_missing(block->sources, other->sources);
    add_missing(block->components, other->components);
    add_missing(block->needs, other->needs);
    block->after_target |= other->after_target;
    block->opaque |= other->opaque;
    block->exposed |= other->exposed;
    block->tables += other->tables;
    block->depth = MAX(block->depth, other->depth);
    block->table = NULL;
    block->stage = NULL;
}

void block_note(Block *block, const char *component)
{
    if (component && !list_has(block->components, component))
        list_add(block->components, component);
}

static bool has_conditions(const Block *block)
{
    return block->filters->len + block->risky_filters->len + block->matches->len > 0;
}

static bool is_risky(const Block *block, const Attribute *attribute)
{
    EACH(const Block, branch, block->set ? block->branches : NULL) {
        if (is_risky(branch, expr_as_attribute(attribute->arguments->pdata[branch_index])))
            return true;
    }
    return !block->set && block_value(block, attribute)->risky;
}

typedef enum { WRAP_PLAIN, WRAP_FENCED, WRAP_SHIELDED } Wrapping;

/* Engines merge a derived table into its reader, which would copy its expressions, or move them before its filters. */
static void wrap(Block *block, Wrapping wrapping)
{
    Planner *planner = block->planner;
    Arena *arena = planner->arena;
    GPtrArray *attributes =
        block->set ? block->set->defined : set_members(arena, block->needed, planner->flow->attributes);
    if (block->anchor && !list_has(attributes, block->anchor))
        list_add(attributes, block->anchor);
    const GPtrArray *names = column_names_for(arena, attributes);
    const char *sql = block_sql(block, attributes, names);
    bool fenced = !block->set && (wrapping != WRAP_PLAIN || block->sealed ||
                                  (has_conditions(block) && !block_all(block, block->needed, value_is_safe)));
    bool fence_shields = !dialect_text(block->dialect, "plan.shield");
    bool shielded = fenced && (fence_shields || wrapping == WRAP_SHIELDED);
    if (fenced)
        sql = block_template(block, shielded && !fence_shields ? "shield" : "fence", (const char *[]){sql, NULL});
    Block *outer = block_new(planner, block->site);
    block_absorb(outer, block);
    const char *alias =
        block_alias(block, block->components->len ? block->components->pdata[block->components->len - 1] : NULL);
    outer->from = arena_printf(arena, "(%s) %s", sql, alias);
    outer->needed = block->needed;
    outer->depth++;
    outer->exposed = !shielded && (block->exposed || block->set || block->having->len || has_conditions(block));
    EACH(const Attribute, attribute, attributes) {
        block_set_column(outer, attribute, alias, names->pdata[attribute_index], NULL);
        ((Value *)block_value(outer, attribute))->risky = outer->exposed && is_risky(block, attribute);
    }
    *block = *outer;
}

void block_wrap(Block *block)
{
    wrap(block, WRAP_PLAIN);
}

void block_shield(Block *block)
{
    wrap(block, WRAP_SHIELDED);
}

void block_reopen(Block *block)
{
    if (block->set || block->group_by || block->windowed || block->sealed)
        wrap(block, WRAP_PLAIN);
}

void block_make_room(Block *block, const GPtrArray *exprs)
{
    if (block->set || block->sealed)
        wrap(block, WRAP_PLAIN);
    else if (!block_all(block, exprs_use(block->planner->arena, exprs), value_is_short))
        wrap(block, WRAP_FENCED);
}
