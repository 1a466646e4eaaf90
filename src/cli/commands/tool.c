#include "tools/tool.h"

#include "base/names.h"
#include "cli/monitor.h"
#include "cli/output.h"
#include "project/overlay.h"
#include "run/tool_host.h"

#include <string.h>

static char **variables;

typedef struct {
    const char *name;
    const Node *command;
    Node *parameters;
} Request;

static bool work(Step *step, void *data, GError **error)
{
    const Request *request = data;
    return tool_run_alone(step, request->command, request->parameters, error);
}

static bool start(const SessionOptions *options, void *data, Summary *summary, GError **error)
{
    return session_run_work(options, ((const Request *)data)->name, work, data, summary, error);
}

static void list(const Call *call)
{
    g_autoptr(Printer) printer = printer_new(
        call->format, output_columns(call->arena, (const char *const[]){"tool", "does", "parameters", NULL}));
    for (const Tool *const *tool = tools; *tool; tool++) {
        GPtrArray *names = arena_list(call->arena);
        for (const ToolParameter *parameter = (*tool)->parameters; parameter->name; parameter++)
            list_add(names, parameter->name);
        printer_row(printer,
                    (const char *const[]){(*tool)->name, (*tool)->summary, arena_join(call->arena, names, " ")});
    }
}

/* The shell has split the words, so each -NAME=value is taken whole; other words belong to the command. */
static Request read_request(const Call *call)
{
    Arena *arena = call->arena;
    Request request = {.parameters = node_new(arena, NODE_MAP, NULL)};
    GPtrArray *command = arena_list(arena);
    EACH(const char, word, call->arguments) {
        const char *equals = *word == '-' ? strchr(word, '=') : NULL;
        if (equals)
            node_put(request.parameters, arena_strndup(arena, word + 1, equals - word - 1),
                     node_new(arena, NODE_SCALAR, equals + 1));
        else
            list_add(command, word);
    }
    request.command = node_new(arena, NODE_SCALAR, arena_join(arena, command, " "));
    request.name = arena_strndup(arena, request.command->text, strcspn(request.command->text, " \n"));
    return request;
}

static bool run(Call *call, GError **error)
{
    if (!call->arguments->len) {
        list(call);
        return true;
    }
    Request request = read_request(call);
    g_autoptr(Problems) problems = problems_new();
    if (!tool_find(request.name, NOWHERE, error))
        return false;
    tool_check(call->arena, request.command, request.parameters, problems);
    if (!problems_check(problems, error))
        return false;
    g_autoptr(Repository) unlogged = NULL;
    if (!call_project_or_none(call, &unlogged, error))
        return false;
    SessionOptions options = {.repository = unlogged, .variables = call_list(call, variables)};
    return monitor_session(call, options, false, start, &request, error);
}

const Command command_tool = {
    .usage = "[TOOL [-PARAMETER=VALUE]...]",
    .summary = "Run one of ODI's tools alone, or list them",
    .details = "In a project, paths start in its folder, and the run is logged as a session.",
    .example = "weir tool\nweir tool OdiZip -DIR=done -TOFILE=done.zip\nweir tool OdiPurgeLog -COUNT=1000",
    .max_arguments = ANY_NUMBER,
    .dashed_arguments = true,
    .options =
        (const GOptionEntry[]){{"var", 0, 0, G_OPTION_ARG_STRING_ARRAY, &variables, "A variable's value", "NAME=VALUE"},
                               {0}},
    .prints_rows = true,
    .run = run,
};
