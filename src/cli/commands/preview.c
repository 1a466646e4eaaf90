#include "run/preview.h"
#include "base/names.h"
#include "cli/output.h"

enum { DEFAULT_ROWS = 20 };

static gint64 most_rows = DEFAULT_ROWS;
static char **variables;

static bool run(Call *call, GError **error)
{
    if (most_rows < 1)
        return fail_at(error, NOWHERE, "--rows must be at least 1");
    if (!call_project(call, error))
        return false;
    SessionOptions options = {.project = call->project,
                              .context = call->context,
                              .cancel = call->cancel,
                              .variables = call_list(call, variables)};
    FirstRows first = {most_rows, output_source, call, 0};
    bool done = preview_run(&options, call_word(call, 0), call_word(call, 1), &first, error);
    if (first.unreadable)
        output_message("%" G_GINT64_FORMAT " unreadable rows are left out", first.unreadable);
    return done;
}

const Command command_preview = {
    .usage = "MAPPING COMPONENT",
    .summary = "Show the first rows at any point of a mapping",
    .details = "For a target, it shows the rows that would go in. It changes no target, so a component that reads\n"
               "one sees the table as it is now.",
    .example = "weir preview load_orders paid\nweir preview load_orders by_size.large --rows 100",
    .min_arguments = 2,
    .max_arguments = 2,
    .options =
        (const GOptionEntry[]){
            {"rows", 0, 0, G_OPTION_ARG_INT64, &most_rows, "How many (default 20)", "N"},
            {"var", 0, 0, G_OPTION_ARG_STRING_ARRAY, &variables, "A variable's value", "NAME=VALUE"},
            {0},
        },
    .prints_rows = true,
    .run = run,
};
