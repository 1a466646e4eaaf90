/* A block as SQL. */
#include "flow/inspect.h"
#include "plan/block.h"

static const char *conjunction(Arena *arena, const GPtrArray *conditions)
{
    return arena_join(arena, conditions, " and ");
}

/* SQL evaluates conditions in any order, but CASE does not: a division comes after the filter that guards it. */
static const char *guarded_filters(const Block *block)
{
    Arena *arena = block->planner->arena;
    GPtrArray *before = arena_list_copy(arena, block->matches);
    list_add_all(before, block->filters);
    GPtrArray *steps = before->len ? LIST_OF(arena, conjunction(arena, before)) : arena_list(arena);
    list_add_all(steps, block->risky_filters);
    if (steps->len == 1)
        return steps->pdata[0];
    GString *sql = g_string_append(arena_string(arena), "case");
    EACH(const char, step, steps)
        g_string_append_printf(sql, " when %s then 0", block_template(block, "not_true", (const char *[]){step, NULL}));
    return g_string_append(sql, " else 1 end = 1")->str;
}

GPtrArray *block_conditions(const Block *block)
{
    GPtrArray *conditions = arena_list_copy(block->planner->arena, block->filters);
    if (block->risky_filters->len)
        list_add(conditions, guarded_filters(block));
    return conditions;
}

static const char *clause(Arena *arena, const char *keyword, const GPtrArray *items, const char *separator)
{
    return list_length(items) ? arena_printf(arena, "%s %s", keyword, arena_join(arena, items, separator)) : "";
}

static SelectBlock *select_block(const Block *block, const GPtrArray *attributes)
{
    Arena *arena = block->planner->arena;
    SelectBlock select = {.set_operator = "",
                          .expressions = arena_list(arena),
                          .from = block->from,
                          .filter = clause(arena, " and", block_conditions(block), " and "),
                          .group_by = clause(arena, "group by", block->group_by, ", "),
                          .having = clause(arena, "having", block->having, " and ")};
    EACH(const Attribute, attribute, attributes)
        list_add(select.expressions, block_value(block, attribute)->sql);
    return ARENA_COPY(arena, SelectBlock, &select);
}

static GPtrArray *select_blocks(const Block *block, const GPtrArray *attributes)
{
    Arena *arena = block->planner->arena;
    if (!block->set)
        return LIST_OF(arena, select_block(block, attributes));
    const char *word = block->set->set_operator;
    const char *spelled = dialect_text(block->dialect, arena_printf(arena, "plan.words.%s", word));
    GPtrArray *selects = arena_list(arena);
    EACH(const Block, branch, block->branches) {
        GPtrArray *own = arena_list(arena);
        EACH(const Attribute, attribute, attributes)
            list_add(own, expr_as_attribute(attribute->arguments->pdata[branch_index]));
        SelectBlock *select = select_block(branch, own);
        select->set_operator = !branch_index ? "" : spelled ? spelled : word;
        EACH(const Attribute, attribute, attributes) {
            void **sql = &select->expressions->pdata[attribute_index];
            *sql = (void *)sql_in_set(arena, block->dialect, *sql, attribute->type);
            if (!rel_is_union_all(block->set))
                *sql = (void *)sql_groupable(arena, block->dialect, *sql, attribute->type);
        }
        list_add(selects, select);
    }
    return selects;
}

static void append_line(GString *sql, const char *line)
{
    if (*line)
        g_string_append_printf(sql, "%s%s", sql->len ? "\n" : "", line);
}

static const char *selects_sql(const Block *block, const GPtrArray *selects, const GPtrArray *names, bool needs_where)
{
    Arena *arena = block->planner->arena;
    GString *sql = arena_string(arena);
    EACH(const SelectBlock, select, selects) {
        append_line(sql, select->set_operator);
        append_line(sql, select->expressions->len ? "select" : "select 1 as one");
        EACH(const char, expression, select->expressions) {
            g_string_append_printf(sql, "%s %s as %s", expression_index ? "," : "", expression,
                                   sql_identifier(arena, block->dialect, names->pdata[expression_index]));
        }
        g_string_append_printf(sql, "\nfrom %s", select->from);
        if (*select->filter || needs_where)
            g_string_append_printf(sql, "\nwhere %s", *select->filter ? select->filter + sizeof " and" : "1 = 1");
        append_line(sql, select->group_by);
        append_line(sql, select->having);
    }
    return sql->str;
}

const char *block_sql(const Block *block, const GPtrArray *attributes, const GPtrArray *names)
{
    return selects_sql(block, select_blocks(block, attributes), names, false);
}

const char *block_order_sql(const Block *block, const GPtrArray *order)
{
    GPtrArray *items = arena_list(block->planner->arena);
    EACH(const Expr, item, order)
        list_add(items, block_render(block, NULL, item, AS_VALUE).sql);
    return clause(block->planner->arena, "order by", items, ", ");
}

Type attribute_column_type(const Attribute *attribute)
{
    return attribute->type.kind == TYPE_NULL ? TYPE_OF(TYPE_TEXT) : attribute->type;
}

GPtrArray *column_names_for(Arena *arena, const GPtrArray *attributes)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *names = arena_list(arena);
    EACH(const Attribute, attribute, attributes)
        list_add(names, plain_name(arena, taken, attribute->name));
    return names;
}

static void read_file(const Block *block, const GPtrArray *attributes, Query *query)
{
    query->file = block->file->datastore->table;
    query->file_columns = arena_list(block->planner->arena);
    EACH(const Attribute, attribute, attributes)
        list_add(query->file_columns, attribute->column);
}

static void write_sql(Block *block, const GPtrArray *attributes, const GPtrArray *names, const GPtrArray *order,
                      Query *query)
{
    Arena *arena = block->planner->arena;
    AttributeSet chosen = set_of(arena, attributes);
    bool repeats = set_members(arena, chosen, block->planner->flow->attributes)->len < attributes->len;
    /* ORDER BY takes a constant for a position, and over a set can name only its columns. */
    if ((block->set && (list_length(order) || !set_covers(chosen, set_of(arena, block->set->defined)))) ||
        !block_all(block, exprs_use(arena, order), value_is_plain) || (repeats && block->sealed) ||
        (block->anchor && !set_has(chosen, block->anchor)))
        block_wrap(block);
    query->table = list_length(order) ? NULL : block->table;
    query->blocks = select_blocks(block, attributes);
    query->order_by = block_order_sql(block, order);
    query->sql = selects_sql(block, query->blocks, names, query->table != NULL);
    if (*query->order_by)
        query->sql = arena_printf(arena, "%s\n%s", query->sql, query->order_by);
}

Query *block_query(Block *block, const GPtrArray *attributes, const GPtrArray *names, const GPtrArray *order)
{
    Arena *arena = block->planner->arena;
    Query query = {.schema = block->site,
                   .dialect = block->dialect,
                   .columns = arena_list(arena),
                   .keys = arena_list(arena),
                   .blocks = arena_list(arena),
                   .order_by = "",
                   .sql = ""};
    EACH(const Attribute, attribute, attributes) {
        Type type = attribute_column_type(attribute);
        list_add(query.columns, column_new(arena, names->pdata[attribute_index], type));
    }
    if (block->file)
        read_file(block, attributes, &query);
    else
        write_sql(block, attributes, names, order, &query);
    query.sources = arena_list_copy(arena, block->sources);
    query.components = arena_list_copy(arena, block->components);
    return ARENA_COPY(arena, Query, &query);
}
