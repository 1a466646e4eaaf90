#include "base/names.h"
#include "cli/command.h"
#include "project/overlay.h"

const char *call_word(const Call *call, guint index)
{
    return index < call->arguments->len ? call->arguments->pdata[index] : NULL;
}

const GPtrArray *call_list(const Call *call, char **values)
{
    return values ? names_from(call->arena, (const char *const *)values) : NULL;
}

const char *call_project_folder(const Call *call)
{
    return arena_own(call->arena, project_find(call->folder), g_free);
}

Project *call_project_as_it_is(Call *call, Problems *problems)
{
    call->project = project_open(call->folder, problems);
    if (!call->project)
        return NULL;
    GError *error = NULL;
    call->context = project_context(call->project, call->context, &error);
    problems_take(problems, &error);
    return call->project;
}

Project *call_project(Call *call, GError **error)
{
    if (call->project)
        return call->project;
    g_autoptr(Problems) problems = problems_new();
    call_project_as_it_is(call, problems);
    return problems_check(problems, error) ? call->project : NULL;
}

bool call_project_or_none(Call *call, Repository **unlogged, GError **error)
{
    if (call_project_folder(call))
        return call_project(call, error) != NULL;
    call->project = project_new(call->folder);
    call->context = project_context(call->project, NULL, NULL);
    *unlogged = repository_in_memory(error);
    return *unlogged != NULL;
}

const Schema *call_schema(Call *call, const char *logical, GError **error)
{
    Project *project = call_project(call, error);
    return project ? project_schema(project, call->context, logical, NOWHERE, error) : NULL;
}

Pool *call_pool(Call *call)
{
    if (!call->pool)
        call->pool = pool_new();
    return call->pool;
}

Catalog *call_catalog(Call *call)
{
    if (!call->catalog)
        call->catalog = live_catalog_new(call_pool(call), call->cancel);
    return call->catalog;
}

void call_end(Call *call)
{
    /* What a command left in the arena may still use the pool and the project. */
    g_clear_pointer(&call->arena, arena_free);
    g_clear_pointer(&call->catalog, live_catalog_free);
    g_clear_pointer(&call->pool, pool_free);
    g_clear_pointer(&call->project, project_free);
}
