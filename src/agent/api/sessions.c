/* Starts, lists, shows, stops and restarts sessions. */
#include "agent/api/common.h"
#include "agent/dispatcher.h"
#include "agent/edition.h"
#include "agent/tickets.h"
#include "base/names.h"

#include <inttypes.h>

enum {
    USUAL_PAGE = 50,
    MOST_PAGE = 1000,
    MOST_WAIT_SECONDS = 50,
    LOOK_MILLISECONDS = 100,
    MOST_LABEL = 500,
    MOST_NAMES = 10000
};

static bool check_taking_work(Request *request, GError **error)
{
    return !request->agent->stopping || refuse(request, error, 503, "the agent is stopping, and starts nothing more");
}

static bool read_names(Request *request, Order *order, GError **error)
{
    const json_t *names = json_object_get(request->json, "names");
    const char *name = request_text(request, "name");
    if ((name != NULL) + (json_array_size(names) > 0) + request_flag(request, "all") != 1)
        return fail_at(error, NOWHERE, "say what to run with one of name, names and all");
    if (json_array_size(names) > MOST_NAMES)
        return fail_at(error, NOWHERE, "a session runs at most %d names", MOST_NAMES);
    if (!request_flag(request, "all"))
        order->names = name ? LIST_OF(request->arena, name) : texts_from_json(request->arena, names);
    return true;
}

static bool read_options(Request *request, SessionOptions *options, GError **error)
{
    static const char *const labels[] = {"session_name", "keywords", "key"};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        if (request_text(request, labels[i]) && strlen(request_text(request, labels[i])) > MOST_LABEL)
            return fail_at(error, NOWHERE, "%s has at most %d bytes", labels[i], MOST_LABEL);
    if (g_strcmp0(request_text(request, "key"), "") == 0)
        return fail_at(error, NOWHERE, "key is empty: give each run its own, or leave it out");
    int64_t jobs = request_integer(request, "jobs", 0), level = request_integer(request, "log_level", 5);
    if (jobs < 0 || jobs > G_MAXINT16 || level < 0 || level > 6)
        return fail_at(error, NOWHERE, "log_level is from 0 to 6, and jobs from 0 to %d", G_MAXINT16);
    *options = (SessionOptions){.variables = request_variables(request, error),
                                .version = request_text(request, "version"),
                                .name = request_text(request, "session_name"),
                                .keywords = request_text(request, "keywords"),
                                .jobs = (int)jobs,
                                .log_level = (int)level + 1};
    options->project = options->variables ? request_latest(request, &options->context, error) : NULL;
    return options->project != NULL;
}

static bool answer_queued(Request *request, int64_t session)
{
    dispatcher_wake(request->agent->dispatcher);
    answer_header(request, "Location", arena_printf(request->arena, "/api/v1/sessions/%" PRId64, session));
    bool is_stale = !editions_check(request->agent->editions, NULL);
    return answer_json(
        request, json_pack("{s:I, s:s*}", "session", (json_int_t)session, "warning",
                           is_stale ? "the project's files have mistakes, so their last good version runs" : NULL));
}

/* The session that a key has found must not pass for other work, which would then never be done. */
static bool check_key(Request *request, const QueueEntry *entry, int64_t id, GError **error)
{
    if (!entry->key)
        return true;
    const GPtrArray *found =
        repository_sessions(request_repository(request), request->arena, &(SessionFilter){.id = id}, error);
    EACH(const SessionRecord, session, found)
        if (!name_equal(session->name, entry->name) || !name_equal(session->context, entry->context))
            return refuse(request, error, 409, "that key belongs to session %" PRId64 ", which is %s in the context %s",
                          id, session->name, session->context);
    return found != NULL;
}

static bool start(Request *request, GError **error)
{
    Order order = {0};
    QueueEntry entry = {
        .caller = request->user, .key = request_text(request, "key"), .pinned = request_flag(request, "here")};
    if (!check_taking_work(request, error) || !read_names(request, &order, error) ||
        !read_options(request, &order.options, error) ||
        !ticket_prepare(request->agent, request->arena, &order, &entry, error))
        return false;
    g_autoptr(GError) cause = NULL;
    int64_t session = repository_enqueue(request_repository(request), &entry, &cause);
    if (!session)
        return refuse(request, error, 503, "%s", cause->message);
    return check_key(request, &entry, session, error) && answer_queued(request, session);
}

static bool restart(Request *request, GError **error)
{
    const SessionRecord *session =
        check_taking_work(request, error) ? request_session(request, request->arena, error) : NULL;
    if (!session)
        return false;
    if (session->status != STATUS_ERROR)
        return refuse(request, error, 409, "session %" PRId64 " is %s, and only one that failed can be restarted",
                      session->id, status_name(session->status));
    if (session->runs && !session->request)
        return refuse(request, error, 409, "session %" PRId64 " cannot be restarted: give its command again",
                      session->id);
    const GPtrArray *variables = request_variables(request, error);
    Project *project = variables ? request_latest(request, &(const char *){NULL}, error) : NULL;
    QueueEntry entry = {.caller = request->user, .pinned = request_flag(request, "here")};
    return project &&
           ticket_prepare_restart(request->agent, request->arena, project, session, variables, &entry, error) &&
           repository_requeue(request_repository(request), session->id, &entry, error) &&
           answer_queued(request, session->id);
}

static bool stop(Request *request, GError **error)
{
    const SessionRecord *session = request_session(request, request->arena, error);
    if (session && status_has_ended(session->status))
        return refuse(request, error, 409, "session %" PRId64 " is not running: it has ended as %s", session->id,
                      status_name(session->status));
    return session &&
           repository_request_stop(request_repository(request), session->id,
                                   request_flag(request, "now") ? STOP_NOW : STOP_AFTER_TASK, error) &&
           answer_json(request, json_pack("{s:I}", "session", (json_int_t)session->id));
}

static bool read_time(const Request *request, const char *name, int64_t *time, GError **error)
{
    const char *text = request_text(request, name);
    if (!text)
        return true;
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(
        strpbrk(text, "T ") ? text : arena_printf(request->arena, "%sT00:00:00", text), utc);
    if (!moment)
        return fail_at(error, NOWHERE, "%s is a time such as 2024-05-01 or 2024-05-01T12:00:00Z", name);
    *time = MAX(g_date_time_to_unix(moment) * G_USEC_PER_SEC + g_date_time_get_microsecond(moment), 1);
    return true;
}

static json_t *sessions_json(const GPtrArray *sessions)
{
    json_t *list = json_array();
    EACH(const SessionRecord, session, sessions)
        json_array_append_new(list, session_json(session));
    return list;
}

static bool list(Request *request, GError **error)
{
    int64_t limit = request_limit(request, USUAL_PAGE, MOST_PAGE, error);
    SessionFilter filter = {.before = MAX(request_integer(request, "before", 0), 0),
                            .parent = request_integer(request, "parent", 0),
                            .roots = request_flag(request, "roots"),
                            .name = request_text(request, "name"),
                            .context = request_text(request, "context"),
                            .status = request_text(request, "status"),
                            .schedule = request_text(request, "schedule"),
                            .limit = limit + 1};
    if (!limit || !read_time(request, "from", &filter.from, error) ||
        !read_time(request, "until", &filter.until, error))
        return false;
    GPtrArray *sessions = repository_sessions(request_repository(request), request->arena, &filter, error);
    if (!sessions)
        return false;
    const SessionRecord *last = sessions->len > limit ? sessions->pdata[limit - 1] : NULL;
    g_ptr_array_set_size(sessions, (int)MIN(sessions->len, limit));
    return answer_json(request, json_pack("{s:o, s:o}", "sessions", sessions_json(sessions), "next",
                                          last ? json_integer(last->id) : json_null()));
}

static json_t *tasks_json(Request *request, int64_t session, int step, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *tasks = repository_tasks(request_repository(request), arena, session, step, error);
    json_t *list = tasks ? json_array() : NULL;
    EACH(const TaskRecord, task, tasks)
        json_array_append_new(list, task_json(task));
    return list;
}

static bool add_steps(Request *request, int64_t session, json_t *object, GError **error)
{
    const GPtrArray *steps = repository_steps(request_repository(request), request->arena, session, error);
    bool with_tasks = g_strcmp0(request_text(request, "tasks"), "false") != 0;
    json_t *list = json_array();
    json_object_set_new(object, "steps", list);
    EACH(const StepRecord, step, steps) {
        json_array_append_new(list, step_json(step));
        if (with_tasks && json_object_set_new(json_array_get(list, step_index), "tasks",
                                              tasks_json(request, session, step->number, error)) != 0)
            return false;
    }
    return steps != NULL;
}

static bool wait_for_end(Request *request, GError **error)
{
    int64_t seconds = request_integer(request, "wait", 0);
    if (seconds < 0 || seconds > MOST_WAIT_SECONDS)
        return fail_at(error, NOWHERE, "wait is from 0 to %d seconds", MOST_WAIT_SECONDS);
    int64_t deadline = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;
    while (g_get_monotonic_time() < deadline && !g_cancellable_is_cancelled(request->cancel)) {
        g_autoptr(Arena) arena = arena_new();
        int seen = dispatcher_changes(request->agent->dispatcher);
        const SessionRecord *session = request_session(request, arena, error);
        if (!session || status_has_ended(session->status))
            return session != NULL;
        dispatcher_await(request->agent->dispatcher, seen, LOOK_MILLISECONDS);
    }
    return true;
}

static bool show(Request *request, GError **error)
{
    const SessionRecord *session =
        wait_for_end(request, error) ? request_session(request, request->arena, error) : NULL;
    if (!session)
        return false;
    g_autoptr(json_t) object = session_json(session);
    const GPtrArray *children = repository_sessions(request_repository(request), request->arena,
                                                    &(SessionFilter){.parent = session->id, .limit = MOST_PAGE}, error);
    json_object_set_new(object, "children", sessions_json(children));
    return children && add_steps(request, session->id, object, error) && answer_json(request, json_incref(object));
}

static bool show_tasks(Request *request, GError **error)
{
    const SessionRecord *session = request_session(request, request->arena, error);
    json_t *tasks = session ? tasks_json(request, session->id, (int)request_integer(request, "step", 0), error) : NULL;
    return tasks && answer_json(request, json_pack("{s:o}", "tasks", tasks));
}

#define STATUSES "queued|running|done|warning|error|skipped"
#define OUTCOME "status: " STATUSES ", began?: string, ended?: string, seconds?: number, message?: string"
#define COUNTS "inserted: integer, updated: integer, deleted: integer, rejected: integer, unchanged: integer"

const RouteTable session_routes = {
    "sessions",
    (const Route[]){
        {"POST", "/api/v1/sessions", ROLE_OPERATOR, "Queue a session",
         .body = "{name?: string, names?: [string], all?: boolean, context?: string, variables?: object,"
                 " version?: string, session_name?: string, keywords?: string, jobs?: integer, log_level?: integer,"
                 " key?: string, here?: boolean}",
         .answer = "Queued", .handle = start},
        {"GET", "/api/v1/sessions", ROLE_VIEWER, "List sessions, the latest first; `next` is the next page's `before`",
         .query = "{status?: " STATUSES ", name?: string, context?: string, schedule?: string, parent?: integer,"
                  " roots?: boolean, from?: string, until?: string, before?: integer, limit?: integer}",
         .answer = "{sessions: [Session], next?: integer}", .handle = list},
        {"GET", "/api/v1/sessions/{id}", ROLE_VIEWER,
         "A session with its steps, tasks and children, after waiting up to `wait` seconds for its end",
         .query = "{wait?: integer, tasks?: boolean}", .answer = "Session", .handle = show},
        {"GET", "/api/v1/sessions/{id}/steps/{step}/tasks", ROLE_VIEWER, "The tasks of one step",
         .answer = "{tasks: [Task]}", .handle = show_tasks},
        {"POST", "/api/v1/sessions/{id}/stop", ROLE_OPERATOR, "Stop a session after its running task, or at once",
         .body = "{now?: boolean}", .answer = "{session: integer}", .handle = stop},
        {"POST", "/api/v1/sessions/{id}/restart", ROLE_OPERATOR, "Queue a failed session, to go on where it failed",
         .body = "{variables?: object, here?: boolean}", .answer = "Queued", .handle = restart},
        {"GET", "/api/v1/sessions/{id}/events", ROLE_VIEWER,
         "A session's log from its start, as the events session, step, task, progress and end",
         .query = "{tasks?: boolean}", .produces = "text/event-stream", .streams = true, .handle = follow_session},
        {"GET", "/api/v1/events", ROLE_VIEWER, "The events session and project, when one changes",
         .produces = "text/event-stream", .streams = true, .handle = follow_agent},
        {0},
    },
    (const Shape[]){
        {"Queued", "{session: integer, warning?: string}"},
        {"Session", "{session: integer, name: string, context: string, version?: string, keywords?: string,"
                    " parent?: integer, runs: integer, restartable: boolean, agent?: string, caller?: string,"
                    " schedule?: string, queued?: string, " OUTCOME ", " COUNTS ", steps?: [Step],"
                    " children?: [Session]}"},
        {"Step", "{step: integer, parent?: integer, name: string, kind?: string, path?: string, run: integer,"
                 " attempt: integer, " OUTCOME ", " COUNTS ", tasks?: [Task]}"},
        {"Task", "{step: integer, task: integer, name?: string, server?: string, code?: string, source_server?: string,"
                 " source_code?: string, rows: integer, " OUTCOME "}"},
        {0},
    },
};
