/* A reusable mapping is built anew, in a frame of its own, wherever it is used. Its signatures are here too. */
#include "base/names.h"
#include "flow/datastore.h"

static const Document *find_mapping(Component *component, const Node *name)
{
    GError *error = NULL;
    if (!node_expect(name, NODE_SCALAR, component->problems))
        return NULL;
    const Document *mapping =
        project_document(component->builder->compiler->project, DOCUMENT_MAPPING, name->text, name->place, &error);
    component_report(component, &error);
    int depth = 0;
    for (const Frame *frame = component->frame; mapping && frame; frame = frame->outer) {
        if (frame->mapping == mapping)
            problem_at(component->problems, name->place, "a mapping cannot hold itself",
                       "the reusable mappings form a cycle at %s", name->text);
        else if (++depth == REUSABLE_MAX_DEPTH)
            problem_at(component->problems, name->place, NULL, "reusable mappings nest deeper than the limit of %d",
                       REUSABLE_MAX_DEPTH);
    }
    return component_failed(component) ? NULL : mapping;
}

static GPtrArray *of_kind(Arena *arena, const Frame *frame, const ComponentKind *kind)
{
    GPtrArray *found = arena_list(arena);
    EACH(const Component, inner, frame->components) {
        if (inner->kind == kind)
            list_add(found, inner);
    }
    return found;
}

static void check_inputs(Component *component, const Frame *frame, const GPtrArray *given, Place place)
{
    GPtrArray *names = arena_list(component->arena);
    EACH(const Component, input, of_kind(component->arena, frame, &kind_input)) {
        list_add(names, input->name);
        if (node_is_empty(node_get(frame->given_inputs, input->name)))
            problem_at(component->problems, place,
                       arena_printf(component->arena, "use it in a reusable component, with inputs: {%s: COMPONENT}",
                                    input->name),
                       "%s needs its input %s", frame->mapping->name, input->name);
    }
    EACH(const Node, input, given) {
        if (names_find(names, input->key) < 0)
            problem_unknown(component->problems, input->key_place, input->key, names, "%s has no input %s",
                            frame->mapping->name, input->key);
    }
}

/* Its outputs, with their attributes under `qualifier`; NULL if it is broken. */
static GPtrArray *use_mapping(Component *component, const Node *name, const Node *settings, const char *qualifier)
{
    const GPtrArray *given = node_members(settings, "inputs", component->problems);
    const Document *mapping = find_mapping(component, name);
    Frame *frame =
        mapping ? frame_open(component->builder, mapping, component->frame, node_get(settings, "inputs")) : NULL;
    if (frame)
        check_inputs(component, frame, given, name->place);
    if (!frame || component_failed(component) || !frame_build(component->builder, frame)) {
        component->lacks_input = true;
        return NULL;
    }
    list_add_all(component->loads, frame->loads);
    GPtrArray *outputs = arena_list(component->arena);
    EACH(const Component, output, of_kind(component->arena, frame, &kind_output)) {
        Stream *stream = ARENA_COPY(component->arena, Stream, output->outputs->pdata[0]);
        const GPtrArray *inner = stream->entries;
        stream->output = output->name;
        stream->entries = arena_list(component->arena);
        EACH(const Entry, entry, inner)
            list_add(stream->entries, entry_new(component, qualifier, entry->name, entry->attribute));
        list_add(outputs, stream);
    }
    return outputs;
}

bool reusable_read(Component *component, const Node *name, const char *qualifier, Stream *stream)
{
    const GPtrArray *outputs = use_mapping(component, name, NULL, qualifier);
    if (outputs && outputs->len != 1)
        return problem_at(component->problems, name->place, "use it in a reusable component",
                          "%s does not have exactly one output", name->text);
    if (outputs)
        *stream = *(const Stream *)outputs->pdata[0];
    return outputs != NULL;
}

static void build_reusable(Component *component, G_GNUC_UNUSED const GPtrArray *inputs)
{
    EACH(const Stream, output, use_mapping(component, component->head, component->node, component->name))
        component_output(component, output->output, output);
}

static const Expr *input_value(Component *component, const Stream *from, const Node *given, const char *name)
{
    const Node *listed = node_get(node_get(given, "attributes"), name);
    if (listed)
        return bind_value(component, from, listed, ALLOW_ROW);
    const Entry *entry = stream_only(component, from, name, given->key_place);
    if (!entry)
        problem_at(
            component->problems, given->key_place,
            arena_printf(component->arena, "write %s: {from: ..., attributes: {%s: EXPRESSION}}", given->key, name),
            "nothing fills the attribute %s of the input %s", name, given->key);
    return entry ? entry->attribute->reference : expr_literal(component->arena, TYPE_OF(TYPE_NULL), NULL);
}

/* The rows that the user of this frame gives; one of NULLs where the reusable mapping is checked on its own. */
static bool input_rows(Component *component, const Node *given, Stream *stream)
{
    if (!given) {
        *stream = stream_of_values(component, 1, NULL);
        return true;
    }
    const Node *from = given;
    if (given->kind == NODE_MAP) {
        node_check_keys(given, KEYS("from", "attributes"), component->problems);
        from = node_require(given, "from", component->problems);
    }
    EACH(const Node, listed, node_members(given, "attributes", component->problems)) {
        if (!node_get(component->head, listed->key))
            problem_at(component->problems, listed->key_place, "remove it, or add it to the signature",
                       "the input %s has no attribute %s", given->key, listed->key);
    }
    const Stream *rows = from ? component_read(component, component->frame->outer, from) : NULL;
    if (rows)
        *stream = *rows;
    return rows != NULL;
}

static void build_input(Component *component, G_GNUC_UNUSED const GPtrArray *inputs)
{
    const Node *given = node_get(component->frame->given_inputs, component->name);
    Stream stream;
    if (!input_rows(component, given, &stream))
        return;
    GPtrArray *entries = arena_list(component->arena);
    EACH(const Node, member, node_members(component->node, "input", component->problems)) {
        Type type = read_type(component, member);
        const Expr *value =
            given ? input_value(component, &stream, given, member->key) : expr_literal(component->arena, type, NULL);
        const Expr *cast = cast_to(component, value, type, given ? given->key_place : member->place);
        const Attribute *attribute =
            stream_define_choice(component, &stream, member->key, cast, LIST_OF(component->arena, value));
        list_add(entries, entry_new(component, component->name, member->key, attribute));
    }
    stream.entries = entries;
    component_output(component, NULL, &stream);
}

static void build_output(Component *component, const GPtrArray *inputs)
{
    Stream stream = *(const Stream *)inputs->pdata[0];
    stream.entries = stream_project(component, &stream, component->node);
    component_output(component, NULL, &stream);
}

const ComponentKind kind_reusable = {"reusable", KEYS("inputs"), 0, 0, build_reusable};
const ComponentKind kind_input = {"input", NULL, 0, 0, build_input};
const ComponentKind kind_output = {"output", KEYS("attributes"), 1, 1, build_output};
