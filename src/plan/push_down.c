/* Moves conditions towards the sources, so that fewer rows cross between servers. */
#include "flow/inspect.h"
#include "plan/tree.h"

/* Substituting definitions into a condition can double it at each step. */
enum { MOST_NODES_GAINED = 40 };

typedef struct {
    const Expr *expr;
    const char *component;
    AttributeSet uses;
    int first_weight; /* before any substitution */
    bool movable;     /* it gives the same answer, and no error, wherever and however often it is evaluated */
} Predicate;

typedef struct {
    Arena *arena;
    GHashTable *shared;
} Pusher;

static Rel *push(const Pusher *pusher, const Rel *rel, const GPtrArray *predicates);

static Predicate *predicate_new(Arena *arena, const Expr *expr, const char *component)
{
    bool movable = !expr_is_risky(expr) && !expr_find(expr, expr_is_volatile) && !expr_has_native(expr);
    return ARENA_COPY(arena, Predicate, (&(Predicate){expr, component, expr_uses(arena, expr), expr->weight, movable}));
}

static GPtrArray *predicates_of(Arena *arena, const Rel *rel)
{
    GPtrArray *predicates = arena_list(arena);
    EACH(const Expr, condition, rel->conditions)
        list_add(predicates, predicate_new(arena, condition, rel->component));
    return predicates;
}

static Rel *filtered(Arena *arena, Rel *input, const GPtrArray *predicates)
{
    if (!list_length(predicates))
        return input;
    Rel filter = {.kind = REL_FILTER,
                  .inputs = LIST_OF(arena, input),
                  .conditions = arena_list(arena),
                  .components = arena_list(arena),
                  .provides = input->provides,
                  .not_null = input->not_null,
                  .unique = input->unique,
                  .anywhere = input->anywhere};
    EACH(const Predicate, predicate, predicates) {
        list_add(filter.conditions, predicate->expr);
        list_add(filter.components, predicate->component);
    }
    return ARENA_COPY(arena, Rel, &filter);
}

typedef struct {
    const Rel *rel;
    int input; /* of a set; -1 for an extend */
} Substitution;

static const Expr *definition_of(void *data, const Expr *node)
{
    const Substitution *substitution = data;
    const Attribute *attribute = expr_as_attribute(node);
    if (!attribute || !list_has(substitution->rel->defined, attribute))
        return NULL;
    return substitution->input < 0 ? attribute->expr : attribute->arguments->pdata[substitution->input];
}

static bool has_window(const Rel *extend)
{
    EACH(const Attribute, attribute, extend->defined) {
        if (attribute->expr && expr_has_window(attribute->expr))
            return true;
    }
    return false;
}

/* The same condition on the operator's input, or NULL where it must stay above. */
static const Predicate *below(Arena *arena, const Rel *rel, guint input, const Predicate *predicate)
{
    AttributeSet provided = rel_input(rel, input)->provides;
    if (!predicate->movable || rel->kind == REL_CALL || rel->kind == REL_SEQUENCE)
        return NULL;
    if (rel->kind == REL_AGGREGATE)
        return rel->groups->len && set_covers(set_of(arena, rel->groups), predicate->uses) ? predicate : NULL;
    /* A window sees the rows that a later filter drops. */
    if (rel->kind == REL_EXTEND && has_window(rel))
        return NULL;
    if (set_covers(provided, predicate->uses))
        return predicate;
    Substitution substitution = {rel, rel->kind == REL_SET ? (int)input : -1};
    Predicate *moved =
        predicate_new(arena, expr_rewrite(arena, predicate->expr, definition_of, &substitution), predicate->component);
    moved->first_weight = predicate->first_weight;
    bool small = moved->expr->weight - moved->first_weight <= MOST_NODES_GAINED;
    return moved->movable && small && set_covers(provided, moved->uses) ? moved : NULL;
}

/* Any operator but a join: a condition goes below it if it can go into every input. */
static Rel *push_through(const Pusher *pusher, const Rel *rel, const GPtrArray *predicates)
{
    Arena *arena = pusher->arena;
    GPtrArray *passed = arena_list(arena);
    EACH(const Rel, input, rel->inputs)
        list_add(passed, arena_list(arena));
    GPtrArray *staying = arena_list(arena);
    EACH(const Predicate, predicate, predicates) {
        g_autoptr(GPtrArray) moved = g_ptr_array_new();
        for (const Predicate *next; moved->len < passed->len && (next = below(arena, rel, moved->len, predicate));)
            list_add(moved, next);
        if (!passed->len || moved->len < passed->len)
            list_add(staying, predicate);
        EACH(const Predicate, one, moved->len == passed->len ? moved : NULL)
            list_add(passed->pdata[one_index], one);
    }
    Rel *copy = ARENA_COPY(arena, Rel, rel);
    copy->inputs = arena_list(arena);
    EACH(const Rel, input, rel->inputs)
        list_add(copy->inputs, push(pusher, input, passed->pdata[input_index]));
    return filtered(arena, copy, staying);
}

static Rel *push_into_join(const Pusher *pusher, const Rel *rel, const GPtrArray *predicates)
{
    Arena *arena = pusher->arena;
    AttributeSet left = rel_input(rel, 0)->provides;
    GPtrArray *to_left = arena_list(arena);
    GPtrArray *to_right = arena_list(arena);
    GPtrArray *staying = arena_list(arena);
    Rel *copy = ARENA_COPY(arena, Rel, rel);
    copy->conditions = arena_list(arena);
    /* The join's own conditions only decide what matches, so they cannot drop rows of a side that is kept whole. */
    EACH(const Predicate, own, predicates_of(arena, rel)) {
        if (own->movable && set_covers(left, own->uses) && (rel->join == JOIN_INNER || rel->join == JOIN_SEMI))
            list_add(to_left, own);
        else if (own->movable && !sets_meet(left, own->uses) && rel->join != JOIN_FULL)
            list_add(to_right, own);
        else
            list_add(copy->conditions, own->expr);
    }
    /* A later filter must see an optional side's NULLs, and must not hide a second match from a guard. */
    EACH(const Predicate, predicate, predicates) {
        if (predicate->movable && set_covers(left, predicate->uses) && rel->join != JOIN_FULL)
            list_add(to_left, predicate);
        else if (!predicate->movable || rel->join != JOIN_INNER || rel->guard)
            list_add(staying, predicate);
        else if (!sets_meet(left, predicate->uses))
            list_add(to_right, predicate);
        else
            list_add(copy->conditions, predicate->expr);
    }
    copy->inputs = LIST_OF(arena, push(pusher, rel_input(rel, 0), to_left), push(pusher, rel_input(rel, 1), to_right));
    return filtered(arena, copy, staying);
}

static Rel *push_into(const Pusher *pusher, const Rel *rel, const GPtrArray *predicates)
{
    if (rel->kind == REL_JOIN)
        return push_into_join(pusher, rel, predicates);
    if (rel->kind != REL_FILTER || rel->pinned || rel->hint > HINT_SOURCE)
        return push_through(pusher, rel, predicates);
    GPtrArray *all = predicates_of(pusher->arena, rel);
    list_add_all(all, predicates);
    return push(pusher, rel_input(rel, 0), all);
}

static Rel *push(const Pusher *pusher, const Rel *rel, const GPtrArray *predicates)
{
    Shared *shared = g_hash_table_lookup(pusher->shared, rel);
    if (!shared)
        return push_into(pusher, rel, predicates);
    Rel ready = {.kind = REL_READY,
                 .ready = shared,
                 .component = rel->component,
                 .provides = rel->provides,
                 .not_null = rel->not_null,
                 .unique = rel->unique};
    return filtered(pusher->arena, ARENA_COPY(pusher->arena, Rel, &ready), predicates);
}

Rel *push_down(Arena *arena, const Rel *root, GHashTable *shared, bool enter_root)
{
    return (enter_root ? push_into : push)(&(Pusher){arena, shared}, root, NULL);
}
