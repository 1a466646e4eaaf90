/* OdiStartScen and OdiWaitForChildSession */
#include "base/names.h"
#include "repo/sessions.h"
#include "tools/tool.h"

#include <inttypes.h>
#include <string.h>

enum { HIGHEST_LOG_LEVEL = 6, DEFAULT_LOG_LEVEL = 5 };

static bool start_scenario(ToolCall *call, GError **error)
{
    const char *version = tool_given(call, "SCEN_VERSION");
    ScenarioStart start = {.name = tool_text(call, "SCEN_NAME", NULL),
                           .version = version ? version : "-1",
                           .context = tool_context(call),
                           .session_name = tool_given(call, "SESSION_NAME"),
                           .keywords = tool_given(call, "KEYWORDS"),
                           .agent = tool_given(call, "AGENT_CODE"),
                           .log_level = (int)MIN(tool_integer(call, "LOG_LEVEL", DEFAULT_LOG_LEVEL), HIGHEST_LOG_LEVEL),
                           .variables = call->variables,
                           .synchronous = tool_choice(call, "SYNC_MODE", 0) == 0};
    return call->host->start_scenario(call, &start, error);
}

const Tool tool_start_scenario = {
    .name = "OdiStartScen",
    .summary = "Start a scenario as a child session",
    .parameters =
        (const ToolParameter[]){
            {.name = "SCEN_NAME", .required = true},
            {.name = "SCEN_VERSION"},
            {.name = "CONTEXT"},
            {.name = "AGENT_CODE"},
            {.name = "SYNC_MODE", .kind = PARAMETER_CHOICE, .choices = (const char *const[]){"1", "2", NULL}},
            {.name = "LOG_LEVEL", .kind = PARAMETER_INTEGER},
            {.name = "SESSION_NAME"},
            {.name = "KEYWORDS"},
            {0}},
    .takes_variables = true,
    .minds_children = true,
    .run = start_scenario,
};

/* Both are lists with commas. */
static bool shares_keyword(const char *wanted, const char *keywords)
{
    g_auto(GStrv) sought = g_strsplit(wanted, ",", -1);
    g_auto(GStrv) present = g_strsplit(keywords ? keywords : "", ",", -1);
    for (char **word = sought; *word; word++)
        for (char **other = present; *other; other++)
            if (name_equal(g_strstrip(*word), g_strstrip(*other)))
                return true;
    return !*sought;
}

/* It is of an attempt that has been repeated since, or of an earlier run whose step this run has not reached. */
static bool is_outdated(const ToolCall *call, const SessionRecord *child)
{
    if (child->status == STATUS_RUNNING)
        return false;
    return !child->origin || (child->parent == call->step->session && child->ended < call->step->run_began &&
                              child->status == STATUS_ERROR);
}

static GPtrArray *find_children(const ToolCall *call, Arena *arena, const char *status, GError **error)
{
    SessionFilter filter = {.parent = tool_integer(call, "PARENT_SESS_NO", call->step->session),
                            .name = tool_given(call, "SESSION_NAME_FILTER"),
                            .status = status};
    GPtrArray *children = repository_sessions(call->repository, arena, &filter, error);
    for (guint i = list_length(children); i-- > 0;) {
        const SessionRecord *child = children->pdata[i];
        if (!shares_keyword(tool_text(call, "SESSION_KEYWORDS", ""), child->keywords) || is_outdated(call, child))
            g_ptr_array_remove_index(children, i);
    }
    return children;
}

static bool judge_children(ToolCall *call, int64_t most_errors, GError **error)
{
    const GPtrArray *children = find_children(call, call->arena, NULL, error);
    GPtrArray *failed = arena_list(call->arena);
    EACH(const SessionRecord, child, children)
        if (child->status == STATUS_ERROR)
            list_add(failed, arena_printf(call->arena, "%" PRId64, child->id));
    call->rows = list_length(children);
    if (!failed->len)
        return children != NULL;
    const char *message = arena_printf(call->arena, "%u of %u child sessions failed: %s", failed->len, children->len,
                                       arena_join(call->arena, failed, ", "));
    if (most_errors < 0 ? failed->len == children->len : most_errors && failed->len >= most_errors)
        return fail(error, "%s", message);
    call->host->excuse(call, message);
    return true;
}

static bool wait_for_children(ToolCall *call, GError **error)
{
    enum { LONGEST_PAUSE = 50 };
    const char *limit = tool_given(call, "MAX_CHILD_ERROR");
    gint64 most_errors = limit ? -1 : 0;
    if (limit && !name_equal(limit, "ALL") && !g_ascii_string_to_signed(limit, 10, 0, G_MAXINT, &most_errors, NULL))
        return fail_at(error, call->place, "-MAX_CHILD_ERROR is a number or ALL, not \"%s\"", limit);
    for (int pause = 1;; pause = MIN(pause * 2, LONGEST_PAUSE)) {
        g_autoptr(Arena) arena = arena_new();
        const GPtrArray *running = find_children(call, arena, status_name(STATUS_RUNNING), error);
        if (!list_length(running))
            return running && judge_children(call, most_errors, error);
        if (!cancellable_sleep(call->cancel, pause, error))
            return false;
    }
}

const Tool tool_wait_for_children = {
    .name = "OdiWaitForChildSession",
    .summary = "Wait until the child sessions have ended",
    .parameters = (const ToolParameter[]){{.name = "PARENT_SESS_NO", .kind = PARAMETER_INTEGER},
                                          {.name = "POLL_INT", .kind = PARAMETER_INTEGER},
                                          {.name = "SESSION_NAME_FILTER"},
                                          {.name = "SESSION_KEYWORDS"},
                                          {.name = "MAX_CHILD_ERROR"},
                                          {0}},
    .only_waits = true,
    .minds_children = true,
    .run = wait_for_children,
};
