#include "run/stored_variables.h"

#include "base/names.h"
#include "run/scenario.h"

#include <string.h>

/* Where only scenarios are deployed, they declare the variables. */
static const GPtrArray *variables_declared(Arena *arena, Project *project, GError **error)
{
    if (project_variables(project)->len)
        return project_variables(project);
    const char *folder = project_folder(project);
    GPtrArray *variables = arena_list(arena), *scenarios = scenarios_list(arena, folder, NULL);
    for (guint i = scenarios->len; i-- > 0;) {
        Project *frozen = scenario_open(project, scenarios->pdata[i], error);
        if (!frozen)
            return NULL;
        arena_own(arena, frozen, (GDestroyNotify)project_free);
        EACH(const Variable, variable, project_variables(frozen))
            if (!variable_among(variables, variable->name, NOWHERE, NULL))
                list_add(variables, variable);
    }
    return variables;
}

const Variable *variable_declared(Arena *arena, Project *project, const char *name, GError **error)
{
    const GPtrArray *declared = variables_declared(arena, project, error);
    return declared ? variable_among(declared, name, NOWHERE, error) : NULL;
}

static ShownValue shown_stored(const Variable *variable, const StoredValue *value)
{
    return (ShownValue){variable, value->text, "stored", value->stored, value->session};
}

static ShownValue shown_current(Arena *arena, const char *context, const Variable *variable, const GPtrArray *values)
{
    EACH(const StoredValue, value, variable->history == HISTORY_NONE ? NULL : values)
        if (name_equal(value->name, variable->name))
            return shown_stored(variable, value);
    const char *text = variable_default(arena, variable, context);
    return (ShownValue){variable, text && variable->secret ? "***" : text, .origin = text ? "default" : "none"};
}

GPtrArray *variables_shown(Arena *arena, Repository *repository, Project *project, const char *context,
                           const Variable *only, GError **error)
{
    const GPtrArray *values = repository_values(repository, arena, context, only ? only->name : NULL, error);
    const GPtrArray *rows = only || !values ? values : variables_declared(arena, project, error);
    GPtrArray *shown = rows ? arena_list(arena) : NULL;
    EACH(const void, row, rows) {
        ShownValue value = only ? shown_stored(only, row) : shown_current(arena, context, row, values);
        list_add(shown, ARENA_COPY(arena, ShownValue, &value));
    }
    return shown;
}

bool variable_store(Repository *repository, const char *context, const Variable *variable, const char *text,
                    GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    StoredValue value = {variable->name, text, .keeps_history = variable->history == HISTORY_ALL};
    if (variable->history == HISTORY_NONE) {
        fail_at(error, variable->place, "%s %s, so no value of it is stored", variable->name,
                variable->secret ? "is secret" : "has `history: none`");
        return error_hint(error, "give it one for a session with `weir run --var`");
    }
    return variable_convert(arena, variable, &value.text, error) &&
           repository_store_value(repository, context, &value, error);
}
