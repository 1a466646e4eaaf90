/* What the studio runs on a model: reverse-engineering and static control. */
#include "agent/api/common.h"
#include "agent/edition.h"
#include "run/check.h"
#include "run/reverse_schema.h"

typedef struct {
    const char *schema, *pattern;
    json_t *changes;
} Reversal;

static bool reverse_step(Step *step, void *data, GError **error)
{
    Reversal *reversal = data;
    const GPtrArray *changes = reverse_schema(step, reversal->schema, reversal->pattern, NULL, error);
    EACH(const char, change, changes)
        json_array_append_new(reversal->changes, text_to_json(change));
    return changes != NULL;
}

static bool reverse(Request *request, GError **error)
{
    g_autoptr(json_t) changes = json_array();
    Reversal reversal = {request_text(request, "schema"), request_text(request, "pattern"), changes};
    SessionOptions options;
    Summary summary;
    if (!request_options(request, &options, error) ||
        !project_schema(options.project, options.context, reversal.schema, NOWHERE, error) ||
        !session_run_work(&options, arena_printf(request->arena, "reverse %s", reversal.schema), reverse_step,
                          &reversal, &summary, error))
        return false;
    editions_refresh(request->agent->editions);
    return answer_json(request, json_pack("{s:I, s:s, s:O}", "session", (json_int_t)summary.session, "status",
                                          status_name(summary.status), "changes", changes));
}

static bool check_step(Step *step, void *name, GError **error)
{
    return check_run(step, name, false, error);
}

/* Violations fail the session, but are the answer that was asked for. */
static bool check(Request *request, GError **error)
{
    const char *name = request_text(request, "name");
    SessionOptions options;
    Summary summary;
    if (!request_options(request, &options, error))
        return false;
    if (!session_run_work(&options, arena_printf(request->arena, "check %.500s", name), check_step, (void *)name,
                          &summary, error) &&
        !summary.counts.rejected)
        return false;
    g_clear_error(error);
    return answer_json(request, json_pack("{s:I, s:I}", "session", (json_int_t)summary.session, "rejected",
                                          (json_int_t)summary.counts.rejected));
}

const RouteTable model_routes = {
    "models",
    (const Route[]){
        {"POST", "/api/v1/reverse", ROLE_DEVELOPER, "Describe a schema's datastores in its model",
         .body = "{schema: string, pattern?: string, context?: string}",
         .answer = "{session: integer, status: done|warning, changes: [string]}", .handle = reverse},
        {"POST", "/api/v1/check", ROLE_OPERATOR, "Check the stored rows of a datastore, or of a schema's model",
         .body = "{name: string, context?: string}", .answer = "{session: integer, rejected: integer}",
         .handle = check},
        {0},
    },
    NULL,
};
