#include "run/ping.h"
#include "cli/output.h"

#include <inttypes.h>

static void print_ping(Call *call, const char *name, Printer *printer, Problems *problems)
{
    GError *error = NULL;
    Ping ping = ping_server(call->arena, call->project, name, call->cancel, &error);
    printer_row(printer, (const char *[]){name, ping.status, ping.version,
                                          error ? NULL : output_number(call->arena, ping.milliseconds)});
    problems_take(problems, &error);
}

static bool run(Call *call, GError **error)
{
    Project *project = call_project(call, error);
    if (!project)
        return false;
    const char *only = call_word(call, 0);
    if (only && !project_server(project, only, NOWHERE, error))
        return false;

    g_autoptr(Problems) problems = problems_new();
    const char *const columns[] = {"server", "status", "version", "milliseconds bigint", NULL};
    Printer *printer = printer_new(call->format, output_columns(call->arena, columns));
    EACH(const char, name, only ? call->arguments : project_context_servers(project, call->context))
        print_ping(call, name, printer, problems);
    printer_end(printer);

    EACH(const GError, problem, problems)
        output_error(problem);
    return problems->len == 0;
}

const Command command_ping = {
    .usage = "[SERVER]",
    .summary = "Test the connection to one server, or to all that the context uses",
    .example = "weir ping\nweir ping --context prod\nweir ping crm",
    .max_arguments = 1,
    .prints_rows = true,
    .run = run,
};
