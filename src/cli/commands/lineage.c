#include "flow/lineage.h"
#include "base/names.h"
#include "cli/output.h"
#include "run/dry_run.h"

static gboolean only_up, only_down;
static char *format_name;

static bool run(Call *call, GError **error)
{
    const GPtrArray *formats = LIST_OF(call->arena, "text", "json", "mermaid");
    int format = format_name ? names_find(formats, format_name) : LINEAGE_TEXT;
    if (format < 0) {
        fail_at(error, NOWHERE, "--format cannot be %s", format_name);
        return error_suggest(error, format_name, formats);
    }
    Project *project = call_project(call, error);
    g_autoptr(DryRun) dry_run = project ? dry_run_new(project, call->context, NULL, true, call->cancel, error) : NULL;
    const Lineage *lineage = dry_run ? lineage_of(call->arena, &dry_run->compiler, call_word(call, 0),
                                                  only_up || !only_down, only_down || !only_up, error)
                                     : NULL;
    if (!lineage)
        return false;
    GString *text = arena_string(call->arena);
    lineage_print(lineage, (LineageFormat)format, text);
    output_masked(text->str);
    EACH(const char, mapping, lineage->unknown)
        output_message("The columns of %s are not known, because it does not compile: see weir plan %s", mapping,
                       mapping);
    return true;
}

const Command command_lineage = {
    .usage = "DATASTORE[.COLUMN]",
    .summary = "Show where values come from and where they go, across mappings",
    .example = "weir lineage dw.sales.total --up\nweir lineage src.orders --format mermaid",
    .min_arguments = 1,
    .max_arguments = 1,
    .options =
        (const GOptionEntry[]){
            {"up", 0, 0, G_OPTION_ARG_NONE, &only_up, "Only where they come from", NULL},
            {"down", 0, 0, G_OPTION_ARG_NONE, &only_down, "Only where they go", NULL},
            {"format", 0, 0, G_OPTION_ARG_STRING, &format_name, "text (the default), json or mermaid", "FORMAT"},
            {0},
        },
    .run = run,
};
