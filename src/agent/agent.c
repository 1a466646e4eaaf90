#include "agent/dispatcher.h"
#include "agent/gate.h"
#include "agent/http/server.h"
#include "agent/scheduler.h"
#include "base/secrets.h"
#include "repo/queue.h"
#include "tools/tool.h"

enum {
    ROUND_MILLISECONDS = 250,
    ROUNDS_BETWEEN_LOOKS = 4,
    IDLE_FILE_MILLISECONDS = 100,
    IDLE_SERVER_MILLISECONDS = 60000,
    LEAST_DEFAULT_SESSIONS = 8, /* many only wait, for a server or a file */
};

void agent_log(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *masked = secrets_masked(line);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%F %T");
    g_printerr("%s %s\n", time, masked);
}

static void agent_free(Agent *agent)
{
    g_cancellable_cancel(agent->closing);
    http_close(agent->server);
    scheduler_free(agent->scheduler);
    dispatcher_free(agent->dispatcher);
    gate_free(agent->gate);
    editions_free(agent->editions);
    repository_close(agent->repository);
    g_object_unref(agent->closing);
    arena_free(agent->arena);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Agent, agent_free)

static bool read_options(Agent *agent, GError **error)
{
    AgentOptions *options = &agent->options;
    char *folder = project_find(options->folder);
    if (!folder) {
        fail_at(error, NOWHERE, "there is no weir.yaml in %s or above it", options->folder);
        return error_hint(error, "go to a project's folder, or make one with `weir init`");
    }
    agent->folder = arena_own(agent->arena, folder, g_free);
    if (!options->max_sessions)
        options->max_sessions = (int)MAX(LEAST_DEFAULT_SESSIONS, 2 * g_get_num_processors());
    if (!options->proxy)
        return true;
    if (!g_regex_match_simple("^https?://[\\w.:\\[\\]-]+/?\\z", options->proxy, 0, 0))
        return fail_at(error, NOWHERE, "--proxy is the URL that clients call, with no path: https://weir.example.org");
    options->proxy =
        arena_strndup(agent->arena, options->proxy, strlen(options->proxy) - g_str_has_suffix(options->proxy, "/"));
    return true;
}

Agent *agent_start(const AgentOptions *options, GError **error)
{
    Arena *arena = arena_new();
    g_autoptr(Agent) agent = ARENA_NEW(arena, Agent);
    *agent = (Agent){.options = *options, .arena = arena, .began = g_get_real_time(), .closing = g_cancellable_new()};
    if (!read_options(agent, error) || !(agent->editions = editions_new(agent, error)) ||
        !(agent->server = http_listen(agent, error)))
        return NULL;
    agent->name = options->name ? options->name : arena_printf(arena, "%s:%d", g_get_host_name(), agent->port);
    if (!(agent->repository = repository_open(agent->folder, true, error)) || !(agent->gate = gate_new(agent, error)))
        return NULL;
    agent->scheduler = scheduler_new(agent);
    agent->dispatcher = dispatcher_new(agent);
    return http_serve(agent, error) ? g_steal_pointer(&agent) : NULL;
}

const char *agent_url(const Agent *agent)
{
    return agent->url;
}

/* Asking also records the sessions of agents that have died, which lets their retries begin. */
static void check_repository(Agent *agent)
{
    g_autoptr(GError) error = NULL;
    bool is_lost = !repository_count_active(agent->repository, &(int64_t){0}, &(int64_t){0}, &error);
    if (is_lost != agent->lost_repository)
        agent_log("%s", is_lost ? error->message : "the repository answers again");
    agent->lost_repository = is_lost;
}

static void do_round(Agent *agent, guint round)
{
    if (round % ROUNDS_BETWEEN_LOOKS == 0) {
        editions_refresh(agent->editions);
        check_repository(agent);
    }
    g_autoptr(Edition) edition = editions_current(agent->editions, NULL);
    if (!edition)
        return;
    pool_trim(edition->pool, IDLE_FILE_MILLISECONDS, IDLE_SERVER_MILLISECONDS);
    if (!agent->options.personal && !agent->lost_repository)
        scheduler_round(agent->scheduler, edition);
}

void agent_serve(Agent *agent, GCancellable *stop)
{
    dispatcher_start(agent->dispatcher);
    guint round = 0;
    do
        do_round(agent, round++);
    while (cancellable_sleep(stop, ROUND_MILLISECONDS, NULL));
    agent->stopping = true;
    dispatcher_drain(agent->dispatcher);
    agent_free(agent);
}
