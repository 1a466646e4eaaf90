#include "run/scenario.h"

#include "cli/output.h"

#include <string.h>

static char *version;
static gboolean replace;

static void list(const Call *call)
{
    g_autoptr(Printer) printer =
        printer_new(call->format, output_columns(call->arena, (const char *const[]){"name", "version", "file", NULL}));
    EACH(const Scenario, scenario, scenarios_list(call->arena, project_folder(call->project), call_word(call, 1)))
        printer_row(printer, (const char *const[]){scenario->name, scenario->version, scenario->file});
}

static bool run(Call *call, GError **error)
{
    const char *action = call_word(call, 0), *name = call_word(call, 1);
    bool builds = strcmp(action, "build") == 0 && name;
    if (!builds && strcmp(action, "list") != 0)
        return fail_at(error, NOWHERE, "write `weir scenario build NAME` or `weir scenario list`");
    if (!call_project(call, error))
        return false;
    if (!builds) {
        list(call);
        return true;
    }
    const Scenario *scenario = scenario_build(call->arena, call->project, name, version, replace, error);
    if (scenario)
        output_message("Wrote %s; `weir run %s --version %s` runs it", scenario->file, scenario->name,
                       scenario->version);
    return scenario != NULL;
}

const Command command_scenario = {
    .usage = "build NAME | list [NAME]",
    .summary = "Freeze a mapping, procedure or package with all that it calls",
    .details = "A scenario is one file in scenarios/, and runs wherever there is a weir.yaml.",
    .example = "weir scenario build night --version 001\nweir scenario list",
    .min_arguments = 1,
    .max_arguments = 2,
    .options =
        (const GOptionEntry[]){
            {"version", 0, 0, G_OPTION_ARG_STRING, &version, "Its version (default: the next number)", "VERSION"},
            {"replace", 0, 0, G_OPTION_ARG_NONE, &replace, "Overwrite that version if it exists", NULL},
            {0},
        },
    .prints_rows = true,
    .run = run,
};
