/* The ways in which a session starts: by a command, by a restart, and as the child of another. */
#include "base/digest.h"
#include "base/names.h"
#include "drivers/live_catalog.h"
#include "run/remote/remote.h"
#include "run/runnable.h"
#include "run/scenario.h"
#include "run/session/state.h"

#include <inttypes.h>

enum { ORIGIN_DIGITS = 16 };

/* Sets the request's project and version. Without a scenario, the project is `current`. */
static bool choose_project(Runtime *runtime, Arena *arena, Project *current, const char *name, SessionRequest *request,
                           GError **error)
{
    request->project = current;
    if (!request->version)
        return true;
    const Scenario *scenario = NULL;
    if (!scenario_find(arena, current, name, request->version, &scenario, error))
        return false;
    request->version = scenario ? scenario->version : NULL;
    if (!scenario)
        return true;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&runtime->lock);
    request->project = g_hash_table_lookup(runtime->scenarios, scenario->file);
    if (!request->project && (request->project = scenario_open(runtime->options->project, scenario, error)))
        g_hash_table_insert(runtime->scenarios, g_strdup(scenario->file), request->project);
    return request->project != NULL;
}

static SessionRequest request_of(const SessionOptions *options)
{
    return (SessionRequest){.project = options->project,
                            .context = options->context,
                            .version = options->version,
                            .variables = options->variables,
                            .keywords = options->keywords,
                            .log_level = options->log_level - 1};
}

static Session *begin_checked(Runtime *runtime, const SessionRequest *request, GError **error)
{
    const char *context = project_context(request->project, request->context, error);
    return context && jobs_check(request->project, context, request->names, error)
               ? session_begin(runtime, request, error)
               : NULL;
}

static bool check_version(const SessionOptions *options, const GPtrArray *names, GError **error)
{
    return !options->version || list_length(names) == 1 ||
           fail_at(error, NOWHERE, "a version is of one scenario: name just that one");
}

const char *session_name(Arena *arena, const GPtrArray *names)
{
    return names ? arena_join(arena, names, " ") : "--all";
}

bool session_check(const SessionOptions *options, const GPtrArray *names, GPtrArray *open, GPtrArray *secret,
                   GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const Scenario *scenario = NULL;
    if (!check_version(options, names, error) ||
        (options->version &&
         !scenario_find(arena, options->project, names->pdata[0], options->version, &scenario, error)))
        return false;
    g_autoptr(Project) frozen = scenario ? scenario_open(options->project, scenario, error) : NULL;
    Project *project = scenario ? frozen : options->project;
    const char *context = project ? project_context(project, options->context, error) : NULL;
    g_autoptr(Variables) variables = context ? variables_new(project, context) : NULL;
    if (!context || !jobs_check(project, context, names, error) ||
        !variables_give(variables, options->variables, error))
        return false;
    EACH(const char, assignment, options->variables) {
        const char *name = assignment_name(arena, assignment);
        list_add(variable_find(project, name, NOWHERE, NULL)->secret ? secret : open, assignment);
    }
    return true;
}

bool session_run(const SessionOptions *options, const GPtrArray *names, Summary *summary, GError **error)
{
    *summary = (Summary){.status = STATUS_ERROR};
    Runtime runtime;
    if (!check_version(options, names, error) || !runtime_open(&runtime, options, true, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    SessionRequest request = request_of(options);
    request.names = names;
    request.name = session_name(arena, names);
    request.restartable = repository_is_lasting(runtime.repository);
    bool chosen = choose_project(&runtime, arena, options->project, request.name, &request, error);
    request.name = options->name ? options->name : request.name;
    Session *session = chosen ? begin_checked(&runtime, &request, error) : NULL;
    bool done = session && session_run_jobs(session, summary, error);
    runtime_close(&runtime);
    return done;
}

bool session_run_work(const SessionOptions *options, const char *name, StepWork work, void *data, Summary *summary,
                      GError **error)
{
    *summary = (Summary){.status = STATUS_ERROR};
    Runtime runtime;
    if (!runtime_open(&runtime, options, true, error))
        return false;
    SessionRequest request = request_of(options);
    request.name = name;
    Session *session = session_begin(&runtime, &request, error);
    GError *failure = NULL;
    if (session)
        step_run(session, NULL, &(StepRequest){.name = name, .kind = "command", .visit = 1, .work = work, .data = data},
                 NULL, &failure);
    bool done = session && session_end(session, failure, summary, error);
    runtime_close(&runtime);
    return done;
}

static const SessionRecord *session_to_restart(const Runtime *runtime, Arena *arena, int64_t id, GError **error)
{
    Repository *repository = runtime->repository;
    SessionFilter latest_failed = {.roots = true, .restartable = true, .status = status_name(STATUS_ERROR), .limit = 1};
    const GPtrArray *failed = id ? NULL : repository_sessions(repository, arena, &latest_failed, error);
    if (failed && !failed->len)
        fail_at(error, NOWHERE, "there is no failed session to restart");
    if (!id)
        return list_length(failed) ? failed->pdata[0] : NULL;
    const SessionRecord *record = repository_session(repository, arena, id, error);
    if (record && record->status != (runtime->options->queued ? STATUS_QUEUED : STATUS_ERROR))
        fail_at(error, NOWHERE, "session %" PRId64 " %s", id,
                status_has_ended(record->status) ? "did not fail"
                                                 : arena_printf(arena, "is %s", status_name(record->status)));
    else if (record && !record->request)
        fail_at(error, NOWHERE, "session %" PRId64 " cannot be restarted: give its command again", id);
    else
        return record;
    return NULL;
}

/* A session may have been given a name of its own, so the scenario's is read from its request. */
static Session *resume(Runtime *runtime, Arena *arena, const SessionRecord *record, SessionRequest *request,
                       GError **error)
{
    g_autoptr(json_t) asked = json_loads(record->request, 0, NULL);
    const char *name = json_string_value(json_array_get(json_object_get(asked, "names"), 0));
    request->version = record->version;
    return choose_project(runtime, arena, request->project, name, request, error)
               ? session_resume(runtime, record, request, error)
               : NULL;
}

bool session_restart(const SessionOptions *options, int64_t id, Summary *summary, GError **error)
{
    *summary = (Summary){.status = STATUS_ERROR};
    Runtime runtime;
    if (!runtime_open(&runtime, options, false, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    SessionRequest request = request_of(options);
    const SessionRecord *record = session_to_restart(&runtime, arena, id, error);
    Session *session = record ? resume(&runtime, arena, record, &request, error) : NULL;
    bool done = session && session_run_jobs(session, summary, error);
    runtime_close(&runtime);
    return done;
}

/* Names a call so that the same one of a later run finds its child. */
static const char *origin_of(Step *step, const ScenarioStart *start)
{
    StepState *state = step->state;
    /* Only a procedure makes several calls. A package's one call stays the same when its values change. */
    const GPtrArray *values = g_str_equal(state->record.kind, "procedure") ? start->variables : NULL;
    const char *call = arena_printf(step->arena, "%s %s", start->name, arena_join(step->arena, values, " "));
    char *digest = (char *)digest_in(step->arena, call, ORIGIN_DIGITS);
    state->started = state->started ? state->started : arena_map(step->arena, g_str_hash, g_str_equal);
    int *count = g_hash_table_lookup(state->started, digest);
    if (!count)
        g_hash_table_insert(state->started, digest, count = ARENA_NEW(step->arena, int));
    return arena_printf(step->arena, "%s/%s#%d", state->record.path, digest, ++*count);
}

/* One that weir.yaml lacks leaves the child here, so that a project from ODI runs before its agents are set up. */
static bool find_agent(Step *step, const ScenarioStart *start, AgentAddress *address, GError **error)
{
    if (!start->agent || name_equal(start->agent, step->session->runtime->options->agent))
        return true;
    if (!project_agent(step->compiler.project, step->arena, start->agent, address, error))
        return false;
    if (!address->url)
        step_note(step, "weir.yaml has no agent %s, so the child runs in this process", start->agent);
    /* In their own agent's queue, children would wait for the places that their parents hold. */
    else if (step->session->runtime->options->agent && remote_is_this_process(address))
        *address = (AgentAddress){0};
    return true;
}

/* *child stays NULL where an earlier run has dealt with it. */
static bool start_child(Step *step, const ScenarioStart *start, Session **child, GError **error)
{
    Session *session = step->session;
    Runtime *runtime = session->runtime;
    /* A scenario holds what it starts, for where nothing else is built. */
    bool is_here = !g_str_equal(start->version, "-1") || runnable_find(session->project, start->name, NOWHERE, NULL);
    SessionRequest request = {.project = is_here ? session->project : runtime->options->project,
                              .context = start->context,
                              .name = start->session_name ? start->session_name : start->name,
                              .version = start->version,
                              .names = LIST_OF(step->arena, start->name),
                              .variables = start->variables,
                              .keywords = start->keywords,
                              .log_level = start->log_level,
                              .restartable = session->record.request != NULL,
                              .parent = step,
                              .origin = origin_of(step, start),
                              .outlives_step = !start->synchronous};
    SessionFilter filter = {.parent = step->session_id, .origin = request.origin};
    const GPtrArray *found = repository_sessions(runtime->repository, step->arena, &filter, error);
    const SessionRecord *earlier = list_length(found) ? found->pdata[0] : NULL;
    if (earlier && !status_has_ended(earlier->status) && start->synchronous)
        return fail(error, "its child, session %" PRId64 ", is running in another process", earlier->id);
    if (!found || (earlier && earlier->status != STATUS_ERROR))
        return found != NULL;
    AgentAddress agent = {0};
    if (!find_agent(step, start, &agent, error))
        return false;
    if (agent.url)
        *child = stand_in_begin(runtime, &request, start, &agent, earlier ? found->pdata[found->len - 1] : NULL, error);
    else if (earlier && earlier->request)
        *child = resume(runtime, step->arena, earlier, &request, error);
    else if (choose_project(runtime, step->arena, request.project, start->name, &request, error))
        *child = begin_checked(runtime, &request, error);
    return *child != NULL;
}

static bool run_child(Session *child, Summary *summary, GError **error)
{
    return (child->elsewhere ? stand_in_run : session_run_jobs)(child, summary, error);
}

static void *run_alone(void *data)
{
    Session *child = data;
    Runtime *runtime = child->runtime;
    g_autofree char *name = g_strdup_printf("session %" PRId64 " (%s)", child->record.id, child->record.name);
    SessionEvent event = {.kind = EVENT_WARNING, .session = child->record.id, .name = name, .depth = child->depth};
    g_autoptr(GError) failure = NULL;
    if (run_child(child, &(Summary){0}, &failure))
        return NULL;
    event.message = failure->message;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&runtime->lock);
    runtime_announce(runtime, &event);
    return NULL;
}

static bool run_inside(Step *step, Session *child, GError **error)
{
    Summary summary;
    bool done = run_child(child, &summary, error);
    live_catalog_forget(step->compiler.catalog, NULL, NULL);
    if (!done)
        g_prefix_error(error, "session %" PRId64 ": ", summary.session);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&step->session->runtime->lock);
    counts_add(&step->counts, &summary.counts);
    step->state->warned |= summary.status == STATUS_WARNING;
    return done;
}

bool step_start_scenario(Step *step, const ScenarioStart *start, GError **error)
{
    Session *child = NULL;
    if (!start_child(step, start, &child, error))
        return false;
    if (child) {
        step_note(step, "started session %" PRId64, child->record.id);
        step_remark(step, "session %" PRId64, child->record.id);
    }
    if (start->synchronous)
        return !child || run_inside(step, child, error);
    Runtime *runtime = step->session->runtime;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&runtime->lock);
    if (child)
        list_add(runtime->children, g_thread_new("session", run_alone, child));
    return true;
}
