/* What the sessions of one process share, and the thread that looks after them while they run. */
#include "run/session/state.h"

static const int64_t WATCH_PERIOD = 100 * G_TIME_SPAN_MILLISECOND;

void runtime_announce(Runtime *runtime, const SessionEvent *event)
{
    if (runtime->options->observe)
        runtime->options->observe(runtime->options->observer, event);
}

static void heed_stop_requests(Runtime *runtime)
{
    EACH(Session, session, runtime->sessions) {
        StopRequest request = repository_stop_request(runtime->repository, session->record.id, session->record.runs);
        session->stop = MAX(session->stop, request);
        if (session->stop == STOP_NOW)
            g_cancellable_cancel(session->cancel.own);
        EACH(Session, child, session->stop ? runtime->sessions : NULL)
            if (child->record.parent == session->record.id)
                child->stop = MAX(child->stop, session->stop);
    }
}

/* Gives the earliest deadline that is still to come, or `wake`. */
static int64_t watch_steps(Runtime *runtime, int64_t now, int64_t wake)
{
    EACH(Step, step, runtime->steps) {
        StepState *state = step->state;
        state->timed_out = state->deadline && state->deadline <= now;
        if (state->timed_out || (state->only_waits && state->session->stop))
            g_cancellable_cancel(step->cancel);
        else if (state->deadline)
            wake = MIN(wake, state->deadline);
    }
    return wake;
}

/* A short step is logged once, at its end. This thread writes what has changed in the others. */
static void *watch(void *data)
{
    Runtime *runtime = data;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&runtime->lock);
    for (int64_t next_round = g_get_monotonic_time() + WATCH_PERIOD; !runtime->ending;) {
        int64_t now = g_get_monotonic_time();
        if (now >= next_round) {
            heed_stop_requests(runtime);
            EACH(Step, step, runtime->steps)
                if (!step->state->written || step->state->tasks_changed)
                    step_log_write(step);
            next_round = g_get_monotonic_time() + WATCH_PERIOD;
        }
        g_cond_wait_until(&runtime->changed, &runtime->lock, watch_steps(runtime, now, next_round));
    }
    return NULL;
}

bool runtime_open(Runtime *runtime, const SessionOptions *options, bool create, GError **error)
{
    *runtime = (Runtime){.options = options, .repository = options->repository};
    if (!runtime->repository && !(runtime->repository = repository_of(options->project, create, error)))
        return false;
    runtime->pool = options->pool ? options->pool : pool_new();
    runtime->sessions = g_ptr_array_new();
    runtime->steps = g_ptr_array_new();
    runtime->children = g_ptr_array_new();
    runtime->scenarios = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)project_free);
    g_mutex_init(&runtime->lock);
    g_cond_init(&runtime->changed);
    runtime->watcher = g_thread_new("watcher", watch, runtime);
    return true;
}

void runtime_close(Runtime *runtime)
{
    g_mutex_lock(&runtime->lock);
    while (runtime->children->len) {
        GThread *child = g_ptr_array_remove_index(runtime->children, runtime->children->len - 1);
        g_mutex_unlock(&runtime->lock);
        g_thread_join(child);
        g_mutex_lock(&runtime->lock);
    }
    runtime->ending = true;
    g_cond_broadcast(&runtime->changed);
    g_mutex_unlock(&runtime->lock);
    g_thread_join(runtime->watcher);

    if (!runtime->options->pool)
        pool_free(runtime->pool);
    else if (g_hash_table_size(runtime->scenarios))
        pool_let_go(runtime->pool);
    if (!runtime->options->repository)
        repository_close(runtime->repository);
    g_hash_table_unref(runtime->scenarios);
    g_ptr_array_unref(runtime->children);
    g_ptr_array_unref(runtime->steps);
    g_ptr_array_unref(runtime->sessions);
    g_cond_clear(&runtime->changed);
    g_mutex_clear(&runtime->lock);
}
