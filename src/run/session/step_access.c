/* What a step reaches through its session. */
#include "run/session/state.h"

Variables *step_variables(const Step *step)
{
    return step->session->variables;
}

Pool *step_pool(const Step *step)
{
    return step->session->runtime->pool;
}

Repository *step_repository(const Step *step)
{
    return step->session->runtime->repository;
}

void step_set_only_waits(Step *step, bool only_waits)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&step->session->runtime->lock);
    step->state->only_waits = only_waits;
}

void step_repeat_on_restart(Step *step)
{
    step->state->settles = SETTLED_NO;
}

void step_excuse_failure(Step *step)
{
    step->state->had_failure = true;
}

void step_set_branch(Step *step, bool branch)
{
    step->state->branch = branch;
}

bool step_assign(Step *step, const Variable *variable, const char *text, GError **error)
{
    if (!variable_convert(step->arena, variable, &text, error) ||
        !variables_assign(step_variables(step), variable, text, error))
        return false;
    step_remark(step, "%s = %s", variable->name, text ? text : "NULL");
    if (variable->secret) {
        step_repeat_on_restart(step);
        return true;
    }
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&step->session->runtime->lock);
    if (!step->state->assigned)
        step->state->assigned = json_object();
    json_object_set_new(step->state->assigned, variable->name, json_pack("s?", text));
    return true;
}

bool step_reserve_sequence(Step *step, const Sequence *sequence, int64_t count, int64_t *first, GError **error)
{
    return repository_reserve(step_repository(step), step->compiler.context, sequence, count, first, error);
}

const SessionOptions *step_session_options(const Step *step)
{
    return step->session->runtime->options;
}

void *step_session_part(Step *step, const SessionPart *part)
{
    Session *session = step->session;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->runtime->lock);
    if (!session->parts)
        session->parts = arena_map(session->arena, NULL, NULL);
    if (!g_hash_table_contains(session->parts, part))
        g_hash_table_insert(session->parts, (void *)part, part->make(step));
    return g_hash_table_lookup(session->parts, part);
}

static void end_part(void *part, void *made, void *committed)
{
    ((const SessionPart *)part)->end(made, *(bool *)committed);
}

void session_end_parts(Session *session, bool committed)
{
    if (session->parts)
        g_hash_table_foreach(session->parts, end_part, &committed);
}
