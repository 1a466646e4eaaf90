#include "agent/scheduler.h"

#include "agent/dispatcher.h"
#include "agent/tickets.h"
#include "km/moment.h"

#include <inttypes.h>

/* A run that is noticed later than this has been missed. */
static const int64_t GRACE = G_TIME_SPAN_MINUTE;

typedef struct {
    char *timing; /* all that decides when it is due */
    int64_t next; /* nothing is due before; 0 until the repository has been asked */
    bool is_new;  /* its timing began while this agent ran, so nothing before now was missed */
    int round;    /* the latest in which the project had it */
} Watch;

struct Scheduler {
    Agent *agent;
    GHashTable *watches; /* by the schedule's name */
    int round;
};

static void watch_free(void *watch)
{
    g_free(((Watch *)watch)->timing);
    g_free(watch);
}

Scheduler *scheduler_new(Agent *agent)
{
    Scheduler scheduler = {agent, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, watch_free), 0};
    return g_memdup2(&scheduler, sizeof scheduler);
}

void scheduler_free(Scheduler *scheduler)
{
    if (scheduler)
        g_hash_table_unref(scheduler->watches);
    g_free(scheduler);
}

const char *schedule_context(const Agent *agent, const Project *project, const ProjectSchedule *schedule)
{
    return project_context(project, schedule->context ? schedule->context : agent->options.context, NULL);
}

int64_t schedule_next(const ProjectSchedule *schedule, int64_t after)
{
    return cron_next(&schedule->cron, schedule->zone, after / G_USEC_PER_SEC) * G_USEC_PER_SEC;
}

static Watch *watch_of(Scheduler *scheduler, const ProjectSchedule *schedule, const char *context)
{
    g_autofree char *timing = g_strjoin("|", schedule->rule, g_time_zone_get_identifier(schedule->zone), context, NULL);
    Watch *watch = g_hash_table_lookup(scheduler->watches, schedule->name);
    if (!watch || !g_str_equal(watch->timing, timing)) {
        watch = g_new0(Watch, 1);
        *watch = (Watch){g_steal_pointer(&timing), .is_new = scheduler->round > 1};
        g_hash_table_replace(scheduler->watches, g_strdup(schedule->name), watch);
    }
    watch->round = scheduler->round;
    return watch;
}

/* Whether all that has come due is long past. A run that has waited for the one before it is late, and not missed. */
static bool is_missed(const Agent *agent, const ProjectSchedule *schedule, const Firing *firing)
{
    int64_t recent = firing->until - GRACE;
    recent = schedule->overlap == OVERLAP_WAIT ? MIN(recent, agent->began) : recent;
    return schedule_next(schedule, MAX(firing->from, recent)) > firing->until;
}

static bool fire(Agent *agent, Project *project, const ProjectSchedule *schedule, Firing *firing, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Order order = {{.project = project,
                    .context = firing->entry.context,
                    .variables = schedule->variables,
                    .version = schedule->version},
                   schedule->names};
    if (schedule->skips_missed && is_missed(agent, schedule, firing))
        firing->skipped = arena_printf(arena, "no agent was running when it was due, at %s UTC",
                                       moment_text(arena, schedule_next(schedule, firing->from)));
    if (!ticket_prepare(agent, arena, &order, &firing->entry, error) ||
        !repository_schedule_fire(agent->repository, firing, error))
        return false;
    if (firing->session)
        agent_log("schedule %s: session %" PRId64 " is %s%s", schedule->name, firing->session,
                  firing->skipped ? "skipped: " : "queued", firing->skipped ? firing->skipped : "");
    dispatcher_wake(agent->dispatcher);
    return true;
}

static void attend(Scheduler *scheduler, Project *project, const ProjectSchedule *schedule)
{
    Agent *agent = scheduler->agent;
    const char *context = schedule_context(agent, project, schedule);
    Watch *watch = watch_of(scheduler, schedule, context);
    int64_t now = g_get_real_time();
    if (now < watch->next)
        return;
    int64_t handled = repository_schedule_handled(agent->repository, schedule->name, context, now, watch->is_new, NULL);
    if (!handled)
        return;
    watch->is_new = false;
    watch->next = schedule_next(schedule, handled);
    if (now < watch->next)
        return;
    Firing firing = {{.context = context,
                      .schedule = schedule->name,
                      .retries = schedule->retries,
                      .retry_delay = schedule->retry_delay * G_TIME_SPAN_MILLISECOND},
                     .from = handled,
                     .until = now,
                     .overlap = schedule->overlap};
    g_autoptr(GError) error = NULL;
    if (fire(agent, project, schedule, &firing, &error))
        return;
    agent_log("schedule %s cannot start, and is tried again in a minute: %s", schedule->name, error->message);
    watch->next = now + GRACE;
}

static gboolean is_gone(void *name G_GNUC_UNUSED, void *watch, void *scheduler)
{
    return ((Watch *)watch)->round != ((Scheduler *)scheduler)->round;
}

void scheduler_round(Scheduler *scheduler, const Edition *edition)
{
    scheduler->round++;
    EACH(const ProjectSchedule, schedule, edition->schedules)
        if (schedule->active)
            attend(scheduler, edition->project, schedule);
    g_hash_table_foreach_remove(scheduler->watches, is_gone, scheduler);
}
