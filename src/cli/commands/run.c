#include "base/names.h"
#include "cli/monitor.h"
#include "cli/output.h"
#include "run/journal/follow.h"

static gboolean all;
static gboolean json;
static gboolean follow;
static char **variables;
static char *version;
static char *agent;
static int jobs;
static int log_level = 5;

static bool run_once(void *data, const SessionOptions *options, GError **error)
{
    Call *call = data;
    return monitor_session(call, *options, json, start_names, all ? NULL : (void *)call->arguments, error) &&
           output_flush(error);
}

static void report_retry(void *data G_GNUC_UNUSED, const GError *failure, int seconds)
{
    if (failure)
        output_error(failure);
    output_message("trying again in %d s", seconds);
}

static bool run(Call *call, GError **error)
{
    if (all == (call->arguments->len > 0)) {
        fail_at(error, NOWHERE, all ? "--all takes no names" : "name what to run");
        return error_hint(error,
                          "`weir run NAME` runs a mapping, procedure or package; `weir run --all` every mapping");
    }
    if (jobs < 0)
        return fail_at(error, NOWHERE, "--jobs cannot be negative");
    if (log_level < 0 || log_level > 6)
        return fail_at(error, NOWHERE, "--log-level is a number from 0 to 6");
    SessionOptions options = {
        .variables = call_list(call, variables),
        .version = version,
        .jobs = jobs,
        .log_level = log_level + 1,
    };
    if (agent && follow)
        return fail_at(error, NOWHERE, "--follow runs in this process, and not on an agent");
    if (agent)
        return monitor_remote(call, options, json,
                              (RemoteRun){.agent.url = agent, .names = all ? NULL : call->arguments}, error);
    if (!(options.project = call_project(call, error)))
        return false;
    options.context = call->context;
    options.cancel = call->cancel;
    return follow ? journal_follow(&(Follow){options, run_once, report_retry, call}, error)
                  : run_once(call, &options, error);
}

const Command command_run = {
    .usage = "NAME... | --all",
    .summary = "Run mappings, procedures and packages",
    .details = "Mappings run in lineage order, side by side where they can. NAME+ also runs all that is downstream\n"
               "of NAME. Ctrl-C stops the running statements and rolls back.",
    .example = "weir run load_orders --var since=2024-01-01\nweir run stage_customers+ --context prod\nweir run --all",
    .max_arguments = ANY_NUMBER,
    .options =
        (const GOptionEntry[]){
            {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Run every mapping", NULL},
            {"follow", 0, 0, G_OPTION_ARG_NONE, &follow, "Run again whenever its journals have changes, until stopped",
             NULL},
            {"var", 0, 0, G_OPTION_ARG_STRING_ARRAY, &variables, "A variable's value for this session", "NAME=VALUE"},
            {"version", 0, 0, G_OPTION_ARG_STRING, &version, "Run this version of a scenario", "VERSION"},
            {"jobs", 0, 0, G_OPTION_ARG_INT, &jobs, "The most mappings to run at once", "N"},
            {"log-level", 0, 0, G_OPTION_ARG_INT, &log_level, "Log tasks up to this level, 0 to 6 (default: 5)", "N"},
            {"agent", 0, 0, G_OPTION_ARG_STRING, &agent, "Run it on this agent, with WEIR_TOKEN", "URL|NAME"},
            {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the session's result as one JSON object", NULL},
            {0},
        },
    .run = run,
};
