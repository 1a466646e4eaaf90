/* OdiPurgeLog */
#include "repo/sessions.h"
#include "tools/tool.h"

#include <inttypes.h>

static bool purge_log(ToolCall *call, GError **error)
{
    static const Status statuses[] = {STATUS_DONE, STATUS_WARNING, STATUS_ERROR};
    int status = tool_choice(call, "SESSION_STATUS", -1);
    SessionFilter filter = {.name = tool_given(call, tool_given(call, "SESSION_NAME") ? "SESSION_NAME" : "NAME"),
                            .context = tool_given(call, "CONTEXT_CODE"),
                            .status = status < 0 ? NULL : status_name(statuses[status]),
                            .until = INT64_MAX};
    if (!tool_moment(call, "FROMDATE", &filter.from, error) || !tool_moment(call, "TODATE", &filter.until, error))
        return false;
    /* To the filter, 0 is no limit. */
    filter.until = MAX(filter.until, 1);
    GPtrArray *sessions = repository_sessions(call->repository, call->arena, &filter, error);
    if (!sessions)
        return false;
    g_ptr_array_remove_range(sessions, 0, (guint)MIN(tool_integer(call, "COUNT", 0), sessions->len));
    bool purged = repository_purge(call->repository, sessions, &call->rows, error);
    if (purged)
        tool_note(call, "purged %" PRId64 " sessions", call->rows);
    return purged;
}

const Tool tool_purge_log = {
    .name = "OdiPurgeLog",
    .summary = "Delete sessions from the log",
    .parameters =
        (const ToolParameter[]){
            {.name = "COUNT", .kind = PARAMETER_INTEGER},
            {.name = "FROMDATE"},
            {.name = "TODATE"},
            {.name = "CONTEXT_CODE"},
            {.name = "SESSION_NAME"},
            {.name = "NAME"},
            {.name = "SESSION_STATUS", .kind = PARAMETER_CHOICE, .choices = (const char *const[]){"D", "M", "E", NULL}},
            {.name = "PURGE_TYPE", .kind = PARAMETER_CHOICE, .choices = (const char *const[]){"SESSION", "ALL", NULL}},
            {.name = "PURGE_REPORTS", .kind = PARAMETER_FLAG},
            {0}},
    .run = purge_log,
};
