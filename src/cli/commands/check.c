#include "run/check.h"
#include "cli/monitor.h"

static gboolean delete, json;

static bool check(Step *step, void *name, GError **error)
{
    return check_run(step, name, delete, error);
}

static bool start(const SessionOptions *options, void *name, Summary *summary, GError **error)
{
    g_autofree char *title = g_strconcat("check ", name, NULL);
    return session_run_work(options, title, check, name, summary, error);
}

static bool run(Call *call, GError **error)
{
    return call_project(call, error) &&
           monitor_session(call, (SessionOptions){0}, json, start, (void *)call_word(call, 0), error);
}

const Command command_check = {
    .usage = "DATASTORE",
    .summary = "Check the rows of a datastore against its constraints",
    .details = "It exits with 1 where a row breaks one; `weir errors` then lists them. A schema's name stands for\n"
               "every datastore in its model.",
    .example = "weir check dw.emp\nweir check dw.emp --delete\nweir check dw",
    .min_arguments = 1,
    .max_arguments = 1,
    .options =
        (const GOptionEntry[]){
            {"delete", 0, 0, G_OPTION_ARG_NONE, &delete, "Also delete those rows", NULL},
            {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the session's result as one JSON object", NULL},
            {0},
        },
    .run = run,
};
