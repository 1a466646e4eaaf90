/* A child that runs on another agent has a stand-in here: a child session whose one step follows it. So it is waited
 * for, stopped and restarted as any other, whether or not the two share a repository. */
#include "run/remote/remote.h"
#include "run/session/state.h"

#include <inttypes.h>

struct Elsewhere {
    const char *agent;
    RemoteRun run;
    SessionOptions options;
};

Session *stand_in_begin(Runtime *runtime, const SessionRequest *request, const ScenarioStart *start,
                        const AgentAddress *address, const SessionRecord *first, GError **error)
{
    SessionRequest own = *request;
    own.project = request->parent->compiler.project;
    own.context = request->parent->compiler.context;
    own.version = NULL;
    own.variables = NULL;
    own.restartable = false;
    Session *session = session_begin(runtime, &own, error);
    if (!session)
        return NULL;
    Arena *arena = session->arena;
    Elsewhere elsewhere = {
        arena_strdup(arena, start->agent),
        {{arena_strdup(arena, address->url), arena_strdup(arena, address->token), arena_strdup(arena, address->ca)},
         session->names,
         .key = arena_strdup(arena, first ? first->guid : session->record.guid),
         .restarts = first != NULL,
         .stop = &session->stop},
        {.context = arena_strdup(arena, start->context),
         .variables = texts_copied(arena, start->variables),
         .version = arena_strdup(arena, start->version),
         .name = arena_strdup(arena, start->session_name),
         .keywords = session->record.keywords,
         .log_level = start->log_level + 1}};
    session->elsewhere = ARENA_COPY(arena, Elsewhere, &elsewhere);
    return session;
}

static bool follow(Step *step, void *data, GError **error)
{
    Elsewhere *elsewhere = data;
    elsewhere->options.cancel = step->cancel;
    /* The other agent may need the database files that this process has open. */
    step_let_go(step);
    step_set_only_waits(step, true);
    Summary summary;
    bool done = remote_run(&elsewhere->run, &elsewhere->options, &summary, error);
    if (summary.session)
        step_note(step, "session %" PRId64 " on the agent %s", summary.session, elsewhere->agent);
    step->counts = summary.counts;
    if (summary.status == STATUS_WARNING && !summary.counts.rejected)
        step_warn(step, "session %" PRId64 " on the agent %s ended as a warning", summary.session, elsewhere->agent);
    return done;
}

bool stand_in_run(Session *session, Summary *summary, GError **error)
{
    g_autofree char *name = g_strdup_printf("%s on %s", session->record.name, session->elsewhere->agent);
    GError *failure = NULL;
    step_run(session, NULL,
             &(StepRequest){.name = name, .kind = "agent", .visit = 1, .work = follow, .data = session->elsewhere},
             NULL, &failure);
    return session_end(session, failure, summary, error);
}
