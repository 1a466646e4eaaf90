/* Follows each column of a flow's targets back to the columns of its sources. */
#include "base/names.h"
#include "flow/graph.h"
#include "flow/inspect.h"
#include "flow/lineage.h"
#include "flow/outline.h"

typedef struct {
    Arena *arena;
    const Compiler *compiler;
    const Flow *flow;
    GPtrArray *links;
    GHashTable *linked;  /* a link may be found by several ways */
    GHashTable *queries; /* the datastore's name, by each attribute of a native query */
} Tracing;

static const char *datastore_name(Arena *arena, const Schema *schema, const char *name)
{
    return arena_printf(arena, "%s.%s", schema->logical, name);
}

static void add_link(const Tracing *tracing, LineagePoint from, LineagePoint to, LinkKind kind)
{
    const char *identity = arena_printf(tracing->arena, "%s\n%s\n%s\n%s\n%d", from.datastore,
                                        from.column ? from.column : "", to.datastore, to.column ? to.column : "", kind);
    if (g_hash_table_add(tracing->linked, (char *)identity))
        list_add(tracing->links, ARENA_COPY(tracing->arena, LineageLink,
                                            (&(LineageLink){from, to, tracing->flow->mapping->name, kind})));
}

static void add_inputs(const Attribute *attribute, GPtrArray *found)
{
    if (attribute->expr)
        expr_attributes(attribute->expr, found);
    EACH(const Expr, argument, attribute->arguments)
        expr_attributes(argument, found);
    EACH(const CallArgument, argument, attribute->call ? attribute->call->arguments : NULL) {
        if (argument->value)
            expr_attributes(argument->value, found);
        EACH(const Attribute, column, argument->attributes)
            expr_attributes(column->reference, found);
    }
}

/* Links to `to` from the stored columns behind `attributes`, a list that grows as it is followed. */
static void link_origins(const Tracing *tracing, GPtrArray *attributes, LineagePoint to, LinkKind kind)
{
    EACH(const Attribute, attribute, attributes) {
        const Datastore *datastore = attribute->datastore;
        const char *name = datastore ? datastore_name(tracing->arena, datastore->schema, datastore->table->name)
                                     : g_hash_table_lookup(tracing->queries, attribute);
        if (name)
            add_link(tracing, (LineagePoint){name, attribute->name}, to, kind);
        add_inputs(attribute, attributes);
    }
}

static const char *query_name(const Tracing *tracing, const Rel *query)
{
    return datastore_name(tracing->arena, query->pinned,
                          arena_printf(tracing->arena, "(%s.%s)", tracing->flow->mapping->name, query->component));
}

/* Native SQL is not parsed: it is taken to read each table of its schema that it names. */
static void add_query(const Tracing *tracing, const Rel *query)
{
    const Compiler *compiler = tracing->compiler;
    const char *name = query_name(tracing, query);
    EACH(const Attribute, attribute, query->defined)
        g_hash_table_insert(tracing->queries, (void *)attribute, (char *)name);
    GPtrArray *tables =
        arena_list_copy(tracing->arena, compiler->catalog->names(compiler->catalog, query->pinned, NULL));
    EACH(const Outline, outline, project_outlines(tracing->arena, compiler->project, NULL)) {
        EACH(const DatastoreName, loaded, outline->loads) {
            if (name_equal(loaded->logical, query->pinned->logical))
                list_add(tables, loaded->name);
        }
    }
    EACH(const char, word, text_words(tracing->arena, query->sql)) {
        if (names_find(tables, word) >= 0)
            add_link(tracing, (LineagePoint){datastore_name(tracing->arena, query->pinned, word), NULL},
                     (LineagePoint){name, NULL}, LINK_READ);
    }
}

static void link_rows(const Tracing *tracing, const Outlet *outlet, const char *target)
{
    GPtrArray *rels = LIST_OF(tracing->arena, outlet->rel);
    GPtrArray *deciding = arena_list(tracing->arena);
    EACH(const Rel, rel, rels) {
        EACH(const Expr, condition, rel->conditions)
            expr_attributes(condition, deciding);
        EACH(const Attribute, group, rel->groups)
            expr_attributes(group->reference, deciding);
        EACH(const Rel, input, rel->inputs) {
            if (!list_has(rels, input))
                list_add(rels, input);
        }
        if (rel->kind == REL_SCAN || rel->kind == REL_QUERY) {
            const char *name = rel->datastore
                                   ? datastore_name(tracing->arena, rel->datastore->schema, rel->datastore->table->name)
                                   : query_name(tracing, rel);
            add_link(tracing, (LineagePoint){name, NULL}, (LineagePoint){target, NULL}, LINK_READ);
        }
    }
    link_origins(tracing, deciding, (LineagePoint){target, NULL}, LINK_DECIDES);
}

GPtrArray *lineage_links(Arena *arena, const Compiler *compiler, const Flow *flow)
{
    Tracing tracing = {arena, compiler, flow, arena_list(arena), name_map(arena), arena_map(arena, NULL, NULL)};
    EACH(const Rel, rel, flow->rels) {
        if (rel->kind == REL_QUERY)
            add_query(&tracing, rel);
    }
    EACH(const Outlet, outlet, flow->loads) {
        const char *target = datastore_name(arena, outlet->target->schema, outlet->target->table->name);
        EACH(const Attribute, attribute, outlet->attributes) {
            bool copied = attribute->stored || (!attribute->expr && !attribute->computed && !attribute->form) ||
                          g_hash_table_contains(tracing.queries, attribute);
            link_origins(&tracing, LIST_OF(arena, attribute),
                         (LineagePoint){target, outlet->names->pdata[attribute_index]},
                         copied ? LINK_COPIED : LINK_COMPUTED);
        }
        link_rows(&tracing, outlet, target);
    }
    return tracing.links;
}
