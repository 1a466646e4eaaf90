/* Reads the components of a mapping file, and builds each once, after those that it reads. */
#include "base/names.h"
#include "flow/component.h"
#include "flow/load_order.h"
#include "flow/sketch.h"

#include <string.h>

static const ComponentKind *const kinds[] = {
    &kind_source,         &kind_query,    &kind_dataset, &kind_filter, &kind_expression,
    &kind_deduplicate,    &kind_join,     &kind_lookup,  &kind_sort,   &kind_split,
    &kind_aggregate,      &kind_distinct, &kind_set,     &kind_pivot,  &kind_subquery_filter,
    &kind_table_function, &kind_unpivot,  &kind_flatten, &kind_jagged, &kind_reusable,
    &kind_input,          &kind_output,   &kind_target};

GPtrArray *component_kinds(Arena *arena)
{
    return list_from(arena, (const void *const *)kinds, G_N_ELEMENTS(kinds));
}

bool component_failed(const Component *component)
{
    return component->lacks_input || component->problems->len > 0;
}

void component_report(Component *component, GError **error)
{
    problems_take(component->problems, error);
}

void component_output(Component *component, const char *name, const Stream *stream)
{
    Stream *output = ARENA_COPY(component->arena, Stream, stream);
    output->output = name;
    list_add(component->outputs, output);
    component->open_extend = NULL;
}

const Node *require_filled(Component *component, const Node *map, const char *key)
{
    const Node *node = node_require(map, key, component->problems);
    if (!node || node->kind == NODE_SCALAR || node->items->len)
        return node;
    problem_at(component->problems, node->place, "give at least one", "%s is empty", node->key);
    return NULL;
}

const GPtrArray *required_members(Component *component, const Node *map, const char *key)
{
    return require_filled(component, map, key) ? node_members(map, key, component->problems) : NULL;
}

Hint hint_of(const Node *map, Problems *problems)
{
    return (Hint)(node_choice(map, "execute_on", KEYS("source", "staging", "target"), -1, problems) + 1);
}

static void report_no_kind(Component *component)
{
    GPtrArray *names = arena_list(component->arena);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        list_add(names, kinds[i]->name);
    const Node *first = list_length(component->node->items) ? component->node->items->pdata[0] : component->node;
    problem_unknown(component->problems, first->key_place, first->key, names,
                    "no key of %s says what kind of component it is", component->name);
}

const char *const mapping_keys[] = {"components", "description", "load_order", "staging", "before", "after", NULL};

GPtrArray *component_keys(Arena *arena, const ComponentKind *kind)
{
    GPtrArray *keys = LIST_OF(arena, kind->name, "description", "execute_on");
    if (kind->keys)
        list_add_all(keys, names_from(arena, kind->keys));
    return keys;
}

static void read_kind(Component *component)
{
    if (!node_expect(component->node, NODE_MAP, component->problems))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const Node *head = node_get(component->node, kinds[i]->name);
        if (head && component->kind) {
            problem_at(component->problems, head->key_place, "make two components of it", "%s is both a %s and a %s",
                       component->name, component->kind->name, kinds[i]->name);
            return;
        }
        if (head) {
            component->kind = kinds[i];
            component->head = head;
        }
    }
    if (!component->kind) {
        report_no_kind(component);
        return;
    }
    GPtrArray *keys = component_keys(component->arena, component->kind);
    list_add(keys, NULL);
    node_check_keys(component->node, (const char *const *)keys->pdata, component->problems);
    node_require(component->node, component->kind->name, component->problems);
    component->hint = hint_of(component->node, component->problems);
}

void component_settle(Component *component)
{
    component->state = component_failed(component) ? BROKEN : BUILT;
    component->builder->failed |= component->state == BROKEN;
    EACH(const GError, problem, component->problems) {
        GError *copy = g_error_copy(problem);
        problems_take(component->builder->problems, &copy);
    }
}

Component *component_detached(Builder *builder, const Node *node)
{
    Component *component = ARENA_NEW(builder->arena, Component);
    *component = (Component){.builder = builder,
                             .arena = builder->arena,
                             .name = node->key,
                             .node = node,
                             .outputs = arena_list(builder->arena),
                             .loads = arena_list(builder->arena)};
    component->problems = arena_own(builder->arena, problems_new(), (GDestroyNotify)g_ptr_array_unref);
    return component;
}

static Component *component_new(Builder *builder, Frame *frame, const Node *node)
{
    Component *component = component_detached(builder, node);
    component->frame = frame;
    read_kind(component);
    if (strchr(component->name, '.'))
        problem_at(component->problems, node->key_place, "rename it", "the name of a component cannot hold a dot");
    if (component_failed(component))
        component_settle(component);
    return component;
}

Frame *frame_open(Builder *builder, const Document *mapping, Frame *outer, const Node *given_inputs)
{
    Arena *arena = builder->arena;
    const Node *root = mapping->root;
    builder->failed |= !node_check_keys(root, mapping_keys, builder->problems);
    const Node *tasks = node_get(root, node_get(root, "before") ? "before" : "after");
    if (tasks && mapping_is_reusable(mapping))
        builder->failed |= !problem_at(builder->problems, tasks->key_place, "move them to the mapping that uses it",
                                       "a reusable mapping cannot have tasks of its own");
    const Node *listed = node_require(root, "components", builder->problems);
    const GPtrArray *members = node_members(root, "components", builder->problems);
    if (listed && listed->kind == NODE_MAP && !listed->items->len)
        problem_at(builder->problems, listed->place, "add a source and a target", "the mapping has no components");
    builder->component_count += list_length(members);
    if (builder->component_count > MAPPING_MAX_COMPONENTS) {
        problem_at(builder->problems, builder->flow->mapping->root->place, "split it, with a table between the parts",
                   "with its reusable mappings, this one has more than the limit of %d components",
                   MAPPING_MAX_COMPONENTS);
        members = NULL;
    }
    builder->failed |= !members;
    if (!members)
        return NULL;
    list_add(builder->mappings, mapping);
    Frame *frame = ARENA_NEW(arena, Frame);
    *frame = (Frame){mapping, outer, arena_list(arena), name_map(arena), given_inputs, arena_list(arena)};
    EACH(const Node, member, members) {
        Component *component = component_new(builder, frame, member);
        list_add(frame->components, component);
        g_hash_table_insert(frame->by_name, (char *)component->name, component);
    }
    return frame;
}

static GPtrArray *read_inputs(Component *component)
{
    const ComponentKind *kind = component->kind;
    GPtrArray *inputs = arena_list(component->arena);
    const GPtrArray *names = kind->most_inputs ? node_as_list(component->arena, component->head) : inputs;
    if ((int)names->len < kind->least_inputs || (int)names->len > kind->most_inputs) {
        const char *example = kind->least_inputs > 1 ? "[first, second]" : "input";
        problem_at(component->problems, component->head->place,
                   arena_printf(component->arena, "write %s: %s", kind->name, example), "a %s takes %s%d input%s",
                   kind->name, kind->most_inputs > kind->least_inputs ? "at least " : "", kind->least_inputs,
                   kind->least_inputs > 1 ? "s" : "");
        return inputs;
    }
    EACH(const Node, name, names)
        list_add(inputs, component_read(component, component->frame, name));
    return inputs;
}

static void build(Component *component)
{
    if (component->state != UNBUILT)
        return;
    GPtrArray *under_way = component->builder->under_way;
    component->state = BUILDING;
    list_add(under_way, component);
    if (under_way->len > MAPPING_MAX_DEPTH) {
        problem_at(component->problems, component->node->key_place, "split the mapping, with a table between the parts",
                   "more than the limit of %d components follow one another", MAPPING_MAX_DEPTH);
    } else {
        const GPtrArray *inputs = read_inputs(component);
        if (!component_failed(component))
            component->kind->build(component, inputs);
    }
    g_ptr_array_remove_index(under_way, under_way->len - 1);
    component_settle(component);
}

static void report_cycle(Component *reader, const Component *again, const Node *name)
{
    GPtrArray *path = arena_list(reader->arena);
    EACH(const Component, component, reader->builder->under_way) {
        if (component == again || path->len)
            list_add(path, component->name);
    }
    list_add(path, again->name);
    problem_at(reader->problems, name->place, "rows must flow one way, from sources to targets",
               "the components form a cycle: %s", arena_join(reader->arena, path, " reads "));
}

static const Stream *pick_output(Component *reader, const Component *component, const char *output, const Node *name)
{
    GPtrArray *names = arena_list(reader->arena);
    EACH(const Stream, stream, component->outputs) {
        if (name_equal(stream->output, output) || (!output && component->outputs->len == 1))
            return stream;
        list_add(names, stream->output ? arena_printf(reader->arena, "%s.%s", component->name, stream->output)
                                       : component->name);
    }
    GError *error = NULL;
    if (output || !names->len)
        fail_at(&error, name->place, "%s has no output %s", component->name, output ? output : "to read");
    else
        fail_at(&error, name->place, "%s has several outputs: name one", component->name);
    error_suggest(&error, output ? name->text : NULL, names);
    component_report(reader, &error);
    return NULL;
}

static void report_unknown(Component *reader, const Frame *frame, const char *unknown, Place place)
{
    GPtrArray *names = arena_list(reader->arena);
    EACH(const Component, component, frame->components) {
        if (component != reader)
            list_add(names, component->name);
    }
    problem_unknown(reader->problems, place, unknown, names, "there is no component %s", unknown);
}

/* Only a component of the mapping itself is judged by a whole stand-in. A partial one serves to list names. */
static const Stream *read_broken(Component *reader, Component *component, const char *output, const Node *name)
{
    bool sketches = reader->builder->sketches && reader->frame == reader->builder->top;
    if (sketches && component_sketch(component))
        return pick_output(reader, component, output, name);
    reader->lacks_input = true;
    return sketches && !reader->kind ? pick_output(reader, component, output, name) : NULL;
}

const Stream *component_read(Component *reader, Frame *frame, const Node *name)
{
    if (!node_expect(name, NODE_SCALAR, reader->problems))
        return NULL;
    const char *dot = strchr(name->text, '.');
    const char *first = dot ? arena_strndup(reader->arena, name->text, dot - name->text) : name->text;
    Component *component = g_hash_table_lookup(frame->by_name, first);
    if (!component) {
        report_unknown(reader, frame, first, name->place);
        return NULL;
    }
    if (component->state == BUILDING) {
        report_cycle(reader, component, name);
        return NULL;
    }
    component->is_read = true;
    build(component);
    const char *output = dot ? dot + 1 : NULL;
    return component->state == BROKEN ? read_broken(reader, component, output, name)
                                      : pick_output(reader, component, output, name);
}

bool frame_build(Builder *builder, Frame *frame)
{
    EACH(Component, component, frame->components) {
        if (component->kind == &kind_target)
            build(component);
    }
    bool whole = true;
    EACH(Component, component, frame->components) {
        build(component);
        whole &= component->state == BUILT;
        list_add_all(frame->loads, component->loads);
    }
    EACH(const Component, component, frame->components) {
        if (whole && component->kind == &kind_table_function && !component->is_read && component->prepared)
            list_add(builder->flow->calls, component->prepared);
    }
    return whole && load_order_read(builder, frame);
}
