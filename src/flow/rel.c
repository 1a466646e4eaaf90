/* What is proven of an operator's rows: its attributes, which are never NULL, and which are unique. */
#include "flow/rel.h"

#include "flow/datastore.h"
#include "flow/inspect.h"

enum { MOST_UNIQUE_SETS = 8 };

void rel_add_unique(Arena *arena, Rel *rel, AttributeSet attributes, bool nulls_repeat)
{
    if (rel->unique->len < MOST_UNIQUE_SETS)
        list_add(rel->unique, ARENA_COPY(arena, UniqueSet, (&(UniqueSet){attributes, nulls_repeat})));
}

bool rel_is_unique(const Rel *rel, AttributeSet attributes, bool nulls_match)
{
    EACH(const UniqueSet, unique, rel->unique) {
        bool holds = !nulls_match || !unique->nulls_repeat || set_covers(rel->not_null, unique->attributes);
        if (holds && set_covers(attributes, unique->attributes))
            return true;
    }
    return false;
}

AttributeSet plain_attributes(Arena *arena, const GPtrArray *exprs)
{
    g_autoptr(GPtrArray) attributes = g_ptr_array_new();
    EACH(const Expr, expr, exprs) {
        if (expr_as_attribute(expr))
            list_add(attributes, expr->attribute);
    }
    return set_of(arena, attributes);
}

static void derive_scan(Arena *arena, Rel *rel)
{
    const Datastore *datastore = rel->datastore;
    rel->home = datastore->schema->server->technology ? datastore->schema : NULL;
    /* A file's model promises nothing, nor does that of a target, which may hold rows from before. */
    rel->costly = !rel->home;
    if (!rel->home || datastore->loaded_by)
        return;
    GPtrArray *mandatory = arena_list(arena);
    EACH(const Attribute, attribute, rel->defined) {
        if (attribute->column->not_null)
            list_add(mandatory, attribute);
    }
    rel->not_null = set_of(arena, mandatory);
    EACH(const Key, key, table_keys(arena, datastore->table)) {
        GPtrArray *attributes = key->enforced ? scan_attributes(arena, rel, key->columns) : NULL;
        if (attributes)
            rel_add_unique(arena, rel, set_of(arena, attributes), true);
    }
}

static bool never_null(const Expr *expr, AttributeSet not_null)
{
    if (expr->kind == EXPR_LITERAL)
        return expr->text != NULL;
    if (expr->kind == EXPR_ATTRIBUTE)
        return set_has(not_null, expr->attribute);
    if (expr->kind == EXPR_CALL && g_str_equal(expr->name, "coalesce"))
        return never_null(expr->args->pdata[expr->args->len - 1], not_null);
    return expr->kind == EXPR_CALL && g_str_equal(expr->name, "count");
}

static void derive_definition(Arena *arena, Rel *rel, const Attribute *attribute)
{
    const Expr *expr = attribute->expr;
    if (!expr)
        return;
    if (never_null(expr, rel_input(rel, 0)->not_null))
        rel->not_null = set_union(arena, rel->not_null, expr_uses(arena, attribute->reference));
    rel->costly |= expr_has_window(expr) || expr_find(expr, expr_is_volatile);
}

static void derive_definitions(Arena *arena, Rel *rel)
{
    EACH(const Attribute, attribute, rel->defined)
        derive_definition(arena, rel, attribute);
}

void rel_define(Arena *arena, Rel *rel, const Attribute *attribute)
{
    list_add(rel->defined, attribute);
    rel->provides = set_union(arena, rel->provides, expr_uses(arena, attribute->reference));
    derive_definition(arena, rel, attribute);
}

/* What was unique is so still under its new attributes, which are plain copies. */
static void derive_renaming(Arena *arena, Rel *rel)
{
    EACH(const UniqueSet, unique, rel_input(rel, 0)->unique) {
        GPtrArray *copies = arena_list(arena);
        GPtrArray *originals = arena_list(arena);
        EACH(const Attribute, copy, rel->defined) {
            if (set_has(unique->attributes, copy->expr->attribute)) {
                list_add(copies, copy);
                list_add(originals, copy->expr);
            }
        }
        if (set_covers(exprs_use(arena, originals), unique->attributes))
            rel_add_unique(arena, rel, set_of(arena, copies), unique->nulls_repeat);
    }
}

static void keep_unique(Arena *arena, Rel *rel, const Rel *input)
{
    EACH(const UniqueSet, unique, input->unique)
        rel_add_unique(arena, rel, unique->attributes, unique->nulls_repeat);
}

static void derive_join(Arena *arena, Rel *rel)
{
    const Rel *left = rel_input(rel, 0);
    const Rel *right = rel_input(rel, 1);
    bool filters_only = rel->join == JOIN_SEMI || rel->join == JOIN_ANTI;
    rel->provides = filters_only ? left->provides : set_union(arena, left->provides, right->provides);
    if (rel->join == JOIN_FULL)
        return;
    rel->not_null = rel->join == JOIN_INNER ? set_union(arena, left->not_null, right->not_null) : left->not_null;
    JoinTerms terms = join_terms(arena, rel->conditions, left->provides);
    if (rel_is_unique(right, plain_attributes(arena, terms.right_keys), false))
        rel->guard = NULL;
    else if (!filters_only && !rel->guard && rel->join != JOIN_NESTED)
        left = NULL;
    if (left)
        keep_unique(arena, rel, left);
    if (rel->join == JOIN_INNER && rel_is_unique(rel_input(rel, 0), plain_attributes(arena, terms.left_keys), false))
        keep_unique(arena, rel, right);
}

static void derive_home(Rel *rel)
{
    bool mixed = false;
    rel->anywhere = rel->kind != REL_SCAN && !rel->pinned;
    EACH(const Rel, input, rel->inputs) {
        rel->depth = MAX(rel->depth, input->depth + 1);
        rel->costly |= input->costly;
        if (input->anywhere)
            continue;
        rel->anywhere = false;
        mixed |= !input->home || (rel->home && !server_same(rel->home->server, input->home->server));
        rel->home = rel->home ? rel->home : input->home;
    }
    if (mixed || rel->hint > HINT_SOURCE)
        rel->home = NULL;
    if (rel->pinned)
        rel->home = rel->pinned;
}

static void pass_on_input(Arena *arena, Rel *rel, bool same_rows)
{
    const Rel *input = rel_input(rel, 0);
    rel->provides = set_union(arena, rel->provides, input->provides);
    rel->not_null = input->not_null;
    if (same_rows)
        keep_unique(arena, rel, input);
}

Rel *rel_derive(Arena *arena, Rel *rel)
{
    rel->provides = set_of(arena, rel->defined);
    rel->not_null = (AttributeSet){0};
    rel->unique = arena_list(arena);
    rel->home = NULL;
    rel->costly = rel->kind != REL_FILTER && rel->kind != REL_EXTEND && rel->kind != REL_VALUES;
    derive_home(rel);
    switch (rel->kind) {
    case REL_SCAN:
        derive_scan(arena, rel);
        break;
    case REL_EXTEND:
        if (rel->hides)
            derive_renaming(arena, rel);
        else
            pass_on_input(arena, rel, true);
        derive_definitions(arena, rel);
        break;
    case REL_FILTER:
        EACH(const Expr, condition, rel->conditions)
            rel->costly |= expr_find(condition, expr_is_volatile) != NULL;
        pass_on_input(arena, rel, true);
        break;
    case REL_SEQUENCE:
    case REL_EXPAND:
    case REL_CALL:
        pass_on_input(arena, rel, rel->kind == REL_SEQUENCE);
        break;
    case REL_JOIN:
        derive_join(arena, rel);
        break;
    case REL_AGGREGATE:
        rel->provides = set_union(arena, rel->provides, set_of(arena, rel->groups));
        rel->not_null = set_common(arena, rel_input(rel, 0)->not_null, set_of(arena, rel->groups));
        rel_add_unique(arena, rel, set_of(arena, rel->groups), false);
        derive_definitions(arena, rel);
        break;
    case REL_SET:
        if (!g_str_has_suffix(rel->set_operator, " all"))
            rel_add_unique(arena, rel, rel->provides, false);
        break;
    default:
        break;
    }
    return rel;
}
