#include "agent/api/metrics.h"

#include "agent/dispatcher.h"
#include "agent/edition.h"
#include "repo/queue.h"

static void declare(GString *out, const char *name, const char *help)
{
    g_string_append_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name,
                           g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

static void put(GString *out, const char *name, const char *help, double value)
{
    declare(out, name, help);
    g_string_append_printf(out, "%s %.15g\n", name, value);
}

/* One sample for each of `kinds`, which ends with NULL. */
static void put_each(GString *out, const char *name, const char *help, const char *label, const char *const *kinds,
                     const int64_t *values)
{
    declare(out, name, help);
    for (; *kinds; kinds++, values++)
        g_string_append_printf(out, "%s{%s=\"%s\"} %" G_GINT64_FORMAT "\n", name, label, *kinds, *values);
}

static void put_sessions(GString *out, const Agent *agent)
{
    Totals totals = dispatcher_totals(agent->dispatcher);
    const Counts *rows = &totals.counts;
    put(out, "weir_agent_sessions_running", "Sessions that run on this agent.", totals.running);
    put(out, "weir_agent_sessions_limit", "The most that may.", agent->options.max_sessions);
    put_each(out, "weir_sessions_total", "Runs that have ended on this agent.", "status",
             (const char *[]){"done", "warning", "error", NULL}, &totals.ended[STATUS_DONE]);
    put(out, "weir_session_seconds_total", "The time that they took.", totals.seconds);
    put_each(out, "weir_rows_total", "The rows of those runs.", "outcome", count_names,
             (int64_t[]){rows->inserted, rows->updated, rows->deleted, rows->rejected, rows->unchanged});
    int64_t active[2] = {0};
    bool is_up = repository_count_active(agent->repository, &active[0], &active[1], NULL);
    put(out, "weir_repository_up", "1 if the repository answers.", is_up);
    if (is_up)
        put_each(out, "weir_sessions", "Sessions in the repository that have not ended.", "status",
                 (const char *[]){"queued", "running", NULL}, active);
}

bool show_metrics(Request *request, GError **error G_GNUC_UNUSED)
{
    Agent *agent = request->agent;
    GString *out = arena_string(request->arena);
    put(out, "process_start_time_seconds", "When the agent started.", (double)agent->began / G_USEC_PER_SEC);
    put(out, "weir_project_valid", "0 while the latest edit has mistakes.", editions_check(agent->editions, NULL));
    put_sessions(out, agent);
    put_each(out, "weir_http_responses_total", "Answers, by the class of their status.", "code",
             (const char *[]){"2xx", "3xx", "4xx", "5xx", NULL},
             (int64_t[]){agent->answers[2], agent->answers[3], agent->answers[4], agent->answers[5]});
    put(out, "weir_failed_logins_total", "Wrong names and passwords.", (double)agent->failed_logins);
    return answer_bytes(request, "text/plain; version=0.0.4; charset=utf-8", out->str, out->len);
}
