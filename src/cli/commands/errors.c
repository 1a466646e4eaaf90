#include "cli/output.h"
#include "run/check.h"

#include <inttypes.h>

static gboolean all, purge;

static bool run(Call *call, GError **error)
{
    if (!call_project(call, error))
        return false;
    Compiler compiler = {.project = call->project, .context = call->context, .catalog = call_catalog(call)};
    if (!purge)
        return rejects_list(&compiler, call_pool(call), call_word(call, 0), all, output_source, call, error);
    int64_t rows = 0;
    if (!rejects_purge(&compiler, call_pool(call), call_word(call, 0), &rows, error))
        return false;
    output_message("deleted %" PRId64 " %s", rows, rows == 1 ? "reject" : "rejects");
    return true;
}

const Command command_errors = {
    .usage = "DATASTORE",
    .summary = "List the rows that the latest load or check of a datastore rejected",
    .details = "A row is listed once for each rule that it broke. Unreadable rows are listed under their file's\n"
               "datastore.",
    .example = "weir errors dw.emp\nweir errors files.orders --all\nweir errors dw.emp --purge",
    .min_arguments = 1,
    .max_arguments = 1,
    .options =
        (const GOptionEntry[]){
            {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Those of every session", NULL},
            {"purge", 0, 0, G_OPTION_ARG_NONE, &purge, "Delete those of every session, and list none", NULL},
            {0},
        },
    .prints_rows = true,
    .run = run,
};
