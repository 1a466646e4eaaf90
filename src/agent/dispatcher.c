#include "agent/dispatcher.h"

#include "agent/edition.h"
#include "base/names.h"
#include "run/variables.h"
#include "tools/tool.h"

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
    json_t *secrets; /* from a ticket's `vault` to its secret assignments */
    GArray *progress;
    Totals totals;
};

typedef struct {
    Dispatcher *dispatcher;
    Arena *arena;
    Waiting waiting;
    const json_t *ticket;
    int children_elsewhere;
} Job;

static GMutexLocker *lock(Dispatcher *dispatcher)
{
    return g_mutex_locker_new(&dispatcher->lock);
}

/* Adds the variables to the ticket, which it takes. */
static void seal(Dispatcher *dispatcher, Arena *arena, json_t *ticket, const GPtrArray *open, const GPtrArray *secret,
                 QueueEntry *entry)
{
    json_object_set_new(ticket, "variables", texts_to_json(open));
    if (secret->len) {
        g_autofree char *vault = g_uuid_string_random();
        GPtrArray *names = arena_list(arena);
        EACH(const char, assignment, secret)
            list_add(names, assignment_name(arena, assignment));
        json_object_set_new(ticket, "secrets", texts_to_json(names));
        json_object_set_new(ticket, "vault", json_string(vault));
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock(dispatcher);
        json_object_set_new(dispatcher->secrets, vault, texts_to_json(secret));
    }
    entry->pinned = entry->pinned || secret->len || dispatcher->agent->options.personal;
    entry->ticket = json_text_in(arena, ticket);
    json_decref(ticket);
}

bool dispatcher_prepare(Dispatcher *dispatcher, Arena *arena, const Order *order, QueueEntry *entry, GError **error)
{
    const SessionOptions *options = &order->options;
    GPtrArray *open = arena_list(arena), *secret = arena_list(arena);
    entry->context = project_context(options->project, options->context, error);
    if (!entry->context || !session_check(options, order->names, open, secret, error))
        return false;
    entry->name = options->name ? options->name : session_name(arena, order->names);
    entry->version = options->version;
    json_t *ticket =
        json_pack("{s:o*, s:s, s:s*, s:s*, s:s*, s:i, s:i}", "names", order->names ? texts_to_json(order->names) : NULL,
                  "context", entry->context, "version", options->version, "name", options->name, "keywords",
                  options->keywords, "jobs", options->jobs, "log_level", options->log_level);
    seal(dispatcher, arena, ticket, open, secret, entry);
    return true;
}

static Order order_of(Arena *arena, const json_t *ticket)
{
    const json_t *names = json_object_get(ticket, "names");
    return (Order){{.context = member_text(ticket, "context"),
                    .variables = texts_from_json(arena, json_object_get(ticket, "variables")),
                    .version = member_text(ticket, "version"),
                    .name = member_text(ticket, "name"),
                    .keywords = member_text(ticket, "keywords"),
                    .jobs = (int)member_integer(ticket, "jobs"),
                    .log_level = (int)member_integer(ticket, "log_level")},
                   names ? texts_from_json(arena, names) : NULL};
}

static json_t *ticket_in(Arena *arena, const char *text)
{
    return arena_own(arena, json_loads(text, 0, NULL), (GDestroyNotify)json_decref);
}

/* A session that never began is ordered anew, with what its ticket had. */
static bool prepare_again(Dispatcher *dispatcher, Arena *arena, Project *project, const char *unused,
                          const GPtrArray *variables, QueueEntry *entry, GError **error)
{
    const json_t *ticket = ticket_in(arena, unused);
    GPtrArray *given = arena_list(arena);
    EACH(const char, assignment, variables)
        list_add(given, assignment_name(arena, assignment));
    EACH(const char, name, texts_from_json(arena, json_object_get(ticket, "secrets")))
        if (names_find(given, name) < 0)
            return fail_at(error, NOWHERE, "%s is secret, so its value was not kept: give it again", name);
    Order order = order_of(arena, ticket);
    GPtrArray *all = arena_list_copy(arena, order.options.variables);
    list_add_all(all, variables);
    order.options.variables = all;
    order.options.project = project;
    return dispatcher_prepare(dispatcher, arena, &order, entry, error);
}

bool dispatcher_prepare_restart(Dispatcher *dispatcher, Arena *arena, Project *project, const SessionRecord *session,
                                const GPtrArray *variables, QueueEntry *entry, GError **error)
{
    const char *unused = repository_unused_ticket(dispatcher->agent->repository, arena, session->id);
    if (unused)
        return prepare_again(dispatcher, arena, project, unused, variables, entry, error);
    GPtrArray *open = arena_list(arena), *secret = arena_list(arena);
    EACH(const char, assignment, variables) {
        /* Only its scenario knows which of a scenario's are secret. */
        const Variable *variable =
            session->version ? NULL : variable_find(project, assignment_name(arena, assignment), NOWHERE, error);
        if (!variable && !session->version)
            return false;
        list_add(!variable || variable->secret ? secret : open, assignment);
    }
    seal(dispatcher, arena, json_object(), open, secret, entry);
    return true;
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

static const GPtrArray *with_secrets(Dispatcher *dispatcher, Arena *arena, const json_t *ticket, const GPtrArray *open)
{
    const char *vault = member_text(ticket, "vault");
    if (!vault)
        return open;
    GPtrArray *all = arena_list_copy(arena, open);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock(dispatcher);
    list_add_all(all, texts_from_json(arena, json_object_get(dispatcher->secrets, vault)));
    return all;
}

static void run_job(Job *job, Summary *summary, GError **error)
{
    Dispatcher *dispatcher = job->dispatcher;
    const Agent *agent = dispatcher->agent;
    g_autoptr(Edition) edition = editions_current(agent->editions, error);
    if (!edition)
        return;
    Order order = order_of(job->arena, job->ticket);
    SessionOptions *options = &order.options;
    options->variables = with_secrets(dispatcher, job->arena, job->ticket, options->variables);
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
        json_object_del(dispatcher->secrets, member_text(job->ticket, "vault"));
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
        *job =
            (Job){dispatcher, own, {waiting->session, waiting->runs, NULL}, .ticket = ticket_in(own, waiting->ticket)};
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
                               .secrets = json_object(),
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
    json_decref(dispatcher->secrets);
    g_array_unref(dispatcher->progress);
    g_cond_clear(&dispatcher->changed);
    g_cond_clear(&dispatcher->woken);
    g_mutex_clear(&dispatcher->lock);
    g_free(dispatcher);
}
