/* The mistakes in modules, procedures and packages that show without running them. */
#include "base/names.h"
#include "run/journal/steps.h"
#include "run/package/package.h"
#include "run/passwords.h"
#include "run/procedure.h"
#include "run/runnable.h"
#include "run/scenario.h"
#include "run/tool_host.h"
#include "run/variables.h"

#include <string.h>

enum { MOST_CALL_DEPTH = 60 };

typedef struct {
    Arena *arena;
    Project *project;
    const Compiler *compiler; /* NULL: leave out what needs a context */
    Problems *problems;
    GPtrArray *seen;
    GPtrArray *scenario_files; /* set where a scenario is being built */
    int depth;
} Survey;

static void check_document(Survey *survey, const Document *document);

static void check_schema(const Survey *survey, const char *logical, Place place)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    EACH(const char, context, project_context_names(survey->project))
        EACH(const char, name, project_logical_schemas(survey->project, context))
            if (names_find(known, name) < 0)
                list_add(known, name);
    if (names_find(known, logical) < 0)
        problem_unknown(survey->problems, place, logical, known, "no context has the logical schema %s", logical);
}

/* NULL where only a run can tell. */
static const char *known_value(const ToolCall *call, const char *name, const char *absent)
{
    const char *value = tool_given(call, name);
    return !value ? absent : strchr(value, '#') ? NULL : value;
}

/* Any parameter that OdiStartScen does not know is a variable, so a misspelt one shows only here. */
static void check_child_variables(const Survey *survey, const ToolCall *call, const Project *child)
{
    GPtrArray *known = arena_list(survey->arena);
    for (const ToolParameter *parameter = call->tool->parameters; parameter->name; parameter++)
        list_add(known, parameter->name);
    EACH(const Variable, variable, project_variables(child))
        list_add(known, variable->name);
    EACH(const char, assignment, call->variables) {
        const char *name = assignment_name(survey->arena, assignment);
        if (!variable_find(child, name, NOWHERE, NULL))
            problem_unknown(survey->problems, call->place, name, known, "-%s is no parameter of %s, and no variable",
                            name, call->tool->name);
    }
}

static void check_child(Survey *survey, const ToolCall *call, const char *name)
{
    Project *project = survey->project;
    const char *version = known_value(call, "SCEN_VERSION", "-1");
    const Document *document = runnable_find(project, name, NOWHERE, NULL);
    const Scenario *built = NULL;
    if (version)
        scenario_find(survey->arena, project, name, version, &built, NULL);
    if (survey->scenario_files && built && !g_str_equal(version, "-1") &&
        names_find(survey->scenario_files, built->file) < 0)
        list_add(survey->scenario_files, built->file);
    if (survey->scenario_files && document)
        check_document(survey, document);
    if (!survey->compiler || !version)
        return;
    GError *error = NULL;
    g_autoptr(Project) frozen = built ? scenario_open(project, built, &error) : NULL;
    if (frozen || (!built && runnable_find(project, name, call->place, &error)))
        check_child_variables(survey, call, frozen ? frozen : project);
    problems_take(survey->problems, &error);
}

static void check_tool(Survey *survey, const Node *command, const Node *parameters)
{
    const ToolCall *call = tool_check(survey->arena, command, parameters, survey->problems);
    if (survey->scenario_files)
        passwords_in_tool(survey->project, command, parameters, call, survey->problems);
    if (!call)
        return;
    const char *const schemas[] = {known_value(call, "LSCHEMA", NULL), known_value(call, "TGT_LSCHEMA", NULL)};
    for (size_t i = 0; i < G_N_ELEMENTS(schemas); i++)
        if (schemas[i])
            check_schema(survey, schemas[i], command->place);
    if (known_value(call, "SCEN_NAME", NULL) &&
        !project_has_agent(survey->project, known_value(call, "AGENT_CODE", "")))
        check_child(survey, call, known_value(call, "SCEN_NAME", NULL));
}

static void check_module(Survey *survey, const Module *module)
{
    EACH(const ModuleTask, task, module->tasks) {
        const Node *const commands[] = {task->sql, task->source_sql};
        const Node *const schemas[] = {task->schema ? task->schema : module->schema, task->source_schema};
        for (size_t i = 0; !task->built_in && i < G_N_ELEMENTS(commands); i++) {
            GError *error = NULL;
            if (commands[i] && !strstr(commands[i]->text, "<%@"))
                template_check(commands[i]->text, commands[i]->place, &error);
            problems_take(survey->problems, &error);
            if (schemas[i] && module->kind == MODULE_PROCEDURE)
                check_schema(survey, schemas[i]->text, schemas[i]->place);
        }
        if (task->tool)
            check_tool(survey, task->tool, task->parameters);
    }
}

static void check_run_step(Survey *survey, const PackageStep *step, GError **error)
{
    const Document *document = runnable_find(survey->project, step->subject->text, step->subject->place, error);
    if (!document)
        return;
    check_document(survey, document);
    const Module *procedure =
        document->kind == DOCUMENT_PROCEDURE ? procedure_of(survey->project, document, NULL) : NULL;
    if (procedure && survey->scenario_files)
        passwords_in_options(procedure, step->detail, survey->problems);
    if (procedure)
        options_new(survey->arena, procedure, step->detail, NULL, error);
    else if (step->detail && document->kind != DOCUMENT_PROCEDURE)
        fail_at(error, step->detail->key_place, "only a procedure takes options from a step");
}

static void check_step(Survey *survey, const PackageStep *step)
{
    GError *error = NULL;
    const Node *subject = step->subject;
    if (step->kind == STEP_RUN)
        check_run_step(survey, step, &error);
    else if (step->kind == STEP_TOOL)
        check_tool(survey, subject, step->detail);
    else if (step->kind == STEP_CHECK || step->kind == STEP_REVERSE)
        check_schema(survey, arena_strndup(survey->arena, subject->text, strcspn(subject->text, ".")), subject->place);
    else if (step->kind == STEP_JOURNAL)
        journal_step_check(survey->project, step, &error);
    else if (step_is_about_variables(step))
        variable_step_check(survey->project, survey->compiler ? survey->compiler->environment : NULL, step, &error);
    problems_take(survey->problems, &error);
    if (step->kind == STEP_SET && survey->scenario_files)
        passwords_in_set(survey->project, step, survey->problems);
}

/* Any value of a mapping that names a reusable one is taken for a use of it. */
static void find_reusable(Survey *survey, const Node *node)
{
    bool is_mapping = node->kind == NODE_SCALAR && project_has_document(survey->project, DOCUMENT_MAPPING, node->text);
    const Document *document =
        is_mapping ? project_document(survey->project, DOCUMENT_MAPPING, node->text, NOWHERE, NULL) : NULL;
    if (document && mapping_is_reusable(document))
        check_document(survey, document);
    EACH(const Node, item, node->items)
        find_reusable(survey, item);
}

static void gather_from_mapping(Survey *survey, const Document *mapping)
{
    find_reusable(survey, mapping->root);
    passwords_in_components(mapping, survey->problems);
    EACH(const char, key, LIST_OF(survey->arena, "before", "after")) {
        EACH(const Node, task, node_as_list(survey->arena, node_get(mapping->root, key))) {
            const Node *tool = node_get(task, "tool"), *parameters = node_get(task, "parameters");
            if (tool && node_expect(tool, NODE_SCALAR, survey->problems) &&
                (!parameters || node_expect(parameters, NODE_MAP, survey->problems)))
                check_tool(survey, tool, parameters);
        }
    }
}

static void check_document(Survey *survey, const Document *document)
{
    if (list_has(survey->seen, document) || survey->depth > MOST_CALL_DEPTH)
        return;
    list_add(survey->seen, document);
    survey->depth++;
    GError *error = NULL;
    guint before = survey->problems->len;
    const Package *package =
        document->kind == DOCUMENT_PACKAGE ? package_read(survey->arena, survey->project, document, &error) : NULL;
    const Module *procedure =
        document->kind == DOCUMENT_PROCEDURE ? procedure_of(survey->project, document, &error) : NULL;
    EACH(const PackageStep, step, package ? package->steps : NULL)
        check_step(survey, step);
    if (procedure)
        check_module(survey, procedure);
    if (procedure && survey->scenario_files)
        passwords_in_options(procedure, NULL, survey->problems);
    /* What a template throws may depend on the run. */
    if (procedure && survey->compiler && survey->problems->len == before &&
        !procedure_explain(survey->compiler, document, &(Explanation){.text = arena_string(survey->arena)}, &error) &&
        error->code != ERROR_INVALID)
        g_clear_error(&error);
    if (document->kind == DOCUMENT_MAPPING && survey->scenario_files)
        gather_from_mapping(survey, document);
    problems_take(survey->problems, &error);
    survey->depth--;
}

bool runnable_gather(Arena *arena, Project *project, const Document *document, GPtrArray *called,
                     GPtrArray *scenario_files, GError **error)
{
    g_autoptr(Problems) problems = problems_new();
    Survey survey = {arena, project, NULL, problems, called, .scenario_files = scenario_files};
    check_document(&survey, document);
    if (scenario_files)
        passwords_in_variables(project, problems);
    return problems_check(problems, error);
}

bool runnable_check_calls(Project *project, const Document *document, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return runnable_gather(arena, project, document, arena_list(arena), NULL, error);
}

void runnables_check(const Compiler *compiler, Problems *problems)
{
    g_autoptr(Arena) arena = arena_new();
    Project *project = compiler->project;
    Survey survey = {arena, project, compiler, problems, .seen = arena_list(arena)};
    EACH(const Module, module, modules_all(project, problems))
        if (!module->built_in)
            check_module(&survey, module);
    GPtrArray *names = arena_list_copy(arena, project_document_names(project, DOCUMENT_PROCEDURE));
    list_add_all(names, project_document_names(project, DOCUMENT_PACKAGE));
    EACH(const char, name, names) {
        GError *error = NULL;
        const Document *document = runnable_find(project, name, NOWHERE, &error);
        problems_take(problems, &error);
        if (document)
            check_document(&survey, document);
    }
}
