#include "import/import.h"
#include "cli/output.h"

#include <stdio.h>

static gboolean force, keep_modules;

static const GOptionEntry options[] = {
    {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Overwrite the files that differ", NULL},
    {"keep-modules", 0, 0, G_OPTION_ARG_NONE, &keep_modules, "Keep Oracle's own knowledge modules as templates too",
     NULL},
    G_OPTION_ENTRY_NULL,
};

static bool run(Call *call, GError **error)
{
    const char *found = call_project_folder(call);
    ImportRequest request = {call->arguments, found ? found : ".", force, keep_modules, call->cancel};
    ImportResult result;
    if (!import_exports(call->arena, &request, &result, error))
        return false;
    fputs(result.report, stdout);
    fflush(stdout);
    output_message("\nConverted: %d. With a note: %d. Needing a person: %d.", result.objects[OUTCOME_CONVERTED],
                   result.objects[OUTCOME_NOTED], result.objects[OUTCOME_NEEDS_PERSON]);
    output_message("Wrote %d file%s; this report is in %s.", result.files, result.files == 1 ? "" : "s",
                   result.report_file);
    output_message("Next: check the servers in weir.yaml, and run `weir validate`.");
    return true;
}

const Command command_import = {
    .usage = "FILE...",
    .summary = "Turn ODI's XML exports into the files of a project",
    .details = "Each FILE is an export, a zip archive or a folder of them. Without a project here, it starts one.\n"
               "It reports every object; what it cannot convert is marked, and fails in `weir validate`.",
    .example = "weir import SmartExport.xml\nweir import exports/ --keep-modules",
    .min_arguments = 1,
    .max_arguments = ANY_NUMBER,
    .options = options,
    .run = run,
};
