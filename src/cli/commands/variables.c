#include "run/variables.h"

#include "base/names.h"
#include "cli/output.h"
#include "km/moment.h"
#include "run/scenario.h"

#include <inttypes.h>
#include <string.h>

static void print_value(Printer *printer, Arena *arena, const Variable *variable, const char *text, const char *origin,
                        const StoredValue *stored)
{
    printer_row(printer, (const char *const[]){
                             variable->name, text, origin, stored ? moment_text(arena, stored->stored) : NULL,
                             stored && stored->session ? arena_printf(arena, "%" PRId64, stored->session) : NULL});
}

static void print_current(Printer *printer, const Call *call, const Variable *variable, const GPtrArray *values)
{
    EACH(const StoredValue, value, variable->history == HISTORY_NONE ? NULL : values) {
        if (name_equal(value->name, variable->name)) {
            print_value(printer, call->arena, variable, value->text, "stored", value);
            return;
        }
    }
    const char *text = variable_default(call->arena, variable, call->context);
    print_value(printer, call->arena, variable, text && variable->secret ? "***" : text, text ? "default" : "none",
                NULL);
}

/* All current values, or the history of `only`. */
static bool list(const Call *call, Repository *repository, const GPtrArray *declared, const Variable *only,
                 GError **error)
{
    static const char *const columns[] = {"name", "value", "origin", "stored", "session bigint", NULL};
    const GPtrArray *values =
        repository_values(repository, call->arena, call->context, only ? only->name : NULL, error);
    if (!values)
        return false;
    g_autoptr(Printer) printer = printer_new(call->format, output_columns(call->arena, columns));
    EACH(const StoredValue, value, only ? values : NULL)
        print_value(printer, call->arena, only, value->text, "stored", value);
    EACH(const Variable, variable, only ? NULL : declared)
        print_current(printer, call, variable, values);
    return true;
}

static bool set(const Call *call, Repository *repository, const Variable *variable, GError **error)
{
    StoredValue value = {variable->name, call_word(call, 2), .keeps_history = variable->history == HISTORY_ALL};
    if (variable->history == HISTORY_NONE) {
        fail_at(error, variable->place, "%s %s, so no value of it is stored", variable->name,
                variable->secret ? "is secret" : "has `history: none`");
        return error_hint(error, "give it one for a session with `weir run --var`");
    }
    return variable_convert(call->arena, variable, &value.text, error) &&
           repository_store_value(repository, call->context, &value, error);
}

static const Variable *find(const GPtrArray *variables, const char *name)
{
    const char *dot = strchr(name, '.');
    EACH(const Variable, variable, variables)
        if (name_equal(variable->name, dot ? dot + 1 : name))
            return variable;
    return NULL;
}

/* Where only scenarios are deployed, they declare the variables. */
static const GPtrArray *declared_variables(const Call *call, GError **error)
{
    if (project_variables(call->project)->len)
        return project_variables(call->project);
    const char *folder = project_folder(call->project);
    GPtrArray *variables = arena_list(call->arena), *scenarios = scenarios_list(call->arena, folder, NULL);
    for (guint i = scenarios->len; i-- > 0;) {
        Project *frozen = scenario_open(folder, scenarios->pdata[i], error);
        if (!frozen)
            return NULL;
        arena_own(call->arena, frozen, (GDestroyNotify)project_free);
        EACH(const Variable, variable, project_variables(frozen))
            if (!find(variables, variable->name))
                list_add(variables, variable);
    }
    return variables;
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
    const GPtrArray *declared = project ? declared_variables(call, error) : NULL;
    const Variable *variable = count ? find(declared, call_word(call, 1)) : NULL;
    if (!declared || (count && !variable && !variable_find(project, call_word(call, 1), NOWHERE, error)))
        return false;
    g_autoptr(Repository) repository = repository_open(project_folder(project), sets, error);
    if (!repository)
        return false;
    if (resets)
        return repository_forget_values(repository, call->context, variable->name, error);
    return sets ? set(call, repository, variable, error) : list(call, repository, declared, variable, error);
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
