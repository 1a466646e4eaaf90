#include "run/passwords.h"

#include "base/secrets.h"
#include "run/variables.h"

#include <string.h>

#define REFUSAL "a scenario holds no passwords, and "

void passwords_in_variables(const Project *project, Problems *problems)
{
    EACH(const Variable, variable, project_variables(project)) {
        g_autoptr(GPtrArray) defaults = g_ptr_array_new();
        if (variable->default_value)
            list_add(defaults, variable->default_value);
        list_add_all(defaults, variable->contexts ? variable->contexts->items : NULL);
        EACH(const Node, value, variable->secret ? defaults : NULL)
            if (value->text && !g_regex_match_simple("^(\\$\\{\\w+(:-)?\\})*$", value->text, 0, 0))
                problem_at(problems, value->place,
                           "write \"${NAME}\" to read it from the environment, or `secret: false`",
                           REFUSAL "the default of %s is one", variable->name);
    }
}

static bool gives_password(const char *name, const char *value, bool is_variable)
{
    g_autofree char *parameter = g_strdup_printf("-%s=%s", name + (*name == '-'), value);
    return secret_is_written_out(parameter, is_variable);
}

/* A variable may say that it is no secret, whatever its name. */
static bool sets_password(const Project *project, const char *name, const char *value)
{
    const Variable *variable = variable_find(project, name, NOWHERE, NULL);
    return variable && !variable->secret ? secret_is_written_out(value, false) : gives_password(name, value, true);
}

static void check_option(const char *name, const char *value, Place place, Problems *problems)
{
    if (gives_password(name, value, false))
        problem_at(problems, place, "write \"#NAME\" to take it from a secret variable",
                   REFUSAL "the option %s has one", name);
}

void passwords_in_options(const Module *procedure, const Node *given, Problems *problems)
{
    EACH(const ModuleOption, option, procedure->options) {
        const Node *value = node_get(given, option->name);
        if (option->type != OPTION_TEXT)
            continue;
        check_option(option->name, option->default_text, (Place){.file = procedure->file}, problems);
        if (value && value->text)
            check_option(option->name, value->text, value->place, problems);
    }
}

void passwords_in_components(const Document *mapping, Problems *problems)
{
    EACH(const Node, component, node_members(mapping->root, "components", problems)) {
        const Node *options = node_get(component, "options");
        EACH(const Node, option, options ? options->items : NULL)
            if (option->key && option->text && flag_parse(option->text) < 0)
                check_option(option->key, option->text, option->place, problems);
    }
}

static bool names_a_variable(const Project *project, const char *text)
{
    for (const char *mark = strpbrk(text, ":#"); mark; mark = strpbrk(mark + 1, ":#")) {
        g_autofree char *name = g_strndup(mark + 1, strspn(mark + 1, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_."));
        if (variable_find(project, name, NOWHERE, NULL))
            return true;
    }
    return false;
}

void passwords_in_set(const Project *project, const PackageStep *step, Problems *problems)
{
    const Node *detail = step->detail;
    if (!names_a_variable(project, detail->text) && sets_password(project, step->subject->text, detail->text))
        problem_at(problems, detail->place, "give it with --var, or as a secret variable's default \"${NAME}\"",
                   REFUSAL "this value of %s is one", step->subject->text);
}

static void refuse_command(Place place, Problems *problems)
{
    problem_at(problems, place, "write -PASS=${NAME} to read it from the environment, or use a secret #variable",
               REFUSAL "this command has one");
}

void passwords_in_tool(const Project *project, const Node *command, const Node *parameters, const ToolCall *call,
                       Problems *problems)
{
    g_autoptr(Arena) arena = arena_new();
    if (call && call->tool->takes_variables) {
        EACH(const char, assignment, call->variables)
            if (sets_password(project, assignment_name(arena, assignment), assignment_value(assignment, NULL)))
                refuse_command(command->place, problems);
        return;
    }
    bool sets_variables = !call && strcasestr(command->text, "StartScen");
    if (secret_is_written_out(command->text, sets_variables))
        refuse_command(command->place, problems);
    EACH(const Node, given, parameters ? parameters->items : NULL)
        if (given->text && gives_password(given->key, given->text, sets_variables))
            refuse_command(given->place, problems);
}

void passwords_in_module(const Project *project, const Module *module, Problems *problems)
{
    passwords_in_options(module, NULL, problems);
    EACH(const ModuleTask, task, module->tasks)
        if (task->tool)
            passwords_in_tool(project, task->tool, task->parameters, NULL, problems);
}
