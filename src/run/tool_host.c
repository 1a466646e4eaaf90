#include "run/tool_host.h"

#include "drivers/live_catalog.h"
#include "run/journal/steps.h"
#include "run/reverse.h"
#include "run/session/control.h"
#include "run/task.h"

#include <string.h>

static void note(ToolCall *call, const char *text)
{
    step_note(call->host_data, "%s", text);
}

static void warn(ToolCall *call, const char *text)
{
    step_warn(call->host_data, "%s", text);
}

static void excuse(ToolCall *call, const char *text)
{
    warn(call, text);
    step_excuse_failure(call->host_data);
}

static void let_go(ToolCall *call)
{
    step_let_go(call->host_data);
}

static bool start_scenario(ToolCall *call, const ScenarioStart *start, GError **error)
{
    return step_start_scenario(call->host_data, start, error);
}

static bool reverse(ToolCall *call, bool take, GError **error)
{
    return take ? reverse_take_tables(call->host_data, error) : reverse_reset_tables(call->host_data, error);
}

bool tool_run(Step *step, const Task *task, const Environment *environment, int64_t *rows, GError **error)
{
    static const ToolHost host = {.note = note,
                                  .warn = warn,
                                  .excuse = excuse,
                                  .let_go = let_go,
                                  .start_scenario = start_scenario,
                                  .count_changes = journal_count_for_tool,
                                  .reverse = reverse};
    g_autoptr(Arena) arena = arena_new();
    Compiler compiler = step->compiler;
    compiler.environment = environment;
    ToolCall call = {.arena = arena,
                     .compiler = &compiler,
                     .pool = step_pool(step),
                     .repository = step_repository(step),
                     .cancel = step->cancel,
                     .step = step->facts,
                     .schema = task->schema,
                     .place = task->definition->tool->place,
                     .host = &host,
                     .host_data = step};
    if (!tool_parse(&call, task->tool, task->parameters, environment, error))
        return false;
    if (call.tool->minds_children)
        step_repeat_on_restart(step);
    step_set_only_waits(step, call.tool->only_waits);
    bool done = call.tool->run(&call, error);
    step_set_only_waits(step, false);
    /* Whatever it ran, or waited for, may have changed any table. */
    live_catalog_forget(compiler.catalog, NULL, NULL);
    *rows += call.rows;
    return done;
}

bool tool_run_alone(Step *step, const Node *command, const Node *parameters, GError **error)
{
    Task *task = NULL;
    ModuleTask definition = {.name = step->name, .tool = command, .parameters = parameters, .node = command};
    return task_render_alone(step->arena, &step->compiler, step->facts, &definition, &task, error) &&
           (!task || task_run(step, task, NULL, NULL, error));
}

const char *tool_command_text(Arena *arena, const Task *task)
{
    GPtrArray *parts = LIST_OF(arena, task->tool);
    list_add_all(parts, task->parameters);
    return template_unprotect(arena, arena_join(arena, parts, "\n  -"));
}

bool tool_minds_children(const Task *task)
{
    g_autofree char *name = task->tool ? g_strndup(task->tool, strcspn(task->tool, " \t\r\n")) : NULL;
    const Tool *tool = name ? tool_find(name, NOWHERE, NULL) : NULL;
    return tool && tool->minds_children;
}

const ToolCall *tool_check(Arena *arena, const Node *command, const Node *parameters, Problems *problems)
{
    GError *error = NULL;
    GPtrArray *given = arena_list(arena);
    EACH(const Node, parameter, parameters ? parameters->items : NULL) {
        if (!parameter->text)
            return NULL;
        /* A value with a # is one that is not known yet. */
        list_add(given, arena_printf(arena, "%s=%s", parameter->key,
                                     template_has_tags(parameter->text) ? "#" : parameter->text));
        template_check(parameter->text, parameter->place, &error);
        problems_take(problems, &error);
    }
    ToolCall call = {.arena = arena, .place = command->place};
    bool parsed = false;
    if (template_has_tags(command->text))
        template_check(command->text, command->place, &error);
    else if (*command->text)
        parsed = tool_parse(&call, command->text, given, NULL, &error);
    problems_take(problems, &error);
    return parsed ? ARENA_COPY(arena, ToolCall, &call) : NULL;
}
