/* The operators that components put on a stream. */
#include "base/names.h"
#include "flow/component.h"
#include "flow/inspect.h"

Attribute *attribute_new(Arena *arena, Flow *flow, const char *name, Type type)
{
    Attribute *attribute = ARENA_NEW(arena, Attribute);
    *attribute = (Attribute){.id = flow->attributes->len, .name = name, .type = type};
    attribute->reference = expr_attribute(arena, attribute, type);
    list_add(flow->attributes, attribute);
    return attribute;
}

Attribute *attribute_defined(Arena *arena, Flow *flow, const char *name, const Expr *expr)
{
    Attribute *attribute = attribute_new(arena, flow, name, expr->type);
    const Attribute *original = expr_as_attribute(expr);
    attribute->expr = expr;
    attribute->stored = original ? original->stored : NULL;
    attribute->computed = !original || original->computed;
    return attribute;
}

Attribute *new_attribute(Component *component, const char *name, Type type)
{
    return attribute_new(component->arena, component->builder->flow, name, type);
}

Rel *rel_new(Component *component, RelKind kind, const GPtrArray *inputs)
{
    Rel *rel = ARENA_NEW(component->arena, Rel);
    *rel = (Rel){.kind = kind,
                 .component = component->name,
                 .place = component->node->key_place,
                 .hint = component->hint,
                 .inputs = arena_list_copy(component->arena, inputs),
                 .defined = arena_list(component->arena)};
    list_add(component->builder->flow->rels, rel);
    component->open_extend = NULL;
    return rel;
}

Rel *rel_done(Component *component, Rel *rel)
{
    EACH(const Expr, condition, rel->conditions)
        native_pin(component, rel, condition);
    rel_derive(component->arena, rel);
    if (rel->depth > REL_MAX_DEPTH)
        problem_at(component->problems, rel->place, "split the mapping, with a table between the parts",
                   "the flow up to here takes more than the limit of %d steps", REL_MAX_DEPTH);
    return rel;
}

Stream stream_of_values(Component *component, int64_t count, GPtrArray *attributes)
{
    Rel *rel = rel_new(component, REL_VALUES, NULL);
    rel->count = count;
    list_add_all(rel->defined, attributes);
    return (Stream){.rel = rel_done(component, rel), .entries = arena_list(component->arena)};
}

static Rel *put_on(Component *component, Stream *stream, RelKind kind)
{
    stream->rel = rel_new(component, kind, LIST_OF(component->arena, stream->rel));
    return stream->rel;
}

void stream_filter(Component *component, Stream *stream, const Expr *condition)
{
    if (!condition)
        return;
    Rel *rel = put_on(component, stream, REL_FILTER);
    rel->conditions = expr_conjuncts(component->arena, condition);
    rel_done(component, rel);
}

/* One operator for all that a component defines keeps the graph shallow, however wide its rows are. */
static Rel *extend_for(Component *component, Stream *stream, const Expr *expr)
{
    Rel *open = component->open_extend;
    bool alone = expr_has_native(expr) || expr_has_window(expr);
    if (!alone && open == stream->rel && open->hint == component->hint &&
        set_covers(rel_input(open, 0)->provides, expr_uses(component->arena, expr)))
        return open;
    Rel *rel = put_on(component, stream, REL_EXTEND);
    component->open_extend = alone ? NULL : rel;
    return rel;
}

typedef struct {
    Component *component;
    Stream *stream;
} Drawing;

static const Expr *next_value(Drawing *drawing, const char *name)
{
    Component *component = drawing->component;
    Stream *stream = drawing->stream;
    const Attribute *number = stream_number(component, stream, NULL, stream->order);
    Rel *rel = put_on(component, stream, REL_SEQUENCE);
    EACH(const Sequence, sequence, component->builder->compiler->environment->sequences) {
        if (name_equal(sequence->name, name))
            rel->sequence = sequence;
    }
    const Attribute *first = new_attribute(component, "first_value", TYPE_OF(TYPE_BIGINT));
    list_add(rel->defined, first);
    rel_done(component, rel);
    const Expr *step = integer_literal(component->arena, rel->sequence->increment);
    const Expr *value = COMPOSE(component, "$1 + ($2 - 1) * $3", first->reference, number->reference, step);
    return cast_to(component, value, first->type, rel->place);
}

static const Expr *replace_nextval(void *data, const Expr *node)
{
    Drawing *drawing = data;
    if (node->kind != EXPR_NEXTVAL)
        return NULL;
    if (!g_hash_table_contains(drawing->component->drawn, node->name))
        g_hash_table_insert(drawing->component->drawn, (char *)node->name, (void *)next_value(drawing, node->name));
    return g_hash_table_lookup(drawing->component->drawn, node->name);
}

const Attribute *stream_define(Component *component, Stream *stream, const char *name, const Expr *expr)
{
    if (expr_as_attribute(expr))
        return expr->attribute;
    if (!component->drawn)
        component->drawn = name_map(component->arena);
    expr = expr_rewrite(component->arena, expr, replace_nextval, &(Drawing){component, stream});
    Rel *rel = extend_for(component, stream, expr);
    Attribute *attribute = attribute_defined(component->arena, component->builder->flow, name, expr);
    native_describe(component, rel, attribute);
    if (!rel->unique)
        rel_done(component, rel);
    rel_define(component->arena, rel, attribute);
    return attribute;
}

const Attribute *stream_define_form(Component *component, Stream *stream, const char *form, GPtrArray *arguments,
                                    Type type, bool expands)
{
    Attribute *attribute = new_attribute(component, form, type);
    attribute->form = form;
    attribute->arguments = arguments;
    Rel *rel = put_on(component, stream, expands ? REL_EXPAND : REL_EXTEND);
    list_add(rel->defined, attribute);
    rel_done(component, rel);
    if (expands)
        stream->primary_key = NULL;
    return attribute;
}

const Attribute *stream_number(Component *component, Stream *stream, const GPtrArray *partition, const GPtrArray *order)
{
    Arena *arena = component->arena;
    GPtrArray *parts = arena_list_copy(arena, partition);
    list_add_all(parts, order);
    guint keys = list_length(partition);
    const char *text = arena_printf(arena, "row_number() over (%s%s %s%s)", keys ? "partition by " : "",
                                    placeholders(arena, 1, keys, ", "), list_length(order) ? "order by " : "",
                                    placeholders(arena, keys + 1, list_length(order), ", "));
    const Expr *window = compose(component, component->node->key_place, text, parts);
    const Attribute *number = stream_define(component, stream, "row_number", window);
    stream->rel->break_ties = window->kind == EXPR_OVER;
    return number;
}

void stream_keep_nth(Component *component, Stream *stream, const GPtrArray *partition, const GPtrArray *order,
                     int64_t nth)
{
    GPtrArray *keys = arena_list(component->arena);
    EACH(const Expr, key, partition)
        list_add(keys, stream_define(component, stream, "key", key)->reference);
    AttributeSet key_set = plain_attributes(component->arena, keys);
    if (nth == 1 && rel_is_unique(stream->rel, key_set, true))
        return;
    const Attribute *number = stream_number(component, stream, keys, order);
    stream_filter(component, stream,
                  COMPOSE(component, "$1 = $2", number->reference, integer_literal(component->arena, nth)));
    rel_add_unique(component->arena, stream->rel, key_set, false);
}

void stream_aggregate(Component *component, Stream *stream, const GPtrArray *groups, GPtrArray *aggregates)
{
    Rel *rel = put_on(component, stream, REL_AGGREGATE);
    rel->groups = set_members(component->arena, set_of(component->arena, groups), component->builder->flow->attributes);
    EACH(Attribute, aggregate, aggregates) {
        native_describe(component, rel, aggregate);
        list_add(rel->defined, aggregate);
    }
    *stream = (Stream){.rel = rel_done(component, rel), .entries = arena_list(component->arena)};
}

void stream_set_apart(Component *component, Stream *stream, AttributeSet other)
{
    if (!sets_meet(stream->rel->provides, other))
        return;
    Rel *rel = put_on(component, stream, REL_EXTEND);
    rel->hides = true;
    rel->hint = HINT_NONE;
    GPtrArray *entries = arena_list(component->arena);
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    EACH(const Entry, entry, stream->entries) {
        Entry *renamed = ARENA_COPY(component->arena, Entry, entry);
        renamed->attribute = g_hash_table_lookup(copies, entry->attribute);
        if (!renamed->attribute) {
            renamed->attribute =
                attribute_defined(component->arena, component->builder->flow, entry->name, entry->attribute->reference);
            g_hash_table_insert(copies, (void *)entry->attribute, (void *)renamed->attribute);
            list_add(rel->defined, renamed->attribute);
        }
        list_add(entries, renamed);
    }
    *stream = (Stream){.rel = rel_done(component, rel), .entries = entries};
}

Rel *stream_join(Component *component, Stream *left, const Stream *right, JoinType type, const GPtrArray *conditions)
{
    Rel *rel = rel_new(component, REL_JOIN, LIST_OF(component->arena, left->rel, right->rel));
    rel->join = type;
    rel->conditions = arena_list_copy(component->arena, conditions);
    left->rel = rel;
    if (type != JOIN_SEMI && type != JOIN_ANTI)
        left->entries = stream_beside(component, left, right).entries;
    return rel;
}

const Attribute *stream_define_choice(Component *component, Stream *stream, const char *name, const Expr *expr,
                                      const GPtrArray *choices)
{
    if (expr_as_attribute(expr))
        return expr->attribute;
    Attribute *attribute = (Attribute *)stream_define(component, stream, name, expr);
    attribute->computed = any_computed(choices);
    return attribute;
}
