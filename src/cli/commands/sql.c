#include "cli/output.h"
#include "project/overlay.h"
#include "project/server.h"
#include "run/native_sql.h"

#include <unistd.h>

static const Schema *schema_of_url(Call *call, const char *url, GError **error)
{
    call->project = project_new(call->folder);
    const char *scheme = arena_strndup(call->arena, url, strcspn(url, ":"));
    return project_put_url(call->project, scheme, url, NULL, call->folder, error);
}

static const char *read_standard_input(Arena *arena, GError **error)
{
    g_autoptr(GIOChannel) input = g_io_channel_unix_new(STDIN_FILENO);
    char *text = NULL;
    if (g_io_channel_read_to_end(input, &text, NULL, error) != G_IO_STATUS_NORMAL)
        return NULL;
    arena_own(arena, text, g_free);
    return g_str_has_prefix(text, "\xEF\xBB\xBF") ? text + 3 : text;
}

static bool run(Call *call, GError **error)
{
    const char *where = call_word(call, 0);
    const Schema *schema = url_has_scheme(where) ? schema_of_url(call, where, error) : call_schema(call, where, error);
    if (!schema)
        return false;
    const char *sql =
        g_str_equal(call_word(call, 1), "-") ? read_standard_input(call->arena, error) : call_word(call, 1);
    Compiler compiler = {.project = call->project, .context = call->context, .catalog = call_catalog(call)};
    NativeRun native = {&compiler, call_pool(call), call->cancel, output_source, call};
    return sql && native_sql_run(&native, schema, sql, error);
}

const Command command_sql = {
    .usage = "SCHEMA SQL",
    .summary = "Run native SQL on a schema's server, or query files as tables",
    .details = "SQL may hold several statements; only queries print. With - it is read from standard input.\n"
               "A URL may stand for SCHEMA, and then needs no project.",
    .example = "weir sql dw 'select count(*) from orders'\n"
               "weir sql files 'select city, sum(amount) from sales group by 1' --format json\n"
               "weir sql duckdb:dw.duckdb - < setup.sql",
    .min_arguments = 2,
    .max_arguments = 2,
    .prints_rows = true,
    .run = run,
};
