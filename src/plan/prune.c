/* Works out which attributes each operator must give, so that only those are computed and moved. */
#include "flow/inspect.h"
#include "plan/tree.h"

/* The attributes by which a list of EXPR_ORDER, or of bare expressions, tells rows apart. */
static AttributeSet plain_keys(Arena *arena, const GPtrArray *items)
{
    GPtrArray *keys = arena_list(arena);
    EACH(const Expr, item, items)
        list_add(keys, item->kind == EXPR_ORDER ? item->args->pdata[0] : item);
    return plain_attributes(arena, keys);
}

/* `order` and then the other attributes, so that rows which are equal by it are equal in all that is read of them. */
static GPtrArray *order_without_ties(Arena *arena, const Flow *flow, const GPtrArray *order, AttributeSet attributes)
{
    AttributeSet ordered = plain_keys(arena, order);
    GPtrArray *whole = arena_list_copy(arena, order);
    EACH(const Attribute, attribute, set_members(arena, attributes, flow->attributes)) {
        if (set_has(ordered, attribute))
            continue;
        const Expr *key = attribute->type.kind == TYPE_JSON
                              ? expr_cast(arena, attribute->reference, TYPE_OF(TYPE_TEXT), NULL)
                              : attribute->reference;
        list_add(whole, expr_order(arena, key, false, false));
    }
    return whole;
}

/* Otherwise each engine, and each run, could give the first place to another of two rows that sort alike. */
static const Attribute *with_ties_broken(Arena *arena, const Flow *flow, const Rel *rel, const Attribute *number)
{
    const Rel *input = rel_input(rel, 0);
    if (rel_is_unique(input, plain_keys(arena, number->expr->args), true))
        return number;
    Expr *window = ARENA_COPY(arena, Expr, number->expr);
    window->args = order_without_ties(arena, flow, window->args, set_common(arena, rel->needed, input->provides));
    Attribute *copy = ARENA_COPY(arena, Attribute, number);
    copy->expr = window;
    return copy;
}

/* Only UNION ALL gives the same rows without some of its columns. */
static bool keeps_all(const Rel *rel)
{
    return rel->kind == REL_EXPAND || rel->kind == REL_SEQUENCE || (rel->kind == REL_SET && !rel_is_union_all(rel));
}

static void drop_unread(Arena *arena, const Flow *flow, Rel *rel)
{
    const GPtrArray *defined = rel->defined;
    rel->defined = arena_list(arena);
    EACH(const Attribute, attribute, defined) {
        if (keeps_all(rel) || set_has(rel->needed, attribute))
            list_add(rel->defined, rel->break_ties ? with_ties_broken(arena, flow, rel, attribute) : attribute);
    }
    /* Rows are still counted; and without groups, only an aggregate function makes the one row. */
    bool needs_one = rel->kind == REL_SET || (rel->kind == REL_AGGREGATE && !rel->groups->len);
    if (needs_one && !rel->defined->len && defined->len)
        list_add(rel->defined, defined->pdata[0]);
}

GPtrArray *rel_exprs(Arena *arena, const Rel *rel)
{
    GPtrArray *exprs = arena_list_copy(arena, rel->conditions);
    EACH(const Attribute, attribute, rel->defined) {
        if (attribute->expr)
            list_add(exprs, attribute->expr);
        list_add_all(exprs, attribute->arguments);
    }
    list_add_all(exprs, attribute_references(arena, rel->groups));
    list_add_all(exprs, rel->kind == REL_JOIN && rel->join == JOIN_NESTED ? rel->order : NULL);
    EACH(const CallArgument, argument, rel->arguments) {
        list_add_all(exprs, argument->value ? LIST_OF(arena, argument->value)
                                            : attribute_references(arena, argument->attributes));
        list_add_all(exprs, argument->order);
    }
    return exprs;
}

static AttributeSet branch_needs(Arena *arena, const Rel *set, guint input)
{
    GPtrArray *values = arena_list(arena);
    EACH(const Attribute, attribute, set->defined)
        list_add(values, attribute->arguments->pdata[input]);
    return exprs_use(arena, values);
}

void prune(Arena *arena, const Flow *flow, Rel *rel, AttributeSet needed)
{
    rel->needed = set_common(arena, needed, rel->provides);
    if (rel->kind == REL_READY) {
        Shared *shared = rel->ready;
        shared->needed = set_union(arena, shared->needed, rel->needed);
        return;
    }
    drop_unread(arena, flow, rel);
    if (rel->kind == REL_JOIN && rel->join == JOIN_NESTED)
        rel->order =
            order_without_ties(arena, flow, rel->order, set_common(arena, rel->needed, rel_input(rel, 1)->provides));
    AttributeSet own = rel->kind == REL_SET ? (AttributeSet){0} : exprs_use(arena, rel_exprs(arena, rel));
    EACH(Rel, input, rel->inputs)
        prune(arena, flow, input,
              rel->kind == REL_SET ? branch_needs(arena, rel, input_index) : set_union(arena, rel->needed, own));
}
