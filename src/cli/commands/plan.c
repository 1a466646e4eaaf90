#include "base/names.h"
#include "cli/output.h"
#include "run/dry_run.h"
#include "run/runnable.h"

static char **variables;

static bool run(Call *call, GError **error)
{
    Project *project = call_project(call, error);
    const Document *document = project ? runnable_find(project, call_word(call, 0), NOWHERE, error) : NULL;
    if (!document)
        return false;
    const GPtrArray *values = call_list(call, variables);
    g_autoptr(DryRun) dry_run = dry_run_new(project, call->context, values, true, call->cancel, error);
    Explanation plan = {.text = arena_string(call->arena)};
    if (!dry_run || !runnable_explain(&dry_run->compiler, document, &plan, error))
        return false;
    output_masked(plan.text->str);
    return true;
}

const Command command_plan = {
    .usage = "NAME",
    .summary = "Show what would run on which server, with the generated code",
    .details = "It reads the servers' catalogs, and writes to none. A variable without a value gets a stand-in.",
    .example = "weir plan load_orders\nweir plan load_orders --context prod --var since=2024-01-01",
    .min_arguments = 1,
    .max_arguments = 1,
    .options =
        (const GOptionEntry[]){
            {"var", 0, 0, G_OPTION_ARG_STRING_ARRAY, &variables, "A variable's value", "NAME=VALUE"},
            {0},
        },
    .run = run,
};
