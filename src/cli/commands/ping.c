#include "cli/output.h"

#include <inttypes.h>

static void ping_server(Call *call, const char *name, Printer *printer, Problems *problems)
{
    GError *error = NULL;
    int64_t start = g_get_monotonic_time();
    const Server *server = project_server(call->project, name, NOWHERE, &error);
    g_autoptr(Connection) connection = server ? connection_open(server, OPEN_EXISTING, call->cancel, &error) : NULL;
    const char *elapsed = arena_printf(call->arena, "%" PRId64, (g_get_monotonic_time() - start) / 1000);

    if (!connection) {
        printer_row(printer, (const char *[]){name, "error", NULL, NULL});
        problems_take(problems, &error);
        return;
    }
    bool is_absent = server->path && g_path_is_absolute(server->path) && !g_file_test(server->path, G_FILE_TEST_EXISTS);
    const char *status = is_absent ? "not created yet" : "ok";
    printer_row(printer, (const char *[]){name, status, connection_version(connection), elapsed});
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
        ping_server(call, name, printer, problems);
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
