/* The ways into building a flow. */
#include "flow/journalized.h"
#include "flow/load_order.h"
#include "flow/sketch.h"
#include "flow/target/build.h"

static Builder *builder_new(Arena *arena, const Compiler *compiler, const Document *mapping, Problems *problems)
{
    Flow *flow = ARENA_NEW(arena, Flow);
    *flow =
        (Flow){mapping, arena_list(arena), arena_list(arena), arena_list(arena), arena_list(arena), arena_list(arena)};
    Builder builder = {.arena = arena,
                       .compiler = compiler,
                       .problems = problems,
                       .flow = flow,
                       .targets = arena_list(arena),
                       .mappings = arena_list(arena),
                       .precedence = arena_list(arena),
                       .under_way = arena_list(arena)};
    return ARENA_COPY(arena, Builder, &builder);
}

static void read_staging(Builder *builder)
{
    const Node *name = node_get(builder->flow->mapping->root, "staging");
    if (!name)
        return;
    const Compiler *compiler = builder->compiler;
    GError *error = NULL;
    const Schema *schema = node_expect(name, NODE_SCALAR, builder->problems)
                               ? project_schema(compiler->project, compiler->context, name->text, name->place, &error)
                               : NULL;
    problems_take(builder->problems, &error);
    builder->failed |= !schema;
    builder->named_staging = schema && !schema->server->technology ? schema_embedded() : schema;
    builder->staging = builder->named_staging;
}

static Builder *build_all(Builder *builder)
{
    read_staging(builder);
    builder->top = frame_open(builder, builder->flow->mapping, NULL, NULL);
    if (!builder->top)
        return builder;
    frame_build(builder, builder->top);
    list_add_all(builder->flow->loads, builder->top->loads);
    EACH(Component, target, builder->targets) {
        if (target->state == BROKEN)
            continue;
        target_finish(target);
        component_settle(target);
    }
    if (!builder->failed && builder->flow->journalized->len)
        journalized_settle_targets(builder);
    builder->failed = builder->failed || !load_order_apply(builder);
    return builder;
}

Builder *builder_run(Arena *arena, const Compiler *compiler, const Document *mapping, const Builder *asker,
                     Problems *problems)
{
    Builder *builder = builder_new(arena, compiler, mapping, problems);
    builder->asker = asker;
    builder->foresight = asker ? asker->foresight : NULL;
    return build_all(builder);
}

Builder *builder_sketch(Arena *arena, const Compiler *compiler, const Document *mapping, Problems *problems)
{
    Builder *builder = builder_new(arena, compiler, mapping, problems);
    builder->sketches = true;
    return build_all(builder);
}

Flow *flow_build(Arena *arena, const Compiler *compiler, const Document *mapping, Problems *problems)
{
    const Builder *builder = builder_run(arena, compiler, mapping, NULL, problems);
    if (builder->failed)
        return NULL;
    if (builder->flow->loads->len || builder->flow->calls->len || mapping_is_reusable(mapping))
        return builder->flow;
    problem_at(problems, mapping->root->place,
               "add a component such as out: {target: SCHEMA.NAME, from: ..., integration: replace}",
               "the mapping has no target");
    return NULL;
}

void mapping_check_form(Project *project, const Document *mapping, Problems *problems)
{
    g_autoptr(Arena) arena = arena_new();
    frame_open(builder_new(arena, &(Compiler){.project = project}, mapping, problems), mapping, NULL, NULL);
}

static const Node *named_node(Arena *arena, const char *text)
{
    Node *node = node_new(arena, NODE_SCALAR, text);
    node->key = node->text;
    return node;
}

static const char *shown_name(Arena *arena, const Stream *stream, const Entry *entry)
{
    bool unique = !entry->shadowed && stream_named(arena, stream, entry->name)->len == 1;
    return unique ? entry->name : arena_printf(arena, "%s.%s", entry->qualifier, entry->name);
}

/* A target is shown as the rows that would go into it, since it is not loaded. */
static const Outlet *preview_outlet(Builder *builder, const Node *name)
{
    Arena *arena = builder->arena;
    const Component *named = g_hash_table_lookup(builder->top->by_name, name->text);
    if (named && named->kind == &kind_target && named->state == BUILT)
        return named->loads->pdata[0];
    Component *reader = component_detached(builder, name);
    const Stream *stream = component_read(reader, builder->top, name);
    component_settle(reader);
    if (!stream)
        return NULL;
    Outlet outlet = {.staging = builder->staging ? builder->staging : schema_embedded(),
                     .rel = stream->rel,
                     .attributes = arena_list(arena),
                     .names = arena_list(arena),
                     .order = stream->order,
                     .file_order = stream->file_order};
    EACH(const Entry, entry, stream_visible(arena, stream)) {
        list_add(outlet.attributes, entry->attribute);
        list_add(outlet.names, shown_name(arena, stream, entry));
    }
    return ARENA_COPY(arena, Outlet, &outlet);
}

const Outlet *flow_preview(Arena *arena, const Compiler *compiler, const Document *mapping, const char *component,
                           Flow **flow, Problems *problems)
{
    Builder *builder = builder_run(arena, compiler, mapping, NULL, problems);
    *flow = builder->flow;
    EACH(Journalized, source, builder->flow->journalized)
        source->window.whole = true;
    return builder->top ? preview_outlet(builder, named_node(arena, component)) : NULL;
}

const Target *flow_datastore(Arena *arena, const Compiler *compiler, const char *datastore, GError **error)
{
    static const Document no_mapping = {.name = ""};
    g_autoptr(Problems) problems = problems_new();
    const Node *name = named_node(arena, datastore);
    Component *component = component_detached(builder_new(arena, compiler, &no_mapping, problems), name);
    TargetDraft *draft = target_draft_of(component, name);
    if (draft) {
        const Model *model = project_model(compiler->project, draft->target->schema->logical);
        draft->target->ckm = model ? model->ckm : NULL;
        draft->target->check_not_null = true;
        if (draft->target->exists && !draft->target->schema->server->technology)
            draft->target->table = draft->table =
                (Table *)compiler->catalog->infer(compiler->catalog, draft->target->schema, draft->table, error);
        if (!draft->table)
            return NULL;
        target_read_rules(component, draft);
        draft->target->columns = arena_list(arena);
    }
    return problems_check(component->problems, error) ? draft->target : NULL;
}
