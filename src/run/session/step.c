/* The life of a step: attempts, their outcome, and what a restart takes over from it. */
#include "run/session/state.h"

#include <string.h>

static GMutex *lock_of(const Step *step)
{
    return &step->session->runtime->lock;
}

static bool read_variable(const Environment *environment, Arena *arena, const char *name, VariableValue *value)
{
    return variables_get(((const StepState *)environment)->session->variables, arena, name, false, value);
}

static void note_line(void *step, const char *text)
{
    step_note(step, "%s", text);
}

static StepFacts facts_of(const Session *session, const StepRecord *record)
{
    return (StepFacts){.session = session->record.id,
                       .agent = session->record.agent,
                       .session_guid = session->record.guid,
                       .session_name = session->record.name,
                       .scenario_version = session->record.version,
                       .session_began = session->record.began,
                       .run_began = session->began,
                       .number = record->number,
                       .name = record->name,
                       .kind = record->kind,
                       .attempt = record->attempt,
                       .began = record->began,
                       .ended = record->ended,
                       .failure = record->status == STATUS_ERROR ? record->message : NULL,
                       .inserted = record->counts.inserted,
                       .updated = record->counts.updated,
                       .deleted = record->counts.deleted,
                       .rejected = record->counts.rejected};
}

/* Only a failure's message needs keeping: names last as long as the session. */
static void remember_previous(Session *session, const StepRecord *record)
{
    session->previous = facts_of(session, record);
    session->previous.failure = arena_strdup(session->arena, session->previous.failure);
}

static StepState *state_new(Arena *arena, Session *session, Step *parent, const StepRequest *request)
{
    StepState *state = ARENA_NEW(arena, StepState);
    *state = (StepState){.environment = variables_environment(session->variables),
                         .session = session,
                         .parent = parent,
                         .depth = parent ? parent->state->depth + 1 : session->depth,
                         .deadline = request->timeout ? g_get_monotonic_time() + request->timeout * 1000 : 0,
                         .keeps_finished = request->keeps_finished,
                         .tasks = arena_list(arena),
                         .links = arena_list(arena)};
    state->record = (StepRecord){.session = session->record.id,
                                 .parent = parent ? parent->number : 0,
                                 .name = request->name,
                                 .kind = request->kind,
                                 .run = session->record.runs,
                                 .began = g_get_real_time()};
    state->settles = SETTLED_YES;
    state->environment.variable = read_variable;
    state->environment.now = session->runtime->options->clock ? session->runtime->options->clock : state->record.began;
    follower_begin(&state->cancel, parent ? parent->cancel : session->cancel.own);
    return state;
}

static Step *step_begin(Session *session, Step *parent, const StepRequest *request, const char *path, int attempt)
{
    Runtime *runtime = session->runtime;
    Arena *arena = arena_new();
    StepState *state = state_new(arena, session, parent, request);
    state->record.path = path;
    state->record.attempt = attempt;

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&runtime->lock);
    state->record.number = ++session->step_count;
    state->facts = facts_of(session, &state->record);
    state->facts.previous = session->previous.number ? ARENA_COPY(arena, StepFacts, &session->previous) : NULL;
    Step *step = ARENA_NEW(arena, Step);
    state->facts.note = note_line;
    state->facts.step = step;
    *step = (Step){.session = session,
                   .session_id = session->record.id,
                   .number = state->record.number,
                   .name = request->name,
                   .arena = arena,
                   .compiler = {.project = session->project,
                                .context = session->record.context,
                                .catalog = session->catalog,
                                .environment = &state->environment},
                   .facts = &state->facts,
                   .cancel = state->cancel.own,
                   .state = state};
    if (parent && !parent->state->written)
        step_log_write(parent);
    if (parent)
        parent->state->has_children = true;
    list_add(runtime->steps, step);
    if (state->deadline)
        g_cond_broadcast(&runtime->changed);
    step_announce(step, EVENT_BEGAN, NULL);
    return step;
}

static void note_variables(Step *step)
{
    EACH(const Variable, variable, project_variables(step->compiler.project)) {
        VariableValue value;
        if (variables_get(step->session->variables, step->arena, variable->name, false, &value) && !value.unset)
            step_note(step, "%s = %s", value.name, value.text ? value.text : "NULL");
    }
}

/* With the lock held. Tells the step around it, or the session, what a step has done. */
static void pass_up(Session *session, Step *parent, Status status, const json_t *assigned)
{
    if (status == STATUS_WARNING && parent)
        parent->state->warned = true;
    else if (status == STATUS_WARNING)
        session->summary.status = STATUS_WARNING;
    if (!parent || !assigned)
        return;
    if (!parent->state->assigned)
        parent->state->assigned = json_object();
    json_object_update(parent->state->assigned, (json_t *)assigned);
}

static void note_failure(Session *session, const char *name, const char *message)
{
    variables_set_built_in(session->variables, "error_step", name);
    variables_set_built_in(session->variables, "error_message", message);
}

typedef struct {
    const StepRequest *request;
    bool is_last; /* no retry follows a failure */
    bool branch;
} Attempt;

static void record_outcome(Step *step, const Attempt *attempt, const GError *failure)
{
    StepState *state = step->state;
    StepRecord *record = &state->record;
    bool excused = failure && attempt->request->optional && attempt->is_last;
    record->status = state->warned || step->counts.rejected ? STATUS_WARNING : STATUS_DONE;
    if (failure)
        record->status = STATUS_ERROR;
    record->message = failure ? arena_own(step->arena, g_utf8_make_valid(failure->message, -1), g_free) : state->remark;
    record->ended = MAX(g_get_real_time(), record->began);
    record->counts = step->counts;
    record->settled = !failure || excused ? state->settles : SETTLED_NO;
    state->had_failure |= failure && attempt->is_last;
    if (state->branch || state->assigned || state->had_failure) {
        g_autoptr(json_t) outcome = json_pack("{s:b, s:b, s:O*}", "branch", state->branch, "had_failure",
                                              state->had_failure, "assigned", state->assigned);
        record->outcome = arena_own(step->arena, json_dumps(outcome, JSON_COMPACT), free);
    }
}

static void keep_for_retry(Session *session, const StepRecord *record)
{
    StepRecord *kept = ARENA_COPY(session->arena, StepRecord, record);
    const char **texts[] = {&kept->path, &kept->name, &kept->outcome, &kept->message};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = arena_strdup(session->arena, *texts[i]);
    g_hash_table_insert(session->settled, (char *)kept->path, kept);
}

/* A step counts as done no sooner than the steps in it. */
static void pass_up_settled(Step *parent, Settled settled)
{
    if (parent && settled != SETTLED_YES && parent->state->settles != SETTLED_NO)
        parent->state->settles = settled;
}

static void report_outcome(Step *step, const Attempt *attempt)
{
    Session *session = step->session;
    StepState *state = step->state;
    Step *parent = state->parent;
    const StepRecord *record = &state->record;
    bool failed = record->status == STATUS_ERROR;
    /* A failure that is tried again leaves no mark. */
    bool excused = failed && attempt->is_last && attempt->request->optional;
    pass_up(session, parent, excused ? STATUS_WARNING : record->status, state->assigned);
    if (!failed || attempt->is_last) {
        *(parent ? &parent->state->had_failure : &session->had_failure) |= state->had_failure;
        session->summary.steps += !state->has_children;
        session->summary.failed += failed && !state->has_children;
    }
    counts_add(parent ? &parent->counts : &session->summary.counts, &step->counts);
    pass_up_settled(parent, state->settles);
    if (parent && parent->state->keeps_finished && record->settled != SETTLED_NO)
        keep_for_retry(session, record);
    if (parent)
        parent->state->child_failed |= failed && !attempt->request->optional;
    if (failed && (!state->child_failed || state->timed_out))
        note_failure(session, record->name, record->message);
    if (failed)
        g_hash_table_add(session->failed, arena_strdup(session->arena, record->path));
    remember_previous(session, record);
    step_announce(step, EVENT_ENDED, record->message);
    if (failed && (attempt->request->optional || !attempt->is_last))
        step_announce(step, EVENT_WARNING,
                      arena_printf(step->arena, "%s: %s",
                                   attempt->is_last ? "it is optional, and failed" : "it will be tried again after",
                                   record->message));
}

static bool is_stop(const GError *failure)
{
    return g_error_matches(failure, WEIR_ERROR, ERROR_CANCELLED);
}

/* Frees the step. *failure, which is NULL if the work is done, may change. */
static void step_end(Step *step, Attempt *attempt, GError **failure)
{
    StepState *state = step->state;
    bool waits_for_commit = step_release_links(step, !*failure);
    g_mutex_lock(lock_of(step));
    g_ptr_array_remove(step->session->runtime->steps, step);
    if (*failure && g_cancellable_is_cancelled(step->cancel)) {
        g_clear_error(failure);
        if (state->timed_out)
            fail(failure, "it took longer than its timeout of %g s", (double)attempt->request->timeout / 1000);
        else
            fail_cancelled(failure);
    }
    if (waits_for_commit && state->settles == SETTLED_YES)
        state->settles = SETTLED_ON_COMMIT;
    /* A step that was stopped has not had its chance, even if it is optional. */
    StepRequest stopped = *attempt->request;
    stopped.optional = false;
    Attempt ended = is_stop(*failure) ? (Attempt){&stopped, true, false} : *attempt;
    record_outcome(step, &ended, *failure);
    step_log_write(step);
    report_outcome(step, &ended);
    g_mutex_unlock(lock_of(step));

    attempt->branch = state->branch;
    if (state->log_failure && !*failure)
        *failure = g_steal_pointer(&state->log_failure);
    g_clear_error(&state->log_failure);
    json_decref(state->assigned);
    follower_end(&state->cancel);
    arena_free(step->arena);
}

/* Takes over what the step did in an earlier run. */
static bool replay(Session *session, Step *parent, const StepRecord *record, bool *branch, GError **error)
{
    g_autoptr(json_t) outcome = record->outcome ? json_loads(record->outcome, 0, NULL) : NULL;
    json_t *assigned = json_object_get(outcome, "assigned"), *text = NULL;
    const char *name = NULL;
    json_t *since = NULL;
    json_object_foreach(session->changed, name, since)
    {
        if (record->run < json_integer_value(since))
            json_object_del(assigned, name);
    }
    json_object_foreach(assigned, name, text)
    {
        const Variable *variable = variable_find(session->project, name, NOWHERE, NULL);
        if (variable)
            variables_assign(session->variables, variable, json_string_value(text), NULL);
    }
    *branch = json_is_true(json_object_get(outcome, "branch"));
    bool failed = record->status == STATUS_ERROR;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->runtime->lock);
    *(parent ? &parent->state->had_failure : &session->had_failure) |=
        json_is_true(json_object_get(outcome, "had_failure"));
    if (parent)
        parent->state->has_children = true;
    pass_up(session, parent, failed ? STATUS_WARNING : record->status, assigned);
    pass_up_settled(parent, record->settled);
    remember_previous(session, record);
    if (failed)
        note_failure(session, record->name, record->message);
    return !failed || fail(error, "%s", record->message);
}

static gboolean is_inside(void *path, void *value G_GNUC_UNUSED, void *outer)
{
    return g_str_has_prefix(path, outer) && ((const char *)path)[strlen(outer)] == '/';
}

/* A step that has failed in this run starts over, where a restart goes on from its failure. */
static bool start_over(Session *session, const char *path, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->runtime->lock);
    if (!g_hash_table_contains(session->failed, path))
        return true;
    g_hash_table_foreach_remove(session->settled, is_inside, (char *)path);
    return repository_step_forget(session->runtime->repository, session->record.id, path, error);
}

static bool may_go_on(Session *session, GCancellable *cancel, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->runtime->lock);
    return (!session->stop && !g_cancellable_is_cancelled(cancel)) || fail_cancelled(error);
}

bool step_may_go_on(const Step *step, GError **error)
{
    return may_go_on(step->session, step->cancel, error);
}

static bool wait_to_retry(Session *session, GCancellable *cancel, int64_t milliseconds, GError **error)
{
    enum { SLICE = 100 };
    if (milliseconds >= SLICE)
        pool_let_go(session->runtime->pool);
    for (; milliseconds > 0; milliseconds -= SLICE)
        if (!may_go_on(session, cancel, error) || !cancellable_sleep(cancel, MIN(milliseconds, SLICE), error))
            return false;
    return true;
}

static bool run_attempts(Session *session, Step *parent, const StepRequest *request, const char *path, bool *branch,
                         GError **error)
{
    GCancellable *cancel = parent ? parent->cancel : session->cancel.own;
    for (int number = 1; may_go_on(session, cancel, error); number++) {
        if ((number == 1 || !request->keeps_finished) && !start_over(session, path, error))
            break;
        Step *step = step_begin(session, parent, request, path, number);
        if (session->record.log_level >= VARIABLES_LOG_LEVEL)
            note_variables(step);
        g_autoptr(GError) failure = NULL;
        if (step->state->depth > MOST_DEPTH)
            fail(&failure, "packages and scenarios start each other more than %d deep", MOST_DEPTH);
        else if (!request->work(step, request->data, &failure) && !failure)
            fail(&failure, "it failed");
        Attempt attempt = {request, number > request->retries, false};
        step_end(step, &attempt, &failure);
        *branch = attempt.branch;
        if (!failure)
            return true;
        if (attempt.is_last || is_stop(failure)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            break;
        }
        if (!wait_to_retry(session, cancel, request->retry_delay, error))
            break;
    }
    return false;
}

bool step_run(Session *session, Step *parent, const StepRequest *request, bool *branch, GError **error)
{
    g_autofree char *name = g_uri_escape_string(request->name, " ", true);
    g_autofree char *run = request->handles_failure ? g_strdup_printf("!%d", session->record.runs) : NULL;
    g_autofree char *path =
        g_strdup_printf("%s/%s#%d%s", parent ? parent->state->record.path : "", name, request->visit, run ? run : "");
    g_mutex_lock(&session->runtime->lock);
    const StepRecord *earlier = g_hash_table_lookup(session->settled, path);
    g_mutex_unlock(&session->runtime->lock);
    bool unwanted = false;
    branch = branch ? branch : &unwanted;
    return earlier ? replay(session, parent, earlier, branch, error)
                   : run_attempts(session, parent, request, path, branch, error);
}

void step_skip(Session *session, const char *name, const char *kind, const char *why)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->runtime->lock);
    StepRecord record = {.session = session->record.id,
                         .number = ++session->step_count,
                         .name = name,
                         .kind = kind,
                         .run = session->record.runs,
                         .status = STATUS_SKIPPED,
                         .message = why};
    repository_step_write(session->runtime->repository, &record, NULL, 0, NULL);
    session->summary.steps++;
    session->summary.skipped++;
    runtime_announce(session->runtime, &(SessionEvent){.kind = EVENT_SKIPPED,
                                                       .session = record.session,
                                                       .step = record.number,
                                                       .name = name,
                                                       .depth = session->depth,
                                                       .message = why,
                                                       .status = STATUS_SKIPPED});
}
