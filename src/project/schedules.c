#include "project/schedules.h"

#include "project/duration.h"
#include "project/keys.h"
#include "project/loader.h"

#define SCHEDULES_FILE "schedules.yaml"

enum { MOST_RETRIES = 1000, DEFAULT_RETRY_MILLISECONDS = 60000 };

static const char *const overlaps[] = {"skip", "wait", "allow", NULL};

const char *overlap_name(Overlap overlap)
{
    return overlaps[overlap];
}

/* GLib would also read a file by its path, and POSIX's rules, whose signs are the other way round. */
static GTimeZone *read_zone(Arena *arena, const Node *node, Problems *problems)
{
    const char *name = node_text(node, "time_zone", problems);
    name = name ? name : "UTC";
    bool is_name = g_regex_match_simple("^(UTC|[A-Za-z]+(/[\\w+-]+)+|[+-]\\d\\d:\\d\\d)\\z", name, 0, 0);
    GTimeZone *zone = is_name ? g_time_zone_new_identifier(name) : NULL;
    if (zone)
        return arena_own(arena, zone, (GDestroyNotify)g_time_zone_unref);
    problem_at(problems, node_get(node, "time_zone")->place, "write a name such as Europe/Paris, or UTC, or +05:30",
               "there is no time zone %s", name);
    return NULL;
}

static void read_timing(Arena *arena, const Node *node, ProjectSchedule *schedule, Problems *problems)
{
    GError *error = NULL;
    schedule->rule = node_require(node, "cron", problems) ? node_text(node, "cron", problems) : NULL;
    if (schedule->rule)
        cron_parse(schedule->rule, node_get(node, "cron")->place, &schedule->cron, &error);
    problems_take(problems, &error);
    schedule->zone = read_zone(arena, node, problems);
    int64_t retries = node_integer(node, "retries", 0, problems);
    if (retries < 0 || retries > MOST_RETRIES)
        problem_at(problems, node_get(node, "retries")->place, NULL, "retries is from 0 to %d", MOST_RETRIES);
    schedule->retries = (int)retries;
    const char *delay = node_text(node, "retry_delay", problems);
    if (delay && !duration_parse(delay, &schedule->retry_delay))
        problem_at(problems, node_get(node, "retry_delay")->place, NULL,
                   "retry_delay is a length of time, such as 30s or 5m");
    schedule->overlap = (Overlap)node_choice(node, "overlap", overlaps, OVERLAP_SKIP, problems);
    schedule->skips_missed = node_choice(node, "missed", (const char *const[]){"once", "skip", NULL}, 0, problems);
    schedule->active = node_flag(node, "active", true, problems);
}

static void read_work(Arena *arena, const Node *node, ProjectSchedule *schedule, Problems *problems)
{
    bool all = node_flag(node, "all", false, problems);
    schedule->names = all ? NULL : node_texts(arena, node_get(node, "run"), problems);
    if (all ? node_get(node, "run") != NULL : !schedule->names->len)
        problem_at(problems, node->key_place, NULL, "the schedule %s needs either `run: NAME` or `all: true`",
                   node->key);
    GPtrArray *variables = arena_list(arena);
    EACH(const Node, variable, node_members(node, "variables", problems))
        if (node_expect(variable, NODE_SCALAR, problems))
            list_add(variables, arena_printf(arena, "%s=%s", variable->key, variable->text));
    schedule->variables = variables;
    schedule->context = node_text(node, "context", problems);
    schedule->version = node_text(node, "version", problems);
}

const char *const schedule_keys[] = {"run",       "all",     "context",     "version", "variables",
                                     "cron",      "retries", "retry_delay", "overlap", "missed",
                                     "time_zone", "active",  "description", NULL};

GPtrArray *schedules_read(Project *project, Problems *problems)
{
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&project->lock);
    GPtrArray *schedules = arena_list(project->arena);
    GError *error = NULL;
    const Node *root =
        project_has_file(project, SCHEDULES_FILE) ? project_read_file(project, SCHEDULES_FILE, &error) : NULL;
    problems_take(problems, &error);
    if (!root)
        return schedules;
    node_check_keys(root, (const char *const[]){"schedules", NULL}, problems);
    EACH(const Node, node, node_members(root, "schedules", problems)) {
        guint before = problems->len;
        ProjectSchedule schedule = {
            .name = node->key, .retry_delay = DEFAULT_RETRY_MILLISECONDS, .place = node->key_place};
        if (!node_check_keys(node, schedule_keys, problems))
            continue;
        read_work(project->arena, node, &schedule, problems);
        read_timing(project->arena, node, &schedule, problems);
        if (problems->len == before)
            list_add(schedules, ARENA_COPY(project->arena, ProjectSchedule, &schedule));
    }
    return schedules;
}
