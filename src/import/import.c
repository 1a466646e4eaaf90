#include "base/assets.h"
#include "import/commit.h"
#include "import/layout.h"

/* The classes that are converted, or are parts of those that are; and those that only decorate ODI's own screens. */
#define KNOWN_CLASSES                                                                                                  \
    "^(?:Map\\w*|Phy\\w+|ExecUnit\\w*|DeploySpec|Pop\\w*|DataSet|SourceTab|SrcSet|Partition|Trt|LineTrt\\w*|UserExit|" \
    "Ue\\w+|"                                                                                                          \
    "Model|SubModel|ModFolder|Table|Col|Key\\w*|Join\\w*|Cond|Connect\\w*|Context|[LP]schema\\w*|Var\\w*|Seq\\w+|"     \
    "Ufunc\\w*|"                                                                                                       \
    "Package|Step|Scen\\w*|LoadPlan|Lp\\w+|PlanAgent|Project|Folder|\\w*Txt\\w*|FKXRef|ReferencedObject|ImportRep|"    \
    "DwgExportSummary|\\w*State\\w*|\\w*Diag\\w*)$"

/* Each has its name before any is converted, since they call each other. */
static void name_runnables(Importer *importer)
{
    static const char *const kinds[][2] = {{"Mapping", "Name"},
                                           {"Pop", "PopName"},
                                           {"Trt", "TrtName"},
                                           {"Package", "PackName"},
                                           {"LoadPlan", "LoadPlanName"}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        EACH(Object, object, export_all(importer->export, kinds[i][0]))
            if (!field(object, "TrtType") || field_is(object, "TrtType", "U"))
                runnable_name(importer, object, field(object, kinds[i][1]));
}

static void report_other_classes(Importer *importer)
{
    GPtrArray *classes = arena_list(importer->arena);
    EACH(const ExportFile, file, importer->export->files) {
        g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(file->classes, NULL);
        for (const char **name = names; *name; name++)
            if (!matches(importer, *name, KNOWN_CLASSES) && names_find(classes, *name) < 0)
                list_add(classes, *name);
    }
    list_sort_strings(classes);
    EACH(const char, class, classes) {
        begin_item(importer, "class", arena_printf(importer->arena, "Snp%s", class), NULL);
        note(importer, "a project has no place for objects of this class, so %u of them are left out",
             export_all(importer->export, class)->len);
    }
}

static bool open_project(Importer *importer, GError **error)
{
    if (!project_has(importer, "weir.yaml"))
        return true;
    g_autoptr(Problems) problems = problems_new();
    importer->project = project_open(importer->request->folder, problems);
    if (importer->project)
        arena_own(importer->arena, importer->project, (GDestroyNotify)project_free);
    /* A mistake elsewhere may be just what this import mends. */
    return (importer->project && project_context_names(importer->project)->len) || problems_check(problems, error);
}

/* Named after the first export, and numbered, so that each import keeps its own. */
static const char *report_file(Importer *importer)
{
    g_autofree char *path = g_canonicalize_filename(importer->request->paths->pdata[0], NULL);
    g_autofree char *name = g_filename_display_basename(path);
    const char *stem = tidy_name(importer, replaced(importer, name, "\\.(?:xml|zip)$", ""));
    const char *file = arena_printf(importer->arena, "imports/%s.md", stem);
    for (int number = 2; !importer->request->force && project_has(importer, file); number++)
        file = arena_printf(importer->arena, "imports/%s_%d.md", stem, number);
    return file;
}

/* It is the default, and is kept only where a variable would otherwise have no key at all. */
static void leave_out_text_type(const Importer *importer)
{
    const Node *variables = node_get(importer->definitions, "variables");
    EACH(Node, variable, variables ? variables->items : NULL) {
        const Node *type = node_get(variable, "type");
        if (type && g_str_equal(type->text, "text") && variable->items->len > 1)
            g_ptr_array_remove(variable->items, (Node *)type);
    }
}

static bool lay_out(Importer *importer, GError **error)
{
    Node *servers = member_map(importer, importer->topology, "servers");
    if (!importer->project && !servers->items->len)
        put(importer, servers, "local", "duckdb:dw.duckdb");
    leave_out_text_type(importer);
    if ((servers->items->len && !commit_merge(importer, "weir.yaml", importer->topology, false, error)) ||
        !commit_merge(importer, "variables.yaml", importer->definitions, importer->request->force, error) ||
        !commit_merge(importer, "schedules.yaml", importer->schedules, importer->request->force, error))
        return false;
    EACH(Output, output, importer->outputs)
        if (output->root)
            output->text = layout_document(importer, output->root, output->path);
    if (!importer->project && !project_has(importer, ".gitignore"))
        add_output(importer, ".gitignore", NULL, asset_text("starter/.gitignore"));
    return true;
}

bool import_exports(Arena *arena, const ImportRequest *request, ImportResult *result, GError **error)
{
    static void (*const stages[])(Importer * importer) = {
        name_runnables,    topology_import,   variables_import,    models_import,     modules_import,
        mappings_import,   interfaces_import, scenarios_import,    procedures_import, packages_import,
        load_plans_import, schedules_import,  report_other_classes};
    Importer importer = {.arena = arena,
                         .request = request,
                         .export = export_read(arena, request->paths, request->cancel, error),
                         .outputs = arena_list(arena),
                         .items = arena_list(arena),
                         .topology = node_new(arena, NODE_MAP, NULL),
                         .definitions = node_new(arena, NODE_MAP, NULL),
                         .schedules = node_new(arena, NODE_MAP, NULL),
                         .schemas = name_map(arena),
                         .names = arena_map(arena, NULL, NULL),
                         .runnables = name_map(arena),
                         .scenarios = name_map(arena),
                         .datastores = arena_map(arena, NULL, NULL),
                         .variables = name_map(arena),
                         .sequences = name_map(arena),
                         .functions = name_map(arena),
                         .modules = name_map(arena),
                         .expressions = arena_map(arena, g_str_hash, g_str_equal)};
    if (!importer.export || !open_project(&importer, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
        stages[i](&importer);
    if (!importer.items->len)
        return fail_at(error, NOWHERE, "the exports hold no object, so nothing was written");
    if (!lay_out(&importer, error))
        return false;
    result->report = report_text(&importer, result->objects);
    result->report_file = report_file(&importer);
    add_output(&importer, result->report_file, NULL, result->report);
    return commit_outputs(&importer, &result->files, error);
}
