#include "agent/dispatcher.h"

#include "agent/edition.h"
#include "agent/tickets.h"
#include "base/sleep.h"

#include <inttypes.h>

/* How soon it sees what another agent has queued, and what has become due. */
enum { LOOK_MILLISECONDS = 200 };
enum { SETBACK_MILLISECONDS = 1000 };

typedef struct {
    int64_t session;
    int step;
    int64_t rows;
    double share, seconds;
} Progress;

struct Dispatcher {
    Agent *agent;
    GThread *thread;
    GThreadPool *workers;
    GCancellable *cancel;

    GMutex lock;
    GCond woken, changed;
    bool has_news, draining;
    int changes;
    GHashTable *taken; /* the sessions that a worker has */
    int lent; /* how many of them have a child on another agent, and so lend their place to children from there */
    GArray *progress;
    Totals totals;
};

typedef struct {
    Dispatcher *dispatcher;
    Arena *arena;
    Waiting waiting;
    int children_elsewhere;
} Job;

static GMutexLocker *lock(Dispatcher *dispatcher)
{
    return g_mutex_locker_new(&dispatcher->lock);
}

static void forget_progress(Dispatcher *dispatcher, const SessionEvent *event)
{
    for (guint i = dispatcher->progress->len; i-- > 0;) {
        const Progress *progress = &g_array_index(dispatcher->progress, Progress, i);
        if (progress->session == event->session && progress->step == event->step)
            g_array_remove_index(dispatcher->progress, i);
    }
}

static void count_child_elsewhere(Job *job, int change)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock(job->dispatcher);
    job->dispatcher->lent -= job->children_elsewhere > 0;
    job->children_elsewhere += change;
    job->dispatcher->lent += job->children_elsewhere > 0;
}

static void observe(void *data, const SessionEvent *event)
{
    Job *job = data;
    Dispatcher *dispatcher = job->dispatcher;
    if (event->elsewhere)
        count_child_elsewhere(job, (event->kind == EVENT_BEGAN) - (event->kind == EVENT_ENDED));
    if (event->kind != EVENT_PROGRESS && event->kind != EVENT_ENDED)
        return;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock(dispatcher);
    forget_progress(dispatcher, event);
    Progress progress = {event->session, event->step, event->rows, event->share, event->seconds};
    if (event->kind == EVENT_PROGRESS)
        g_array_append_val(dispatcher->progress, progress);
}

json_t *dispatcher_progress(Dispatcher *dispatcher, int64_t session)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock(dispatcher);
    json_t *list = json_array();
    for (guint i = 0; i < dispatcher->progress->len; i++) {
        const Progress *step = &g_array_index(dispatcher->progress, Progress, i);
        if (step->session == session)
            json_array_append_new(
                list, json_pack("{s:i, s:I, s:o*, s:f}", "step", step->step, "rows", (json_int_t)step->rows, "share",
                                step->share < 0 ? NULL : json_real(step->share), "seconds", step->seconds));
    }
    return list;
}

static void run_job(Job *job, Summary *summary, GError **error)
{
    Dispatcher *dispatcher = job->dispatcher;
    const Agent *agent = dispatcher->agent;
    g_autoptr(Edition) edition = editions_current(agent->editions, error);
    if (!edition)
        return;
    Order order = ticket_order(job->arena, job->waiting.ticket);
    SessionOptions *options = &order.options;
    options->project = edition->project;
    options->pool = edition->pool;
    options->repository = agent->repository;
    options->cancel = dispatcher->cancel;
    options->observe = observe;
    options->observer = job;
    options->queued = job->waiting.session;
    options->agent = agent->name;
    if (job->waiting.runs)
        session_restart(options, job->waiting.session, summary, error);
    else
        session_run(options, order.names, summary, error);
    /* Connections to servers stay for the next session. Files are let go, for other processes to open and to change. */
    pool_trim(edition->pool, 0, G_MAXINT64);
}

static void add_to_totals(Totals *totals, const Summary *summary)
{
    totals->ended[summary->status]++;
    totals->seconds += summary->seconds;
    counts_add(&totals->counts, &summary->counts);
}

static void work(void *data, void *unused G_GNUC_UNUSED)
{
    Job *job = data;
    Dispatcher *dispatcher = job->dispatcher;
    Summary summary = {.status = STATUS_ERROR};
    g_autoptr(GError) error = NULL;
    run_job(job, &summary, &error);
    bool was_ours = summary.session;
    /* A repository that takes no writes would offer the same session again at once. */
    if (!was_ours && !repository_waiting_fail(dispatcher->agent->repository, &job->waiting, error->message, &was_ours))
        cancellable_sleep(dispatcher->cancel, SETBACK_MILLISECONDS, NULL);
    if (was_ours)
        agent_log("session %" PRId64 ": %s%s%s", job->waiting.session, status_name(summary.status), error ? ": " : "",
                  error ? error->message : "");
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock(dispatcher);
    if (was_ours) {
        add_to_totals(&dispatcher->totals, &summary);
        ticket_spend(job->waiting.ticket);
    }
    g_hash_table_remove(dispatcher->taken, &job->waiting.session);
    arena_free(job->arena);
    dispatcher->changes++;
    dispatcher->has_news = true;
    g_cond_signal(&dispatcher->woken);
    g_cond_broadcast(&dispatcher->changed);
}

/* Without the places that are lent, two agents that are full of parents would wait for each other's children. */
static bool has_room(const Dispatcher *dispatcher, QueuePart part)
{
    int taken = (int)g_hash_table_size(dispatcher->taken) - (part == QUEUE_CHILDREN ? dispatcher->lent : 0);
    return !dispatcher->draining && taken < dispatcher->agent->options.max_sessions;
}

/* With the lock held, which it leaves while it asks the repository. */
static void take_waiting(Dispatcher *dispatcher, QueuePart part)
{
    const Agent *agent = dispatcher->agent;
    g_autoptr(Arena) arena = arena_new();
    g_mutex_unlock(&dispatcher->lock);
    const GPtrArray *list = repository_waiting(agent->repository, arena, part, agent->options.max_sessions, NULL);
    g_mutex_lock(&dispatcher->lock);
    EACH(const Waiting, waiting, list) {
        if (!has_room(dispatcher, part) || g_hash_table_contains(dispatcher->taken, &waiting->session))
            continue;
        Arena *own = arena_new();
        Job *job = ARENA_NEW(own, Job);
        *job = (Job){dispatcher, own, {waiting->session, waiting->runs, arena_strdup(own, waiting->ticket)}, 0};
        g_hash_table_add(dispatcher->taken, &job->waiting.session);
        g_thread_pool_push(dispatcher->workers, job, NULL);
    }
}

static void *dispatch(void *data)
{
    Dispatcher *dispatcher = data;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock(dispatcher);
    while (!dispatcher->draining) {
        dispatcher->has_news = false;
        if (has_room(dispatcher, QUEUE_ALL))
            take_waiting(dispatcher, dispatcher->agent->options.personal ? QUEUE_PINNED : QUEUE_ALL);
        else if (has_room(dispatcher, QUEUE_CHILDREN))
            take_waiting(dispatcher, QUEUE_CHILDREN);
        if (!dispatcher->has_news && !dispatcher->draining)
            g_cond_wait_until(&dispatcher->woken, &dispatcher->lock,
                              g_get_monotonic_time() + LOOK_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
    }
    return NULL;
}

Dispatcher *dispatcher_new(Agent *agent)
{
    Dispatcher *dispatcher = g_new0(Dispatcher, 1);
    *dispatcher = (Dispatcher){.agent = agent,
                               .cancel = g_cancellable_new(),
                               .taken = g_hash_table_new(g_int64_hash, g_int64_equal),
                               .progress = g_array_new(FALSE, FALSE, sizeof(Progress))};
    g_mutex_init(&dispatcher->lock);
    g_cond_init(&dispatcher->woken);
    g_cond_init(&dispatcher->changed);
    return dispatcher;
}

void dispatcher_start(Dispatcher *dispatcher)
{
    dispatcher->workers = g_thread_pool_new(work, NULL, -1, FALSE, NULL);
    dispatcher->thread = g_thread_new("dispatcher", dispatch, dispatcher);
}

void dispatcher_wake(Dispatcher *dispatcher)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock(dispatcher);
    dispatcher->has_news = true;
    g_cond_signal(&dispatcher->woken);
}

int dispatcher_changes(Dispatcher *dispatcher)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock(dispatcher);
    return dispatcher->changes;
}

void dispatcher_await(Dispatcher *dispatcher, int seen, int milliseconds)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock(dispatcher);
    if (dispatcher->changes == seen)
        g_cond_wait_until(&dispatcher->changed, &dispatcher->lock,
                          g_get_monotonic_time() + milliseconds * G_TIME_SPAN_MILLISECOND);
}

Totals dispatcher_totals(Dispatcher *dispatcher)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock(dispatcher);
    dispatcher->totals.running = (int)g_hash_table_size(dispatcher->taken);
    return dispatcher->totals;
}

/* False if some still run at the deadline. */
static bool wait_for_sessions(Dispatcher *dispatcher, int seconds)
{
    int64_t deadline = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock(dispatcher);
    dispatcher->draining = true;
    g_cond_signal(&dispatcher->woken);
    if (g_hash_table_size(dispatcher->taken) && seconds)
        agent_log("stopping: the running sessions have %d s to end", seconds);
    while (g_hash_table_size(dispatcher->taken))
        if (!g_cond_wait_until(&dispatcher->changed, &dispatcher->lock, deadline))
            return false;
    return true;
}

void dispatcher_drain(Dispatcher *dispatcher)
{
    if (!wait_for_sessions(dispatcher, dispatcher->agent->options.drain_seconds))
        g_cancellable_cancel(dispatcher->cancel);
    g_thread_join(dispatcher->thread);
    g_thread_pool_free(dispatcher->workers, FALSE, TRUE);
}

void dispatcher_free(Dispatcher *dispatcher)
{
    if (!dispatcher)
        return;
    g_object_unref(dispatcher->cancel);
    g_hash_table_unref(dispatcher->taken);
    g_array_unref(dispatcher->progress);
    g_cond_clear(&dispatcher->changed);
    g_cond_clear(&dispatcher->woken);
    g_mutex_clear(&dispatcher->lock);
    g_free(dispatcher);
}
