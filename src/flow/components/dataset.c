/* Datastores with the joins, lookups and filters between them, in one component. */
#include "base/names.h"
#include "flow/dataset_flow.h"
#include "flow/datastore.h"
#include "flow/inspect.h"
#include "flow/joining.h"

#include <string.h>

typedef struct {
    const Node *node; /* its key is the alias */
    Stream own;
    Stream *joined; /* shared by all members that have been joined to each other */
} Member;

/* A join or a lookup. */
typedef struct {
    const Node *node;
    bool is_lookup;
    int64_t order;
    WrittenJoin type;
    GPtrArray *conditions;
    GPtrArray *texts;   /* the conditions as they are written */
    GPtrArray *members; /* in the order in which its condition names them */
} Link;

typedef struct {
    Component *component;
    GPtrArray *members;
    Stream all;
} Dataset;

bool dataset_member_stream(Component *component, const Node *member, Stream *stream)
{
    if (!node_expect(member, NODE_SCALAR, component->problems))
        return false;
    return strchr(member->text, '.') ? datastore_stream(component, member, NULL, member->key, stream)
                                     : reusable_read(component, member, member->key, stream);
}

static void read_members(Dataset *dataset)
{
    Component *component = dataset->component;
    EACH(const Node, node, node_members(component->node, "dataset", component->problems)) {
        Member *member = ARENA_COPY(component->arena, Member, &(Member){.node = node});
        if (!dataset_member_stream(component, node, &member->own))
            continue;
        member->joined = ARENA_COPY(component->arena, Stream, &member->own);
        dataset->all = stream_beside(component, &dataset->all, &member->own);
        list_add(dataset->members, member);
    }
    if (!dataset->members->len && !component_failed(component))
        problem_at(component->problems, component->head->place, "write dataset: {alias: schema.datastore}",
                   "the dataset is empty");
}

static GPtrArray *members_named(const Dataset *dataset, const Expr *condition)
{
    Arena *arena = dataset->component->arena;
    GPtrArray *attributes = arena_list(arena);
    GPtrArray *members = arena_list(arena);
    expr_attributes(condition, attributes);
    EACH(const Attribute, attribute, attributes) {
        EACH(const Member, member, dataset->members) {
            if (set_has(member->own.rel->provides, attribute) && !list_has(members, member))
                list_add(members, member);
        }
    }
    return members;
}

/* Two outer joins of the same pair are one join with both conditions. */
static bool merge_into_twin(const GPtrArray *links, const Link *link)
{
    EACH(Link, earlier, links) {
        if (!link->is_lookup && earlier->type == link->type && earlier->members->len == link->members->len &&
            memcmp(earlier->members->pdata, link->members->pdata, link->members->len * sizeof(void *)) == 0) {
            list_add_all(earlier->conditions, link->conditions);
            list_add_all(earlier->texts, link->texts);
            return true;
        }
    }
    return false;
}

static void read_links(Dataset *dataset, const char *key, GPtrArray *links, bool *may_cross)
{
    Component *component = dataset->component;
    Problems *problems = component->problems;
    bool is_lookup = g_str_equal(key, "lookups");
    EACH(const Node, node, node_as_list(component->arena, node_get(component->node, key))) {
        if (!node_check_keys(node, is_lookup ? KEYS(LOOKUP_KEYS, "order") : KEYS("condition", "type", "order"),
                             problems))
            continue;
        Link link = {
            node, is_lookup, node_integer(node, "order", G_MAXINT64, problems), join_type_of(component, node), NULL,
            NULL, NULL};
        if (link.type == WRITTEN_CROSS && !node_get(node, "condition")) {
            *may_cross = true;
            continue;
        }
        const Expr *condition =
            bind_condition(component, &dataset->all, node_require(node, "condition", problems), ALLOW_PLAIN);
        link.conditions = expr_conjuncts(component->arena, condition);
        link.members = members_named(dataset, condition);
        link.texts = LIST_OF(component->arena, node_text(node, "condition", problems));
        if (link.members->len < 2 && !component_failed(component))
            problem_at(problems, node->place, "a condition on one alias belongs under filters",
                       "this condition links no two aliases");
        else if (!component_failed(component) && !merge_into_twin(links, &link))
            list_add(links, ARENA_COPY(component->arena, Link, &link));
    }
}

/* The different streams that hold these members. */
static GPtrArray *streams_of(Arena *arena, const GPtrArray *members)
{
    GPtrArray *streams = arena_list(arena);
    EACH(const Member, member, members) {
        if (!list_has(streams, member->joined))
            list_add(streams, member->joined);
    }
    return streams;
}

/* Notes what is about to be done to these streams. */
static void note_step(const Dataset *dataset, const GPtrArray *streams, DatasetStep step)
{
    Arena *arena = dataset->component->arena;
    step.aliases = arena_list(arena);
    EACH(const Stream, stream, streams) {
        EACH(const Member, member, dataset->members) {
            if (member->joined == stream && step.aliases->len == stream_index)
                list_add(step.aliases, member->node->key);
        }
    }
    list_add(dataset->component->prepared, ARENA_COPY(arena, DatasetStep, &step));
}

static Stream cross_join(const Dataset *dataset, const GPtrArray *streams)
{
    if (streams->len > 1)
        note_step(dataset, streams, (DatasetStep){.kind = &kind_join, .type = WRITTEN_CROSS});
    return join_streams(dataset->component, streams, WRITTEN_CROSS, NULL);
}

static void replace_streams(const Dataset *dataset, const GPtrArray *streams, Stream result)
{
    Stream *joined = ARENA_COPY(dataset->component->arena, Stream, &result);
    EACH(Member, member, dataset->members) {
        if (list_has(streams, member->joined))
            member->joined = joined;
    }
}

static void apply_link(const Dataset *dataset, const Link *link)
{
    Component *component = dataset->component;
    const GPtrArray *streams = streams_of(component->arena, link->members);
    Stream *first = streams->pdata[0];
    if (link->is_lookup && streams->len == 2) {
        const Member *last = link->members->pdata[link->members->len - 1];
        note_step(dataset, streams, (DatasetStep){.kind = &kind_lookup, .settings = link->node});
        replace_streams(dataset, streams, look_up(component, first, streams->pdata[1], link->node, last->node->key));
    } else if (link->is_lookup) {
        problem_at(component->problems, link->node->place,
                   "name the driver first, and join all but the looked-up alias before",
                   "a lookup needs a driver and one other side");
    } else if (streams->len > 1) {
        note_step(dataset, streams,
                  (DatasetStep){.kind = &kind_join,
                                .type = link->type == WRITTEN_CROSS ? WRITTEN_INNER : link->type,
                                .conditions = link->type < WRITTEN_NATURAL ? link->texts : NULL});
        replace_streams(dataset, streams, join_streams(component, streams, link->type, link->conditions));
    } else if (link->type == WRITTEN_INNER) {
        note_step(dataset, streams, (DatasetStep){.kind = &kind_filter, .conditions = link->texts});
        EACH(const Expr, condition, link->conditions)
            stream_filter(component, first, condition);
    } else {
        problem_at(component->problems, link->node->place, "add its condition to the earlier join, or change the order",
                   "the aliases of this outer join are joined already");
    }
}

static const Datastore *datastore_of(const Member *member)
{
    return member->own.rel->datastore;
}

/* The conditions by which `reference` of `child` leads to `parent`, or NULL if it leads elsewhere. */
static GPtrArray *reference_conditions(Component *component, const Member *child, const Reference *reference,
                                       bool modelled, const Member *parent)
{
    Arena *arena = component->arena;
    const Datastore *to = datastore_of(parent);
    if (!reference_leads_to(reference, modelled, datastore_of(child)->schema, to->schema, to->table->name))
        return NULL;
    const GPtrArray *own = scan_attributes(arena, child->own.rel, reference->columns);
    const GPtrArray *others = list_length(reference->to_columns)
                                  ? scan_attributes(arena, parent->own.rel, reference->to_columns)
                                  : parent->own.primary_key;
    if (!own || own->len != list_length(others))
        return NULL;
    GPtrArray *conditions = arena_list(arena);
    EACH(const Attribute, attribute, own)
        list_add(conditions, COMPOSE(component, "$1 = $2", attribute->reference,
                                     ((const Attribute *)others->pdata[attribute_index])->reference));
    return conditions;
}

static const char *attribute_text(const Dataset *dataset, const Attribute *attribute)
{
    EACH(const Entry, entry, dataset->all.entries) {
        if (entry->attribute == attribute)
            return entry_full_name(dataset->component->arena, entry);
    }
    return attribute->name;
}

static GPtrArray *equalities_text(const Dataset *dataset, const GPtrArray *equalities)
{
    Arena *arena = dataset->component->arena;
    GPtrArray *texts = arena_list(arena);
    EACH(const Expr, equality, equalities) {
        GPtrArray *attributes = arena_list(arena), *sides = arena_list(arena);
        expr_attributes(equality, attributes);
        EACH(const Attribute, attribute, attributes)
            list_add(sides, attribute_text(dataset, attribute));
        list_add(texts, arena_join(arena, sides, " = "));
    }
    return LIST_OF(arena, arena_join(arena, texts, " and "));
}

static void join_by_references(const Dataset *dataset, const Member *child, const Member *parent)
{
    Component *component = dataset->component;
    const Table *model = datastore_of(child)->model;
    bool modelled = model && model->references->len;
    EACH(const Reference, reference, (modelled ? model : datastore_of(child)->table)->references) {
        GPtrArray *conditions = reference_conditions(component, child, reference, modelled, parent);
        if (conditions && child->joined == parent->joined)
            problem_at(component->problems, child->node->key_place, "say which to follow, under joins",
                       "references lead from %s to %s in more than one way", child->node->key, parent->node->key);
        else if (conditions)
            apply_link(dataset, &(Link){.conditions = conditions,
                                        .texts = equalities_text(dataset, conditions),
                                        .members = LIST_OF(component->arena, child, parent)});
    }
}

static void join_all_by_references(const Dataset *dataset, const GPtrArray *lookups)
{
    GPtrArray *members = arena_list(dataset->component->arena);
    EACH(const Member, member, dataset->members) {
        bool looked_up = false;
        EACH(const Link, lookup, lookups)
            looked_up |= lookup->members->pdata[lookup->members->len - 1] == member;
        if (!looked_up && datastore_of(member))
            list_add(members, member);
    }
    EACH(const Member, child, members) {
        EACH(const Member, parent, members) {
            if (child != parent)
                join_by_references(dataset, child, parent);
        }
    }
}

/* Filters may link aliases too, as in a WHERE clause; any other loose alias is probably a mistake. */
static Stream join_rest(const Dataset *dataset, const GPtrArray *filters, bool may_cross)
{
    Component *component = dataset->component;
    EACH(const Node, node, filters) {
        EACH(const Expr, part,
             expr_conjuncts(component->arena, bind_condition(component, &dataset->all, node, ALLOW_PLAIN))) {
            const GPtrArray *streams = streams_of(component->arena, members_named(dataset, part));
            if (streams->len > 1)
                replace_streams(dataset, streams, cross_join(dataset, streams));
        }
    }
    const Member *first = dataset->members->pdata[0];
    EACH(const Member, member, may_cross || component_failed(component) ? NULL : dataset->members) {
        if (member->joined != first->joined)
            problem_at(component->problems, member->node->key_place,
                       "add a condition under joins, or {type: cross} for every combination", "nothing joins %s to %s",
                       member->node->key, first->node->key);
    }
    return cross_join(dataset, streams_of(component->arena, dataset->members));
}

static int by_order(const void *a, const void *b)
{
    int64_t first = (*(const Link *const *)a)->order;
    int64_t second = (*(const Link *const *)b)->order;
    return (first > second) - (first < second);
}

static void build(Component *component, G_GNUC_UNUSED const GPtrArray *inputs)
{
    Dataset dataset = {.component = component, .members = arena_list(component->arena)};
    component->prepared = arena_list(component->arena);
    read_members(&dataset);
    if (component_failed(component))
        return;
    GPtrArray *links = arena_list(component->arena);
    bool may_cross = false;
    read_links(&dataset, "joins", links, &may_cross);
    read_links(&dataset, "lookups", links, &may_cross);
    if (!node_as_list(component->arena, node_get(component->node, "joins"))->len)
        join_all_by_references(&dataset, links);
    g_ptr_array_sort(links, by_order);
    EACH(const Link, link, links)
        apply_link(&dataset, link);
    const GPtrArray *filters = node_as_list(component->arena, node_get(component->node, "filters"));
    Stream stream = join_rest(&dataset, filters, may_cross);
    const Member *first = dataset.members->pdata[0];
    EACH(const Node, filter, filters) {
        note_step(&dataset, LIST_OF(component->arena, first->joined),
                  (DatasetStep){.kind = &kind_filter, .conditions = LIST_OF(component->arena, filter->text)});
        stream_filter(component, &stream, bind_condition(component, &stream, filter, ALLOW_PLAIN));
    }
    component_output(component, NULL, &stream);
}

const ComponentKind kind_dataset = {"dataset", KEYS("joins", "lookups", "filters"), 0, 0, build};
