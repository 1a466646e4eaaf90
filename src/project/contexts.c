/* weir.yaml: which physical schema each logical one is, in each context. */
#include "base/names.h"
#include "project/keys.h"
#include "project/loader.h"
#include "project/overlay.h"
#include "project/server.h"

typedef struct {
    const char *logical;
    const Node *server;   /* its name; NULL after a mistake */
    const Node *declared; /* a map, or that same name */
    const Schema *schema; /* once it has been used */
} Binding;

typedef struct {
    const char *name;
    GPtrArray *logical_names;
    GPtrArray *server_names;
    GHashTable *bindings;
} Context;

static GPtrArray *server_names(Arena *arena, const Project *project)
{
    GPtrArray *names = arena_list(arena);
    EACH(const Node, server, project->servers ? project->servers->items : NULL)
        list_add(names, server->key);
    return names;
}

static const Node *declared_server(const Project *project, const char *name, Place place, GError **error)
{
    const Node *declared = node_get(project->servers, name);
    if (declared)
        return declared;
    g_autoptr(Arena) arena = arena_new();
    if (url_has_scheme(name)) {
        fail_at(error, place, "a server's name must stand here, and not a URL");
        error_hint(error, "give the URL a name under `servers:` in weir.yaml");
    } else {
        fail_at(error, place, "weir.yaml has no server %s", name);
        error_suggest(error, name, server_names(arena, project));
    }
    return NULL;
}

static Context *add_context(Project *project, const char *name)
{
    Arena *arena = project->arena;
    Context context = {name, arena_list(arena), arena_list(arena), name_map(arena)};
    Context *kept = ARENA_COPY(arena, Context, &context);
    list_add(project->contexts, kept);
    list_add(project->context_names, name);
    return kept;
}

static void add_binding(Project *project, Context *context, Binding binding)
{
    if (g_hash_table_insert(context->bindings, (char *)binding.logical, ARENA_COPY(project->arena, Binding, &binding)))
        list_add(context->logical_names, binding.logical);
    if (binding.server && names_find(context->server_names, binding.server->text) < 0)
        list_add(context->server_names, binding.server->text);
}

const char *const placement_keys[] = {"server", "schema", "work_schema", "catalog", NULL};

/* The node that names the binding's server, if all is well with it. */
static const Node *check_binding(const Project *project, const Node *declared, Problems *problems)
{
    guint before = problems->len;
    const Node *server = declared;
    if (strchr(declared->key, '.'))
        problem_at(problems, declared->key_place, "a dot parts a schema from a datastore: rename the schema",
                   "the logical schema %s has a dot in its name", declared->key);
    if (declared->kind == NODE_MAP) {
        node_check_keys(declared, placement_keys, problems);
        EACH(const Node, member, declared->items)
            node_expect(member, NODE_SCALAR, problems);
        server = node_require(declared, "server", problems);
    }
    GError *error = NULL;
    bool is_known = server && node_expect(server, NODE_SCALAR, problems) &&
                    declared_server(project, server->text, server->place, &error);
    problems_take(problems, &error);
    return is_known && problems->len == before ? server : NULL;
}

/* Without contexts, each server is a logical schema of the same name. */
static void add_default_context(Project *project)
{
    Context *context = add_context(project, "default");
    EACH(const char, name, server_names(project->arena, project)) {
        const Node *server = node_new(project->arena, NODE_SCALAR, name);
        add_binding(project, context, (Binding){name, server, server, NULL});
    }
}

const char *const project_keys[] = {"servers", "contexts", "description", "repository", "agents", NULL};

void contexts_read(Project *project, const Node *root, Problems *problems)
{
    node_check_keys(root, project_keys, problems);
    deployment_read(project, root, problems);
    const GPtrArray *servers = node_members(root, "servers", problems);
    project->servers = servers ? node_get(root, "servers") : NULL;
    EACH(const Node, server, servers)
        server_check(server, problems);

    EACH(const Node, declared, node_members(root, "contexts", problems)) {
        Context *context = add_context(project, declared->key);
        EACH(const Node, member, node_members(node_get(root, "contexts"), declared->key, problems))
            add_binding(project, context,
                        (Binding){member->key, check_binding(project, member, problems), member, NULL});
    }
    if (!project->contexts->len)
        add_default_context(project);
}

static const Context *find_context(const Project *project, const char *name, GError **error)
{
    int index = name ? names_find(project->context_names, name) : 0;
    if (index >= 0)
        return project->contexts->pdata[index];
    fail_at(error, NOWHERE, "weir.yaml has no context %s", name);
    error_suggest(error, name, project->context_names);
    return NULL;
}

const char *project_context(const Project *project, const char *name, GError **error)
{
    const Context *context = find_context(project, name, error);
    return context ? context->name : NULL;
}

const GPtrArray *project_context_names(const Project *project)
{
    return project->context_names;
}

const GPtrArray *project_logical_schemas(const Project *project, const char *context)
{
    const Context *found = find_context(project, context, NULL);
    return found ? found->logical_names : NULL;
}

const GPtrArray *project_context_servers(const Project *project, const char *context)
{
    const Context *found = find_context(project, context, NULL);
    return found ? found->server_names : NULL;
}

bool contexts_have_schema(Project *project, const char *logical, Place place, Problems *problems)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    EACH(const Context, context, project->contexts) {
        if (g_hash_table_contains(context->bindings, logical))
            return true;
        EACH(const char, name, context->logical_names)
            if (names_find(known, name) < 0)
                list_add(known, name);
    }
    return problem_unknown(problems, place, logical, known, "no context in weir.yaml has the logical schema %s",
                           logical);
}

const Server *project_server(Project *project, const char *name, Place place, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&project->lock);
    const Server *server = g_hash_table_lookup(project->live_servers, name);
    if (server)
        return server;
    const Node *declared = declared_server(project, name, place, error);
    server = declared ? server_resolve(project->arena, declared, project->folder, error) : NULL;
    if (!server)
        return NULL;
    Server *live = ARENA_COPY(project->arena, Server, server);
    live->edition = project->edition;
    g_hash_table_insert(project->live_servers, (char *)live->name, live);
    return live;
}

static bool read_name(Arena *arena, const Node *declared, const char *key, const char **name, GError **error)
{
    const Node *node = node_get(declared, key);
    const char *text = node ? text_with_environment(arena, node, error) : "";
    *name = text && *text ? text : NULL;
    return text != NULL;
}

static const Schema *resolve_binding(Project *project, const Binding *binding, GError **error)
{
    Arena *arena = project->arena;
    const Node *declared = binding->declared;
    if (!binding->server) {
        g_autoptr(Problems) problems = problems_new();
        check_binding(project, declared, problems);
        problems_check(problems, error);
        return NULL;
    }
    Schema schema = {.logical = binding->logical};
    schema.server = project_server(project, binding->server->text, binding->server->place, error);
    bool read = schema.server && read_name(arena, declared, "catalog", &schema.catalog, error) &&
                read_name(arena, declared, "schema", &schema.name, error) &&
                read_name(arena, declared, "work_schema", &schema.work_schema, error);
    return read ? ARENA_COPY(arena, Schema, &schema) : NULL;
}

const Schema *project_schema(Project *project, const char *context, const char *logical, Place place, GError **error)
{
    const Context *found = find_context(project, context, error);
    if (!found)
        return NULL;
    Binding *binding = g_hash_table_lookup(found->bindings, logical);
    if (!binding) {
        fail_at(error, place, "the context %s has no logical schema %s", found->name, logical);
        error_suggest(error, logical, found->logical_names);
        return NULL;
    }
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&project->lock);
    if (!binding->schema)
        binding->schema = resolve_binding(project, binding, error);
    return binding->schema;
}

DeclaredSchema project_declared_schema(const Project *project, const char *context, const char *logical)
{
    const Binding *binding = g_hash_table_lookup(find_context(project, context, NULL)->bindings, logical);
    const Node *schema = node_get(binding->declared, "schema");
    DeclaredSchema outline = {binding->server->text,
                              .has_sql = server_has_sql(node_get(project->servers, binding->server->text))};
    if (!node_is_empty(schema))
        outline.schema = strstr(schema->text, "${") ? binding->logical : schema->text;
    return outline;
}

void project_put_schema(Project *project, const Schema *schema)
{
    EACH(Context, context, project->contexts)
        add_binding(project, context, (Binding){.logical = schema->logical, .schema = schema});
}

static bool is_logical_name(const Project *project, const char *name)
{
    EACH(const Context, context, project->contexts)
        if (g_hash_table_contains(context->bindings, name))
            return true;
    return false;
}

const Schema *project_put_url(Project *project, const char *wanted, const char *url, const char *name,
                              const char *folder, GError **error)
{
    Arena *arena = project->arena;
    const char *logical = arena_strdup(arena, wanted);
    for (int n = 2; is_logical_name(project, logical); n++)
        logical = arena_printf(arena, "%s%d", wanted, n);
    Schema *schema = ARENA_NEW(arena, Schema);
    *schema = (Schema){logical, server_from_url(arena, logical, url, folder, error), .name = arena_strdup(arena, name)};
    if (!schema->server)
        return NULL;
    project_put_schema(project, schema);
    return schema;
}
