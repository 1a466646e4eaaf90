#include "base/names.h"
#include "cli/logs.h"
#include "cli/monitor.h"

static gboolean json;
static char **variables;

static bool start(const SessionOptions *options, void *id, Summary *summary, GError **error)
{
    return session_restart(options, *(const int64_t *)id, summary, error);
}

static bool run(Call *call, GError **error)
{
    int64_t id = 0;
    SessionOptions options = {.variables = call_list(call, variables)};
    return call_session_id(call, &id, error) && call_project(call, error) &&
           monitor_session(call, options, json, start, &id, error);
}

const Command command_restart = {
    .usage = "[ID]",
    .summary = "Go on with a failed session, from where it failed",
    .details = "The default is the latest that failed. It keeps its context and its variables, and repeats no step\n"
               "that had finished. It reads the files as they are now, unless it ran a scenario.",
    .example = "weir restart\nweir restart 42",
    .max_arguments = 1,
    .options =
        (const GOptionEntry[]){
            {"var", 0, 0, G_OPTION_ARG_STRING_ARRAY, &variables, "Another value for a variable", "NAME=VALUE"},
            {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the result as one JSON object", NULL},
            {0},
        },
    .run = run,
};
