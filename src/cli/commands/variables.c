#include "cli/output.h"
#include "km/moment.h"
#include "run/stored_variables.h"

#include <inttypes.h>
#include <string.h>

/* All current values, or the history of `only`. */
static bool list(const Call *call, Repository *repository, const Variable *only, GError **error)
{
    static const char *const columns[] = {"name", "value", "origin", "stored", "session bigint", NULL};
    Arena *arena = call->arena;
    const GPtrArray *values = variables_shown(arena, repository, call->project, call->context, only, error);
    if (!values)
        return false;
    g_autoptr(Printer) printer = printer_new(call->format, output_columns(arena, columns));
    EACH(const ShownValue, value, values)
        printer_row(printer, (const char *const[]){value->variable->name, value->text, value->origin,
                                                   value->stored ? moment_text(arena, value->stored) : NULL,
                                                   value->session ? output_number(arena, value->session) : NULL});
    return true;
}

static bool run(Call *call, GError **error)
{
    const char *action = call_word(call, 0);
    guint count = call->arguments->len;
    bool sets = count == 3 && strcmp(action, "set") == 0, resets = count == 2 && strcmp(action, "reset") == 0;
    if (count && !sets && !resets && !(count == 2 && strcmp(action, "history") == 0))
        return fail_at(error, NOWHERE,
                       "write `weir variables`, followed by nothing, set NAME VALUE, reset NAME or history NAME");
    Project *project = call_project(call, error);
    const Variable *variable =
        project && count ? variable_declared(call->arena, project, call_word(call, 1), error) : NULL;
    if (!project || (count && !variable))
        return false;
    g_autoptr(Repository) repository = repository_of(project, sets, error);
    if (!repository)
        return false;
    if (resets)
        return repository_forget_values(repository, call->context, variable->name, error);
    return sets ? variable_store(repository, call->context, variable, call_word(call, 2), error)
                : list(call, repository, variable, error);
}

const Command command_variables = {
    .usage = "[set NAME VALUE | reset NAME | history NAME]",
    .summary = "Show or change the stored values of variables",
    .details =
        "Values are kept for each context. `reset` forgets a variable's values, so that its default holds again.",
    .example = "weir variables\nweir variables set high_water 1000 --context prod\nweir variables reset high_water",
    .max_arguments = 3,
    .prints_rows = true,
    .run = run,
};
