#include "flow/order.h"

#include "base/names.h"
#include "flow/flow.h"
#include "flow/outline.h"
#include "formats/format.h"

#include <string.h>

/* A mapping among the others. */
typedef struct Vertex {
    const Outline *outline;
    GPtrArray *feeders; /* of Vertex: they load what it reads */
    GPtrArray *leaders; /* it had better wait for them too, unless they wait for it */
    GPtrArray *fed;
    bool chosen;
    Job *job;
} Vertex;

typedef struct {
    Arena *arena;
    Project *project;
    const char *context;
    GPtrArray *vertices;
    GHashTable *loaders; /* of lists of Vertex, by table */
} Graph;

static const char *datastore_identity(Arena *arena, Project *project, const char *context, const DatastoreName *name)
{
    const Schema *schema =
        project_schema(project, name->context ? name->context : context, name->logical, NOWHERE, NULL);
    if (!schema)
        return arena_printf(arena, "%s.%s", name->logical, name->name);
    const Table *model = project_datastore(project, name->logical, name->name);
    const char *stored = model && model->file.path && !model->file.sheet ? model->file.path : name->name;
    const Server *server = schema->server;
    /* A file that only its stem names is created as CSV. */
    if (g_str_equal(server->driver, "file") && !format_of_path(stored))
        stored = arena_printf(arena, "%s.csv", stored);
    return arena_printf(arena, "%s\n%s\n%s\n%s", server->path ? server->path : server->url,
                        schema->catalog ? schema->catalog : "", schema->name ? schema->name : "", stored);
}

static GPtrArray *loaders_of(const Graph *graph, const DatastoreName *name)
{
    const char *identity = datastore_identity(graph->arena, graph->project, graph->context, name);
    if (!g_hash_table_contains(graph->loaders, identity))
        g_hash_table_insert(graph->loaders, (char *)identity, arena_list(graph->arena));
    return g_hash_table_lookup(graph->loaders, identity);
}

static Vertex *add_vertex(const Graph *graph, const Outline *outline)
{
    Arena *arena = graph->arena;
    Vertex *vertex = ARENA_COPY(
        arena, Vertex, (&(Vertex){outline, arena_list(arena), arena_list(arena), arena_list(arena), false, NULL}));
    list_add(graph->vertices, vertex);
    EACH(const DatastoreName, name, outline->loads)
        list_add(loaders_of(graph, name), vertex);
    return vertex;
}

static void add_others(GPtrArray *list, const GPtrArray *vertices, const Vertex *own)
{
    EACH(const Vertex, vertex, vertices) {
        if (vertex != own && !list_has(list, vertex))
            list_add(list, vertex);
    }
}

/* Native SQL reaches another logical schema on its server by the physical name. */
static GPtrArray *natively_read(const Graph *graph, const Outline *outline)
{
    Arena *arena = graph->arena;
    GPtrArray *names = arena_list_copy(arena, outline->may_read);
    EACH(const char, logical, names->len ? project_logical_schemas(graph->project, graph->context) : NULL) {
        const Schema *schema = project_schema(graph->project, graph->context, logical, NOWHERE, NULL);
        bool named = false;
        EACH(const DatastoreName, word, schema && schema->name ? outline->may_read : NULL)
            named |= name_equal(word->name, schema->name);
        EACH(const DatastoreName, word, named ? outline->may_read : NULL)
            list_add(names, ARENA_COPY(arena, DatastoreName, (&(DatastoreName){logical, word->name, NULL})));
    }
    return names;
}

static void link_vertex(const Graph *graph, Vertex *vertex)
{
    const Outline *outline = vertex->outline;
    EACH(const DatastoreName, name, outline->reads) {
        const GPtrArray *loaders = loaders_of(graph, name);
        /* Mappings that each read and load one table, as for a high-water mark, do not feed each other. */
        add_others(list_has(loaders, vertex) ? vertex->leaders : vertex->feeders, loaders, vertex);
    }
    EACH(Vertex, feeder, vertex->feeders)
        list_add(feeder->fed, vertex);
    EACH(const DatastoreName, name, natively_read(graph, outline)) {
        EACH(Vertex, loader, loaders_of(graph, name))
            list_add(loader->fed, vertex);
        add_others(vertex->leaders, loaders_of(graph, name), vertex);
    }
    EACH(const DatastoreName, name, outline->loads) {
        const Table *model = project_datastore(graph->project, name->logical, name->name);
        EACH(const Reference, reference, model ? model->references : NULL) {
            DatastoreName parent = {reference->to_schema ? reference->to_schema : name->logical, reference->to_table,
                                    NULL};
            add_others(vertex->leaders, loaders_of(graph, &parent), vertex);
        }
        /* Those that load one table take turns, in the order of their names. */
        EACH(const Vertex, loader, loaders_of(graph, name)) {
            if (loader == vertex)
                break;
            add_others(vertex->leaders, LIST_OF(graph->arena, loader), vertex);
        }
    }
}

static void choose_downstream(Vertex *vertex)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    list_add(reached, vertex);
    EACH(Vertex, next, reached) {
        next->chosen = true;
        EACH(Vertex, fed, next->fed) {
            if (g_hash_table_add(seen, fed))
                list_add(reached, fed);
        }
    }
}

static const Document *named_mapping(const Graph *graph, const char *name, GError **error)
{
    const char *stem = g_str_has_suffix(name, "+") ? arena_strndup(graph->arena, name, strlen(name) - 1) : name;
    const Document *mapping = project_document(graph->project, DOCUMENT_MAPPING, stem, NOWHERE, error);
    if (!mapping || !mapping_is_reusable(mapping))
        return mapping;
    fail_at(error, NOWHERE, "%s is a reusable mapping", stem);
    error_hint(error, "run a mapping that uses it");
    return NULL;
}

static Vertex *vertex_of(const Graph *graph, const Document *mapping)
{
    EACH(Vertex, vertex, graph->vertices) {
        if (vertex->outline->mapping == mapping)
            return vertex;
    }
    return add_vertex(graph, outline_of(graph->arena, graph->project, mapping));
}

static bool fill_graph(Graph *graph, const GPtrArray *names, GError **error)
{
    bool needs_all = !names;
    EACH(const char, name, names)
        needs_all |= g_str_has_suffix(name, "+");
    const GPtrArray *outlines = needs_all ? project_outlines(graph->arena, graph->project, error) : NULL;
    if (needs_all && !outlines)
        return false;
    EACH(const Outline, outline, outlines)
        add_vertex(graph, outline)->chosen = !names;
    GPtrArray *starts = arena_list(graph->arena);
    EACH(const char, name, names) {
        const Document *mapping = named_mapping(graph, name, error);
        if (!mapping)
            return false;
        vertex_of(graph, mapping)->chosen = true;
        if (g_str_has_suffix(name, "+"))
            list_add(starts, vertex_of(graph, mapping));
    }
    EACH(Vertex, vertex, graph->vertices)
        link_vertex(graph, vertex);
    EACH(Vertex, start, starts)
        choose_downstream(start);
    return true;
}

static const Vertex *first_waiting(const GPtrArray *vertices)
{
    EACH(const Vertex, vertex, vertices) {
        if (vertex->chosen && !vertex->job)
            return vertex;
    }
    return NULL;
}

static void add_job(const Graph *graph, Vertex *vertex, GPtrArray *jobs)
{
    Job *job = ARENA_COPY(graph->arena, Job, (&(Job){vertex->outline->mapping, arena_list(graph->arena)}));
    GPtrArray *earlier = arena_list_copy(graph->arena, vertex->feeders);
    add_others(earlier, vertex->leaders, vertex);
    EACH(const Vertex, other, earlier) {
        if (other->job)
            list_add(job->after, other->job);
    }
    vertex->job = job;
    list_add(jobs, job);
}

/* Adds every job that waits for nothing more; failing that, one that waits only for its leaders. */
static bool add_ready_jobs(const Graph *graph, GPtrArray *jobs)
{
    guint before = jobs->len;
    Vertex *least_held = NULL;
    EACH(Vertex, vertex, graph->vertices) {
        if (!vertex->chosen || vertex->job || first_waiting(vertex->feeders))
            continue;
        if (!first_waiting(vertex->leaders))
            add_job(graph, vertex, jobs);
        else if (!least_held)
            least_held = vertex;
    }
    if (jobs->len == before && least_held)
        add_job(graph, least_held, jobs);
    return jobs->len > before;
}

static bool fail_ring(const Graph *graph, const Vertex *vertex, GError **error)
{
    GPtrArray *path = arena_list(graph->arena);
    guint start = 0;
    for (; !g_ptr_array_find(path, vertex, &start); vertex = first_waiting(vertex->feeders))
        list_add(path, vertex);
    GPtrArray *names = arena_list(graph->arena);
    for (guint i = start; i < path->len; i++)
        list_add(names, ((const Vertex *)path->pdata[i])->outline->mapping->name);
    list_add(names, vertex->outline->mapping->name);
    fail_at(error, vertex->outline->mapping->root->place, "the mappings form a cycle: %s",
            arena_join(graph->arena, names, " reads from "));
    return error_hint(error, "run them one at a time, or give their order in a package");
}

GPtrArray *jobs_in_order(Arena *arena, Project *project, const char *context, const GPtrArray *names, GError **error)
{
    Graph graph = {arena, project, context, arena_list(arena), name_map(arena)};
    if (!fill_graph(&graph, names, error))
        return NULL;
    GPtrArray *jobs = arena_list(arena);
    while (add_ready_jobs(&graph, jobs)) {
    }
    const Vertex *stuck = first_waiting(graph.vertices);
    return !stuck || fail_ring(&graph, stuck, error) ? jobs : NULL;
}
