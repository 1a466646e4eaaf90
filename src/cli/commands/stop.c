#include "cli/logs.h"
#include "cli/output.h"
#include "repo/sessions.h"
#include "tools/tool.h"

#include <inttypes.h>

enum { PAUSE_MILLISECONDS = 20, MOST_PAUSES = 500 };

static gboolean now;

static bool run(Call *call, GError **error)
{
    int64_t id = 0;
    g_autoptr(Repository) repository = call_session_id(call, &id, error) ? log_open(call, false, error) : NULL;
    const SessionRecord *session = repository ? repository_session(repository, call->arena, id, error) : NULL;
    if (session && status_has_ended(session->status))
        return fail(error, "session %" PRId64 " is not running: it has ended as %s", id, status_name(session->status));
    if (!session || !repository_request_stop(repository, id, now ? STOP_NOW : STOP_AFTER_TASK, error))
        return false;
    for (int i = 0; i < MOST_PAUSES && session && session->status == STATUS_RUNNING; i++)
        session = cancellable_sleep(call->cancel, PAUSE_MILLISECONDS, error)
                      ? repository_session(repository, call->arena, id, error)
                      : NULL;
    if (!session)
        return false;
    if (session->status == STATUS_RUNNING)
        output_message("Session %" PRId64 " %s", id,
                       now ? "is rolling back" : "will stop after its running task; --now stops it at once");
    else if (session->status == STATUS_ERROR)
        output_message("Session %" PRId64 " has stopped%s", id,
                       session->request ? "; `weir restart` goes on with it" : "");
    else
        output_message("Session %" PRId64 " finished before it could stop", id);
    return true;
}

const Command command_stop = {
    .usage = "ID",
    .summary = "Stop a running session and its children",
    .details = "It stops after the running task, or at once if that only waits. Open transactions roll back, and no\n"
               "failure handler runs. The command waits up to ten seconds for the end.",
    .example = "weir stop 42\nweir stop 42 --now",
    .min_arguments = 1,
    .max_arguments = 1,
    .options =
        (const GOptionEntry[]){{"now", 0, 0, G_OPTION_ARG_NONE, &now, "Interrupt the running statements", NULL}, {0}},
    .run = run,
};
