/* Runs what a session was asked for, side by side where nothing waits. */
#include "drivers/live_catalog.h"
#include "flow/order.h"
#include "flow/outline.h"
#include "run/runnable.h"
#include "run/session/state.h"

#include <string.h>

enum { LEAST_DEFAULT_JOBS = 2, MOST_DEFAULT_JOBS = 8, MANY_JOBS = 4 };

/* On a database file, jobs that are quicker than this only get in each other's way when they run side by side. */
enum { QUICK_JOB_MICROSECONDS = 5000 };

typedef struct Work {
    const Document *document;
    int visit;
    GPtrArray *followers; /* of Work: those that wait for it */
    guint waits_for;
    bool in_process;        /* it loads a file, and no server */
    const char *blocked_by; /* the step whose failure it is downstream of */
    GError *failure;
} Work;

typedef struct {
    Arena *arena;
    GPtrArray *works;
    GHashTable *latest;  /* from Document to Work */
    Work *barrier;       /* the latest that is not a mapping */
    guint after_barrier; /* the position behind it */

    Session *session;
    GMutex lock;
    GCond changed;
    GQueue ready;
    guint left;
    guint running;
    int64_t next_start; /* no job starts beside another before this time */
} Schedule;

static void wait_for(Work *work, Work *earlier)
{
    list_add(earlier->followers, work);
    work->waits_for++;
}

static Work *add_work(Schedule *schedule, const Document *document)
{
    const Work *namesake = g_hash_table_lookup(schedule->latest, document);
    Work *work = ARENA_NEW(schedule->arena, Work);
    *work = (Work){
        .document = document, .visit = namesake ? namesake->visit + 1 : 1, .followers = arena_list(schedule->arena)};
    if (schedule->barrier)
        wait_for(work, schedule->barrier);
    g_hash_table_insert(schedule->latest, (void *)document, work);
    list_add(schedule->works, work);
    return work;
}

static bool add_mappings(Schedule *schedule, Project *project, const char *context, const GPtrArray *names,
                         GError **error)
{
    if (names && !names->len)
        return true;
    const GPtrArray *jobs = jobs_in_order(schedule->arena, project, context, names, error);
    EACH(const Job, job, jobs) {
        Work *work = add_work(schedule, job->mapping);
        EACH(const Job, earlier, job->after)
            wait_for(work, g_hash_table_lookup(schedule->latest, earlier->mapping));
    }
    return jobs != NULL;
}

static void add_barrier(Schedule *schedule, const Document *document)
{
    Work *work = add_work(schedule, document);
    for (guint i = schedule->after_barrier; i + 1 < schedule->works->len; i++)
        wait_for(work, schedule->works->pdata[i]);
    schedule->barrier = work;
    schedule->after_barrier = schedule->works->len;
}

static bool schedule_build(Schedule *schedule, Arena *arena, Project *project, const char *context,
                           const GPtrArray *names, GError **error)
{
    *schedule = (Schedule){.arena = arena, .works = arena_list(arena), .latest = arena_map(arena, NULL, NULL)};
    GPtrArray *mappings = names ? arena_list(arena) : NULL;
    EACH(const char, name, names) {
        bool downstream = g_str_has_suffix(name, "+");
        const Document *document = downstream ? NULL : runnable_find(project, name, NOWHERE, error);
        if (downstream || (document && document->kind == DOCUMENT_MAPPING)) {
            list_add(mappings, name);
            continue;
        }
        if (!document || !runnable_check_calls(project, document, error) ||
            !add_mappings(schedule, project, context, mappings, error))
            return false;
        mappings = arena_list(arena);
        add_barrier(schedule, document);
    }
    return add_mappings(schedule, project, context, mappings, error);
}

bool jobs_check(Project *project, const char *context, const GPtrArray *names, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Schedule schedule;
    return schedule_build(&schedule, arena, project, context, names, error);
}

static void carry_out(Session *session, Work *work)
{
    const Document *document = work->document;
    const char *kind = runnable_kind(document);
    if (work->blocked_by) {
        g_autofree char *why = g_strdup_printf("it waits for %s", work->blocked_by);
        step_skip(session, document->name, kind, why);
        return;
    }
    RunnableCall call = {document, NULL};
    StepRequest request = {
        .name = document->name, .kind = kind, .visit = work->visit, .work = runnable_run, .data = &call};
    step_run(session, NULL, &request, NULL, &work->failure);
}

static void *take_works(void *data)
{
    Schedule *schedule = data;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&schedule->lock);
    while (schedule->left) {
        if (g_queue_is_empty(&schedule->ready)) {
            g_cond_wait(&schedule->changed, &schedule->lock);
            continue;
        }
        if (schedule->running && g_get_monotonic_time() < schedule->next_start) {
            g_cond_wait_until(&schedule->changed, &schedule->lock, schedule->next_start);
            continue;
        }
        Work *work = g_queue_pop_head(&schedule->ready);
        schedule->running++;
        schedule->next_start = work->in_process ? g_get_monotonic_time() + QUICK_JOB_MICROSECONDS : 0;
        g_mutex_unlock(&schedule->lock);
        carry_out(schedule->session, work);
        g_mutex_lock(&schedule->lock);
        EACH(Work, follower, work->followers) {
            if (!follower->blocked_by)
                follower->blocked_by = work->failure ? work->document->name : work->blocked_by;
            if (!--follower->waits_for)
                g_queue_push_tail(&schedule->ready, follower);
        }
        schedule->running--;
        if (!--schedule->left || list_length(work->followers))
            g_cond_broadcast(&schedule->changed);
    }
    return NULL;
}

static bool loads_in_process(Arena *arena, Session *session, const Document *document)
{
    const Outline *outline = document->kind == DOCUMENT_MAPPING ? outline_of(arena, session->project, document) : NULL;
    EACH(const DatastoreName, name, outline ? outline->loads : NULL) {
        const Schema *schema = project_schema(session->project, session->record.context, name->logical, NOWHERE, NULL);
        if (!schema || !schema->server->path)
            return false;
    }
    return outline != NULL;
}

static void schedule_run(Schedule *schedule, Session *session, GError **error)
{
    schedule->session = session;
    schedule->left = schedule->works->len;
    EACH(Work, work, schedule->works) {
        work->in_process = loads_in_process(schedule->arena, session, work->document);
        if (!work->waits_for)
            g_queue_push_tail(&schedule->ready, work);
    }
    g_mutex_init(&schedule->lock);
    g_cond_init(&schedule->changed);
    guint jobs = session->runtime->options->jobs;
    jobs = jobs ? jobs : CLAMP(g_get_num_processors(), LEAST_DEFAULT_JOBS, MOST_DEFAULT_JOBS);
    if (schedule->left >= MANY_JOBS)
        live_catalog_expect_many(session->catalog);
    run_on_threads(MIN(jobs, schedule->left), take_works, schedule);
    g_cond_clear(&schedule->changed);
    g_mutex_clear(&schedule->lock);

    g_autoptr(Problems) failures = problems_new();
    EACH(Work, work, schedule->works)
        failure_collect(failures, schedule->works->len > 1 ? work->document->name : NULL, &work->failure);
    failures_check(failures, error);
}

bool session_run_jobs(Session *session, Summary *summary, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    GError *failure = NULL;
    Schedule schedule;
    if (schedule_build(&schedule, arena, session->project, session->record.context, session->names, &failure))
        schedule_run(&schedule, session, &failure);
    return session_end(session, failure, summary, error);
}

void run_on_threads(guint count, GThreadFunc function, void *data)
{
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (guint i = 1; i < count; i++)
        list_add(threads, g_thread_new("steps", function, data));
    function(data);
    EACH(GThread, thread, threads)
        g_thread_join(thread);
}

void failure_collect(Problems *failures, const char *name, GError **failure)
{
    /* A mistake in a file starts with its place, and a stop is said once. */
    if (name && *failure && !((*failure)->domain == WEIR_ERROR && (*failure)->code != ERROR_FAILED))
        g_prefix_error(failure, "%s: ", name);
    problems_take(failures, failure);
}

bool failures_check(const Problems *failures, GError **error)
{
    if (problems_check(failures, error))
        return true;
    ErrorCode code = ERROR_INVALID;
    EACH(const GError, failure, failures)
        if (code != ERROR_CANCELLED && !g_error_matches(failure, WEIR_ERROR, ERROR_INVALID))
            code = g_error_matches(failure, WEIR_ERROR, ERROR_CANCELLED) ? ERROR_CANCELLED : ERROR_FAILED;
    (*error)->domain = WEIR_ERROR;
    (*error)->code = (int)code;
    return false;
}
