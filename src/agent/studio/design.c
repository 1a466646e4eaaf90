/* What an editor asks of the compiler. None of it writes to a server or to the project. */
#include "agent/studio/design.h"

#include "agent/api/common.h"
#include "base/names.h"
#include "project/overlay.h"
#include "run/datastores.h"

static Project *draft_project(Request *request, Problems *problems, GError **error)
{
    if (!request_may_draft(request, error))
        return NULL;
    Project *project = request_draft(request, problems);
    if (!project)
        problems_check(problems, error);
    return project;
}

const Compiler *design_compiler(Request *request, Problems *problems, GError **error)
{
    Project *project = draft_project(request, problems, error);
    const char *context = project ? request_context(request, project, error) : NULL;
    DryRun *dry_run = context ? dry_run_new(project, context, NULL, true, request->cancel, error) : NULL;
    if (!dry_run)
        return NULL;
    arena_own(request->arena, dry_run, (GDestroyNotify)dry_run_free);
    return &dry_run->compiler;
}

const Document *design_mapping(Request *request, const Compiler *compiler, GError **error)
{
    return project_document(compiler->project, DOCUMENT_MAPPING, request_text(request, "name"), NOWHERE, error);
}

json_t *design_column(Arena *arena, const Table *table, const Column *column)
{
    bool in_key = table->primary_key && names_find(table->primary_key->columns, column->name) >= 0;
    return json_pack("{s:o, s:s, s:b, s:b}", "name", text_to_json(column->name), "type",
                     column->type.kind > TYPE_NULL ? type_text(arena, column->type) : "", "key", in_key, "not_null",
                     column->not_null);
}

static bool list_contexts(Request *request, GError **error)
{
    g_autoptr(Problems) problems = problems_new();
    Project *project = draft_project(request, problems, error);
    const char *context = project ? request_context(request, project, error) : NULL;
    if (!context)
        return false;
    json_t *schemas = json_array();
    EACH(const char, logical, project_logical_schemas(project, context)) {
        DeclaredSchema outline = project_declared_schema(project, context, logical);
        json_array_append_new(schemas, json_pack("{s:o, s:o, s:b}", "name", text_to_json(logical), "server",
                                                 text_to_json(outline.server), "has_sql", outline.has_sql));
    }
    return answer_json(request, json_pack("{s:o, s:o, s:o}", "context", text_to_json(context), "contexts",
                                          texts_to_json(project_context_names(project)), "schemas", schemas));
}

static const Schema *named_schema(Request *request, const Compiler *compiler, GError **error)
{
    return project_schema(compiler->project, compiler->context, request_text(request, "schema"), NOWHERE, error);
}

/* Where the server does not answer, the model's datastores are still of use. */
static bool list_datastores(Request *request, GError **error)
{
    g_autoptr(Problems) ignored = problems_new();
    const Compiler *compiler = design_compiler(request, ignored, error);
    if (!compiler)
        return false;
    g_autoptr(GError) failure = NULL;
    const Schema *schema = named_schema(request, compiler, &failure);
    const GPtrArray *found = schema ? datastores_matching(request->arena, compiler, schema, NULL, &failure) : NULL;
    GPtrArray *names = arena_list_copy(request->arena, found);
    const Model *model = project_model(compiler->project, request_text(request, "schema"));
    EACH(const Table, table, model ? model->datastores : NULL) {
        if (names_find(found, table->name) < 0)
            list_add(names, table->name);
    }
    return answer_json(request, json_pack("{s:o, s:o}", "datastores", texts_to_json(names), "problems",
                                          failure ? error_json(failure) : json_array()));
}

static bool describe_datastore(Request *request, GError **error)
{
    g_autoptr(Problems) ignored = problems_new();
    const Compiler *compiler = design_compiler(request, ignored, error);
    const char *name =
        arena_printf(request->arena, "%s.%s", request_text(request, "schema"), request_text(request, "name"));
    const Target *target = compiler ? flow_datastore(request->arena, compiler, name, error) : NULL;
    if (!target)
        return false;
    json_t *columns = json_array();
    EACH(const Column, column, target->table->columns)
        json_array_append_new(columns, design_column(request->arena, target->table, column));
    return answer_json(request, json_pack("{s:b, s:o}", "exists", target->exists, "columns", columns));
}

#define OF_MAPPING "name: string, context?: string, files?: object"

const RouteTable editor_routes = {
    "editor",
    (const Route[]){
        {"GET", "/api/v1/design/contexts", ROLE_VIEWER, "The contexts and schemas, even of a project with mistakes",
         .query = IN_CONTEXT,
         .answer = "{context: string, contexts: [string], schemas: [{name: string, server: string, has_sql: boolean}]}",
         .handle = list_contexts},
        {"GET", "/api/v1/design/vocabulary", ROLE_VIEWER, "The kinds of component, the functions and the modules",
         .query = IN_CONTEXT,
         .answer = "{kinds: [DesignKind], functions: [DesignFunction], variables: [string], sequences: [string], "
                   "modules: [DesignModule]}",
         .handle = describe_vocabulary},
        {"GET", "/api/v1/design/datastores/{schema}", ROLE_VIEWER, "A schema's datastores, stored or modelled",
         .query = IN_CONTEXT, .answer = "{datastores: [string], problems: [Problem]}", .handle = list_datastores},
        {"GET", "/api/v1/design/datastores/{schema}/{name}", ROLE_VIEWER, "A datastore's columns", .query = IN_CONTEXT,
         .answer = "{exists: boolean, columns: [DesignColumn]}", .handle = describe_datastore},
        {"POST", "/api/v1/design/survey", ROLE_VIEWER, "The attributes and mistakes of a mapping, complete or not",
         .body = "{" OF_MAPPING "}",
         .answer = "{attributes: [DesignAttribute], components: [DesignComponent], problems: [Problem]}",
         .handle = survey_mapping},
        {"POST", "/api/v1/design/flow", ROLE_VIEWER, "The components, in YAML, that a dataset stands for",
         .body = "{component: string, " OF_MAPPING "}", .answer = "{components: string}", .handle = convert_dataset},
        {0},
    },
    (const Shape[]){
        {"DesignKind", "{name: string, keys: [string], least_inputs: integer, most_inputs: integer, selects: boolean}"},
        {"DesignFunction", "{name: string, usage: string, about?: string}"},
        {"DesignModule", "{name: string, kind: string, description?: string, integrations: [string], options: [{name: "
                         "string, type: boolean|text|number|choice, default: string, choices: [string], description?: "
                         "string}]}"},
        {"DesignColumn", "{name: string, type: string, key: boolean, not_null: boolean, by_name?: string}"},
        {"DesignKeys", "{keys: [string], constraints: [string]}"},
        {"DesignAttribute", "{qualifier?: string, name: string, type: string, reference: string, unasked: boolean}"},
        {"DesignComponent", "{name: string, built: boolean, sight: [integer], outputs: [{name?: string, attributes: "
                            "[integer]}], inputs?: object, target?: {exists: boolean, columns: [DesignColumn], rules: "
                            "DesignKeys}}"},
        {0},
    },
};
