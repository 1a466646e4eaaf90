/* Name and value pairs become records: each group is a pivot of the pairs over their record. */
#include "base/names.h"
#include "flow/grouping.h"
#include "flow/inspect.h"

typedef struct {
    Component *component;
    Stream stream;
    const Expr *record, *name, *value;
    const Expr *position; /* of the pair among all */
    const Expr *rank;     /* 1 for the last pair of its name in its record */
    GPtrArray *tags;      /* of Expr: those of all groups */
} Pairs;

static const Expr *read_attribute(Pairs *pairs, const char *key)
{
    Component *component = pairs->component;
    const Node *node = node_require(component->node, key, component->problems);
    return stream_define(component, &pairs->stream, key, bind_value(component, &pairs->stream, node, ALLOW_PLAIN))
        ->reference;
}

static void read_pairs(Pairs *pairs)
{
    Component *component = pairs->component;
    const Node *node = component->node;
    Stream *stream = &pairs->stream;
    const Expr *name = cast_to(component, read_attribute(pairs, "name"), TYPE_OF(TYPE_TEXT), node->key_place);
    pairs->name = stream_define(component, stream, "name", name)->reference;
    pairs->value = read_attribute(pairs, "value");
    const char *start = node_text(node, "end_of_data", component->problems);
    if (!start == !node_get(node, "record_id"))
        problem_at(component->problems, node->key_place, "give one of them", "%s needs either record_id or end_of_data",
                   component->name);
    else if (start && !stream->order)
        node_require(node, "order_by", component->problems);
    GPtrArray *order = bind_order(component, stream, node_get(node, "order_by"));
    list_add_all(order, stream->order);
    pairs->position = stream_number(component, stream, NULL, order)->reference;
    if (start) {
        const Expr *starts =
            COMPOSE(component, "count(case when $1 = $2 then 1 end) over (order by $3 rows unbounded preceding)",
                    pairs->name, expr_literal(component->arena, TYPE_OF(TYPE_TEXT), start), pairs->position);
        pairs->record = stream_define(component, stream, "record", starts)->reference;
    } else {
        pairs->record = component_failed(component) ? pairs->position : read_attribute(pairs, "record_id");
    }
    const Expr *rank = COMPOSE(component, "row_number() over (partition by $1, $2 order by $3 desc)", pairs->record,
                               pairs->name, pairs->position);
    pairs->rank = stream_define(component, stream, "rank", rank)->reference;
}

/* Whether the pair is the one that an attribute with one of these tags takes. */
static const Expr *is_taken(const Pairs *pairs, const GPtrArray *tags)
{
    Arena *arena = pairs->component->arena;
    GPtrArray *parts = LIST_OF(arena, pairs->rank, pairs->name);
    list_add_all(parts, tags);
    return compose(pairs->component, NOWHERE,
                   arena_printf(arena, "$1 = 1 and $2 in (%s)", placeholders(arena, 3, tags->len, ", ")), parts);
}

/* One row for each record that has any of the group's tags; its last entry is the position of its last pair. */
static Stream pivot_records(Pairs *pairs, const GPtrArray *members)
{
    Component *component = pairs->component;
    Arena *arena = component->arena;
    GPtrArray *tags = arena_list(arena);
    GPtrArray *names = arena_list(arena);
    GPtrArray *values = arena_list(arena);
    EACH(const Node, member, members) {
        const char *text = node_text(member, "tag", component->problems);
        const Expr *tag = expr_literal(arena, TYPE_OF(TYPE_TEXT), text ? text : member->key);
        list_add(tags, tag);
        list_add(names, member->key);
        list_add(values, COMPOSE(component, "max(case when $1 = $2 then $3 end)", pairs->name, tag, pairs->value));
    }
    list_add(names, "position");
    list_add(values, COMPOSE(component, "max($1)", pairs->position));
    list_add_all(pairs->tags, tags);
    Stream stream = pairs->stream;
    stream_filter(component, &stream, is_taken(pairs, tags));
    stream_group(component, &stream, LIST_OF(arena, pairs->record), NULL, names, values);
    return stream;
}

static const Attribute *typed_value(Component *component, Stream *stream, const Node *member, const Expr *found)
{
    if (member->kind == NODE_MAP)
        node_check_keys(member, KEYS("type", "tag", "default", "required", "unique"), component->problems);
    if (node_flag(member, "required", false, component->problems))
        stream_filter(component, stream, COMPOSE(component, "$1 is not null", found));
    const Node *type_node = member->kind == NODE_MAP ? node_get(member, "type") : member;
    Type type = node_is_empty(type_node) ? found->type : read_type(component, type_node);
    const Expr *value = cast_to(component, found, type, member->place);
    const Node *absent = node_get(member, "default");
    if (absent) {
        const Expr *otherwise = bind_value(component, &(Stream){0}, absent, ALLOW_PLAIN);
        value = COMPOSE(component, "coalesce($1, $2)", value, cast_to(component, otherwise, type, absent->place));
    }
    return stream_define(component, stream, member->key, value);
}

static void output_group(Pairs *pairs, const Node *group)
{
    Component *component = pairs->component;
    Arena *arena = component->arena;
    if (!node_check_keys(group, KEYS("consolidate", "attributes"), component->problems))
        return;
    const GPtrArray *members = required_members(component, group, "attributes");
    if (!members)
        return;
    Stream stream = pivot_records(pairs, members);
    const GPtrArray *found = stream.entries;
    GPtrArray *unique = arena_list(arena);
    stream.entries = arena_list(arena);
    EACH(const Node, member, members) {
        const Attribute *value =
            typed_value(component, &stream, member, ((const Entry *)found->pdata[member_index])->attribute->reference);
        list_add(stream.entries, entry_new(component, component->name, member->key, value));
        if (node_flag(member, "unique", false, component->problems))
            list_add(unique, value->reference);
    }
    const Expr *position = ((const Entry *)found->pdata[members->len])->attribute->reference;
    if (node_flag(group, "consolidate", false, component->problems) && unique->len)
        stream_keep_nth(component, &stream, unique, LIST_OF(arena, expr_order(arena, position, true, false)), 1);
    component_output(component, group->key, &stream);
}

static void output_default_group(const Pairs *pairs)
{
    Component *component = pairs->component;
    Stream stream = {.rel = pairs->stream.rel};
    stream_filter(component, &stream, not_true(component, is_taken(pairs, pairs->tags)));
    stream.entries =
        LIST_OF(component->arena, entry_new(component, component->name, "record_id", pairs->record->attribute),
                entry_new(component, component->name, "name", pairs->name->attribute),
                entry_new(component, component->name, "value", pairs->value->attribute));
    component_output(component, "default", &stream);
}

static void build(Component *component, const GPtrArray *inputs)
{
    Pairs pairs = {
        .component = component, .stream = *(const Stream *)inputs->pdata[0], .tags = arena_list(component->arena)};
    read_pairs(&pairs);
    EACH(const Node, group, required_members(component, component->node, "groups"))
        output_group(&pairs, group);
    if (!component_failed(component) && !node_get(node_get(component->node, "groups"), "default"))
        output_default_group(&pairs);
}

const ComponentKind kind_jagged = {"jagged", KEYS("name", "value", "record_id", "end_of_data", "order_by", "groups"), 1,
                                   1, build};
