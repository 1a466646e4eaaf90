#include "run/remote/remote.h"

#include "base/sleep.h"
#include "run/remote/client.h"
#include "run/variables.h"

#include <inttypes.h>

/* An agent that is restarted, or a line that drops, is waited for about this long. */
enum { RETRY_MILLISECONDS = 1000, MOST_RETRIES = 30 };

typedef struct {
    const SessionOptions *options;
    Summary *summary;
    Arena *arena;
    json_t *steps;    /* by number, as last told; the events begin anew on each connection */
    json_t *warnings; /* those that have been passed on */
    int64_t runs;
    int events;
    bool ended;
    const char *message;
} Watch;

static Counts counts_of(const json_t *object)
{
    return (Counts){member_integer(object, "inserted"), member_integer(object, "updated"),
                    member_integer(object, "deleted"), member_integer(object, "rejected"),
                    member_integer(object, "unchanged")};
}

static const json_t *step_numbered(const Watch *watch, int64_t number)
{
    g_autofree char *key = g_strdup_printf("%" PRId64, number);
    return json_object_get(watch->steps, key);
}

static void announce(const Watch *watch, const json_t *step, SessionEvent event)
{
    event.session = watch->summary->session;
    event.step = (int)member_integer(step, "step");
    event.name = member_text(step, "name");
    for (int64_t number = event.step, parent;
         (parent = member_integer(step_numbered(watch, number), "parent")) > 0 && parent < number; number = parent)
        event.depth++;
    if (watch->options->observe && event.name)
        watch->options->observe(watch->options->observer, &event);
}

static void read_step(Watch *watch, json_t *step)
{
    static const EventKind kinds[] = {EVENT_BEGAN, EVENT_ENDED, EVENT_ENDED, EVENT_ENDED, EVENT_SKIPPED, EVENT_BEGAN};
    Status status = status_named(member_text(step, "status"));
    const json_t *before = step_numbered(watch, member_integer(step, "step"));
    if (member_integer(step, "run") < watch->runs || (before && status_named(member_text(before, "status")) == status))
        return;
    json_object_set(watch->steps, json_text_in(watch->arena, json_object_get(step, "step")), step);
    watch->summary->steps += status_has_ended(status) && !member_integer(step, "parent");
    watch->summary->failed += status == STATUS_ERROR && !member_integer(step, "parent");
    watch->summary->skipped += status == STATUS_SKIPPED;
    announce(watch, step,
             (SessionEvent){.kind = kinds[status],
                            .message = member_text(step, "message"),
                            .seconds = json_number_value(json_object_get(step, "seconds")),
                            .status = status,
                            .counts = counts_of(step)});
}

/* A warning is a note, which is a task without a name. */
static void read_task(Watch *watch, const json_t *task)
{
    if (member_text(task, "name") || status_named(member_text(task, "status")) != STATUS_WARNING)
        return;
    g_autofree char *key =
        g_strdup_printf("%" PRId64 ".%" PRId64, member_integer(task, "step"), member_integer(task, "task"));
    if (!json_object_get(watch->warnings, key))
        announce(watch, step_numbered(watch, member_integer(task, "step")),
                 (SessionEvent){.kind = EVENT_WARNING, .message = member_text(task, "message")});
    json_object_set_new(watch->warnings, key, json_true());
}

static void read_event(void *data, const char *name, json_t *value)
{
    Watch *watch = data;
    const json_t *share = json_object_get(value, "share");
    watch->events++;
    if (g_str_equal(name, "session")) {
        watch->runs = member_integer(value, "runs") + (status_named(member_text(value, "status")) == STATUS_QUEUED);
    } else if (g_str_equal(name, "step") && member_integer(value, "step")) {
        read_step(watch, value);
    } else if (g_str_equal(name, "task")) {
        read_task(watch, value);
    } else if (g_str_equal(name, "progress")) {
        announce(watch, step_numbered(watch, member_integer(value, "step")),
                 (SessionEvent){.kind = EVENT_PROGRESS,
                                .rows = member_integer(value, "rows"),
                                .share = share ? json_number_value(share) : -1,
                                .seconds = json_number_value(json_object_get(value, "seconds"))});
    } else if (g_str_equal(name, "end")) {
        watch->ended = true;
        watch->message = arena_strdup(watch->arena, member_text(value, "message"));
        watch->summary->status = status_named(member_text(value, "status"));
        watch->summary->counts = counts_of(value);
        watch->summary->seconds = json_number_value(json_object_get(value, "seconds"));
    }
}

static const char *path_of(const Watch *watch, const char *rest)
{
    return arena_printf(watch->arena, "/sessions/%" PRId64 "%s", watch->summary->session, rest);
}

static bool follow(Client *client, const RemoteRun *run, Watch *watch, GError **error)
{
    GCancellable *cancel = watch->options->cancel;
    for (int retries = 0; !watch->ended;) {
        g_autoptr(GError) cause = NULL;
        if (g_cancellable_is_cancelled(cancel)) {
            bool now = !run->stop || *run->stop != STOP_AFTER_TASK;
            json_decref(client_call(client, path_of(watch, "/stop"), json_pack("{s:b}", "now", now), NULL));
            cancel = NULL;
        }
        watch->events = 0;
        client_follow(client, path_of(watch, "/events"), read_event, watch, cancel, &cause);
        retries = watch->events ? 0 : retries + 1;
        if (watch->ended || g_cancellable_is_cancelled(cancel))
            continue;
        if (retries > MOST_RETRIES || (retries && g_cancellable_is_cancelled(watch->options->cancel)) ||
            (cause && cause->domain != G_IO_ERROR))
            return fail(error, "lost sight of session %" PRId64 ", which may go on: %s", watch->summary->session,
                        cause ? cause->message : "the agent sends nothing");
        cancellable_sleep(cancel, RETRY_MILLISECONDS, NULL);
    }
    return true;
}

static json_t *variables_json(Arena *arena, const GPtrArray *assignments, GError **error)
{
    g_autoptr(json_t) variables = json_object();
    EACH(const char, assignment, assignments) {
        const char *value = assignment_value(assignment, error);
        if (!value)
            return NULL;
        json_object_set_new(variables, assignment_name(arena, assignment), text_to_json(value));
    }
    return g_steal_pointer(&variables);
}

static bool restart_if_failed(Client *client, const Watch *watch, json_t *variables, GError **error)
{
    g_autoptr(json_t) session = client_call(client, path_of(watch, "?tasks=false"), NULL, error);
    if (!session || status_named(member_text(session, "status")) != STATUS_ERROR)
        return session != NULL;
    g_autoptr(json_t) answer = client_call(client, path_of(watch, "/restart"),
                                           json_pack("{s:O, s:b}", "variables", variables, "here", true), error);
    return answer != NULL;
}

static bool start(Client *client, const RemoteRun *run, const Watch *watch, GError **error)
{
    const SessionOptions *options = watch->options;
    g_autoptr(json_t) variables = variables_json(watch->arena, options->variables, error);
    if (!variables)
        return false;
    json_t *body = json_pack("{s:o*, s:b, s:s*, s:O, s:s*, s:s*, s:s*, s:i, s:o*, s:s*, s:b}", "names",
                             run->names ? texts_to_json(run->names) : NULL, "all", !run->names, "context",
                             options->context, "variables", variables, "version", options->version, "session_name",
                             options->name, "keywords", options->keywords, "jobs", options->jobs, "log_level",
                             options->log_level ? json_integer(options->log_level - 1) : NULL, "key", run->key, "here",
                             !run->detached);
    g_autoptr(json_t) answer = client_call(client, "/sessions", body, error);
    watch->summary->session = member_integer(answer, "session");
    if (member_text(answer, "warning") && options->observe)
        options->observe(
            options->observer,
            &(SessionEvent){.kind = EVENT_WARNING, .name = "the agent", .message = member_text(answer, "warning")});
    return answer && (!run->restarts || restart_if_failed(client, watch, variables, error));
}

bool remote_run(const RemoteRun *run, const SessionOptions *options, Summary *summary, GError **error)
{
    *summary = (Summary){.status = STATUS_ERROR};
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(json_t) steps = json_object(), warnings = json_object();
    g_autoptr(Client) client = client_new(&run->agent, error);
    Watch watch = {.options = options, .summary = summary, .arena = arena, .steps = steps, .warnings = warnings};
    if (!client || !start(client, run, &watch, error))
        return false;
    if (run->detached)
        summary->status = STATUS_QUEUED;
    else if (!follow(client, run, &watch, error))
        return false;
    if (summary->status != STATUS_ERROR)
        return true;
    return g_cancellable_is_cancelled(options->cancel) ? fail_cancelled(error)
                                                       : fail(error, "%s", watch.message ? watch.message : "it failed");
}

const char *remote_own_instance(void)
{
    static char *instance;
    if (g_once_init_enter(&instance))
        g_once_init_leave(&instance, g_uuid_string_random());
    return instance;
}

bool remote_is_this_process(const AgentAddress *address)
{
    g_autoptr(Client) client = client_new(address, NULL);
    g_autoptr(json_t) answer = client ? client_call(client, "/me", NULL, NULL) : NULL;
    return g_strcmp0(member_text(answer, "instance"), remote_own_instance()) == 0;
}
