#include "cli/monitor.h"
#include "cli/output.h"
#include "run/reverse_schema.h"

static char *workbook;

static bool reverse(Step *step, void *data, GError **error)
{
    const Call *call = data;
    const GPtrArray *changes = reverse_schema(step, call_word(call, 0), call_word(call, 1), workbook, error);
    EACH(const char, change, changes)
        output_message("%s", change);
    return changes != NULL;
}

static bool start(const SessionOptions *options, void *data, Summary *summary, GError **error)
{
    Call *call = data;
    const char *name = arena_printf(call->arena, "reverse %s", call_word(call, 0));
    return session_run_work(options, name, reverse, call, summary, error);
}

static bool run(Call *call, GError **error)
{
    return call_schema(call, call_word(call, 0), error) &&
           monitor_session(call, (SessionOptions){0}, false, start, call, error);
}

const Command command_reverse = {
    .usage = "SCHEMA [PATTERN]",
    .summary = "Describe a schema's tables or files in models/SCHEMA.yaml",
    .details = "It writes columns, keys, references, checks and comments. In a model that exists it adds what is\n"
               "new and updates types; your comments and additions stay. In PATTERN, * stands for any text.",
    .example = "weir reverse crm\nweir reverse crm 'order*'\nweir reverse files --from layouts.xlsx",
    .min_arguments = 1,
    .max_arguments = 2,
    .options =
        (const GOptionEntry[]){
            {"from", 0, 0, G_OPTION_ARG_STRING, &workbook, "Read a workbook that describes the datastores", "FILE"},
            {0},
        },
    .run = run,
};
