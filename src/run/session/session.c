/* The beginning and the end of a session's run. */
#include "base/names.h"
#include "drivers/live_catalog.h"
#include "run/session/state.h"

#include <inttypes.h>
#include <string.h>

static Session *session_new(Runtime *runtime, const SessionRequest *request, const char *context)
{
    Arena *arena = arena_new();
    Session *session = ARENA_NEW(arena, Session);
    *session = (Session){.runtime = runtime,
                         .arena = arena,
                         .project = request->project,
                         .variables = variables_new(request->project, context),
                         .depth = request->parent ? request->parent->state->depth + 1 : 0,
                         .began = g_get_real_time(),
                         .settled = arena_map(arena, g_str_hash, g_str_equal),
                         .failed = arena_map(arena, g_str_hash, g_str_equal),
                         .markers = arena_list(arena),
                         .held = arena_list(arena)};
    g_mutex_init(&session->marking);
    follower_begin(&session->cancel,
                   request->parent && !request->outlives_step ? request->parent->cancel : runtime->options->cancel);
    session->catalog = live_catalog_new(runtime->pool, session->cancel.own);
    return session;
}

static void session_free(Session *session)
{
    live_catalog_free(session->catalog);
    follower_end(&session->cancel);
    variables_free(session->variables);
    json_decref(session->changed);
    g_mutex_clear(&session->marking);
    arena_free(session->arena);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* Of "name=value" or "name"; NULL if none is declared. */
static const Variable *variable_of(const Session *session, const char *assignment)
{
    return variable_find(session->project, assignment_name(session->arena, assignment), NOWHERE, NULL);
}

/* Of a secret, only the name is kept. */
static GPtrArray *without_secrets(Session *session, const GPtrArray *given)
{
    GPtrArray *kept = arena_list(session->arena);
    EACH(const char, assignment, given) {
        const Variable *variable = variable_of(session, assignment);
        list_add(kept, variable && variable->secret ? variable->name : assignment);
    }
    return kept;
}

/* What a restart needs: the names, and the values that the variables started with. */
static const char *request_text(Session *session, const GPtrArray *stored, const GPtrArray *given)
{
    g_autoptr(json_t) request =
        json_pack("{s:o*, s:o, s:O*, s:{}}", "names", session->names ? texts_to_json(session->names) : NULL, "given",
                  texts_to_json(without_secrets(session, given)), "changed", session->changed, "stored");
    EACH(const StoredValue, value, stored)
        json_object_set_new(json_object_get(request, "stored"), value->name, json_pack("s?", value->text));
    return json_text_in(session->arena, request);
}

static Session *started(Session *session)
{
    variables_set_built_in(session->variables, "session_id",
                           arena_printf(session->arena, "%" PRId64, session->record.id));
    session->summary.session = session->record.id;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->runtime->lock);
    list_add(session->runtime->sessions, session);
    return session;
}

GPtrArray *texts_copied(Arena *arena, const GPtrArray *texts)
{
    GPtrArray *copies = arena_list(arena);
    EACH(const char, text, texts)
        list_add(copies, arena_strdup(arena, text));
    return copies;
}

Session *session_begin(Runtime *runtime, const SessionRequest *request, GError **error)
{
    const char *context = project_context(request->project, request->context, error);
    if (!context)
        return NULL;
    g_autoptr(Session) session = session_new(runtime, request, context);
    Arena *arena = session->arena;
    session->names = request->names ? texts_copied(arena, request->names) : NULL;
    const GPtrArray *stored = repository_values(runtime->repository, arena, context, NULL, error);
    variables_restore(session->variables, stored);
    if (!stored || !variables_give(session->variables, request->variables, error))
        return NULL;
    session->record = (SessionRecord){
        .id = request->parent ? 0 : runtime->options->queued,
        .agent = runtime->options->agent,
        .guid = arena_own(arena, g_uuid_string_random(), g_free),
        .name = arena_strdup(arena, request->name),
        .context = context,
        .version = arena_strdup(arena, request->version),
        .request = request->restartable ? request_text(session, stored, request->variables) : NULL,
        .keywords = arena_strdup(arena, request->keywords),
        .parent = request->parent ? request->parent->session_id : 0,
        .origin = arena_strdup(arena, request->origin),
        .log_level = request->log_level < 0 ? DEFAULT_LOG_LEVEL : request->log_level,
        .began = session->began,
    };
    return repository_session_begin(runtime->repository, &session->record, error) ? started(g_steal_pointer(&session))
                                                                                  : NULL;
}

static bool gives(const Session *session, const GPtrArray *assignments, const Variable *variable)
{
    EACH(const char, assignment, assignments)
        if (variable_of(session, assignment) == variable)
            return true;
    return false;
}

static GPtrArray *given_values(Session *session, const json_t *before, const GPtrArray *now, GError **error)
{
    GPtrArray *given = arena_list(session->arena);
    EACH(const char, assignment, texts_from_json(session->arena, before)) {
        const Variable *variable = variable_of(session, assignment);
        if (!variable || gives(session, now, variable))
            continue;
        if (!strchr(assignment, '=')) {
            fail_at(error, NOWHERE, "%s is secret, so its value was not kept", variable->name);
            error_hint(error, "give it again with --var %s=...", variable->name);
            return NULL;
        }
        list_add(given, assignment);
    }
    list_add_all(given, now);
    return given;
}

/* What a restart is given replaces what the finished steps had set. */
static void note_changed(Session *session, const GPtrArray *given_now)
{
    EACH(const char, assignment, given_now) {
        const Variable *variable = variable_of(session, assignment);
        if (!variable)
            continue;
        session->changed = session->changed ? session->changed : json_object();
        json_object_set_new(session->changed, variable->name, json_integer(session->record.runs + 1));
    }
}

/* A later run has loaded from the same high-water mark, so going on from it would load those rows twice. */
static bool check_not_overtaken(Session *session, GError **error)
{
    Repository *repository = session->runtime->repository;
    const SessionRecord *record = &session->record;
    const GPtrArray *values = repository_values(repository, session->arena, record->context, NULL, error);
    EACH(const StoredValue, value, values) {
        const Variable *variable = variable_of(session, value->name);
        if (value->session <= record->id || !variable || !(variable->refresh_sql || variable->refresh_expression) ||
            variables_origin(session->variables, variable) == VALUE_GIVEN)
            continue;
        const SessionRecord *later = repository_session(repository, session->arena, value->session, NULL);
        if (!later || !name_equal(later->name, record->name) || (record->parent && later->parent == record->parent))
            continue;
        fail_at(error, NOWHERE,
                "session %" PRId64 " has run %s since and stored %s = %s, so going on from the old value "
                "could load rows twice",
                later->id, later->name, variable->name, value->text ? value->text : "NULL");
        return error_hint(error, "if work is left, choose the value: `weir restart %" PRId64 " --var %s=...`",
                          record->id, variable->name);
    }
    return values != NULL;
}

static bool restore_request(Session *session, const SessionRequest *now, GError **error)
{
    Arena *arena = session->arena;
    g_autoptr(json_t) request = json_loads(session->record.request, 0, NULL);
    const json_t *names = json_object_get(request, "names");
    session->names = names ? texts_from_json(arena, names) : NULL;
    const GPtrArray *given = given_values(session, json_object_get(request, "given"), now->variables, error);
    if (!given)
        return false;
    session->changed = json_incref(json_object_get(request, "changed"));
    /* A parent only repeats what it gave at first. */
    note_changed(session, now->parent ? NULL : now->variables);
    GPtrArray *stored = arena_list(arena);
    const char *name = NULL;
    json_t *text = NULL;
    json_object_foreach(json_object_get(request, "stored"), name, text) list_add(
        stored, ARENA_COPY(arena, StoredValue, (&(StoredValue){.name = name, .text = json_string_value(text)})));
    variables_restore(session->variables, stored);
    session->record.request = request_text(session, stored, given);
    return variables_give(session->variables, given, error);
}

static bool restore_steps(Session *session, GError **error)
{
    const GPtrArray *steps = repository_steps(session->runtime->repository, session->arena, session->record.id, error);
    EACH(StepRecord, step, steps) {
        if (step->settled == SETTLED_YES)
            g_hash_table_insert(session->settled, (char *)step->path, step);
        session->step_count = step->number;
    }
    return steps != NULL;
}

Session *session_resume(Runtime *runtime, const SessionRecord *record, const SessionRequest *request, GError **error)
{
    const char *context = project_context(request->project, record->context, error);
    if (!context)
        return NULL;
    g_autoptr(Session) session = session_new(runtime, request, context);
    SessionRecord *own = repository_session(runtime->repository, session->arena, record->id, error);
    if (!own)
        return NULL;
    session->record = *own;
    session->record.agent = runtime->options->agent;
    /* So that it is not taken if another process has been quicker. */
    session->record.status = record->status;
    session->record.runs = record->runs;
    if (request->log_level >= 0)
        session->record.log_level = request->log_level;
    bool resumed = restore_request(session, request, error) && check_not_overtaken(session, error) &&
                   jobs_check(session->project, context, session->names, error) && restore_steps(session, error) &&
                   repository_session_resume(runtime->repository, &session->record, error);
    return resumed ? started(g_steal_pointer(&session)) : NULL;
}

/* Nobody has asked to stop a session that its agent cancels. */
static void blame_agent(const SessionOptions *options, GError **failure)
{
    if (!options->agent || !g_cancellable_is_cancelled(options->cancel) ||
        !g_error_matches(*failure, WEIR_ERROR, ERROR_CANCELLED))
        return;
    g_clear_error(failure);
    g_set_error(failure, WEIR_ERROR, ERROR_CANCELLED, "cancelled, because the agent %s stopped", options->agent);
}

bool session_end(Session *session, GError *failure, Summary *summary, GError **error)
{
    Runtime *runtime = session->runtime;
    blame_agent(runtime->options, &failure);
    session_end_held(session, !failure, failure ? NULL : &failure);
    session_end_parts(session, !failure && !session->undid_held);
    session_drop_markers(session);
    g_mutex_lock(&runtime->lock);
    g_ptr_array_remove(runtime->sessions, session);
    g_mutex_unlock(&runtime->lock);

    SessionRecord *record = &session->record;
    record->status = session->summary.status == STATUS_WARNING ? STATUS_WARNING : STATUS_DONE;
    if (failure)
        record->status = STATUS_ERROR;
    record->message = failure ? failure->message : NULL;
    record->ended = g_get_real_time();
    const GPtrArray *values =
        failure || session->had_failure ? NULL : variables_assigned(session->variables, session->arena, record->id);
    repository_session_end(runtime->repository, record, values, failure ? NULL : &failure);

    *summary = session->summary;
    summary->status = failure ? STATUS_ERROR : record->status;
    summary->seconds = (double)(record->ended - session->began) / G_USEC_PER_SEC;
    session_free(session);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}
