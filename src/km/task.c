#include "km/task.h"

#include "base/names.h"
#include "base/secrets.h"
#include "sql/script.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Rendering rendering; /* with the task's own schemas */
    const Schema *current;
    Task *task;
    bool is_per_index;
} Render;

static bool answer(void *data, TemplateCall *call, GError **error)
{
    static const char *const setters[COUNTER_FLOW] = {"setNbRows", "setNbInsert", "setNbUpdate", "setNbDelete",
                                                      "setNbErrors"};
    Render *render = data;
    for (int counter = 0; counter < COUNTER_FLOW && *call->method == 's'; counter++) {
        if (strcmp(call->method, setters[counter]) != 0)
            continue;
        gint64 count = 0;
        if (!g_ascii_string_to_signed(call_argument(call, 0, ""), 10, 0, INT64_MAX >> 16, &count, NULL))
            return fail_at(error, NOWHERE, "odiRef.%s takes a number of rows", call->method);
        render->task->reported[counter] = count;
        return true;
    }
    /* ODI repeats such a task for each index that a mapping declares. Here none does: getIndexes() has Weir's own. */
    if (g_str_equal(call->method, "getTemporaryIndex") || g_str_equal(call->method, "getTemporaryIndexColList"))
        return render->is_per_index = true;
    return odiref_call(&render->rendering, render->current, call, error);
}

/* Without blanks around it, and still with its marks. */
static const char *render_text(Render *render, const Node *command, const Schema *current, GError **error)
{
    TemplateHooks hooks = {answer, render, render->rendering.compiler->environment};
    render->current = current;
    const char *text =
        template_render(render->rendering.scope, render->arena, command->text, command->place, &hooks, error);
    return text ? g_strstrip(arena_strdup(render->arena, text)) : NULL;
}

static const char *render_sql(Render *render, const Node *command, const Schema *schema, GError **error)
{
    const char *text = render_text(render, command, schema, error);
    const Dialect *dialect = NULL;
    if (!text || (schema && schema->server->technology && !(dialect = dialect_of(schema->server, error))))
        return NULL;
    text = script_with_variables(render->arena, dialect, text, render->rendering.compiler->environment, command->place,
                                 error);
    return text ? template_unprotect(render->arena, text) : NULL;
}

static bool resolve_schema(const Compiler *compiler, const Node *named, const Schema **schema, GError **error)
{
    if (named)
        *schema = project_schema(compiler->project, compiler->context, named->text, named->place, error);
    return !named || *schema;
}

bool technology_check(const Schema *schema, const Node *technology, GError **error)
{
    if (!schema || !technology || name_equal(schema->server->technology, technology->text))
        return true;
    const Server *server = schema->server;
    fail_at(error, technology->place, "this SQL is written for %s, and would run on %s (%s)", technology->text,
            server->name, server->technology ? server->technology : server->driver);
    return error_hint(error, "rewrite it for that server, and then remove the key technology");
}

static bool resolve_schemas(Render *render, GError **error)
{
    Rendering *rendering = &render->rendering;
    const ModuleTask *definition = render->task->definition;
    const Node *named = definition->schema ? definition->schema : rendering->module->schema;
    if (!resolve_schema(rendering->compiler, named, &rendering->schema, error) ||
        !resolve_schema(rendering->compiler, definition->source_schema, &rendering->source_schema, error))
        return false;
    if (definition->on_source && rendering->source_schema)
        rendering->schema = rendering->source_schema;
    if (definition->source_sql && !rendering->source_schema)
        rendering->source_schema = rendering->schema;
    if ((definition->sql && !rendering->schema) || (definition->source_sql && !rendering->source_schema)) {
        fail_at(error, definition->node->place, "the task \"%s\" does not say where its SQL runs", definition->name);
        return error_hint(error, "name a logical schema under `schema`");
    }
    render->task->schema = rendering->schema;
    return technology_check(rendering->schema, definition->technology, error) &&
           technology_check(rendering->source_schema, definition->source_technology, error);
}

static bool render_source(Render *render, GError **error)
{
    Task *task = render->task;
    if (!task->definition->source_sql)
        return true;
    const char *sql = render_sql(render, task->definition->source_sql, render->rendering.source_schema, error);
    if (sql && (*sql || task->definition->into)) {
        task->source_sql = sql;
        task->source_schema = render->rendering.source_schema;
    }
    return sql != NULL;
}

static bool render_parameters(Render *render, GError **error)
{
    Task *task = render->task;
    const Node *parameters = task->definition->parameters;
    task->parameters = parameters ? arena_list(render->arena) : NULL;
    EACH(const Node, parameter, parameters ? parameters->items : NULL) {
        const char *value = render_text(render, parameter, task->schema, error);
        if (!value)
            return false;
        list_add(task->parameters, arena_printf(render->arena, "%s=%s", parameter->key, value));
    }
    return true;
}

static const char *render_command(Render *render, GError **error)
{
    Task *task = render->task;
    const ModuleTask *definition = task->definition;
    if (definition->into)
        return task->into = definition->into->text;
    if (definition->tool)
        return task->tool = render_text(render, definition->tool, task->schema, error);
    return task->sql = (task->source_sql ? render_text : render_sql)(render, definition->sql, task->schema, error);
}

static bool reports_rows(const Task *task)
{
    for (int counter = 0; counter < COUNTER_FLOW; counter++)
        if (task->reported[counter])
            return true;
    return false;
}

bool task_render(Arena *arena, const Rendering *rendering, const ModuleTask *definition, Task **task, GError **error)
{
    *task = NULL;
    if (!options_allow(rendering->options, definition))
        return true;
    Render render = {.arena = arena, .rendering = *rendering, .task = ARENA_NEW(arena, Task)};
    *render.task = (Task){.definition = definition, .name = definition->name};
    const char *command =
        resolve_schemas(&render, error) && render_source(&render, error) ? render_command(&render, error) : NULL;
    if (!command || !render_parameters(&render, error))
        return false;
    if (!render.is_per_index && (*command || (render.task->sql && reports_rows(render.task))))
        *task = render.task;
    return true;
}

bool task_render_alone(Arena *arena, const Compiler *compiler, const StepFacts *step, const ModuleTask *definition,
                       Task **task, GError **error)
{
    g_autoptr(TemplateScope) scope = template_scope_new();
    Module module = {.kind = MODULE_PROCEDURE, .name = definition->name};
    Rendering rendering = {compiler, step, &module, options_new(arena, &module, NULL, NULL, NULL), .scope = scope};
    return task_render(arena, &rendering, definition, task, error);
}

static void print_code(Arena *arena, const char *code, GString *out)
{
    g_autofree char *masked = secrets_masked(template_unprotect(arena, code));
    g_auto(GStrv) lines = g_strsplit(masked, "\n", -1);
    for (char **line = lines; *line; line++)
        if (*g_strchomp(*line))
            g_string_append_printf(out, "    %s\n", *line);
}

void task_print(const Task *task, GString *out)
{
    g_autoptr(Arena) arena = arena_new();
    g_string_append_printf(out, "  -- %s", task->name);
    if (task->schema && !task->tool)
        g_string_append_printf(out, " (on %s)", task->schema->server->name);
    g_string_append_c(out, '\n');
    if (task->source_sql) {
        const char *server = task->source_schema->server->name;
        print_code(arena, arena_printf(arena, "-- the rows of %s%s", server, *task->source_sql ? ":" : ""), out);
        print_code(arena, task->source_sql, out);
        if (!task->into)
            print_code(arena, "-- for each row:", out);
    }
    if (!task->into)
        print_code(arena, task->sql ? task->sql : task->tool, out);
    EACH(const char, parameter, task->parameters)
        print_code(arena, arena_printf(arena, "  -%s", parameter), out);
}
