/* What the project is, and what it would do: validate, plan, preview and lineage. */
#include "agent/api/common.h"
#include "agent/edition.h"
#include "base/secrets.h"
#include "flow/lineage.h"
#include "run/dry_run.h"
#include "run/preview.h"
#include "run/runnable.h"
#include "run/scenario.h"
#include "run/validate.h"

enum { USUAL_ROWS = 20, MOST_ROWS = 10000 };

static json_t *contexts_json(const Project *project)
{
    json_t *list = json_array();
    EACH(const char, name, project_context_names(project))
        json_array_append_new(list, json_pack("{s:s, s:o, s:o}", "name", name, "schemas",
                                              texts_to_json(project_logical_schemas(project, name)), "servers",
                                              texts_to_json(project_context_servers(project, name))));
    return list;
}

static json_t *scenarios_json(Request *request)
{
    json_t *list = json_array();
    EACH(const Scenario, scenario, scenarios_list(request->arena, request_folder(request), NULL))
        json_array_append_new(list, json_pack("{s:o, s:o}", "name", text_to_json(scenario->name), "version",
                                              text_to_json(scenario->version)));
    return list;
}

static bool show_project(Request *request, GError **error G_GNUC_UNUSED)
{
    static const char *const keys[] = {"mappings", "procedures", "packages"};
    const char *context = NULL;
    Project *project = request_latest(request, &context, NULL);
    g_autoptr(GError) mistakes = NULL;
    editions_check(request->agent->editions, &mistakes);
    g_autofree char *name = g_path_get_basename(request_folder(request));
    json_t *object = json_pack("{s:o, s:s?, s:o, s:o, s:o}", "name", text_to_json(name), "context", context, "contexts",
                               project ? contexts_json(project) : json_array(), "scenarios", scenarios_json(request),
                               "problems", mistakes ? error_json(mistakes) : json_array());
    for (DocumentKind kind = DOCUMENT_MAPPING; kind <= DOCUMENT_PACKAGE; kind++)
        json_object_set_new(object, keys[kind], texts_to_json(project ? project_document_names(project, kind) : NULL));
    return answer_json(request, object);
}

static bool validate(Request *request, GError **error)
{
    if (!request_may_draft(request, error))
        return false;
    g_autoptr(Problems) problems = problems_new();
    Project *project = request_draft(request, problems);
    GError *cause = NULL;
    const char *context = project ? request_context(request, project, &cause) : NULL;
    problems_take(problems, &cause);
    const char *file = request_text(request, "file");
    if (context && file)
        project_validate_kind(project, context, file, request->cancel, problems);
    else if (context)
        project_validate(project, context, request_text(request, "name"), request->cancel, problems);
    if (g_cancellable_is_cancelled(request->cancel))
        return fail_cancelled(error);
    return answer_json(request, json_pack("{s:b, s:o}", "valid", !problems->len, "problems", problems_json(problems)));
}

static bool read_draft(Request *request, SessionOptions *options, GError **error)
{
    return request_options(request, options, error) && (options->variables = request_variables(request, error));
}

static bool plan(Request *request, GError **error)
{
    SessionOptions given = {0};
    const Document *document = read_draft(request, &given, error)
                                   ? runnable_find(given.project, request_text(request, "name"), NOWHERE, error)
                                   : NULL;
    if (!document)
        return false;
    g_autoptr(DryRun) dry_run =
        dry_run_new(given.project, given.context, given.variables, true, request->cancel, error);
    g_autoptr(json_t) data =
        json_pack("{s:o, s:s, s:s, s:[], s:[], s:[]}", "name", text_to_json(document->name), "kind",
                  runnable_kind(document), "context", given.context, "units", "modules", "tasks");
    Explanation explanation = {arena_string(request->arena), data};
    if (!dry_run || !runnable_explain(&dry_run->compiler, document, &explanation, error))
        return false;
    g_autofree char *text = secrets_masked(explanation.text->str);
    json_object_set_new(data, "text", text_to_json(text));
    return answer_json(request, json_incref(data));
}

static bool preview(Request *request, GError **error)
{
    g_autoptr(json_t) rows = json_object();
    FirstRows first = {request_limit(request, USUAL_ROWS, MOST_ROWS, error), rows_read, rows, 0};
    SessionOptions options;
    if (!first.rows || !read_draft(request, &options, error) ||
        !preview_run(&options, request_text(request, "name"), request_text(request, "component"), &first, error))
        return false;
    json_object_set_new(rows, "unreadable", json_integer(first.unreadable));
    return answer_json(request, json_incref(rows));
}

static bool show_lineage(Request *request, GError **error)
{
    const char *direction = request_text(request, "direction");
    g_autoptr(DryRun) dry_run = request_dry_run(request, true, error);
    g_autoptr(Arena) arena = arena_new();
    const Lineage *lineage = dry_run ? lineage_of(arena, &dry_run->compiler, request_text(request, "name"),
                                                  g_strcmp0(direction, "down"), g_strcmp0(direction, "up"), error)
                                     : NULL;
    if (!lineage)
        return false;
    json_t *object = lineage_json(lineage);
    json_object_set_new(object, "unknown", texts_to_json(lineage->unknown));
    return answer_json(request, object);
}

#define DRAFT "context?: string, files?: object"

const RouteTable design_routes = {
    "design",
    (const Route[]){
        {"GET", "/api/v1/project", ROLE_VIEWER,
         "What the agent can run, and the mistakes that keep an edit from running",
         .answer = "{name: string, context?: string, contexts: [{name: string, schemas: [string], servers: [string]}],"
                   " mappings: [string], procedures: [string], packages: [string],"
                   " scenarios: [{name: string, version: string}], problems: [Problem]}",
         .handle = show_project},
        {"POST", "/api/v1/validate", ROLE_VIEWER,
         "Check the project, the mapping `name`, or the files of the kind of `file`, which is no mapping or test;"
         " `files` maps paths to unsaved text, and needs a developer",
         .body = "{name?: string, file?: string, " DRAFT "}", .answer = "{valid: boolean, problems: [Problem]}",
         .handle = validate},
        {"POST", "/api/v1/plan", ROLE_VIEWER, "What would run on which server, with the modules and the code",
         .body = "{name: string, variables?: object, " DRAFT "}", .answer = "Plan", .handle = plan},
        {"POST", "/api/v1/preview", ROLE_DEVELOPER, "The first rows of a mapping's component",
         .body = "{name: string, component: string, limit?: integer, variables?: object, " DRAFT "}", .answer = "Rows",
         .handle = preview},
        {"GET", "/api/v1/lineage", ROLE_VIEWER, "Where the values of a datastore or a column come from, and go",
         .query = "{name: string, direction?: up|down, context?: string}",
         .answer = "{datastore: string, column?: string, upstream?: [LineageLink], downstream?: [LineageLink],"
                   " unknown: [string]}",
         .handle = show_lineage},
        {0},
    },
    (const Shape[]){
        {"TypedColumn", "{name: string, type: string}"},
        {"Rows", "{columns: [TypedColumn], rows: [[any]], unreadable?: integer}"},
        {"Plan", "{name: string, kind: mapping|procedure|package, context: string, units: [PlanUnit],"
                 " modules: [PlanModule], tasks: [PlanTask], text: string}"},
        {"PlanUnit", "{server: string, technology: string, purpose: stage|guard|target|call, components: [string],"
                     " reads: [string], columns: [TypedColumn], sql?: string,"
                     " output?: {table: string, server: string, crosses: boolean}}"},
        {"PlanModule", "{name: string, kind: string, subject?: string, built_in: boolean, options: [{name: string,"
                       " type: string, value?: string, default: string, choices: [string], description?: string}]}"},
        {"PlanTask", "{name: string, module?: string, subject?: string, server?: string, code?: string,"
                     " source_server?: string, source_code?: string}"},
        {"LineagePoint", "{datastore: string, column?: string}"},
        {"LineageLink", "{from: LineagePoint, to: LineagePoint, mapping: string, kind: string}"},
        {0},
    },
};
